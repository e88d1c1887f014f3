//! Whether a player could have come to where they say that they are.
//!
//! It goes by the server's clock, as the player's own could say anything. A step that is too long is only ignored at
//! first: an honest player's packets can arrive together, and time then catches up with them.

use std::time::Duration;

use coop_wire::Time;
use glam::Vec3;

/// A player may save up this much time at the game's pace.
const SAVED_TIME: Duration = Duration::from_millis(400);
/// A link ends after this much silence.
const LONGEST_STALL: Duration = Duration::from_secs(6);
/// One who has not been believed for this long is put back.
const PATIENCE: Duration = Duration::from_secs(1);
/// Less than a tick.
const DOUBT_PAUSE: Duration = Duration::from_millis(20);

#[derive(Debug, PartialEq)]
pub(super) enum Step {
    Believed,
    Ignored,
    RecallTo(Vec3),
}

pub(super) struct Stride {
    /// Units a second.
    pace: f32,
    /// The last position that was believed.
    position: Option<Vec3>,
    /// When that came. A load does not count as time to walk in.
    moved: Option<Time>,
    /// In units.
    credit: f32,
    /// The steps that a stall has held up come together, and until then share the time that it took.
    catching_up_until: Time,
    doubted_since: Option<Time>,
    /// A way can be costly to work out, so after a step that is too long none is looked at until then.
    ignoring_until: Time,
}

impl Stride {
    /// With no `start` the first position is believed.
    pub(super) fn new(pace: f32, start: Option<Vec3>) -> Self {
        Self {
            pace,
            position: start,
            moved: None,
            credit: pace * SAVED_TIME.as_secs_f32(),
            catching_up_until: Time::default(),
            doubted_since: None,
            ignoring_until: Time::default(),
        }
    }

    /// The player has been heard from, with no body. That is no stall, and gives them no time to walk in.
    pub(super) fn note_absence(&mut self, now: Time) {
        if let Some(moved) = &mut self.moved {
            *moved = now;
        }
    }

    /// `way` is how far it is to walk between two points.
    pub(super) fn step(&mut self, now: Time, to: Vec3, way: impl FnOnce(Vec3, Vec3) -> f32) -> Step {
        if now < self.ignoring_until {
            return Step::Ignored;
        }
        let from = *self.position.get_or_insert(to);
        let moved = *self.moved.get_or_insert(now);
        let credit = self.credit + self.pace * (now - moved).min(LONGEST_STALL).as_secs_f32() - way(from, to);
        if credit >= 0.0 {
            self.position = Some(to);
            self.moved = Some(now);
            if now - moved > SAVED_TIME {
                self.catching_up_until = now + SAVED_TIME;
            }
            let most = if now < self.catching_up_until { LONGEST_STALL } else { SAVED_TIME };
            self.credit = credit.min(self.pace * most.as_secs_f32());
            self.doubted_since = None;
            return Step::Believed;
        }
        self.ignoring_until = now + DOUBT_PAUSE;
        if now - *self.doubted_since.get_or_insert(now) < PATIENCE {
            return Step::Ignored;
        }
        // The wait has brought them no nearer.
        self.doubted_since = None;
        self.moved = Some(now);
        Step::RecallTo(from)
    }
}

/// Over open ground. Heights are not checked.
pub(super) fn straight(from: Vec3, to: Vec3) -> f32 {
    (to - from).with_y(0.0).length()
}

#[cfg(test)]
mod tests {
    use super::*;

    /// How far one who moves so in each tick is believed to get in ten seconds, and whether they are ever recalled.
    fn walk(position: impl Fn(u64) -> f32, arrival: impl Fn(u64) -> u64) -> (f32, bool) {
        let mut stride = Stride::new(1000.0, Some(Vec3::ZERO));
        let mut is_recalled = false;
        for tick in 0..300 {
            let step = stride.step(Time(Duration::from_millis(arrival(tick))), Vec3::X * position(tick), straight);
            is_recalled |= matches!(step, Step::RecallTo(_));
        }
        (stride.position.unwrap().x, is_recalled)
    }

    #[test]
    fn a_runner_is_believed_through_a_stall() {
        let arrival = |tick: u64| if (30..75).contains(&tick) { 75 * 33 } else { tick * 33 };
        assert_eq!(walk(|tick| 28.0 * tick as f32, arrival), (28.0 * 299.0, false));
    }

    #[test]
    fn one_who_is_twice_too_fast_gets_nowhere() {
        let (reached, is_recalled) = walk(|tick| 66.0 * tick as f32, |tick| tick * 33);
        assert!(reached < 1000.0 && is_recalled, "{reached}");
    }

    #[test]
    fn time_without_a_body_is_no_time_to_walk_in() {
        let mut stride = Stride::new(1000.0, Some(Vec3::ZERO));
        let at = |seconds| Time(Duration::from_secs(seconds));
        stride.step(at(0), Vec3::ZERO, straight);
        stride.note_absence(at(5));
        assert_eq!(stride.step(at(6), Vec3::X * 5000.0, straight), Step::Ignored);
    }

    #[test]
    fn a_leap_is_never_believed_however_long_it_is_kept_up() {
        assert_eq!(walk(|_| 2000.0, |tick| tick * 33), (0.0, true));
    }
}
