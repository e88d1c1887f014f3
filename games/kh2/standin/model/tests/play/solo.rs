//! Play that fires no trap.

use std::cell::{Cell, RefCell};
use std::rc::Rc;

use kh2_standin::{CALL_SITES, Command, FUNCTIONS, IMAGE_SIZE, Machine, Native, Options, TIMESTAMP};
use kh2_standin_openkh::built_package;

use crate::rig::{CROSS, GARDEN_FIGHT, GROUP, MOTION_CONTROLLER, POSITION, RECORD, Rig, START, START_ROOM};

#[test]
fn the_image_identifies_the_build() {
    let rig = Rig::new();
    let inside = rig.inside();
    let header = inside.at(u32::from_le_bytes(inside.read(inside.at(0x3C))).into());
    assert_eq!(inside.read(header + 8), TIMESTAMP.to_le_bytes());
    assert_eq!(inside.read(header + 0x50), IMAGE_SIZE.to_le_bytes());
    assert_eq!(inside.read(inside.at(0x156770)), [0x0F, 0xB6, 0x05, 0x41, 0x10, 0x5C, 0x00, 0xC3]);
    assert_eq!(inside.read(inside.at(0x9A98B0)), *b"KH2J");
    assert_ne!(Native::new(1, built_package()).base(), Native::new(2, built_package()).base());
    assert!(FUNCTIONS.is_sorted_by(|a, b| a.rva < b.rva));
}

#[test]
fn a_whole_playthrough_works_in_every_order() {
    for rig in Rig::in_every_order() {
        assert_eq!(rig.status().location, START_ROOM);
        assert_eq!(rig.travel(Command::Door(0)).location, [5, 6, 0, 1, 1, 0]);
        assert_eq!(rig.run(2).enemies, []);

        rig.game.command(Command::Fight);
        let mut deaths = rig.until(|status| status.deaths.len() == 5).deaths;
        deaths.sort_unstable();
        assert_eq!(deaths, [11, 12, 13, 14, 18]);
        assert_eq!(rig.travel(Command::Door(0)).location, [4, 0x1A, 0, 0, 0, 0]);
        assert_eq!(rig.travel(Command::Door(0)).location, START_ROOM);

        assert_eq!(rig.warp(GARDEN_FIGHT).player.unwrap().position, [-1050.0, 552.0, 0.0]);
        rig.game.command(Command::Fight);
        let won = rig.until(|status| status.deaths.len() == 11);
        assert_eq!((won.drops, won.experience), (11, 110));
        assert!(won.player.unwrap().hp >= 30);

        let saved = rig.play(Command::Save);
        assert_eq!((saved.saves, saved.menu), (1, 0xFF));
        assert_eq!(rig.native.save().unwrap().len(), 7_073_032);

        let over = rig.play(Command::Hurt(999));
        assert_eq!((over.game_over, over.menu, over.player), (true, 0x08, None));
        let continued = rig.travel(Command::Press(CROSS));
        assert_eq!((continued.location, continued.game_over), (GARDEN_FIGHT, false));
        assert_eq!(continued.player.unwrap().hp, 60);
    }
}

#[test]
fn a_new_process_continues_from_the_save() {
    let rig = Rig::new();
    rig.play(Command::Hurt(7));
    assert_eq!(rig.play(Command::Save).saved_hp, 53);
    let native = Native::new(9, built_package());
    native.write_save(&rig.native.save().unwrap());
    assert_eq!(Rig::on(native.clone(), native, Options::default(), 60).status().player.unwrap().hp, 53);
}

#[test]
fn menus_and_commands_work_in_every_order() {
    for rig in Rig::in_every_order() {
        assert_eq!(rig.play(Command::ChangeKeyblade).keyblade_changes, 1);
        for kind in [2, 4, 0x48, 0x49, 0x51] {
            rig.play(Command::Pick(kind));
        }
        assert_eq!(rig.status().commands_run, [2, 4, 0x48, 0x49, 0x51]);
        let [x, _, z] = rig.play(Command::WalkTo([300.0, 200.0])).player.unwrap().position;
        assert!((x - 300.0).hypot(z - 200.0) <= 2.0);

        rig.warp(GARDEN_FIGHT);
        rig.run(1);
        let paused = rig.play(Command::Press(START));
        assert_eq!(paused.menu, 0x08);
        assert_eq!(rig.run(1).enemies, paused.enemies);
        assert_eq!(rig.play(Command::Press(START)).menu, 0xFF);
    }
}

#[test]
fn special_rooms_have_their_own_parties() {
    let rig = Rig::new();
    let boss = rig.warp([4, 0x21, 0, 0, 0, 0]);
    assert_eq!((boss.others.len(), boss.enemies[0].object, boss.enemies[0].hp), (0, 81, 1500));
    assert_eq!(rig.inside().read(rig.inside().at(0x2A11404)), [2]);
    assert_eq!(rig.warp([0x0A, 0, 0, 0, 0, 0]).player.unwrap().object, 0x28A);
}

