//! A visitor's end of a zone of the server's: getting there, their own body out, and the others' in.

use std::collections::BTreeMap;
use std::time::Duration;

use coop_party::seam::{
    Avatar, Companion, Location, Orders, PartyMember, Puppet, Report, Role, ZoneOrders, ZoneReport,
};
use coop_party::{Event, Game, Seat};
use coop_wire::{Channel, InstanceId, LoadId, Name, ParticipantId, Snapshot, Time, WireError};
use coop_zone::{Cadence, OwnAvatar, Puppets, SignalReceiver, SignalSender, Viewer};
use glam::Vec3;

use super::cast::{Candidate, Cast};
use super::context::Context;
use super::duel::DuelView;
use super::fight::FightView;
use crate::message::{Arrival, FromZone, PartyView, Presence, Ticket, ToZone};

/// How far the game is on its way.
#[derive(Clone, Copy, PartialEq)]
pub(super) enum Journey {
    /// Only a new load counts, as that makes the bodies and starts the fight afresh.
    Unordered,
    /// From this load.
    Ordered(Option<LoadId>),
    Arrived(LoadId),
}

pub(super) struct ZoneStay {
    instance: InstanceId,
    location: Location,
    me: ParticipantId,
    others: BTreeMap<ParticipantId, Presence>,
    journey: Journey,
    cast: Cast,
    channel: Channel,
    cadence: Cadence,
    own_avatar: OwnAvatar,
    puppets: Puppets,
    signals_out: SignalSender,
    signals_in: SignalReceiver,
    recall: Option<Vec3>,
    /// A plaza has neither.
    fight: Option<FightView>,
    duel: Option<DuelView>,
}

/// What can be read.
impl ZoneStay {
    pub(super) fn instance(&self) -> InstanceId {
        self.instance
    }

    pub(super) fn location(&self) -> Location {
        self.location
    }

    pub(super) fn fight(&self) -> Option<&FightView> {
        self.fight.as_ref()
    }

    pub(super) fn duel(&self) -> Option<&DuelView> {
        self.duel.as_ref()
    }

    pub(super) fn round_trip(&self) -> Option<Duration> {
        self.channel.round_trip()
    }

    /// In the game.
    pub(super) fn own_seat(&self) -> Seat {
        self.cast.seat_of(self.me, self.me).expect("the player is always shown")
    }

    /// Each with their seat in the game, if they are shown, and the newest word on their body.
    pub(super) fn others(&self) -> impl Iterator<Item = (&Name, Option<Seat>, Option<Avatar>)> {
        self.others.iter().map(|(&id, other)| (&other.name, self.cast.seat_of(id, self.me), self.puppets.newest(id)))
    }

    /// From one copy of the plaza to another, the game needs no load.
    pub(super) fn journey_to_a_plaza(&self) -> Journey {
        if self.fight.is_none() && self.duel.is_none() { self.journey } else { Journey::Unordered }
    }
}

/// What arrives.
impl ZoneStay {
    pub(super) fn plaza(cx: &Context, entry: Arrival, journey: Journey) -> Self {
        let Arrival { instance, location, me, others } = entry;
        Self {
            instance,
            location,
            me,
            others: others.into_iter().filter(|it| it.participant != me).map(|it| (it.participant, it)).collect(),
            journey,
            cast: Cast::new(cx.config.game.plaza_bodies.unwrap_or(0)),
            channel: Channel::default(),
            cadence: Cadence::new(cx.now),
            own_avatar: OwnAvatar::default(),
            puppets: Puppets::default(),
            signals_out: SignalSender::default(),
            signals_in: SignalReceiver::default(),
            recall: None,
            fight: None,
            duel: None,
        }
    }

    /// A game may rely on it that no seat in a fight is beyond a party's.
    pub(super) fn fight_of(cx: &Context, entry: Arrival) -> Result<Self, WireError> {
        let stay = Self::plaza(cx, entry, Journey::Unordered);
        if stay.others.keys().chain([&stay.me]).any(|seat| seat.index() >= cx.config.game.seat_count()) {
            return Err(WireError::Malformed);
        }
        Ok(Self { cast: Cast::Everyone, fight: Some(FightView::new(stay.instance, stay.me)), ..stay })
    }

