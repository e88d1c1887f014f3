//! "Test co-op on this PC": a party with an echo, a few things for the player to do, and a check of each capability.
//!
//! A step begins when the player is free. Once they have done what it asks, its checks are tried in each frame, until
//! all have held or its patience is over.

mod readings;
mod results;
mod steps;
mod trials;

use std::collections::BTreeSet;
use std::time::Duration;

use coop_client::{Event, Hud, Rehearsal};

pub use self::results::{Finding, TestResults, Verdict};
pub use self::steps::TestStep;
use self::steps::{Look, Origin, Start};
use crate::{Body, Capabilities, Capability, Kh2, Machine, Roster};

/// A game that stands still gives its checks no chance, so a longer frame counts only for this much.
const LONGEST_FRAME: Duration = Duration::from_millis(50);
const NO_CLONES: &str = "With your `roster` or `body` setting the echo has no body of its own.";

/// What only the shell can see.
#[derive(Clone, Copy, Default)]
pub(super) struct Signs {
    pub(super) has_drawn: bool,
    pub(super) saves_written: u32,
    /// The last of them has been read back from one of our files.
    pub(super) has_stored_save: bool,
}

/// What the overlay shows of a test that is on.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct TestView {
    pub step: TestStep,
    /// Which it is, from 1, and of how many.
    pub progress: (usize, usize),
    /// False until a game is loaded and its player is free.
    pub has_begun: bool,
    /// The player has acted, and the game is being read.
    pub is_checking: bool,
}

#[derive(Clone, Copy)]
enum Proof {
    Tried,
    Read,
}

#[derive(Clone, Copy)]
struct Check {
    /// Without one, it may hold at any time.
    step: Option<TestStep>,
    proof: Proof,
    /// What should be so, in the player's words.
    claim: &'static str,
    holds: fn(Look) -> bool,
}

impl Check {
    fn anytime(proof: Proof, claim: &'static str, holds: fn(Look) -> bool) -> Self {
        Self { step: None, proof, claim, holds }
    }

    fn of(capability: Capability) -> Self {
        trials::trial_of(capability).or_else(|| readings::reading_of(capability)).expect("a test finds one for each")
    }
}

#[derive(Default)]
struct Attempt {
    start: Option<Start>,
    /// For how long its checks have been tried, once the player has acted.
    waited: Option<Duration>,
}

pub(super) struct SelfTest {
    rehearsal: Rehearsal,
    /// Those that were on at the start, and that this player's settings let the echo use.
    testable: Capabilities,
    /// The current one is the first.
    steps_left: &'static [TestStep],
    attempt: Attempt,
    /// Those that were neither skipped nor cut short.
    steps_done: Vec<TestStep>,
    passed: BTreeSet<Capability>,
    /// `None` until the player has been free.
    origin: Option<Origin>,
    has_seen_a_menu: bool,
}

/// Running it.
impl SelfTest {
    /// Only with the hooks in and the save guard on.
    pub(super) fn start(kh2: &Kh2, machine: &dyn Machine, name: &str) -> Self {
        let choices = kh2.shared.choices;
        let mut testable = kh2.capabilities();
        if choices.roster != Roster::Everywhere || choices.body == Body::Riku {
            testable.turn_off(Capability::Clones, NO_CLONES);
        }
        kh2.features.witness.watch(true);
        Self {
            rehearsal: Rehearsal::new(kh2.shared.now(), name, &mut kh2.seam(machine)),
            testable,
            steps_left: TestStep::ALL,
            attempt: Attempt::default(),
            steps_done: Vec::new(),
            passed: BTreeSet::new(),
            origin: None,
            has_seen_a_menu: false,
        }
    }

    /// In place of the session's frame.
    pub(super) fn frame(&mut self, kh2: &Kh2, machine: &dyn Machine, signs: Signs) -> Hud {
        let cx = kh2.context(machine);
        self.rehearsal.frame(cx.now(), &mut kh2.seam(machine));
        self.has_seen_a_menu |= cx.memory.has_menu();
        let is_free = cx.party().is_active && cx.room.get().is_safe() && cx.memory.gate_is_open();
        if let Some(player) = cx.memory.player().filter(|_| is_free) {
            let start = *self.attempt.start.get_or_insert_with(|| Start::read(cx, player, signs));
            let origin = *self.origin.get_or_insert_with(|| Origin::read(cx, &kh2.features));
            let echo = cx.bodies.get().shown().next();
            let has_seen_a_menu = self.has_seen_a_menu;
            self.look(Look { cx, features: &kh2.features, player, echo, start, origin, signs, has_seen_a_menu });
        }
        self.rehearsal.hud(cx.now(), &kh2.seam(machine))
    }

    pub(super) fn poll_event(&mut self) -> Option<Event> {
        self.rehearsal.poll_event()
    }

