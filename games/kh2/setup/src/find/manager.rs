//! Finding the OpenKH Mod Manager.

use std::path::{Path, PathBuf};

use kh2_files::{ENABLED_LIST, Layout, LayoutError, ManagerKind, Mods, find_file};

use super::game::folder_of;
use super::{FindError, Game, Panacea, read_text, under};
use crate::Pc;
use crate::shown::shown;

const PROGRAMS: [&str; 2] = ["OpenKh.Tools.ModsManager.exe", "OpenKh.Tools.ModManager.exe"];
const RESET: &str = "Correct it, or delete it and run the Mod Manager's setup wizard again.";

pub(crate) struct Manager {
    pub(crate) layout: Layout,
}

impl Manager {
    /// The folder that the player gave needs no game.
    pub(crate) fn find(pc: &Pc, game: Result<&Game, FindError>) -> Result<Self, FindError> {
        let layout = match &pc.manager {
            Some(given) => in_given_folder(given, game.ok())?,
            None => behind_panacea(game?)?,
        };
        if !layout.store.is_dir() {
            return Err(FindError::Unreadable {
                path: shown(&layout.store),
                cause: "the Mod Manager keeps its mods there, but there is no such folder".into(),
                remedy: "Connect its drive, or choose another folder in the Mod Manager's setup wizard.",
            });
        }
        Ok(Self { layout })
    }

    pub(crate) fn mods(&self) -> Mods {
        Mods::new(self.layout.clone())
    }

    /// The remake has none.
    pub(crate) fn list_file(&self) -> PathBuf {
        under(&self.layout.folder, ENABLED_LIST)
    }

    /// Why its list of enabled mods cannot be read, if so. Having none yet is no fault.
    pub(crate) fn check_list(&self) -> Result<(), FindError> {
        let remedy = "Open it in Notepad, and save it with the encoding UTF-8.";
        if self.layout.kind == ManagerKind::Classic && self.list_file().exists() {
            read_text(&self.list_file(), remedy)?;
        }
        Ok(())
    }

    /// The menus to use. Under Proton the Mod Manager cannot start the game with Panacea.
    pub(crate) fn how_to_build(&self, proton: bool) -> String {
        let build = match self.layout.kind {
            ManagerKind::Classic => "Mod Loader, then Build Only (not \"Build and Run\" or \"Build and Patch\")",
            ManagerKind::Remake => "Build, then \"Build...\" (not \"Build and Run\")",
        };
        format!("In the Mod Manager choose {build}. Then start the game{}.", if proton { " from Steam" } else { "" })
    }
}

fn in_given_folder(given: &Path, game: Option<&Game>) -> Result<Layout, FindError> {
    let not_there = || FindError::NotTheManager(shown(given));
    let folder = std::path::absolute(given).map(folder_of).map_err(|_| not_there())?;
    let loaded = game.and_then(|game| Panacea::read(game).ok()).map(|it| under(&it.mod_path, "kh2"));
    let found = Layout::at(&folder, loaded.as_deref(), &|path, base| Game::translate(game, path, base));
    if let Some(layout) = found.map_err(|error| explain(error, &folder))? {
        return Ok(layout);
    }
    let has_program = |folder: &Path| PROGRAMS.iter().any(|name| find_file(folder, name).is_some());
    if !has_program(&folder) && !has_program(&under(&folder, "Apps")) {
        return Err(not_there());
    }
    // One that cannot write beside its program keeps everything under AppData, and Panacea leads there.
    game.and_then(|game| behind_panacea(game).ok()).ok_or_else(|| FindError::NotSetUp(shown(&folder)))
}

fn behind_panacea(game: &Game) -> Result<Layout, FindError> {
    let Panacea { mod_path, .. } = Panacea::read(game)?;
    let build = under(&mod_path, "kh2");
    let beside = mod_path.parent().unwrap_or(&mod_path);
    let translate = |path: &str, base: &Path| Game::translate(Some(game), path, base);
    let found = match Layout::making(&build, &translate) {
        // One that has built elsewhere since Panacea was installed is still the player's. The doctor points that out.
        Ok(None) => Layout::at(beside, Some(&build), &translate),
        found => found,
    };
    found.map_err(|error| explain(error, beside))?.ok_or_else(|| FindError::NoManager(shown(&mod_path)))
}

fn explain(error: LayoutError, folder: &Path) -> FindError {
    let remedy = match error {
        LayoutError::Unreadable { file, cause } => {
            return FindError::Unreadable { path: shown(&file), cause, remedy: RESET };
        }
        LayoutError::UnknownSetting(_) => "Look for a newer kh2coop.",
        LayoutError::Profile(_) => "In the Mod Manager choose Profiles, then Default.",
        LayoutError::TwoManagers => "Run the setup wizard of the one that you use, and install Panacea.",
    };
    FindError::UnknownLayout { folder: shown(folder), cause: error, remedy }
}
