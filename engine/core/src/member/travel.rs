//! Where the player is, and where they should be.

use std::time::Duration;

use super::Member;
use super::zone::Zone;
use crate::record::Presence;
use crate::seam::{Companion, Location, Report};
use crate::wire::{ToHub, Way};
use crate::{Event, Game, PartyRecord, Seat, Time, Travel};

/// A fault that a reload does not mend must not keep the player loading.
const RELOAD_PAUSE: Duration = Duration::from_secs(30);

impl Member {
    /// Keeps one [`Zone`] for each load that the game reports.
    pub(super) fn bind_zones(&mut self, now: Time, record: &PartyRecord, report: &mut Report, game: &dyn Game) {
        // Until the hub has answered a door, the instance at that place may be one that it is about to replace.
        let answered = record.member(self.seat).is_some_and(|me| me.doors == self.doors);
        for zone in &self.zones {
            let strayed =
                report.zones.iter().find(|it| it.load == zone.load && !it.location.is_same_zone(zone.location));
            let name = strayed.map(|it| game.name_of(it.location).unwrap_or_default());
            self.events.extend(
                name.map(|name| Event::Desync { message: format!("this game is elsewhere ({name}), with no load") }),
            );
        }
        let before = self.zones.len();
        self.zones.retain(|zone| {
            report.zones.iter().any(|it| it.load == zone.load && it.location.is_same_zone(zone.location))
        });
        if self.zones.len() < before {
            self.recent.keep_only(|instance| self.zones.iter().any(|zone| zone.instance == Some(instance)));
        }
        for (index, reported) in report.zones.iter_mut().enumerate() {
            match self.zones.iter().skip(index).position(|zone| zone.load == reported.load) {
                Some(offset) => self.zones.swap(index, index + offset),
                None => self.zones.insert(index, Zone::new(reported.load, reported.location)),
            }
            if answered && self.zones[index].bind(now, record) {
                // They happened before this instance, perhaps in another party.
                reported.events.clear();
            }
        }
        let standing = self.zones.first().filter(|zone| zone.instance.is_some()).map(|zone| zone.load);
        let before = std::mem::replace(&mut self.standing, standing);
        if let Some(location) =
            report.zones.first().map(|it| it.location).filter(|_| standing.is_some() && standing != before)
        {
            self.events.extend(game.name_of(location).map(|zone| Event::ZoneEntered { zone }));
        }
        if let [entered, left] = &report.zones[..]
            && Some(left.load) == self.first_load
        {
            self.send_door(entered.location, Way::Walked);
        }
        self.first_load = report.zones.first().map(|zone| zone.load);
    }

    pub(super) fn publish_presence(&mut self, report: &Report) {
        let down = report.avatar.map_or(self.presence.down, |avatar| avatar.flags.down);
        let zones = self.zones.iter().filter_map(|zone| Some((zone.instance?, zone.load)));
        let mut presence = Presence {
            zones: Vec::new(),
            beside: report.zones.get(1).map(|zone| zone.location),
            busy: !report.safe && !report.zones.is_empty(),
            scene: report.scene,
            down,
            falls: self.presence.falls + u32::from(down && !self.presence.down),
        };
        if presence != (Presence { zones: Vec::new(), ..self.presence })
            || !zones.clone().eq(self.presence.zones.iter().copied())
        {
            presence.zones.extend(zones);
            self.send(&ToHub::Presence(presence.clone()));
            self.presence = presence;
        }
    }

    /// The last repair, when neither a value nor an enemy could be put right.
    pub(super) fn reload_if_need_be(&mut self, now: Time) {
        let broken = self.zones.first_mut().filter(|zone| !zone.condemned && zone.mirror.is_beyond_repair());
        if let Some(zone) = broken.filter(|_| now >= self.next_reload) {
            (zone.condemned, self.next_reload) = (true, now + RELOAD_PAUSE);
            self.journal.note(now, "The zone is loaded again.".into(), false);
            self.journal.wanted = Some("A desync needed a reload.".into());
            self.send(&ToHub::Reloaded);
        }
    }

    pub(super) fn order_player(&mut self, now: Time, record: &PartyRecord, report: &Report, game: &dyn Game) {
        let Some(me) = record.member(self.seat) else {
            return;
        };
        // Travelling together it is enough to be at the border, so that the party can walk across one by one.
        let near = if record.rules.travel == Travel::Together { self.zones.len() } else { 1 };
        let arrival =
            self.zones.iter().take(near).find(|zone| zone.instance == Some(me.destination) && !zone.condemned);
        // Until the hub has answered a door, the destination in the record may be the place just left.
        let may_travel = arrival.is_none() && report.safe && me.doors == self.doors && !self.is_adrift();
        let orders = &mut self.orders;
        (orders.solo, orders.seat, orders.leads) = (!record.open, self.seat, record.leads(self.seat));
        orders.go_to = record.location_of(me.destination).filter(|&to| may_travel && game.name_of(to).is_some());
        (orders.founder, orders.travel) = (me.key == record.founder, record.rules.travel);
        let together =
            |leader: &&crate::MemberRecord| orders.travel == Travel::Together && leader.destination == me.destination;
        let leader = record.leader().filter(together).map(|leader| leader.seat).filter(|_| record.scene.is_none());
        let in_sight = if arrival.is_some() && me.doors == self.doors { &orders.puppets[..] } else { &[] };
        orders.recall = self.leash.update(now, &self.config.game, report, in_sight, leader, &mut self.events);
        orders.companions.clear();
        let others = record.bound_for(me.destination).filter(|other| other.seat != self.seat || self.config.spectates);
        orders.companions.extend(others.map(|other| Companion { seat: other.seat, loadout: other.loadout }));
        orders.hold = arrival.is_some_and(|zone| zone.is_at_barrier(now, record));
        orders.get_up = self.presence.down && me.raised >= self.presence.falls;
    }

    pub(super) fn visit(&mut self, friend: Seat) {
        let friend =
            self.record().and_then(|record| record.connected().find(|it| it.seat == friend && friend != self.seat));
        let Some((seat, there)) = friend.map(|friend| (friend.seat, friend.destination)) else {
            return self
                .events
                .push_back(Event::Error { message: "That is no friend who is in the party now.".into() });
        };
        self.leash.visit(self.last_frame, seat);
        let elsewhere = self.me().is_some_and(|me| me.destination != there);
        if let Some(location) = self.record().and_then(|record| record.location_of(there)).filter(|_| elsewhere) {
            self.send_door(location, Way::Asked);
        }
    }

    pub(super) fn send_door(&mut self, location: Location, way: Way) {
        if self.config.spectates {
            return;
        }
        (self.doors, self.recent.door) = (self.doors + 1, Some((location, way)));
        self.send(&ToHub::Door { location, serial: self.doors, way });
    }
}
