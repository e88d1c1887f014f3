//! The pool of status records, and their ties to the save.

use std::ops::RangeInclusive;

use crate::layout::global::{STATUS_FREE, STATUS_FREE_COUNT};
use crate::layout::{actor, block, character, save, status};
use crate::objects::{Kind, Object};
use crate::{Game, Trap, functions};

const POOL_RECORDS: u64 = 80;
const SHARED_KEYS: RangeInclusive<i32> = 1..=15;
const NO_KEY: i32 = -1;
const SORA_KEY: i32 = 1;
const ROXAS_KEY: i32 = 14;

/// The published Keyblades and abilities stand in for the item table.
pub(crate) const KEYBLADES: [u16; 5] = [41, 42, 43, 73, 500];
const ABILITIES: [u16; 9] = [0, 82, 94, 98, 138, 162, 415, 416, 564];
const ABILITY_COUNT: u64 = 80;
const EQUIPPED: u16 = 0x8000;
const LEVELS: RangeInclusive<u8> = 1..=99;
const MOST_SLOTS: u8 = 8;

impl Game {
    pub(crate) fn write_status_pool(&self) {
        for index in 0..POOL_RECORDS {
            self.status_init(self.pool_record(index));
            self.set_global(STATUS_FREE.nth(index), index as i32);
        }
        self.set_global(STATUS_FREE_COUNT, POOL_RECORDS as i32);
    }

    fn pool_record(&self, index: u64) -> u64 {
        self.address(block::STATUS_POOL) + index * status::SIZE
    }

    pub(crate) fn pool_index(&self, record: u64) -> Option<u64> {
        let offset = record.checked_sub(self.pool_record(0))?;
        Some(offset / status::SIZE).filter(|&index| index < POOL_RECORDS && offset.is_multiple_of(status::SIZE))
    }

    pub(crate) fn saved_character(&self, index: u64) -> u64 {
        self.address(block::SAVE) + save::CHARACTERS + index * character::SIZE
    }

    pub(crate) fn acquire_status(&self, actor: u64, object: &Object) -> u64 {
        let key = i32::from(object.status_key);
        let record = self.share_status(key).unwrap_or_else(|| self.new_status(key, object));
        self.set(record, status::OWNER, self.get(actor, actor::HANDLE));
        record
    }

    fn share_status(&self, key: i32) -> Option<u64> {
        if !SHARED_KEYS.contains(&key) {
            return None;
        }
        let record = (0..POOL_RECORDS)
            .map(|index| self.pool_record(index))
            .find(|&record| self.get(record, status::KEY) == key && self.get(record, status::REFERENCES) > 0)?;
        self.change(record, status::REFERENCES, |count| count.saturating_add(1));
        self.commit_status(record);
        Some(record)
    }

    fn new_status(&self, key: i32, object: &Object) -> u64 {
        let free = self.global(STATUS_FREE_COUNT);
        if free <= 0 {
            self.trap(Trap::StatusPoolExhausted, format_args!("no status record is left for {}", object.model));
        }
        self.set_global(STATUS_FREE_COUNT, free - 1);
        let record = self.pool_record(u64::from(self.global(STATUS_FREE.nth(free as u64 - 1)) as u32));
        self.call(functions::STATUS_INIT, &[record]);
        self.set(record, status::KEY, key);
        self.set(record, status::REFERENCES, 1);
        if object.kind.is_enemy() {
            let hp = (object.base_hp * self.scene.borrow().hp_percentage + 99) / 100;
            self.set(record, status::VALUE, hp);
            self.set(record, status::MAX, hp);
            return record;
        }
        let character = self.saved_character(if key == ROXAS_KEY { 0 } else { key as u64 - 1 });
        self.set(record, status::CHARACTER, self.handle(character));
        self.call(functions::STATUS_BUILD, &[record, character]);
        if object.kind == Kind::Player {
            let block = self.address(block::SAVE);
            self.set(record, status::SAVED_DRIVE, self.handle(save::DRIVE.of(block)));
            self.set(record, status::DRIVE, self.get(block, save::DRIVE));
        } else {
            // A stand-in rule, so that a knocked-out party member need not be modelled.
            self.set(record, status::FLOOR, 1);
        }
        record
    }

