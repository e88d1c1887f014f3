//! The founder's story, which flows one way.

use std::sync::Arc;

use serde::{Deserialize, Serialize};

pub const MAX_STORY_BYTES: usize = 32 * 1024;

/// A chest that the story remembers, in the game's own numbers.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
pub struct ChestId(pub u16);

/// A player's own flags, chests and town. Only the founder's leave their machine.
#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub struct OwnStory {
    /// Changes whenever the player loads a save.
    pub loads: u32,
    /// At most [`MAX_STORY_BYTES`].
    pub bytes: Arc<[u8]>,
}

/// The later one wins whole, so a flag that the game clears stays clear, and an older save still counts.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
pub struct StoryVersion {
    /// Counts the saves that the founder has loaded.
    pub loads: u32,
    pub changes: u32,
}

#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Story {
    pub version: StoryVersion,
    pub bytes: Arc<[u8]>,
}
