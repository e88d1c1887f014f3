//! Whose story the world shows: the player's own, or the founder's.

use arena_game::{Place, Prize, Story};
use coop_client::{Orders, OwnStory};

use crate::bounty::Award;
use crate::{Arena, convert};

impl Arena {
    pub(crate) fn own_story(&mut self) -> OwnStory {
        // A profile is loaded once, when the program starts.
        OwnStory::new(0, self.own_story_bytes())
    }

    pub(crate) fn follow_story(&mut self, orders: &Orders) {
        let here = self.world.stage.load;
        let newest = orders.story.as_ref().map(|story| convert::story(&story.bytes));
        self.world.follows_story = !orders.founder;
        if orders.founder {
            self.note_treasures(orders);
            (self.world.story, self.story_taken_in) = (self.profile().journal.story(), None);
        } else if self.story_taken_in != Some(here) {
            (self.world.story, self.story_taken_in) = (newest.unwrap_or_default(), newest.map(|_| here));
        }
        let shown = self.world.story;
        self.story_moved_on = newest.is_some_and(|newest| Story { opened: shown.opened, ..newest } != shown);
        orders.chests.iter().filter_map(|&id| convert::chest(id)).for_each(|chest| self.world.story.opened.add(chest));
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
