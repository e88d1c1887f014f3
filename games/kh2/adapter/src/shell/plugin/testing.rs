//! Starting and ending the test of co-op, and telling the player how it goes.

use coop_client::{Event, Hud};

use kh2_files::SELF_TEST_LOG;

use super::{Errand, Plugin, SelfTest};
use crate::{Capability, Machine, Page, TestStep};

const SAVES_STAY_GUARDED: &str =
    "Saving will not change your own save until you restart the game. Do that before you play alone.";

impl Plugin {
    /// The test is a party, and waits for the save guard as any other does.
    pub(super) fn ask_for_test(&mut self) {
        match self.obstacle() {
            Some(obstacle) => self.say(obstacle),
            None => self.arm_for(Errand::Test),
        }
    }

    pub(super) fn start_test(&mut self, machine: &dyn Machine) {
        let Some(session) = self.session.as_ref().ok().filter(|session| !session.is_in_party()) else {
            return self.say("Leave the party before you test co-op.".into());
        };
        self.test = Some(SelfTest::start(&self.kh2, machine, session.name()));
        self.guard.set_testing(true);
        self.say("The test begins. Your echo is a friend on this PC who does what you did two seconds ago.".into());
        self.announce_step(None);
    }

    pub(super) fn run_test(&mut self, machine: &dyn Machine) -> Hud {
        assert!(self.guard.is_armed(), "a test began without the save guard");
        let before = self.test_step();
        let Some(test) = &mut self.test else {
            return Hud::default();
        };
        let hud = test.frame(&self.kh2, machine, self.signs);
        let events = Vec::from_iter(std::iter::from_fn(|| test.poll_event()));
        for event in events.into_iter().filter(|event| matches!(event, Event::Notice { .. } | Event::Error { .. })) {
            self.say(event.to_string());
        }
        self.announce_step(before);
        hud
    }

    pub(super) fn skip_test_step(&mut self) {
        let before = self.test_step();
        if let Some(test) = &mut self.test {
            test.next_step();
            self.announce_step(before);
        }
    }

    pub(super) fn end_test(&mut self) {
        let Some(test) = self.test.take() else {
            return;
        };
        self.guard.set_testing(false);
        let results = test.end(&self.kh2);
        if let Err(error) = std::fs::write(self.data_folder.join("logs").join(SELF_TEST_LOG), results.to_string()) {
            self.say(format!("The test's results could not be written to logs/{SELF_TEST_LOG}: {error}."));
        }
        self.say(results.summary());
        self.say(SAVES_STAY_GUARDED.into());
        self.test_results = Some(results.into());
        self.menu.open(Page::TestResults);
    }

    fn test_step(&self) -> Option<TestStep> {
        Some(self.test.as_ref()?.view()?.step)
    }

    /// The overlay shows the step by itself.
    fn announce_step(&mut self, before: Option<TestStep>) {
        match self.test_step() {
            None => self.end_test(),
            Some(step) if Some(step) == before => {}
            Some(step) if self.kh2.shared.has(Capability::Overlay) => tracing::info!("{}", step.instruction()),
            Some(step) => self.say(step.instruction().into()),
        }
    }
}
