//! One load of one zone, as its owner or as a mirror. All that is known of its enemies goes with it.

use std::collections::VecDeque;
use std::sync::Arc;
use std::time::Duration;

use super::earnings::Earnings;
use super::mirror::Mirror;
use super::owner::Owner;
use super::resume::Recent;
use crate::ids::{ClaimNumber, Epoch, Seats};
use crate::record::BARRIER_WAIT;
use crate::reward::Source;
use crate::seam::{Claim, Hit, Location, Role, ZoneEvent, ZoneOrders, ZoneReport};
use crate::state::ZoneState;
use crate::wire::{self, Deed, Offer, ScoreCopy, ToHub};
use crate::{ClaimId, Event, InstanceId, LoadId, Packet, PartyRecord, PlayerKey, Scaling, Seat, Time};

/// A game that does not show what it has inherited by now starts from what it does show.
const CATCH_UP: Duration = Duration::from_millis(500);

/// Two zones and their deeds must fit one message.
const MAX_OFFER_BYTES: usize = 12 * 1024;

/// What a zone needs of its member during a frame.
pub(super) struct Context<'a> {
    pub(super) now: Time,
    /// The time for which the game could take orders since the last frame.
    pub(super) dt: Duration,
    pub(super) seat: Seat,
    pub(super) key: PlayerKey,
    pub(super) record: &'a PartyRecord,
    pub(super) last_claim: &'a mut ClaimNumber,
    pub(super) recent: &'a mut Recent,
    pub(super) earnings: &'a mut Earnings,
    pub(super) transmit: &'a mut VecDeque<Packet>,
    pub(super) events: &'a mut VecDeque<Event>,
}

impl Context<'_> {
    pub(super) fn send(&mut self, message: &ToHub) {
        self.transmit.push_back(wire::encode(message));
    }

    /// Numbers a hit, and tells the hub of it.
    pub(super) fn claim(&mut self, instance: InstanceId, hit: Hit) -> Claim {
        self.last_claim.count += 1;
        let claim = Claim { id: ClaimId { attacker: self.seat, number: *self.last_claim }, hit };
        self.send(&ToHub::Claim { instance, claim });
        self.recent.note_claim(instance, claim);
        claim
    }
}

enum Part {
    Mirror,
    /// It has been made the owner, and stays a mirror until its game shows the last owner's state. It has for this long.
    Heir(Owner, Duration),
    Owner(Owner),
}

pub(super) struct Zone {
    pub(super) load: LoadId,
    pub(super) location: Location,
    /// It is to be loaded again.
    pub(super) condemned: bool,
    /// A load joins one instance, for good. When that ends, only a new load gets into the next.
    pub(super) instance: Option<InstanceId>,
    pub(super) mirror: Mirror,
    pub(super) score: ScoreCopy,
    bound_at: Time,
    part: Part,
    /// If the last orders made the game its owner, the scaling in them.
    ran_with: Option<Scaling>,
}

impl Zone {
    pub(super) fn new(load: LoadId, location: Location) -> Self {
        Self {
            load,
            location,
            condemned: false,
            instance: None,
            mirror: Mirror::default(),
            bound_at: Time::default(),
            part: Part::Mirror,
            score: ScoreCopy::default(),
            ran_with: None,
        }
    }

    /// Joins the party's instance at `location`, if there is one. True at the moment when it does.
    pub(super) fn bind(&mut self, now: Time, record: &PartyRecord) -> bool {
        let zone = record.zone_at(self.location).filter(|_| self.instance.is_none());
        zone.inspect(|zone| (self.instance, self.bound_at) = (Some(zone.instance), now)).is_some()
    }

    /// Each member releases itself in the end, whatever the hub says.
    pub(super) fn is_at_barrier(&self, now: Time, record: &PartyRecord) -> bool {
        now - self.bound_at < BARRIER_WAIT
            && self.instance.and_then(|it| record.zone(it)).is_some_and(|zone| !zone.open)
    }

    pub(super) fn handle_state(&mut self, arrived: Time, state: &Arc<ZoneState>) {
        if matches!(self.part, Part::Mirror) {
            self.mirror.note_state(arrived, state);
        }
    }

    pub(super) fn handle_claim(&mut self, claim: Claim) {
        if let Part::Heir(owner, _) | Part::Owner(owner) = &mut self.part {
            owner.queue(claim);
        }
    }

    pub(super) fn is_owned(&self) -> bool {
        !matches!(self.part, Part::Mirror)
    }

