//! What a game should show in one zone.

use coop_wire::{ActorId, ClaimNumber, InstanceId, LoadId, ParticipantId};
use serde::{Deserialize, Serialize};

use super::{Attribute, Checkpoint, Enemy, Hit, Projectile, Scaling};
use crate::Attributes;

/// How a zone's fight ended. It is final.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[non_exhaustive]
pub enum Outcome {
    /// The players won.
    Cleared,
    /// All of them were down.
    Wiped,
}

/// Names one hit on an enemy.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct ClaimId {
    /// Who landed it.
    pub attacker: ParticipantId,
    pub(crate) number: ClaimNumber,
}

/// What this game does with a zone's enemies. Treat one that you do not know as `Idle`.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
#[non_exhaustive]
pub enum Role {
    /// The others are not in this zone, or no longer: run no enemies, and expect to travel.
    #[default]
    Idle,
    /// Run the enemies and the script. Number what appears from `first_id` up. A game that was a mirror goes on from the
    /// enemies that it shows, under their ids, and from the last checkpoint.
    Owner {
        /// No other owner of this instance uses the two million ids from here on.
        first_id: ActorId,
    },
    /// Run no enemies; show the owner's. A game that was the owner keeps its enemies, under their ids.
    Mirror,
}

/// A hit for the owner to apply once: another player's, or one of its own that it has not applied yet.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[non_exhaustive]
pub struct Claim {
    /// For [`ZoneEvent::Settled`](super::ZoneEvent::Settled).
    pub id: ClaimId,
    /// As the attacker's game reported it.
    pub hit: Hit,
}

/// What the game should do in one loaded zone.
#[derive(Clone, Debug, Default)]
#[non_exhaustive]
pub struct ZoneOrders {
    /// The load that these are for.
    pub load: LoadId,
    /// `None` until one has been issued. When it changes under one load, the enemies of the old instance mean nothing any more.
    pub instance: Option<InstanceId>,
    /// Whether to run its enemies.
    pub role: Role,
    /// Whose game runs them, or is about to. A game can tell by it whose signals speak for the zone.
    pub owner: Option<ParticipantId>,
    /// For the players who are in it.
    pub scaling: Scaling,
    /// How its fight ended, if it has.
    pub outcome: Option<Outcome>,
    /// For a mirror: the owner has stopped. The player has no controls and cannot be hurt, and their hits do not count.
    pub paused: bool,
    /// For a mirror: the living enemies, to create or to pose. HP has this player's unconfirmed
    /// hits taken off, and is never 0.
    pub enemies: Vec<Enemy>,
    /// For a mirror.
    pub projectiles: Vec<Projectile>,
    /// For a mirror: enemies to kill through the game's own death path, then to report as dead. One
    /// may have lived too briefly to be created here.
    pub deaths: Vec<Enemy>,
    /// For a mirror: enemies to take away, with no death and no reward.
    pub removals: Vec<ActorId>,
    /// For a mirror: the owner's checkpoint, once it is known.
    pub checkpoint: Option<Checkpoint>,
    /// For a mirror: damage that the owner's game decided on this player. Unlike the rest, each is given once.
    pub wounds: Vec<u32>,
    /// For the owner: claims to apply in order, then to report as settled.
    pub claims: Vec<Claim>,
    pub(crate) attributes: Attributes,
}

impl ZoneOrders {
    /// For a load that is in no instance, or in one that has ended.
    #[doc(hidden)]
    pub fn idle(load: LoadId, instance: Option<InstanceId>) -> Self {
        Self { load, instance, ..Self::default() }
    }

    /// The zone's attribute of this type, as its owners have set it.
    pub fn attribute<T: Attribute>(&self) -> Option<T> {
        self.attributes.get(None)
    }

    /// The same of an enemy.
    pub fn enemy_attribute<T: Attribute>(&self, enemy: ActorId) -> Option<T> {
        self.attributes.get(Some(enemy))
    }

    /// Empties all that is ordered anew in each frame, and keeps the lists' memory.
    pub(crate) fn clear(&mut self) {
        self.enemies.clear();
        self.projectiles.clear();
        self.deaths.clear();
        self.removals.clear();
        self.claims.clear();
        self.wounds.clear();
        self.checkpoint = None;
        self.paused = false;
    }
}
