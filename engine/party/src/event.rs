//! What happened, for people and for scripts.

#![warn(missing_docs, clippy::exhaustive_enums, clippy::exhaustive_structs)]

use serde::{Deserialize, Serialize};

use crate::state::State;

/// The damage that one player dealt in an encounter.
#[derive(Clone, Debug, PartialEq, Serialize)]
#[non_exhaustive]
pub struct Share {
    /// The player's name.
    pub name: String,
    /// In HP.
    pub damage: u64,
}

#[doc(hidden)]
impl Share {
    pub fn new(name: &str, damage: u64) -> Self {
        Self { name: name.into(), damage }
    }
}

/// To whom a line of chat in a realm went.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
#[non_exhaustive]
pub enum ChatChannel {
    /// All who are in the speaker's zone.
    Zone,
    /// The speaker's party.
    Party,
    /// One player.
    Whisper,
}

/// Something that happened. It prints as a sentence, and serialises to the JSON lines of `--json`.
#[derive(Clone, Debug, PartialEq, Serialize)]
#[serde(tag = "event", rename_all = "snake_case")]
#[non_exhaustive]
pub enum Event {
    /// This player has a code to give.
    #[non_exhaustive]
    Invite {
        /// What friends paste. It lets anyone in.
        code: String,
    },
    /// This player entered a party, as its host or as a guest, or is back in it after a lost link.
    Joined,
    /// This player is in a realm, or is back in it after a lost link.
    #[non_exhaustive]
    LoggedIn {
        /// The account's.
        name: String,
        /// The game's few words for the character in play.
        character: String,
    },
    /// This player is solo again.
    #[non_exhaustive]
    Left {
        /// Why.
        message: String,
    },
    /// Joining or hosting failed.
    #[non_exhaustive]
    Refused {
        /// The cause and the remedy.
        message: String,
    },
    /// Another player is in the party. A newcomer gets one for each who was there.
    #[non_exhaustive]
    MemberJoined {
        /// The player's name.
        name: String,
    },
    /// Another player is no longer in it.
    #[non_exhaustive]
    MemberLeft {
        /// The player's name.
        name: String,
    },
    /// A player said something, perhaps this one.
    #[non_exhaustive]
    Chat {
        /// The player's name.
        name: String,
        /// One line, with no control characters.
        text: String,
        /// Only in a realm.
        #[serde(skip_serializing_if = "Option::is_none")]
        channel: Option<ChatChannel>,
    },
    /// In a realm: another player asks this one to join them.
    #[non_exhaustive]
    Invited {
        /// That player's name.
        name: String,
        /// To what: "party" or "duel".
        kind: &'static str,
    },
    /// In a realm: this player's duel begins.
    #[non_exhaustive]
    DuelStarted {
        /// The opponent's.
        name: String,
    },
    /// In a realm: the duel that this player fought or watched is over.
    #[non_exhaustive]
    DuelEnded {
        /// `None` for a draw, or if both have dropped out.
        winner: Option<String>,
    },
    /// In a realm: a player in this zone makes a gesture, perhaps this one.
    #[non_exhaustive]
    Emote {
        /// The player's name.
        name: String,
        /// What they do, such as "waves".
        action: &'static str,
    },
    /// `name` proposes a run.
    #[non_exhaustive]
    Proposal {
        /// The player's name.
        name: String,
        /// The name of the zone where it is played.
        zone: String,
        /// What it is called, for the player to read.
        title: String,
    },
    /// This player arrived somewhere.
    #[non_exhaustive]
    ZoneEntered {
        /// The zone's name.
        zone: String,
    },
    /// An enemy died in this game.
    #[non_exhaustive]
    EnemyDied {
        /// The same on every machine, and never used again.
        id: String,
    },
    /// A reward was stored in this player's profile.
    #[non_exhaustive]
    Reward {
        /// Never used again.
        id: String,
    },
    /// A player is down.
    #[non_exhaustive]
    KnockedOut {
        /// The player's name.
        name: String,
    },
    /// A player is up again.
    #[non_exhaustive]
    Revived {
        /// The player's name.
        name: String,
    },
    /// The fight in this zone is won.
    #[non_exhaustive]
    EncounterCleared {
        /// Who dealt what.
        damage: Vec<Share>,
    },
    /// Everyone in this zone is down.
    Wiped,
    /// The fight in this zone waits for `name`.
    #[non_exhaustive]
    Paused {
        /// The player's name.
        name: String,
    },
    /// The pause is over.
    Resumed,
    /// The leader's cutscene began.
    SceneStarted,
    /// It is over.
    SceneEnded,
    /// This game has disagreed with its zone's owner for more than a moment.
    #[non_exhaustive]
    Desync {
        /// What differs.
        message: String,
    },
    /// Something that the player should know.
    #[non_exhaustive]
    Notice {
        /// For the player to read.
        message: String,
    },
    /// A link code or a recovery phrase. Show it, and never log it.
    #[non_exhaustive]
    Secret {
        /// For the player to read.
        message: String,
    },
    /// A command was rejected, a chat line did not arrive, or something could not be stored.
    #[non_exhaustive]
    Error {
        /// Why.
        message: String,
    },
    /// A report was written.
    #[non_exhaustive]
    Report {
        /// The path of its zip file.
        path: String,
    },
    /// The answer to `/state`.
    State(Box<State>),
    /// One of the game's own.
    #[serde(untagged)]
    Game(Announcement),
}

