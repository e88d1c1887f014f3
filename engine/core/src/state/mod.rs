//! State as it travels: whole numbers, each with the time at which its sender sampled it.

mod pool;
mod rows;

use std::sync::Arc;

use arrayvec::ArrayVec;
pub(crate) use pool::ZonePool;
pub(crate) use rows::{ACTION, AvatarRow, FACING, MOTION, POSE_FIELDS, PoseRow, START, X, Y, Z};
use serde::{Deserialize, Serialize};

use crate::ids::{ClaimNumber, Epoch};
use crate::seam::{Checkpoint, Grip, SpawnKey};
use crate::time::Stamp;
use crate::{ActorId, InstanceId, MAX_SEATS};

/// The most enemies in a zone, and the most projectiles.
pub(crate) const MAX_ACTORS: usize = 1024;
/// The most zones that one member has loaded.
pub(crate) const MAX_LOADED_ZONES: usize = 2;

/// Damage dealt, by seat.
pub(crate) type Tally = [u64; MAX_SEATS];

/// What one datagram says. A member sends what it owns, and the hub sends it the rest.
#[derive(Clone, Debug, Default, PartialEq)]
pub(crate) struct Snapshot {
    pub(crate) avatars: [Option<AvatarState>; MAX_SEATS],
    pub(crate) zones: ArrayVec<Arc<ZoneState>, MAX_LOADED_ZONES>,
}

#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub(crate) struct AvatarState {
    pub(crate) at: Stamp,
    pub(crate) instance: InstanceId,
    pub(crate) row: AvatarRow,
}

/// One whole tick of a zone.
#[derive(Clone, Debug, Default, PartialEq)]
pub(crate) struct ZoneState {
    pub(crate) at: Stamp,
    pub(crate) instance: InstanceId,
    pub(crate) epoch: Epoch,
    pub(crate) fighting: bool,
    pub(crate) grip: Grip,
    pub(crate) checkpoint: Checkpoint,
    /// How many of this owner's deeds it shows the result of.
    pub(crate) deeds: u32,
    /// By seat, the last claim that the HP here includes. There is no other confirmation.
    pub(crate) settled: [ClaimNumber; MAX_SEATS],
    /// In the order of their ids.
    pub(crate) enemies: Vec<EnemyState>,
    /// In the order of their ids.
    pub(crate) projectiles: Vec<ProjectileState>,
}

/// A pose, then the kind, then `N - 8` more fields.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
#[serde(bound(serialize = "[i32; N]: Serialize", deserialize = "[i32; N]: Deserialize<'de>"))]
pub(crate) struct ActorState<const N: usize> {
    pub(crate) id: ActorId,
    pub(crate) key: SpawnKey,
    pub(crate) row: [i32; N],
    /// By how many milliseconds its pose is older than its zone's tick. That is 0 but inside a channel that is congested.
    #[serde(skip)]
    pub(crate) behind: i32,
}

pub(crate) type EnemyState = ActorState<11>;
pub(crate) type ProjectileState = ActorState<8>;

impl<const N: usize> Default for ActorState<N> {
    fn default() -> Self {
        Self { id: ActorId::default(), key: SpawnKey::default(), row: [0; N], behind: 0 }
    }
}

impl ZoneState {
    pub(crate) fn is_thinned(&self) -> bool {
        self.enemies.iter().any(|enemy| enemy.behind != 0)
    }

    /// As `clone_from`, keeping its own lists' memory.
    pub(crate) fn assign(&mut self, other: &Self) {
        let (mut enemies, mut projectiles) = (std::mem::take(&mut self.enemies), std::mem::take(&mut self.projectiles));
        enemies.clone_from(&other.enemies);
        projectiles.clone_from(&other.projectiles);
        *self = Self { enemies, projectiles, ..*other };
    }
}

impl<const N: usize> ActorState<N> {
    /// When its pose was sampled, if its zone was at `tick`.
    pub(crate) fn sampled(&self, tick: Stamp) -> Stamp {
        Stamp(tick.0.wrapping_sub(self.behind))
    }

    /// As [`Self::find`], for a caller who asks in the order of the ids. It drops from `sorted` what it has passed.
    pub(crate) fn seek<'a>(sorted: &mut &'a [Self], id: ActorId) -> Option<&'a Self> {
        while sorted.first()?.id < id {
            *sorted = &sorted[1..];
        }
        sorted.first().filter(|actor| actor.id == id)
    }

    pub(crate) fn find(sorted: &[Self], id: ActorId) -> Option<&Self> {
        sorted.binary_search_by_key(&id, |actor| actor.id).ok().map(|index| &sorted[index])
    }
}

/// Equality but for the time of sampling.
pub(crate) trait Sampled {
    fn at(&self) -> Stamp;
    fn looks_like(&self, other: &Self) -> bool;
}

impl Sampled for AvatarState {
    fn at(&self) -> Stamp {
        self.at
    }

    fn looks_like(&self, other: &Self) -> bool {
        (self.instance, self.row) == (other.instance, other.row)
    }
}

impl Sampled for Arc<ZoneState> {
    fn at(&self) -> Stamp {
        self.at
    }

    fn looks_like(&self, other: &Self) -> bool {
        let head = |it: &ZoneState| (it.instance, it.epoch, it.fighting, it.grip, it.checkpoint, it.deeds, it.settled);
        head(self) == head(other) && self.enemies == other.enemies && self.projectiles == other.projectiles
    }
}

impl Snapshot {
    pub(crate) fn has_same_zones(&self, other: &Self) -> bool {
        self.zones.iter().map(|zone| zone.instance).eq(other.zones.iter().map(|zone| zone.instance))
    }

    pub(crate) fn actor_count(&self) -> usize {
        self.zones.iter().map(|zone| zone.enemies.len() + zone.projectiles.len()).sum()
    }

    pub(crate) fn looks_like(&self, other: &Self) -> bool {
        let avatars = self.avatars.iter().zip(&other.avatars).all(|pair| match pair {
            (Some(ours), Some(theirs)) => ours.looks_like(theirs),
            (ours, theirs) => ours.is_none() && theirs.is_none(),
        });
        avatars
            && self.zones.len() == other.zones.len()
            && self.zones.iter().zip(&other.zones).all(|(ours, theirs)| ours.looks_like(theirs))
    }
}
