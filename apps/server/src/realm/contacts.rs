//! Friends and blocked players. A name is on one of the two lists at most.

use coop_party::Name;
use coop_realm::{AccountId, Change, Contacts, Done, FriendEntry, MAX_CONTACTS, Named, NodeId, Rejection, Reply};
use sqlx::{query, query_as};

use super::accounts;
use super::clerk::{Desk, Outcome};

#[derive(Clone, Copy, PartialEq)]
pub(super) enum List {
    Friends,
    Blocked,
}

impl List {
    fn column_value(self) -> &'static str {
        match self {
            Self::Friends => "friends",
            Self::Blocked => "blocked",
        }
    }
}

pub(super) struct Contact {
    id: AccountId,
    pub(super) name: Name,
    /// They have this player on the same list.
    is_mutual: bool,
    /// While they are online.
    node: Option<NodeId>,
}

impl Contact {
    fn entry(self) -> FriendEntry {
        FriendEntry { name: self.name, is_mutual: self.is_mutual, is_online: self.is_mutual && self.node.is_some() }
    }
}

pub(super) async fn read(desk: &mut Desk<'_>, me: AccountId, list: List) -> Outcome<Vec<Contact>> {
    let select = query_as(
        "SELECT id, name, node,
         (SELECT COUNT(*) FROM contacts theirs WHERE theirs.account = id AND theirs.other = $1 AND theirs.list = $2)
         FROM contacts mine JOIN accounts ON id = mine.other WHERE mine.account = $1 AND mine.list = $2 ORDER BY name",
    );
    let rows: Vec<(i64, String, Option<i64>, i64)> =
        select.bind(me.0).bind(list.column_value()).fetch_all(&mut *desk.sql).await?;
    let contact = |(id, name, node, theirs): (i64, String, Option<i64>, i64)| Contact {
        id: AccountId(id),
        name: Name::shortened(&name),
        is_mutual: theirs > 0,
        node: node.map(NodeId),
    };
    Ok(rows.into_iter().map(contact).collect())
}

pub(super) async fn of(desk: &mut Desk<'_>, me: AccountId) -> Outcome<Contacts> {
    let added = read(desk, me, List::Friends).await?;
    let blocked = read(desk, me, List::Blocked).await?;
    Ok(Contacts {
        friends: added.iter().filter(|friend| friend.is_mutual).map(|friend| friend.id).collect(),
        blocked: blocked.iter().map(|contact| contact.id).collect(),
    })
}

pub(super) async fn nodes_of_friends(desk: &mut Desk<'_>, me: AccountId) -> Outcome<Vec<NodeId>> {
    let added = read(desk, me, List::Friends).await?;
    Ok(added.iter().filter(|friend| friend.is_mutual).filter_map(|friend| friend.node).collect())
}

pub(super) async fn blocked(desk: &mut Desk<'_>, me: AccountId) -> Outcome<Reply> {
    Ok(Reply::BlockedPlayers(read(desk, me, List::Blocked).await?.into_iter().map(|contact| contact.name).collect()))
}

pub(super) async fn friends(desk: &mut Desk<'_>, me: AccountId) -> Outcome<Reply> {
    Ok(Reply::Friends(read(desk, me, List::Friends).await?.into_iter().map(Contact::entry).collect()))
}

pub(super) async fn add(desk: &mut Desk<'_>, me: AccountId, list: List, typed: &Name) -> Outcome<Done> {
    let other = accounts::other(desk, me, typed).await?;
    let upsert = query(
        "INSERT INTO contacts (account, other, list) VALUES ($1, $2, $3)
         ON CONFLICT (account, other) DO UPDATE SET list = excluded.list",
    );
    upsert.bind(me.0).bind(other.id.0).bind(list.column_value()).execute(&mut *desk.sql).await?;
    let contacts = read(desk, me, list).await?;
    if contacts.len() > MAX_CONTACTS {
        return Err(Rejection::ListIsFull.into());
    }
    let added = contacts.into_iter().find(|contact| contact.id == other.id).ok_or(sqlx::Error::RowNotFound)?;
    let reply = if list == List::Friends { Reply::Befriended(added.entry()) } else { Reply::Blocked(added.name) };
    with_contacts(desk, me, reply).await
}

pub(super) async fn remove(desk: &mut Desk<'_>, me: AccountId, list: List, typed: &Name) -> Outcome<Done> {
    let Named { id, name } = accounts::other(desk, me, typed).await?;
    let delete = query("DELETE FROM contacts WHERE account = $1 AND other = $2 AND list = $3");
    delete.bind(me.0).bind(id.0).bind(list.column_value()).execute(&mut *desk.sql).await?;
    with_contacts(desk, me, if list == List::Friends { Reply::Unfriended(name) } else { Reply::Unblocked(name) }).await
}

async fn with_contacts(desk: &mut Desk<'_>, me: AccountId, reply: Reply) -> Outcome<Done> {
    Ok(Done { reply, change: Some((me, Change::Contacts(of(desk, me).await?))) })
}
