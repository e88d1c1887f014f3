//! The founder's story on its way out, and what the others are told of it.

use super::Member;
use crate::seam::{MAX_STORY_BYTES, OwnStory, Report};
use crate::wire::ToHub;
use crate::{Event, PartyRecord};

#[derive(Default)]
pub(super) struct Telling {
    published: Option<OwnStory>,
    at_trigger: bool,
    /// The story that the game follows is numbered by the present hub.
    pub(super) current: bool,
}

impl Telling {
    pub(super) fn start_over(&mut self) {
        (self.published, self.current) = (None, false);
    }
}

impl Member {
    /// Before any door of the same frame, so that those who follow have the story that lies behind it.
    pub(super) fn publish_story(&mut self, report: &Report) {
        let founder = self.record.as_ref().is_some_and(|record| record.founder == self.config.key);
        let story = report.story.as_ref().filter(|story| founder && story.bytes.len() <= MAX_STORY_BYTES);
        if let Some(story) = story.filter(|&story| self.telling.published.as_ref() != Some(story)) {
            self.telling.published = Some(story.clone());
            self.send(&ToHub::Story(story.clone()));
        }
    }

    pub(super) fn note_trigger(&mut self, record: &PartyRecord, report: &Report) {
        let leader = record.leader().map(|leader| leader.name.as_str()).unwrap_or_default();
        if report.at_trigger && !std::mem::replace(&mut self.telling.at_trigger, true) {
            let message = match record.leader().is_some_and(|leader| leader.key == record.founder) {
                true => format!("Only {leader} can move the story on. Wait for them here, or /call them."),
                false => "The story stands still while the host is away.".into(),
            };
            self.events.push_back(Event::Notice { message });
        }
        self.telling.at_trigger = report.at_trigger;
    }
}
