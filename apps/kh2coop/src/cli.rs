//! The command line.

use std::path::PathBuf;

use arena_coop::Player;
use clap::error::ErrorKind;
use clap::{Args, CommandFactory, Parser, Subcommand};
use coop_client::{DataError, Network, Options, Relay};
use coop_party::Name;
use kh2_setup::Pc;

/// Online co-op: one player hosts, friends paste a code. With no command it opens the menu.
#[derive(Parser)]
#[command(name = "kh2coop", version, args_conflicts_with_subcommands = true)]
pub(crate) struct Cli {
    #[command(subcommand)]
    pub(crate) command: Option<Command>,
    #[command(flatten)]
    pub(crate) play: PlayArgs,
}

#[derive(Subcommand)]
pub(crate) enum Command {
    /// Play the arena with two bots, on this machine only
    Demo(Mode),
    /// Host a party in the arena and print its invite code
    Host {
        /// Start a separate party with a new code, which is your own from now on
        #[arg(long)]
        new: bool,
        #[command(flatten)]
        play: PlayArgs,
    },
    /// Join a friend's party, with a server's code open one there, or with a realm's log in
    Join {
        /// The invite code; it may be in pieces
        #[arg(required = true)]
        code: Vec<String>,
        /// Add this PC to your account in the realm, with the code from /link on your other PC
        #[arg(long, value_name = "LINK_CODE")]
        link: Option<String>,
        /// Get your account in the realm back. It asks for your recovery phrase
        #[arg(long, conflicts_with = "link")]
        recover: bool,
        #[command(flatten)]
        play: PlayArgs,
    },
    /// Watch a party in the arena, with no seat in it
    Watch {
        /// The party's invite code; it may be in pieces
        #[arg(required = true)]
        code: Vec<String>,
        #[command(flatten)]
        play: PlayArgs,
    },
    /// Put the last good backup in place of each damaged file in the data folder
    Repair(Folder),
    /// Check that Kingdom Hearts II and the network are ready for co-op, and say what to do if not
    Doctor {
        #[command(flatten)]
        folders: ModFolders,
        #[command(flatten)]
        data: Kh2Data,
        /// The mode to check, in place of the mod's setting: internet, lan or local
        #[arg(long, value_name = "MODE")]
        network: Option<Network>,
        /// The relay to check, in place of the mod's setting or the public ones
        #[arg(long, value_name = "URL")]
        relay: Option<Relay>,
        /// As one JSON object
        #[arg(long)]
        json: bool,
        /// In place of the checks, write to this new file where the mod's byte patterns match in the game's program
        #[arg(long, value_name = "FILE", conflicts_with_all = ["json", "network", "relay"])]
        survey: Option<PathBuf>,
    },
    /// Add the KH2 mod to the OpenKH Mod Manager, or update it
    Install {
        #[command(flatten)]
        folders: ModFolders,
        /// The mod's package, in place of kh2coop.zip beside this program
        #[arg(long, value_name = "FILE")]
        package: Option<PathBuf>,
    },
    /// Take the KH2 mod out of the OpenKH Mod Manager
    Uninstall(ModFolders),
    /// List, restore or look into KH2 saves
    #[command(subcommand)]
    Save(Save),
    /// Look into an OpenKH mod.yml
    #[command(subcommand)]
    Mods(Inspect),
}

impl Command {
    pub(crate) fn opens_sockets(&self) -> bool {
        matches!(self, Self::Demo(_) | Self::Host { .. } | Self::Join { .. } | Self::Watch { .. } | Self::Doctor { .. })
    }
}

#[derive(Subcommand)]
pub(crate) enum Inspect {
    /// Say what a file holds, without changing it
    Inspect {
        file: PathBuf,
        /// As one JSON object
        #[arg(long)]
        json: bool,
    },
}

