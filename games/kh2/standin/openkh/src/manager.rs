//! The Mod Manager's folders on disk, and its buttons. A failure of the disk or of git is a panic.

use std::fs;
use std::path::{Path, PathBuf};
use std::process::Command;

use md5::{Digest, Md5};

use crate::patcher::patch_leniently;
use crate::{Files, Mistake, extraction, patch};

const LIST: &str = "mods-KH2.txt";
const MEMORY: &str = "mod_memory.yml";

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Version {
    /// Its program is beside its data.
    Older,
    /// Its program is in `Apps`, and its settings have new names.
    Newer,
    /// `OpenKh.Tools.ModManager`.
    Remake,
}

/// The folders that a player has chosen in place of the usual ones.
#[derive(Clone, Debug, Default)]
pub struct Moved {
    /// In an older version this moves the build too.
    pub mods: Option<PathBuf>,
    pub build: Option<PathBuf>,
    pub extraction: Option<PathBuf>,
}

pub struct Manager {
    pub folder: PathBuf,
    /// These three end in `kh2`.
    pub mods_folder: PathBuf,
    pub build_folder: PathBuf,
    extraction_folder: PathBuf,
    version: Version,
}

impl Manager {
    /// As its setup wizard leaves it: with an extraction in the language of `region`, and no mods.
    pub fn set_up(folder: &Path, region: &str) -> Self {
        Self::set_up_as(Version::Older, &Moved::default(), folder, region)
    }

    pub fn set_up_as(version: Version, moved: &Moved, folder: &Path, region: &str) -> Self {
        write_all(folder, &own_files(version, moved, region));
        let (usual_build, usual_extraction) =
            if version == Version::Remake { ("build", "extract") } else { ("mod", "data") };
        let is_shared = version == Version::Older || (version == Version::Newer && moved.mods == moved.build);
        let (mods, build) = match &moved.mods {
            Some(both) if is_shared => (both.join("mods"), both.join("mod")),
            _ => (
                moved.mods.clone().unwrap_or_else(|| folder.join("mods")),
                moved.build.clone().unwrap_or_else(|| folder.join(usual_build)),
            ),
        };
        if let Some(chosen) = &moved.mods {
            fs::create_dir_all(chosen).expect("a writable folder");
        }
        let extraction_folder = moved.extraction.clone().unwrap_or_else(|| folder.join(usual_extraction)).join("kh2");
        write_all(&extraction_folder, &extraction(region));
        let mods_folder = mods.join("kh2");
        Self { folder: folder.into(), mods_folder, build_folder: build.join("kh2"), extraction_folder, version }
    }

    /// Installs a mod from an archive, and ticks it. It goes to the top of the list.
    pub fn add(&self, name: &str, files: &Files) {
        let is_local = self.version == Version::Remake && !name.contains('/');
        let name = if is_local { format!("local/{name}") } else { name.into() };
        write_all(&self.mods_folder.join(&name), files);
        self.put_on_top(&name);
    }

    /// Installs `owner/repo/branch` and ticks it, with `repository` in place of GitHub.
    pub fn add_from_git(&self, name: &str, repository: &Path) {
        let (name, branch) = name.rsplit_once('/').expect("a branch");
        let clone = self.mods_folder.join(name);
        run(Command::new("git").args(["clone", "--quiet", "--branch", branch]).arg(repository).arg(&clone));
        assert!(clone.join("mod.yml").is_file(), "the branch has no mod.yml at its root");
        self.put_on_top(name);
    }

    /// Updates `owner/repo`. It is stricter than the real one, in that the branch's history must only have grown.
    pub fn update_from_git(&self, name: &str) {
        run(Command::new("git").args(["pull", "--quiet", "--ff-only"]).current_dir(self.mods_folder.join(name)));
    }

    pub fn untick(&self, name: &str) {
        let mut list = self.list();
        list.iter_mut().find(|(listed, _)| listed == name).expect("a listed mod").1 = false;
        self.write_list(&list);
    }

    /// Deletes the last build and makes a new one, from the bottom of the list to its top. A mistake ends it.
    pub fn build(&self) -> Result<(), Mistake> {
        self.build_with(patch)
    }

    /// The same, but it passes over the mistakes that the real patcher passes over.
    pub fn build_leniently(&self) -> Result<(), Mistake> {
        self.build_with(patch_leniently)
    }

    /// Every file in its folder.
    pub fn files(&self) -> Files {
        read_folder(&self.folder)
    }

