//! Proposals, and the phases that they start.

use super::Hub;
use crate::record::{BARRIER_WAIT, PROPOSAL_WAIT};
use crate::seam::{Loadout, Location};
use crate::wire::ToMember;
use crate::{MAX_SEATS, Phase, Proposal, Seat, Time, Travel};

#[derive(Default)]
pub(super) struct Run {
    proposed: Time,
    ended: Time,
}

impl Hub {
    pub(super) fn propose(&mut self, now: Time, seat: Seat, location: Location, loadout: Loadout) {
        let obstacle = match self.record.phase {
            Phase::Run => Some("A run is on. Join it with /yes, or propose the next when it is over."),
            _ => self.record.proposal.map(|_| "A proposal is open already. Answer it with /yes or /no."),
        };
        if let Some(obstacle) = obstacle {
            return self.send(seat, &ToMember::Rejected(obstacle.into()));
        }
        let serial = self.next_serial();
        self.record.proposal = Some(Proposal { serial, location, by: seat, answers: [None; MAX_SEATS] });
        self.run.proposed = now;
        self.answer(seat, serial, true, loadout);
    }

    pub(super) fn answer(&mut self, seat: Seat, serial: u32, yes: bool, loadout: Loadout) {
        let Some(proposal) = self.record.proposal.as_mut().filter(|proposal| proposal.serial == serial) else {
            return;
        };
        proposal.answers[seat.index()] = Some(yes);
        if let Some(member) = self.record.member_mut(seat).filter(|_| yes) {
            member.loadout = loadout;
        }
    }

    /// Without the leader's yes it is cancelled. With it, it starts once all have answered or time is up.
    pub(super) fn decide_proposal(&mut self, now: Time) {
        let Some(Proposal { location, answers, .. }) = self.record.proposal else {
            return;
        };
        let Some(leader) = self.record.leader() else {
            self.record.proposal = None;
            return;
        };
        let late = now - self.run.proposed >= PROPOSAL_WAIT;
        let all_answered = self.record.connected().all(|member| answers[member.seat.index()].is_some());
        let cancelled = match answers[leader.seat.index()] {
            Some(false) => Some(format!("The proposal is cancelled: {} said no.", leader.name)),
            None if late => Some(format!("The proposal is cancelled: {} did not answer.", leader.name)),
            Some(true) if late || all_answered => None,
            _ => return,
        };
        self.record.proposal = None;
        if let Some(message) = cancelled {
            return self.broadcast(&ToMember::Notice(message), |_| true);
        }
        self.record.phase = Phase::Run;
        for member in &mut self.record.members {
            member.on_run = answers[member.seat.index()] == Some(true);
        }
        // A straggler from the last run may still have the place loaded; this run gets its own instance.
        if let Some(stale) = self.record.zone_at(location).map(|zone| zone.instance) {
            self.replace(stale, location);
        }
        self.send_to(location, |member| member.on_run);
        if self.record.rules.travel == Travel::Together {
            self.send_to(self.record.home, |member| !member.on_run);
        }
    }

    pub(super) fn end_run(&mut self, now: Time) {
        self.send_to(self.record.home, |member| member.on_run);
        self.record.members.iter_mut().for_each(|member| member.on_run = false);
        self.record.phase = Phase::Returning;
        self.run.ended = now;
    }

    pub(super) fn advance_phase(&mut self, now: Time) {
        let record = &self.record;
        match record.phase {
            _ if record.members.is_empty() => self.record.phase = Phase::Lobby,
            Phase::Lobby if record.connected().any(|member| !member.is_loading()) => self.record.phase = Phase::Hideout,
            Phase::Run if !record.members.iter().any(|member| member.on_run) => self.end_run(now),
            Phase::Returning
                if now - self.run.ended >= BARRIER_WAIT || record.connected().all(|member| !member.is_loading()) =>
            {
                self.record.phase = Phase::Hideout;
            }
            _ => {}
        }
    }
}
