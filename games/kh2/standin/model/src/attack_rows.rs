//! The attack table. Its ids, powers and ranges are stand-in values, and an id is the same row for every owner.

use crate::layout::{attack, scratch};
use crate::objects::Kind;
use crate::{Game, Trap};

const FIRST_STRIKE_ID: u16 = 0x100;
/// A swing hits everyone in a ball this far in front.
const REACH: f32 = 70.0;
const RADIUS: f32 = 85.0;

#[derive(Clone, Copy, PartialEq)]
pub(crate) enum Row {
    Keyblade,
    Friend,
    Claw,
    Shot,
    Fire,
    Cure,
    Limit,
    Finisher,
    Guard,
    Reflect,
    Bolt,
    Slam,
    Squeeze,
    /// The player's blow in a reaction command.
    Counter,
    /// A boss's blow of this power.
    Strike(u8),
}

impl Row {
    /// By id, from 1.
    const NUMBERED: [Self; 14] = [
        Self::Keyblade,
        Self::Friend,
        Self::Claw,
        Self::Shot,
        Self::Fire,
        Self::Cure,
        Self::Limit,
        Self::Finisher,
        Self::Guard,
        Self::Reflect,
        Self::Bolt,
        Self::Slam,
        Self::Squeeze,
        Self::Counter,
    ];

    pub(crate) fn melee(kind: Kind) -> Self {
        match kind {
            Kind::Player => Self::Keyblade,
            Kind::Friend => Self::Friend,
            _ => Self::Claw,
        }
    }

    pub(crate) fn find(game: &Game, id: u32) -> Self {
        let strike = u8::try_from(id.wrapping_sub(FIRST_STRIKE_ID.into())).ok().map(Self::Strike);
        let row = Self::NUMBERED.get((id as usize).wrapping_sub(1)).copied().or(strike);
        row.unwrap_or_else(|| game.trap(Trap::Fault, format_args!("there is no attack row {id}")))
    }

    pub(crate) fn id(self) -> u16 {
        match self {
            Self::Strike(power) => FIRST_STRIKE_ID + u16::from(power),
            _ => 1 + Self::NUMBERED.iter().take_while(|&&row| row != self).count() as u16,
        }
    }

    /// A strike's row is written when it is first used.
    pub(crate) fn write_table(game: &Game) {
        for row in Self::NUMBERED {
            row.write(game);
        }
    }

    /// Puts the row in the table, and returns its address.
    pub(crate) fn write(self, game: &Game) -> u64 {
        let data = game.address(scratch::ATTACK_ROWS) + u64::from(self.id()) * attack::ROW_SIZE;
        game.set(data, attack::ROW_ID, self.id());
        game.set(data, attack::ROW_POWER, self.power());
        game.set(data, attack::ROW_KIND, self.kind());
        game.set(data, attack::ROW_FLAGS, self.flags());
        game.set(data, attack::ROW_REVENGE, self.revenge());
        data
    }

    fn power(self) -> u16 {
        match self {
            Self::Keyblade | Self::Finisher | Self::Limit => 20,
            Self::Friend => 1,
            Self::Claw | Self::Shot => 3,
            Self::Fire => 10,
            Self::Cure => 30,
            Self::Guard | Self::Reflect => 0,
            Self::Bolt | Self::Slam | Self::Squeeze => 2,
            Self::Counter => 100,
            Self::Strike(power) => power.into(),
        }
    }

    fn kind(self) -> u8 {
        match self {
            Self::Cure => attack::HEALING_KINDS[0],
            Self::Guard => attack::GUARD_KIND,
            Self::Reflect => attack::REFLECT_KIND,
            _ => 0,
        }
    }

    fn flags(self) -> u8 {
        match self {
            Self::Limit => attack::NEEDS_LIMIT,
            Self::Finisher => attack::MAY_KILL_BOSS,
            _ => 0,
        }
    }

    fn revenge(self) -> u8 {
        match self {
            Self::Keyblade => 10,
            Self::Finisher => 30,
            _ => 0,
        }
    }

    /// For the hit record; 0 is none.
    pub(crate) fn reaction(self) -> u8 {
        match self {
            Self::Keyblade | Self::Bolt | Self::Slam | Self::Strike(_) => 2,
            Self::Finisher => 3,
            _ => 0,
        }
    }

    pub(crate) fn is_guard(self) -> bool {
        matches!(self, Self::Guard | Self::Reflect)
    }

    /// How far in front of its owner the ball that it hits starts.
    pub(crate) fn reach(self) -> f32 {
        if matches!(self, Self::Fire | Self::Cure | Self::Limit) { 0.0 } else { REACH }
    }

    pub(crate) fn radius(self) -> f32 {
        match self {
            Self::Fire | Self::Limit => 250.0,
            Self::Cure => 500.0,
            _ => RADIUS,
        }
    }
}
