//! From a proposal to the start of its run.

use std::time::Duration;

use coop_ledger::StartProof;

use super::Hub;
use super::writes::Confirmation;
use crate::proposal::{PROPOSAL_WAIT, Verdict};
use crate::record::Payment;
use crate::seam::{Fee, Loadout, Location, Terms};
use crate::wire::ToMember;
use crate::{MAX_SEATS, Phase, Proposal, RewardId, Seat, Time};

/// The proposer's game has this long to set the fee aside.
const FEE_WAIT: Duration = Duration::from_secs(5);
/// A server has this long to store the start of a run with a price.
const STORE_WAIT: Duration = Duration::from_secs(5);

#[derive(Default)]
pub(super) struct Poll {
    /// When the answers are due, then the fee, and then a server's write.
    deadline: Time,
    /// What the proposer's game has said of the fee.
    held: Option<bool>,
}

impl Hub {
    /// Of two at once, the first to arrive stands.
    pub(super) fn propose(&mut self, now: Time, seat: Seat, location: Location, terms: Terms, loadout: Loadout) {
        let obstacle = match self.record.phase {
            Phase::Run => Some("A run is on. Join it with /yes, or propose the next when it is over."),
            _ => self.record.proposal.map(|_| "A proposal is open already. Answer it with /yes or /no."),
        };
        if let Some(obstacle) = obstacle {
            return self.send(seat, &ToMember::Rejected(obstacle.into()));
        }
        let serial = self.next_serial();
        self.record.proposal =
            Some(Proposal { serial, location, terms, by: seat, answers: [None; MAX_SEATS], fee: None });
        self.poll = Poll { deadline: now + PROPOSAL_WAIT, held: None };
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

    pub(super) fn note_fee(&mut self, seat: Seat, id: RewardId, enough: bool) {
        if self.record.proposal.is_some_and(|it| it.by == seat && it.fee.is_some_and(|fee| fee.id == id)) {
            self.poll.held = Some(enough);
        }
    }

    pub(super) fn decide_proposal(&mut self, now: Time) {
        if self.writes.awaits_run() && now >= self.poll.deadline {
            self.cancel_unstored_run(now);
        }
        let (Some(proposal), Some(leader)) = (self.record.proposal, self.record.leader()) else {
            self.record.proposal = None;
            return;
        };
        let (late, present) = (now >= self.poll.deadline, self.record.connected().map(|it| it.seat).collect());
        match (proposal.verdict(present, leader.seat, late || proposal.fee.is_some()), proposal.terms.price) {
            (Verdict::Open, _) => {}
            (Verdict::Cancelled(seat, why), _) => self.cancel_proposal(seat, why),
            (Verdict::Agreed, None) => self.start_run(proposal, None),
            (Verdict::Agreed, Some(price)) => {
                let Some(payer) = self.record.member(proposal.by).map(|member| member.key) else {
                    return;
                };
                let proof = StartProof::new(self.config.seed.derive(self.run_name(&proposal).as_bytes()).0);
                let fee = Fee::new(proof.fee_id(payer), price);
                // A run's name changes with the term, and its fee must then be asked for again.
                match (proposal.fee.filter(|&asked| asked == fee), self.poll.held) {
                    (None, _) => {
                        self.record.proposal = Some(Proposal { fee: Some(fee), ..proposal });
                        self.poll.held = None;
                        self.poll.deadline = now + FEE_WAIT;
                    }
                    (Some(fee), Some(true)) => {
                        self.start_run(proposal, Some(Payment { payer, fee, proof }));
                        // A player's hub has no need to store a run: each member has the record.
                        if self.record.dedicated {
                            self.writes.confirm_later(Confirmation::Run);
                            self.poll.deadline = now + STORE_WAIT;
                        }
                    }
                    (_, Some(false)) => self.cancel_proposal(proposal.by, "cannot pay"),
                    (_, None) if late => self.cancel_proposal(proposal.by, "could not pay in time"),
                    (_, None) => {}
                }
            }
        }
    }

    /// Never used again.
    pub(super) fn run_name(&self, proposal: &Proposal) -> String {
        format!("{}.{:08x}.{}", self.record.term.counter, self.record.term.hub, proposal.serial)
    }

    pub(super) fn cancel_proposal(&mut self, because_of: Seat, why: &str) {
        self.record.proposal = None;
        self.announce(format!("The proposal is cancelled: {} {why}.", self.name_of(because_of)));
    }
}
