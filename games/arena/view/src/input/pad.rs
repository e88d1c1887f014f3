//! Gamepads. All that are plugged in play the one hero.

use arena_game::Button;
use eframe::egui::{self, Key, Modifiers};
use gilrs::{Axis, Button as Pad, EventType, Gilrs};
use glam::Vec2;

use super::{Hands, TURN_SPEED};

const BUTTONS: [(Pad, Button); 12] = [
    (Pad::West, Button::Attack),
    (Pad::South, Button::Jump),
    (Pad::East, Button::Dodge),
    (Pad::North, Button::Help),
    (Pad::LeftTrigger, Button::Guard),
    (Pad::RightTrigger, Button::LockOn),
    (Pad::RightTrigger2, Button::Fire),
    (Pad::LeftTrigger2, Button::Thunder),
    (Pad::DPadUp, Button::Heal),
    (Pad::DPadLeft, Button::Frost),
    (Pad::DPadRight, Button::Lance),
    (Pad::DPadDown, Button::Meteor),
];

pub(super) struct Pads {
    gilrs: Option<Gilrs>,
    /// Went down since the last frame.
    pressed: Vec<Pad>,
}

impl Default for Pads {
    fn default() -> Self {
        let gilrs = Gilrs::new().inspect_err(|error| tracing::warn!("gamepads are off: {error}")).ok();
        Self { gilrs, pressed: Vec::new() }
    }
}

impl Pads {
    pub(super) fn poll(&mut self, raw: &mut egui::RawInput, in_menu: bool) {
        self.pressed.clear();
        while let Some(event) = self.gilrs.as_mut().and_then(Gilrs::next_event) {
            if let EventType::ButtonPressed(button, _) = event.event {
                self.pressed.push(button);
            }
        }
        for (key, modifiers) in self.pressed.iter().filter(|_| in_menu).filter_map(|&button| menu_key(button)) {
            raw.events.extend([true, false].map(|pressed| egui::Event::Key {
                key,
                physical_key: None,
                pressed,
                repeat: false,
                modifiers,
            }));
        }
    }

    pub(super) fn read(&self, dt: f32, hands: &mut Hands) {
        for (_, pad) in self.gilrs.iter().flat_map(Gilrs::gamepads) {
            apply(|button| pad.is_pressed(button), |axis| pad.value(axis), &self.pressed, dt, hands);
        }
    }
}

fn menu_key(button: Pad) -> Option<(Key, Modifiers)> {
    match button {
        Pad::DPadDown | Pad::DPadRight => Some((Key::Tab, Modifiers::NONE)),
        Pad::DPadUp | Pad::DPadLeft => Some((Key::Tab, Modifiers::SHIFT)),
        Pad::South => Some((Key::Enter, Modifiers::NONE)),
        Pad::East => Some((Key::Escape, Modifiers::NONE)),
        _ => None,
    }
}

fn apply(down: impl Fn(Pad) -> bool, axis: impl Fn(Axis) -> f32, pressed: &[Pad], dt: f32, hands: &mut Hands) {
    hands.walk += Vec2::new(axis(Axis::LeftStickX), axis(Axis::LeftStickY));
    hands.turn += Vec2::new(axis(Axis::RightStickX), -0.5 * axis(Axis::RightStickY)) * TURN_SPEED * dt;
    for &(_, button) in BUTTONS.iter().filter(|(pad, _)| down(*pad)) {
        hands.held.add(button);
    }
    for &(_, button) in BUTTONS.iter().filter(|(pad, _)| pressed.contains(pad)) {
        hands.tapped.add(button);
    }
    let answer = [(Pad::DPadRight, true), (Pad::DPadLeft, false)].into_iter().find(|(pad, _)| pressed.contains(pad));
    hands.answer = hands.answer.or(answer.map(|(_, yes)| yes));
    hands.menu |= pressed.contains(&Pad::Start);
    hands.skip |= pressed.contains(&Pad::Select);
    hands.ping |= pressed.contains(&Pad::RightThumb);
    hands.bag |= pressed.contains(&Pad::LeftThumb);
    hands.call |= pressed.contains(&Pad::DPadDown);
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_pad_walks_turns_fights_and_answers() {
        let mut hands = Hands::default();
        let axis = |axis| f32::from(matches!(axis, Axis::LeftStickY | Axis::RightStickX));
        apply(|pad| pad == Pad::LeftTrigger, axis, &[Pad::West, Pad::DPadRight, Pad::Select], 1.0, &mut hands);
        assert!(hands.skip && !hands.call);
        assert_eq!((hands.walk, hands.turn, hands.answer), (Vec2::Y, Vec2::X * TURN_SPEED, Some(true)));
        assert!(hands.held.has(Button::Guard) && hands.tapped.has(Button::Attack) && !hands.held.has(Button::Attack));
    }
}
