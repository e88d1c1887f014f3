//! Which keys and buttons do what.

use std::collections::BTreeMap;

use eframe::egui::{Key, PointerButton};
use serde::{Deserialize, Serialize};

use super::{Action, PadButton};

/// For one action.
pub(crate) const MAX_PRESSES: usize = 3;
const CLICKS: [(PointerButton, &str); 5] = [
    (PointerButton::Primary, "Left click"),
    (PointerButton::Secondary, "Right click"),
    (PointerButton::Middle, "Middle click"),
    (PointerButton::Extra1, "Mouse 4"),
    (PointerButton::Extra2, "Mouse 5"),
];

/// A key or a mouse button. A key is a position, and is stored by what a US keyboard has there.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(into = "&'static str", try_from = "String")]
pub(crate) enum Press {
    Key(Key),
    Click(PointerButton),
}

impl From<Press> for &'static str {
    fn from(press: Press) -> Self {
        match press {
            Press::Key(key) => key.name(),
            Press::Click(button) => CLICKS[button as usize].1,
        }
    }
}

#[derive(Debug, thiserror::Error)]
pub(crate) enum PressError {
    #[error("Esc always opens the menu")]
    Escape,
    #[error("there is no key \"{0}\"")]
    Unknown(String),
}

impl TryFrom<String> for Press {
    type Error = PressError;

    fn try_from(name: String) -> Result<Self, PressError> {
        let keys = Key::ALL.iter().map(|&key| Self::Key(key));
        let mut all = keys.chain(CLICKS.map(|(button, _)| Self::Click(button)));
        match all.find(|&press| <&str>::from(press).eq_ignore_ascii_case(&name)) {
            Some(Self::Key(Key::Escape)) => Err(PressError::Escape),
            found => found.ok_or(PressError::Unknown(name)),
        }
    }
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub(crate) struct KeyBindings(BTreeMap<Action, Vec<Press>>);

impl Default for KeyBindings {
    fn default() -> Self {
        use PointerButton::{Middle, Primary, Secondary};
        let keys = [
            (Action::Forward, Key::W),
            (Action::Left, Key::A),
            (Action::Back, Key::S),
            (Action::Right, Key::D),
            (Action::LookUp, Key::ArrowUp),
            (Action::LookLeft, Key::ArrowLeft),
            (Action::LookDown, Key::ArrowDown),
            (Action::LookRight, Key::ArrowRight),
            (Action::Attack, Key::J),
            (Action::Guard, Key::K),
            (Action::Dodge, Key::L),
            (Action::Dodge, Key::ShiftLeft),
            (Action::Jump, Key::Space),
            (Action::Fire, Key::Num1),
            (Action::Thunder, Key::Num2),
            (Action::Heal, Key::Num3),
            (Action::Frost, Key::Num4),
            (Action::Lance, Key::Num5),
            (Action::Meteor, Key::Num6),
            (Action::LockOn, Key::Q),
            (Action::LockOn, Key::Tab),
            (Action::Use, Key::E),
            (Action::Ping, Key::G),
            (Action::Bag, Key::I),
            (Action::Chat, Key::Enter),
            (Action::Yes, Key::Y),
            (Action::No, Key::N),
            (Action::Skip, Key::X),
            (Action::Call, Key::C),
            (Action::Turn, Key::R),
            (Action::Undo, Key::Z),
        ];
        let clicks = [(Action::Attack, Primary), (Action::Guard, Secondary), (Action::LockOn, Middle)];
        let mut presses = BTreeMap::<_, Vec<_>>::new();
        for (action, key) in keys {
            presses.entry(action).or_default().push(Press::Key(key));
        }
        for (action, button) in clicks {
            presses.entry(action).or_default().push(Press::Click(button));
        }
        Self(presses)
    }
}

impl KeyBindings {
    pub(crate) fn of(&self, action: Action) -> &[Press] {
        self.0.get(&action).map_or(&[], Vec::as_slice)
    }

    /// Puts `press` in the place of the action's `slot`th, or with `None` takes that away.
    pub(crate) fn set(&mut self, action: Action, slot: usize, press: Option<Press>) {
        let presses = self.0.entry(action).or_default();
        let slot = slot.min(presses.len());
        let end = (slot + 1).min(presses.len());
        presses.splice(slot..end, press);
    }

    /// Another action that `press` does at the same time.
    pub(crate) fn clash(&self, action: Action, press: Press) -> Option<Action> {
        let sharers = self.0.iter().filter(|(_, presses)| presses.contains(&press)).map(|(&other, _)| other);
        sharers.filter(|&other| other != action).find(|&other| action.clashes_on_a_key(other))
    }
}

/// The sticks walk and turn the camera.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub(crate) struct PadBindings(BTreeMap<Action, PadButton>);

impl Default for PadBindings {
    fn default() -> Self {
        Self(BTreeMap::from([
            (Action::Attack, PadButton::X),
            (Action::Guard, PadButton::LB),
            (Action::Dodge, PadButton::B),
            (Action::Jump, PadButton::A),
            (Action::Fire, PadButton::RT),
            (Action::Thunder, PadButton::LT),
            (Action::Heal, PadButton::Up),
            (Action::Frost, PadButton::Left),
            (Action::Lance, PadButton::Right),
            (Action::Meteor, PadButton::Down),
            (Action::LockOn, PadButton::RB),
            (Action::Use, PadButton::Y),
            (Action::Ping, PadButton::R3),
            (Action::Bag, PadButton::L3),
            (Action::Chat, PadButton::Back),
            (Action::Yes, PadButton::Right),
            (Action::No, PadButton::Left),
            (Action::Skip, PadButton::Back),
            (Action::Call, PadButton::Down),
            (Action::Turn, PadButton::A),
            (Action::Undo, PadButton::LT),
        ]))
    }
}

impl PadBindings {
    pub(crate) fn of(&self, action: Action) -> Option<PadButton> {
        self.0.get(&action).copied()
    }

    pub(crate) fn set(&mut self, action: Action, button: PadButton) {
        self.0.insert(action, button);
    }

    /// Another action that this one's button does at the same time.
    pub(crate) fn clash(&self, action: Action) -> Option<Action> {
        let sharers = self.0.keys().copied().filter(|&other| self.of(other) == self.of(action));
        sharers.filter(|&other| other != action).find(|&other| action.clashes_on_a_pad(other))
    }
}
