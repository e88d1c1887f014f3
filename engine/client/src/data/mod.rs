//! The data folder: a player's key, settings, profile and logs.

mod config;
mod error;
mod logging;

use std::path::{Path, PathBuf};
use std::sync::Arc;

pub(crate) use config::Config;
use coop_disk::{AccountFiles, DiskError, Format, Lock, Writer, random};
use coop_net::Relay;
use coop_party::{Parties, PartySecret, Vault};
pub use error::DataError;
use serde::de::DeserializeOwned;
use serde::{Deserialize, Serialize};

use crate::recent::{RecentList, Recents};

const IDENTITY: (&str, Format<Identity>) = ("identity.json", Format::new(1));
const PARTIES: (&str, Format<Parties>) = ("party.json", Format::new(2));
const RECENT: (&str, Format<RecentList>) = ("recent.json", Format::new(1));

/// Who the player is, and how their friends find them. The key never changes.
#[derive(Clone, Serialize, Deserialize)]
pub(crate) struct Identity {
    #[serde(with = "coop_party::hex")]
    pub(crate) secret_key: [u8; 32],
    pub(crate) party_secret: PartySecret,
    pub(crate) port: u16,
}

/// The folder of one player's key, settings and profile. This process has it to itself for as long as the value,
/// or a [`Vault`] from it, lives.
#[derive(Debug)]
pub struct DataDir {
    path: PathBuf,
    lock: Arc<Lock>,
}

impl DataDir {
    /// The platform's own place for `game`'s data. Each game has its own, so that two can run at once.
    pub fn default_path(game: &str) -> Result<PathBuf, DataError> {
        Ok(coop_disk::default_folder(game)?)
    }

    /// Makes the folder if it is missing, and locks it.
    pub fn open(path: &Path) -> Result<Self, DataError> {
        Ok(Self { path: path.to_owned(), lock: coop_disk::lock(path)?.into() })
    }

    /// Where it is. A game may keep files of its own there.
    pub fn path(&self) -> &Path {
        &self.path
    }

    /// The game's profile, which a thread of its own keeps on disk as JSON. So its floats must be finite.
    ///
    /// Raise `version` whenever `P` gains something that an earlier build would lose. A file of a higher version is
    /// refused and left as it is. One of a lower version is read, so `P` needs defaults for its later fields.
    pub fn vault<P>(&self, version: u32) -> Result<Vault<P>, DataError>
    where
        P: Clone + Default + Serialize + DeserializeOwned + Send + 'static,
    {
        let mut files = AccountFiles::new(&self.path, version);
        let stored = files.load()?.unwrap_or_default();
        let lock = self.lock.clone();
        let writer = Writer::with(files.path().into(), false, move |update| {
            let _held = &lock;
            files.save(update)
        });
        Ok(Vault::new(stored, writer?))
    }

    /// The `[game]` table of `config.toml`, and a warning for each unknown key in it. A new file gets `template` as
    /// that table.
    pub fn settings<G: Default + DeserializeOwned>(&self, template: &str) -> Result<(G, Vec<String>), DataError> {
        let path = Config::path(&self.path);
        Config::create(&path, template)?;
        let (config, game) = Config::load_with(&path)?;
        Ok((game, config.game_warnings))
    }

    /// The relay, the `[game]` table and all warnings of the folder at `path`, if it has settings. It takes no lock.
    #[doc(hidden)]
    #[expect(clippy::type_complexity, reason = "only the doctor reads it")]
    pub fn peek<G: Default + DeserializeOwned>(
        path: &Path,
    ) -> Option<Result<(Option<Relay>, G, Vec<String>), DiskError>> {
        let path = Some(Config::path(path)).filter(|path| path.is_file())?;
        Some(Config::load_with(&path).map(|(it, game)| (it.relay, game, [it.warnings, it.game_warnings].concat())))
    }

    /// Puts the last good backup in place of each damaged file, and returns those files. What was damaged is kept
    /// beside them. `P` and `version` are those of [`Self::vault`].
    pub fn restore<P: DeserializeOwned>(&self, version: u32) -> Result<Vec<PathBuf>, DataError> {
        let mended = [self.mend(IDENTITY)?, self.mend(PARTIES)?, self.mend(RECENT)?];
        let mut restored = Vec::from_iter(mended.into_iter().flatten());
        restored.extend(AccountFiles::<P>::new(&self.path, version).restore()?);
        Ok(restored)
    }

    fn mend<T: DeserializeOwned>(&self, (name, format): (&str, Format<T>)) -> Result<Option<PathBuf>, DiskError> {
        let path = self.path.join(name);
        Ok(format.restore(&path)?.then_some(path))
    }

    /// It is made and stored if there is none.
    pub(crate) fn identity(&self) -> Result<(Identity, Writer<Identity>), DiskError> {
        let path = self.path.join(IDENTITY.0);
        let format = IDENTITY.1;
        let identity = match format.load(&path)? {
            Some(identity) => identity,
            None => {
                let identity = Identity { secret_key: random(), party_secret: PartySecret(random()), port: 0 };
                format.save(&path, &identity).map(|()| identity)?
            }
        };
        Ok((identity, Writer::insisting(format, path)?))
    }

    pub(crate) fn recents(&self) -> Result<Recents, DiskError> {
        let path = self.path.join(RECENT.0);
        let format = RECENT.1;
        Ok(Recents::new(format.load(&path)?.unwrap_or_default(), Writer::insisting(format, path)?))
    }

    pub(crate) fn parties(&self) -> Result<(Parties, Writer<Parties>), DiskError> {
        let path = self.path.join(PARTIES.0);
        let format = PARTIES.1;
        let parties = format.load(&path)?.unwrap_or_default();
        Ok((parties, Writer::with(path.clone(), false, move |parties| format.save(&path, parties))?))
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_vault_keeps_the_folder_locked_and_stores_its_last_change() {
        let folder = tempfile::tempdir().unwrap();
        let vault = |version| DataDir::open(folder.path()).and_then(|data| data.vault::<u32>(version));
        let mut first = vault(1).unwrap();
        *first.edit() = 7;
        assert!(vault(1).is_err_and(|error| error.to_string().contains("is in use")));
        drop(first);
        assert_eq!(*vault(2).unwrap().profile(), 7);
    }
}
