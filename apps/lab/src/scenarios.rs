//! What one seed plays.

use coop_core::{Game, Request};
use coop_sim::{Failure, PlayerId, Sim, Tally, chaos, roam, whole_fight};

use crate::{SimArena, SimKh2};

pub type Scenario = fn(u64) -> Result<Tally, Failure>;

pub const SCENARIOS: [(&str, Scenario); 4] = [
    ("arena-fight", |seed| whole_fight(seed, "arena", SimArena::new, |_, _| {}).map(|it| it.hand_overs.into())),
    ("kh2-fight", |seed| whole_fight(seed, "arena", SimKh2::new, |_, _| {}).map(|it| it.hand_overs.into())),
    ("arena-roam", |seed| roam(seed, SimArena::new, wander_in_the_arena, |_, _| {}).map(Into::into)),
    ("arena-chaos", |seed| chaos(seed, restart_the_arena, wander_in_the_arena)),
];

fn restart_the_arena(seed: u64, last: Option<&SimArena>) -> SimArena {
    last.map_or_else(|| SimArena::new(seed), |last| SimArena::on_disk(seed, last.disk.clone()))
}

pub fn wander_in_the_arena(sim: &mut Sim<SimArena>, id: PlayerId, choice: u64) {
    const PLACES: [&str; 7] = ["meadow", "ruins", "summit", "meadow", "ruins", "summit", "hideout"];
    let place = sim.game(id).place(PLACES[choice as usize % PLACES.len()]).expect("the arena has these places");
    sim.request(id, Request::Go(place));
}
