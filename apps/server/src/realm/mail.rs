//! Letters between nodes. Each is a row until its node has read it, and a notice only says that there is one.

use std::collections::BTreeMap;

use coop_party::{ChatLine, Name};
use coop_realm::{AccountId, Answer, Change, Letter, NodeId, Note, Pulse, Rejection};
use sqlx::{query, query_as, query_scalar};

use super::accounts;
use super::clerk::{Desk, Outcome};

/// Of PostgreSQL's notices. The text of one is the id of the node that has mail.
pub(super) const CHANNEL: &str = "kh2coop_mail";

/// Nothing is sent to a node whose lease has ended.
pub(super) async fn send(desk: &mut Desk<'_>, to: NodeId, letter: &Letter) -> Outcome<()> {
    let json = serde_json::to_string(letter).expect("a letter is plain data");
    let insert = query(
        "INSERT INTO mail (to_node, from_node, pulse, letter_json) SELECT id, $2, $3, $4 FROM nodes WHERE id = $1",
    );
    insert.bind(to.0).bind(desk.node.0).bind(desk.pulse.0).bind(json).execute(&mut *desk.sql).await?;
    if desk.is_shared {
        query("SELECT 1 FROM pg_notify($1, $2)").bind(CHANNEL).bind(to.0.to_string()).execute(&mut *desk.sql).await?;
    }
    Ok(())
}

pub(super) async fn send_to_named(desk: &mut Desk<'_>, typed: &Name, note: Note) -> Outcome<Answer> {
    let not_online = || Rejection::NotOnline(typed.clone());
    let to = accounts::find(desk.sql, typed).await?.ok_or_else(not_online)?;
    let node = other_node_of(desk, to.id).await?.ok_or_else(not_online)?;
    send(desk, node, &Letter::ToPlayer(to.id, note.clone())).await?;
    Ok(Answer::Sent(to, note))
}

pub(super) async fn announce(desk: &mut Desk<'_>, text: ChatLine) -> Outcome<()> {
    let select = query_scalar("SELECT id FROM nodes WHERE id <> $1").bind(desk.node.0);
    for node in select.fetch_all(&mut *desk.sql).await? {
        send(desk, NodeId(node), &Letter::Announcement(text.clone())).await?;
    }
    Ok(())
}

/// This node follows a change by itself. Another on which the player is has to be told.
pub(super) async fn tell_of_change(desk: &mut Desk<'_>, account: AccountId, change: Option<&Change>) -> Outcome<()> {
    let note = if let Some(Change::Sanctioned(sanction)) = change {
        Note::Sanctioned(sanction.clone())
    } else {
        Note::Changed
    };
    match other_node_of(desk, account).await? {
        Some(node) => send(desk, node, &Letter::ToPlayer(account, note)).await,
        None => Ok(()),
    }
}

/// `None` if they are offline.
pub(super) async fn node_of(desk: &mut Desk<'_>, account: AccountId) -> Outcome<Option<NodeId>> {
    let select = query_scalar::<_, Option<i64>>("SELECT node FROM accounts WHERE id = $1").bind(account.0);
    Ok(select.fetch_optional(&mut *desk.sql).await?.flatten().map(NodeId))
}

pub(super) async fn is_waiting(desk: &mut Desk<'_>) -> Outcome<bool> {
    let select = query("SELECT 1 FROM mail WHERE to_node = $1 LIMIT 1").bind(desk.node.0);
    Ok(select.fetch_optional(&mut *desk.sql).await?.is_some())
}

pub(super) async fn collect(desk: &mut Desk<'_>, read: Vec<(NodeId, Pulse)>) -> Outcome<Answer> {
    // A node's transactions are one after another, so its last pulse stands for all before it.
    for (from, pulse) in BTreeMap::from_iter(read) {
        let delete = query("DELETE FROM mail WHERE to_node = $1 AND from_node = $2 AND pulse <= $3");
        delete.bind(desk.node.0).bind(from.0).bind(pulse.0).execute(&mut *desk.sql).await?;
    }
    let select =
        query_as("SELECT from_node, pulse, letter_json FROM mail WHERE to_node = $1 ORDER BY from_node, pulse");
    let rows: Vec<(i64, i64, String)> = select.bind(desk.node.0).fetch_all(&mut *desk.sql).await?;
    let mail =
        rows.into_iter().map(|(from, pulse, json)| (NodeId(from), Pulse(pulse), serde_json::from_str(&json).ok()));
    Ok(Answer::Mail(mail.collect()))
}

async fn other_node_of(desk: &mut Desk<'_>, account: AccountId) -> Outcome<Option<NodeId>> {
    if !desk.is_shared {
        return Ok(None);
    }
    Ok(node_of(desk, account).await?.filter(|&node| node != desk.node))
}
