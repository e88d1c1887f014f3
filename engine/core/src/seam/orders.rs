//! What a game should show.

use super::{Avatar, Checkpoint, Enemy, Hit, Loadout, Location, Projectile};
use crate::{ActorId, ClaimId, InstanceId, LoadId, Outcome, Reward, Scaling, Seat};

#[derive(Clone, Debug, Default)]
pub struct Orders {
    /// The player is in a party of their own that nobody can join.
    pub solo: bool,
    pub seat: Seat,
    /// The party follows this player's doors.
    pub leads: bool,
    /// Load this, even if it is loaded now. Given only after a report that was safe.
    pub travel: Option<Location>,
    /// Others are still loading: let nothing start.
    pub hold: bool,
    /// The player is down, and may get up.
    pub get_up: bool,
    /// The others who are bound for the same place, whether or not they have arrived.
    pub companions: Vec<Companion>,
    /// The players in the zones that are loaded.
    pub puppets: Vec<Puppet>,
    /// One for each zone of the report, in its order.
    pub zones: Vec<ZoneOrders>,
    /// Owed to this player, until the game reports them stored.
    pub rewards: Vec<Reward>,
}

#[derive(Clone, Copy, Debug)]
pub struct Companion {
    pub seat: Seat,
    pub loadout: Loadout,
}

#[derive(Clone, Copy, Debug)]
pub struct Puppet {
    pub seat: Seat,
    pub avatar: Avatar,
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum Role {
    /// The party is not in this zone, or no longer: run no enemies, and expect to travel.
    #[default]
    Idle,
    /// Run the enemies and the script. Number what appears from `first_id` up.
    Owner { first_id: ActorId },
    /// Run no enemies; show the owner's.
    Mirror,
}

/// Another player's hit, for the owner to apply once.
#[derive(Clone, Copy, Debug, PartialEq, Eq, serde::Serialize, serde::Deserialize)]
pub struct Claim {
    pub id: ClaimId,
    pub hit: Hit,
}

#[derive(Clone, Debug, Default)]
pub struct ZoneOrders {
    pub load: LoadId,
    /// When this changes under one load, the enemies of the old instance mean nothing any more.
    pub instance: Option<InstanceId>,
    pub role: Role,
    pub scaling: Scaling,
    pub outcome: Option<Outcome>,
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
}
