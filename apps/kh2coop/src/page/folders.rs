//! The folders that the player has chosen on the page, which are remembered.

use std::path::{Path, PathBuf};

use coop_disk::{DiskError, Format};
use serde::{Deserialize, Serialize};

const FILE: &str = "kh2-folders.json";
const FORMAT: Format<Folders> = Format::new(1);

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Which {
    Game,
    Manager,
}

/// One that is `None` is searched for.
#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub(super) struct Folders {
    pub(super) game: Option<PathBuf>,
    pub(super) manager: Option<PathBuf>,
}

impl Folders {
    /// If the file cannot be read, the player only has to choose again.
    pub(super) fn load(data_folder: &Path) -> Self {
        FORMAT.load(&data_folder.join(FILE)).ok().flatten().unwrap_or_default()
    }

    pub(super) fn save(&self, data_folder: &Path) -> Result<(), DiskError> {
        let file = data_folder.join(FILE);
        match FORMAT.load(&file) {
            Err(newer @ DiskError::Newer(_)) => Err(newer),
            _ => FORMAT.save(&file, self),
        }
    }

    pub(super) fn get(&self, which: Which) -> Option<&Path> {
        match which {
            Which::Game => self.game.as_deref(),
            Which::Manager => self.manager.as_deref(),
        }
    }

    pub(super) fn with(&self, which: Which, folder: PathBuf) -> Self {
        match which {
            Which::Game => Self { game: Some(folder), ..self.clone() },
            Which::Manager => Self { manager: Some(folder), ..self.clone() },
        }
    }
}

#[cfg(test)]
mod tests {
    use std::fs;

    use super::*;

    #[test]
    fn chosen_folders_outlive_a_restart_in_the_samples_format() {
        let samples = Path::new(env!("CARGO_MANIFEST_DIR")).join("../../fixtures/2/arena");
        let folders = Folders::default().with(Which::Game, r"D:\Games\KH 1.5+2.5".into());
        assert_eq!(Folders::load(&samples), folders);
        let data = tempfile::tempdir().unwrap();
        folders.save(data.path()).unwrap();
        let [written, sample] = [data.path(), &samples].map(|folder| fs::read_to_string(folder.join(FILE)).unwrap());
        assert!(written.lines().eq(sample.lines()), "{written}");
    }

    #[test]
    fn a_damaged_file_is_replaced_and_a_newer_one_is_left_alone() {
        let data = tempfile::tempdir().unwrap();
        for (text, is_replaced) in [("{", true), (r#"{"version": 2}"#, false)] {
            fs::write(data.path().join(FILE), text).unwrap();
            assert_eq!(Folders::load(data.path()), Folders::default());
            assert_eq!(Folders::default().save(data.path()).is_ok(), is_replaced);
            assert_eq!(fs::read_to_string(data.path().join(FILE)).unwrap() != text, is_replaced);
        }
    }
}
