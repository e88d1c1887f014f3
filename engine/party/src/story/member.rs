//! A member's end: the founder's story on its way out, and anyone else's on its way into the orders.

use std::collections::BTreeSet;

use coop_ledger::ChestId;

use super::MAX_CHESTS_EACH;
use crate::context::MemberContext;
use crate::message::ToHub;
use crate::reasons::Notice;
use crate::record::PartyRecord;
use crate::seam::{MAX_STORY_BYTES, Orders, OwnStory, Report, Story};

#[derive(Default)]
pub(crate) struct StoryFollower {
    /// For the founder: what the hub was last sent.
    published: Option<OwnStory>,
    /// The present hub has numbered the story in the orders. Two hubs' versions cannot be compared.
    is_from_this_hub: bool,
    /// Those that this player has opened, and that the hub has not listed yet.
    unlisted_chests: BTreeSet<ChestId>,
    was_at_trigger: bool,
}

impl StoryFollower {
    pub(crate) fn publish(&mut self, cx: &mut MemberContext, record: &PartyRecord, report: &Report) {
        if let Some(story) = &report.story
            && record.founder == cx.config.key
            && story.bytes.len() <= MAX_STORY_BYTES
            && self.published.as_ref() != Some(story)
        {
            self.published = Some(story.clone());
            cx.send(&ToHub::Story(story.clone()));
        }
    }

    pub(crate) fn open_chest(&mut self, cx: &mut MemberContext, chest: ChestId, orders: &Orders) {
        // No hub would list more, and to say them all again on a new link would be a flood.
        let has_room = self.unlisted_chests.len() < MAX_CHESTS_EACH;
        if has_room && !orders.chests.contains(&chest) {
            self.unlisted_chests.insert(chest);
        }
        cx.send(&ToHub::Treasure(chest));
    }

    pub(crate) fn handle_story(&mut self, story: Story, orders: &mut Orders) {
        let is_stale =
            self.is_from_this_hub && orders.story.as_ref().is_some_and(|shown| shown.version > story.version);
        if !is_stale {
            orders.story = Some(story);
        }
        self.is_from_this_hub = true;
    }

    pub(crate) fn handle_chests(&mut self, chests: Vec<ChestId>, orders: &mut Orders) {
        self.unlisted_chests.retain(|chest| !chests.contains(chest));
        orders.chests = chests;
    }

    pub(crate) fn handle_chest(&mut self, chest: ChestId, orders: &mut Orders) {
        self.unlisted_chests.remove(&chest);
        if let Err(place) = orders.chests.binary_search(&chest) {
            orders.chests.insert(place, chest);
        }
    }

    pub(crate) fn handle_new_link(&mut self, cx: &mut MemberContext) {
        self.published = None;
        self.is_from_this_hub = false;
        for &chest in &self.unlisted_chests {
            cx.send(&ToHub::Treasure(chest));
        }
    }

    /// Tells a player who has come to where only the founder can move the story on.
    pub(crate) fn explain_trigger(&mut self, cx: &mut MemberContext, record: &PartyRecord, report: &Report) {
        if report.at_trigger && !self.was_at_trigger {
            match record.connected().find(|member| member.key == record.founder) {
                Some(founder) => cx.notify(Notice::StoryWaitsFor(founder.name.clone())),
                None => cx.notify(Notice::StoryStandsStill),
            }
        }
        self.was_at_trigger = report.at_trigger;
    }
}
