//! The centre of the star.
//!
//! Handlers change the record in any way they like. [`Hub::settle`] then derives all that follows
//! from it (owners, barriers, outcomes, phases) and publishes the record if it changed.

mod admission;
mod allowance;
mod chat;
mod custody;
mod debts;
mod dedicated;
mod fight;
mod gone;
mod moderation;
mod proposal;
mod relay;
mod repair;
mod run;
mod scene;
mod score;
mod spectators;
mod storing;
mod story;
mod succession;
#[cfg(test)]
mod tests;
mod town;
mod travel;
mod writes;
mod zone;

use std::collections::{BTreeMap, VecDeque};

pub use custody::HandOvers;
pub(crate) use succession::Legacy;

use self::allowance::Allowance;
use self::debts::FreshDebts;
use self::proposal::Poll;
use self::repair::Repairs;
use self::scene::Showing;
use self::story::Chronicle;
use self::town::Lease;
use self::writes::Writes;
use self::zone::Zone;
use crate::seam::GameInfo;
use crate::state::AvatarState;
use crate::stored::PartyEditor;
use crate::wire::{self, Channel, ToHub, ToMember};
use crate::{
    BootId, InstanceId, MAX_SEATS, Packet, PartyRecord, PartySecret, Phase, PlayerKey, Rules, Run, Seat, StoredParty,
    Term, Time, WireError,
};

/// One connection to the hub. The transport chooses the numbers and never repeats one.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub struct LinkId(pub u64);

#[derive(Clone, Debug)]
pub struct HubConfig {
    pub game: GameInfo,
    pub rules: Rules,
    /// Of the player whose process runs the hub. They are the founder, unless the hub succeeds another.
    pub key: PlayerKey,
    pub secret: PartySecret,
    pub boot: BootId,
    /// Random for each start, and told to nobody. The secrets that a hub makes derive from it.
    pub seed: PartySecret,
}

#[derive(Debug)]
pub enum HubOutput {
    Send(LinkId, Packet),
    /// Deliver what was sent, then end the link. The hub has already forgotten it.
    Close(LinkId),
}

struct Link {
    key: PlayerKey,
    opened: Time,
    /// `None` until its greeting is accepted.
    seat: Option<Seat>,
    /// For a spectator: whose zone they are shown.
    watches: Option<Seat>,
    resumed: bool,
    channel: Channel,
    /// It has been sent the stored party, and is sent each change to it.
    has_copy: bool,
}

/// Drive it with [`connect`](Self::connect), [`handle_packet`](Self::handle_packet),
/// [`disconnect`](Self::disconnect) and [`handle_timeout`](Self::handle_timeout), and after each
/// drain [`poll_output`](Self::poll_output).
pub struct Hub {
    config: HubConfig,
    record: PartyRecord,
    published: Option<PartyRecord>,
    links: BTreeMap<LinkId, Link>,
    /// By key, so that a new link is no fresh start. An entry goes once it is full again.
    allowances: BTreeMap<PlayerKey, Allowance>,

    /// When each held seat was lost.
    held: BTreeMap<Seat, Time>,
    avatars: [Option<AvatarState>; MAX_SEATS],
    /// One for each zone of the record.
    zones: BTreeMap<InstanceId, Zone>,
    poll: Poll,
    /// When the last run ended.
    last_run: (Time, Option<Run>),
    lease: Lease,
    /// When each seat may next ping the map.
    next_points: [Time; MAX_SEATS],
    showing: Showing,
    chronicle: Chronicle,
    party: PartyEditor,
    /// How many changes each member's copy has brought.
    news_taken: BTreeMap<PlayerKey, usize>,
    fresh_debts: FreshDebts,
    writes: Writes,
    /// After a succession: until when it waits, and for whom.
    regrouping: Option<(Time, Vec<Seat>)>,
    repairs: Repairs,
    hand_overs: HandOvers,
    /// Numbers instances, proposals and scenes.
    serial: u32,
    next_tick: Time,
    next_stranger_notice: Time,
    /// The pings last published, and when.
    pings: ([u16; MAX_SEATS], Time),
    output: VecDeque<HubOutput>,
}

