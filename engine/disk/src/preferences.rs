//! A TOML file of tables that a menu writes and people may edit. A damaged setting falls back alone.

use std::path::Path;

use coop_party::{Shelf, WriteError, plain};
use serde::de::DeserializeOwned;
use serde::{Deserialize, Serialize};
use toml_edit::{DocumentMut, Item};

use crate::settings::{line_of, read_text};
use crate::{DiskError, Writer, write_private};

const VERSION: i64 = 1;
/// With more lines than this that are no TOML, it is some other file.
const MAX_BROKEN_LINES: usize = 20;

/// `T` is a struct of structs or maps. It must turn down keys that it does not know.
pub struct Preferences<T> {
    value: T,
    /// With the player's comments. `None` for a file that could not be read, which is left as it is.
    file: Option<(DocumentMut, Writer<String>)>,
}

impl<T: Default + PartialEq + Serialize + DeserializeOwned> Preferences<T> {
    /// Also returns what to tell the player of each thing that is wrong with the file. There need be none.
    pub fn open(path: &Path) -> (Self, Vec<String>) {
        let mut problems = Vec::new();
        let preferences = Self::read(path, &mut problems).unwrap_or_else(|error| {
            problems.push(format!("{error} Until then the default settings apply, and changes are not stored."));
            Self { value: T::default(), file: None }
        });
        (preferences, problems.iter().map(|problem| plain(problem)).collect())
    }

    pub fn get(&self) -> &T {
        &self.value
    }

    /// Only the settings that have changed are written anew.
    pub fn set(&mut self, value: T) {
        if value == self.value {
            return;
        }
        if let Some((document, writer)) = &mut self.file {
            let before = to_document(&self.value);
            for (table, key, item) in settings_of(&to_document(&value)) {
                let is_same =
                    before.get(table).and_then(|it| it.get(key)).map(Item::to_string) == Some(item.to_string());
                if !is_same {
                    put(document, table, key, item);
                }
            }
            writer.put(document.to_string());
        }
        self.value = value;
    }

    pub fn poll_failure(&mut self) -> Option<WriteError> {
        self.file.as_mut()?.1.poll()?.err()
    }

    fn read(path: &Path, problems: &mut Vec<String>) -> Result<Self, DiskError> {
        let mut accepted = to_document(&T::default());
        let text = read_text(path)?.unwrap_or_else(|| format!("version = {VERSION}\n\n{accepted}"));
        let document = parse_what_can_be(path, text, problems)?;
        if document.get("version").and_then(Item::as_integer) > Some(VERSION) {
            return Err(DiskError::Newer(path.into()));
        }

        let name = path.file_name().unwrap_or_default().display();
        for (key, _) in document.iter().filter(|&(key, item)| key != "version" && !item.is_table_like()) {
            problems.push(format!("{name}: {key} is ignored, as it is under no heading."));
        }
        let mut value = T::default();
        for (table, key, item) in settings_of(&document) {
            let mut tried = accepted.clone();
            put(&mut tried, table, key, item);
            match toml_edit::de::from_document(tried.clone()) {
                Ok(read) => (value, accepted) = (read, tried),
                Err(error) => problems.push(format!("{name}: {table}.{key} is ignored: {}.", error.message())),
            }
        }
        let target = path.to_owned();
        let writer = Writer::with(path.into(), true, move |text: &String| write_private(&target, text.as_bytes()))?;
        Ok(Self { value, file: Some((document, writer)) })
    }
}

/// Each line that is no TOML becomes a comment, so that it is still there for the player to mend.
fn parse_what_can_be(path: &Path, mut text: String, problems: &mut Vec<String>) -> Result<DocumentMut, DiskError> {
    let mut broken = Vec::new();
    while broken.len() <= MAX_BROKEN_LINES {
        let error = match text.parse() {
            Ok(document) => {
                problems.append(&mut broken);
                return Ok(document);
            }
            Err(error) => error,
        };
        let error: toml_edit::TomlError = error;
        let mut lines = Vec::from_iter(text.lines().map(String::from));
        let noticed = error.span().map_or(1, |span| line_of(&text, span.start)).min(lines.len());
        // An open bracket is noticed only on a later line.
        let follows_sound_lines = |&index: &usize| lines[..index].join("\n").parse::<DocumentMut>().is_ok();
        let index = (0..noticed).rev().take(MAX_BROKEN_LINES).find(follows_sound_lines).unwrap_or(noticed - 1);
        let name = path.file_name().unwrap_or_default().display();
        let quoted: String = lines[index].trim().chars().take(60).collect();
        broken.push(format!("{name}: line {} ({quoted}) is ignored: {}.", index + 1, error.message()));
        // What is under a broken heading would be taken for a part of the one before.
        let is_heading = |line: &String| line.trim_start().starts_with('[');
        let section = lines[index + 1..].iter().take_while(|line| !is_heading(line)).count();
        let last = if is_heading(&lines[index]) { index + section } else { index };
        for line in &mut lines[index..=last] {
            *line = format!("# {}", plain(line));
        }
        text = lines.join("\n") + "\n";
    }
    Err(DiskError::Config { path: path.into(), line: None, problem: "it is no file of settings".into() })
}

