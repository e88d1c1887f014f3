//! Naming keys and buttons on screen, for the device that the player last touched.

use super::{Action, Layout, Press};
use crate::settings::Settings;

#[derive(Clone, Copy)]
pub(crate) struct Prompts<'a> {
    pub(super) settings: &'a Settings,
    pub(super) layout: &'a Layout,
    pub(crate) uses_pad: bool,
    /// A pad's buttons then steer that, and do nothing else.
    pub(crate) in_menu: bool,
}

impl Prompts<'_> {
    pub(crate) fn of(self, action: Action) -> String {
        let name = if self.uses_pad {
            self.settings.pad.of(action).map(|button| <&str>::from(button).into())
        } else {
            self.settings.keys.of(action).first().map(|&press| self.name(press))
        };
        name.unwrap_or_else(|| "(no key)".into())
    }

    pub(crate) fn name(self, press: Press) -> String {
        match press {
            Press::Key(key) => self.layout.name(key),
            Press::Click(_) => <&str>::from(press).into(),
        }
    }

    pub(crate) fn of_walking(self) -> String {
        if self.uses_pad {
            return "Left stick".into();
        }
        [Action::Forward, Action::Left, Action::Back, Action::Right].map(|action| self.of(action)).join(" ")
    }

    pub(crate) fn of_menu(self) -> &'static str {
        if self.uses_pad { "Start" } else { "Esc" }
    }
}
