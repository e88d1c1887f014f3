//! What a player's hands ask for, from any device.

mod keyboard;
#[cfg(any(feature = "gamepad", not(target_os = "linux")))]
mod pad;

use arena_game::Buttons;
use eframe::egui;
use glam::Vec2;

/// Radians a second, for keys and sticks.
const TURN_SPEED: f32 = 2.6;

#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub(crate) struct Hands {
    /// (right, ahead), as the camera sees it.
    pub(crate) walk: Vec2,
    /// Radians (right, down) for the camera.
    pub(crate) turn: Vec2,
    pub(crate) held: Buttons,
    /// Went down since the last frame.
    pub(crate) tapped: Buttons,
    pub(crate) answer: Option<bool>,
    pub(crate) menu: bool,
    /// Votes to skip a scene.
    pub(crate) skip: bool,
    /// Calls the leader.
    pub(crate) call: bool,
    pub(crate) ping: bool,
    pub(crate) bag: bool,
}

#[derive(Default)]
pub(crate) struct Devices {
    #[cfg(any(feature = "gamepad", not(target_os = "linux")))]
    pads: pad::Pads,
}

impl Devices {
    /// Called before egui sees a frame's input. In a menu, a gamepad's buttons become keys.
    #[cfg_attr(
        not(any(feature = "gamepad", not(target_os = "linux"))),
        expect(unused_variables, reason = "only pads use them")
    )]
    pub(crate) fn poll(&mut self, raw: &mut egui::RawInput, in_menu: bool) {
        #[cfg(any(feature = "gamepad", not(target_os = "linux")))]
        self.pads.poll(raw, in_menu);
    }

    /// The mouse counts only while it is `captured`.
    pub(crate) fn read(&mut self, input: &egui::InputState, captured: bool) -> Hands {
        let mut hands = Hands::default();
        keyboard::read(input, captured, &mut hands);
        #[cfg(any(feature = "gamepad", not(target_os = "linux")))]
        self.pads.read(input.stable_dt, &mut hands);
        hands.walk = hands.walk.clamp_length_max(1.0);
        hands
    }
}
