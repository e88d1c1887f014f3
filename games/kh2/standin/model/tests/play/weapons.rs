//! Keyblades, and the files that the game frees and moves under them.

use kh2_standin::{Command, KEYBLADES, Options, Trap};

use crate::plugin::{ANY, WEAPON, end_weapon, give_keyblade, mirror, with_friends, with_two_friends};
use crate::rig::{Inside, MOTION_CONTROLLER, Rig};

/// A game, and a clone in it that holds a Keyblade from group 5099.
fn with_own_keyblade(options: Options) -> (Rig, u64) {
    let (rig, clones) = with_friends(options, [None, None]);
    let clone = clones.borrow()[0];
    give_keyblade(&rig, clone, KEYBLADES[2]);
    (rig, clone)
}

fn unlink_by_hand(inside: &Inside, clone: u64) {
    inside.write(clone + MOTION_CONTROLLER + 0xD8, &[0; 16]);
}

fn remove_by_hand(inside: &Inside, clone: u64) {
    inside.method(inside.pointer(clone + WEAPON), 0x38);
    inside.write(clone + WEAPON, &[0; 8]);
}

#[test]
fn every_kind_of_body_can_hold_its_own_keyblade_through_a_local_change() {
    for (room, bits) in [(0, 0), (14, 0), (17, 0), (21, u64::MAX), (23, u64::MAX), (26, u64::MAX)] {
        let (rig, clones) = with_friends(Options::default().with_inferences(bits), [None, Some(0x5A)]);
        rig.visit(room);
        let status = rig.play(Command::Equip(KEYBLADES[1]));
        assert_eq!((status.player.unwrap().weapon, status.menu), (KEYBLADES[1], 0xFF));
        for (&clone, item) in clones.borrow().iter().zip([KEYBLADES[2], KEYBLADES[1]]) {
            assert_eq!(rig.body(clone).weapon, 0);
            give_keyblade(&rig, clone, item);
            rig.run(1);
            assert_eq!((rig.body(clone).weapon, rig.body(clone).weapon_hidden), (item, false));
        }
        assert_eq!(rig.play(Command::Shop).purchases, 1);
        assert_eq!((rig.play(Command::Save).saves, rig.status().items), (1, vec![]));
    }
}

#[test]
fn a_guarded_keyblade_is_ended_by_each_layout_of_the_drive_area() {
    for drive_frees_5099 in [false, true] {
        let (rig, clone) = with_own_keyblade(Options { drive_frees_5099, ..Options::default() });
        for command in [Command::Drive(1), Command::Revert, Command::Summon, Command::Dismiss] {
            rig.play(command);
            assert_eq!(rig.body(clone).weapon, 0);
            give_keyblade(&rig, clone, KEYBLADES[2]);
        }
    }
}

#[test]
fn the_player_can_take_a_keyblade_that_a_clone_loaded_first() {
    let (rig, _) = with_own_keyblade(Options::default());
    for command in [Command::Drive(4), Command::Equip(KEYBLADES[2]), Command::Revert, Command::Drive(5)] {
        rig.play(command);
    }
    assert_eq!(rig.play(Command::Attack).player.unwrap().weapon, KEYBLADES[2]);
}

#[test]
fn files_freed_or_moved_under_a_weapon() {
    for (guard, command) in [("file_free_group", Command::ChangeKeyblade), ("file_place", Command::Drive(1))] {
        let (rig, _) = with_own_keyblade(Options::default());
        rig.unhook(guard);
        rig.expect(Trap::WeaponFilesGone, |_| rig.play(command));
    }
}

#[test]
fn a_weapon_ended_on_its_old_pointers() {
    let (rig, clone) = with_own_keyblade(Options::default());
    rig.hook("file_place", move |inside, call| {
        inside.original("file_place", call);
        end_weapon(inside, clone);
        0
    });
    rig.expect(Trap::WeaponEndedOnOldPointers, |_| rig.play(Command::Drive(1)));
}

#[test]
fn an_ended_weapon_left_in_its_slot() {
    let (rig, clone) = with_own_keyblade(Options { ended_weapon_stays_in_slot: true, ..Options::default() });
    rig.expect(Trap::StalePointer, |inside| inside.call("weapon_end", &[inside.pointer(clone + WEAPON)]));
}

#[test]
fn a_swing_with_no_weapon() {
    let (rig, clones) = with_two_friends();
    let clone = clones.borrow()[0];
    end_weapon(&rig.inside(), clone);
    rig.run(1);
    rig.expect(Trap::EffectOnEmptyWeaponSlot, |_| mirror(&rig, clone, 151));
}

#[test]
fn the_weapon_of_an_enemy() {
    let rig = Rig::facing_the_pack();
    rig.expect(Trap::WeaponOfUnarmedActor, |inside| inside.call("weapon_end", &[inside.pointer(rig.enemy() + WEAPON)]));
}

#[test]
fn a_weapon_can_be_ended_by_hand() {
    let (rig, clone) = with_own_keyblade(Options::default());
    let weapon = rig.inside().pointer(clone + WEAPON);
    unlink_by_hand(&rig.inside(), clone);
    remove_by_hand(&rig.inside(), clone);
    rig.run(1);
    rig.inside().call("file_free_group", &[5099]);
    assert_eq!(rig.inside().word(weapon), 0xEFAC_CAFE);
}

#[test]
fn a_weapon_ended_by_hand_with_a_step_wrong() {
    let (rig, clone) = with_own_keyblade(Options::default());
    rig.expect(Trap::EndedWeaponStillLinked, |inside| remove_by_hand(inside, clone));

    let (rig, clone) = with_own_keyblade(Options::default());
    unlink_by_hand(&rig.inside(), clone);
    rig.expect(Trap::WeaponUnlinkedTwice, |inside| end_weapon(inside, clone));

    let (rig, clone) = with_own_keyblade(Options::default());
    unlink_by_hand(&rig.inside(), clone);
    remove_by_hand(&rig.inside(), clone);
    rig.expect(Trap::WeaponFilesGoneBeforeFree, |inside| inside.call("file_free_group", &[5099]));
}

#[test]
fn a_second_request_before_the_first_is_in() {
    let rig = Rig::new();
    let request = |inside: &Inside, item: u16| {
        inside.call("weapon_request", &[1, 0, inside.call("weapon_object", &[1, item.into()]), 5099, ANY]);
        inside.call("file_pass", &[0])
    };
    request(&rig.inside(), KEYBLADES[2]);
    assert_ne!(rig.inside().pointer(rig.inside().at(0x2A0D628)), 0);
    rig.expect(Trap::FileRequestWhileBusy, |inside| request(inside, KEYBLADES[3]));
}

#[test]
fn an_unknown_keyblade_or_kind() {
    assert_eq!(Rig::new().inside().call("weapon_object", &[7, 500]), 0);
    for arguments in [[1, 1], [1, 999], [99, 41]] {
        Rig::new().expect(Trap::UnknownWeapon, |inside| inside.call("weapon_object", &arguments));
    }
}
