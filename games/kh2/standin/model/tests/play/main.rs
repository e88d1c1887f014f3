//! The stand-in played alone, with a careful plugin, and with one careless plugin for each trap.
//!
//! The plugins here spell out the published numbers again, so that they check the model's layout too.

mod bodies;
mod boss;
mod chapter;
mod clones;
mod fight_traps;
mod gauges;
mod magic;
mod plugin;
mod powers;
mod rig;
mod scenes;
mod scripts;
mod solo;
mod story;
mod traps;
mod weapons;
