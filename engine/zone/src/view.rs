//! A participant's end of one zone: one load of it in their game, as its owner or as a mirror.
//!
//! All that is known of its enemies goes with the load, so a late message finds nothing to change.

use std::sync::Arc;
use std::time::Duration;

use coop_wire::snapshot::ZoneState;
use coop_wire::{BootId, ClaimNumber, Epoch, InstanceId, LoadId, ParticipantId, ParticipantSet, Time, WireError};

use crate::claims::{Attacker, ClaimQueue, ScoreCopy};
use crate::mirror::Mirror;
use crate::outbox::Outbox;
use crate::owner::{Owner, first_actor};
use crate::seam::{Claim, Hit, Role, Scaling, ZoneEvent, ZoneOrders, ZoneReport};
use crate::{
    AttributeWriter, Attributes, ClaimCounter, Grant, Offer, Source, ToHost, ToParticipant, ViewOutput, ZoneStatus,
};

/// A game that does not show what it has inherited by now starts from what it does show.
const CATCH_UP: Duration = Duration::from_millis(500);
/// The offers of two zones must fit one message.
const MAX_OFFERED_STATE_BYTES: usize = 12 * 1024;

/// What the caller knows of the participant and the zone at one moment.
#[derive(Clone, Copy)]
pub struct Circumstances {
    pub now: Time,
    pub me: ParticipantId,
    pub boot: BootId,
    /// `None` once the instance has ended.
    pub status: Option<ZoneStatus>,
    pub scaling: Scaling,
    /// Those who earn by what dies now.
    pub present: ParticipantSet,
    /// Every participant's id is below this. The game is never shown another.
    pub capacity: usize,
}

/// What an owner and a mirror share during one frame.
pub(crate) struct Frame<'a> {
    pub(crate) now: Time,
    /// The time since the last frame for which the game could take orders.
    pub(crate) dt: Duration,
    pub(crate) me: ParticipantId,
    pub(crate) present: ParticipantSet,
    pub(crate) attacker: &'a mut Attacker,
    pub(crate) score: &'a mut ScoreCopy,
    pub(crate) attributes: &'a mut AttributeWriter,
    pub(crate) outbox: &'a mut Outbox,
    counter: &'a mut ClaimCounter,
}

impl Frame<'_> {
    /// Numbers one of this participant's hits, and sends it.
    pub(crate) fn claim(&mut self, hit: Hit) -> Claim {
        let claim = self.attacker.claim(self.now, self.counter, self.me, hit);
        self.outbox.send(ToHost::Claim(claim));
        claim
    }

    /// For a game that does not run the enemies. An owner queues its own hits too.
    fn claim_hits(&mut self, report: &ZoneReport) {
        for &event in &report.events {
            if let ZoneEvent::Hit { hit, .. } = event
                && !self.attacker.is_saturated()
            {
                self.claim(hit);
            }
        }
    }
}

enum Part {
    Mirror,
    /// It has been granted the zone. It stays a mirror until its game shows the last owner's state, or its time is up.
    Heir {
        owner: Owner,
        time_left: Duration,
    },
    Owner(Owner),
}

/// Give it all that has arrived, then call [`frame`](Self::frame), then drain [`poll_output`](Self::poll_output).
pub struct ZoneView {
    instance: InstanceId,
    load: LoadId,
    part: Part,
    mirror: Mirror,
    attacker: Attacker,
    /// A mirror's copy of the zone's attributes.
    attributes: Attributes,
    /// The zone's attributes, while this participant owns it.
    attribute_writer: AttributeWriter,
    score: ScoreCopy,
    /// The scaling in the last orders. `None` unless they made the game the owner.
    scaling_as_owner: Option<Scaling>,
    outbox: Outbox,
}

impl ZoneView {
    /// A load joins one instance, for good. When that ends, only a new load gets into the next.
    pub fn new(instance: InstanceId, load: LoadId) -> Self {
        Self {
            instance,
            load,
            part: Part::Mirror,
            mirror: Mirror::default(),
            attacker: Attacker::default(),
            attributes: Attributes::default(),
            attribute_writer: AttributeWriter::default(),
            score: ScoreCopy::default(),
            scaling_as_owner: None,
            outbox: Outbox::default(),
        }
    }

    pub fn instance(&self) -> InstanceId {
        self.instance
    }