/// An event that a game defines. It goes to the player and to scripts as the engine's own do.
#[derive(Clone, Debug, PartialEq, Serialize)]
pub struct Announcement {
    event: &'static str,
    #[serde(flatten)]
    fields: serde_json::Map<String, serde_json::Value>,
    #[serde(skip)]
    text: String,
}

impl Announcement {
    /// Scripts know it by `name`, and the player reads `text`.
    pub fn new(name: &'static str, text: &str) -> Self {
        Self { event: name, fields: serde_json::Map::new(), text: coop_wire::plain(text) }
    }

    /// The same with one more field for scripts.
    pub fn with(mut self, field: &str, value: impl Into<serde_json::Value>) -> Self {
        self.fields.insert(field.into(), value.into());
        self
    }

    /// As it was given to [`Self::new`].
    pub fn name(&self) -> &'static str {
        self.event
    }

    /// One of those that [`Self::with`] has added.
    pub fn field(&self, field: &str) -> Option<&serde_json::Value> {
        self.fields.get(field)
    }
}

impl Event {
    /// Whether it is one of those that come with every kill, which are too many to show to a player.
    pub fn is_for_scripts(&self) -> bool {
        matches!(self, Self::EnemyDied { .. } | Self::Reward { .. })
    }
}

/// The session makes these, from outside this crate.
#[doc(hidden)]
impl Event {
    pub fn invite(code: impl Into<String>) -> Self {
        Self::Invite { code: code.into() }
    }

    pub fn left(message: impl ToString) -> Self {
        Self::Left { message: message.to_string() }
    }

    pub fn refused(message: impl ToString) -> Self {
        Self::Refused { message: message.to_string() }
    }

    pub fn notice(message: impl ToString) -> Self {
        Self::Notice { message: message.to_string() }
    }

    pub fn error(message: impl ToString) -> Self {
        Self::Error { message: message.to_string() }
    }

    pub fn secret(message: impl ToString) -> Self {
        Self::Secret { message: message.to_string() }
    }

    pub fn logged_in(name: &str, character: &str) -> Self {
        Self::LoggedIn { name: name.into(), character: character.into() }
    }

    pub fn realm_chat(channel: ChatChannel, name: &str, text: &str) -> Self {
        Self::Chat { name: name.into(), text: text.into(), channel: Some(channel) }
    }

    pub fn invited(name: &str, kind: &'static str) -> Self {
        Self::Invited { name: name.into(), kind }
    }

    pub fn duel_started(opponent: &str) -> Self {
        Self::DuelStarted { name: opponent.into() }
    }

    pub fn duel_ended(winner: Option<&str>) -> Self {
        Self::DuelEnded { winner: winner.map(Into::into) }
    }

    pub fn emote(name: &str, action: &'static str) -> Self {
        Self::Emote { name: name.into(), action }
    }

