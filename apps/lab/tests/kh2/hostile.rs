//! Whatever a peer says, no trap fires. The values go in behind the engine's own checks, which would stop some.

use std::cell::Cell;
use std::rc::Rc;

use coop_party::seam::{Claim, Enemy, Orders};
use coop_party::{ActorId, Blob, Health};
use glam::Vec3;
use kh2_adapter::Roster;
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
    enemy.id = ActorId(id);
    enemy.kind = kind;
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
        for pose in poses {
            (pose.position, pose.facing, pose.motion_time) = (Vec3::NAN, f32::INFINITY, f32::NAN);
        }
        for it in &mut orders.puppets {
            it.avatar.hp = Health { now: 0, max: u32::MAX };
        }
        for it in enemies(orders) {
            it.hp = Health { now: u32::MAX, max: 0 };
        }
        for zone in &mut orders.zones {
            zone.wounds.push(u32::MAX);
        }
    });
}

/// The bodies of one game share the ids out between them, and each gets a new one every frame.
#[test]
fn every_motion_id_on_an_enemy() {
    let (mut party, [guest]) = Party::at_the_fight(Roster::Party);
    let planted = Rc::new(Cell::new(0_u32));
    let count = planted.clone();
    party.tamper(guest, move |orders| {
        for enemy in enemies(orders) {
            enemy.pose.motion = count.replace(count.get() + 1) as u16;
        }
    });
    party.wait("every id", 400_000, |_| planted.get() > u16::MAX.into());
    assert_eq!(party.status(guest).enemies.len(), PACK);
}

/// Past these, the adapter's own test shows that no id reaches the game.
#[test]
fn every_motion_id_that_a_puppet_can_be_given() {
    for roster in ROSTERS {
        let (mut party, [guest, _]) = Party::at_the_fight(roster);
        let next = Rc::new(Cell::new(0));
        let motion = next.clone();
        party.tamper(guest, move |orders| {
            for puppet in &mut orders.puppets {
                puppet.avatar.pose.motion = motion.get();
                puppet.avatar.pose.motion_time = 0.2;
            }
            motion.update(|id| id + u16::from(orders.puppets.len() == 2));
        });
        party.order_all(&Command::Truce(false));
        party.wait("every id", 20_000, |_| next.get() > 255);
        assert!(party.status(guest).others.iter().all(|it| it.motion_time.is_finite()));
    }
}

#[test]
fn the_item_and_cast_motions_played_out() {
    survives(false, |orders| {
        thread_local!(static FRAME: std::cell::Cell<u16> = const { std::cell::Cell::new(0) });
        let frame = FRAME.replace(FRAME.get() + 1);
        let motion = [9, 56, 59][usize::from(frame / 50) % 3];
        for it in &mut orders.puppets {
            (it.avatar.pose.motion, it.avatar.pose.motion_time) = (motion, f32::from(frame % 50) / 60.0);
        }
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
        for Claim { hit, .. } in orders.zones.iter_mut().flat_map(|zone| &mut zone.claims) {
            hit.damage = u32::MAX;
        }
    });
}
