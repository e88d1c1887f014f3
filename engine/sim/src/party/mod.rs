//! Processes, each with a game, a member and a peer, and the loop that moves their clock.

mod faults;
mod server;
mod trace;

use std::collections::VecDeque;
use std::time::Duration;

use coop_party::seam::Orders;
use coop_party::{
    Addresses, BootId, Contact, DiagnosticReport, Ending, Event, Guests, Hub, HubConfig, Member, MemberConfig, Name,
    Parties, PartySecret, Peer, PeerOutput, PlayerKey, Request, Rules, Scaling, StoredParty, Time,
};
use fastrand::Rng;

use self::server::Server;
pub(crate) use self::server::{Database, SERVER_KEY};
use self::trace::Trace;
use crate::checks::{self, Diary};
use crate::clock::Clock;
use crate::disk::Disk;
use crate::network::{Arrival, Network, Node, SERVER};
use crate::player::{PORT, Process};
use crate::witness::Witness;
use crate::{Conditions, Failure, Setup, SimGame, Tally};

pub(crate) const SECRET: PartySecret = PartySecret([1; 12]);
/// Once nothing new happens, all games must agree within this long.
const SETTLING_TIME: Duration = Duration::from_secs(4);
/// The clock moves on by this much at a time while no game runs.
const IDLE_STEP: Duration = Duration::from_millis(20);

/// One start of one player's process.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct PlayerId(pub(crate) usize);

/// What a player does when their process has started.
pub(crate) enum Entry {
    Host,
    /// With no process to go `through`, it asks the members that it remembers.
    Join {
        secret: PartySecret,
        through: Option<PlayerKey>,
    },
}

/// Each way of running it checks, after every frame, all that must never happen.
pub struct Sim<G> {
    pub(crate) now: Time,
    rng: Rng,
    pub(crate) network: Network,
    resumed: bool,
    counts_hits: bool,
    trace: Option<Trace>,
    /// A hub has gone, or a link has been down for long enough to end.
    pub(crate) upheaved: bool,
    /// Each process gets a [`Witness`].
    witnessed: bool,
    pub(crate) server: Option<Server>,
    pub(crate) players: Vec<Process<G>>,
}

impl<G: SimGame> Sim<G> {
    /// The founder's first process.
    pub const HOST: PlayerId = PlayerId(0);

    /// Starts to host.
    pub fn new(seed: u64, game: G) -> Self {
        Self::resume(seed, game, StoredParty::default())
    }

    /// Starts to host a party that a hub has stored before.
    pub fn resume(seed: u64, game: G, stored: StoredParty) -> Self {
        let mut sim = Self { resumed: stored != StoredParty::default(), ..Self::empty(seed) };
        let mut parties = Parties::default();
        *parties.edit(SECRET, SECRET) = stored;
        sim.start(Setup::new(0, Conditions::default()), game, parties);
        sim
    }

    /// With no process yet, for a scenario that keeps an account.
    pub(crate) fn witnessed(seed: u64) -> Self {
        Self { witnessed: true, upheaved: true, ..Self::empty(seed) }
    }

    fn empty(seed: u64) -> Self {
        let mut rng = Rng::with_seed(seed);
        Self {
            now: Time::default(),
            network: Network::new(rng.fork()),
            rng,
            resumed: false,
            trace: Trace::from_environment(),
            counts_hits: false,
            upheaved: false,
            witnessed: false,
            server: None,
            players: Vec::new(),
        }
    }

    /// With the founder's code, and nothing on disk.
    pub fn join(&mut self, setup: Setup, game: G) -> PlayerId {
        self.start(setup, game, Parties::default())
    }

    /// The same with the code of `host`, who has taken the party over.
    pub fn join_through(&mut self, host: PlayerId, setup: Setup, game: G) -> PlayerId {
        let entry = Entry::Join { secret: SECRET, through: Some(self.key_of(host)) };
        self.launch(setup, game, Parties::default(), entry)
    }

    /// Starts a player again, from what their last process had on disk. The founder hosts, and anyone else joins.
    pub fn restart(&mut self, last: PlayerId, game: G) -> PlayerId {
        let last = &self.players[last.0];
        self.start(last.setup.clone(), game, last.disk.kept().clone())
    }

    fn start(&mut self, setup: Setup, game: G, parties: Parties) -> PlayerId {
        let secret = setup.secret.unwrap_or(SECRET);
        let entry = if setup.key == 0 { Entry::Host } else { Entry::Join { secret, through: Some(key(0)) } };
        self.launch(setup, game, parties, entry)
    }

