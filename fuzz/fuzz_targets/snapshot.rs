//! The snapshot decoder, with and without baselines. Whatever it accepts is played back, and relayed as a host would.

#![no_main]

use std::time::Duration;

use coop_wire::snapshot::{AvatarState, EnemyState, ZoneState};
use coop_wire::{ActorId, Channel, Packet, ParticipantId, Snapshot, Stamp, TICK, Time};
use coop_zone::{Puppets, Viewer};
use libfuzzer_sys::arbitrary::{self, Arbitrary};

#[derive(Arbitrary, Debug)]
enum Step {
    /// An honest snapshot, with each of these bytes changed.
    Honest { avatars: u8, enemies: u8, stride: i16, budget: Option<u8>, spoilt: Vec<(u16, u8)> },
    /// The receiver acknowledges what it has, which makes that a baseline.
    Acknowledge,
    Datagram(Vec<u8>),
    /// As in a message.
    Zone(Vec<u8>),
}

#[derive(Default)]
struct Receiver {
    channel: Channel,
    puppets: Puppets,
    /// The two ends of the link on which it passes snapshots on.
    relay: [Channel; 2],
}

impl Receiver {
    fn receive(&mut self, now: Time, datagram: &[u8]) {
        let Ok(Some(snapshot)) = self.channel.receive(now, datagram) else {
            return;
        };
        self.puppets.handle_snapshot(now, &snapshot);
        for avatar in &snapshot.avatars {
            if let Some(shown) = self.puppets.play(now + TICK, avatar.participant, |_| true) {
                assert!(shown.pose.position.is_finite() && shown.pose.facing.is_finite());
            }
        }
        // One sender's snapshot must never end another's link.
        let [sender, receiver] = &mut self.relay;
        sender.send(now, snapshot, &Viewer::default(), |packet| _ = receiver.receive(now, packet.bytes()).unwrap());
        receiver.send(now, Snapshot::default(), &Viewer::default(), |packet| _ = sender.receive(now, packet.bytes()).unwrap());
    }
}

fn honest(now: Time, avatars: u8, enemies: u8, stride: i16) -> Snapshot {
    let at = Stamp::from(now);
    let x = i32::from(stride) * (at.0 / 100);
    let avatar = |participant| AvatarState { participant, at, row: [x; 24], ..AvatarState::default() };
    let enemy = |id: u8| EnemyState { id: ActorId(id.into()), row: [x; 11], ..EnemyState::default() };
    let zone = ZoneState { at, enemies: (0..enemies % 16).map(enemy).collect(), ..ZoneState::default() };
    Snapshot {
        avatars: ParticipantId::first(usize::from(avatars % 16)).map(avatar).collect(),
        zones: [zone.into()].into_iter().collect(),
        ..Snapshot::default()
    }
}

fn spoil(packet: Packet, changes: &[(u16, u8)]) -> Vec<u8> {
    let mut bytes = packet.bytes().to_vec();
    for &(at, by) in changes {
        let index = usize::from(at) % bytes.len();
        bytes[index] ^= by;
    }
    bytes
}

libfuzzer_sys::fuzz_target!(|steps: Vec<Step>| {
    let mut sender = Channel::default();
    let mut receiver = Receiver::default();
    let mut now = Time(Duration::ZERO);
    for step in steps.into_iter().take(16) {
        now = now + TICK;
        match step {
            Step::Honest { avatars, enemies, stride, budget, spoilt } => {
                let viewer = Viewer::default().with_budget(budget.map_or(usize::MAX / 1000, usize::from));
                let snapshot = honest(now, avatars, enemies, stride);
                sender.send(now, snapshot, &viewer, |packet| receiver.receive(now, &spoil(packet, &spoilt)));
            }
            Step::Acknowledge => {
                let nothing = Snapshot::default();
                receiver.channel.send(now, nothing, &Viewer::default(), |packet| _ = sender.receive(now, packet.bytes()));
            }
            Step::Datagram(bytes) => receiver.receive(now, &bytes),
            Step::Zone(bytes) => {
                if let Ok(zone) = coop_wire::decode_zone(&bytes) {
                    assert_eq!(coop_wire::decode_zone(&coop_wire::encode_zone(&zone)), Ok(zone));
                }
            }
        }
    }
});
