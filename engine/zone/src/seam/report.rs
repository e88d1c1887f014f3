//! What a game shows of one zone.

use coop_ledger::Bounty;
use coop_wire::{ActorId, LoadId, ParticipantId};

use super::{AttackData, Attribute, Checkpoint, ClaimId, Enemy, Location, Projectile};
use crate::shared::Write;

/// What the game shows of one loaded zone. `Report::add_zone` makes one.
#[derive(Clone, Debug, Default)]
#[non_exhaustive]
pub struct ZoneReport {
    /// Which load of it this is.
    pub load: LoadId,
    /// Which place it is.
    pub location: Location,
    /// Every living enemy, whoever runs it. One that each game runs for itself is left out.
    /// When the owner stops listing one that has not died, it has left.
    pub enemies: Vec<Enemy>,
    /// For the owner: all that are in flight.
    pub projectiles: Vec<Projectile>,
    /// For the owner: what its successor would need to go on.
    pub checkpoint: Checkpoint,
    /// While this is false on the owner, those who are down get up.
    pub fighting: bool,
    /// Whether another game could take it over.
    pub grip: Grip,
    /// What happened since the last report, in order. `enemies` already shows the result.
    pub events: Vec<ZoneEvent>,
    pub(crate) writes: Vec<Write>,
}

impl ZoneReport {
    /// For the owner: sets an attribute of the zone. It stays until it is set again.
    pub fn set_attribute<T: Attribute>(&mut self, value: &T) {
        self.writes.push(Write::new(None, value));
    }

    /// For the owner: sets an attribute of a living enemy. It goes when the enemy does.
    pub fn set_enemy_attribute<T: Attribute>(&mut self, enemy: ActorId, value: &T) {
        self.writes.push(Write::new(Some(enemy), value));
    }

    /// An empty one, with the memory of this one's lists.
    #[doc(hidden)]
    pub fn recycled(self, load: LoadId, location: Location) -> Self {
        let Self { mut enemies, mut projectiles, mut events, mut writes, .. } = self;
        enemies.clear();
        projectiles.clear();
        events.clear();
        writes.clear();
        Self { load, location, enemies, projectiles, events, writes, ..Self::default() }
    }
}

/// What becomes of a zone's fight when its owner's game stops.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
#[non_exhaustive]
pub enum Grip {
    /// Another player takes it over.
    #[default]
    Loose,
    /// The same, but the owner's menu pauses everyone.
    PausesInMenus,
    /// It cannot be handed over. Everyone is paused, and if the owner does not come back it starts again.
    Pinned,
}

/// The local player's hit on an enemy.
#[derive(Clone, Copy, Debug, PartialEq, Eq, serde::Serialize, serde::Deserialize)]
#[non_exhaustive]
pub struct Hit {
    /// What was hit.
    pub enemy: ActorId,
    /// The HP that it should lose.
    pub damage: u32,
    /// What else the owner's game needs to land it.
    pub data: AttackData,
}

impl Hit {
    /// With no attack data.
    pub fn new(enemy: ActorId, damage: u32) -> Self {
        Self { enemy, damage, data: AttackData::default() }
    }
}

/// Something that happened in a zone.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub enum ZoneEvent {
    /// The local player landed a hit. Unless an owner's game has `applied` it, it comes back as a claim.
    Hit {
        /// What it did.
        hit: Hit,
        /// Its damage is already off the enemy's HP in this report.
        applied: bool,
    },
    /// The owner's game applied a claim, or found its enemy gone.
    Settled(ClaimId),
    /// In the owner's game, an enemy hit a puppet with an attack that the victim's game cannot see.
    HitPlayer {
        /// Whose puppet.
        victim: ParticipantId,
        /// Their game gets it among its wounds.
        damage: u32,
    },
    /// An enemy died. The owner's `bounty`, if any, is owed to everyone in the zone.
    Died {
        /// Which.
        enemy: ActorId,
        /// What its rewards are for. A mirror's is not read.
        bounty: Option<Bounty>,
    },
    /// The owner's game opened a chest that belongs to this instance, and to no story.
    ChestOpened {
        /// It pays once in an instance.
        chest: ActorId,
        /// What it holds, for everyone in the zone.
        bounty: Bounty,
    },
    /// The owner's game finished the zone's encounter.
    Cleared,
}
