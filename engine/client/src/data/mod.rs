//! The data folder: a player's key, settings, profile and logs.

mod config;
mod encoding;
mod file;
mod writer;

use std::fs::{self, File, TryLockError};
use std::io;
use std::path::{Path, PathBuf};

pub(crate) use config::Config;
use coop_core::{Keepsakes, Parties, PartySecret, Vault};
pub use encoding::decode_text;
pub(crate) use file::replace as replace_file;
use serde::de::DeserializeOwned;
use serde::{Deserialize, Serialize};
pub(crate) use writer::Writer;

const IDENTITY: &str = "identity.json";
pub(crate) const PARTY: &str = "party.json";
const PROFILE: &str = "profile.json";

/// Why the data folder cannot be used. The message names the cause and the remedy.
#[derive(Debug, thiserror::Error)]
#[non_exhaustive]
pub enum DataError {
    #[error("This system has no standard place for data. Choose a folder with --data-dir.")]
    NoHome,
    #[error(
        "The data folder {0} is in use by another kh2coop. Close that one, or give this one its own folder with --data-dir."
    )]
    InUse(PathBuf),
    #[error("Could not {action} {path}: {error}. Check that the disk has room and that you may write there.")]
    Io { action: &'static str, path: PathBuf, error: io::Error },
    #[error("{path} is damaged ({cause}), and was left as it is. {}", remedy(.path, *.has_backup))]
    Damaged { path: PathBuf, cause: String, has_backup: bool },
    #[error("{0} was written by a newer kh2coop, and was left as it is. Update kh2coop.")]
    Newer(PathBuf),
    #[error("{path}{}: {problem}. Correct it, or delete the file to get the defaults.", .line.map(|line| format!(", line {line}")).unwrap_or_default())]
    Config { path: PathBuf, line: Option<usize>, problem: String },
}

fn remedy(path: &Path, has_backup: bool) -> String {
    let folder = path.parent().unwrap_or(path).display();
    match has_backup {
        true => format!("To go on from the last good backup, run: kh2coop restore --data-dir \"{folder}\""),
        false => "It has no good backup. To start afresh, move it and its .backup file out of the folder.".into(),
    }
}

impl DataError {
    /// Whether [`DataDir::restore`] would mend it.
    pub fn has_backup(&self) -> bool {
        matches!(self, Self::Damaged { has_backup: true, .. })
    }

    pub(crate) fn io(action: &'static str, path: &Path) -> impl FnOnce(io::Error) -> Self {
        let path = path.to_owned();
        move |error| Self::Io { action, path, error }
    }
}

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
        Ok(directories::BaseDirs::new().ok_or(DataError::NoHome)?.data_dir().join("kh2coop").join(game))
    }

    /// Makes the folder if it is missing, and locks it.
    pub fn open(path: &Path) -> Result<Self, DataError> {
        fs::create_dir_all(path).map_err(DataError::io("make the folder", path))?;
        let lock_path = path.join("lock");
        let lock = File::options()
            .create(true)
            .truncate(false)
            .write(true)
            .open(&lock_path)
            .map_err(DataError::io("open", &lock_path))?;
        match lock.try_lock() {
            Ok(()) => Ok(Self { path: path.to_owned(), _lock: lock }),
            Err(TryLockError::WouldBlock) => Err(DataError::InUse(path.to_owned())),
            Err(TryLockError::Error(error)) => Err(DataError::io("lock", &lock_path)(error)),
        }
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

pub(crate) fn random<const N: usize>() -> [u8; N] {
    let mut bytes = [0; N];
    getrandom::fill(&mut bytes).expect("every supported system has a source of random bytes");
    bytes
}
