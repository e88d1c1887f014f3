//! A profile's receipts: one JSON value a line, only ever added to, in two copies.
//!
//! The profile says how much of the file belongs to it. So lines are added first, and count from the moment when the
//! profile is replaced. Whatever follows them is from a write that died.

use std::fs::{self, File};
use std::io::{self, ErrorKind, Seek, SeekFrom, Write};
use std::path::{Path, PathBuf};

use coop_party::{Receipt, hex};
use serde::{Deserialize, Serialize};

use crate::format::{backup_of, keep_damaged};
use crate::{DiskError, write_private};

/// Which receipts belong to a profile.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub(crate) struct Seal {
    count: usize,
    bytes: u64,
    #[serde(with = "hex")]
    blake3: [u8; 32],
}

/// The start of the file, as far as it is known to belong to the profile.
#[derive(Clone, Default)]
pub(crate) struct Position {
    count: usize,
    hasher: blake3::Hasher,
}

impl Position {
    pub(crate) fn count(&self) -> usize {
        self.count
    }

    pub(crate) fn seal(&self) -> Seal {
        Seal { count: self.count, bytes: self.hasher.count(), blake3: self.hasher.finalize().into() }
    }

    fn after(&self, count: usize, lines: &[u8]) -> Self {
        let mut next = self.clone();
        next.count += count;
        next.hasher.update(lines);
        next
    }
}

pub(crate) struct ReceiptLog {
    path: PathBuf,
    /// The backup is known to start as the file does.
    is_backed_up: bool,
}

impl ReceiptLog {
    pub(crate) fn new(path: PathBuf) -> Self {
        Self { path, is_backed_up: true }
    }

    pub(crate) fn path(&self) -> &Path {
        &self.path
    }

    pub(crate) fn read(&mut self, seal: Seal) -> Result<(Vec<Receipt>, Position), DiskError> {
        // With no good copy, repairing still saves every line that can be read.
        let damaged = |cause: String| DiskError::Damaged { path: self.path.clone(), cause, has_backup: true };
        let Some(lines) = read_sealed(&self.path, seal)? else {
            return Err(damaged("it is missing, cut off, or from another profile".into()));
        };
        let receipts = serde_json::Deserializer::from_slice(&lines).into_iter().collect::<Result<Vec<_>, _>>();
        let receipts = receipts.map_err(|error| damaged(error.to_string()))?;
        self.is_backed_up = matches!(read_sealed(&backup_of(&self.path), seal), Ok(Some(_)));
        let position = Position::default().after(receipts.len(), &lines);
        Ok((receipts, position))
    }

    /// Writes `receipts` from `position` on, and returns the position after them.
    pub(crate) fn write(&mut self, position: &Position, receipts: &[Receipt]) -> Result<Position, DiskError> {
        if receipts.is_empty() {
            return Ok(position.clone());
        }
        let offset = position.hasher.count();
        let backup = backup_of(&self.path);
        if !self.is_backed_up || length_of(&backup) < offset {
            copy(&self.path, &backup)?;
            self.is_backed_up = true;
        }
        if length_of(&self.path) < offset {
            copy(&backup, &self.path)?;
        }

        let lines = lines_of(receipts);
        for path in [&self.path, &backup] {
            if !path.exists() {
                write_private(path, &[])?;
            }
            write_at(path, offset, &lines).map_err(DiskError::io("write", path))?;
        }
        Ok(position.after(receipts.len(), &lines))
    }

    /// Mends a file that does not match `seal`, and returns the seal that it has then. The damaged one is kept.
    pub(crate) fn restore(&mut self, seal: Seal) -> Result<Seal, DiskError> {
        let backup = backup_of(&self.path);
        keep_damaged(&self.path)?;
        if let Some(lines) = read_sealed(&backup, seal)? {
            return write_private(&self.path, &lines).map(|()| seal);
        }
        keep_damaged(&backup)?;

        let [first, second] = [read(&self.path)?, read(&backup)?].map(|bytes| {
            let lines = bytes.split(|&byte| byte == b'\n').take(seal.count);
            Vec::from_iter(lines.filter_map(|line| serde_json::from_slice::<Receipt>(line).ok()))
        });
        // One that is in both copies is now listed twice, which does no harm.
        let receipts = if first == second { first } else { [first, second].concat() };
        Ok(self.write(&Position::default(), &receipts)?.seal())
    }
}

fn lines_of(receipts: &[Receipt]) -> Vec<u8> {
    let mut lines = Vec::new();
    for receipt in receipts {
        serde_json::to_writer(&mut lines, receipt).expect("a receipt holds nothing that JSON cannot");
        lines.push(b'\n');
    }
    lines
}

/// The start of the file, if that is what `seal` is of.
fn read_sealed(path: &Path, seal: Seal) -> Result<Option<Vec<u8>>, DiskError> {
    let mut bytes = read(path)?;
    bytes.truncate(usize::try_from(seal.bytes).unwrap_or(usize::MAX));
    Ok((blake3::hash(&bytes) == seal.blake3).then_some(bytes))
}

/// A file that is missing is empty.
fn read(path: &Path) -> Result<Vec<u8>, DiskError> {
    match fs::read(path) {
        Err(error) if error.kind() == ErrorKind::NotFound => Ok(Vec::new()),
        other => other.map_err(DiskError::io("read", path)),
    }
}

fn length_of(path: &Path) -> u64 {
    fs::metadata(path).map_or(0, |metadata| metadata.len())
}

fn copy(from: &Path, to: &Path) -> Result<(), DiskError> {
    write_private(to, &fs::read(from).map_err(DiskError::io("read", from))?)
}

/// It is cut only afterwards. A write that failed late may have sealed some of these same lines already.
fn write_at(path: &Path, offset: u64, bytes: &[u8]) -> io::Result<()> {
    let mut file = File::options().write(true).open(path)?;
    file.seek(SeekFrom::Start(offset))?;
    file.write_all(bytes)?;
    file.set_len(offset + bytes.len() as u64)?;
    file.sync_all()
}
