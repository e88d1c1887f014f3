//! The data folder: a player's key, settings, profile and logs.

mod config;

use std::fs::File;
use std::path::{Path, PathBuf};

pub(crate) use config::Config;
use coop_core::{Keepsakes, Parties, PartySecret, Vault};
use coop_disk::{DataError, Writer, file, random};
use coop_net::Relay;
use serde::de::DeserializeOwned;
use serde::{Deserialize, Serialize};

const IDENTITY: &str = "identity.json";
pub(crate) const PARTY: &str = "party.json";
const PROFILE: &str = "profile.json";

/// Who the player is, and how their friends find them. It never changes, but for the port.
#[derive(Clone, Serialize, Deserialize)]
pub(crate) struct Identity {
    pub(crate) secret_key: [u8; 32],
    pub(crate) party_secret: PartySecret,
    pub(crate) port: u16,
}

/// A data folder that this process has to itself, for as long as the value lives.
#[derive(Debug)]
pub struct DataDir {
    path: PathBuf,
    _lock: File,
}

impl DataDir {
    /// The platform's own place for `game`'s data. Each game has its own, so that two can run at once.
    pub fn default_path(game: &str) -> Result<PathBuf, DataError> {
        coop_disk::default_folder(game)
    }

    /// Makes the folder if it is missing, and locks it.
    pub fn open(path: &Path) -> Result<Self, DataError> {
        Ok(Self { path: path.to_owned(), _lock: coop_disk::lock(path)? })
    }

    pub fn path(&self) -> &Path {
        &self.path
    }

    /// The game's profile, which a thread of its own keeps on disk.
    pub fn vault<P>(&self) -> Result<Vault<P>, DataError>
    where
        P: Clone + Default + Serialize + DeserializeOwned + Send + 'static,
    {
        let path = self.path.join(PROFILE);
        Ok(Vault::new(file::load(&path)?.unwrap_or_default(), Writer::start(path)?))
    }

    /// The `[game]` table of `config.toml`, and a warning for each unknown key in the file. A new file gets `template` as that table.
    pub fn settings<G: Default + DeserializeOwned>(&self, template: &str) -> Result<(G, Vec<String>), DataError> {
        let path = Config::path(&self.path);
        Config::create(&path, template)?;
        Config::load_with(&path).map(|(config, game)| (game, config.warnings))
    }

    /// The relay and the `[game]` table of the folder at `path`, if it has sound settings. A game may be using it.
    pub fn peek<G: Default + DeserializeOwned>(path: &Path) -> Option<(Option<Relay>, G)> {
        let path = Some(Config::path(path)).filter(|path| path.is_file())?;
        Config::load_with(&path).ok().map(|(config, game)| (config.relay, game))
    }

    /// Puts the last good backup in place of each damaged file, and returns those files. What was
    /// damaged is kept beside them. `P` is the game's profile.
    pub fn restore<P: DeserializeOwned>(&self) -> Result<Vec<PathBuf>, DataError> {
        let restored = [
            file::restore::<Identity>(self.path.join(IDENTITY))?,
            file::restore::<Parties>(self.path.join(PARTY))?,
            file::restore::<Keepsakes<P>>(self.path.join(PROFILE))?,
        ];
        Ok(restored.into_iter().flatten().collect())
    }

    pub(crate) fn identity(&self) -> Result<Identity, DataError> {
        if let Some(identity) = file::load(&self.identity_path())? {
            return Ok(identity);
        }
        let identity = Identity { secret_key: random(), party_secret: PartySecret(random()), port: 0 };
        file::save(&self.identity_path(), &identity)?;
        Ok(identity)
    }

    pub(crate) fn identity_path(&self) -> PathBuf {
        self.path.join(IDENTITY)
    }

    pub(crate) fn party(&self) -> Result<Parties, DataError> {
        Ok(file::load(&self.path.join(PARTY))?.unwrap_or_default())
    }
}
