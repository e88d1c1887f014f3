//! The server's data folder. Its files are written as a player's are.

use std::collections::BTreeSet;
use std::net::{Ipv4Addr, SocketAddr};
use std::path::{Path, PathBuf};

use coop_core::{PartyId, PartySecret, PlayerKey, StoredRoom};
use coop_disk::{DataError, file, random};
use serde::de::DeserializeOwned;
use serde::{Deserialize, Serialize};

/// Who the server is, and where it listens.
#[derive(Clone, Serialize, Deserialize)]
pub(crate) struct Identity {
    pub(crate) secret_key: [u8; 32],
    /// The secret of the code that opens parties.
    pub(crate) pass: PartySecret,
    pub(crate) token: String,
    pub(crate) port: u16,
    pub(crate) admin: SocketAddr,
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

    pub(crate) fn party_path(&self, id: PartyId) -> PathBuf {
        self.0.join("parties").join(format!("{id}.json"))
    }

    pub(crate) fn identity(&self) -> Result<Identity, DataError> {
        Ok(load(&self.identity_path())?.unwrap_or_else(|| Identity {
            secret_key: random(),
            pass: PartySecret(random()),
            token: data_encoding::HEXLOWER.encode(&random::<20>()),
            port: 0,
            admin: (Ipv4Addr::LOCALHOST, 0).into(),
        }))
    }

    pub(crate) fn bans(&self) -> Result<Bans, DataError> {
        Ok(load(&self.bans_path())?.unwrap_or_default())
    }

    /// One that cannot be read is left as it is, and does not keep the others from being played.
    pub(crate) fn parties(&self) -> Result<Vec<StoredRoom>, DataError> {
        let folder = self.0.join("parties");
        std::fs::create_dir_all(&folder).map_err(DataError::io("make the folder", &folder))?;
        let paths = std::fs::read_dir(&folder).map_err(DataError::io("read", &folder))?.flatten().map(|it| it.path());
        let read =
            |path: PathBuf| load(&path).inspect_err(|error| tracing::error!(%error, "a party is left out")).ok()?;
        Ok(paths.filter(|path| path.extension().is_some_and(|it| it == "json")).filter_map(read).collect())
    }
}

/// Nobody is there to ask, so a damaged file gives way to its backup, and is kept beside it.
fn load<T: DeserializeOwned>(path: &Path) -> Result<Option<T>, DataError> {
    if let Some(path) = file::restore::<T>(path.into())? {
        tracing::warn!(path = %path.display(), "a damaged file was restored from its backup");
    }
    file::load(path)
}
