//! Replacing a file so that, whenever the process dies, it holds all of the old bytes or all of the new.

use std::fs::{self, File, OpenOptions};
use std::io::{self, Write};
use std::path::{Path, PathBuf};

use crate::DiskError;

/// For a file of the game's or the Mod Manager's.
pub fn write_whole(path: &Path, bytes: &[u8]) -> io::Result<()> {
    replace(File::options(), path, bytes)
}

/// For a file of our own, which may hold a secret.
pub fn write_private(path: &Path, bytes: &[u8]) -> Result<(), DiskError> {
    #[cfg_attr(not(unix), expect(unused_mut))]
    let mut options = File::options();
    #[cfg(unix)]
    std::os::unix::fs::OpenOptionsExt::mode(&mut options, 0o600);
    replace(options, path, bytes).map_err(DiskError::io("write", path))
}

/// What a write that died leaves behind. It is one name, so that crashes leave no litter, and it does not start like the
/// file's own, which a game might take for a save.
pub fn temporary_of(path: &Path) -> PathBuf {
    path.with_file_name(format!(".{}.new", path.file_name().unwrap_or_default().to_string_lossy()))
}

fn replace(mut options: OpenOptions, path: &Path, bytes: &[u8]) -> io::Result<()> {
    let temporary = temporary_of(path);
    let write = |mut file: File| file.write_all(bytes).and_then(|()| file.sync_all());
    let written = options.create(true).truncate(true).write(true).open(&temporary).and_then(write);
    written.and_then(|()| fs::rename(&temporary, path)).inspect_err(|_| drop(fs::remove_file(&temporary)))?;
    // The file is in place by now, and some file systems cannot sync a folder.
    path.parent().filter(|_| cfg!(unix)).map(|folder| File::open(folder)?.sync_all());
    Ok(())
}
