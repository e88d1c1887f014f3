//! The log: a file in the data folder, and warnings on stderr.

use std::fs::{self, File};
use std::sync::Arc;

use tracing::Level;
use tracing_subscriber::filter::Targets;
use tracing_subscriber::layer::SubscriberExt;
use tracing_subscriber::util::SubscriberInitExt;
use tracing_subscriber::{Layer, fmt};

use crate::{DataDir, DataError};

/// Logs to `logs/kh2coop.log`, and keeps the run before as `previous.log`. Only a process's first call has any effect.
pub fn start_logging(data: &DataDir) -> Result<(), DataError> {
    let folder = data.path().join("logs");
    let path = folder.join("kh2coop.log");
    fs::create_dir_all(&folder).map_err(DataError::io("make the folder", &folder))?;
    if path.exists() {
        fs::rename(&path, folder.join("previous.log")).map_err(DataError::io("move", &path))?;
    }
    let file = Arc::new(File::create(&path).map_err(DataError::io("write", &path))?);
    // Libraries warn of much that is routine, such as a path that did not answer.
    let ours = |level| ["coop", "arena", "kh2"].into_iter().fold(Targets::new(), |all, it| all.with_target(it, level));
    let to_file = fmt::layer().with_writer(file).with_filter(ours(Level::INFO).with_default(Level::ERROR));
    let to_stderr = fmt::layer().without_time().with_writer(std::io::stderr).with_filter(ours(Level::WARN));
    tracing_subscriber::registry().with(to_file).with(to_stderr).try_init().ok();
    Ok(())
}
