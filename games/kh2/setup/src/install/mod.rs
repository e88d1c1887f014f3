//! Adding and removing our mod, through the Mod Manager's own folders.

mod list;
mod package;
mod plan;
mod remake;
mod step;

use std::io;
use std::path::Path;

use kh2_files::{InstalledMod, MOD_TITLE, ManagerKind};

use self::package::Package;
use self::step::Step;
use crate::Pc;
use crate::find::{FindError, Game, Manager};

/// The paths in it are ready to be shown.
#[derive(Debug, thiserror::Error)]
pub enum InstallError {
    #[error(transparent)]
    Find(#[from] FindError),
    #[error(
        "The mod's package, {0}, is missing. Unpack the whole download into one folder, and start kh2coop from there."
    )]
    NoPackage(String),
    #[error("{path} cannot be installed: {cause}. Download kh2coop again, and use the kh2coop.zip that comes with it.")]
    BadPackage { path: String, cause: String },
    #[error("Another mod is installed under the name kh2coop, in {0}. Remove it in the Mod Manager, and try again.")]
    NameTaken(String),
    #[error("{0} was written by a newer kh2coop, so nothing was changed. Use that one.")]
    Newer(String),
    #[error(
        "{path} could not be changed: {error}. Close the game and the Mod Manager, check that the disk has room and that you may write there, and try again."
    )]
    Io { path: String, error: io::Error },
}

/// Installs or updates, and enables. `package` is `kh2coop.zip` beside this program unless it is given.
/// Returns what to tell the player.
pub fn install(pc: &Pc, package: Option<&Path>) -> Result<String, InstallError> {
    let (manager, proton) = find(pc)?;
    let beside = || std::env::current_exe().unwrap_or_default().with_file_name("kh2coop.zip");
    let package = Package::read(&package.map_or_else(beside, Into::into))?;
    let mut steps = match manager.layout.kind {
        ManagerKind::Classic => plan::install(&manager, &package)?,
        ManagerKind::Remake => remake::install(&manager, &package)?,
    };
    if let Some(text) = manager.layout.missing_pointer() {
        steps.push(Step::Write(manager.layout.pointer_file(), text.into()));
    }
    let has_changed = run(&steps)?;
    let state = if !manager.mods().enabled().iter().any(InstalledMod::is_ours) {
        "is installed, but switched off. Tick it in the Mod Manager's list"
    } else if has_changed {
        "is installed and enabled. If the Mod Manager is open, close it and open it again"
    } else {
        "is already installed and enabled"
    };
    Ok(format!("{MOD_TITLE} {state}. {}", manager.how_to_build(proton)))
}

/// Returns what to tell the player.
pub fn uninstall(pc: &Pc) -> Result<String, InstallError> {
    let (manager, _) = find(pc)?;
    let mut steps = match manager.layout.kind {
        ManagerKind::Classic => plan::uninstall(&manager)?,
        ManagerKind::Remake => remake::uninstall(&manager),
    };
    steps.extend(Some(manager.layout.pointer_file()).filter(|it| it.exists()).map(Step::Remove));
    Ok(if run(&steps)? {
        format!(
            "{MOD_TITLE} is uninstalled, and the game no longer loads it. Build again in the Mod Manager to take its encounters out too. Your saves and their backups are kept."
        )
    } else {
        format!("{MOD_TITLE} is not installed, so nothing was changed.")
    })
}

/// The Mod Manager, and whether the game runs under Proton.
fn find(pc: &Pc) -> Result<(Manager, bool), FindError> {
    match Game::find(pc) {
        Ok(game) => Ok((Manager::find(pc, Ok(&game))?, game.proton)),
        Err(FindError::NoGame) => Ok((Manager::find(pc, Err(FindError::NoGame))?, pc.proton)),
        Err(error) => Err(error),
    }
}

/// Whether there was anything to do.
fn run(steps: &[Step]) -> Result<bool, InstallError> {
    steps.iter().try_for_each(Step::run).map(|()| !steps.is_empty())
}
