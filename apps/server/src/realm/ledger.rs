//! What a node has decided, and above all its rewards. Each changes its character in the transaction that records it.

use std::collections::BTreeMap;

use coop_party::Reward;
use coop_realm::{AccountId, Entry, Paid, RewardCount, Slot};
use sqlx::{query, query_scalar};

use super::clerk::{Desk, Outcome};
use super::{accounts, characters, fees, mail, parties, ratings};

/// Of the rewards that a player has not heard of, the last so many are told at their login.
const MAX_RETOLD: i64 = 1024;

/// An account or a character that has been deleted meanwhile gets nothing.
pub(super) async fn record(desk: &mut Desk<'_>, entries: Vec<Entry>) -> Outcome<Vec<Paid>> {
    let mut changed = BTreeMap::<AccountId, Vec<Reward>>::new();
    for entry in entries {
        match entry {
            Entry::Reward(account, slot, reward) => {
                if give(desk, account, slot, &reward).await? {
                    changed.entry(account).or_default().push(reward);
                }
            }
            Entry::Duel { id, duelists, winner } => ratings::record(desk, id, duelists, winner).await?,
            Entry::FeeSpent(run) => {
                if let Some(account) = fees::spend(desk, run).await? {
                    changed.entry(account).or_default();
                }
            }
            Entry::FeeForfeited(run) => _ = fees::forfeit(desk, run).await?,
            Entry::FeeReturned(run) => {
                if let Some(account) = fees::give_back(desk, run).await? {
                    changed.entry(account).or_default();
                }
            }
            Entry::JoinedParty(account, party) => parties::join(desk, account, party).await?,
            Entry::LeftParty(account, party) => parties::leave(desk, account, party).await?,
            Entry::PartyStays(party) => parties::set_node(desk, party, desk.node).await?,
            Entry::PartyNeverCame(party) => parties::let_go(desk, party).await?,
            Entry::WentOffline(lease) => accounts::note_offline(desk, lease).await?,
        }
    }
    let mut paid = Vec::new();
    for (account, rewards) in changed {
        mail::tell_of_change(desk, account, None).await?;
        let character = characters::in_play(desk, account).await?;
        paid.push(Paid { account, character, rewards, count: count(desk, account).await? });
    }
    Ok(paid)
}

async fn count(desk: &mut Desk<'_>, account: AccountId) -> Outcome<RewardCount> {
    let select = query_scalar("SELECT rewards FROM accounts WHERE id = $1").bind(account.0);
    Ok(RewardCount(select.fetch_one(&mut *desk.sql).await?))
}

/// The oldest first.
pub(super) async fn since(desk: &mut Desk<'_>, account: AccountId, heard: RewardCount) -> Outcome<Vec<Reward>> {
    let select = query_scalar(
        "SELECT reward_json FROM rewards WHERE account = $1 AND number > $2 ORDER BY number DESC LIMIT $3",
    );
    let rows: Vec<String> = select.bind(account.0).bind(heard.0).bind(MAX_RETOLD).fetch_all(&mut *desk.sql).await?;
    Ok(rows.iter().rev().filter_map(|json| serde_json::from_str(json).ok()).collect())
}

/// False if there is no such character.
async fn give(desk: &mut Desk<'_>, account: AccountId, slot: Slot, reward: &Reward) -> Outcome<bool> {
    accounts::lock(desk, account).await?;
    let Some(profile) = characters::profile(desk.sql, account, slot).await? else {
        return Ok(false);
    };
    let insert = query(
        "INSERT INTO rewards (id, account, number, reward_json)
         VALUES ($1, $2, (SELECT rewards + 1 FROM accounts WHERE id = $2), $3)
         ON CONFLICT (id) DO NOTHING",
    );
    let json = serde_json::to_string(reward).expect("a reward is plain data");
    if insert.bind(reward.id.to_string()).bind(account.0).bind(json).execute(&mut *desk.sql).await?.rows_affected() > 0
    {
        query("UPDATE accounts SET rewards = rewards + 1 WHERE id = $1")
            .bind(account.0)
            .execute(&mut *desk.sql)
            .await?;
        characters::put_profile(desk.sql, account, slot, &desk.game.collect(&profile, reward)).await?;
    }
    Ok(true)
}
