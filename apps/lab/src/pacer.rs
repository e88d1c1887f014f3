//! Runs made-up players at 30 frames a second.

use std::time::Duration;

use coop_net::Clock;
use coop_party::Time;

pub(crate) const FRAME: Duration = Duration::from_nanos(1_000_000_000 / 30);

pub(crate) struct Pacer {
    clock: Clock,
    next_frame: Time,
}

impl Pacer {
    pub(crate) fn new(clock: Clock) -> Self {
        Self { clock, next_frame: clock.now() }
    }

    /// A frame that is late is not made up for.
    pub(crate) fn wait(&mut self) {
        std::thread::sleep(self.next_frame - self.clock.now());
        self.next_frame = self.next_frame.max(self.clock.now()) + FRAME;
    }
}
