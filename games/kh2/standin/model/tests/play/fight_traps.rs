//! One careless plugin for each published crash and hang of a forced fight.

use std::cell::Cell;
use std::rc::Rc;

use kh2_standin::chapter::{AFTERMATH, BOLT_REACTION, DAZE_REACTION, FINAL, LAIR, TRIAL};
use kh2_standin::{BossMove, Command, Trap};

use crate::plugin::{PLAYER, with_two_friends};
use crate::rig::{Inside, Rig};
use crate::scripts::{float, int};

const FINISHER: u32 = 8;

fn in_the_lair() -> (Rig, u64) {
    let rig = Rig::new();
    let boss = rig.face_the_boss();
    (rig, boss)
}

/// The same with a clone, which comes last.
fn in_the_lair_with_a_friend() -> (Rig, u64, u64) {
    let (rig, clones) = with_two_friends();
    let boss = rig.face_the_boss();
    let clone = clones.borrow()[0];
    (rig, boss, clone)
}

/// Scripts are told that the actor in the cell is the player.
fn aim_scripts_at(rig: &Rig, actor: u64) -> Rc<Cell<u64>> {
    let aim = Rc::new(Cell::new(actor));
    let chosen = aim.clone();
    rig.swap(1, 3, move |inside, _, arguments| inside.write(arguments, &inside.handle(chosen.get()).to_le_bytes()));
    aim
}

fn press(inside: &Inside, target: u64, user: u64, command: u16) {
    let info = inside.block(&[0; 0x14]);
    inside.call("reaction_event", &[target, user, command.into(), info]);
}

fn fill_target_slot(inside: &Inside, clone: u64, boss: u64) {
    inside.write(clone + 0xBF8, &inside.read::<4>(boss + 4));
}

/// Zeroes the boss's floor and deals all of its HP, inside the next frame.
fn kill_in_the_frame(rig: &Rig, boss: u64) {
    rig.hook("spawn_task", move |inside, _| {
        inside.write(inside.pointer(boss + 0x5C0) + 8, &[0; 4]);
        inside.call("add_stat", &[boss, -9999_i64 as u64, 0, 0])
    });
}

fn factory(inside: &Inside, object: u64) -> u64 {
    inside.call("actor_factory", &[object, inside.block(&[0; 16])])
}

#[test]
fn ending_an_effect_that_is_gone() {
    let rig = Rig::new();
    let effect = rig.inside().script(1, 21, &[rig.inside().handle(rig.player()), int(100), int(0), int(0)]);
    rig.run(1);
    rig.expect(Trap::EffectGone, |inside| inside.script(0, 51, &[effect]));
}

#[test]
fn never_ending_effects() {
    let (rig, _) = in_the_lair();
    rig.swap(0, 51, |_, _, _| {});
    rig.game.command(Command::Truce(true));
    for _ in 0..128 {
        rig.game.command(Command::Boss(BossMove::Projectile));
    }
    rig.expect(Trap::EffectPoolFull, |_| rig.run(70));
}

#[test]
fn freeing_an_attack_twice() {
    let rig = Rig::new();
    let attack = rig.inside().script(2, 10, &[rig.inside().handle(rig.player()), int(1), int(0), int(0)]);
    rig.inside().script(2, 13, &[attack]);
    rig.expect(Trap::AttackGone, |inside| inside.script(2, 13, &[attack]));
}

#[test]
fn a_float_that_is_not_finite() {
    let (rig, boss) = in_the_lair();
    rig.expect(Trap::NonFiniteArgument, |inside| inside.script(1, 107, &[inside.handle(boss), float(f32::NAN)]));
}

#[test]
fn killing_an_actor_with_no_script() {
    let (rig, boss) = in_the_lair();
    kill_in_the_frame(&rig, boss);
    rig.expect(Trap::KillWithoutScript, |inside| inside.write(boss + 0x5B0, &[0; 8]));
}

#[test]
fn killing_a_boss_that_is_going_away() {
    let (rig, boss) = in_the_lair();
    kill_in_the_frame(&rig, boss);
    rig.expect(Trap::KillWhileGoingAway, |inside| inside.call("start_removal", &[boss]));
}

