//! The life of an instance: issued, behind its barrier, open, and ended.

use super::Hub;
use super::custody::Custody;
use super::gone::Gone;
use super::score::Score;
use crate::ids::Epoch;
use crate::record::{BARRIER_WAIT, Presence, ZoneRecord};

use crate::seam::Location;
use crate::state::MAX_LOADED_ZONES;
use crate::{BootId, InstanceId, LoadId, MemberRecord, Seat, Time, Travel, WireError};

/// What the hub knows of an instance, beyond the record. It lives exactly as long.
#[derive(Default)]
pub(super) struct Zone {
    pub(super) custody: Custody,
    pub(super) gone: Gone,
    pub(super) score: Score,
    /// Since when everyone here has been down.
    pub(super) all_down: Option<Time>,
    /// When its fight got an outcome.
    pub(super) ended: Option<Time>,
    first_arrival: Option<Time>,
}

impl Zone {
    /// From the last hub's record, in which its owner ran it in `load`.
    pub(super) fn inherited(now: Time, record: &ZoneRecord, load: Option<(BootId, LoadId)>) -> Self {
        Self { custody: Custody::inherited(load), ended: record.outcome.map(|_| now), ..Self::default() }
    }
}

impl Hub {
    pub(super) fn note_presence(&mut self, seat: Seat, presence: Presence) -> Result<(), WireError> {
        if presence.zones.len() > MAX_LOADED_ZONES {
            return Err(WireError::Oversized);
        }
        self.record.member_mut(seat).into_iter().for_each(|member| member.presence = presence.clone());
        Ok(())
    }

    pub(super) fn send_to(&mut self, location: Location, who: impl Fn(&MemberRecord) -> bool) {
        let instance = self.instance_at(location);
        self.record.members.iter_mut().filter(|member| who(member)).for_each(|member| member.destination = instance);
    }

    /// The instance at `location`, which is issued if the place is empty.
    pub(super) fn instance_at(&mut self, location: Location) -> InstanceId {
        let waits_for_nobody = self.record.rules.travel == Travel::Free && !location.boss;
        self.record
            .zone_at(location)
            .map(|zone| zone.instance)
            .unwrap_or_else(|| self.issue(location, waits_for_nobody))
    }

    fn issue(&mut self, location: Location, open: bool) -> InstanceId {
        let instance = InstanceId { term: self.record.term, serial: self.next_serial() };
        let zone = ZoneRecord { instance, location, owner: None, epoch: Epoch(0), open, paused: false, outcome: None };
        self.record.zones.push(zone);
        self.zones.insert(instance, Zone::default());
        instance
    }

    /// Ends an instance, and sends those who were bound for it to `location`.
    pub(super) fn replace(&mut self, instance: InstanceId, location: Location) {
        self.record.zones.retain(|zone| zone.instance != instance);
        self.zones.remove(&instance);
        self.send_to(location, |member| member.destination == instance);
    }

    pub(super) fn settle_zones(&mut self, now: Time) {
        let beside: Vec<_> = self.record.members.iter().filter_map(|member| member.presence.beside).collect();
        let members = &self.record.members;
        self.record.zones.retain(|zone| {
            members.iter().any(|member| member.occupies(zone.instance))
                || beside.iter().any(|location| location.is_same_zone(zone.location))
        });
        self.zones.retain(|&instance, _| self.record.zone(instance).is_some());
        for location in beside {
            if self.record.zone_at(location).is_none() {
                self.issue(location, true);
            }
        }
        self.lift_barriers(now);
        while let Some(&orphan) = self.record.zones.clone().iter().find(|zone| !self.settle_owner(now, zone)) {
            self.replace(orphan.instance, orphan.location);
        }
    }

    fn lift_barriers(&mut self, now: Time) {
        for index in 0..self.record.zones.len() {
            let instance = self.record.zones[index].instance;
            let arrived = self.record.bound_for(instance).filter(|member| !member.is_loading()).count();
            if let Some(zone) = self.zones.get_mut(&instance).filter(|_| arrived > 0) {
                let waited = now - *zone.first_arrival.get_or_insert(now);
                let everyone = arrived == self.record.bound_for(instance).count();
                self.record.zones[index].open |= everyone || waited >= BARRIER_WAIT;
            }
        }
    }
}
