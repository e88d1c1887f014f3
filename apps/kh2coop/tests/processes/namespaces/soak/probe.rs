//! Measures the network with ping, so that the soak cannot pass on a clean one.

use crate::namespaces::lan::Conditions;
use crate::namespaces::namespace::Namespace;
use crate::namespaces::party::{ADDRESSES, NAMES};

const PINGS: usize = 150;

/// Each PC pings the next.
#[derive(Default)]
pub(super) struct Probe {
    sent: usize,
    round_trips_ms: [Vec<f64>; 3],
}

impl Probe {
    pub(super) fn measure(&mut self, pcs: &[Namespace; 3]) {
        self.sent += PINGS;
        std::thread::scope(|scope| {
            for (index, times) in self.round_trips_ms.iter_mut().enumerate() {
                scope.spawn(move || {
                    let replies = pcs[index].run(&format!("ping -n -c {PINGS} -i 0.02 {}", ADDRESSES[(index + 1) % 3]));
                    let time = |line: &str| line.split_once("time=")?.1.strip_suffix(" ms")?.parse::<f64>().ok();
                    times.extend(replies.lines().filter_map(time));
                });
            }
        });
    }

    /// Prints the figures, and returns what is wrong with them. A busy machine adds to the delay.
    pub(super) fn judge(&mut self, wanted: Conditions) -> Vec<String> {
        let wanted_ms = wanted.round_trip.as_secs_f64() * 1000.0;
        let wanted_loss = f64::from(wanted.loss_percent);
        let mut faults = Vec::new();
        for (index, times) in self.round_trips_ms.iter_mut().enumerate() {
            times.sort_by(f64::total_cmp);
            let [least, median, high] = [0, 50, 99].map(|percentile| times[times.len() * percentile / 100]);
            // A ping must survive both directions.
            let loss = 100.0 * (1.0 - (times.len() as f64 / self.sent as f64).sqrt());
            let pair = format!("{} and {}", NAMES[index], NAMES[(index + 1) % 3]);
            println!(
                "{pair}: round trip {median:.0} ms (least {least:.0}, 99% under {high:.0}), \
                 {loss:.1}% lost each way, from {} pings",
                self.sent
            );
            if !(0.95..1.4).contains(&(median / wanted_ms)) || !(0.5..1.6).contains(&(loss / wanted_loss)) {
                faults.push(format!("the network between {pair} was not as asked"));
            }
        }
        faults
    }
}
