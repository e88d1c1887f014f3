//! Whatever a peer says, no trap fires. The values go in behind the engine's own checks, which would stop some.

use std::cell::Cell;
use std::rc::Rc;

use coop_party::seam::{Audience, Claim, Enemy, Hit, Orders, ZoneEvent};
use coop_party::{ActorId, Blob, Game, Health};
use coop_sim::PlayerId;
use glam::Vec3;
use kh2_adapter::Roster;
use kh2_standin::Command;

use crate::chapter::Chapter;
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

/// The adapter's own signals, as a modified game could send them.
mod forged {
    use coop_party::seam::Signal;
    use coop_party::{ActorId, InstanceId, Seat};
    use serde::{Deserialize, Serialize};

    #[derive(Clone, Copy, Serialize, Deserialize)]
    pub(super) enum Value {
        Int(i32),
        Float(f32),
        Vector([f32; 4]),
        Name([u8; 0]),
        Enemy(ActorId),
        Player(Seat),
        Made(u32),
    }

    /// The call's place in the table, its arguments, and what it has made.
    pub(super) type Call = (u32, Vec<Value>, Option<u32>);

    /// Its number, whether it is a restatement, and its calls.
    #[derive(Serialize, Deserialize)]
    pub(super) struct Batch(pub(super) InstanceId, pub(super) u32, pub(super) u32, pub(super) Vec<Call>);

    impl Signal for Batch {
        const NAME: &'static str = "script calls";
    }

    #[derive(Serialize, Deserialize)]
    pub(super) struct Handling(pub(super) InstanceId, pub(super) Vec<Call>);

    impl Signal for Handling {
        const NAME: &'static str = "handling";
    }
}

/// Has `sender` send each of `calls` alone, as a restatement and as part of a grab. Returns what `victim`'s game then ran.
fn calls_run(party: &mut Party, sender: PlayerId, victim: PlayerId, mut calls: Vec<forged::Call>) -> Vec<String> {
    let instance = party.member(sender).instance().unwrap();
    let before = party.status(victim).script_calls;
    let frames = 3 * calls.len() as u64;
    let mut frame = 0;
    party.forge(sender, move |report| {
        frame += 1;
        if let Some(call) = calls.pop_if(|_| frame % 3 == 0) {
            report.send(Audience::Zone, &forged::Batch(instance, 1_000_000 + frame, 1, vec![call.clone()]));
            report.send(Audience::Zone, &forged::Handling(instance, vec![call]));
        }
    });
    party.run_for(ms(17 * frames + 1000)).unwrap();
    let after = party.status(victim).script_calls;
    after.into_iter().filter(|(name, count)| before.get(name) != Some(count)).map(|(name, _)| name).collect()
}

#[test]
fn a_script_call_runs_only_from_the_host_with_finite_numbers_and_on_a_mirror() {
    use forged::Value::*;
    let (mut party, [victim, other]) = Party::in_the_lair(0);
    let boss = Enemy(Game::inspect(party.game(HOST)).enemies[0].id);
    let victims_player = Player(party.member(victim).me().unwrap().seat);
    let hide = (0, vec![boss], None);
    assert_eq!(calls_run(&mut party, other, victim, vec![hide.clone()]), [""; 0]);
    assert!(calls_run(&mut party, HOST, victim, vec![hide]).contains(&"1/133".into()));
    party.run_for(ms(3000)).unwrap();

    let nan = Float(f32::NAN);
    let wrong_arguments = [
        vec![Enemy(ActorId(999))],
        vec![Made(999)],
        vec![boss, nan],
        vec![victims_player, Vector([f32::INFINITY; 4])],
        vec![Int(0x1234), Int(-1), nan],
        vec![boss, victims_player, Int(-1), Float(0.0)],
        vec![boss, Name([]), victims_player],
        vec![boss; 7],
    ];
    let calls = (0..140).flat_map(|call| wrong_arguments.clone().map(|values| (call, values, Some(call))));
    // Each restatement ends the boss's aura, and the host's own starts it again.
    let of_restatements = ["0/51", "1/211", "1/46", "1/87", "4/14", "4/18", "4/4"];
    let run = calls_run(&mut party, HOST, victim, calls.collect());
    assert!(run.iter().all(|name| of_restatements.contains(&name.as_str())), "{run:?}");
}

#[test]
fn a_claim_with_any_attack_or_part_is_landed_or_left_out() {
    let (mut party, [guest, _]) = Party::in_the_lair(0);
    let boss = Game::inspect(party.game(HOST)).enemies[0].id;
    let mut rng = fastrand::Rng::with_seed(1);
    party.forge(guest, move |report| {
        let mut hit = Hit::new(boss, 1);
        hit.data = Blob::new([rng.u8(..4), rng.u8(..40), rng.u8(..20), rng.u8(..3), 1, 0, 0, 0]);
        for zone in &mut report.zones {
            zone.events.push(ZoneEvent::Hit { hit, applied: false });
        }
    });
    party.run_for(ms(10_000)).unwrap();
    assert!(party.boss(HOST).body.hp < party.boss(HOST).body.max_hp);
}