impl Hub {
    /// Starts a new term of the party in `stored`. Only the founder may join until [`Self::admit_guests`].
    pub fn new(now: Time, config: HubConfig, stored: StoredParty) -> Self {
        let last_term = stored.term();
        let mut party = PartyEditor::new(stored, config.seed.derive(&config.boot.0.to_le_bytes()));
        party.outlast(last_term);
        let record = PartyRecord {
            term: Term::new(party.party().term(), config.key, config.boot),
            id: config.secret,
            code: party.party().code(config.secret),
            locked: party.party().is_locked(),
            dedicated: false,
            spectators: 0,
            founder: config.key,
            host: config.key,
            open: false,
            home: config.game.home.unwrap_or_default(),
            phase: Phase::Lobby,
            rules: config.rules,
            members: Vec::new(),
            zones: Vec::new(),
            proposal: None,
            run: None,
            edit: None,
            scene: None,
        };
        Self {
            config,
            published: None,
            record,
            links: BTreeMap::new(),
            allowances: BTreeMap::new(),

            held: BTreeMap::new(),
            avatars: [None; MAX_SEATS],
            zones: BTreeMap::new(),
            poll: Poll::default(),
            last_run: (now, None),
            lease: Lease::default(),
            next_points: [now; MAX_SEATS],
            showing: Showing::default(),
            chronicle: Chronicle::default(),
            party,
            news_taken: BTreeMap::new(),
            fresh_debts: FreshDebts::default(),
            writes: Writes::default(),
            regrouping: None,
            repairs: Repairs::default(),
            hand_overs: HandOvers::default(),
            serial: 0,
            next_tick: now,
            next_stranger_notice: now,
            pings: ([0; MAX_SEATS], now),
            output: VecDeque::new(),
        }
    }

    /// Whatever `packet` holds, the worst that happens is that its sender is dropped.
    pub fn handle_packet(&mut self, now: Time, link: LinkId, packet: &Packet) {
        let Some((key, seat, watches)) =
            self.links.get(&link).map(|link| (link.key, link.seat, link.watches.is_some()))
        else {
            return;
        };

        let handled = match (packet, seat) {
            _ if watches => self.hear_spectator(now, link, packet),
            (Packet::Message(bytes), None) => self.greet(now, link, bytes),
            (Packet::Message(bytes), Some(seat)) => {
                wire::decode(bytes).and_then(|it| self.handle_message(now, key, seat, it))
            }
            (Packet::Datagram(_), None) => Ok(()),
            (Packet::Datagram(bytes), Some(seat)) => self.handle_state(now, link, seat, bytes),
        };
        // This process's own player is no threat.
        let is_charged = key != self.config.key;
        let floods = is_charged && !self.allowances.entry(key).or_default().spend(now, packet);
        if let Err(error) = if floods { Err(WireError::Flood) } else { handled } {
            self.reject(now, link, error);
        } else if matches!(packet, Packet::Message(_)) {
            self.settle(now);
        }
    }

    /// Drops a sender whose bytes were no packet, or who sent too many.
    pub fn reject(&mut self, now: Time, link: LinkId, error: WireError) {
        let remedy = match error {
            WireError::Flood => "You can join again in ten seconds.",
            WireError::Oversized | WireError::Malformed => "Check that you both run the same kh2coop.",
        };
        self.close(now, link, format!("The host dropped the connection: {error}. {remedy}"));
        self.settle(now);
    }

    /// When [`Self::handle_timeout`] is next due.
    pub fn poll_timeout(&self) -> Time {
        self.next_tick
    }

    pub fn handle_timeout(&mut self, now: Time) {
        if now < self.next_tick {
            return;
        }
        self.next_tick = self.next_tick.next_tick(now);
        self.expire_waits(now);
        self.settle(now);
        self.send_state(now);
    }

    pub fn poll_output(&mut self) -> Option<HubOutput> {
        self.output.pop_front()
    }

    /// How many entries each of its tables holds, to show that none grows.
    pub fn table_sizes(&self) -> [usize; 7] {
        let in_zones = self.zones.values().map(|zone| zone.gone.len() + zone.custody.pending().len()).sum();
        let (record, owed) = (&self.record, self.debt_count());
        [self.links.len(), self.held.len(), record.members.len(), record.zones.len(), self.zones.len(), in_zones, owed]
    }

