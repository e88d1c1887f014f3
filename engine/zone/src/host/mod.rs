//! The host's end of one zone. It runs no game: it checks who may say what, passes that on, and keeps all that a new
//! owner would need.

mod gone;
mod ownership;
#[cfg(test)]
mod tests;
mod ticks;

use std::collections::VecDeque;
use std::sync::Arc;

use coop_ledger::Bounty;
use coop_wire::snapshot::ZoneState;
use coop_wire::{BootId, Epoch, InstanceId, LoadId, MAX_MESSAGE_BYTES, ParticipantId, ParticipantSet, Time, WireError};
pub use ownership::Candidate;
use serde::{Deserialize, Serialize};

use self::gone::{Death, Gone};
use self::ownership::{Decision, Fight, Ownership};
use self::ticks::Ticks;
use crate::claims::{PendingClaims, Score};
use crate::message::{MAX_OFFERED_EVENTS, UNNUMBERED};
use crate::seam::{Claim, Outcome};
use crate::{AttributeUpdate, Attributes, Damage, Grant, Offer, OwnerEvent, Source, ToHost, ToParticipant};

/// This much of a message is left for whatever the caller wraps around a [`Grant`].
const ENVELOPE_BYTES: usize = 64;

/// How a zone stands. The caller gives every participant a copy whenever it changes.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct ZoneStatus {
    pub instance: InstanceId,
    pub owner: Option<ParticipantId>,
    pub epoch: Epoch,
    /// Play has begun. Until then, those who have loaded it wait for the others.
    pub open: bool,
    /// Its fight waits for its owner.
    pub paused: bool,
    pub outcome: Option<Outcome>,
}

impl ZoneStatus {
    /// Of an instance that has just been issued.
    pub fn new(instance: InstanceId, open: bool) -> Self {
        Self { instance, owner: None, epoch: Epoch(0), open, paused: false, outcome: None }
    }
}

#[derive(Debug, PartialEq)]
pub enum HostOutput {
    Send(Recipients, ToParticipant),
    /// Each of `earners` is owed a reward. It comes once for each source, but again for an enemy that was revived.
    Earned {
        source: Source,
        bounty: Bounty,
        earners: ParticipantSet,
    },
    /// The owner's game says that the fight is won. The caller decides, with [`ZoneHost::end_fight`].
    Cleared,
    /// For statistics.
    HandedOver {
        had_claims: bool,
    },
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Recipients {
    One(ParticipantId),
    /// All who have the zone loaded.
    Everyone,
    /// All who have the zone loaded except `owner`. Spectators get it too.
    Mirrors {
        owner: ParticipantId,
    },
    /// Those of these who have the zone loaded.
    Among(ParticipantSet),
}

/// The zone's fight cannot be handed over, and must start again as a new instance.
#[derive(Debug, PartialEq)]
pub struct CannotGoOn;

pub struct ZoneHost {
    status: ZoneStatus,
    ownership: Ownership,
    ticks: Ticks,
    claims: PendingClaims,
    score: Score,
    gone: Gone,
    attributes: Attributes,
    output: VecDeque<HostOutput>,
}

impl ZoneHost {
    pub fn new(instance: InstanceId, open: bool) -> Self {
        Self::with(ZoneStatus::new(instance, open), Ownership::default())
    }

    /// Takes the zone over from an earlier host. `owners_game` is the boot and the load in which its owner ran it.
    /// The participants' offers bring the rest.
    pub fn inherited(status: ZoneStatus, owners_game: Option<(BootId, LoadId)>) -> Self {
        Self::with(status, Ownership::inherited(owners_game))
    }

    fn with(status: ZoneStatus, ownership: Ownership) -> Self {
        Self {
            status,
            ownership,
            ticks: Ticks::default(),
            claims: PendingClaims::default(),
            score: Score::default(),
            gone: Gone::default(),
            attributes: Attributes::default(),
            output: VecDeque::new(),
        }
    }

    pub fn status(&self) -> ZoneStatus {
        self.status
    }

    pub fn is_fighting(&self) -> bool {
        self.ticks.is_fighting()
    }

    pub fn damage(&self) -> &Damage {
        self.score.damage()
    }

