//! What can go wrong with a data folder.

use std::io;
use std::path::{Path, PathBuf};

/// Why the data folder cannot be used. The message names the cause and the remedy.
#[derive(Debug, thiserror::Error)]
pub enum DiskError {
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
    if has_backup {
        format!("To go on from the last good backup, run: kh2coop repair --data-dir \"{folder}\"")
    } else {
        "It has no good backup. To start afresh, move it and its .backup file out of the folder.".into()
    }
}

impl DiskError {
    /// Whether going back to a backup would mend it.
    pub fn has_backup(&self) -> bool {
        matches!(self, Self::Damaged { has_backup: true, .. })
    }

    pub fn io(action: &'static str, path: &Path) -> impl FnOnce(io::Error) -> Self {
        let path = path.to_owned();
        move |error| Self::Io { action, path, error }
    }
}
