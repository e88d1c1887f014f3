use std::fs;
use std::io::{Read, Write};
use std::os::unix::process::CommandExt;
use std::process::{Command, Stdio};

use coop_client::DataDir;
use kh2_setup::{Pc, SaveKind, list_saves, promote, restore};
use serde_json::Value;

use super::deck::*;
use super::save_files::*;

/// Solo at level 10, and then two evenings of co-op.
fn after_two_evenings() -> Deck {
    let deck = Deck::new();
    save(&deck.solo(ME), 10, 1);
    deck.play_coop(ME, 11, 2);
    deck.play_coop(ME, 12, 3);
    deck
}

fn id_of(deck: &Deck, kind: SaveKind, level: u8) -> String {
    let saves = list_saves(&deck.pc()).unwrap();
    saves.into_iter().find(|it| it.kind == kind && it.saves[0].level == level).unwrap().id.unwrap()
}

#[test]
fn the_list_has_the_date_kind_level_and_place_of_what_the_guard_kept() {
    let deck = after_two_evenings();
    let list = deck.run(&["save", "list"]).unwrap();
    let rows: Vec<_> = list.lines().take(4).map(|line| &line[10..]).collect();
    let expected = [
        "1970-01-01 12:00  Solo save     level 10, Garden of Assemblage",
        "1970-01-03 12:00  Co-op save    level 12, Garden of Assemblage",
        "1970-01-02 12:00  Co-op backup  level 11, Garden of Assemblage",
        "1970-01-01 12:00  Solo backup   level 10, Garden of Assemblage",
    ];
    assert_eq!(rows, expected);
    let moved = deck.home.join("Мои данные");
    fs::rename(deck.data(), &moved).unwrap();
    assert_says(&deck.run(&["save", "list"]).unwrap(), &["no backups yet"]);
    let json = deck.run(&["save", "list", "--json", "--data-dir", text(&moved)]).unwrap();
    let file = &serde_json::from_str::<Value>(&json).unwrap()["files"][2];
    assert!(
        file["kind"] == "coop_backup" && file["saves"][0]["level"] == 11 && list.contains(file["id"].as_str().unwrap())
    );
}

#[test]
fn each_change_backs_up_what_it_replaces_and_so_can_be_undone() {
    let deck = after_two_evenings();
    save(&deck.solo(ME), 30, 4);
    let message = promote(&deck.pc()).unwrap();
    assert!(fs::read(deck.solo(ME)).unwrap() == container(12));
    let undo = id_of(&deck, SaveKind::SoloBackup, 30);
    assert_says(&message, &["level 12", &undo]);
    restore(&deck.pc(), &id_of(&deck, SaveKind::CoopBackup, 11)).unwrap();
    assert_eq!(level(&deck.solo(ME)), 11);
    restore(&deck.pc(), &format!(" {}\n", undo.to_uppercase())).unwrap();
    assert!(fs::read(deck.solo(ME)).unwrap() == container(30));
    assert_eq!(tree(deck.solo(ME).parent().unwrap()).len(), 1);
}

#[test]
fn a_cut_off_solo_save_is_kept_too_and_a_missing_one_comes_back() {
    let deck = after_two_evenings();
    let id = id_of(&deck, SaveKind::SoloBackup, 10);
    write(deck.solo(ME), &container(13)[..5000]);
    restore(&deck.pc(), &id).unwrap();
    assert!(tree(&deck.data()).iter().any(|(_, bytes)| bytes.as_deref() == Some(&container(13)[..5000])));
    fs::remove_file(deck.solo(ME)).unwrap();
    restore(&deck.pc(), &id).unwrap();
    assert_eq!(level(&deck.solo(ME)), 10);
}

#[test]
fn an_unfit_source_is_named_and_nothing_is_touched() {
    let deck = after_two_evenings();
    let copy = deck.play_coop(ME, 13, 4);
    let good = container(13);
    let changed = |at: usize, byte| [&good[..at], &[byte], &good[at + 1..]].concat();
    for (bytes, words) in [
        (good[..4_000_000].into(), "cut off"),
        (b"a shopping list".into(), "no Kingdom Hearts II save"),
        (good[FIRST_SAVE..][..69_568].into(), "no Kingdom Hearts II save"),
        (changed(FIRST_SAVE + 500, 1), "slot 1 cannot be read: its checksum is wrong"),
        (changed(FIRST_SAVE + 4, 0x2A), "not from Final Mix"),
        (changed(0x1C8, 0), "no slot in it is in use"),
    ] {
        write(&copy, bytes);
        let before = tree(&deck.prefix);
        assert_says(&promote(&deck.pc()).unwrap_err().to_string(), &[words, "nothing was changed"]);
        assert!(tree(&deck.prefix) == before);
    }
    assert_says(&deck.run(&["save", "list"]).unwrap(), &["unusable, as no slot"]);
    assert_says(&deck.run(&["save", "restore", "../x"]).unwrap_err(), &["no save with the id", "save list"]);
}

