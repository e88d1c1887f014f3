//! The second scenario: free travel, with stalls and cut links in the middle of fights.

use std::time::Duration;

use coop_party::{HandOvers, Request, Scaling, Travel};
use fastrand::Rng;

use crate::{Failure, PlayerId, Setup, Sim, SimGame};

const UPHEAVAL: Duration = Duration::from_secs(20);
const LONGEST_FAULT: Duration = Duration::from_millis(2500);
/// After the last fault, all games must agree within this long.
const RECOVERY: Duration = Duration::from_secs(2);
/// So that most enemies live through several owners.
const ENEMY_LIFE_PERCENT: u32 = 700;

/// `new_game` gets a seed. `wander` sends a player somewhere, and `meddle` may plant a fault in a guest.
pub fn roam<G: SimGame>(
    seed: u64,
    new_game: impl Fn(u64) -> G,
    wander: impl Fn(&mut Sim<G>, PlayerId, u64),
    meddle: impl FnOnce(&mut Sim<G>, PlayerId),
) -> Result<HandOvers, Failure> {
    let mut rng = Rng::with_seed(seed);
    let mut sim = Sim::new(rng.u64(..), new_game(rng.u64(..)));
    let host = Sim::<G>::HOST;
    for key in 1..rng.usize(2..=sim.game(host).info().seats) {
        sim.join(Setup::random(key as u8, &mut rng), new_game(rng.u64(..)));
    }
    let players = sim.players();
    let mut scaling = Scaling::default();
    scaling.enemy_health = ENEMY_LIFE_PERCENT;
    scaling.boss_health = ENEMY_LIFE_PERCENT;
    sim.fix_scaling(scaling);
    let arrived = |sim: &Sim<G>| sim.everyone(|id| sim.member(id).me().is_some_and(|me| !me.is_loading()));
    sim.run_until("gathering", Duration::from_secs(10), arrived)?;
    meddle(&mut sim, players[1]);
    sim.request(host, Request::SetTravel(Travel::Free));
    sim.run_for(Duration::from_millis(500))?;
    let first = rng.u64(..);
    for &id in players.iter() {
        wander(&mut sim, id, first);
    }

    let end = sim.now() + UPHEAVAL;
    let mut calm_from = sim.now();
    while sim.now() < end {
        sim.run_for(Duration::from_millis(rng.u64(100..2000)))?;
        let mut anyone = || players[rng.usize(..players.len())];
        let someone = anyone();
        let friend = anyone();
        let owner = players.iter().copied().find(|&id| {
            sim.member(id).instance() == sim.member(someone).instance() && sim.game(id).inspect().runs_enemies
        });
        let victim = owner.filter(|_| rng.u8(..4) > 0).unwrap_or(someone);
        let span = LONGEST_FAULT.mul_f64(rng.f64());
        match rng.u8(..8) {
            0 | 1 => sim.stall(victim, span),
            // The host's link is in its own process.
            2 | 3 if victim != host => sim.cut(victim, span),
            2..=4 => wander(&mut sim, victim, rng.u64(..)),
            _ => {
                let seat = sim.member(friend).me().map(|it| it.seat).filter(|_| friend != someone);
                if let Some(seat) = seat {
                    sim.request(someone, Request::Visit(seat));
                }
            }
        }
        calm_from = calm_from.max(sim.now() + span);
    }
    sim.run_for(calm_from - sim.now())?;
    sim.mend_links();
    sim.settle_within(RECOVERY)?;
    sim.expect_no_desync()?;
    Ok(sim.hub().hand_overs())
}
