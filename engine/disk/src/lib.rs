//! A data folder and its files, for a player and for a server alike.

#![forbid(unsafe_code)]

mod account;
mod encoding;
mod error;
mod format;
mod preferences;
mod receipts;
mod report;
mod settings;
mod whole;
mod writer;

use std::fs::{self, File, TryLockError};
use std::path::{Path, PathBuf};

pub use account::AccountFiles;
pub use encoding::decode_text;
pub use error::DiskError;
pub use format::{Format, remove_stored};
pub use preferences::{OutOfRange, Percent, Preferences};
pub use report::{ReportError, read_report, write_report};
pub use settings::SettingsFile;
pub use whole::{follow_links, rename_durably, temporary_of, write_private, write_whole};
pub use writer::Writer;

/// The platform's own place for the data of the game or program `name`.
pub fn default_folder(name: &str) -> Result<PathBuf, DiskError> {
    Ok(directories::BaseDirs::new().ok_or(DiskError::NoHome)?.data_dir().join("kh2coop").join(name))
}

/// This process has a folder to itself for as long as this lives.
#[derive(Debug)]
pub struct Lock(File);

impl Drop for Lock {
    /// Closing is not enough: a child process that is being started has the file open too.
    fn drop(&mut self) {
        self.0.unlock().ok();
    }
}

/// Makes the folder if it is missing.
pub fn lock(path: &Path) -> Result<Lock, DiskError> {
    fs::create_dir_all(path).map_err(DiskError::io("make the folder", path))?;
    let lock_path = path.join("lock");
    let lock = File::options()
        .create(true)
        .truncate(false)
        .write(true)
        .open(&lock_path)
        .map_err(DiskError::io("open", &lock_path))?;
    match lock.try_lock() {
        Ok(()) => Ok(Lock(lock)),
        Err(TryLockError::WouldBlock) => Err(DiskError::InUse(path.to_owned())),
        Err(TryLockError::Error(error)) => Err(DiskError::io("lock", &lock_path)(error)),
    }
}

pub fn random<const N: usize>() -> [u8; N] {
    let mut bytes = [0; N];
    getrandom::fill(&mut bytes).expect("every supported system has a source of random bytes");
    bytes
}
