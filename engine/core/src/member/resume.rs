//! A new link, to the same hub or the next: saying again all that the last one may have lost.

use std::collections::{BTreeSet, VecDeque};
use std::time::Duration;

use super::{Member, Status};
use crate::ids::Seats;
use crate::seam::{ChestId, Claim, Location};
use crate::wire::{Channel, Deed, MAX_DEEDS, ToHub, Way};
use crate::{Delivery, Event, InstanceId, Parting, PartyRecord, Route, Time};

/// Longer than a hub takes to copy a debt to the members, or a link to be found dead.
const DEED_MEMORY: Duration = Duration::from_secs(10);
const MAX_CLAIMS: usize = 256;

/// What the member has lately said or heard.
#[derive(Default)]
pub(super) struct Recent {
    /// Each with who earned it.
    deeds: VecDeque<(Time, InstanceId, Deed, Seats)>,
    claims: VecDeque<(InstanceId, Claim)>,
    /// Those that the hub has not listed as open yet.
    pub(super) treasures: BTreeSet<ChestId>,
    /// Unless the hub has answered it.
    pub(super) door: Option<(Location, Way)>,
}

impl Recent {
    pub(super) fn note_deed(&mut self, now: Time, record: &PartyRecord, instance: InstanceId, deed: Deed) {
        remember(&mut self.deeds, MAX_DEEDS, (now, instance, deed, record.occupants(instance)));
    }

    pub(super) fn note_claim(&mut self, instance: InstanceId, claim: Claim) {
        remember(&mut self.claims, MAX_CLAIMS, (instance, claim));
    }

    pub(super) fn claims_in(&self, instance: InstanceId) -> impl Iterator<Item = Claim> {
        self.claims.iter().filter(move |(zone, _)| *zone == instance).map(|&(_, claim)| claim)
    }

    pub(super) fn keep_only(&mut self, loaded: impl Fn(InstanceId) -> bool) {
        self.deeds.retain(|&(_, instance, ..)| loaded(instance));
        self.claims.retain(|&(instance, _)| loaded(instance));
    }
}

pub(super) fn remember<T>(latest: &mut VecDeque<T>, limit: usize, item: T) {
    while latest.len() >= limit {
        latest.pop_front();
    }
    latest.push_back(item);
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Linkage {
    Linked,
    Adrift,
    /// The record is still the last hub's.
    Rerouted,
}

impl Member {
    /// `arrived` is when it reached this process, which may be well before this frame.
    pub fn handle_delivery(&mut self, arrived: Time, delivery: Delivery) {
        match delivery {
            _ if matches!(self.status, Status::Ended(_)) => {}
            Delivery::Packet(route, packet) if route == self.route => {
                self.last_heard = self.last_heard.max(arrived);
                self.handle_packet(arrived, &packet);
            }
            Delivery::Packet(..) => {}
            Delivery::Closed(reason) => self.handle_closed(&reason),
            Delivery::Adrift(parting) => {
                self.linkage = Linkage::Adrift;
                self.journal.note(arrived, "The link to the hub is lost.".into(), false);
                let news = match parting {
                    Parting::Lost => Some("The link to the host is lost. Looking for the party."),
                    Parting::ServerStopped => {
                        Some("The server is stopping. Play on: you rejoin the party when it is back.")
                    }
                    // Who hosts now is told in a moment.
                    Parting::HandedOver => None,
                };
                self.events.extend(news.map(Event::notice));
            }
            Delivery::NotHosting(message) => self.events.push_back(Event::Refused { message }),
            Delivery::WriteFailed(message) => self.events.push_back(Event::Error { message }),
            Delivery::Routed(route) => self.reroute(route),
        }
    }

    /// The link that [`Self::poll_transmit`]'s packets are for.
    pub fn route(&self) -> Route {
        self.route
    }

    /// Whether the player has a seat, and no link to the hub just now.
    pub fn is_adrift(&self) -> bool {
        self.linkage != Linkage::Linked
    }

    fn reroute(&mut self, route: Route) {
        (self.route, self.linkage, self.channel) = (route, Linkage::Rerouted, Channel::default());
        (self.ballot.answered, self.ballot.fee, self.puppets) = Default::default();
        self.transmit.clear();
        self.telling.start_over();
        self.chat.start_over();
        let since = |at: Time| self.last_heard - at < DEED_MEMORY;
        let offers = self.zones.iter_mut().filter_map(|zone| {
            let deeds =
                self.recent.deeds.iter().filter(|&&(at, instance, ..)| since(at) && Some(instance) == zone.instance);
            zone.offer(deeds.map(|&(.., deed, earners)| (deed, earners)).collect())
        });
        let mut messages = vec![ToHub::Resume(self.presence.clone(), offers.collect())];
        messages.extend([ToHub::Rename(self.config.name.clone()), ToHub::Equip(self.equipped)]);
        messages.extend(self.earnings.playthrough_news());
        messages.extend(self.recent.claims.iter().map(|&(instance, claim)| ToHub::Claim { instance, claim }));
        messages.extend(self.recent.treasures.iter().map(|&chest| ToHub::Treasure(chest)));
        messages.iter().for_each(|message| self.send(message));
    }

    /// The first record on a new link, before it replaces the old.
    pub(super) fn settle_in(&mut self, now: Time, record: &PartyRecord) {
        self.linkage = Linkage::Linked;
        if let Some(last) = &self.record {
            self.roster.note_new_link(now, last.host);
        }
        for zone in &mut self.zones {
            let listed = zone.instance.and_then(|instance| record.zone(instance));
            zone.handle_new_hub(now, listed.filter(|it| it.owner == Some(self.seat)).map(|it| it.epoch));
        }
        let answered = record.member(self.seat).map_or(0, |me| me.doors);
        let unanswered = std::mem::replace(&mut self.doors, answered) != answered;
        if let Some((location, way)) = self.recent.door.take().filter(|_| unanswered) {
            self.send_door(location, way);
        }
        let lost = [
            (self.orders.editing && record.edit.is_none_or(|edit| edit.by != self.seat), "Your edit of the town"),
            (
                self.record.as_ref().is_some_and(|old| old.proposal.is_some())
                    && record.proposal.is_none()
                    && record.run.is_none(),
                "The proposal",
            ),
        ];
        let lost = lost.into_iter().filter(|&(is_lost, _)| is_lost);
        self.events
            .extend(lost.map(|(_, what)| Event::Notice { message: format!("{what} ended while the link was down.") }));
        let host = record.members.iter().find(|member| member.key == record.host);
        let news = host.filter(|_| self.record.as_ref().is_some_and(|old| old.host != record.host));
        let news = news.map(|host| format!("{} hosts the party now.", host.name));
        self.journal.note(now, news.clone().unwrap_or("The link is back.".into()), false);
        self.events.extend([Event::Joined].into_iter().chain(news.map(|message| Event::Notice { message })));
    }
}
