//! A server's many parties, each with a hub of its own while anyone is in it.

mod operator;
mod room;

use std::collections::{BTreeMap, BTreeSet, VecDeque};
use std::time::Duration;

use coop_ledger::Revision;
pub use operator::{BanStatus, PartyStatus, PlayerStatus};
pub use room::{PartyId, StoredRoom};
use room::{Room, Uptime};

use crate::handshake::{GREETING_WAIT, protocol_difference};
use crate::wire::{self, Greeting, Hello, Stance, ToMember};
use crate::{BootId, LinkId, Packet, PartySecret, PlayerKey, Time, WireError};

/// Links that have not greeted yet.
const MAX_CALLERS: usize = 512;
/// One for each game, with some to spare.
const MAX_FOUNDED: usize = 4;
/// The operator can still name this many players after they have gone.
const MAX_SEEN: usize = 4096;
const SWEEP: Duration = Duration::from_secs(1);
const BANNED: &str = "You are banned from this server.";

#[derive(Clone, Debug)]
pub struct HallConfig {
    pub key: PlayerKey,
    /// Whoever greets with this gets a party of their own.
    pub pass: PartySecret,
    /// Random for each start, and told to nobody. Parties' secrets derive from it.
    pub seed: PartySecret,

    pub max_parties: usize,
}

#[derive(Debug)]
pub enum HallOutput {
    Send(LinkId, Packet),
    /// Deliver what was sent, then end the link. The hall has already forgotten it.
    Close(LinkId),
    Note(HallNote),
}

/// What a server has to store or to log.
#[derive(Debug)]
pub enum HallNote {
    /// Keep this in place of the last, for the next [`Hall::new`]; or with `None`, delete that. Answer with
    /// [`Hall::handle_stored`], and try again after a failure.
    Store(PartyId, Revision, Option<Box<StoredRoom>>),
    /// The same for the keys that the operator has banned.
    Bans(BTreeSet<PlayerKey>),
    Opened(PartyId),
    Player {
        party: PartyId,
        name: String,
        key: PlayerKey,
        present: bool,
    },
}

/// It is driven as a [`Hub`](crate::Hub) is.
pub struct Hall {
    config: HallConfig,
    rooms: BTreeMap<PartyId, Room>,
    /// When each running hub is next due.
    timers: BTreeSet<(Time, PartyId)>,
    links: BTreeMap<LinkId, PartyId>,
    callers: BTreeMap<LinkId, (PlayerKey, Time)>,
    banned: BTreeSet<PlayerKey>,
    /// Each caller's key and name, the latest last.
    seen: VecDeque<(PlayerKey, String)>,
    /// At [`Time`] zero.
    uptime: Uptime,
    /// Of the last write that may have been asked for.
    revision: Revision,
    serial: u32,
    next_sweep: Time,
    output: VecDeque<HallOutput>,
}

impl Hall {
    /// Parties that were being played go on from where they were.
    pub fn new(now: Time, config: HallConfig, rooms: Vec<StoredRoom>, banned: BTreeSet<PlayerKey>) -> Self {
        let (timers, links, callers, output) = Default::default();
        let last_played = rooms.iter().map(|room| room.idle_since).max().unwrap_or_default();
        let uptime = Uptime(last_played.0.saturating_sub(now.0.as_secs()));
        let mut hall = Self {
            config,
            rooms: BTreeMap::new(),
            timers,
            links,
            callers,
            banned,
            seen: VecDeque::new(),
            uptime,
            revision: Revision::default(),
            serial: 0,
            next_sweep: now,
            output,
        };
        for stored in rooms {
            let (id, mut room) = (stored.id(), Room::new(stored));
            room.resume(now, hall.next_boot(), &hall.config);
            hall.rooms.insert(id, room);
            hall.drain(now, id);
        }
        hall
    }

    /// The code of the party that the server offers to whoever comes first. It is opened if there is none.
    pub fn first_code(&mut self, now: Time) -> PartySecret {
        match self.rooms.values().find(|room| room.stored.is_first) {
            Some(room) => room.code(),
            None => self.open(now, None).1,
        }
    }

    /// A transport has proved that the peer on `link` holds `key`.
    pub fn connect(&mut self, now: Time, link: LinkId, key: PlayerKey) {
        if self.callers.len() < MAX_CALLERS {
            self.callers.insert(link, (key, now));
        } else {
            self.output.push_back(HallOutput::Close(link));
        }
    }