    /// `None` when no step is left.
    pub(super) fn view(&self) -> Option<TestView> {
        let count = TestStep::ALL.len();
        Some(TestView {
            step: *self.steps_left.first()?,
            progress: (count - self.steps_left.len() + 1, count),
            has_begun: self.origin.is_some(),
            is_checking: self.attempt.waited.is_some(),
        })
    }

    pub(super) fn next_step(&mut self) {
        self.steps_left.split_off_first();
        self.attempt = Attempt::default();
    }

    fn look(&mut self, look: Look) {
        let Some(&step) = self.steps_left.first() else {
            return;
        };
        if self.attempt.waited.is_none() && !step.is_possible(look) {
            return self.next_step();
        }
        if self.attempt.waited.is_none() && step.has_player_acted(look) {
            self.attempt.waited = Some(Duration::ZERO);
            if step == TestStep::WayBack {
                self.rehearsal.go(look.origin.place.location());
            }
        }
        let is_open = self.try_checks(look, step);
        let Some(waited) = &mut self.attempt.waited else {
            return;
        };
        if step.can_be_judged(look) {
            *waited += look.cx.clock.get().last_frame_length.min(LONGEST_FRAME);
        }
        if !is_open || *waited >= step.patience() {
            self.steps_done.push(step);
            self.next_step();
        }
    }

    /// Returns whether one of `step`'s own has yet to hold.
    fn try_checks(&mut self, look: Look, step: TestStep) -> bool {
        let mut is_open = false;
        for capability in Capability::ALL {
            let check = Check::of(capability);
            let is_this_steps = check.step == Some(step);
            // A reading can be true before the player has done enough for the step's trials.
            let may_count = self.attempt.waited.is_some() || matches!(check.proof, Proof::Read);
            let is_due = check.step.is_none() || (is_this_steps && may_count);
            if !is_due
                || self.passed.contains(&capability)
                || !self.testable.has(capability)
                || !look.cx.has(capability)
            {
                continue;
            }
            let _inside = look.cx.trail.enter(capability);
            if (check.holds)(look) {
                self.passed.insert(capability);
            } else {
                is_open |= is_this_steps;
            }
        }
        is_open
    }
}

/// Its results.
impl SelfTest {
    /// The party ends at the session's next frame.
    pub(super) fn end(self, kh2: &Kh2) -> TestResults {
        kh2.features.witness.watch(false);
        let now_on = kh2.capabilities();
        TestResults(Capability::ALL.into_iter().map(|capability| self.finding(capability, &now_on)).collect())
    }

    fn finding(&self, capability: Capability, now_on: &Capabilities) -> Finding {
        let check = Check::of(capability);
        let has_passed = |it: Capability| self.passed.contains(&it) && now_on.has(it);
        let was_judged = check.step.map_or(self.origin.is_some(), |step| self.steps_done.contains(&step));
        let (verdict, detail) = if let Some(why) = self.testable.why_off(capability) {
            (if now_on.has(capability) { Verdict::NotTried } else { Verdict::Off }, why.into())
        } else if has_passed(capability) {
            (
                if matches!(check.proof, Proof::Tried) { Verdict::Worked } else { Verdict::LooksRight },
                check.claim.into(),
            )
        } else if let Some(cause) = capability.needs().iter().copied().find(|&need| !now_on.has(need)) {
            (Verdict::NotTried, format!("It needs {}, which has been turned off.", cause.name()))
        } else if let Some(cause) = causes_of(capability).into_iter().find(|&cause| !has_passed(cause)) {
            (Verdict::NotTried, format!("It can be tried only if {} works.", cause.name()))
        } else if let Some(why) = now_on.why_off(capability) {
            (Verdict::Failed, why.into())
        } else if was_judged {
            (Verdict::Failed, format!("We expected this, and did not see it: {}", check.claim))
        } else {
            (Verdict::NotTried, "Its step was left out.".into())
        };
        Finding { capability, verdict, detail }
    }
}

/// Those whose failure would fail `capability`'s check too.
fn causes_of(capability: Capability) -> Vec<Capability> {
    // The echo's body is how the capabilities under it are seen, so nothing but the base excuses that.
    if capability == Capability::Bodies {
        return vec![Capability::Base];
    }
    // A step that was left out, or a reading that is odd, excuses nothing.
    let is_tried_first = |&need: &Capability| {
        let [need, own] = [need, capability].map(Check::of);
        let order = |step: Option<TestStep>| step.map(|step| step as usize);
        matches!(need.proof, Proof::Tried) && need.step.is_some() && order(need.step) <= order(own.step)
    };
    let needs = capability.needs().iter().copied().filter(is_tried_first);
    needs.chain(trials::prerequisites(capability).iter().copied()).collect()
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn each_capability_has_exactly_one_check() {
        for capability in Capability::ALL {
            let checks = [trials::trial_of(capability), readings::reading_of(capability)];
            assert_eq!(checks.iter().flatten().count(), 1, "{capability:?}");
        }
    }
}
