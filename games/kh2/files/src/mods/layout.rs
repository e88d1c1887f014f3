//! Where a Mod Manager keeps its mods, its build and the unpacked game. That depends on its version and its settings.

use std::collections::BTreeMap;
use std::path::{Path, PathBuf};

use coop_client::plain;
use serde::Deserialize;
use serde::de::DeserializeOwned;
use serde_json::Value;

use super::{ENABLED_LIST, memory, parse_yaml, read_text};
use crate::{find_file, same_folder, under};

const CLASSIC_SETTINGS: &str = "mods-manager.yml";
const REMAKE_SETTINGS: &str = "config.yml";
/// The settings that move a folder, each with its present name first.
const MODS_KEY: &str = "installedModsPath";
const BUILD_KEYS: [&str; 2] = ["compiledModPath", "gameModPath"];
const COLLECTIONS_KEYS: [&str; 2] = ["installedCollectionsPath", "modCollectionsPath"];
const EXTRACTION_KEYS: [&str; 2] = ["extractedGameDataPath", "gameDataPath"];
/// In older versions it moves both `mods` and `mod`.
const STORE_KEY: &str = "modCollectionPath";
/// The remake has a profile for each game, and this is KH2's place in that list.
const KH2_PROFILE: usize = 1;

/// Beside a build that is kept away from its Mod Manager, `install` leaves this file to say where that is.
const POINTER: &str = "kh2coop-manager.txt";
const POINTER_HEADER: &str = "version 1";

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum ManagerKind {
    /// `OpenKh.Tools.ModsManager`, older or newer.
    Classic,
    /// `OpenKh.Tools.ModManager`.
    Remake,
}

#[derive(Clone, Debug)]
pub struct Layout {
    pub kind: ManagerKind,
    /// It has the Mod Manager's settings.
    pub folder: PathBuf,
    /// The folder that the player chose for mods, or else `folder`.
    pub store: PathBuf,
    /// It has this game's mods, and is inside `store`.
    pub mods: PathBuf,
    /// It has the mods that are for several games.
    pub collections: PathBuf,
    pub build: PathBuf,
    /// The player's unpacked game.
    pub extraction: PathBuf,
}

#[derive(Debug, thiserror::Error)]
pub enum LayoutError {
    #[error("{cause}")]
    Unreadable { file: PathBuf, cause: String },
    #[error("it has a setting that kh2coop does not know, {0}")]
    UnknownSetting(String),
    #[error("it is using the profile \"{0}\", and kh2coop knows only the one called Default")]
    Profile(String),
    #[error("both the old and the remade Mod Manager are set up there, and Panacea loads the mods of neither")]
    TwoManagers,
}

/// Where a path in a Mod Manager's settings leads on this system, given the folder that a relative one starts at.
type Translate<'a> = &'a dyn Fn(&str, &Path) -> PathBuf;

#[derive(Deserialize)]
#[serde(rename_all = "PascalCase")]
struct RemakeSettings {
    frontend: BTreeMap<String, Value>,
}

impl Layout {
    /// Of the Mod Manager in `folder`, which may also be the `Apps` folder that newer ones keep their program in.
    /// If two are set up there, it is the one that makes `loaded`, the build that Panacea loads.
    pub fn at(folder: &Path, loaded: Option<&Path>, translate: Translate) -> Result<Option<Self>, LayoutError> {
        // One release had its program in `Apps/ModManager`.
        let apps = if is_named(folder, "ModManager") { folder.parent().unwrap_or(folder) } else { folder };
        let root = apps.parent().filter(|_| is_named(apps, "Apps")).unwrap_or(folder);
        let folders = [root.to_owned(), folder.to_owned(), under(root, "Apps")];
        let classic = folders.iter().find(|it| has(it, CLASSIC_SETTINGS) || has(it, ENABLED_LIST));
        let remake = folders.iter().find(|it| has_remake(it));
        let classic = classic.map(|folder| Self::classic(folder, translate));
        let remake = remake.map(|folder| Self::remake(folder, translate));
        match (classic, remake) {
            (Some(Ok(layout)), _) | (_, Some(Ok(layout))) if loaded.is_some_and(|it| layout.makes(it)) => {
                Ok(Some(layout))
            }
            (Some(Ok(_)), Some(Ok(_))) => Err(LayoutError::TwoManagers),
            (Some(Err(error)), _) | (_, Some(Err(error))) => Err(error),
            (Some(Ok(layout)), None) | (None, Some(Ok(layout))) => Ok(Some(layout)),
            (None, None) => Ok(None),
        }
    }

    /// Of the Mod Manager that makes `build`, if it is in a folder above that, or `install` has left a pointer to it.
    pub fn making(build: &Path, translate: Translate) -> Result<Option<Self>, LayoutError> {
        let above = build.ancestors().skip(1).map(Path::to_owned);
        for folder in above.chain(pointed_to(build)) {
            if let Some(layout) = Self::at(&folder, Some(build), translate)?.filter(|it| it.makes(build)) {
                return Ok(Some(layout));
            }
        }
        Ok(None)
    }

    /// That of a Mod Manager in `folder` whose settings move nothing.
    pub fn usual(folder: &Path) -> Self {
        Self {
            kind: ManagerKind::Classic,
            folder: folder.into(),
            store: folder.into(),
            mods: under(folder, "mods/kh2"),
            collections: under(folder, "mods/collections"),
            build: under(folder, "mod/kh2"),
            extraction: under(folder, "data/kh2"),
        }
    }

