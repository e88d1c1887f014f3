//! What a spawn key says: which record of the room an enemy came from, if any.

use coop_client::{Blob, SpawnKey};

use crate::bodies::{Class, Tracked};
use crate::game::memory::Memory;
use crate::game::object::{ObjectRow, ObjectType};
use crate::game::spawn::{Group, Record};

const ROAMS: u8 = 1;
const HAS_RECORD: u8 = 2;

#[derive(Clone, Copy)]
pub(super) struct Origin {
    group: u16,
    /// Of its record. `None` if a script has made it.
    pub(super) serial: Option<u16>,
    /// The battle level can differ between PCs, so the first owner's HP stays with the enemy.
    pub(super) base_hp: u32,
    pub(super) roams: bool,
}

/// How to make a mirror.
#[derive(Clone, Copy)]
pub(super) enum Source {
    Record(Group, Record),
    /// As a script would.
    Factory,
}

impl Origin {
    pub(super) fn of(memory: Memory, enemy: &Tracked) -> Self {
        Self {
            group: enemy.actor.group(memory).id(memory),
            serial: enemy.record.map(|record| record.serial(memory)),
            base_hp: enemy.base_hp,
            roams: enemy.class == Class::Roaming,
        }
    }

    pub(super) fn read(key: SpawnKey) -> Option<Self> {
        let [flags, a, b, c, d, base_hp @ ..] = <[u8; 9]>::try_from(key.bytes()).ok()?;
        Some(Self {
            group: u16::from_le_bytes([a, b]),
            serial: (flags & HAS_RECORD != 0).then_some(u16::from_le_bytes([c, d])),
            base_hp: u32::from_le_bytes(base_hp),
            roams: flags & ROAMS != 0,
        })
    }

    pub(super) fn key(self) -> SpawnKey {
        let flags = ROAMS * u8::from(self.roams) + HAS_RECORD * u8::from(self.serial.is_some());
        let [a, b] = self.group.to_le_bytes();
        let [c, d] = self.serial.unwrap_or(0).to_le_bytes();
        let [e, f, g, h] = self.base_hp.to_le_bytes();
        Blob::new([flags, a, b, c, d, e, f, g, h])
    }

    /// `None` for an object that this game lacks, or that is not safe to make in the middle of a room.
    pub(super) fn source(self, memory: Memory, object: u32) -> Option<Source> {
        let object_type = ObjectRow::find(memory, object)?.object_type(memory)?;
        let is_enemy = matches!(object_type, ObjectType::OrdinaryEnemy | ObjectType::Boss);
        if !is_enemy && object_type != ObjectType::Other {
            return None;
        }
        let mut groups =
            Group::all(memory).filter(|it| it.id(memory) == self.group && it.is_pack(memory) == self.roams);
        let record = groups.find_map(|group| Some(Source::Record(group, group.record(memory, self.serial?, object)?)));
        record.or((!self.roams).then_some(Source::Factory))
    }
}
