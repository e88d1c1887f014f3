//! One installation of Steam: its libraries, who is signed in, and the game's launch options.

use std::path::{Path, PathBuf};

use keyvalues_parser::Value;
use steamlocate::SteamDir;

use super::{entries, read_lossy, under};

pub(super) const APP: &str = "2552430";
const USUAL_FOLDER: &str = "KINGDOM HEARTS -HD 1.5+2.5 ReMIX-";

#[derive(Clone, Copy)]
pub(super) struct Steam<'a>(pub(super) &'a Path);

impl Steam<'_> {
    /// Steam's own folder comes last, and counts even if the list cannot be read.
    pub(super) fn libraries(self) -> Vec<PathBuf> {
        let listed = SteamDir::from_dir(self.0).and_then(|steam| steam.library_paths());
        listed.into_iter().flatten().chain([self.0.into()]).collect()
    }

    /// Where Steam's own records say that the game is installed.
    pub(super) fn recorded_folders(self) -> impl Iterator<Item = PathBuf> + use<> {
        self.libraries().into_iter().filter_map(|library| {
            let manifest = read(&under(&library, &format!("steamapps/appmanifest_{APP}.acf")))?;
            Some(under(&library, &format!("steamapps/common/{}", text(&manifest, &["installdir"])?)))
        })
    }

    /// Those, and then where a copy with no record would be in each library.
    pub(super) fn game_folders(self) -> impl Iterator<Item = PathBuf> + use<> {
        let usual = |library: PathBuf| under(&library, &format!("steamapps/common/{USUAL_FOLDER}"));
        self.recorded_folders().chain(self.libraries().into_iter().map(usual))
    }

    /// The 17-digit id of whoever signed in last.
    pub(super) fn account(self) -> Option<u64> {
        let users = read(&under(self.0, "config/loginusers.vdf"))?;
        let number = |user: &Value, key| text(user, &[key]).and_then(|it| it.parse::<u64>().ok()).unwrap_or_default();
        let users = users.get_obj()?.iter().filter_map(|(id, values)| Some((id.parse().ok()?, values.first()?)));
        users.max_by_key(|(_, user)| (number(user, "MostRecent"), number(user, "Timestamp"))).map(|(id, _)| id)
    }

    /// Those of whoever is signed in or, if that is not known, of the first who has any.
    pub(super) fn launch_options(self) -> Option<String> {
        let userdata = under(self.0, "userdata");
        // The folder is named by the id's low half.
        let folders =
            self.account().map_or_else(|| entries(&userdata), |id| vec![userdata.join((id as u32).to_string())]);
        folders.iter().find_map(|folder| {
            let config = read(&under(folder, "config/localconfig.vdf"))?;
            text(&config, &["Software", "Valve", "Steam", "apps", APP, "LaunchOptions"]).map(String::from)
        })
    }
}

/// The value that launch options give to an environment variable. Without `%command%` they are only arguments.
pub(super) fn variable(options: &str, name: &str) -> Option<String> {
    let words = shlex::split(options.split_once("%command%")?.0)?;
    words.iter().rev().find_map(|word| word.strip_prefix(name)?.strip_prefix('=')).map(String::from)
}

fn read(path: &Path) -> Option<Value<'static>> {
    Some(keyvalues_parser::parse(&read_lossy(path)?).ok()?.value.into_owned())
}

/// Steam spells its keys in either case.
fn text<'a>(value: &'a Value<'a>, keys: &[&str]) -> Option<&'a str> {
    let Some((key, rest)) = keys.split_first() else {
        return value.get_str();
    };
    let named = value.get_obj()?.iter().filter(|(name, _)| name.eq_ignore_ascii_case(key));
    named.flat_map(|(_, values)| values).find_map(|value| text(value, rest))
}
