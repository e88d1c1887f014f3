//! The command line.

use std::net::SocketAddr;
use std::num::NonZeroU16;
use std::path::PathBuf;

use clap::{Args, Parser, Subcommand, ValueEnum};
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
    /// internet, the default; lan: direct addresses only; local: this machine only
    #[arg(long, value_name = "MODE")]
    pub(crate) network: Option<Network>,
    /// The UDP port for players. By default the last one used, or at first any
    #[arg(long, value_name = "PORT")]
    pub(crate) port: Option<u16>,
    /// Where the status page and the commands are served. By default on loopback, at the last port used
    #[arg(long, value_name = "ADDRESS:PORT")]
    pub(crate) admin: Option<SocketAddr>,
    #[command(flatten)]
    pub(crate) relay: RelayArgs,
}

#[derive(Args)]
pub(crate) struct ServeArgs {
    #[command(flatten)]
    pub(crate) net: NetArgs,
    /// 256 by default
    #[arg(long, value_name = "COUNT")]
    pub(crate) max_parties: Option<NonZeroU16>,
}

#[derive(Subcommand)]
pub(crate) enum Command {
    #[command(flatten)]
    Admin(AdminCommand),
    #[command(flatten)]
    Order(Order),
    #[command(flatten)]
    Copies(CopyCommand),
    /// Run a public realm, where strangers keep characters, meet and set out
    Realm(Box<RealmArgs>),
}

#[derive(Args)]
pub(crate) struct RealmArgs {
    #[command(subcommand)]
    pub(crate) command: Option<RealmCommand>,
    /// By default the one that it has served before, or else KH2 if a save is imported, or else the arena
    #[arg(long)]
    pub(crate) game: Option<GameName>,
    #[command(flatten)]
    pub(crate) net: NetArgs,
    /// 1000 by default
    #[arg(long, value_name = "COUNT")]
    pub(crate) max_players: Option<NonZeroU16>,
    /// Keep the realm in PostgreSQL, as postgres://USER@HOST/DATABASE. The data folder remembers it
    #[arg(long, value_name = "URL", global = true)]
    pub(crate) database: Option<String>,
    /// Its first line is that database's password. By default PGPASSWORD or .pgpass has it
    #[arg(long, value_name = "FILE", global = true)]
    pub(crate) password_file: Option<PathBuf>,
}

#[derive(Clone, Copy, PartialEq, ValueEnum)]
pub(crate) enum GameName {
    Arena,
    Kh2,
}

#[derive(Subcommand)]
pub(crate) enum RealmCommand {
    /// Set a KH2 realm's story from a save. It counts from the next start
    Import {
        save: PathBuf,
        /// As the game's menu shows it. It is needed if the file has several saves
        #[arg(long, value_name = "N")]
        slot: Option<u8>,
        /// The Mod Manager's build whose mods all players must have. By default ours alone
        #[arg(long, value_name = "DIR")]
        mods: Option<PathBuf>,
    },
    /// Move this folder's realm to the empty database that --database names. The realm must be stopped
    Move,
    /// Pass this node's players on to the other nodes, and stop it when its last run has ended
    Drain,
    /// Print the realm's code
    Code,
    /// Replace the code. Those who have accounts still get in
    Newcode,
    /// Print an invitation, which makes one account
    Invite,
    /// Let a player mute, kick, ban and read reports
    Moderator {
        name: String,
        /// Take that back
        #[arg(long)]
        remove: bool,
    },
    /// Mute a player for a time such as 30m, 12h, 7d or forever
    Mute { name: String, time: String, reason: String },
    /// Ban a player for such a time
    Ban { name: String, time: String, reason: String },
    /// Put a player out. They can come back
    Kick { name: String, reason: String },
    /// End a player's mute and ban
    Pardon { name: String },
    /// List the oldest open reports
    Reports,
    /// Close a report
    Close { report: u32 },
    #[command(flatten)]
    Admin(AdminCommand),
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
    /// List who is playing
    List,
    /// Print the address of the status page, with its token
    Page,
    /// Exit with 0 if the server is serving
    Health,
    /// Show a line to everyone who is playing
    Announce { text: String },
    /// Warn everyone, and stop after a while
    Stop {
        /// How long until then
        #[arg(long, default_value_t = 60)]
        seconds: u16,
        /// It is added to each warning
        reason: Option<String>,
    },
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
    /// Print the first party's code, and the one that opens a party of one's own
    Code,
    /// Replace a party's code, or with no party the one that opens parties, and print the new one
    Newcode { party: Option<String> },
    /// Make a player the founder of a party
    Founder { party: String, player: String },
    /// End a party for good
    Close { party: String },
    /// Have a party's games load their zones again
    Resync { party: String },

    #[command(skip)]
    Announce { text: String },
    #[command(skip)]
    Stop { seconds: u16, reason: Option<String> },
    #[command(skip)]
    Drain,
    /// For a realm: a moderator's command, without its slash.
    #[command(skip)]
    Moderate { word: String, rest: String },
}
