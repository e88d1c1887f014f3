//! Which packs have been set off, as the zone's checkpoint.
//!
//! A mirror's wave counters do not advance and cannot be copied. So a pack that another owner has begun would start
//! over in a new owner's game, and is kept from spawning there.

use coop_client::Checkpoint;

/// As many ids as a checkpoint holds. A full one stands for every pack.
const CAPACITY: usize = 16;

#[derive(Default)]
pub(super) struct Packs {
    /// Their ids, those of earlier owners first.
    sprung: Vec<u16>,
    /// How many are from earlier owners.
    inherited: usize,
}

impl Packs {
    pub(super) fn checkpoint(&self) -> Checkpoint {
        let ids: [_; CAPACITY] =
            std::array::from_fn(|index| self.sprung.get(index).map_or([0; 2], |id| id.to_le_bytes()));
        Checkpoint::from_slice(ids[..self.sprung.len()].as_flattened()).unwrap_or_default()
    }

    pub(super) fn inherit(&mut self, checkpoint: Checkpoint) {
        self.sprung.clear();
        self.sprung.extend(checkpoint.bytes().as_chunks().0.iter().copied().map(u16::from_le_bytes));
        self.inherited = self.sprung.len();
    }

    pub(super) fn note_sprung(&mut self, id: u16) {
        if !self.sprung.contains(&id) && self.sprung.len() < CAPACITY {
            self.sprung.push(id);
        }
    }

    pub(super) fn is_blocked(&self, id: u16) -> bool {
        self.inherited == CAPACITY || self.sprung[..self.inherited].contains(&id)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn with_more_packs_than_a_checkpoint_holds_the_next_owner_blocks_them_all() {
        for (count, blocks_others) in [(15, false), (17, true)] {
            let mut owner = Packs::default();
            let mut heir = Packs::default();
            for id in 300..300 + count {
                owner.note_sprung(id);
            }
            heir.inherit(owner.checkpoint());
            assert!(!owner.is_blocked(300) && heir.is_blocked(300 + count - 1));
            assert_eq!(heir.is_blocked(7), blocks_others);
        }
    }
}
