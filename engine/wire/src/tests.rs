use std::collections::VecDeque;
use std::sync::Arc;
use std::time::Duration;

use proptest::collection::{btree_map, vec};
use proptest::prelude::*;
use proptest::test_runner::RngSeed;

use crate::codec::{self, Basis};
use crate::snapshot::*;
use crate::*;

/// Each enemy's priority is its last field, and avatars from the fifth on may wait.
struct ByLastField(Option<usize>);

impl Interest for ByLastField {
    fn budget(&self) -> Option<usize> {
        self.0
    }

    fn avatar_priority(&self, avatar: &AvatarState) -> Option<f32> {
        (avatar.participant.index() >= 4).then_some(1.0)
    }

    fn enemy_priority(&self, enemy: &EnemyState, _: Stamp) -> f32 {
        enemy.row[10].max(1) as f32
    }
}

fn with_zone(zone: ZoneState) -> Snapshot {
    Snapshot { zones: [Arc::new(zone)].into_iter().collect(), ..Snapshot::default() }
}

fn enemy(id: u32, x: i32, z: i32, hp: i32, priority: i32) -> EnemyState {
    EnemyState { id: ActorId(id), row: [x, 0, z, 0, 0, 0, 0, 0, hp, 1000, priority], ..EnemyState::default() }
}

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
    let avatars = btree_map(prop_oneof![0..6_u8, any::<u8>()], (stamp(), row()), 0..6).prop_map(|avatars| {
        let avatar =
            |(id, (at, row))| AvatarState { participant: ParticipantId(id), at: Stamp(at), row, ..Default::default() };
        avatars.into_iter().map(avatar).collect()
    });
    let head = (any::<u32>(), any::<bool>()).prop_map(|(serial, fighting)| ZoneHead {
        instance: InstanceId { serial, ..Default::default() },
        fighting,
        ..Default::default()
    });
    let settled = vec((0..2_u32, any::<u32>()), 0..7).prop_map(|numbers| {
        PerParticipant(numbers.into_iter().map(|(boot, count)| ClaimNumber { boot: BootId(boot), count }).collect())
    });
    let zone = (stamp(), head, settled, actors(), actors()).prop_map(|(at, head, settled, enemies, projectiles)| {
        Arc::new(ZoneState { at: Stamp(at), head, settled, enemies, projectiles })
    });
    (avatars, any::<bool>(), vec(zone, 0..=2)).prop_map(|(avatars, is_partial, zones)| Snapshot {
        avatars,
        is_partial,
        zones: zones.into_iter().collect(),
    })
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
    fn a_channel_outlives_noise_about_older_snapshots(noise in vec(vec(0..4_u8, 6..30), 0..30)) {
        let mut sender = Channel::default(); let mut receiver = Channel::default();
        for bytes in noise {
            receiver.receive(Time::default(), &[&[0, 0xF0], &bytes[..]].concat()).ok();
        }
        prop_assert_eq!(deliver(&mut sender, &mut receiver, 0, crowd(3, 0), |_| true).1, Some(crowd(3, 0)));
    }
}

#[test]
fn an_avatar_is_found_whichever_ids_are_unused() {
    for used in 0..=u8::MAX {
        let ids = ParticipantId::first(9).filter(|id| u32::from(used) >> id.index() & 1 == 1);
        let avatars = ids.map(|participant| AvatarState { participant, ..AvatarState::default() }).collect();
        let snapshot = Snapshot { avatars, ..Snapshot::default() };
        for id in ParticipantId::first(10) {
            assert_eq!(snapshot.avatar(id), snapshot.avatars.iter().find(|avatar| avatar.participant == id));
        }
    }
}

fn crowd(count: u32, step: u32) -> Snapshot {
    let enemies = (0..count).map(|id| enemy(id, (id * 977 + step * 9) as i32, id as i32 * -733, 900, 0)).collect();
    with_zone(ZoneState { at: Time(TICK * step).into(), enemies, ..Default::default() })
}

/// Sends one tick, last datagram first, and returns the sizes of the datagrams and what was received.
fn deliver(
    from: &mut Channel,
    to: &mut Channel,
    tick: u32,
    snapshot: Snapshot,
    arrives: impl Fn(usize) -> bool,
) -> (Vec<usize>, Option<Snapshot>) {
    let now = Time(TICK * tick);
    let mut datagrams = Vec::new();
    from.send(now, snapshot, &ByLastField(None), |packet| {
        datagrams.extend(if let Packet::Datagram(bytes) = packet { Some(bytes) } else { None })
    });
    let arriving = datagrams.iter().enumerate().rev().filter(|&(index, _)| arrives(index));
    let received = arriving.filter_map(|(_, bytes)| to.receive(now, bytes).unwrap()).last();
    (datagrams.iter().map(Vec::len).collect(), received)
}

#[test]
fn a_large_snapshot_is_split_and_a_lost_part_costs_only_its_tick() {
    let mut hub = Channel::default();
    let mut guest = Channel::default();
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
    let mut hub = Channel::default();
    let mut guest = Channel::default();
    for tick in 0..70_000 {
        assert_eq!(deliver(&mut hub, &mut guest, tick, crowd(1, tick), |_| true).1, Some(crowd(1, tick)));
        deliver(&mut guest, &mut hub, tick, Snapshot::default(), |_| tick % 1000 > 200);
    }
}

