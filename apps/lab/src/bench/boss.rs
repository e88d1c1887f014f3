//! What a KH2 boss's script calls cost on the wire, with three players.

use std::time::Duration;

use anyhow::{Result, ensure};
use coop_sim::{Setup, Sim};
use kh2_adapter::Choices;
use kh2_standin::{Command, Options, chapter};

use super::USUAL_LINK;
use crate::SimKh2;

/// A second. The most that has been counted in a real fight is 5,700.
pub const BUSY_BOSS_CALLS: u32 = 6000;
const SECONDS: u32 = 20;

/// Everyone fights the stand-in's boss. Returns all the bytes a second to the guest who was sent the most.
pub fn busy_boss_bytes() -> Result<u64> {
    let game = |seed| SimKh2::with(Options { seed, ..Options::default() }, Choices::default(), &[]);
    let host = Sim::<SimKh2>::HOST;
    let mut sim = Sim::new(1, game(0));
    let guests = [1, 2].map(|key| sim.join(Setup::new(key, USUAL_LINK), game(key.into())));
    sim.run_for(Duration::from_secs(4))?;
    sim.game(host).command(Command::Chatter(BUSY_BOSS_CALLS));
    sim.game(host).command(Command::Warp(chapter::LAIR));
    sim.run_for(Duration::from_secs(4))?;
    for id in sim.players() {
        sim.game(id).command(Command::Fight);
    }
    let calls = |sim: &Sim<SimKh2>| sim.game(host).status().script_calls.values().sum::<u32>();
    let calls_before = calls(&sim);
    let bytes_before = guests.map(|id| sim.bytes_received(id));
    sim.run_for(Duration::from_secs(SECONDS.into()))?;
    ensure!(calls(&sim) - calls_before >= BUSY_BOSS_CALLS * SECONDS, "The boss has made too few calls.");
    ensure!(sim.everyone(|id| sim.game(id).status().script_effects.len() > 3), "Somebody does not see its effects.");
    let bytes = guests.into_iter().zip(bytes_before).map(|(id, before)| sim.bytes_received(id) - before);
    Ok(bytes.max().unwrap_or(0) as u64 / u64::from(SECONDS))
}
