//! The founder's story, which flows one way, and the chests that the party has opened in it.

mod hub;
mod member;

pub(crate) use hub::StoryKeeper;
pub(crate) use member::StoryFollower;
