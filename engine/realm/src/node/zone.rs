//! The players in one zone of the server's, and their bodies. A plaza is little more, and a fight adds enemies.

use std::collections::BTreeMap;
use std::sync::Arc;

use coop_party::LinkId;
use coop_party::seam::{Audience, Avatar, Location};
use coop_wire::snapshot::{AvatarState, PoseRow, ZoneState};
use coop_wire::{BootId, Channel, InstanceId, ParticipantId, ParticipantSet, WireError};
use coop_zone::{Avatars, SignalMessage, Viewer};
use glam::Vec3;

use super::context::Context;
use super::stride::{Step, Stride};
use crate::message::{Arrival, Destination, FromZone, Presence, ToVisitor};
use crate::query::PartyId;

/// In a larger crowd they take turns, each with fewer and fuller snapshots. A snapshot's cost is in listing everyone.
const VIEWERS_PER_TICK: usize = 50;

/// Where someone may first appear.
#[derive(Clone, Copy)]
pub(super) enum Start {
    Anywhere,
    At(Vec3),
    /// A spectator.
    Bodiless,
}

struct Occupant {
    presence: Presence,
    channel: Channel,
    /// `None` without a body.
    stride: Option<Stride>,
}

pub(super) struct Zone {
    instance: InstanceId,
    location: Location,
    occupants: BTreeMap<LinkId, Occupant>,
    avatars: Avatars,
    /// Which share of the viewers the last tick served.
    turn: usize,
}

impl Zone {
    pub(super) fn new(cx: &mut Context, location: Location) -> Self {
        Self {
            instance: cx.next_instance(),
            location,
            occupants: BTreeMap::new(),
            avatars: Avatars::default(),
            turn: 0,
        }
    }

    pub(super) fn instance(&self) -> InstanceId {
        self.instance
    }

    pub(super) fn location(&self) -> Location {
        self.location
    }

    pub(super) fn len(&self) -> usize {
        self.occupants.len()
    }

    pub(super) fn links(&self) -> impl Iterator<Item = LinkId> {
        self.occupants.keys().copied()
    }

    pub(super) fn id_of(&self, link: LinkId) -> Option<ParticipantId> {
        self.occupants.get(&link).map(|occupant| occupant.presence.participant)
    }

    pub(super) fn ids(&self) -> ParticipantSet {
        self.occupants.values().map(|occupant| occupant.presence.participant).collect()
    }

    pub(super) fn avatars(&self) -> &Avatars {
        &self.avatars
    }

    /// As last believed.
    pub(super) fn body(&self, participant: ParticipantId) -> Option<Avatar> {
        self.avatars.newest(participant)
    }

    pub(super) fn enter(
        &mut self,
        cx: &mut Context,
        link: LinkId,
        me: ParticipantId,
        start: Start,
        kind: impl FnOnce(Arrival) -> Destination,
    ) {
        let others = self.occupants.values().map(|occupant| occupant.presence.clone()).collect();
        cx.links.send_to(link, kind(Arrival { instance: self.instance, location: self.location, me, others }));
        let player = cx.players.get(link).expect("only players enter");
        let presence = Presence { participant: me, name: player.name.clone(), loadout: player.loadout };
        cx.links.send_to_all(self.links(), &ToVisitor::Zone(FromZone::Present(presence.clone())));
        let stride = match start {
            Start::Anywhere => Some(Stride::new(cx.pace, None)),
            Start::At(spot) => Some(Stride::new(cx.pace, Some(spot))),
            Start::Bodiless => None,
        };
        let occupant = Occupant { presence, channel: Channel::default(), stride };
        self.occupants.insert(link, occupant);
    }

    pub(super) fn leave(&mut self, cx: &mut Context, link: LinkId) {
        if let Some(Occupant { presence, .. }) = self.occupants.remove(&link) {
            self.avatars.remove(presence.participant);
            cx.links.send_to_all(self.links(), &ToVisitor::Zone(FromZone::Departed(presence.participant)));
        }
    }