#[test]
fn giving_a_fading_mirror_its_brain_back() {
    let (rig, boss) = in_the_lair();
    rig.hook("enemy_brain", |_, _| 0);
    rig.inside().script(1, 19, &[rig.inside().handle(boss), float(600.0)]);
    rig.inside().write(boss + 0x9B8, &[0x10]);
    rig.run(1);
    rig.expect(Trap::BrainDuringFade, |_| rig.unhook("enemy_brain"));
}

#[test]
fn a_reaction_command_on_a_freed_enemy() {
    let (rig, boss) = in_the_lair();
    rig.inside().dismiss(boss);
    rig.run(1);
    rig.expect(Trap::ReactionOnFreedEnemy, |inside| press(inside, boss, rig.player(), DAZE_REACTION));
}

#[test]
fn a_reaction_command_without_its_attack() {
    let (rig, boss) = in_the_lair();
    rig.expect(Trap::ReactionWithoutAttack, |inside| press(inside, boss, rig.player(), BOLT_REACTION));
}

#[test]
fn a_reaction_command_by_a_clone_with_no_target() {
    let (rig, boss, clone) = in_the_lair_with_a_friend();
    rig.expect(Trap::ReactionWithoutTarget, |inside| press(inside, boss, clone, DAZE_REACTION));
}

#[test]
fn two_users_of_one_reaction_command() {
    let (rig, boss, clone) = in_the_lair_with_a_friend();
    rig.game.command(Command::Boss(BossMove::Daze));
    rig.run(1);
    fill_target_slot(&rig.inside(), clone, boss);
    press(&rig.inside(), boss, clone, DAZE_REACTION);
    press(&rig.inside(), boss, clone, DAZE_REACTION);
    rig.expect(Trap::ReactionUsedTwice, |inside| press(inside, boss, rig.player(), DAZE_REACTION));
}

#[test]
fn an_offer_with_no_player() {
    let (rig, boss) = in_the_lair();
    rig.expect(Trap::OfferWithoutPlayer, |inside| {
        inside.write(inside.at(PLAYER), &[0; 8]);
        inside.script(1, 165, &[int(0), int(1), inside.handle(boss), int(0)])
    });
}

#[test]
fn a_kill_during_a_hold() {
    let (rig, boss) = in_the_lair();
    rig.game.command(Command::Boss(BossMove::Grab));
    rig.until(|status| status.captured);
    rig.expect(Trap::KillDuringHold, |_| kill_in_the_frame(&rig, boss));
}

#[test]
fn the_last_boss_grabs_only_the_player_and_only_with_riku() {
    let in_the_last_fight = || {
        let (rig, clones) = with_two_friends();
        rig.game.command(Command::Boss(BossMove::Wait));
        rig.warp(FINAL);
        rig.game.command(Command::Boss(BossMove::Grab));
        assert_eq!(rig.run(6).grabs, 1);
        rig.game.command(Command::Boss(BossMove::Grab));
        let clone = clones.borrow()[0];
        (rig, clone)
    };
    let (rig, clone) = in_the_last_fight();
    rig.expect(Trap::FinalGrabOnClone, |_| aim_scripts_at(&rig, clone));

    let (rig, _) = in_the_last_fight();
    let riku = rig.status().others.into_iter().find(|other| other.object == 0x819).unwrap().address;
    rig.hook("enemy_brain", |_, _| 0);
    rig.inside().dismiss(riku);
    rig.run(1);
    rig.expect(Trap::FinalGrabWithoutRiku, |_| rig.unhook("enemy_brain"));
}

#[test]
fn mirroring_more_than_the_pools_hold() {
    let prop = kh2_standin::chapter::PROP.into();
    for (object, trap) in [(prop, Trap::StatusPoolExhausted), (570, Trap::ObjectPartsExhausted)] {
        let (rig, _) = in_the_lair();
        rig.expect(trap, |inside| {
            for _ in 0..80 {
                factory(inside, object);
            }
        });
    }
}

#[test]
fn an_npc_from_the_factory() {
    let rig = Rig::new();
    rig.warp(AFTERMATH);
    rig.expect(Trap::FactoryMadeNpc, |inside| factory(inside, 0x9E2));
}

