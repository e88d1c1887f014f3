//! Rewards and the prices of runs. Each changes its character in the transaction that records it.

use std::collections::BTreeMap;

use coop_party::Reward;
use coop_party::seam::Price;
use coop_realm::{
    AccountId, Character, Entry, Letter, NodeId, Note, Paid, Payment, Rejection, RewardCount, RunId, Slot,
};
use data_encoding::HEXLOWER;
use sqlx::{query, query_as, query_scalar};

use super::clerk::{Desk, Outcome};
use super::{accounts, characters, mail, parties, ratings};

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
                query("DELETE FROM fees WHERE run = $1").bind(run.0).execute(&mut *desk.sql).await?;
            }
            Entry::FeeReturned(run) => {
                if let Some(account) = return_fee(desk, run).await? {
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

pub(super) async fn hold_fee(
    desk: &mut Desk<'_>,
    Payment { run, payer, price }: Payment,
) -> Outcome<(AccountId, Character)> {
    accounts::check_lease(desk, payer).await?;
    let Character { slot, profile, .. } = characters::in_play(desk, payer.account).await?;
    let paid = desk.game.pay(&profile, price).map_err(Rejection::by_the_game)?;
    characters::put_profile(desk.sql, payer.account, slot, &paid).await?;
    let insert = query("INSERT INTO fees (run, node, account, slot, price) VALUES ($1, $2, $3, $4, $5)")
        .bind(run.0)
        .bind(desk.node.0);
    insert
        .bind(payer.account.0)
        .bind(i64::from(slot.0))
        .bind(HEXLOWER.encode(price.bytes()))
        .execute(&mut *desk.sql)
        .await?;
    Ok((payer.account, characters::in_play(desk, payer.account).await?))
}

/// The runs that a node has taken with it cost nothing.
pub(super) async fn return_fees_of(desk: &mut Desk<'_>, node: NodeId) -> Outcome<()> {
    let select = query_scalar("SELECT run FROM fees WHERE node = $1").bind(node.0);
    for run in select.fetch_all(&mut *desk.sql).await? {
        let Some(payer) = return_fee(desk, RunId(run)).await? else {
            continue;
        };
        if let Some(theirs) = mail::node_of(desk, payer).await? {
            mail::send(desk, theirs, &Letter::ToPlayer(payer, Note::Changed)).await?;
        }
    }
    Ok(())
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

/// Returns whose it was, unless it has been settled before.
async fn return_fee(desk: &mut Desk<'_>, run: RunId) -> Outcome<Option<AccountId>> {
    let take = query_as::<_, (i64, i64, String)>("DELETE FROM fees WHERE run = $1 RETURNING account, slot, price");
    let Some((account, slot, price)) = take.bind(run.0).fetch_optional(&mut *desk.sql).await? else {
        return Ok(None);
    };
    let account = AccountId(account);
    let slot = Slot(slot as u8);
    let price = HEXLOWER.decode(price.as_bytes()).ok().and_then(|bytes| Price::from_slice(&bytes)).unwrap_or_default();
    accounts::lock(desk, account).await?;
    let profile = characters::profile(desk.sql, account, slot).await?.ok_or(sqlx::Error::RowNotFound)?;
    characters::put_profile(desk.sql, account, slot, &desk.game.refund(&profile, price)).await?;
    Ok(Some(account))
}