    /// The player's character has changed.
    pub(super) fn follow_loadout(&mut self, cx: &mut Context, link: LinkId) {
        let loadout = cx.players.get(link).expect("only players have characters").loadout;
        let Some(occupant) = self.occupants.get_mut(&link).filter(|it| it.presence.loadout != loadout) else {
            return;
        };
        occupant.presence.loadout = loadout;
        let news = ToVisitor::Zone(FromZone::Present(occupant.presence.clone()));
        cx.links.send_to_all(self.links().filter(|&other| other != link), &news);
    }

    /// `way` is how far it is to walk between two points.
    pub(super) fn handle_datagram(
        &mut self,
        cx: &mut Context,
        link: LinkId,
        datagram: &[u8],
        way: impl FnOnce(Vec3, Vec3) -> f32,
    ) -> Result<(), WireError> {
        let Some(occupant) = self.occupants.get_mut(&link) else {
            return Ok(());
        };
        let Some(snapshot) = occupant.channel.receive(cx.now, datagram)? else {
            return Ok(());
        };
        let me = occupant.presence.participant;
        let is_own = |avatar: &AvatarState| avatar.participant == me && avatar.instance == self.instance;
        if !snapshot.zones.is_empty() || !snapshot.avatars.iter().all(is_own) {
            return Err(WireError::Malformed);
        }
        let Some(stride) = &mut occupant.stride else {
            return Ok(());
        };
        let position = snapshot.avatar(me).map(|avatar| PoseRow::of(&avatar.row).position());
        let Some(position) = position else {
            stride.note_absence(cx.now);
            self.avatars.handle_snapshot(me, &snapshot);
            return Ok(());
        };
        match stride.step(cx.now, position, way) {
            Step::Believed => self.avatars.handle_snapshot(me, &snapshot),
            Step::Ignored => {}
            Step::RecallTo(spot) => cx.links.send(link, &ToVisitor::Zone(FromZone::Recall(spot.into()))),
        }
        Ok(())
    }

    /// It goes to those of the sender's party who are here, and to no stranger.
    pub(super) fn relay_signal(&self, cx: &mut Context, link: LinkId, signal: SignalMessage) {
        let (Some(from), Some(sender)) = (self.id_of(link), cx.players.get(link)) else {
            return;
        };
        if matches!(signal.audience, Audience::Zone | Audience::Party) {
            let is_mate = |other: &LinkId| cx.players.get(*other).is_some_and(|other| other.party == sender.party);
            let mates = self.links().filter(is_mate).filter(|&mate| cx.players.hears(mate, sender.lease.account));
            cx.links.send_to_all(mates, &ToVisitor::Zone(FromZone::Signal(from, BootId(link.0 as u32), signal)));
        }
    }

    /// Call it once a tick, with the bytes that a tick may take. `enemies_for` gives the zone's own state, for those who are to have it.
    pub(super) fn send_snapshots(
        &mut self,
        cx: &mut Context,
        budget: usize,
        enemies_for: impl Fn(ParticipantId) -> Option<Arc<ZoneState>>,
    ) {
        let party_of = |link| cx.players.get(link).map(|player| player.party).unwrap_or_default();
        let mut parties = BTreeMap::<PartyId, ParticipantSet>::new();
        for (&link, occupant) in &self.occupants {
            parties.entry(party_of(link)).or_default().insert(occupant.presence.participant);
        }
        let turns = self.occupants.len().div_ceil(VIEWERS_PER_TICK).max(1);
        self.turn = (self.turn + 1) % turns;
        for (&link, occupant) in self.occupants.iter_mut().skip(self.turn).step_by(turns) {
            let me = occupant.presence.participant;
            let eyes = self.avatars.position(me).map(|position| (me, position));
            let viewer = Viewer::new(eyes, parties[&party_of(link)]).with_budget(budget * turns).hurried_if(turns > 1);
            let mut snapshot = self.avatars.snapshot_for(Some(me));
            snapshot.zones.extend(enemies_for(me));
            occupant.channel.send(cx.now, snapshot, &viewer, |packet| cx.links.send_in_zone(link, packet));
        }
    }
}
