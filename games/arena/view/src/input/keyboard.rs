//! Keys and mouse buttons. Keys go by their position, whatever the layout.

use eframe::egui::{Event, InputState};

use super::Press;

#[derive(Default)]
pub(super) struct Keyboard {
    down: Vec<Press>,
    /// Went down since the last frame.
    pressed: Vec<Press>,
}

impl Keyboard {
    /// The mouse's buttons count only while it is `captured`.
    pub(super) fn follow(&mut self, input: &InputState, captured: bool) {
        self.pressed.clear();
        for (press, is_down) in input.events.iter().filter_map(press_of) {
            let counts = captured || matches!(press, Press::Key(_));
            if !is_down {
                self.down.retain(|&held| held != press);
            } else if counts && !self.down.contains(&press) {
                self.down.push(press);
                self.pressed.push(press);
            }
        }
        // Another window gets the releases.
        if !input.focused {
            self.down.clear();
        }
    }

    pub(super) fn is_down(&self, press: Press) -> bool {
        self.down.contains(&press)
    }

    pub(super) fn was_pressed(&self, press: Press) -> bool {
        self.pressed.contains(&press)
    }
}

/// With whether it went down.
pub(super) fn press_of(event: &Event) -> Option<(Press, bool)> {
    match *event {
        Event::Key { physical_key, pressed, .. } => Some((Press::Key(physical_key?), pressed)),
        Event::PointerButton { button, pressed, .. } => Some((Press::Click(button), pressed)),
        _ => None,
    }
}
