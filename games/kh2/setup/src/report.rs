//! The mod's logs, and the report that a player sends when something has gone wrong.

use std::fs;
use std::path::PathBuf;

use coop_disk::DiskError;
use kh2_adapter::{Build, Capability, MODULE_NAME, Program, verify};

use crate::exe::Exe;
use crate::find::Game;
use crate::{Pc, doctor};

/// `None` until the mod has run.
pub fn logs_folder(pc: &Pc) -> Option<PathBuf> {
    Some(data_folder(pc)?.join("logs")).filter(|folder| folder.is_dir())
}

/// Writes a report with the doctor's findings and the mod's logs, and returns its path. It needs no game.
pub fn make_report(pc: &Pc) -> Result<PathBuf, DiskError> {
    let mut summary = format!("kh2coop launcher {} on {}\n", env!("CARGO_PKG_VERSION"), std::env::consts::OS);
    summary += &describe_exe(pc).unwrap_or_default();
    for check in doctor(pc) {
        summary += &format!("{} {:?}: {}\n", if check.ok { "ok" } else { "FIX" }, check.name, check.message);
    }
    kh2_files::write_problem_report(&data_folder(pc).ok_or(DiskError::NoHome)?, &summary)
}

pub(crate) fn data_folder(pc: &Pc) -> Option<PathBuf> {
    match Game::find(pc) {
        Ok(game) => game.data(pc),
        Err(_) => pc.data.clone().or_else(|| pc.usual_data.clone()),
    }
}

fn describe_exe(pc: &Pc) -> Option<String> {
    let bytes = fs::read(Game::find(pc).ok()?.exe).ok()?;
    let exe = Exe::parse(&bytes)?;
    let sha256 = &exe.sha256();
    let capabilities = verify(&exe, Program { file_name: MODULE_NAME, sha256, trusted_sha256: None });
    let mut text = format!("Game: {}\nSHA-256: {sha256}\n", Build::of(&exe));
    for capability in Capability::ALL {
        let state = if capabilities.has(capability) { "allows" } else { "does not allow" };
        text += &format!("The executable {state} {}\n", capability.name());
    }
    Some(text)
}
