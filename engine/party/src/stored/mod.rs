//! What a party must remember for good: who is of it, who may come in, and what it owes.
//!
//! Every member of a player's party keeps a copy on disk. Copies drift apart whenever the party is split, or someone
//! hosts alone. So no copy ever replaces another: they are [`MergeSet`]s, and exchange [`PartyChange`]s.

mod editor;
mod parties;
#[cfg(test)]
mod tests;
mod version_1;

use std::collections::BTreeMap;

use coop_ledger::{Change, Debt, Debts, MergeSet};
use coop_wire::{Name, PlayerKey, hex};
pub(crate) use editor::PartyEditor;
pub use parties::Parties;
use serde::{Deserialize, Serialize};

use crate::ids::PartySecret;
use crate::reasons::Goodbye;

/// Of decisions, and of debts. It is several times what an honest hub ever holds.
const MAX_COPIED_CHANGES: usize = 1 << 18;

/// A party looks for this many of its members at most: those who changed last.
pub(crate) const MAX_CONTACTS: usize = 8;
pub(crate) const MAX_ADDRESS_BYTES: usize = 1024;

/// Where a player listens, in the transport's own words.
#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub struct Addresses(#[serde(with = "hex")] pub Vec<u8>);

#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Contact {
    pub key: PlayerKey,
    pub addresses: Addresses,
}

/// Where two copies disagree about a player, the later of these wins.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub(crate) enum Membership {
    /// They left on purpose or were removed, and are a newcomer again.
    Former,
    /// They had no seat when the code was replaced. They need the new one, unless they never stopped playing.
    Lapsed,
    /// They get in whatever the code and the lock.
    Current,
}

#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub(crate) struct Player {
    pub(crate) key: PlayerKey,
    pub(crate) name: Name,
    pub(crate) addresses: Addresses,
    pub(crate) membership: Membership,
    /// The term in which this was written.
    term: u32,
}

#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub(crate) enum Decision {
    Player(Player),
    Ban {
        key: PlayerKey,
        name: Name,
    },
    Lock,
    /// Lets a newcomer in. There are two if both sides of a split replaced the code, and none until one does.
    Code(PartySecret),
    /// Still names the party, for those who are of it.
    OldCode(PartySecret),
}

/// One step from one copy to another. Steps may be taken in any order and any number of times.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub(crate) enum PartyChange {
    Term(u32),
    Decision(Change<Decision>),
    Debt(Change<Debt>),
}

/// Someone who asks to be let in.
#[derive(Clone, Copy)]
pub(crate) struct Caller {
    pub(crate) key: PlayerKey,
    pub(crate) secret: PartySecret,
    /// They are the founder or hold a seat, which only the party's record shows.
    pub(crate) has_place: bool,
    /// They have been playing in this party all along, and are looking for its hub.
    pub(crate) resumes: bool,
}

/// One copy of what a party keeps between one hub and the next.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(try_from = "version_1::AnyParty")]
pub struct StoredParty {
    /// The highest that any hub is known to have had.
    term: u32,
    decisions: MergeSet<Decision>,
    debts: Debts,
}

impl StoredParty {
    pub fn debts(&self) -> &Debts {
        &self.debts
    }

    pub(crate) fn term(&self) -> u32 {
        self.term
    }

    pub(crate) fn differs_beyond_term(&self, other: &Self) -> bool {
        self.decisions != other.decisions || self.debts != other.debts
    }

    /// Takes another copy's change. False if it was no news.
    pub(crate) fn apply(&mut self, change: &PartyChange) -> bool {
        match change {
            PartyChange::Term(term) => {
                let is_later = *term > self.term;
                self.term = self.term.max(*term);
                is_later
            }
            PartyChange::Decision(change) => self.decisions.apply(change),
            PartyChange::Debt(change) => self.debts.apply(change),
        }
    }

    /// The same for a change from a hub. A dishonest hub cannot make the copy grow for ever.
    pub(crate) fn apply_from_hub(&mut self, change: &PartyChange) -> bool {
        let has_room = match change {
            PartyChange::Term(_) => true,
            PartyChange::Decision(_) => self.decisions.size() < MAX_COPIED_CHANGES,
            PartyChange::Debt(_) => self.debts.size() < MAX_COPIED_CHANGES,
        };
        has_room && self.apply(change)
    }

    /// All that an empty copy needs to become this one.
    pub(crate) fn changes(&self) -> impl Iterator<Item = PartyChange> {
        let decisions = self.decisions.changes().map(PartyChange::Decision);
        let debts = self.debts.changes().map(PartyChange::Debt);
        [PartyChange::Term(self.term)].into_iter().chain(decisions).chain(debts)
    }

