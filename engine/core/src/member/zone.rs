//! One load of one zone, as its owner or as a mirror. All that is known of its enemies goes with it.

use std::collections::VecDeque;
use std::sync::Arc;
use std::time::Duration;

use super::mirror::Mirror;
use super::owner::Owner;
use crate::ids::{ClaimNumber, Epoch};
use crate::record::BARRIER_WAIT;
use crate::seam::{Claim, Hit, Location, Role, ZoneEvent, ZoneOrders, ZoneReport};
use crate::state::ZoneState;
use crate::wire::{self, ToHub};
use crate::{ClaimId, Event, InstanceId, LoadId, Packet, PartyRecord, Seat, Time};

/// What a zone needs of its member during a frame.
pub(super) struct Context<'a> {
    pub(super) now: Time,
    /// The time for which the game could take orders since the last frame.
    pub(super) dt: Duration,
    pub(super) seat: Seat,
    pub(super) record: &'a PartyRecord,
    pub(super) last_claim: &'a mut ClaimNumber,
    pub(super) transmit: &'a mut VecDeque<Packet>,
    pub(super) events: &'a mut VecDeque<Event>,
}

impl Context<'_> {
    pub(super) fn send(&mut self, message: &ToHub) {
        self.transmit.push_back(wire::encode(message));
    }

    pub(super) fn claim(&mut self, hit: Hit) -> Claim {
        self.last_claim.count += 1;
        Claim { id: ClaimId { attacker: self.seat, number: *self.last_claim }, hit }
    }
}

pub(super) struct Zone {
    pub(super) load: LoadId,
    /// A load joins one instance, for good. When that ends, only a new load gets into the next.
    pub(super) instance: Option<InstanceId>,
    pub(super) mirror: Mirror,
    bound_at: Time,
    epoch: Epoch,
    owner: Option<Owner>,
}

impl Zone {
    pub(super) fn new(load: LoadId) -> Self {
        Self {
            load,
            instance: None,
            mirror: Mirror::default(),
            bound_at: Time::default(),
            epoch: Epoch(0),
            owner: None,
        }
    }

    /// Joins the party's instance at `location`, if there is one. True at the moment when it does.
    pub(super) fn bind(&mut self, now: Time, record: &PartyRecord, location: Location) -> bool {
        let zone = record.zone_at(location).filter(|_| self.instance.is_none());
        zone.inspect(|zone| (self.instance, self.epoch, self.bound_at) = (Some(zone.instance), zone.epoch, now))
            .is_some()
    }

    /// Each member releases itself in the end, whatever the hub says.
    pub(super) fn is_at_barrier(&self, now: Time, record: &PartyRecord) -> bool {
        now - self.bound_at < BARRIER_WAIT
            && self.instance.and_then(|it| record.zone(it)).is_some_and(|zone| !zone.open)
    }

    pub(super) fn handle_state(&mut self, arrived: Time, state: &Arc<ZoneState>) {
        if self.owner.is_none() && state.epoch == self.epoch {
            self.mirror.note_state(arrived, state);
        }
    }

    pub(super) fn handle_claim(&mut self, claim: Claim) {
        if let Some(owner) = &mut self.owner {
            owner.queue(claim);
        }
    }

    pub(super) fn frame(&mut self, context: &mut Context, report: &ZoneReport, orders: &mut ZoneOrders) {
        let zone = self.instance.and_then(|instance| context.record.zone(instance));
        let Some(&zone) = zone else {
            self.owner = None;
            self.mirror = Mirror::default();
            *orders = ZoneOrders { load: self.load, instance: self.instance, ..ZoneOrders::default() };
            return;
        };
        let instance = zone.instance;
        let owns = zone.owner == Some(context.seat);
        if std::mem::replace(&mut self.epoch, zone.epoch) != zone.epoch || !owns {
            self.owner = None;
        }
        for event in &report.events {
            if let ZoneEvent::Died { enemy, .. } = *event {
                context.events.push_back(Event::EnemyDied { id: instance.label(enemy) });
            }
        }
        orders.clear();
        (orders.load, orders.instance, orders.scaling) = (self.load, Some(instance), context.record.scaling(instance));
        orders.outcome = zone.outcome;
        if !owns {
            orders.role = Role::Mirror;
            return self.mirror.frame(context, instance, zone.epoch, report, orders);
        }
        orders.role = Role::Owner { first_id: zone.epoch.first_actor() };
        match &mut self.owner {
            Some(owner) => owner.frame(context, report, orders),
            // This report is from before the game knew, and may show another instance's enemies.
            None => (self.owner, self.mirror) = (Some(Owner::new(instance, zone.epoch)), Mirror::default()),
        }
    }

    /// This tick's state, if this member owns the zone.
    pub(super) fn capture(&mut self, now: Time, report: &ZoneReport) -> Option<Arc<ZoneState>> {
        self.owner.as_mut()?.capture(now, report)
    }
}

impl ZoneOrders {
    fn clear(&mut self) {
        self.enemies.clear();
        self.projectiles.clear();
        self.deaths.clear();
        self.removals.clear();
        self.claims.clear();
        self.wounds.clear();
        self.checkpoint = None;
    }
}
