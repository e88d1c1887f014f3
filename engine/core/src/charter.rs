//! What outlives a hub: the debts of a party, and where its members can be found. Every member keeps a copy on disk.

use serde::{Deserialize, Serialize};

use crate::blob::hex;
use crate::handshake::Refusal;
use crate::{Name, PartySecret, PlayerKey, Reward};

pub(crate) const MAX_CONTACTS: usize = 8;
pub(crate) const MAX_ADDRESS_BYTES: usize = 1024;
const MAX_PARTIES: usize = 8;

/// Where a player listens, in the transport's own words.
#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub struct Addresses(#[serde(with = "hex")] pub Vec<u8>);

#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Contact {
    pub key: PlayerKey,
    pub addresses: Addresses,
}

/// What a party keeps between one hub and the next.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct StoredParty {
    pub(crate) term: u32,
    pub(crate) owed: Vec<Debt>,
    /// Everyone who has been in it and has not left on purpose, the latest last.
    pub(crate) contacts: Vec<Contact>,
    pub(crate) gate: Gate,
}

/// Who gets into a party.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub(crate) struct Gate {
    /// The secret of its invite code, if that is no longer the party's first, by which its members know it.
    pub(crate) code: Option<PartySecret>,
    /// Only those who are of the party get in.
    pub(crate) locked: bool,
    pub(crate) banned: Vec<(PlayerKey, Name)>,
}

impl StoredParty {
    /// Whether this player may enter the party of `id` with `secret`: its code, or for one who is `known` its id too.
    pub(crate) fn judge(
        &self,
        id: PartySecret,
        key: PlayerKey,
        secret: PartySecret,
        known: bool,
    ) -> Result<(), Refusal> {
        let is_id = secret.matches(id);
        if !(secret.matches(self.gate.code.unwrap_or(id)) || (is_id && known)) {
            return Err(if is_id { Refusal::OldCode } else { Refusal::WrongSecret });
        }
        if self.gate.banned.iter().any(|&(banned, _)| banned == key) { Err(Refusal::Banned) } else { Ok(()) }
    }

    pub(crate) fn knows(&self, key: PlayerKey) -> bool {
        self.contacts.iter().any(|contact| contact.key == key)
    }
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub(crate) struct Debt {
    pub(crate) recipient: PlayerKey,
    pub(crate) reward: Reward,
}

/// The parties that one player has been in.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Parties {
    /// The latest first.
    list: Vec<Membership>,
    /// The party that the player was in, with others, when this was written.
    pub(crate) current: Option<PartySecret>,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
struct Membership {
    secret: PartySecret,
    party: StoredParty,
}

impl Parties {
    pub fn get(&self, secret: PartySecret) -> Option<&StoredParty> {
        self.list.iter().find(|it| it.secret == secret).map(|it| &it.party)
    }

    /// The party that the last run was in when it crashed or was killed.
    pub fn interrupted(&self) -> Option<PartySecret> {
        self.current
    }

    /// The oldest makes room, unless it is the player's `own`.
    pub fn put(&mut self, secret: PartySecret, party: StoredParty, own: PartySecret) {
        self.list.retain(|it| it.secret != secret);
        self.list.insert(0, Membership { secret, party });
        if let Some(oldest) =
            self.list.iter().rposition(|it| it.secret != own).filter(|_| self.list.len() > MAX_PARTIES)
        {
            self.list.remove(oldest);
        }
    }
}
