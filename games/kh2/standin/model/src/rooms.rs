//! How a load lays a room out in memory.

use glam::{Vec3, vec3};

use crate::battle::Battle;
use crate::layout::global::{GROUP_COUNT, SPAWN_BUDGET};
use crate::layout::{block, group, header, record, scratch};
use crate::map::{Entity, GARDEN, ROOMS, Room};
use crate::memory::FREED_FILL;
use crate::objects::{PLACEHOLDERS, SAVE_POINT};
use crate::{Game, Trap};

/// From the entrance, as are the other places. A room's doors stand in a row, in this order.
const DOORS: [f32; 6] = [0.0, 400.0, -400.0, 800.0, -800.0, 1200.0];
const DOOR_ROW: f32 = -800.0;
const STORY_AREA: Vec3 = vec3(0.0, 0.0, 600.0);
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

/// What the game remembers of the room that is loaded.
pub(crate) struct Scene {
    room: &'static Room,
    pub(crate) hp_percentage: i32,
    /// The objects whose files are in.
    pub(crate) loaded: Vec<u32>,
    /// The records whose enemies a group has emitted, and which have not left alive.
    pub(crate) emitted: Vec<u64>,
    /// The bits of the chests that were shut at the load, and that the player has not opened since.
    pub(crate) closed_chests: Vec<u16>,
}

impl Scene {
    pub(crate) fn of(room: &'static Room) -> Self {
        Self { room, hp_percentage: 100, loaded: Vec::new(), emitted: Vec::new(), closed_chests: Vec::new() }
    }
}

impl Default for Scene {
    fn default() -> Self {
        Self::of(&ROOMS[0])
    }
}

