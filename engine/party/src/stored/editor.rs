//! Changing one copy of a stored party, and keeping the changes for the other copies.

use std::collections::BTreeSet;

use coop_ledger::{Change, Debt, IdSource, RewardId};
use coop_wire::{Name, PlayerKey};

use super::{Addresses, Decision, MAX_ADDRESS_BYTES, Membership, PartyChange, Player, StoredParty};
use crate::ids::PartySecret;

/// Beyond this many, a player who has no seat is forgotten: first those who left, and of those the earliest.
const MAX_PLAYERS: usize = 64;
/// Each side of a split may have written one.
const MAX_ENTRIES_OF_A_PLAYER: usize = 8;
/// Beyond this many, an old code is no longer recognised.
const MAX_OLD_CODES: usize = 64;
/// Bounds what members can make a hub remember. Years of daily play come to a few thousand.
const MAX_DECISIONS: usize = 16_384;

pub(crate) struct PartyEditor {
    party: StoredParty,
    decision_ids: IdSource,
    debt_ids: IdSource,
    changes: Vec<PartyChange>,
}

impl PartyEditor {
    /// `seed` must differ from that of every other editor.
    pub(crate) fn new(party: StoredParty, seed: PartySecret) -> Self {
        Self { party, decision_ids: IdSource::new(&seed.0), debt_ids: IdSource::new(&seed.0), changes: Vec::new() }
    }

    pub(crate) fn party(&self) -> &StoredParty {
        &self.party
    }

    pub(crate) fn into_party(self) -> StoredParty {
        self.party
    }

    /// Those since this was last called.
    pub(crate) fn take_changes(&mut self) -> Vec<PartyChange> {
        std::mem::take(&mut self.changes)
    }

    /// Takes a change from a member's copy, as far as a member is believed. False if nothing came of it.
    pub(crate) fn take_from_member(&mut self, change: &PartyChange) -> bool {
        let is_believed = match change {
            // A hub must outlast a later term, not share it.
            PartyChange::Term(_) => false,
            PartyChange::Decision(Change::Add { value: Decision::Player(player), .. })
                if player.addresses.0.len() > MAX_ADDRESS_BYTES || self.has_enough_entries(player.key) =>
            {
                false
            }
            PartyChange::Decision(_) => self.party.decisions.size() < MAX_DECISIONS,
            PartyChange::Debt(Change::Add { value: debt, .. }) => {
                debt.reward.is_genuine(debt.recipient) && self.party.debts.has_room_for(debt.recipient)
            }
            // Only its recipient can say that a debt is paid. Delivering it once more does no harm.
            PartyChange::Debt(Change::Remove { .. }) => false,
        };
        let is_news = is_believed && self.party.apply(change);
        if is_news {
            self.changes.push(change.clone());
        }
        is_news
    }

    /// Makes the term later than `other`.
    pub(crate) fn outlast(&mut self, other: u32) {
        self.party.term = self.party.term.max(other.saturating_add(1));
        self.changes.push(PartyChange::Term(self.party.term));
    }

    /// Notes that a player has a seat. With no `addresses`, the last known stay.
    pub(crate) fn admit(&mut self, key: PlayerKey, name: &Name, addresses: Option<Addresses>) {
        let known = self.party.player(key);
        let addresses = addresses
            .filter(|addresses| addresses.0.len() <= MAX_ADDRESS_BYTES)
            .or_else(|| known.map(|player| player.addresses.clone()))
            .unwrap_or_default();
        let is_same = known.is_some_and(|player| {
            player.membership == Membership::Current && player.name == *name && player.addresses == addresses
        });
        if !is_same {
            let term = self.party.term;
            self.put_player(Player { key, name: name.clone(), addresses, membership: Membership::Current, term });
        }
    }