    /// The tick for the mirrors' snapshots.
    pub fn state(&self) -> Option<Arc<ZoneState>> {
        // Two hosts may each have had an owner in one epoch, and a mirror could not tell their ticks apart.
        self.ticks.newest().filter(|_| !self.ownership.is_inherited()).cloned()
    }

    /// How many entries its tables hold, to show that none grows.
    pub fn table_size(&self) -> usize {
        self.gone.len() + self.claims.all().len()
    }

    pub fn poll_output(&mut self) -> Option<HostOutput> {
        self.output.pop_front()
    }

    pub fn open(&mut self) {
        self.status.open = true;
    }

    /// False if it has ended before.
    pub fn end_fight(&mut self, outcome: Outcome) -> bool {
        let is_first = self.status.outcome.is_none();
        self.status.outcome.get_or_insert(outcome);
        is_first
    }

    /// What was dealt in another zone counts here too.
    pub fn carry_damage_over(&mut self, damage: Damage) {
        self.score = Score::starting_from(damage);
    }

    /// Send them, if there are any, to each participant who has just loaded the zone.
    pub fn attributes(&self) -> Option<AttributeUpdate> {
        (!self.attributes.is_empty()).then(|| self.attributes.as_update())
    }

    /// `present` are those who earn by what dies now. An error is one that no honest game causes.
    pub fn handle_message(
        &mut self,
        from: &Candidate,
        message: ToHost,
        present: ParticipantSet,
    ) -> Result<(), WireError> {
        match message {
            ToHost::Claim(claim) => self.take_claim(from, claim),
            ToHost::Event(epoch, event) if self.is_owner(from.id, epoch) => self.take_event(from.id, event, present),
            ToHost::Attributes(epoch, update) if self.is_owner(from.id, epoch) => {
                self.take_attributes(from.id, update)?
            }
            // An owner who has been replaced goes on for a moment.
            ToHost::Event(..) | ToHost::Attributes(..) => {}
        }
        Ok(())
    }

    /// `is_running` is false while a menu has stopped the sender's game.
    pub fn handle_state(&mut self, now: Time, from: ParticipantId, tick: &Arc<ZoneState>, is_running: bool) {
        if self.is_owner(from, tick.head.epoch) {
            self.ownership.note_state(now, is_running);
            self.ticks.note_tick(tick.clone());
            self.revive_listed(tick);
            self.tidy_ticks();
        }
    }

    /// Keeps the zone in the hands of a game that runs. Call it after each message and each tick.
    pub fn choose_owner(&mut self, now: Time, candidates: &[Candidate]) -> Result<(), CannotGoOn> {
        let is_undecided = self.status.outcome.is_none();
        let fight = Fight { is_on: self.ticks.is_fighting(), is_undecided, grip: self.ticks.grip() };
        let decision = self.ownership.decide(now, &self.status, fight, candidates);
        self.status.paused = decision == Decision::Pause;
        if let Decision::PassTo(heir) = decision {
            if fight.is_pinned() {
                return Err(CannotGoOn);
            }
            self.pass_to(heir)?;
        }
        let owner = candidates.iter().find(|candidate| Some(candidate.id) == self.status.owner);
        match owner.and_then(|owner| Some((owner.id, owner.game()?))) {
            Some((owner, game)) if !self.ownership.is_granted() => self.grant(now, owner, game),
            _ => Ok(()),
        }
    }

