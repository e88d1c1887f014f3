//! What a game should show.

use glam::Vec3;

use super::{Avatar, Checkpoint, ChestId, Enemy, Fee, Hit, Loadout, Location, Projectile, SceneId, Story};
use crate::{ActorId, ClaimId, InstanceId, LoadId, Outcome, Reward, Scaling, Seat, Travel};

/// What the game should show. Each order stands until a [`Report`](super::Report) shows that it was carried out.
#[derive(Clone, Debug, Default)]
#[non_exhaustive]
pub struct Orders {
    /// The player is in a party of their own that nobody can join.
    pub solo: bool,
    /// This player's; for a spectator, that of the player to follow.
    pub seat: Seat,
    /// The player has no body, and all who are here are puppets.
    pub spectates: bool,
    /// This player's cutscenes are the party's, and so are their doors while it travels together.
    pub leads: bool,
    /// The story is this player's own.
    pub founder: bool,
    /// How the party moves between zones.
    pub travel: Travel,
    /// Load this, even if it is loaded now. Given only after a report that was safe.
    pub go_to: Option<Location>,
    /// Others are still loading: let nothing start.
    pub hold: bool,
    /// Put the player here, in the zone where they stand.
    pub recall: Option<Vec3>,
    /// For anyone but the founder: the story, never to be saved. Its flags are for the next zone boundary.
    pub story: Option<Story>,
    /// The chests that anyone has opened since the founder loaded their save, which `story` may not show yet.
    pub chests: Vec<ChestId>,
    /// While there is one, the player has no controls and cannot be hurt.
    pub scene: Option<SceneOrders>,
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
    /// This player's run is agreed on, and starts once the game reports this held. It is asked for until the run ends.
    pub fee: Option<Fee>,
    /// The fees of this player's runs that have been played, each with its price as the bounty, until reported stored.
    pub bills: Vec<Reward>,
    /// This player is the town's one editor. When that ends, what they have not handed in is dropped.
    pub editing: bool,
    /// For the founder: an editor's town, to take on or turn down whole, and then to report as judged.
    pub layout: Option<Layout>,
}

/// A town that an editor has handed in.
#[derive(Clone, Debug, PartialEq, Eq, serde::Serialize, serde::Deserialize)]
#[non_exhaustive]
pub struct Layout {
    /// For [`GameEvent::Judged`](super::GameEvent::Judged).
    pub serial: u32,
    /// As the editor's game gave them.
    pub bytes: Vec<u8>,
}

/// The leader's cutscene.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct SceneOrders {
    /// As the leader's game reported it.
    pub id: SceneId,
    /// It plays in the zone where this player stands. A game that cannot show it only waits.
    pub here: bool,
    /// Most of the party want to skip it.
    pub skip: bool,
}

/// Another player who is bound for the same place, so that a load can make room for them.
#[derive(Clone, Copy, Debug)]
#[non_exhaustive]
pub struct Companion {
    /// Who it is.
    pub seat: Seat,
    /// What they bring.
    pub loadout: Loadout,
}

/// Another player's body, to be shown as it is.
#[derive(Clone, Copy, Debug)]
#[non_exhaustive]
pub struct Puppet {
    /// Whose it is.
    pub seat: Seat,
    /// Smoothed for this frame.
    pub avatar: Avatar,
}

/// What this game does with a zone's enemies. Treat one that you do not know as `Idle`.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
#[non_exhaustive]
pub enum Role {
    /// The party is not in this zone, or no longer: run no enemies, and expect to travel.
    #[default]
    Idle,
    /// Run the enemies and the script. Number what appears from `first_id` up. A game that was a mirror goes on from the
    /// enemies that it shows, under their ids, and from the last checkpoint.
    Owner {
        /// No other owner of this instance uses the three million ids from here on.
        first_id: ActorId,
    },
    /// Run no enemies; show the owner's. A game that was the owner keeps its enemies, under their ids.
    Mirror,
}

/// A hit for the owner to apply once: another player's, or one of its own that it has not applied yet.
#[derive(Clone, Copy, Debug, PartialEq, Eq, serde::Serialize, serde::Deserialize)]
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
    /// `None` until the hub has issued one. When it changes under one load, the enemies of the old instance mean nothing any more.
    pub instance: Option<InstanceId>,
    /// Whether to run its enemies.
    pub role: Role,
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
}