    /// Whether this participant is its owner, or is about to be.
    pub fn is_owned(&self) -> bool {
        !matches!(self.part, Part::Mirror)
    }

    /// The game differs from its owner's so that only a new load can mend it.
    pub fn is_beyond_repair(&self) -> bool {
        self.mirror.is_beyond_repair()
    }

    pub fn has_deaths_to_play(&self) -> bool {
        self.mirror.has_deaths_to_play()
    }

    /// How many entries its tables hold, to show that none grows.
    pub fn table_size(&self) -> usize {
        self.mirror.table_size() + self.attacker.unsettled().count()
    }

    pub fn poll_output(&mut self) -> Option<ViewOutput> {
        self.outbox.pop()
    }

    pub fn handle_state(&mut self, arrived: Time, tick: &Arc<ZoneState>) {
        if !self.is_owned() {
            self.mirror.handle_tick(arrived, tick);
        }
    }

    /// `at.now` is when it arrived.
    pub fn handle_message(&mut self, at: Circumstances, message: ToParticipant) -> Result<(), WireError> {
        match message {
            ToParticipant::Claim(claim) => {
                if let Part::Heir { owner, .. } | Part::Owner(owner) = &mut self.part {
                    owner.queue(checked(claim, at.capacity)?);
                }
            }
            ToParticipant::Event { epoch, number, event } => {
                self.mirror.handle_event(epoch, number, event);
                self.outbox.remember(at.now, event, at.present);
                if let Some(enemy) = event.gone_enemy() {
                    self.attributes.remove_enemy(enemy);
                }
                if let Some((source, Some(bounty))) = Source::of(event) {
                    self.outbox.push(ViewOutput::Earned { source, bounty, scaling: at.scaling });
                }
            }
            ToParticipant::Wounded { damage } => self.mirror.handle_wound(at.now, damage),
            ToParticipant::Dealt { damage, by, count } => {
                let own = (by == at.me).then_some(ClaimNumber { boot: at.boot, count });
                self.score.follow(damage, own);
            }
            ToParticipant::Grant(grant) if grant.load == self.load => self.take_grant(at, grant)?,
            ToParticipant::Grant(_) => {}
            ToParticipant::Attributes(update) => self.attributes.follow(&update),
        }
        Ok(())
    }

    /// Call it with each new status from the host.
    pub fn handle_status(&mut self, now: Time, status: ZoneStatus) {
        if self.owner().is_some_and(|owner| owner.tenure().epoch < status.epoch) {
            self.step_down(now);
        }
    }

    /// There is a new link, perhaps to another host. Returns what to send first on it, ahead of any output.
    ///
    /// `last_heard` is when the last packet arrived on the old link.
    pub fn handle_new_link(&mut self, now: Time, last_heard: Time) -> Offer {
        // An heir has nothing of its own yet.
        if matches!(self.part, Part::Heir { .. }) {
            self.step_down(now);
        }
        self.attacker.forget_old(now);
        for claim in self.attacker.claims() {
            self.outbox.send(ToHost::Claim(claim));
        }
        self.attribute_writer.send_whole_again();
        let (damage, counted) = self.score.offer();
        let tick = self.owner().and_then(Owner::last_tick).or(self.mirror.newest_whole());
        Offer {
            owns: self.owner().map(Owner::tenure),
            state: tick.map(|tick| coop_wire::encode_zone(tick)).filter(|bytes| bytes.len() <= MAX_OFFERED_STATE_BYTES),
            events: self.outbox.events_in_doubt(last_heard),
            damage,
            counted,
        }
    }

    /// Call it with the first status on a new link. Epochs under two hosts cannot be compared, so an owner goes on only
    /// if that status names it in the same epoch.
    pub fn handle_new_host(&mut self, at: Circumstances) {
        let named_epoch = at.status.filter(|status| status.owner == Some(at.me)).map(|status| status.epoch);
        let goes_on = matches!(&self.part, Part::Owner(owner) if Some(owner.tenure().epoch) == named_epoch);
        if !goes_on {
            self.step_down(at.now);
            self.mirror.handle_new_host();
        }
    }

