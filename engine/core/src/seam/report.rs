//! What a game shows.

use super::{AttackData, Avatar, Bounty, Checkpoint, Enemy, Loadout, Location, Projectile};
use crate::{ActorId, ClaimId, LoadId, RewardId, Seat};

#[derive(Clone, Debug, Default)]
pub struct Report {
    /// The local player, who stands in the first zone.
    pub avatar: Option<Avatar>,
    /// The zones that are loaded. None are during a load.
    pub zones: Vec<ZoneReport>,
    /// The game can take orders: it is in no load, menu or scene.
    pub safe: bool,
    /// The player holds the button that revives an ally.
    pub reviving: bool,
    pub loadout: Loadout,
    pub events: Vec<GameEvent>,
}

#[derive(Clone, Debug, Default)]
pub struct ZoneReport {
    pub load: LoadId,
    pub location: Location,
    /// Every living enemy, whoever runs it. One that each game runs for itself is left out.
    /// When the owner stops listing one that has not died, it has left.
    pub enemies: Vec<Enemy>,
    pub projectiles: Vec<Projectile>,
    pub checkpoint: Checkpoint,
    /// While this is false on the owner, those who are down get up.
    pub fighting: bool,
    /// What happened since the last report, in order. `enemies` already shows the result.
    pub events: Vec<ZoneEvent>,
}

/// The local player's hit on an enemy.
#[derive(Clone, Copy, Debug, PartialEq, Eq, serde::Serialize, serde::Deserialize)]
pub struct Hit {
    pub enemy: ActorId,
    pub damage: u32,
    pub data: AttackData,
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum ZoneEvent {
    /// The local player landed a hit. An owner's game that has applied it gives the HP it `dealt`;
    /// otherwise the hit becomes a claim.
    Hit { hit: Hit, dealt: Option<u32> },
    /// The owner's game applied a claim, or found its enemy gone and `dealt` nothing.
    Settled { claim: ClaimId, dealt: u32 },
    /// In the owner's game, an enemy hit a puppet with an attack that the victim's game cannot see.
    HitPlayer { victim: Seat, damage: u32 },
    /// An enemy died. The owner's `bounty`, if any, is owed to everyone in the zone.
    Died { enemy: ActorId, bounty: Option<Bounty> },
    /// The owner's game opened a chest.
    ChestOpened { chest: ActorId, bounty: Bounty },
    /// The owner's game finished the zone's encounter.
    Cleared,
}

#[derive(Clone, Debug, PartialEq)]
pub enum GameEvent {
    /// The player would like to take a door. The game waits for the order to travel.
    Door(Location),
    /// The leader's game has loaded this by itself. The party follows, into a new instance.
    Moved(Location),
    /// The player asks the party to play a run.
    Propose(Location),
    /// A reward is on disk. It is not `new` if it was there before this delivery.
    Stored { id: RewardId, new: bool },
    /// Something that the player should know.
    Notice(String),
}

impl Report {
    pub(crate) fn clear(&mut self) {
        (self.avatar, self.safe, self.reviving) = (None, false, false);
        self.zones.clear();
        self.events.clear();
    }
}
