//! The file list, and the heap in which files are placed, moved and freed.
//!
//! A file's only content is a stamp that says whose it is. Moving or freeing the file wipes the stamp, which is how
//! a pointer that was left behind is caught. Sizes, and where each area of the heap starts, are stand-in values.

use std::cell::{Cell, RefCell};
use std::ops::RangeInclusive;

use crate::layout::global::{FILE_HEAD, IN_FIELD, READ_IN_FLIGHT};
use crate::layout::scratch;
use crate::memory::{FREED_FILL, Field, at};
use crate::{Game, Trap, functions};

/// The first is a stand-in value.
pub(crate) const ROOM_GROUP: i32 = 1000;
pub(crate) const KEYBLADE_GROUP: i32 = 2301;
pub(crate) const DRIVE_GROUP: i32 = 5000;
const DRIVE_AREA: RangeInclusive<i32> = DRIVE_GROUP..=5099;
/// Added to the group of a file that the next placing is to drop.
const UNWANTED: i32 = 10_000;

const STATE: Field<u8> = at(0x1);
const NAME: u64 = 0x4;
const FLAGS: Field<u32> = at(0x44);
const GROUP: Field<i32> = at(0x48);
const SIZE: Field<u64> = at(0x50);
const NEW_PLACE: Field<u64> = at(0x58);
const OLD_PLACE: Field<u64> = at(0x60);
const NEXT: Field<u32> = at(0x70);
const QUEUED: u8 = 1;
const LOADED: u8 = 3;
const FLAG_DROP: u32 = 2;

const STAMP: Field<u32> = at(0x0);
const ENTRY_SIZE: u64 = 0x80;
const CAPACITY: u64 = 256;
const FILE_SIZE: u64 = 0x400;
const AREA_SIZE: u64 = 0x10_0000;
const READ_FRAMES: u32 = 3;

struct File {
    entry: u64,
    name: String,
    stamp: u32,
}

#[derive(Default)]
pub(crate) struct Files {
    list: RefCell<Vec<File>>,
    /// Frames until the reads that `file_pass` started are done.
    reading: Cell<u32>,
    /// The game itself is asking for files, which it may do at any time.
    own_request: Cell<bool>,
}

impl Files {
    fn entries(&self) -> Vec<u64> {
        self.list.borrow().iter().map(|file| file.entry).collect()
    }

    fn find_entry(&self, name: &str) -> Option<u64> {
        self.list.borrow().iter().find(|file| file.name == name).map(|file| file.entry)
    }

    fn loaded_entry(&self, game: &Game, name: &str) -> Option<u64> {
        self.find_entry(name).filter(|&entry| game.get(entry, STATE) == LOADED && game.get(entry, GROUP) < UNWANTED)
    }

    /// Where a file's data is, once it has been read.
    pub(crate) fn data(&self, game: &Game, name: &str) -> Option<u64> {
        self.loaded_entry(game, name).map(|entry| game.get(entry, OLD_PLACE))
    }

    pub(crate) fn group(&self, game: &Game, name: &str) -> Option<i32> {
        self.loaded_entry(game, name).map(|entry| game.get(entry, GROUP))
    }

    /// The stamp of the file that is at `data` now, if one is.
    pub(crate) fn stamp_at(&self, game: &Game, data: u64) -> Option<u32> {
        if data == 0 {
            return None;
        }
        Some(game.get(data, STAMP)).filter(|&stamp| stamp != FREED_FILL && stamp != 0)
    }

    /// Releasing a file finds it by its newest place, even before the data has moved there.
    pub(crate) fn can_release(&self, game: &Game, data: u64, stamp: u32) -> bool {
        self.list.borrow().iter().any(|file| file.stamp == stamp && game.get(file.entry, NEW_PLACE) == data)
    }

    /// A request joins a listed file of the same name. Whose group wins is not published: here, the lower.
    pub(crate) fn queue(&self, game: &Game, name: &str, stamp: u32, group: i32) {
        match self.find_entry(name) {
            Some(entry) if (0..game.get(entry, GROUP)).contains(&group) => {
                game.set(entry, GROUP, group);
                // It goes last in its new group, so that no file there has to move.
                self.list.borrow_mut().sort_by_key(|file| file.entry == entry);
            }
            Some(_) => return,
            None => self.add_file(game, name, stamp, group),
        }
        self.link_files(game);
    }

    fn add_file(&self, game: &Game, name: &str, stamp: u32, group: i32) {
        let used = self.entries();
        let mut entries = (0..CAPACITY).map(|index| game.address(scratch::FILE_ENTRIES) + index * ENTRY_SIZE);
        let Some(entry) = entries.find(|entry| !used.contains(entry)) else {
            game.trap(Trap::Fault, format_args!("the stand-in has no room for the file {name}"));
        };
        game.write(entry, &[0; ENTRY_SIZE as usize]);
        game.write(entry + NAME, name.as_bytes());
        game.set(entry, STATE, QUEUED);
        game.set(entry, GROUP, group);
        game.set(entry, SIZE, FILE_SIZE);
        self.list.borrow_mut().push(File { entry, name: name.into(), stamp });
    }

    fn link_files(&self, game: &Game) {
        let mut next = 0;
        for file in self.list.borrow().iter().rev() {
            game.set(file.entry, NEXT, game.ptr_to_handle(next));
            next = file.entry;
        }
        game.set_global(FILE_HEAD, next);
    }

