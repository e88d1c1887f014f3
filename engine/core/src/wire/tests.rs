use std::collections::VecDeque;
use std::sync::Arc;
use std::time::Duration;

use glam::Vec3;
use proptest::collection::{btree_map, vec};
use proptest::prelude::*;
use proptest::test_runner::RngSeed;

use super::codec::Basis;
use super::*;
use crate::seam::{Avatar, Enemy, Flags, Pose};
use crate::state::{
    ActorState, AvatarState, EnemyState, FACING, MAX_ACTORS, POSE_FIELDS, PoseRow, Snapshot, Z, ZonePool, ZoneState,
};
use crate::time::{Stamp, TICK};
use crate::{ActorId, Blob, Health, InstanceId, MAX_SEATS, Seat, Time};

/// Most fields are small, so that two rows are often alike.
fn row<const N: usize>() -> impl Strategy<Value = [i32; N]> {
    let fields = vec(prop_oneof![3 => 0..2, 3 => -300..300, 1 => any::<i32>(), 1 => Just(i32::MIN)], N);
    fields.prop_map(|fields| {
        let mut row: [i32; N] = fields.try_into().unwrap();
        row[FACING] &= 0xFF;
        row
    })
}

fn stamp() -> impl Strategy<Value = i32> {
    prop_oneof![3 => 0..400, 1 => any::<i32>()]
}

fn encoded(snapshot: &Snapshot, basis: Basis) -> Vec<u8> {
    let mut bytes = Vec::new();
    codec::encode(snapshot, basis, &mut bytes);
    bytes
}

fn decoded(bytes: &[u8], basis: Basis) -> Result<Snapshot, WireError> {
    codec::decode(bytes, basis, &mut ZonePool::default(), |_, _| {})
}

fn actors<const N: usize>() -> impl Strategy<Value = Vec<ActorState<N>>> {
    let id = prop_oneof![0..12_u32, any::<u32>(), Just(u32::MAX)];
    btree_map(id, (prop_oneof![Just(Vec::new()), vec(any::<u8>(), 0..=16)], row()), 0..8).prop_map(|actors| {
        let actor = |(id, (key, row)): (u32, (Vec<u8>, _))| ActorState {
            behind: 0,
            id: ActorId(id),
            key: Blob::from_slice(&key).unwrap(),
            row,
        };
        actors.into_iter().map(actor).collect()
    })
}

fn snapshot() -> impl Strategy<Value = Snapshot> {
    let avatar = prop::option::of((stamp(), row()))
        .prop_map(|it| it.map(|(at, row)| AvatarState { at: Stamp(at), row, ..Default::default() }));
    let zone = ((stamp(), any::<u32>(), any::<bool>()), actors(), actors()).prop_map(
        |((at, serial, fighting), enemies, projectiles)| {
            let instance = InstanceId { serial, ..Default::default() };
            Arc::new(ZoneState { at: Stamp(at), instance, fighting, enemies, projectiles, ..Default::default() })
        },
    );
    (prop::array::uniform4(avatar), vec(zone, 0..=2))
        .prop_map(|(avatars, zones)| Snapshot { avatars, zones: zones.into_iter().collect() })
}

