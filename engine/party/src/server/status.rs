//! What an operator sees of a server's parties.

use coop_wire::PlayerKey;
use serde::{Deserialize, Serialize};

use crate::seam::Phase;

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct PartyStatus {
    pub id: String,
    /// `None` until someone has joined it.
    pub game: Option<String>,
    pub phase: Phase,
    pub locked: bool,
    /// `None` until someone has joined it.
    pub founder: Option<PlayerKey>,
    /// The players whom the party's leader has banned.
    pub banned: Vec<BanStatus>,
    pub players: Vec<PlayerStatus>,
    pub spectators: Vec<PlayerKey>,
    pub rewards_owed: usize,
    /// Bytes since the server started, without the transport's overhead.
    pub bytes_in: u64,
    pub bytes_out: u64,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct PlayerStatus {
    pub name: String,
    pub key: PlayerKey,
    pub leads: bool,
    /// False while their seat is held.
    pub connected: bool,
    pub ping_ms: u16,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct BanStatus {
    pub name: String,
    pub key: PlayerKey,
}
