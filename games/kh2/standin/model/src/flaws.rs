//! Ways in which a game could differ from the published facts. None of them is known of the game.

use serde::{Deserialize, Serialize};

use crate::functions::{ACTOR_UPDATE, CAST_SPELL, EFFECT_POOL_INIT, FIND_MOTION, ITEM_ADD};
use crate::layout::{actor, scratch};
use crate::{Call, Game, effects};

/// The first id of an attack's motion.
const FIRST_ATTACK: i32 = 150;
/// In the image, past its writable section.
pub(crate) const ANOTHER_HEAP: u32 = 0x2C0_0000;

#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Flaw {
    /// Only the local player can cast.
    NoSpellsForClones,
    /// Only the local player is found to have attack motions.
    NoAttacksForClones,
    /// A gauge reads the HUD's list itself, and asks no function.
    GaugesReadTheList,
    /// A player-class actor cannot be hidden.
    ClonesStayInView,
    /// The effect pool takes no other buffer than its own.
    FixedEffectPool,
    /// The velocity field is in units a second.
    VelocityPerSecond,
    /// A load works out the party's members before it settles its room.
    MembersBeforeRoom,
    /// The function that adds an item says yes to magic, and gives none.
    MagicIsNotAdded,
    /// Magic is of another kind in the item table.
    OtherItemKinds,
    /// One more actor is updated, and lies beyond the executable's data.
    ActorInAnotherHeap,
    /// Script call 2/17 does nothing unless a script is running.
    StrikesNeedAScript,
}

impl Game {
    pub(crate) fn has_flaw(&self, flaw: Flaw) -> bool {
        self.options.flaw == Some(flaw)
    }

    /// What the function at `rva` answers in place of running, if this game's flaw is in it.
    pub(crate) fn flawed_body(&self, rva: u32, call: Call) -> Option<u64> {
        let [first, second, ..] = call.int;
        match (self.options.flaw?, rva) {
            (Flaw::NoSpellsForClones, CAST_SPELL) if self.actors.is_clone(self, first) => Some(0),
            (Flaw::NoAttacksForClones, FIND_MOTION) => {
                let is_a_clones = self.actors.is_clone(self, first - actor::MOTION_CONTROLLER);
                (is_a_clones && second as i32 >= FIRST_ATTACK).then_some(u32::MAX.into())
            }
            (Flaw::FixedEffectPool, EFFECT_POOL_INIT) => {
                self.effects.effect_pool_init(
                    self,
                    first,
                    self.address(scratch::EFFECT_BUFFER),
                    effects::OWN_SIZE as u32,
                );
                Some(0)
            }
            (Flaw::MagicIsNotAdded, ITEM_ADD) if first == crate::chapter::GIFT_MAGIC.into() => Some(1),
            (Flaw::ActorInAnotherHeap, ACTOR_UPDATE) if first == self.address(ANOTHER_HEAP) => Some(0),
            _ => None,
        }
    }

    /// What the velocity field holds for one unit a frame.
    pub(crate) fn velocity_unit(&self) -> f32 {
        if self.has_flaw(Flaw::VelocityPerSecond) { 60.0 } else { 1.0 }
    }
}
