//! The party record: all that the hub decides. Every member holds a copy.

use std::time::Duration;

use arrayvec::ArrayVec;
use coop_ledger::{ChestId, Debt, Fee, PlaythroughId, Reward, StartProof};
use coop_wire::snapshot::MAX_LOADED_ZONES;
use coop_wire::{BootId, InstanceId, LoadId, Name, PlayerKey, Term};
use coop_zone::seam::{Growth, Location, Outcome, Scaling};
use coop_zone::{Attributes, ZoneStatus};
use serde::{Deserialize, Serialize};

use crate::ids::{MAX_SEATS, PartySecret, Seat, Seats};
use crate::seam::{Loadout, Phase, SceneId, Story, Terms, Travel};

/// Nobody waits longer than this at a load barrier.
pub const BARRIER_WAIT: Duration = Duration::from_secs(5);

/// The host's settings.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Rules {
    pub travel: Travel,
    pub enemy_health_percent: u16,
    pub boss_health_percent: u16,
}

impl Default for Rules {
    fn default() -> Self {
        Self { travel: Travel::Together, enemy_health_percent: 100, boss_health_percent: 100 }
    }
}

/// What a member says of itself, reliably, whenever it changes.
#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub(crate) struct Presence {
    /// The zones that it has loaded; it stands in the first.
    pub(crate) zones: ArrayVec<(InstanceId, LoadId), MAX_LOADED_ZONES>,
    /// The place of its second zone, which needs an instance before it can be listed.
    pub(crate) beside: Option<Location>,
    /// A menu or a scene has stopped its game.
    pub(crate) busy: bool,
    pub(crate) scene: Option<SceneId>,
    pub(crate) down: bool,
    /// Counts its knock-outs, so that a late revive cannot undo a later one.
    pub(crate) falls: u32,
}

#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct MemberRecord {
    pub seat: Seat,
    pub key: PlayerKey,
    pub name: Name,
    pub loadout: Loadout,
    /// False while the seat is held for a player whose link was lost.
    pub connected: bool,
    pub on_run: bool,
    /// Where it should be.
    pub destination: InstanceId,
    pub(crate) boot: BootId,
    pub(crate) presence: Presence,
    /// The last fall from which it may get up.
    pub(crate) last_revived_fall: u32,
    /// The number of the last door that it has asked for and had an answer to.
    pub(crate) last_answered_door: u32,
    /// Counts the links that it has had in this seat.
    pub(crate) link_count: u32,
    /// The last that its game reported.
    pub(crate) playthrough: Option<PlaythroughId>,
}

impl MemberRecord {
    /// Whether it has yet to arrive where it should be.
    pub fn is_loading(&self) -> bool {
        !self.has_loaded(self.destination)
    }

    pub fn is_down(&self) -> bool {
        self.presence.down && self.presence.falls > self.last_revived_fall
    }

    pub(crate) fn load_of(&self, instance: InstanceId) -> Option<LoadId> {
        self.presence.zones.iter().find(|(loaded, _)| *loaded == instance).map(|&(_, load)| load)
    }

    pub(crate) fn has_loaded(&self, instance: InstanceId) -> bool {
        self.load_of(instance).is_some()
    }

    /// Where it stands; `None` during a load.
    pub fn instance(&self) -> Option<InstanceId> {
        self.presence.zones.first().map(|&(instance, _)| instance)
    }

    pub(crate) fn stands_in(&self, instance: InstanceId) -> bool {
        self.instance() == Some(instance)
    }

    /// Whether it is in `instance` or on its way there.
    pub(crate) fn occupies(&self, instance: InstanceId) -> bool {
        self.destination == instance || self.has_loaded(instance)
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub(crate) struct ZoneRecord {
    pub(crate) location: Location,
    pub(crate) status: ZoneStatus,
}

impl ZoneRecord {
    pub(crate) fn instance(&self) -> InstanceId {
        self.status.instance
    }
}

/// A run that waits for answers.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Proposal {
    pub serial: u32,
    pub location: Location,
    pub terms: Terms,
    pub by: Seat,
    pub yes: Seats,
    pub no: Seats,
    /// It is agreed on, and waits for the proposer to set this aside.
    pub fee: Option<Fee>,
}

impl Proposal {
    /// Nobody has answered it yet.
    pub fn new(serial: u32, location: Location, terms: Terms, by: Seat) -> Self {
        Self { serial, location, terms, by, yes: Seats::default(), no: Seats::default(), fee: None }
    }

