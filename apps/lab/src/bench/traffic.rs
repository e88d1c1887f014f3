//! What a trace costs on the wire, and how true and how fresh what arrives is.

use std::collections::BTreeMap;
use std::sync::Arc;

use anyhow::{Context, Result};
use coop_party::{Listener, MAX_SEATS, Subject, Time, TokenCounts};
use serde::Serialize;

use super::table::Overheard;
use super::{Table, Trace, USUAL_LINK, percentile};

/// Whose view is judged.
const GUEST: usize = 1;
/// Centimetres.
const NEAR: f32 = 1000.0;

#[derive(Clone, Copy, Debug, Serialize)]
pub struct Traffic {
    /// From the hub to the guest who was sent the most.
    pub wire_bytes_per_second: u64,
    /// What perfect priors would save of those.
    pub learnable_bytes_per_second: f64,
    /// The hub's whole tick, which encodes for all three guests.
    pub encode_us_p99: f64,
    pub encode_us_p50: f64,
    /// Centimetres between a decoded position and the trace's.
    pub max_position_error: f32,
    /// The age of an actor's newest position in a guest's frame, the flight included.
    pub staleness_ms_mean: f64,
    pub staleness_ms_p99: f64,
    pub staleness_ms_max: f64,
    /// The same for those within 10 m.
    pub near_staleness_ms_mean: f64,
    pub seconds: f64,
}

/// `cap` limits the hub's bytes a second to each guest. Staleness is then that of the second half, once it has adapted.
pub fn traffic(trace: &Arc<Trace>, cap: Option<u32>) -> Result<Traffic> {
    let mut table = Table::replaying(trace, 1, USUAL_LINK)?;
    let mut frames = [const { Vec::new() }; MAX_SEATS];
    table.cap = cap;
    while !table.is_over() {
        let index = table.frame();
        frames[index].push((table.now, table.players[index].game.frame));
    }
    let overheard = table.overheard.take().unwrap_or_default();
    let mut arrivals = overheard.iter().filter(|it| it.player == GUEST && !it.to_hub).peekable();
    let mut listener = Listener::default();
    let mut counts = TokenCounts::default();
    let mut newest = BTreeMap::new();
    let mut errors = Vec::new();
    let mut ages = Vec::new();
    let mut near_ages = Vec::new();
    let milliseconds = |time: Time| time.0.as_millis() as i32;
    for &(now, frame) in &frames[GUEST] {
        while let Some(Overheard { bytes, .. }) = arrivals.next_if(|it| it.at <= now) {
            for seen in listener.hear(bytes, &mut counts).context("the hub's datagram was refused")? {
                let (sender, actor) = match seen.subject {
                    Subject::Player(seat) => (seat.index(), seat.index()),
                    Subject::Enemy(id) => (0, id.0 as usize),
                };
                newest.entry(actor).and_modify(|at: &mut i32| *at = seen.sampled.max(*at)).or_insert(seen.sampled);
                if let Ok(index) = frames[sender].binary_search_by_key(&seen.sampled, |&(at, _)| milliseconds(at)) {
                    errors.push(f64::from(
                        seen.position.distance(trace.frame(frames[sender][index].1)[actor].position()),
                    ));
                }
            }
        }
        let actors = trace.frame(frame);
        let has_settled = frame >= if cap.is_some() { trace.frames() / 2 } else { trace.frames().min(60) / 2 };
        for (&actor, &sampled) in newest.iter().filter(|_| has_settled) {
            ages.push(f64::from(milliseconds(now) - sampled));
            near_ages
                .extend(ages.last().filter(|_| actors[actor].position().distance(actors[GUEST].position()) < NEAR));
        }
    }
    let bytes = table.players[1..].iter().map(|player| player.bytes).max().unwrap_or(0);
    let mean = |values: &[f64]| values.iter().sum::<f64>() / values.len().max(1) as f64;
    Ok(Traffic {
        wire_bytes_per_second: (bytes as f64 / trace.seconds()).round() as u64,
        learnable_bytes_per_second: counts.bytes_lost_to_priors() / trace.seconds(),
        encode_us_p99: percentile(&mut table.ticks, 0.99),
        encode_us_p50: percentile(&mut table.ticks, 0.5),
        max_position_error: percentile(&mut errors, 1.0) as f32,
        staleness_ms_mean: mean(&ages),
        staleness_ms_p99: percentile(&mut ages, 0.99),
        staleness_ms_max: percentile(&mut ages, 1.0),
        near_staleness_ms_mean: mean(&near_ages),
        seconds: trace.seconds(),
    })
}