    pub(super) fn ring(cx: &Context, entry: Arrival, ticket: Ticket) -> Result<Self, WireError> {
        let stay = Self::plaza(cx, entry, Journey::Unordered);
        if ticket.watching.unwrap_or(stay.me).index() >= 2 {
            return Err(WireError::Malformed);
        }
        Ok(Self {
            cast: Cast::Duelists { watching: ticket.watching },
            duel: Some(DuelView::new(stay.me, ticket)),
            ..stay
        })
    }

    pub(super) fn handle_message(&mut self, cx: &mut Context, message: FromZone) -> Result<(), WireError> {
        match (message, &mut self.fight) {
            (FromZone::Present(presence), fight) => {
                let has_no_seat = fight.is_some() && presence.participant.index() >= cx.config.game.seat_count();
                if has_no_seat || presence.participant == self.me {
                    return Err(WireError::Malformed);
                }
                self.others.insert(presence.participant, presence);
            }
            (FromZone::Departed(participant), _) => {
                self.others.remove(&participant);
                self.puppets.forget(participant);
            }
            (FromZone::Recall(spot), _) => {
                self.recall = Some(Vec3::from(spot)).filter(|spot| spot.is_finite());
                cx.emit(Event::error("The realm has put you back, as nobody can move like that."));
            }
            (FromZone::Signal(from, boot, signal), _) => {
                if let Some(seat) = self.cast.seat_of(from, self.me) {
                    self.signals_in.handle_signal(cx.now, seat, boot, signal);
                }
            }
            (FromZone::Fight(message), Some(fight)) => fight.handle_message(cx, message, &self.others)?,
            (FromZone::Duel(message), _) => {
                let round_trip = self.channel.round_trip().unwrap_or_default();
                self.duel.as_mut().ok_or(WireError::Malformed)?.handle_message(cx, message, round_trip);
            }
            (FromZone::Fight(_), None) | (FromZone::Hub(_), _) => return Err(WireError::Malformed),
        }
        Ok(())
    }

    pub(super) fn handle_datagram(&mut self, arrived: Time, datagram: &[u8]) -> Result<(), WireError> {
        let snapshot = self.channel.receive(arrived, datagram)?;
        if let Some(echo) = self.channel.take_echo() {
            self.cadence.note(echo);
        }
        if let Some(snapshot) = snapshot {
            self.puppets.handle_snapshot(arrived, &snapshot);
            if let Some((fight, tick)) = self.fight.as_mut().zip(snapshot.zones.first()) {
                fight.handle_state(arrived, tick);
            }
        }
        Ok(())
    }
}

/// Each frame.
impl ZoneStay {
    pub(super) fn frame(
        &mut self,
        cx: &mut Context,
        dt: Duration,
        party: &PartyView,
        (report, orders): (&mut Report, &mut Orders),
        game: &dyn Game,
    ) {
        let name = game.name_of(self.location);
        let is_here = self.follow_journey(cx, report.zones.first(), name.as_deref());
        orders.go_to = Some(self.location).filter(|_| !is_here && report.safe && name.is_some());
        if orders.go_to.is_some() && !matches!(self.journey, Journey::Ordered(_)) {
            self.journey = Journey::Ordered(report.zones.first().map(|zone| zone.load));
        }
        orders.recall = self.recall.take().filter(|_| is_here);
        if let Some(duel) = self.duel.as_mut().filter(|_| is_here) {
            duel.report(cx, report, duel.opponent().and_then(|opponent| self.puppets.shown(opponent)));
        }
        let is_spectator = self.duel.as_ref().is_some_and(|duel| duel.watching().is_some());
        let eyes = if is_spectator { Some(Avatar::default()) } else { report.avatar };
        self.order_players(cx, party, eyes.filter(|_| is_here), orders);
        self.exchange_signals(cx, report, orders);

        orders.hold = false;
        orders.get_up = false;
        orders.spectates = false;
        orders.duel = None;
        orders.zones.resize_with(report.zones.len(), ZoneOrders::default);
        for (zone, orders) in report.zones.iter().zip(&mut orders.zones).skip(is_here.into()) {
            *orders = ZoneOrders::idle(zone.load, None);
        }
        match &mut self.fight {
            Some(fight) if is_here => fight.frame(cx, dt, report, orders),
            None if is_here => {
                orders.zones[0] = ZoneOrders::idle(report.zones[0].load, Some(self.instance));
                orders.zones[0].role = Role::Mirror;
            }
            _ => {}
        }
        if let Some(duel) = &mut self.duel {
            duel.order(cx, is_here, orders);
        }
        if self.cadence.is_due(cx.now, dt) {
            let standing = report.avatar.filter(|_| is_here).map(|avatar| (avatar, self.instance));
            let mut snapshot = Snapshot::default();
            snapshot.avatars.extend(self.own_avatar.sample(cx.now, self.me, standing));
            self.channel.send(cx.now, snapshot, &Viewer::default(), |packet| cx.send_in_zone(packet));
        }
    }

