//! What scripts change about the room itself: its barrier, its parts and its lights.

use std::cell::{Cell, RefCell};
use std::collections::BTreeSet;

use crate::layout::scratch;
use crate::{Game, Trap};

/// Stand-in values.
const LIGHTS: u64 = 16;
const LIGHT_SIZE: u64 = 0x10;

#[derive(Default)]
pub(crate) struct Arena {
    barrier: Cell<bool>,
    hidden_parts: RefCell<BTreeSet<u32>>,
    lights: RefCell<BTreeSet<u64>>,
}

impl Arena {
    pub(crate) fn reset(&self) {
        self.barrier.set(false);
        self.hidden_parts.borrow_mut().clear();
        self.lights.borrow_mut().clear();
    }

    /// While it is up, no door opens.
    pub(crate) fn has_barrier(&self) -> bool {
        self.barrier.get()
    }

    pub(crate) fn set_barrier(&self, up: bool) {
        self.barrier.set(up);
    }

    pub(crate) fn hide_part(&self, part: u32) {
        self.hidden_parts.borrow_mut().insert(part);
    }

    pub(crate) fn show_part(&self, part: u32) {
        self.hidden_parts.borrow_mut().remove(&part);
    }

    pub(crate) fn hidden_parts(&self) -> Vec<u32> {
        self.hidden_parts.borrow().iter().copied().collect()
    }

    /// Null if there is no room for another.
    pub(crate) fn new_light(&self, game: &Game) -> u64 {
        let mut lights = (0..LIGHTS).map(|index| game.address(scratch::LIGHTS) + index * LIGHT_SIZE);
        lights.find(|&light| self.lights.borrow_mut().insert(light)).unwrap_or(0)
    }

    pub(crate) fn check_light(&self, game: &Game, light: u64, user: &str) {
        if !self.lights.borrow().contains(&light) {
            game.trap(Trap::StalePointer, format_args!("{user} was given {light:#x}, where there is no light"));
        }
    }

    pub(crate) fn end_light(&self, light: u64) {
        self.lights.borrow_mut().remove(&light);
    }

    pub(crate) fn light_count(&self) -> u32 {
        self.lights.borrow().len() as u32
    }
}
