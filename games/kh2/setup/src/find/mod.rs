//! Finding the game, and from it Panacea and the Mod Manager. It only reads.

mod epic;
mod game;
mod manager;
mod panacea;
mod steam;
mod wine;

use std::fs;
use std::path::{Path, PathBuf};

pub(crate) use game::{Game, Store};
use kh2_adapter::MODULE_NAME;
use kh2_files::LayoutError;
pub(crate) use kh2_files::{same_folder, under};
pub(crate) use manager::Manager;
pub(crate) use panacea::{Panacea, SETTINGS, WIZARD};

const GIVE_GAME: &str = "with --game DIR";
const GIVE_MANAGER: &str = "with --manager DIR";

/// One of our messages for a reader who has buttons in place of a command line.
pub fn for_window(message: &str) -> String {
    let message = message.replace(GIVE_GAME, "with Browse").replace(GIVE_MANAGER, "with Browse");
    // The window has a later step for starting the game.
    let message = message.replace("Then start the game from Steam.", "Then press Check again.");
    let message = message.replace("Then start the game.", "Then press Check again.");
    // A sentence that offers both a button and a command ends with the command.
    match message.split_once(", or run: kh2coop") {
        Some((button, _)) => format!("{button}."),
        None => message,
    }
}

/// The paths in it are ready to be shown.
#[derive(Debug, thiserror::Error)]
pub enum FindError {
    #[error(
        "Kingdom Hearts II was not found. Install KINGDOM HEARTS -HD 1.5+2.5 ReMIX- from Steam. If you have it already, give its folder {GIVE_GAME}."
    )]
    NoGame,
    #[error(
        "{0} has no {MODULE_NAME}. In Steam, right-click the game and choose Manage, then Browse local files. Give that folder {GIVE_GAME}."
    )]
    NotTheGame(String),
    #[error("Panacea, which loads mods into the game, is not installed: the game's folder has no {0}. {WIZARD}")]
    NoPanacea(&'static str),
    #[error("{path} cannot be read: {cause}. {remedy}")]
    Unreadable { path: String, cause: String, remedy: &'static str },
    #[error(
        "The OpenKH Mod Manager was not found: Panacea loads mods from {0}, and the Mod Manager is not beside that. Give the folder that you unpacked OpenKH into {GIVE_MANAGER}."
    )]
    NoManager(String),
    #[error(
        "{0} is not the OpenKH Mod Manager's folder. Give the folder that you unpacked OpenKH into {GIVE_MANAGER}."
    )]
    NotTheManager(String),
    #[error("The Mod Manager in {0} has not been set up yet. Open it, and go through its setup wizard.")]
    NotSetUp(String),
    #[error(
        "It is not clear where your Mod Manager keeps its mods, because {cause}. {remedy} Nothing was changed in {folder}."
    )]
    UnknownLayout { folder: String, cause: LayoutError, remedy: &'static str },
}

/// In the order of their names. A folder that cannot be read has none.
pub(crate) fn entries(folder: &Path) -> Vec<PathBuf> {
    let mut paths: Vec<_> = fs::read_dir(folder).into_iter().flatten().flatten().map(|entry| entry.path()).collect();
    paths.sort();
    paths
}

/// For the files that Steam and Wine write, in which one stray byte should hide nothing else.
fn read_lossy(path: &Path) -> Option<String> {
    Some(String::from_utf8_lossy(&kh2_files::read(path).ok()?).trim_start_matches('\u{feff}').into())
}

/// For the files that players edit.
fn read_text(path: &Path, remedy: &'static str) -> Result<(Vec<u8>, String), FindError> {
    let unreadable = |cause| FindError::Unreadable { path: crate::shown::shown(path), cause, remedy };
    let bytes = kh2_files::read(path).map_err(|error| unreadable(error.to_string()))?;
    let text = coop_disk::decode_text(&bytes);
    Ok((bytes, text.map_err(|line| unreadable(format!("line {line} is not UTF-8")))?))
}
