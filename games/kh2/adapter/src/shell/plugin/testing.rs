//! Starting and ending the test of co-op, and telling the player how it goes.

use std::sync::Arc;

use coop_client::{Event, Hud};
use kh2_files::SELF_TEST_LOG;

use super::context::PluginContext;
use super::saves::Saves;
use crate::shell::self_test::{SelfTest, TestResults, TestView};
use crate::{Capability, Machine, Page, TestStep};

const SAVES_STAY_GUARDED: &str =
    "Saving will not change your own save until you restart the game. Do that before you play alone.";

#[derive(Default)]
pub(super) struct Testing {
    /// While there is one, it has the game in place of the session.
    test: Option<SelfTest>,
    results: Option<Arc<TestResults>>,
    has_drawn: bool,
}

impl Testing {
    pub(super) fn is_on(&self) -> bool {
        self.test.is_some()
    }

    pub(super) fn view(&self) -> Option<TestView> {
        self.test.as_ref()?.view()
    }

    /// Of the last test that has ended.
    pub(super) fn results(&self) -> Option<Arc<TestResults>> {
        self.results.clone()
    }

    pub(super) fn note_drawn(&mut self) {
        self.has_drawn = true;
    }

    /// Only with the save guard on.
    pub(super) fn start(&mut self, cx: &mut PluginContext, machine: &dyn Machine) {
        let Some(session) = cx.session.as_ref().ok().filter(|session| !session.is_in_party()) else {
            return cx.say("Leave the party before you test co-op.".into());
        };
        self.test = Some(SelfTest::start(&cx.kh2, machine, session.name()));
        cx.guard.set_testing(true);
        cx.say("The test begins. Your echo is a friend on this PC who does what you did two seconds ago.".into());
        self.announce_step(cx, None);
    }

    pub(super) fn frame(&mut self, cx: &mut PluginContext, machine: &dyn Machine, saves: &Saves) -> Hud {
        assert!(cx.guard.is_armed(), "a test began without the save guard");
        let before = self.step();
        let Some(test) = &mut self.test else {
            return Hud::default();
        };
        let hud = test.frame(&cx.kh2, machine, saves.signs(self.has_drawn));
        while let Some(event) = test.poll_event() {
            if matches!(event, Event::Notice { .. } | Event::Error { .. }) {
                cx.say(event.to_string());
            }
        }
        self.announce_step(cx, before);
        hud
    }

    pub(super) fn skip_step(&mut self, cx: &mut PluginContext) {
        let before = self.step();
        if let Some(test) = &mut self.test {
            test.next_step();
            self.announce_step(cx, before);
        }
    }

    pub(super) fn end(&mut self, cx: &mut PluginContext) {
        let Some(test) = self.test.take() else {
            return;
        };
        cx.guard.set_testing(false);
        let results = test.end(&cx.kh2);
        if let Err(error) = std::fs::write(cx.data_folder.join("logs").join(SELF_TEST_LOG), results.to_string()) {
            cx.say(format!("The test's results could not be written to logs/{SELF_TEST_LOG}: {error}."));
        }
        cx.say(results.summary());
        cx.say(SAVES_STAY_GUARDED.into());
        self.results = Some(results.into());
        cx.menu.open(Page::TestResults);
    }

    fn step(&self) -> Option<TestStep> {
        Some(self.view()?.step)
    }

    /// The overlay shows the step by itself.
    fn announce_step(&mut self, cx: &mut PluginContext, before: Option<TestStep>) {
        match self.step() {
            None => self.end(cx),
            Some(step) if Some(step) == before => {}
            Some(step) if cx.kh2.shared.has(Capability::Overlay) => tracing::info!("{}", step.instruction()),
            Some(step) => cx.say(step.instruction().into()),
        }
    }
}
