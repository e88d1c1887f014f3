//! Who owns a zone, and what the next owner would start from.
//!
//! The hub keeps the owner's newest whole tick, and every claim that it does not include, the owner's own too. A
//! hand-over is those two in one message, so no hit is lost with an owner or with an attacker who has walked away.

use std::sync::Arc;
use std::time::Duration;

use super::Hub;
use crate::ids::{ClaimNumber, Epoch};
use crate::record::ZoneRecord;
use crate::seam::{Claim, Grip};
use crate::state::{ActorState, ZoneState};
use crate::wire::{self, Grant, ToMember};
use crate::{ActorId, BootId, InstanceId, LoadId, MAX_MESSAGE_BYTES, MAX_SEATS, MemberRecord, Packet, Seat, Time};

/// An owner in a fight sends every tick, and has stalled when it has not run for this long.
const STALL: Duration = Duration::from_millis(400);
/// With no fight on it sends only four times a second, and there is no hurry.
const CALM_STALL: Duration = Duration::from_secs(2);
/// A new owner has this much longer to send its first state.
const FIRST_STATE_WAIT: Duration = Duration::from_millis(800);
/// A member who has been silent for this long may have stalled too.
const HEIR_SILENCE: Duration = Duration::from_millis(600);
const LONGEST_PAUSE: Duration = Duration::from_secs(60);
/// Claims beyond this, while the owner settles none, are lost.
const MAX_PENDING: usize = 1024;

/// Counts the times that a zone has changed hands.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct HandOvers {
    pub all: u64,
    /// Those at which hits were on their way.
    pub with_claims: u64,
}

#[derive(Default)]
pub(super) struct Custody {
    /// The load that the owner has been told to run. In any other, its game has lost the enemies.
    granted: Option<(BootId, LoadId)>,
    pub(super) latest: Option<Arc<ZoneState>>,
    /// The newest state all of whose deeds have arrived. Any newer one may lack an enemy whose death never will.
    whole: Option<Arc<ZoneState>>,
    /// Counts those of this owner.
    deeds: u32,
    pending: Vec<Claim>,
    /// By seat, the last claim taken.
    taken: [ClaimNumber; MAX_SEATS],
    /// When the owner last sent state.
    heard: Time,
    /// The same, from a game that was running.
    running: Time,
    /// It is from the last hub, and no owner has run it under this one.
    inherited: bool,
}

impl Custody {
    pub(super) fn inherited(granted: Option<(BootId, LoadId)>) -> Self {
        Self { granted, inherited: true, ..Self::default() }
    }

    pub(super) fn is_inherited(&self) -> bool {
        self.inherited
    }

    /// For the mirrors. Two hubs may each have had an owner in one epoch, and a mirror could not tell their states apart.
    pub(super) fn to_relay(&self) -> Option<Arc<ZoneState>> {
        self.latest.clone().filter(|_| !self.inherited)
    }

    /// Takes a member's state if it is the newest. An owner who goes on says how many `deeds` it has told of, and its
    /// state counts whatever the others have offered.
    pub(super) fn adopt(&mut self, now: Time, state: Option<ZoneState>, deeds: Option<u32>) {
        let newer = |new: &ZoneState| {
            self.whole.as_ref().is_none_or(|old| {
                new.epoch > old.epoch || (new.epoch == old.epoch && new.at.seconds_since(old.at) > 0.0)
            })
        };
        if let Some(state) = state.filter(|state| deeds.is_some() || newer(state)).map(Arc::new) {
            self.latest = Some(state.clone());
            self.keep(state);
        }
        if let Some(deeds) = deeds {
            (self.deeds, self.inherited) = (deeds, false);
            (self.heard, self.running) = (now + FIRST_STATE_WAIT, now + FIRST_STATE_WAIT);
        }
    }

    pub(super) fn is_fighting(&self) -> bool {
        self.latest.as_ref().is_some_and(|state| state.fighting)
    }

    pub(super) fn is_granted(&self) -> bool {
        self.granted.is_some()
    }

    pub(super) fn pending(&self) -> &[Claim] {
        &self.pending
    }

