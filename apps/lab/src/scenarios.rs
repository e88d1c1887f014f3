//! What one seed plays.

use coop_party::{Game, Phase, Request};
use coop_sim::{Chaos, Failure, PlayerId, Sim, Tally, Venue, roam, whole_fight};

use crate::{SimArena, SimKh2, kh2_chapter_seeds, kh2_evening, party, realm};

pub type Scenario = fn(u64) -> Result<Tally, Failure>;

pub const SCENARIOS: [(&str, Scenario); 10] = [
    ("arena-fight", |seed| whole_fight(seed, "arena", SimArena::new, |_, _| {}).map(|it| it.hand_overs.into())),
    ("kh2-fight", |seed| whole_fight(seed, "arena", SimKh2::new, |_, _| {}).map(|it| it.hand_overs.into())),
    ("arena-roam", |seed| roam(seed, SimArena::new, wander_in_the_arena, |_, _| {}).map(Into::into)),
    ("arena-chaos", |seed| ARENA_CHAOS.play(seed)),
    ("arena-party", |seed| ARENA_PARTY.play(seed)),
    ("server-chaos", |seed| SERVER_CHAOS.play(seed)),
    ("kh2-chaos", |seed| KH2_CHAOS.play(seed)),
    ("kh2-bodies", |seed| KH2_BODIES.play(seed)),
    ("kh2-chapter", kh2_chapter_seeds::play),
    ("realm-runs", realm::play),
];

pub const ARENA_CHAOS: Chaos<SimArena> =
    Chaos { venue: Venue::Players, new_game: party::new_game, act: wander_or_propose, audit: |_| Ok(()) };
pub const ARENA_PARTY: Chaos<SimArena> = Chaos { act: party::act, audit: party::audit, ..ARENA_CHAOS };
const SERVER_CHAOS: Chaos<SimArena> = Chaos { venue: Venue::Server, ..ARENA_CHAOS };
const KH2_CHAOS: Chaos<SimKh2> =
    Chaos { venue: Venue::Players, new_game: SimKh2::new, act: kh2_evening::act, audit: kh2_evening::audit };
const KH2_BODIES: Chaos<SimKh2> = Chaos { new_game: SimKh2::with_bodies, act: kh2_evening::act_on_tour, ..KH2_CHAOS };

fn wander_or_propose(sim: &mut Sim<SimArena>, id: PlayerId, choice: u64) {
    let is_home = sim.member(id).record().is_some_and(|record| record.phase == Phase::Hideout);
    let mode = match choice % 8 {
        0..2 => return wander_in_the_arena(sim, id, choice / 8),
        2..5 => "reality",
        _ => "arena",
    };
    if is_home {
        sim.request(id, Request::Propose(sim.game(id).run(mode, 1).expect("the arena has this run")));
    }
}

pub fn wander_in_the_arena(sim: &mut Sim<SimArena>, id: PlayerId, choice: u64) {
    const PLACES: [&str; 7] = ["meadow", "ruins", "summit", "meadow", "ruins", "summit", "hideout"];
    let place = sim.game(id).place(PLACES[choice as usize % PLACES.len()]).expect("the arena has these places");
    sim.request(id, Request::Go(place));
}