    /// Takes the game's report, and gives its orders. `dt` is the time since the last frame for which it could take any.
    pub fn frame(
        &mut self,
        at: Circumstances,
        dt: Duration,
        counter: &mut ClaimCounter,
        report: &ZoneReport,
        orders: &mut ZoneOrders,
    ) {
        self.attacker.forget_old(at.now);
        self.earn_own_kills(report);
        let Some(status) = at.status else {
            self.part = Part::Mirror;
            self.mirror = Mirror::default();
            *orders = ZoneOrders::idle(self.load, Some(self.instance));
            return;
        };
        for event in &report.events {
            if let ZoneEvent::Died { enemy, .. } = *event {
                self.outbox.push(ViewOutput::EnemyDied(enemy));
            }
        }
        orders.clear();
        orders.load = self.load;
        orders.instance = Some(self.instance);
        orders.owner = status.owner;
        orders.scaling = at.scaling;
        orders.outcome = status.outcome;
        orders.paused = status.paused && !self.is_owned();

        self.play_part(at, dt, counter, report, orders);

        if let Part::Owner(owner) = &self.part {
            orders.role = Role::Owner { first_id: first_actor(owner.tenure().epoch, at.me, at.boot) };
            orders.attributes = self.attribute_writer.table().clone();
            self.scaling_as_owner = Some(at.scaling);
        } else {
            orders.role = Role::Mirror;
            orders.attributes = self.attributes.clone();
        }
        for enemy in orders.enemies.iter_mut().chain(&mut orders.deaths) {
            enemy.target = enemy.target.filter(|target| target.index() < at.capacity);
        }
    }

    /// For an owner with a link: puts the changes to the zone's attributes among the output, as far as their pace allows.
    pub fn send_attributes(&mut self, now: Time) {
        if let Part::Owner(owner) = &self.part {
            while let Some(update) = self.attribute_writer.poll_update(now) {
                self.outbox.send(ToHost::Attributes(owner.tenure().epoch, update));
            }
        }
    }

    /// This tick's state, if this participant owns the zone.
    pub fn capture(&mut self, now: Time, report: &ZoneReport) -> Option<Arc<ZoneState>> {
        match &mut self.part {
            Part::Owner(owner) => owner.capture(now, report),
            _ => None,
        }
    }

    fn owner(&self) -> Option<&Owner> {
        match &self.part {
            Part::Mirror => None,
            Part::Heir { owner, .. } | Part::Owner(owner) => Some(owner),
        }
    }

    fn play_part(
        &mut self,
        at: Circumstances,
        dt: Duration,
        counter: &mut ClaimCounter,
        report: &ZoneReport,
        orders: &mut ZoneOrders,
    ) {
        let mut frame = Frame {
            now: at.now,
            dt,
            me: at.me,
            present: at.present,
            attacker: &mut self.attacker,
            score: &mut self.score,
            attributes: &mut self.attribute_writer,
            outbox: &mut self.outbox,
            counter,
        };
        if !matches!(self.part, Part::Owner(_)) && !self.mirror.was_paused() {
            frame.claim_hits(report);
        }
        match &mut self.part {
            Part::Mirror => self.mirror.frame(&mut frame, report, orders),
            Part::Owner(owner) => {
                owner.frame(&mut frame, report, orders);
                let for_the_living =
                    report.writes.iter().filter(|write| write.enemy().is_none_or(|id| owner.is_living(id)));
                for write in for_the_living {
                    if let Err(error) = frame.attributes.write(write) {
                        frame.outbox.push(ViewOutput::Refused(error));
                    }
                }
            }
            Part::Heir { owner, time_left } => {
                self.mirror.frame(&mut frame, report, orders);
                for claim in frame.attacker.claims() {
                    owner.queue(claim);
                }
                let is_ready = self.mirror.continue_take_over(&mut frame, owner, report, orders);
                if is_ready || time_left.is_zero() {
                    self.finish_take_over(orders);
                } else {
                    *time_left = time_left.saturating_sub(dt);
                }
            }
        }
    }