    pub(super) fn note_state(&mut self, now: Time, state: Arc<ZoneState>, running: bool) {
        (self.heard, self.running) = (now, if running { now } else { self.running });
        self.latest = Some(state);
        self.keep_if_whole();
    }

    /// Returns its number.
    pub(super) fn note_deed(&mut self, epoch: Epoch) -> u32 {
        self.deeds = self.deeds.saturating_add(1);
        if self.latest.as_ref().is_some_and(|state| state.epoch == epoch) {
            self.keep_if_whole();
        }
        self.deeds
    }

    /// How much of a claim's damage its enemy has left to lose, as far as the hub knows.
    pub(super) fn worth(&self, Claim { id, hit }: Claim) -> u32 {
        let unsettled = self.whole.as_ref().filter(|state| !state.settled[id.attacker.index()].covers(id.number));
        let hp = unsettled.and_then(|state| Some(ActorState::find(&state.enemies, hit.enemy)?.hp().now));
        let earlier = self.pending.iter().filter(|claim| claim.hit.enemy == hit.enemy);
        earlier.fold(hp.unwrap_or(u32::MAX), |hp, claim| hp.saturating_sub(claim.hit.damage)).min(hit.damage)
    }

    /// False if it has been here before.
    pub(super) fn note_claim(&mut self, claim: Claim) -> bool {
        let (seat, number) = (claim.id.attacker.index(), claim.id.number);
        let settled = self.whole.as_ref().is_some_and(|state| state.settled[seat].covers(number));
        let new = !self.taken[seat].covers(number) && self.pending.len() < MAX_PENDING;
        if new {
            self.taken[seat] = number;
            self.pending.extend((!settled).then_some(claim));
        }
        new
    }

    /// State can be older than a death, and a member who joins in between hears only the state.
    pub(super) fn drop_enemies(&mut self, gone: impl Fn(ActorId) -> bool) {
        for state in [&mut self.latest, &mut self.whole].into_iter().flatten() {
            if state.enemies.iter().any(|enemy| gone(enemy.id)) {
                Arc::make_mut(state).enemies.retain(|enemy| !gone(enemy.id));
            }
        }
    }

    fn keep_if_whole(&mut self) {
        if let Some(state) = self.latest.clone().filter(|state| state.deeds <= self.deeds) {
            self.keep(state);
        }
    }

    fn keep(&mut self, state: Arc<ZoneState>) {
        // A claim goes with any later one from its seat, even one from the next player to sit there.
        let last_settled: [_; MAX_SEATS] = std::array::from_fn(|seat| {
            let settled =
                |claim: &Claim| claim.id.attacker.index() == seat && state.settled[seat].covers(claim.id.number);
            self.pending.iter().rposition(settled)
        });
        let mut places = 0..;
        self.pending.retain(|claim| places.next() > last_settled[claim.id.attacker.index()]);
        self.whole = Some(state);
    }
}

impl Hub {
    pub fn hand_overs(&self) -> HandOvers {
        self.hand_overs
    }

    /// Keeps a zone in the hands of a game that runs. False if its fight cannot go on, so that it must start again.
    pub(super) fn settle_owner(&mut self, now: Time, zone: &ZoneRecord) -> bool {
        let (instance, custody) = (zone.instance, &self.zones[&zone.instance].custody);
        let load = |member: &MemberRecord| Some((member.boot, member.load_of(instance)?));
        let owner = self.record.owner_of(instance).filter(|owner| {
            owner.connected && owner.occupies(instance) && custody.granted.is_none_or(|it| Some(it) == load(owner))
        });
        let fighting = custody.is_fighting() && zone.outcome.is_none();
        let grip = custody.latest.as_ref().map_or(Grip::Loose, |state| state.grip);
        let pinned = fighting && grip == Grip::Pinned;
        let others = || self.record.connected().filter(|it| Some(it.seat) != zone.owner && it.has_loaded(instance));
        let heir = self.best_heir(instance, others().filter(|it| self.is_running(now, it)));

        let (limit, stopped) = (if custody.is_fighting() { STALL } else { CALM_STALL }, now - custody.running);
        let in_a_menu = now - custody.heard <= limit;
        let awaited = (pinned || (in_a_menu && grip != Grip::Loose)) && stopped < LONGEST_PAUSE;
        let is_expected = |owner: &MemberRecord| owner.destination == instance && owner.presence.zones.is_empty();
        let (next, paused) = match owner {
            // With nobody else here, an owner whose link is lost can come back to all that its game did meanwhile.
            None if zone.open
                && others().next().is_none()
                && self.record.owner_of(instance).is_some_and(is_expected) =>
            {
                (None, false)
            }
            None => {
                let leader = self.record.leader().filter(|leader| !zone.open && leader.destination == instance);
                let anyone = self.best_heir(instance, self.record.connected().filter(|it| it.has_loaded(instance)));
                (Some(leader.map(|leader| leader.seat).or(heir).or(anyone)), false)
            }
            Some(owner) if custody.granted.is_none() => {
                (heir.filter(|_| zone.open && load(owner).is_none()).map(Some), false)
            }
            Some(_) if stopped <= limit => (None, false),
            Some(_) if awaited || heir.is_none() => (None, fighting && others().next().is_some()),
            Some(_) => (Some(heir), false),
        };
        self.record.zone_mut(instance).into_iter().for_each(|zone| zone.paused = paused);
        next.is_none_or(|next| !pinned && self.pass(instance, next)) && self.grant(now, instance)
    }

