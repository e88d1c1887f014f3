//! Attributes: one writer's table, and the updates that keep every copy of it the same.
//!
//! The writer sends each change. Whenever a copy may have missed some, as on a new link, it sends the whole table.

use std::collections::{BTreeMap, VecDeque};
use std::sync::Arc;

use coop_wire::{ActorId, Time, WireError};
use serde::{Deserialize, Serialize};
use smallvec::SmallVec;

use super::pace::{ONE_TABLE, Pace};
use super::{ShareError, Tag, Value};
use crate::seam::Attribute;

const MAX_ENTRIES: usize = 256;
/// A whole table fits one message.
const MAX_TABLE_BYTES: usize = 16 * 1024;

/// Which attribute, and of which enemy if it is of one.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
struct Key {
    enemy: Option<ActorId>,
    tag: Tag,
}

/// A copy of one writer's table. To clone it copies nothing.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Attributes(Option<Arc<BTreeMap<Key, Value>>>);

/// From a table's writer to its copies.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct AttributeUpdate(Update);

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
enum Update {
    One(Key, Value),
    Whole(Attributes),
}

/// A game's wish to set an attribute.
#[derive(Clone, Debug)]
pub struct Write {
    name: &'static str,
    key: Key,
    /// A game makes one in every frame, so there is room for a fair size without an allocation.
    bytes: Result<SmallVec<[u8; 512]>, ShareError>,
}

impl Write {
    pub fn new<T: Attribute>(enemy: Option<ActorId>, value: &T) -> Self {
        Self { name: T::NAME, key: Key { enemy, tag: Tag::of(T::NAME) }, bytes: super::encode(T::NAME, value) }
    }

    pub(crate) fn enemy(&self) -> Option<ActorId> {
        self.key.enemy
    }
}

impl AttributeUpdate {
    /// Of its values.
    pub fn bytes(&self) -> usize {
        match &self.0 {
            Update::One(_, value) => value.len(),
            Update::Whole(table) => table.bytes(),
        }
    }
}

impl Attributes {
    /// `None` if it is not set, or if its writer's bytes are no `T`.
    pub fn get<T: Attribute>(&self, enemy: Option<ActorId>) -> Option<T> {
        self.value(Key { enemy, tag: Tag::of(T::NAME) })?.decode()
    }

    pub fn is_empty(&self) -> bool {
        self.entries().next().is_none()
    }

    /// Whether neither has changed since one was cloned from the other. It compares no values.
    pub fn is_clone_of(&self, other: &Self) -> bool {
        self.0.as_ref().map(Arc::as_ptr) == other.0.as_ref().map(Arc::as_ptr)
    }

    /// What makes any copy the same as this one.
    pub fn as_update(&self) -> AttributeUpdate {
        AttributeUpdate(Update::Whole(self.clone()))
    }

    /// Applies an update to a participant's copy, and drops it if it does not fit. Only a cheating writer causes that,
    /// and it must not end the participant's link.
    pub fn follow(&mut self, update: &AttributeUpdate) {
        self.apply(update).ok();
    }

    /// For the host's copy. An update that would take the table past its limits changes nothing.
    pub fn apply(&mut self, update: &AttributeUpdate) -> Result<(), WireError> {
        match &update.0 {
            Update::One(key, value) if self.has_room_for(*key, value) => self.insert(*key, value.clone()),
            Update::Whole(table) if fits(table.entries().count(), table.bytes()) => *self = table.clone(),
            _ => return Err(WireError::Oversized),
        }
        Ok(())
    }

    pub(crate) fn remove_enemy(&mut self, enemy: ActorId) {
        if self.entries().any(|(key, _)| key.enemy == Some(enemy)) {
            self.table_mut().retain(|key, _| key.enemy != Some(enemy));
        }
    }

    fn value(&self, key: Key) -> Option<&Value> {
        self.0.as_ref()?.get(&key)
    }

    fn entries(&self) -> impl Iterator<Item = (&Key, &Value)> {
        self.0.iter().flat_map(|table| table.iter())
    }

    fn bytes(&self) -> usize {
        self.entries().map(|(_, value)| value.len()).sum()
    }

    fn has_room_for(&self, key: Key, value: &Value) -> bool {
        let others = || self.entries().filter(|(other, _)| **other != key);
        let bytes: usize = others().map(|(_, value)| value.len()).sum();
        fits(others().count() + 1, bytes + value.len())
    }

    fn insert(&mut self, key: Key, value: Value) {
        self.table_mut().insert(key, value);
    }

    fn table_mut(&mut self) -> &mut BTreeMap<Key, Value> {
        Arc::make_mut(self.0.get_or_insert_default())
    }
}

fn fits(entries: usize, bytes: usize) -> bool {
    entries <= MAX_ENTRIES && bytes <= MAX_TABLE_BYTES
}

/// The writer's end of a table. If a value changes faster than the pace allows, only its newest state is sent.
#[derive(Default)]
pub struct AttributeWriter {
    table: Attributes,
    /// Changed since they were last sent, the earliest first.
    unsent: VecDeque<Key>,
    owes_whole: bool,
    pace: Pace,
}

impl AttributeWriter {
    /// Goes on from the table of the last writer.
    pub(crate) fn inheriting(table: Attributes) -> Self {
        Self { owes_whole: !table.is_empty(), table, ..Self::default() }
    }

