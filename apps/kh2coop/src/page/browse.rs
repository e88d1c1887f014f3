//! A folder picker inside the window. It needs no system library, and works in a Steam Deck's game mode.

use std::path::{Path, PathBuf};
use std::thread::JoinHandle;
use std::{fs, io};

use arena_view::egui::{Button, Key, RichText, ScrollArea, TextEdit, Ui};
use arena_view::{DIM, GOLD, RED, scroll};

use super::checklist::main_button;
use super::folders::Which;

pub(super) enum Browsing {
    GoesOn,
    Cancelled,
    Chose(Which, PathBuf),
}

pub(super) struct Browser {
    which: Which,
    /// The folder on show, which the player can also type or paste.
    typed: String,
    subfolders: io::Result<Vec<PathBuf>>,
    /// A drive can be slow to answer.
    listing: Option<JoinHandle<io::Result<Vec<PathBuf>>>>,
}

impl Browser {
    pub(super) fn open(which: Which, last_chosen: Option<&Path>) -> Self {
        let mut browser = Self { which, typed: String::new(), subfolders: Ok(Vec::new()), listing: None };
        browser.go(last_chosen.map(Path::to_owned).or_else(std::env::home_dir).unwrap_or_default());
        browser
    }

    pub(super) fn show(&mut self, ui: &mut Ui) -> Browsing {
        if let Some(done) = self.listing.take_if(|listing| listing.is_finished()) {
            self.subfolders = done.join().unwrap_or_else(|_| Ok(Vec::new()));
        }
        let (title, hint) = match self.which {
            Which::Game => (
                "Where is the game?",
                "Open the folder that has KINGDOM HEARTS II FINAL MIX.exe in it, or paste its path.",
            ),
            Which::Manager => {
                ("Where is the Mod Manager?", "Open the folder that you unpacked OpenKH into, or paste its path.")
            }
        };
        ui.label(RichText::new(title).color(GOLD));
        ui.label(hint);
        let field = ui.add(TextEdit::singleline(&mut self.typed).char_limit(1000).desired_width(f32::INFINITY));
        let folder = unwrapped(&self.typed);
        let has_entered = field.lost_focus() && ui.input(|input| input.key_pressed(Key::Enter));
        let mut next = has_entered.then(|| folder.clone());
        let mut outcome = Browsing::GoesOn;
        ui.horizontal(|ui| {
            if main_button(ui, "Use this folder") && !folder.as_os_str().is_empty() {
                outcome = Browsing::Chose(self.which, folder.clone());
            }
            if ui.button("Up one folder").clicked() {
                next = Some(folder.parent().map(Path::to_owned).unwrap_or_default());
            }
            if ui.button("Cancel").clicked() {
                outcome = Browsing::Cancelled;
            }
        });
        ui.separator();
        if let Some(folder) = self.list(ui).or(next) {
            self.go(folder);
        }
        outcome
    }

    /// Returns the folder that was clicked.
    fn list(&self, ui: &mut Ui) -> Option<PathBuf> {
        let mut clicked = None;
        scroll(ScrollArea::vertical().id_salt(&self.typed).auto_shrink(false), ui, |ui| match &self.subfolders {
            _ if self.listing.is_some() => {
                ui.spinner();
            }
            Err(error) => {
                ui.label(RichText::new(format!("This folder cannot be opened: {error}.")).color(RED));
            }
            Ok(folders) if folders.is_empty() => {
                ui.label(RichText::new("There are no folders inside this one.").color(DIM));
            }
            Ok(folders) => {
                ui.spacing_mut().item_spacing.y = 3.0;
                for folder in folders {
                    let name = folder.file_name().unwrap_or(folder.as_os_str()).to_string_lossy();
                    if ui.add(Button::new(name).truncate()).clicked() {
                        clicked = Some(folder.clone());
                    }
                }
            }
        });
        clicked
    }

    fn go(&mut self, folder: PathBuf) {
        self.typed = folder.to_string_lossy().into();
        self.listing = Some(std::thread::spawn(move || subfolders(&folder)));
    }
}

/// By name. The empty path is above every drive.
fn subfolders(folder: &Path) -> io::Result<Vec<PathBuf>> {
    let mut paths: Vec<PathBuf> = if !folder.as_os_str().is_empty() {
        fs::read_dir(folder)?.flatten().map(|entry| entry.path()).collect()
    } else if cfg!(windows) {
        ('C'..='Z').map(|letter| format!("{letter}:\\").into()).collect()
    } else {
        vec!["/".into()]
    };
    paths.retain(|path| path.is_dir());
    paths.sort_by_cached_key(|path| path.to_string_lossy().to_lowercase());
    Ok(paths)
}

/// Windows copies a path with quotes around it, and from a file's properties with a mark of direction.
fn unwrapped(typed: &str) -> PathBuf {
    coop_client::plain(typed).trim_matches(['"', '\'', ' ']).into()
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_pasted_folder_loses_its_wrapping() {
        assert_eq!(unwrapped("\u{202a}\"D:\\Мои игры\\KH 1.5+2.5\" \n"), Path::new(r"D:\Мои игры\KH 1.5+2.5"));
    }

    #[test]
    fn only_folders_are_listed_by_name() {
        let root = tempfile::tempdir().unwrap();
        let folders = ["a", "B"].map(|name| root.path().join(name));
        for folder in &folders {
            fs::create_dir(folder).unwrap();
        }
        fs::write(root.path().join("a file"), "").unwrap();
        assert_eq!(subfolders(root.path()).unwrap(), folders);
    }
}
