//! "Test co-op on this PC", in one stand-in.

use kh2_adapter::{Capability, TestStep};
use kh2_standin::Options;
use kh2coop_lab::kh2_self_test::{PLANTED, next_move, options};

use crate::overlay::{screenshot, window};
use crate::party::{CROSS, DOWN, MENU};
use crate::pc::{Pc, wait};

fn current_step(pc: &Pc) -> Option<TestStep> {
    let log = pc.log();
    TestStep::ALL.iter().copied().rfind(|step| log.contains(step.instruction()))
}

fn wait_frames(pcs: &mut [Pc], count: u64) {
    let end = pcs[0].status().frames + count;
    wait(pcs, "some frames", |_, games| games[0].frames >= end);
}

/// Each PC takes its own test, all at once. `at_each_move` sees the first one's step.
fn take_the_test(pcs: &mut [Pc], mut at_each_move: impl FnMut(TestStep)) {
    wait(pcs, "the games", |pcs, games| {
        pcs.iter().all(|pc| pc.log().contains("Co-op is ready")) && games.iter().all(|game| game.settled)
    });
    for pc in pcs.iter_mut() {
        pc.press(&[MENU, DOWN, DOWN, CROSS]);
    }
    for _ in 0..300 {
        wait_frames(pcs, 45);
        if pcs.iter().all(|pc| !pc.test_results().is_empty()) {
            return;
        }
        if let Some(step) = current_step(&pcs[0]) {
            at_each_move(step);
        }
        for pc in pcs.iter_mut().filter(|pc| pc.test_results().is_empty()) {
            if let Some(step) = current_step(pc) {
                let command = next_move(step, &pc.status());
                pc.order(&command);
            }
        }
    }
    panic!("a test has not ended\n{:?}", Vec::from_iter(pcs.iter_mut().map(|pc| (pc.status(), pc.log()))));
}

fn with_verdict<'a>(results: &'a str, verdict: &str) -> Vec<&'a str> {
    let findings = results.lines().filter_map(|line| line.split_once(": "));
    findings.filter(|(_, finding)| finding.starts_with(verdict)).map(|(name, _)| name).collect()
}

#[test]
#[ignore = "needs Wine, Xvfb and the Windows build; `cargo xtask ci` runs it"]
fn it_passes_every_capability() {
    let game = Options { toughness: options(None).toughness, ..window() };
    let mut pcs = [Pc::start("Ash", &game, "")];
    wait(&mut pcs, "the overlay", |pcs, _| pcs[0].log().contains("the overlay draws"));
    take_the_test(&mut pcs, |step| screenshot(&format!("overlay-test-{step:?}")));
    wait_frames(&mut pcs, 5);
    screenshot("overlay-test-results");
    let results = pcs[0].test_results();
    let passed = with_verdict(&results, "worked").len() + with_verdict(&results, "looks right").len();
    assert_eq!(passed, Capability::ALL.len(), "{results}");
    assert!(pcs[0].has_its_solo_file() && pcs[0].code().is_none());
}

#[test]
#[ignore = "needs Wine and the Windows build; `cargo xtask ci` runs it"]
fn it_names_each_planted_fault_and_no_other() {
    let mut pcs = PLANTED.map(|(flaw, _)| Pc::start("Ash", &options(Some(flaw)), "overlay = false"));
    take_the_test(&mut pcs, |_| {});
    for (pc, (_, capability)) in pcs.iter().zip(PLANTED) {
        let results = pc.test_results();
        assert_eq!(with_verdict(&results, "FAILED"), [capability.name()], "{results}");
    }
}

#[test]
#[ignore = "needs Wine, Xvfb and the Windows build; `cargo xtask full` runs it"]
fn matrix_of_the_overlay_with_a_fault() {
    let (flaw, capability) = PLANTED[0];
    let game = Options { flaw: Some(flaw), toughness: options(None).toughness, ..window() };
    let mut pcs = [Pc::start("Ash", &game, "turn_off = [\"twins\"]")];
    take_the_test(&mut pcs, |_| {});
    wait_frames(&mut pcs, 5);
    screenshot("overlay-test-failed");
    assert_eq!(with_verdict(&pcs[0].test_results(), "FAILED"), [capability.name()]);
}