    pub fn table(&self) -> &Attributes {
        &self.table
    }

    /// Sets an attribute. An unchanged value is not sent.
    pub fn write(&mut self, write: &Write) -> Result<(), ShareError> {
        let bytes = write.bytes.as_deref().map_err(|error| *error)?;
        if self.table.value(write.key).is_some_and(|old| old.0[..] == *bytes) {
            return Ok(());
        }
        let value = Value(bytes.into());
        if !self.table.has_room_for(write.key, &value) {
            return Err(ShareError::NoRoom(write.name));
        }
        let grows = self.table.value(write.key).is_some_and(|old| old.len() < value.len());
        self.table.insert(write.key, value);
        if !self.unsent.contains(&write.key) {
            self.unsent.push_back(write.key);
        } else if grows {
            // This key is queued ahead of the changes that made room for its larger value.
            // Sent alone, it would take a copy past its limit.
            self.owes_whole = true;
        }
        Ok(())
    }

    /// Call it when the copies may have missed updates. An empty table waits for its first write, so a game that has
    /// just started leaves the copies as they are until then.
    pub fn send_whole_again(&mut self) {
        self.owes_whole = true;
    }

    /// The next update, if there is one and the pace allows it.
    pub fn poll_update(&mut self, now: Time) -> Option<AttributeUpdate> {
        if self.table.is_empty() {
            return None;
        }
        let update = if self.owes_whole {
            self.table.as_update()
        } else {
            let key = *self.unsent.front()?;
            let value = self.table.value(key).expect("a key that is removed is no longer unsent");
            AttributeUpdate(Update::One(key, value.clone()))
        };
        if !self.pace.try_send(now, ONE_TABLE, update.bytes()) {
            return None;
        }
        if self.owes_whole {
            self.owes_whole = false;
            self.unsent.clear();
        } else {
            self.unsent.pop_front();
        }
        Some(update)
    }

    pub(crate) fn remove_enemy(&mut self, enemy: ActorId) {
        self.table.remove_enemy(enemy);
        self.unsent.retain(|key| key.enemy != Some(enemy));
    }
}

#[cfg(test)]
mod tests {
    use std::time::Duration;

    use super::*;

    #[derive(Debug, PartialEq, Serialize, Deserialize)]
    struct Gauge(Vec<u8>);

    impl Attribute for Gauge {
        const NAME: &'static str = "gauge";
    }

    fn gauge(enemy: u32, bytes: usize) -> Write {
        Write::new(Some(ActorId(enemy)), &Gauge(vec![7; bytes]))
    }

    #[test]
    fn a_value_that_changes_every_frame_is_sent_at_the_rate_and_ends_up_the_newest() {
        let mut writer = AttributeWriter::default();
        let mut copy = Attributes::default();
        let mut sent = 0;
        for millisecond in 0..10_100 {
            writer.write(&Write::new(None, &Gauge(u32::to_le_bytes(millisecond.min(10_000)).into()))).unwrap();
            while let Some(update) = writer.poll_update(Time(Duration::from_millis(millisecond.into()))) {
                copy.apply(&update).unwrap();
                sent += 1;
            }
        }
        assert_eq!(copy.get(None), Some(Gauge(10_000_u32.to_le_bytes().into())));
        assert!((355..=365).contains(&sent), "{sent}");
    }

    #[test]
    fn the_first_write_of_a_game_that_has_started_again_replaces_what_the_last_one_left() {
        let mut copy = Attributes::default();
        for enemy in [1, 2] {
            let mut writer = AttributeWriter::default();
            writer.send_whole_again();
            assert_eq!(writer.poll_update(Time::default()), None);
            writer.write(&gauge(enemy, 1)).unwrap();
            copy.apply(&writer.poll_update(Time::default()).unwrap()).unwrap();
            assert_eq!(&copy, writer.table());
        }
    }

    #[test]
    fn a_write_that_is_too_large_or_finds_no_room_changes_nothing() {
        let mut writer = AttributeWriter::default();
        assert_eq!(writer.write(&gauge(0, 5000)), Err(ShareError::TooLarge("gauge")));
        for enemy in 0..4 {
            writer.write(&gauge(enemy, 4000)).unwrap();
        }
        assert_eq!(writer.write(&gauge(4, 4000)), Err(ShareError::NoRoom("gauge")));
        assert_eq!(writer.table().get::<Gauge>(Some(ActorId(4))), None);
    }

    #[test]
    fn an_honest_writer_never_takes_a_copy_past_its_limits() {
        let mut writer = AttributeWriter::default();
        let mut copy = Attributes::default();
        let full = [gauge(0, 1), gauge(1, 4000), gauge(2, 4000), gauge(3, 4000), gauge(4, 4000)];
        let swap = [gauge(0, 2), gauge(1, 1), gauge(0, 4000)];
        for (second, writes) in [(0, &full[..]), (10, &swap)] {
            for write in writes {
                writer.write(write).unwrap();
            }
            while let Some(update) = writer.poll_update(Time(Duration::from_secs(second))) {
                copy.apply(&update).unwrap();
            }
        }
        assert_eq!(&copy, writer.table());
    }
}
