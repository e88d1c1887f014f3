//! The HUD's two gauges for party members.

use coop_client::Avatar;

use super::actor::{self, Actor};
use super::build::Symbol;
use super::handle::pointer_type;
use super::memory::{Field, Global, Memory, Ptr, own};
use super::status::Status;

/// The player's, and then the two members'.
const HUD_ACTORS: Global<[Ptr; 3]> = Global::at(Symbol::HudActors);

const HP_BEFORE: Field<i32> = Field::at(0x2C);
const HP_SHOWN: Field<i32> = Field::at(0x30);
const INDEX: Field<u32> = Field::at(0x38);
const ACTOR: Field<Ptr> = Field::at(0x40);
const FACE: u64 = 0x50;
const FACE_FLAGS: Field<u32> = Field::at(FACE + 0x108);
const FACE_IS_SCALED: u32 = 2;
const FACE_SCALE: Field<[f32; 2]> = Field::at(FACE + 0x198 + 4);
/// A player's face is drawn for the larger gauge.
const PLAYER_FACE_SCALE: f32 = 0.65;

pub(crate) const COUNT: usize = 2;

/// The code that asks `HudActor` for a gauge. Any other caller needs a whole actor.
pub(crate) fn is_gauge_code(memory: Memory, rva: u64) -> bool {
    memory.addresses.gauge_code.iter().any(|range| range.contains(&rva))
}

/// Which gauge an index of `HudActor` is for.
pub(crate) fn of_hud_index(index: i32) -> Option<usize> {
    usize::try_from(index).ok()?.checked_sub(1).filter(|&gauge| gauge < COUNT)
}

/// A member's gauge must have no actor while the player's has none.
pub(crate) fn shows_player(memory: Memory) -> bool {
    !memory.global(HUD_ACTORS)[0].is_null()
}

/// Whom the game would show in each.
pub(crate) fn companions(memory: Memory) -> [Actor; COUNT] {
    let [_, first, second] = memory.global(HUD_ACTORS);
    [Actor(first), Actor(second)]
}

/// The file that has a body's face.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) struct Face(Ptr);

impl Face {
    pub(crate) fn of(memory: Memory, body: Actor) -> Option<Self> {
        Some(Self(memory.get(body.0, actor::EFFECT_FILE))).filter(|face| !face.0.is_null())
    }
}

/// Writes as much of an actor as a gauge reads, into our own memory.
pub(crate) fn made_up_actor(memory: Memory, gauge: usize, face: Face, avatar: &Avatar) -> Actor {
    let block = memory.own.plus(own::GAUGES[gauge]);
    let status = Status(block.plus(own::GAUGE_STATUS));
    status.write_hp(memory, avatar.hp);
    status.write_mp(memory, avatar.mp);
    memory.set(block, actor::STATUS, status.0);
    memory.set(block, actor::EFFECT_FILE, face.0);
    memory.set(block, actor::LIFE_FLAGS, if avatar.flags.down { actor::DEAD } else { 0 });
    Actor(block)
}

/// How a gauge draws its face.
#[derive(Clone, Copy)]
pub(crate) struct FaceStyle {
    scale: [f32; 2],
    is_scaled: bool,
}

impl FaceStyle {
    pub(crate) fn for_a_player(self) -> Self {
        Self { scale: self.scale.map(|factor| factor * PLAYER_FACE_SCALE), is_scaled: true }
    }
}

pointer_type!(Gauge);

impl Gauge {
    pub(crate) fn index(self, memory: Memory) -> Option<usize> {
        Some(memory.get(self.0, INDEX) as usize).filter(|&index| index < COUNT)
    }

    pub(crate) fn actor(self, memory: Memory) -> Actor {
        Actor(memory.get(self.0, ACTOR))
    }

    pub(crate) fn has_made_up_actor(self, memory: Memory) -> bool {
        own::GAUGES.map(|offset| Actor(memory.own.plus(offset))).contains(&self.actor(memory))
    }

    /// The game is told of a real actor's wounds, and not of a made-up one's.
    pub(crate) fn show_hp(self, memory: Memory, hp: u32) {
        let shown = memory.get(self.0, HP_SHOWN);
        if shown != hp as i32 {
            memory.set(self.0, HP_BEFORE, shown);
            memory.set(self.0, HP_SHOWN, hp as i32);
        }
    }

    pub(crate) fn face_style(self, memory: Memory) -> FaceStyle {
        FaceStyle {
            scale: memory.get(self.0, FACE_SCALE),
            is_scaled: memory.get(self.0, FACE_FLAGS) & FACE_IS_SCALED != 0,
        }
    }

    pub(crate) fn set_face_style(self, memory: Memory, style: FaceStyle) {
        memory.set(self.0, FACE_SCALE, style.scale);
        let bit = if style.is_scaled { FACE_IS_SCALED } else { 0 };
        memory.update(self.0, FACE_FLAGS, |flags| flags & !FACE_IS_SCALED | bit);
    }
}
