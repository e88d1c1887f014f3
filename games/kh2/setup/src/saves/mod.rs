//! The player's solo save, and the backups and co-op copies that can take its place.

mod list;
mod restore;
mod solo;

use std::path::{Path, PathBuf};

use kh2_adapter::place_name;
use kh2_files::{Save, SaveError, SaveFile};
pub use list::{ListedSave, SaveKind, list_saves};
pub use restore::{SavesError, back_up, promote, restore};

use self::solo::Solo;
use crate::Pc;
use crate::find::{FindError, Game};

/// Where the saves are.
struct Places {
    /// The DLL's data folder.
    data: Option<PathBuf>,
    /// The one that the game uses for each account, the newest first.
    solos: Vec<Solo>,
}

impl Places {
    /// Saves outlive the game, so it need not be installed.
    fn find(pc: &Pc) -> Result<Self, FindError> {
        match Game::find(pc) {
            Ok(game) => Ok(Self { data: game.data(pc), solos: solo::find(game.documents(pc), Some(&game)) }),
            Err(FindError::NoGame) if !pc.proton || pc.data.is_some() => {
                let data = pc.data.clone().or_else(|| pc.usual_data.clone());
                Ok(Self { data, solos: solo::find(pc.documents.clone(), None) })
            }
            Err(error) => Err(error),
        }
    }

    fn current(&self) -> Option<&Solo> {
        self.solos.iter().find(|solo| solo.is_current)
    }
}

/// The doctor's verdict on the save that the game will load.
pub(crate) fn check_solo(pc: &Pc, game: &Game) -> Result<String, String> {
    let solos = solo::find(game.documents(pc), Some(game));
    let Some(solo) = solos.iter().find(|solo| solo.is_current && solo.path.exists()) else {
        return Ok("There is no save yet. The game makes one when you first play.".into());
    };
    match read(&solo.path).and_then(|bytes| whole(&bytes)) {
        Ok(saves) => Ok(format!("The game uses {} ({}).", solo.shown(), summary(&saves))),
        Err(why) => Err(format!(
            "The game uses {}, but {why}. Backups are under Saves, or run: kh2coop save list",
            solo.shown()
        )),
    }
}

/// Why a file is not fit to be someone's solo save.
#[derive(Debug, thiserror::Error)]
pub enum Unfit {
    #[error("it cannot be read ({0})")]
    Unreadable(std::io::Error),
    #[error(transparent)]
    Damaged(#[from] SaveError),
    #[error("slot {0} cannot be read: {1}")]
    DamagedSlot(u8, SaveError),
    #[error("it has changed since it was backed up, so it is damaged")]
    Changed,
    #[error("no slot in it is in use")]
    Empty,
}

fn read(path: &Path) -> Result<Vec<u8>, Unfit> {
    kh2_files::read(path).map_err(Unfit::Unreadable)
}

/// The saves of a container in which nothing is wrong.
fn whole(bytes: &[u8]) -> Result<Vec<Save>, Unfit> {
    let SaveFile { saves, damaged } = SaveFile::parse(bytes)?;
    match damaged.into_iter().next() {
        Some((slot, why)) => Err(Unfit::DamagedSlot(slot, why)),
        // A bare block is a save, but not a file that the game can load.
        None if saves.iter().any(|save| save.slot.is_none()) => Err(SaveError::Foreign.into()),
        None => Ok(saves),
    }
}

/// Tells of the slot with the highest level.
fn summary(saves: &[Save]) -> String {
    let Some(best) = kh2_files::best_save(saves) else {
        return "no slot in use".into();
    };
    let others = match saves.len() - 1 {
        0 => String::new(),
        1 => ", and 1 more slot".into(),
        count => format!(", and {count} more slots"),
    };
    format!("level {}, {}{others}", best.level, place_name(best.world, best.room))
}