    fn handle_message(&mut self, now: Time, key: PlayerKey, seat: Seat, message: ToHub) -> Result<(), WireError> {
        let may_say = self.allowances.entry(key).or_default().may_say(now, &message);
        let mut outcome = Ok(());
        match message {
            _ if !may_say => outcome = Err("That was too much at once. Try again in a moment.".into()),
            ToHub::Watch(_) => {}
            ToHub::Moderate(ruling) => outcome = self.moderate(now, seat, ruling),
            ToHub::Leave => self.dismiss(now, seat, "You left the party."),
            ToHub::Presence(presence) => self.note_presence(seat, presence)?,
            ToHub::Resume(presence, offers) => self.resume(now, seat, presence, offers)?,
            ToHub::Reachable(addresses) => self.note_addresses(key, addresses),
            ToHub::Changes(changes) => self.take_member_copy(now, key, changes),
            ToHub::Resync => outcome = self.resync(now, seat),
            ToHub::Reloaded => self.note_reload(now, seat),
            ToHub::Enquire => self.enquire(now, seat),
            ToHub::Testify { to, testimony } => self.pass_testimony(now, seat, to, testimony),
            ToHub::Rename(name) => self.rename(seat, &name),
            ToHub::Equip(loadout) => self.record.member_mut(seat).into_iter().for_each(|it| it.loadout = loadout),
            ToHub::Chat { count, text, only } => self.relay_chat(now, seat, count, text, only),
            ToHub::Heard(line) => self.relay_heard(seat, line),
            ToHub::Door { location, serial, way } => {
                self.record.member_mut(seat).into_iter().for_each(|member| member.doors = serial);
                self.take_door(now, seat, location, way);
            }
            ToHub::SetTravel(travel) => outcome = self.set_travel(seat, travel),
            ToHub::Propose { location, terms, loadout } => self.propose(now, seat, location, terms, loadout),
            ToHub::Held { id, enough } => self.note_fee(seat, id, enough),
            ToHub::Onward(from) => self.go_onward(seat, from),
            ToHub::Town(act) => self.act_on_town(now, seat, act)?,
            ToHub::Point(position) => self.relay_point(now, seat, position),
            ToHub::Answer { proposal, yes, loadout } => self.answer(seat, proposal, yes, loadout),
            ToHub::Claim { instance, claim } => self.take_claim(seat, instance, claim),
            ToHub::Revive { seat: fallen, fall } => self.revive(seat, fallen, fall),
            ToHub::Stored(ids) => self.settle_debts(key, ids),
            ToHub::Playthrough(playthrough) => self.note_playthrough(now, seat, playthrough),
            ToHub::Story(story) => self.note_story(seat, story)?,
            ToHub::Treasure(chest) => self.open_chest(now, key, chest),
            ToHub::Skip { scene } => self.ask_to_skip(seat, scene),
            ToHub::Call => self.call_leader(seat),
            ToHub::Deed { instance, epoch, deed } => self.accept_deed(now, seat, instance, epoch, deed),
        }
        outcome.unwrap_or_else(|why| self.send(seat, &ToMember::Rejected(why)));
        Ok(())
    }

    /// `deed` completes "Only the leader …".
    fn require_leader(&self, seat: Seat, deed: &str) -> Result<&crate::MemberRecord, String> {
        let leader = self.record.leader().ok_or("The party has no leader just now.")?;
        if leader.seat == seat { Ok(leader) } else { Err(format!("Only the leader, {}, {deed}.", leader.name)) }
    }

    fn settle(&mut self, now: Time) {
        if !self.is_regrouping(now) {
            self.decide_proposal(now);

            self.settle_edit(now);
            self.settle_scene(now);
            self.judge_fights(now);
            self.advance_phase(now);
            self.settle_zones(now);
        }
        self.keep_late_debts(now);
        self.share_changes();
        if self.writes.awaits_run() {
            return;
        }
        if self.published.as_ref() != Some(&self.record) {
            self.published = Some(self.record.clone());
            self.tell_all(&ToMember::Record(Box::new(self.record.clone())));
        }
        self.send_copies();
    }

    /// When a member's game last sent state.
    fn last_heard(&self, seat: Seat) -> Option<Time> {
        self.links.values().find(|link| link.seat == Some(seat))?.channel.last_heard()
    }

    fn next_serial(&mut self) -> u32 {
        self.serial += 1;
        self.serial
    }

    fn name_of(&self, seat: Seat) -> &str {
        self.record.member(seat).map_or("A player who has left", |member| member.name.as_str())
    }

    fn announce(&mut self, message: String) {
        self.tell_all(&ToMember::Notice(message));
    }

    /// Spectators too.
    fn tell_all(&mut self, message: &ToMember) {
        self.broadcast(message, |_| true);
        self.show(message, None);
    }

    fn send(&mut self, seat: Seat, message: &ToMember) {
        self.broadcast(message, |member| member.seat == seat);
    }

    fn broadcast(&mut self, message: &ToMember, to: impl Fn(&crate::MemberRecord) -> bool) {
        let packet = wire::encode(message);
        for (&id, link) in &self.links {
            if link.seat.and_then(|seat| self.record.member(seat)).is_some_and(&to) {
                self.output.push_back(HubOutput::Send(id, packet.clone()));
            }
        }
    }
}
