//! A mission's three counters and three gauges.

use crate::memory::{Field, at};
use crate::{Game, Trap};

const SLOTS: u64 = 3;
/// Where the first is in the mission, and the size of each.
const COUNTERS: (u64, u64) = (0x160, 0x50);
const GAUGES: (u64, u64) = (0x250, 0x48);

const FLAGS: Field<u32> = at(0x18);
const MAXIMUM: Field<i32> = at(0x24);
const COUNT: Field<i32> = at(0x38);
const LEVEL: Field<f32> = at(0x38);
const IN_USE: u32 = 1 << 0;
const OFF: u32 = 1 << 4;

// In the mission.
const REFUSES_SETTERS: u32 = 1 << 2;
const GAUGES_HELD: Field<u32> = at(0x6A0);

fn meter(game: &Game, (first, size): (u64, u64), slot: i32) -> u64 {
    let mission = game.missions.require(game, "a counter or a gauge");
    match u64::try_from(slot) {
        Ok(slot) if slot < SLOTS => mission + first + slot * size,
        _ => game.trap(Trap::Fault, format_args!("a mission has no counter or gauge {slot}")),
    }
}

fn accepts_values(game: &Game, meter: u64) -> bool {
    game.has(meter, FLAGS, IN_USE) && !game.has(game.missions.require(game, "a setter"), super::FLAGS, REFUSES_SETTERS)
}

fn set_up(game: &Game, meter: u64, maximum: i32) {
    game.set(meter, FLAGS, IN_USE);
    game.set(meter, MAXIMUM, maximum);
}

pub(crate) fn set_up_counter(game: &Game, slot: i32, value: i32, maximum: i32) {
    let counter = meter(game, COUNTERS, slot);
    set_up(game, counter, maximum);
    game.set(counter, COUNT, value);
}

pub(crate) fn disable_counter(game: &Game, slot: i32) {
    game.raise(meter(game, COUNTERS, slot), FLAGS, OFF);
}

pub(crate) fn counter(game: &Game, slot: i32) -> i32 {
    game.get(meter(game, COUNTERS, slot), COUNT)
}

pub(crate) fn set_counter(game: &Game, value: i32, slot: i32) {
    let counter = meter(game, COUNTERS, slot);
    if accepts_values(game, counter) {
        game.set(counter, COUNT, value.min(game.get(counter, MAXIMUM)).max(0));
    }
}

pub(crate) fn add_to_counter(game: &Game, change: i32, slot: i32) {
    set_counter(game, counter(game, slot).saturating_add(change), slot);
}

pub(crate) fn set_up_gauge(game: &Game, slot: i32, value: i32, maximum: i32) {
    let gauge = meter(game, GAUGES, slot);
    set_up(game, gauge, maximum);
    game.set(gauge, LEVEL, value as f32);
}

pub(crate) fn gauge(game: &Game, slot: i32) -> f32 {
    game.get(meter(game, GAUGES, slot), LEVEL)
}

pub(crate) fn set_gauge(game: &Game, value: f32, slot: i32) {
    if !value.is_finite() {
        game.trap(Trap::NonFiniteArgument, format_args!("a gauge was given {value}"));
    }
    let gauge = meter(game, GAUGES, slot);
    if accepts_values(game, gauge) && game.get(game.missions.require(game, "a setter"), GAUGES_HELD) == 0 {
        game.set(gauge, LEVEL, value.min(game.get(gauge, MAXIMUM) as f32).max(0.0));
    }
}

pub(crate) fn add_to_gauge(game: &Game, change: f32, slot: i32) {
    set_gauge(game, gauge(game, slot) + change, slot);
}

pub(crate) fn set_gauge_ratio(game: &Game, ratio: f32, slot: i32) {
    set_gauge(game, ratio * game.get(meter(game, GAUGES, slot), MAXIMUM) as f32, slot);
}
