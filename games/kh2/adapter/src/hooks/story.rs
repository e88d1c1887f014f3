//! The founder's story: read on their PC, and on a guest's put in place of their own for as long as they follow.

use std::time::Duration;

use coop_client::{ChestId, Orders, OwnStory};

use super::Hook;
use super::followed::Followed;
use crate::Capability;
use crate::game::layout::save;
use crate::game::memory::{Memory, Ptr};
use crate::game::story::{Chapter, Chests};
use crate::kh2::{Kh2, State};
use crate::place::Place;

/// The founder's is also read after each load, cutscene and chest.
const READ_EVERY: Duration = Duration::from_millis(500);

/// What a guest's save would hold if they had never followed anyone.
#[derive(Clone)]
pub(super) struct Aside {
    story: Chapter,
    party_rows: [u8; 0x4C],
    place: Place,
    /// The chests that show as open, and whose items are not this player's. All other bits in the working save are
    /// their own, so if the game takes an item back, its bit goes with it.
    pub(super) borrowed: Chests,
}

impl Aside {
    /// Makes `block` the player's own again, but for its checksum.
    fn restore(&self, block: &mut [u8]) {
        let received = Chests::of_block(block).without(self.borrowed);
        self.story.write(block, received);
        save::PARTY_ROWS.write(block, self.party_rows);
        save::LOCATION.write(block, self.place.spot());
    }

    /// A host's story can be the same as the player's own.
    fn differs_from(&self, block: &[u8]) -> bool {
        let mut own = block.to_vec();
        self.restore(&mut own);
        own != block
    }
}

#[derive(Default)]
pub(crate) struct Stories {
    /// As last read, and when.
    published: Option<(OwnStory, Duration)>,
    /// What it is read into, as it has seldom changed.
    scratch: Vec<u8>,
    founders: Option<Chapter>,
    /// By anyone in the party.
    opened: Chests,
    aside: Option<Aside>,
    followed: Followed,
    /// The load under way takes the player back to their own story.
    pub(super) homeward: bool,
}

impl Stories {
    pub(crate) fn follow(&mut self, orders: &Orders) {
        self.founders = orders.story.as_ref().and_then(|story| Chapter::from_bytes(&story.bytes));
        self.opened = Chests::of(orders.chests.iter().copied());
    }

    pub(crate) fn release(&mut self) {
        self.founders = None;
    }

    pub(super) fn read_again(&mut self) {
        self.published = None;
    }

    pub(super) fn note_received(&mut self, chest: ChestId) {
        if let Some(aside) = &mut self.aside {
            aside.borrowed = aside.borrowed.without(Chests::of([chest]));
        }
        self.read_again();
    }

    /// The chests whose items the player has, according to `block`.
    pub(super) fn received(&self, memory: Memory, block: Ptr) -> Chests {
        Chests::read(memory, block).without(self.aside.as_ref().map(|aside| aside.borrowed).unwrap_or_default())
    }

    /// Makes the game's copy of the working save at `at` the player's own again.
    pub(super) fn restore_copy(&self, memory: Memory, at: Ptr) {
        if let Some(aside) = &self.aside {
            memory.edit_block(at, |block| {
                aside.restore(block);
                kh2_files::seal(block);
            });
            tracing::info!("the save has the player's own story and place");
        }
    }

    /// Call it whenever the working save may have changed.
    pub(super) fn note_followed(&mut self, memory: Memory) {
        if let Some(aside) = &self.aside {
            self.followed.note(memory, aside);
        }
    }
}

impl Kh2 {
    /// Puts the player's own story and place into a save block that was made while they followed a host's.
    /// False if it is no such block.
    pub(crate) fn restore_own_story(&self, block: &mut [u8]) -> bool {
        let Some(aside) = self.with(|state| state.stories.followed.aside_of(block).cloned()) else {
            return false;
        };
        aside.restore(block);
        kh2_files::seal(block);
        true
    }
}

impl State {
    pub(crate) fn own_story(&self, memory: Memory) -> Chapter {
        self.stories.aside.as_ref().map_or_else(|| Chapter::read(memory, memory.working_save()), |it| it.story.clone())
    }

