//! Measurements of the engine. `docs/performance.md` gives the method of each.

mod boss;
mod crowd;
mod delay;
mod playing;
mod replay;
mod sockets;
mod succession;
mod table;
mod trace;
mod traffic;
mod training;

pub use boss::{BUSY_BOSS_CALLS, busy_boss_bytes};
pub use crowd::Crowd;
pub use delay::{Delay, puppet_delay};
pub use playing::{idle_bytes, reality_bytes};
pub use replay::Replay;
pub use sockets::{over_sockets, play_one_seat};
pub use succession::{OUTAGE_LENGTHS, false_hand_overs, time_to_regroup};
pub use table::{Table, USUAL_LINK};
pub use trace::Trace;
pub use traffic::{Traffic, traffic};
pub use training::train;

/// The value that `share` of `values` do not exceed.
pub fn percentile(values: &mut [f64], share: f64) -> f64 {
    values.sort_unstable_by(f64::total_cmp);
    values.get(((values.len() as f64 * share).ceil() as usize).saturating_sub(1)).copied().unwrap_or(0.0)
}
