//! The files of Kingdom Hearts II and OpenKH, read from their published formats. Nothing here writes.

#![forbid(unsafe_code)]

mod mod_yml;
mod save;

use std::io::{self, Read};
use std::path::Path;

pub use mod_yml::{ModError, ModYml};
pub use save::{Save, SaveError, SaveFile};

/// Over twice a save container, and 80 times the largest known `mod.yml`.
const MAX_FILE_BYTES: u64 = 16 << 20;

/// Reads a file of either kind, and refuses one that is too large to be either without reading it all.
pub fn read(path: &Path) -> io::Result<Vec<u8>> {
    let mut bytes = Vec::new();
    std::fs::File::open(path)?.take(MAX_FILE_BYTES + 1).read_to_end(&mut bytes)?;
    match bytes.len() as u64 {
        ..=MAX_FILE_BYTES => Ok(bytes),
        _ => Err(io::Error::other("it is larger than 16 MiB")),
    }
}

#[cfg(test)]
mod tests {
    #[test]
    fn a_file_past_the_limit_is_refused() {
        let file = tempfile::NamedTempFile::new().unwrap();
        file.as_file().set_len(super::MAX_FILE_BYTES + 1).unwrap();
        assert!(super::read(file.path()).unwrap_err().to_string().contains("16 MiB"));
    }
}
