//! A set of which many processes keep a copy, and any of them may change theirs.
//!
//! This is an observed-remove set. Each addition gets an id that is never used again, and a removal names the ids that
//! its maker had seen. So a stale copy cannot bring back what was removed, and a removal cannot undo an addition that it
//! did not know of. [`Change`]s may be applied in any order and any number of times.
//!
//! A removed id is remembered for good. One author's ids are consecutive, so they shrink to a few ranges.

use std::collections::BTreeMap;
use std::ops::Range;

use coop_wire::hex;
use rangemap::RangeSet;
use serde::{Deserialize, Deserializer, Serialize, Serializer};

/// One [`IdSource`]'s mark on the ids that it makes.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
pub struct Author(#[serde(with = "hex")] [u8; 8]);

impl Author {
    fn from_hash(bytes: &[u8]) -> Self {
        Self(*blake3::hash(bytes).as_bytes().first_chunk().expect("a hash is longer"))
    }
}

/// Names one addition.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
pub struct EntryId {
    author: Author,
    serial: u16,
}

impl EntryId {
    /// For an entry that several copies make for themselves, and that must be the same one when they meet.
    pub fn of_content(content: &[u8]) -> Self {
        Self { author: Author::from_hash(content), serial: 0 }
    }
}

/// Makes the ids of one process's additions to one set.
#[derive(Clone, Debug)]
pub struct IdSource {
    next: EntryId,
}

impl IdSource {
    /// `seed` must differ from every other source's, also after a restart.
    pub fn new(seed: &[u8]) -> Self {
        Self { next: EntryId::of_content(seed) }
    }

    fn take(&mut self) -> EntryId {
        let id = self.next;
        match id.serial.checked_add(1) {
            Some(serial) => self.next.serial = serial,
            None => self.change_author(),
        }
        id
    }

    fn change_author(&mut self) {
        self.next = EntryId::of_content(&self.next.author.0);
    }
}

#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Change<T> {
    Add { id: EntryId, value: T },
    Remove { author: Author, serials: Range<u32> },
}

/// It is stored as the list of its [`changes`](Self::changes).
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct MergeSet<T> {
    entries: BTreeMap<EntryId, T>,
    removed: BTreeMap<Author, RangeSet<u32>>,
}

impl<T> Default for MergeSet<T> {
    fn default() -> Self {
        Self { entries: BTreeMap::new(), removed: BTreeMap::new() }
    }
}

impl<T: Clone> MergeSet<T> {
    /// In an order that is the same in every copy.
    pub fn values(&self) -> impl ExactSizeIterator<Item = &T> + Clone {
        self.entries.values()
    }

    /// Returns the change, for the other copies.
    pub fn add(&mut self, ids: &mut IdSource, value: T) -> Change<T> {
        let mut id = ids.take();
        // A faulty copy may have used or removed ids that were still to come. The addition must count all the same.
        while self.entries.contains_key(&id) || self.was_removed(id) {
            ids.change_author();
            id = ids.take();
        }
        self.entries.insert(id, value.clone());
        Change::Add { id, value }
    }

    /// Returns the changes, for the other copies.
    pub fn remove(&mut self, which: impl Fn(&T) -> bool) -> Vec<Change<T>> {
        let mut changes = Vec::new();
        for (id, _) in self.entries.extract_if(.., |_, value| which(value)) {
            let serial = u32::from(id.serial);
            let serials = serial..serial + 1;
            self.removed.entry(id.author).or_default().insert(serials.clone());
            changes.push(Change::Remove { author: id.author, serials });
        }
        changes
    }

    /// Drops an entry from this copy only. It comes back from any copy that still has it.
    pub fn forget(&mut self, id: EntryId) {
        self.entries.remove(&id);
    }

    /// Takes another copy's change. False if it was no news.
    pub fn apply(&mut self, change: &Change<T>) -> bool {
        match change {
            Change::Add { id, value } => {
                let is_new = !self.entries.contains_key(id) && !self.was_removed(*id);
                if is_new {
                    self.entries.insert(*id, value.clone());
                }
                is_new
            }
            Change::Remove { author, serials } => self.apply_removal(*author, serials),
        }
    }

