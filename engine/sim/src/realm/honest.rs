//! Honest bots on bad links play a run that the server referees. Nothing that they do may be refused.

use std::sync::Arc;
use std::time::Duration;

use coop_party::Event;
use coop_realm::RealmGame;
use fastrand::Rng;

use super::RealmSim;
use crate::{Conditions, Failure, SimGame};

const NAMES: [&str; 3] = ["Ash", "Birch", "Cedar"];
const PATIENCE: Duration = Duration::from_secs(30);
const SECONDS_PLAYED: u32 = 45;
const LONGEST_STALL: Duration = Duration::from_secs(1);

pub struct HonestRun<G> {
    pub rules: Arc<dyn RealmGame>,
    /// A bot's game, and the profile of its character on the server.
    pub new_player: fn(u64) -> (G, String),
    /// Such as "rift 3".
    pub wish: String,
}

/// Returns how many rewards were paid.
pub fn honest_run<G: SimGame>(seed: u64, run: &HonestRun<G>) -> Result<usize, Failure> {
    let mut rng = Rng::with_seed(seed);
    let mut sim = RealmSim::new(rng.u64(..), run.rules.clone());
    let count = rng.usize(1..=NAMES.len());
    for name in &NAMES[..count] {
        let (game, profile) = (run.new_player)(rng.u64(..));
        sim.add(name, game, profile, Conditions::random(&mut rng));
    }
    let all_are_in_the_plaza = |sim: &RealmSim<G>| sim.players.iter().all(|player| player.zone() == Some("plaza"));
    sim.run_until("all are in the plaza", PATIENCE, all_are_in_the_plaza)?;

    if count == 1 {
        sim.command(0, &format!("/propose {}", run.wish));
    } else {
        (0..count).for_each(|player| sim.command(player, &format!("/queue {}", run.wish)));
    }
    sim.run_until("all have set out", PATIENCE, |sim| sim.players.iter().all(|player| player.zone() != Some("plaza")))?;
    for _ in 0..SECONDS_PLAYED {
        // Never two in a row, which would be one of twice the length.
        if rng.u8(..10) == 0 {
            sim.stall(rng.usize(..count), LONGEST_STALL.mul_f64(rng.f64()));
            sim.run_for(LONGEST_STALL);
        }
        sim.run_for(Duration::from_secs(1));
    }
    for player in &sim.players {
        let is_complaint = |event: &&Event| matches!(event, Event::Error { .. } | Event::Desync { .. });
        if let Some(complaint) = player.events.iter().find(is_complaint) {
            return Err(sim.failure(format!("an honest player of {} was told: {complaint}", run.wish)));
        }
    }

    (0..count).for_each(|player| sim.command(player, "/go plaza"));
    sim.run_until("all are back", PATIENCE, all_are_in_the_plaza)?;
    sim.run_for(Duration::from_secs(3));
    let mut paid = 0;
    for (index, player) in sim.players.iter().enumerate() {
        let stored = Vec::from_iter(sim.stored_rewards(index).iter().map(ToString::to_string));
        if player.rewards() != stored {
            return Err(sim.failure(format!("{} was told of other rewards than are stored", NAMES[index])));
        }
        paid += stored.len();
    }
    if paid == 0 { Err(sim.failure(format!("nothing was won in {}", run.wish))) } else { Ok(paid) }
}
