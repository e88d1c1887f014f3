//! How a load lays a room out in memory.

use std::cell::Cell;

use glam::{Vec3, vec3};

use crate::battle::Battle;
use crate::layout::global::{GROUP_COUNT, SPAWN_BUDGET};
use crate::layout::{block, group, header, record, scratch};
use crate::map::{Entity, GARDEN, ROOMS, Room};
use crate::memory::FREED_FILL;
use crate::objects::{CARPET_RIDER, PLACEHOLDERS, RAIL_RIDER, SAVE_POINT};
use crate::{Game, Trap, battle, signals};

/// From the entrance, as are the other places. A room's doors stand in a row, in this order.
const DOORS: [f32; 6] = [0.0, 400.0, -400.0, 800.0, -800.0, 1200.0];
const DOOR_ROW: f32 = -800.0;
pub(crate) const STORY_GROUP: u16 = 4;
pub(crate) const STORY_AREA: Vec3 = vec3(0.0, 0.0, 600.0);
const STORY_RADIUS: f32 = 150.0;
const DOOR_RADIUS: f32 = 80.0;
const PARTY_PLACES: [Vec3; 3] = [Vec3::ZERO, vec3(-100.0, 0.0, 0.0), vec3(100.0, 0.0, 0.0)];
const SAVE_POINT_PLACE: Vec3 = vec3(-300.0, 0.0, 0.0);
const PACK_RADIUS: f32 = 600.0;
const PACK_DELAY: u16 = 15;

const FILE_SIZE: u64 = 0x4000;
const GROUP_STRIDE: u64 = 0x400;
const MODE_PLACED: u8 = 1;
const MODE_DELAYED: u8 = 2;
const MODE_SET_PIECE: u8 = 3;

/// In the carpet's room, the map program that puts it on rails; a stand-in value.
const RAILS: u16 = 1;
/// What each battle-level bit adds to enemies' HP; a stand-in value.
const PERCENT_PER_BIT: i32 = 25;

/// The room that is loaded.
pub(crate) struct Rooms {
    current: Cell<&'static Room>,
    hp_percentage: Cell<i32>,
}

impl Default for Rooms {
    fn default() -> Self {
        Self { current: Cell::new(&ROOMS[0]), hp_percentage: Cell::new(100) }
    }
}

