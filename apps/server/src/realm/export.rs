//! What a realm keeps of an account, for its player. Others' reports of them are left out, as those would tell who made them.

use coop_realm::AccountId;
use data_encoding::BASE64;
use serde_json::{Value, json};
use sqlx::{query_as, query_scalar};

use super::clerk::{Desk, Moment, Outcome};
use super::contacts::{self, List};
use super::{characters, ratings};

/// Of rulings, and likewise of reports: the newest.
const MAX_ENTRIES: i64 = 200;

pub(super) async fn account(desk: &mut Desk<'_>, me: AccountId) -> Outcome<String> {
    let select = query_as("SELECT name, created FROM accounts WHERE id = $1");
    let (name, created): (String, Moment) = select.bind(me.0).fetch_one(&mut *desk.sql).await?;
    let select = query_scalar("SELECT player_key FROM account_keys WHERE account = $1 ORDER BY last_lease DESC");
    let keys: Vec<String> = select.bind(me.0).fetch_all(&mut *desk.sql).await?;
    let mut characters = Vec::new();
    for character in characters::all(desk, me).await? {
        let save = characters::save(desk, me, character.slot).await?.map(|save| BASE64.encode(&save));
        characters.push(json!({ "slot": character.slot.0, "profile": character.profile, "save_base64": save }));
    }
    let account = json!({
        "name": name,
        "created": created,
        "public_keys": keys,
        "characters": characters,
        "friends": names(desk, me, List::Friends).await?,
        "blocked": names(desk, me, List::Blocked).await?,
        "duels": ratings::rung_of(desk, me).await?,
        "rulings": rulings(desk, me).await?,
        "reports_made": reports(desk, me).await?,
    });
    Ok(format!("{account:#}\n"))
}

async fn names(desk: &mut Desk<'_>, me: AccountId, list: List) -> Outcome<Value> {
    Ok(contacts::read(desk, me, list).await?.iter().map(|contact| contact.name.as_str()).collect())
}

async fn rulings(desk: &mut Desk<'_>, me: AccountId) -> Outcome<Value> {
    let select =
        query_as("SELECT kind, reason, made, ends FROM rulings WHERE account = $1 ORDER BY number DESC LIMIT $2");
    let rows: Vec<(String, String, Moment, Option<Moment>)> =
        select.bind(me.0).bind(MAX_ENTRIES).fetch_all(&mut *desk.sql).await?;
    Ok(rows
        .iter()
        .map(|(kind, reason, made, ends)| json!({ "kind": kind, "reason": reason, "made": made, "ends": ends }))
        .collect())
}

async fn reports(desk: &mut Desk<'_>, me: AccountId) -> Outcome<Value> {
    let select = query_as(
        "SELECT name, reason, made FROM reports JOIN accounts ON accounts.id = about
         WHERE reporter = $1 ORDER BY reports.id DESC LIMIT $2",
    );
    let rows: Vec<(String, String, Moment)> = select.bind(me.0).bind(MAX_ENTRIES).fetch_all(&mut *desk.sql).await?;
    Ok(rows.iter().map(|(about, reason, made)| json!({ "about": about, "reason": reason, "made": made })).collect())
}
