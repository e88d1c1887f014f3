//! "Test co-op on this PC", on the game's own clock.

use kh2_adapter::{Page, TestResults, TestStep, Verdict};
use kh2coop_lab::kh2_self_test::{PLANTED, next_move, options};

use super::*;

/// In the first room, with a solo save, and with the test on.
fn testing(options: Options, settings: &str) -> Pc {
    let mut pc = Pc::with_a_save_file_and(tempfile::tempdir().unwrap(), options, &format!("{TRUSTED}\n{settings}"));
    pc.clock = Some(Duration::ZERO);
    pc.plugin.note_drawn();
    pc.play(Command::Idle);
    pc.play(Command::Save);
    pick(&mut [&mut pc], 0, &["Test co-op on this PC"]);
    until(&mut [&mut pc], |pcs| pcs[0].view.test.is_some());
    pc
}

/// Does as the test asks, up to the step `end` or to the results.
fn follow(pc: &mut Pc, end: Option<TestStep>) {
    for frame in 0..20_000 {
        let Some(test) = pc.view.test.filter(|test| Some(test.step) != end) else {
            return;
        };
        if frame % 60 == 0 {
            pc.stand_in.game.command(next_move(test.step, &pc.stand_in.game.status()));
        }
        pc.frame();
    }
    panic!("the test has not ended\n{:?}\n{:?}", pc.view, pc.stand_in.game.status());
}

fn names(results: &TestResults, verdict: Verdict) -> Vec<&'static str> {
    results.with(verdict).map(|finding| finding.capability.name()).collect()
}

fn results_of(mut pc: Pc) -> std::sync::Arc<TestResults> {
    follow(&mut pc, None);
    pc.view.test_results.unwrap()
}

#[test]
fn every_capability_passes_and_the_solo_save_and_the_players_party_are_untouched() {
    let mut pc = testing(options(None), "");
    let solo = std::fs::read(pc.solo_file()).unwrap();
    follow(&mut pc, None);
    let results = pc.view.test_results.clone().unwrap();
    let passed = [Verdict::Worked, Verdict::LooksRight].map(|verdict| results.with(verdict).count());
    assert_eq!(passed, [20, 30], "{results}");
    assert_eq!(pc.view.menu.as_ref().map(|menu| menu.page), Some(Page::TestResults));
    assert_eq!(std::fs::read_to_string(pc.folder.path().join("logs/self-test.txt")).unwrap(), results.to_string());
    assert!(std::fs::read(pc.solo_file()).unwrap() == solo && !pc.coop_file().exists());
    let stored = std::fs::read_to_string(pc.folder.path().join("party.json")).unwrap_or_default();
    assert!(!stored.contains("\"current\": \"") && pc.clipboard.0.is_empty(), "{stored}");
    assert!(std::fs::read_to_string(pc.folder.path().join("identity.json")).unwrap().contains("\"port\": 0"));
}

#[test]
fn it_passes_however_the_open_questions_about_the_game_are_answered() {
    for orders in [0xFF, 0x55, 0xAA] {
        let results = results_of(testing(Options { toughness: 100, ..kh2coop_lab::SimKh2::orders(orders) }, ""));
        assert!(results.summary().contains("look right"), "{orders:#x}: {results}");
    }
}

#[test]
fn a_planted_fault_is_named_and_no_other() {
    let planted = PLANTED.map(|(flaw, capability)| (options(Some(flaw)), capability));
    let no_second_body = (Options { second_spawn_refused: true, ..options(None) }, Capability::SecondBody);
    for (options, capability) in planted.into_iter().chain([no_second_body]) {
        let results = results_of(testing(options, ""));
        assert_eq!(names(&results, Verdict::Failed), [capability.name()], "{results}");
    }
}

#[test]
fn what_is_off_or_left_out_is_neither_passed_nor_failed() {
    let mut pc = testing(options(None), "turn_off = [\"gauges\"]");
    follow(&mut pc, Some(TestStep::Cast));
    pc.plugin.toggle_menu();
    pc.plugin.pick("Skip this step");
    follow(&mut pc, Some(TestStep::Save));
    pc.plugin.type_line("/leave".into());
    let results = results_of(pc);
    assert_eq!(names(&results, Verdict::Off), ["gauges"]);
    assert_eq!(names(&results, Verdict::NotTried), ["save_guard", "spells"], "{results}");
    assert_eq!(names(&results, Verdict::Failed), [""; 0]);
}

#[test]
fn with_another_roster_the_bodies_are_not_blamed() {
    let results = results_of(testing(options(None), "roster = \"party\""));
    assert_eq!(names(&results, Verdict::Failed), [""; 0], "{results}");
    assert!(names(&results, Verdict::NotTried).contains(&"bodies"));
    assert!(names(&results, Verdict::Worked).contains(&"puppets"));
}

#[test]
fn no_party_starts_during_it_and_one_does_after_the_panic_key_has_ended_it() {
    let mut pc = testing(options(None), "");
    pc.plugin.type_line("/host".into());
    until(&mut [&mut pc], |pcs| pcs[0].says("until the test is over"));
    pc.plugin.panic_key();
    pc.play(Command::Idle);
    assert!(pc.view.test.is_none() && pc.view.hud.standing == Standing::Solo);
    pc.host();
    let mut guest = Pc::new(TRUSTED);
    invite(&mut pc, &mut guest);
}

#[test]
fn an_earlier_evenings_coop_save_is_neither_asked_about_nor_displaced() {
    let mut pc = Pc::saved_solo();
    pc.host();
    pc.play(Command::Idle);
    pc.play(Command::Save);
    until(&mut [&mut pc], |pcs| pcs[0].coop_file().exists());
    let copy = std::fs::read(pc.coop_file()).unwrap();
    let Pc { plugin, stand_in, folder, .. } = pc;
    drop((plugin, stand_in));

    let mut pc = Pc::with_a_save_file_and(folder, options(None), TRUSTED);
    pc.clock = Some(Duration::ZERO);
    pc.play(Command::Idle);
    pc.play(Command::Load);
    pick(&mut [&mut pc], 0, &["Test co-op on this PC"]);
    until(&mut [&mut pc], |pcs| pcs[0].view.test.is_some());
    follow(&mut pc, None);
    assert!(names(pc.view.test_results.as_ref().unwrap(), Verdict::Worked).contains(&"save_guard"));
    assert!(std::fs::read(pc.coop_file()).unwrap() == copy);
    pc.plugin.type_line("/host".into());
    until(&mut [&mut pc], |pcs| pcs[0].items().contains(&"Go on from the co-op save"));
}

#[test]
fn nobody_is_taken_back_to_a_room_from_before_a_scene() {
    let mut pc = testing(options(None), "");
    pc.stand_in.game.command(door_to(crate::stage::THRONE));
    until(&mut [&mut pc], |pcs| pcs[0].view.test.is_some_and(|test| test.step == TestStep::Walk));
    assert_eq!(pc.play(Command::Idle).location[..2], crate::stage::THRONE);
}
