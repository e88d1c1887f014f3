//! Putting a backup or the co-op copy in the solo save's place.

use std::io;

use coop_client::plain;
use coop_disk::{DiskError, write_whole};
use kh2_files::{Kept, Kind, SaveStore};

use super::list::{all_kept, open};
use super::solo::shown_without_account;
use super::{Places, summary};
use crate::{FindError, Pc};

/// After any of these, the solo save is as it was.
#[derive(Debug, thiserror::Error)]
pub enum SavesError {
    #[error(transparent)]
    Find(#[from] FindError),
    #[error("Kingdom Hearts II is running, and would save over the change. Close the game, and try again.")]
    GameRunning,
    #[error("There is no save with the id \"{0}\". To see the ids, run: kh2coop save list")]
    NoSuchId(String),
    #[error("This account has no co-op save yet. The game makes one when you play in a party.")]
    NoCoopSave,
    #[error("There is no save to back up yet. The game makes one when you first save.")]
    NoSoloSave,
    #[error("That save was not used, and nothing was changed: {0}. Choose another from the list.")]
    Unfit(super::Unfit),
    #[error(
        "That save is of an account that has no save folder here. Sign in to Steam with that account, start the game once, and try again."
    )]
    NoAccount,
    #[error(
        "There are saves of more than one account or folder here, and nothing says which the game uses, so nothing was changed. Take the co-op save's id from the list, and run: kh2coop save restore ID"
    )]
    WhichAccount,
    #[error(
        "This account has two solo saves, {0} and {1}, so nothing was changed. Move away the one that your game does not use, and try again."
    )]
    WhichFile(String, String),
    #[error(transparent)]
    Data(#[from] DiskError),
    #[error(
        "Your solo save could not be {action} ({error}), and is as it was. Check that the disk has room and that you may write there."
    )]
    Io { action: &'static str, error: io::Error },
}

/// Makes the listed save with this id the solo save of the account that made it. Returns what to tell the player.
pub fn restore(pc: &Pc, id: &str) -> Result<String, SavesError> {
    let places = Places::find(pc)?;
    let kept = all_kept(&places)?.into_iter().find(|kept| kept.id().eq_ignore_ascii_case(&plain(id)));
    replace(pc, &places, &kept.ok_or_else(|| SavesError::NoSuchId(plain(id)))?)
}

/// Makes the current account's co-op save its solo save. Returns what to tell the player.
pub fn promote(pc: &Pc) -> Result<String, SavesError> {
    let places = Places::find(pc)?;
    let solo = places.current().ok_or(SavesError::NoCoopSave)?;
    if solo.is_guessed {
        return Err(SavesError::WhichAccount);
    }
    let data = places.data.as_deref().ok_or(SavesError::NoCoopSave)?;
    let path = SaveStore::new(data).copy_of(&solo.path);
    let copy = all_kept(&places)?.into_iter().find(|kept| kept.path.as_os_str().eq_ignore_ascii_case(&path));
    replace(pc, &places, &copy.ok_or(SavesError::NoCoopSave)?)
}

/// Keeps a copy of the solo save that the game will load. Returns what to tell the player.
pub fn back_up(pc: &Pc) -> Result<String, SavesError> {
    let places = Places::find(pc)?;
    let solo = places.current().filter(|solo| solo.path.exists()).ok_or(SavesError::NoSoloSave)?;
    let store = SaveStore::new(places.data.as_deref().ok_or(DiskError::NoHome)?);
    store.prepare()?;
    let kept = store.back_up(&solo.path, Kind::SoloBackup, solo.account);
    kept.map_err(|error| SavesError::Io { action: "backed up", error })?;
    Ok("Your solo save is backed up. The copy is listed under Saves.".into())
}

fn replace(pc: &Pc, places: &Places, source: &Kept) -> Result<String, SavesError> {
    if (pc.game_is_running)() {
        return Err(SavesError::GameRunning);
    }
    let (bytes, saves) = open(source).map_err(SavesError::Unfit)?;
    let solo = places.solos.iter().find(|solo| solo.account == source.account).ok_or(SavesError::NoAccount)?;
    if let Some(rival) = &solo.rival {
        return Err(SavesError::WhichFile(solo.shown(), shown_without_account(rival)));
    }
    // The DLL holds this lock while the game runs, even under another name. It also keeps out a second launcher.
    let data = places.data.as_deref().ok_or(DiskError::NoHome)?;
    let _lock = coop_disk::lock(data).map_err(|error| match error {
        DiskError::InUse(_) => SavesError::GameRunning,
        other => other.into(),
    })?;
    let failed = |action| move |error| SavesError::Io { action, error };
    let back_up = || SaveStore::new(data).back_up(&solo.path, Kind::SoloBackup, solo.account);
    let backup = solo.path.try_exists().and_then(|it| it.then(back_up).transpose()).map_err(failed("backed up"))?;
    // A link to the save stays a link.
    let target = solo.path.canonicalize().unwrap_or_else(|_| solo.path.clone());
    write_whole(&target, &bytes).map_err(failed("replaced"))?;
    // Without this backup the player is only asked about a co-op save that has nothing new.
    if source.kind == Kind::CoopCopy {
        back_up().ok();
    }
    let whose = if solo.is_current { "Your" } else { "The other account's" };
    let undo = backup.map(|it| format!(" The one that it replaced is kept as the solo backup {}.", it.id()));
    Ok(format!("{whose} solo save is now: {}.{}", summary(&saves), undo.unwrap_or_default()))
}
