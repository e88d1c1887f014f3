//! `server.toml`, of a party server or a realm alike. The command line goes before it.

use std::net::SocketAddr;
use std::num::NonZeroU16;
use std::path::Path;

use coop_disk::{DiskError, SettingsFile};
use coop_net::Network;
use coop_party::{ChatLine, is_blank};
use serde::de::Error;
use serde::{Deserialize, Deserializer};

use crate::cli::NetArgs;

const FILE: SettingsFile = SettingsFile { version: 1, template: include_str!("../server.toml") };

/// An unknown key is an error, as a slip in `invite_only` would leave a realm open.
#[derive(Deserialize)]
#[serde(default, deny_unknown_fields)]
pub(crate) struct Settings {
    /// It has been checked by now.
    #[serde(rename = "version")]
    _version: Option<i64>,
    #[serde(deserialize_with = "line_or_nothing")]
    pub(crate) welcome: Option<ChatLine>,
    #[serde(deserialize_with = "network")]
    pub(crate) network: Network,
    pub(crate) port: Option<u16>,
    pub(crate) admin: Option<SocketAddr>,
    pub(crate) max_parties: NonZeroU16,
    pub(crate) max_players: NonZeroU16,
    pub(crate) invite_only: bool,
}

impl Default for Settings {
    fn default() -> Self {
        Self {
            _version: None,
            welcome: None,
            network: Network::default(),
            port: None,
            admin: None,
            max_parties: NonZeroU16::new(256).expect("it is not 0"),
            max_players: NonZeroU16::new(1000).expect("it is not 0"),
            invite_only: false,
        }
    }
}

impl Settings {
    pub(crate) fn load(folder: &Path, args: &NetArgs) -> Result<Self, DiskError> {
        let file: Self = FILE.load(&folder.join("server.toml"), |_, warning| tracing::warn!("{warning}"))?;
        Ok(Self {
            network: args.network.unwrap_or(file.network),
            port: args.port.or(file.port),
            admin: args.admin.or(file.admin),
            ..file
        })
    }
}

fn line_or_nothing<'de, D: Deserializer<'de>>(deserializer: D) -> Result<Option<ChatLine>, D::Error> {
    let text = String::deserialize(deserializer)?;
    (!is_blank(&text)).then(|| ChatLine::new(&text)).transpose().map_err(Error::custom)
}

fn network<'de, D: Deserializer<'de>>(deserializer: D) -> Result<Network, D::Error> {
    String::deserialize(deserializer)?.parse().map_err(Error::custom)
}

#[cfg(test)]
mod tests {
    use std::fs;

    use clap::Parser;

    use super::*;
    use crate::cli::Cli;

    fn load(file: Option<&[u8]>, arguments: &[&str]) -> Result<Settings, String> {
        let folder = tempfile::tempdir().unwrap();
        if let Some(bytes) = file {
            fs::write(folder.path().join("server.toml"), bytes).unwrap();
        }
        let cli = Cli::parse_from([&["kh2coop-server"], arguments].concat());
        Settings::load(folder.path(), &cli.serve.net).map_err(|error| error.to_string())
    }

    #[test]
    fn the_template_has_the_defaults_and_the_command_line_goes_before_the_file() {
        let first = load(None, &[]).unwrap();
        let limits = [first.max_parties, first.max_players].map(NonZeroU16::get);
        assert_eq!((first.welcome, first.network, first.port, limits), (None, Network::Internet, None, [256, 1000]));

        let sample = fs::read(concat!(env!("CARGO_MANIFEST_DIR"), "/../../fixtures/2/server/server.toml")).unwrap();
        let stored = load(Some(&sample), &["--port", "7"]).unwrap();
        assert_eq!((stored.network, stored.port, stored.invite_only), (Network::Local, Some(7), true));
        assert_eq!(stored.welcome.unwrap().as_str(), "Добро пожаловать");
    }

    #[test]
    fn a_file_from_notepad_is_read_and_a_wrong_value_names_its_line() {
        let utf16 = Vec::from_iter("\u{feff}welcome = \"Привет\"\r\n".encode_utf16().flat_map(u16::to_le_bytes));
        assert_eq!(load(Some(&utf16), &[]).unwrap().welcome.unwrap().as_str(), "Привет");
        for line in
            ["max_players = 0", "network = \"moon\"", "port = 70000", &format!("welcome = \"{}\"", "a".repeat(281))]
        {
            let error = load(Some(format!("# mine\n{line}").as_bytes()), &[]).err().unwrap();
            assert!(error.contains("server.toml, line 2"), "{error}");
        }
    }
}
