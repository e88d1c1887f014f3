//! Points that pull the players towards them. Their list is published, and how they pull is made up.

use std::cell::RefCell;

use glam::Vec3;

use crate::layout::global::VACUUM_HEAD;
use crate::layout::scratch;
use crate::memory::{Field, at};
use crate::{Game, Trap, movement};

const POSITION: Field<Vec3> = at(0x0);
const SPEED: Field<f32> = at(0x18);
const NEXT: Field<u32> = at(0x30);
/// Stand-in values.
const SIZE: u64 = 0x40;
const MOST: u64 = 8;
const NEAR_RANGE: f32 = 100.0;

#[derive(Default)]
pub(crate) struct Vacuums(RefCell<Vec<u64>>);

impl Vacuums {
    pub(crate) fn reset(&self, game: &Game) {
        self.0.take();
        self.write_list(game);
    }

    /// Null if there is no room for another.
    pub(crate) fn make(&self, game: &Game, position: Vec3, speed: f32) -> u64 {
        let mut places = (0..MOST).map(|index| game.address(scratch::VACUUMS) + index * SIZE);
        let Some(vacuum) = places.find(|place| !self.0.borrow().contains(place)) else {
            return 0;
        };
        game.set(vacuum, POSITION, position);
        game.set(vacuum, SPEED, speed);
        self.0.borrow_mut().push(vacuum);
        self.write_list(game);
        vacuum
    }

    pub(crate) fn check(&self, game: &Game, vacuum: u64, user: &str) {
        if !self.0.borrow().contains(&vacuum) {
            game.trap(Trap::StalePointer, format_args!("{user} was given {vacuum:#x}, where there is no vacuum"));
        }
    }

    pub(crate) fn set_position(game: &Game, vacuum: u64, position: Vec3) {
        game.set(vacuum, POSITION, position);
    }

    pub(crate) fn set_speed(game: &Game, vacuum: u64, speed: f32) {
        game.set(vacuum, SPEED, speed);
    }

    pub(crate) fn end(&self, game: &Game, vacuum: u64) {
        self.0.borrow_mut().retain(|&other| other != vacuum);
        self.write_list(game);
    }

    pub(crate) fn count(&self) -> u32 {
        self.0.borrow().len() as u32
    }

    /// In units a frame.
    pub(crate) fn pull_at(&self, game: &Game, position: Vec3) -> Vec3 {
        let pull = |&vacuum: &u64| {
            let offset = movement::level(game.get(vacuum, POSITION) - position);
            if offset.length() > NEAR_RANGE { offset.normalize() * game.get(vacuum, SPEED) } else { Vec3::ZERO }
        };
        self.0.borrow().iter().map(pull).sum()
    }

    fn write_list(&self, game: &Game) {
        let mut next = 0;
        for &vacuum in self.0.borrow().iter().rev() {
            game.set(vacuum, NEXT, game.ptr_to_handle(next));
            next = vacuum;
        }
        game.set_global(VACUUM_HEAD, next);
    }
}