proptest! {
    #![proptest_config(ProptestConfig { rng_seed: RngSeed::Fixed(1), failure_persistence: None, ..ProptestConfig::default() })]

    #[test]
    fn any_snapshot_comes_back_against_any_baseline(snapshot in snapshot(), base in snapshot(), before in snapshot(), age in 0..64_u8) {
        let basis = Basis { base: Some(&base), before: Some(&before), age };
        prop_assert_eq!(decoded(&encoded(&snapshot, basis), basis), Ok(snapshot));
    }

    #[test]
    fn a_damaged_snapshot_is_an_error_or_still_sound(snapshot in snapshot(), base in snapshot(), flip in any::<prop::sample::Index>(), cut in 0..3_usize) {
        let basis = Basis { base: Some(&base), before: Some(&snapshot), age: 1 };
        let mut bytes = [encoded(&snapshot, basis), vec![0]].concat();
        let bit = flip.index(bytes.len() * 8);
        bytes[bit / 8] ^= 1 << (bit % 8);
        bytes.truncate(bytes.len().saturating_sub(cut));
        for zone in decoded(&bytes, basis).map(|it| it.zones).unwrap_or_default() {
            prop_assert!(zone.enemies.is_sorted_by(|a, b| a.id < b.id) && zone.enemies.len() <= MAX_ACTORS);
        }
    }

    #[test]
    fn any_row_unpacks_to_values_that_a_game_can_take(avatar in any::<[i32; 24]>(), enemy in any::<[i32; 11]>(), at in any::<i32>()) {
        let avatar = AvatarState { at: Stamp(at), row: avatar, ..Default::default() }.unpack();
        let enemy = EnemyState { row: enemy, ..Default::default() }.unpack(Stamp(at));
        for (pose, hp) in [(avatar.pose, avatar.hp), (enemy.pose, enemy.hp)] {
            prop_assert!(pose.position.abs().max_element() <= 1e6 && (0.0..6.3).contains(&pose.facing));
            prop_assert!((0.0..=3600.0).contains(&pose.motion_time) && hp.now <= hp.max);
        }
    }

    #[test]
    fn noise_decodes_only_to_messages_that_encode_again(tag in 0..16_u8, rest in vec(0..6_u8, 0..24), noise in vec(any::<u8>(), 0..200)) {
        for bytes in [[vec![tag], rest].concat(), noise] {
            let again = |packet| if let Packet::Message(bytes) = packet { bytes } else { Vec::new() };
            if let Ok(message) = decode::<ToHub>(&bytes) {
                prop_assert_eq!(decode(&again(encode(&message))), Ok(message));
            }
            if let Ok(message) = decode::<ToMember>(&bytes) {
                prop_assert_eq!(decode(&again(encode(&message))), Ok(message));
            }
            prop_assert!(!matches!(Greeting::decode(&bytes), Ok(Greeting::Hello(_))));
        }
    }

    #[test]
    fn a_channel_outlives_noise_about_older_snapshots(noise in vec(vec(0..4_u8, 6..30), 0..30)) {
        let (mut sender, mut receiver) = (Channel::default(), Channel::default());
        for bytes in noise {
            receiver.receive(Time::default(), &[&[0, 0xF0], &bytes[..]].concat()).ok();
        }
        prop_assert_eq!(deliver(&mut sender, &mut receiver, 0, crowd(3, 0), |_| true).1, Some(crowd(3, 0)));
    }
}

fn crowd(count: u32, step: u32) -> Snapshot {
    let at = Time(TICK * step).into();
    let enemy = |id: u32| {
        let pose =
            Pose { position: Vec3::new((id * 977 + step * 9) as f32, 0.0, id as f32 * -733.0), ..Pose::default() };
        EnemyState::pack(
            &Enemy { id: ActorId(id), pose, hp: Health { now: 900, max: 1000 }, ..Enemy::default() },
            Stamp(0),
            &[],
        )
    };
    Snapshot {
        zones: [Arc::new(ZoneState { at, enemies: (0..count).map(enemy).collect(), ..Default::default() })]
            .into_iter()
            .collect(),
        ..Default::default()
    }
}

/// Sends one tick, last datagram first, and returns the sizes of the datagrams and what was received.
fn deliver(
    from: &mut Channel,
    to: &mut Channel,
    tick: u32,
    snapshot: Snapshot,
    arrives: impl Fn(usize) -> bool,
) -> (Vec<usize>, Option<Snapshot>) {
    let (now, mut datagrams) = (Time(TICK * tick), Vec::new());
    from.send(now, snapshot, &[None; MAX_SEATS], |packet| {
        datagrams.extend(if let Packet::Datagram(bytes) = packet { Some(bytes) } else { None })
    });
    let arriving = datagrams.iter().enumerate().rev().filter(|&(index, _)| arrives(index));
    let received = arriving.filter_map(|(_, bytes)| to.receive(now, bytes).unwrap()).last();
    (datagrams.iter().map(Vec::len).collect(), received)
}

