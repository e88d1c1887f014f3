//! `config.toml`, the one file that players edit.

use std::path::{Path, PathBuf};

use coop_net::{Relay, RelayUrlError};
use coop_party::{Name, Rules, TextError, Travel};
use serde::Deserialize;
use serde::de::DeserializeOwned;

use coop_disk::{DiskError, SettingsFile, write_private};

const SETTINGS: SettingsFile = SettingsFile { version: 2, template: TEMPLATE };
const TEMPLATE: &str = r#"# Of this file's format. Leave it as it is.
version = 2

# What your friends see.
name = "Player"
# The URL of a relay to use instead of the public ones, as kh2coop-server prints it.
relay = ""

# These apply to the parties that you host.
[rules]
# "together", behind the leader, or "free".
travel = "together"
# From 1 to 10000, on top of the scaling for the party's size.
enemy_health_percent = 100
boss_health_percent = 100
"#;

#[derive(Default, Deserialize)]
#[serde(default)]
struct File<G: Default> {
    /// It has been checked by now.
    #[serde(rename = "version")]
    _version: Option<i64>,
    name: Option<NameSetting>,
    relay: RelaySetting,
    rules: RulesTable,
    game: G,
}

/// Takes any table, and warns of none of its keys.
type Ignored = serde_json::Map<String, serde_json::Value>;

#[derive(Default, Deserialize)]
#[serde(default)]
struct RulesTable {
    travel: Travel,
    enemy_health_percent: Option<Percent>,
    boss_health_percent: Option<Percent>,
}

#[derive(Deserialize)]
#[serde(try_from = "String")]
struct NameSetting(Name);

#[derive(Debug, thiserror::Error)]
#[error("{0} (that is the name)")]
struct BadName(TextError);

impl TryFrom<String> for NameSetting {
    type Error = BadName;

    fn try_from(name: String) -> Result<Self, BadName> {
        Name::new(&name).map(Self).map_err(BadName)
    }
}

#[derive(Default, Deserialize)]
#[serde(try_from = "String")]
struct RelaySetting(Option<Relay>);

impl TryFrom<String> for RelaySetting {
    type Error = RelayUrlError;

    fn try_from(url: String) -> Result<Self, RelayUrlError> {
        (!url.trim().is_empty()).then(|| url.parse()).transpose().map(Self)
    }
}

#[derive(Deserialize)]
#[serde(try_from = "i64")]
struct Percent(u16);

impl TryFrom<i64> for Percent {
    type Error = &'static str;

    fn try_from(value: i64) -> Result<Self, Self::Error> {
        u16::try_from(value)
            .ok()
            .filter(|it| (1..=10_000).contains(it))
            .map(Self)
            .ok_or("a percentage must be from 1 to 10000")
    }
}

#[derive(Clone, Debug, PartialEq)]
pub(crate) struct Config {
    pub(crate) name: Name,
    pub(crate) relay: Option<Relay>,
    pub(crate) rules: Rules,
    /// One for each key that means nothing to this version.
    pub(crate) warnings: Vec<String>,
    /// The same for the `[game]` table.
    pub(crate) game_warnings: Vec<String>,
}

impl Config {
    pub(crate) fn path(folder: &Path) -> PathBuf {
        folder.join("config.toml")
    }

    /// Writes the defaults if there is no file yet.
    pub(crate) fn load(path: &Path) -> Result<Self, DiskError> {
        Ok(Self::load_with::<Ignored>(path)?.0)
    }

    /// Also reads the `[game]` table, which belongs to the game's adapter.
    pub(crate) fn load_with<G: Default + DeserializeOwned>(path: &Path) -> Result<(Self, G), DiskError> {
        let mut warnings = Vec::new();
        let mut game_warnings = Vec::new();
        let file: File<G> = SETTINGS.load(path, |key, warning| {
            let list = if key.starts_with("game.") { &mut game_warnings } else { &mut warnings };
            list.push(warning);
        })?;
        let RulesTable { travel, enemy_health_percent, boss_health_percent } = file.rules;
        let percent = |value: Option<Percent>| value.map_or(100, |it| it.0);
        let config = Self {
            name: file.name.map_or_else(|| Name::shortened("Player"), |name| name.0),
            relay: file.relay.0,
            rules: Rules {
                travel,
                enemy_health_percent: percent(enemy_health_percent),
                boss_health_percent: percent(boss_health_percent),
            },
            warnings,
            game_warnings,
        };
        Ok((config, file.game))
    }

