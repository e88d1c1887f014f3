//! Drive Forms, Limits and summons, used beside clones.

use kh2_standin::{Command, Options, Trap};

use crate::plugin::{file_entries, mirror, with_friends, with_two_friends};
use crate::rig::{CROSS, GARDEN_FIGHT, Inside, POSITION, Rig};

const EVERYBODY: [u32; 4] = [0x54, 0x54, 0x5C, 0x5D];

fn play_limit_motion(inside: &Inside, actor: u64) {
    let entry = file_entries(inside).into_iter().find(|&entry| inside.text(entry + 4).starts_with("limit/"));
    inside.call("limit_motion", &[0, inside.pointer(entry.unwrap() + 0x60), inside.block(&[0; 0x30]), actor, 252]);
}

#[test]
fn each_form_takes_its_companions_through_a_door_and_gives_them_back() {
    let forms: [(u8, u32, &[u32]); 4] =
        [(1, 0x55, &[0x5C]), (2, 0x56, &[0x5D]), (3, 0x95D, &[0x5C, 0x5D]), (4, 0x57, &[])];
    for (form, object, companions) in forms {
        let (rig, _) = with_two_friends();
        rig.visit(0);
        rig.game.command(Command::Drive(form));
        let changed = rig.until(|status| status.form == form).frames;
        let arrived = rig.until(|status| status.player.as_ref().unwrap().object == object).frames;
        assert!((40..=41).contains(&(arrived - changed)));
        rig.travel(Command::Door(0));
        assert_eq!((rig.run(1).player.unwrap().object, &rig.company()[2..]), (object, companions));
        assert_eq!((rig.play(Command::Revert).player.unwrap().object, rig.company()), (0x54, EVERYBODY.into()));
    }
}

#[test]
fn the_old_body_may_stay_listed() {
    for old_body_stays in [false, true] {
        let rig = Rig::with(Options { old_body_stays, ..Options::default() }, 60);
        let old = rig.player();
        rig.play(Command::Drive(3));
        assert_eq!(
            (rig.inside().call("actor_is_live", &[old]) != 0, rig.company()),
            (old_body_stays, vec![0x5C, 0x5D])
        );
        assert_eq!(rig.visit(14).form, 0);
    }
}

#[test]
fn a_form_and_a_summon_run_out_and_end_at_game_over() {
    for command in [Command::Drive(5), Command::Summon] {
        let (rig, _) = with_two_friends();
        rig.play(command.clone());
        assert_eq!(rig.company(), [0x54, 0x54]);
        rig.run(30);
        assert_eq!(rig.company(), EVERYBODY);
        rig.play(command);
        rig.play(Command::Hurt(999));
        let status = rig.travel(Command::Press(CROSS));
        assert_eq!((status.form, status.summon_out, rig.company()), (0, false, EVERYBODY.into()));
    }
}

#[test]
fn every_power_works_in_a_fight_in_every_order() {
    for rig in Rig::in_every_order() {
        rig.warp(GARDEN_FIGHT);
        for command in [Command::Drive(4), Command::Revert, Command::Summon, Command::Dismiss, Command::Limit] {
            rig.play(command);
        }
        let status = rig.run(1);
        assert_eq!(
            (status.summons, status.limits, status.limit_running, rig.company()),
            (1, 1, false, vec![0x5C, 0x5D])
        );
    }
}

#[test]
fn a_room_entered_in_a_form_with_no_second_refresh() {
    let (rig, _) = with_two_friends();
    rig.unhook("player_refresh_method");
    rig.play(Command::Drive(1));
    rig.expect(Trap::FormLinkLost, |_| rig.visit(0));
}

#[test]
fn a_form_that_does_not_exist() {
    let rig = Rig::new();
    rig.expect(Trap::UnknownForm, |_| rig.play(Command::Drive(7)));
}

#[test]
fn the_arrival_motion_leaves_a_shine_on_a_plain_clone() {
    let (rig, clones) = with_two_friends();
    let clone = clones.borrow()[0];
    mirror(&rig, clone, 53);
    rig.run(10);
    assert_eq!(rig.body(clone).effects, 12);
}

#[test]
fn a_third_companion_sent_away() {
    let rig = Rig::new();
    rig.play(Command::Drive(4));
    rig.expect(Trap::ReturnListOverrun, |inside| inside.call("member_send_away", &[1]));
}

#[test]
fn a_mirrored_swing_of_a_companion_who_is_leaving() {
    let rig = Rig::new();
    let goofy = rig.status().others[1].address;
    rig.game.command(Command::Drive(1));
    rig.until(|status| status.form == 1);
    rig.expect(Trap::AttackWithoutOwner, |_| mirror(&rig, goofy, 181));
}

#[test]
fn a_limit_borrows_a_motion_and_protects_its_user() {
    let (rig, _) = with_two_friends();
    let inside = rig.inside();
    rig.game.command(Command::Limit);
    let player = rig.until(|status| status.limit_running).player.unwrap();
    assert_eq!((player.motion, inside.read::<1>(player.address + 0x126)[0] & 1), (252, 1));
    assert_ne!(inside.pointer(player.address + 0x2B8), 0);
    let after = rig.until(|status| !status.limit_running).player.unwrap();
    assert_eq!((after.motion, after.swings, inside.pointer(player.address + 0x2B8)), (0, 1, 0));
    assert_eq!(rig.company(), EVERYBODY);
}

#[test]
fn a_hook_that_drops_the_limits_result() {
    let rig = Rig::new();
    rig.hook("limit_motion", |inside, call| {
        inside.original("limit_motion", call);
        0
    });
    rig.expect(Trap::ResultDropped, |_| rig.play(Command::Limit));
}

#[test]
fn a_replayed_limit_is_safe_only_with_its_attack_refused() {
    let (rig, clones) = with_friends(Options::default(), [None, None]);
    rig.warp(GARDEN_FIGHT);
    rig.until(|status| status.enemies.len() == 6);
    rig.hook("enemy_brain", |_, _| 0);
    let clone = clones.borrow()[0];
    let replay = |inside: &Inside| {
        inside.write(clone + POSITION, &inside.read::<12>(rig.enemy() + POSITION));
        play_limit_motion(inside, clone);
    };
    replay(&rig.inside());
    rig.run(2);
    assert_eq!(rig.body(clone).swings, 1);
    rig.unhook("can_hit");
    rig.expect(Trap::LimitAttackWithoutLimit, replay);
}

#[test]
fn a_borrowed_motion_whose_file_goes() {
    let (rig, clones) = with_two_friends();
    play_limit_motion(&rig.inside(), clones.borrow()[0]);
    rig.expect(Trap::MotionFileMoved, |_| rig.play(Command::Drive(1)));
}

#[test]
fn a_summon_comes_through_a_door_and_an_unguarded_clone_dismisses_it() {
    let (rig, _) = with_two_friends();
    rig.visit(0);
    assert!(rig.play(Command::Summon).summon_out);
    rig.game.command(Command::Door(0));
    assert!(!rig.until(|status| status.player.is_none()).summon_out);
    assert_eq!((rig.until(|status| status.settled).summon_out, rig.company()), (true, vec![0x54, 0x54]));
    rig.run(1);
    rig.expect(Trap::CloneDismissedSummon, |_| rig.unhook("player_tick"));
}
