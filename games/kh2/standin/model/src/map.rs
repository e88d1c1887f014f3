//! The rooms, and what is in each.
//!
//! Published: the Garden's entrance 1, the two stations' positions, and the courtyard's programs, group id, serials
//! and HP. All other places, ids and budgets are stand-in values. Further battle programs come from mods.

use std::sync::LazyLock;

use glam::{Vec3, vec3};

use crate::chapter;
use crate::cutscene::Cutscene;
use crate::mission::MissionFile;
use crate::objects::{
    AXEL, CARPET_RIDER, DONALD, FIRST_KEYBLADE, GOOFY, LION, ROXAS, SCENE_SORA, SCENE_WEAPON, SHADOW, SHIP_RIDER,
    SOLDIER, SORA,
};
use crate::signals::Settings;
use crate::story::{CHAPEL_SEEN, THRONE_SEEN};
use crate::tour::{self, TOUR};

/// World and room.
pub(crate) type Place = [u8; 2];

pub(crate) const START: Place = [0x04, 0x0A];
pub(crate) const HALL: Place = [0x05, 0x01];
pub(crate) const GALLERY: Place = [0x05, 0x02];
pub(crate) const THRONE: Place = [0x05, 0x03];
const DUNGEON: Place = [0x05, 0x04];
pub(crate) const CHAPEL: Place = [0x05, 0x05];
const COURTYARD: Place = [0x05, 0x06];
pub(crate) const GARDEN: Place = [0x04, 0x1A];
const CARPET: Place = [0x07, 0x0E];
pub(crate) const SHIP: Place = [0x12, 0x16];

/// An object, its serial and its place, which like all of a room's is from the entrance.
pub(crate) type Entity = (u32, u16, Vec3);

pub(crate) struct Pack {
    pub(crate) id: u16,
    pub(crate) centre: Vec3,
    /// Each game generates its own positions.
    pub(crate) scattered: bool,
    pub(crate) enemies: &'static [Entity],
}

/// A placed group that spawns only when a mission's script starts it.
pub(crate) struct Wave {
    pub(crate) id: u16,
    pub(crate) enemies: &'static [Entity],
}

pub(crate) struct Room {
    pub(crate) place: Place,
    /// The map, battle and event programs of a new save. Its enemies and cutscenes come only with those.
    pub(crate) programs: [u16; 3],
    /// Every door number arrives here, and the floor is level with it.
    pub(crate) entrance: Vec3,
    pub(crate) body: u32,
    /// Member 3; 0 for none.
    pub(crate) ally: u32,
    /// A body that the room names itself, with no placeholder.
    pub(crate) rider: Option<u32>,
    pub(crate) hp_percentage: i32,
    pub(crate) budget: f32,
    /// Each to a room, and a door number there.
    pub(crate) exits: &'static [(Place, u8)],
    pub(crate) packs: &'static [Pack],
    /// The enemies of a forced fight, which are there from the load.
    pub(crate) set_piece: &'static [Entity],
    pub(crate) has_party: bool,
    /// It begins with the load.
    pub(crate) opening: Option<Cutscene>,
    /// It begins when the player walks into the story area.
    pub(crate) walk_in: Option<Cutscene>,
    /// Its event program's entry. Only the chapter's rooms have one.
    pub(crate) settings: Option<&'static Settings>,
    pub(crate) mission: Option<&'static MissionFile>,
    pub(crate) waves: &'static [Wave],
    /// Objects that no record names, whose files are loaded all the same.
    pub(crate) script_objects: &'static [u32],
    pub(crate) is_world_map: bool,
}

impl Room {
    pub(crate) fn has_magic(&self) -> bool {
        self.body != ROXAS
    }

    /// Whether the menu offers Drive, Summon and Limit, and whether a form or a summon can come in.
    pub(crate) fn has_powers(&self) -> bool {
        self.has_magic() && self.body != LION && self.rider.is_none() && !self.is_world_map
    }

    pub(crate) fn is_in_chapter(&self) -> bool {
        self.settings.is_some()
    }
}

pub(crate) const PLAIN: Room = Room {
    place: START,
    programs: [0; 3],
    entrance: Vec3::ZERO,
    body: SORA,
    ally: 0,
    rider: None,
    hp_percentage: 100,
    budget: 50.0,
    exits: &[(START, 0)],
    packs: &[],
    set_piece: &[],
    has_party: true,
    opening: None,
    walk_in: None,
    settings: None,
    mission: None,
    waves: &[],
    script_objects: &[],
    is_world_map: false,
};

const AHEAD: Vec3 = vec3(0.0, 0.0, 1000.0);