    pub fn membership(name: &str, has_joined: bool) -> Self {
        let name = name.into();
        if has_joined { Self::MemberJoined { name } } else { Self::MemberLeft { name } }
    }

    pub fn proposal(name: &str, zone: String, title: &str) -> Self {
        Self::Proposal { name: name.into(), zone, title: title.into() }
    }

    pub fn enemy_died(id: String) -> Self {
        Self::EnemyDied { id }
    }

    pub fn reward(id: impl ToString) -> Self {
        Self::Reward { id: id.to_string() }
    }

    pub fn fall(name: &str, is_down: bool) -> Self {
        let name = name.into();
        if is_down { Self::KnockedOut { name } } else { Self::Revived { name } }
    }

    pub fn encounter_cleared(damage: Vec<Share>) -> Self {
        Self::EncounterCleared { damage }
    }

    pub fn desync(message: String) -> Self {
        Self::Desync { message }
    }

    pub fn zone_entered(zone: String) -> Self {
        Self::ZoneEntered { zone }
    }

    pub fn report(path: impl Into<String>) -> Self {
        Self::Report { path: path.into() }
    }
}

impl std::fmt::Display for Event {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        match self {
            Self::Invite { code } => write!(f, "Send your friends this code: {code}"),
            Self::Joined => write!(f, "You are in the party."),
            Self::MemberJoined { name } => write!(f, "{name} is in the party."),
            Self::MemberLeft { name } => write!(f, "{name} left the party."),
            Self::LoggedIn { name, character } => write!(f, "You are in the realm as {name}, and play {character}."),
            Self::Chat { name, text, channel: Some(ChatChannel::Whisper) } => write!(f, "{name} whispers: {text}"),
            Self::Chat { name, text, channel: Some(ChatChannel::Party) } => write!(f, "{name}, to the party: {text}"),
            Self::DuelStarted { name } => write!(f, "Your duel with {name} begins."),
            Self::DuelEnded { winner: Some(name) } => write!(f, "{name} has won the duel."),
            Self::DuelEnded { winner: None } => f.write_str("The duel has ended with no winner."),
            Self::Invited { name, kind: "duel" } => write!(f, "{name} challenges you to a duel."),
            Self::Invited { name, .. } => write!(f, "{name} invites you to their party."),
            Self::Emote { name, action } => write!(f, "{name} {action}."),
            Self::Chat { name, text, .. } => write!(f, "{name}: {text}"),
            Self::Proposal { name, title, .. } => write!(f, "{name} proposes: {title}."),
            Self::ZoneEntered { zone } => write!(f, "Entered: {zone}."),
            Self::EnemyDied { id } => write!(f, "Enemy {id} died."),
            Self::Reward { id } => write!(f, "Reward {id} is stored."),
            Self::KnockedOut { name } => write!(f, "{name} is down."),
            Self::Revived { name } => write!(f, "{name} is up again."),
            Self::EncounterCleared { damage } => {
                write!(f, "Encounter cleared.")?;
                for share in damage {
                    write!(f, " {} dealt {}.", share.name, share.damage)?;
                }
                Ok(())
            }
            Self::Wiped => write!(f, "Everyone is down."),
            Self::Paused { name } => write!(f, "Paused by {name}."),
            Self::Report { path } => write!(f, "The report is in {path}"),
            Self::Resumed => write!(f, "The pause is over."),
            Self::SceneStarted => write!(f, "A scene begins. Ask to skip it with /skip."),
            Self::SceneEnded => write!(f, "The scene is over."),
            Self::Desync { message } => write!(f, "Out of step: {message}"),
            Self::Left { message }
            | Self::Refused { message }
            | Self::Notice { message }
            | Self::Secret { message }
            | Self::Error { message } => f.write_str(message),
            Self::State(state) => {
                write!(f, "Enemies here: {}.", state.enemies.len())?;
                for member in &state.members {
                    write!(f, " {}: {}, {}/{} HP.", member.name, member.zone, member.hp, member.max_hp)?;
                }
                Ok(())
            }
            Self::Game(announcement) => f.write_str(&announcement.text),
        }
    }
}
