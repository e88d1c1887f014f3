//! Between a game's values and rows of whole numbers.
//!
//! Unpacking accepts any row, and gives finite values within the seam's ranges: a peer cannot hand a
//! game a NaN.

use std::f32::consts::TAU;

use glam::Vec3;

use super::{ActorState, AvatarState, EnemyState, ProjectileState};
use crate::seam::{Avatar, Enemy, Flags, Pose, Projectile, SpawnKey};
use crate::time::Stamp;
use crate::{ActorId, Health, InstanceId, Seat};

const REACH: i32 = 1_000_000;
const FACINGS: f32 = 256.0;
const LONGEST_MOTION_SECONDS: f64 = 3600.0;
/// A motion's start may wander this far before it counts as a change.
const START_TOLERANCE_SECONDS: f64 = 0.025;
/// It travels in steps of 16 ms, which is about a frame.
const START_SHIFT: u32 = 4;

pub(crate) const X: usize = 0;
pub(crate) const Y: usize = 1;
pub(crate) const Z: usize = 2;
/// From 0 to 255.
pub(crate) const FACING: usize = 3;
pub(crate) const MOTION: usize = 4;
pub(crate) const START: usize = 5;
pub(crate) const ACTION: usize = 6;
pub(crate) const POSE_FIELDS: usize = 7;

pub(crate) type AvatarRow = [i32; 24];

/// The first seven fields of every row. A motion travels as the time at which it began, which does
/// not change while it plays.
#[derive(Clone, Copy)]
pub(crate) struct PoseRow([i32; POSE_FIELDS]);

impl PoseRow {
    pub(crate) fn of(row: &[i32]) -> Self {
        Self(*row.first_chunk().expect("every row starts with a pose"))
    }

    fn pack(pose: &Pose, at: Stamp, before: Option<Self>) -> Self {
        let [x, y, z] = pack_vector(pose.position);
        let facing = nearest(pose.facing * (FACINGS / TAU)) & 0xFF;
        let start = at.plus_seconds(-f64::from(pose.motion_time));
        let steady =
            before.map(Self::motion_start).filter(|&old| start.seconds_since(old).abs() <= START_TOLERANCE_SECONDS);
        Self([x, y, z, facing, pose.motion.into(), Self::start_field(steady.unwrap_or(start)), pose.action.into()])
    }

    pub(crate) fn motion_start(self) -> Stamp {
        Stamp(self.0[START] << START_SHIFT)
    }

    /// The field for a motion that began `at`.
    pub(crate) fn start_field(at: Stamp) -> i32 {
        at.0.wrapping_add(1 << (START_SHIFT - 1)) >> START_SHIFT
    }

    pub(crate) fn position(self) -> Vec3 {
        unpack_vector([self.0[X], self.0[Y], self.0[Z]])
    }

    /// The pose, with its motion played up to `at`.
    pub(crate) fn unpack(self, at: Stamp) -> Pose {
        let [.., facing, motion, _, action] = self.0;
        Pose {
            position: self.position(),
            facing: (facing & 0xFF) as f32 * TAU / FACINGS,
            motion: motion as u16,
            motion_time: at.seconds_since(self.motion_start()).clamp(0.0, LONGEST_MOTION_SECONDS) as f32,
            action: action as u16,
        }
    }

    fn followed_by<const N: usize>(self, rest: &[i32]) -> [i32; N] {
        let mut row = [0; N];
        row[..POSE_FIELDS].copy_from_slice(&self.0);
        row[POSE_FIELDS..].copy_from_slice(rest);
        row
    }
}

impl AvatarState {
    pub(crate) fn pack(avatar: &Avatar, instance: InstanceId, at: Stamp, before: Option<&Self>) -> Self {
        let Flags { airborne, invulnerable, staggered, down } = avatar.flags;
        let flags =
            [airborne, invulnerable, staggered, down].into_iter().rev().fold(0, |bits, bit| bits << 1 | i32::from(bit));
        let ([vx, vy, vz], [ax, ay, az]) = (pack_vector(avatar.velocity), pack_vector(avatar.aim));
        let [[hp, max_hp], [mp, max_mp], [meter, max_meter]] = [avatar.hp, avatar.mp, avatar.meter].map(pack_health);
        let target = avatar.target.map_or(0, |id| id.0.wrapping_add(1) as i32);
        let rest = [
            vx,
            vy,
            vz,
            ax,
            ay,
            az,
            hp,
            max_hp,
            mp,
            max_mp,
            meter,
            max_meter,
            target,
            flags,
            avatar.buttons.into(),
            avatar.stance.into(),
            avatar.character.into(),
        ];
        let row = PoseRow::pack(&avatar.pose, at, before.map(|it| PoseRow::of(&it.row))).followed_by(&rest);
        Self { at, instance, row }
    }

