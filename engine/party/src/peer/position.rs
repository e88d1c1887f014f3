//! Where a peer stands in its party.
//!
//! | From | To | When |
//! |---|---|---|
//! | Any | `Guest` | A hub gives it a seat: after a join, a lost link, or meeting a better hub than its own |
//! | `Guest` | `Adrift` | Its hub goes silent, stops, or gives way |
//! | `Adrift` | `Hosting` | It finds no hub, and is the heir |
//! | Any | `Hosting`, solo | The player leaves, or is put out |

use std::time::Duration;

use coop_wire::{PlayerKey, Time};

use super::own_hub::OwnHub;
use crate::hub::Hub;
use crate::ids::LinkId;
use crate::message::PeerStatus;
use crate::record::PartyRecord;
use crate::stored::Contact;

/// A hub sends at least four times a second, whatever its own game does.
pub(super) const HUB_SILENCE: Duration = Duration::from_secs(3);
/// After this much silence a guest asks the others whether they still hear the hub.
pub(super) const DOUBT: Duration = Duration::from_millis(1500);
/// If none of them does, this much is enough. A link whose direct path has died is on its relay by then.
pub(super) const SHARED_SILENCE: Duration = Duration::from_millis(2200);

pub(super) enum Position {
    Hosting(OwnHub),
    Guest { link: LinkId, hub: Contact, last_heard: Time },
    Adrift { since: Time },
}

impl Position {
    pub(super) fn hub(&self) -> Option<&Hub> {
        match self {
            Self::Hosting(own) => Some(own.hub()),
            _ => None,
        }
    }

    pub(super) fn hub_mut(&mut self) -> Option<&mut Hub> {
        self.own_hub().map(OwnHub::hub_mut)
    }

    pub(super) fn own_hub(&mut self) -> Option<&mut OwnHub> {
        match self {
            Self::Hosting(own) => Some(own),
            _ => None,
        }
    }

    /// Its hub, unless that is only for solo play.
    pub(super) fn open_hub(&self) -> Option<&Hub> {
        self.hub().filter(|hub| hub.record().open)
    }

    /// The other process whose guest it is.
    pub(super) fn host(&self) -> Option<&Contact> {
        match self {
            Self::Guest { hub, .. } => Some(hub),
            _ => None,
        }
    }

    pub(super) fn is_uplink(&self, link: LinkId) -> bool {
        matches!(self, Self::Guest { link: uplink, .. } if *uplink == link)
    }

    /// How long another's hub has not been heard. It is zero for one who is no guest.
    pub(super) fn silence(&self, now: Time) -> Duration {
        match self {
            Self::Guest { last_heard, .. } => now - *last_heard,
            _ => Duration::ZERO,
        }
    }

    /// What others are told. `record` is the newest that this process has.
    pub(super) fn status(&self, now: Time, me: PlayerKey, record: Option<&PartyRecord>) -> PeerStatus {
        match self {
            Self::Hosting(own) => own.status(),
            Self::Guest { hub, last_heard, .. } if now - *last_heard < DOUBT => PeerStatus::Follows(hub.clone()),
            // One who has not heard the hub for a while is about to be adrift, and must be counted with.
            Self::Guest { .. } | Self::Adrift { .. } => {
                let me = record.and_then(|record| record.member_with(me));
                me.map_or(PeerStatus::Absent, |me| PeerStatus::Adrift(me.seat))
            }
        }
    }

    /// Whether all who are linked to this process's hub would get one of the `seats` at the other.
    pub(super) fn has_room_at(&self, other: &PeerStatus, seats: usize) -> bool {
        let (Some(hub), PeerStatus::Hosting { seated, .. }) = (self.open_hub(), other) else {
            return true;
        };
        let newcomers = hub.record().connected().filter(|member| !seated.contains(&member.key)).count();
        newcomers == 0 || seated.len() + newcomers <= seats
    }
}