    /// Notes that a player has left on purpose, or was removed. Nobody needs their addresses any more.
    pub(crate) fn dismiss(&mut self, key: PlayerKey) {
        if let Some(player) = self.party.player(key).filter(|player| player.membership != Membership::Former) {
            let name = player.name.clone();
            let term = self.party.term;
            self.put_player(Player {
                key,
                name,
                addresses: Addresses::default(),
                membership: Membership::Former,
                term,
            });
        }
    }

    /// Keeps the list of players within its limit.
    pub(crate) fn prune_players(&mut self, has_place: impl Fn(PlayerKey) -> bool) {
        let mut players = self.party.players();
        let excess = players.len().saturating_sub(MAX_PLAYERS);
        players.retain(|player| !has_place(player.key));
        players.sort_by_key(|player| (player.membership, player.term));
        let forgotten = BTreeSet::from_iter(players.iter().take(excess).map(|player| player.key));
        self.remove(|decision| matches!(decision, Decision::Player(player) if forgotten.contains(&player.key)));
    }

    pub(crate) fn ban(&mut self, key: PlayerKey, name: Name) {
        self.dismiss(key);
        self.add(Decision::Ban { key, name });
    }

    /// Lifts a ban. The player is a newcomer again, whatever a copy that never knew of the ban says of them.
    pub(crate) fn pardon(&mut self, key: PlayerKey) {
        self.dismiss(key);
        self.unban(key);
    }

    pub(crate) fn unban(&mut self, player: PlayerKey) {
        self.remove(|decision| matches!(decision, Decision::Ban { key, .. } if *key == player));
    }

    pub(crate) fn set_locked(&mut self, locked: bool) {
        // A lock that is made again is a new decision, which an unlock on the other side of a split does not lift.
        self.remove(|decision| *decision == Decision::Lock);
        if locked {
            self.add(Decision::Lock);
        }
    }

    /// From now on only `code` lets in a player who has no place.
    pub(crate) fn replace_code(&mut self, code: PartySecret, has_place: impl Fn(PlayerKey) -> bool) {
        let replaced = Vec::from_iter(self.party.new_codes());
        self.remove(|decision| matches!(decision, Decision::Code(_)));
        self.add(Decision::Code(code));

        let old_codes = self.party.decisions.values().filter(|decision| matches!(decision, Decision::OldCode(_)));
        let excess = (old_codes.clone().count() + replaced.len()).saturating_sub(MAX_OLD_CODES);
        let forgotten = Vec::from_iter(old_codes.take(excess).cloned());
        self.remove(|decision| forgotten.contains(decision));
        for code in replaced {
            self.add(Decision::OldCode(code));
        }

        let mut seatless = self.party.players();
        seatless.retain(|player| player.membership == Membership::Current && !has_place(player.key));
        for player in Vec::from_iter(seatless.into_iter().cloned()) {
            self.put_player(Player { membership: Membership::Lapsed, ..player });
        }
    }

    pub(crate) fn owe(&mut self, debt: Debt) {
        let change = self.party.debts.owe(&mut self.debt_ids, debt);
        self.changes.extend(change.map(PartyChange::Debt));
    }

    pub(crate) fn settle(&mut self, recipient: PlayerKey, stored: &BTreeSet<RewardId>) {
        let changes = self.party.debts.settle(recipient, stored);
        self.changes.extend(changes.into_iter().map(PartyChange::Debt));
    }

    fn has_enough_entries(&self, key: PlayerKey) -> bool {
        self.party.player_entries().filter(|player| player.key == key).count() >= MAX_ENTRIES_OF_A_PLAYER
    }

    fn put_player(&mut self, player: Player) {
        self.remove(|decision| matches!(decision, Decision::Player(old) if old.key == player.key));
        self.add(Decision::Player(player));
    }

    fn add(&mut self, decision: Decision) {
        let change = self.party.decisions.add(&mut self.decision_ids, decision);
        self.changes.push(PartyChange::Decision(change));
    }

    fn remove(&mut self, which: impl Fn(&Decision) -> bool) {
        let changes = self.party.decisions.remove(which);
        self.changes.extend(changes.into_iter().map(PartyChange::Decision));
    }
}
