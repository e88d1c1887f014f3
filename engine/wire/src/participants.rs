//! Those who are in a zone, and collections with an entry for each.

use serde::{Deserialize, Serialize};
use smallvec::SmallVec;

/// No zone has more.
pub const MAX_PARTICIPANTS: usize = 256;
/// A collection for this many needs no allocation.
pub(crate) const FEW: usize = 4;

/// One of those who are in a zone. It is no identity: when they have gone, another may get it.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
pub struct ParticipantId(pub(crate) u8);

impl ParticipantId {
    /// The `count` lowest, in order.
    pub fn first(count: usize) -> impl Iterator<Item = Self> + Clone {
        (0..=u8::MAX).take(count).map(Self)
    }

    /// Its number, from 0.
    pub fn index(self) -> usize {
        self.0.into()
    }
}

impl From<u8> for ParticipantId {
    fn from(index: u8) -> Self {
        Self(index)
    }
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub struct ParticipantSet([u64; MAX_PARTICIPANTS / 64]);

impl ParticipantSet {
    pub fn contains(self, participant: ParticipantId) -> bool {
        let (word, bit) = Self::place_of(participant);
        self.0[word] & bit != 0
    }

    pub fn insert(&mut self, participant: ParticipantId) {
        let (word, bit) = Self::place_of(participant);
        self.0[word] |= bit;
    }

    pub fn remove(&mut self, participant: ParticipantId) {
        let (word, bit) = Self::place_of(participant);
        self.0[word] &= !bit;
    }

    /// Those who are in one of the two sets, and not in both.
    pub fn symmetric_difference(self, other: Self) -> Self {
        Self(std::array::from_fn(|word| self.0[word] ^ other.0[word]))
    }

    pub fn len(self) -> usize {
        self.0.iter().map(|word| word.count_ones() as usize).sum()
    }

    pub fn is_empty(self) -> bool {
        self == Self::default()
    }

    /// In order.
    pub fn iter(mut self) -> impl Iterator<Item = ParticipantId> {
        std::iter::from_fn(move || {
            let word = self.0.iter().position(|&bits| bits != 0)?;
            let lowest = ParticipantId(word as u8 * 64 + self.0[word].trailing_zeros() as u8);
            self.remove(lowest);
            Some(lowest)
        })
    }

    fn place_of(participant: ParticipantId) -> (usize, u64) {
        (participant.index() / 64, 1 << (participant.index() % 64))
    }
}

impl FromIterator<ParticipantId> for ParticipantSet {
    fn from_iter<T: IntoIterator<Item = ParticipantId>>(participants: T) -> Self {
        let mut set = Self::default();
        for participant in participants {
            set.insert(participant);
        }
        set
    }
}

/// A value for each participant. One that was never set is the default, so no id can be out of range.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct PerParticipant<T>(pub(crate) SmallVec<[T; FEW]>);

impl<T: Default> PerParticipant<T> {
    pub fn get(&self, participant: ParticipantId) -> T
    where
        T: Copy,
    {
        self.find(participant).copied().unwrap_or_default()
    }

    /// `None` stands for the default.
    pub fn find(&self, participant: ParticipantId) -> Option<&T> {
        self.0.get(participant.index())
    }

    pub fn get_mut(&mut self, participant: ParticipantId) -> &mut T {
        if self.0.len() <= participant.index() {
            self.0.resize_with(participant.index() + 1, T::default);
        }
        &mut self.0[participant.index()]
    }

    pub fn set(&mut self, participant: ParticipantId, value: T) {
        *self.get_mut(participant) = value;
    }

    /// Up to the highest participant whose value was ever set.
    pub fn iter(&self) -> impl Iterator<Item = (ParticipantId, &T)> {
        ParticipantId::first(MAX_PARTICIPANTS).zip(&self.0)
    }

    pub fn iter_mut(&mut self) -> impl Iterator<Item = (ParticipantId, &mut T)> {
        ParticipantId::first(MAX_PARTICIPANTS).zip(&mut self.0)
    }
}

impl<T: Serialize> Serialize for PerParticipant<T> {
    fn serialize<S: serde::Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        self.0.as_slice().serialize(serializer)
    }
}

impl<'de, T: Deserialize<'de>> Deserialize<'de> for PerParticipant<T> {
    fn deserialize<D: serde::Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        let values = Vec::deserialize(deserializer)?;
        if values.len() > MAX_PARTICIPANTS {
            return Err(serde::de::Error::custom("too many participants"));
        }
        Ok(Self(values.into()))
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_set_gives_back_its_members_in_order() {
        let ids = [0, 63, 64, 255].map(ParticipantId);
        let set = ParticipantSet::from_iter(ids.into_iter().rev());
        assert_eq!(Vec::from_iter(set.iter()), ids);
        assert!(!set.contains(ParticipantId(1)));
    }
}
