//! What an account has taken in and paid out, for good.

use std::collections::BTreeMap;

use serde::{Deserialize, Serialize};

use crate::{Fee, Price, RewardId};

/// Receipts are only ever added, so a write need carry only the new ones.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Receipt {
    /// This reward is in the profile.
    Reward(RewardId),
    /// This fee has been paid.
    Spent(RewardId),
    /// This fee was held and given back. A bill for it may still come.
    Released(Fee),
}

/// Finds the receipt of an id, and knows which are not on disk yet.
#[derive(Default)]
pub(crate) struct Receipts {
    /// The place in the list of each reward's and each spent fee's receipt.
    places: BTreeMap<RewardId, usize>,
    released: BTreeMap<RewardId, Price>,
    /// How many are on disk.
    stored: usize,
    /// Those after them.
    unstored: Vec<Receipt>,
}

impl Receipts {
    pub(crate) fn from_stored(list: impl IntoIterator<Item = Receipt>) -> Self {
        let mut receipts = Self::default();
        for receipt in list {
            receipts.index(receipt);
            receipts.stored += 1;
        }
        receipts
    }

    pub(crate) fn add(&mut self, receipt: Receipt) {
        self.index(receipt);
        self.unstored.push(receipt);
    }

    /// Whether this reward has been taken, or this fee spent.
    pub(crate) fn has(&self, id: RewardId) -> bool {
        self.places.contains_key(&id)
    }

    /// Whether its receipt has yet to reach the disk.
    pub(crate) fn is_unstored(&self, id: RewardId) -> bool {
        self.places.get(&id).is_some_and(|&place| place >= self.stored)
    }

    pub(crate) fn released_price(&self, id: RewardId) -> Option<Price> {
        self.released.get(&id).copied()
    }

    /// Those that are not on disk, and the place of the first.
    pub(crate) fn unstored(&self) -> (usize, &[Receipt]) {
        (self.stored, &self.unstored)
    }

    /// The first `count` that were not on disk now are.
    pub(crate) fn mark_stored(&mut self, count: usize) {
        self.unstored.drain(..count);
        self.stored += count;
    }

    fn index(&mut self, receipt: Receipt) {
        match receipt {
            Receipt::Reward(id) | Receipt::Spent(id) => {
                self.places.insert(id, self.stored + self.unstored.len());
            }
            Receipt::Released(fee) => {
                self.released.insert(fee.id, fee.price);
            }
        }
    }
}
