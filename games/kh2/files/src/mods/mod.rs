//! The mods in an OpenKH Mod Manager's folders.

mod build;
mod clash;
mod piece;
mod set;
mod yml;

use std::collections::BTreeMap;
use std::fs;
use std::path::{Path, PathBuf};

pub use clash::Clash;
use coop_client::plain;
use coop_disk::decode_text;
pub use yml::{ModError, ModYml};

use self::piece::{Asset, Piece};
use crate::{DLL_ASSET, MOD_TITLE, find_file, read};

/// The enabled mods, one name a line. The first wins.
pub const ENABLED_LIST: &str = "mods-KH2.txt";
const OPTIONAL_ASSETS: &str = "collection-mods-KH2.json";
const OTHER_GAMES: [&str; 4] = ["kh1", "bbs", "recom", "kh3d"];

pub struct Mods {
    store: PathBuf,
    manager: Option<PathBuf>,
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
    /// `store` holds `mods` and `mod`. The Mod Manager's own folder holds its list, and is most often the same.
    pub fn new(store: &Path, manager: Option<&Path>) -> Self {
        Self { store: store.into(), manager: manager.map(Into::into) }
    }

    /// From the folder that Panacea tells its plugins of.
    pub fn around(build: &Path) -> Self {
        let store = build.ancestors().nth(2).unwrap_or(build);
        Self::new(store, find_file(store, ENABLED_LIST).map(|_| store))
    }

    /// What the Mod Manager last built, which is all that the game sees.
    pub fn build(&self) -> PathBuf {
        find_file(&self.store, "mod/kh2").unwrap_or_else(|| self.store.join("mod/kh2"))
    }

    /// In the order of their names.
    pub fn installed(&self) -> Vec<InstalledMod> {
        let mut names = Vec::new();
        for shelf in ["mods/kh2", "mods/collections"].into_iter().filter_map(|shelf| find_file(&self.store, shelf)) {
            for name in names_in(&shelf) {
                match find_file(&shelf.join(&name), "mod.yml") {
                    Some(_) => names.push(name),
                    None => names.extend(names_in(&shelf.join(&name)).map(|repository| format!("{name}/{repository}"))),
                }
            }
        }
        names.sort();
        names.dedup();
        self.open_all(names.iter().map(String::as_str))
    }

    /// The first wins. Where the Mod Manager's list cannot be found, they are those that the build shows.
    pub fn enabled(&self) -> Vec<InstalledMod> {
        let Some(manager) = &self.manager else {
            let build = self.build();
            return self.installed().into_iter().filter(|it| it.shows_in(&build)).collect();
        };
        let list = find_file(manager, ENABLED_LIST).and_then(|path| read_text(&path)).unwrap_or_default();
        let mut seen = std::collections::BTreeSet::new();
        self.open_all(list.lines().map(str::trim).filter(|name| !name.is_empty() && seen.insert(piece::fold(name))))
    }

    /// As the Mod Manager does, it passes over a name that has no `mod.yml`.
    fn open_all<'a>(&self, names: impl Iterator<Item = &'a str>) -> Vec<InstalledMod> {
        let choices = || serde_json::from_str(&read_text(&find_file(self.manager.as_ref()?, OPTIONAL_ASSETS)?)?).ok();
        let choices: BTreeMap<String, BTreeMap<String, bool>> = choices().unwrap_or_default();
        let open = |name: &str| {
            let in_shelf = |shelf| find_file(&self.store, &format!("mods/{shelf}/{name}/mod.yml"));
            let file = in_shelf("kh2").or_else(|| in_shelf("collections"))?;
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
        let title = self.yml.as_ref().ok().and_then(|yml| yml.title.clone());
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
