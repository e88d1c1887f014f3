//! What arrives from the hub.

use super::resume::Linkage;
use super::{Member, Playback, Status};
use crate::ids::ClaimNumber;
use crate::reward::Source;
use crate::state::Tally;
use crate::wire::{self, Grant, ToHub, ToMember};
use crate::{Event, InstanceId, Outcome, Packet, PartyRecord, Seat, Share, Time, WireError, plain};

impl Member {
    pub(super) fn handle_packet(&mut self, arrived: Time, packet: &Packet) {
        let handled = match packet {
            Packet::Message(bytes) => wire::decode(bytes).and_then(|message| self.handle_message(arrived, message)),
            Packet::Datagram(bytes) => self.handle_state(arrived, bytes),
        };
        if let Err(error) = handled {
            self.handle_closed(&format!("Left the party: {error}. Check that you and the host run the same kh2coop."));
        }
    }

    /// The link is gone. If the hub gave a reason first, that one stands.
    pub(super) fn handle_closed(&mut self, reason: &str) {
        if !matches!(self.status, Status::Ended(_)) {
            self.status = Status::Ended(plain(reason));
            self.abandon();
        }
    }

    fn handle_state(&mut self, arrived: Time, bytes: &[u8]) -> Result<(), WireError> {
        let snapshot = self.channel.receive(arrived, bytes)?;
        self.channel.take_echo().into_iter().for_each(|echo| self.cadence.note(echo));
        let Some(snapshot) = snapshot else {
            return Ok(());
        };
        for (puppet, avatar) in self.puppets.iter_mut().zip(snapshot.avatars) {
            match avatar {
                Some(avatar) => puppet.push(arrived, avatar),
                None => *puppet = Playback::default(),
            }
        }
        for state in &snapshot.zones {
            if let Some(zone) = self.zone_mut(state.instance) {
                zone.handle_state(arrived, state);
            }
        }
        Ok(())
    }

    fn handle_message(&mut self, now: Time, message: ToMember) -> Result<(), WireError> {
        match message {
            ToMember::Goodbye(reason) => self.handle_closed(&reason),
            ToMember::Refused(refusal) => self.handle_closed(&refusal.to_string()),
            ToMember::Record(record) => self.adopt(now, *record),
            ToMember::Notice(message) => self.events.push_back(Event::Notice { message: plain(&message) }),
            ToMember::Rejected(message) => self.events.push_back(Event::Error { message: plain(&message) }),
            ToMember::Chat { id, name, text } => {
                if self.chat.hear(id) {
                    self.events.push_back(Event::Chat { name: name.to_string(), text: text.to_string() });
                }
                self.send(&ToHub::Heard(id));
            }
            ToMember::Heard { by, count } => self.chat.note_heard(by, count),
            ToMember::ChatRefused(count) => self.events.extend(self.chat.note_refused(count)),
            ToMember::Dealt { instance, damage, by, count } => {
                let own = (by == self.seat).then_some(ClaimNumber { boot: self.config.boot, count });
                if let Some(zone) = self.zone_mut(instance) {
                    zone.score.damage = damage;
                    zone.score.counted = own.or(zone.score.counted);
                }
            }
            ToMember::Pings(pings) => self.round_trips = pings,
            ToMember::Claim { instance, claim } => {
                self.zone_mut(instance).into_iter().for_each(|zone| zone.handle_claim(claim))
            }
            ToMember::Deed { instance, epoch, number, deed } => {
                if let Some(zone) = self.zone_mut(instance) {
                    zone.mirror.note_deed(epoch, number, deed);
                    if let Some(record) = &self.record {
                        self.recent.note_deed(now, record, instance, deed);
                        if let Some((source, Some(bounty))) = Source::of(deed) {
                            self.earnings.earn(instance, source, bounty, record.scaling(instance));
                        }
                    }
                }
            }
            ToMember::Resync => self.zones.iter_mut().for_each(|zone| zone.condemned |= !zone.is_owned()),
            ToMember::Enquiry(by) if self.journal.asked.len() < crate::MAX_SEATS => self.journal.asked.push((by, now)),
            ToMember::Testimony(from, testimony) => self.journal.take_testimony(from, *testimony),
            ToMember::Enquiry(_)
            | ToMember::Changes(_)
            | ToMember::Stopping
            | ToMember::Elsewhere(_)
            | ToMember::Stance(_) => {}
            ToMember::Ended { outcome, damage } => {
                self.shares = self.name_shares(damage);
                self.outcome = Some(match outcome {
                    Outcome::Wiped => Event::Wiped,
                    Outcome::Cleared => Event::EncounterCleared { damage: self.shares.clone() },
                });
            }
            ToMember::Layout(layout) => self.editing.layout = Some(layout),
            ToMember::Point(seat, instance, position) => self.note_point(now, seat, instance, position),
            ToMember::Wounded { instance, damage } => {
                self.zone_mut(instance).into_iter().for_each(|zone| zone.mirror.note_wound(now, damage))
            }
            ToMember::Owed(rewards) => {
                for reward in rewards {
                    self.earnings.owe(reward);
                }
            }
            ToMember::Grant(Grant { instance, load, epoch, state, claims }) => {
                let state = state.as_deref().map(wire::decode_zone).transpose()?;
                if let Some(zone) =
                    self.zones.iter_mut().find(|zone| (zone.instance, zone.load) == (Some(instance), load))
                {
                    let own = self.recent.claims_in(instance);
                    zone.handle_grant(now, epoch, state, claims.into_iter().chain(own));
                }
            }
            ToMember::Story(story) => {
                let old = self.orders.story.take().filter(|_| std::mem::replace(&mut self.telling.current, true));
                self.orders.story = old.into_iter().chain([story]).max_by_key(|story| story.version);
            }
            ToMember::Chests(chests) => {
                self.recent.treasures.retain(|chest| !chests.contains(chest));
                self.orders.chests = chests;
            }
            ToMember::Chest(chest) => {
                self.recent.treasures.remove(&chest);
                if let Err(place) = self.orders.chests.binary_search(&chest) {
                    self.orders.chests.insert(place, chest);
                }
            }
        }
        Ok(())
    }

