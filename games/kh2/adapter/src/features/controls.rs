//! The pad: read for our own menu, and withheld from the game while that is open.

use super::{Feature, Hook, On};
use crate::game::functions::InputCollect;
use crate::game::input::{Input, TRIANGLE};
use crate::part::Part;

#[derive(Default)]
struct Pad {
    /// As the player holds them.
    held: u16,
    /// Pressed since the menu last looked.
    pressed: u16,
    /// Our menu is open, and the game gets nothing.
    is_captured: bool,
    /// Pressed for our menu, and hidden from the game until they are let go.
    swallowed: u16,
    /// Another save could crash the game.
    are_save_points_shut: bool,
}

#[derive(Default)]
pub(crate) struct Controls(Part<Pad>);

impl Feature for Controls {
    fn subscribe(on: &mut On<Self>) {
        on.hook::<InputCollect>(Self::input_collect);
    }
}

impl Controls {
    pub(crate) fn held(&self) -> u16 {
        self.0.get().held
    }

    pub(crate) fn take_pressed(&self) -> u16 {
        std::mem::take(&mut self.0.edit().pressed)
    }

    pub(crate) fn capture(&self, is_captured: bool) {
        self.0.edit().is_captured = is_captured;
    }

    pub(crate) fn shut_save_points(&self) {
        self.0.edit().are_save_points_shut = true;
    }

    fn input_collect(&self, hook: &Hook, input: Input) -> u64 {
        let result = hook.proceed();
        let memory = hook.cx.memory;
        let buttons = input.buttons(memory);
        let mut pad = self.0.edit();
        pad.pressed |= buttons & !pad.held;
        pad.held = buttons;
        pad.swallowed = if pad.is_captured { buttons } else { buttons & pad.swallowed };
        input.hide(memory, pad.swallowed);
        if pad.is_captured {
            input.centre_stick(memory);
        }
        if pad.are_save_points_shut {
            input.hide(memory, TRIANGLE);
        }
        result
    }
}
