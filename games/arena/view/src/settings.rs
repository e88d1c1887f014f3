//! What the player can set, as `settings.toml` has it.

use coop_client::Percent;
use glam::Vec2;
use serde::{Deserialize, Serialize};
use strum::VariantArray;

use crate::Graphics;
use crate::input::{Action, KeyBindings, PadBindings};

pub(crate) const FILE: &str = "settings.toml";

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub(crate) struct Settings {
    pub(crate) camera: Camera,
    pub(crate) screen: Screen,
    pub(crate) volume: Volume,
    pub(crate) keys: KeyBindings,
    pub(crate) pad: PadBindings,
}

impl Settings {
    /// Each two actions that one key or button does at once.
    pub(crate) fn clashes(&self) -> Vec<(Action, Action)> {
        let mut clashes = Vec::new();
        for &action in Action::VARIANTS {
            let on_keys = self.keys.of(action).iter().filter_map(|&press| self.keys.clash(action, press));
            for other in on_keys.chain(self.pad.clash(action)) {
                clashes.push((action.min(other), action.max(other)));
            }
        }
        clashes.sort_unstable();
        clashes.dedup();
        clashes
    }
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub(crate) struct Camera {
    pub(crate) speed: Percent<20, 300>,
    pub(crate) invert_left_and_right: bool,
    pub(crate) invert_up_and_down: bool,
    pub(crate) shake: Percent<0, 100>,
}

impl Default for Camera {
    fn default() -> Self {
        let full = Percent::new(100);
        Self { speed: Percent::new(100), invert_left_and_right: false, invert_up_and_down: false, shake: full }
    }
}

impl Camera {
    /// For a turn of (right, down).
    pub(crate) fn factors(&self) -> Vec2 {
        let sign = |is_inverted| if is_inverted { -1.0 } else { 1.0 };
        Vec2::new(sign(self.invert_left_and_right), sign(self.invert_up_and_down)) * self.speed.factor()
    }
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub(crate) struct Screen {
    pub(crate) fullscreen: bool,
    pub(crate) graphics: Graphics,
    /// Beyond this range, parts of the HUD would overlap or be too small to read.
    pub(crate) scale: Percent<70, 120>,
    /// Blue in place of green, and violet warnings on the ground.
    pub(crate) colour_blind: bool,
}

impl Default for Screen {
    fn default() -> Self {
        Self { fullscreen: false, graphics: Graphics::Auto, scale: Percent::new(100), colour_blind: false }
    }
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub(crate) struct Volume {
    pub(crate) all: Percent<0, 100>,
    pub(crate) music: Percent<0, 100>,
    pub(crate) effects: Percent<0, 100>,
}

impl Default for Volume {
    fn default() -> Self {
        Self { all: Percent::new(80), music: Percent::new(60), effects: Percent::new(100) }
    }
}