#[test]
fn a_load_takes_about_48_frames_and_can_be_held() {
    let rig = Rig::new();
    let before = rig.status().frames;
    assert!((46..=52).contains(&(rig.warp(START_ROOM).frames - before)));
    rig.hook("room_ready", |_, call| u64::from(!CALL_SITES.contains(&call.from)));
    let held = rig.play(Command::Warp(START_ROOM));
    assert!(!held.settled && held.frames_held > 100);
    rig.unhook("room_ready");
    assert!(rig.run(1).settled);
}

#[test]
fn a_refused_door_keeps_asking() {
    let rig = Rig::new();
    let callers = Rc::new(RefCell::new(Vec::new()));
    let seen = callers.clone();
    rig.hook("request_room", move |_, call| {
        seen.borrow_mut().push(call.from);
        0
    });
    assert_eq!(rig.play(Command::Door(0)).location, START_ROOM);
    assert!(callers.borrow().len() > 60 && callers.borrow().iter().all(|&from| from == 0x3FFD5A));
}

#[test]
fn a_pack_hurts_slowly_and_not_at_all_without_brains() {
    let rig = Rig::new();
    rig.warp(GARDEN_FIGHT);
    let hp = rig.run(20).player.unwrap().hp;
    assert!((30..=48).contains(&hp), "{hp}");
    rig.hook("enemy_brain", |_, _| 0);
    let still = rig.run(2);
    let later = rig.run(10);
    assert_eq!((later.player.unwrap().hp, later.brain_ticks), (still.player.unwrap().hp, still.brain_ticks));
}

#[test]
fn a_mirrored_swing_hits_but_a_mirrored_shot_does_not() {
    for (index, hp) in [(0, 57), (4, 60)] {
        let rig = Rig::facing_the_pack();
        let enemy = rig.status().enemies[index].address;
        rig.hook("enemy_brain", |_, _| 0);
        rig.hook("friend_update", |_, _| 0);
        rig.game.command(Command::Truce(false));
        let inside = rig.inside();
        inside.write(enemy + POSITION, &inside.read::<12>(rig.player() + POSITION));
        inside.call("set_motion", &[enemy + MOTION_CONTROLLER, 151]);
        rig.hook("chain_motion", |_, _| 1);
        assert_eq!(rig.run(1).player.unwrap().hp, hp);
    }
}

#[test]
fn the_game_takes_back_a_motion_that_is_not_defended() {
    let rig = Rig::new();
    rig.inside().call("set_motion", &[rig.player() + MOTION_CONTROLLER, 2]);
    assert_eq!(rig.until(|_| true).player.unwrap().motion, 0);
}

#[test]
fn an_address_is_reused_and_the_budget_refuses() {
    let rig = Rig::facing_the_pack();
    let inside = rig.inside();
    let gone = rig.enemy();
    let spawn = [inside.pointer(gone + RECORD), inside.pointer(gone + GROUP), inside.block(&[0; 16])];
    rig.hook("group_emit", |_, _| 0);
    inside.dismiss(gone);
    assert_eq!(rig.run(1).deaths, []);
    assert_eq!((inside.call("actor_is_live", &[gone]), inside.read(gone)), (0, 0xEFAC_CAFE_u32.to_le_bytes()));
    assert_eq!(inside.call("spawn_record_at", &spawn), gone);
    let admitted = (0..20).filter(|_| inside.call("spawn_record_at", &spawn) != 0).count();
    assert_eq!(admitted, (120 - 4 * 8 - 2 * 12) / 8);
}

#[test]
fn an_enemy_keeps_the_target_that_it_is_given() {
    let rig = Rig::facing_the_pack();
    let inside = rig.inside();
    let donald = rig.status().others[0].address;
    assert_eq!(rig.status().enemies[0].target, rig.player());
    inside.write(rig.enemy() + 0xBF8, &inside.read::<4>(donald + 4));
    assert_eq!(rig.run(1).enemies[0].target, donald);
}

#[test]
fn a_plugin_can_blank_the_pad_and_show_a_message() {
    let rig = Rig::new();
    let seen = Rc::new(Cell::new(0));
    let buttons = seen.clone();
    rig.hook("input_collect", move |inside, call| {
        inside.original("input_collect", call);
        buttons.set(u16::from_le_bytes(inside.read(call.int[0] + 0x18)));
        inside.write(call.int[0] + 0x18, &[0, 0, 0x80, 0x80, 0x80, 0x80]);
        0
    });
    rig.game.set_keyboard_pad(START, [1.0, 0.0]);
    rig.inside().call("info_bar", &[rig.inside().block(&[0x35, 0xA2, 1, 0x47, 0])]);
    let status = rig.play(Command::Hold(CROSS));
    assert_eq!((seen.get(), status.menu, status.player.unwrap().position), (START | CROSS, 0xFF, [0.0; 3]));
    assert_eq!(status.messages, ["Hi Z"]);
}
