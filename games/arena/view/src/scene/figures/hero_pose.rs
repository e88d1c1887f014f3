//! The angles of a hero's joints in each motion.

use std::f32::consts::{PI, TAU};

use arena_game::HeroMotion;
use glam::{FloatExt, Vec2, Vec3, vec2, vec3};

use crate::scene::ease::{burst, hump, ramp, smooth};

/// Pairs are right, then left.
#[derive(Clone, Copy)]
pub(super) struct Pose {
    /// Of the hips, above where they are when standing.
    pub(super) lift: f32,
    /// The whole body's pitch about its middle.
    pub(super) tumble: f32,
    pub(super) lean: f32,
    pub(super) twist: f32,
    pub(super) nod: f32,
    /// Raised forward, bent at the elbow, swung outward.
    pub(super) arms: [Vec3; 2],
    /// Raised forward, bent at the knee.
    pub(super) legs: [Vec2; 2],
    /// The weapon's pitch from upright.
    pub(super) weapon: f32,
}

const REST: Pose = Pose {
    lift: 0.0,
    tumble: 0.0,
    lean: 0.03,
    twist: 0.0,
    nod: -0.05,
    arms: [vec3(0.25, 0.9, 0.55), vec3(-0.05, 0.45, 0.2)],
    legs: [vec2(0.0, 0.1), vec2(0.15, 0.15)],
    weapon: 0.4,
};
const BRACED: Pose = Pose { lift: -7.0, lean: 0.2, nod: -0.2, legs: [vec2(-0.3, 0.5), vec2(0.85, 0.9)], ..REST };

