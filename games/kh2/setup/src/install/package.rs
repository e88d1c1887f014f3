//! `kh2coop.zip`, read whole and checked before anything is written.

use std::collections::{BTreeMap, BTreeSet};
use std::fs::File;
use std::io::{BufReader, ErrorKind, Read};
use std::path::Path;

use coop_client::plain;
use kh2_files::{MOD_TITLE, ModYml};
use zip::ZipArchive;
use zip::result::ZipError;

use super::InstallError;
use crate::find::entries;
use crate::shown::shown;

/// Both are many times what the package needs.
const MAX_FILES: usize = 1000;
const MAX_BYTES: u64 = 512 << 20;
const DLL: &str = "kh2coop.dll";

pub(super) struct Package {
    /// By their paths, which have `/` between names that are safe on every system.
    pub(super) files: BTreeMap<String, Vec<u8>>,
}

#[derive(Debug, thiserror::Error)]
enum Flaw {
    #[error(transparent)]
    Unreadable(std::io::Error),
    #[error("it is damaged, cut off or no zip file ({0})")]
    Damaged(#[from] ZipError),
    #[error("it is damaged: {0} has the wrong size")]
    WrongSize(String),
    #[error("it holds more than {MAX_FILES} files or {} MiB", MAX_BYTES >> 20)]
    TooLarge,
    #[error("it has an unsafe path, {0}")]
    UnsafePath(String),
    #[error("it is not the {MOD_TITLE} package, which has its mod.yml and {DLL} at the top")]
    NotOurs,
}

impl Package {
    pub(super) fn read(path: &Path) -> Result<Self, InstallError> {
        let bad = |flaw: Flaw| InstallError::BadPackage { path: shown(path), cause: plain(&flaw.to_string()) };
        let file = File::open(path).map_err(|error| match error.kind() {
            ErrorKind::NotFound => InstallError::NoPackage(shown(path)),
            _ => bad(Flaw::Unreadable(error)),
        })?;
        let files = unpack(file).map_err(bad)?;
        let title = files.get("mod.yml").and_then(|yml| ModYml::parse(yml).ok()?.title);
        if title.as_deref() != Some(MOD_TITLE) || !files.contains_key(DLL) {
            return Err(bad(Flaw::NotOurs));
        }
        Ok(Self { files })
    }

    /// Whether `folder` has these files and no others.
    pub(super) fn is_in(&self, folder: &Path) -> bool {
        fn count(path: &Path) -> usize {
            if path.is_dir() && !path.is_symlink() { entries(path).iter().map(|it| count(it)).sum() } else { 1 }
        }
        self.files.iter().all(|(name, bytes)| std::fs::read(folder.join(name)).is_ok_and(|found| found == *bytes))
            && entries(folder).iter().map(|it| count(it)).sum::<usize>() == self.files.len()
    }
}

fn unpack(file: File) -> Result<BTreeMap<String, Vec<u8>>, Flaw> {
    let mut archive = ZipArchive::new(BufReader::new(file))?;
    if archive.len() > MAX_FILES {
        return Err(Flaw::TooLarge);
    }
    let mut files = BTreeMap::new();
    let mut folded = BTreeSet::new();
    let mut room = MAX_BYTES;
    for index in 0..archive.len() {
        let entry = archive.by_index(index)?;
        if entry.is_dir() {
            continue;
        }
        let name = entry.name()?.replace('\\', "/");
        if entry.is_symlink() || !name.split('/').all(is_safe) || !folded.insert(name.to_lowercase()) {
            return Err(Flaw::UnsafePath(name));
        }
        // The size that an entry claims is the most that is read of it.
        let size = entry.size();
        let mut bytes = Vec::new();
        room = room.checked_sub(size).ok_or(Flaw::TooLarge)?;
        if entry.take(size + 1).read_to_end(&mut bytes).map_err(ZipError::Io)? as u64 != size {
            return Err(Flaw::WrongSize(name));
        }
        files.insert(name, bytes);
    }
    Ok(files)
}

/// Windows drops a final dot or space, reads a colon as a drive or stream, and has devices in every folder.
fn is_safe(name: &str) -> bool {
    let stem = name.split('.').next().unwrap_or_default().to_lowercase();
    let is_device = ["con", "prn", "aux", "nul"].contains(&&*stem)
        || matches!(stem.as_bytes(), [b'c', b'o', b'm', b'0'..=b'9'] | [b'l', b'p', b't', b'0'..=b'9']);
    let is_forbidden = |it: char| it.is_control() || r#"<>:"|?*"#.contains(it);
    !(name.is_empty() || name.ends_with(['.', ' ']) || name.contains(is_forbidden) || is_device)
}
