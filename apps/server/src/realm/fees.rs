//! The prices of runs. Each changes its character in the transaction that records it.

use coop_party::seam::Price;
use coop_realm::{AccountId, Character, Letter, NodeId, Note, Payment, RealmGame, Rejection, RunId, Slot};
use data_encoding::HEXLOWER;
use sqlx::{query, query_as};

use super::clerk::{Desk, Outcome};
use super::{accounts, characters, mail};

pub(super) async fn hold(desk: &mut Desk<'_>, payment: Payment) -> Outcome<(AccountId, Character)> {
    let Payment { run, payer, price } = payment;
    accounts::check_lease(desk, payer).await?;
    let Character { slot, profile, .. } = characters::in_play(desk, payer.account).await?;
    let paid = desk.game.pay(&profile, price).map_err(Rejection::ByTheGame)?;
    characters::put_profile(desk.sql, payer.account, slot, &paid).await?;
    query("INSERT INTO fees (run, node, account, slot, price) VALUES ($1, $2, $3, $4, $5)")
        .bind(run.0)
        .bind(desk.node.0)
        .bind(payer.account.0)
        .bind(i64::from(slot.0))
        .bind(HEXLOWER.encode(price.bytes()))
        .execute(&mut *desk.sql)
        .await?;
    Ok((payer.account, characters::in_play(desk, payer.account).await?))
}

/// Returns the payer if they were charged again, because the price had been given back meanwhile.
pub(super) async fn spend(desk: &mut Desk<'_>, run: RunId) -> Outcome<Option<AccountId>> {
    if forfeit(desk, run).await? {
        return Ok(None);
    }
    let delete = query_as("DELETE FROM fees WHERE run = $1 RETURNING account, slot, price").bind(run.0);
    match delete.fetch_optional(&mut *desk.sql).await? {
        Some(fee) => transfer(desk, fee, |game, profile, price| game.charge(profile, price)).await.map(Some),
        None => Ok(None),
    }
}

/// False unless it was held.
pub(super) async fn forfeit(desk: &mut Desk<'_>, run: RunId) -> Outcome<bool> {
    let delete = query("DELETE FROM fees WHERE run = $1 AND state = 'held'").bind(run.0);
    Ok(delete.execute(&mut *desk.sql).await?.rows_affected() > 0)
}

/// For a run that never began. Returns the payer, unless it has been settled before.
pub(super) async fn give_back(desk: &mut Desk<'_>, run: RunId) -> Outcome<Option<AccountId>> {
    let delete = query_as("DELETE FROM fees WHERE run = $1 AND state = 'held' RETURNING account, slot, price");
    match delete.bind(run.0).fetch_optional(&mut *desk.sql).await? {
        Some(fee) => transfer(desk, fee, |game, profile, price| game.refund(profile, price)).await.map(Some),
        None => Ok(None),
    }
}

/// The runs that a node has taken with it cost nothing.
pub(super) async fn give_back_those_of(desk: &mut Desk<'_>, node: NodeId) -> Outcome<()> {
    let update = query_as(
        "UPDATE fees SET state = 'returned' WHERE node = $1 AND state = 'held' RETURNING account, slot, price",
    );
    for fee in update.bind(node.0).fetch_all(&mut *desk.sql).await? {
        let payer = transfer(desk, fee, |game, profile, price| game.refund(profile, price)).await?;
        if let Some(theirs) = mail::node_of(desk, payer).await? {
            mail::send(desk, theirs, &Letter::ToPlayer(payer, Note::Changed)).await?;
        }
    }
    Ok(())
}

/// Returns the payer.
async fn transfer(
    desk: &mut Desk<'_>,
    (account, slot, price): (i64, i64, String),
    change: fn(&dyn RealmGame, &str, Price) -> String,
) -> Outcome<AccountId> {
    let payer = AccountId(account);
    let slot = Slot(slot as u8);
    let price = HEXLOWER.decode(price.as_bytes()).ok().and_then(|bytes| Price::from_slice(&bytes)).unwrap_or_default();
    accounts::lock(desk, payer).await?;
    let profile = characters::profile(desk.sql, payer, slot).await?.ok_or(sqlx::Error::RowNotFound)?;
    characters::put_profile(desk.sql, payer, slot, &change(desk.game, &profile, price)).await?;
    Ok(payer)
}