#[test]
fn a_large_snapshot_is_split_and_a_lost_part_costs_only_its_tick() {
    let (mut hub, mut guest) = (Channel::default(), Channel::default());
    assert_eq!(deliver(&mut hub, &mut guest, 0, crowd(1000, 0), |part| part != 3).1, None);
    let (whole, received) = deliver(&mut hub, &mut guest, 1, crowd(1000, 1), |_| true);
    assert_eq!(received, Some(crowd(1000, 1)));
    assert!(whole.len() > 3 && whole.iter().all(|&size| size <= MAX_DATAGRAM_BYTES));

    deliver(&mut guest, &mut hub, 1, Snapshot::default(), |_| true);
    let (delta, received) = deliver(&mut hub, &mut guest, 2, crowd(1000, 2), |_| true);
    assert_eq!(received, Some(crowd(1000, 2)));
    let [delta, whole] = [delta, whole].map(|sizes| sizes.iter().sum::<usize>());
    assert!(delta * 2 < whole, "{delta} bytes against a baseline, {whole} without");
}

#[test]
fn state_flows_through_lost_acknowledgements_and_the_wrap_of_its_numbers() {
    let (mut hub, mut guest) = (Channel::default(), Channel::default());
    for tick in 0..70_000 {
        assert_eq!(deliver(&mut hub, &mut guest, tick, crowd(1, tick), |_| true).1, Some(crowd(1, tick)));
        deliver(&mut guest, &mut hub, tick, Snapshot::default(), |_| tick % 1000 > 200);
    }
}

#[test]
fn when_nothing_changes_about_four_datagrams_go_a_second() {
    let (mut hub, mut guest) = (Channel::default(), Channel::default());
    let mut second = |first| {
        let ticks = (first..first + 30).map(|tick| {
            deliver(&mut guest, &mut hub, tick, Snapshot::default(), |_| true);
            deliver(&mut hub, &mut guest, tick, crowd(5, 0), |_| true).0.len()
        });
        ticks.sum::<usize>()
    };
    second(0);
    assert!((3..=4).contains(&second(30)));
    assert!(hub.round_trip().is_some_and(|it| it < Duration::from_millis(2)));
}

