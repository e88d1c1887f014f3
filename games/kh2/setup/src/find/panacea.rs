//! Panacea's settings, which say where the built mods are.

use std::path::PathBuf;

use kh2_files::find_file;

use super::{FindError, Game, read_text};

pub(crate) const SETTINGS: &str = "panacea_settings.txt";
pub(crate) const WIZARD: &str = "In the OpenKH Mod Manager, run the setup wizard from Settings and install Panacea.";
const KEY: &str = "mod_path";

pub(crate) struct Panacea {
    /// The folder that has the build, `kh2`, in it.
    pub(crate) mod_path: PathBuf,
    /// The setting was edited or saved in a way that we can read and Panacea cannot.
    pub(crate) misread: bool,
}

impl Panacea {
    pub(crate) fn read(game: &Game) -> Result<Self, FindError> {
        let (bytes, text) =
            read_text(&find_file(&game.folder, SETTINGS).ok_or(FindError::NoPanacea(SETTINGS))?, WIZARD)?;
        let settings = text.lines().filter_map(|line| line.split_once('='));
        let paths = settings.filter(|(key, _)| key.trim().eq_ignore_ascii_case(KEY));
        let meant = paths.map(|(_, path)| path.trim().trim_matches('"')).rfind(|path| !path.is_empty());

        // Panacea knows no byte-order mark, ends a line only at a line feed, and trims nothing.
        let raw = String::from_utf8_lossy(&bytes);
        let paths = raw.split('\n').filter_map(|line| line.strip_prefix(KEY)?.strip_prefix('='));
        let seen = paths.filter_map(|path| path.split(['\r', '\u{1a}']).next()).rfind(|path| !path.is_empty());
        let [mod_path, used] = [meant, seen].map(|it| Game::translate(Some(game), it.unwrap_or("mod"), &game.folder));
        Ok(Self { misread: used != mod_path, mod_path })
    }
}