    fn build_with(&self, patch: fn(&Files, &Files, &mut Files) -> Result<(), Mistake>) -> Result<(), Mistake> {
        let extraction = read_folder(&self.extraction_folder);
        let mut build = Files::new();
        let ticked = self.list().into_iter().rev().filter(|(_, is_ticked)| *is_ticked);
        let outcome = ticked
            .map(|(name, _)| read_folder(&self.mods_folder.join(name)))
            .filter(|files| files.contains_key("mod.yml"))
            .try_for_each(|files| patch(&files, &extraction, &mut build));
        if outcome.is_ok() {
            let map: String = build.keys().map(|path| format!("{path} $$$$ kh2_first/original/{path}\r\n")).collect();
            build.insert("patch-package-map.txt".into(), map.into());
        }
        fs::remove_dir_all(&self.build_folder).ok();
        write_all(&self.build_folder, &build);
        outcome
    }

    fn put_on_top(&self, name: &str) {
        let mut list = self.list();
        list.retain(|(listed, _)| listed != name);
        list.insert(0, (name.into(), true));
        self.write_list(&list);
    }

    /// Each mod's name from the top down, and whether it is ticked.
    fn list(&self) -> Vec<(String, bool)> {
        if self.version != Version::Remake {
            let text = fs::read_to_string(self.folder.join(LIST)).unwrap_or_default();
            return text.trim_start_matches('\u{feff}').lines().map(|name| (name.into(), true)).collect();
        }
        // The remake shows each `author/name` on disk. One that it does not remember is ticked, and comes last.
        let memory = fs::read_to_string(self.mods_folder.join(MEMORY)).unwrap_or_default();
        let paths = read_folder(&self.mods_folder).into_keys();
        let names = paths.filter_map(|path| Some(path.strip_suffix("/mod.yml")?.to_owned()));
        let mut names: Vec<_> = names.filter(|name| name.matches('/').count() == 1).collect();
        names.sort_by_key(|name| memory.find(&md5(name)).unwrap_or(usize::MAX));
        let is_ticked = |name: &str| !memory.contains(&format!("{}\n  ModActive: false", md5(name)));
        names.into_iter().map(|name| (name.clone(), is_ticked(&name))).collect()
    }

    fn write_list(&self, list: &[(String, bool)]) {
        let mut text = String::new();
        for (index, (name, is_ticked)) in list.iter().enumerate() {
            if self.version == Version::Remake {
                text += &format!("- ModHash: {}\n  ModActive: {is_ticked}\n  ModIndex: {index}\n", md5(name));
            } else if *is_ticked {
                text += &format!("{name}\r\n");
            }
        }
        let file = if self.version == Version::Remake { self.mods_folder.join(MEMORY) } else { self.folder.join(LIST) };
        fs::write(file, text).expect("a writable folder");
    }
}

/// Its program and its settings.
fn own_files(version: Version, moved: &Moved, region: &str) -> Files {
    let classic = format!("gameEdition: 2\r\npcVersion: Steam\r\npcReleaseLanguage: {region}\r\n");
    let (program, file, mut settings, keys) = match version {
        Version::Older => (
            "OpenKh.Tools.ModsManager.exe",
            "mods-manager.yml",
            classic,
            ["modCollectionPath", "gameModPath", "gameDataPath"],
        ),
        Version::Newer => (
            "Apps/OpenKh.Tools.ModsManager.exe",
            "mods-manager.yml",
            classic,
            ["installedModsPath", "compiledModPath", "extractedGameDataPath"],
        ),
        Version::Remake => (
            "OpenKh.Tools.ModManager.exe",
            "config.yml",
            "Frontend:\r\n  ModBuildType: PANACEA\r\n  TargetPreset: [null, '', null, null, null]\r\n".into(),
            ["  ModPath", "  BuildPath", "  DataPath"],
        ),
    };
    for (key, path) in keys.into_iter().zip([&moved.mods, &moved.build, &moved.extraction]) {
        let value = path.as_ref().map(|path| format!("'{}'", path.display())).unwrap_or_default();
        settings += &format!("{key}: {value}\r\n");
    }
    [(program.into(), Vec::new()), (file.into(), settings.into())].into()
}

fn md5(name: &str) -> String {
    Md5::digest(name).iter().map(|byte| format!("{byte:02X}")).collect()
}

fn run(git: &mut Command) {
    assert!(git.status().expect("git is installed").success(), "{git:?} failed");
}

fn write_all(folder: &Path, files: &Files) {
    for (name, bytes) in files {
        let path = folder.join(name);
        fs::create_dir_all(path.parent().unwrap_or(folder))
            .and_then(|()| fs::write(path, bytes))
            .expect("a writable folder");
    }
}

/// Every file under `folder`. One that is not there has none.
pub fn read_folder(folder: &Path) -> Files {
    let mut files = Files::new();
    for entry in fs::read_dir(folder).into_iter().flatten().flatten() {
        let name = entry.file_name().to_string_lossy().into_owned();
        let path = entry.path();
        if path.is_dir() {
            files.extend(read_folder(&path).into_iter().map(|(inner, bytes)| (format!("{name}/{inner}"), bytes)));
        } else {
            files.insert(name, fs::read(path).expect("a readable file"));
        }
    }
    files
}
