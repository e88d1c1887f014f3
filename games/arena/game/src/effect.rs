//! Short-lived things to see. They change no rule.

use glam::Vec3;

use crate::{Find, Spell};

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum EffectKind {
    /// An enemy lost this much health.
    Damage {
        amount: u32,
        heavy: bool,
    },
    /// A hero lost this much health.
    Hurt(u32),
    /// A hero gained this much health.
    Healed(u32),
    Blocked,
    /// A fire bolt burst.
    Burst,
    Thunder {
        radius: f32,
    },
    HealingWave {
        radius: f32,
    },
    /// A fan from the caster.
    Frost {
        facing: f32,
        reach: f32,
    },
    /// A beam from the caster.
    Lance {
        to: Vec3,
    },
    /// A meteor landed.
    Impact {
        radius: f32,
    },
    /// Where a skill will go, from the moment of the press.
    Sigil(Spell),
    /// A pickup reached the hero.
    Found(Find),
    /// An enemy of this size died.
    Death {
        radius: f32,
    },
    /// The chest opened.
    Treasure,
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Effect {
    pub kind: EffectKind,
    pub position: Vec3,
    pub age: f32,
}

impl Effect {
    pub const LIFETIME: f32 = 0.9;

    pub fn new(kind: EffectKind, position: Vec3) -> Self {
        Self { kind, position, age: 0.0 }
    }
}
