//! What KH2's players get up to amid chaos: doors, chests, saves and our own fights.

use coop_party::{Game, Request};
use coop_sim::{PlayerId, Sim, Violation};
use fastrand::Rng;
use kh2_standin::{CURE, Command, FIRE, KEYBLADES, TOUR};

use crate::SimKh2;

/// The first room's doors to rooms with no scene and no forced fight. Any other room's first door leads back.
const DOORS: usize = 3;

pub(crate) fn act(sim: &mut Sim<SimKh2>, id: PlayerId, choice: u64) {
    let mut rng = Rng::with_seed(choice);
    let game = sim.game(id);
    let status = game.status();
    if status.title {
        return game.command(Command::Load);
    }
    match rng.u8(..12) {
        0..2 => game.command(Command::Door(rng.usize(..DOORS))),
        2 => game.command(Command::Door(0)),
        3..5 => game.command(Command::Save),
        5..7 => {
            if let Some(chest) = rng.choice(status.closed_chests) {
                game.command(Command::Open(chest));
            }
        }
        7 => {
            if let Ok(run) = game.run("arena", 1) {
                sim.request(id, Request::Propose(run));
            }
        }
        _ => game.command(Command::Fight),
    }
}

/// All that a player can do beside their friends' bodies, in rooms with every kind of body.
pub(crate) fn act_on_tour(sim: &mut Sim<SimKh2>, id: PlayerId, choice: u64) {
    let mut rng = Rng::with_seed(choice);
    if rng.u8(..5) == 0 || sim.game(id).status().title {
        return act(sim, id, rng.u64(..));
    }
    let [world, room] = TOUR[rng.usize(..TOUR.len())];
    let journeys = [Command::Warp([world, room, 0, 0xFFFF, 0xFFFF, 0xFFFF]), Command::Door(0), Command::Fight];
    let game = sim.game(id);
    for _ in 0..rng.u8(1..=4) {
        game.command(match rng.u8(..14) {
            0 => Command::Attack,
            1 | 2 => Command::Cast(FIRE),
            3 => Command::Cast(CURE),
            4 => Command::UseItem(rng.u16(1..=7)),
            5 | 6 => Command::Equip(KEYBLADES[rng.usize(..KEYBLADES.len())]),
            7 => Command::Drive(rng.u8(1..=6)),
            8 => Command::Revert,
            9 => Command::Summon,
            10 => Command::Dismiss,
            11 => Command::Limit,
            12 => Command::Shop,
            _ => Command::Hurt(rng.i32(1..80)),
        });
    }
    game.command(rng.choice(journeys).expect("there are some"));
}

/// Each of the stand-in's chests has an item of its own, and nobody has had one twice.
pub(crate) fn audit(sim: &Sim<SimKh2>) -> Result<(), Violation> {
    for id in sim.players() {
        let mut items = sim.game(id).status().items;
        items.sort_unstable();
        if items.windows(2).any(|pair| pair[0] == pair[1]) {
            return Err(Violation::OfTheGame(format!("{id:?} has an item twice: {items:?}")));
        }
    }
    Ok(())
}