pub(crate) static ROOMS: LazyLock<Vec<Room>> =
    LazyLock::new(|| SINGLE_ROOMS.into_iter().chain((0..TOUR.len()).map(tour::room)).chain(chapter::ROOMS).collect());

const SINGLE_ROOMS: [Room; 13] = [
    Room { exits: &[(COURTYARD, 0), (HALL, 0), (GALLERY, 0), (THRONE, 0), (DUNGEON, 0), (CHAPEL, 0)], ..PLAIN },
    Room {
        place: COURTYARD,
        programs: [1, 1, 0],
        hp_percentage: 40,
        exits: &[(GARDEN, 0), (HALL, 1)],
        packs: &[Pack {
            id: 30,
            centre: AHEAD,
            scattered: true,
            enemies: &[
                (SHADOW, 11, vec3(-300.0, 0.0, 1000.0)),
                (SHADOW, 12, vec3(300.0, 0.0, 1000.0)),
                (SHADOW, 13, vec3(-200.0, 0.0, 1250.0)),
                (SHADOW, 14, vec3(200.0, 0.0, 1250.0)),
                (SHADOW, 18, vec3(0.0, 0.0, 1400.0)),
            ],
        }],
        ..PLAIN
    },
    Room {
        place: HALL,
        programs: [0, 1, 0],
        budget: 120.0,
        exits: &[(START, 1), (GALLERY, 1)],
        packs: &[
            Pack {
                id: 31,
                centre: AHEAD,
                scattered: true,
                enemies: &[
                    (SHADOW, 21, vec3(-200.0, 0.0, 1000.0)),
                    (SHADOW, 22, vec3(200.0, 0.0, 1000.0)),
                    (SHADOW, 23, vec3(-200.0, 0.0, 1250.0)),
                    (SOLDIER, 24, vec3(200.0, 0.0, 1250.0)),
                ],
            },
            Pack {
                id: 32,
                centre: vec3(2500.0, 0.0, 0.0),
                scattered: false,
                enemies: &[(SHADOW, 25, vec3(2700.0, 0.0, -100.0)), (SHADOW, 26, vec3(2700.0, 0.0, 100.0))],
            },
        ],
        ..PLAIN
    },
    Room {
        place: GALLERY,
        programs: [0, 1, 0],
        exits: &[(START, 2), (HALL, 2)],
        packs: &[Pack {
            id: 33,
            centre: AHEAD,
            scattered: false,
            enemies: &[
                (SHADOW, 31, vec3(-200.0, 0.0, 1000.0)),
                (SHADOW, 32, vec3(200.0, 0.0, 1000.0)),
                (SOLDIER, 33, vec3(0.0, 0.0, 1300.0)),
            ],
        }],
        ..PLAIN
    },
    Room {
        place: THRONE,
        programs: [0, 0, 51],
        opening: Some(Cutscene {
            name: *b"throne\0\0",
            flag: THRONE_SEEN,
            may_reload: true,
            cast: &[SCENE_SORA, SCENE_WEAPON, DONALD, GOOFY],
        }),
        ..PLAIN
    },
    Room {
        place: DUNGEON,
        programs: [0, 60, 0],
        set_piece: &[(SHADOW, 41, vec3(-200.0, 0.0, 600.0)), (SHADOW, 42, vec3(200.0, 0.0, 600.0))],
        ..PLAIN
    },
    Room {
        place: CHAPEL,
        programs: [0, 0, 1],
        walk_in: Some(Cutscene {
            name: *b"chapel\0\0",
            flag: CHAPEL_SEEN,
            may_reload: false,
            cast: &[SORA, FIRST_KEYBLADE, DONALD],
        }),
        ..PLAIN
    },
    Room { place: GARDEN, entrance: vec3(-1050.0, 552.0, 0.0), budget: 120.0, ..PLAIN },
    Room {
        place: [0x04, 0x21],
        entrance: vec3(0.0, 0.0, -50.0),
        set_piece: &[(AXEL, 20, vec3(-138.0, 0.0, -88.0))],
        has_party: false,
        ..PLAIN
    },
    Room { place: [0x04, 0x26], entrance: vec3(0.0, 0.0, -50.0), budget: 120.0, ..PLAIN },
    Room { place: [0x0A, 0x00], body: LION, ..PLAIN },
    Room { place: CARPET, rider: Some(CARPET_RIDER), has_party: false, ..PLAIN },
    Room { place: SHIP, programs: [0, 72, 0], rider: Some(SHIP_RIDER), has_party: false, ..PLAIN },
];
