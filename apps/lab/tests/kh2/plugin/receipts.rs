//! A chest's item counts as stored only once a whole file on disk has it.

use std::fs;

use super::*;

/// Both have the item of a chest, and neither has saved since.
fn with_an_unsaved_item() -> (Pc, Pc) {
    let mut host = Pc::new("host = true");
    let mut guest = Pc::saved_solo();
    invite(&mut host, &mut guest);
    save_in_company(&mut host, &mut guest);
    guest.stand_in.game.command(Command::Open(1));
    until(&mut [&mut host, &mut guest], |pcs| pcs[1].stand_in.game.status().items == [1]);
    (host, guest)
}

#[test]
fn a_save_that_reaches_no_file_is_reported_and_its_item_comes_again() {
    let (mut host, mut guest) = with_an_unsaved_item();
    let nowhere = guest.folder.path().join("lost");
    guest.stand_in.native.keep_save_at(move || nowhere.clone());
    save_in_company(&mut host, &mut guest);
    assert!(guest.says("was not saved"), "{:?}", guest.view.feed);

    guest = crash_and_return(&mut host, guest);
    host.stand_in.game.command(door_to(HALL));
    until(&mut [&mut host, &mut guest], |pcs| pcs[1].stand_in.game.status().items == [1]);
}

#[test]
fn a_save_that_is_cut_off_leaves_the_one_before_it() {
    let (mut host, mut guest) = with_an_unsaved_item();
    let before = fs::read(guest.coop_file()).unwrap();
    write_a_save(&mut host, &mut guest);
    let written = guest.plugin.save_guard().redirect(&guest.solo_file()).unwrap();
    fs::File::options().write(true).open(written).unwrap().set_len(100_000).unwrap();
    guest.play(Command::Idle);
    assert!(guest.says("was not saved") && guest.says("cut off"), "{:?}", guest.view.feed);
    assert!(fs::read(guest.coop_file()).unwrap() == before);
}

#[test]
fn a_disk_that_takes_no_more_is_named_and_the_next_save_stores_all() {
    let (mut host, mut guest) = with_an_unsaved_item();
    let before = fs::read(guest.coop_file()).unwrap();
    let obstacle = coop_disk::temporary_of(&guest.coop_file());
    fs::create_dir(&obstacle).unwrap();
    save_in_company(&mut host, &mut guest);
    assert!(guest.says("was not saved") && guest.says("disk has room"), "{:?}", guest.view.feed);
    assert!(fs::read(guest.coop_file()).unwrap() == before);

    fs::remove_dir(obstacle).unwrap();
    save_in_company(&mut host, &mut guest);
    assert_eq!(guest.restart().load_coop_save().items, [1]);
}

#[test]
fn loading_a_failed_save_from_the_games_memory_is_no_receipt() {
    let (mut host, mut guest) = with_an_unsaved_item();
    let nowhere = guest.folder.path().join("lost");
    guest.stand_in.native.keep_save_at(move || nowhere.clone());
    save_in_company(&mut host, &mut guest);
    for command in [Command::Quit, Command::Load, Command::Idle] {
        guest.stand_in.game.command(command);
        play_on(&mut [&mut host, &mut guest]);
    }
    guest = crash_and_return(&mut host, guest);
    host.stand_in.game.command(door_to(HALL));
    until(&mut [&mut host, &mut guest], |pcs| pcs[1].stand_in.game.status().items == [1]);
}
