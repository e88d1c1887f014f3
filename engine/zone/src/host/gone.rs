//! The enemies that died or left in one instance, and the chests that opened.

use std::collections::{BTreeMap, VecDeque};

use coop_ledger::Bounty;
use coop_wire::{ActorId, ParticipantSet};

use crate::Source;

/// Bounds what an owner can make the host remember. The earliest make room: no state lists them any more, and a reward
/// that was made again would be turned down by its receipt.
const MAX_GONE: usize = 1 << 16;

#[derive(Clone, Copy)]
pub(super) struct Death {
    pub(super) earners: ParticipantSet,
    pub(super) bounty: Option<Bounty>,
}

#[derive(Default)]
pub(super) struct Gone {
    /// `None` for a chest, and for an enemy that only left.
    deaths: BTreeMap<Source, Option<Death>>,
    order: VecDeque<Source>,
}

impl Gone {
    /// False if it had gone before.
    pub(super) fn insert(&mut self, source: Source, death: Option<Death>) -> bool {
        if self.deaths.contains_key(&source) {
            return false;
        }
        if self.order.len() == MAX_GONE
            && let Some(earliest) = self.order.pop_front()
        {
            self.deaths.remove(&earliest);
        }
        self.deaths.insert(source, death);
        self.order.push_back(source);
        true
    }

    pub(super) fn revive(&mut self, enemy: ActorId) {
        self.deaths.remove(&Source::Enemy(enemy));
    }

    pub(super) fn has_enemy(&self, enemy: ActorId) -> bool {
        self.deaths.contains_key(&Source::Enemy(enemy))
    }

    pub(super) fn death_of(&self, enemy: ActorId) -> Option<Death> {
        *self.deaths.get(&Source::Enemy(enemy))?
    }

    pub(super) fn len(&self) -> usize {
        self.order.len()
    }
}
