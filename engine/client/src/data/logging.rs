//! The log: a file in the data folder, and warnings on stderr.

use std::fs::{self, File};
use std::sync::Arc;

use coop_disk::DiskError;
use tracing::Level;
use tracing_subscriber::filter::Targets;
use tracing_subscriber::layer::SubscriberExt;
use tracing_subscriber::util::SubscriberInitExt;
use tracing_subscriber::{Layer, fmt};

use super::{DataDir, DataError};

impl DataDir {
    /// Sends the `tracing` log to `logs/kh2coop.log`, and keeps the run before as `previous.log`. The engine, and the
    /// crates whose names start with one of `ours`, are logged in full, and their warnings go to stderr too. Of other
    /// libraries, which warn of much that is routine, only errors are. A process can do this once.
    pub fn start_logging(&self, ours: &[&str]) -> Result<(), DataError> {
        let folder = self.path.join("logs");
        let path = folder.join("kh2coop.log");
        fs::create_dir_all(&folder).map_err(DiskError::io("make the folder", &folder))?;
        if path.exists() {
            fs::rename(&path, folder.join("previous.log")).map_err(DiskError::io("move", &path))?;
        }
        let file = Arc::new(File::create(&path).map_err(DiskError::io("write", &path))?);
        let ours = |level| Targets::new().with_targets(ours.iter().chain(&["coop"]).map(|&name| (name, level)));
        let to_file = fmt::layer().with_writer(file).with_filter(ours(Level::INFO).with_default(Level::ERROR));
        let to_stderr = fmt::layer().without_time().with_writer(std::io::stderr).with_filter(ours(Level::WARN));
        tracing_subscriber::registry().with(to_file).with(to_stderr).try_init().ok();
        Ok(())
    }
}
