//! Other mods save the game's memory as it stands, which on a guest's PC has the host's story in it.

use std::fs;
use std::path::Path;

use kh2_files::SaveFile;

use super::*;
use crate::stage::CHAPEL_SEEN;

const WORKING_SAVE: u64 = 0x9A_98B0;
const FLAGS: std::ops::Range<usize> = 0x1C90..0x1EF0;

/// The guest is in the hall, with a flag of the host's and an item of their own.
fn following() -> (Pc, Pc) {
    let mut host = Pc::new("host = true");
    let mut guest = Pc::saved_solo();
    guest.play(Command::Open(1));
    for pc in [&host, &guest] {
        pc.stand_in.game.command(Command::Truce(true));
    }
    invite(&mut host, &mut guest);
    // The mod's own autosave must be made before the guest leaves this world.
    // Otherwise the mod recognises later saves by it, and never asks which game they are of.
    until(&mut [&mut host, &mut guest], |pcs| pcs[1].has_autosave());
    host.stand_in.game.command(Command::Flag(CHAPEL_SEEN));
    host.stand_in.game.command(door_to(HALL));
    until(&mut [&mut host, &mut guest], |pcs| {
        let status = pcs[1].stand_in.game.status();
        status.settled && status.location[..2] == HALL && status.flags == [CHAPEL_SEEN]
    });
    play_on(&mut [&mut host, &mut guest]);
    (host, guest)
}

fn assert_is_their_own(status: &Status) {
    assert_eq!((&status.flags[..], &status.location[..2], &status.items[..]), (&[][..], &START[..], &[1][..]));
}

/// As a script does it, through the system's file functions.
fn write_working_save(pc: &Pc, path: &Path) {
    let mut block = vec![0; 69_568];
    assert!(pc.stand_in.native.read(pc.stand_in.native.base() + WORKING_SAVE, &mut block));
    fs::write(pc.plugin.save_guard().redirect(path).unwrap_or(path.into()), block).unwrap();
}

#[test]
fn an_autosave_in_the_container_reaches_the_co_op_copy_with_the_guests_own_story() {
    let (_host, mut guest) = following();
    guest.play(Command::Autosave);
    let mut guest = guest.restart();
    guest.stand_in.game.command(Command::Slot(99));
    assert_is_their_own(&guest.load_coop_save());
}

#[test]
fn loading_that_autosave_from_the_games_memory_leads_back_to_their_own_story() {
    let (_host, mut guest) = following();
    guest.play(Command::Autosave);
    guest.plugin.panic_key();
    until(&mut [&mut guest], |pcs| pcs[0].says("back in your own story"));
    for command in [Command::Idle, Command::Quit, Command::Slot(99), Command::Load, Command::Idle, Command::Slot(1)] {
        guest.play(command);
    }
    // This game has been to only one world, so that save is further on in all of them.
    let answer = guest.items()[0].to_owned();
    guest.plugin.pick(&answer);
    assert_is_their_own(&guest.play(Command::Save));
    assert_is_their_own(&guest.restart().load_coop_save());
}

#[test]
fn an_autosave_in_a_file_of_its_own_gets_the_guests_story_whatever_its_name() {
    let (_host, mut guest) = following();
    let game_folder = tempfile::tempdir().unwrap();
    for name in ["KH2autosave.dat", "KH2autosave2.dat", "quicksave.bin"] {
        let path = game_folder.path().join(name);
        write_working_save(&guest, &path);
        guest.frame();
        let block = fs::read(path).unwrap();
        assert!(block[FLAGS].iter().all(|&byte| byte == 0), "{name} has the host's flag");
        let save = SaveFile::parse(&block).unwrap().saves.remove(0);
        assert_eq!([save.world, save.room].map(u16::from), START);
    }
}

#[test]
fn a_crash_just_after_a_known_autosave_leaves_the_one_before_it() {
    let (_host, guest) = following();
    let game_folder = tempfile::tempdir().unwrap();
    let path = game_folder.path().join("KH2autosave.dat");
    fs::write(&path, "yesterday's").unwrap();
    write_working_save(&guest, &path);
    assert!(fs::read(path).unwrap() == b"yesterday's");
}
