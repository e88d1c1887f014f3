//! A visitor's end of a fight that the server runs. Their game is always a mirror.

use std::collections::BTreeMap;
use std::sync::Arc;
use std::time::Duration;

use coop_party::seam::{Orders, Outcome, Report};
use coop_party::{Event, Revival, RevivePrompt, Share};
use coop_wire::snapshot::ZoneState;
use coop_wire::{InstanceId, LoadId, ParticipantId, ParticipantSet, Time, WireError};
use coop_zone::{Circumstances, ToHost, ToParticipant, ViewOutput, ZoneStatus, ZoneView};

use super::context::Context;
use crate::message::{FightStatus, FromFight, Presence, ToZone};

pub(super) struct FightView {
    me: ParticipantId,
    status: FightStatus,
    /// Once the game has loaded the zone.
    view: Option<ZoneView>,
    revival: Revival,
    may_get_up: bool,
    shares: Vec<Share>,
    /// It waits for the deaths before it to happen in this game.
    untold_outcome: Option<Outcome>,
}

impl FightView {
    pub(super) fn new(instance: InstanceId, me: ParticipantId) -> Self {
        Self {
            me,
            status: FightStatus { zone: ZoneStatus::new(instance, false), players: 1, down: ParticipantSet::default() },
            view: None,
            revival: Revival::default(),
            may_get_up: false,
            shares: Vec::new(),
            untold_outcome: None,
        }
    }

    pub(super) fn status(&self) -> FightStatus {
        self.status
    }

    pub(super) fn shares(&self) -> &[Share] {
        &self.shares
    }

    pub(super) fn revive_prompt(&self) -> Option<RevivePrompt> {
        self.revival.prompt()
    }

    pub(super) fn handle_load(&mut self, cx: &mut Context, load: LoadId) {
        self.view = Some(ZoneView::new(self.status.zone.instance, load));
        cx.send_to_zone(ToZone::Arrived(cx.config.boot));
    }

    pub(super) fn handle_state(&mut self, arrived: Time, tick: &Arc<ZoneState>) {
        if let Some(view) = &mut self.view {
            view.handle_state(arrived, tick);
        }
    }

    pub(super) fn handle_message(
        &mut self,
        cx: &mut Context,
        message: FromFight,
        others: &BTreeMap<ParticipantId, Presence>,
    ) -> Result<(), WireError> {
        match message {
            FromFight::Status(status) => {
                for seat in status.down.symmetric_difference(self.status.down).iter() {
                    let name =
                        if seat == self.me { Some(&cx.config.name) } else { others.get(&seat).map(|it| &it.name) };
                    let event = name.map(|name| Event::fall(name.as_str(), status.down.contains(seat)));
                    cx.events.extend(event);
                }
                self.status = status;
            }
            FromFight::Host(ToParticipant::Grant(_)) => return Err(WireError::Malformed),
            FromFight::Host(message) => {
                let at = self.circumstances(cx);
                self.view.as_mut().map_or(Ok(()), |view| view.handle_message(at, message))?;
            }
            FromFight::Foul(foul) => cx.emit(Event::error(foul)),
            FromFight::GetUp => self.may_get_up = true,
            FromFight::Ended(outcome, shares) => {
                self.shares = shares.iter().map(|(name, damage)| Share::new(name.as_str(), *damage)).collect();
                self.untold_outcome = Some(outcome);
            }
        }
        Ok(())
    }

    /// The game stands in the zone, and the orders have its puppets.
    pub(super) fn frame(&mut self, cx: &mut Context, dt: Duration, report: &Report, orders: &mut Orders) {
        let at = self.circumstances(cx);
        let view = self.view.as_mut().expect("the game has loaded the zone");
        view.frame(at, dt, &mut cx.claims, &report.zones[0], &mut orders.zones[0]);
        while let Some(output) = view.poll_output() {
            match output {
                ViewOutput::Send(ToHost::Claim(claim)) => cx.send_to_zone(ToZone::Claim(claim)),
                ViewOutput::EnemyDied(enemy) => cx.emit(Event::enemy_died(view.instance().label(enemy))),
                ViewOutput::Desync(enemy, desync) => {
                    cx.emit(Event::desync(format!("enemy {} {desync}", view.instance().label(enemy))));
                }
                // Only the server pays.
                _ => {}
            }
        }
        match self.untold_outcome.take_if(|_| !view.has_deaths_to_play()) {
            Some(Outcome::Wiped) => cx.emit(Event::Wiped),
            Some(_) => cx.emit(Event::encounter_cleared(self.shares.clone())),
            None => {}
        }

        // With no link nothing that the player did would count, and nothing may hurt them.
        orders.hold = !self.status.zone.open || !cx.is_linked;
        self.may_get_up &= report.avatar.is_some_and(|me| me.flags.down);
        orders.get_up = self.may_get_up;
        let fallen = orders.puppets.iter().filter(|ally| self.status.down.contains(ally.seat));
        if let Some(ally) = self.revival.frame(dt, report, fallen, cx.config.game.revive_range) {
            cx.send_to_zone(ToZone::Revive(ally));
        }
    }

    fn circumstances(&self, cx: &Context) -> Circumstances {
        Circumstances {
            now: cx.now,
            me: self.me,
            boot: cx.config.boot,
            status: Some(self.status.zone),
            scaling: self.status.scaling(&cx.config.game),
            present: ParticipantSet::default(),
            capacity: cx.config.game.seat_count(),
        }
    }
}
