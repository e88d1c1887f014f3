//! Whose story the world shows: the player's own, or the founder's.

use arena_game::{Place, Prize, Profile, Story, World};
use coop_client::{Orders, OwnStory, Vault};

use crate::bounty::Award;
use crate::convert;

#[derive(Default)]
pub(crate) struct SharedStory {
    /// The load in which a guest last took on the founder's story.
    taken_in: Option<u32>,
    /// The founder has set a flag since then.
    has_moved_on: bool,
    /// The player's own story when it last changed, and its bytes.
    own: Option<(Story, OwnStory)>,
}

impl SharedStory {
    pub(crate) fn has_moved_on(&self) -> bool {
        self.has_moved_on
    }

    pub(crate) fn own(&mut self, profile: &Profile) -> OwnStory {
        let story = profile.journal.story();
        self.own.take_if(|(last, _)| *last != story);
        // A profile is loaded once, when the program starts.
        let (_, own) = self.own.get_or_insert_with(|| (story, OwnStory::new(0, convert::story_bytes(story).into())));
        own.clone()
    }

    pub(crate) fn obey(&mut self, orders: &Orders, world: &mut World, vault: &mut Vault<Profile>) {
        let here = world.stage.load;
        let newest = orders.story.as_ref().map(|story| convert::story(&story.bytes));
        world.follows_story = !orders.founder;
        if orders.founder {
            note_treasures(orders, vault);
            world.story = vault.profile().journal.story();
            self.taken_in = None;
        } else if self.taken_in != Some(here) {
            world.story = newest.unwrap_or_default();
            self.taken_in = newest.map(|_| here);
        }
        let shown = world.story;
        self.has_moved_on = newest.is_some_and(|newest| Story { opened: shown.opened, ..newest } != shown);
        for chest in orders.chests.iter().filter_map(|&id| convert::chest(id)) {
            world.story.opened.add(chest);
        }
    }
}

/// Why the story keeps the player from going to `place`, if it does.
pub(crate) fn barrier_to(world: &World, place: Place) -> Option<&'static str> {
    if world.story.seals(place) {
        Some("The sanctum is sealed until the beacon in the ruins is lit.")
    } else {
        let waits = world.follows_story && world.story.turns_at(place);
        waits.then_some("The host must be the first into the sanctum. Wait for them, or /call them.")
    }
}

/// Even a chest that pays nothing, because it paid in a friend's story, is open in this one from now on.
fn note_treasures(orders: &Orders, vault: &mut Vault<Profile>) {
    for reward in &orders.rewards {
        if let Some(Award { prize: Prize::Treasure(chest), .. }) = Award::read(reward)
            && !vault.profile().journal.story().opened.has(chest)
        {
            vault.edit().journal.open(chest);
        }
    }
}
