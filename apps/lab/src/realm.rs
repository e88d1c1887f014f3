//! The arena's realm in the simulator.

use std::sync::Arc;

use arena_coop::ArenaRealm;
use arena_game::{Boon, Character, Item, ItemKind, JEWELS_WORN, Profile, Rarity};
use coop_sim::{Failure, HonestRun, Tally, honest_run};
use fastrand::Rng;

use crate::SimArena;

pub(crate) fn play(seed: u64) -> Result<Tally, Failure> {
    let wish = format!("{} {}", ["arena", "rift", "reality"][seed as usize % 3], 1 + seed / 3 % 3);
    let run = HonestRun { rules: Arc::new(ArenaRealm), new_player: veteran, wish };
    honest_run(seed, &run).map(|_| Tally::default())
}

/// Of any kind and level, with any gear, as those decide how hard, how far and how often a hero can hit.
fn veteran(seed: u64) -> (SimArena, String) {
    let mut rng = Rng::with_seed(seed);
    let mut profile =
        Profile { character: Character::ALL[rng.usize(..3)], introduced: true, shards: 5, ..Profile::default() };
    profile.xp = Profile::xp_for(rng.u32(1..=12));
    for kind in ItemKind::all() {
        if let Some(&rarity) = Rarity::ALL.get(rng.usize(..Rarity::ALL.len() * 2)) {
            profile.bag.insert(Item { kind, rarity }, 1);
        }
    }
    for _ in 0..JEWELS_WORN {
        // It may not be in the bag.
        profile.wear(Boon::ALL[rng.usize(..Boon::ALL.len())]).ok();
    }
    (SimArena::new(seed), serde_json::to_string(&profile).expect("a profile has only what JSON can hold"))
}
