//! The standard scenario: a whole fight, with everything about it drawn from one seed.

use std::time::Duration;

use coop_party::{Event, HandOvers, Phase, Request};
use fastrand::Rng;

use crate::{Failure, PlayerId, Setup, Sim, SimGame};

/// Allows for a wipe or two.
const FIGHT_LIMIT: Duration = Duration::from_secs(240);

#[derive(Clone, Debug, PartialEq)]
pub struct FightReport {
    pub players: usize,
    /// From the proposal to the clearing, truces included.
    pub length: Duration,
    /// Every event in the host's game. Two runs of one seed give the same.
    pub events: Vec<Event>,
    pub hand_overs: HandOvers,
}

/// Two players or more gather, one perhaps only mid-fight, clear the run `mode` and go home, with
/// two truces on the way to check that they agree. `new_game` gets a seed, and `meddle` may plant a
/// fault in a guest before the fight.
pub fn whole_fight<G: SimGame>(
    seed: u64,
    mode: &str,
    new_game: impl Fn(u64) -> G,
    meddle: impl FnOnce(&mut Sim<G>, PlayerId),
) -> Result<FightReport, Failure> {
    let mut rng = Rng::with_seed(seed);
    let mut sim = Sim::new(rng.u64(..), new_game(rng.u64(..)));
    let host = Sim::<G>::HOST;
    let players = rng.usize(2..=sim.game(host).info().seats);
    let late = usize::from(players > 2 && rng.bool());
    let join = |sim: &mut Sim<G>, rng: &mut Rng| {
        sim.join(Setup::random(sim.players().len() as u8, rng), new_game(rng.u64(..)))
    };
    let guests: Vec<_> = (1..players - late).map(|_| join(&mut sim, &mut rng)).collect();
    let at_home = |sim: &Sim<G>| {
        sim.everyone(|id| {
            sim.member(id)
                .record()
                .is_some_and(|it| it.phase == Phase::Hideout && it.members.iter().all(|it| !it.is_loading()))
        })
    };
    sim.run_until("gathering", Duration::from_secs(10), at_home)?;
    meddle(&mut sim, guests[0]);

    let start = sim.now();
    let run = sim.game(host).run(mode, 1).map_err(|message| sim.failure(message))?;
    sim.request(sim.players()[rng.usize(..players - late)], Request::Propose(run));
    for truce in 0..2 {
        sim.run_for(G::FIGHT_LENGTH.mul_f64(0.07 + 0.17 * rng.f64()))?;
        if late == 1 && truce == 0 {
            join(&mut sim, &mut rng);
            sim.run_for(Duration::from_secs(2))?;
        }
        sim.settle()?;
    }
    let cleared =
        |sim: &Sim<G>, id| sim.events(id).iter().filter(|it| matches!(it, Event::EncounterCleared { .. })).count();
    sim.run_until("clearing the encounter", FIGHT_LIMIT, |sim| cleared(sim, host) > 0)?;
    let length = sim.now() - start;
    sim.settle()?;
    sim.run_until("going home", Duration::from_secs(15), at_home)?;
    sim.settle()?;

    sim.expect_no_desync()?;
    for id in sim.players() {
        // The late joiner may have come when it was all over.
        let came_late = late == 1 && Some(&id) == sim.players().last();
        if cleared(&sim, id) > 1 || (cleared(&sim, id) == 0 && !came_late) {
            return Err(sim.failure(format!("{id:?} saw the encounter cleared {} times", cleared(&sim, id))));
        }
    }
    Ok(FightReport { players, length, events: sim.events(host).to_vec(), hand_overs: sim.hub().hand_overs() })
}
