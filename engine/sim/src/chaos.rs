//! The third scenario: a minute of play with every fault on, and then a calm in which the party must be whole again.

use std::time::Duration;

use coop_core::{Request, Status, Travel};
use fastrand::Rng;

use crate::{Failure, PlayerId, Setup, Sim, SimGame, Tally, checks};

const PLAY: Duration = Duration::from_secs(60);
/// After the last fault there is one party again within this long.
const REUNION: Duration = Duration::from_secs(20);
const MAX_DRIFT: i32 = 5000;

/// Something to undo.
enum Mend {
    Restart(PlayerId),
    EmptyDisk(PlayerId),
}

/// `new_game` gets a seed, and for a restart the game that was killed. `act` has a player do something of a number's
/// choosing, and `audit` checks at the end what only the game can.
pub fn chaos<G: SimGame>(
    seed: u64,
    new_game: impl Fn(u64, Option<&G>) -> G,
    act: impl Fn(&mut Sim<G>, PlayerId, u64),
    audit: impl Fn(&Sim<G>) -> Result<(), String>,
) -> Result<Tally, Failure> {
    let mut rng = Rng::with_seed(seed);
    let (mut sim, host) = (Sim::new(rng.u64(..), new_game(rng.u64(..), None)), Sim::<G>::HOST);
    for key in 1..rng.usize(2..=sim.game(host).info().seats) {
        let setup = Setup { drift: rng.i32(-MAX_DRIFT..=MAX_DRIFT), ..Setup::random(key as u8, &mut rng) };
        sim.join(setup, new_game(rng.u64(..), None));
    }
    let arrived = |sim: &Sim<G>| sim.everyone(|id| sim.member(id).me().is_some_and(|me| !me.is_loading()));
    sim.run_until("gathering", Duration::from_secs(10), arrived)?;
    sim.upheaved = true;
    if rng.u8(..3) == 0 {
        sim.request(host, Request::SetTravel(Travel::Free));
    }

    let (end, mut calm_from, mut mends) = (sim.now() + PLAY, sim.now(), Vec::new());
    while sim.now() < end.max(calm_from) || !mends.is_empty() {
        sim.run_for(Duration::from_millis(rng.u64(200..1500)))?;
        for (_, mend) in mends.extract_if(.., |(at, _)| *at <= sim.now()).collect::<Vec<_>>() {
            match mend {
                Mend::Restart(id) => _ = sim.restart(id, new_game(rng.u64(..), Some(sim.game(id)))),
                Mend::EmptyDisk(id) => sim.game_mut(id).set_disk_full(false),
            }
        }
        try_again_where_refused(&mut sim, &mut rng, &new_game);
        let players = sim.players();
        let someone = players[rng.usize(..players.len())];
        let a_host = players.iter().copied().find(|&id| sim.member(id).hosts());
        let (victim, span) =
            (a_host.filter(|_| rng.bool()).unwrap_or(someone), Duration::from_millis(rng.u64(100..14_000)));
        match if sim.now() < end { rng.u8(..48) } else { u8::MAX } {
            0..3 if players.len() > 1 => {
                sim.kill(victim);
                mends.push((sim.now() + span, Mend::Restart(victim)));
            }
            3..5 => {
                sim.partition(&Vec::from_iter(players.into_iter().filter(|&id| id == victim || rng.u8(..3) == 0)), span)
            }
            5 => sim.cut_one_way(victim, rng.bool(), span),
            6 => sim.hold(victim, Duration::from_secs(10)),
            7 => sim.stall(victim, span),
            8 => {
                sim.fail_party_writes(victim, span / 4);
                sim.game_mut(victim).set_disk_full(true);
                mends.push((sim.now() + span / 4, Mend::EmptyDisk(victim)));
            }
            9..30 => {
                act(&mut sim, someone, rng.u64(..));
                continue;
            }
            _ => continue,
        }
        calm_from = calm_from.max(sim.now() + span.max(Duration::from_secs(10)));
    }
    sim.mend_links();
    let deadline = sim.now() + REUNION;
    let books = |sim: &Sim<G>| {
        let fees = checks::every_paid_run_was_paid_once(&sim.players, &sim.paid_runs);
        fees.and_then(|()| audit(sim)).map_err(|message| sim.failure(message))
    };
    while let Err(failure) = sim.settle().and_then(|()| everyone_is_seated(&sim)).and_then(|()| books(&sim)) {
        if sim.now() > deadline || failure.message.contains("both run") {
            return Err(failure);
        }
        try_again_where_refused(&mut sim, &mut rng, &new_game);
    }
    sim.expect_no_desync()?;
    Ok(sim.tally())
}

/// A player who starts while cut off from everyone is told so, and tries again.
fn try_again_where_refused<G: SimGame>(sim: &mut Sim<G>, rng: &mut Rng, new_game: impl Fn(u64, Option<&G>) -> G) {
    for id in sim.players() {
        if matches!(sim.member(id).status(), Status::Ended(_)) && sim.member(id).record().is_none() {
            sim.kill(id);
            sim.restart(id, new_game(rng.u64(..), Some(sim.game(id))));
        }
    }
}

fn everyone_is_seated<G: SimGame>(sim: &Sim<G>) -> Result<(), Failure> {
    let outside = sim.players().into_iter().find(|&id| *sim.member(id).status() != Status::Seated);
    outside.map_or(Ok(()), |id| Err(sim.failure(format!("{id:?} is {:?}", sim.member(id).status()))))
}
