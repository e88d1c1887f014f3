//! The overlay's size, place and keys. The menu sets them, and `settings.toml` keeps them.

use coop_client::Percent;
use serde::{Deserialize, Serialize};

pub(super) const FILE: &str = "settings.toml";
const SCALE_STEP: i32 = 10;

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub(super) struct Stored {
    pub(super) overlay: OverlaySettings,
}

#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct OverlaySettings {
    /// Any larger, and the longest menu would not fit the picture.
    pub scale: Percent<60, 130>,
    /// The party and the messages are on the right, and the menu on the left.
    pub mirrored: bool,
    /// How far all of it keeps from the edges, as a share of the picture's height.
    pub margin: Percent<0, 10>,
    pub menu_key: FunctionKey,
    leave_key: FunctionKey,
}

impl Default for OverlaySettings {
    fn default() -> Self {
        Self {
            scale: Percent::new(100),
            mirrored: false,
            margin: Percent::new(2),
            menu_key: FunctionKey(8),
            leave_key: FunctionKey(9),
        }
    }
}

/// One of the menu's ways to change them.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Adjustment {
    Larger,
    Smaller,
    Mirror,
    Margin,
    MenuKey,
    LeaveKey,
}

impl Adjustment {
    /// A label never changes, so the cursor stays on it.
    pub(super) const LABELLED: [(&str, Self); 6] = [
        ("Larger", Self::Larger),
        ("Smaller", Self::Smaller),
        ("Swap left and right", Self::Mirror),
        ("Move it further from the edges", Self::Margin),
        ("Next key for the menu", Self::MenuKey),
        ("Next key for leaving at once", Self::LeaveKey),
    ];
}

impl OverlaySettings {
    /// `None` if it is also the menu's, which must stay within reach.
    pub fn leave_key(&self) -> Option<FunctionKey> {
        Some(self.leave_key).filter(|&key| key != self.menu_key)
    }

    pub(super) fn adjusted(mut self, adjustment: Adjustment) -> Self {
        match adjustment {
            Adjustment::Larger => self.scale = Percent::new(self.scale.get() + SCALE_STEP),
            Adjustment::Smaller => self.scale = Percent::new(self.scale.get() - SCALE_STEP),
            Adjustment::Mirror => self.mirrored = !self.mirrored,
            Adjustment::Margin => self.margin = Percent::new((self.margin.get() + 2) % 12),
            Adjustment::MenuKey => self.menu_key = self.menu_key.next_but(self.leave_key),
            Adjustment::LeaveKey => self.leave_key = self.leave_key.next_but(self.menu_key),
        }
        self
    }
}

/// F1 to F12. The game has a use for most other keys.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(into = "String", try_from = "String")]
pub struct FunctionKey(u8);

impl FunctionKey {
    const LAST: u8 = 12;

    /// From 1.
    pub fn number(self) -> u8 {
        self.0
    }

    fn next_but(self, taken: Self) -> Self {
        let next = Self(self.0 % Self::LAST + 1);
        if next == taken { next.next_but(taken) } else { next }
    }
}

impl std::fmt::Display for FunctionKey {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        write!(f, "F{}", self.0)
    }
}

impl From<FunctionKey> for String {
    fn from(key: FunctionKey) -> Self {
        key.to_string()
    }
}

impl TryFrom<String> for FunctionKey {
    type Error = &'static str;

    fn try_from(name: String) -> Result<Self, Self::Error> {
        let mut keys = (1..=Self::LAST).map(Self);
        keys.find(|key| key.to_string().eq_ignore_ascii_case(&name)).ok_or("it must be one of F1 to F12")
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_stored_file_opens_whole() {
        let sample = concat!(env!("CARGO_MANIFEST_DIR"), "/../../../fixtures/2/kh2/settings.toml");
        let (stored, problems) = coop_client::Preferences::<Stored>::open(sample.as_ref());
        assert_eq!((stored.get().overlay.menu_key, problems), (FunctionKey(10), Vec::new()));
    }

    #[test]
    fn the_menu_never_puts_both_on_one_key_and_a_file_that_does_keeps_the_menu() {
        let mut settings = OverlaySettings::default();
        for _ in 0..30 {
            settings = settings.adjusted(Adjustment::MenuKey);
            assert_eq!(settings.leave_key(), Some(FunctionKey(9)));
        }
        settings.menu_key = FunctionKey(9);
        assert_eq!(settings.leave_key(), None);
    }
}
