//! The chapter's story and missions, played alone.

use kh2_standin::chapter::*;
use kh2_standin::{BossMove, Command, Options, Status};

use crate::rig::{Rig, START};

fn enter_trial(rig: &Rig) -> Status {
    rig.warp(GATE);
    rig.travel(Command::WalkTo(GATE_SCENE))
}

fn run_out_of_time(rig: &Rig) -> Status {
    rig.run(1);
    rig.game.command(Command::TimerLeft(10));
    rig.until(|status| status.menu == 0x08)
}

#[test]
fn the_chapter_can_be_played_through_in_every_order() {
    for seed in 0..16_u64 {
        let [hits_first, deletes_first, input_last, spawns_late] = [1, 2, 4, 8].map(|bit| seed & bit != 0);
        let order = Options { seed, hits_first, deletes_first, input_last, spawns_late, ..Options::default() };
        let rig = Rig::with(order.with_inferences(seed * 0x1111), [60, 30, 144, 20][seed as usize % 4]);
        let trial = enter_trial(&rig);
        assert_eq!((trial.location, trial.gifts), (TRIAL, vec![GIFT_MAGIC, GIFT_CONSUMABLE]));
        assert_eq!(trial.mission.unwrap().name, TRIAL_MISSION);

        rig.game.command(Command::Fight);
        let won = rig.until(|status| status.mission.as_ref().is_some_and(|mission| mission.ended));
        let mission = won.mission.unwrap();
        assert_eq!((mission.counters[0], mission.gauges[0], mission.failed, won.barrier), (6, 100.0, false, false));

        assert_eq!(rig.until(|status| status.location == LAIR && status.settled).bonuses, [TRIAL_BONUS]);
        let slain = rig.until(|status| status.deaths.contains(&71));
        let player = slain.player.unwrap();
        assert!(player.hp >= 10 && slain.grabs > 0 && slain.mickeys == 0, "{} HP", player.hp);
        assert_eq!(slain.last_boss_blow.map(|blow| (blow.attacker, blow.finisher)), Some((player.address, true)));

        let after = rig.until(|status| status.flags == FLAGS);
        assert_eq!((after.location, after.bonuses), (AFTERMATH, vec![TRIAL_BONUS, LAIR_BONUS]));
        assert_eq!(after.gifts, [GIFT_MAGIC, GIFT_CONSUMABLE, GIFT_MAP]);

        let map = rig.travel(Command::Door(0));
        assert_eq!((map.location, map.player), (WORLD_MAP, None));
        let flying = rig.play(Command::Land);
        assert_eq!((flying.settled, flying.loads), (false, map.loads));
        assert_eq!(rig.until(|status| status.settled).location, [6, 3, 0x63, 0, 0, 0]);

        rig.travel(Command::Door(1));
        let revisit = rig.run(2);
        assert_eq!((revisit.location, revisit.mission, revisit.enemies), ([6, 4, 0, 0, 0, 0], None, vec![]));
    }
}

#[test]
fn a_skipped_scene_still_gives_its_items() {
    for gifts_after_scene in [false, true] {
        let rig = Rig::with(Options { gifts_after_scene, ..Options::default() }, 60);
        rig.warp(AFTERMATH);
        assert_eq!(rig.run(1).gifts.is_empty(), gifts_after_scene);
        rig.inside().call("cutscene_skip", &[]);
        assert_eq!(rig.run(1).gifts, [GIFT_MAP]);
    }
}

#[test]
fn the_mission_object_has_the_published_fields() {
    let rig = Rig::new();
    rig.warp(TRIAL);
    assert!(rig.play(Command::Door(0)).barrier);
    let inside = rig.inside();
    let mission = inside.pointer(inside.at(0x2A0FF68));
    assert_eq!(inside.text(mission + 0x40), "msn/us/HE04_TRIAL.bar");
    assert_eq!(inside.read(inside.pointer(mission + 8) + 4), 0x1000_u16.to_le_bytes());
    inside.call("counter_set", &[4, 0]);
    assert_eq!([0x18, 0x24, 0x38].map(|field| inside.word(mission + 0x160 + field)), [1, 6, 4]);
    assert_eq!([0xABB85C, 0xABB864, 0x2A11404].map(|rva| inside.word(inside.at(rva))), [2400, 2, 2]);
    assert_eq!(rig.status().location, TRIAL);
}

#[test]
fn the_timer_stops_under_the_pause_and_runs_out_if_moved_there() {
    let rig = Rig::new();
    rig.warp(TRIAL);
    let left = |status: Status| status.mission.unwrap().timer_left.unwrap();
    let paused = left(rig.play(Command::Press(START)));
    assert_eq!(left(rig.run(1)), paused);
    let inside = rig.inside();
    inside.write(inside.at(0xABB858), &(inside.word(inside.at(0xABB858)) + 20).to_le_bytes());
    assert_eq!(left(rig.run(1)), 0);
}

#[test]
fn a_time_out_is_game_over_and_each_choice_leads_on() {
    for (choice, location) in
        [(Command::Continue, TRIAL), (Command::Retry, TRIAL), (Command::QuitMission, [6, 3, 0, 0, 0, 0])]
    {
        let rig = Rig::new();
        enter_trial(&rig);
        let over = run_out_of_time(&rig);
        assert!(over.mission.unwrap().failed && over.game_overs == 1);
        let next = rig.travel(choice);
        assert_eq!((next.location, next.game_over, next.bonuses), (location, false, vec![]));
        assert_eq!(rig.run(1).menu, 0xFF);
    }
}

#[test]
fn retry_from_the_pause_restores_the_save() {
    let rig = Rig::new();
    enter_trial(&rig);
    rig.game.command(Command::Hurt(5));
    rig.game.command(Command::Fight);
    rig.until(|status| status.experience > 0);
    let again = rig.travel(Command::Retry);
    assert_eq!((again.retries, again.experience, again.player.unwrap().hp), (1, 0, 60));
    assert_eq!(again.mission.unwrap().counters, [0; 3]);
}

#[test]
fn continue_may_go_back_before_the_scene() {
    let rig = Rig::with(Options { continue_goes_back: true, ..Options::default() }, 60);
    enter_trial(&rig);
    run_out_of_time(&rig);
    let back = rig.travel(Command::Continue);
    assert_eq!((back.location, back.gifts, back.flags), (GATE, vec![], vec![]));
}

#[test]
fn mickey_comes_unless_he_is_refused() {
    for allowed in [true, false] {
        let rig = Rig::new();
        if !allowed {
            rig.hook("mickey_allowed", |_, _| 0);
        }
        rig.face_the_boss();
        let end = rig.play(Command::Boss(BossMove::Strike(200)));
        assert_eq!((end.mickeys, end.game_overs), (allowed.into(), (!allowed).into()));
        assert_eq!(end.player.map(|player| player.hp), allowed.then_some(60));
    }
}
