//! What a party gets up to amid chaos: proposals, both modes, portals, and edits of the town.

use arena_game::{Cell, OwnTown, Thing, Touch};
use coop_party::seam::Command;
use coop_party::{Game, Phase, Request, Seat};
use coop_sim::{PlayerId, Sim, Violation};
use fastrand::Rng;

use crate::SimArena;

const FIRST_SHARDS: u64 = 3;

pub(crate) fn new_game(seed: u64) -> SimArena {
    SimArena::with(seed, |profile| profile.shards = FIRST_SHARDS)
}

/// Everyone has a turn, so that requests cross. Many are turned down, as they should be.
pub(crate) fn act(sim: &mut Sim<SimArena>, _: PlayerId, choice: u64) {
    let mut rng = Rng::with_seed(choice);
    for id in sim.players() {
        let request = choose(sim, id, &mut rng);
        if let Some(request) = request {
            sim.request(id, request);
        }
    }
}

fn choose(sim: &mut Sim<SimArena>, id: PlayerId, rng: &mut Rng) -> Option<Request> {
    let is_running = sim.member(id).record()?.phase == Phase::Run;
    let is_editing = sim.game(id).arena.town().is_editing();
    Some(match (rng.u8(..20), is_running) {
        (0, _) if is_editing => command("edit", "cancel"),
        (1..16, _) if is_editing => {
            for _ in 0..rng.u8(..12) {
                let cell = Cell::new(rng.i8(-5..=5), rng.i8(-5..=5));
                let thing = rng.choice(Thing::ALL)?;
                let takes = rng.u8(..4) == 0;
                let arena = &mut sim.game_mut(id).arena;
                arena.edit_town(|town| if takes { town.take(cell).map(drop) } else { town.place(thing, cell) }).ok();
            }
            command("edit", "save")
        }
        (0..4, _) => command("edit", ""),
        (4..8, _) => {
            let seat = Seat::from(rng.u8(1..4));
            let word = if rng.u8(..4) > 0 { "allow" } else { "deny" };
            command(word, &sim.member(id).record()?.member(seat)?.name.to_string())
        }
        (8..12, false) => {
            Request::Propose(sim.game(id).run(rng.choice(["rift", "reality", "reality"])?, rng.u8(1..4)).ok()?)
        }
        (12, false) => Request::Answer(false),
        (8..13, true) => Request::Go(sim.game(id).place("hideout").ok()?),
        (13..15, true) => Request::Answer(true),
        (15, true) => {
            sim.game_mut(id).arena.world_mut().touches.push(Touch::Onward);
            return None;
        }
        _ => return None,
    })
}

fn command(word: &str, argument: &str) -> Request {
    Request::Command(Command::new(word, argument))
}

/// The founder's town has all that it began with, and it is on every screen and on no other disk.
/// Those who share a cavern have made the same.
pub(crate) fn audit(sim: &Sim<SimArena>) -> Result<(), Violation> {
    let is_founder =
        |id: &PlayerId| sim.member(*id).record().zip(sim.member(*id).me()).is_some_and(|(it, me)| it.founder == me.key);
    let founder = sim.players().into_iter().find(is_founder).ok_or(Violation::FounderInNoParty)?;
    let town = sim.game(founder).disk.kept().profile.town.shown();
    town.check(&OwnTown::default().shown())
        .map_err(|flaw| Violation::OfTheGame(format!("the stored town is not legal: {flaw}")))?;
    for id in sim.players() {
        let game = sim.game(id);
        let profile = sim.game(id).disk.kept().profile;
        if id != founder && profile.town != OwnTown::default() {
            return Err(Violation::OfTheGame(format!("the own town of {id:?} has changed")));
        }
        if **game.arena.world().town() != town && !game.arena.town().is_editing() {
            return Err(Violation::OfTheGame(format!("{id:?} shows another town than the founder has stored")));
        }
        let cavern = |id| sim.game(id).arena.world().stage.cavern();
        if !sim
            .everyone(|other| sim.member(other).instance() != sim.member(id).instance() || cavern(other) == cavern(id))
        {
            return Err(Violation::OfTheGame(format!("{id:?} is in a cavern of their own")));
        }
    }
    Ok(())
}
