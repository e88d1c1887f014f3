//! The reliable messages between a zone's host and its participants.

use coop_ledger::Bounty;
use coop_wire::snapshot::EnemyState;
use coop_wire::{ActorId, ClaimNumber, Epoch, LoadId, ParticipantId, ParticipantSet};
use serde::{Deserialize, Serialize};

use crate::seam::Claim;
use crate::{AttributeUpdate, Damage};

/// An [`Offer`] has no more events than this.
pub(crate) const MAX_OFFERED_EVENTS: usize = 192;
/// For an event that is told again. It is not counted among the owner's events.
pub(crate) const UNNUMBERED: u32 = 0;

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub enum ToHost {
    Claim(Claim),
    /// It counts only from the owner of that epoch.
    Event(Epoch, OwnerEvent),
    /// Likewise.
    Attributes(Epoch, AttributeUpdate),
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub enum ToParticipant {
    /// For the owner to apply.
    Claim(Claim),
    /// `number` counts the events of that epoch's owner. It is 0 for one that is told again.
    Event {
        epoch: Epoch,
        number: u32,
        event: OwnerEvent,
    },
    /// The owner's game has decided that this participant is hurt.
    Wounded {
        damage: u32,
    },
    /// Who has dealt what, now that claim number `count` of `by` is counted.
    Dealt {
        damage: Damage,
        by: ParticipantId,
        count: u32,
    },
    Grant(Grant),
    Attributes(AttributeUpdate),
}

/// What an owner's game did, which its state alone does not tell.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub enum OwnerEvent {
    /// With the enemy's last row, for a mirror that never saw it alive.
    Died {
        enemy: EnemyState,
        bounty: Option<Bounty>,
    },
    Despawned(ActorId),
    ChestOpened {
        chest: ActorId,
        bounty: Bounty,
    },
    Cleared,
    HitPlayer {
        victim: ParticipantId,
        damage: u32,
    },
}

impl OwnerEvent {
    /// The enemy that this is the end of.
    pub(crate) fn gone_enemy(self) -> Option<ActorId> {
        match self {
            Self::Died { enemy, .. } => Some(enemy.id),
            Self::Despawned(id) => Some(id),
            _ => None,
        }
    }
}

/// Makes a participant the owner, in one of their loads.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Grant {
    pub(crate) load: LoadId,
    pub(crate) epoch: Epoch,
    /// The last owner's newest whole tick, encoded, if there was one.
    pub(crate) state: Option<Vec<u8>>,
    /// The claims that `state` does not include.
    pub(crate) claims: Vec<Claim>,
}

/// What a participant holds of a zone, for the host at the end of a new link. That host may never have seen the zone.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Offer {
    /// `Some` if the participant runs the zone.
    pub(crate) owns: Option<Tenure>,
    /// The newest whole tick, encoded.
    pub(crate) state: Option<Vec<u8>>,
    /// The last events, each with who was there. Their rewards may not have reached those yet.
    pub(crate) events: Vec<(OwnerEvent, ParticipantSet)>,
    /// Who has dealt what, as the participant last heard.
    pub(crate) damage: Damage,
    /// The last of the participant's own claims that `damage` includes.
    pub(crate) counted: Option<ClaimNumber>,
}

/// One owner's time in charge, so far.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub(crate) struct Tenure {
    pub(crate) epoch: Epoch,
    /// How many events it has told of.
    pub(crate) events: u32,
}
