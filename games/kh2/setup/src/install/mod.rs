//! Adding and removing our mod, through the Mod Manager's own folders.

mod list;
mod package;
mod plan;
mod step;

use std::io;
use std::path::Path;

use kh2_files::MOD_TITLE;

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
    let state = if run(&plan::install(&manager, &package)?)? {
        "is installed and enabled. If the Mod Manager is open, close it and open it again"
    } else {
        "is already installed and enabled"
    };
    Ok(format!("{MOD_TITLE} {state}. {}", how_to_build(proton)))
}

/// Returns what to tell the player.
pub fn uninstall(pc: &Pc) -> Result<String, InstallError> {
    let (manager, _) = find(pc)?;
    Ok(if run(&plan::uninstall(&manager)?)? {
        format!(
            "{MOD_TITLE} is uninstalled, and the game no longer loads it. Choose Build in the Mod Manager to take its encounters out too. Your saves and their backups are kept."
        )
    } else {
        format!("{MOD_TITLE} is not installed, so nothing was changed.")
    })
}

pub(crate) fn how_to_build(proton: bool) -> &'static str {
    if proton {
        "In the Mod Manager choose Build Only (not \"Build and Run\" or \"Build and Patch\"), then start the game from Steam."
    } else {
        "In the Mod Manager choose Build (not \"Build and Patch\"), then start the game."
    }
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
