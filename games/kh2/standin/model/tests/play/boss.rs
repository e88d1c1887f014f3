//! The boss's moves, and the rules for hits on it and by it.

use kh2_standin::chapter::{BOLT_REACTION, DAZE_REACTION, LAIR};
use kh2_standin::{BossMove, Command, Options, Reaction, Status};

use crate::plugin::with_two_friends;
use crate::rig::Rig;

const KEYBLADE: u32 = 1;
const FINISHER: u32 = 8;

fn hp(status: Status) -> i32 {
    status.player.unwrap().hp
}

fn in_the_lair() -> (Rig, u64) {
    let rig = Rig::new();
    let boss = rig.face_the_boss();
    (rig, boss)
}

#[test]
fn guards_stop_native_hits_but_no_strike() {
    for (stance, guarded) in [(Command::Idle, 0), (Command::Guard, 2), (Command::Reflect, 2)] {
        let (rig, _) = in_the_lair();
        rig.play(stance);
        for order in [BossMove::Projectile, BossMove::Slam, BossMove::Strike(7)] {
            rig.play(Command::Boss(order));
        }
        let end = rig.status();
        assert_eq!((end.guarded, end.hits_taken, end.script_attacks.len()), (guarded, 3 - guarded, 0));
        assert_eq!(hp(end), 49 + 2 * guarded as i32);
    }
}

#[test]
fn defence_comes_off_a_hit() {
    let (rig, _) = in_the_lair();
    rig.game.command(Command::Defence(4));
    assert_eq!(hp(rig.play(Command::Boss(BossMove::Strike(10)))), 54);
}

#[test]
fn second_chance_saves_a_player_above_one_hp() {
    let (rig, _) = in_the_lair();
    rig.game.command(Command::Abilities { second_chance: true, once_more: false });
    assert_eq!(hp(rig.play(Command::Boss(BossMove::Strike(200)))), 1);
    let end = rig.play(Command::Boss(BossMove::Strike(200)));
    assert_eq!((end.second_chances, end.mickeys), (1, 1));
}

#[test]
fn once_more_saves_only_a_player_who_was_reeling() {
    let (rig, _) = in_the_lair();
    rig.game.command(Command::Abilities { second_chance: false, once_more: true });
    rig.game.command(Command::Boss(BossMove::Strike(1)));
    assert_eq!(hp(rig.play(Command::Boss(BossMove::Strike(200)))), 1);
    assert_eq!(rig.play(Command::Boss(BossMove::Strike(200))).mickeys, 1);
}

#[test]
fn a_limit_protects_from_a_strike_unless_the_handler_does_not_look() {
    for (strikes_ignore_protection, left) in [(false, 60), (true, 50)] {
        let rig = Rig::with(Options { strikes_ignore_protection, ..Options::default() }, 60);
        rig.face_the_boss();
        rig.game.command(Command::Limit);
        rig.until(|status| status.limit_running);
        assert_eq!(rig.inside().call("player_protected", &[0, rig.player()]), 1);
        assert_eq!(hp(rig.play(Command::Boss(BossMove::Strike(10)))), left);
    }
}

#[test]
fn only_a_finisher_kills_and_the_floor_starts_the_second_phase() {
    let (rig, _) = in_the_lair();
    rig.game.command(Command::Finishers(false));
    rig.game.command(Command::Fight);
    let turned = rig.until(|status| status.boss.as_ref().unwrap().faded);
    let boss = turned.boss.unwrap();
    assert_eq!((boss.phase, boss.floor, boss.part_hp, boss.hidden_parts, boss.staggers), (2, 0, 0, 2, 0));
    assert_eq!((turned.room_parts_hidden, turned.lights), (vec![3], 1));
    assert_eq!(rig.run(40).boss.unwrap().body.hp, 1);
    rig.game.command(Command::Finishers(true));
    let slain = rig.until(|status| status.deaths == [71]);
    assert_eq!((slain.room_parts_hidden, slain.lights, slain.script_effects), (vec![], 0, vec![]));
}

