//! The Mod Manager's folders on disk, and its buttons. A failure of the disk is a panic.

use std::fs;
use std::path::{Path, PathBuf};

use crate::{Files, Mistake, extraction, patch};

const LIST: &str = "mods-KH2.txt";

pub struct Manager {
    pub folder: PathBuf,
}

impl Manager {
    /// As its setup wizard leaves it: with an extraction in the language of `region`, and no mods.
    pub fn set_up(folder: &Path, region: &str) -> Self {
        let settings =
            format!("gameEdition: 2\r\npcVersion: Steam\r\npcReleaseLanguage: {region}\r\npanaceaInstalled: true\r\n");
        write_all(folder, &[("mods-manager.yml".into(), settings.into())].into());
        write_all(&folder.join("data/kh2"), &extraction(region));
        Self { folder: folder.into() }
    }

    /// Installs a mod from an archive, and ticks it. It goes to the top of the list.
    pub fn add(&self, name: &str, files: &Files) {
        write_all(&self.folder.join("mods/kh2").join(name), files);
        let list = fs::read_to_string(self.folder.join(LIST)).unwrap_or_default();
        write_all(&self.folder, &[(LIST.into(), format!("{name}\r\n{list}").into())].into());
    }

    /// Deletes the last build and makes a new one, from the bottom of the list to its top.
    pub fn build(&self) -> Result<(), Mistake> {
        let extraction = read_all(&self.folder.join("data/kh2"));
        let mut build = Files::new();
        for name in fs::read_to_string(self.folder.join(LIST)).unwrap_or_default().lines().rev() {
            let files = read_all(&self.folder.join("mods/kh2").join(name.trim_start_matches('\u{feff}')));
            if files.contains_key("mod.yml") {
                patch(&files, &extraction, &mut build)?;
            }
        }
        let map: String = build.keys().map(|path| format!("{path} $$$$ kh2_first/original/{path}\r\n")).collect();
        build.insert("patch-package-map.txt".into(), map.into());
        fs::remove_dir_all(self.folder.join("mod/kh2")).ok();
        write_all(&self.folder.join("mod/kh2"), &build);
        Ok(())
    }

    /// Every file in its folder.
    pub fn files(&self) -> Files {
        read_all(&self.folder)
    }
}

fn write_all(folder: &Path, files: &Files) {
    for (name, bytes) in files {
        let path = folder.join(name);
        fs::create_dir_all(path.parent().unwrap_or(folder))
            .and_then(|()| fs::write(path, bytes))
            .expect("a writable folder");
    }
}

fn read_all(folder: &Path) -> Files {
    let mut files = Files::new();
    for entry in fs::read_dir(folder).into_iter().flatten().flatten() {
        let name = entry.file_name().to_string_lossy().into_owned();
        let path = entry.path();
        if path.is_dir() {
            files.extend(read_all(&path).into_iter().map(|(inner, bytes)| (format!("{name}/{inner}"), bytes)));
        } else {
            files.insert(name, fs::read(path).expect("a readable file"));
        }
    }
    files
}
