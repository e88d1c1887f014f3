//! Steering a menu with a gamepad: the D-pad or the left stick moves the focus, and A presses.

use eframe::egui::{self, FocusDirection, Key, Modifiers};

use super::{PadButton, PadState};

/// In seconds, for a direction that is held.
const FIRST_REPEAT: f64 = 0.4;
const NEXT_REPEAT: f64 = 0.12;
/// A page that names no button of its own to start on has had time to by then.
const PATIENCE_FRAMES: u8 = 3;

#[derive(Default)]
pub(super) struct Steering {
    /// With when it next moves the focus.
    held: Option<(PadButton, f64)>,
    unfocused_frames: u8,
}

impl Steering {
    /// Call it before any widget is drawn.
    pub(super) fn steer(&mut self, context: &egui::Context, pad: &PadState) {
        let step = self.next_step(context.input(|input| input.time), pad);
        let has_focus = context.memory(|memory| memory.focused().is_some());
        self.unfocused_frames = if has_focus { 0 } else { self.unfocused_frames.saturating_add(1) };
        let direction = match step {
            _ if self.unfocused_frames > PATIENCE_FRAMES => FocusDirection::Next,
            Some(PadButton::Up) => FocusDirection::Up,
            Some(PadButton::Down) => FocusDirection::Down,
            Some(PadButton::Left) => FocusDirection::Left,
            Some(PadButton::Right) => FocusDirection::Right,
            _ => return,
        };
        context.memory_mut(|memory| memory.move_focus(direction));
    }

    fn next_step(&mut self, now: f64, pad: &PadState) -> Option<PadButton> {
        let before = self.held.take();
        let direction = pad.direction()?;
        let (step, due) = match before.filter(|&(held, _)| held == direction && !pad.pressed.contains(&direction)) {
            None => (Some(direction), now + FIRST_REPEAT),
            Some((_, due)) if now >= due => (Some(direction), now + NEXT_REPEAT),
            Some((_, due)) => (None, due),
        };
        self.held = Some((direction, due));
        step
    }
}

/// What presses the button that has the focus. It has no position, so no binding sees it.
pub(super) fn enter() -> [egui::Event; 2] {
    let modifiers = Modifiers::NONE;
    [true, false].map(|pressed| egui::Event::Key {
        key: Key::Enter,
        physical_key: None,
        pressed,
        repeat: false,
        modifiers,
    })
}
