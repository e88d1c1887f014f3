//! The list from which a player picks a save.

use std::cmp::Reverse;
use std::fmt;
use std::path::Path;

use coop_disk::DiskError;
use jiff::Timestamp;
use jiff::tz::TimeZone;
use kh2_files::{Kept, Kind, Save, SaveStore};
use serde::Serialize;

use super::solo::modified;
use super::{Places, Unfit, read, summary, whole};
use crate::{Pc, SavesError};

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize)]
#[serde(rename_all = "snake_case")]
pub enum SaveKind {
    /// The one that the game loads.
    Solo,
    Coop,
    SoloBackup,
    CoopBackup,
}

impl fmt::Display for SaveKind {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.pad(["Solo save", "Co-op save", "Solo backup", "Co-op backup"][*self as usize])
    }
}

#[derive(Clone, Debug, PartialEq, Eq, Serialize)]
pub struct ListedSave {
    /// What [`crate::restore`] takes. The solo save itself has none.
    pub id: Option<String>,
    pub kind: SaveKind,
    /// When it was saved, as RFC 3339 has it.
    pub date: Option<String>,
    /// The same in local time, for people.
    #[serde(skip)]
    pub local_date: String,
    /// It is not of the account that the game will use next.
    pub other_account: bool,
    /// The level and place or, if it is not `ok`, what is wrong with it.
    pub summary: String,
    pub ok: bool,
    pub saves: Vec<Save>,
}

/// The solo save, then the co-op copies, then the backups from the newest to the oldest.
pub fn list_saves(pc: &Pc) -> Result<Vec<ListedSave>, SavesError> {
    let places = Places::find(pc)?;
    let solo = places.current().filter(|solo| solo.path.exists());
    let solo = solo.map(|solo| listed(&solo.path, SaveKind::Solo, read(&solo.path).and_then(|bytes| whole(&bytes))));
    let kept = all_kept(&places)?.into_iter().map(|kept| {
        let kind = match kept.kind {
            Kind::CoopCopy => SaveKind::Coop,
            Kind::CoopBackup => SaveKind::CoopBackup,
            Kind::SoloBackup => SaveKind::SoloBackup,
        };
        ListedSave {
            id: Some(kept.id()),
            other_account: places.current().is_none_or(|solo| solo.account != kept.account),
            ..listed(&kept.path, kind, open(&kept).map(|(_, saves)| saves))
        }
    });
    Ok(solo.into_iter().chain(kept).collect())
}

pub(super) fn all_kept(places: &Places) -> Result<Vec<Kept>, DiskError> {
    let mut kept = places.data.as_ref().map(|data| SaveStore::new(data).list()).transpose()?.unwrap_or_default();
    kept.sort_by_cached_key(|it| (it.kind != Kind::CoopCopy, Reverse(modified(&it.path)), it.id()));
    Ok(kept)
}

/// Its bytes and its saves, if it is fit to be someone's solo save.
pub(super) fn open(kept: &Kept) -> Result<(Vec<u8>, Vec<Save>), Unfit> {
    let bytes = read(&kept.path)?;
    match whole(&bytes)? {
        _ if !kept.is_intact(&bytes) => Err(Unfit::Changed),
        saves if saves.is_empty() => Err(Unfit::Empty),
        saves => Ok((bytes, saves)),
    }
}

fn listed(path: &Path, kind: SaveKind, saves: Result<Vec<Save>, Unfit>) -> ListedSave {
    let time = modified(path).and_then(|time| Timestamp::try_from(time).ok());
    ListedSave {
        id: None,
        kind,
        date: time.map(|it| format!("{it:.0}")),
        local_date: time
            .map(|it| it.to_zoned_datetime(TimeZone::system()).strftime("%Y-%m-%d %H:%M").to_string())
            .unwrap_or_default(),
        other_account: false,
        summary: saves.as_deref().map_or_else(Unfit::to_string, summary),
        ok: saves.is_ok(),
        saves: saves.unwrap_or_default(),
    }
}
