//! A chapter of the stand-in's own: a scene, a timed fight, a boss, a reward and the World Map.
//!
//! Each location is world, room, door and the story's three programs. All of it is made up, but for the places of
//! [`WORLD_MAP`] and [`FINAL`].

use glam::vec3;

use crate::map::START;
use crate::map::{PLAIN, Place, Room, Wave};
use crate::mission::{self, MissionFile, Plot};
use crate::objects::{BRAZIER, DONALD, RIKU, SCENE_SORA, SHADOW, TOWNSMAN, WARDEN};
use crate::rooms::{STORY_AREA, STORY_GROUP};
use crate::signals::{MISSION_WON, ROOM_LOADED, Settings, WALKED_IN};

/// Calm. Walking to [`GATE_SCENE`] plays a scene, which gives two items and moves to [`TRIAL`].
pub const GATE: [u16; 6] = [0x06, 3, 0, 0, 0, 1];
/// Two waves in 40 seconds, with Retry allowed. Winning moves to [`LAIR`].
pub const TRIAL: [u16; 6] = [0x06, 4, 0, 0, 61, 61];
/// The boss, with Mickey allowed. Winning moves to [`AFTERMATH`].
pub const LAIR: [u16; 6] = [0x06, 5, 0, 0, 62, 62];
/// A scene at the load gives [`GIFT_MAP`]. Door 0 leads to [`WORLD_MAP`].
pub const AFTERMATH: [u16; 6] = [0x06, 6, 0, 0, 0, 2];
/// It has no actors. Landing leads to [`GATE`]'s room.
pub const WORLD_MAP: [u16; 6] = [0x0F, 0, 0, 0, 0, 0];
/// Outside the chapter: the same boss under Final Xemnas's rules. His grab needs Riku, and takes no clone.
pub const FINAL: [u16; 6] = [0x12, 0x14, 0, 0, 74, 74];

/// x and z.
pub const GATE_SCENE: [f32; 2] = [STORY_AREA.x, STORY_AREA.z];

pub const SECOND_ARENA: [f32; 3] = [900.0, 0.0, 900.0];

/// Item ids.
pub const GIFT_MAGIC: u16 = 21;
pub const GIFT_CONSUMABLE: u16 = 6;
/// Only with the option `gate_teaches`.
pub(crate) const GIFT_ABILITY: u16 = 82;
/// It is a bit in the save, and not a count.
pub const GIFT_MAP: u16 = 89;

pub const TRIAL_MISSION: &str = "HE04_TRIAL.bar";
pub const LAIR_MISSION: &str = "HE05_LAIR.bar";
pub const TRIAL_BONUS: u8 = 1;
pub const LAIR_BONUS: u8 = 2;

/// The story flags of the gate, the trial, the lair and the aftermath. Each makes its room calm.
pub const FLAGS: [u16; 4] = [0x1801, 0x1802, 0x1803, 0x1804];
const FINAL_FLAG: u16 = 0x4801;

/// Object ids.
pub const BOSS: u32 = WARDEN;
pub const PROP: u32 = BRAZIER;

/// Reaction commands: on the dazed boss, and on its projectile in the second phase.
pub const DAZE_REACTION: u16 = 0x120;
pub const BOLT_REACTION: u16 = 0x121;

pub(crate) const GATE_ROOM: Place = place(GATE);
pub(crate) const WAVE_GROUPS: [u16; 2] = [41, 42];

const fn place(location: [u16; 6]) -> Place {
    [location[0] as u8, location[1] as u8]
}

const fn room_at(location: [u16; 6]) -> Room {
    Room { place: place(location), programs: [location[3], location[4], location[5]], budget: 120.0, ..PLAIN }
}

const fn on_winning(flag: u16, next: Place) -> Settings {
    Settings { signal: MISSION_WON, group: None, scene: None, gifts: &[], flag, moves_to: Some(next) }
}

pub(crate) const ROOMS: [Room; 6] = [
    Room {
        exits: &[(START, 0), (place(TRIAL), 0)],
        settings: Some(&Settings {
            signal: WALKED_IN,
            group: Some(STORY_GROUP),
            scene: Some((*b"gate\0\0\0\0", &[SCENE_SORA, DONALD])),
            gifts: &[GIFT_MAGIC, GIFT_CONSUMABLE],
            flag: FLAGS[0],
            moves_to: Some(place(TRIAL)),
        }),
        ..room_at(GATE)
    },
    Room {
        exits: &[(place(LAIR), 0)],
        mission: Some(&MissionFile {
            name: TRIAL_MISSION,
            flags: mission::RETRY,
            bonus: TRIAL_BONUS,
            plot: Plot::Waves,
        }),
        waves: &[
            Wave {
                id: WAVE_GROUPS[0],
                enemies: &[
                    (SHADOW, 61, vec3(-200.0, 0.0, 600.0)),
                    (SHADOW, 62, vec3(0.0, 0.0, 700.0)),
                    (SHADOW, 63, vec3(200.0, 0.0, 600.0)),
                ],
            },
            Wave {
                id: WAVE_GROUPS[1],
                enemies: &[
                    (SHADOW, 64, vec3(-200.0, 0.0, 1000.0)),
                    (SHADOW, 65, vec3(0.0, 0.0, 1100.0)),
                    (SHADOW, 66, vec3(200.0, 0.0, 1000.0)),
                ],
            },
        ],
        settings: Some(&on_winning(FLAGS[1], place(LAIR))),
        ..room_at(TRIAL)
    },
    Room {
        exits: &[(place(AFTERMATH), 0)],
        mission: Some(&MissionFile {
            name: LAIR_MISSION,
            flags: mission::BOSS | mission::MICKEY,
            bonus: LAIR_BONUS,
            plot: Plot::Boss,
        }),
        set_piece: &[(WARDEN, 71, vec3(0.0, 0.0, 800.0)), (BRAZIER, 72, vec3(300.0, 0.0, 300.0))],
        script_objects: &[SHADOW],
        settings: Some(&on_winning(FLAGS[2], place(AFTERMATH))),
        ..room_at(LAIR)
    },
    Room {
        exits: &[(place(WORLD_MAP), 0), (GATE_ROOM, 0)],
        script_objects: &[TOWNSMAN],
        settings: Some(&Settings {
            signal: ROOM_LOADED,
            group: None,
            scene: Some((*b"after\0\0\0", &[SCENE_SORA, DONALD])),
            gifts: &[GIFT_MAP],
            flag: FLAGS[3],
            moves_to: None,
        }),
        ..room_at(AFTERMATH)
    },
    Room { exits: &[], has_party: false, is_world_map: true, ..room_at(WORLD_MAP) },
    Room {
        has_party: false,
        mission: Some(&MissionFile { name: "EH20_MS113.bar", flags: mission::BOSS, bonus: 0, plot: Plot::FinalBoss }),
        set_piece: &[(WARDEN, 71, vec3(0.0, 0.0, 800.0)), (RIKU, 73, vec3(100.0, 0.0, 0.0))],
        script_objects: &[SHADOW],
        settings: Some(&on_winning(FINAL_FLAG, START)),
        ..room_at(FINAL)
    },
];
