//! The save guard, from one start of the game to the next.

use super::*;

#[test]
fn rejoining_arms_the_guard_and_turns_to_the_last_save() {
    let mut host = Pc::new("host = true");
    let mut guest = Pc::with_a_save_file(tempfile::tempdir().unwrap());
    guest.play(Command::Idle);
    guest.play(Command::Save);
    let solo = std::fs::read(guest.folder.path().join("KHIIFM_WW.png")).unwrap();
    guest.plugin.type_line("/rejoin".into());
    until(&mut [&mut guest], |pcs| pcs[0].says("No party was interrupted"));
    assert!(!guest.plugin.save_guard().is_armed());
    invite(&mut host, &mut guest);
    guest.stand_in.game.command(Command::Open(1));
    until(&mut [&mut host, &mut guest], |pcs| pcs[1].stand_in.game.status().items == [1]);
    save_in_company(&mut host, &mut guest);

    guest = guest.crash();
    pick(&mut [&mut host, &mut guest], 1, &["Rejoin your party"]);
    until(&mut [&mut host, &mut guest], |pcs| pcs[1].says("Load now lists your co-op saves"));
    until(&mut [&mut host, &mut guest], |pcs| pcs[1].view.hud.standing == Standing::Guest);
    assert!(guest.plugin.save_guard().is_armed());
    guest.stand_in.game.command(Command::Load);
    together(&mut [&mut host, &mut guest], 2);
    assert_eq!(guest.stand_in.game.status().items, [1]);
    save_in_company(&mut host, &mut guest);
    host.stand_in.game.command(door_to(HALL));
    until(&mut [&mut host, &mut guest], |pcs| pcs[1].stand_in.game.status().location[..2] == HALL);
    play_on(&mut [&mut host, &mut guest]);
    assert_eq!(guest.stand_in.game.status().items, [1], "the item is not given again");
    assert!(std::fs::read(guest.folder.path().join("KHIIFM_WW.png")).unwrap() == solo);
}

#[test]
fn a_crash_takes_nothing_that_was_earned_since_the_last_save() {
    let mut host = Pc::new("host = true");
    let mut guest = Pc::saved_solo();
    let solo = std::fs::read(guest.solo_file()).unwrap();
    let home = guest.stand_in.game.status();
    host.play(Command::Flag(0x1402));
    invite(&mut host, &mut guest);
    for pc in [&host, &guest] {
        pc.stand_in.game.command(Command::Truce(true));
    }
    host.stand_in.game.command(Command::Warp([5, 6, 0, 1, 1, 0]));
    let is_in_the_courtyard = |status: Status| status.settled && status.location[..2] == [5, 6];
    until(&mut [&mut host, &mut guest], |pcs| pcs.iter().all(|pc| is_in_the_courtyard(pc.stand_in.game.status())));
    host.stand_in.game.command(Command::Fight);
    // These games run faster than their link, and an enemy that dies before it is shown pays the guest nothing.
    until(&mut [&mut host, &mut guest], |pcs| pcs[1].stand_in.game.status().enemies.len() == 5);
    for pc in [&host, &guest] {
        pc.stand_in.game.command(Command::Truce(false));
        pc.stand_in.game.command(Command::Fight);
    }
    until(&mut [&mut host, &mut guest], |pcs| pcs[1].stand_in.game.status().deaths.len() == 5);
    for _ in 0..3 {
        play_on(&mut [&mut host, &mut guest]);
    }
    let earned = guest.stand_in.game.status();
    assert!(earned.experience > home.experience && earned.flags != home.flags);

    guest = guest.crash();
    until(&mut [&mut guest], |pcs| pcs[0].says("That is in slot 2 of your co-op saves"));
    guest.play(Command::Slot(2));
    let back = guest.load_coop_save();
    assert_eq!((back.experience, back.items), (earned.experience, earned.items));
    assert_eq!((back.flags, &back.location[..2]), (home.flags, &home.location[..2]), "their own story and room");
    assert!(std::fs::read(guest.solo_file()).unwrap() == solo);

    let mut guest = guest.restart();
    until(&mut [&mut guest], |pcs| pcs[0].says("You have a co-op save"));
    assert!(!guest.says("That is in slot"));
}

#[test]
fn a_save_takes_the_place_of_the_autosave_with_the_story_off_too() {
    let mut pc = Pc::with_a_save_file_and(tempfile::tempdir().unwrap(), Options::default(), "turn_off = [\"story\"]");
    pc.play(Command::Idle);
    pc.play(Command::Save);
    assert!(!pc.plugin.kh2().capabilities().has(Capability::Story));
    pc.host();
    pc.play(Command::Open(1));
    until(&mut [&mut pc], |pcs| pcs[0].has_autosave());
    pc.play(Command::Save);
    until(&mut [&mut pc], |pcs| !pcs[0].has_autosave());
}

#[test]
fn an_end_in_a_forced_fight_keeps_what_was_won_there_and_the_room_before_it() {
    let mut pc = Pc::saved_solo();
    let home = pc.stand_in.game.status();
    pc.host();
    pc.play(Command::Idle);
    pc.play(Command::Idle);
    pc.play(Command::Warp(kh2_standin::chapter::TRIAL));
    pc.stand_in.game.command(Command::Fight);
    until(&mut [&mut pc], |pcs| pcs[0].stand_in.game.status().deaths.len() == 2);
    pc.play(Command::Truce(true));
    let earned = pc.play(Command::Idle);
    assert!(earned.experience > home.experience && earned.mission.is_some());

    let mut pc = pc.restart();
    until(&mut [&mut pc], |pcs| pcs[0].says("That is in slot 2 of your co-op saves"));
    pc.play(Command::Slot(2));
    let back = pc.load_coop_save();
    assert_eq!((back.experience, &back.location[..2]), (earned.experience, &home.location[..2]));
}

#[test]
fn the_title_screen_loads_the_solo_save_unless_the_menu_turns_to_the_co_op_copy() {
    let mut pc = Pc::with_a_save_file(tempfile::tempdir().unwrap());
    pc.play(Command::Idle);
    pc.play(Command::Save);
    let solo = std::fs::read(pc.folder.path().join("KHIIFM_WW.png")).unwrap();
    pc.plugin.type_line("/host".into());
    until(&mut [&mut pc], |pcs| !pcs[0].clipboard.0.is_empty());
    pc.play(Command::Open(1));
    pc.play(Command::Save);

    for (chest, items) in [(2, vec![1]), (200, vec![1, 2])] {
        pc = pc.restart();
        pc.plugin.toggle_menu();
        pc.play(Command::Press(CROSS));
        until(&mut [&mut pc], |pcs| pcs[0].says("Load now lists your co-op saves"));
        assert_eq!(pc.play(Command::Load).items, items);
        pc.play(Command::Open(chest));
        assert_eq!(pc.play(Command::Save).saves, 1);
    }
    pc = pc.restart();
    let loaded = pc.play(Command::Load);
    assert!(loaded.settled && loaded.items.is_empty() && !pc.plugin.save_guard().is_armed());
    pc.plugin.toggle_menu();
    pc.frame();
    assert_eq!(pc.items()[0], "Host a party");
    assert!(std::fs::read(pc.folder.path().join("KHIIFM_WW.png")).unwrap() == solo);
}
