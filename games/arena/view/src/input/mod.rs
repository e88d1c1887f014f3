//! What a player's hands ask for, from any device.

mod action;
mod bindings;
#[cfg(any(feature = "gamepad", not(target_os = "linux")))]
mod driver;
mod focus;
mod keyboard;
mod layout;
mod pad;
mod prompts;
#[cfg(test)]
mod tests;

use arena_game::Buttons;
use eframe::egui::{self, Event, Key};
use glam::Vec2;
use strum::VariantArray;

pub(crate) use self::action::Action;
pub(crate) use self::bindings::{KeyBindings, MAX_PRESSES, PadBindings, Press};
#[cfg(any(feature = "gamepad", not(target_os = "linux")))]
pub(crate) use self::driver::open as open_pads;
use self::focus::Steering;
use self::keyboard::{Keyboard, press_of};
pub(crate) use self::layout::Layout;
pub use self::pad::{PadButton, PadState};
pub(crate) use self::prompts::Prompts;
use crate::settings::Settings;

/// Radians a second, for keys and sticks.
const TURN_SPEED: f32 = 2.6;
const RADIANS_PER_POINT: f32 = 0.004;
/// Points a second, for the right stick in a menu.
const SCROLL_SPEED: f32 = 700.0;

#[cfg(not(any(feature = "gamepad", not(target_os = "linux"))))]
pub(crate) fn open_pads() -> Box<dyn FnMut() -> PadState> {
    Box::new(PadState::default)
}

#[derive(Clone, Debug, Default, PartialEq)]
pub(crate) struct Hands {
    /// (right, ahead), as the camera sees it.
    pub(crate) walk: Vec2,
    /// Radians (right, down) for the camera.
    pub(crate) turn: Vec2,
    pub(crate) held: Buttons,
    /// Went down since the last frame.
    pub(crate) tapped: Buttons,
    /// Likewise.
    pub(crate) actions: Vec<Action>,
    /// Opens the menu, or goes back in it.
    pub(crate) menu: bool,
}

impl Hands {
    pub(crate) fn did(&self, action: Action) -> bool {
        self.actions.contains(&action)
    }
}

/// What the player has pressed for a new binding.
#[derive(Clone, Copy)]
pub(crate) enum Caught {
    Press(Press),
    Button(PadButton),
    /// Delete.
    Nothing,
    Cancelled,
}

#[derive(Default)]
pub(crate) struct Devices {
    keyboard: Keyboard,
    layout: Layout,
    pad: PadState,
    /// Pressed in a menu, and not let go since. The button that closes a menu must not also jump.
    spent: Vec<PadButton>,
    steering: Steering,
    uses_pad: bool,
    in_menu: bool,
}

impl Devices {
    pub(crate) fn set_layout(&mut self, layout: Layout) {
        self.layout = layout;
    }

    pub(crate) fn prompts<'a>(&'a self, settings: &'a Settings) -> Prompts<'a> {
        Prompts { settings, layout: &self.layout, uses_pad: self.uses_pad, in_menu: self.in_menu }
    }

    /// Call it before egui sees a frame's input. `in_menu`, a pad steers that and not the hero.
    pub(crate) fn begin_frame(&mut self, raw: &mut egui::RawInput, pad: PadState, in_menu: bool) {
        let is_typing_or_clicking = raw.events.iter().filter_map(press_of).any(|(_, is_down)| is_down);
        self.uses_pad = pad.is_in_use() || (self.uses_pad && !is_typing_or_clicking);
        self.spent.retain(|button| pad.down.contains(button));
        if in_menu {
            self.spent.extend(&pad.pressed);
            if pad.pressed.contains(&PadButton::A) {
                raw.events.extend(focus::enter());
            }
        }
        self.pad = pad;
        self.in_menu = in_menu;
    }

    /// In place of [`Self::begin_frame`], while the player sets a binding. Nothing else sees what is pressed.
    pub(crate) fn catch(&mut self, raw: &mut egui::RawInput, pad: PadState) -> Option<Caught> {
        let mut presses = raw.events.iter().filter_map(press_of).filter(|&(_, is_down)| is_down);
        // The key that pressed the binding's button may still be repeating.
        let press = presses.find(|&(press, _)| !self.keyboard.is_down(press)).map(|(press, _)| press);
        raw.events.retain(|event| !matches!(press_of(event), Some((_, true))) && !matches!(event, Event::Text(_)));
        self.pad = PadState::default();
        match (press, pad.pressed.first()) {
            (Some(Press::Key(Key::Escape)), _) => Some(Caught::Cancelled),
            (Some(Press::Key(Key::Delete)), _) => Some(Caught::Nothing),
            (Some(press), _) => Some(Caught::Press(press)),
            (None, Some(&button)) => Some(Caught::Button(button)),
            (None, None) => pad.start_pressed.then_some(Caught::Cancelled),
        }
    }

    /// Call it once a frame, before any widget is drawn. The mouse counts only while it is `captured`.
    pub(crate) fn read(&mut self, context: &egui::Context, captured: bool, settings: &Settings) -> Hands {
        context.input(|input| self.keyboard.follow(input, captured));
        let menu = self.pad.start_pressed || context.input(|input| input.key_pressed(Key::Escape));
        let mut hands = Hands { menu, ..Hands::default() };
        if self.in_menu {
            let dt = context.input(|input| input.stable_dt);
            crate::widgets::set_stick_scroll(context, self.pad.right_stick.y * SCROLL_SPEED * dt);
            hands.menu |= self.pad.pressed.contains(&PadButton::B);
            if self.uses_pad {
                self.steering.steer(context, &self.pad);
            }
            self.pad = PadState::default();
        }

        for &action in Action::VARIANTS {
            let was_pressed = self.was_pressed(action, settings);
            hands.actions.extend(was_pressed.then_some(action));
            if let Some(button) = action.button() {
                if was_pressed {
                    hands.tapped.add(button);
                }
                if self.is_down(action, settings) {
                    hands.held.add(button);
                }
            }
        }

        let axis = |less, more| f32::from(self.is_down(more, settings)) - f32::from(self.is_down(less, settings));
        let walk = Vec2::new(axis(Action::Left, Action::Right), axis(Action::Back, Action::Forward));
        hands.walk = (walk + self.pad.left_stick).clamp_length_max(1.0);
        let look = Vec2::new(axis(Action::LookLeft, Action::LookRight), axis(Action::LookDown, Action::LookUp));
        let (dt, motion) = context.input(|input| (input.stable_dt, input.pointer.motion()));
        let motion = motion.filter(|_| captured).unwrap_or_default();
        let steady = (look + self.pad.right_stick) * Vec2::new(1.0, -0.5) * TURN_SPEED * dt;
        hands.turn = (steady + Vec2::new(motion.x, motion.y) * RADIANS_PER_POINT) * settings.camera.factors();
        // egui may lay one frame out twice.
        self.pad.pressed.clear();
        self.pad.start_pressed = false;
        hands
    }

    fn is_down(&self, action: Action, settings: &Settings) -> bool {
        let is_held = |button| self.pad.down.contains(&button) && !self.spent.contains(&button);
        settings.keys.of(action).iter().any(|&press| self.keyboard.is_down(press))
            || settings.pad.of(action).is_some_and(is_held)
    }

    fn was_pressed(&self, action: Action, settings: &Settings) -> bool {
        settings.keys.of(action).iter().any(|&press| self.keyboard.was_pressed(press))
            || settings.pad.of(action).is_some_and(|button| self.pad.pressed.contains(&button))
    }
}
