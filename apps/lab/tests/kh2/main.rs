//! The KH2 adapter on the stand-in's model, with no Wine. A trap fails any of these tests.

mod bodies;
mod bosses;
mod chapter;
mod chests;
mod everywhere;
mod fighting;
mod free_travel;
mod friends_moves;
mod gifts;
mod grabs;
mod hand_over;
mod hostile;
mod missions;
mod plugin;
mod realm;
mod repair;
mod scenes;
mod stage;
mod story;
mod survival;
mod tour;
mod travel;