    pub(crate) fn launch(&mut self, setup: Setup, game: G, parties: Parties, entry: Entry) -> PlayerId {
        let id = self.players.len();
        let rng = &mut self.rng;
        let clock = Clock::new(setup.drift, rng);
        let now = clock.read(self.now);
        let secret = match entry {
            Entry::Host => SECRET,
            Entry::Join { secret, .. } => secret,
        };
        let config = MemberConfig {
            game: setup.info.clone().unwrap_or_else(|| game.info()),
            key: key(setup.key),
            name: Name::new(setup.name).expect("a scenario's names are valid"),
            secret,
            boot: BootId(rng.u32(..)),
            loadout: Default::default(),
            rules: Rules::default(),
            spectates: setup.spectates,
        };
        let boot = BootId(rng.u32(..));
        let own = HubConfig {
            game: config.game.clone(),
            rules: Rules::default(),
            key: config.key,
            secret: if setup.key == 0 { SECRET } else { PartySecret([100 + setup.key; 12]) },
            boot,
            seed: PartySecret(std::array::from_fn(|index| boot.0.to_le_bytes()[index % 4])),
        };
        let mut peer = Peer::new(now, own, parties.clone());
        peer.set_addresses(now, Addresses::default());
        match entry {
            Entry::Host => {
                peer.attach(now, PORT);
                peer.host(now);
            }
            Entry::Join { through, .. } => {
                peer.join(now, PORT, secret, through.map(|key| Contact { key, addresses: Addresses::default() }));
            }
        }
        self.network.add(setup.conditions);
        self.players.push(Process {
            id,
            member: Member::new(now, config),
            peer: Some(peer),
            peer_due: self.now,
            mailbox: VecDeque::new(),
            clock,
            last_frame: self.now,
            next_frame: Some(self.now + Duration::from_micros(rng.u64(..16_000))),
            cut_off: false,
            tampers: Vec::new(),
            forgery: None,
            events: Vec::new(),
            reports: Vec::new(),
            tally: Tally::default(),
            diary: Diary::new(game.rewards_stored()),
            disk: Disk::holding(parties),
            witness: self.witnessed.then(Witness::default),
            chests_to_name: Vec::new(),
            next_inspection: self.now,
            asleep_until: self.now,
            setup,
            game,
        });
        PlayerId(id)
    }

    /// Gives every zone this scaling from now on, whoever is in it, so that each hit can be accounted for.
    pub fn fix_scaling(&mut self, scaling: Scaling) {
        self.counts_hits = true;
        for id in self.players() {
            self.tamper(id, move |orders| orders.zones.iter_mut().for_each(|zone| zone.scaling = scaling));
        }
    }

    /// All that other processes have sent a player's.
    pub fn bytes_received(&self, id: PlayerId) -> usize {
        self.network.bytes_received[id.0]
    }

    /// The first that runs.
    pub fn hub(&self) -> &Hub {
        self.players.iter().find_map(|player| player.peer.as_ref()?.hub()).expect("a hub runs")
    }

    /// Drops what the checkers and the tests remember, so that what is left is the engine's and the games'.
    pub fn forget_history(&mut self) {
        for player in &mut self.players {
            player.diary = Diary::new(player.game.rewards_stored());
            player.events = Vec::new();
        }
    }

    /// Leaves as a player does who asks to. A host's guests go on, or with `end` go home.
    pub fn leave(&mut self, id: PlayerId, end: bool) {
        let now = self.now;
        let player = &mut self.players[id.0];
        player.member.abandon();
        player.events.extend(std::iter::from_fn(|| player.member.poll_event()));
        if let Some(peer) = &mut player.peer {
            peer.leave(player.clock.read(now), if end { Guests::GoHome } else { Guests::PlayOn });
        }
        player.next_frame = None;
        self.upheaved = true;
        self.drain(id.0);
    }

    /// Where a player's HUD shows the member of this name.
    pub fn whereabouts(&self, id: PlayerId, name: &str) -> Option<String> {
        let member = self.member(id);
        let record = member.record()?;
        let friend = record.members.iter().find(|friend| friend.name.as_str() == name)?;
        Some(coop_party::whereabouts(record, friend, self.game(id)))
    }

    /// What it has met with so far.
    pub fn tally(&self) -> Tally {
        self.players.iter().map(|player| player.tally).sum()
    }

    /// The reports that a player's member has gathered.
    pub fn reports(&self, id: PlayerId) -> &[DiagnosticReport] {
        &self.players[id.0].reports
    }

    pub fn request(&mut self, id: PlayerId, request: Request) {
        self.players[id.0].member.request(request);
        self.players[id.0].flush(self.now);
        self.drain(id.0);
    }

    /// Changes the orders on their way into a game, to plant a fault in it.
    pub fn tamper(&mut self, id: PlayerId, tamper: impl FnMut(&mut Orders) + 'static) {
        self.players[id.0].tampers.push(Box::new(tamper));
    }

