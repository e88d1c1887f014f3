//! Clones in the companions' places, and what happens with each guard taken away.

use kh2_standin::{Command, Trap};

use crate::plugin::{PAD, ROXAS, SORA, give_private_status, guard_clones};
use crate::rig::{CROSS, GARDEN_FIGHT, MEMBER_OBJECTS, MOTION_CONTROLLER, Rig, START_ROOM};

/// Turns Donald and Goofy into a Sora and a Roxas, with every guard that a clone needs.
fn with_clones(rig: Rig) -> Rig {
    rig.hook("resolve_members", |inside, call| {
        inside.original("resolve_members", call);
        inside.write(inside.at(MEMBER_OBJECTS), &[SORA, 0, ROXAS, 0, SORA, 0]);
        0
    });
    guard_clones(&rig);
    rig.warp(START_ROOM);
    rig.run(1);
    rig
}

fn guarded() -> Rig {
    with_clones(Rig::new())
}

fn clone_of(rig: &Rig, object: u8) -> u64 {
    rig.status().others.iter().find(|other| other.object == u32::from(object)).unwrap().address
}

#[test]
fn guarded_clones_last_a_playthrough_in_every_order() {
    for rig in Rig::in_every_order().map(with_clones) {
        rig.warp(GARDEN_FIGHT);
        for object in [SORA, ROXAS] {
            give_private_status(&rig.inside(), clone_of(&rig, object), 0x4000_0000);
        }
        rig.inside().call("add_stat", &[clone_of(&rig, SORA), -50_i64 as u64]);
        let status = rig.status();
        assert!(status.others.iter().all(|clone| clone.private_status));
        assert_eq!(status.player.unwrap().hp, 60);

        rig.game.command(Command::Fight);
        let hp = rig.until(|status| status.deaths.len() == 6).player.unwrap().hp;
        assert_eq!(i32::from(rig.travel(Command::Door(0)).saved_hp), hp);
        assert!(rig.play(Command::Hurt(999)).game_over);
        assert_eq!(rig.travel(Command::Press(CROSS)).others.len(), 2);
    }
}

#[test]
fn an_extra_sora_is_safe_before_the_player_and_not_after() {
    for before in [true, false] {
        let rig = guarded();
        rig.unhook("resolve_members");
        rig.hook("spawn_record", move |inside, call| {
            let wanted = inside.read(call.int[0]) == 0x236_u32.to_le_bytes();
            let extra = |now: bool| (wanted && now).then(|| inside.spawn(SORA.into()));
            extra(before);
            let actor = inside.original("spawn_record", call);
            extra(!before);
            actor
        });
        if before {
            rig.warp(START_ROOM);
            assert_eq!(rig.run(1).others.len(), 3);
        } else {
            rig.expect(Trap::CloneBuiltLast, |_| rig.warp(START_ROOM));
        }
    }
}

#[test]
fn a_clone_built_in_mid_room() {
    Rig::new().expect(Trap::CloneBuiltLast, |inside| inside.spawn(SORA.into()));
}

#[test]
fn a_clone_in_a_friend_slot() {
    let rig = guarded();
    let clone = clone_of(&rig, SORA);
    rig.expect(Trap::CloneInFriendSlot, |inside| inside.write(inside.at(0x2A239B0), &clone.to_le_bytes()));
}

#[test]
fn a_clone_on_the_shared_pad() {
    let rig = guarded();
    let clone = clone_of(&rig, SORA);
    rig.expect(Trap::CloneOnSharedPad, |inside| inside.write(clone + PAD, &inside.at(0xBF31A0).to_le_bytes()));
}

#[test]
fn a_clone_that_runs_the_menu() {
    let rig = guarded();
    rig.expect(Trap::CloneRanMenu, |_| rig.unhook("command_menu_tick"));
}

#[test]
fn a_clone_that_runs_a_command() {
    let rig = guarded();
    let clone = clone_of(&rig, SORA);
    rig.expect(Trap::CloneRanCommand, |inside| inside.call("command_run", &[clone, inside.block(&[1, 0, 2, 0])]));
}

#[test]
fn a_clone_that_follows_the_stick() {
    let rig = guarded();
    rig.unhook("player_move");
    rig.run(1);
    rig.expect(Trap::CloneMovedOnCommand, |_| rig.play(Command::WalkTo([500.0, 0.0])));
}

#[test]
fn a_change_to_a_shared_or_saved_record() {
    for object in [SORA, ROXAS] {
        let rig = guarded();
        let clone = clone_of(&rig, object);
        rig.expect(Trap::CloneChangedSharedStatus, |inside| inside.call("add_stat", &[clone, -1_i64 as u64]));
    }
}

#[test]
fn an_unguarded_removal() {
    let rig = guarded();
    rig.unhook("player_removed");
    rig.expect(Trap::PlayerGlobalsNulled, |_| rig.warp(START_ROOM));

    let rig = guarded();
    rig.unhook("player_dispose");
    rig.expect(Trap::PlayerGlobalsNulled, |inside| inside.dismiss(clone_of(&rig, SORA)));
}

#[test]
fn the_main_menu_with_a_clone_in_a_companions_seat() {
    let rig = guarded();
    rig.expect(Trap::PlayerInCompanionSeat, |_| rig.play(Command::ChangeKeyblade));
}

#[test]
fn a_command_that_rebuilds_the_party() {
    for (kind, undo) in [(4, Command::Revert), (0x48, Command::Dismiss), (0x51, Command::Idle)] {
        let rig = guarded();
        rig.hook("command_state", |_, _| 5);
        assert_eq!(rig.play(Command::Pick(kind)).commands_greyed, [kind]);
        rig.unhook("command_state");
        rig.expect(Trap::CompanionIsPlayerClass, |_| [rig.play(Command::Pick(kind)), rig.play(undo)]);
    }
}

#[test]
fn a_mirrored_item_or_cast() {
    for (motion, trap) in [(9, Trap::ItemWithoutRecord), (56, Trap::CastWithoutRecord)] {
        let rig = guarded();
        rig.inside().call("set_motion", &[clone_of(&rig, SORA) + MOTION_CONTROLLER, motion]);
        rig.expect(trap, |_| rig.hook("chain_motion", |_, _| 1));
    }
}

#[test]
fn magic_on_roxas() {
    let rig = guarded();
    let controller = clone_of(&rig, ROXAS) + MOTION_CONTROLLER;
    assert_eq!(rig.inside().call("find_motion", &[controller, 56]) as i32, -1);
    rig.expect(Trap::MissingMotion, |inside| inside.call("set_motion", &[controller, 56]));
}

#[test]
fn a_private_record_with_one_reference() {
    let rig = guarded();
    give_private_status(&rig.inside(), clone_of(&rig, SORA), 1);
    rig.expect(Trap::PrivateStatusFreed, |_| rig.warp(START_ROOM));
}