    fn take_grant(&mut self, at: Circumstances, grant: Grant) -> Result<(), WireError> {
        let tick = grant.state.as_deref().map(coop_wire::decode_zone).transpose()?;
        if self.owner().is_some_and(|owner| owner.tenure().epoch < grant.epoch) {
            self.step_down(at.now);
        }
        // The first owner of a new instance has nothing to catch up with.
        let is_first = tick.is_none() && grant.epoch == Epoch(0);
        let mut claims = ClaimQueue::new(tick.as_ref().map(|tick| tick.settled.clone()).unwrap_or_default());
        for claim in grant.claims.into_iter().chain(self.attacker.claims()) {
            claims.push(checked(claim, at.capacity)?);
        }
        let living = self.mirror.begin_take_over(at.now, tick, &mut claims);
        let owner = Owner::new(self.instance, grant.epoch, claims, living);
        self.part = Part::Heir { owner, time_left: if is_first { Duration::ZERO } else { CATCH_UP } };
        self.attribute_writer = AttributeWriter::inheriting(self.attributes.clone());
        Ok(())
    }

    fn finish_take_over(&mut self, orders: &mut ZoneOrders) {
        let Part::Heir { owner, .. } = std::mem::replace(&mut self.part, Part::Mirror) else {
            unreachable!("only an heir takes over");
        };
        orders.clear();
        owner.order_claims(orders);
        self.mirror.finish_take_over();
        self.part = Part::Owner(owner);
    }

    fn step_down(&mut self, now: Time) {
        if let Part::Heir { owner, .. } | Part::Owner(owner) = std::mem::replace(&mut self.part, Part::Mirror) {
            self.mirror.resume_after(now, owner.step_down());
            self.attributes = std::mem::take(&mut self.attribute_writer).table().clone();
        }
    }

    /// What the game did as the owner is earned, even if the host has by now chosen another, or is out of reach.
    fn earn_own_kills(&mut self, report: &ZoneReport) {
        let Some(scaling) = self.scaling_as_owner.take() else {
            return;
        };
        for event in &report.events {
            let (source, bounty) = match *event {
                ZoneEvent::Died { enemy, bounty: Some(bounty) } => (Source::Enemy(enemy), bounty),
                ZoneEvent::ChestOpened { chest, bounty } => (Source::Chest(chest), bounty),
                _ => continue,
            };
            self.outbox.push(ViewOutput::Earned { source, bounty, scaling });
        }
    }
}

fn checked(claim: Claim, capacity: usize) -> Result<Claim, WireError> {
    if claim.id.attacker.index() < capacity { Ok(claim) } else { Err(WireError::Malformed) }
}

#[cfg(test)]
mod tests {
    use coop_wire::ActorId;

    use super::*;
    use crate::seam::Enemy;

    #[test]
    fn an_owner_lists_no_enemy_that_has_died_even_if_its_game_still_does() {
        let instance = InstanceId::default();
        let at = Circumstances {
            now: Time::default(),
            me: ParticipantId::default(),
            boot: BootId(1),
            status: Some(ZoneStatus::new(instance, true)),
            scaling: Scaling::default(),
            present: ParticipantSet::default(),
            capacity: 1,
        };
        let mut view = ZoneView::new(instance, LoadId(1));
        let grant = Grant { load: LoadId(1), epoch: Epoch(0), state: None, claims: Vec::new() };
        view.handle_message(at, ToParticipant::Grant(grant)).unwrap();
        let mut listed_after = |report: &ZoneReport| {
            view.frame(at, Duration::ZERO, &mut ClaimCounter::new(at.boot), report, &mut ZoneOrders::default());
            view.capture(at.now, report).map(|tick| tick.enemies.len())
        };
        let mut report = ZoneReport::default();
        listed_after(&report);
        report.enemies.push(Enemy { id: ActorId(7), ..Enemy::default() });
        assert_eq!(listed_after(&report), Some(1));

        report.events.push(ZoneEvent::Died { enemy: ActorId(7), bounty: None });
        assert_eq!(listed_after(&report), Some(0));
    }

    #[test]
    fn a_hit_is_claimed_again_on_a_new_link_but_not_once_its_id_may_have_been_anothers() {
        let mut view = ZoneView::new(InstanceId::default(), LoadId(1));
        let hit = Hit::new(ActorId(1), 5);
        view.attacker.claim(Time::default(), &mut ClaimCounter::new(BootId(1)), ParticipantId::default(), hit);
        for (seconds, expected) in [(10, 1), (60, 0)] {
            view.handle_new_link(Time(Duration::from_secs(seconds)), Time::default());
            assert_eq!(std::iter::from_fn(|| view.poll_output()).count(), expected);
        }
    }
}