    pub fn makes(&self, build: &Path) -> bool {
        same_folder(&self.build, build)
    }

    pub fn pointer_file(&self) -> PathBuf {
        self.build.with_file_name(POINTER)
    }

    /// What must be written to the pointer file for the DLL to find this Mod Manager, if anything.
    pub fn missing_pointer(&self) -> Option<String> {
        let is_found = self.build.starts_with(&self.folder)
            || pointed_to(&self.build).iter().any(|folder| same_folder(folder, &self.folder));
        (!is_found).then(|| format!("{POINTER_HEADER}\r\n{}\r\n", self.folder.display()))
    }

    fn classic(folder: &Path, translate: Translate) -> Result<Self, LayoutError> {
        let settings: BTreeMap<String, Value> = match find_file(folder, CLASSIC_SETTINGS) {
            Some(file) => read_settings::<Option<_>>(&file)?.unwrap_or_default(),
            None => BTreeMap::new(),
        };
        refuse_unknown(&settings, &[&[MODS_KEY, STORE_KEY][..], &BUILD_KEYS, &COLLECTIONS_KEYS].concat())?;
        let path = |keys: &[&str]| keys.iter().find_map(|key| text(&settings, key)).map(|it| translate(it, folder));

        let mut layout = Self::usual(&path(&[STORE_KEY]).unwrap_or_else(|| folder.into()));
        match (path(&[MODS_KEY]), path(&BUILD_KEYS)) {
            (Some(mods), Some(build)) if mods == build => layout = Self::usual(&mods),
            (mods, build) => layout.move_folders(mods, build),
        }
        layout.folder = folder.into();
        layout.extraction = under(&path(&EXTRACTION_KEYS).unwrap_or_else(|| under(folder, "data")), "kh2");
        if let Some(collections) = path(&COLLECTIONS_KEYS) {
            layout.collections = find_file(&collections, "collections").unwrap_or(collections);
        }
        Ok(layout)
    }

    fn remake(folder: &Path, translate: Translate) -> Result<Self, LayoutError> {
        let RemakeSettings { frontend } = read_settings(&under(folder, REMAKE_SETTINGS))?;
        refuse_unknown(&frontend, &["ModPath"])?;
        let profile = frontend.get("TargetPreset").and_then(|profiles| profiles[KH2_PROFILE].as_str());
        if let Some(profile) = profile.filter(|it| !it.is_empty()) {
            return Err(LayoutError::Profile(plain(profile)));
        }
        let path = |key| text(&frontend, key).map(|it| translate(it, folder));
        let mut layout = Self {
            kind: ManagerKind::Remake,
            build: under(folder, "build/kh2"),
            extraction: under(&path("DataPath").unwrap_or_else(|| under(folder, "extract")), "kh2"),
            ..Self::usual(folder)
        };
        layout.move_folders(path("ModPath"), path("BuildPath"));
        memory::read(&layout.mods)?;
        Ok(layout)
    }

    fn move_folders(&mut self, mods: Option<PathBuf>, build: Option<PathBuf>) {
        if let Some(mods) = mods {
            self.mods = under(&mods, "kh2");
            self.store = mods;
        }
        if let Some(build) = build {
            self.build = under(&build, "kh2");
        }
    }
}

fn is_named(folder: &Path, name: &str) -> bool {
    folder.file_name().is_some_and(|it| it.eq_ignore_ascii_case(name))
}

fn has(folder: &Path, name: &str) -> bool {
    find_file(folder, name).is_some()
}

/// Many programs have a `config.yml`.
fn has_remake(folder: &Path) -> bool {
    let settings = find_file(folder, REMAKE_SETTINGS).and_then(|file| read_text(&file));
    settings.is_some_and(|text| text.lines().any(|line| line.starts_with("Frontend:")))
}

/// The launcher writes its own system's path. Wine has that on its drive Z.
fn pointed_to(build: &Path) -> Vec<PathBuf> {
    let text = read_text(&build.with_file_name(POINTER)).unwrap_or_default();
    match text.lines().collect::<Vec<_>>()[..] {
        [POINTER_HEADER, folder] => vec![folder.into(), format!("Z:{folder}").into()],
        _ => Vec::new(),
    }
}

pub(super) fn read_settings<T: DeserializeOwned>(file: &Path) -> Result<T, LayoutError> {
    let unreadable = |cause| LayoutError::Unreadable { file: file.into(), cause };
    let bytes = crate::read(file).map_err(|error| unreadable(error.to_string()))?;
    let text = coop_disk::decode_text(&bytes).map_err(|line| unreadable(format!("line {line} is not UTF-8")))?;
    parse_yaml(&text).map_err(|error| unreadable(plain(&error.to_string())))
}

fn text<'a>(settings: &'a BTreeMap<String, Value>, key: &str) -> Option<&'a str> {
    settings.get(key)?.as_str().filter(|it| !it.is_empty())
}

/// These settings have been renamed before. One that seems to move the mods must not be passed over.
fn refuse_unknown(settings: &BTreeMap<String, Value>, known: &[&str]) -> Result<(), LayoutError> {
    for key in settings.keys().filter(|key| !known.contains(&key.as_str()) && text(settings, key).is_some()) {
        let name = key.to_lowercase();
        if name.contains("mod") && ["path", "folder", "dir", "location"].iter().any(|word| name.contains(word)) {
            return Err(LayoutError::UnknownSetting(plain(key)));
        }
    }
    Ok(())
}
