//! Whether a player could have come to where they say that they are.

use std::time::Duration;

use coop_wire::Time;
use glam::Vec3;

/// A player may save up this much time at top speed. Packets that were held up arrive together.
const SAVED_TIME: Duration = Duration::from_secs(1);

#[derive(Default)]
pub(super) struct Stride {
    /// The last position that was believed, and when it came.
    last: Option<(Vec3, Time)>,
    /// In units.
    credit: f32,
}

impl Stride {
    /// It goes by the server's clock, as the player's own could say anything. An error is where they belong.
    pub(super) fn step(&mut self, now: Time, position: Vec3, top_speed: f32) -> Result<(), Vec3> {
        let most = top_speed * SAVED_TIME.as_secs_f32();
        let Some((last, then)) = self.last else {
            *self = Self { last: Some((position, now)), credit: most };
            return Ok(());
        };
        let credit = self.credit + top_speed * (now - then).as_secs_f32() - last.distance(position);
        if credit < 0.0 {
            return Err(last);
        }
        *self = Self { last: Some((position, now)), credit: credit.min(most) };
        Ok(())
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn at(milliseconds: u64) -> Time {
        Time(Duration::from_millis(milliseconds))
    }

    #[test]
    fn a_runner_is_believed_through_a_stall_and_one_who_is_twice_too_fast_is_not() {
        let arrival = |tick: u64| if (30..55).contains(&tick) { 55 * 33 } else { tick * 33 };
        let first_refusal = |units_a_tick: f32| {
            let mut stride = Stride::default();
            (0..300).find(|&tick| stride.step(at(arrival(tick)), Vec3::X * units_a_tick * tick as f32, 1000.0).is_err())
        };
        assert_eq!(first_refusal(32.0), None);
        assert!(first_refusal(66.0).is_some_and(|tick| tick < 60));
    }

    #[test]
    fn a_leap_is_taken_back() {
        let mut stride = Stride::default();
        assert_eq!(stride.step(at(0), Vec3::ONE, 1000.0), Ok(()));
        assert_eq!(stride.step(at(33), Vec3::X * 2000.0, 1000.0), Err(Vec3::ONE));
    }
}
