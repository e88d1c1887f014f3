//! Signals, and the room's settings entries that answer them with a scene, gifts, a flag and a move.
//!
//! The signals' ids are stand-in values.

use std::cell::Cell;

use crate::chapter::{GIFT_ABILITY, GIFT_MAGIC};
use crate::cutscene::Cutscene;
use crate::layout::global::IN_FIELD;
use crate::layout::{block, scratch};
use crate::map::Place;
use crate::memory::{Field, at};
use crate::{Game, Trap, functions, load, story};

pub(crate) const ROOM_LOADED: u32 = 0x0A;
/// Its argument is the id of the group that the player walked into.
pub(crate) const WALKED_IN: u32 = 0x65;
pub(crate) const MISSION_WON: u32 = 0x66;
/// Its argument is the id of the group to start.
pub(crate) const START_WAVE: u32 = 0x67;

const ENTRIES: u64 = 16;
const ENTRY_SIZE: u64 = 0x60;
const ID: Field<u32> = at(0x0);
const GROUP: Field<i32> = at(0x4);
const SCENE: Field<u32> = at(0x10);
const MOVE: Field<u32> = at(0x3C);
const ANY_GROUP: i32 = -1;
const THE_BAG: u64 = 100;

pub(crate) struct Settings {
    pub(crate) signal: u32,
    pub(crate) group: Option<u16>,
    pub(crate) scene: Option<([u8; 8], &'static [u32])>,
    pub(crate) gifts: &'static [u16],
    pub(crate) flag: u16,
    pub(crate) moves_to: Option<Place>,
}

#[derive(Default)]
pub(crate) struct Signals {
    /// The loaded event program's entry.
    settings: Cell<Option<&'static Settings>>,
    /// The entry has run its course.
    concluded: Cell<bool>,
}

impl Signals {
    /// What the scene and move fields hold is not published. Here they only say whether there is one.
    pub(crate) fn install(&self, game: &Game, settings: Option<&'static Settings>) {
        self.settings.set(settings);
        self.concluded.set(false);
        let entry = game.address(block::SETTINGS);
        game.fill(entry, ENTRIES * ENTRY_SIZE, 0);
        if let Some(settings) = settings {
            game.set(entry, ID, settings.signal);
            game.set(entry, GROUP, settings.group.map_or(ANY_GROUP, i32::from));
            game.set(entry, SCENE, settings.scene.map_or(0, |_| game.ptr_to_handle(game.address(scratch::EVENT))));
            game.set(entry, MOVE, settings.moves_to.is_some().into());
        }
    }

    pub(crate) fn answers(&self, signal: u32) -> bool {
        self.settings.get().is_some_and(|settings| settings.signal == signal)
    }

    pub(crate) fn signal(&self, game: &Game, id: u32, argument: u32) {
        if id == START_WAVE {
            return game.groups.wake(argument as u16);
        }
        let Some(settings) = self.settings.get().filter(|_| self.answers(id)) else { return };
        let busy = game.cutscenes.in_cutscene() || game.loader.request_pending(game);
        if busy || settings.group.is_some_and(|group| u32::from(group) != argument) {
            return;
        }
        if settings.scene.is_some() && game.global(IN_FIELD) == 0 {
            game.trap(Trap::SceneUnderBlackScreen, format_args!("signal {id:#x} began a scene in a load"));
        }
        self.concluded.set(false);
        if !game.options.gifts_after_scene {
            give(game, settings.gifts);
        }
        match settings.scene {
            Some((name, cast)) => {
                game.cutscenes.cue(game, Cutscene { name, flag: settings.flag, may_reload: false, cast });
            }
            None => self.conclude(game),
        }
    }

    /// What follows the entry's scene. Once is enough, however often it is called.
    pub(crate) fn conclude(&self, game: &Game) {
        let Some(settings) = self.settings.get().filter(|_| !self.concluded.replace(true)) else { return };
        if game.options.gifts_after_scene {
            give(game, settings.gifts);
        }
        story::set_story_flag(game, settings.flag);
    }

    pub(crate) fn due_move(&self) -> Option<Place> {
        self.settings.get().filter(|_| self.concluded.get())?.moves_to
    }

    /// A move that is refused is asked for again.
    pub(crate) fn task(&self, game: &Game) {
        if let Some(place) = self.due_move()
            && !game.loader.request_pending(game)
        {
            game.loader.request(game, load::by_default(place, 0), 0);
        }
    }
}

fn give(game: &Game, items: &[u16]) {
    let teaches = game.options.gate_teaches && items.contains(&GIFT_MAGIC);
    for item in items.iter().copied().chain(teaches.then_some(GIFT_ABILITY)) {
        game.call(functions::ITEM_ADD, &[item.into(), THE_BAG, 0]);
    }
}
