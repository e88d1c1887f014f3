use std::sync::Arc;
use std::time::Duration;

use glam::Vec3;
use proptest::collection::{btree_map, vec};
use proptest::prelude::*;
use proptest::test_runner::RngSeed;

use super::*;
use crate::seam::{Avatar, Enemy, Flags, Pose};
use crate::state::{ActorState, AvatarState, EnemyState, MAX_ACTORS, Snapshot, ZoneState};
use crate::time::{Stamp, TICK};
use crate::{ActorId, Blob, Health, InstanceId, Time};

fn actors<const N: usize>() -> impl Strategy<Value = Vec<ActorState<N>>> {
    let id = prop_oneof![0..12_u32, any::<u32>(), Just(u32::MAX)];
    btree_map(id, (vec(any::<u8>(), 0..=16), any::<[i32; N]>()), 0..8).prop_map(|actors| {
        let actor = |(id, (key, row)): (u32, (Vec<u8>, _))| ActorState {
            id: ActorId(id),
            key: Blob::from_slice(&key).unwrap(),
            row,
        };
        actors.into_iter().map(actor).collect()
    })
}

fn snapshot() -> impl Strategy<Value = Snapshot> {
    let avatar = any::<Option<(i32, [i32; 24])>>()
        .prop_map(|it| it.map(|(at, row)| AvatarState { at: Stamp(at), row, ..Default::default() }));
    let zone =
        (any::<(i32, u32, bool)>(), actors(), actors()).prop_map(|((at, serial, fighting), enemies, projectiles)| {
            let instance = InstanceId { serial, ..Default::default() };
            Arc::new(ZoneState { at: Stamp(at), instance, fighting, enemies, projectiles, ..Default::default() })
        });
    (prop::array::uniform4(avatar), vec(zone, 0..=2)).prop_map(|(avatars, zones)| Snapshot { avatars, zones })
}

proptest! {
    #![proptest_config(ProptestConfig { rng_seed: RngSeed::Fixed(1), failure_persistence: None, ..ProptestConfig::default() })]

    #[test]
    fn any_snapshot_comes_back_against_any_baseline(snapshot in snapshot(), baseline in snapshot()) {
        prop_assert_eq!(codec::decode(&codec::encode(&snapshot, &baseline), &baseline), Ok(snapshot));
    }

    #[test]
    fn a_damaged_snapshot_is_an_error_or_still_sound(snapshot in snapshot(), flip in any::<prop::sample::Index>(), cut in 0..3_usize) {
        let mut bytes = codec::encode(&snapshot, &Snapshot::default());
        let bit = flip.index(bytes.len() * 8);
        bytes[bit / 8] ^= 1 << (bit % 8);
        bytes.truncate(bytes.len().saturating_sub(cut));
        for zone in codec::decode(&bytes, &Snapshot::default()).map(|it| it.zones).unwrap_or_default() {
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
        zones: vec![Arc::new(ZoneState { enemies: (0..count).map(enemy).collect(), ..Default::default() })],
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
    from.send(now, snapshot, |packet| {
        datagrams.extend(if let Packet::Datagram(bytes) = packet { Some(bytes) } else { None })
    });
    let arriving = datagrams.iter().enumerate().rev().filter(|&(index, _)| arrives(index));
    let received = arriving.filter_map(|(_, bytes)| to.receive(now, bytes).unwrap()).last();
    (datagrams.iter().map(Vec::len).collect(), received.map(|it| (*it).clone()))
}

#[test]
fn a_large_snapshot_is_split_and_a_lost_part_costs_only_its_tick() {
    let (mut hub, mut guest) = (Channel::default(), Channel::default());
    assert_eq!(deliver(&mut hub, &mut guest, 0, crowd(1000, 0), |part| part != 3).1, None);
    let (whole, received) = deliver(&mut hub, &mut guest, 1, crowd(1000, 1), |_| true);
    assert_eq!(received, Some(crowd(1000, 1)));
    assert!(whole.len() > 10 && whole.iter().all(|&size| size <= MAX_DATAGRAM_BYTES));

    deliver(&mut guest, &mut hub, 1, Snapshot::default(), |_| true);
    let (delta, received) = deliver(&mut hub, &mut guest, 2, crowd(1000, 2), |_| true);
    assert_eq!(received, Some(crowd(1000, 2)));
    assert!(delta.len() * 4 < whole.len(), "{} datagrams against a baseline, {} without", delta.len(), whole.len());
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
    assert!(hub.round_trip() < Some(Duration::from_millis(2)));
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
        combo_step: 3,
        hp: Health { now: 10, max: 11 },
        mp: Health { now: 12, max: 13 },
        drive: Health { now: 14, max: 15 },
        target: Some(ActorId(0)),
        flags: Flags { airborne: true, invulnerable: false, staggered: true, down: false },
        buttons: 0x8001,
        aim: Vec3::new(7.0, 8.0, -9.0),
    };
    assert_eq!(AvatarState::pack(&avatar, InstanceId::default(), Stamp(i32::MIN + 5), None).unpack(), avatar);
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
    let too_many = codec::encode(&crowd(MAX_ACTORS as u32 + 1, 0), &Snapshot::default());
    assert_eq!(codec::decode(&too_many, &Snapshot::default()), Err(WireError::Oversized));
    assert_eq!(decode::<ToHub>(&[0; MAX_MESSAGE_BYTES + 1]), Err(WireError::Oversized));
    assert_eq!(Channel::default().receive(Time::default(), &[1; MAX_DATAGRAM_BYTES + 1]), Err(WireError::Oversized));
}
