//! The players' resident memory over time.

use std::ops::Range;
use std::time::Duration;

use crate::namespaces::party::NAMES;
use crate::process::Process;

/// Receipts grow by some tens of bytes a reward, and the allocator keeps its high-water mark. A leak of 40 bytes a
/// frame would pass this in the 20 minutes between the windows of a full run.
const MOST_GROWTH_MB: f64 = 2.0;

#[derive(Default)]
pub(super) struct Memory(Vec<(Duration, [f64; 3])>);

impl Memory {
    pub(super) fn sample(&mut self, at: Duration, players: &[Process; 3]) {
        self.0.push((at, players.each_ref().map(resident_mb)));
    }

    /// Prints the median of each sixth of the run. The first is warm-up, and the last is held against the second.
    pub(super) fn judge(&self, length: Duration) -> Vec<String> {
        let mut faults = Vec::new();
        for (player, name) in NAMES.into_iter().enumerate() {
            let sixths = [0, 1, 2, 3, 4, 5].map(|it| self.median(player, length * it / 6..length * (it + 1) / 6));
            let growth = sixths[5] - sixths[1];
            println!("{name}: resident MB in each sixth {sixths:.1?}, {growth:+.2} since warm-up");
            faults.extend((growth > MOST_GROWTH_MB).then(|| format!("{name}'s memory grew")));
        }
        faults
    }

    fn median(&self, player: usize, window: Range<Duration>) -> f64 {
        let mut sizes: Vec<_> = self.0.iter().filter(|(at, _)| window.contains(at)).map(|(_, mb)| mb[player]).collect();
        sizes.sort_by(f64::total_cmp);
        sizes[sizes.len() / 2]
    }
}

pub(super) fn resident_mb(player: &Process) -> f64 {
    let status = std::fs::read_to_string(format!("/proc/{}/status", player.id())).unwrap();
    let size = status.lines().find_map(|line| line.strip_prefix("VmRSS:")?.strip_suffix("kB")).unwrap();
    size.trim().parse::<f64>().unwrap() * 1024.0 / 1e6
}