impl Rooms {
    pub(crate) fn current(&self) -> &'static Room {
        self.current.get()
    }

    pub(crate) fn enter_room(&self, game: &Game, location: [u16; 6]) {
        let room = self.find_room(game, location);
        let [_, _, _, programs @ ..] = location;
        if room.is_in_chapter() && programs != room.programs && programs != [0; 3] {
            game.trap(Trap::WrongStoryPrograms, format_args!("the story never loads {location:X?}"));
        }
        self.current.set(room);
    }

    pub(crate) fn hp_percentage(&self) -> i32 {
        self.hp_percentage.get()
    }

    /// The body that this room names itself, in place of the player's placeholder.
    pub(crate) fn rider(&self, game: &Game) -> Option<u32> {
        let on_rails = self.current().rider == Some(CARPET_RIDER) && game.loader.now(game)[3] == RAILS;
        if on_rails { Some(RAIL_RIDER) } else { self.current().rider }
    }

    /// Whether a spawn record lies in the room's file, and so is no plugin's copy.
    pub(crate) fn is_rooms_own(&self, game: &Game, record: u64) -> bool {
        record.wrapping_sub(game.address(scratch::ROOM_FILE)) < FILE_SIZE
    }

    /// Every object that the room's records or scripts name, once, without the placeholders.
    pub(crate) fn placed_objects(&self, game: &Game) -> Vec<u32> {
        let records = game.groups.all(game).into_iter().flat_map(|group| game.groups.records(game, group));
        let mut ids: Vec<u32> = records.map(|record| game.get(record, record::OBJECT) & record::OBJECT_MASK).collect();
        ids.extend(self.current().script_objects);
        ids.retain(|id| !PLACEHOLDERS.contains(id));
        ids.sort_unstable();
        ids.dedup();
        ids
    }

    pub(crate) fn find_room(&self, game: &Game, [world, room, ..]: [u16; 6]) -> &'static Room {
        ROOMS.iter().find(|known| known.place.map(u16::from) == [world, room]).unwrap_or_else(|| {
            game.trap(Trap::UnknownRoom, format_args!("there is no room {world:02X}/{room:02X}"));
        })
    }

    pub(crate) fn unload_room(&self, game: &Game) {
        game.set_global(GROUP_COUNT, 0);
        game.groups.forget_room();
        game.signals.install(game, None);
        game.missions.unload(game);
        game.arena.reset();
        game.vacuums.reset(game);
        game.boss.reset();
        game.chests.remove_chests();
        game.fill(game.address(scratch::ROOM_FILE), FILE_SIZE, FREED_FILL);
    }

    /// Writes the room's groups.
    pub(crate) fn load_room(&self, game: &Game) {
        let room = self.current();
        let [_, _, door, _, battle, event] = game.loader.now(game);
        if room.place == GARDEN && door == 50 && event != 2 {
            game.trap(Trap::UnknownRoom, format_args!("the Garden has entrance 50 only with event program 2"));
        }
        game.set_global(SPAWN_BUDGET, room.budget);
        game.signals.install(game, room.settings.filter(|_| event == room.programs[2]));
        if room.is_world_map {
            return;
        }

        let mut placed = vec![(SAVE_POINT, 1, SAVE_POINT_PLACE)];
        let party = if room.has_party { PLACEHOLDERS.len() } else { 1 };
        match self.rider(game) {
            Some(rider) => placed.push((rider, 2, PARTY_PLACES[0])),
            None => placed.extend((0..party).map(|index| (PLACEHOLDERS[index], 2 + index as u16, PARTY_PLACES[index]))),
        }
        self.add_group(game, *b"m_00", header::PLACED, 1, &placed, [MODE_PLACED, door as u8]);

        // Tables are published to hold unused entries, whose pointers are junk.
        let unused = self.add_entry(game);
        game.set(unused, group::FLAGS, group::ENTRY_UNUSED);
        game.set(unused, group::ENTRY_GROUP, u64::from(FREED_FILL) << 32 | u64::from(FREED_FILL));

        for (&([world, to], door), x) in room.exits.iter().zip(DOORS) {
            let exit = self.add_group(game, *b"m_01", header::PLACED, 2, &[], [0; 2]);
            game.set(game.get(exit, group::HEADER), header::TELEPORT, [to, door, world]);
            self.add_region(game, exit, vec3(x, 0.0, DOOR_ROW), DOOR_RADIUS);
        }
        if (room.walk_in.is_some() && event == room.programs[2]) || game.signals.answers(signals::WALKED_IN) {
            self.add_region(
                game,
                self.add_group(game, *b"e_00", header::STORY, STORY_GROUP, &[], [0; 2]),
                STORY_AREA,
                STORY_RADIUS,
            );
        }

        for pack in room.packs.iter().filter(|_| battle == room.programs[1]) {
            let argument = if pack.scattered { record::GENERATED_POSITION } else { 0 };
            let group =
                self.add_group(game, *b"b_00", header::ENEMIES, pack.id, pack.enemies, [MODE_DELAYED, argument]);
            self.add_region(game, group, pack.centre, PACK_RADIUS);
        }
        let own_program = [0, room.programs[1]].contains(&battle);
        let modded = if own_program { Battle::default() } else { battle::modded_battle(game, game.loader.now(game)) };
        for (name, bytes) in &modded.groups {
            self.add_group_from_file(game, *name, bytes);
        }
        // How a level becomes a percentage is a stand-in choice.
        let percentage = modded.level.map_or(room.hp_percentage, |level| 90 + level) + game.options.toughness;
        let scale = 100 + PERCENT_PER_BIT * game.saves.battle_level(game).count_ones() as i32;
        self.hp_percentage.set(percentage * scale / 100);
        if !room.set_piece.is_empty() && battle == room.programs[1] {
            self.add_group(game, *b"b_40", header::PLACED, 3, room.set_piece, [MODE_SET_PIECE, 0]);
        }
        for wave in room.waves.iter().filter(|_| battle == room.programs[1]) {
            self.add_group(game, *b"b_41", header::PLACED, wave.id, wave.enemies, [MODE_SET_PIECE, 0]);
            game.groups.put_to_sleep(wave.id);
        }
    }

    fn add_entry(&self, game: &Game) -> u64 {
        let count = game.global(GROUP_COUNT);
        game.set_global(GROUP_COUNT, count + 1);
        game.address(block::GROUP_TABLE) + count as u64 * group::ENTRY_SIZE
    }

    fn add_group(
        &self,
        game: &Game,
        name: [u8; 4],
        kind: u8,
        id: u16,
        entities: &[Entity],
        [mode, argument]: [u8; 2],
    ) -> u64 {
        let group = game.address(scratch::ROOM_FILE) + game.global(GROUP_COUNT) as u64 * GROUP_STRIDE;
        let header = group + group::SIZE;
        let entry = self.add_entry(game);
        game.set(entry, group::NAME, name);
        game.set(entry, group::FLAGS, 0);
        game.set(entry, group::ENTRY_GROUP, group);

        game.fill(group, GROUP_STRIDE, 0);
        game.set(group, group::NAME, name);
        game.set(group, group::HEADER, header);
        game.set(group, group::RECORDS, header + header::SIZE);
        game.set(group, group::REMAINING, entities.len() as i32);
        game.set(group, group::AT_START, entities.len() as i32);
        game.set(header, header::TYPE, kind);
        game.set(header, header::ID, id);
        game.set(header, header::RECORD_COUNT, entities.len() as u16);
        for (record, &(object, serial, place)) in game.groups.records(game, group).zip(entities) {
            game.set(record, record::OBJECT, object);
            game.set(record, record::POSITION, self.current().entrance + place);
            game.set(record, record::MODE, mode);
            game.set(record, record::ARGUMENT, argument);
            game.set(record, record::SERIAL, serial);
            game.set(record, record::DELAY, if mode == MODE_DELAYED { PACK_DELAY } else { 0 });
        }
        group
    }

    /// The game uses a group's header and records where they lie in the file.
    fn add_group_from_file(&self, game: &Game, name: [u8; 4], bytes: &[u8]) {
        if bytes.len() as u64 > GROUP_STRIDE - group::SIZE {
            game.trap(Trap::Fault, format_args!("a group is too large for the stand-in"));
        }
        let group = self.add_group(game, name, 0, 0, &[], [0; 2]);
        game.write(game.get(group, group::HEADER), bytes);
        for count in [group::REMAINING, group::AT_START] {
            game.set(group, count, game.groups.records(game, group).count() as i32);
        }
    }

    fn add_region(&self, game: &Game, group: u64, place: Vec3, radius: f32) {
        let region = game.get(group, group::RECORDS) + game.groups.records(game, group).count() as u64 * record::SIZE;
        game.set(game.get(group, group::HEADER), header::REGION_COUNT, 1);
        game.set(region, record::POSITION, self.current().entrance + place);
        game.set(region, record::REGION_SCALE, Vec3::splat(radius));
    }
}
