//! Adds up our own time and allocations on this thread, without those of the game that our hooks call back into.

use std::cell::Cell;
use std::ffi::CStr;
use std::time::Instant;

use kh2_adapter::{Address, Call, Machine, MachineError, Verified};
use kh2coop_lab::bench::percentile;

#[derive(Clone, Copy, Default)]
pub(super) struct Cost {
    pub(super) microseconds: f64,
    pub(super) allocations: i64,
}

thread_local! {
    static SPENT: Cell<Cost> = Cell::default();
}

/// A fixed piece of work, by which the times of two machines can be compared. It is the median of many runs.
pub(super) fn baseline_microseconds() -> f64 {
    let mut rng = fastrand::Rng::with_seed(1);
    let sort = |_| {
        let mut numbers = Vec::from_iter((0..10_000).map(|_| rng.u32(..)));
        let began = Instant::now();
        std::hint::black_box(&mut numbers).sort_unstable();
        began.elapsed().as_secs_f64() * 1e6
    };
    percentile(&mut Vec::from_iter((0..101).map(sort)), 0.5)
}

/// Since it was last asked.
pub(super) fn take() -> Cost {
    SPENT.take()
}

pub(super) fn ours<T>(work: impl FnOnce() -> T) -> T {
    count(1, work)
}

fn count<T>(sign: i8, work: impl FnOnce() -> T) -> T {
    let mut result = None;
    let began = Instant::now();
    let allocations = allocation_counter::measure(|| result = Some(work())).count_total;
    SPENT.with(|spent| {
        spent.update(|cost| Cost {
            microseconds: cost.microseconds + f64::from(sign) * began.elapsed().as_secs_f64() * 1e6,
            allocations: cost.allocations + i64::from(sign) * allocations as i64,
        })
    });
    result.expect("the work has run")
}

/// A machine whose game's functions do not count.
pub(super) struct Unbilled<'a>(pub(super) &'a dyn Machine);

impl Machine for Unbilled<'_> {
    fn call(&self, function: Verified, call: Call) -> u64 {
        count(-1, || self.0.call(function, call))
    }

    fn base(&self) -> u64 {
        self.0.base()
    }

    fn read(&self, address: Address, bytes: &mut [u8]) -> bool {
        self.0.read(address, bytes)
    }

    fn write(&self, address: Address, bytes: &[u8]) -> bool {
        self.0.write(address, bytes)
    }

    fn allocate(&self, length: usize) -> u64 {
        self.0.allocate(length)
    }

    fn hook(&self, function: Verified) -> Result<(), MachineError> {
        self.0.hook(function)
    }

    fn script_callback(&self, key: u16) -> Result<u64, MachineError> {
        self.0.script_callback(key)
    }

    fn steam_interface(&self, finder: u64, version: &CStr) -> Result<u64, MachineError> {
        self.0.steam_interface(finder, version)
    }

    fn mute(&self, slot: Address) -> Result<(), MachineError> {
        self.0.mute(slot)
    }
}
