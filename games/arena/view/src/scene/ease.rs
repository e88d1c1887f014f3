//! Curves for animation.

/// Rises evenly from 0 at `start` to 1 at `end`, and stays there.
pub(super) fn ramp(value: f32, start: f32, end: f32) -> f32 {
    ((value - start) / (end - start)).clamp(0.0, 1.0)
}

/// A [`ramp`] that starts and stops gently.
pub(super) fn smooth(value: f32, start: f32, end: f32) -> f32 {
    let share = ramp(value, start, end);
    share * share * (3.0 - 2.0 * share)
}

/// A [`ramp`] that leaps off and slows down.
pub(super) fn burst(value: f32, start: f32, end: f32) -> f32 {
    1.0 - (1.0 - ramp(value, start, end)).powi(3)
}

/// Rises from 0 at `start` to 1 half way, and falls back to 0 at `end`.
pub(super) fn hump(value: f32, start: f32, end: f32) -> f32 {
    let share = ramp(value, start, end);
    4.0 * share * (1.0 - share)
}
