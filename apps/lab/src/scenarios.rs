//! What one seed plays.

use coop_core::{Game, Phase, Request};
use coop_sim::{Failure, PlayerId, Sim, Tally, chaos, roam, whole_fight};

use crate::{SimArena, SimKh2, party};

pub type Scenario = fn(u64) -> Result<Tally, Failure>;

pub const SCENARIOS: [(&str, Scenario); 5] = [
    ("arena-fight", |seed| whole_fight(seed, "arena", SimArena::new, |_, _| {}).map(|it| it.hand_overs.into())),
    ("kh2-fight", |seed| whole_fight(seed, "arena", SimKh2::new, |_, _| {}).map(|it| it.hand_overs.into())),
    ("arena-roam", |seed| roam(seed, SimArena::new, wander_in_the_arena, |_, _| {}).map(Into::into)),
    ("arena-chaos", |seed| chaos(seed, restart_the_arena, wander_or_propose, |_| Ok(()))),
    ("arena-party", |seed| chaos(seed, party::start, party::act, party::audit)),
];

fn restart_the_arena(seed: u64, last: Option<&SimArena>) -> SimArena {
    last.map_or_else(|| SimArena::new(seed), |last| SimArena::on_disk(seed, last.disk.clone()))
}

fn wander_or_propose(sim: &mut Sim<SimArena>, id: PlayerId, choice: u64) {
    if choice.is_multiple_of(4) {
        wander_in_the_arena(sim, id, choice / 4);
    } else if sim.member(id).record().is_some_and(|record| record.phase == Phase::Hideout) {
        sim.request(id, Request::Propose(sim.game(id).run("arena", 1).expect("the arena has this run")));
    }
}

pub fn wander_in_the_arena(sim: &mut Sim<SimArena>, id: PlayerId, choice: u64) {
    const PLACES: [&str; 7] = ["meadow", "ruins", "summit", "meadow", "ruins", "summit", "hideout"];
    let place = sim.game(id).place(PLACES[choice as usize % PLACES.len()]).expect("the arena has these places");
    sim.request(id, Request::Go(place));
}