    pub fn disconnect(&mut self, now: Time, link: LinkId) {
        self.callers.remove(&link);
        if let Some(id) = self.links.remove(&link) {
            self.with_hub(now, id, |hub| hub.disconnect(now, link));
        }
    }

    /// Drops a sender whose bytes were no packet.
    pub fn reject(&mut self, now: Time, link: LinkId, error: WireError) {
        match self.links.get(&link) {
            Some(&id) => self.with_hub(now, id, |hub| hub.reject(now, link, error)),
            None => self.disconnect(now, link),
        }
    }

    pub fn handle_packet(&mut self, now: Time, link: LinkId, packet: &Packet) {
        if let Some(&id) = self.links.get(&link) {
            self.rooms.entry(id).and_modify(|room| room.bytes_in += packet.bytes().len() as u64);
            self.with_hub(now, id, |hub| hub.handle_packet(now, link, packet));
        } else if let Packet::Message(bytes) = packet
            && let Some((key, _)) = self.callers.remove(&link)
            && let Err(answer) = self.route(now, link, key, bytes)
        {
            self.output.extend([HallOutput::Send(link, wire::encode(&*answer)), HallOutput::Close(link)]);
        }
    }

    /// When [`Self::handle_timeout`] is next due.
    pub fn poll_timeout(&self) -> Time {
        self.timers.first().map_or(self.next_sweep, |&(due, _)| due.min(self.next_sweep))
    }

    pub fn handle_timeout(&mut self, now: Time) {
        while let Some(&(_, id)) = self.timers.first().filter(|&&(due, _)| due <= now) {
            self.with_hub(now, id, |hub| hub.handle_timeout(now));
        }
        if now >= self.next_sweep {
            self.next_sweep = now + SWEEP;
            let silent = self.callers.extract_if(.., |_, (_, since)| now - *since >= GREETING_WAIT);
            self.output.extend(silent.map(|(link, _)| HallOutput::Close(link)));
        }
    }

    pub fn poll_output(&mut self) -> Option<HallOutput> {
        self.output.pop_front()
    }

    /// The write of a party's `revision`, and so of all before it, has ended.
    pub fn handle_stored(&mut self, now: Time, party: PartyId, revision: Revision, result: Result<(), String>) {
        self.with_hub(now, party, |hub| hub.handle_stored(now, revision, result.is_ok()));
    }

    /// Asks to have every party stored as it stands, and ends each link. The members wait for the next start.
    pub fn shut_down(&mut self, now: Time) {
        let uptime = self.uptime(now);
        let revision = self.next_revision();
        for room in self.rooms.values_mut() {
            if let Some(hub) = &mut room.hub {
                hub.prepare_to_stop(now);
            }
            self.output.extend(room.take_notes(uptime, revision).into_iter().map(HallOutput::Note));
            room.hub = None;
            room.due = None;
        }
        self.timers.clear();
        for link in std::mem::take(&mut self.links).into_keys() {
            self.output.extend([HallOutput::Send(link, wire::encode(&ToMember::Stopping)), HallOutput::Close(link)]);
        }
    }

    /// Gives a new link to its party's hub, or else the answer that ends it.
    fn route(&mut self, now: Time, link: LinkId, key: PlayerKey, bytes: &[u8]) -> Result<(), Box<ToMember>> {
        let goodbye = |why: String| Box::new(ToMember::Goodbye(why));
        let hello = match Greeting::decode(bytes).map_err(|error| goodbye(format!("The server hung up: {error}.")))? {
            Greeting::Hello(hello) => hello,
            // Whether the party is still here is for the greeting that follows to hear.
            Greeting::Probe { .. } => {
                return Err(
                    ToMember::Stance(Stance::Hub { members: u8::MAX, founder: true, seated: Vec::new() }).into()
                );
            }
            Greeting::OtherProtocol(theirs) => return Err(goodbye(protocol_difference(theirs).unwrap_or_default())),
        };
        let id = self.party_for(now, key, &hello).map_err(|why| goodbye(why.into()))?;
        self.note_seen(key, hello.name.as_str());
        let boot = self.next_boot();
        if let Some(room) = self.rooms.get_mut(&id) {
            let secret = if hello.secret.matches(self.config.pass) { room.code() } else { hello.secret };
            room.wake(now, boot, &self.config, key, &hello).connect(now, link, key);
            self.links.insert(link, id);
            self.handle_packet(now, link, &Greeting::Hello(Hello { secret, ..hello }).encode());
        }
        Ok(())
    }

