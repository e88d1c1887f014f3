//! The game's folder, and the system that the game sees around it.

use std::path::{Path, PathBuf};

use kh2_adapter::MODULE_NAME;
use kh2_files::find_file;

use super::steam::{self, Steam};
use super::wine::{self, Prefix};
use super::{FindError, epic, same_folder, under};
use crate::pc::{DATA_VARIABLE, Pc};
use crate::shown::shown;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Store {
    Steam,
    Epic,
    /// The player gave a folder that neither has installed.
    Unknown,
}

pub(crate) struct Game {
    pub(crate) folder: PathBuf,
    pub(crate) exe: PathBuf,
    pub(crate) store: Store,
    /// Steam starts it with Proton.
    pub(crate) proton: bool,
    pub(crate) steam_account: Option<u64>,
    launch_options: String,
    /// It need not exist: Proton makes it at the game's first start.
    prefix: Option<Prefix>,
}

impl Game {
    /// Steam's copy comes first, as only that is supported.
    pub(crate) fn find(pc: &Pc) -> Result<Self, FindError> {
        let Some(given) = &pc.game else {
            let recorded = pc.steam.iter().flat_map(|root| Steam(root).recorded_folders());
            let steam = recorded.chain(pc.steam.iter().flat_map(|root| Steam(root).game_folders()));
            let mut folders = steam.chain(pc.epic_manifests.iter().flat_map(|it| epic::folders(it)));
            return folders.find_map(|folder| Self::at(folder, pc)).ok_or(FindError::NoGame);
        };
        let folder = std::path::absolute(given).ok().map(folder_of);
        folder.and_then(|folder| Self::at(folder, pc)).ok_or_else(|| FindError::NotTheGame(shown(given)))
    }

    fn at(folder: PathBuf, pc: &Pc) -> Option<Self> {
        let exe = find_file(&folder, MODULE_NAME)?;
        let steams = || pc.steam.iter().map(|root| Steam(root));
        let owner = steams().find(|steam| steam.game_folders().any(|it| same_folder(&it, &folder)));
        let library = library_of(&folder);
        let is_epic = || pc.epic_manifests.iter().flat_map(|it| epic::folders(it)).any(|it| same_folder(&it, &folder));
        let store = match owner.is_some() || library.is_some() {
            true => Store::Steam,
            false if is_epic() || find_file(&folder, ".egstore").is_some() => Store::Epic,
            false => Store::Unknown,
        };
        let steam = owner.or_else(|| steams().next()).filter(|_| store == Store::Steam);
        let proton = pc.proton && store == Store::Steam;

        // A Steam Deck keeps the prefix on its own disk, even for a game on a card.
        let libraries = library.into_iter().chain(steam.into_iter().flat_map(Steam::libraries));
        let prefixes: Vec<_> =
            libraries.map(|library| under(&library, &format!("steamapps/compatdata/{}/pfx", steam::APP))).collect();
        let prefix = prefixes.iter().find(|prefix| prefix.is_dir()).or(prefixes.first()).filter(|_| proton);
        Some(Self {
            exe,
            store,
            proton,
            steam_account: steam.and_then(Steam::account),
            launch_options: steam.filter(|_| proton).and_then(Steam::launch_options).unwrap_or_default(),
            prefix: prefix.cloned().map(Prefix::open),
            folder,
        })
    }

    /// For a path in the settings of a program that runs beside the game. One that is relative starts at `base`.
    pub(super) fn translate(game: Option<&Self>, path: &str, base: &Path) -> PathBuf {
        wine::translate(path, game.and_then(|game| game.prefix.as_ref()), base)
    }

    /// Whether Proton is told to load Panacea. The launch options win over the registry.
    pub(crate) fn has_override(&self) -> bool {
        let asked = steam::variable(&self.launch_options, "WINEDLLOVERRIDES");
        let asked = asked.and_then(|overrides| wine::overrides_load_panacea(&overrides));
        asked.unwrap_or_else(|| self.prefix.as_ref().is_some_and(Prefix::loads_panacea))
    }

    pub(crate) fn documents(&self, pc: &Pc) -> Option<PathBuf> {
        self.prefix.as_ref().map(|prefix| prefix.user_folder("Personal", "Documents")).or_else(|| pc.documents.clone())
    }

    /// The DLL's data folder.
    pub(crate) fn data(&self, pc: &Pc) -> Option<PathBuf> {
        let asked = steam::variable(&self.launch_options, DATA_VARIABLE).filter(|path| !path.is_empty());
        let in_prefix = |prefix: &Prefix| under(&prefix.user_folder("AppData", r"AppData\Roaming"), "kh2coop/kh2");
        (pc.data.clone())
            .or_else(|| asked.map(|path| Self::translate(Some(self), &path, &self.folder)))
            .or_else(|| self.prefix.as_ref().map(in_prefix))
            .or_else(|| pc.usual_data.clone())
    }
}

/// Players give a program as often as its folder.
pub(super) fn folder_of(mut path: PathBuf) -> PathBuf {
    if path.is_file() {
        path.pop();
    }
    path
}

fn library_of(game: &Path) -> Option<PathBuf> {
    let steamapps = game.parent()?.parent()?;
    steamapps.file_name()?.eq_ignore_ascii_case("steamapps").then(|| steamapps.parent().map(Into::into))?
}