#[test]
fn when_nothing_changes_about_four_datagrams_go_a_second() {
    let mut hub = Channel::default();
    let mut guest = Channel::default();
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
fn limits_are_refused_as_such() {
    let too_many = encoded(&crowd(MAX_ACTORS as u32 + 1, 0), Basis::default());
    assert_eq!(decoded(&too_many, Basis::default()), Err(WireError::Oversized));
    assert_eq!(decode::<u8>(&[0; MAX_MESSAGE_BYTES + 1]), Err(WireError::Oversized));
    assert_eq!(Channel::default().receive(Time::default(), &[1; MAX_DATAGRAM_BYTES + 1]), Err(WireError::Oversized));
}

/// Two builds with other priors would read each other's state as noise.
#[test]
fn new_priors_come_with_a_new_protocol_number() {
    let hash = blake3::hash(codec::PRIORS.replace('\r', "").as_bytes());
    assert_eq!((PROTOCOL, &hash.to_hex()[..16]), (2, "0008a7b81a64eaa2"));
}

/// 300 enemies in a row, each on a winding way of its own. The first and the last have a higher priority.
fn parade(tick: u32) -> Snapshot {
    let marcher = |id: u32| {
        let sway = (tick as f32 / 9.0 + id as f32).sin() * 40.0;
        let priority = match id {
            0 => 13,
            299 => 2,
            _ => 1,
        };
        enemy(id, id as i32 * 100 + sway as i32, tick as i32 * 10, 1000 - i32::from(id == tick), priority)
    };
    with_zone(ZoneState {
        at: Time(TICK * tick).into(),
        enemies: (0..300).map(marcher).collect(),
        ..Default::default()
    })
}

#[test]
fn a_queue_thins_the_poses_by_urgency_and_never_the_hp_and_all_comes_back_when_it_has_gone() {
    let mut hub = Channel::default();
    let mut guest = Channel::default();
    let mut acks = VecDeque::new();
    let mut sent = [0; 300];
    let mut last_sent = [0; 300];
    let mut thinned_ticks = 0;
    for tick in 0..900 {
        let now = Time(TICK * tick);
        let mut truth = parade(tick);
        // In the middle of it an owner takes over whose clock is far behind.
        if let Some(zone) = Arc::get_mut(&mut truth.zones[0]).filter(|_| tick >= 120) {
            zone.head.epoch = Epoch(1);
            zone.at = zone.at.plus_seconds(-100.0);
        }
        let audience = ByLastField(None);
        let mut shown = None;
        hub.send(now, truth.clone(), &audience, |packet| shown = guest.receive(now, packet.bytes()).unwrap());
        let queue = if (30..200).contains(&tick) { 5 } else { 0 };
        guest.send(now, Snapshot::default(), &audience, |packet| acks.push_back((tick + queue, packet)));
        while let Some((_, packet)) = acks.pop_front_if(|(due, _)| *due <= tick) {
            hub.receive(now, packet.bytes()).unwrap();
        }

        let shown = shown.unwrap();
        let travelled = &guest.last_received().unwrap().zones[0];
        for (shown, truth) in shown.zones[0].enemies.iter().zip(&truth.zones[0].enemies) {
            assert_eq!((shown.id, shown.behind, &shown.row[POSE_FIELDS..]), (truth.id, 0, &truth.row[POSE_FIELDS..]));
        }
        for (_, at) in travelled.enemies.iter().zip(&mut last_sent).filter(|(it, _)| it.behind == 0) {
            *at = tick;
        }
        if travelled.is_thinned() {
            thinned_ticks += 1;
            for (enemy, sent) in travelled.enemies.iter().zip(&mut sent) {
                *sent += u32::from(enemy.behind == 0);
            }
            for (shown, sent_at) in shown.zones[0].enemies.iter().zip(last_sent) {
                let carried_on = 10 * tick.min(sent_at + 12) as i32;
                assert!(shown.row[Z].abs_diff(carried_on) <= 3 || (120..140).contains(&tick), "tick {tick}: {shown:?}");
            }
        }
        assert!(shown == truth || (40..800).contains(&tick), "tick {tick}");
    }
    let near = sent[0];
    let far = sent[298];
    let attacking = sent[299];
    assert!(
        thinned_ticks > 100 && near > attacking && attacking > far && far > thinned_ticks / 20,
        "{sent:?} of {thinned_ticks}"
    );
}

#[test]
fn a_projectile_may_not_wait() {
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
    let mut hub = Channel::default();
    let mut guest = Channel::default();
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

#[test]
fn within_a_budget_every_avatar_has_its_turn_and_some_never_wait() {
    let mut host = Channel::default();
    let mut viewer = Channel::default();
    let mut last_seen = [0; 200];
    for tick in 1..300 {
        let now = Time(TICK * tick);
        let mut snapshot = Snapshot::default();
        for participant in ParticipantId::first(200) {
            let mut avatar = AvatarState { participant, at: now.into(), ..Default::default() };
            avatar.row[X] = (participant.index() as u32 * 91 + tick * 7) as i32;
            snapshot.avatars.push(avatar);
        }
        host.send(now, snapshot.clone(), &ByLastField(Some(200)), |packet| {
            assert!(packet.bytes().len() <= 200, "tick {tick}");
            for avatar in viewer.receive(now, packet.bytes()).unwrap().unwrap().avatars {
                if snapshot.avatar(avatar.participant) == Some(&avatar) {
                    last_seen[avatar.participant.index()] = tick;
                }
            }
        });
        deliver(&mut viewer, &mut host, tick, Snapshot::default(), |_| true);
        assert_eq!(last_seen[..4], [tick; 4]);
    }
    assert!(last_seen.iter().all(|&tick| tick > 240), "{last_seen:?}");
}
