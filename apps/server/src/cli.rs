//! The command line.

use std::net::SocketAddr;
use std::path::PathBuf;

use clap::{Args, Parser, Subcommand};
use coop_disk::DiskError;
use coop_net::Network;
use serde::{Deserialize, Serialize};

use crate::relay::RelayArgs;

/// A dedicated server for kh2coop. With no command it serves; the commands talk to one that is running.
#[derive(Parser)]
#[command(name = "kh2coop-server", version)]
pub(crate) struct Cli {
    #[command(subcommand)]
    pub(crate) command: Option<Command>,
    /// Where its key and its parties are kept; made if missing
    #[arg(long, value_name = "DIR", global = true)]
    data_dir: Option<PathBuf>,
    /// Events and answers on stdout as JSON, one object a line
    #[arg(long, global = true)]
    pub(crate) json: bool,
    #[command(flatten)]
    pub(crate) serve: ServeArgs,
}

impl Cli {
    pub(crate) fn folder(&self) -> Result<PathBuf, DiskError> {
        let name = if matches!(self.command, Some(Command::Realm(_))) { "realm" } else { "server" };
        self.data_dir.clone().map_or_else(|| coop_disk::default_folder(name), Ok)
    }
}

#[derive(Args)]
pub(crate) struct NetArgs {
    /// internet; lan: direct addresses only; local: this machine only
    #[arg(long, value_name = "MODE", default_value = "internet")]
    pub(crate) network: Network,
    /// The UDP port for players. By default the last one used, or at first any
    #[arg(long, value_name = "PORT")]
    pub(crate) port: Option<u16>,
    #[command(flatten)]
    pub(crate) relay: RelayArgs,
}

#[derive(Args)]
pub(crate) struct ServeArgs {
    #[command(flatten)]
    pub(crate) net: NetArgs,
    /// Where the status page and the commands are served. By default on loopback, at the last port used
    #[arg(long, value_name = "ADDRESS:PORT")]
    pub(crate) admin: Option<SocketAddr>,
    #[arg(long, value_name = "COUNT", default_value_t = 256, value_parser = clap::value_parser!(u16).range(1..))]
    pub(crate) max_parties: u16,
}

#[derive(Subcommand)]
pub(crate) enum Command {
    #[command(flatten)]
    Admin(AdminCommand),
    #[command(flatten)]
    Copies(CopyCommand),
    /// Run a public realm of the arena, where strangers keep characters and meet
    Realm(RealmArgs),
}

#[derive(Args)]
pub(crate) struct RealmArgs {
    #[command(subcommand)]
    pub(crate) command: Option<RealmCommand>,
    #[command(flatten)]
    pub(crate) net: NetArgs,
    #[arg(long, value_name = "COUNT", default_value_t = 1000, value_parser = clap::value_parser!(u16).range(1..))]
    pub(crate) max_players: u16,
}

#[derive(Subcommand)]
pub(crate) enum RealmCommand {
    /// Print the code that the realm gave at its last start
    Code,
    /// Let a player mute, kick, ban and read reports
    Moderator {
        name: String,
        /// Take that back
        #[arg(long)]
        remove: bool,
    },
    #[command(flatten)]
    Copies(CopyCommand),
}

#[derive(Subcommand)]
pub(crate) enum CopyCommand {
    /// Write all that is stored to a new file. The server may be running
    Backup { file: PathBuf },
    /// Go back to a backup. The server must be stopped, and what it has now is kept aside
    Restore { file: PathBuf },
}

#[derive(Subcommand)]
pub(crate) enum AdminCommand {
    /// List the parties, their players and all bans
    List,
    /// Print the address of the status page, with its token
    Page,
    /// Exit with 0 if the server is serving
    Health,
    #[command(flatten)]
    Order(Order),
}

#[derive(Subcommand, Debug, Serialize, Deserialize)]
#[serde(tag = "order", rename_all = "snake_case")]
pub(crate) enum Order {
    /// Remove a player, by name or by the first 8 digits of their key
    Kick { player: String },
    /// Remove a player and keep their key out of every party
    Ban { player: String },
    /// Let a banned key in again, whoever banned it
    Unban { key: String },
    /// Replace a party's code, and print the new one
    Newcode { party: String },
    /// Make a player the founder of a party
    Founder { party: String, player: String },
    /// End a party for good
    Close { party: String },
    /// Have a party's games load their zones again
    Resync { party: String },
}