    fn drop_files(&self, game: &Game, doomed: impl Fn(u64) -> bool) {
        let gone: Vec<File> = self.list.borrow_mut().extract_if(.., |file| doomed(file.entry)).collect();
        for file in gone {
            self.wipe(game, file.entry);
            game.fill(file.entry, ENTRY_SIZE, FREED_FILL);
        }
        self.link_files(game);
    }

    fn wipe(&self, game: &Game, entry: u64) {
        let data = game.get(entry, OLD_PLACE);
        if data != 0 {
            game.weapons.check_nobody_waits_on(game, data);
            game.set(data, STAMP, FREED_FILL);
        }
    }

    pub(crate) fn file_free_group(&self, game: &Game, group: i32) {
        self.drop_files(game, |entry| game.get(entry, GROUP) == group);
    }

    pub(crate) fn unload(&self, game: &Game) {
        self.drop_files(game, |_| true);
        self.finish_reads(game);
    }

    /// Gives up the Drive area's files, which the next placing drops. A plugin's files there move, or go as well.
    pub(crate) fn clear_drive_area(&self, game: &Game) {
        for entry in self.entries() {
            let group = game.get(entry, GROUP);
            if group == DRIVE_GROUP || (DRIVE_AREA.contains(&group) && game.options.drive_frees_5099) {
                game.set(entry, GROUP, group + UNWANTED);
            }
        }
    }

    /// Drops the unwanted files, and plans a place for each of the others. No data moves yet.
    pub(crate) fn file_place(&self, game: &Game) {
        self.drop_files(game, |entry| game.get(entry, GROUP) >= UNWANTED || game.has(entry, FLAGS, FLAG_DROP));
        let mut entries = self.entries();
        entries.sort_by_key(|&entry| game.get(entry, GROUP));
        let mut used = [0; 4];
        for entry in entries {
            let area = area_of(game.get(entry, GROUP));
            game.set(entry, NEW_PLACE, game.address(scratch::FILE_AREAS) + area as u64 * AREA_SIZE + used[area]);
            used[area] += FILE_SIZE;
        }
    }

    /// Places every file, moves those that are loaded, and starts to read the rest. It mends nobody's pointers.
    pub(crate) fn file_pass(&self, game: &Game) {
        if self.reading.get() > 0 {
            self.forbid_request(game);
        }
        game.call(functions::FILE_PLACE, &[]);
        for entry in self.entries() {
            if game.get(entry, OLD_PLACE) != game.get(entry, NEW_PLACE) {
                self.wipe(game, entry);
            }
        }
        for file in self.list.borrow().iter() {
            if game.get(file.entry, STATE) == LOADED {
                self.put_in_place(game, file);
            } else {
                self.reading.set(READ_FRAMES);
                game.set_global(READ_IN_FLIGHT, file.entry);
            }
        }
    }

    fn put_in_place(&self, game: &Game, file: &File) {
        let data = game.get(file.entry, NEW_PLACE);
        if data != 0 {
            game.set(data, STAMP, file.stamp);
            game.set(file.entry, OLD_PLACE, data);
            game.set(file.entry, STATE, LOADED);
        }
    }

    /// Reads go on under a menu.
    pub(crate) fn task(&self, game: &Game) {
        match self.reading.get() {
            0 => {}
            1 => self.finish_reads(game),
            frames => self.reading.set(frames - 1),
        }
    }

    pub(crate) fn finish_reads(&self, game: &Game) {
        for file in self.list.borrow().iter() {
            self.put_in_place(game, file);
        }
        self.reading.set(0);
        game.set_global(READ_IN_FLIGHT, 0);
    }

    /// The game queues files of its own, and starts to read them.
    pub(crate) fn load(&self, game: &Game, queue: impl FnOnce()) {
        self.as_the_game(|| {
            queue();
            game.call(functions::FILE_PASS, &[0]);
        });
    }

    /// Runs requests that the game makes itself, which the rules for a plugin's do not bind.
    pub(crate) fn as_the_game(&self, requests: impl FnOnce()) {
        let outer = self.own_request.replace(true);
        requests();
        self.own_request.set(outer);
    }

    pub(crate) fn is_reading(&self) -> bool {
        self.reading.get() > 0
    }

    /// What this function watches is not published. Here it is the game's own changes of body and weapon.
    pub(crate) fn loader_busy(&self, game: &Game) -> bool {
        game.forms.is_changing() || game.weapons.is_swapping() || game.summons.is_entering(game)
    }

    /// In the field, a plugin may ask for files only while nothing else is on its way.
    pub(crate) fn check_loader_is_idle(&self, game: &Game) {
        let queued = self.list.borrow().iter().any(|file| game.get(file.entry, STATE) != LOADED);
        if queued || self.is_reading() || self.loader_busy(game) {
            self.forbid_request(game);
        }
    }

    fn forbid_request(&self, game: &Game) {
        if !self.own_request.get() && game.global(IN_FIELD) != 0 {
            game.trap(Trap::FileRequestWhileBusy, format_args!("files were requested while the loader was at work"));
        }
    }
}

fn area_of(group: i32) -> usize {
    match group {
        ROOM_GROUP => 0,
        KEYBLADE_GROUP => 1,
        _ if DRIVE_AREA.contains(&group) => 2,
        _ => 3,
    }
}