    fn is_running(&self, now: Time, member: &MemberRecord) -> bool {
        !member.presence.busy && self.last_heard(member.seat).is_some_and(|at| now - at < HEIR_SILENCE)
    }

    /// One who stands in the zone and means to stay, and of those the one who spoke last.
    fn best_heir<'a>(&self, instance: InstanceId, members: impl Iterator<Item = &'a MemberRecord>) -> Option<Seat> {
        let merit = |it: &&MemberRecord| (it.destination == instance, it.stands_in(instance), self.last_heard(it.seat));
        members.max_by_key(merit).map(|member| member.seat)
    }

    /// Its game is not running the zone, or not in the epoch that it should.
    pub(super) fn unseat_owner(&mut self, instance: InstanceId) {
        self.pass(instance, None);
    }

    /// False when the instance has run out of epochs.
    fn pass(&mut self, instance: InstanceId, heir: Option<Seat>) -> bool {
        let Some((record, zone)) = self.record.zone_mut(instance).zip(self.zones.get_mut(&instance)) else {
            return true;
        };
        // Under the last hub any epoch may have had an owner.
        let used = zone.custody.granted.take().is_some() || zone.custody.inherited;
        let epoch = record.epoch.0.checked_add((used && (record.owner, heir) != (None, None)).into());
        (record.owner, record.epoch, zone.custody.deeds) = (heir, Epoch(epoch.unwrap_or(u8::MAX)), 0);
        epoch.is_some()
    }

    /// Tells an owner who has the zone loaded to run it, once. False if all that it needs does not fit a message.
    fn grant(&mut self, now: Time, instance: InstanceId) -> bool {
        let owner = self.record.owner_of(instance).and_then(|it| Some((it.seat, it.boot, it.load_of(instance)?)));
        let custody = self.zones.get_mut(&instance).map(|zone| &mut zone.custody).filter(|it| it.granted.is_none());
        let (Some((seat, boot, load)), Some(zone), Some(custody)) = (owner, self.record.zone_mut(instance), custody)
        else {
            return true;
        };
        // Another hub may have given this epoch to someone else, whose state the mirrors could not tell from the new.
        zone.epoch.0 = zone.epoch.0.saturating_add(custody.inherited.into());
        let epoch = zone.epoch;
        (custody.granted, custody.heard, custody.running) =
            (Some((boot, load)), now + FIRST_STATE_WAIT, now + FIRST_STATE_WAIT);
        custody.inherited = false;
        self.hand_overs.all += u64::from(epoch > Epoch(0));
        self.hand_overs.with_claims += u64::from(epoch > Epoch(0) && !custody.pending.is_empty());
        let state = custody.whole.as_deref().map(wire::encode_zone);
        let grant = ToMember::Grant(Grant { instance, load, epoch, state, claims: custody.pending.clone() });
        let fits = matches!(wire::encode(&grant), Packet::Message(bytes) if bytes.len() <= MAX_MESSAGE_BYTES);
        if fits {
            self.send(seat, &grant);
        }
        fits
    }
}
