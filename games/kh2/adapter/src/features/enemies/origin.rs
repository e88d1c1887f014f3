//! What a spawn key says: which record of the room an enemy came from.

use coop_client::{Blob, SpawnKey};

use crate::bodies::Tracked;
use crate::game::memory::Memory;
use crate::game::object::{ObjectRow, ObjectType};
use crate::game::spawn::{Pack, Record};

#[derive(Clone, Copy)]
pub(super) struct Origin {
    pack: u16,
    serial: u16,
    /// The battle level can differ between PCs, so the first owner's HP stays with the enemy.
    pub(super) base_hp: u32,
}

impl Origin {
    pub(super) fn of(memory: Memory, enemy: &Tracked) -> Self {
        let pack = enemy.actor.group(memory).as_pack(memory).map_or(0, |pack| pack.id(memory));
        Self { pack, serial: enemy.record.serial(memory), base_hp: enemy.base_hp }
    }

    pub(super) fn read(key: SpawnKey) -> Option<Self> {
        let [a, b, c, d, base_hp @ ..] = <[u8; 8]>::try_from(key.bytes()).ok()?;
        let pack = u16::from_le_bytes([a, b]);
        let serial = u16::from_le_bytes([c, d]);
        Some(Self { pack, serial, base_hp: u32::from_le_bytes(base_hp) })
    }

    pub(super) fn key(self) -> SpawnKey {
        let [a, b] = self.pack.to_le_bytes();
        let [c, d] = self.serial.to_le_bytes();
        let [e, f, g, h] = self.base_hp.to_le_bytes();
        Blob::new([a, b, c, d, e, f, g, h])
    }

    /// An object that this room does not spawn has no record, so no id from a peer ever reaches the game.
    pub(super) fn record(self, memory: Memory, object: u32) -> Option<(Pack, Record)> {
        let mut packs = Pack::all(memory).filter(|pack| pack.id(memory) == self.pack);
        let found = packs.find_map(|pack| Some((pack, pack.record(memory, self.serial, object)?)))?;
        let is_ordinary = ObjectRow::find(memory, object)?.object_type(memory) == Some(ObjectType::OrdinaryEnemy);
        is_ordinary.then_some(found)
    }
}
