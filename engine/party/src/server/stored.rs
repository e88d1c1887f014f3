//! What a server keeps of one party on its disk.

use std::fmt;

use coop_wire::{PROTOCOL, PlayerKey, hex};
use serde::{Deserialize, Serialize};

use crate::identity::{GameIdentity, GameName};
use crate::ids::PartySecret;
use crate::message::GameSettings;
use crate::record::{LiveState, Rules};
use crate::stored::StoredParty;

/// For how many seconds a server has run, over all its starts. Unlike the date, it cannot leap ahead.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
pub(super) struct Uptime(pub(super) u64);

/// What an operator calls a party. It gives nothing of its secret away.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub struct PartyId(u32);

impl fmt::Display for PartyId {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{:08x}", self.0)
    }
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct StoredServerParty {
    pub(super) secret: PartySecret,
    /// The server opened it by itself, for whoever came first.
    pub(super) is_first: bool,
    pub(super) founder: Option<PlayerKey>,
    pub(super) game: Option<GameName>,
    /// The founder's, from their last visit.
    pub(super) rules: Rules,
    /// When it was last played. Version 1 had a date instead, which is not read.
    #[serde(default)]
    pub(super) idle_since: Uptime,
    /// Out of date while the party's hub runs. The hub has the current copy.
    pub(super) party: StoredParty,
    /// The protocol number and a [`Moment`], encoded with postcard. A server of another protocol ignores it, and starts
    /// the party without its live state.
    #[serde(with = "hex")]
    moment: Vec<u8>,
}

/// All that it takes to start a party's hub as it was.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub(super) struct Moment {
    pub(super) identity: GameIdentity,
    pub(super) settings: GameSettings,
    pub(super) state: LiveState,
}

impl StoredServerParty {
    pub(super) fn new(secret: PartySecret, founder: Option<PlayerKey>, idle_since: Uptime) -> Self {
        Self {
            secret,
            is_first: founder.is_none(),
            founder,
            game: None,
            rules: Rules::default(),
            idle_since,
            party: StoredParty::default(),
            moment: Vec::new(),
        }
    }

    pub fn id(&self) -> PartyId {
        PartyId(self.secret.derive_number(b"id"))
    }

    pub(super) fn moment(&self) -> Option<Moment> {
        match postcard::take_from_bytes(&self.moment) {
            Ok((PROTOCOL, rest)) => postcard::from_bytes(rest).ok(),
            _ => None,
        }
    }

    pub(super) fn set_moment(&mut self, moment: &Moment) {
        self.moment = postcard::to_stdvec(&(PROTOCOL, moment)).expect("it holds nothing that postcard cannot write");
    }
}