    /// What a new link's hub is to hear. An heir has nothing of its own yet, and is a mirror again.
    pub(super) fn offer(&mut self, deeds: Vec<(Deed, Seats)>) -> Option<Offer> {
        if matches!(self.part, Part::Heir(..)) {
            self.handle_epoch(self.bound_at, Epoch(u8::MAX));
        }
        let (owns, state) = match &self.part {
            Part::Owner(owner) => (Some((owner.epoch, owner.deeds)), owner.last_state.as_ref().or(self.mirror.whole())),
            _ => (None, self.mirror.whole()),
        };
        let state = state.map(|state| wire::encode_zone(state)).filter(|bytes| bytes.len() <= MAX_OFFER_BYTES);
        Some(Offer { instance: self.instance?, owns, state, deeds, score: self.score })
    }

    /// Epochs under two hubs cannot be compared, so an owner goes on only if the new hub has it down in `owned`.
    pub(super) fn handle_new_hub(&mut self, now: Time, owned: Option<Epoch>) {
        if !matches!(&self.part, Part::Owner(owner) if Some(owner.epoch) == owned) {
            self.handle_epoch(now, Epoch(u8::MAX));
            self.mirror.start_over();
        }
    }

    /// The hub has had another owner than the one in `epoch`.
    pub(super) fn handle_epoch(&mut self, now: Time, epoch: Epoch) {
        match std::mem::replace(&mut self.part, Part::Mirror) {
            Part::Heir(owner, _) | Part::Owner(owner) if owner.epoch < epoch => self.mirror.resume_after(now, owner),
            part => self.part = part,
        }
    }

    pub(super) fn handle_grant(
        &mut self,
        now: Time,
        epoch: Epoch,
        state: Option<ZoneState>,
        claims: impl Iterator<Item = Claim>,
    ) {
        self.handle_epoch(now, epoch);
        let Some(instance) = self.instance else {
            return;
        };
        let mut owner = Owner::new(instance, epoch, state.as_ref().map(|state| state.settled).unwrap_or_default());
        claims.for_each(|claim| owner.queue(claim));
        self.mirror.hand_to(now, &mut owner, state.as_ref());
        self.part = Part::Heir(owner, if state.is_some() || epoch > Epoch(0) { Duration::ZERO } else { CATCH_UP });
    }

    pub(super) fn frame(&mut self, context: &mut Context, report: &ZoneReport, orders: &mut ZoneOrders) {
        self.earn_own_kills(context.earnings, report);
        let Some(&zone) = self.instance.and_then(|instance| context.record.zone(instance)) else {
            (self.part, self.mirror) = (Part::Mirror, Mirror::default());
            *orders = ZoneOrders { load: self.load, instance: self.instance, ..ZoneOrders::default() };
            return;
        };
        let instance = zone.instance;
        for event in &report.events {
            if let ZoneEvent::Died { enemy, .. } = *event {
                context.events.push_back(Event::EnemyDied { id: instance.label(enemy) });
            }
        }
        orders.clear();
        (orders.load, orders.instance, orders.scaling) = (self.load, Some(instance), context.record.scaling(instance));
        (orders.outcome, orders.role) = (zone.outcome, Role::Mirror);
        self.part = match std::mem::replace(&mut self.part, Part::Mirror) {
            Part::Mirror => {
                orders.paused = zone.paused;
                self.mirror.frame(context, instance, report, orders);
                Part::Mirror
            }
            Part::Heir(mut owner, waited) => {
                self.mirror.frame(context, instance, report, orders);
                let ready = self.mirror.coach(context, &mut owner, report, orders);
                if ready || waited >= CATCH_UP {
                    orders.clear();
                    owner.order_claims(orders);
                    self.mirror.retire();
                    Part::Owner(owner)
                } else {
                    Part::Heir(owner, waited + context.dt)
                }
            }
            Part::Owner(mut owner) => {
                owner.frame(context, report, orders);
                Part::Owner(owner)
            }
        };
        if let Part::Owner(owner) = &self.part {
            orders.role = Role::Owner { first_id: owner.epoch.first_actor(context.seat, context.key) };
            self.ran_with = Some(orders.scaling);
        }
    }

    /// What the game did as the owner is earned, even if the hub has by now chosen another, or is out of reach.
    fn earn_own_kills(&mut self, earnings: &mut Earnings, report: &ZoneReport) {
        let (Some(scaling), Some(instance)) = (self.ran_with.take(), self.instance) else {
            return;
        };
        for event in &report.events {
            match *event {
                ZoneEvent::Died { enemy, bounty: Some(bounty) } => {
                    earnings.earn(instance, Source::Enemy(enemy), bounty, scaling)
                }
                ZoneEvent::ChestOpened { chest, bounty } => {
                    earnings.earn(instance, Source::Chest(chest), bounty, scaling)
                }
                _ => {}
            }
        }
    }

    /// This tick's state, if this member owns the zone.
    pub(super) fn capture(&mut self, now: Time, report: &ZoneReport) -> Option<Arc<ZoneState>> {
        match &mut self.part {
            Part::Owner(owner) => owner.capture(now, report),
            _ => None,
        }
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
        (self.checkpoint, self.paused) = (None, false);
    }
}
