//! The enemies that died or left in one instance, and the chests that opened.

use std::collections::{BTreeMap, VecDeque};

use crate::ActorId;
use crate::ids::Seats;
use crate::reward::Source;

/// Bounds what an owner can make the hub remember. The earliest make room: no state lists them any more, and a reward
/// that was made again would be turned down by its receipt.
const MAX_GONE: usize = 1 << 16;

#[derive(Default)]
pub(super) struct Gone {
    /// A death has those who earned by it.
    earners: BTreeMap<Source, Option<Seats>>,
    order: VecDeque<Source>,
}

impl Gone {
    /// False if it had gone before.
    pub(super) fn insert(&mut self, source: Source, earners: Option<Seats>) -> bool {
        if self.earners.contains_key(&source) {
            return false;
        }
        if self.order.len() == MAX_GONE
            && let Some(earliest) = self.order.pop_front()
        {
            self.earners.remove(&earliest);
        }
        self.earners.insert(source, earners);
        self.order.push_back(source);
        true
    }

    pub(super) fn has_enemy(&self, enemy: ActorId) -> bool {
        self.earners.contains_key(&Source::Enemy(enemy))
    }

    /// Who earned by its death, if it died.
    pub(super) fn earners_of(&self, enemy: ActorId) -> Option<Seats> {
        *self.earners.get(&Source::Enemy(enemy))?
    }

    pub(super) fn len(&self) -> usize {
        self.order.len()
    }
}
