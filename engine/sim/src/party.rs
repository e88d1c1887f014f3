//! A hub and its players, and the loop that moves their clock.

use std::time::Duration;

use coop_core::seam::Orders;
use coop_core::{
    BootId, Event, Hub, HubConfig, HubOutput, LinkId, Member, MemberConfig, Name, Packet, PartySecret, PlayerKey,
    Request, Rules, Scaling, StoredParty, Time, UnixTime,
};
use fastrand::Rng;

use crate::checks::{self, Diary};
use crate::link::Wire;
use crate::player::Process;
use crate::{Conditions, Failure, Setup, SimGame};

const SECRET: PartySecret = PartySecret([1; 12]);
/// Once nothing new happens, all games must agree within this long.
const SETTLING_TIME: Duration = Duration::from_secs(4);

/// One start of one player's process.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct PlayerId(usize);

/// Each way of running it checks, after every frame, all that must never happen.
pub struct Sim<G> {
    now: Time,
    rng: Rng,
    hub: Hub,
    stored: StoredParty,
    resumed: bool,
    counts_hits: bool,
    players: Vec<Process<G>>,
}

impl<G: SimGame> Sim<G> {
    /// The founder, who plays `game` in the hub's own process.
    pub const HOST: PlayerId = PlayerId(0);

    /// Starts to host.
    pub fn new(seed: u64, game: G) -> Self {
        Self::resume(seed, game, StoredParty::default(), UnixTime::default())
    }

    /// Starts to host a party that a hub has stored before.
    pub fn resume(seed: u64, game: G, stored: StoredParty, date: UnixTime) -> Self {
        let (now, mut rng) = (Time::default(), Rng::with_seed(seed));
        let config = HubConfig {
            game: game.info(),
            rules: Rules::default(),
            founder: key(0),
            secret: SECRET,
            boot: BootId(rng.u32(..)),
            date,
        };
        let mut hub = Hub::new(now, config, stored.clone());
        hub.admit_guests(now, true);
        let mut sim = Self {
            now,
            rng,
            hub,
            resumed: stored != StoredParty::default(),
            counts_hits: false,
            stored,
            players: Vec::new(),
        };
        sim.join(Setup::new(0, Conditions::default()), game);
        sim
    }

    pub fn join(&mut self, setup: Setup, game: G) -> PlayerId {
        let (id, rng) = (PlayerId(self.players.len()), &mut self.rng);
        let (link, skew) = (LinkId(id.0 as u64), Duration::from_micros(rng.u64(..1_000_000_000)));
        let config = MemberConfig {
            game: setup.info.clone().unwrap_or_else(|| game.info()),
            key: key(setup.key),
            name: Name::new(setup.name).expect("a scenario's names are valid"),
            secret: setup.secret.unwrap_or(SECRET),
            boot: BootId(rng.u32(..)),
            loadout: Default::default(),
        };
        self.hub.connect(self.now, link, config.key);
        self.players.push(Process {
            member: Member::new(self.now + skew, config),
            link,
            up: Wire::new(setup.conditions, rng.fork()),
            down: Wire::new(setup.conditions, rng.fork()),
            skew,
            last_frame: self.now,
            next_frame: Some(self.now + Duration::from_micros(rng.u64(..16_000))),
            tampers: Vec::new(),
            events: Vec::new(),
            diary: Diary::new(game.rewards_stored()),
            setup,
            game,
        });
        id
    }

    /// Ends a process without a word. The hub finds out when its transport would.
    pub fn kill(&mut self, id: PlayerId) {
        self.players[id.0].next_frame = None;
    }

    /// Kills a process, and lets the hub notice at once.
    pub fn disconnect(&mut self, id: PlayerId) {
        self.kill(id);
        self.hub.disconnect(self.now, self.players[id.0].link);
        self.drain_hub();
    }

    /// Gives a game no frames for a while, as a long load would.
    pub fn stall(&mut self, id: PlayerId, span: Duration) {
        self.players[id.0].next_frame = self.players[id.0].next_frame.max(Some(self.now + span));
    }

    /// Cuts a player's link for a while, both ways, but not for so long that it ends.
    pub fn cut(&mut self, id: PlayerId, span: Duration) {
        let player = &mut self.players[id.0];
        [&mut player.up, &mut player.down].into_iter().for_each(|wire| wire.cut(self.now + span));
    }

