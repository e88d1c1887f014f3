//! A run from its start to its end, and the party's phases.

use super::Hub;
use super::score::Score;
use crate::record::{BARRIER_WAIT, Payment};
use crate::seam::Location;
use crate::wire::ToMember;
use crate::{Blob, InstanceId, Phase, Proposal, Run, Seat, Time, Travel};

impl Hub {
    pub(super) fn start_run(&mut self, proposal: Proposal, payment: Option<Payment>) {
        let Proposal { mut location, terms, answers, .. } = proposal;
        if terms.seeded {
            let seed = blake3::hash(self.run_name(&proposal).as_bytes());
            let seeded = [location.zone.bytes(), &seed.as_bytes()[..4]].concat();
            location.zone = Blob::from_slice(&seeded).unwrap_or(location.zone);
        }
        (self.record.proposal, self.record.phase) = (None, Phase::Run);
        self.record.run = Some(Run { location, terms, payment });
        for member in &mut self.record.members {
            member.on_run = answers[member.seat.index()] == Some(true);
        }
        self.send_run_to(location);
        if self.record.rules.travel == Travel::Together {
            self.send_to(self.record.home, |member| !member.on_run);
        }
    }

    /// Pulls in everyone on the run. What they have dealt so far still counts there.
    pub(super) fn go_onward(&mut self, seat: Seat, from: InstanceId) {
        let is_there = self.record.member(seat).is_some_and(|member| member.on_run && member.destination == from);
        let here = self.record.location_of(from).filter(|_| is_there && self.record.outcome_of(from).is_none());
        let run = self.record.run.filter(|run| here.is_some_and(|here| here.is_same_zone(run.location)));
        if let Some(finale) = run.and_then(|run| run.terms.finale) {
            let damage = self.zones.get(&from).map(|zone| zone.score.damage()).unwrap_or_default();
            self.send_run_to(finale);
            let instance = self.instance_at(finale);
            self.zones.entry(instance).and_modify(|zone| zone.score = Score::starting_from(damage));
        }
    }

    /// Lets one player into the run that is on, or tells them why not.
    pub(super) fn admit_to_run(&mut self, seat: Seat) -> bool {
        let admitted = self.spend_portals(1, &format!("{} enters", self.name_of(seat)));
        if !admitted {
            self.send(seat, &ToMember::Rejected("This run has no portals left. Wait for the next.".into()));
        }
        admitted
    }

    /// After a wipe. If it may not, the run is over.
    pub(super) fn may_try_again(&mut self, now: Time) -> bool {
        let players = self.record.connected().filter(|member| member.on_run).count() as u8;
        let may =
            self.record.run.is_none_or(|run| !run.terms.ends_at_wipe) && self.spend_portals(players, "You go back in");
        if !may {
            if self.record.portals().is_some() {
                self.announce("There are too few portals left to go back in.".into());
            }
            self.end_run(now);
        }
        may
    }

    /// Whether `location` is that of a run with a price, which only a proposal opens again.
    pub(super) fn is_closed(&self, location: Location) -> bool {
        let (_, last) = self.last_run;
        let places = last.filter(|run| run.terms.price.is_some()).map(|run| [Some(run.location), run.terms.finale]);
        places.into_iter().flatten().flatten().any(|place| place.is_same_zone(location))
    }

    /// A server could not store the start of a run. Nobody has heard of that run, and nobody pays for it.
    pub(super) fn cancel_unstored_run(&mut self, now: Time) {
        self.writes.give_up_run();
        self.waive_fee();
        self.end_run(now);
        self.tell_all(&ToMember::Rejected(
            "The run is cancelled: the server could not store it. Nobody has paid.".into(),
        ));
    }

    pub(super) fn end_run(&mut self, now: Time) {
        self.bill_run();
        self.send_to(self.record.home, |member| member.on_run);
        self.record.members.iter_mut().for_each(|member| member.on_run = false);
        (self.record.phase, self.last_run) = (Phase::Returning, (now, self.record.run.take()));
    }

    fn send_run_to(&mut self, location: Location) {
        // A straggler from the last run may still have the place loaded; this run gets its own instance.
        if let Some(stale) = self.record.zone_at(location).map(|zone| zone.instance) {
            self.replace(stale, location);
        }
        self.send_to(location, |member| member.on_run);
    }

    /// Always true in a run that does not count them.
    fn spend_portals(&mut self, count: u8, what: &str) -> bool {
        let Some(portals) = self.record.run.as_mut().and_then(|run| run.terms.portals.as_mut()) else {
            return true;
        };
        let Some(left) = portals.checked_sub(count) else {
            return false;
        };
        *portals = left;
        self.announce(format!("{what}. Portals left: {left}."));
        true
    }

    pub(super) fn advance_phase(&mut self, now: Time) {
        let record = &self.record;
        match record.phase {
            _ if record.members.is_empty() => (self.record.phase, self.record.run) = (Phase::Lobby, None),
            Phase::Lobby if record.connected().any(|member| !member.is_loading()) => self.record.phase = Phase::Hideout,
            Phase::Run if !record.members.iter().any(|member| member.on_run) => self.end_run(now),
            Phase::Returning
                if now - self.last_run.0 >= BARRIER_WAIT || record.connected().all(|member| !member.is_loading()) =>
            {
                self.record.phase = Phase::Hideout;
            }
            _ => {}
        }
    }
}
