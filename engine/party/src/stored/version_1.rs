//! Reading a party as version 1 of `party.json` and of a server's files stored it.
//!
//! Each member converts their own copy. An entry's id derives from its content, so that they all make the same.

use coop_ledger::{Bounty, Change, ChestId, Debt, Debts, EntryId, Fee, MergeSet, Reward, RewardId};
use coop_wire::{Name, PlayerKey};
use serde::Deserialize;

use super::{Contact, Decision, Membership, Player, StoredParty};
use crate::ids::PartySecret;

/// The fields of both versions.
#[derive(Deserialize)]
pub(super) struct AnyParty {
    term: u32,
    decisions: Option<MergeSet<Decision>>,
    debts: Option<Debts>,
    owed: Option<Vec<OldDebt>>,
    contacts: Option<Vec<Contact>>,
    gate: Option<Gate>,
}

#[derive(Deserialize)]
struct OldDebt {
    recipient: PlayerKey,
    reward: OldReward,
}

#[derive(Deserialize)]
struct OldReward {
    id: RewardId,
    bounty: Bounty,
    chest: Option<ChestId>,
    quantity: u32,
    rarity: u32,
    bill: bool,
}

#[derive(Deserialize)]
struct Gate {
    code: Option<PartySecret>,
    locked: bool,
    banned: Vec<(PlayerKey, Name)>,
}

impl TryFrom<AnyParty> for StoredParty {
    type Error = &'static str;

    fn try_from(party: AnyParty) -> Result<Self, Self::Error> {
        match party {
            AnyParty { term, decisions: Some(decisions), debts: Some(debts), .. } => {
                Ok(Self { term, decisions, debts })
            }
            AnyParty { term, owed: Some(owed), contacts: Some(contacts), gate: Some(gate), .. } => {
                Ok(Self { term, decisions: convert_decisions(term, contacts, gate), debts: convert_debts(owed) })
            }
            _ => Err("a party lacks its decisions or its debts"),
        }
    }
}

impl StoredParty {
    /// Drops the decisions that were converted from version 1, except bans. Call it before this copy is sent to a hub.
    /// Version 1 did not note what was undone, so a stale copy would bring back an old code, a lock or a player who was
    /// removed. If they still hold, the hub has them too.
    ///
    /// Bans stay. One that comes back is easily lifted, and one that only this copy has would be lost.
    pub(crate) fn forget_converted(&mut self) {
        let decisions = self.decisions.values().filter(|decision| !matches!(decision, Decision::Ban { .. }));
        for id in Vec::from_iter(decisions.map(id_of)) {
            self.decisions.forget(id);
        }
    }
}

fn convert_decisions(term: u32, contacts: Vec<Contact>, gate: Gate) -> MergeSet<Decision> {
    let players = contacts.into_iter().map(|Contact { key, addresses }| {
        let name = Name::shortened(&key.short());
        Decision::Player(Player { key, name, addresses, membership: Membership::Current, term })
    });
    let bans = gate.banned.into_iter().map(|(key, name)| Decision::Ban { key, name });
    let code = gate.code.map(Decision::Code);
    let lock = gate.locked.then_some(Decision::Lock);

    let mut decisions = MergeSet::default();
    for value in players.chain(bans).chain(code).chain(lock) {
        decisions.apply(&Change::Add { id: id_of(&value), value });
    }
    decisions
}

fn convert_debts(owed: Vec<OldDebt>) -> Debts {
    let mut debts = Debts::default();
    for OldDebt { recipient, reward: old } in owed {
        let mut reward =
            if old.bill { Reward::bill(Fee::new(old.id, old.bounty), None) } else { Reward::new(old.id, old.bounty) };
        reward.chest = old.chest;
        reward.quantity = old.quantity;
        reward.rarity = old.rarity;
        let value = Debt { recipient, reward };
        debts.apply(&Change::Add { id: id_of(&value), value });
    }
    debts
}

fn id_of(value: &impl serde::Serialize) -> EntryId {
    EntryId::of_content(&postcard::to_stdvec(value).expect("an entry holds nothing that postcard cannot write"))
}
