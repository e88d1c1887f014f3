//! What the last crash was inside, and what the player has chosen to go on without.

use std::fs::{self, File};
use std::io;
use std::path::Path;

use crate::trail::LastRun;
use crate::{Capability, Kh2, TrailWords};

const RECORD: &str = "logs/running.bin";
const SUSPECTED: &str = "It was running when the game last crashed.";
const KEPT_OFF: &str = "You chose to go on without it after a crash.";

/// Maps the file for as long as the process lives.
pub type MapTrail<'a> = &'a dyn Fn(&File) -> io::Result<&'static TrailWords>;

#[derive(Default)]
pub(super) struct Crashes {
    /// It is off for this run, as it might crash the game again before the player could be asked.
    suspect: Option<Capability>,
    kept_off: Vec<Capability>,
}

impl Crashes {
    /// Acts on the last run's record, and starts this run's. Call it before anything is hooked.
    pub(super) fn open(kh2: &Kh2, data_folder: &Path, ended_in_a_party: bool, map: MapTrail) -> Self {
        let last = fs::read(data_folder.join(RECORD)).ok().and_then(|bytes| LastRun::read(&bytes));
        let mut crashes = Self::default();
        if let Some(last) = last {
            if (last.running.is_some() || ended_in_a_party)
                && let Err(error) =
                    fs::write(data_folder.join("logs").join(kh2_files::LAST_CRASH_LOG), last.to_string())
            {
                tracing::warn!("the last crash could not be written down: {error}");
            }
            crashes = Self { suspect: last.running, kept_off: last.kept_off };
        }
        for &capability in &crashes.kept_off {
            kh2.turn_off(capability, KEPT_OFF);
        }
        if let Some(suspect) = crashes.suspect {
            kh2.turn_off(suspect, SUSPECTED);
        }
        match make_record(&data_folder.join(RECORD)).and_then(|file| map(&file)) {
            Ok(words) => kh2.keep_trail(words),
            Err(error) => tracing::warn!("a crash will leave no record: {error}"),
        }
        kh2.shared.trail.keep_off(&crashes.kept_off);
        crashes
    }

    /// Until the player has answered.
    pub(super) fn suspect(&self) -> Option<Capability> {
        self.suspect
    }

    pub(super) fn keeps_any_off(&self) -> bool {
        !self.kept_off.is_empty()
    }

    pub(super) fn go_on_without(&mut self, kh2: &Kh2) {
        self.kept_off.extend(self.suspect.take());
        kh2.shared.trail.keep_off(&self.kept_off);
    }

    pub(super) fn try_again(&mut self) {
        self.suspect = None;
    }

    pub(super) fn try_all_again(&mut self, kh2: &Kh2) {
        self.kept_off.clear();
        kh2.shared.trail.keep_off(&[]);
    }
}

fn make_record(path: &Path) -> io::Result<File> {
    path.parent().map_or(Ok(()), fs::create_dir_all)?;
    let file = File::options().read(true).write(true).create(true).truncate(false).open(path)?;
    file.set_len(size_of::<TrailWords>() as u64)?;
    Ok(file)
}
