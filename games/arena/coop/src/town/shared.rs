//! What the games tell each other of the town: two attributes of the party, and a signal each way.

use arena_game::Flaw;
use coop_client::{Attribute, Seat, Signal, plain};
use serde::{Deserialize, Serialize};

/// The founder's town, as `Town::to_bytes` gives it.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub(super) struct Layout(pub(super) Vec<u8>);

impl Attribute for Layout {
    const NAME: &'static str = "town";
}

/// Who may edit the founder's town, and who is editing it.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub(super) struct Rights {
    /// Besides the founder.
    pub(super) allowed: Vec<Seat>,
    pub(super) lease: Option<Lease>,
}

impl Attribute for Rights {
    const NAME: &'static str = "town rights";
}

/// One player's turn to edit.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub(super) struct Lease {
    pub(super) editor: Seat,
    pub(super) ticket: Ticket,
    /// Their layout is accepted, and is on its way to the founder's disk.
    pub(super) is_being_stored: bool,
}

/// Counts one game's edits, so that a late request cannot touch the next.
#[derive(Clone, Copy, Debug, Default, PartialEq, Serialize, Deserialize)]
pub(super) struct Ticket(pub(super) u32);

/// To the founder's game.
#[derive(Debug, Serialize, Deserialize)]
pub(super) enum Request {
    Begin(Ticket),
    Cancel(Ticket),
    /// The sender has the lease, and its game no longer has the draft.
    Abandon(Ticket),
    HandIn(Ticket, Layout),
}

impl Signal for Request {
    const NAME: &'static str = "town request";
}

/// From the founder's game. Each has the name of the player whom it is about.
#[derive(Debug, Serialize, Deserialize)]
pub(super) enum News {
    Allowed(String),
    Denied(String),
    Began(String),
    Saved(String),
    Ended(String, EndOfEdit),
    /// The edit has ended after a layout was accepted, and before it was stored.
    Unstored(String),
    /// For one player only.
    Refused(EditError),
}

impl Signal for News {
    const NAME: &'static str = "town news";
}

/// Why an edit has ended with nothing saved.
#[derive(Clone, Copy, Debug, Serialize, Deserialize)]
pub(super) enum EndOfEdit {
    Cancelled,
    Left,
    DroppedOut,
    Denied,
    WalkedAway,
    OutOfTime,
}

/// Why something that a player wanted done with the town was not.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, thiserror::Error)]
pub enum EditError {
    #[error("Say which: /edit, /edit save, or /edit cancel.")]
    UnknownEdit,
    #[error("Say whom: /allow NAME, or /deny NAME.")]
    NameMissing,
    #[error("Only the town's owner says who may edit it.")]
    NotOwner,
    #[error("The town is yours, so you can always edit it.")]
    IsOwner,
    #[error("Nobody can edit the town while the host is away.")]
    FounderAway,
    #[error("Ask {} to let you edit the town, with /allow.", name(.0))]
    NotAllowed(String),
    #[error("Go to the hideout to edit the town.")]
    NotAtHome,
    #[error("You are editing already.")]
    EditingAlready,
    #[error("{} is editing the town. It has one editor at a time.", name(.0))]
    OtherEditor(String),
    #[error("You are not editing the town. Begin with /edit.")]
    NotEditing,
    #[error("A layout is being checked. Try again in a moment.")]
    BeingStored,
    #[error("That will not do: {0}.")]
    IllegalChange(Flaw),
    #[error("That layout was turned down: {0}.")]
    IllegalLayout(Flaw),
    #[error("The host's game has not confirmed your layout. Save it again.")]
    NotStored,
}

impl std::fmt::Display for News {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        match self {
            Self::Allowed(who) => write!(f, "{} may edit the town.", name(who)),
            Self::Denied(who) => write!(f, "{} may not edit the town.", name(who)),
            Self::Began(who) => write!(f, "{} is editing the town.", name(who)),
            Self::Saved(who) => write!(f, "{}'s layout of the town is saved.", name(who)),
            Self::Ended(who, end) => {
                let why = match end {
                    EndOfEdit::Cancelled => "stopped editing",
                    EndOfEdit::Left => "left while editing",
                    EndOfEdit::DroppedOut => "dropped out while editing",
                    EndOfEdit::Denied => "may no longer edit",
                    EndOfEdit::WalkedAway => "walked away while editing",
                    EndOfEdit::OutOfTime => "ran out of time to edit",
                };
                write!(f, "{} {why}. The town is as it was.", name(who))
            }
            Self::Unstored(who) => {
                write!(f, "{}'s layout is in use, but the host's game has not confirmed that it is stored.", name(who))
            }
            Self::Refused(error) => error.fmt(f),
        }
    }
}

/// It is another game's text.
fn name(sent: &str) -> String {
    plain(sent).chars().take(coop_client::Name::MAX_CHARACTERS).collect()
}