impl Pose {
    /// `clock` keeps the breath going from one motion to the next.
    pub(super) fn of(motion: HeroMotion, time: f32, clock: f32) -> Self {
        use HeroMotion as M;
        let act = |ready: Self, done: Self| {
            let release = motion.release().unwrap_or(0.0);
            let end = motion.duration().unwrap_or(1.0);
            (BRACED.towards(ready, burst(time, 0.0, release * 0.55)))
                .towards(done, stroke(motion, time))
                .towards(REST, smooth(time, release.lerp(end, 0.55), end + 0.06))
        };
        let holding = |arm, weapon, twist| Self { arms: [arm, vec3(-0.4, 0.9, 0.4)], weapon, twist, ..BRACED };
        let both = |arm, weapon, lean| Self { arms: [arm; 2], weapon, lean, ..BRACED };
        let right = holding(vec3(1.4, 0.2, 1.1), 1.45, -0.8);
        let left = holding(vec3(1.5, 0.1, -0.6), 1.55, 0.9);
        match motion {
            M::Idle => {
                let breath = (clock * 2.6).sin();
                let arms = REST.arms.map(|arm| arm + Vec3::Y * breath * 0.07);
                Self { lift: breath - 1.0, nod: REST.nod - breath * 0.03, arms, ..REST }
            }
            M::Run => REST.towards(Self::running(time * 15.0), ramp(time, 0.0, 0.08)),
            M::Jump => {
                let arms = [vec3(-0.5, 0.6, -0.5), vec3(2.5, 0.3, 0.4)];
                let legs = [vec2(-0.3, 0.5), vec2(1.3, 1.8)];
                BRACED.towards(Self { arms, legs, nod: -0.25, weapon: 1.5, ..REST }, burst(time, 0.0, 0.15))
            }
            M::Fall => {
                let flap = (clock * 18.0).sin() * 0.12;
                let arms = [vec3(1.7 + flap, 0.4, 1.1); 2];
                let legs = [vec2(0.3 + flap, 0.7), vec2(0.6 - flap, 0.6)];
                Self::of(M::Jump, 1.0, clock).towards(Self { arms, legs, nod: 0.2, ..REST }, smooth(time, 0.0, 0.15))
            }
            M::Slash1 => act(right, left),
            M::Slash2 => act(left, right),
            M::Finisher => {
                let high = Self { lift: 42.0, legs: [vec2(0.2, 1.5); 2], ..both(vec3(2.8, 0.4, 0.0), -0.9, -0.3) };
                act(high, Self { lift: -12.0, ..both(vec3(1.3, 0.1, -0.45), 1.3, 0.55) })
            }
            M::Guard => REST.towards(both(vec3(0.9, 1.0, -0.55), -0.1, 0.22), burst(time, 0.0, 0.1)),
            M::Dodge => {
                let end = motion.duration().unwrap_or(1.0);
                let legs = [vec2(1.9, 2.3); 2];
                let curled = Self { lift: 20.0, nod: 0.6, legs, ..both(vec3(0.8, 1.4, 1.0), 1.4, 0.95) };
                Self { tumble: TAU * smooth(time, -0.03, end), ..BRACED.towards(curled, hump(time, 0.0, end).sqrt()) }
            }
            M::CastFire => act(holding(vec3(0.1, 1.6, 0.3), 0.3, -0.6), holding(vec3(1.7, 0.0, -0.6), 1.3, 0.45)),
            M::CastThunder => {
                let skyward = Self { lift: 6.0, lean: -0.15, nod: -0.4, ..holding(vec3(2.9, 0.1, 0.6), 0.1, 0.2) };
                act(both(vec3(0.5, 1.3, -0.3), 0.3, 0.4), skyward)
            }
            M::CastHeal => {
                let open = Self { lift: 16.0, nod: -0.35, legs: REST.legs, ..both(vec3(2.1, 0.2, 1.1), 0.3, -0.15) };
                act(Self { nod: 0.35, ..both(vec3(0.7, 1.4, -0.6), 0.0, 0.2) }, open)
            }
            M::CastFrost => {
                let flung = Self { lift: -12.0, ..both(vec3(1.5, 0.1, 1.0), 1.4, 0.35) };
                act(Self { nod: 0.2, ..both(vec3(1.2, 1.5, -0.9), -0.3, -0.1) }, flung)
            }
            M::CastLance => {
                let legs = [vec2(-0.8, 0.2), vec2(1.2, 1.1)];
                let thrust = Self { lift: -15.0, lean: 0.45, legs, ..holding(vec3(2.0, 0.0, 0.5), 1.15, 0.5) };
                act(holding(vec3(-0.7, 1.7, 0.7), 1.4, -0.9), thrust)
            }
            M::CastMeteor => {
                let legs = [vec2(-0.2, 0.5), vec2(0.6, 1.3)];
                let reaching = Self { lift: 34.0, nod: -0.5, legs, ..both(vec3(3.0, 0.1, 0.3), 0.0, -0.25) };
                act(reaching, Self { lift: -16.0, ..both(vec3(1.4, 0.2, -0.2), 0.9, 0.5) })
            }
            M::Stagger => {
                let hit = Self { tumble: -0.15, nod: -0.15, ..both(vec3(1.3, 0.6, 0.9), 0.7, -0.25) };
                hit.towards(REST, smooth(time, 0.1, motion.duration().unwrap_or(1.0)))
            }
            M::Down => {
                let arms = [vec3(0.2, 0.1, 1.4); 2];
                let legs = [vec2(-0.1, 0.1), vec2(0.5, 1.2)];
                let flat = Self { lift: -38.0, tumble: -PI / 2.0, lean: 0.1, arms, legs, weapon: 0.0, ..REST };
                Self::of(M::Stagger, 0.0, clock).towards(flat, ramp(time, 0.0, 0.3).powi(2))
            }
            M::Help => {
                let arms = [REST.arms[0], vec3(1.3 + (clock * 7.0).sin() * 0.12, 0.2, -0.2)];
                let legs = [vec2(-0.1, 1.6), vec2(1.5, 1.5)];
                let kneeling = Self { lift: -21.0, lean: 0.3, nod: 0.1, arms, legs, weapon: -0.2, ..REST };
                REST.towards(kneeling, burst(time, 0.0, 0.2))
            }
        }
    }

    fn running(phase: f32) -> Self {
        let (swing, pass) = phase.sin_cos();
        let leg = |side: f32| vec2(0.25 + side * swing * 0.95, 0.75 + side * pass * 0.7);
        Self {
            lift: swing.abs() * 7.0 - 3.0,
            lean: 0.28,
            twist: -swing * 0.2,
            nod: -0.25,
            arms: [vec3(-swing * 0.45, 1.0, 0.5), vec3(swing * 0.95, 1.2, 0.0)],
            legs: [leg(1.0), leg(-1.0)],
            weapon: 0.5 + swing * 0.15,
            ..REST
        }
    }

    fn towards(self, other: Self, share: f32) -> Self {
        Self {
            lift: self.lift.lerp(other.lift, share),
            tumble: self.tumble.lerp(other.tumble, share),
            lean: self.lean.lerp(other.lean, share),
            twist: self.twist.lerp(other.twist, share),
            nod: self.nod.lerp(other.nod, share),
            arms: [0, 1].map(|side| self.arms[side].lerp(other.arms[side], share)),
            legs: [0, 1].map(|side| self.legs[side].lerp(other.legs[side], share)),
            weapon: self.weapon.lerp(other.weapon, share),
        }
    }
}

/// How far a blow or cast has swung, from 0 to 1. It is fastest just before the release.
pub(super) fn stroke(motion: HeroMotion, time: f32) -> f32 {
    motion.release().map_or(0.0, |release| smooth(time, release - 0.075, release + 0.035))
}