#[test]
fn every_field_of_an_avatar_arrives() {
    let avatar = Avatar {
        character: 2,
        pose: Pose {
            position: Vec3::new(-1e6, 3.0, 1e6),
            facing: std::f32::consts::PI,
            motion: 151,
            motion_time: 0.25,
            action: 9,
        },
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
    assert_eq!(AvatarState::pack(&avatar, InstanceId::default(), Stamp(i32::MIN + 10), None).unpack(), avatar);
}

#[test]
fn a_nan_becomes_a_number() {
    let pose = Pose {
        position: Vec3::new(f32::NAN, f32::INFINITY, 1.4),
        facing: f32::NAN,
        motion_time: f32::NAN,
        ..Pose::default()
    };
    let arrived = EnemyState::pack(&Enemy { pose, ..Enemy::default() }, Stamp(0), &[]).unpack(Stamp(0)).pose;
    assert_eq!(arrived, Pose { position: Vec3::new(0.0, 1e6, 1.0), ..Pose::default() });
}

#[test]
fn limits_are_refused_as_such() {
    let too_many = encoded(&crowd(MAX_ACTORS as u32 + 1, 0), Basis::default());
    assert_eq!(decoded(&too_many, Basis::default()), Err(WireError::Oversized));
    assert_eq!(decode::<ToHub>(&[0; MAX_MESSAGE_BYTES + 1]), Err(WireError::Oversized));
    assert_eq!(Channel::default().receive(Time::default(), &[1; MAX_DATAGRAM_BYTES + 1]), Err(WireError::Oversized));
}

/// Two builds with other priors would read each other's state as noise.
#[test]
fn new_priors_come_with_a_new_protocol_number() {
    let hash = blake3::hash(codec::PRIORS.replace('\r', "").as_bytes());
    assert_eq!((crate::handshake::PROTOCOL, &hash.to_hex()[..16]), (2, "e0dcc82df4f0affe"));
}

/// 300 enemies in a row, each on a winding way of its own. The last one is after the first seat.
fn parade(tick: u32) -> Snapshot {
    let at = Time(TICK * tick).into();
    let enemy = |id: u32| {
        let sway = (tick as f32 / 9.0 + id as f32).sin() * 40.0;
        let pose = Pose {
            position: Vec3::new(id as f32 * 100.0 + sway, 0.0, tick as f32 * 10.0),
            motion_time: tick as f32 / 30.0,
            ..Pose::default()
        };
        let (hp, target) = (Health { now: 1000 - u32::from(id == tick), max: 1000 }, (id == 299).then(Seat::default));
        EnemyState::pack(&Enemy { id: ActorId(id), pose, hp, target, ..Enemy::default() }, at, &[])
    };
    let zone = ZoneState { at, enemies: (0..300).map(enemy).collect(), ..Default::default() };
    Snapshot { zones: [Arc::new(zone)].into_iter().collect(), ..Default::default() }
}

#[test]
fn a_queue_thins_the_poses_by_urgency_and_never_the_hp_and_all_comes_back_when_it_has_gone() {
    let (mut hub, mut guest, mut acks) = (Channel::default(), Channel::default(), VecDeque::new());
    let (mut sent, mut last_sent, mut thinned_ticks) = ([0; 300], [0; 300], 0);
    for tick in 0..900 {
        let (now, mut truth) = (Time(TICK * tick), parade(tick));
        // In the middle of it an owner takes over whose clock is far behind.
        if let Some(zone) = Arc::get_mut(&mut truth.zones[0]).filter(|_| tick >= 120) {
            (zone.epoch.0, zone.at) = (1, zone.at.plus_seconds(-100.0));
        }
        let audience = [Some(PoseRow::of(&truth.zones[0].enemies[0].row)), None, None, None];
        let mut shown = None;
        hub.send(now, truth.clone(), &audience, |packet| shown = guest.receive(now, packet.bytes()).unwrap());
        let queue = if (30..200).contains(&tick) { 5 } else { 0 };
        guest.send(now, Snapshot::default(), &audience, |packet| acks.push_back((tick + queue, packet)));
        while let Some((_, packet)) = acks.pop_front_if(|(due, _)| *due <= tick) {
            hub.receive(now, packet.bytes()).unwrap();
        }

        let (shown, travelled) = (shown.unwrap(), &guest.last_received().unwrap().zones[0]);
        for (shown, truth) in shown.zones[0].enemies.iter().zip(&truth.zones[0].enemies) {
            assert_eq!((shown.id, shown.behind, &shown.row[POSE_FIELDS..]), (truth.id, 0, &truth.row[POSE_FIELDS..]));
        }
        travelled.enemies.iter().zip(&mut last_sent).filter(|(it, _)| it.behind == 0).for_each(|(_, at)| *at = tick);
        if travelled.is_thinned() {
            thinned_ticks += 1;
            travelled.enemies.iter().zip(&mut sent).for_each(|(enemy, sent)| *sent += u32::from(enemy.behind == 0));
            for (shown, sent_at) in shown.zones[0].enemies.iter().zip(last_sent) {
                let carried_on = 10 * tick.min(sent_at + 12) as i32;
                assert!(shown.row[Z].abs_diff(carried_on) <= 3 || (120..140).contains(&tick), "tick {tick}: {shown:?}");
            }
        }
        assert!(shown == truth || (40..800).contains(&tick), "tick {tick}");
    }
    let (near, far, attacking) = (sent[0], sent[298], sent[299]);
    assert!(
        thinned_ticks > 100 && near > attacking && attacking > far && far > thinned_ticks / 20,
        "{sent:?} of {thinned_ticks}"
    );
}

#[test]
fn only_an_enemy_s_pose_may_wait() {
    let with = |behind| {
        let zone = ZoneState { projectiles: vec![ActorState { behind, ..Default::default() }], ..Default::default() };
        Snapshot { zones: [Arc::new(zone)].into_iter().collect(), ..Default::default() }
    };
    let base = with(0);
    let basis = Basis { base: Some(&base), before: None, age: 1 };
    assert_eq!(decoded(&encoded(&with(100), basis), basis), Err(WireError::Malformed));
}

#[test]
fn with_no_acknowledgements_large_snapshots_slow_to_the_heartbeat_until_one_comes() {
    let (mut hub, mut guest) = (Channel::default(), Channel::default());
    let mut second = |first: u32, acks: bool| {
        let sent = (first * 30..first * 30 + 30).filter(|&tick| {
            deliver(&mut guest, &mut hub, tick, Snapshot::default(), |_| acks);
            deliver(&mut hub, &mut guest, tick, parade(tick), |_| true).1.is_some()
        });
        sent.count()
    };
    let sent = [true, false, false, false, false, true, true].into_iter().zip(0..).map(|(acks, at)| second(at, acks));
    assert!(matches!(sent.collect::<Vec<_>>()[..], [30, 30, 30, _, 3 | 4, _, 30]));
}
