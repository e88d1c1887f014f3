//! The OpenKH Mod Manager's folders.

use std::path::{Path, PathBuf};

use coop_client::plain;
use kh2_files::{ENABLED_LIST, Mods, find_file};
use serde::Deserialize;
use serde_saphyr::DuplicateKeyPolicy;

use super::game::folder_of;
use super::{FindError, Game, Panacea, read_text, under};
use crate::Pc;
use crate::shown::shown;

const SETTINGS: &str = "mods-manager.yml";
/// Any of these marks its folder.
const OWN_FILES: [&str; 3] = [SETTINGS, ENABLED_LIST, "OpenKh.Tools.ModsManager.exe"];
const REMAKE: &str = "Correct it, or delete it and run the Mod Manager's setup wizard again.";

#[derive(Default, Deserialize)]
#[serde(default, rename_all = "camelCase")]
struct Settings {
    mod_collection_path: Option<String>,
    game_data_path: Option<String>,
}

pub(crate) struct Manager {
    /// It has the list of enabled mods.
    pub(crate) folder: PathBuf,
    /// It has `mods` and `mod`.
    pub(crate) store: PathBuf,
    /// The player's unpacked game.
    pub(crate) extraction: PathBuf,
}

impl Manager {
    /// The folder that the player gave needs no game.
    pub(crate) fn find(pc: &Pc, game: Result<&Game, FindError>) -> Result<Self, FindError> {
        if let Some(given) = &pc.manager {
            let folder = std::path::absolute(given).ok().map(folder_of).filter(|folder| is_its_folder(folder));
            return Self::at(folder.ok_or_else(|| FindError::NotTheManager(shown(given)))?, game.ok());
        }
        let game = game?;
        let Panacea { mod_path, .. } = Panacea::read(game)?;
        let folder = mod_path.parent().filter(|folder| is_its_folder(folder));
        Self::at(folder.ok_or_else(|| FindError::NoManager(shown(&mod_path)))?.into(), Some(game))
    }

    fn at(folder: PathBuf, game: Option<&Game>) -> Result<Self, FindError> {
        let settings = find_file(&folder, SETTINGS).map(|path| read_settings(&path)).transpose()?.unwrap_or_default();
        let path = |it: Option<String>| it.filter(|it| !it.is_empty()).map(|it| Game::translate(game, &it, &folder));
        let store = path(settings.mod_collection_path).unwrap_or_else(|| folder.clone());
        if !store.is_dir() {
            return Err(FindError::Unreadable {
                path: shown(&store),
                cause: "the Mod Manager keeps its mods there, but there is no such folder".into(),
                remedy: "Connect its drive, or choose another folder in the Mod Manager's setup wizard.",
            });
        }
        let data = path(settings.game_data_path).unwrap_or_else(|| under(&folder, "data"));
        Ok(Self { store, extraction: under(&data, "kh2"), folder })
    }

    pub(crate) fn mods(&self) -> Mods {
        Mods::new(&self.store, Some(&self.folder))
    }

    pub(crate) fn list_file(&self) -> PathBuf {
        under(&self.folder, ENABLED_LIST)
    }

    /// Why its list of enabled mods cannot be read, if so. Having none yet is no fault.
    pub(crate) fn check_list(&self) -> Result<(), FindError> {
        let remedy = "Open it in Notepad, and save it with the encoding UTF-8.";
        find_file(&self.folder, ENABLED_LIST).map_or(Ok(()), |path| read_text(&path, remedy).map(drop))
    }
}

fn is_its_folder(folder: &Path) -> bool {
    OWN_FILES.iter().any(|name| find_file(folder, name).is_some())
}

fn read_settings(path: &Path) -> Result<Settings, FindError> {
    let (_, text) = read_text(path, REMAKE)?;
    let options = serde_saphyr::options! { duplicate_keys: DuplicateKeyPolicy::LastWins, with_snippet: false };
    let settings: Option<Settings> = serde_saphyr::from_str_with_options(&text, options).map_err(|error| {
        FindError::Unreadable { path: shown(path), cause: plain(&error.to_string()), remedy: REMAKE }
    })?;
    Ok(settings.unwrap_or_default())
}
