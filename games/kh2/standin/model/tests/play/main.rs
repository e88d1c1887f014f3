//! The stand-in played alone, with a careful plugin, and with one careless plugin for each trap.
//!
//! The plugins here spell out the published numbers again, so that they check the model's layout too.

mod clones;
mod rig;
mod solo;
mod story;
mod traps;
