//! How soon a party is one again after its host's death, and how often it replaces a host who is alive.

use std::time::Duration;

use anyhow::Result;
use coop_party::{Game, Request};
use coop_sim::{Failure, PlayerId, Setup, Sim};

use super::USUAL_LINK;
use crate::SimArena;

const WARM_UP: Duration = Duration::from_secs(4);
const PATIENCE: Duration = Duration::from_secs(20);
const OUTAGE_STEP: Duration = Duration::from_millis(250);
/// Up to 8 s.
pub const OUTAGE_LENGTHS: u32 = 32;

/// Three bots in a fight, the host first.
fn fight(seed: u64) -> Result<(Sim<SimArena>, [PlayerId; 3]), Failure> {
    let mut sim = Sim::new(seed, SimArena::new(seed));
    let host = sim.players()[0];
    let [birch, cedar] = [1, 2].map(|key| sim.join(Setup::new(key, USUAL_LINK), SimArena::new(seed + u64::from(key))));
    sim.run_for(WARM_UP)?;
    sim.request(host, Request::Propose(sim.game(host).run("arena", 1).expect("the arena has this run")));
    // Each seed meets the players' timers at another moment.
    sim.run_for(WARM_UP + Duration::from_millis(seed * 13))?;
    Ok((sim, [host, birch, cedar]))
}

/// From the host's death until both guests are in one party, which one of them hosts.
pub fn time_to_regroup(seed: u64) -> Result<Duration> {
    let (mut sim, [host, guests @ ..]) = fight(seed)?;
    let died = sim.now();
    sim.kill(host);
    sim.run_until("the succession", PATIENCE, |sim| {
        let is_in = |&id: &PlayerId| {
            let member = sim.member(id);
            let connected = member.record().map(|record| record.members.iter().filter(|it| it.connected).count());
            !member.is_adrift() && connected == Some(guests.len())
        };
        guests.iter().all(is_in) && guests.iter().filter(|&&id| sim.member(id).hosts()).count() == 1
    })?;
    Ok(sim.now() - died)
}

/// Each player in turn is cut off, once for each length. Counts the outages in which a guest began to host, for each.
pub fn false_hand_overs() -> Result<[u32; 3]> {
    let mut counts = [0; 3];
    for (player, count) in counts.iter_mut().enumerate() {
        for steps in 1..=OUTAGE_LENGTHS {
            let (mut sim, players) = fight(steps.into())?;
            sim.cut(players[player], OUTAGE_STEP * steps);
            sim.run_for(OUTAGE_STEP * steps + WARM_UP)?;
            *count += u32::from(sim.tally().successions > 0);
        }
    }
    Ok(counts)
}
