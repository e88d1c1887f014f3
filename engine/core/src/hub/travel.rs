//! Destinations, instances, owners and the load barrier.

use std::collections::BTreeSet;
use std::sync::Arc;

use super::Hub;
use crate::ids::Epoch;
use crate::record::{BARRIER_WAIT, Presence, ZoneRecord};
use crate::reward::Source;
use crate::seam::Location;
use crate::state::{MAX_LOADED_ZONES, ZoneState};
use crate::wire::ToMember;
use crate::{BootId, InstanceId, LoadId, MemberRecord, Phase, Seat, Time, WireError};

/// What the hub knows of an instance, beyond the record. It lives exactly as long.
#[derive(Default)]
pub(super) struct Zone {
    pub(super) latest: Option<Arc<ZoneState>>,
    /// The enemies that died or left and the chests that opened. This is final.
    pub(super) gone: BTreeSet<Source>,
    /// Since when everyone here has been down.
    pub(super) all_down: Option<Time>,
    /// When its fight got an outcome.
    pub(super) ended: Option<Time>,
    first_arrival: Option<Time>,
    /// The load in which the owner runs it. In any other, the owner's game has lost the enemies.
    owner_load: Option<(BootId, LoadId)>,
    had_owner: bool,
}

impl Zone {
    pub(super) fn is_fighting(&self) -> bool {
        self.latest.as_ref().is_some_and(|state| state.fighting)
    }
}

impl Hub {
    pub(super) fn note_presence(&mut self, seat: Seat, presence: Presence) -> Result<(), WireError> {
        if presence.zones.len() > MAX_LOADED_ZONES {
            return Err(WireError::Oversized);
        }
        if let Some(member) = self.record.member_mut(seat) {
            member.presence = presence;
        }
        Ok(())
    }

    /// The leader's game is somewhere new, or has loaded the same place again.
    pub(super) fn follow_leader(&mut self, now: Time, seat: Seat, location: Location) {
        let Some(leader) = self.record.leader().filter(|leader| leader.seat == seat) else {
            return;
        };
        let retries_run = leader.on_run && self.record.location_of(leader.destination) == Some(location);
        if let Some(stale) = self.record.zone_at(location).map(|zone| zone.instance) {
            self.replace(stale, location);
        }
        if !retries_run {
            self.lead_to(now, location);
        }
    }

    /// Takes the whole party to `location`, which ends any run.
    fn lead_to(&mut self, now: Time, location: Location) {
        self.home = self.config.game.home.unwrap_or(location);
        if self.record.phase == Phase::Run {
            self.end_run(now);
        }
        self.send_to(location, |_| true);
    }

    pub(super) fn take_door(&mut self, now: Time, seat: Seat, location: Location) {
        let on_run = self.record.member(seat).is_some_and(|member| member.on_run);
        let running = self.record.phase == Phase::Run;
        let run_zone = self.record.connected().find(|member| member.on_run).map(|member| member.destination);
        let to_the_run = run_zone.and_then(|instance| self.record.location_of(instance)) == Some(location);
        let home = location == self.home;

        if self.record.member(seat).and_then(|member| self.record.location_of(member.destination)) == Some(location) {
            self.send(seat, &ToMember::Notice("You are there already.".into()));
        } else if self.record.leads(seat) && on_run == running {
            self.lead_to(now, location);
        } else if running && ((home && on_run) || (to_the_run && !on_run)) {
            self.send_to(location, |member| member.seat == seat);
            self.record
                .members
                .iter_mut()
                .filter(|member| member.seat == seat)
                .for_each(|member| member.on_run = !on_run);
        } else if let Some(leader) = self.record.leader() {
            let message = format!("The party travels together, and only its leader, {}, takes doors.", leader.name);
            self.send(seat, &ToMember::Rejected(message));
        }
    }

    pub(super) fn send_to(&mut self, location: Location, who: impl Fn(&MemberRecord) -> bool) {
        let instance = self.instance_at(location);
        self.record.members.iter_mut().filter(|member| who(member)).for_each(|member| member.destination = instance);
    }

    /// The instance at `location`, which is issued if the place is empty.
    pub(super) fn instance_at(&mut self, location: Location) -> InstanceId {
        if let Some(zone) = self.record.zone_at(location) {
            return zone.instance;
        }
        let instance = InstanceId { term: self.record.term, serial: self.next_serial() };
        self.record.zones.push(ZoneRecord {
            instance,
            location,
            owner: None,
            epoch: Epoch(0),
            open: false,
            outcome: None,
        });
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
        let members = &self.record.members;
        self.record.zones.retain(|zone| members.iter().any(|member| member.occupies(zone.instance)));
        self.zones.retain(|&instance, _| self.record.zone(instance).is_some());
        while let Some(&orphan) = self.record.zones.clone().iter().find(|zone| !self.settle_owner(zone)) {
            self.replace(orphan.instance, orphan.location);
        }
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

    /// Gives a zone an owner if it needs one. False if its fight went with the last one, so that it must restart.
    fn settle_owner(&mut self, record: &ZoneRecord) -> bool {
        let instance = record.instance;
        let Some(zone) = self.zones.get_mut(&instance) else {
            return true;
        };
        if let Some(owner) = record.owner.and_then(|seat| self.record.member(seat)).filter(|owner| owner.connected) {
            let load = owner.load_of(instance).map(|load| (owner.boot, load));
            zone.owner_load = zone.owner_load.or(load);
            if load == zone.owner_load && owner.occupies(instance) {
                return true;
            }
        }
        let leader = self.record.leader().filter(|leader| leader.destination == instance);
        let heir = leader
            .or_else(|| self.record.bound_for(instance).min_by_key(|member| member.is_loading()))
            .map(|member| member.seat);
        let mut epoch = Some(record.epoch.0);
        if heir.is_some() && std::mem::replace(&mut zone.had_owner, true) {
            epoch = record.epoch.0.checked_add(1).filter(|_| !zone.is_fighting());
        }
        zone.owner_load = None;
        if let Some((epoch, record)) = epoch.zip(self.record.zone_mut(instance)) {
            (record.owner, record.epoch) = (heir, Epoch(epoch));
        }
        epoch.is_some()
    }
}
