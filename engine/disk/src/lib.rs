//! A data folder and its files, for a player and for a server alike.

#![forbid(unsafe_code)]

mod encoding;
mod error;
pub mod file;
mod writer;

use std::fs::{self, File, TryLockError};
use std::path::{Path, PathBuf};

pub use encoding::decode_text;
pub use error::DataError;
pub use writer::Writer;

/// The platform's own place for the data of the game or program `name`.
pub fn default_folder(name: &str) -> Result<PathBuf, DataError> {
    Ok(directories::BaseDirs::new().ok_or(DataError::NoHome)?.data_dir().join("kh2coop").join(name))
}

/// Makes the folder if it is missing. This process has it to itself for as long as the file is open.
pub fn lock(path: &Path) -> Result<File, DataError> {
    fs::create_dir_all(path).map_err(DataError::io("make the folder", path))?;
    let lock_path = path.join("lock");
    let lock = File::options()
        .create(true)
        .truncate(false)
        .write(true)
        .open(&lock_path)
        .map_err(DataError::io("open", &lock_path))?;
    match lock.try_lock() {
        Ok(()) => Ok(lock),
        Err(TryLockError::WouldBlock) => Err(DataError::InUse(path.to_owned())),
        Err(TryLockError::Error(error)) => Err(DataError::io("lock", &lock_path)(error)),
    }
}

pub fn random<const N: usize>() -> [u8; N] {
    let mut bytes = [0; N];
    getrandom::fill(&mut bytes).expect("every supported system has a source of random bytes");
    bytes
}
