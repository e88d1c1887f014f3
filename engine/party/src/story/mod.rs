//! The founder's story, which flows one way, and the chests that the party has opened in it.

mod hub;
mod member;

pub(crate) use hub::StoryKeeper;
pub(crate) use member::StoryFollower;

/// Under one load of the founder's. Each player has their own allowance, so that none can use up another's.
const MAX_CHESTS_EACH: usize = 1024;