    pub(crate) fn unpack(&self) -> Avatar {
        let [
            ..,
            vx,
            vy,
            vz,
            ax,
            ay,
            az,
            hp,
            max_hp,
            mp,
            max_mp,
            meter,
            max_meter,
            target,
            flags,
            buttons,
            stance,
            character,
        ] = self.row;
        let [airborne, invulnerable, staggered, down] = [1, 2, 4, 8].map(|bit| flags & bit != 0);
        Avatar {
            character: character as u16,
            pose: PoseRow::of(&self.row).unpack(self.at),
            velocity: unpack_vector([vx, vy, vz]),
            stance: stance as u8,
            hp: unpack_health(hp, max_hp),
            mp: unpack_health(mp, max_mp),
            meter: unpack_health(meter, max_meter),
            target: (target as u32).checked_sub(1).map(ActorId),
            flags: Flags { airborne, invulnerable, staggered, down },
            buttons: buttons as u16,
            aim: unpack_vector([ax, ay, az]),
        }
    }
}

impl<const N: usize> ActorState<N> {
    fn with_pose(id: ActorId, key: SpawnKey, pose: &Pose, rest: &[i32], at: Stamp, before: &[Self]) -> Self {
        let before = Self::find(before, id).map(|it| PoseRow::of(&it.row));
        Self { id, key, row: PoseRow::pack(pose, at, before).followed_by(rest), behind: 0 }
    }
}

impl EnemyState {
    pub(crate) fn pack(enemy: &Enemy, at: Stamp, before: &[Self]) -> Self {
        let [hp, max_hp] = pack_health(enemy.hp);
        let target = enemy.target.map_or(0, |seat| seat.index() as i32 + 1);
        Self::with_pose(enemy.id, enemy.spawn_key, &enemy.pose, &[enemy.kind as i32, hp, max_hp, target], at, before)
    }

    pub(crate) fn hp(&self) -> Health {
        let [.., hp, max_hp, _] = self.row;
        unpack_health(hp, max_hp)
    }

    pub(crate) fn unpack(&self, at: Stamp) -> Enemy {
        let [.., kind, _, _, target] = self.row;
        Enemy {
            id: self.id,
            kind: kind as u32,
            spawn_key: self.key,
            pose: PoseRow::of(&self.row).unpack(at),
            hp: self.hp(),
            target: Seat::all().find(|seat| seat.index() as i32 + 1 == target),
        }
    }
}

impl ProjectileState {
    pub(crate) fn pack(it: &Projectile, at: Stamp, before: &[Self]) -> Self {
        Self::with_pose(it.id, SpawnKey::default(), &it.pose, &[it.kind as i32], at, before)
    }

    pub(crate) fn unpack(&self, at: Stamp) -> Projectile {
        let [.., kind] = self.row;
        Projectile { id: self.id, kind: kind as u32, pose: PoseRow::of(&self.row).unpack(at) }
    }
}

fn pack_vector(vector: Vec3) -> [i32; 3] {
    vector.to_array().map(|value| nearest(value).clamp(-REACH, REACH))
}

/// `round` is a call into the system's library, on the processors that we build for.
fn nearest(value: f32) -> i32 {
    (value + 0.5_f32.copysign(value)) as i32
}

fn unpack_vector(fields: [i32; 3]) -> Vec3 {
    Vec3::from_array(fields.map(|value| value.clamp(-REACH, REACH) as f32))
}

fn pack_health(health: Health) -> [i32; 2] {
    [health.now, health.max].map(|value| i32::try_from(value).unwrap_or(i32::MAX))
}

fn unpack_health(now: i32, max: i32) -> Health {
    let max = max.max(0);
    Health { now: now.clamp(0, max) as u32, max: max as u32 }
}