    fn adopt(&mut self, now: Time, record: PartyRecord) {
        match record.connected().find(|member| member.key == self.config.key) {
            _ if self.config.spectates => self.keep_watch(&record, self.seat),
            Some(me) => self.seat = me.seat,
            None => return,
        }
        self.status = Status::Seated;
        if self.linkage == Linkage::Rerouted {
            self.settle_in(now, &record);
        } else if record.member(self.seat).is_some_and(|me| me.doors == self.doors) {
            self.recent.door = None;
        }
        let old = self.record.take();
        for seat in Seat::all() {
            let before = old.as_ref().and_then(|old| old.member(seat));
            let before =
                before.filter(|member| member.connected && (seat == self.seat || member.key != self.config.key));
            let after = record.member(seat).filter(|member| member.connected);
            if let Some((before, after)) = before.zip(after).filter(|(before, after)| before.boot == after.boot) {
                let name = after.name.to_string();
                match (before.is_down(), after.is_down()) {
                    (false, true) => self.events.push_back(Event::KnockedOut { name }),
                    (true, false) if after.raised > before.raised => self.events.push_back(Event::Revived { name }),
                    _ => {}
                }
            } else if !self.is_own(seat) {
                self.puppets[seat.index()] = Playback::default();
            }
        }
        self.tend_company(now, &record);
        for line in self.chat.repeats(&record) {
            self.send(&line);
        }
        for listed in &record.zones {
            self.zone_mut(listed.instance).into_iter().for_each(|zone| zone.handle_epoch(now, listed.epoch));
        }
        let serial = |record: &PartyRecord| record.proposal.map(|proposal| proposal.serial);
        if serial(&record) != old.as_deref().and_then(serial) {
            (self.ballot.arrived, self.ballot.is_news) = (now, true);
        }
        self.record = Some(record.into());
    }

    fn name_shares(&self, damage: Tally) -> Vec<Share> {
        let members = self.record.iter().flat_map(|record| &record.members);
        members
            .filter(|member| member.on_run || damage[member.seat.index()] > 0)
            .map(|member| Share { name: member.name.to_string(), damage: damage[member.seat.index()] })
            .collect()
    }

    fn zone_mut(&mut self, instance: InstanceId) -> Option<&mut super::Zone> {
        self.zones.iter_mut().find(|zone| zone.instance == Some(instance))
    }
}
