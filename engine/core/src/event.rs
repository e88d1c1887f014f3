//! What happened, for people and for scripts.

use serde::Serialize;

use crate::seam::State;

/// The damage that one player dealt in an encounter.
#[derive(Clone, Debug, PartialEq, Serialize)]
pub struct Share {
    pub name: String,
    pub damage: u64,
}

/// Serialises to the JSON lines of `--json`. Ids are the same on every machine.
#[derive(Clone, Debug, PartialEq, Serialize)]
#[serde(tag = "event", rename_all = "snake_case")]
#[non_exhaustive]
pub enum Event {
    /// Hosting began.
    Invite {
        code: String,
    },
    /// This player entered a party, as its host or as a guest, or is back in it after a lost link.
    Joined,
    /// This player is solo again.
    Left {
        message: String,
    },
    /// Joining or hosting failed.
    Refused {
        message: String,
    },
    MemberJoined {
        name: String,
    },
    MemberLeft {
        name: String,
    },
    Chat {
        name: String,
        text: String,
    },
    /// `name` proposes a run.
    Proposal {
        name: String,
        run: String,
    },
    /// `name` points at a spot.
    Ping {
        name: String,
        zone: String,
        position: [f32; 3],
    },
    ZoneEntered {
        zone: String,
    },
    /// An enemy died in this game.
    EnemyDied {
        id: String,
    },
    /// A reward was stored in this player's profile.
    Reward {
        id: String,
    },
    KnockedOut {
        name: String,
    },
    Revived {
        name: String,
    },
    EncounterCleared {
        damage: Vec<Share>,
    },
    Wiped,
    /// The fight in this zone waits for `name`.
    Paused {
        name: String,
    },
    Resumed,
    /// The leader's cutscene began.
    SceneStarted,
    SceneEnded,
    /// This game has disagreed with its zone's owner for more than a moment.
    Desync {
        message: String,
    },
    /// Something that the player should know.
    Notice {
        message: String,
    },
    /// A command was rejected.
    Error {
        message: String,
    },
    /// A report was written.
    Report {
        path: String,
    },
    /// The answer to `/state`.
    State(Box<State>),
}

impl std::fmt::Display for Event {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        match self {
            Self::Invite { code } => write!(f, "Send your friends this code: {code}"),
            Self::Joined => write!(f, "You are in the party."),
            Self::MemberJoined { name } => write!(f, "{name} is in the party."),
            Self::MemberLeft { name } => write!(f, "{name} left the party."),
            Self::Chat { name, text } => write!(f, "{name}: {text}"),
            Self::Proposal { name, run } => write!(f, "{name} proposes: {run}."),
            Self::Ping { name, zone, .. } => write!(f, "{name} points at a spot in the {zone}."),
            Self::ZoneEntered { zone } => write!(f, "Entered the {zone}."),
            Self::EnemyDied { id } => write!(f, "Enemy {id} died."),
            Self::Reward { id } => write!(f, "Reward {id} is stored."),
            Self::KnockedOut { name } => write!(f, "{name} is down."),
            Self::Revived { name } => write!(f, "{name} is up again."),
            Self::EncounterCleared { damage } => {
                write!(f, "Encounter cleared.")?;
                damage.iter().try_for_each(|share| write!(f, " {} dealt {}.", share.name, share.damage))
            }
            Self::Wiped => write!(f, "Everyone is down."),
            Self::Paused { name } => write!(f, "Paused by {name}."),
            Self::Report { path } => write!(f, "The report is in {path}"),
            Self::Resumed => write!(f, "The pause is over."),
            Self::SceneStarted => write!(f, "A scene begins. Ask to skip it with /skip."),
            Self::SceneEnded => write!(f, "The scene is over."),
            Self::Desync { message } => write!(f, "Out of step: {message}"),
            Self::Left { message } | Self::Refused { message } | Self::Notice { message } | Self::Error { message } => {
                f.write_str(message)
            }
            Self::State(state) => {
                write!(f, "{} is in the {} with {} enemies.", state.name, state.zone, state.enemies.len())?;
                state
                    .members
                    .iter()
                    .try_for_each(|it| write!(f, " {}: {}, {}/{} HP.", it.name, it.zone, it.hp, it.max_hp))
            }
        }
    }
}