    /// All that an empty copy needs to become this one.
    pub fn changes(&self) -> impl Iterator<Item = Change<T>> {
        let removals = self.removed.iter().flat_map(|(&author, ranges)| {
            ranges.iter().map(move |serials| Change::Remove { author, serials: serials.clone() })
        });
        let additions = self.entries.iter().map(|(&id, value)| Change::Add { id, value: value.clone() });
        removals.chain(additions)
    }

    /// How many [`changes`](Self::changes) it has.
    pub fn size(&self) -> usize {
        self.entries.len() + self.removed.values().map(RangeSet::len).sum::<usize>()
    }

    fn apply_removal(&mut self, author: Author, serials: &Range<u32>) -> bool {
        if serials.is_empty() {
            return false;
        }
        let removed = self.removed.entry(author).or_default();
        if removed.gaps(serials).next().is_none() {
            return false;
        }
        removed.insert(serials.clone());

        let first = u16::try_from(serials.start).unwrap_or(u16::MAX);
        let last = u16::try_from(serials.end - 1).unwrap_or(u16::MAX);
        let ids = EntryId { author, serial: first }..=EntryId { author, serial: last };
        self.entries.extract_if(ids, |id, _| serials.contains(&id.serial.into())).for_each(drop);
        true
    }

    fn was_removed(&self, id: EntryId) -> bool {
        self.removed.get(&id.author).is_some_and(|removed| removed.contains(&id.serial.into()))
    }
}

impl<T: Clone + Serialize> Serialize for MergeSet<T> {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        Vec::from_iter(self.changes()).serialize(serializer)
    }
}

impl<'de, T: Clone + Deserialize<'de>> Deserialize<'de> for MergeSet<T> {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        let mut set = Self::default();
        for change in Vec::<Change<T>>::deserialize(deserializer)? {
            set.apply(&change);
        }
        Ok(set)
    }
}

#[cfg(test)]
mod tests {
    use proptest::prelude::*;
    use proptest::test_runner::RngSeed;

    use super::*;

    proptest! {
        #![proptest_config(ProptestConfig { rng_seed: RngSeed::Fixed(1), failure_persistence: None, ..ProptestConfig::default() })]

        #[test]
        fn changes_give_the_same_set_in_any_order_and_any_number_of_times(
            steps in prop::collection::vec((any::<bool>(), 0..6_u8), 0..40),
            order in prop::collection::vec(any::<prop::sample::Index>(), 0..80),
        ) {
            let mut original = MergeSet::default();
            let mut ids = IdSource::new(b"one");
            let mut changes = Vec::new();
            for (adds, value) in steps {
                if adds {
                    changes.push(original.add(&mut ids, value));
                } else {
                    changes.extend(original.remove(|other| *other == value));
                }
            }

            let mut copy = MergeSet::default();
            let early = order.iter().filter(|_| !changes.is_empty()).map(|index| index.get(&changes));
            for change in early.chain(changes.iter().rev()) {
                copy.apply(change);
            }
            prop_assert_eq!(copy, original);
        }
    }

    #[test]
    fn what_one_author_added_and_removed_takes_no_room() {
        let mut set = MergeSet::default();
        let mut ids = IdSource::new(b"one");
        for value in 0..100_000 {
            set.add(&mut ids, value);
            set.remove(|_| true);
        }
        assert_eq!(set.size(), 2);
    }

    #[test]
    fn removing_ids_in_advance_stops_no_addition() {
        let mut set = MergeSet::default();
        let mut ids = IdSource::new(b"one");
        set.apply(&Change::Remove { author: ids.next.author, serials: 0..u32::MAX });

        let addition = set.add(&mut ids, "a ban");
        let mut copy = MergeSet::default();
        for change in set.changes().chain([addition]) {
            copy.apply(&change);
        }
        assert_eq!(Vec::from_iter(copy.values()), [&"a ban"]);
    }
}
