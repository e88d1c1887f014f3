//! Whatever a peer says, no trap fires. The values go in behind the engine's own checks, which would stop some.

use std::cell::Cell;
use std::rc::Rc;

use coop_core::seam::{Claim, Enemy, Orders};
use coop_core::{ActorId, Blob, Health};
use glam::Vec3;
use kh2_standin::Command;

use crate::stage::*;

fn survives(victim_is_host: bool, plant: fn(&mut Orders)) {
    for roster in ROSTERS {
        let (mut party, [guest, _]) = Party::at_the_fight(roster);
        let victim = if victim_is_host { HOST } else { guest };
        let changed = Rc::new(Cell::new(false));
        let noted = changed.clone();
        party.tamper(victim, move |orders| {
            let before = (!noted.get()).then(|| format!("{orders:?}"));
            plant(orders);
            noted.set(before.is_none_or(|before| before != format!("{orders:?}")));
        });
        party.order_all(&Command::Truce(false));
        party.order_all(&Command::Fight);
        party.run_for(ms(2500)).unwrap();
        let status = party.status(victim);
        assert!(changed.get(), "nothing was planted");
        assert!(status.enemies.len() <= 60 && status.enemies.iter().all(|it| [301, 302].contains(&it.object)));
        assert!(
            status
                .others
                .iter()
                .chain(&status.enemies)
                .all(|it| Vec3::from(it.position).is_finite() && it.motion_time.is_finite())
        );
    }
}

fn like(mut enemy: Enemy, id: u32, kind: u32) -> Enemy {
    (enemy.id, enemy.kind) = (ActorId(id), kind);
    enemy
}

fn enemies(orders: &mut Orders) -> impl Iterator<Item = &mut Enemy> {
    orders.zones.iter_mut().flat_map(|zone| &mut zone.enemies)
}

#[test]
fn nan_and_absurd_numbers() {
    survives(false, |orders| {
        let poses = orders
            .puppets
            .iter_mut()
            .map(|it| &mut it.avatar.pose)
            .chain(orders.zones.iter_mut().flat_map(|zone| &mut zone.enemies).map(|it| &mut it.pose));
        poses.for_each(|pose| (pose.position, pose.facing, pose.motion_time) = (Vec3::NAN, f32::INFINITY, f32::NAN));
        orders.puppets.iter_mut().for_each(|it| it.avatar.hp = Health { now: 0, max: u32::MAX });
        enemies(orders).for_each(|it| it.hp = Health { now: u32::MAX, max: 0 });
        orders.zones.iter_mut().for_each(|zone| zone.wounds.push(u32::MAX));
    });
}

#[test]
fn every_motion_id() {
    survives(false, |orders| {
        thread_local!(static FRAME: std::cell::Cell<u16> = const { std::cell::Cell::new(0) });
        let motion = FRAME.replace(FRAME.get().wrapping_add(1)) % 300;
        orders.puppets.iter_mut().for_each(|it| (it.avatar.pose.motion, it.avatar.pose.motion_time) = (motion, 0.2));
        enemies(orders).for_each(|it| it.pose.motion = u16::MAX - motion * 200);
    });
}

#[test]
fn the_item_and_cast_motions_played_out() {
    survives(false, |orders| {
        thread_local!(static FRAME: std::cell::Cell<u16> = const { std::cell::Cell::new(0) });
        let frame = FRAME.replace(FRAME.get() + 1);
        let motion = [9, 56, 59][usize::from(frame / 50) % 3];
        orders.puppets.iter_mut().for_each(|it| {
            (it.avatar.pose.motion, it.avatar.pose.motion_time) = (motion, f32::from(frame % 50) / 60.0)
        });
    });
}

#[test]
fn unknown_objects_and_records() {
    survives(false, |orders| {
        for zone in &mut orders.zones {
            let real = zone.enemies.first().copied().unwrap_or_default();
            zone.enemies.extend([0, 0x54, 0x236, 81, 9999, u32::MAX].map(|kind| like(real, 5000 + kind % 1000, kind)));
            zone.enemies.push_mut(like(real, 4000, real.kind)).spawn_key = Blob::new([1, 2, 3]);
        }
    });
}

#[test]
fn ten_thousand_enemies() {
    survives(false, |orders| {
        for zone in &mut orders.zones {
            let real = zone.enemies.first().copied().unwrap_or_default();
            zone.enemies.extend((0..10_000).map(|index| like(real, 1000 + index, real.kind)));
        }
    });
}

#[test]
fn claims_of_any_size() {
    survives(true, |orders| {
        orders.zones.iter_mut().flat_map(|zone| &mut zone.claims).for_each(|Claim { hit, .. }| hit.damage = u32::MAX)
    });
}
