//! How far a puppet is behind its owner, from one guest to another, and how often it runs out of samples.

use std::sync::Arc;
use std::time::Duration;

use anyhow::Result;
use coop_sim::Conditions;

use super::{Crowd, Table};
use crate::accuracy::best_fit;

const SECONDS: u32 = 45;
const WARM_UP: Duration = Duration::from_secs(5);
/// No display is exactly in step with the hub. In this run each frame rate slips by more than two frames.
const FRAME_RATES: [f64; 4] = [60.0, 59.94, 60.07, 59.9];

#[derive(Clone, Copy, Debug)]
pub struct Delay {
    /// The fixed delay that fits best, less the flights to the hub and from it.
    pub added: Duration,
    /// Centimetres from where the owner was that long before.
    pub mean_error: f32,
    pub starved_percent: f64,
    /// Bytes a second, from the puppet's owner to the hub and from there to its watcher.
    pub upload: f64,
    pub download: f64,
}

/// Both guests are on `link`, and can send at most `upload_cap` bytes a second.
pub fn puppet_delay(seed: u64, link: Conditions, upload_cap: Option<u32>) -> Result<Delay> {
    let mut table = Table::replaying(&Arc::new(Crowd::Boss.trace(seed, SECONDS)), seed, link)?;
    table.stop_listening();
    table.upload_cap = upload_cap;
    for (it, rate) in table.players.iter_mut().zip(FRAME_RATES) {
        it.frame_length = Duration::from_secs_f64(1.0 / rate);
    }
    table.run_for(WARM_UP);
    let owner = 1;
    let watcher = 2;
    let mut truth = Vec::new();
    let mut shown = Vec::new();
    let before = table.players[watcher].member.starvation();
    while !table.is_over() {
        let index = table.frame();
        let now = table.now.0;
        let game = &table.players[index].game;
        truth.extend((index == owner).then(|| (now, game.own().position())));
        shown.extend(game.puppets[owner].filter(|_| index == watcher).map(|position| (now, position)));
    }
    let fit = best_fit(&truth, &shown);
    let after = table.players[watcher].member.starvation();
    let starved_percent = 100.0 * (after.starved - before.starved) as f64 / (after.frames - before.frames) as f64;
    Ok(Delay {
        added: fit.delay.saturating_sub(link.round_trip),
        mean_error: fit.mean_error,
        starved_percent,
        upload: table.players[owner].bytes_up as f64 / f64::from(SECONDS),
        download: table.players[watcher].bytes as f64 / f64::from(SECONDS),
    })
}
