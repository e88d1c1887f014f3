//! Every query on the server's tables, in SQL that PostgreSQL accepts too.

use std::collections::BTreeSet;

use coop_party::{PartyId, PartySecret, PlayerKey, StoredServerParty};
use data_encoding::HEXLOWER;
use sqlx::{AnyConnection as Connection, Error, Result, query, query_as, query_scalar};

use crate::identity::{Identity, RelayIdentity};

pub(super) async fn identity(connection: &mut Connection) -> Result<Identity> {
    let select = query_as("SELECT secret_key, pass, token, port, admin_address FROM identity");
    let (secret_key, pass, token, port, admin): (String, String, String, i64, String) =
        select.fetch_one(connection).await?;
    Ok(Identity {
        secret_key: from_hex(&secret_key)?,
        pass: PartySecret(from_hex(&pass)?),
        token,
        port: port.try_into().map_err(undecodable)?,
        admin: admin.parse().map_err(undecodable)?,
    })
}

/// Only the addresses of one that is there already can change.
pub(super) async fn put_identity(connection: &mut Connection, identity: &Identity) -> Result<()> {
    query(
        "INSERT INTO identity (id, secret_key, pass, token, port, admin_address) VALUES (1, $1, $2, $3, $4, $5)
         ON CONFLICT (id) DO UPDATE SET port = excluded.port, admin_address = excluded.admin_address",
    )
    .bind(HEXLOWER.encode(&identity.secret_key))
    .bind(HEXLOWER.encode(&identity.pass.0))
    .bind(&identity.token)
    .bind(i64::from(identity.port))
    .bind(identity.admin.to_string())
    .execute(connection)
    .await?;
    Ok(())
}

pub(super) async fn put_pass(connection: &mut Connection, pass: PartySecret) -> Result<()> {
    query("UPDATE identity SET pass = $1").bind(HEXLOWER.encode(&pass.0)).execute(connection).await?;
    Ok(())
}

pub(super) async fn relay(connection: &mut Connection) -> Result<Option<RelayIdentity>> {
    let select = query_as::<_, (String, String, i64)>("SELECT certificate_pem, key_pem, port FROM relay_identity");
    let Some((certificate, key, port)) = select.fetch_optional(connection).await? else {
        return Ok(None);
    };
    Ok(Some(RelayIdentity { certificate, key, port: port.try_into().map_err(undecodable)? }))
}

/// Only the port of one that is there already can change.
pub(super) async fn put_relay(connection: &mut Connection, relay: &RelayIdentity) -> Result<()> {
    query(
        "INSERT INTO relay_identity (id, certificate_pem, key_pem, port) VALUES (1, $1, $2, $3)
         ON CONFLICT (id) DO UPDATE SET port = excluded.port",
    )
    .bind(&relay.certificate)
    .bind(&relay.key)
    .bind(i64::from(relay.port))
    .execute(connection)
    .await?;
    Ok(())
}

pub(super) async fn bans(connection: &mut Connection) -> Result<BTreeSet<PlayerKey>> {
    let keys: Vec<String> = query_scalar("SELECT player_key FROM bans").fetch_all(connection).await?;
    keys.iter().map(|key| from_hex(key).map(PlayerKey)).collect()
}

pub(super) async fn put_bans(connection: &mut Connection, keys: &BTreeSet<PlayerKey>) -> Result<()> {
    let before = bans(connection).await?;
    for key in before.difference(keys) {
        query("DELETE FROM bans WHERE player_key = $1").bind(key.to_string()).execute(&mut *connection).await?;
    }
    for key in keys.difference(&before) {
        query("INSERT INTO bans (player_key) VALUES ($1)").bind(key.to_string()).execute(&mut *connection).await?;
    }
    Ok(())
}

/// A party that cannot be read stays in its row, and does not keep the others from being played.
pub(super) async fn parties(connection: &mut Connection) -> Result<Vec<StoredServerParty>> {
    let rows: Vec<(String, String)> = query_as("SELECT id, state_json FROM parties").fetch_all(connection).await?;
    let mut parties = Vec::new();
    for (id, json) in rows {
        match serde_json::from_str(&json) {
            Ok(party) => parties.push(party),
            Err(error) => tracing::error!(party = id, %error, "a party is left out, as its row is damaged"),
        }
    }
    Ok(parties)
}

pub(super) async fn put_party(connection: &mut Connection, party: &StoredServerParty) -> Result<()> {
    let json = serde_json::to_string(party).map_err(|error| Error::Encode(error.into()))?;
    query(
        "INSERT INTO parties (id, state_json) VALUES ($1, $2)
         ON CONFLICT (id) DO UPDATE SET state_json = excluded.state_json",
    )
    .bind(party.id().to_string())
    .bind(json)
    .execute(connection)
    .await?;
    Ok(())
}

pub(super) async fn has_party(connection: &mut Connection, id: PartyId) -> Result<bool> {
    let row = query("SELECT 1 FROM parties WHERE id = $1").bind(id.to_string()).fetch_optional(connection).await?;
    Ok(row.is_some())
}

pub(super) async fn delete_party(connection: &mut Connection, id: PartyId) -> Result<()> {
    query("DELETE FROM parties WHERE id = $1").bind(id.to_string()).execute(connection).await?;
    Ok(())
}

pub(super) async fn unread_party_files(connection: &mut Connection) -> Result<Vec<String>> {
    query_scalar("SELECT name FROM unread_party_files").fetch_all(connection).await
}

pub(super) async fn put_unread_party_file(connection: &mut Connection, name: &str) -> Result<()> {
    query("INSERT INTO unread_party_files (name) VALUES ($1)").bind(name).execute(connection).await?;
    Ok(())
}

pub(super) async fn delete_unread_party_file(connection: &mut Connection, name: &str) -> Result<()> {
    query("DELETE FROM unread_party_files WHERE name = $1").bind(name).execute(connection).await?;
    Ok(())
}

fn from_hex<const N: usize>(text: &str) -> Result<[u8; N]> {
    let bytes = HEXLOWER.decode(text.as_bytes()).map_err(undecodable)?;
    bytes.as_slice().try_into().map_err(undecodable)
}

fn undecodable(error: impl std::error::Error + Send + Sync + 'static) -> Error {
    Error::Decode(error.into())
}
