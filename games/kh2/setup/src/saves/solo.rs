//! Which file under Documents the game really saves to.

use std::cmp::Reverse;
use std::path::{Path, PathBuf};
use std::time::SystemTime;

use kh2_files::{Account, SOLO_NAMES, STEAM_SAVES, find_file};

use crate::find::{Game, Store, entries, under};
use crate::shown::{ACCOUNT, shown};

const STEAM_FILE: &str = SOLO_NAMES[0];
const EPIC_FILE: &str = SOLO_NAMES[1];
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
    /// Another file of this account's that the game might load. Only their dates speak for `path`.
    pub(super) rival: Option<PathBuf>,
    /// Only a date says that this account is the current one.
    pub(super) is_guessed: bool,
}

impl Solo {
    pub(super) fn shown(&self) -> String {
        shown_without_account(&self.path)
    }
}

pub(super) fn shown_without_account(solo: &Path) -> String {
    let place = solo.ancestors().nth(2).unwrap_or(Path::new(""));
    shown(&place.join(ACCOUNT).join(solo.file_name().unwrap_or_default()))
}

/// One for each account, the newest first. Of an account's files, the game uses the one that it last wrote.
pub(super) fn find(documents: Option<PathBuf>, game: Option<&Game>) -> Vec<Solo> {
    let store = game.map_or(Store::Unknown, |game| game.store);
    let mut paths = Vec::new();
    for (place, owner) in PLACES {
        let names = if owner == Store::Epic { [EPIC_FILE, STEAM_FILE] } else { [STEAM_FILE, EPIC_FILE] };
        let folders = documents.iter().flat_map(|documents| entries(&under(documents, place)));
        for folder in folders.filter(|folder| folder.is_dir()) {
            let found = names.iter().find_map(|name| find_file(&folder, name).filter(|path| path.is_file()));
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
        let may_be_loaded = for_this_game && path.exists();
        if let Some(solo) = solos.iter_mut().find(|solo| solo.account == account) {
            if may_be_loaded {
                solo.rival = Some(path);
            }
            continue;
        }
        let may_be_current = for_this_game && is_signed_in(&path);
        let mut is_current = may_be_current;
        if let Some(current) = solos.iter_mut().find(|solo| solo.is_current) {
            current.is_guessed |= may_be_current && may_be_loaded;
            is_current = false;
        }
        solos.push(Solo { path, account, is_current, rival: None, is_guessed: false });
    }
    solos
}

pub(super) fn modified(path: &Path) -> Option<SystemTime> {
    path.metadata().and_then(|it| it.modified()).ok()
}