fn to_document(value: &impl Serialize) -> DocumentMut {
    let mut document = toml_edit::ser::to_document(value).expect("settings have only what TOML can hold");
    for (_, item) in document.iter_mut() {
        *item = std::mem::take(item).into_table().map_or_else(|other| other, Item::Table);
    }
    document
}

/// Each as (table, key, value).
fn settings_of(document: &DocumentMut) -> impl Iterator<Item = (&str, &str, &Item)> {
    let tables = document.iter().filter_map(|(name, item)| Some((name, item.as_table_like()?)));
    tables.flat_map(|(name, table)| table.iter().map(move |(key, item)| (name, key, item)))
}

fn put(document: &mut DocumentMut, table: &str, key: &str, item: &Item) {
    if !document.get(table).is_some_and(Item::is_table_like) {
        document[table] = toml_edit::table();
    }
    let comments = document[table].get(key).and_then(Item::as_value).map(|old| old.decor().clone());
    document[table][key] = item.clone();
    if let Some((value, comments)) = document[table][key].as_value_mut().zip(comments) {
        *value.decor_mut() = comments;
    }
}

/// A setting from `MIN` to `MAX` percent.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(try_from = "i64")]
pub struct Percent<const MIN: u16, const MAX: u16>(u16);

impl<const MIN: u16, const MAX: u16> Percent<MIN, MAX> {
    /// The nearest to `percent`.
    pub fn new(percent: i32) -> Self {
        Self(percent.clamp(MIN.into(), MAX.into()) as u16)
    }

    pub fn get(self) -> i32 {
        self.0.into()
    }

    /// 1 for 100%.
    pub fn factor(self) -> f32 {
        f32::from(self.0) / 100.0
    }
}

#[derive(Debug, thiserror::Error)]
#[error("it must be from {min} to {max}")]
pub struct OutOfRange {
    min: u16,
    max: u16,
}

impl<const MIN: u16, const MAX: u16> TryFrom<i64> for Percent<MIN, MAX> {
    type Error = OutOfRange;

    fn try_from(percent: i64) -> Result<Self, OutOfRange> {
        let percent = u16::try_from(percent).ok().filter(|percent| (MIN..=MAX).contains(percent));
        percent.map(Self).ok_or(OutOfRange { min: MIN, max: MAX })
    }
}

#[cfg(test)]
mod tests {
    use std::fs;

    use super::*;

    #[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
    #[serde(deny_unknown_fields)]
    struct Settings {
        camera: Camera,
    }

    #[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
    #[serde(deny_unknown_fields)]
    struct Camera {
        speed: Percent<10, 200>,
        invert: bool,
    }

    impl Default for Camera {
        fn default() -> Self {
            Self { speed: Percent::new(100), invert: false }
        }
    }

    fn camera(speed: i32, invert: bool) -> Settings {
        Settings { camera: Camera { speed: Percent::new(speed), invert } }
    }

    fn file_of(contents: impl AsRef<[u8]>) -> (tempfile::TempDir, std::path::PathBuf) {
        let folder = tempfile::tempdir().unwrap();
        let path = folder.path().join("settings.toml");
        fs::write(&path, contents).unwrap();
        (folder, path)
    }

    #[test]
    fn a_damaged_setting_is_named_and_falls_back_alone() {
        for damaged in ["speed = 999", "speed = \"fast\"", "speed = “50”", "speed = [50", "speed 50", "speeds = 50"]
        {
            let (_folder, path) = file_of(format!("[camera]\n{damaged}\ninvert = true\n"));
            let (preferences, problems) = Preferences::<Settings>::open(&path);
            assert_eq!(*preferences.get(), camera(100, true), "{damaged}");
            assert!(problems.len() == 1 && problems[0].contains("speed"), "{problems:?}");
        }
    }

    #[test]
    fn a_broken_heading_costs_only_what_is_under_it() {
        let (_folder, path) = file_of("[camera]\nspeed = 50\n[pad\nspeed = 20\ninvert = true\n");
        let (preferences, problems) = Preferences::<Settings>::open(&path);
        assert_eq!((preferences.get(), problems.len()), (&camera(50, false), 1));
    }

    #[test]
    fn a_change_is_stored_and_keeps_what_the_player_wrote() {
        let text = "\u{feff}# Mine\r\n[camera]\r\nspeed 50\r\ninvert = false # Too\r\n";
        let (_folder, path) = file_of(Vec::from_iter(text.encode_utf16().flat_map(u16::to_le_bytes)));
        Preferences::open(&path).0.set(camera(100, true));
        let (preferences, problems) = Preferences::<Settings>::open(&path);
        assert_eq!((preferences.get(), problems.len()), (&camera(100, true), 0));
        let stored = fs::read_to_string(&path).unwrap();
        assert!(["# Mine", "# speed 50", "true # Too"].iter().all(|kept| stored.contains(kept)), "{stored}");
    }

    #[test]
    fn a_newer_file_or_one_of_another_kind_is_left_as_it_is() {
        for contents in ["version = 2\n[camera]\nspeed = 50\n".to_owned(), "some words\n".repeat(1000)] {
            let (_folder, path) = file_of(&contents);
            let (mut preferences, problems) = Preferences::<Settings>::open(&path);
            assert_eq!((preferences.get(), problems.len()), (&camera(100, false), 1));
            preferences.set(camera(30, true));
            drop(preferences);
            assert_eq!(fs::read_to_string(&path).unwrap(), contents);
        }
    }
}
