//! The log: a file in the data folder, and warnings on stderr. No thread that logs waits for either.

use std::fs::{self, File};
use std::io;
use std::path::Path;
use std::sync::OnceLock;

use coop_disk::DiskError;
use coop_process::Output;
use tracing::Level;
use tracing_subscriber::filter::Targets;
use tracing_subscriber::layer::SubscriberExt;
use tracing_subscriber::util::SubscriberInitExt;
use tracing_subscriber::{Layer, fmt};

use super::{DataDir, DataError};

static LOG_FILE: OnceLock<Output> = OnceLock::new();

impl DataDir {
    /// Sends the `tracing` log to `logs/kh2coop.log`, and keeps the run before as `previous.log`. The engine, and the
    /// crates whose names start with one of `ours`, are logged in full, and their warnings go to stderr too. Of other
    /// libraries, which warn of much that is routine, only errors are. A process can do this once.
    ///
    /// Lines are written on another thread. Dropping the folder, or the session that has it, waits for them.
    pub fn start_logging(&self, ours: &[&str]) -> Result<(), DataError> {
        let folder = self.path.join("logs");
        let path = folder.join("kh2coop.log");
        fs::create_dir_all(&folder).map_err(DiskError::io("make the folder", &folder))?;
        keep_previous(&path, &folder.join("previous.log")).map_err(DiskError::io("move", &path))?;
        let file = File::create(&path).map_err(DiskError::io("write", &path))?;
        let file = LOG_FILE.get_or_init(|| Output::start(file));

        let ours = |level| Targets::new().with_targets(ours.iter().chain(&["coop"]).map(|&name| (name, level)));
        let to_file =
            fmt::layer().with_writer(|| file.clone()).with_filter(ours(Level::INFO).with_default(Level::ERROR));
        let to_stderr = fmt::layer().without_time().with_writer(coop_process::stderr).with_filter(ours(Level::WARN));
        tracing_subscriber::registry().with(to_file).with(to_stderr).try_init().ok();
        Ok(())
    }
}

impl Drop for DataDir {
    fn drop(&mut self) {
        if let Some(file) = LOG_FILE.get() {
            file.drain();
            coop_process::stderr().drain();
        }
    }
}

/// A symbolic link stays where it is, so only its contents move.
fn keep_previous(log: &Path, previous: &Path) -> io::Result<()> {
    if !log.is_file() {
        Ok(())
    } else if log.is_symlink() || previous.is_symlink() {
        fs::copy(log, previous).map(drop)
    } else {
        fs::rename(log, previous)
    }
}