    fn party_for(&mut self, now: Time, key: PlayerKey, hello: &Hello) -> Result<PartyId, &'static str> {
        if self.banned.contains(&key) {
            return Err(BANNED);
        }
        if !hello.secret.matches(self.config.pass) {
            let found = self.rooms.iter().find(|(_, room)| room.answers_to(hello.secret));
            return match found.ok_or("This server has no party with that code. It may have been closed.")? {
                (_, room) if hello.spectates && room.hub.is_none() => Err("Nobody is playing in that party now."),
                (&id, _) => Ok(id),
            };
        }
        if hello.spectates {
            return Err("That is a server's code. To watch, use the code of a party.");
        }
        if let Some((&id, _)) = self.rooms.iter().find(|(_, room)| room.stored.is_own(key, &hello.identity.game)) {
            return Ok(id);
        }
        if self.rooms.values().filter(|room| room.stored.founder == Some(key)).count() >= MAX_FOUNDED {
            return Err("You have founded as many parties on this server as one player may.");
        }
        let uptime = self.uptime(now);
        let unused = self.rooms.iter().find(|(_, room)| room.is_abandoned(uptime)).map(|(&id, _)| id);
        match (self.rooms.len() >= self.config.max_parties, unused) {
            (true, None) => return Err("This server has no room for another party. Ask its operator."),
            (true, Some(id)) => self.remove(id),
            (false, _) => {}
        }
        Ok(self.open(now, Some(key)).0)
    }

    fn open(&mut self, now: Time, founder: Option<PlayerKey>) -> (PartyId, PartySecret) {
        loop {
            let secret = self.config.seed.derive(&self.next_boot().0.to_le_bytes());
            let stored = StoredRoom::new(secret, founder, self.uptime(now));
            let id = stored.id();
            if !self.rooms.contains_key(&id) {
                let revision = self.next_revision();
                self.output.extend(
                    [HallNote::Opened(id), HallNote::Store(id, revision, Some(stored.clone().into()))]
                        .map(HallOutput::Note),
                );
                self.rooms.insert(id, Room::new(stored));
                return (id, secret);
            }
        }
    }

    fn remove(&mut self, id: PartyId) {
        self.rooms.remove(&id).and_then(|room| room.due).map(|due| self.timers.remove(&(due, id)));
        let revision = self.next_revision();
        self.output.push_back(HallOutput::Note(HallNote::Store(id, revision, None)));
    }

    fn with_hub(&mut self, now: Time, id: PartyId, work: impl FnOnce(&mut crate::Hub)) {
        self.rooms.get_mut(&id).and_then(|room| room.hub.as_deref_mut()).map(work);
        self.drain(now, id);
    }

    fn drain(&mut self, now: Time, id: PartyId) {
        let uptime = self.uptime(now);
        let revision = self.next_revision();
        let Some(room) = self.rooms.get_mut(&id) else {
            return;
        };
        while let Some(output) = room.poll_output() {
            if let HallOutput::Close(link) = output {
                self.links.remove(&link);
            }
            self.output.push_back(output);
        }
        self.output.extend(room.tend(now, uptime, revision).into_iter().map(HallOutput::Note));
        let due = room.hub.as_ref().map(|hub| hub.poll_timeout());
        if due != room.due {
            std::mem::replace(&mut room.due, due).map(|old| self.timers.remove(&(old, id)));
            self.timers.extend(due.map(|due| (due, id)));
        }
    }

    fn next_boot(&mut self) -> BootId {
        self.serial += 1;
        let [a, b, c, d, ..] = self.config.seed.derive(&[&b"boot"[..], &self.serial.to_le_bytes()].concat()).0;
        BootId(u32::from_le_bytes([a, b, c, d]))
    }

    fn uptime(&self, now: Time) -> Uptime {
        Uptime(self.uptime.0 + now.0.as_secs())
    }

    fn next_revision(&mut self) -> Revision {
        self.revision = self.revision.next();
        self.revision
    }

    fn note_seen(&mut self, key: PlayerKey, name: &str) {
        self.seen.retain(|(other, _)| *other != key);
        if self.seen.len() == MAX_SEEN {
            self.seen.pop_front();
        }
        self.seen.push_back((key, name.into()));
    }
}