#[test]
fn a_backup_that_has_rotted_outside_its_slots_is_refused() {
    let deck = after_two_evenings();
    let id = id_of(&deck, SaveKind::CoopBackup, 11);
    for (path, bytes) in tree(&deck.data().join("saves/backups")) {
        let mut bytes = bytes.unwrap();
        bytes[0x9000] ^= 1;
        write(path, bytes);
    }
    assert_says(&restore(&deck.pc(), &id).unwrap_err().to_string(), &["changed since it was backed up"]);
}

#[test]
fn a_backup_or_a_write_that_fails_leaves_the_solo_save() {
    let deck = after_two_evenings();
    fs::create_dir(coop_disk::temporary_of(&deck.solo(ME))).unwrap();
    assert_says(&promote(&deck.pc()).unwrap_err().to_string(), &["could not be replaced", "is as it was"]);
    fs::remove_dir(coop_disk::temporary_of(&deck.solo(ME))).unwrap();
    fs::remove_dir_all(deck.data().join("saves/backups")).unwrap();
    write(deck.data().join("saves/backups"), "in the way");
    assert_says(&promote(&deck.pc()).unwrap_err().to_string(), &["could not be backed up"]);
    assert_eq!(level(&deck.solo(ME)), 10);
}

#[test]
fn accounts_are_never_mixed() {
    let deck = Deck::new();
    save(&deck.solo(SIBLING), 50, 5);
    deck.play_coop(SIBLING, 51, 6);
    save(&deck.solo(ME), 10, 1);
    assert_says(&promote(&deck.pc()).unwrap_err().to_string(), &["no co-op save yet"]);
    assert_says(&deck.run(&["save", "list"]).unwrap(), &["another account's: level 51"]);
    let theirs = id_of(&deck, SaveKind::Coop, 51);
    assert_says(&restore(&deck.pc(), &theirs).unwrap(), &["The other account's"]);
    assert_eq!([ME, SIBLING].map(|account| level(&deck.solo(account))), [10, 51]);
    fs::remove_dir_all(deck.solo(SIBLING).parent().unwrap()).unwrap();
    assert_says(&restore(&deck.pc(), &theirs).unwrap_err().to_string(), &["no save folder here"]);
    assert_eq!(level(&deck.solo(ME)), 10);
}

#[test]
fn nothing_changes_while_the_game_runs_or_its_dll_has_the_data_folder() {
    let deck = after_two_evenings();
    let running = Pc { game_is_running: || true, ..deck.pc() };
    let refusals = [promote(&running), restore(&running, &id_of(&deck, SaveKind::CoopBackup, 11))];
    let _held = DataDir::open(&deck.data()).unwrap();
    for refusal in refusals.into_iter().chain([promote(&deck.pc())]) {
        assert_says(&refusal.unwrap_err().to_string(), &["is running", "Close the game"]);
    }
    assert_eq!(level(&deck.solo(ME)), 10);
}

/// Runs `meanwhile` beside a process that is named as Wine names the game.
fn beside_a_game<T>(meanwhile: impl FnOnce() -> T) -> T {
    let mut game = Command::new("cat");
    game.arg0(format!(r"Z:\игры\{EXE}")).stdin(Stdio::piped()).stdout(Stdio::piped());
    let mut game = game.spawn().unwrap();
    // Its echo shows that it has started.
    game.stdin.as_mut().unwrap().write_all(b"!").unwrap();
    game.stdout.as_mut().unwrap().read_exact(&mut [0]).unwrap();
    let result = meanwhile();
    game.wait().unwrap();
    result
}

#[test]
fn a_real_process_with_the_games_name_is_noticed() {
    let deck = after_two_evenings();
    assert_says(&beside_a_game(|| deck.run(&["save", "promote"])).unwrap_err(), &["is running"]);
    assert_eq!(level(&deck.solo(ME)), 10);
}

