//! The KH2 adapter on the stand-in's model, with no Wine. A trap fails any of these tests.

mod bodies;
mod fighting;
mod hostile;
mod plugin;
mod stage;
mod travel;
