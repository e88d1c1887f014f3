//! One change to the disk.

use std::fs;
use std::io::{self, ErrorKind};
use std::path::{Path, PathBuf};

use coop_disk::write_whole;

use super::InstallError;
use crate::shown::shown;

pub(super) enum Step {
    /// Whole or not at all, with any folders that it needs.
    Write(PathBuf, Vec<u8>),
    /// To a name that is free, with any folders that it needs.
    Move {
        from: PathBuf,
        to: PathBuf,
    },
    /// A file, or a folder with all that is in it. It need not be there.
    Remove(PathBuf),
    RemoveIfEmpty(PathBuf),
}

impl Step {
    pub(super) fn run(&self) -> Result<(), InstallError> {
        let make_room = |path: &Path| path.parent().map_or(Ok(()), fs::create_dir_all);
        let (path, result) = match self {
            Self::Write(path, bytes) => (path, make_room(path).and_then(|()| write_whole(path, bytes))),
            Self::Move { from, to } => (from, make_room(to).and_then(|()| fs::rename(from, to))),
            Self::Remove(path) => (path, remove(path)),
            Self::RemoveIfEmpty(path) => (path, fs::remove_dir(path).or(Ok(()))),
        };
        result.map_err(|error| InstallError::Io { path: shown(path), error })
    }
}

fn remove(path: &Path) -> io::Result<()> {
    match if path.is_dir() { fs::remove_dir_all(path) } else { fs::remove_file(path) } {
        Err(error) if error.kind() == ErrorKind::NotFound => Ok(()),
        other => other,
    }
}
