//! Flags, cutscenes, chests, Steam and the title screen, and the mistakes that they allow.

use kh2_standin::{Command, Native, Options, STEAM_USER, Trap};

use crate::rig::{CROSS, Inside, Rig, START, START_ROOM};

const SAVE_CONTAINER: u64 = 0x79CB10;
const THRONE_DOOR: Command = Command::Door(3);

fn take(inside: &Inside, row: u64) -> u64 {
    inside.call("chest_take", &[inside.pointer(inside.at(0x2A0F7A0)) + 4 + 0xC * row])
}

fn skip(inside: &Inside) -> u64 {
    inside.call("cutscene_skip", &[])
}

fn swap_container(inside: &Inside) {
    let container = inside.call("save_open", &[inside.call("game_new", &[0x178]), 0x10FC0, 100, 0]);
    inside.write(inside.at(SAVE_CONTAINER), &container.to_le_bytes());
}

#[test]
fn a_cutscene_that_begins_with_a_load_plays_once_however_it_ends() {
    for (scenes_end_in_place, loads) in [(false, 3), (true, 2)] {
        let rig = Rig::with(Options { scenes_end_in_place, ..Options::default() }, 30);
        assert_eq!(rig.travel(THRONE_DOOR).location, [5, 3, 0, 0, 0, 51]);
        assert_eq!((rig.run(1).in_cutscene, rig.inside().read(rig.inside().at(0xB65578))), (true, *b"throne\0"));
        let after = rig.run(7);
        assert_eq!((after.in_cutscene, after.flags, after.loads, after.steam_writes), (false, vec![0x1401], loads, 4));
        rig.travel(Command::Door(0));
        assert_eq!((rig.travel(THRONE_DOOR).location[5], rig.run(1).cutscenes.len()), (0, 1));
    }
}

#[test]
fn walking_into_a_story_area_starts_a_cutscene_whose_flag_changes_another_room() {
    let rig = Rig::new();
    rig.travel(Command::Door(5));
    rig.hook("group_fire", |_, _| 0);
    assert!(!rig.play(Command::WalkTo([0.0, 600.0])).in_cutscene);
    rig.unhook("group_fire");
    assert!(rig.run(1).in_cutscene);
    skip(&rig.inside());
    assert_eq!(
        (rig.run(1).flags, rig.inside().read(rig.inside().at(0x9A98B0 + 0x1C90 + 5 * 0x20))),
        (vec![0x1402], [4])
    );
    rig.travel(Command::Door(0));
    assert_eq!(rig.travel(Command::Door(2)).location, [5, 2, 0, 1, 1, 0]);
}

#[test]
fn a_set_piece_of_ordinary_enemies_is_a_forced_fight() {
    let rig = Rig::new();
    assert_eq!(rig.travel(Command::Door(4)).enemies.len(), 2);
    assert_eq!(rig.inside().read(rig.inside().at(0x2A11404)), [2]);
}

#[test]
fn a_chest_gives_once_and_a_copied_bit_shows_at_the_next_load_and_gives_nothing() {
    let rig = Rig::new();
    rig.play(Command::Open(1));
    rig.inside().write(rig.inside().at(0x9A98B0 + 0x23AC + 25), &[1]);
    assert_eq!(rig.play(Command::Open(1)).closed_chests, [2, 200]);
    let after = rig.warp(START_ROOM);
    assert_eq!((after.closed_chests, after.items), (vec![2], vec![1]));
}

#[test]
fn continue_may_take_a_chest_back() {
    for (continue_rewinds, items) in [(false, vec![1]), (true, vec![])] {
        let rig = Rig::with(Options { continue_rewinds, ..Options::default() }, 30);
        rig.play(Command::Open(1));
        rig.play(Command::Hurt(999));
        assert_eq!(rig.travel(Command::Press(CROSS)).items, items);
    }
}

#[test]
fn a_save_loads_from_the_title_screen_and_from_game_over() {
    for way_out in [Command::Quit, Command::Hurt(999)] {
        let rig = Rig::new();
        rig.travel(Command::Door(1));
        rig.play(Command::Save);
        rig.play(Command::Open(411));
        rig.travel(Command::Door(0));
        assert_eq!(rig.play(way_out.clone()).title, way_out == Command::Quit);
        let loaded = rig.travel(Command::Load);
        assert_eq!((loaded.location, loaded.items), ([5, 1, 99, 0, 1, 0], vec![]));
    }
}

#[test]
fn steam_hears_through_the_table_of_the_interface_that_the_game_already_has() {
    let rig = Rig::new();
    let inside = rig.inside();
    let stats = rig.game.find_steam_interface(STEAM_USER, b"STEAMUSERSTATS_INTERFACE_VERSION012");
    inside.write(inside.pointer(stats) + 0x38, &Native::IDLE_FUNCTION.to_le_bytes());
    assert_eq!(rig.play(Command::Flag(0x1401)).steam_writes, 3);
}

#[test]
fn two_chest_windows_too_close() {
    Rig::new().expect(Trap::ChestWindowsJammed, |inside| [take(inside, 1), take(inside, 2)]);
}

#[test]
fn a_chest_under_a_menu() {
    let rig = Rig::new();
    rig.play(Command::Press(START));
    rig.expect(Trap::ChestOutsideField, |inside| take(inside, 1));
}

#[test]
fn a_treasure_that_is_not_in_the_table() {
    Rig::new().expect(Trap::UnknownTreasure, |inside| inside.call("chest_take", &[inside.block(&[0; 0xC])]));
}

#[test]
fn a_skip_too_early_or_twice() {
    Rig::new().expect(Trap::SkipTooEarly, skip);
    for seconds in [0, 1] {
        let rig = Rig::new();
        rig.travel(THRONE_DOOR);
        rig.until(|status| !status.cutscenes.is_empty());
        rig.run(seconds);
        rig.expect(Trap::SkipTooEarly, |inside| (0..=seconds).map(|_| skip(inside)).sum::<u64>());
    }
}

#[test]
fn a_save_edited_after_its_checksum() {
    let rig = Rig::new();
    rig.hook("save_put", |inside, call| {
        inside.write(call.int[1] + 0xC, &[9]);
        inside.original("save_put", call)
    });
    rig.expect(Trap::SaveChecksum, |_| rig.play(Command::Save));
}

#[test]
fn a_container_swapped_anywhere_but_at_the_title_screen() {
    let rig = Rig::new();
    rig.play(Command::Save);
    rig.play(Command::Quit);
    swap_container(&rig.inside());
    rig.travel(Command::Load);
    rig.expect(Trap::ContainerSwappedInPlay, swap_container);
}

#[test]
fn a_save_into_the_last_empty_slot_of_a_swapped_container() {
    let rig = Rig::new();
    for slot in 1..=98 {
        rig.play(Command::Slot(slot));
        rig.play(Command::Save);
    }
    rig.play(Command::Quit);
    swap_container(&rig.inside());
    rig.travel(Command::Load);
    rig.play(Command::Slot(99));
    rig.expect(Trap::LastEmptySlot, |_| rig.play(Command::Save));
}
