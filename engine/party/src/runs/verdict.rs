//! The rule that decides a proposal.

use std::time::Duration;

use crate::ids::{Seat, Seats};
use crate::reasons::Cancellation;
use crate::record::Proposal;

/// A proposal is open for this long.
pub const PROPOSAL_WAIT: Duration = Duration::from_secs(15);

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Verdict {
    Open,
    Agreed,
    /// Because of what this player did.
    Cancelled(Seat, Cancellation),
}

/// It needs the leader's yes, and a proposer who still wants it. Then it waits for the rest until it `is_late`.
pub fn verdict(proposal: &Proposal, present: Seats, leader: Seat, is_late: bool) -> Verdict {
    if !present.contains(proposal.by) {
        return Verdict::Cancelled(proposal.by, Cancellation::IsGone);
    }
    if proposal.no.contains(leader) {
        return Verdict::Cancelled(leader, Cancellation::SaidNo);
    }
    if !proposal.yes.contains(proposal.by) {
        return Verdict::Cancelled(proposal.by, Cancellation::TookItBack);
    }
    let all_have_answered = present.iter().all(|seat| proposal.answer_of(seat).is_some());
    if !is_late && !all_have_answered {
        Verdict::Open
    } else if proposal.yes.contains(leader) {
        Verdict::Agreed
    } else {
        Verdict::Cancelled(leader, Cancellation::DidNotAnswer)
    }
}

#[cfg(test)]
mod tests {
    use proptest::prelude::*;
    use proptest::test_runner::RngSeed;

    use super::*;
    use crate::MAX_SEATS;
    use crate::seam::{Location, Terms};

    fn seat() -> impl Strategy<Value = Seat> {
        (0..MAX_SEATS as u8).prop_map(Seat::from)
    }

    proptest! {
        #![proptest_config(ProptestConfig { cases: 4096, rng_seed: RngSeed::Fixed(7), ..ProptestConfig::default() })]

        #[test]
        fn the_rule(answers: [Option<bool>; MAX_SEATS], here: [bool; MAX_SEATS], by in seat(), leader in seat(), other in seat(), late: bool) {
            let present: Seats = Seat::first(MAX_SEATS).filter(|&seat| here[seat.index()] || seat == leader).collect();
            let those_who_said = |answer| Seat::first(MAX_SEATS).filter(|seat| answers[seat.index()] == Some(answer)).collect();
            let yes = those_who_said(true); let no = those_who_said(false);
            let proposal = Proposal { serial: 1, location: Location::default(), terms: Terms::default(), by, yes, no, fee: None };
            let verdict = verdict(&proposal, present, leader, late);
            let said_yes = |seat: Seat| answers[seat.index()] == Some(true);
            let is_backed = said_yes(leader) && said_yes(by) && present.contains(by);
            let someone_is_silent = Seat::first(MAX_SEATS).any(|seat| present.contains(seat) && answers[seat.index()].is_none());

            prop_assert_eq!(verdict == Verdict::Agreed, is_backed && (late || !someone_is_silent));
            prop_assert!(verdict != Verdict::Open || (!late && someone_is_silent), "every wait ends");
            prop_assert!(verdict != Verdict::Open || answers[leader.index()] != Some(false), "the leader's no is at once");
            if other != leader && other != by && answers[other.index()].is_some() {
                let mut changed = proposal;
                changed.set_answer(other, Some(!said_yes(other)));
                prop_assert_eq!(super::verdict(&changed, present, leader, late), verdict, "nobody else has a veto");
            }
        }
    }
}
