//! What a player holds. A person and a bot both play through this and nothing else.

use glam::Vec3;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Button {
    Attack,
    Jump,
    Guard,
    Dodge,
    Fire,
    Thunder,
    Heal,
    LockOn,
    /// Held beside a fallen ally to revive them.
    Help,
    Frost,
    Lance,
    Meteor,
}

/// A set of [`Button`]s, one bit each.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Buttons(pub u16);

impl Buttons {
    pub fn has(self, button: Button) -> bool {
        self.0 & (1 << button as u16) != 0
    }

    pub fn add(&mut self, button: Button) {
        self.0 |= 1 << button as u16;
    }

    pub(crate) fn newly_held(self, before: Self) -> Self {
        Self(self.0 & !before.0)
    }
}

#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct Controls {
    /// Where to walk, in world space; a length of 1 is a run.
    pub walk: Vec3,
    /// The facing of the player's view. It aims spells and lock-on.
    pub look: f32,
    /// The spot on the ground that the player points at. In a reality skills go there, unless an enemy is locked on.
    pub aim: Option<Vec3>,
    pub held: Buttons,
}
