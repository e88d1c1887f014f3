//! The hub's end, from a proposal to the start of its run: the answers, then the fee, then a server's write.

use std::time::Duration;

use coop_ledger::{Fee, Price, RewardId, StartProof};
use coop_wire::{Blob, Time};
use coop_zone::seam::Location;

use super::hub::start;
use super::verdict::{PROPOSAL_WAIT, Verdict, verdict};
use crate::context::HubContext;
use crate::ids::Seat;
use crate::reasons::{Cancellation, Notice, Rejection};
use crate::record::{Payment, Proposal, Run};
use crate::seam::{Loadout, Phase, Terms};
use crate::storage::{Confirmation, Storage};

/// The proposer's game has this long to set the fee aside.
const FEE_WAIT: Duration = Duration::from_secs(5);
/// A server has this long to store the start of a run with a price.
const STORE_WAIT: Duration = Duration::from_secs(5);

#[derive(Default)]
pub(crate) struct Proposals {
    /// When the step that is under way is due.
    deadline: Time,
    /// What the proposer's game has said of the fee.
    is_fee_held: Option<bool>,
}

impl Proposals {
    /// Of two at once, the first to arrive stands.
    pub(crate) fn propose(
        &mut self,
        cx: &mut HubContext,
        by: Seat,
        location: Location,
        terms: Terms,
        loadout: Loadout,
    ) -> Result<(), Rejection> {
        if cx.record.phase == Phase::Run {
            return Err(Rejection::RunIsOn);
        }
        if cx.record.proposal.is_some() {
            return Err(Rejection::ProposalIsOpen);
        }
        let serial = cx.next_serial();
        cx.record.proposal = Some(Proposal::new(serial, location, terms, by));
        self.deadline = cx.now + PROPOSAL_WAIT;
        self.is_fee_held = None;
        self.answer(cx, by, serial, true, loadout);
        Ok(())
    }

    pub(crate) fn answer(&self, cx: &mut HubContext, seat: Seat, serial: u32, yes: bool, loadout: Loadout) {
        let Some(proposal) = cx.record.proposal.as_mut().filter(|proposal| proposal.serial == serial) else {
            return;
        };
        proposal.set_answer(seat, Some(yes));
        if yes {
            cx.member_mut(seat).loadout = loadout;
        }
    }

    pub(crate) fn handle_fee_answer(&mut self, cx: &HubContext, seat: Seat, id: RewardId, enough: bool) {
        let asked = cx.record.proposal.filter(|proposal| proposal.by == seat).and_then(|proposal| proposal.fee);
        if asked.is_some_and(|fee| fee.id == id) {
            self.is_fee_held = Some(enough);
        }
    }

    /// Whether a server has taken too long to store the start of a run.
    pub(crate) fn is_write_overdue(&self, now: Time, storage: &Storage) -> bool {
        storage.awaits_run() && now >= self.deadline
    }

    pub(crate) fn decide(&mut self, cx: &mut HubContext, storage: &mut Storage) {
        let (Some(proposal), Some(leader)) = (cx.record.proposal, cx.record.leader()) else {
            cx.record.proposal = None;
            return;
        };
        let present = cx.record.seats(|member| member.connected);
        // Once the fee is asked for, nobody else is waited for.
        let is_late = cx.now >= self.deadline || proposal.fee.is_some();
        match (verdict(&proposal, present, leader.seat, is_late), proposal.terms.price) {
            (Verdict::Open, _) => {}
            (Verdict::Cancelled(seat, why), _) => cancel(cx, seat, why),
            (Verdict::Agreed, None) => start_run(cx, &proposal, None),
            (Verdict::Agreed, Some(price)) => self.collect_fee(cx, storage, proposal, price),
        }
    }

    fn collect_fee(&mut self, cx: &mut HubContext, storage: &mut Storage, proposal: Proposal, price: Price) {
        let payer = cx.member(proposal.by).key;
        let proof = StartProof::new(cx.config.seed.derive(run_name(cx, &proposal).as_bytes()).0);
        let fee = Fee::new(proof.fee_id(payer), price);
        // A run's name changes with the term, so a fee that was asked for may have to be asked for again.
        if proposal.fee != Some(fee) {
            cx.record.proposal = Some(Proposal { fee: Some(fee), ..proposal });
            self.is_fee_held = None;
            self.deadline = cx.now + FEE_WAIT;
            return;
        }
        match self.is_fee_held {
            Some(true) => {
                start_run(cx, &proposal, Some(Payment { payer, fee, proof, is_entered: false }));
                // A player's hub has no need to store a run: each member has the record.
                if cx.record.dedicated {
                    storage.confirm_later(Confirmation::Run);
                    self.deadline = cx.now + STORE_WAIT;
                }
            }
            Some(false) => cancel(cx, proposal.by, Cancellation::CannotPay),
            None if cx.now >= self.deadline => cancel(cx, proposal.by, Cancellation::PaidTooLate),
            None => {}
        }
    }
}

/// The player in `seat` is leaving the party.
pub(crate) fn withdraw_from_proposal(cx: &mut HubContext, seat: Seat) {
    match &mut cx.record.proposal {
        Some(proposal) if proposal.by == seat => cancel(cx, seat, Cancellation::Left),
        Some(proposal) => proposal.set_answer(seat, None),
        None => {}
    }
}

fn cancel(cx: &mut HubContext, because_of: Seat, why: Cancellation) {
    cx.record.proposal = None;
    let who = cx.record.member(because_of).map(|member| member.name.clone());
    cx.announce(Notice::ProposalCancelled { who, why });
}

fn start_run(cx: &mut HubContext, proposal: &Proposal, payment: Option<Payment>) {
    let mut location = proposal.location;
    if proposal.terms.seeded {
        let seed = blake3::hash(run_name(cx, proposal).as_bytes());
        let seeded = [location.zone.bytes(), &seed.as_bytes()[..4]].concat();
        location.zone = Blob::from_slice(&seeded).unwrap_or(location.zone);
    }
    cx.record.proposal = None;
    start(cx, Run { location, terms: proposal.terms, payment }, proposal.yes);
}

/// A name that no other run has.
fn run_name(cx: &HubContext, proposal: &Proposal) -> String {
    format!("{}.{:08x}.{}", cx.record.term.counter, cx.record.term.issuer, proposal.serial)
}