#[test]
fn a_hook_that_drops_the_result_of_a_capture() {
    let (rig, _) = in_the_lair();
    rig.hook("capture_motion", |inside, call| {
        inside.original("capture_motion", call);
        0
    });
    rig.expect(Trap::ResultDropped, |_| rig.game.command(Command::Boss(BossMove::Grab)));
}

#[test]
fn an_ending_after_quitting() {
    let rig = Rig::new();
    rig.warp(TRIAL);
    rig.run(1);
    rig.travel(Command::QuitMission);
    rig.expect(Trap::MissionGone, |inside| inside.script(4, 3, &[int(0)]));
}

#[test]
fn asking_after_mickey_during_a_warp() {
    let (rig, _) = in_the_lair();
    rig.game.command(Command::Warp(TRIAL));
    rig.until(|status| status.location == TRIAL);
    assert_ne!(rig.inside().pointer(rig.inside().at(0x2A0FF68)), 0);
    rig.expect(Trap::MissionGone, |inside| inside.call("mickey_allowed", &[]));
}

#[test]
fn a_script_call_on_an_actor_that_game_over_freed() {
    let (rig, boss) = in_the_lair();
    let argument = rig.inside().handle(boss);
    rig.inside().script(4, 11, &[]);
    assert_eq!(rig.run(1).game_overs, 1);
    rig.expect(Trap::StalePointer, |inside| inside.script(1, 133, &[argument]));
}

#[test]
fn holding_an_ending_and_leaving_its_lock() {
    for unlocks in [true, false] {
        let rig = Rig::new();
        rig.swap(4, 11, move |inside, _, _| inside.write(inside.at(0x2A10500), &[(!unlocks).into()]));
        rig.game.command(Command::Truce(true));
        rig.warp(TRIAL);
        rig.run(1);
        rig.game.command(Command::TimerLeft(1));
        if unlocks {
            assert!(!rig.run(15).mission.unwrap().locked);
        } else {
            rig.expect(Trap::FrozenByLock, |_| rig.run(10));
        }
    }
}

#[test]
fn switching_the_target_during_a_hold() {
    let (rig, _, clone) = in_the_lair_with_a_friend();
    let aim = aim_scripts_at(&rig, rig.player());
    rig.game.command(Command::Boss(BossMove::Grab));
    rig.until(|status| status.captured);
    aim.set(clone);
    rig.expect(Trap::BossIdlesForEver, |_| rig.run(10));
}

#[test]
fn skipping_the_hooked_thread() {
    let (rig, _) = in_the_lair();
    rig.hook("held_step", |_, _| 0);
    rig.game.command(Command::Boss(BossMove::Grab));
    assert!(rig.run(32).captured);
    rig.expect(Trap::HeldForEver, |_| rig.run(5));
}

#[test]
fn staggering_a_boss_that_holds_somebody() {
    let (rig, boss, clone) = in_the_lair_with_a_friend();
    rig.game.command(Command::Boss(BossMove::Grab));
    rig.until(|status| status.captured);
    rig.inside().strike(clone, FINISHER, boss);
    rig.expect(Trap::HeldForEver, |_| rig.run(35));
}

#[test]
fn a_scene_under_a_held_load() {
    let rig = Rig::new();
    rig.hook("room_ready", |_, _| 0);
    rig.play(Command::Warp(AFTERMATH));
    rig.expect(Trap::SceneUnderBlackScreen, |inside| inside.call("signal", &[0x0A, 0]));
}

#[test]
fn an_item_during_a_load() {
    let rig = Rig::new();
    rig.hook("room_ready", |_, _| 0);
    rig.play(Command::Warp(TRIAL));
    rig.expect(Trap::ItemOutsideField, |inside| inside.call("item_add", &[1, 100, 0]));
}

#[test]
fn a_story_room_with_other_programs() {
    let rig = Rig::new();
    let [world, room, door, map, battle, _] = LAIR;
    rig.expect(Trap::WrongStoryPrograms, |_| rig.play(Command::Warp([world, room, door, map, battle, 0])));
}
