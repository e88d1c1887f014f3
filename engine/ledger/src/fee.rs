//! The price of a run.
//!
//! A player must pay for a run that was played, and for no other, although any process may die at any step:
//!
//! 1. The hub asks for a [`Fee`]. The payer's account takes the price out of the profile, and *holds* it.
//! 2. The run starts. The fee stays held for as long as the run is on.
//! 3. The run ends, and the hub makes a bill. The account now counts the fee as *spent*.
//!
//! A hold that nobody asks for any more is *released*, so a run that is lost to a crash or a merge costs nothing. If that
//! run was played to its end elsewhere, its bill arrives later and the price is charged then.
#![warn(missing_docs, clippy::exhaustive_enums, clippy::exhaustive_structs)]

use coop_wire::{PlayerKey, hex};
use serde::{Deserialize, Serialize};

use crate::{Bounty, RewardId};

/// What a run costs. It is stored while it is owed, so never change what existing bytes mean.
pub type Price = Bounty;

/// The price of one run.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[non_exhaustive]
pub struct Fee {
    /// Derives from the run and its proposer.
    pub id: RewardId,
    /// As in its terms.
    pub price: Price,
}

impl Fee {
    #[doc(hidden)]
    pub fn new(id: RewardId, price: Price) -> Self {
        Self { id, price }
    }
}

/// What a fee needs done to a profile.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Transfer {
    /// Take the price, if the player has it.
    Hold,
    /// Give it back.
    Release,
    /// Take it, or else put it on account: its hold was released, and the run was played after all.
    Charge,
}

/// A secret that a hub reveals only when it starts a run. The fee's id is its hash.
///
/// Any member may pass a bill on, and every member sees the id of a fee that is asked for. Without this, one of them
/// could bill for a run that was cancelled.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct StartProof(#[serde(with = "hex")] [u8; 12]);

impl StartProof {
    /// Begins the id of each fee that has a proof.
    const MARK: [u8; 4] = *b"fee:";

    /// Nobody else must be able to foresee `secret`.
    pub fn new(secret: [u8; 12]) -> Self {
        Self(secret)
    }

    /// The id of the fee that this proves.
    pub fn fee_id(self, payer: PlayerKey) -> RewardId {
        let hash = blake3::keyed_hash(&payer.0, &self.0);
        let mut id: [u8; 16] = *hash.as_bytes().first_chunk().expect("a hash is longer");
        id[..Self::MARK.len()].copy_from_slice(&Self::MARK);
        RewardId(id)
    }

    pub(crate) fn is_needed_for(fee: RewardId) -> bool {
        fee.0.starts_with(&Self::MARK)
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::Reward;

    #[test]
    fn a_bill_is_genuine_only_with_the_proof_that_its_run_started() {
        let payer = PlayerKey([1; 32]);
        let proof = StartProof::new([2; 12]);
        let fee = Fee::new(proof.fee_id(payer), Price::new([1]));

        assert!(Reward::bill(fee, Some(proof)).is_genuine(payer));
        assert!(!Reward::bill(fee, Some(StartProof::new([3; 12]))).is_genuine(payer));
        assert!(!Reward::bill(fee, None).is_genuine(payer));
    }
}
