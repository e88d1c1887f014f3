//! All that a key or a button can be set to do.

use arena_game::{Button, Spell};
use serde::{Deserialize, Serialize};
use strum::VariantArray;

/// The menu is none of them. Esc and Start always open it.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize, VariantArray)]
#[serde(rename_all = "snake_case")]
pub(crate) enum Action {
    Forward,
    Left,
    Back,
    Right,
    LookUp,
    LookLeft,
    LookDown,
    LookRight,
    Attack,
    Guard,
    Dodge,
    Jump,
    Fire,
    Thunder,
    Heal,
    Frost,
    Lance,
    Meteor,
    LockOn,
    Use,
    Ping,
    Bag,
    Chat,
    Yes,
    No,
    Skip,
    Call,
    Turn,
    Undo,
}

/// When an action counts.
#[derive(Clone, Copy, PartialEq, Eq)]
enum Occasion {
    Always,
    Play,
    Editor,
    /// While the screen asks for it.
    Prompt,
}

impl Action {
    pub(crate) fn title(self) -> &'static str {
        match self {
            Self::Forward => "Forward",
            Self::Left => "Left",
            Self::Back => "Backward",
            Self::Right => "Right",
            Self::LookUp => "Look up",
            Self::LookLeft => "Look left",
            Self::LookDown => "Look down",
            Self::LookRight => "Look right",
            Self::Attack => "Attack",
            Self::Guard => "Guard",
            Self::Dodge => "Dodge",
            Self::Jump => "Jump",
            Self::Fire => "Fire",
            Self::Thunder => "Thunder",
            Self::Heal => "Heal",
            Self::Frost => "Frost",
            Self::Lance => "Lance",
            Self::Meteor => "Meteor",
            Self::LockOn => "Lock on",
            Self::Use => "Use, revive",
            Self::Ping => "Ping",
            Self::Bag => "Bag",
            Self::Chat => "Chat",
            Self::Yes => "Answer yes",
            Self::No => "Answer no",
            Self::Skip => "Skip a scene",
            Self::Call => "Call the host",
            Self::Turn => "Editor: turn",
            Self::Undo => "Editor: undo",
        }
    }

    /// The hero's button that it holds down.
    pub(super) fn button(self) -> Option<Button> {
        Some(match self {
            Self::Attack => Button::Attack,
            Self::Guard => Button::Guard,
            Self::Dodge => Button::Dodge,
            Self::Jump => Button::Jump,
            Self::LockOn => Button::LockOn,
            Self::Use => Button::Help,
            _ => return Spell::ALL.into_iter().find(|&spell| Self::casting(spell) == self).map(Spell::button),
        })
    }

    pub(crate) fn casting(spell: Spell) -> Self {
        match spell {
            Spell::Fire => Self::Fire,
            Spell::Thunder => Self::Thunder,
            Spell::Heal => Self::Heal,
            Spell::Frost => Self::Frost,
            Spell::Lance => Self::Lance,
            Spell::Meteor => Self::Meteor,
        }
    }

    /// Whether one key would do both at once.
    pub(super) fn clashes_on_a_key(self, other: Self) -> bool {
        use Occasion::*;
        !matches!((self.occasion(), other.occasion()), (Play, Editor) | (Editor, Play))
    }

    /// A pad has too few buttons to keep some for prompts.
    pub(super) fn clashes_on_a_pad(self, other: Self) -> bool {
        let is_prompted = |action: Self| action.occasion() == Occasion::Prompt;
        self.clashes_on_a_key(other) && is_prompted(self) == is_prompted(other)
    }

    fn occasion(self) -> Occasion {
        use Action::*;
        match self {
            Forward | Left | Back | Right | Attack | Guard | Dodge | LockOn | Use | Bag | Chat => Occasion::Always,
            Turn | Undo => Occasion::Editor,
            Yes | No | Skip | Call => Occasion::Prompt,
            _ => Occasion::Play,
        }
    }
}
