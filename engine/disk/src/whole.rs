//! Replacing a file so that, whenever the process dies, it holds all of the old bytes or all of the new.
//!
//! If the path is a symbolic link, the file that it leads to is replaced, and the link stays.

use std::fs::{self, File, OpenOptions};
use std::io::{self, Write};
use std::path::{Path, PathBuf};

use crate::DiskError;

/// As many as Linux follows before it calls them a loop.
const MAX_LINKS: usize = 40;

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

/// Where `path` leads, whether or not a file is there yet.
pub fn follow_links(path: &Path) -> io::Result<PathBuf> {
    let mut path = path.to_owned();
    for _ in 0..MAX_LINKS {
        if !path.is_symlink() {
            return Ok(path);
        }
        // A relative target starts from the link's own folder, and an absolute one replaces the whole path.
        let target = fs::read_link(&path)?;
        path.pop();
        path.push(target);
    }
    Err(io::Error::other("its symbolic links form a loop"))
}

/// Renames a file so that a power cut does not undo it.
pub fn rename_durably(from: &Path, to: &Path) -> io::Result<()> {
    fs::rename(from, to)?;
    // The file is in place by now, and some file systems cannot sync a folder.
    if cfg!(unix)
        && let Some(folder) = to.parent()
        && let Ok(folder) = File::open(Path::new(".").join(folder))
    {
        folder.sync_all().ok();
    }
    Ok(())
}

fn replace(options: OpenOptions, path: &Path, bytes: &[u8]) -> io::Result<()> {
    let target = follow_links(path)?;
    // Renaming would put a plain file in the place of a device, such as /dev/null.
    if fs::metadata(&target).is_ok_and(|found| !found.is_file()) {
        return Err(io::Error::other("it is not a plain file"));
    }
    let temporary = temporary_of(&target);
    let replaced = write_new(options, &temporary, bytes).and_then(|()| rename_durably(&temporary, &target));
    if replaced.is_err() {
        fs::remove_file(&temporary).ok();
    }
    replaced
}

fn write_new(mut options: OpenOptions, path: &Path, bytes: &[u8]) -> io::Result<()> {
    // A leftover would pass on its permissions, or if it is a link, lead somewhere else.
    fs::remove_file(path).ok();
    let mut file = options.create_new(true).write(true).open(path)?;
    file.write_all(bytes)?;
    file.sync_all()
}

#[cfg(all(test, unix))]
mod tests {
    use std::os::unix::fs::symlink;
    use std::os::unix::net::UnixListener;

    use super::*;

    #[test]
    fn a_chain_of_links_stays_and_its_target_is_made_and_replaced() {
        let folder = tempfile::tempdir().unwrap();
        let path = |name| folder.path().join(name);
        fs::create_dir(path("elsewhere")).unwrap();
        symlink(path("elsewhere/second"), path("first")).unwrap();
        symlink("target", path("elsewhere/second")).unwrap();
        for contents in ["made", "replaced"] {
            write_whole(&path("first"), contents.as_bytes()).unwrap();
            assert!(path("first").is_symlink() && path("elsewhere/second").is_symlink());
            assert_eq!(fs::read_to_string(path("elsewhere/target")).unwrap(), contents);
        }
    }

    #[test]
    fn a_link_to_itself_or_to_no_plain_file_is_an_error() {
        let folder = tempfile::tempdir().unwrap();
        let path = |name| folder.path().join(name);
        let _socket = UnixListener::bind(path("socket")).unwrap();
        symlink("loop", path("loop")).unwrap();
        symlink("socket", path("link")).unwrap();
        assert!(write_whole(&path("loop"), b"").unwrap_err().to_string().contains("loop"));
        assert!(write_whole(&path("link"), b"").unwrap_err().to_string().contains("not a plain file"));
        assert!(!path("socket").is_file());
    }
}
