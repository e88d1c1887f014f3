//! The rooms, and how a load lays one out in memory.
//!
//! Published: the Garden's entrance 50, the two stations' positions, and the courtyard's programs, group id, serials
//! and HP. All other places, ids and budgets are stand-in values. Further battle programs come from mods.

use glam::{Vec3, vec3};

use crate::battle::Battle;
use crate::layout::global::{GROUP_COUNT, SPAWN_BUDGET};
use crate::layout::{block, group, header, record, scratch};
use crate::memory::FREED_FILL;
use crate::objects::{AXEL, LION, PLACEHOLDERS, SAVE_POINT, SHADOW, SORA};
use crate::{Game, Trap};

/// World and room.
type Place = [u8; 2];

pub(crate) const START: Place = [0x04, 0x0A];
const COURTYARD: Place = [0x05, 0x06];
const GARDEN: Place = [0x04, 0x1A];

/// From the entrance, as are the places of the party, of a pack's region and of its enemies.
const DOOR: Vec3 = vec3(0.0, 0.0, -800.0);
const DOOR_RADIUS: f32 = 80.0;
const PARTY_PLACES: [Vec3; 3] = [Vec3::ZERO, vec3(-100.0, 0.0, 0.0), vec3(100.0, 0.0, 0.0)];
const SAVE_POINT_PLACE: Vec3 = vec3(-300.0, 0.0, 0.0);
const PACK_RADIUS: f32 = 600.0;
const PACK_DELAY: u16 = 15;

const FILE_SIZE: u64 = 0x2000;
const GROUP_STRIDE: u64 = 0x400;
const MODE_PLACED: u8 = 1;
const MODE_DELAYED: u8 = 2;
const MODE_SET_PIECE: u8 = 3;

/// An object, its serial and its place.
type Entity = (u32, u16, Vec3);

struct Pack {
    battle_program: u16,
    id: u16,
    centre: Vec3,
    /// Each game generates its own positions.
    scattered: bool,
    enemies: &'static [Entity],
}

pub(crate) struct Room {
    pub(crate) place: Place,
    /// The map, battle and event programs of a new save.
    pub(crate) programs: [u16; 3],
    /// Every door number arrives here, and the floor is level with it.
    pub(crate) entrance: Vec3,
    pub(crate) body: u32,
    hp_percentage: i32,
    budget: f32,
    exit: Place,
    pack: Option<Pack>,
    /// A room with a boss places no party members.
    boss: Option<Entity>,
}

const PLAIN: Room = Room {
    place: START,
    programs: [0; 3],
    entrance: Vec3::ZERO,
    body: SORA,
    hp_percentage: 100,
    budget: 50.0,
    exit: START,
    pack: None,
    boss: None,
};

pub(crate) static ROOMS: [Room; 6] = [
    Room { exit: COURTYARD, ..PLAIN },
    Room {
        place: COURTYARD,
        programs: [1, 1, 0],
        hp_percentage: 40,
        exit: GARDEN,
        pack: Some(Pack {
            battle_program: 1,
            id: 30,
            centre: vec3(0.0, 0.0, 1000.0),
            scattered: true,
            enemies: &[
                (SHADOW, 11, vec3(-300.0, 0.0, 1000.0)),
                (SHADOW, 12, vec3(300.0, 0.0, 1000.0)),
                (SHADOW, 13, vec3(-200.0, 0.0, 1250.0)),
                (SHADOW, 14, vec3(200.0, 0.0, 1250.0)),
                (SHADOW, 18, vec3(0.0, 0.0, 1400.0)),
            ],
        }),
        ..PLAIN
    },
    Room { place: GARDEN, entrance: vec3(90.0, 460.0, -1.0), budget: 120.0, ..PLAIN },
    Room {
        place: [0x04, 0x21],
        entrance: vec3(0.0, 0.0, -50.0),
        boss: Some((AXEL, 20, vec3(-138.0, 0.0, -88.0))),
        ..PLAIN
    },
    Room { place: [0x04, 0x26], entrance: vec3(0.0, 0.0, -50.0), budget: 120.0, ..PLAIN },
    Room { place: [0x0A, 0x00], body: LION, ..PLAIN },
];

/// What the game remembers of the room that is loaded.
pub(crate) struct Scene {
    room: &'static Room,
    pub(crate) hp_percentage: i32,
    /// The objects whose files are in.
    pub(crate) loaded: Vec<u32>,
    /// The records whose enemies a group has emitted, and which have not left alive.
    pub(crate) emitted: Vec<u64>,
}

impl Default for Scene {
    fn default() -> Self {
        Self { room: &ROOMS[0], hp_percentage: 100, loaded: Vec::new(), emitted: Vec::new() }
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

    /// Forgets the last room, and turns to the one in `now`.
    pub(crate) fn unload_room(&self) {
        self.set_global(GROUP_COUNT, 0);
        self.fill(self.address(scratch::ROOM_FILE), FILE_SIZE, FREED_FILL);
        self.scene.replace(Scene { room: self.find_room(self.now()), ..Scene::default() });
    }

    /// Writes the room's groups, and loads the files of everything that they or the party row name.
    pub(crate) fn load_room(&self) {
        let room = self.room();
        let [_, _, door, _, battle, _] = self.now();
        self.set_global(SPAWN_BUDGET, room.budget);

        let mut placed = vec![(SAVE_POINT, 1, SAVE_POINT_PLACE)];
        let party = if room.boss.is_some() { 1 } else { PLACEHOLDERS.len() };
        placed.extend((0..party).map(|index| (PLACEHOLDERS[index], 2 + index as u16, PARTY_PLACES[index])));
        self.add_group(*b"m_00", header::PLACED, 1, &placed, [MODE_PLACED, door as u8]);

        // Tables are published to hold unused entries, whose pointers are junk.
        let unused = self.add_entry();
        self.set(unused, group::FLAGS, group::ENTRY_UNUSED);
        self.set(unused, group::ENTRY_GROUP, u64::from(FREED_FILL) << 32 | u64::from(FREED_FILL));

        let exit = self.add_group(*b"m_01", header::PLACED, 2, &[], [0; 2]);
        self.set(self.get(exit, group::HEADER), header::TELEPORT, [room.exit[1], 0, room.exit[0]]);
        self.add_region(exit, DOOR, DOOR_RADIUS);

        if let Some(pack) = room.pack.as_ref().filter(|pack| pack.battle_program == battle) {
            let argument = if pack.scattered { record::GENERATED_POSITION } else { 0 };
            let group = self.add_group(*b"b_00", header::ENEMIES, pack.id, pack.enemies, [MODE_DELAYED, argument]);
            self.add_region(group, pack.centre, PACK_RADIUS);
        }
        let own_program = [0, room.programs[1]].contains(&battle);
        let modded = if own_program { Battle::default() } else { self.modded_battle(self.now()) };
        modded.groups.iter().for_each(|(name, bytes)| self.add_group_from_file(*name, bytes));
        // How a level becomes a percentage is a stand-in choice.
        self.scene.borrow_mut().hp_percentage = modded.level.map_or(room.hp_percentage, |level| 90 + level);
        if let Some(boss) = room.boss {
            self.add_group(*b"b_40", header::PLACED, 3, &[boss], [MODE_SET_PIECE, 0]);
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
