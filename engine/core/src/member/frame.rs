//! One frame: from the game's report to its orders.

use std::time::Duration;

use super::zone::{Context, Zone};
use super::{Member, Request, Status};
use crate::record::Presence;
use crate::seam::{Companion, GameEvent, Puppet, Report};
use crate::state::{AvatarState, MAX_LOADED_ZONES, PoseRow, Snapshot};
use crate::wire::{self, ToHub};
use crate::{Event, Game, PartyRecord, Time};

/// A longer frame is a stall, and counts only for this much towards any wait.
const LONGEST_FRAME: Duration = Duration::from_millis(100);
/// A frame this soon before a tick is due sends it, or 60 Hz frames would beat against 30 Hz ticks.
const TICK_SLACK: Duration = Duration::from_millis(4);

impl Member {
    /// Asks `game` what it shows and tells it what to do. Does nothing unless the member is seated.
    pub fn frame(&mut self, now: Time, game: &mut dyn Game) {
        if self.status != Status::Seated {
            return;
        }
        let dt = (now - self.last_frame).min(LONGEST_FRAME);
        self.last_frame = now;
        let mut report = std::mem::take(&mut self.report);
        report.clear();
        game.observe(&mut report);
        report.zones.truncate(MAX_LOADED_ZONES);
        self.report.loadout = report.loadout;
        report.events.drain(..).for_each(|event| self.handle_game_event(event));
        self.announce_proposal(game);
        if self.me().is_some_and(|me| !me.on_run)
            && std::mem::replace(&mut self.equipped, report.loadout) != report.loadout
        {
            self.send(&ToHub::Equip(report.loadout));
        }

        if let Some(record) = self.record.take() {
            self.bind_zones(now, &record, &mut report, game);
            self.publish_presence(&report);
            self.order_zones(now, dt, &record, &report);
            self.order_puppets(now, &record);
            self.order_player(now, &record, &report, game);
            let revive = self.revival.update(dt, &report, &self.orders.puppets, &record, self.config.game.revive_range);
            self.transmit.extend(revive.as_ref().map(wire::encode));
            self.record = Some(record);
        }
        if self.zones.iter().all(|zone| !zone.mirror.has_deaths()) {
            self.events.extend(self.outcome.take());
        }
        if now + TICK_SLACK >= self.next_tick {
            self.next_tick = self.next_tick.next_tick(now + TICK_SLACK);
            self.send_state(now, &report);
        }
        game.obey(&self.orders);
        self.report = report;
    }

    fn handle_game_event(&mut self, event: GameEvent) {
        match event {
            GameEvent::Door(location) => self.request(Request::Go(location)),
            GameEvent::Moved(location) => self.send_door(location, true),
            GameEvent::Propose(location) => {
                let open = self
                    .record
                    .as_ref()
                    .is_some_and(|record| record.proposal.is_some() || record.phase == crate::Phase::Run);
                self.request(if open { Request::Answer(true) } else { Request::Propose(location) });
            }
            GameEvent::Stored { id, new } => {
                self.orders.rewards.retain(|reward| reward.id != id);
                self.send(&ToHub::Stored(id));
                self.events.extend(new.then(|| Event::Reward { id: id.to_string() }));
            }
            GameEvent::Notice(message) => self.events.push_back(Event::Notice { message }),
        }
    }

    /// A run in a place that this game does not have gets a no.
    fn announce_proposal(&mut self, game: &dyn Game) {
        let Some((record, proposal)) = self.record.as_ref().and_then(|record| Some((record, record.proposal?))) else {
            return;
        };
        if !std::mem::replace(&mut self.proposal_seen.1, true) {
            let name = record.member(proposal.by).map(|member| member.name.to_string()).unwrap_or_default();
            match game.title_of(proposal.location) {
                Some(run) => self.events.push_back(Event::Proposal { name, run }),
                None => self.answer(false),
            }
        }
    }

