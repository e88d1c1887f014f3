//! Keyboard and mouse.

use arena_game::Button;
use eframe::egui::{Event, InputState, Key, PointerButton};
use glam::Vec2;

use super::{Hands, TURN_SPEED};

const RADIANS_PER_POINT: f32 = 0.004;
const KEYS: [(Key, Button); 14] = [
    (Key::J, Button::Attack),
    (Key::K, Button::Guard),
    (Key::L, Button::Dodge),
    (Key::ShiftLeft, Button::Dodge),
    (Key::Space, Button::Jump),
    (Key::Num1, Button::Fire),
    (Key::Num2, Button::Thunder),
    (Key::Num3, Button::Heal),
    (Key::Num4, Button::Frost),
    (Key::Num5, Button::Lance),
    (Key::Num6, Button::Meteor),
    (Key::Q, Button::LockOn),
    (Key::Tab, Button::LockOn),
    (Key::E, Button::Help),
];
const CLICKS: [(PointerButton, Button); 3] = [
    (PointerButton::Primary, Button::Attack),
    (PointerButton::Secondary, Button::Guard),
    (PointerButton::Middle, Button::LockOn),
];

pub(super) fn read(input: &InputState, captured: bool, hands: &mut Hands) {
    let axis = |less, more| f32::from(input.key_down(more)) - f32::from(input.key_down(less));
    let tapped = |wanted| {
        input
            .events
            .iter()
            .any(|event| matches!(*event, Event::Key { key, pressed: true, repeat: false, .. } if key == wanted))
    };
    hands.walk += Vec2::new(axis(Key::A, Key::D), axis(Key::S, Key::W));
    hands.turn += Vec2::new(axis(Key::ArrowLeft, Key::ArrowRight), axis(Key::ArrowUp, Key::ArrowDown) * 0.5)
        * TURN_SPEED
        * input.stable_dt;
    hands.answer = [(Key::Y, true), (Key::N, false)].into_iter().find(|&(key, _)| tapped(key)).map(|(_, yes)| yes);
    hands.menu = tapped(Key::Escape);
    hands.skip = tapped(Key::X);
    hands.call = tapped(Key::C);
    hands.ping = tapped(Key::G);
    hands.bag = tapped(Key::I);

    let keys = KEYS.map(|(key, button)| (button, input.key_down(key), tapped(key)));
    let clicks =
        CLICKS.map(|(click, button)| (button, input.pointer.button_down(click), input.pointer.button_pressed(click)));
    for (button, down, pressed) in keys.into_iter().chain(clicks.into_iter().filter(|_| captured)) {
        if down {
            hands.held.add(button);
        }
        if pressed {
            hands.tapped.add(button);
        }
    }
    if let Some(motion) = input.pointer.motion().filter(|_| captured) {
        hands.turn += Vec2::new(motion.x, motion.y) * RADIANS_PER_POINT;
    }
}
