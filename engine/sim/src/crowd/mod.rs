//! A crowd in one zone, with no party around it. Its owner has no body, and runs in the host's process.
//!
//! The same walks are played in a real party of four on the same links, to know how stale a friend is there.

mod host;
mod network;
mod participant;
mod party;
mod walk;

use std::time::Duration;

use coop_wire::{ParticipantId, Time};
use fastrand::Rng;
pub use walk::Staleness;

use self::host::Host;
use self::network::{Happening, Network};
use self::participant::{BodilessOwner, Walker};
use self::walk::{Samples, Walk};
use crate::Conditions;

/// Nothing is measured until the baselines and the jitter buffers have settled.
const WARM_UP: Duration = Duration::from_secs(3);
/// Nobody hits an enemy this close to the end, so that every claim can arrive.
const COOL_DOWN: Duration = Duration::from_secs(2);

#[derive(Debug)]
pub struct CrowdReport {
    /// To the participant who got the most, with each packet's IP, UDP and QUIC headers.
    pub most_bytes_per_second: u64,
    /// Of those within 10 m of whoever sees them.
    pub near: Staleness,
    pub in_a_party: Staleness,
    /// The fewest others that a participant was shown in the last frame.
    pub fewest_shown: usize,
    /// The same of the owner's enemies.
    pub fewest_enemies_shown: usize,
    pub hits_made: u32,
    /// As the owner's enemies have lost it.
    pub hp_lost: u32,
}

/// `size` participants walk about a square of 80 m for `length`, after a warm-up. Each hit takes 1 HP.
pub fn crowd(seed: u64, size: usize, link: Conditions, length: Duration) -> CrowdReport {
    let mut rng = Rng::with_seed(seed);
    let start = Time(WARM_UP);
    let end = start + length;
    let walks = Vec::from_iter((0..size).map(|_| Walk::random(&mut rng, end)));
    let owner_id = ParticipantId::first(size + 1).last().expect("there is one at least");

    let mut network = Network::new(size, link, rng.fork());
    let mut host = Host::new(size, owner_id);
    let mut owner = BodilessOwner::new(owner_id, &mut rng, end);
    let mut walkers = Vec::from_iter(ParticipantId::first(size).map(|id| Walker::new(id, rng.fork())));
    let mut near = Samples::default();

    while let Some((now, happening)) = network.next_before(end) {
        match happening {
            Happening::Tick => {
                host.run_owner(now, &mut owner, &mut network);
                host.tick(now, &mut network);
            }
            Happening::ToHost(from, packet) => host.handle_packet(now, from, &packet, &mut network),
            Happening::ToParticipant(to, packet) => walkers[to.index()].handle_packet(now, host.status(), &packet),
            Happening::Frame(id) => {
                let walker = &mut walkers[id.index()];
                let may_hit = now >= start && end - now > COOL_DOWN;
                walker.frame(now, host.status(), &walks, may_hit, &mut network);
                if now >= start {
                    walker.measure(now, &walks, &mut near);
                } else {
                    network.forget_bytes();
                }
            }
        }
    }

    CrowdReport {
        most_bytes_per_second: (network.most_bytes() as f64 / length.as_secs_f64()) as u64,
        near: near.summary(),
        in_a_party: party::staleness(&walks, link, rng.fork(), start, end),
        fewest_shown: walkers.iter().map(Walker::puppet_count).min().unwrap_or(0),
        fewest_enemies_shown: walkers.iter().map(Walker::enemy_count).min().unwrap_or(0),
        hits_made: walkers.iter().map(Walker::hits_made).sum(),
        hp_lost: owner.hp_lost(),
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_bodiless_owner_serves_two_hundred_within_their_budget_and_the_near_ones_are_fresh() {
        let report = crowd(1, 200, Conditions::new(100, 2), Duration::from_secs(4));
        println!("{report:#?}");
        assert!(report.most_bytes_per_second <= 8000);
        assert!(report.near.mean <= report.in_a_party.mean);
        assert!(report.near.p99 <= report.in_a_party.p99);
        assert_eq!((report.fewest_shown, report.fewest_enemies_shown), (199, participant::ENEMIES));
        assert!(report.hits_made > 0 && report.hp_lost == report.hits_made);
    }
}
