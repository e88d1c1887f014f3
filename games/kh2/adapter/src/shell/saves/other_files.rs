//! Files that other mods save the game's memory to, which on a guest's PC has the host's story in it.
//!
//! Any file that is opened is looked at afterwards, and mended if it is such a save. A crash in between would leave
//! the host's story on disk, so the files that are known by name go through a draft.

use std::collections::BTreeMap;
use std::path::{Path, PathBuf};
use std::sync::Mutex;
use std::{fs, io};

use kh2_files::{blocks_mut, is_cut_off_block, is_save_length, write_whole};

use super::watch::Watch;
use super::{RestoreStory, lock};

/// Of the auto-save script.
const AUTOSAVE_NAMES: [&str; 2] = ["KH2autosave.dat", "KH2autosave2.dat"];
/// A file of another name is watched for this long after it was last opened.
const WATCHED_FRAMES: u32 = 120;

pub(super) fn is_autosave(path: &Path) -> bool {
    path.file_name().is_some_and(|name| AUTOSAVE_NAMES.iter().any(|known| name.eq_ignore_ascii_case(known)))
}

#[derive(Default)]
pub(super) struct OtherFiles {
    /// Our own folder. On Windows, a file that is being looked at cannot be replaced, and ours often are.
    data: PathBuf,
    /// Since the last frame. Every thread adds to it, so it is never locked while the disk is used.
    opened: Mutex<Vec<PathBuf>>,
    /// With the frames that are left for each.
    watched: Mutex<BTreeMap<PathBuf, (Watch, u32)>>,
    /// By their drafts.
    autosaves: Mutex<BTreeMap<PathBuf, Autosave>>,
}

struct Autosave {
    path: PathBuf,
    watch: Watch,
}

impl OtherFiles {
    pub(super) fn outside(data: &Path) -> Self {
        Self { data: plain(data), ..Self::default() }
    }

    pub(super) fn note_opened(&self, path: &Path) {
        // Opening a device or a pipe to ask for its length could disturb its owner.
        let is_device = path.as_os_str().as_encoded_bytes().starts_with(br"\\.\");
        if !is_device && !plain(path).starts_with(&self.data) {
            lock(&self.opened).push(path.into());
        }
    }

    pub(super) fn note_autosave(&self, path: &Path, draft: &Path) {
        let mut autosaves = lock(&self.autosaves);
        let autosave = autosaves.entry(draft.into()).or_insert_with(|| {
            // With no file yet there is no draft either, as the script expects.
            fs::remove_file(draft).ok();
            fs::copy(path, draft).ok();
            Autosave { path: path.into(), watch: Watch::default() }
        });
        autosave.watch.note_opened();
    }

    /// Returns what went wrong.
    pub(super) fn collect(&self, restore: RestoreStory) -> Vec<String> {
        let mut errors = Vec::new();
        for (draft, autosave) in lock(&self.autosaves).iter_mut() {
            if autosave.watch.is_due(draft) && draft.exists() {
                errors.extend(store_autosave(draft, &autosave.path, restore).err());
            }
        }

        let opened = std::mem::take(&mut *lock(&self.opened));
        let mut watched = lock(&self.watched);
        for path in opened {
            let (watch, frames_left) = watched.entry(path).or_default();
            watch.note_opened();
            *frames_left = WATCHED_FRAMES;
        }
        watched.retain(|path, (watch, frames_left)| {
            if watch.is_due(path) {
                errors.extend(mend(path, restore).err());
            }
            *frames_left -= 1;
            *frames_left > 0
        });
        errors.iter().map(io::Error::to_string).collect()
    }
}

/// For comparing: absolute, and without the prefix that Windows allows a long path.
fn plain(path: &Path) -> PathBuf {
    let text = path.to_string_lossy();
    let short = text.strip_prefix(r"\\?\").unwrap_or(&text);
    std::path::absolute(short).unwrap_or_else(|_| path.into())
}

fn store_autosave(draft: &Path, path: &Path, restore: RestoreStory) -> io::Result<()> {
    let mut bytes = fs::read(draft)?;
    if is_cut_off_block(&bytes) {
        return Ok(());
    }
    restore_all(&mut bytes, restore);
    if fs::read(path).is_ok_and(|stored| stored == bytes) {
        return Ok(());
    }
    write_whole(path, &bytes)
}

fn mend(path: &Path, restore: RestoreStory) -> io::Result<()> {
    if !path.metadata().is_ok_and(|it| is_save_length(it.len())) {
        return Ok(());
    }
    let mut bytes = fs::read(path)?;
    if restore_all(&mut bytes, restore) {
        write_whole(path, &bytes)?;
    }
    Ok(())
}

/// True if any block had a host's story.
fn restore_all(file: &mut [u8], restore: RestoreStory) -> bool {
    let mut changed = false;
    for block in blocks_mut(file) {
        changed |= restore(block);
    }
    changed
}
