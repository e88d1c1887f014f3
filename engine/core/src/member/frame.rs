//! One frame: from the game's report to its orders.

use std::time::Duration;

use super::zone::{Context, Zone};
use super::{Member, Request, Status};
use crate::record::Presence;
use crate::seam::{Companion, GameEvent, Puppet, Report};
use crate::state::{AvatarState, MAX_LOADED_ZONES, PoseRow, Snapshot};
use crate::wire::{self, ToHub, Way};
use crate::{Event, Game, PartyRecord, Time, Travel};

/// A longer frame is a stall, and counts only for this much towards any wait.
const LONGEST_FRAME: Duration = Duration::from_millis(100);
/// A fault that a reload does not mend must not keep the player loading.
const RELOAD_PAUSE: Duration = Duration::from_secs(30);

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
        report.events.drain(..).for_each(|event| self.handle_game_event(event));
        self.tend_proposals(game);
        self.tend_points(now, game);
        if self.me().is_some_and(|me| !me.on_run)
            && std::mem::replace(&mut self.equipped, report.loadout) != report.loadout
        {
            self.send(&ToHub::Equip(report.loadout));
        }

        if let Some(record) = self.record.take() {
            self.bind_zones(now, &record, &mut report, game);
            self.publish_presence(&report);
            self.order_zones(now, dt, &record, &report);
            self.reload_if_need_be(now);
            self.order_puppets(now, &record);
            self.order_player(now, &record, &report, game);
            self.order_story(now, &record, &report);
            self.order_town(&record);
            self.order_fee(&record);
            self.order_spectator();
            let revive = self.revival.update(dt, &report, &self.orders.puppets, &record, self.config.game.revive_range);
            self.transmit.extend(revive.as_ref().map(wire::encode));
            self.record = Some(record);
        }
        if self.zones.iter().all(|zone| !zone.mirror.has_deaths()) {
            self.events.extend(self.outcome.take());
        }
        if self.cadence.is_due(now, dt) {
            self.send_state(now, &report);
        }
        self.note_events();
        self.tend_reports(now, game);
        game.obey(&self.orders);
        self.report = report;
    }

    fn handle_game_event(&mut self, event: GameEvent) {
        match event {
            GameEvent::Door(location) => self.request(Request::Go(location)),
            GameEvent::Moved(location) => self.send_door(location, Way::Loaded),
            GameEvent::Treasure { chest, bounty } => {
                self.recent.treasures.retain(|&(other, _)| other != chest);
                self.recent.treasures.extend((!self.orders.chests.contains(&chest)).then_some((chest, bounty)));
                self.send(&ToHub::Treasure { chest, bounty });
            }
            GameEvent::Propose(location) => {
                let open = self
                    .record
                    .as_ref()
                    .is_some_and(|record| record.proposal.is_some() || record.phase == crate::Phase::Run);
                self.request(if open { Request::Answer(true) } else { Request::Propose(location) });
            }
            GameEvent::Stored { id, new } => {
                self.orders.rewards.retain(|reward| reward.id != id);
                self.orders.bills.retain(|bill| bill.id != id);
                self.send(&ToHub::Stored(id));
                self.events.extend(new.then(|| Event::Reward { id: id.to_string() }));
            }
            GameEvent::Held { id, enough } => self.tell_of_fee(id, enough),
            GameEvent::Onward => self.transmit.extend(self.instance().map(|here| wire::encode(&ToHub::Onward(here)))),
            GameEvent::Judged { serial, flaw } => self.pass_verdict(serial, flaw),
            GameEvent::Notice(message) => self.events.push_back(Event::Notice { message }),
        }
    }

    /// Keeps one [`Zone`] for each load that the game reports.
    fn bind_zones(&mut self, now: Time, record: &PartyRecord, report: &mut Report, game: &dyn Game) {
        // Until the hub has answered a door, the instance at that place may be one that it is about to replace.
        let answered = record.member(self.seat).is_some_and(|me| me.doors == self.doors);
        for zone in &self.zones {
            let strayed =
                report.zones.iter().find(|it| it.load == zone.load && !it.location.is_same_zone(zone.location));
            let name = strayed.map(|it| game.name_of(it.location).unwrap_or_default());
            self.events.extend(
                name.map(|name| Event::Desync { message: format!("this game is in the {name}, with no load") }),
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

    fn publish_presence(&mut self, report: &Report) {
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

    fn order_zones(&mut self, now: Time, dt: Duration, record: &PartyRecord, report: &Report) {
        self.orders.zones.resize_with(self.zones.len(), Default::default);
        let mut context = Context {
            now,
            dt: if report.safe { dt } else { Duration::ZERO },
            seat: self.seat,
            record,
            last_claim: &mut self.last_claim,
            recent: &mut self.recent,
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

    /// The last repair, when neither a value nor an enemy could be put right.
    fn reload_if_need_be(&mut self, now: Time) {
        let broken = self.zones.first_mut().filter(|zone| !zone.condemned && zone.mirror.is_beyond_repair());
        if let Some(zone) = broken.filter(|_| now >= self.next_reload) {
            (zone.condemned, self.next_reload) = (true, now + RELOAD_PAUSE);
            self.journal.note(now, "The zone is loaded again.".into(), false);
            self.journal.wanted = Some("A desync needed a reload.".into());
            self.send(&ToHub::Reloaded);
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

    fn order_player(&mut self, now: Time, record: &PartyRecord, report: &Report, game: &dyn Game) {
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
        orders.travel = record.location_of(me.destination).filter(|&to| may_travel && game.name_of(to).is_some());
        (orders.founder, orders.mode) = (me.key == record.founder, record.rules.travel);
        let together =
            |leader: &&crate::MemberRecord| orders.mode == Travel::Together && leader.destination == me.destination;
        let leader = record.leader().filter(together).map(|leader| leader.seat).filter(|_| record.scene.is_none());
        let in_sight = if arrival.is_some() && me.doors == self.doors { &orders.puppets[..] } else { &[] };
        orders.recall = self.leash.update(now, &self.config.game, report, in_sight, leader, &mut self.events);
        orders.companions.clear();
        let others = record.bound_for(me.destination).filter(|other| other.seat != self.seat || self.config.spectates);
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
        // The hub takes a short silence in a fight for a stall.
        if snapshot.zones.iter().any(|zone| zone.fighting) {
            self.channel.insist();
        }
        let mut audience = self.puppets.each_ref().map(|puppet| puppet.newest().map(|it| PoseRow::of(&it.row)));
        audience[self.seat.index()] = None;
        self.channel.send(now, snapshot, &audience, |packet| self.transmit.push_back(packet));
    }
}