#[derive(Subcommand)]
pub(crate) enum Save {
    /// List the backups and co-op copies
    List {
        #[command(flatten)]
        folders: SaveFolders,
        /// As one JSON object
        #[arg(long)]
        json: bool,
    },
    /// Make one from the list your solo save, which is backed up first
    Restore {
        id: String,
        #[command(flatten)]
        folders: SaveFolders,
    },
    /// Make your co-op save your solo save, which is backed up first
    Promote(SaveFolders),
    #[command(flatten)]
    Inspect(Inspect),
}

#[derive(Args)]
pub(crate) struct ModFolders {
    /// The game's folder, in place of the search
    #[arg(long, value_name = "DIR")]
    game: Option<PathBuf>,
    /// The OpenKH Mod Manager's folder, if Panacea's settings do not lead to it
    #[arg(long, value_name = "DIR")]
    manager: Option<PathBuf>,
}

impl ModFolders {
    pub(crate) fn pc(self) -> Pc {
        Pc { game: self.game, manager: self.manager, ..Pc::this() }
    }
}

#[derive(Args)]
pub(crate) struct SaveFolders {
    /// The game's folder, in place of the search
    #[arg(long, value_name = "DIR")]
    game: Option<PathBuf>,
    #[command(flatten)]
    data: Kh2Data,
}

impl SaveFolders {
    pub(crate) fn pc(self) -> Pc {
        self.data.of(Pc { game: self.game, ..Pc::this() })
    }
}

#[derive(Args)]
pub(crate) struct Kh2Data {
    /// Where the KH2 mod keeps its settings and backups, if not in the usual place
    #[arg(long, value_name = "DIR")]
    data_dir: Option<PathBuf>,
}

impl Kh2Data {
    pub(crate) fn of(self, pc: Pc) -> Pc {
        Pc { data: self.data_dir.or(pc.data), ..pc }
    }
}

#[derive(Args, Clone, Copy)]
pub(crate) struct Mode {
    /// No window. Console commands come from stdin, except in the demo
    #[arg(long)]
    pub(crate) headless: bool,
    /// A bot plays this character, and says yes to proposals
    #[arg(long)]
    pub(crate) bot: bool,
    /// Events on stdout, one JSON object a line
    #[arg(long)]
    pub(crate) json: bool,
    /// How fine the picture is
    #[arg(long, value_name = "PRESET", default_value = "auto")]
    pub(crate) graphics: arena_view::Graphics,
}

#[derive(Args)]
pub(crate) struct Folder {
    /// Where the key, config.toml, profile and logs are kept; made if missing
    #[arg(long, value_name = "DIR")]
    data_dir: Option<PathBuf>,
}

impl Folder {
    pub(crate) fn path(&self) -> Result<PathBuf, DataError> {
        self.data_dir.clone().map_or_else(Player::default_data_dir, Ok)
    }
}

#[derive(Args)]
pub(crate) struct PlayArgs {
    /// Display name for this run
    #[arg(long, value_parser = Name::new)]
    name: Option<Name>,
    #[command(flatten)]
    pub(crate) folder: Folder,
    /// internet; lan: direct addresses only; local: this machine only
    #[arg(long, value_name = "MODE", default_value = "internet")]
    network: Network,
    /// The relay to use instead of the public ones; allowed with lan too
    #[arg(long, value_name = "URL")]
    relay: Option<Relay>,
    #[command(flatten)]
    pub(crate) mode: Mode,
}

impl PlayArgs {
    pub(crate) fn options(&self) -> Options {
        check_relay(Some(self.network), self.relay.as_ref());
        let mut options = Options::new(self.network);
        options.name = self.name.as_ref().map(Name::to_string);
        options.relay = self.relay.clone();
        options
    }
}

/// Exits with a usage error if the two contradict each other.
pub(crate) fn check_relay(network: Option<Network>, relay: Option<&Relay>) {
    if network == Some(Network::Local) && relay.is_some() {
        let message = "--network local uses no relay; use --network lan with --relay";
        Cli::command().error(ErrorKind::ArgumentConflict, message).exit();
    }
}
