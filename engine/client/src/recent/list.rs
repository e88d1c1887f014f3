//! The parties and realms that the player has lately been in, as they are stored.

use coop_party::{Contact, Name, PartySecret, PlayerKey};
use serde::{Deserialize, Serialize};

const MAX_ENTRIES: usize = 6;
/// Of names, and of contacts.
const MAX_EACH: usize = 8;

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub(crate) struct RecentList {
    /// The latest first.
    pub(super) list: Vec<Entry>,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub(crate) struct Entry {
    pub(crate) kind: Kind,
    /// The party's first code, or the realm's.
    pub(crate) id: PartySecret,
    pub(crate) code: PartySecret,
    /// The players, the server or the nodes to ask. All of them have known `code`.
    pub(crate) contacts: Vec<Contact>,
    /// Whom the player was with there, the latest first.
    pub(crate) names: Vec<Name>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub(crate) enum Kind {
    Party,
    Realm,
}

impl RecentList {
    /// Makes `seen` the latest, with what was known of it before.
    pub(super) fn note(&mut self, mut seen: Entry, banned: &[(PlayerKey, Name)]) {
        if let Some(place) = self.list.iter().position(|entry| entry.id == seen.id) {
            let before = self.list.remove(place);
            // A code is replaced to keep somebody out, and asking them would tell them the new one.
            if before.code == seen.code {
                append_missing(&mut seen.contacts, before.contacts, |contact| contact.key);
            }
            append_missing(&mut seen.names, before.names, Name::clone);
        }
        // Asking them would tell them where the player is, and when.
        seen.contacts.retain(|contact| banned.iter().all(|(key, _)| *key != contact.key));
        seen.names.retain(|name| banned.iter().all(|(_, theirs)| theirs != name));
        // A party of one needs no way back.
        if !seen.contacts.is_empty() {
            self.list.insert(0, seen);
            self.list.truncate(MAX_ENTRIES);
        }
    }
}

fn append_missing<T, Id: PartialEq>(newer: &mut Vec<T>, older: Vec<T>, id: impl Fn(&T) -> Id) {
    for item in older {
        if newer.iter().all(|known| id(known) != id(&item)) {
            newer.push(item);
        }
    }
    newer.truncate(MAX_EACH);
}

#[cfg(test)]
mod tests {
    use coop_party::Addresses;

    use super::*;

    fn party(id: u8, code: u8, players: &[u8]) -> Entry {
        let contact = |&player| Contact { key: PlayerKey([player; 32]), addresses: Addresses::default() };
        Entry {
            kind: Kind::Party,
            id: PartySecret([id; 12]),
            code: PartySecret([code; 12]),
            contacts: players.iter().map(contact).collect(),
            names: players.iter().map(|player| Name::shortened(&format!("Player {player}"))).collect(),
        }
    }

    #[test]
    fn those_who_have_left_are_remembered_after_those_who_are_there() {
        let mut recent = RecentList::default();
        for seen in [party(1, 1, &[5, 6]), party(2, 2, &[9]), party(1, 1, &[6, 7])] {
            recent.note(seen, &[]);
        }
        assert_eq!(recent.list, [party(1, 1, &[6, 7, 5]), party(2, 2, &[9])]);
    }

    #[test]
    fn a_new_code_is_never_sent_to_one_who_had_only_the_old_one() {
        let mut recent = RecentList::default();
        recent.note(party(1, 1, &[5, 6]), &[]);
        recent.note(party(1, 2, &[6]), &[]);
        assert_eq!(recent.list[0].contacts, party(1, 2, &[6]).contacts);
    }

    #[test]
    fn a_banned_player_is_forgotten_and_so_is_a_party_of_nobody_else() {
        let ban = |player| (PlayerKey([player; 32]), Name::shortened(&format!("Player {player}")));
        let mut recent = RecentList::default();
        recent.note(party(1, 1, &[5, 6]), &[]);
        recent.note(party(1, 1, &[]), &[ban(5)]);
        assert_eq!(recent.list, [party(1, 1, &[6])]);
        recent.note(party(1, 1, &[]), &[ban(5), ban(6)]);
        assert_eq!(recent.list, []);
    }

    #[test]
    fn the_oldest_of_seven_is_forgotten() {
        let mut recent = RecentList::default();
        for id in 1..=7 {
            recent.note(party(id, id, &[5]), &[]);
        }
        assert_eq!(Vec::from_iter(recent.list.iter().map(|entry| entry.id.0[0])), [7, 6, 5, 4, 3, 2]);
    }
}
