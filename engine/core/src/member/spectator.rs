//! A member with no seat. It goes where one player goes, and mirrors all that is there.

use super::{Member, Request};
use crate::wire::ToHub;
use crate::{Event, PartyRecord, Seat};

impl Member {
    /// For a spectator: whom they watch.
    pub fn watching(&self) -> Option<Seat> {
        self.config.spectates.then_some(self.seat)
    }

    pub(super) fn is_own(&self, seat: Seat) -> bool {
        seat == self.seat && !self.config.spectates
    }

    /// Keeps to a player who is there.
    pub(super) fn keep_watch(&mut self, record: &PartyRecord, wanted: Seat) {
        let watched = record.connected().find(|member| member.seat == wanted).or(record.leader());
        if let Some((seat, doors)) = watched.map(|member| (member.seat, member.doors)) {
            if seat != self.seat || self.is_adrift() || self.record.is_none() {
                self.send(&ToHub::Watch(seat));
            }
            (self.seat, self.doors) = (seat, doors);
        }
    }

    pub(super) fn request_as_spectator(&mut self, request: &Request) {
        let Some(record) = self.record.clone() else {
            return;
        };
        let seat = match *request {
            Request::Visit(seat) => Ok(seat),
            Request::Go(place) => {
                let there = record.zone_at(place).and_then(|zone| record.bound_for(zone.instance).next());
                there.map(|member| member.seat).ok_or("Nobody is there, so there is nothing to watch.")
            }
            _ => Err("A spectator can change nothing. /go NAME watches another player, and /leave stops watching."),
        };
        match seat {
            Ok(seat) => self.keep_watch(&record, seat),
            Err(why) => self.events.push_back(Event::Error { message: why.into() }),
        }
    }

    pub(super) fn order_spectator(&mut self) {
        let orders = &mut self.orders;
        orders.spectates = self.config.spectates;
        if orders.spectates {
            (orders.leads, orders.founder, orders.editing, orders.get_up) = (false, false, false, false);
            (orders.fee, orders.recall) = (None, None);
        }
    }
}
