//! State as it travels: rows of whole numbers, each with the time at which its sender sampled it.

mod pool;
mod pose;

use std::sync::Arc;

use arrayvec::ArrayVec;
pub use pool::ZonePool;
pub use pose::{ACTION, FACING, MOTION, POSE_FIELDS, PoseRow, REACH, START, X, Y, Z, vector_from};
use serde::{Deserialize, Serialize};
use smallvec::SmallVec;

use crate::participants::FEW;
use crate::{ActorId, Blob, ClaimNumber, Epoch, InstanceId, ParticipantId, PerParticipant, Stamp};

/// The most enemies in a zone, and the most projectiles.
pub const MAX_ACTORS: usize = 1024;
/// The most zones that one game has loaded.
pub const MAX_LOADED_ZONES: usize = 2;

pub type AvatarRow = [i32; 24];
pub type EnemyState = ActorState<11>;
pub type ProjectileState = ActorState<8>;

/// What one tick says on one link.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Snapshot {
    /// In the order of their participants.
    pub avatars: SmallVec<[AvatarState; FEW]>,
    /// To fit a budget, some avatars are left out or are old. So one that is missing has not left.
    pub is_partial: bool,
    pub zones: ArrayVec<Arc<ZoneState>, MAX_LOADED_ZONES>,
}

/// One participant's body.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct AvatarState {
    pub participant: ParticipantId,
    /// On that participant's own clock.
    pub at: Stamp,
    pub instance: InstanceId,
    pub row: AvatarRow,
}

/// One tick of a zone, from its owner.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct ZoneState {
    pub at: Stamp,
    pub head: ZoneHead,
    /// By attacker, the last claim that the HP here includes.
    pub settled: PerParticipant<ClaimNumber>,
    /// In the order of their ids.
    pub enemies: Vec<EnemyState>,
    /// In the order of their ids.
    pub projectiles: Vec<ProjectileState>,
}

/// What seldom changes from one tick of a zone to the next.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct ZoneHead {
    pub instance: InstanceId,
    pub epoch: Epoch,
    pub fighting: bool,
    pub grip: u8,
    pub checkpoint: Blob<32>,
    /// How many of this owner's events it shows the result of.
    pub events: u32,
}

/// An enemy or a projectile. Its row has a pose, then the kind, then `N - 8` more fields.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
#[serde(bound(serialize = "[i32; N]: Serialize", deserialize = "[i32; N]: Deserialize<'de>"))]
pub struct ActorState<const N: usize> {
    pub id: ActorId,
    pub key: Blob<16>,
    pub row: [i32; N],
    /// By how many milliseconds its pose is older than its zone's tick. Outside a [`Channel`](crate::Channel) it is 0.
    #[serde(skip)]
    pub behind: i32,
}

impl<const N: usize> Default for ActorState<N> {
    fn default() -> Self {
        Self { id: ActorId::default(), key: Blob::default(), row: [0; N], behind: 0 }
    }
}

impl ZoneState {
    /// Whether some of its poses had to wait.
    pub(crate) fn is_thinned(&self) -> bool {
        self.enemies.iter().any(|enemy| enemy.behind != 0)
    }

    /// As `clone_from`, keeping its own lists' memory.
    pub(crate) fn assign(&mut self, other: &Self) {
        self.at = other.at;
        self.head = other.head;
        self.settled.clone_from(&other.settled);
        self.enemies.clone_from(&other.enemies);
        self.projectiles.clone_from(&other.projectiles);
    }

    /// Whether both are from one owner of one instance, and so on one clock.
    pub(crate) fn has_same_owner(&self, other: &Self) -> bool {
        self.head.instance == other.head.instance && self.head.epoch == other.head.epoch
    }
}

impl<const N: usize> ActorState<N> {
    /// When its pose was sampled, if its zone was at `tick`.
    pub(crate) fn sampled(&self, tick: Stamp) -> Stamp {
        Stamp(tick.0.wrapping_sub(self.behind))
    }

    /// As [`Self::find`], for a caller who asks in the order of the ids. It drops from `sorted` what it has passed.
    pub fn seek<'a>(sorted: &mut &'a [Self], id: ActorId) -> Option<&'a Self> {
        while sorted.first()?.id < id {
            *sorted = &sorted[1..];
        }
        sorted.first().filter(|actor| actor.id == id)
    }

    pub fn find(sorted: &[Self], id: ActorId) -> Option<&Self> {
        let index = sorted.binary_search_by_key(&id, |actor| actor.id).ok()?;
        Some(&sorted[index])
    }
}

/// Something that was read from a game at one moment.
pub trait Sampled {
    fn at(&self) -> Stamp;
    /// Equality, but for that moment.
    fn looks_like(&self, other: &Self) -> bool;
}

impl Sampled for AvatarState {
    fn at(&self) -> Stamp {
        self.at
    }

    fn looks_like(&self, other: &Self) -> bool {
        self.participant == other.participant && self.instance == other.instance && self.row == other.row
    }
}

impl Sampled for Arc<ZoneState> {
    fn at(&self) -> Stamp {
        self.at
    }

    fn looks_like(&self, other: &Self) -> bool {
        self.head == other.head
            && self.settled == other.settled
            && self.enemies == other.enemies
            && self.projectiles == other.projectiles
    }
}

impl Snapshot {
    pub fn avatar(&self, participant: ParticipantId) -> Option<&AvatarState> {
        // Ids rise with the index, and only unused ones set the two apart. In a crowd that leaves few places to look.
        let count = self.avatars.len();
        let unused = (self.avatars.last()?.participant.index() + 1).saturating_sub(count);
        let near = self.avatars.get(participant.index().saturating_sub(unused)..count.min(participant.index() + 1))?;
        let index = near.binary_search_by_key(&participant, |avatar| avatar.participant).ok()?;
        Some(&near[index])
    }

    /// Avatars, enemies and projectiles.
    pub fn actor_count(&self) -> usize {
        let in_zones: usize = self.zones.iter().map(|zone| zone.enemies.len() + zone.projectiles.len()).sum();
        self.avatars.len() + in_zones
    }

    pub(crate) fn has_same_zones(&self, other: &Self) -> bool {
        self.zones.iter().map(|zone| zone.head.instance).eq(other.zones.iter().map(|zone| zone.head.instance))
    }

    pub(crate) fn looks_like(&self, other: &Self) -> bool {
        all_alike(&self.avatars, &other.avatars) && all_alike(&self.zones, &other.zones)
    }
}

fn all_alike<T: Sampled>(ours: &[T], theirs: &[T]) -> bool {
    ours.len() == theirs.len() && ours.iter().zip(theirs).all(|(ours, theirs)| ours.looks_like(theirs))
}
