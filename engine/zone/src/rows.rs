//! Between a game's values and rows of whole numbers.
//!
//! Unpacking accepts any row, and gives finite values within the seam's ranges. So a peer cannot hand a game a NaN.

use std::f32::consts::TAU;

use coop_wire::snapshot::{
    ActorState, AvatarRow, AvatarState, EnemyState, POSE_FIELDS, PoseRow, ProjectileState, REACH, vector_from,
};
use coop_wire::{ActorId, Stamp};
use glam::Vec3;

use crate::seam::{Avatar, Enemy, Flags, Grip, Health, Pose, Projectile, SpawnKey};

const FACINGS: f32 = 256.0;
const LONGEST_MOTION_SECONDS: f64 = 3600.0;
/// A motion's start may wander this far before it counts as a change.
const START_TOLERANCE_SECONDS: f64 = 0.025;

/// `before` is the same actor's last row.
fn pack_pose(pose: &Pose, at: Stamp, before: Option<PoseRow>) -> PoseRow {
    let [x, y, z] = pack_vector(pose.position);
    let facing = nearest(pose.facing * (FACINGS / TAU)) & 0xFF;
    let start = at.plus_seconds(-f64::from(pose.motion_time));
    let last_start = before.map(PoseRow::motion_start);
    let steady = last_start.filter(|&last| start.seconds_since(last).abs() <= START_TOLERANCE_SECONDS);
    PoseRow([x, y, z, facing, pose.motion.into(), PoseRow::start_field(steady.unwrap_or(start)), pose.action.into()])
}

/// The pose, with its motion played up to `at`.
pub(crate) fn unpack_pose(row: PoseRow, at: Stamp) -> Pose {
    let [.., facing, motion, _, action] = row.0;
    Pose {
        position: row.position(),
        facing: (facing & 0xFF) as f32 * TAU / FACINGS,
        motion: motion as u16,
        motion_time: at.seconds_since(row.motion_start()).clamp(0.0, LONGEST_MOTION_SECONDS) as f32,
        action: action as u16,
    }
}

pub(crate) fn pack_avatar(avatar: &Avatar, at: Stamp, before: Option<&AvatarState>) -> AvatarRow {
    let Flags { airborne, invulnerable, staggered, down } = avatar.flags;
    let flags = i32::from(airborne) | i32::from(invulnerable) << 1 | i32::from(staggered) << 2 | i32::from(down) << 3;
    let target = avatar.target.map_or(0, |id| id.0.wrapping_add(1) as i32);
    join([
        &pack_pose(&avatar.pose, at, before.map(|before| PoseRow::of(&before.row))).0,
        &pack_vector(avatar.velocity),
        &pack_vector(avatar.aim),
        &pack_health(avatar.hp),
        &pack_health(avatar.mp),
        &pack_health(avatar.meter),
        &[target, flags, avatar.buttons.into(), avatar.stance.into(), avatar.character.into()],
    ])
}

pub(crate) fn unpack_avatar(state: &AvatarState) -> Avatar {
    let mut rest = &state.row[POSE_FIELDS..];
    let velocity = vector_from(take(&mut rest));
    let aim = vector_from(take(&mut rest));
    let hp = unpack_health(take(&mut rest));
    let mp = unpack_health(take(&mut rest));
    let meter = unpack_health(take(&mut rest));
    let [target, flags, buttons, stance, character] = take(&mut rest);
    let [airborne, invulnerable, staggered, down] = [1, 2, 4, 8].map(|bit| flags & bit != 0);
    Avatar {
        character: character as u16,
        pose: unpack_pose(PoseRow::of(&state.row), state.at),
        velocity,
        stance: stance as u8,
        hp,
        mp,
        meter,
        target: (target as u32).checked_sub(1).map(ActorId),
        flags: Flags { airborne, invulnerable, staggered, down },
        buttons: buttons as u16,
        aim,
    }
}

/// `before` has the enemies of the last tick.
pub(crate) fn pack_enemy(enemy: &Enemy, at: Stamp, before: &[EnemyState]) -> EnemyState {
    let [hp, max_hp] = pack_health(enemy.hp);
    let target = enemy.target.map_or(0, |participant| participant.index() as i32 + 1);
    let pose = pack_pose(&enemy.pose, at, pose_in(before, enemy.id));
    let row = join([&pose.0, &[enemy.kind as i32, hp, max_hp, target]]);
    EnemyState { id: enemy.id, key: enemy.spawn_key, row, behind: 0 }
}

pub(crate) fn unpack_enemy(state: &EnemyState, at: Stamp) -> Enemy {
    let [.., kind, _, _, target] = state.row;
    Enemy {
        id: state.id,
        kind: kind as u32,
        spawn_key: state.key,
        pose: unpack_pose(PoseRow::of(&state.row), at),
        hp: enemy_hp(state),
        target: u8::try_from(target.wrapping_sub(1)).ok().map(Into::into),
    }
}

