//! One player's copies of the parties that they have been in.

use std::sync::Arc;

use serde::{Deserialize, Serialize};

use super::{Contact, StoredParty};
use crate::ids::PartySecret;

/// Beyond this many, a party is forgotten unless it has something that may exist nowhere else.
const MAX_PARTIES: usize = 8;

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Parties {
    /// The latest first.
    list: Vec<Entry>,
    /// The party that the player was in, with others, when this was written.
    pub(crate) current: Option<PartySecret>,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
struct Entry {
    /// The party's first.
    secret: PartySecret,
    /// The server that it is on. That has the only copy which counts, so `party` is then not kept up.
    #[serde(default)]
    server: Option<Contact>,
    /// Shared, so that handing the list to the disk copies no party.
    party: Arc<StoredParty>,
}

impl Parties {
    pub fn get(&self, id: PartySecret) -> Option<&StoredParty> {
        self.entry(id).map(|entry| &*entry.party)
    }

    /// The party that this player was in when their last process crashed or was killed.
    pub fn interrupted(&self) -> Option<PartySecret> {
        self.current
    }

    /// The party is added if it is new, and becomes the latest. The player's `own` never makes room for it.
    pub fn edit(&mut self, id: PartySecret, own: PartySecret) -> &mut StoredParty {
        Arc::make_mut(&mut self.touch(id, own).party)
    }

    pub(crate) fn set_server(&mut self, id: PartySecret, own: PartySecret, server: Contact) {
        self.touch(id, own).server = Some(server);
    }

    /// The first secret of the party of which `secret` is or was a code, and its copy.
    pub(crate) fn find(&self, secret: PartySecret) -> Option<(PartySecret, &StoredParty)> {
        let entry = self.list.iter().find(|entry| entry.party.answers_to(entry.secret, secret))?;
        Some((entry.secret, &entry.party))
    }

    /// Whom to ask where the party of this code is.
    pub(crate) fn contacts(&self, secret: PartySecret) -> Vec<Contact> {
        match self.find(secret).and_then(|(id, _)| self.entry(id)) {
            Some(Entry { server: Some(server), .. }) => vec![server.clone()],
            Some(entry) => entry.party.contacts(),
            None => Vec::new(),
        }
    }

    fn entry(&self, id: PartySecret) -> Option<&Entry> {
        self.list.iter().find(|entry| entry.secret == id)
    }

    fn touch(&mut self, id: PartySecret, own: PartySecret) -> &mut Entry {
        let entry = match self.list.iter().position(|entry| entry.secret == id) {
            Some(place) => self.list.remove(place),
            None => Entry { secret: id, server: None, party: Arc::default() },
        };
        let mut count = 1;
        self.list.retain(|entry| {
            count += 1;
            count <= MAX_PARTIES || entry.secret == own || entry.party.is_worth_keeping()
        });
        self.list.insert_mut(0, entry)
    }
}

impl StoredParty {
    /// Whether it owes anything, or has a ban, a lock or a new code.
    fn is_worth_keeping(&self) -> bool {
        let has_rulings = self.decisions.values().any(|decision| !matches!(decision, super::Decision::Player(_)));
        has_rulings || self.debts.iter().len() > 0
    }
}