    pub(crate) fn story_to_publish(&mut self, memory: Memory) -> Option<OwnStory> {
        let loads = self.saves.loads().filter(|_| self.founder && self.can(Capability::Story))?;
        let fresh = |(story, at): &(OwnStory, Duration)| story.loads == loads && self.now - *at < READ_EVERY;
        if !self.stories.published.as_ref().is_some_and(fresh) {
            let Stories { published, scratch, aside, .. } = &mut self.stories;
            Chapter::read_into(memory, memory.working_save(), scratch);
            let same = published
                .take()
                .map(|(story, _)| story.bytes)
                .filter(|bytes| aside.is_none() && bytes[..] == scratch[..]);
            let bytes = same.unwrap_or_else(|| self.own_story(memory).into_bytes());
            self.stories.published = Some((OwnStory::new(loads, bytes), self.now));
        }
        self.stories.published.as_ref().map(|(story, _)| story.clone())
    }

    /// Where a request for `to` would take this guest, if the founder's story decides that.
    pub(super) fn by_the_founders_story(&self, to: Place) -> Option<Place> {
        let follows = self.can(Capability::Story) && self.can(Capability::Achievements);
        Some(to.resolved(self.stories.founders.as_ref().filter(|_| follows)?.programs(to)?))
    }

    /// Where a player who follows nobody any more was in their own story.
    pub(super) fn way_home(&self) -> Option<Place> {
        let aside = self.stories.aside.as_ref().filter(|_| !self.active || self.founder)?;
        Some(aside.place.as_the_save_has_it())
    }

    /// A load begins. Returns the story to take on in it.
    fn cross_boundary(&mut self, memory: Memory) -> Option<Chapter> {
        let block = memory.working_save();
        let homeward = std::mem::take(&mut self.stories.homeward);
        if self.saves.note_load(memory) {
            // The save's room goes with the save's story. If another mod saved it with a host's, there is a way home.
            let loaded = memory.read_block(block);
            let aside = self.stories.followed.aside_of(&loaded).filter(|aside| aside.differs_from(&loaded)).cloned();
            if let Some(aside) = &aside {
                self.saves.disown(aside.borrowed);
            }
            self.stories.aside = aside;
            self.stories.followed.end_stretch();
            return None;
        }
        self.stories.note_followed(memory);
        if homeward {
            if let Some(aside) = self.stories.aside.take() {
                memory.edit_block(block, |block| aside.restore(block));
            }
            self.stories.followed.end_stretch();
            self.notices.push("You are back in your own story, where you left it.".into());
        }
        // A cutscene that has just played here has moved the story on, perhaps before the founder's has arrived.
        if homeward || !self.can(Capability::Story) || self.founder || self.scenes.is_unfinished() {
            return None;
        }
        // A new game has no room of its own yet, to which its player could go back.
        let place = self.room.last_place()?;
        self.stories.aside.get_or_insert_with(|| Aside {
            story: Chapter::read(memory, block),
            party_rows: memory.get(block, save::PARTY_ROWS),
            place,
            borrowed: Chests::default(),
        });
        self.stories.founders.clone()
    }

    /// A chest whose item is still owed stays shut, and one that the player has had is open, whatever `story` says.
    fn take_on(&mut self, memory: Memory, story: &Chapter) {
        let block = memory.working_save();
        let stories = &mut self.stories;
        let own = stories.received(memory, block);
        if let Some(aside) = &mut stories.aside {
            aside.borrowed = story.chests().with(stories.opened).without(own).without(Chests::of(self.owed.chests()));
            memory.edit_block(block, |block| story.write(block, own.with(aside.borrowed)));
        }
        stories.note_followed(memory);
    }
}

impl Hook<'_> {
    /// The original takes the room's programs from the save, so what is written before it counts for this load.
    pub(super) fn commit_location(&self) -> u64 {
        let game = self.game;
        if let Some(story) = game.with(|state| state.cross_boundary(game.memory))
            && game.block_achievements()
        {
            game.with(|state| state.take_on(game.memory, &story));
        }
        self.original()
    }
}
