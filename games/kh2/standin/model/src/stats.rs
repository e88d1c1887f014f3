//! The pool of status records, and their ties to the save.

use std::ops::RangeInclusive;

use crate::items::{ABILITY, ACCESSORY, ARMOUR, KEYBLADE};
use crate::layout::global::{STATUS_FREE, STATUS_FREE_COUNT};
use crate::layout::{actor, block, character, save, status};
use crate::memory::Field;
use crate::objects::{Kind, Object, WARDEN};
use crate::{Game, Trap, boss, functions};

const POOL_RECORDS: u64 = 80;
const SHARED_KEYS: RangeInclusive<i32> = 1..=15;
const NO_KEY: i32 = -1;
const SORA_KEY: i32 = 1;
const ROXAS_KEY: i32 = 14;

const ABILITY_COUNT: u64 = 80;
const EQUIPPED: u16 = 0x8000;
const SECOND_CHANCE: u16 = 415;
const ONCE_MORE: u16 = 416;
const LEVELS: RangeInclusive<u8> = 1..=99;
const MOST_SLOTS: u8 = 8;

pub(crate) fn write_pool(game: &Game) {
    for index in 0..POOL_RECORDS {
        status_init(game, pool_record(game, index));
        game.set_global(STATUS_FREE.nth(index), index as i32);
    }
    game.set_global(STATUS_FREE_COUNT, POOL_RECORDS as i32);
}

fn pool_record(game: &Game, index: u64) -> u64 {
    game.address(block::STATUS_POOL) + index * status::SIZE
}

pub(crate) fn pool_index(game: &Game, record: u64) -> Option<u64> {
    let offset = record.checked_sub(pool_record(game, 0))?;
    Some(offset / status::SIZE).filter(|&index| index < POOL_RECORDS && offset.is_multiple_of(status::SIZE))
}

/// The address of the value, maximum and floor of a record's channel.
pub(crate) fn channel(game: &Game, record: u64, index: i32) -> u64 {
    if !(0..status::CHANNELS).contains(&index) {
        game.trap(Trap::Fault, format_args!("channel {index} is outside the status record"));
    }
    record + index as u64 * status::CHANNEL_SIZE
}

pub(crate) fn saved_character(game: &Game, index: u64) -> u64 {
    game.address(block::SAVE) + save::CHARACTERS + index * character::SIZE
}

pub(crate) fn acquire_status(game: &Game, actor: u64, object: &Object) -> u64 {
    let key = i32::from(object.status_key);
    let record = share_status(game, key).unwrap_or_else(|| new_status(game, key, object));
    game.set(record, status::OWNER, game.get(actor, actor::HANDLE));
    record
}

fn share_status(game: &Game, key: i32) -> Option<u64> {
    if !SHARED_KEYS.contains(&key) {
        return None;
    }
    let record = (0..POOL_RECORDS)
        .map(|index| pool_record(game, index))
        .find(|&record| game.get(record, status::KEY) == key && game.get(record, status::REFERENCES) > 0)?;
    game.change(record, status::REFERENCES, |count| count.saturating_add(1));
    commit_status(game, record);
    Some(record)
}

fn new_status(game: &Game, key: i32, object: &Object) -> u64 {
    let free = game.global(STATUS_FREE_COUNT);
    if free <= 0 {
        game.trap(Trap::StatusPoolExhausted, format_args!("no status record is left for {}", object.model));
    }
    game.set_global(STATUS_FREE_COUNT, free - 1);
    let record = pool_record(game, u64::from(game.global(STATUS_FREE.nth(free as u64 - 1)) as u32));
    game.call(functions::STATUS_INIT, &[record]);
    game.set(record, status::KEY, key);
    game.set(record, status::REFERENCES, 1);
    if object.id == WARDEN {
        game.boss.reset();
        let part = channel(game, record, boss::PART);
        game.set(part, status::VALUE, boss::PART_HP);
        game.set(part, status::MAX, boss::PART_HP);
    }
    if object.kind.is_enemy() || object.kind == Kind::Prop {
        let hp = (object.base_hp * game.rooms.hp_percentage() + 99) / 100;
        game.set(record, status::VALUE, hp);
        game.set(record, status::MAX, hp);
        return record;
    }
    let character = saved_character(game, if key == ROXAS_KEY { 0 } else { key as u64 - 1 });
    game.set(record, status::CHARACTER, game.handle(character));
    game.call(functions::STATUS_BUILD, &[record, character]);
    if object.kind == Kind::Player {
        let block = game.address(block::SAVE);
        game.set(record, status::SAVED_DRIVE, game.handle(save::DRIVE.of(block)));
        game.set(record, status::DRIVE, game.get(block, save::DRIVE));
    } else {
        // A stand-in rule, so that a knocked-out party member need not be modelled.
        game.set(record, status::FLOOR, 1);
    }
    record
}

pub(crate) fn status_init(game: &Game, record: u64) {
    game.fill(record, status::SIZE, 0);
    game.set(record, status::KEY, NO_KEY);
}

pub(crate) fn status_build(game: &Game, record: u64, character: u64) {
    let character = if character == 0 { game.follow(record, status::CHARACTER) } else { character };
    if let Some(flaw) = character_flaw(game, character, game.get(record, status::KEY)) {
        game.trap(Trap::InvalidCharacterRecord, format_args!("the character record at {character:#x} has {flaw}"));
    }
    game.set(record, status::VALUE, game.get(character, character::HP).into());
    game.set(record, status::MAX, game.get(character, character::HP_MAX).into());
    game.set(record, status::MP, game.get(character, character::MP).into());
    game.set(record, status::MP_MAX, game.get(character, character::MP_MAX).into());
    build_defences(game, record, character);
}

