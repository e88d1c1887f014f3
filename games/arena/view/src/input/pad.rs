//! A gamepad, just above its driver.

use glam::Vec2;
use serde::{Deserialize, Serialize};
use strum::IntoStaticStr;

/// As on an Xbox pad or a Steam Deck. Start is none of them, as it always opens the menu.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize, IntoStaticStr)]
pub enum PadButton {
    A,
    B,
    X,
    Y,
    LB,
    RB,
    LT,
    RT,
    L3,
    R3,
    Back,
    Up,
    Down,
    Left,
    Right,
}

/// One frame of all the pads that are plugged in, which play the one hero.
#[derive(Clone, Debug, Default)]
pub struct PadState {
    pub down: Vec<PadButton>,
    /// Went down since the last frame.
    pub pressed: Vec<PadButton>,
    pub start_pressed: bool,
    /// (right, up), each from -1 to 1.
    pub left_stick: Vec2,
    pub right_stick: Vec2,
}

impl PadState {
    pub(super) fn is_in_use(&self) -> bool {
        self.start_pressed || !self.pressed.is_empty() || self.left_stick.length() + self.right_stick.length() > 0.5
    }

    /// Where the D-pad or the left stick points.
    pub(super) fn direction(&self) -> Option<PadButton> {
        const TILT: f32 = 0.6;
        let Vec2 { x, y } = self.left_stick;
        let tilts = [(PadButton::Up, y), (PadButton::Down, -y), (PadButton::Left, -x), (PadButton::Right, x)];
        let is_held = |button| self.down.contains(&button) || self.pressed.contains(&button);
        tilts.into_iter().find(|&(button, tilt)| tilt > TILT || is_held(button)).map(|(button, _)| button)
    }
}