    /// Takes what a participant on a new link holds of the zone.
    ///
    /// An owner whom nobody has replaced goes on. Another participant's tick and events are taken only until an owner
    /// has run the zone under this host.
    pub fn handle_offer(&mut self, now: Time, from: ParticipantId, offer: Offer) -> Result<(), WireError> {
        if offer.events.len() > MAX_OFFERED_EVENTS {
            return Err(WireError::Oversized);
        }
        let tick = offer.state.as_deref().map(coop_wire::decode_zone).transpose()?;
        let tick = tick.filter(|tick| tick.head.instance == self.status.instance);
        self.score.take_copy(from, &offer.damage, offer.counted);

        let epoch = self.status.epoch;
        let continued_tenure = offer.owns.filter(|tenure| self.is_owner(from, tenure.epoch));
        let is_still_owner = continued_tenure.is_some();
        let is_believed = is_still_owner || self.ownership.is_inherited();
        let offered_epoch = tick.as_ref().map(|tick| tick.head.epoch).max(offer.owns.map(|tenure| tenure.epoch));
        let has_had_a_later_owner = is_believed && offered_epoch > Some(epoch);
        let owner_has_stopped = self.status.owner == Some(from) && !is_still_owner;

        if let Some(tick) = tick.as_ref().filter(|_| !is_still_owner) {
            self.tell_missed_ends(from, tick);
        }
        if is_believed {
            self.status.epoch = epoch.max(offered_epoch.unwrap_or_default());
            if let Some(tick) = tick.filter(|tick| is_still_owner || self.ticks.is_newer(tick)) {
                self.ticks.adopt(tick);
                self.tidy_ticks();
            }
        }
        if let Some(tenure) = continued_tenure {
            self.ticks.count_events_from(tenure.events);
            self.ownership.await_first_state(now);
            for &claim in self.claims.all() {
                self.output.push_back(HostOutput::Send(Recipients::One(from), ToParticipant::Claim(claim)));
            }
        }
        if is_believed {
            for (event, witnesses) in offer.events {
                self.take_past_event(from, epoch, event, witnesses);
            }
        }
        if has_had_a_later_owner || owner_has_stopped {
            // If the epochs have run out, the next `choose_owner` says so.
            self.pass_to(None).ok();
        }
        Ok(())
    }

    fn is_owner(&self, participant: ParticipantId, epoch: Epoch) -> bool {
        self.status.owner == Some(participant) && self.status.epoch == epoch
    }

    fn take_claim(&mut self, from: &Candidate, claim: Claim) {
        let is_their_own = claim.id.attacker == from.id && claim.id.number.boot == from.boot;
        if !is_their_own || from.load.is_none() {
            return;
        }
        let tick = self.ticks.newest_whole();
        let dealt = if self.gone.has_enemy(claim.hit.enemy) { 0 } else { self.claims.worth(claim, tick) };
        if !self.claims.take(claim, tick) {
            return;
        }
        // An owner who is yet to be granted the zone, or to come to this host, gets all the claims then and in order.
        let is_owner_ready = self.ownership.is_granted() && !self.ownership.is_inherited();
        // An owner has its own claims already.
        if let Some(owner) = self.status.owner.filter(|&owner| owner != from.id && is_owner_ready) {
            self.send(Recipients::One(owner), ToParticipant::Claim(claim));
        }
        if self.score.count(claim.id, dealt) {
            let damage = self.score.damage().clone();
            // Each attacker gives the next host their own damage total.
            // An attacker in the host's process is lost with the host, so everyone is sent that total.
            let to = if from.is_in_hosts_process { Recipients::Everyone } else { Recipients::One(from.id) };
            self.send(to, ToParticipant::Dealt { damage, by: from.id, count: claim.id.number.count });
        }
    }

    fn take_event(&mut self, owner: ParticipantId, event: OwnerEvent, present: ParticipantSet) {
        if let OwnerEvent::HitPlayer { victim, damage } = event {
            return self.send(Recipients::One(victim), ToParticipant::Wounded { damage });
        }
        let epoch = self.status.epoch;
        let number = self.ticks.note_event(epoch);
        self.send(Recipients::Mirrors { owner }, ToParticipant::Event { epoch, number, event });
        self.make_final(event, present);
        self.tidy_ticks();
    }

    /// An event that `from` saw under an earlier host, or while their link was down.
    fn take_past_event(&mut self, from: ParticipantId, epoch: Epoch, event: OwnerEvent, mut witnesses: ParticipantSet) {
        if !self.make_final(event, witnesses) {
            return;
        }
        self.tidy_ticks();
        witnesses.remove(from);
        let everyone = ParticipantId::first(coop_wire::MAX_PARTICIPANTS);
        let newcomers = everyone.filter(|&other| other != from && !witnesses.contains(other)).collect();
        // Whoever has come since must not see an old death played.
        let unseen = event.gone_enemy().map_or(event, OwnerEvent::Despawned);
        self.send(Recipients::Among(witnesses), ToParticipant::Event { epoch, number: UNNUMBERED, event });
        self.send(Recipients::Among(newcomers), ToParticipant::Event { epoch, number: UNNUMBERED, event: unseen });
    }

