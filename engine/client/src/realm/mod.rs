//! What a game draws of a realm.

mod menu;
mod pages;

use std::sync::Arc;

use coop_party::{Phase, Seat};
use coop_realm::{Companion, DuelStanding, Lists, Standing, Subject};

pub use self::menu::{RealmMenu, RealmPage};

/// What to show of a realm at one moment, beside the party.
#[derive(Clone, Debug, Default, PartialEq)]
#[non_exhaustive]
pub struct HudRealm {
    /// The others in this zone, the nearest first.
    pub nearby: Vec<HudNeighbour>,
    /// What this player has just done, such as "waves".
    pub own_emote: Option<&'static str>,
    /// Who has invited this player and to what, until that is answered.
    pub invitation: Option<(String, Subject)>,
    /// The one that this player fights or watches.
    pub duel: Option<DuelStanding>,
    /// The player is in the queue for one.
    pub waits_for_a_duel: bool,
    /// What the party waits for in the queue.
    pub queued_for: Option<String>,
    /// The player is on an adventure that the players' games run, as in a party.
    pub is_player_run: bool,
    /// The party has one, and a yes joins it.
    pub has_run: bool,
    is_posted: bool,
    party: Vec<Companion>,
    lists: Arc<Lists>,
}

/// Another player in the same zone of a realm.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub struct HudNeighbour {
    /// That of their [`Puppet`](crate::Puppet), if the game has a body for them. It can be far beyond
    /// [`MAX_SEATS`](crate::MAX_SEATS).
    pub seat: Option<Seat>,
    /// No other account has one that looks like it.
    pub name: String,
    /// What they have just done, such as "waves".
    pub emote: Option<&'static str>,
}

impl HudRealm {
    pub(crate) fn of(standing: &Standing) -> Self {
        let mut nearby = Vec::from_iter(&standing.neighbours);
        nearby.sort_by(|one, other| one.distance.unwrap_or(f32::MAX).total_cmp(&other.distance.unwrap_or(f32::MAX)));
        let nearby =
            nearby.into_iter().map(|it| HudNeighbour { seat: it.seat, name: it.name.clone(), emote: it.emote });
        Self {
            nearby: nearby.collect(),
            own_emote: standing.own_emote,
            invitation: standing.invitation.clone(),
            duel: standing.duel.clone(),
            waits_for_a_duel: standing.waits_for_a_duel,
            queued_for: standing.queued_for.clone(),
            is_player_run: false,
            is_posted: standing.is_posted,
            has_run: standing.phase == Phase::Run,
            party: standing.party.clone(),
            lists: standing.lists.clone(),
        }
    }
}
