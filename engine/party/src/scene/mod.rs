//! The leader's cutscene, and the vote to skip it. It is on for as long as the leader's game reports one.

mod hub;
mod member;

pub(crate) use hub::SceneKeeper;
pub(crate) use member::SceneWatcher;