/// That defence is only the boosts used is a stand-in choice.
fn build_defences(game: &Game, record: u64, character: u64) {
    let bit_for = |ability: u16, bit: u32| {
        let mut abilities = (0..ABILITY_COUNT).map(|index| game.get(character, character::ABILITIES.nth(index)));
        if abilities.any(|it| it == ability | EQUIPPED) { bit } else { 0 }
    };
    game.set(record, status::DEFENCE, game.get(character, character::DEFENCE_BOOSTS).into());
    game.set(record, status::SECOND_CHANCE_WORD, bit_for(SECOND_CHANCE, status::SECOND_CHANCE));
    game.set(record, status::ONCE_MORE_WORD, bit_for(ONCE_MORE, status::ONCE_MORE));
}

/// They take the last two of Sora's ability slots.
pub(crate) fn set_abilities(game: &Game, second_chance: bool, once_more: bool) {
    let sora = saved_character(game, 0);
    for (slot, (ability, has)) in (ABILITY_COUNT - 2..).zip([(SECOND_CHANCE, second_chance), (ONCE_MORE, once_more)]) {
        game.set(sora, character::ABILITIES.nth(slot), if has { ability | EQUIPPED } else { 0 });
    }
    rebuild_players_defences(game);
}

pub(crate) fn set_defence(game: &Game, defence: u8) {
    game.set(saved_character(game, 0), character::DEFENCE_BOOSTS, defence);
    rebuild_players_defences(game);
}

fn rebuild_players_defences(game: &Game) {
    let player = game.players.local();
    if player != 0 {
        build_defences(game, game.get(player, actor::STATUS), saved_character(game, 0));
    }
}

fn character_flaw(game: &Game, character: u64, key: i32) -> Option<&'static str> {
    let holds_a_keyblade = game.items.is_keyblade(game, game.get(character, character::WEAPON).into());
    let has_only = |kind: u8, first: Field<u16>, count: u64| {
        let mut ids = (0..count).map(|index| game.get(character, first.nth(index)));
        let flag = if kind == ABILITY { EQUIPPED } else { 0 };
        ids.all(|id| id == 0 || game.items.item_is(game, (id & !flag).into(), kind))
    };
    if !LEVELS.contains(&game.get(character, character::LEVEL)) {
        Some("a level outside 1 to 99")
    } else if game.get(character, character::HP) == 0 || game.get(character, character::HP_MAX) == 0 {
        Some("no HP")
    } else if game.get(character, character::SLOT_COUNTS).iter().any(|&count| count > MOST_SLOTS) {
        Some("too many equipment slots")
    } else if [SORA_KEY, ROXAS_KEY].contains(&key) && !holds_a_keyblade {
        Some("a weapon that is no Keyblade")
    } else if !has_only(KEYBLADE, character::SECOND_WEAPON, 1) {
        Some("a second weapon that is no Keyblade")
    } else if !has_only(ARMOUR, character::ARMOUR, MOST_SLOTS.into()) {
        Some("armour that is none")
    } else if !has_only(ACCESSORY, character::ACCESSORIES, MOST_SLOTS.into()) {
        Some("an accessory that is none")
    } else if !has_only(ABILITY, character::ABILITIES, ABILITY_COUNT) {
        Some("an unknown ability")
    } else {
        None
    }
}

pub(crate) fn commit_status(game: &Game, record: u64) {
    let character = game.follow(record, status::CHARACTER);
    if character != 0 {
        game.set(character, character::HP, game.get(record, status::VALUE) as u8);
        game.set(character, character::MP, game.get(record, status::MP) as u8);
    }
    let drive = game.follow(record, status::SAVED_DRIVE);
    if drive != 0 {
        game.write(drive, &game.get(record, status::DRIVE));
    }
}

pub(crate) fn check_status(game: &Game, record: u64, user: &str) {
    if pool_index(game, record).is_some() && game.get(record, status::REFERENCES) <= 0 {
        game.trap(Trap::StalePointer, format_args!("{user} met the freed status record {record:#x}"));
    }
}

pub(crate) fn status_release(game: &Game, record: u64) {
    check_status(game, record, "status_release");
    commit_status(game, record);
    if game.change(record, status::REFERENCES, |count| count.saturating_sub(1)) > 0 {
        return;
    }
    let Some(index) = pool_index(game, record) else {
        game.trap(Trap::PrivateStatusFreed, format_args!("{record:#x} would be returned to the pool"));
    };
    let free = game.global(STATUS_FREE_COUNT);
    game.set_global(STATUS_FREE.nth(u64::from(free as u32)), index as i32);
    game.set_global(STATUS_FREE_COUNT, free + 1);
    game.set(record, status::KEY, NO_KEY);
}

/// Whether a change to this actor's record reaches nobody else, and not the save.
pub(crate) fn status_is_own(game: &Game, actor: u64) -> bool {
    let record = game.get(actor, actor::STATUS);
    let block = game.address(block::SAVE);
    let in_save = |link| (block..block + save::SIZE as u64).contains(&game.follow(record, link));
    let shared = game.actors.list(game).any(|other| other != actor && game.get(other, actor::STATUS) == record);
    !shared && !in_save(status::CHARACTER) && !in_save(status::SAVED_DRIVE)
}

pub(crate) fn status_refresh(game: &Game, record: u64, form: u32) {
    check_status(game, record, "status_refresh");
    game.set(record, status::FORM_RECORD, game.ptr_to_handle(game.forms.form_record(game, form)));
}

pub(crate) fn add_mp(game: &Game, record: u64, amount: i32) {
    check_status(game, record, "add_mp");
    let most = game.get(record, status::MP_MAX);
    game.change(record, status::MP, |mp| mp.saturating_add(amount).min(most).max(0));
}