    pub(crate) fn status_init(&self, record: u64) {
        self.fill(record, status::SIZE, 0);
        self.set(record, status::KEY, NO_KEY);
    }

    pub(crate) fn status_build(&self, record: u64, character: u64) {
        let character = if character == 0 { self.follow(record, status::CHARACTER) } else { character };
        if let Some(flaw) = self.character_flaw(character, self.get(record, status::KEY)) {
            self.trap(Trap::InvalidCharacterRecord, format_args!("the character record at {character:#x} has {flaw}"));
        }
        self.set(record, status::VALUE, self.get(character, character::HP).into());
        self.set(record, status::MAX, self.get(character, character::HP_MAX).into());
        self.set(record, status::MP, self.get(character, character::MP).into());
        self.set(record, status::MP_MAX, self.get(character, character::MP_MAX).into());
    }

    fn character_flaw(&self, character: u64, key: i32) -> Option<&'static str> {
        let ability = |index| self.get(character, character::ABILITIES.nth(index)) & !EQUIPPED;
        if !LEVELS.contains(&self.get(character, character::LEVEL)) {
            Some("a level outside 1 to 99")
        } else if self.get(character, character::HP) == 0 || self.get(character, character::HP_MAX) == 0 {
            Some("no HP")
        } else if self.get(character, character::SLOT_COUNTS).iter().any(|&count| count > MOST_SLOTS) {
            Some("too many equipment slots")
        } else if [SORA_KEY, ROXAS_KEY].contains(&key) && !KEYBLADES.contains(&self.get(character, character::WEAPON)) {
            Some("a weapon that is no Keyblade")
        } else if (0..ABILITY_COUNT).any(|index| !ABILITIES.contains(&ability(index))) {
            Some("an unknown ability")
        } else {
            None
        }
    }

    pub(crate) fn commit_status(&self, record: u64) {
        let character = self.follow(record, status::CHARACTER);
        if character != 0 {
            self.set(character, character::HP, self.get(record, status::VALUE) as u8);
            self.set(character, character::MP, self.get(record, status::MP) as u8);
        }
        let drive = self.follow(record, status::SAVED_DRIVE);
        if drive != 0 {
            self.write(drive, &self.get(record, status::DRIVE));
        }
    }

    pub(crate) fn check_status(&self, record: u64, user: &str) {
        if self.pool_index(record).is_some() && self.get(record, status::REFERENCES) <= 0 {
            self.trap(Trap::StalePointer, format_args!("{user} met the freed status record {record:#x}"));
        }
    }

    pub(crate) fn status_release(&self, record: u64) {
        self.check_status(record, "status_release");
        self.commit_status(record);
        if self.change(record, status::REFERENCES, |count| count.saturating_sub(1)) > 0 {
            return;
        }
        let Some(index) = self.pool_index(record) else {
            self.trap(Trap::PrivateStatusFreed, format_args!("{record:#x} would be returned to the pool"));
        };
        let free = self.global(STATUS_FREE_COUNT);
        self.set_global(STATUS_FREE.nth(u64::from(free as u32)), index as i32);
        self.set_global(STATUS_FREE_COUNT, free + 1);
        self.set(record, status::KEY, NO_KEY);
    }

    /// Whether a change to this actor's record reaches nobody else, and not the save.
    pub(crate) fn status_is_own(&self, actor: u64) -> bool {
        let record = self.get(actor, actor::STATUS);
        let block = self.address(block::SAVE);
        let in_save = |link| (block..block + save::SIZE as u64).contains(&self.follow(record, link));
        let shared = self.actors().into_iter().any(|other| other != actor && self.get(other, actor::STATUS) == record);
        !shared && !in_save(status::CHARACTER) && !in_save(status::SAVED_DRIVE)
    }
}