impl Game {
    pub(crate) fn room(&self) -> &'static Room {
        self.scene.borrow().room
    }

    pub(crate) fn find_room(&self, [world, room, ..]: [u16; 6]) -> &'static Room {
        ROOMS.iter().find(|known| known.place.map(u16::from) == [world, room]).unwrap_or_else(|| {
            self.trap(Trap::UnknownRoom, format_args!("there is no room {world:02X}/{room:02X}"));
        })
    }

    pub(crate) fn unload_room(&self) {
        self.set_global(GROUP_COUNT, 0);
        self.fill(self.address(scratch::ROOM_FILE), FILE_SIZE, FREED_FILL);
    }

    /// Writes the room's groups, and loads the files of everything that they or the party row name.
    pub(crate) fn load_room(&self) {
        let room = self.room();
        let [_, _, door, _, battle, event] = self.now();
        if room.place == GARDEN && door == 50 && event != 2 {
            self.trap(Trap::UnknownRoom, format_args!("the Garden has entrance 50 only with event program 2"));
        }
        self.set_global(SPAWN_BUDGET, room.budget);

        let mut placed = vec![(SAVE_POINT, 1, SAVE_POINT_PLACE)];
        let party = if room.has_party { PLACEHOLDERS.len() } else { 1 };
        placed.extend((0..party).map(|index| (PLACEHOLDERS[index], 2 + index as u16, PARTY_PLACES[index])));
        self.add_group(*b"m_00", header::PLACED, 1, &placed, [MODE_PLACED, door as u8]);

        // Tables are published to hold unused entries, whose pointers are junk.
        let unused = self.add_entry();
        self.set(unused, group::FLAGS, group::ENTRY_UNUSED);
        self.set(unused, group::ENTRY_GROUP, u64::from(FREED_FILL) << 32 | u64::from(FREED_FILL));

        for (&([world, to], door), x) in room.exits.iter().zip(DOORS) {
            let exit = self.add_group(*b"m_01", header::PLACED, 2, &[], [0; 2]);
            self.set(self.get(exit, group::HEADER), header::TELEPORT, [to, door, world]);
            self.add_region(exit, vec3(x, 0.0, DOOR_ROW), DOOR_RADIUS);
        }
        if room.walk_in.is_some() && event == room.programs[2] {
            self.add_region(self.add_group(*b"e_00", header::STORY, 4, &[], [0; 2]), STORY_AREA, STORY_RADIUS);
        }

        for pack in room.packs.iter().filter(|_| battle == room.programs[1]) {
            let argument = if pack.scattered { record::GENERATED_POSITION } else { 0 };
            let group = self.add_group(*b"b_00", header::ENEMIES, pack.id, pack.enemies, [MODE_DELAYED, argument]);
            self.add_region(group, pack.centre, PACK_RADIUS);
        }
        let own_program = [0, room.programs[1]].contains(&battle);
        let modded = if own_program { Battle::default() } else { self.modded_battle(self.now()) };
        for (name, bytes) in &modded.groups {
            self.add_group_from_file(*name, bytes);
        }
        // How a level becomes a percentage is a stand-in choice.
        self.scene.borrow_mut().hp_percentage =
            modded.level.map_or(room.hp_percentage, |level| 90 + level) + self.options.toughness;
        if !room.set_piece.is_empty() && battle == room.programs[1] {
            self.add_group(*b"b_40", header::PLACED, 3, room.set_piece, [MODE_SET_PIECE, 0]);
        }

        let named = self.groups().into_iter().flat_map(|group| self.records(group));
        let ids = named.map(|record| self.get(record, record::OBJECT)).chain(PLACEHOLDERS);
        let loaded = ids.filter_map(|id| self.resolve_object(id)).map(|id| self.object(id).0.id).collect();
        self.scene.borrow_mut().loaded = loaded;
    }

    fn add_entry(&self) -> u64 {
        let count = self.global(GROUP_COUNT);
        self.set_global(GROUP_COUNT, count + 1);
        self.address(block::GROUP_TABLE) + count as u64 * group::ENTRY_SIZE
    }

    fn add_group(&self, name: [u8; 4], kind: u8, id: u16, entities: &[Entity], [mode, argument]: [u8; 2]) -> u64 {
        let group = self.address(scratch::ROOM_FILE) + self.global(GROUP_COUNT) as u64 * GROUP_STRIDE;
        let header = group + group::SIZE;
        let entry = self.add_entry();
        self.set(entry, group::NAME, name);
        self.set(entry, group::FLAGS, 0);
        self.set(entry, group::ENTRY_GROUP, group);

        self.fill(group, GROUP_STRIDE, 0);
        self.set(group, group::NAME, name);
        self.set(group, group::HEADER, header);
        self.set(group, group::RECORDS, header + header::SIZE);
        self.set(group, group::REMAINING, entities.len() as i32);
        self.set(group, group::AT_START, entities.len() as i32);
        self.set(header, header::TYPE, kind);
        self.set(header, header::ID, id);
        self.set(header, header::RECORD_COUNT, entities.len() as u16);
        for (record, &(object, serial, place)) in self.records(group).zip(entities) {
            self.set(record, record::OBJECT, object);
            self.set(record, record::POSITION, self.room().entrance + place);
            self.set(record, record::MODE, mode);
            self.set(record, record::ARGUMENT, argument);
            self.set(record, record::SERIAL, serial);
            self.set(record, record::DELAY, if mode == MODE_DELAYED { PACK_DELAY } else { 0 });
        }
        group
    }

    /// The game uses a group's header and records where they lie in the file.
    fn add_group_from_file(&self, name: [u8; 4], bytes: &[u8]) {
        if bytes.len() as u64 > GROUP_STRIDE - group::SIZE {
            self.trap(Trap::Fault, format_args!("a group is too large for the stand-in"));
        }
        let group = self.add_group(name, 0, 0, &[], [0; 2]);
        self.write(self.get(group, group::HEADER), bytes);
        for count in [group::REMAINING, group::AT_START] {
            self.set(group, count, self.records(group).count() as i32);
        }
    }

    fn add_region(&self, group: u64, place: Vec3, radius: f32) {
        let region = self.get(group, group::RECORDS) + self.records(group).count() as u64 * record::SIZE;
        self.set(self.get(group, group::HEADER), header::REGION_COUNT, 1);
        self.set(region, record::POSITION, self.room().entrance + place);
        self.set(region, record::REGION_SCALE, Vec3::splat(radius));
    }
}
