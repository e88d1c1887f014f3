//! Who is in which party, and which node has that. The rest of a party is in its node alone.

use coop_party::Name;
use coop_realm::{AccountId, Letter, Named, NodeId, PartyId, Purpose, StoredParty};
use sqlx::{query, query_as, query_scalar};

use super::clerk::{Denial, Desk, Moment, Outcome};
use super::mail;

/// In seconds. For this long after its node has gone, those who come back find their party.
const REGROUPING: Moment = 5 * 60;

/// For a login. A party whose node has gone comes to this one, and one on another node takes the login there.
pub(super) async fn claim(desk: &mut Desk<'_>, party: PartyId) -> Outcome<Option<StoredParty>> {
    let adopt =
        query("UPDATE realm_parties SET node = $1, orphaned = NULL WHERE id = $2 AND node IS NULL AND orphaned > $3");
    adopt.bind(desk.node.0).bind(party.0).bind(desk.now - REGROUPING).execute(&mut *desk.sql).await?;
    let select = query_scalar::<_, Option<i64>>("SELECT node FROM realm_parties WHERE id = $1").bind(party.0);
    match select.fetch_optional(&mut *desk.sql).await?.flatten().map(NodeId) {
        None => return Ok(None),
        Some(node) if node != desk.node => return Err(Denial::Elsewhere(node)),
        Some(_) => {}
    }
    let select = query_as("SELECT id, name FROM accounts WHERE party = $1 ORDER BY party_rank").bind(party.0);
    let rows: Vec<(i64, String)> = select.fetch_all(&mut *desk.sql).await?;
    let members = rows.into_iter().map(|(id, name)| Named { id: AccountId(id), name: Name::shortened(&name) });
    Ok(Some(StoredParty { id: party, members: members.collect() }))
}

/// It comes too late for one who is on another node by now.
pub(super) async fn join(desk: &mut Desk<'_>, account: AccountId, party: PartyId) -> Outcome<()> {
    let insert = query("INSERT INTO realm_parties (id, node) VALUES ($1, $2) ON CONFLICT (id) DO NOTHING");
    insert.bind(party.0).bind(desk.node.0).execute(&mut *desk.sql).await?;
    let update = query(
        "UPDATE accounts SET party = $1, party_rank = (SELECT COALESCE(MAX(party_rank), 0) + 1 FROM accounts WHERE party = $1)
         WHERE id = $2 AND (node IS NULL OR node = $3)",
    );
    update.bind(party.0).bind(account.0).bind(desk.node.0).execute(&mut *desk.sql).await?;
    Ok(())
}

pub(super) async fn leave(desk: &mut Desk<'_>, account: AccountId, party: PartyId) -> Outcome<()> {
    let update = query("UPDATE accounts SET party = NULL WHERE id = $1 AND party = $2");
    update.bind(account.0).bind(party.0).execute(&mut *desk.sql).await?;
    let delete =
        query("DELETE FROM realm_parties WHERE id = $1 AND NOT EXISTS (SELECT 1 FROM accounts WHERE party = $1)");
    delete.bind(party.0).execute(&mut *desk.sql).await?;
    Ok(())
}

pub(super) async fn set_node(desk: &mut Desk<'_>, party: PartyId, node: NodeId) -> Outcome<()> {
    let update = query("UPDATE realm_parties SET node = $1, orphaned = NULL WHERE id = $2");
    update.bind(node.0).bind(party.0).execute(&mut *desk.sql).await?;
    Ok(())
}

/// Unless one of it has come since.
pub(super) async fn let_go(desk: &mut Desk<'_>, party: PartyId) -> Outcome<()> {
    let update = query(
        "UPDATE realm_parties SET node = NULL, orphaned = $1
         WHERE id = $2 AND node = $3 AND NOT EXISTS (SELECT 1 FROM accounts WHERE party = $2 AND node = $3)",
    );
    update.bind(desk.now).bind(party.0).bind(desk.node.0).execute(&mut *desk.sql).await?;
    Ok(())
}

pub(super) async fn move_to(
    desk: &mut Desk<'_>,
    (party, members): (PartyId, &[AccountId]),
    node: NodeId,
    purpose: Purpose,
) -> Outcome<()> {
    for &member in members {
        join(desk, member, party).await?;
    }
    set_node(desk, party, node).await?;
    mail::send(desk, node, &Letter::Party(party, purpose)).await
}

/// Those that nobody has come back to since an earlier time are forgotten.
pub(super) async fn orphan_those_on(desk: &mut Desk<'_>, node: NodeId) -> Outcome<()> {
    let forget = query("DELETE FROM realm_parties WHERE node IS NULL AND orphaned <= $1");
    forget.bind(desk.now - REGROUPING).execute(&mut *desk.sql).await?;
    let update = query("UPDATE realm_parties SET node = NULL, orphaned = $1 WHERE node = $2");
    update.bind(desk.now).bind(node.0).execute(&mut *desk.sql).await?;
    Ok(())
}
