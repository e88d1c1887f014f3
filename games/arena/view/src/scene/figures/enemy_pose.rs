//! How an enemy holds itself in each motion. One pose fits every body.

use std::f32::consts::TAU;

use arena_game::{Attack, Enemy, EnemyMotion};
use glam::{FloatExt, Vec2};

use crate::scene::ease::{burst, hump, ramp, smooth};

#[derive(Clone, Copy)]
pub(super) struct Pose {
    /// As a share of its height.
    pub(super) lift: f32,
    /// Above 1 it is tall and thin, and below 1 squat.
    pub(super) stretch: f32,
    pub(super) lean: f32,
    pub(super) twist: f32,
    /// How far the right and the left arm are raised forward.
    pub(super) arms: Vec2,
    /// How far both are raised sideways.
    pub(super) spread: f32,
    /// How far the right leg is ahead, from -1 to 1.
    pub(super) stride: f32,
    /// How near it is to striking, from 0 to 1.
    pub(super) menace: f32,
}

const REST: Pose = Pose {
    lift: 0.0,
    stretch: 1.0,
    lean: 0.05,
    twist: 0.0,
    arms: Vec2::splat(0.25),
    spread: 0.3,
    stride: 0.0,
    menace: 0.0,
};

impl Pose {
    pub(super) fn of(enemy: &Enemy, clock: f32) -> Self {
        use EnemyMotion as M;
        let time = enemy.motion_time;
        let end = enemy.motion.duration().unwrap_or(1.0);
        let (windup, active) = Attack::of(enemy.motion).map_or((end, 0.0), |attack| (attack.windup, attack.active));
        let attack = |ready: Self, done: Self| {
            let tremble = (time * 55.0).sin() * 0.045 * ramp(time, windup * 0.5, windup);
            let ready = Self { twist: ready.twist + tremble, menace: ramp(time, 0.0, windup), ..ready };
            (REST.towards(ready, burst(time, 0.0, windup * 0.8)))
                .towards(done, smooth(time, windup - 0.09, windup + 0.02))
                .towards(REST, smooth(time, (windup + active).lerp(end, 0.35), end))
        };
        let body = |lean, stretch, arms, spread| Self { lean, stretch, arms: Vec2::splat(arms), spread, ..REST };
        let one_arm = |lean, arm, twist| Self { lean, twist, arms: Vec2::new(arm, 0.4), ..REST };
        match enemy.motion {
            M::Appear => {
                let rising = Self { lift: -1.05, ..body(0.0, 1.0, 2.8, 0.3) };
                let risen = Self { stretch: 1.0 + 0.12 * hump(time, end * 0.3, end), ..REST };
                rising.towards(risen, smooth(time, 0.0, end * 0.85))
            }
            M::Idle => {
                let breath = (clock * 3.0).sin();
                Self { stretch: 1.0 + breath * 0.025, spread: REST.spread + breath * 0.05, ..REST }
            }
            M::Walk => {
                // Long legs swing slowly.
                let stride = (clock * 150.0 / enemy.kind.height().sqrt()).sin();
                let arms = 0.3 + Vec2::new(-stride, stride) * 0.5;
                let lift = stride.abs() * 7.0 / enemy.kind.height();
                REST.towards(
                    Self { lift, lean: 0.18, twist: stride * 0.12, arms, stride, ..REST },
                    ramp(time, -0.03, 0.1),
                )
            }
            M::Stagger => body(-0.55, 0.86, 1.2, 0.9).towards(REST, smooth(time, 0.06, end)),
            M::Roar => {
                let roaring = Self { twist: (time * 40.0).sin() * 0.06, menace: 1.0, ..body(-0.35, 1.08, 0.5, 2.1) };
                REST.towards(roaring, burst(time, 0.0, 0.3) - smooth(time, end - 0.25, end))
            }
            M::Claw => attack(Self { stretch: 1.12, ..body(-0.4, 1.0, 2.8, 0.6) }, body(0.65, 0.92, 1.3, -0.1)),
            M::Throw => attack(Self { lift: 0.1, ..one_arm(-0.35, 2.9, -0.5) }, one_arm(0.45, 1.4, 0.5)),
            M::Smash => attack(body(-0.3, 1.08, 3.1, 0.05), body(0.7, 0.9, 1.5, -0.25)),
            M::Slam => attack(one_arm(-0.25, 3.3, -0.3), Self { stretch: 0.92, ..one_arm(0.5, 1.3, 0.45) }),
            M::Sweep => {
                let low = body(0.25, 0.85, 0.2, 0.95);
                let pose = attack(Self { twist: -1.2, ..low }, low);
                Self { twist: pose.twist + TAU * smooth(time, windup - 0.06, windup + active + 0.1), ..pose }
            }
            M::Charge => {
                let pawing = Self { stride: (time * 14.0).sin() * 0.5, ..body(0.45, 0.88, -0.8, 0.4) };
                let stride = (time * 26.0).sin() * (1.0 - ramp(time - windup, active, active + 0.15));
                attack(pawing, Self { stride, ..body(0.7, 1.0, -1.1, 0.5) })
            }
            M::Nova => attack(body(0.3, 0.85, 1.3, -0.45), Self { lift: 0.08, ..body(-0.25, 1.08, 0.3, 1.9) }),
        }
    }

    fn towards(self, other: Self, share: f32) -> Self {
        Self {
            lift: self.lift.lerp(other.lift, share),
            stretch: self.stretch.lerp(other.stretch, share),
            lean: self.lean.lerp(other.lean, share),
            twist: self.twist.lerp(other.twist, share),
            arms: self.arms.lerp(other.arms, share),
            spread: self.spread.lerp(other.spread, share),
            stride: self.stride.lerp(other.stride, share),
            menace: self.menace.lerp(other.menace, share),
        }
    }
}
