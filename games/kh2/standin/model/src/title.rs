//! The title screen, and the load list that it and Game Over lead to.

use crate::input::Cursor;
use crate::layout::{block, pad, save};
use crate::load::DEFAULT_PROGRAM;
use crate::map::START;
use crate::{Game, menus};

pub(crate) fn request_first_room(game: &Game) {
    let [world, room] = START.map(u16::from);
    game.loader.request(game, [world, room, 0, DEFAULT_PROGRAM, DEFAULT_PROGRAM, DEFAULT_PROGRAM], 0);
}

pub(crate) fn run_title(game: &Game) {
    if game.input.pressed(game, pad::CROSS) && matches!(game.input.take_cursor(), Some(Cursor::Load)) {
        game.menus.show(game, menus::LOAD);
    }
}

pub(crate) fn run_load_list(game: &Game) {
    if game.input.pressed(game, pad::CIRCLE) {
        game.menus.show(game, if game.loader.is_at_title() { menus::NONE } else { menus::PAUSE });
    } else if game.input.pressed(game, pad::CROSS) && game.saves.load_save(game) {
        game.menus.show(game, menus::NONE);
        let [world, room, door] = game.get(game.address(block::SAVE), save::LOCATION).map(u16::from);
        game.loader.request(game, [world, room, door, DEFAULT_PROGRAM, DEFAULT_PROGRAM, DEFAULT_PROGRAM], 0);
    }
}
