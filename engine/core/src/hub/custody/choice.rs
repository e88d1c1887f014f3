//! Who owns a zone: when its owner is waited for, and who takes over.

use std::time::Duration;

use super::FIRST_STATE_WAIT;
use crate::ids::Epoch;
use crate::record::ZoneRecord;
use crate::seam::Grip;
use crate::wire::{self, Grant, ToMember};
use crate::{Hub, InstanceId, MAX_MESSAGE_BYTES, MemberRecord, Packet, Seat, Time};

/// An owner in a fight sends every tick, and has stalled when it has not run for this long.
const STALL: Duration = Duration::from_millis(400);
/// With no fight on it sends only four times a second, and there is no hurry.
const CALM_STALL: Duration = Duration::from_secs(2);
/// A member who has been silent for this long may have stalled too.
const HEIR_SILENCE: Duration = Duration::from_millis(600);
const LONGEST_PAUSE: Duration = Duration::from_secs(60);

/// Counts the times that a zone has changed hands.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct HandOvers {
    pub all: u64,
    /// Those at which hits were on their way.
    pub with_claims: u64,
}

impl Hub {
    pub fn hand_overs(&self) -> HandOvers {
        self.hand_overs
    }

    /// Keeps a zone in the hands of a game that runs. False if its fight cannot go on, so that it must start again.
    pub(in crate::hub) fn settle_owner(&mut self, now: Time, zone: &ZoneRecord) -> bool {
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
    pub(in crate::hub) fn unseat_owner(&mut self, instance: InstanceId) {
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