    /// Writes the defaults, and then `game_table`, if there is no file yet.
    pub(crate) fn create(path: &Path, game_table: &str) -> Result<(), DiskError> {
        if path.exists() { Ok(()) } else { write_private(path, format!("{TEMPLATE}\n[game]\n{game_table}").as_bytes()) }
    }

    /// Changes the name and nothing else, comments included.
    pub(crate) fn store_name(path: &Path, name: &Name) -> Result<(), DiskError> {
        let mut document = SETTINGS.document(path)?;
        let mut value = toml_edit::Value::from(name.as_str());
        if let Some(old) = document.get("name").and_then(|item| item.as_value()) {
            *value.decor_mut() = old.decor().clone();
        }
        document["name"] = value.into();
        write_private(path, document.to_string().as_bytes())
    }
}

#[cfg(test)]
mod tests {
    use std::fs;

    use super::*;

    const TEXT: &str = "# mine\nname = \"Даша\" # me\n[rules]\nboss_health_percent = 250\ntravel = \"free\"\n";

    fn load(bytes: &[u8]) -> Result<Config, String> {
        let folder = tempfile::tempdir().unwrap();
        let path = Config::path(folder.path());
        fs::write(&path, bytes).unwrap();
        let loaded = Config::load(&path).map_err(|error| error.to_string());
        assert_eq!(fs::read(&path).unwrap(), bytes, "loading must leave the file alone");
        loaded
    }

    #[test]
    fn every_way_of_saving_gives_the_same_values() {
        let rules = Rules { travel: Travel::Free, enemy_health_percent: 100, boss_health_percent: 250 };
        let expected = Config {
            name: Name::new("Даша").unwrap(),
            relay: None,
            rules,
            warnings: Vec::new(),
            game_warnings: Vec::new(),
        };
        for text in [TEXT.into(), TEXT.replace('\n', "\r\n"), TEXT.replace('\n', "\r")] {
            for text in [format!("\u{feff}{text}"), text] {
                let utf16 = |bytes: fn(u16) -> [u8; 2]| text.encode_utf16().flat_map(bytes).collect::<Vec<_>>();
                for bytes in [text.as_bytes().to_vec(), utf16(u16::to_le_bytes), utf16(u16::to_be_bytes)] {
                    assert_eq!(load(&bytes), Ok(expected.clone()));
                }
            }
        }
    }

    #[test]
    fn a_mistake_is_reported_with_its_line() {
        for (bytes, expected) in [
            (&b"name = \"Ash\"\r\n[rules\r\n"[..], "line 2"),
            (b"\n\n[rules]\nenemy_health_percent = 0\n", "line 4: a percentage must be from 1 to 10000"),
            (b"\nrelay = \"relay.example\"\n", "line 2: give a URL that starts with https://"),
            (b"[rules]\ntravel = \"apart\"\n", "line 2"),
            (b"\nname = \"Zo\xEB\"\n", "line 2: this is neither UTF-8 nor UTF-16"),
            ("name = “Ash”".as_bytes(), "straight quotes"),
            (b"version = 3\nname = [\"Ash\"]\n", "written by a newer kh2coop"),
            (&[b'#'; 70_000], "larger than 64 KiB"),
        ] {
            let message = load(bytes).unwrap_err();
            assert!(message.contains(expected), "{message}");
        }
    }

    #[test]
    fn a_misspelt_key_is_pointed_out() {
        assert!(load(b"[rules]\nenemy_helth_percent = 50").unwrap().warnings[0].contains("rules.enemy_helth_percent"));
    }

    #[test]
    fn a_new_name_keeps_the_rest_and_stays_text() {
        let folder = tempfile::tempdir().unwrap();
        let path = Config::path(folder.path());
        fs::write(&path, TEXT).unwrap();
        Config::store_name(&path, &Name::new("Ash").unwrap()).unwrap();
        assert_eq!(fs::read_to_string(&path).unwrap(), TEXT.replace("Даша", "Ash"));
        let awkward = Name::new("a\"'\\ [rules]").unwrap();
        Config::store_name(&path, &awkward).unwrap();
        assert_eq!(Config::load(&path).unwrap().name, awkward);
    }
}
