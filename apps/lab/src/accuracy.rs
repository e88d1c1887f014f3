//! Measures how closely a puppet follows its owner, from one guest to another.

use std::time::Duration;

use coop_party::{Game, Request};
use coop_sim::{Conditions, Failure, Setup, Sim};
use glam::Vec3;

use crate::SimArena;

const WARM_UP: Duration = Duration::from_secs(4);
const MEASURED: Duration = Duration::from_secs(15);
const LONGEST_DELAY_MS: u64 = 400;

#[derive(Clone, Copy, Debug)]
pub struct Accuracy {
    /// The one fixed delay that fits best.
    pub delay: Duration,
    /// Centimetres between the puppet and where its owner was that long before.
    pub mean_error: f32,
}

/// Three bots fight in the arena, with both guests on `conditions`. One guest watches the other.
pub fn puppet_accuracy(seed: u64, conditions: Conditions) -> Result<Accuracy, Failure> {
    let mut sim = Sim::new(seed, SimArena::new(seed));
    let [owner, watcher] =
        [1, 2].map(|key| sim.join(Setup::new(key, conditions), SimArena::new(seed + u64::from(key))));
    sim.run_for(WARM_UP)?;
    sim.request(owner, Request::Propose(sim.game(owner).run("arena", 1).expect("the arena has this run")));
    sim.run_for(WARM_UP)?;

    let mut truth = Vec::new();
    let mut shown = Vec::new();
    let end = sim.now() + MEASURED;
    sim.run_until("measuring", MEASURED * 2, |sim| {
        let hero = sim.game(owner).arena.hero();
        if sim.last_frame(owner) == sim.now() {
            truth.push((sim.now(), hero.position));
        }
        if sim.last_frame(watcher) == sim.now() {
            shown.push((sim.now(), sim.game(watcher).arena.world().hero(hero.id).map_or(Vec3::MAX, |it| it.position)));
        }
        sim.now() >= end
    })?;
    Ok(best_fit(&truth, &shown))
}

/// Each track is positions in the order of their times.
pub(crate) fn best_fit(truth: &[(Duration, Vec3)], shown: &[(Duration, Vec3)]) -> Accuracy {
    let fits = (0..=LONGEST_DELAY_MS).map(Duration::from_millis).map(|delay| {
        let errors: Vec<_> = shown
            .iter()
            .filter_map(|&(at, position)| Some(position.distance(position_at(truth, at.checked_sub(delay)?)?)))
            .collect();
        Accuracy { delay, mean_error: errors.iter().sum::<f32>() / errors.len() as f32 }
    });
    fits.min_by(|a, b| a.mean_error.total_cmp(&b.mean_error)).expect("there is a delay to try")
}

fn position_at(track: &[(Duration, Vec3)], at: Duration) -> Option<Vec3> {
    let next = track.partition_point(|&(time, _)| time <= at);
    let &(start, from) = track.get(next.checked_sub(1)?)?;
    let &(end, to) = track.get(next)?;
    Some(from.lerp(to, (at - start).div_duration_f32(end - start)))
}
