//! What one seed plays.

use coop_core::{Game, HandOvers, Request};
use coop_sim::{Failure, PlayerId, Sim, roam, whole_fight};

use crate::{SimArena, SimKh2};

pub type Scenario = fn(u64) -> Result<HandOvers, Failure>;

pub const SCENARIOS: [(&str, Scenario); 3] = [
    ("a fight in the arena", |seed| whole_fight(seed, "arena", SimArena::new, |_, _| {}).map(|it| it.hand_overs)),
    ("a fight in the KH2 stand-in", |seed| whole_fight(seed, "arena", SimKh2::new, |_, _| {}).map(|it| it.hand_overs)),
    ("roaming the arena", |seed| roam(seed, SimArena::new, wander_in_the_arena, |_, _| {})),
];

pub fn wander_in_the_arena(sim: &mut Sim<SimArena>, id: PlayerId, choice: u64) {
    const PLACES: [&str; 7] = ["meadow", "ruins", "summit", "meadow", "ruins", "summit", "hideout"];
    let place = sim.game(id).place(PLACES[choice as usize % PLACES.len()]).expect("the arena has these places");
    sim.request(id, Request::Go(place));
}