#[test]
fn a_bare_stat_change_stops_at_the_floor_and_runs_no_callback() {
    let (rig, boss) = in_the_lair();
    rig.inside().call("add_stat", &[boss, -9999_i64 as u64, 0, 0]);
    let boss = rig.status().boss.unwrap();
    assert_eq!((boss.body.hp, boss.phase, boss.revenge), (900, 1, 0.0));
}

#[test]
fn a_clones_played_hit_is_a_whole_hit() {
    let (rig, clones) = with_two_friends();
    let boss = rig.face_the_boss();
    let clone = clones.borrow()[0];
    rig.inside().strike(clone, KEYBLADE, boss);
    rig.inside().strike(clone, FINISHER, boss);
    let prop = rig.status().props[0].address;
    rig.inside().strike(clone, KEYBLADE, prop);
    let end = rig.status();
    assert_eq!(end.last_boss_blow.map(|blow| (blow.attacker, blow.finisher)), Some((clone, true)));
    assert_eq!((end.boss.as_ref().unwrap().revenge, end.boss.unwrap().staggers, end.prop_hits), (40.0, 1, 1));
}

#[test]
fn a_grab_holds_the_player_under_a_shot_and_lets_go() {
    for grab_motion_outlasts_idle in [false, true] {
        let rig = Rig::with(Options { grab_motion_outlasts_idle, ..Options::default() }, 60);
        rig.face_the_boss();
        rig.game.command(Command::Boss(BossMove::Grab));
        let held = rig.until(|status| status.captured).player.unwrap();
        let inside = rig.inside();
        assert_eq!((held.held, held.motion), (true, 252));
        assert_eq!((inside.text(inside.at(0xB65578)).as_str(), inside.word(inside.at(0xB65210))), ("re_grab", 3));
        let free = rig.run(3);
        assert_eq!((free.captured, free.grabs, free.camera_shots, inside.word(inside.at(0xB65210))), (false, 1, 1, 0));
        assert_eq!(hp(free), 58);
        assert!(rig.play(Command::WalkTo([400.0, 0.0])).player.unwrap().position[0] > 390.0);
    }
}

#[test]
fn both_kinds_of_daze_offer_a_reaction_command() {
    let (rig, _) = in_the_lair();
    let reaction = Reaction { command: DAZE_REACTION, user: rig.player() };
    for count in 1..=2 {
        rig.game.command(Command::Idle);
        rig.game.command(Command::Boss(BossMove::Daze));
        assert_eq!(rig.run(1).offer, Some(DAZE_REACTION));
        let end = rig.play(Command::React);
        assert_eq!((end.offer, end.menu, end.boss.unwrap().body.hp), (None, 0xFF, 1800 - 100 * count));
        assert!(end.reactions.len() >= count as usize && end.reactions.iter().all(|it| *it == reaction));
    }
}

#[test]
fn a_bolt_of_the_second_phase_can_be_turned_aside() {
    let (rig, boss) = in_the_lair();
    for _ in 0..45 {
        rig.inside().strike(rig.player(), KEYBLADE, boss);
    }
    rig.game.command(Command::React);
    let end = rig.play(Command::Boss(BossMove::Projectile));
    assert_eq!((end.reactions[0].command, end.hits_taken, end.script_attacks), (BOLT_REACTION, 0, vec![]));
}

#[test]
fn minions_have_no_record() {
    let (rig, _) = in_the_lair();
    let serials: Vec<u16> = rig.play(Command::Boss(BossMove::Minions)).enemies.iter().map(|it| it.serial).collect();
    assert_eq!(serials, [71, 0, 0]);
}

#[test]
fn fighting_alone_takes_about_a_minute() {
    let rig = Rig::new();
    let start = rig.warp(LAIR).frames;
    rig.game.command(Command::Fight);
    let seconds = (rig.until(|status| status.deaths.contains(&71)).frames - start) / 60;
    assert!((40..75).contains(&seconds), "{seconds}");
}
