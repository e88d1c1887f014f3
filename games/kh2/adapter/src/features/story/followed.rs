//! Every story that this guest's working save has held in place of their own.
//!
//! Other mods copy the working save unseen, and such a copy can turn up at any time until the game exits. It is known
//! by its story together with its play time, so that no other save with the same story is taken for it.

use std::hash::{DefaultHasher, Hash, Hasher};

use super::aside::Aside;
use crate::game::memory::Memory;
use crate::game::save;
use crate::game::story::Chapter;

/// The working save is looked at between frames, and a copy may be made within one.
const SLACK_TICKS: u32 = 60;

/// A stretch of play in which the working save's story did not change.
struct Stretch {
    story_hash: u64,
    first_tick: u32,
    last_tick: u32,
    aside: Aside,
}

#[derive(Default)]
pub(super) struct Followed {
    stretches: Vec<Stretch>,
    /// The story of the stretch that is under way. Empty if none is.
    current: Vec<u8>,
    scratch: Vec<u8>,
}

impl Followed {
    /// Notes what the working save holds now, while the player's own story is `aside`.
    pub(super) fn note(&mut self, memory: Memory, aside: &Aside) {
        let tick = memory.get(save::working(memory), save::PLAY_TIME);
        Chapter::read_into(memory, save::working(memory), &mut self.scratch);
        match self.stretches.last_mut() {
            Some(last) if self.scratch == self.current && last.aside.borrowed == aside.borrowed => {
                last.first_tick = last.first_tick.min(tick);
                last.last_tick = last.last_tick.max(tick);
            }
            _ => {
                std::mem::swap(&mut self.current, &mut self.scratch);
                let story_hash = hash(&self.current);
                self.stretches.push(Stretch { story_hash, first_tick: tick, last_tick: tick, aside: aside.clone() });
            }
        }
    }

    pub(super) fn end_stretch(&mut self) {
        self.current.clear();
    }

    /// The player's own story, if `block` is a copy of the working save from while they followed another.
    pub(super) fn aside_of(&self, block: &[u8]) -> Option<&Aside> {
        let story_hash = hash(&Chapter::of_block(block).into_bytes());
        let tick = save::PLAY_TIME.read(block);
        let is_from = |stretch: &&Stretch| {
            let ticks = stretch.first_tick.saturating_sub(SLACK_TICKS)..=stretch.last_tick.saturating_add(SLACK_TICKS);
            stretch.story_hash == story_hash && ticks.contains(&tick)
        };
        self.stretches.iter().rfind(is_from).map(|stretch| &stretch.aside)
    }
}

fn hash(story: &[u8]) -> u64 {
    let mut hasher = DefaultHasher::new();
    story.hash(&mut hasher);
    hasher.finish()
}
