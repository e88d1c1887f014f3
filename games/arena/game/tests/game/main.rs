//! The arena by itself, with no engine.

mod belongings;
mod realities;
mod referee;
mod rules;
mod town;

use proptest::test_runner::{Config, RngSeed};

fn seeded(cases: u32) -> Config {
    Config { cases, rng_seed: RngSeed::Fixed(7), failure_persistence: None, ..Config::default() }
}
