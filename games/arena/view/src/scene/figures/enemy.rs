//! Puts an enemy's body on a pose, and adds the flourishes of each motion.

use std::f32::consts::{PI, TAU};

use arena_game::{Attack, Enemy, EnemyKind, EnemyMotion, Shape};
use glam::Vec3;

use super::bestiary;
use super::enemy_pose::Pose;
use crate::scene::ease::{burst, hump, ramp};
use crate::scene::effects::ripple;
use crate::scene::mesh::Mesh;
use crate::scene::pen::{Look, Pen};

pub(in crate::scene) fn draw(pen: Pen, enemy: &Enemy, time: f32) {
    // Offset by id, so that a pack does not move in step.
    let clock = time + (enemy.id.0 % 64) as f32 * 0.77;
    let pose = Pose::of(enemy, clock);
    let radius = enemy.kind.radius();
    let height = enemy.kind.height();
    let root = pen.at(enemy.position).yaw(enemy.facing);
    let skin = if enemy.flash > 0.0 {
        root.tinted(0xffffff, 0.9 * ramp(enemy.flash, 0.0, 0.07))
    } else {
        root.tinted(0xff4830, 0.3 * pose.menace * pose.menace)
    };
    // Only the large ones can hide a hero.
    let skin = if height > 200.0 { skin.yielding(radius, height) } else { skin };
    let girth = pose.stretch.sqrt().recip();
    let feet = skin.look(Look::Figure).up(pose.lift * height).yaw(pose.twist).stretch([girth, pose.stretch, girth]);
    match enemy.kind {
        EnemyKind::Imp => bestiary::imp(feet, &pose, clock),
        EnemyKind::Wisp => bestiary::wisp(feet, &pose, clock),
        EnemyKind::Brute => bestiary::brute(feet, &pose),
        EnemyKind::Warden => bestiary::warden(feet, &pose, clock, enemy.enraged),
    }
    flourish(root, enemy, &pose);
}

fn flourish(root: Pen, enemy: &Enemy, pose: &Pose) {
    let radius = enemy.kind.radius();
    let height = enemy.kind.height();
    let time = enemy.motion_time;
    let since = time - Attack::of(enemy.motion).map_or(0.0, |attack| attack.windup);
    let floor = root.up(3.0);
    match enemy.motion {
        EnemyMotion::Appear => {
            let open = hump(time, -0.05, enemy.motion.duration().unwrap_or(1.0)).sqrt() * radius * 1.6;
            floor.film(0.85).flat(Mesh::Disc, open, 0x281040);
            floor.glow(0.5).stand(Mesh::Beam, open, height * 0.7, 0xb050f0);
        }
        EnemyMotion::Roar => {
            ripple(floor, time % 0.4, 0.4, radius * 4.5, 0xff7040);
            ripple(root.up(height * 0.8).billboard(), time % 0.3, 0.3, radius * 2.6, 0xffd0a0);
        }
        EnemyMotion::Claw => {
            for claw in [-16.0, 0.0, 16.0] {
                let plane = root.at([claw, 55.0, 45.0]).roll(-PI / 2.0 + 0.4).yaw(since * 4.0);
                plane.film(hump(since, -0.06, 0.2)).flat(Mesh::Swoosh, 75.0, 0xffe0e8);
            }
        }
        EnemyMotion::Smash | EnemyMotion::Slam if (0.0..0.6).contains(&since) => {
            // The threat ends before the dust settles, so it is asked for as it was at the start.
            let mut winding = enemy.clone();
            winding.position = Vec3::ZERO;
            winding.facing = 0.0;
            winding.motion_time = 0.0;
            if let Some((_, Shape::Circle { centre, radius })) = winding.threat() {
                quake(floor.at(centre), since, radius);
            }
        }
        EnemyMotion::Sweep => {
            if let Some((attack, Shape::Circle { radius, .. })) = enemy.threat() {
                let blur = root.up(45.0).film(hump(since, -0.06, attack.active));
                for half in [0.0, PI] {
                    blur.yaw(pose.twist + half).flat(Mesh::Swoosh, radius, 0xfff0d8);
                }
            }
        }
        EnemyMotion::Charge => {
            for streak in 0..8 {
                let behind = (time * 5.0 + streak as f32 * 0.37).fract();
                let across = (streak as f32 / 3.5 - 1.0) * radius;
                let centre = [across, height * (0.15 + (streak as f32 * 0.62).fract() * 0.6), -radius - behind * 260.0];
                root.film(hump(since, 0.0, 0.65) * (1.0 - behind)).egg(centre, [4.0, 4.0, 90.0], 0xffffff);
            }
        }
        EnemyMotion::Nova => {
            root.at([0.0, height * 0.5, radius * 1.2]).halo(radius * 1.6 * pose.menace, 1.0, 0xf060ff);
            floor.film(pose.menace).flat(Mesh::Wave, radius * (3.5 - 2.2 * pose.menace), 0xe040e8);
            ripple(floor, since, 0.5, radius * 4.0, 0xf0a0ff);
        }
        _ => {}
    }
}

/// Shards thrust up around a blow to the ground.
fn quake(pen: Pen, age: f32, radius: f32) {
    ripple(pen, age, 0.5, radius * 1.1, 0xfff0d0);
    let size = radius * (burst(age, 0.0, 0.1) - ramp(age, 0.25, 0.6));
    for shard in 0..9 {
        let foot = pen.yaw(shard as f32 * TAU / 9.0).at([0.0, -8.0, radius * (0.45 + 0.12 * (shard % 3) as f32)]);
        foot.pitch(0.45).stand(Mesh::Spire, size * 0.11, size * (0.42 - 0.07 * (shard % 3) as f32), 0xa89484);
    }
}
