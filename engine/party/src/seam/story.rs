//! The founder's story, which flows one way.

use std::sync::Arc;

use serde::{Deserialize, Serialize};

/// The most that a story may hold.
pub const MAX_STORY_BYTES: usize = 32 * 1024;

/// A player's own flags and chests. They are sent only if that player is the founder.
#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[non_exhaustive]
pub struct OwnStory {
    /// Changes whenever the player loads a save.
    pub loads: u32,
    /// At most [`MAX_STORY_BYTES`].
    pub bytes: Arc<[u8]>,
}

impl OwnStory {
    /// From its fields.
    pub fn new(loads: u32, bytes: Arc<[u8]>) -> Self {
        Self { loads, bytes }
    }
}

/// Orders the founder's stories. A later story replaces an earlier one completely, so a cleared flag stays clear.
/// Loading an older save also makes a later version.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
#[non_exhaustive]
pub struct StoryVersion {
    /// Counts the saves that the founder has loaded.
    pub loads: u32,
    /// Counts the changes since.
    pub changes: u32,
}

/// The founder's [`OwnStory`], as the others get it.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[non_exhaustive]
pub struct Story {
    /// It rises with each change.
    pub version: StoryVersion,
    /// As the founder's game gave them.
    pub bytes: Arc<[u8]>,
}