    /// Changes each of a game's reports before the engine sees it, as a modified game could.
    pub fn forge(&mut self, id: PlayerId, forge: impl FnMut(&mut coop_party::seam::Report) + 'static) {
        self.players[id.0].forgery = Some(Box::new(forge));
    }

    /// Whether a player says yes to every proposal.
    pub fn set_agreeable(&mut self, id: PlayerId, agreeable: bool) {
        self.players[id.0].setup.agreeable = agreeable;
    }

    /// When a player's game last ran a frame.
    pub fn last_frame(&self, id: PlayerId) -> Duration {
        self.players[id.0].last_frame.0
    }

    pub fn now(&self) -> Duration {
        self.now.0
    }

    pub(crate) fn time(&self) -> Time {
        self.now
    }

    pub(crate) fn key_of(&self, id: PlayerId) -> PlayerKey {
        key(self.players[id.0].setup.key)
    }

    pub(crate) fn name_of(&self, id: PlayerId) -> &'static str {
        self.players[id.0].setup.name
    }

    pub(crate) fn witness(&self, id: PlayerId) -> &Witness {
        self.players[id.0].witness.as_ref().expect("this scenario keeps an account")
    }

    /// Adds a line to the trace, if there is one.
    pub(crate) fn narrate(&self, line: impl FnOnce() -> String) {
        if self.trace.is_some() {
            println!("{:8.3} -- {}", self.now.0.as_secs_f64(), line());
        }
    }

    /// What the founder's first process has asked to have stored.
    pub fn stored(&self) -> &StoredParty {
        self.players[0].disk.latest().get(SECRET).expect("it has started a hub")
    }

    /// The players whose processes run.
    pub fn players(&self) -> Vec<PlayerId> {
        (0..self.players.len()).filter(|&index| self.players[index].next_frame.is_some()).map(PlayerId).collect()
    }

    pub fn game(&self, id: PlayerId) -> &G {
        &self.players[id.0].game
    }

    pub fn game_mut(&mut self, id: PlayerId) -> &mut G {
        &mut self.players[id.0].game
    }

    pub fn member(&self, id: PlayerId) -> &Member {
        &self.players[id.0].member
    }

    pub fn events(&self, id: PlayerId) -> &[Event] {
        &self.players[id.0].events
    }

    /// Whether `holds` is true of every player who runs.
    pub fn everyone(&self, holds: impl Fn(PlayerId) -> bool) -> bool {
        self.players().into_iter().all(holds)
    }

    pub fn run_for(&mut self, span: Duration) -> Result<(), Failure> {
        let end = self.now + span;
        while self.now < end {
            self.advance()?;
        }
        Ok(())
    }

    /// Runs until `done`, which is asked after every frame of any game.
    pub fn run_until(
        &mut self,
        what: &str,
        limit: Duration,
        mut done: impl FnMut(&Self) -> bool,
    ) -> Result<(), Failure> {
        let end = self.now + limit;
        while !done(self) {
            if self.now >= end {
                return Err(self.failure(format!("{what}: not within {limit:?}")));
            }
            self.advance()?;
        }
        Ok(())
    }

    /// Calls a truce, and checks all that must hold once things have settled.
    pub fn settle(&mut self) -> Result<(), Failure> {
        self.settle_within(SETTLING_TIME)
    }

    pub fn settle_within(&mut self, limit: Duration) -> Result<(), Failure> {
        self.call_truce();
        let start = self.now;
        let mut agreed = self.now;
        while self.now - agreed < Duration::from_millis(300) {
            self.advance()?;
            let hits = || if self.counts_hits { checks::every_hit_once(&self.players) } else { Ok(()) };
            if let Err(message) = checks::once_settled(&self.players, self.resumed, self.upheaved).and_then(|()| hits())
            {
                agreed = self.now;
                if self.now - start >= limit {
                    return Err(self.failure(message));
                }
            }
        }
        for player in &mut self.players {
            player.game.set_truce(false);
        }
        Ok(())
    }

    pub(crate) fn call_truce(&mut self) {
        for player in &mut self.players {
            player.game.set_truce(true);
        }
    }

    pub(crate) fn expect_no_desync(&self) -> Result<(), Failure> {
        let mut events = self.players.iter().flat_map(|player| player.events.iter().map(|it| (player.setup.name, it)));
        let desync = events.find(|(_, event)| matches!(event, Event::Desync { .. }));
        desync.map_or(Ok(()), |(name, event)| Err(self.failure(format!("{name} reported: {event}"))))
    }

    /// Runs up to and including the next frame of any game.
    fn advance(&mut self) -> Result<(), Failure> {
        let frames = self.players.iter().enumerate().filter_map(|(index, player)| Some((player.next_frame?, index)));
        // A game that has stalled must not carry the clock past all that a scenario would do meanwhile.
        let idle_until = self.now + IDLE_STEP;
        let frame = frames.min().filter(|&(due, _)| due <= idle_until);
        self.run_network_until(frame.map_or(idle_until, |(due, _)| due));
        let Some((_, index)) = frame else {
            return Ok(());
        };
        self.players[index].cut_off = self.network.is_cut_off(self.now, index);
        self.players[index].frame(self.now);
        self.drain(index);
        if let Some(trace) = &mut self.trace {
            trace.note(self.now, &self.players[index]);
        }
        checks::always(&mut self.players, index, self.now, self.upheaved).map_err(|message| self.failure(message))
    }

    /// Runs all that happens between two frames: packets arrive, and peers and the server do what is due.
    fn run_network_until(&mut self, end: Time) {
        loop {
            let peers = self.players.iter().filter(|player| player.peer.is_some());
            let timers = peers.map(|player| (player.peer_due, Some(player.id)));
            let server = self.server.as_ref().map(|server| (server.due(), Some(SERVER)));
            let next = timers.chain(server).chain(self.network.next_arrival().map(|at| (at, None))).min();
            let Some((at, timer)) = next.filter(|&(at, _)| at <= end) else { break };
            self.now = self.now.max(at);
            match timer {
                Some(SERVER) => self.wake_server(),
                Some(id) => self.wake_peer(id),
                None => self.deliver(),
            }
        }
        self.now = self.now.max(end);
    }

    fn wake_peer(&mut self, id: usize) {
        if let Some((revision, result)) = self.players[id].disk.poll(self.now) {
            self.with_peer(id, |peer, now| peer.handle_stored(now, revision, result));
        }
        self.with_peer(id, |peer, now| peer.handle_timeout(now));
    }

    fn deliver(&mut self) {
        let Some(((id, link), arrival)) = self.network.receive(self.now) else {
            return;
        };
        match arrival {
            _ if id == SERVER => self.deliver_to_server(link, arrival),
            Arrival::Caller(from) => {
                let key = key(self.players[from].setup.key);
                self.with_peer(id, |peer, now| peer.handle_caller(now, link, key));
            }
            Arrival::Packet(packet) => self.with_peer(id, |peer, now| peer.handle_packet(now, link, packet)),
            Arrival::Closed => {
                self.with_peer(id, |peer, now| {
                    peer.handle_closed(now, link, Ending::Unreachable("It was lost.".into()))
                });
            }
        }
    }

    /// The process that runs with this key.
    fn listener(&self, sought: PlayerKey) -> Option<Node> {
        if sought == SERVER_KEY {
            return self.server.as_ref().map(|_| SERVER);
        }
        self.players.iter().rposition(|it| it.peer.is_some() && key(it.setup.key) == sought)
    }

    fn with_peer(&mut self, id: usize, work: impl FnOnce(&mut Peer, Time)) {
        let player = &mut self.players[id];
        if let Some(peer) = &mut player.peer {
            work(peer, player.clock.read(self.now));
        }
        self.drain(id);
    }

    fn drain(&mut self, id: usize) {
        while let Some(output) = self.players[id].peer.as_mut().and_then(Peer::poll_output) {
            let now = self.now;
            match output {
                PeerOutput::Dial(link, contact) => self.network.dial(now, (id, link), self.listener(contact.key)),
                PeerOutput::Send(link, packet) => self.network.send(now, (id, link), packet),
                PeerOutput::Close(link) => self.network.close(now, (id, link)),
                PeerOutput::Deliver(_, delivery) => {
                    let player = &mut self.players[id];
                    player.mailbox.extend(player.next_frame.map(|_| (player.clock.read(now), delivery)));
                }
                PeerOutput::Store(revision, parties) => self.players[id].disk.put(now, revision, parties),
            }
        }
        let player = &mut self.players[id];
        let Some(peer) = &player.peer else {
            return;
        };
        if let Some(witness) = &mut player.witness {
            // A founder can start a run while their party is still being opened.
            witness.note_hub(peer.hub().map(Hub::record).filter(|record| record.open || record.run.is_some()));
        }
        let timeout = player.clock.when(peer.poll_timeout());
        let due = player.disk.due().map_or(timeout, |written| written.min(timeout));
        player.peer_due = due.max(player.asleep_until);
    }

    /// For a scenario's own checks.
    pub fn failure(&self, message: impl ToString) -> Failure {
        Failure { at: self.now.0, message: message.to_string() }
    }
}

pub(crate) const fn key(key: u8) -> PlayerKey {
    PlayerKey([key; 32])
}
