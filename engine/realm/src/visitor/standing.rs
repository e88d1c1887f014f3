//! Where a visitor stands, in names, for a HUD and for `/state`.

use std::sync::Arc;
use std::time::Duration;

use coop_party::seam::{Avatar, Loadout, Location, Outcome, Phase, Scaling};
use coop_party::{Game, RealmOverview, RealmPlayer, RevivePrompt, Seat, Share};
use coop_wire::InstanceId;

use super::account::Lists;
use super::duel::DuelStanding;
use super::party::OpenProposal;
use crate::message::Subject;

/// Another player in the same zone.
#[derive(Clone, Debug, PartialEq)]
pub struct Neighbour {
    pub name: String,
    /// In the game, if it shows them.
    pub seat: Option<Seat>,
    /// From the player, if both have a body.
    pub distance: Option<f32>,
    /// What they have just done, such as "waves".
    pub emote: Option<&'static str>,
}

/// One of the party.
#[derive(Clone, Debug, PartialEq)]
pub struct Companion {
    pub name: String,
    pub seat_in_party: Seat,
    /// In the game, if they are in the same zone.
    pub seat: Option<Seat>,
    pub is_me: bool,
    pub leads: bool,
    pub is_online: bool,
    pub on_run: bool,
    pub location: Option<Location>,
    pub loadout: Loadout,
    pub avatar: Avatar,
    pub answer: Option<bool>,
}

#[derive(Clone, Debug, Default)]
pub struct Standing {
    pub name: String,
    pub instance: InstanceId,
    pub round_trip: Duration,
    pub own_emote: Option<&'static str>,
    pub neighbours: Vec<Neighbour>,
    pub lists: Arc<Lists>,

    pub party: Vec<Companion>,
    pub invitation: Option<(String, Subject)>,
    pub duel: Option<DuelStanding>,
    pub waits_for_a_duel: bool,
    pub queued_for: Option<String>,
    pub is_posted: bool,
    pub proposal: Option<OpenProposal>,
    pub phase: Phase,
    pub portals: Option<u8>,

    pub scaling: Scaling,
    pub is_held: bool,
    pub outcome: Option<Outcome>,
    pub revive: Option<RevivePrompt>,
    /// Who dealt what in the last fight that ended.
    pub shares: Vec<Share>,
}

impl Companion {
    /// The name of the place where they are.
    pub fn zone(&self, game: &dyn Game) -> String {
        self.location.and_then(|location| game.name_of(location)).unwrap_or_else(|| "loading".into())
    }
}

impl Standing {
    pub(super) fn overview(self, game: &dyn Game) -> RealmOverview {
        let online = self.party.iter().filter(|member| member.is_online);
        let player =
            |member: &Companion| RealmPlayer { name: member.name.clone(), zone: member.zone(game), seat: member.seat };
        RealmOverview {
            name: self.name,
            phase: self.phase,
            leader: self.party.iter().find(|member| member.leads).map(|leader| leader.name.clone()),
            instance: self.instance,
            scaling: self.scaling,
            portals: self.portals,
            members: online.map(player).collect(),
            others: self.neighbours.into_iter().filter_map(|other| Some((other.seat?, other.name))).collect(),
        }
    }
}
