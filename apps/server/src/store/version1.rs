//! The JSON files in which release 0.1 kept a server's state. They are only ever read.

use std::collections::BTreeSet;
use std::io::ErrorKind;
use std::path::Path;

use coop_disk::{DiskError, Format};
use coop_party::{PlayerKey, StoredServerParty};
use serde::Deserialize;
use serde::de::DeserializeOwned;
use sqlx::AnyConnection;

use super::tables;
use crate::identity::{Identity, RelayIdentity};

pub(super) const IDENTITY_FILE: &str = "server.json";

#[derive(Default, Deserialize)]
struct Bans {
    keys: BTreeSet<PlayerKey>,
}

/// All that a folder holds. An empty folder gives a new identity and nothing else.
pub(super) struct Files {
    identity: Identity,
    relay: Option<RelayIdentity>,
    bans: Bans,
    parties: Vec<StoredServerParty>,
    /// A damaged party does not keep the others from being played.
    unread_parties: Vec<String>,
}

impl Files {
    pub(super) fn read(folder: &Path) -> Result<Self, DiskError> {
        let mut files = Self {
            identity: identity(folder)?.unwrap_or_else(Identity::generate),
            relay: load(&folder.join("relay.json"))?,
            bans: load(&folder.join("bans.json"))?.unwrap_or_default(),
            parties: Vec::new(),
            unread_parties: Vec::new(),
        };
        for name in party_names(folder)? {
            match party(folder, &name) {
                Ok(party) => files.parties.extend(party),
                Err(newer @ DiskError::Newer(_)) => return Err(newer),
                Err(_) => files.unread_parties.push(name),
            }
        }
        Ok(files)
    }

    pub(super) async fn insert(&self, sql: &mut AnyConnection) -> sqlx::Result<()> {
        tables::put_identity(sql, &self.identity).await?;
        if let Some(relay) = &self.relay {
            tables::put_relay(sql, relay).await?;
        }
        tables::put_bans(sql, &self.bans.keys).await?;
        for party in &self.parties {
            tables::put_party(sql, party).await?;
        }
        for name in &self.unread_parties {
            tables::put_unread_party_file(sql, name).await?;
        }
        Ok(())
    }
}

/// Takes in each damaged party that the operator has mended since, and logs the others.
pub(super) async fn retry_unread_parties(sql: &mut AnyConnection, folder: &Path) -> sqlx::Result<()> {
    for name in tables::unread_party_files(sql).await? {
        match party(folder, &name) {
            Ok(found) => {
                if let Some(party) = found
                    && !tables::has_party(sql, party.id()).await?
                {
                    tables::put_party(sql, &party).await?;
                }
                tables::delete_unread_party_file(sql, &name).await?;
            }
            Err(error) => tracing::error!(%error, "a party is left out"),
        }
    }
    Ok(())
}

pub(super) fn identity(folder: &Path) -> Result<Option<Identity>, DiskError> {
    load(&folder.join(IDENTITY_FILE))
}

fn party(folder: &Path, name: &str) -> Result<Option<StoredServerParty>, DiskError> {
    load(&folder.join("parties").join(name))
}

/// Each `ID.json`, even if only its backup is left.
fn party_names(folder: &Path) -> Result<BTreeSet<String>, DiskError> {
    let parties = folder.join("parties");
    let entries = match std::fs::read_dir(&parties) {
        Err(error) if error.kind() == ErrorKind::NotFound => return Ok(BTreeSet::new()),
        other => other.map_err(DiskError::io("read", &parties))?,
    };
    let mut names = BTreeSet::new();
    for entry in entries {
        let file_name = entry.map_err(DiskError::io("read", &parties))?.file_name();
        let file_name = file_name.to_string_lossy();
        let name = file_name.strip_suffix(".backup").unwrap_or(&file_name);
        if name.ends_with(".json") {
            names.insert(name.to_owned());
        }
    }
    Ok(names)
}

/// Nobody is there to ask, so a file that is damaged or missing gives way to its backup.
fn load<T: DeserializeOwned>(path: &Path) -> Result<Option<T>, DiskError> {
    let format = Format::<T>::new(1);
    match format.load(path) {
        Err(error) if error.has_backup() => {
            tracing::warn!(path = %path.display(), "a damaged or missing file was restored from its backup");
            format.load(&path.with_added_extension("backup"))
        }
        other => other,
    }
}
