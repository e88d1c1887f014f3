//! Which file under Documents the game really saves to.

use std::cmp::Reverse;
use std::path::{Path, PathBuf};
use std::time::SystemTime;

use kh2_files::{Account, STEAM_SAVES, find_file};

use crate::find::{Game, Store, entries, under};
use crate::shown::{ACCOUNT, shown};

const STEAM_FILE: &str = "KHIIFM_WW.png";
const EPIC_FILE: &str = "KHIIFM.png";
/// Each has a folder for each account. Some versions of the Re:Fined mod use the last, with either store.
const PLACES: [(&str, Store); 3] = [
    (STEAM_SAVES, Store::Steam),
    ("KINGDOM HEARTS HD 1.5+2.5 ReMIX/Epic Games Store", Store::Epic),
    ("Kingdom Hearts/Save Data", Store::Unknown),
];

pub(super) struct Solo {
    /// Its folder is there, but the file need not be.
    pub(super) path: PathBuf,
    pub(super) account: Account,
    /// It is the one that the game will load next.
    pub(super) is_current: bool,
}

impl Solo {
    pub(super) fn shown(&self) -> String {
        let place = self.path.ancestors().nth(2).unwrap_or(Path::new(""));
        shown(&place.join(ACCOUNT).join(self.path.file_name().unwrap_or_default()))
    }
}

/// One for each account, the newest first. Of an account's files, the game uses the one that it last wrote.
pub(super) fn find(documents: Option<PathBuf>, game: Option<&Game>) -> Vec<Solo> {
    let store = game.map_or(Store::Unknown, |game| game.store);
    let mut paths = Vec::new();
    for (place, owner) in PLACES {
        let names = if owner == Store::Epic { [EPIC_FILE, STEAM_FILE] } else { [STEAM_FILE, EPIC_FILE] };
        let folders = documents.iter().flat_map(|documents| entries(&under(documents, place)));
        for folder in folders.filter(|folder| folder.is_dir()) {
            let found = names.iter().find_map(|name| find_file(&folder, name));
            let for_this_game = owner == store || owner == Store::Unknown || store == Store::Unknown;
            paths.push((found.unwrap_or_else(|| folder.join(names[0])), for_this_game));
        }
    }
    paths.sort_by_cached_key(|(path, for_this_game)| Reverse((*for_this_game, modified(path))));

    // Where Steam does not say who is signed in, it is whoever saved last.
    let ids = game.and_then(|game| game.steam_account).map(|id| [id.to_string(), (id as u32).to_string()]);
    let is_signed_in = |path: &Path| {
        ids.as_ref().is_none_or(|ids| ids.iter().any(|id| path.parent().is_some_and(|folder| folder.ends_with(id))))
    };
    let mut solos: Vec<Solo> = Vec::new();
    for (path, for_this_game) in paths {
        let account = Account::of(&path);
        if solos.iter().all(|solo| solo.account != account) {
            let is_current = for_this_game && is_signed_in(&path) && !solos.iter().any(|solo| solo.is_current);
            solos.push(Solo { path, account, is_current });
        }
    }
    solos
}

pub(super) fn modified(path: &Path) -> Option<SystemTime> {
    path.metadata().and_then(|it| it.modified()).ok()
}
