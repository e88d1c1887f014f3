//! The party record: all that the hub decides. Every member holds a copy.

use std::time::Duration;

use coop_ledger::{Debt, StartProof};
use serde::{Deserialize, Serialize};

use crate::ids::{Epoch, Seats};
use crate::reward::Earner;
use crate::seam::{Fee, Loadout, Location, Outcome, Phase, SceneId, Terms, Travel};
use crate::{
    BootId, InstanceId, LoadId, MAX_SEATS, Name, PartySecret, PlayerKey, PlaythroughId, Proposal, Reward, Scaling,
    Seat, Term,
};

/// Nobody waits longer than this at a load barrier.
pub(crate) const BARRIER_WAIT: Duration = Duration::from_secs(5);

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
    pub(crate) zones: Vec<(InstanceId, LoadId)>,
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
    /// The founder lets them edit the town, for as long as they have this seat.
    pub may_edit: bool,
    /// Where it should be.
    pub destination: InstanceId,
    pub(crate) boot: BootId,
    pub(crate) presence: Presence,
    /// The last fall from which it may get up.
    pub(crate) raised: u32,
    /// Counts the doors that it has asked for and had an answer to.
    pub(crate) doors: u32,
    /// Counts the links that it has had in this seat.
    pub(crate) links: u32,
    /// The last that its game reported.
    pub(crate) playthrough: Option<PlaythroughId>,
}

impl MemberRecord {
    /// Whether it has yet to arrive where it should be.
    pub fn is_loading(&self) -> bool {
        !self.has_loaded(self.destination)
    }

    pub fn is_down(&self) -> bool {
        self.presence.down && self.presence.falls > self.raised
    }

    pub(crate) fn earner(&self) -> Earner {
        Earner { key: self.key, playthrough: self.playthrough }
    }

    pub(crate) fn load_of(&self, instance: InstanceId) -> Option<LoadId> {
        self.presence.zones.iter().find(|(loaded, _)| *loaded == instance).map(|&(_, load)| load)
    }

    pub(crate) fn has_loaded(&self, instance: InstanceId) -> bool {
        self.load_of(instance).is_some()
    }

    pub(crate) fn stands_in(&self, instance: InstanceId) -> bool {
        self.presence.zones.first().is_some_and(|&(first, _)| first == instance)
    }

    /// Whether it is in `instance` or on its way there.
    pub(crate) fn occupies(&self, instance: InstanceId) -> bool {
        self.destination == instance || self.has_loaded(instance)
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub(crate) struct ZoneRecord {
    pub(crate) instance: InstanceId,
    pub(crate) location: Location,
    pub(crate) owner: Option<Seat>,
    pub(crate) epoch: Epoch,
    /// The load barrier has lifted.
    pub(crate) open: bool,
    /// Its fight waits for its owner.
    pub(crate) paused: bool,
    pub(crate) outcome: Option<Outcome>,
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
}

impl Payment {
    pub(crate) fn bill(self) -> Debt {
        Debt { recipient: self.payer, reward: Reward::bill(self.fee, Some(self.proof)) }
    }
}

/// The lease on the town.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Edit {
    pub by: Seat,
    /// The number of the layout that the founder's game is judging.
    pub handed_in: Option<u32>,
}

/// The leader's cutscene.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Scene {
    pub(crate) serial: u32,
    pub(crate) id: SceneId,
    pub by: Seat,
    /// Who has asked to skip it, by seat.
    pub skips: [bool; MAX_SEATS],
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
    /// In the order of their seats.
    pub members: Vec<MemberRecord>,
    /// At most one for each location.
    pub(crate) zones: Vec<ZoneRecord>,
    pub proposal: Option<Proposal>,
    pub run: Option<Run>,
    pub edit: Option<Edit>,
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
        self.zone(instance)?.outcome
    }

    /// Whose game runs the enemies of `instance`.
    pub fn owner_of(&self, instance: InstanceId) -> Option<&MemberRecord> {
        self.member(self.zone(instance)?.owner?)
    }

    /// Those whom the leader's cutscene stops: all but those who stayed out of the leader's run, or are on one without them.
    pub fn audience(&self) -> impl Iterator<Item = &MemberRecord> {
        let on_run = self.leader().map(|leader| leader.on_run);
        self.connected().filter(move |member| Some(member.on_run) == on_run)
    }

    /// For the players who are in `instance` or on their way; a held seat does not count.
    pub fn scaling(&self, instance: InstanceId) -> Scaling {
        Scaling::new(self.bound_for(instance).count(), self.rules)
    }

    /// Those that the run has left, if it counts them.
    pub fn portals(&self) -> Option<u8> {
        self.run?.terms.portals
    }

    pub fn editor(&self) -> Option<&MemberRecord> {
        self.member(self.edit?.by)
    }

    /// What `payer` has yet to pay for the run that is on.
    pub(crate) fn payment_by(&self, payer: PlayerKey) -> Option<Payment> {
        self.run?.payment.filter(|payment| payment.payer == payer)
    }

    /// Whether this player is the founder, or has a seat, if only a held one.
    pub(crate) fn has_place(&self, key: PlayerKey) -> bool {
        key == self.founder || self.members.iter().any(|member| member.key == key)
    }

    pub(crate) fn connected(&self) -> impl Iterator<Item = &MemberRecord> {
        self.members.iter().filter(|member| member.connected)
    }

    pub(crate) fn bound_for(&self, instance: InstanceId) -> impl Iterator<Item = &MemberRecord> {
        self.connected().filter(move |member| member.destination == instance)
    }

    pub(crate) fn occupants(&self, instance: InstanceId) -> Seats {
        self.members.iter().filter(|member| member.occupies(instance)).map(|member| member.seat).collect()
    }

    pub(crate) fn leads(&self, seat: Seat) -> bool {
        self.leader().is_some_and(|leader| leader.seat == seat)
    }

    pub(crate) fn member_mut(&mut self, seat: Seat) -> Option<&mut MemberRecord> {
        self.members.iter_mut().find(|member| member.seat == seat)
    }

    pub(crate) fn zone(&self, instance: InstanceId) -> Option<&ZoneRecord> {
        self.zones.iter().find(|zone| zone.instance == instance)
    }

    pub(crate) fn zone_mut(&mut self, instance: InstanceId) -> Option<&mut ZoneRecord> {
        self.zones.iter_mut().find(|zone| zone.instance == instance)
    }

    pub(crate) fn zone_at(&self, location: Location) -> Option<&ZoneRecord> {
        self.zones.iter().find(|zone| zone.location.is_same_zone(location))
    }
}