    /// Whether `caller` may enter the party whose first secret is `id`.
    pub(crate) fn judge(&self, id: PartySecret, caller: Caller) -> Result<(), Goodbye> {
        if !self.answers_to(id, caller.secret) {
            return Err(Goodbye::WrongSecret);
        }
        if self.is_banned(caller.key) {
            return Err(Goodbye::Banned);
        }
        if self.belongs(caller) {
            return Ok(());
        }
        if !self.codes(id).any(|code| code.matches(caller.secret)) {
            return Err(Goodbye::OldCode);
        }
        if self.is_locked() && self.membership(caller.key) == Membership::Former {
            return Err(Goodbye::Locked);
        }
        Ok(())
    }

    /// Only those whom nothing but a lock would keep out may know how many are playing.
    pub(crate) fn tells_headcount(&self, id: PartySecret, key: PlayerKey, secret: PartySecret) -> bool {
        let caller = Caller { key, secret, resumes: false, has_place: false };
        matches!(self.judge(id, caller), Ok(()) | Err(Goodbye::Locked))
    }

    /// Whether `caller` needs no current code.
    pub(crate) fn belongs(&self, caller: Caller) -> bool {
        match self.membership(caller.key) {
            Membership::Current => true,
            Membership::Lapsed => caller.has_place || caller.resumes,
            Membership::Former => caller.has_place,
        }
    }

    /// Whether `secret` is or was a code of the party whose first secret is `id`.
    pub(crate) fn answers_to(&self, id: PartySecret, secret: PartySecret) -> bool {
        let is_it = |decision: &Decision| match decision {
            Decision::Code(code) | Decision::OldCode(code) => code.matches(secret),
            _ => false,
        };
        id.matches(secret) || self.decisions.values().any(is_it)
    }

    /// The code to give to friends.
    pub(crate) fn code(&self, id: PartySecret) -> PartySecret {
        self.codes(id).next().unwrap_or(id)
    }

    pub(crate) fn is_locked(&self) -> bool {
        self.decisions.values().any(|decision| *decision == Decision::Lock)
    }

    pub(crate) fn is_banned(&self, player: PlayerKey) -> bool {
        self.decisions.values().any(|decision| matches!(decision, Decision::Ban { key, .. } if *key == player))
    }

    /// The entries that ban `player`, for them to check against their own copy.
    pub(crate) fn bans_of(&self, player: PlayerKey) -> Vec<PartyChange> {
        let is_theirs = |change: &Change<Decision>| match change {
            Change::Add { value: Decision::Ban { key, .. }, .. } => *key == player,
            _ => false,
        };
        self.decisions.changes().filter(is_theirs).map(PartyChange::Decision).collect()
    }

    /// With the name that each had.
    pub(crate) fn bans(&self) -> BTreeMap<PlayerKey, &Name> {
        let bans = self.decisions.values().filter_map(|decision| match decision {
            Decision::Ban { key, name } => Some((*key, name)),
            _ => None,
        });
        bans.collect()
    }

    pub(crate) fn player(&self, key: PlayerKey) -> Option<&Player> {
        let entries = self.player_entries().filter(|player| player.key == key);
        entries.max_by_key(|player| (player.membership, player.term))
    }

    /// Everyone who has lately been in the party, once each.
    pub(crate) fn players(&self) -> Vec<&Player> {
        let mut players = Vec::from_iter(self.player_entries());
        players.sort_by_key(|player| (player.key, player.membership, player.term));
        players.reverse();
        players.dedup_by_key(|player| player.key);
        players
    }

    /// Those who may be running a hub of the party, or know of one.
    pub(crate) fn contacts(&self) -> Vec<Contact> {
        let mut players = self.players();
        players.retain(|player| player.membership != Membership::Former && !self.is_banned(player.key));
        players.sort_by_key(|player| std::cmp::Reverse(player.term));
        players.truncate(MAX_CONTACTS);
        players.into_iter().map(|player| Contact { key: player.key, addresses: player.addresses.clone() }).collect()
    }

    fn membership(&self, key: PlayerKey) -> Membership {
        self.player(key).map_or(Membership::Former, |player| player.membership)
    }

    fn player_entries(&self) -> impl Iterator<Item = &Player> {
        self.decisions.values().filter_map(|decision| match decision {
            Decision::Player(player) => Some(player),
            _ => None,
        })
    }

    /// Those that let a newcomer in.
    fn codes(&self, id: PartySecret) -> impl Iterator<Item = PartySecret> {
        let is_first = self.new_codes().next().is_none();
        self.new_codes().chain(is_first.then_some(id))
    }

    fn new_codes(&self) -> impl Iterator<Item = PartySecret> {
        self.decisions.values().filter_map(|decision| match decision {
            Decision::Code(code) => Some(*code),
            _ => None,
        })
    }
}