pub(crate) fn enemy_hp(state: &EnemyState) -> Health {
    let [.., hp, max_hp, _] = state.row;
    unpack_health([hp, max_hp])
}

pub(crate) fn pack_projectile(projectile: &Projectile, at: Stamp, before: &[ProjectileState]) -> ProjectileState {
    let pose = pack_pose(&projectile.pose, at, pose_in(before, projectile.id));
    let row = join([&pose.0, &[projectile.kind as i32]]);
    ProjectileState { id: projectile.id, key: SpawnKey::default(), row, behind: 0 }
}

pub(crate) fn unpack_projectile(state: &ProjectileState, pose: Pose) -> Projectile {
    let [.., kind] = state.row;
    Projectile { id: state.id, kind: kind as u32, pose }
}

pub(crate) fn unpack_grip(grip: u8) -> Grip {
    let grips = [Grip::Loose, Grip::PausesInMenus, Grip::Pinned];
    grips.into_iter().find(|&known| known as u8 == grip).unwrap_or_default()
}

pub(crate) fn pose_in<const N: usize>(actors: &[ActorState<N>], id: ActorId) -> Option<PoseRow> {
    ActorState::find(actors, id).map(|actor| PoseRow::of(&actor.row))
}

#[inline]
fn join<const PARTS: usize, const N: usize>(parts: [&[i32]; PARTS]) -> [i32; N] {
    let mut row = [0; N];
    let mut filled = 0;
    for part in parts {
        row[filled..filled + part.len()].copy_from_slice(part);
        filled += part.len();
    }
    assert_eq!(filled, N, "the parts make a whole row");
    row
}

fn take<const N: usize>(rest: &mut &[i32]) -> [i32; N] {
    let (first, later) = rest.split_first_chunk().expect("a row has all its fields");
    *rest = later;
    *first
}

fn pack_vector(vector: Vec3) -> [i32; 3] {
    vector.to_array().map(|value| nearest(value).clamp(-REACH, REACH))
}

/// Rounds without `f32::round`, which is a slow library call on our targets.
fn nearest(value: f32) -> i32 {
    (value + 0.5_f32.copysign(value)) as i32
}

fn pack_health(health: Health) -> [i32; 2] {
    [health.now, health.max].map(|value| i32::try_from(value).unwrap_or(i32::MAX))
}

fn unpack_health([now, max]: [i32; 2]) -> Health {
    let max = max.max(0);
    Health { now: now.clamp(0, max) as u32, max: max as u32 }
}

#[cfg(test)]
mod tests {
    use proptest::prelude::*;
    use proptest::test_runner::RngSeed;

    use super::*;

    proptest! {
        #![proptest_config(ProptestConfig { rng_seed: RngSeed::Fixed(1), failure_persistence: None, ..ProptestConfig::default() })]

        #[test]
        fn any_row_unpacks_to_values_that_a_game_can_take(avatar: [i32; 24], enemy: [i32; 11], at: i32) {
            let avatar = unpack_avatar(&AvatarState { at: Stamp(at), row: avatar, ..Default::default() });
            let enemy = unpack_enemy(&EnemyState { row: enemy, ..Default::default() }, Stamp(at));
            for (pose, hp) in [(avatar.pose, avatar.hp), (enemy.pose, enemy.hp)] {
                prop_assert!(pose.position.abs().max_element() <= 1e6 && (0.0..6.3).contains(&pose.facing));
                prop_assert!((0.0..=3600.0).contains(&pose.motion_time) && hp.now <= hp.max);
            }
        }
    }

    #[test]
    fn every_field_of_an_avatar_arrives() {
        let avatar = Avatar {
            character: 2,
            pose: Pose::new(Vec3::new(-1e6, 3.0, 1e6), std::f32::consts::PI).playing(151, 0.25, 9),
            velocity: Vec3::new(4.0, -5.0, 6.0),
            stance: 3,
            hp: Health { now: 10, max: 11 },
            mp: Health { now: 12, max: 13 },
            meter: Health { now: 14, max: 15 },
            target: Some(ActorId(0)),
            flags: Flags { airborne: true, invulnerable: false, staggered: true, down: false },
            buttons: 0x8001,
            aim: Vec3::new(7.0, 8.0, -9.0),
        };
        let at = Stamp(i32::MIN + 10);
        let state = AvatarState { at, row: pack_avatar(&avatar, at, None), ..Default::default() };
        assert_eq!(unpack_avatar(&state), avatar);
    }

    #[test]
    fn a_nan_becomes_a_number() {
        let pose = Pose::new(Vec3::new(f32::NAN, f32::INFINITY, 1.4), f32::NAN).playing(0, f32::NAN, 0);
        let arrived = unpack_pose(pack_pose(&pose, Stamp(0), None), Stamp(0));
        assert_eq!(arrived, Pose::new(Vec3::new(0.0, 1e6, 1.0), 0.0));
    }
}