#[test]
#[ignore = "needs root, for a process list of its own; `cargo xtask ci` runs it"]
fn a_command_line_that_only_mentions_the_game_is_not_the_game_needs_root() {
    let deck = after_two_evenings();
    // This game is outside the list, and shows that no other on the machine matters.
    beside_a_game(|| {
        deck.run_alone(&["save", "promote", "--game", text(&deck.game.join(EXE))]).unwrap();
        assert_eq!(level(&deck.solo(ME)), 12);
        deck.run_alone(&["save", "restore", &id_of(&deck, SaveKind::SoloBackup, 10)]).unwrap();
        assert_eq!(level(&deck.solo(ME)), 10);
    });
}

#[test]
fn a_stray_file_or_folder_beside_the_save_is_no_save() {
    let deck = Deck::new();
    save(&deck.solo(ME), 10, 1);
    save(&deck.solo(ME).with_file_name("KHIIFM_WW - Copy.png"), 3, 1);
    deck.play_coop(ME, 12, 2);
    promote(&deck.pc()).unwrap();
    assert_eq!(level(&deck.solo(ME)), 12);
    assert!(list_saves(&deck.pc()).unwrap().iter().all(|it| it.saves[0].level != 3));

    fs::create_dir(deck.solo(ME).with_file_name("KHIIFM old")).unwrap();
    fs::create_dir(deck.solo(ME).with_file_name("KHIIFM.png")).unwrap();
    assert_eq!(level(&deck.play_coop(ME, 13, 3)), 13);
}

#[test]
fn promoting_goes_by_the_solo_files_name_and_by_no_date() {
    let deck = after_two_evenings();
    for name in ["KHIIFM_WW - Copy.png", "KHIIFM.png"] {
        save(&deck.data().join(format!("saves/coop/coop-c99f5f1a-{name}")), 3, 400);
    }
    promote(&deck.pc()).unwrap();
    assert_eq!(level(&deck.solo(ME)), 12);
}

#[test]
fn no_date_chooses_which_of_an_accounts_two_solo_files_is_replaced() {
    for day in [1, 400] {
        let deck = Deck::new();
        save(&deck.solo(ME), 10, 2);
        deck.play_coop(ME, 12, 3);
        let other = deck.documents().join(format!("Kingdom Hearts/Save Data/{ME}/KHIIFM_WW.png"));
        save(&other, 20, day);
        let message = promote(&deck.pc()).unwrap_err().to_string();
        assert_says(&message, &["Steam/(account)", "Save Data/(account)", "nothing was changed"]);
        assert_eq!([level(&deck.solo(ME)), level(&other)], [10, 20]);
    }
}

#[test]
fn no_date_chooses_whose_solo_save_is_replaced() {
    let deck = after_two_evenings();
    save(&deck.solo(SIBLING), 50, 5);
    deck.play_coop(SIBLING, 51, 6);
    // Without the game, nothing says who is signed in.
    let documents = Some(deck.documents());
    let data = Some(deck.data());
    let pc = Pc { documents, data, ..deck.pc() };
    fs::remove_dir_all(&deck.game).unwrap();
    assert_says(&promote(&pc).unwrap_err().to_string(), &["more than one account", "save restore"]);
    assert_eq!([ME, SIBLING].map(|account| level(&deck.solo(account))), [10, 50]);
}

#[test]
fn a_promoted_copy_is_not_offered_again_after_more_solo_play() {
    let deck = after_two_evenings();
    let store = kh2_files::SaveStore::new(&deck.data());
    assert!(store.copy_has_progress(&deck.solo(ME)));
    promote(&deck.pc()).unwrap();
    save(&deck.solo(ME), 30, 4);
    assert!(!store.copy_has_progress(&deck.solo(ME)));
}

#[test]
fn backing_up_keeps_one_copy_of_the_solo_save_and_needs_one() {
    let deck = Deck::ready();
    assert_says(&kh2_setup::back_up(&deck.pc()).unwrap_err().to_string(), &["no save to back up"]);
    save(&deck.solo(ME), 10, 1);
    for _ in 0..2 {
        kh2_setup::back_up(&deck.pc()).unwrap();
    }
    let saves = kh2_setup::list_saves(&deck.pc()).unwrap();
    let listed = Vec::from_iter(saves.iter().map(|it| (it.kind, it.saves[0].level)));
    assert_eq!(listed, [(kh2_setup::SaveKind::Solo, 10), (kh2_setup::SaveKind::SoloBackup, 10)]);
}
