//! Runs: a proposal and its answers, the fee, and the run from its start to its end.

pub(crate) mod fees;
mod hub;
mod member;
mod proposals;
mod verdict;

pub(crate) use hub::{Runs, admit_latecomer, go_onward};
pub(crate) use member::Ballot;
pub(crate) use proposals::{Proposals, withdraw_from_proposal};
pub use verdict::{PROPOSAL_WAIT, Verdict, verdict};
