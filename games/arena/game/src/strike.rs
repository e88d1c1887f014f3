//! A hero's attacks: what each does, and how far it reaches.

use glam::Vec3;

use crate::{Bolt, Hero, HeroMotion, ItemKind, Spell};

const MELEE_REACH: f32 = 150.0;
const THUNDER_RADIUS: f32 = 300.0;
const HEAL_RADIUS: f32 = 450.0;
const FROST_REACH: f32 = 520.0;
const LANCE_REACH: f32 = 1200.0;
const METEOR_RADIUS: f32 = 340.0;
pub(crate) const LANCE_RADIUS: f32 = 60.0;
/// No spell is aimed further, even at an enemy that is locked on.
pub(crate) const LONGEST_AIM: f32 = 2000.0;

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Move {
    Slash,
    Finisher,
    Spell(Spell),
}

/// One attack, as it left its hero.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Strike {
    pub kind: Move,
    /// Where the hero was.
    pub from: Vec3,
    /// Where thunder or a meteor lands, or a lance ends.
    pub aim: Vec3,
}

impl Move {
    pub fn all() -> impl Iterator<Item = Self> {
        [Self::Slash, Self::Finisher].into_iter().chain(Spell::ALL.map(Self::Spell))
    }

    /// It throws small enemies far, and staggers a brute.
    pub(crate) fn is_heavy(self) -> bool {
        matches!(self, Self::Finisher | Self::Spell(Spell::Thunder | Spell::Frost | Spell::Meteor))
    }

    pub(crate) fn motion(self) -> HeroMotion {
        match self {
            Self::Slash => HeroMotion::Slash1,
            Self::Finisher => HeroMotion::Finisher,
            Self::Spell(spell) => spell.motion(),
        }
    }
}

impl Hero {
    pub(crate) fn damage_of(&self, kind: Move) -> u32 {
        let stats = self.character.stats();
        match kind {
            Move::Slash => self.damage(12.0, stats.melee),
            Move::Finisher => self.damage(22.0, stats.melee),
            Move::Spell(spell) => {
                let base = [20.0, 26.0, 0.0, 20.0, 34.0, 70.0][spell as usize];
                self.damage(base * self.gem(spell), stats.magic)
            }
        }
    }

    /// From the hero, or for thunder and a meteor from where they land.
    pub(crate) fn reach_of(&self, kind: Move) -> f32 {
        let Move::Spell(spell) = kind else {
            return MELEE_REACH;
        };
        let flight = Bolt::SPEED * Bolt::LIFETIME;
        [flight, THUNDER_RADIUS, HEAL_RADIUS, FROST_REACH, LANCE_REACH, METEOR_RADIUS][spell as usize] * self.gem(spell)
    }

    pub(crate) fn gem(&self, spell: Spell) -> f32 {
        self.gear.factor(ItemKind::Gem(spell))
    }
}