    pub fn answer_of(&self, seat: Seat) -> Option<bool> {
        let has_answered = self.yes.contains(seat) || self.no.contains(seat);
        has_answered.then(|| self.yes.contains(seat))
    }

    pub fn set_answer(&mut self, seat: Seat, answer: Option<bool>) {
        self.yes.remove(seat);
        self.no.remove(seat);
        match answer {
            Some(true) => self.yes.insert(seat),
            Some(false) => self.no.insert(seat),
            None => {}
        }
    }
}

/// The run that is on.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Run {
    /// Where it began.
    pub location: Location,
    /// With the portals that are left.
    pub terms: Terms,
    /// Until it is billed.
    pub(crate) payment: Option<Payment>,
}

/// Who pays what for a run that has started. Their game holds the fee until the bill comes.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub(crate) struct Payment {
    pub(crate) payer: PlayerKey,
    pub(crate) fee: Fee,
    pub(crate) proof: StartProof,
    /// Someone has arrived in the run.
    pub(crate) is_entered: bool,
}

impl Payment {
    pub(crate) fn bill(self) -> Debt {
        Debt { recipient: self.payer, reward: Reward::bill(self.fee, Some(self.proof)) }
    }
}

/// The leader's cutscene.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Scene {
    pub(crate) serial: u32,
    pub(crate) id: SceneId,
    pub by: Seat,
    /// Those who have asked to skip it.
    pub skips: Seats,
    pub(crate) skipped: bool,
}

#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct PartyRecord {
    pub(crate) term: Term,
    /// The party's first secret, by which its members know it for good.
    pub id: PartySecret,
    /// The secret that lets a newcomer in.
    pub code: PartySecret,
    /// Only those who have been in it get in.
    pub locked: bool,
    /// Its hub is a server's, and no member ever starts another.
    pub dedicated: bool,
    pub spectators: u8,
    pub founder: PlayerKey,
    /// Whose process runs the hub.
    pub host: PlayerKey,
    /// Others may join. Otherwise it is solo play.
    pub open: bool,
    /// Where runs return to. It is empty until the leader of a game with no home has gone somewhere.
    pub(crate) home: Location,
    pub phase: Phase,
    pub rules: Rules,
    pub(crate) growth: Growth,
    /// In the order of their seats.
    pub members: Vec<MemberRecord>,
    /// At most one for each location.
    pub(crate) zones: Vec<ZoneRecord>,
    pub proposal: Option<Proposal>,
    pub run: Option<Run>,
    pub scene: Option<Scene>,
}

impl PartyRecord {
    pub fn member(&self, seat: Seat) -> Option<&MemberRecord> {
        self.members.iter().find(|member| member.seat == seat)
    }

    /// The founder when present, else the lowest seat.
    pub fn leader(&self) -> Option<&MemberRecord> {
        self.connected().find(|member| member.key == self.founder).or_else(|| self.connected().next())
    }

    pub fn location_of(&self, instance: InstanceId) -> Option<Location> {
        self.zone(instance).map(|zone| zone.location)
    }

    pub fn outcome_of(&self, instance: InstanceId) -> Option<Outcome> {
        self.zone(instance)?.status.outcome
    }

    /// Whose game runs the enemies of `instance`.
    pub fn owner_of(&self, instance: InstanceId) -> Option<&MemberRecord> {
        self.member(self.zone(instance)?.status.owner?)
    }

    /// Those whom the leader's cutscene stops: all but those who stayed out of the leader's run, or are on one without them.
    pub fn audience(&self) -> impl Iterator<Item = &MemberRecord> {
        let on_run = self.leader().map(|leader| leader.on_run);
        self.connected().filter(move |member| Some(member.on_run) == on_run)
    }

    /// For the players who are in `instance` or on their way; a held seat does not count.
    pub fn scaling(&self, instance: InstanceId) -> Scaling {
        self.scaling_for(self.bound_for(instance).count())
    }

    /// The game's growth for this many players, and the host's settings on top.
    pub fn scaling_for(&self, players: usize) -> Scaling {
        let mut scaling = Scaling::new(self.growth, players);
        scaling.enemy_health = scaling.enemy_health * u32::from(self.rules.enemy_health_percent) / 100;
        scaling.boss_health = scaling.boss_health * u32::from(self.rules.boss_health_percent) / 100;
        scaling
    }

