//! An enemy's state.

use glam::Vec3;
use strum::{EnumCount, IntoStaticStr, VariantArray};

use crate::{Attack, HeroId, flat};

/// An enemy or an orb. No id is used twice on one stage.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub struct ThingId(pub u32);

#[derive(Clone, Copy, Debug, PartialEq, Eq, EnumCount, VariantArray, IntoStaticStr)]
#[strum(serialize_all = "snake_case")]
pub enum EnemyKind {
    /// Small and quick; claws up close.
    Imp,
    /// Floats at a distance and throws orbs.
    Wisp,
    /// Slow and heavy; smashes the ground and shrugs off light blows.
    Brute,
    /// The boss.
    Warden,
}

impl EnemyKind {
    /// In the order of their discriminants.
    pub const ALL: [Self; Self::COUNT] = *Self::VARIANTS.as_array().unwrap();

    pub fn name(self) -> &'static str {
        self.into()
    }

    pub fn is_boss(self) -> bool {
        self == Self::Warden
    }

    pub fn radius(self) -> f32 {
        [40.0, 40.0, 80.0, 130.0][self as usize]
    }

    pub fn height(self) -> f32 {
        [110.0, 170.0, 250.0, 430.0][self as usize]
    }

    /// Its health against one hero.
    pub fn life(self, tier: u8) -> u32 {
        [28, 22, 100, 560][self as usize] * crate::tier::health_percent(tier) / 100
    }

    pub(crate) fn speed(self) -> f32 {
        [340.0, 210.0, 210.0, 270.0][self as usize]
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, EnumCount, VariantArray)]
pub enum EnemyMotion {
    /// Rising out of the ground.
    Appear,
    Idle,
    Walk,
    Stagger,
    /// The boss enters its second phase.
    Roar,
    Claw,
    Throw,
    Smash,
    Slam,
    /// A low spin: jump it, or keep away.
    Sweep,
    /// A rush along a line.
    Charge,
    /// A ring of orbs; second phase only.
    Nova,
}

impl EnemyMotion {
    /// In the order of their discriminants.
    pub const ALL: [Self; Self::COUNT] = *Self::VARIANTS.as_array().unwrap();

    /// How long it plays, unless it loops.
    pub fn duration(self) -> Option<f32> {
        match self {
            Self::Appear => Some(0.7),
            Self::Stagger => Some(0.35),
            Self::Roar => Some(1.2),
            _ => Attack::of(self).map(|attack| attack.windup + attack.active + attack.recovery),
        }
    }
}

/// A hero's hit on an enemy.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Blow {
    pub damage: u32,
    /// The facing along which it pushes.
    pub direction: f32,
    /// Throws small enemies far, and staggers a brute.
    pub heavy: bool,
}

#[derive(Clone, Debug)]
pub struct Enemy {
    pub id: ThingId,
    pub kind: EnemyKind,
    pub position: Vec3,
    pub facing: f32,
    pub motion: EnemyMotion,
    pub motion_time: f32,
    /// Counts attacks, so that each hits a hero once however it is posed.
    pub swing: u8,
    /// The boss is in its second phase.
    pub enraged: bool,
    pub hp: u32,
    pub max_hp: u32,
    pub target: Option<HeroId>,
    /// Seconds of hit flash left.
    pub flash: f32,
    /// The last swing that reached each hero.
    pub(crate) reached: [Option<u8>; 4],
    pub(crate) knockback: Vec3,
    /// Seconds until it may attack.
    pub(crate) rest: f32,
    /// Seconds until it reconsiders its target.
    pub(crate) patience: f32,
    /// It hunts at any distance. One that is not patrols until a hero comes near or hits it.
    pub(crate) alert: bool,
}

impl Enemy {
    pub fn new(id: ThingId, kind: EnemyKind, position: Vec3, hp: u32) -> Self {
        Self {
            id,
            kind,
            position,
            facing: crate::facing_of(-position),
            motion: EnemyMotion::Appear,
            motion_time: 0.0,
            swing: 0,
            enraged: false,
            hp,
            max_hp: hp,
            target: None,
            flash: 0.0,
            reached: [None; 4],
            knockback: Vec3::ZERO,
            rest: 0.0,
            patience: 0.0,
            alert: true,
        }
    }

    /// The distance along the ground from its skin to `point`.
    pub fn gap_to(&self, point: Vec3) -> f32 {
        flat(point - self.position).length() - self.kind.radius()
    }

    pub(crate) fn play(&mut self, motion: EnemyMotion) {
        if motion != self.motion || motion.duration().is_some() {
            self.motion = motion;
            self.motion_time = 0.0;
            if Attack::of(motion).is_some() {
                self.swing = self.swing.wrapping_add(1);
            }
        }
    }

    /// Makes up what a pose does not say, for one that is driven from now on. It keeps its target, and draws breath.
    pub(crate) fn come_to(&mut self) {
        self.alert = self.target.is_some();
        self.knockback = Vec3::ZERO;
        self.rest = 0.6;
        self.patience = 2.0;
    }

    /// Reacts to a blow that it survived.
    pub(crate) fn reel(&mut self, blow: Blow) {
        self.alert = true;
        let push = match (self.kind, blow.heavy) {
            (EnemyKind::Warden, _) | (EnemyKind::Brute, false) => return,
            (EnemyKind::Brute, true) | (_, false) => 260.0,
            (_, true) => 800.0,
        };
        self.knockback = crate::forward(blow.direction) * push;
        self.play(EnemyMotion::Stagger);
    }
}
