//! Reading real gamepads.

use gilrs::{Axis, Button, EventType, Gilrs};
use glam::Vec2;

use super::{PadButton, PadState};

const BUTTONS: [(Button, PadButton); 15] = [
    (Button::South, PadButton::A),
    (Button::East, PadButton::B),
    (Button::West, PadButton::X),
    (Button::North, PadButton::Y),
    (Button::LeftTrigger, PadButton::LB),
    (Button::RightTrigger, PadButton::RB),
    (Button::LeftTrigger2, PadButton::LT),
    (Button::RightTrigger2, PadButton::RT),
    (Button::LeftThumb, PadButton::L3),
    (Button::RightThumb, PadButton::R3),
    (Button::Select, PadButton::Back),
    (Button::DPadUp, PadButton::Up),
    (Button::DPadDown, PadButton::Down),
    (Button::DPadLeft, PadButton::Left),
    (Button::DPadRight, PadButton::Right),
];

/// Each call of the result gives one frame.
pub(crate) fn open() -> Box<dyn FnMut() -> PadState> {
    let mut gilrs = Gilrs::new().inspect_err(|error| tracing::warn!("gamepads are off: {error}")).ok();
    Box::new(move || gilrs.as_mut().map(read).unwrap_or_default())
}

fn read(gilrs: &mut Gilrs) -> PadState {
    let mut state = PadState::default();
    while let Some(event) = gilrs.next_event() {
        if let EventType::ButtonPressed(pressed, _) = event.event {
            state.start_pressed |= pressed == Button::Start;
            state.pressed.extend(BUTTONS.iter().filter(|(theirs, _)| *theirs == pressed).map(|&(_, ours)| ours));
        }
    }
    for (_, pad) in gilrs.gamepads() {
        state.down.extend(BUTTONS.iter().filter(|(theirs, _)| pad.is_pressed(*theirs)).map(|&(_, ours)| ours));
        state.left_stick += Vec2::new(pad.value(Axis::LeftStickX), pad.value(Axis::LeftStickY));
        state.right_stick += Vec2::new(pad.value(Axis::RightStickX), pad.value(Axis::RightStickY));
    }
    state
}
