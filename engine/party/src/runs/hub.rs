//! The hub's end of a run from its start to its end, and the party's phases.

use coop_wire::{InstanceId, Time};
use coop_zone::seam::Location;

use super::fees;
use crate::context::HubContext;
use crate::ids::{Seat, Seats};
use crate::instances;
use crate::message::ToMember;
use crate::reasons::{Notice, Rejection};
use crate::record::{BARRIER_WAIT, Run};
use crate::seam::{Phase, Travel};
use crate::storage::Storage;

/// The run that is on is in the record. This remembers the one before.
#[derive(Default)]
pub(crate) struct Runs {
    last: Option<Run>,
    last_ended: Time,
}

impl Runs {
    pub(crate) fn end(&mut self, cx: &mut HubContext, storage: &mut Storage) {
        fees::bill(cx, storage);
        instances::send_to(cx, cx.record.home, |member| member.on_run);
        for member in &mut cx.record.members {
            member.on_run = false;
        }
        cx.record.phase = Phase::Returning;
        self.last = cx.record.run.take();
        self.last_ended = cx.now;
    }

    /// A server could not store the start of a run. Nobody has heard of that run, and nobody pays for it.
    pub(crate) fn cancel_unstored(&mut self, cx: &mut HubContext, storage: &mut Storage) {
        storage.give_up_run();
        fees::waive(cx);
        self.end(cx, storage);
        cx.send_to_all(&ToMember::Rejected(Rejection::RunNotStored));
    }

    /// After a wipe: spends a portal for each player if the run may be tried again, or else ends it and returns false.
    pub(crate) fn retry_or_end(&mut self, cx: &mut HubContext, storage: &mut Storage) -> bool {
        // One whose seat is held comes back into the new try too.
        let players = cx.record.seats(|member| member.on_run).len() as u8;
        let ends_at_wipe = cx.record.run.is_some_and(|run| run.terms.ends_at_wipe);
        if ends_at_wipe || !spend_portals(cx, players) {
            if cx.record.portals().is_some() {
                cx.announce(Notice::TooFewPortals);
            }
            self.end(cx, storage);
            return false;
        }
        if let Some(portals_left) = cx.record.portals() {
            cx.announce(Notice::BackIntoRun { portals_left });
        }
        true
    }

    /// Whether `location` is part of the last run and that had a price, so that only a proposal opens it again.
    pub(crate) fn is_closed(&self, location: Location) -> bool {
        let Some(run) = self.last.filter(|run| run.terms.price.is_some()) else {
            return false;
        };
        run.location.is_same_zone(location) || run.terms.finale.is_some_and(|finale| finale.is_same_zone(location))
    }

    pub(crate) fn advance_phase(&mut self, cx: &mut HubContext, storage: &mut Storage) {
        fees::note_entry(cx);
        let record = &mut cx.record;
        if record.members.is_empty() {
            record.phase = Phase::Lobby;
            record.run = None;
            return;
        }
        let anyone_has_arrived = record.connected().any(|member| !member.is_loading());
        let all_have_arrived = record.connected().all(|member| !member.is_loading());
        let is_run_deserted = record.members.iter().all(|member| !member.on_run);
        match record.phase {
            Phase::Lobby if anyone_has_arrived => record.phase = Phase::Hideout,
            Phase::Run if is_run_deserted => self.end(cx, storage),
            Phase::Returning if all_have_arrived || cx.now - self.last_ended >= BARRIER_WAIT => {
                record.phase = Phase::Hideout
            }
            _ => {}
        }
    }
}

pub(super) fn start(cx: &mut HubContext, run: Run, players: Seats) {
    assert!(cx.record.run.is_none(), "one run is on at a time");
    cx.record.phase = Phase::Run;
    cx.record.run = Some(run);
    for member in &mut cx.record.members {
        member.on_run = players.contains(member.seat);
    }
    send_run_to(cx, run.location);
    if cx.record.rules.travel == Travel::Together {
        instances::send_to(cx, cx.record.home, |member| !member.on_run);
    }
}

/// Takes everyone on the run from its first place to its finale, if `seat` may ask that. Returns the finale's instance.
pub(crate) fn go_onward(cx: &mut HubContext, seat: Seat, from: InstanceId) -> Option<InstanceId> {
    let run = cx.record.run?;
    let member = cx.member(seat);
    let is_in_first_place = member.on_run && member.destination == from && cx.record.is_bound_for(member, run.location);
    if !is_in_first_place || cx.record.outcome_of(from).is_some() {
        return None;
    }
    Some(send_run_to(cx, run.terms.finale?))
}

/// Pays one player's way into the run that is on.
pub(crate) fn admit_latecomer(cx: &mut HubContext, seat: Seat) -> Result<(), Rejection> {
    if !spend_portals(cx, 1) {
        return Err(Rejection::NoPortalsLeft);
    }
    if let Some(portals_left) = cx.record.portals() {
        cx.announce(Notice::EntersRun { who: cx.member(seat).name.clone(), portals_left });
    }
    Ok(())
}

fn send_run_to(cx: &mut HubContext, location: Location) -> InstanceId {
    // A straggler from the last run may still have the place loaded. This run gets an instance of its own.
    instances::renew(cx, location);
    instances::send_to(cx, location, |member| member.on_run)
}

/// False if there are too few. A run that does not count them always has enough.
fn spend_portals(cx: &mut HubContext, count: u8) -> bool {
    match cx.record.run.as_mut().and_then(|run| run.terms.portals.as_mut()) {
        Some(portals) if *portals < count => return false,
        Some(portals) => *portals -= count,
        None => {}
    }
    true
}