    /// Those that the run has left, if it counts them.
    pub fn portals(&self) -> Option<u8> {
        self.run?.terms.portals
    }

    /// What every hub keeps true. A member takes no other record, as its game and the next hub would rely on it.
    pub(crate) fn is_sound(&self) -> bool {
        let seats_are_distinct = self.members.is_sorted_by(|one, next| one.seat < next.seat);
        let seats_exist = self.members.iter().all(|member| member.seat.index() < MAX_SEATS);
        let phase_fits_run = (self.phase == Phase::Run) == self.run.is_some();
        seats_are_distinct && seats_exist && phase_fits_run
    }

    /// What `payer` has yet to pay for the run that is on.
    pub(crate) fn payment_by(&self, payer: PlayerKey) -> Option<Payment> {
        self.run?.payment.filter(|payment| payment.payer == payer)
    }

    /// Whether this player is the founder, or has a seat, if only a held one.
    pub(crate) fn has_place(&self, key: PlayerKey) -> bool {
        key == self.founder || self.member_with(key).is_some()
    }

    /// Their seat may only be held.
    pub(crate) fn member_with(&self, key: PlayerKey) -> Option<&MemberRecord> {
        self.members.iter().find(|member| member.key == key)
    }

    pub(crate) fn is_connected(&self, key: PlayerKey) -> bool {
        self.member_with(key).is_some_and(|member| member.connected)
    }

    /// The seats of those whom `who` picks.
    pub(crate) fn seats(&self, who: impl Fn(&MemberRecord) -> bool) -> Seats {
        self.members.iter().filter(|member| who(member)).map(|member| member.seat).collect()
    }

    pub(crate) fn is_bound_for(&self, member: &MemberRecord, location: Location) -> bool {
        self.location_of(member.destination).is_some_and(|destination| destination.is_same_zone(location))
    }

    /// Where the run that is on is being played now.
    pub(crate) fn place_of_run(&self) -> Option<Location> {
        let player = self.members.iter().find(|member| member.on_run && self.phase == Phase::Run)?;
        self.location_of(player.destination)
    }

    /// Whether the run that is on is played in `instance`.
    pub(crate) fn is_run_in(&self, instance: InstanceId) -> bool {
        self.bound_for(instance).any(|member| member.on_run)
    }

    pub(crate) fn connected(&self) -> impl Iterator<Item = &MemberRecord> {
        self.members.iter().filter(|member| member.connected)
    }

    pub(crate) fn bound_for(&self, instance: InstanceId) -> impl Iterator<Item = &MemberRecord> {
        self.connected().filter(move |member| member.destination == instance)
    }

    /// Those who earn by what dies in `instance`, held seats too.
    pub(crate) fn occupants(&self, instance: InstanceId) -> Seats {
        self.seats(|member| member.occupies(instance))
    }

    pub(crate) fn leads(&self, seat: Seat) -> bool {
        self.leader().is_some_and(|leader| leader.seat == seat)
    }

    pub(crate) fn member_mut(&mut self, seat: Seat) -> Option<&mut MemberRecord> {
        self.members.iter_mut().find(|member| member.seat == seat)
    }

    pub(crate) fn zone(&self, instance: InstanceId) -> Option<&ZoneRecord> {
        self.zones.iter().find(|zone| zone.instance() == instance)
    }

    pub(crate) fn zone_mut(&mut self, instance: InstanceId) -> Option<&mut ZoneRecord> {
        self.zones.iter_mut().find(|zone| zone.instance() == instance)
    }

    pub(crate) fn zone_at(&self, location: Location) -> Option<&ZoneRecord> {
        self.zones.iter().find(|zone| zone.location.is_same_zone(location))
    }
}

/// All that a hub knows of the moment of play. Each member's process keeps a copy, from which the next hub goes on.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub(crate) struct LiveState {
    pub(crate) record: PartyRecord,
    pub(crate) story: Option<Story>,
    pub(crate) chests: Vec<ChestId>,
    /// The party's.
    pub(crate) attributes: Attributes,
}

impl From<PartyRecord> for LiveState {
    fn from(record: PartyRecord) -> Self {
        Self { record, story: None, chests: Vec::new(), attributes: Attributes::default() }
    }
}