    /// Keeps one [`Zone`] for each load that the game reports.
    fn bind_zones(&mut self, now: Time, record: &PartyRecord, report: &mut Report, game: &dyn Game) {
        // Until the hub has answered a door, the instance at that place may be one that it is about to replace.
        let answered = record.member(self.seat).is_some_and(|me| me.doors == self.doors);
        self.zones.retain(|zone| report.zones.iter().any(|it| it.load == zone.load));
        for (index, reported) in report.zones.iter_mut().enumerate() {
            match self.zones.iter().skip(index).position(|zone| zone.load == reported.load) {
                Some(offset) => self.zones.swap(index, index + offset),
                None => self.zones.insert(index, Zone::new(reported.load)),
            }
            if answered && self.zones[index].bind(now, record, reported.location) {
                // They happened before this instance, perhaps in another party.
                reported.events.clear();
                self.events.extend(
                    game.name_of(reported.location).filter(|_| index == 0).map(|zone| Event::ZoneEntered { zone }),
                );
            }
        }
    }

    fn publish_presence(&mut self, report: &Report) {
        let zones = self.zones.iter().filter_map(|zone| Some((zone.instance?, zone.load)));
        let down = report.avatar.map_or(self.presence.down, |avatar| avatar.flags.down);
        if down != self.presence.down || !zones.clone().eq(self.presence.zones.iter().copied()) {
            let falls = self.presence.falls + u32::from(down && !self.presence.down);
            self.presence = Presence { zones: zones.collect(), down, falls };
            self.send(&ToHub::Presence(self.presence.clone()));
        }
    }

    fn order_zones(&mut self, now: Time, dt: Duration, record: &PartyRecord, report: &Report) {
        self.orders.zones.resize_with(self.zones.len(), Default::default);
        let mut context = Context {
            now,
            dt: if report.safe { dt } else { Duration::ZERO },
            seat: self.seat,
            record,
            last_claim: &mut self.last_claim,
            transmit: &mut self.transmit,
            events: &mut self.events,
        };
        for ((zone, reported), orders) in self.zones.iter_mut().zip(&report.zones).zip(&mut self.orders.zones) {
            zone.frame(&mut context, reported, orders);
        }
    }

    fn order_puppets(&mut self, now: Time, record: &PartyRecord) {
        self.orders.puppets.clear();
        for member in record.connected().filter(|member| member.seat != self.seat) {
            let playback = &mut self.puppets[member.seat.index()];
            let (Some(newest), Some(moment)) = (playback.newest().copied(), playback.advance(now)) else {
                continue;
            };
            let here = self.zones.iter().any(|zone| zone.instance == Some(newest.instance));
            if here && moment.to.instance == newest.instance {
                let from = (moment.from.instance == newest.instance).then(|| PoseRow::of(&moment.from.row));
                let (pose, past_start) = moment.pose(from, PoseRow::of(&moment.to.row));
                let state = if past_start { moment.to } else { moment.from };
                let avatar = crate::seam::Avatar { pose, ..state.unpack() };
                self.orders.puppets.push(Puppet { seat: member.seat, avatar });
            }
        }
    }

    fn order_player(&mut self, now: Time, record: &PartyRecord, report: &Report, game: &dyn Game) {
        let Some(me) = record.member(self.seat) else {
            return;
        };
        let arrival = self.zones.iter().find(|zone| zone.instance == Some(me.destination));
        // Until the hub has answered a door, the destination in the record may be the place just left.
        let may_travel = arrival.is_none() && report.safe && me.doors == self.doors;
        let orders = &mut self.orders;
        (orders.solo, orders.seat, orders.leads) = (self.solo, self.seat, record.leads(self.seat));
        orders.travel = record.location_of(me.destination).filter(|&to| may_travel && game.name_of(to).is_some());
        orders.companions.clear();
        let others = record.bound_for(me.destination).filter(|other| other.seat != self.seat);
        orders.companions.extend(others.map(|other| Companion { seat: other.seat, loadout: other.loadout }));
        orders.hold = arrival.is_some_and(|zone| zone.is_at_barrier(now, record));
        orders.get_up = self.presence.down && me.raised >= self.presence.falls;
    }

    fn send_state(&mut self, now: Time, report: &Report) {
        let instance = self.zones.first().and_then(|zone| zone.instance);
        let before = self.last_avatar;
        self.last_avatar = report
            .avatar
            .zip(instance)
            .map(|(it, instance)| AvatarState::pack(&it, instance, now.into(), before.as_ref()));
        let mut snapshot = Snapshot::default();
        snapshot.avatars[self.seat.index()] = self.last_avatar;
        snapshot.zones.extend(
            self.zones.iter_mut().zip(&report.zones).filter_map(|(zone, reported)| zone.capture(now, reported)),
        );
        self.channel.send(now, snapshot, |packet| self.transmit.push_back(packet));
    }
}
