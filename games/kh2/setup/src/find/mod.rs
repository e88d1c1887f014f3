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
pub(crate) use manager::Manager;
pub(crate) use panacea::{Panacea, SETTINGS, WIZARD};

const GIVE_GAME: &str = "in the Game folder field, or with --game DIR";
const GIVE_MANAGER: &str = "in the Mod Manager folder field, or with --manager DIR";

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
        "The OpenKH Mod Manager was not found: Panacea loads mods from {0}, and the Mod Manager is not beside that. Find OpenKh.Tools.ModsManager.exe, and give its folder {GIVE_MANAGER}."
    )]
    NoManager(String),
    #[error(
        "{0} is not the OpenKH Mod Manager's folder. Find OpenKh.Tools.ModsManager.exe, and give its folder {GIVE_MANAGER}."
    )]
    NotTheManager(String),
}

/// In the order of their names. A folder that cannot be read has none.
pub(crate) fn entries(folder: &Path) -> Vec<PathBuf> {
    let mut paths: Vec<_> = fs::read_dir(folder).into_iter().flatten().flatten().map(|entry| entry.path()).collect();
    paths.sort();
    paths
}

/// As [`kh2_files::find_file`], but what is not there yet keeps its spelling.
pub(crate) fn under(folder: &Path, relative: &str) -> PathBuf {
    let parts = relative.split(['/', '\\']).filter(|part| !part.is_empty());
    parts.fold(folder.into(), |folder, part| kh2_files::find_file(&folder, part).unwrap_or_else(|| folder.join(part)))
}

pub(crate) fn same_folder(one: &Path, other: &Path) -> bool {
    // The last part may not have been made yet.
    let real = |path: &Path| {
        path.canonicalize().ok().or_else(|| Some(path.parent()?.canonicalize().ok()?.join(path.file_name()?)))
    };
    one == other || real(one).is_some_and(|one| Some(one) == real(other))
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
