//! A status record: an actor's HP, MP and Drive.

use coop_client::Health;

use super::actor::{self, Actor};
use super::build::Symbol;
use super::handle::pointer_type;
use super::memory::{CloneSlot, Field, Global, Handle, Memory, own};

const POOL: Symbol = Symbol::StatusPool;
const POOL_RECORDS: u64 = 80;
const FREE_RECORDS: Global<i32> = Global::at(Symbol::FreeStatusRecords);

pub(super) const SIZE: usize = 0x278;
/// Now, and the maximum.
const HP: Field<[i32; 2]> = Field::at(0);
/// HP is the first of these, and an enemy's parts are the others. Each is now, the maximum and the floor.
const CHANNELS: Field<[[i32; 3]; CHANNEL_COUNT]> = Field::at(0);
pub(crate) const CHANNEL_COUNT: usize = 32;
const CHANNEL_SIZE: u64 = 12;
const HP_FLOOR: Field<i32> = Field::at(8);
const MP: Field<[i32; 2]> = Field::at(0x180);
/// The fill of the current bar, whole bars, and their maximum.
const DRIVE: Field<[u8; 3]> = Field::at(0x1B0);
/// What is left of a form or a summon.
const FORM_GAUGE: Field<f32> = Field::at(0x1B4);
const ABILITIES: Field<[u32; 2]> = Field::at(0x1DC);
const SECOND_CHANCE: u32 = 1 << 31;
const ONCE_MORE: u32 = 1;
const CHARACTER: Field<Handle> = Field::at(0x250);
const FORM: Field<Handle> = Field::at(0x254);
const KEY: Field<i32> = Field::at(0x260);
const SORA_KEY: i32 = 1;
const USERS: Field<i32> = Field::at(0x264);
/// So many that no teardown returns a record of ours to the game's pool.
const ENDLESS_USERS: i32 = 0x4000_0000;
const OWNER: Field<Handle> = Field::at(0x268);
const SAVED_DRIVE: Field<Handle> = Field::at(0x26C);

/// Among the stats that `AddStat` changes.
pub(crate) const HP_STAT: i32 = 0;

/// The game does not notice when they run out.
pub(crate) fn free_records(memory: Memory) -> i32 {
    memory.global(FREE_RECORDS)
}

/// An actor's HP, or that of one of its parts.
#[derive(Clone, Copy, Debug, Default, PartialEq, serde::Serialize, serde::Deserialize)]
pub(crate) struct Channel {
    pub(crate) now: i32,
    pub(crate) max: i32,
    /// No hit takes it lower. Scripts move it between a boss's phases.
    pub(crate) floor: i32,
}

pointer_type!(Status);

impl Status {
    pub(crate) fn is_in_pool(self, memory: Memory) -> bool {
        let offset = self.0.offset_in(memory.find(POOL), POOL_RECORDS * SIZE as u64);
        offset.is_some_and(|offset| offset.is_multiple_of(SIZE as u64))
    }

    pub(crate) fn hp(self, memory: Memory) -> Health {
        health(memory.get(self.0, HP))
    }

    pub(crate) fn is_null(self) -> bool {
        self.0.is_null()
    }

    pub(crate) fn owner(self, memory: Memory) -> Actor {
        Actor(memory.decode(memory.get(self.0, OWNER)))
    }

    pub(crate) fn channels(self, memory: Memory) -> [Channel; CHANNEL_COUNT] {
        memory.get(self.0, CHANNELS).map(|[now, max, floor]| Channel { now, max, floor })
    }

    /// For a part. It changes the numbers and nothing else.
    pub(crate) fn write_part(self, memory: Memory, index: u8, part: Channel) {
        if (1..CHANNEL_COUNT).contains(&index.into()) {
            let max = part.max.max(1);
            let values = [part.now.clamp(0, max), max, part.floor.clamp(0, max)];
            memory.set(self.0, Field::at(CHANNEL_SIZE * u64::from(index)), values);
        }
    }

    pub(crate) fn floor(self, memory: Memory) -> u32 {
        memory.get(self.0, HP_FLOOR).max(0) as u32
    }

    pub(crate) fn write_floor(self, memory: Memory, floor: u32) {
        memory.set(self.0, HP_FLOOR, stored(floor, 0));
    }

    /// The most damage that leaves it above its floor.
    pub(crate) fn survivable_damage(self, memory: Memory) -> u32 {
        self.hp(memory).now.saturating_sub(self.floor(memory) + 1)
    }

    pub(crate) fn has_second_chance(self, memory: Memory) -> bool {
        memory.get(self.0, ABILITIES)[0] & SECOND_CHANCE != 0
    }

    pub(crate) fn has_once_more(self, memory: Memory) -> bool {
        memory.get(self.0, ABILITIES)[1] & ONCE_MORE != 0
    }

    pub(crate) fn mp(self, memory: Memory) -> Health {
        health(memory.get(self.0, MP))
    }

    /// In hundredths of a bar.
    pub(crate) fn drive(self, memory: Memory) -> Health {
        let [fill, bars, max_bars] = memory.get(self.0, DRIVE).map(u32::from);
        Health { now: bars * 100 + fill, max: max_bars * 100 }
    }

    /// It changes the number and nothing else: no death can come of it.
    pub(crate) fn write_hp(self, memory: Memory, hp: Health) {
        memory.set(self.0, HP, [stored(hp.now, 1), stored(hp.max, 1)]);
    }

    /// A gauge divides by the maximum.
    pub(crate) fn write_mp(self, memory: Memory, mp: Health) {
        memory.set(self.0, MP, [stored(mp.now, 0), stored(mp.max, 1)]);
    }

    /// The game then ends the form or the summon in its own way.
    pub(crate) fn empty_form_gauge(self, memory: Memory) {
        memory.set(self.0, FORM_GAUGE, 0.0);
    }

    pub(crate) fn users(self, memory: Memory) -> i32 {
        memory.get(self.0, USERS)
    }

    /// Makes it `actor`'s record.
    pub(crate) fn give_to(self, memory: Memory, actor: Actor) {
        memory.set(self.0, OWNER, actor.handle(memory));
        memory.set(actor.0, actor::STATUS, self.0);
    }

    /// A record in our own memory, all zero.
    pub(crate) fn blank(memory: Memory, slot: CloneSlot) -> Self {
        let status = slot.part(memory, own::STATUS);
        memory.set(status, Field::at(0), [0_u8; SIZE]);
        Self(status)
    }

    /// Binds a record of ours to a character record of ours, and to nothing in the save.
    pub(crate) fn bind(self, memory: Memory, character: Handle) {
        memory.set(self.0, USERS, ENDLESS_USERS);
        memory.set(self.0, KEY, SORA_KEY);
        memory.set(self.0, CHARACTER, character);
        // With either of these set, a commit would write the local save.
        memory.set(self.0, FORM, Handle::NULL);
        memory.set(self.0, SAVED_DRIVE, Handle::NULL);
    }
}

fn health(values: [i32; 2]) -> Health {
    let [now, max] = values.map(|value| value.max(0) as u32);
    Health { now, max }
}

fn stored(value: u32, least: u32) -> i32 {
    value.clamp(least, i32::MAX as u32) as i32
}
