//! The nodes' leases, their bulletins and the realm's code, which leads to several of them.

use coop_net::Invite;
use coop_party::PartySecret;
use coop_realm::{Answer, Bulletin, NodeId, PeerRow, Pulse};
use data_encoding::HEXLOWER;
use sqlx::{AnyConnection, query, query_as, query_scalar};

use super::clerk::{Desk, Outcome};
use super::{fees, mail, parties};

/// Each makes the code longer.
const NODES_IN_A_CODE: usize = 4;

/// `own` is a code that leads to this node.
pub(super) async fn register(sql: &mut AnyConnection, node: NodeId, own: &Invite) -> sqlx::Result<()> {
    let insert = query(
        "INSERT INTO nodes (id, node_key, code, pulse, bulletin_json) VALUES ($1, $2, $3, 0, '{}') ON CONFLICT (id) DO NOTHING",
    );
    insert.bind(node.0).bind(own.key.to_string()).bind(own.to_string()).execute(sql).await?;
    Ok(())
}

/// It comes first in each of a node's transactions. `None` if the node's lease has ended.
pub(super) async fn raise_pulse(sql: &mut AnyConnection, node: NodeId) -> sqlx::Result<Option<Pulse>> {
    let update = query_scalar("UPDATE nodes SET pulse = pulse + 1 WHERE id = $1 RETURNING pulse");
    Ok(update.bind(node.0).fetch_optional(sql).await?.map(Pulse))
}

pub(super) async fn beat(desk: &mut Desk<'_>, bulletin: &Bulletin) -> Outcome<Answer> {
    let json = serde_json::to_string(bulletin).expect("a bulletin is plain data");
    let update = query("UPDATE nodes SET bulletin_json = $1 WHERE id = $2");
    update.bind(json).bind(desk.node.0).execute(&mut *desk.sql).await?;
    let select = query_as("SELECT id, pulse, code, bulletin_json FROM nodes WHERE id <> $1");
    let rows: Vec<(i64, i64, String, String)> = select.bind(desk.node.0).fetch_all(&mut *desk.sql).await?;
    let peers = rows.into_iter().filter_map(|(id, pulse, code, json)| {
        let contact = code.parse::<Invite>().ok()?.contact();
        // One whose bulletin cannot be read is sent nobody, and its lease is watched all the same.
        Some(PeerRow {
            id: NodeId(id),
            pulse: Pulse(pulse),
            contact,
            bulletin: serde_json::from_str(&json).unwrap_or_default(),
        })
    });
    Ok(Answer::Peers {
        peers: peers.collect(),
        secret: secret(desk.sql).await?,
        has_mail: mail::is_waiting(desk).await?,
    })
}

/// Unless it has shown life since.
pub(super) async fn reap(desk: &mut Desk<'_>, node: NodeId, pulse: Pulse) -> Outcome<()> {
    let lock = query("UPDATE nodes SET pulse = pulse WHERE id = $1 AND pulse = $2").bind(node.0).bind(pulse.0);
    if lock.execute(&mut *desk.sql).await?.rows_affected() > 0 {
        tracing::warn!(node = node.0, "a node has fallen silent, and its lease is ended");
        end_lease(desk, node).await?;
    }
    Ok(())
}

/// At a start. The folder's lock shows that an earlier one with this key is over, and a file has had no other.
pub(super) async fn end_earlier_leases(desk: &mut Desk<'_>, own: &Invite) -> Outcome<()> {
    let select = query_as("SELECT id, node_key FROM nodes WHERE id <> $1").bind(desk.node.0);
    let others: Vec<(i64, String)> = select.fetch_all(&mut *desk.sql).await?;
    for (id, key) in others {
        if !desk.is_shared || key == own.key.to_string() {
            raise_pulse(desk.sql, NodeId(id)).await?;
            end_lease(desk, NodeId(id)).await?;
        }
    }
    Ok(())
}

/// The runs that it took with it cost nothing, and its parties wait for their members. Its row must be locked.
pub(super) async fn end_lease(desk: &mut Desk<'_>, node: NodeId) -> Outcome<()> {
    fees::give_back_those_of(desk, node).await?;
    parties::orphan_those_on(desk, node).await?;
    query("DELETE FROM nodes WHERE id = $1").bind(node.0).execute(&mut *desk.sql).await?;
    Ok(())
}

pub(super) async fn secret(sql: &mut AnyConnection) -> sqlx::Result<PartySecret> {
    let hex: String = query_scalar("SELECT secret FROM realm").fetch_one(sql).await?;
    let bytes = HEXLOWER.decode(hex.as_bytes()).ok().and_then(|bytes| bytes.try_into().ok());
    bytes.map(PartySecret).ok_or_else(|| sqlx::Error::Decode("the realm's secret is damaged".into()))
}

/// Makes the code afresh from the nodes that there are, with `first` first. With none it stays as it was.
pub(super) async fn renew_code(sql: &mut AnyConnection, first: Option<NodeId>) -> sqlx::Result<Option<String>> {
    let select = query_scalar("SELECT code FROM nodes ORDER BY id = $1 DESC, node_key");
    let codes: Vec<String> = select.bind(first.unwrap_or_default().0).fetch_all(&mut *sql).await?;
    let mut invites = codes.iter().filter_map(|code| code.parse::<Invite>().ok()).take(NODES_IN_A_CODE);
    if let Some(first) = invites.next() {
        let other_nodes = invites.map(|invite| invite.contact()).collect();
        let code = Invite { secret: secret(sql).await?, other_nodes, ..first };
        query("UPDATE realm SET code = $1").bind(code.to_string()).execute(&mut *sql).await?;
    }
    query_scalar("SELECT code FROM realm").fetch_optional(sql).await
}
