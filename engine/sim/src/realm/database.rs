//! A realm's database in memory. It has accounts of one character each, their rewards, fees and parties, and no more.

use std::collections::BTreeMap;
use std::sync::Arc;

use coop_party::seam::Price;
use coop_party::{PlayerKey, Reward, RewardId};
use coop_realm::{
    Account, AccountId, Answer, Character, ChatLine, Contacts, Entry, Lease, Name, Paid, PartyId, Payment, Query,
    RealmGame, Refusal, Rejection, RewardCount, RunId, Slot,
};

struct Row {
    key: PlayerKey,
    lease: i64,
    profile: String,
    rewards: Vec<RewardId>,
    party: Option<PartyId>,
}

pub(super) struct Database {
    game: Arc<dyn RealmGame>,
    /// An account's id is its place here.
    rows: Vec<Row>,
    fees: BTreeMap<RunId, (AccountId, Price)>,
    pub(super) is_away: bool,
}

impl Database {
    pub(super) fn new(game: Arc<dyn RealmGame>) -> Self {
        Self { game, rows: Vec::new(), fees: BTreeMap::new(), is_away: false }
    }

    pub(super) fn add(&mut self, key: PlayerKey, profile: String) {
        self.rows.push(Row { key, lease: 0, profile, rewards: Vec::new(), party: None });
    }

    pub(super) fn profile(&self, index: usize) -> &str {
        &self.rows[index].profile
    }

    pub(super) fn rewards(&self, index: usize) -> &[RewardId] {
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
            Query::LogIn { .. } if self.is_away => Answer::Refused(Refusal::DatabaseAway),
            _ if self.is_away => Answer::Rejected(Rejection::DatabaseAway),
            Query::LogIn { key, name, rewards_heard, .. } => Answer::LoggedIn(self.log_in(key, name, rewards_heard)),
            Query::StartRun(None) => Answer::Started(None),
            Query::StartRun(Some(payment)) => self.hold_fee(payment),
            Query::Record(entries) => Answer::Recorded(self.record(entries)),
            Query::StoreSave { save, .. } if let Err(why) = self.game.accept_save(None, &save) => {
                Answer::Rejected(Rejection::Save(ChatLine::shortened(&why)))
            }
            // It has no table for these.
            Query::StoreSave { .. } | Query::Request { .. } => Answer::Rejected(Rejection::DatabaseAway),
        }
    }

    fn log_in(&mut self, key: PlayerKey, name: Name, heard: Option<RewardCount>) -> Account {
        let id = AccountId(self.rows.iter().position(|row| row.key == key).expect("each player has a row") as i64);
        self.row(id).lease += 1;
        let character = self.character(id);
        let row = self.row(id);
        Account {
            lease: Lease { account: id, number: row.lease },
            name,
            is_new: false,
            is_moderator: false,
            character,
            contacts: Contacts::default(),
            mute: None,
            party: row.party,
            rewards: RewardCount(row.rewards.len() as i64),
            unheard_rewards: heard.map(|heard| row.rewards[heard.0 as usize..].to_vec()).unwrap_or_default(),
        }
    }

    fn hold_fee(&mut self, Payment { run, payer, price }: Payment) -> Answer {
        match self.game.pay(&self.rows[payer.account.0 as usize].profile, price) {
            Ok(paid) => self.row(payer.account).profile = paid,
            Err(why) => return Answer::Rejected(Rejection::by_the_game(why)),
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
                    if !row.rewards.contains(&reward.id) {
                        row.rewards.push(reward.id);
                        row.profile = self.game.collect(&row.profile, &reward);
                    }
                    changed.entry(account).or_default().push(reward);
                }
                Entry::FeeSpent(run) => drop(self.fees.remove(&run)),
                Entry::FeeReturned(run) => {
                    if let Some(account) = self.return_fee(run) {
                        changed.entry(account).or_default();
                    }
                }
                Entry::Party(account, party) => self.row(account).party = party,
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
