//! A hero's state.

use glam::Vec3;
use strum::{EnumCount, VariantArray};

use crate::{Boon, Button, Buttons, Character, Controls, Driver, Gear, ItemKind, Mark, Spell};

pub const HERO_RADIUS: f32 = 38.0;
/// How near a hero must be to revive another.
pub const REVIVE_RANGE: f32 = 200.0;

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub struct HeroId(pub u8);

/// The last skill that cast itself.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Volley {
    /// Wraps at [`Self::COUNTS`].
    pub count: u8,
    pub spell: Spell,
}

impl Volley {
    pub const COUNTS: u8 = 32;
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, EnumCount, VariantArray)]
pub enum HeroMotion {
    Idle,
    Run,
    Jump,
    Fall,
    Slash1,
    Slash2,
    /// The third hit of the combo: an overhead blow that lands all around.
    Finisher,
    Guard,
    Dodge,
    CastFire,
    CastThunder,
    CastHeal,
    Stagger,
    /// Knocked out, until revived.
    Down,
    /// Kneeling to revive an ally.
    Help,
    CastFrost,
    CastLance,
    CastMeteor,
}

impl HeroMotion {
    /// In the order of their discriminants.
    pub const ALL: [Self; Self::COUNT] = *Self::VARIANTS.as_array().unwrap();

    /// The skill that it casts.
    pub fn spell(self) -> Option<Spell> {
        Spell::ALL.into_iter().find(|spell| spell.motion() == self)
    }

    /// How long it plays, unless it loops or holds.
    pub fn duration(self) -> Option<f32> {
        match self {
            Self::Slash1 | Self::Slash2 => Some(0.34),
            Self::Finisher => Some(0.56),
            Self::Dodge => Some(0.38),
            Self::CastFire | Self::CastFrost | Self::CastLance => Some(0.32),
            Self::CastThunder | Self::CastHeal | Self::CastMeteor => Some(0.5),
            Self::Stagger => Some(0.3),
            _ => None,
        }
    }

    /// When its blow lands or its spell leaves.
    pub fn release(self) -> Option<f32> {
        match self {
            Self::Slash1 | Self::Slash2 | Self::CastFire | Self::CastFrost | Self::CastLance => Some(0.13),
            Self::Finisher | Self::CastThunder | Self::CastHeal | Self::CastMeteor => Some(0.26),
            _ => None,
        }
    }

    /// Its place in the combo, from 1; 0 outside it.
    pub fn combo_step(self) -> u8 {
        match self {
            Self::Slash1 => 1,
            Self::Slash2 => 2,
            Self::Finisher => 3,
            _ => 0,
        }
    }
}

#[derive(Clone, Debug)]
pub struct Hero {
    pub id: HeroId,
    pub driver: Driver,
    pub character: Character,
    pub position: Vec3,
    pub velocity: Vec3,
    pub facing: f32,
    pub motion: HeroMotion,
    pub motion_time: f32,
    /// Counts blows and casts, so that each is released once however it is posed.
    pub action: u8,
    pub hp: u32,
    pub max_hp: u32,
    pub mp: f32,
    pub max_mp: f32,
    /// The enemy that is locked on.
    pub target: Option<Mark>,
    /// Where a spell cast now would go.
    pub aim: Vec3,
    pub controls: Controls,
    /// Seconds for which blows still miss.
    pub invulnerable: f32,
    /// Seconds of hit flash left.
    pub flash: f32,
    /// Seconds until each [`Spell`] is ready.
    pub cooldowns: [f32; Spell::ALL.len()],
    pub gear: Gear,
    pub volley: Volley,
    /// The count of the last volley that was let fly, or that had gone before this hero was first seen.
    pub(crate) volleyed: Option<u8>,
    pub(crate) volley_pause: f32,
    pub(crate) locking: bool,
    pub(crate) level: u32,
    pub(crate) released: u8,
    pub(crate) held_before: Buttons,
    /// A press that came while busy, and for how much longer it is remembered.
    pub(crate) queued: Option<(Button, f32)>,
}

impl Hero {
    pub fn new(id: HeroId, driver: Driver, character: Character, level: u32) -> Self {
        let stats = character.stats();
        let max_hp = stats.hp + 4 * level.saturating_sub(1);
        Self {
            id,
            driver,
            character,
            position: Vec3::ZERO,
            velocity: Vec3::ZERO,
            facing: 0.0,
            motion: HeroMotion::Idle,
            motion_time: 0.0,
            action: 0,
            hp: max_hp,
            max_hp,
            mp: stats.mp,
            max_mp: stats.mp,
            target: None,
            aim: Vec3::ZERO,
            controls: Controls::default(),
            invulnerable: 0.0,
            flash: 0.0,
            cooldowns: Default::default(),
            gear: Gear::default(),
            volley: Volley { count: 0, spell: Spell::Fire },
            volleyed: None,
            volley_pause: 0.0,
            locking: false,
            level,
            released: 0,
            held_before: Buttons::default(),
            queued: None,
        }
    }

    pub fn is_down(&self) -> bool {
        self.motion == HeroMotion::Down
    }

    pub fn is_airborne(&self) -> bool {
        self.position.y > 0.0
    }

    pub fn can_cast(&self, spell: Spell) -> bool {
        self.mp >= spell.cost() && self.cooldowns[spell as usize] <= 0.0
    }

    /// Becomes another character, level or gear, on the spot. Health keeps its share.
    pub fn change(&mut self, character: Character, level: u32, gear: Gear) {
        let mut new = Self::new(self.id, self.driver, character, level);
        self.gear = gear;
        new.max_hp = (new.max_hp as f32 * gear.factor(ItemKind::Jewel(Boon::Vigour))).round() as u32;
        self.hp = (self.hp * new.max_hp).div_ceil(self.max_hp);
        self.mp = self.mp.min(new.max_mp);
        self.character = character;
        self.level = level;
        self.max_hp = new.max_hp;
        self.max_mp = new.max_mp;
    }

    /// Gets up with half health, safe for a moment. Does nothing to a hero who stands.
    pub fn revive(&mut self) {
        if self.is_down() {
            self.hp = self.max_hp / 2;
            self.invulnerable = 2.0;
            self.play(HeroMotion::Idle);
        }
    }

    /// Loses health whatever the guard, and falls at none.
    pub fn hurt(&mut self, damage: u32) {
        self.hp = self.hp.saturating_sub(damage);
        self.flash = 0.2;
        self.invulnerable = 0.6;
        self.play(if self.hp == 0 { HeroMotion::Down } else { HeroMotion::Stagger });
    }

    pub(crate) fn play(&mut self, motion: HeroMotion) {
        if motion != self.motion || motion.duration().is_some() {
            self.motion = motion;
            self.motion_time = 0.0;
            if motion.release().is_some() {
                self.action = self.action.wrapping_add(1);
            }
        }
    }

    /// The damage of a blow of `base` power, with a character's `talent` for it.
    pub(crate) fn damage(&self, base: f32, talent: f32) -> u32 {
        let might = self.gear.factor(ItemKind::Jewel(Boon::Might));
        (base * talent * might * (1.0 + 0.03 * self.level.saturating_sub(1) as f32)).round() as u32
    }
}
