//! The server's data folder. Its files are written as a player's are.

use std::collections::BTreeSet;
use std::net::{Ipv4Addr, SocketAddr};
use std::path::{Path, PathBuf};

use coop_core::{PartyId, PartySecret, PlayerKey, StoredRoom};
use coop_disk::{DiskError, Format, random};
use serde::de::DeserializeOwned;
use serde::{Deserialize, Serialize};

pub(crate) const IDENTITY: Format<Identity> = Format::new(1);
pub(crate) const BANS: Format<Bans> = Format::new(1);
pub(crate) const PARTY: Format<StoredRoom> = Format::new(2);
pub(crate) const RELAY: Format<RelayIdentity> = Format::new(1);

/// Who the server is, and where it listens.
#[derive(Clone, Serialize, Deserialize)]
pub(crate) struct Identity {
    #[serde(with = "coop_core::hex")]
    pub(crate) secret_key: [u8; 32],
    /// The secret of the code that opens parties.
    pub(crate) pass: PartySecret,
    pub(crate) token: String,
    pub(crate) port: u16,
    pub(crate) admin: SocketAddr,
}

/// Made once, as every code that names the relay depends on it.
#[derive(Serialize, Deserialize)]
pub(crate) struct RelayIdentity {
    pub(crate) certificate: String,
    pub(crate) key: String,
    pub(crate) port: u16,
}

#[derive(Default, Serialize, Deserialize)]
pub(crate) struct Bans {
    pub(crate) keys: BTreeSet<PlayerKey>,
}

#[derive(Clone)]
pub(crate) struct Folder(pub(crate) PathBuf);

impl Folder {
    pub(crate) fn identity_path(&self) -> PathBuf {
        self.0.join("server.json")
    }

    pub(crate) fn bans_path(&self) -> PathBuf {
        self.0.join("bans.json")
    }

    pub(crate) fn relay_path(&self) -> PathBuf {
        self.0.join("relay.json")
    }

    pub(crate) fn party_path(&self, id: PartyId) -> PathBuf {
        self.0.join("parties").join(format!("{id}.json"))
    }

    pub(crate) fn identity(&self) -> Result<Identity, DiskError> {
        Ok(load(&IDENTITY, &self.identity_path())?.unwrap_or_else(|| Identity {
            secret_key: random(),
            pass: PartySecret(random()),
            token: data_encoding::HEXLOWER.encode(&random::<20>()),
            port: 0,
            admin: (Ipv4Addr::LOCALHOST, 0).into(),
        }))
    }

    pub(crate) fn bans(&self) -> Result<Bans, DiskError> {
        Ok(load(&BANS, &self.bans_path())?.unwrap_or_default())
    }

    pub(crate) fn relay(&self) -> Result<Option<RelayIdentity>, DiskError> {
        load(&RELAY, &self.relay_path())
    }

    /// A damaged one is left as it is, and does not keep the others from being played. A newer one does: the whole
    /// folder is then for another program.
    pub(crate) fn parties(&self) -> Result<Vec<StoredRoom>, DiskError> {
        let folder = self.0.join("parties");
        std::fs::create_dir_all(&folder).map_err(DiskError::io("make the folder", &folder))?;
        let paths = std::fs::read_dir(&folder).map_err(DiskError::io("read", &folder))?.flatten().map(|it| it.path());
        let read = |path: PathBuf| match load(&PARTY, &path) {
            Err(error) if !matches!(error, DiskError::Newer(_)) => {
                tracing::error!(%error, "a party is left out");
                None
            }
            other => other.transpose(),
        };
        paths.filter(|path| path.extension().is_some_and(|it| it == "json")).filter_map(read).collect()
    }
}

/// Nobody is there to ask, so a damaged file gives way to its backup, and is kept beside it.
fn load<T: DeserializeOwned>(format: &Format<T>, path: &Path) -> Result<Option<T>, DiskError> {
    if format.restore(path)? {
        tracing::warn!(path = %path.display(), "a damaged file was restored from its backup");
    }
    format.load(path)
}
