//! Equal bots duel in the simulator, one on a quick link and one on a slow one.

use std::sync::Arc;
use std::time::Duration;

use arena_coop::ArenaRealm;
use arena_game::{Character, HeroId, Place, Profile};
use coop_party::Event;
use coop_sim::{Conditions, Failure, RealmSim};
use fastrand::Rng;

use crate::SimArena;

/// In milliseconds: the quick link's, and the slow one's.
const ROUND_TRIPS: [u64; 2] = [20, 150];
const NAMES: [&str; 2] = ["Quick", "Slow"];
const PATIENCE: Duration = Duration::from_mins(6);
const GLANCE: Duration = Duration::from_millis(100);

#[derive(Debug, Default, PartialEq)]
pub struct DuelCounts {
    pub quick_wins: u64,
    pub slow_wins: u64,
    pub draws: u64,
    /// Honest blows that the server has refused.
    pub fouls: u64,
}

/// What one screen has shown: for each round, which seats' heroes lay in it.
#[derive(Debug, Default, PartialEq)]
struct Falls(Vec<[bool; 2]>);

impl DuelCounts {
    /// Plays one more. It fails unless both screens and the database agree on it.
    pub fn play(&mut self, seed: u64) -> Result<(), Failure> {
        let mut rng = Rng::with_seed(seed);
        let mut sim = RealmSim::new(rng.u64(..), Arc::new(ArenaRealm));
        let profile = Profile { character: Character::ALL[seed as usize % 3], introduced: true, ..Profile::default() };
        let profile = serde_json::to_string(&profile).expect("a profile has only what JSON can hold");
        for (name, round_trip) in NAMES.into_iter().zip(ROUND_TRIPS) {
            let link = Conditions { jitter: Duration::from_millis(3), ..Conditions::new(round_trip, 1) };
            sim.add(name, SimArena::new(rng.u64(..)), profile.clone(), link);
        }
        sim.run_until("both are in the plaza", PATIENCE, |sim| {
            sim.players.iter().all(|it| it.zone() == Some("plaza"))
        })?;
        // The first in the queue has the first seat.
        let first = seed as usize % 2;
        for player in [first, 1 - first] {
            sim.command(player, "/queue duel");
            sim.run_for(Duration::from_secs(1));
        }
        let [quicks, slows] = watch(&mut sim)?;
        if quicks != slows {
            return Err(sim.failure(format!("the screens showed other falls: {quicks:?} and {slows:?}")));
        }
        let winners = [0, 1].map(|player| winner_told_to(&sim, player).expect("it has ended"));
        let by_falls = quicks.winner().map(|seat| if seat == 0 { first } else { 1 - first });
        if winners[0] != winners[1]
            || sim.stored_duels() != [winners[0]]
            || by_falls.is_some_and(|it| Some(it) != winners[0])
        {
            return Err(
                sim.failure(format!("{winners:?} were told, {:?} is stored, and {quicks:?}", sim.stored_duels()))
            );
        }
        match winners[0] {
            Some(0) => self.quick_wins += 1,
            Some(_) => self.slow_wins += 1,
            None => self.draws += 1,
        }
        let events = sim.players.iter().flat_map(|player| &player.events);
        self.fouls += events.filter(|event| matches!(event, Event::Error { .. })).count() as u64;
        Ok(())
    }
}

impl Falls {
    /// The seat that has stood alone twice.
    fn winner(&self) -> Option<usize> {
        (0..2).find(|&seat| self.0.iter().filter(|down| !down[seat] && down[1 - seat]).count() == 2)
    }
}

/// Until both are back in the plaza.
fn watch(sim: &mut RealmSim<SimArena>) -> Result<[Falls; 2], Failure> {
    let mut screens = [0, 1].map(|_| (0, Falls::default()));
    for _ in 0..PATIENCE.div_duration_f32(GLANCE) as u32 {
        sim.run_for(GLANCE);
        for (player, (arrivals, Falls(rounds))) in sim.players.iter().zip(&mut screens) {
            let world = player.game.arena.world();
            if world.stage.destination.place != Place::Ring || world.loading().is_some() {
                continue;
            }
            if std::mem::replace(arrivals, world.arrivals()) != world.arrivals() {
                rounds.push([false; 2]);
            }
            for (down, id) in rounds.last_mut().into_iter().flatten().zip([0, 1].map(HeroId)) {
                *down |= world.hero(id).is_some_and(|hero| hero.is_down());
            }
        }
        if (0..2).all(|player| winner_told_to(sim, player).is_some() && sim.players[player].zone() == Some("plaza")) {
            return Ok(screens.map(|(_, falls)| falls));
        }
    }
    Err(sim.failure("the duel did not end"))
}

fn winner_told_to(sim: &RealmSim<SimArena>, player: usize) -> Option<Option<usize>> {
    sim.players[player].events.iter().find_map(|event| match event {
        Event::DuelEnded { winner, .. } => Some(NAMES.iter().position(|&name| Some(name) == winner.as_deref())),
        _ => None,
    })
}
