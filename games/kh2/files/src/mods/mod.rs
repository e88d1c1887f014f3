//! The mods in an OpenKH Mod Manager's folders.

mod build;
mod clash;
mod layout;
mod memory;
mod piece;
mod set;
mod yml;

use std::collections::BTreeMap;
use std::fs;
use std::path::{Path, PathBuf};

pub use clash::Clash;
use coop_client::plain;
use coop_disk::decode_text;
pub use layout::{Layout, LayoutError, ManagerKind};
use serde::de::DeserializeOwned;
use serde_saphyr::DuplicateKeyPolicy;
pub use yml::{ModError, ModYml};

use self::piece::{Asset, Piece};
use crate::{DLL_ASSET, MOD_TITLE, find_file, read};

/// The enabled mods, one name a line. The first wins.
pub const ENABLED_LIST: &str = "mods-KH2.txt";
const OPTIONAL_ASSETS: &str = "collection-mods-KH2.json";
const OTHER_GAMES: [&str; 4] = ["kh1", "bbs", "recom", "kh3d"];

pub struct Mods {
    layout: Layout,
    /// The Mod Manager was found. Otherwise `layout` is only the usual one around the build.
    has_manager: bool,
}

#[derive(Clone, Debug)]
pub struct InstalledMod {
    /// As the Mod Manager lists it: a folder's name, or `author/repo`.
    pub name: String,
    pub folder: PathBuf,
    pub yml: Result<ModYml, ModError>,
    /// The optional assets that the player has ticked.
    ticked: Vec<String>,
}

impl Mods {
    pub fn new(layout: Layout) -> Self {
        Self { layout, has_manager: true }
    }

    /// From the folder that Panacea tells its plugins of.
    pub fn around(build: &Path) -> Self {
        let build = std::path::absolute(build).unwrap_or_else(|_| build.into());
        if let Ok(Some(layout)) = Layout::making(&build, &|path, base| base.join(path)) {
            return Self::new(layout);
        }
        let store = build.ancestors().nth(2).unwrap_or(&build);
        Self { layout: Layout { build: build.clone(), ..Layout::usual(store) }, has_manager: false }
    }

    /// Whether the mods that made the build could not be found. Ours is always among those.
    pub fn are_unknown(&self) -> bool {
        !self.has_manager && !self.installed().iter().any(InstalledMod::is_ours)
    }

    /// What the Mod Manager last built, which is all that the game sees.
    pub fn build(&self) -> PathBuf {
        self.layout.build.clone()
    }

    /// In the order of their names.
    pub fn installed(&self) -> Vec<InstalledMod> {
        let mut names = Vec::new();
        for shelf in self.shelves() {
            for name in names_in(shelf) {
                // The remake looks only inside a folder for each author.
                if self.layout.kind == ManagerKind::Classic && find_file(&shelf.join(&name), "mod.yml").is_some() {
                    names.push(name);
                } else {
                    names.extend(names_in(&shelf.join(&name)).map(|repository| format!("{name}/{repository}")));
                }
            }
        }
        names.sort();
        names.dedup();
        self.open_all(names.iter().map(String::as_str))
    }

    /// The first wins. Where the Mod Manager's list cannot be found, they are those that the build shows.
    pub fn enabled(&self) -> Vec<InstalledMod> {
        let listed = match self.layout.kind {
            _ if !self.has_manager => None,
            ManagerKind::Classic => self.listed(),
            ManagerKind::Remake => memory::enabled(&self.layout.mods, self.installed()),
        };
        listed.unwrap_or_else(|| self.installed().into_iter().filter(|it| it.shows_in(&self.layout.build)).collect())
    }

    fn listed(&self) -> Option<Vec<InstalledMod>> {
        let list = read_text(&find_file(&self.layout.folder, ENABLED_LIST)?)?;
        let mut seen = std::collections::BTreeSet::new();
        let names = list.lines().map(str::trim).filter(|name| !name.is_empty() && seen.insert(piece::fold(name)));
        Some(self.open_all(names))
    }

    fn shelves(&self) -> impl Iterator<Item = &PathBuf> {
        let collections = (self.layout.kind == ManagerKind::Classic).then_some(&self.layout.collections);
        [&self.layout.mods].into_iter().chain(collections)
    }

    /// As the Mod Manager does, it passes over a name that has no `mod.yml`.
    fn open_all<'a>(&self, names: impl Iterator<Item = &'a str>) -> Vec<InstalledMod> {
        let choices = || serde_json::from_str(&read_text(&find_file(&self.layout.folder, OPTIONAL_ASSETS)?)?).ok();
        let choices: BTreeMap<String, BTreeMap<String, bool>> = choices().unwrap_or_default();
        let open = |name: &str| {
            let file = self.shelves().find_map(|shelf| find_file(shelf, &format!("{name}/mod.yml")))?;
            let yml =
                read(&file).map_err(|error| ModError::Syntax(error.to_string())).and_then(|it| ModYml::parse(&it));
            let ticked = choices.get(name).into_iter().flatten().filter(|(_, on)| **on).map(|(asset, _)| asset.clone());
            Some(InstalledMod { name: name.into(), folder: file.parent()?.into(), yml, ticked: ticked.collect() })
        };
        names.filter_map(open).collect()
    }
}

impl InstalledMod {
    pub fn is_ours(&self) -> bool {
        self.title() == MOD_TITLE && self.assets().flat_map(Asset::outputs).any(|output| output == DLL_ASSET)
    }

    /// What a player knows it by.
    pub fn title(&self) -> String {
        let title = match &self.yml {
            Ok(ModYml { title, .. }) | Err(ModError::NoAssets { title }) => title.clone(),
            Err(ModError::Syntax(_)) => None,
        };
        title.filter(|title| !title.is_empty()).unwrap_or_else(|| plain(&self.name))
    }

    /// Those that a build of this game applies.
    fn assets(&self) -> impl Iterator<Item = &Asset> {
        let for_us =
            |yml: &&ModYml| !yml.game.as_ref().is_some_and(|game| OTHER_GAMES.contains(&&*game.to_lowercase()));
        let chosen = |asset: &Asset| {
            asset.collection_optional != Some(true) || asset.name.as_ref().is_some_and(|it| self.ticked.contains(it))
        };
        let all = self.yml.as_ref().ok().filter(for_us).into_iter().flat_map(|yml| &yml.list);
        all.filter(move |asset| asset.is_for_kh2_on_pc() && chosen(asset))
    }

    fn pieces(&self) -> impl Iterator<Item = Piece<'_>> {
        self.assets().flat_map(Asset::pieces)
    }

    fn file_of(&self, source: &Asset) -> Option<PathBuf> {
        find_file(&self.folder, source.name.as_deref().filter(|_| !source.is_internal())?)
    }
}

fn names_in(folder: &Path) -> impl Iterator<Item = String> + use<> {
    fs::read_dir(folder).into_iter().flatten().flatten().map(|entry| entry.file_name().to_string_lossy().into())
}

fn read_text(path: &Path) -> Option<String> {
    decode_text(&read(path).ok()?).ok()
}

/// OpenKH accepts a key that is repeated.
fn parse_yaml<T: DeserializeOwned>(text: &str) -> Result<T, serde_saphyr::Error> {
    let options = serde_saphyr::options! { duplicate_keys: DuplicateKeyPolicy::LastWins, with_snippet: false };
    serde_saphyr::from_str_with_options(text, options)
}