    /// No link loses anything from now on.
    pub fn mend_links(&mut self) {
        self.players.iter_mut().flat_map(|player| [&mut player.up, &mut player.down]).for_each(Wire::mend);
    }

    /// Gives every zone this scaling from now on, whoever is in it, so that each hit can be accounted for.
    pub fn fix_scaling(&mut self, scaling: Scaling) {
        self.counts_hits = true;
        for id in self.players() {
            self.tamper(id, move |orders| orders.zones.iter_mut().for_each(|zone| zone.scaling = scaling));
        }
    }

    /// All that the hub has sent a player.
    pub fn bytes_received(&self, id: PlayerId) -> usize {
        self.players[id.0].down.bytes
    }

    pub fn hub(&self) -> &Hub {
        &self.hub
    }

    /// Drops what the checkers and the tests remember, so that what is left is the engine's and the games'.
    pub fn forget_history(&mut self) {
        for player in &mut self.players {
            (player.diary, player.events) = (Diary::new(player.game.rewards_stored()), Vec::new());
        }
    }

    pub fn request(&mut self, id: PlayerId, request: Request) {
        self.players[id.0].member.request(request);
        self.players[id.0].flush(self.now);
    }

    /// Sends the hub raw bytes on a player's link.
    pub fn inject(&mut self, id: PlayerId, packet: Packet) {
        self.players[id.0].up.send(self.now, packet);
    }

    /// Changes the orders on their way into a game, to plant a fault in it.
    pub fn tamper(&mut self, id: PlayerId, tamper: impl FnMut(&mut Orders) + 'static) {
        self.players[id.0].tampers.push(Box::new(tamper));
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

    /// What the hub last asked to have stored.
    pub fn stored(&self) -> &StoredParty {
        &self.stored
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
        self.players.iter_mut().for_each(|player| player.game.set_truce(true));
        let (start, mut agreed) = (self.now, self.now);
        while self.now - agreed < Duration::from_millis(300) {
            self.advance()?;
            let hits = || if self.counts_hits { checks::every_hit_once(&self.players) } else { Ok(()) };
            if let Err(message) = checks::once_settled(&self.players, self.resumed).and_then(|()| hits()) {
                agreed = self.now;
                if self.now - start >= limit {
                    return Err(self.failure(message));
                }
            }
        }
        self.players.iter_mut().for_each(|player| player.game.set_truce(false));
        Ok(())
    }

    pub(crate) fn expect_no_desync(&self) -> Result<(), Failure> {
        let mut events = self.players.iter().flat_map(|player| player.events.iter().map(|it| (player.setup.name, it)));
        let desync = events.find(|(_, event)| matches!(event, Event::Desync { .. }));
        desync.map_or(Ok(()), |(name, event)| Err(self.failure(format!("{name} reported: {event}"))))
    }

    /// Runs up to and including the next frame of any game.
    fn advance(&mut self) -> Result<(), Failure> {
        let frames = self.players.iter().enumerate().filter_map(|(index, player)| Some((player.next_frame?, index)));
        let (due, index) = frames.min().ok_or_else(|| self.failure("no game is running".into()))?;
        loop {
            let arrivals = self.players.iter().filter_map(|player| player.up.next_arrival());
            let next = arrivals.fold(self.hub.poll_timeout(), Time::min);
            if next > due {
                break;
            }
            self.now = self.now.max(next);
            for player in &mut self.players {
                while let Some((_, packet)) = player.up.receive(self.now) {
                    self.hub.handle_packet(self.now, player.link, &packet);
                }
            }
            self.hub.handle_timeout(self.now);
            self.drain_hub();
        }
        self.now = self.now.max(due);
        self.players[index].frame(self.now);
        checks::always(&mut self.players, index, self.now).map_err(|message| self.failure(message))
    }

    fn drain_hub(&mut self) {
        while let Some(output) = self.hub.poll_output() {
            match output {
                HubOutput::Send(link, packet) => self.players[link.0 as usize].down.send(self.now, packet),
                // The goodbye that comes before it ends the member.
                HubOutput::Close(_) => {}
                HubOutput::Store(party) => self.stored = party,
            }
        }
    }

    pub(crate) fn failure(&self, message: String) -> Failure {
        Failure { at: self.now.0, message }
    }
}

fn key(key: u8) -> PlayerKey {
    PlayerKey([key; 32])
}
