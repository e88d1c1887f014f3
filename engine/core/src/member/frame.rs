//! One frame: from the game's report to its orders.

use std::time::Duration;

use super::zone::Context;
use super::{Member, Request, Status};
use crate::seam::{GameEvent, Puppet, Report};
use crate::state::{AvatarState, MAX_LOADED_ZONES, PoseRow, Snapshot};
use crate::wire::{self, ToHub, Way};
use crate::{Event, Game, PartyRecord, Time};

/// A longer frame is a stall, and counts only for this much towards any wait.
const LONGEST_FRAME: Duration = Duration::from_millis(100);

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
        self.publish_story(&report);
        if let Some(news) = report.playthrough.and_then(|playthrough| self.earnings.note_playthrough(playthrough)) {
            self.send(&news);
        }
        report.events.drain(..).for_each(|event| self.handle_game_event(event));
        for stored in self.earnings.settle() {
            self.send(&stored);
        }
        self.tend_proposals(game);
        self.tend_points(now, game);
        if self.me().is_some_and(|me| !me.on_run)
            && std::mem::replace(&mut self.equipped, report.loadout) != report.loadout
        {
            self.send(&ToHub::Equip(report.loadout));
        }

        if let Some(record) = self.record.clone() {
            self.tend_company(now, &record);
            self.bind_zones(now, &record, &mut report, game);
            self.publish_presence(&report);
            self.order_zones(now, dt, &record, &report);
            self.reload_if_need_be(now);
            self.order_puppets(now, &record);
            self.order_player(now, &record, &report, game);
            self.note_trigger(&record, &report);
            self.order_scene(now, &record, &report);
            self.order_town(&record);
            self.order_fee(&record);
            self.order_spectator();
            let revive = self.revival.update(dt, &report, &self.orders.puppets, &record, self.config.game.revive_range);
            self.transmit.extend(revive.as_ref().map(wire::encode));
        }
        if self.zones.iter().all(|zone| !zone.mirror.has_deaths()) {
            self.events.extend(self.outcome.take());
        }
        if self.cadence.is_due(now, dt) {
            self.send_state(now, &report);
        }
        self.earnings.order(&mut self.orders);
        self.note_events();
        self.tend_reports(now, game);
        game.obey(&self.orders);
        self.report = report;
    }

    fn handle_game_event(&mut self, event: GameEvent) {
        match event {
            GameEvent::Door(location) => self.request(Request::Go(location)),
            GameEvent::Moved(location) => self.send_door(location, Way::Loaded),
            GameEvent::Treasure(chest) => {
                self.recent.treasures.extend((!self.orders.chests.contains(&chest)).then_some(chest));
                self.send(&ToHub::Treasure(chest));
            }
            GameEvent::Propose(location) => {
                let open = self
                    .record
                    .as_ref()
                    .is_some_and(|record| record.proposal.is_some() || record.phase == crate::Phase::Run);
                self.request(if open { Request::Answer(true) } else { Request::Propose(location) });
            }
            GameEvent::Stored { id, new } => {
                self.earnings.note_stored(id);
                self.events.extend(new.then(|| Event::Reward { id: id.to_string() }));
            }
            GameEvent::Held { id, enough } => self.tell_of_fee(id, enough),
            GameEvent::Onward => self.transmit.extend(self.instance().map(|here| wire::encode(&ToHub::Onward(here)))),
            GameEvent::Judged { serial, flaw } => self.pass_verdict(serial, flaw),
            GameEvent::Notice(message) => self.events.push_back(Event::Notice { message }),
            GameEvent::Error(message) => self.events.push_back(Event::Error { message }),
        }
    }

    /// Tells the player who has come and gone, and which of their lines will now never arrive.
    pub(super) fn tend_company(&mut self, now: Time, record: &PartyRecord) {
        let me = (!self.config.spectates).then_some(self.config.key);
        self.roster.update(now, record, me, &mut self.events);
        if !self.roster.is_gathering(now) {
            self.chat.give_up_on_absent(record, &mut self.events);
        }
    }

    fn order_zones(&mut self, now: Time, dt: Duration, record: &PartyRecord, report: &Report) {
        self.orders.zones.resize_with(self.zones.len(), Default::default);
        let mut context = Context {
            now,
            dt: if report.safe { dt } else { Duration::ZERO },
            seat: self.seat,
            key: self.config.key,
            record,
            last_claim: &mut self.last_claim,
            recent: &mut self.recent,
            earnings: &mut self.earnings,
            transmit: &mut self.transmit,
            events: &mut self.events,
        };
        for ((zone, reported), orders) in self.zones.iter_mut().zip(&report.zones).zip(&mut self.orders.zones) {
            zone.frame(&mut context, reported, orders);
        }
        let paused = self.paused_by(record);
        if std::mem::replace(&mut self.paused, paused.is_some()) != paused.is_some() {
            self.events
                .push_back(paused.map_or(Event::Resumed, |owner| Event::Paused { name: owner.name.to_string() }));
        }
    }

    fn order_puppets(&mut self, now: Time, record: &PartyRecord) {
        self.orders.puppets.clear();
        for member in record.connected() {
            if self.is_own(member.seat) {
                continue;
            }
            let playback = &mut self.puppets[member.seat.index()];
            let (Some(newest), Some(moment)) = (playback.newest().copied(), playback.advance(now)) else {
                continue;
            };
            let here = |state: &AvatarState| self.zones.iter().any(|zone| zone.instance == Some(state.instance));
            if here(&newest) && here(moment.to) {
                self.starvation.note(&moment);
                let from = here(moment.from).then(|| PoseRow::of(&moment.from.row));
                let (pose, past_start) = moment.pose(from, PoseRow::of(&moment.to.row));
                let state = if past_start { moment.to } else { moment.from };
                let avatar = crate::seam::Avatar { pose, ..state.unpack() };
                self.orders.puppets.push(Puppet { seat: member.seat, avatar });
            }
        }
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
        // The hub takes a short silence in a fight for a stall.
        if snapshot.zones.iter().any(|zone| zone.fighting) {
            self.channel.insist();
        }
        let mut audience = self.puppets.each_ref().map(|puppet| puppet.newest().map(|it| PoseRow::of(&it.row)));
        audience[self.seat.index()] = None;
        self.channel.send(now, snapshot, &audience, |packet| self.transmit.push_back(packet));
    }
}
