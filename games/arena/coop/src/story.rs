//! Whose story the world shows: the player's own, or the founder's.

use arena_game::{Place, Prize, Story};
use coop_client::{Orders, OwnStory};

use crate::bounty::Award;
use crate::{Arena, convert};

impl Arena {
    pub(crate) fn own_story(&mut self) -> OwnStory {
        let story = self.profile().journal.story();
        self.own_story.take_if(|(last, _)| *last != story);
        // A profile is loaded once, when the program starts.
        let (_, own) =
            self.own_story.get_or_insert_with(|| (story, OwnStory::new(0, convert::story_bytes(story).into())));
        own.clone()
    }

    pub(crate) fn follow_story(&mut self, orders: &Orders) {
        let here = self.world.stage.load;
        let newest = orders.story.as_ref().map(|story| convert::story(&story.bytes));
        self.world.follows_story = !orders.founder;
        if orders.founder {
            self.note_treasures(orders);
            self.world.story = self.profile().journal.story();
            self.story_taken_in = None;
        } else if self.story_taken_in != Some(here) {
            self.world.story = newest.unwrap_or_default();
            self.story_taken_in = newest.map(|_| here);
        }
        let shown = self.world.story;
        self.story_moved_on = newest.is_some_and(|newest| Story { opened: shown.opened, ..newest } != shown);
        for chest in orders.chests.iter().filter_map(|&id| convert::chest(id)) {
            self.world.story.opened.add(chest);
        }
    }

    /// Why the story keeps the player from going to `place`, if it does.
    pub(crate) fn barrier_to(&self, place: Place) -> Option<&'static str> {
        if self.world.story.seals(place) {
            Some("The sanctum is sealed until the beacon in the ruins is lit.")
        } else {
            let waits = self.world.follows_story && self.world.story.turns_at(place);
            waits.then_some("The host must be the first into the sanctum. Wait for them, or /call them.")
        }
    }

    /// Even a chest that pays nothing, because it paid in a friend's story, is open in this one from now on.
    fn note_treasures(&mut self, orders: &Orders) {
        for reward in &orders.rewards {
            if let Some(Award { prize: Prize::Treasure(chest), .. }) = Award::read(reward)
                && !self.profile().journal.story().opened.has(chest)
            {
                self.vault.edit().journal.open(chest);
            }
        }
    }
}
