//! The title screen, and the load list that it and Game Over lead to.

use crate::input::Cursor;
use crate::layout::global::SOFT_RESET;
use crate::layout::{block, pad, save};
use crate::load::{DEFAULT_PROGRAM, PLACE, Phase};
use crate::map::{Place, START};
use crate::{Game, menus};

pub(crate) const NOWHERE: Place = [0xFF; 2];

impl Game {
    pub(crate) fn is_at_title(&self) -> bool {
        matches!(self.phase.get(), Phase::Title)
    }

    /// The working save stays as it is.
    pub(crate) fn return_to_title(&self) {
        self.phase.set(Phase::Title);
        self.set_global(SOFT_RESET, 0);
        self.leave_field();
        self.destroy_room();
        self.set(self.address(block::NOW), PLACE, [NOWHERE[0], NOWHERE[1], 0]);
    }

    pub(crate) fn request_first_room(&self) {
        let [world, room] = START.map(u16::from);
        self.request([world, room, 0, DEFAULT_PROGRAM, DEFAULT_PROGRAM, DEFAULT_PROGRAM], 0);
    }

    pub(crate) fn run_title(&self) {
        if self.pressed(pad::CROSS) && matches!(self.take_cursor(), Some(Cursor::Load)) {
            self.set_menu(menus::LOAD);
        }
    }

    pub(crate) fn run_load_list(&self) {
        if self.pressed(pad::CIRCLE) {
            self.set_menu(if self.is_at_title() { menus::NONE } else { menus::PAUSE });
        } else if self.pressed(pad::CROSS) && self.load_save() {
            self.set_menu(menus::NONE);
            let [world, room, door] = self.get(self.address(block::SAVE), save::LOCATION).map(u16::from);
            self.request([world, room, door, DEFAULT_PROGRAM, DEFAULT_PROGRAM, DEFAULT_PROGRAM], 0);
        }
    }
}