    /// True if the game stands in this zone.
    fn follow_journey(&mut self, cx: &mut Context, standing: Option<&ZoneReport>, name: Option<&str>) -> bool {
        let Some(load) = standing.filter(|zone| zone.location.is_same_zone(self.location)).map(|zone| zone.load) else {
            return false;
        };
        match self.journey {
            Journey::Arrived(known) if known == load => return true,
            Journey::Unordered => return false,
            Journey::Ordered(from) if from == Some(load) => return false,
            _ => {}
        }
        self.journey = Journey::Arrived(load);
        cx.emit(Event::zone_entered(name.unwrap_or_default().into()));
        if let Some(fight) = &mut self.fight {
            fight.handle_load(cx, load);
        }
        if let Some(duel) = &self.duel {
            duel.handle_load(cx);
        }
        true
    }

    /// `me` is the player's body, if that is here.
    fn order_players(&mut self, cx: &Context, party: &PartyView, me: Option<Avatar>, orders: &mut Orders) {
        let from = me.unwrap_or_default().pose.position;
        let candidates = self.others.iter().filter_map(|(&id, other)| {
            let distance = self.puppets.newest(id)?.pose.position.distance(from);
            Some(Candidate { id, is_mate: party.mates.iter().any(|mate| mate.name == other.name), distance })
        });
        self.cast.review(cx.now, candidates);

        orders.seat = self.own_seat();
        orders.companions.clear();
        orders.puppets.clear();
        orders.members.clear();
        orders.members.push(PartyMember::in_a_realm(orders.seat, cx.config.name.as_str(), self.location));
        for (&id, other) in &self.others {
            let Some(seat) = self.cast.seat_of(id, self.me) else {
                continue;
            };
            orders.companions.push(Companion::new(seat, other.loadout));
            if party.mates.iter().any(|mate| mate.name == other.name) {
                orders.members.push(PartyMember::in_a_realm(seat, other.name.as_str(), self.location));
            }
            if let Some(avatar) = me.and_then(|_| self.puppets.play(cx.now, id, |instance| instance == self.instance)) {
                orders.puppets.push(Puppet::new(seat, avatar));
            }
        }
        orders.members.sort_by_key(|member| member.seat);
    }

    /// Each is sent once. One that a lost link takes with it was for a zone that the player is no longer in.
    fn exchange_signals(&mut self, cx: &mut Context, report: &mut Report, orders: &mut Orders) {
        self.signals_out.take(cx.now, report.signals_mut(), |error| cx.events.push_back(Event::error(error)));
        while let Some(signal) = self.signals_out.poll_message(cx.now) {
            self.signals_out.handle_acknowledgement(signal.number);
            cx.send_to_zone(ToZone::Signal(signal));
        }
        self.signals_out.drop_best_effort();
        self.signals_in.deliver(cx.now, |_| None, orders.signals_mut());
    }
}
