//! A realm's database in memory. It has accounts of one character each, their rewards, fees, parties and duels, and no more.

use std::collections::BTreeMap;
use std::sync::Arc;

use coop_party::seam::Price;
use coop_party::{PlayerKey, Reward};
use coop_realm::{
    Account, AccountId, Answer, Character, ChatLine, Contacts, Entry, Lease, LoginQuery, Name, Named, Paid, PartyId,
    Payment, Query, RealmGame, Refusal, Rejection, RewardCount, RunId, Slot, StoredParty,
};

struct Row {
    key: PlayerKey,
    name: Option<Name>,
    lease: i64,
    profile: String,
    rewards: Vec<Reward>,
    party: Option<PartyId>,
}

pub(super) struct Database {
    game: Arc<dyn RealmGame>,
    /// An account's id is its place here.
    rows: Vec<Row>,
    fees: BTreeMap<RunId, (AccountId, Price)>,
    /// The winner of each rated duel.
    pub(super) duels: Vec<Option<AccountId>>,
    pub(super) is_away: bool,
}

impl Database {
    pub(super) fn new(game: Arc<dyn RealmGame>) -> Self {
        Self { game, rows: Vec::new(), fees: BTreeMap::new(), duels: Vec::new(), is_away: false }
    }

    pub(super) fn add(&mut self, key: PlayerKey, profile: String) {
        self.rows.push(Row { key, name: None, lease: 0, profile, rewards: Vec::new(), party: None });
    }

    pub(super) fn profile(&self, index: usize) -> &str {
        &self.rows[index].profile
    }

    pub(super) fn rewards(&self, index: usize) -> &[Reward] {
        &self.rows[index].rewards
    }

    /// As at a server's start.
    pub(super) fn return_all_fees(&mut self) {
        for run in Vec::from_iter(self.fees.keys().copied()) {
            self.return_fee(run);
        }
    }

    pub(super) fn answer(&mut self, query: Query) -> Answer {
        match query {
            Query::LogIn(_) if self.is_away => Answer::Refused(Refusal::DatabaseAway),
            _ if self.is_away => Answer::Rejected(Rejection::DatabaseAway),
            Query::LogIn(login) => Answer::LoggedIn(self.log_in(login)),
            Query::Refresh(lease, told) => Answer::Refreshed(self.account(lease.account, Some(told))),
            Query::StartRun(None) => Answer::Started(None),
            Query::StartRun(Some(payment)) => self.hold_fee(payment),
            Query::Record(entries) => Answer::Recorded(self.record(entries)),
            Query::StoreSave { save, .. } if let Err(why) = self.game.accept_save(None, &save) => {
                Answer::Rejected(Rejection::Save(why))
            }
            // It has no table for the rest.
            _ => Answer::Rejected(Rejection::DatabaseAway),
        }
    }

    fn log_in(&mut self, LoginQuery { key, name, rewards_heard, .. }: LoginQuery) -> Account {
        let id = AccountId(self.rows.iter().position(|row| row.key == key).expect("each player has a row") as i64);
        self.row(id).lease += 1;
        self.row(id).name = Some(name);
        self.account(id, rewards_heard)
    }

    fn party(&self, id: PartyId) -> StoredParty {
        let rows = (0..).map(AccountId).zip(&self.rows).filter(|(_, row)| row.party == Some(id));
        StoredParty { id, members: rows.filter_map(|(id, row)| Some(Named { id, name: row.name.clone()? })).collect() }
    }

    fn account(&self, id: AccountId, heard: Option<RewardCount>) -> Account {
        let character = self.character(id);
        let row = &self.rows[id.0 as usize];
        Account {
            lease: Lease { account: id, number: row.lease },
            name: row.name.clone().expect("they have logged in"),
            is_new: false,
            is_moderator: false,
            character,
            contacts: Contacts::default(),
            mute: None,
            party: row.party.map(|party| self.party(party)),
            rewards: RewardCount(row.rewards.len() as i64),
            unheard_rewards: heard.map(|heard| row.rewards[heard.0 as usize..].to_vec()).unwrap_or_default(),
        }
    }

    fn hold_fee(&mut self, Payment { run, payer, price }: Payment) -> Answer {
        match self.game.pay(&self.rows[payer.account.0 as usize].profile, price) {
            Ok(paid) => self.row(payer.account).profile = paid,
            Err(why) => return Answer::Rejected(Rejection::ByTheGame(why)),
        }
        self.fees.insert(run, (payer.account, price));
        Answer::Started(Some((payer.account, self.character(payer.account))))
    }

    fn return_fee(&mut self, run: RunId) -> Option<AccountId> {
        let (account, price) = self.fees.remove(&run)?;
        self.row(account).profile = self.game.refund(&self.rows[account.0 as usize].profile, price);
        Some(account)
    }

    fn record(&mut self, entries: Vec<Entry>) -> Vec<Paid> {
        let mut changed = BTreeMap::<AccountId, Vec<Reward>>::new();
        for entry in entries {
            match entry {
                Entry::Reward(account, _, reward) => {
                    let row = &mut self.rows[account.0 as usize];
                    if !row.rewards.contains(&reward) {
                        row.rewards.push(reward);
                        row.profile = self.game.collect(&row.profile, &reward);
                    }
                    changed.entry(account).or_default().push(reward);
                }
                Entry::Duel { winner, .. } => self.duels.push(winner),
                Entry::FeeSpent(run) | Entry::FeeForfeited(run) => drop(self.fees.remove(&run)),
                Entry::FeeReturned(run) => {
                    if let Some(account) = self.return_fee(run) {
                        changed.entry(account).or_default();
                    }
                }
                Entry::JoinedParty(account, party) => self.row(account).party = Some(party),
                Entry::LeftParty(account, party) => drop(self.row(account).party.take_if(|theirs| *theirs == party)),
                Entry::PartyStays(_) | Entry::PartyNeverCame(_) | Entry::WentOffline(_) => {}
            }
        }
        let paid = |(account, rewards): (AccountId, _)| {
            let count = RewardCount(self.rows[account.0 as usize].rewards.len() as i64);
            Paid { account, character: self.character(account), rewards, count }
        };
        changed.into_iter().map(paid).collect()
    }

    fn character(&self, account: AccountId) -> Character {
        let profile = self.rows[account.0 as usize].profile.clone();
        let description = ChatLine::shortened(&self.game.describe(&profile));
        Character { slot: Slot(1), description, profile, has_save: false }
    }

    fn row(&mut self, account: AccountId) -> &mut Row {
        &mut self.rows[account.0 as usize]
    }
}