    /// Tells a participant of the enemies in their `tick` that have died since.
    fn tell_missed_ends(&mut self, participant: ParticipantId, tick: &ZoneState) {
        for &enemy in &tick.enemies {
            let Some(Death { earners, bounty }) = self.gone.death_of(enemy.id) else {
                continue;
            };
            let event = if earners.contains(participant) {
                // The bounty goes along, because this participant may have to tell the next host of that death.
                OwnerEvent::Died { enemy, bounty }
            } else {
                OwnerEvent::Despawned(enemy.id)
            };
            self.send(
                Recipients::One(participant),
                ToParticipant::Event { epoch: self.status.epoch, number: UNNUMBERED, event },
            );
        }
    }

    /// False if it has happened before.
    fn make_final(&mut self, event: OwnerEvent, earners: ParticipantSet) -> bool {
        if event == OwnerEvent::Cleared && self.status.outcome.is_none() {
            self.output.push_back(HostOutput::Cleared);
            return true;
        }
        let Some((source, bounty)) = Source::of(event) else {
            return false;
        };
        let is_death = matches!(event, OwnerEvent::Died { .. });
        if !self.gone.insert(source, is_death.then_some(Death { earners, bounty })) {
            return false;
        }
        if let Some(enemy) = event.gone_enemy() {
            self.attributes.remove_enemy(enemy);
        }
        if let Some(bounty) = bounty {
            self.output.push_back(HostOutput::Earned { source, bounty, earners });
        }
        true
    }

    fn take_attributes(&mut self, owner: ParticipantId, update: AttributeUpdate) -> Result<(), WireError> {
        self.attributes.apply(&update)?;
        self.send(Recipients::Mirrors { owner }, ToParticipant::Attributes(update));
        Ok(())
    }

    /// An enemy that died on the other side of a split may live on in the owner's game. The mirrors must be shown it,
    /// so that those who saw it die can claim it dead.
    fn revive_listed(&mut self, tick: &ZoneState) {
        if !self.ownership.is_inherited() && self.ticks.follows_every_event(tick) {
            for enemy in &tick.enemies {
                self.gone.revive(enemy.id);
            }
        }
    }

    /// The ticks must list no enemy that is gone, and no claim that the whole one includes need be kept.
    fn tidy_ticks(&mut self) {
        self.ticks.drop_enemies(|enemy| self.gone.has_enemy(enemy));
        if let Some(tick) = self.ticks.newest_whole() {
            self.claims.drop_those_in(tick);
        }
    }

    fn pass_to(&mut self, heir: Option<ParticipantId>) -> Result<(), CannotGoOn> {
        let epoch = self.ownership.pass(&self.status, heir);
        self.status.owner = heir;
        self.status.epoch = epoch.unwrap_or(Epoch(u8::MAX));
        self.ticks.count_events_from(0);
        if epoch.is_some() { Ok(()) } else { Err(CannotGoOn) }
    }

    /// The newest whole tick and the claims since go in one message, so no hit is lost with an owner.
    fn grant(&mut self, now: Time, owner: ParticipantId, (boot, load): (BootId, LoadId)) -> Result<(), CannotGoOn> {
        assert!(!self.ownership.is_granted(), "one epoch has one owner");
        let epoch = self.ownership.grant(now, (boot, load), self.status.epoch);
        self.status.epoch = epoch;
        let claims = self.claims.all().to_vec();
        if epoch > Epoch(0) {
            self.output.push_back(HostOutput::HandedOver { had_claims: !claims.is_empty() });
        }
        let state = self.ticks.newest_whole().map(coop_wire::encode_zone);
        let grant = ToParticipant::Grant(Grant { load, epoch, state, claims });
        if coop_wire::encode(&grant).bytes().len() + ENVELOPE_BYTES > MAX_MESSAGE_BYTES {
            return Err(CannotGoOn);
        }
        self.send(Recipients::One(owner), grant);
        Ok(())
    }

    fn send(&mut self, to: Recipients, message: ToParticipant) {
        self.output.push_back(HostOutput::Send(to, message));
    }
}
