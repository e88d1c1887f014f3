//! Links and seats: who gets in, and what leaving means.

use std::time::Duration;

use super::{Hub, HubOutput, Link, LinkId};
use crate::handshake::{GREETING_WAIT, Refusal, protocol_difference};
use crate::record::Presence;
use crate::stored::Caller;
use crate::wire::{self, Channel, Greeting, Hello, ToMember};
use crate::{Addresses, MemberRecord, Name, Phase, PlayerKey, Seat, Time, WireError, names};

/// A lost player's seat is theirs for this long.
const SEAT_HOLD: Duration = Duration::from_secs(60);
/// A guest who has been silent for longer may never hear a goodbye.
const IN_REACH: Duration = Duration::from_secs(1);
const STRANGER_NOTICE_PAUSE: Duration = Duration::from_secs(30);

impl Hub {
    /// A transport has proved that the peer on `link` holds `key`.
    pub fn connect(&mut self, now: Time, link: LinkId, key: PlayerKey) {
        let channel = Channel::default();
        self.links.insert(
            link,
            Link { key, opened: now, seat: None, watches: None, resumed: false, channel, has_copy: false },
        );
    }

    /// A link was lost. Its seat is held.
    pub fn disconnect(&mut self, now: Time, link: LinkId) {
        self.forget(now, link);
        self.settle(now);
    }

    /// Starts hosting.
    pub fn admit_guests(&mut self, now: Time) {
        self.record.open = true;
        self.writes.note_change();
        self.settle(now);
    }

    /// Stops hosting, and sends the guests home. Those who are out of reach stay of the party: they may be playing on.
    pub(crate) fn stop_hosting(&mut self, now: Time, ends_party: bool) {
        const ENDED: &str = "The host ended the party.";
        if ends_party || self.absentees().is_empty() {
            self.party.set_locked(false);
        }
        self.record.open = false;
        self.drop_spectators(now, ENDED);
        let guests = self.record.members.iter().filter(|member| member.key != self.config.key);
        for (seat, key) in Vec::from_iter(guests.map(|member| (member.seat, member.key))) {
            self.waive_fee_of(key);
            if self.last_heard(seat).is_some_and(|heard| now - heard < IN_REACH) {
                self.dismiss(now, seat, ENDED);
            } else {
                self.unseat(now, seat, ENDED);
            }
        }
        self.settle(now);
    }

    pub(super) fn greet(&mut self, now: Time, link: LinkId, bytes: &[u8]) -> Result<(), WireError> {
        let key = self.links[&link].key;
        let hello = match Greeting::decode(bytes)? {
            Greeting::Hello(hello) => hello,
            Greeting::Probe { .. } => return Err(WireError::Malformed),
            Greeting::OtherProtocol(theirs) => {
                let difference = protocol_difference(theirs).unwrap_or_default();
                // This caller has shown no secret, so it must not be able to pester the leader.
                if now >= self.next_stranger_notice {
                    self.next_stranger_notice = now + STRANGER_NOTICE_PAUSE;
                    self.refuse_aloud(now, link, "Someone", difference);
                } else {
                    self.close(now, link, difference);
                }
                return Ok(());
            }
        };
        let seats = self.config.game.seats.clamp(1, crate::MAX_SEATS);
        let own = self.record.members.iter().find(|member| member.key == key).map(|member| member.seat);
        // With the founder away the lowest seat leads, so a newcomer sits below the leader only if they must.
        let leader = self.record.leader().map(|it| it.seat).filter(|_| key != self.record.founder);
        let free = Seat::all().take(seats).filter(|&seat| self.record.member(seat).is_none());
        let free = free.min_by_key(|&seat| Some(seat) < leader);
        let has_place = key == self.config.key || self.record.has_place(key);
        let caller = Caller { key, secret: hello.secret, has_place, resumes: hello.resumes };
        if let Err(refusal) = self.stored().judge(self.record.id, caller) {
            self.refuse(now, link, refusal);
        } else if self.allowances.get(&key).is_some_and(|allowance| allowance.is_out(now)) {
            self.close(now, link, "Your game sent far too much a moment ago. Try again in ten seconds.".into());
        } else if !self.record.open && key != self.config.key {
            self.refuse(now, link, Refusal::NotHosting);
        } else if let Some(difference) = self.config.game.identity().difference(&hello.identity) {
            self.refuse_aloud(now, link, hello.name.as_str(), difference);
        } else if hello.spectates {
            self.admit_spectator(now, link);
        } else if let Some(seat) = own.or(free) {
            self.seat(now, link, seat, key, hello);
        } else {
            let full = format!("The party is full: all {seats} seats are taken. Try again when someone has left.");
            self.refuse_aloud(now, link, hello.name.as_str(), full);
        }
        Ok(())
    }

    fn seat(&mut self, now: Time, link: LinkId, seat: Seat, key: PlayerKey, hello: Hello) {
        if let Some(old) = self.link_of(seat) {
            self.refuse(now, old, Refusal::Displaced);
        }
        // An edit under way was in the process that has gone.
        if self.record.editor().is_some_and(|editor| editor.seat == seat && editor.boot != hello.boot)
            && self.record.edit.is_some_and(|edit| edit.handed_in.is_none())
        {
            self.end_edit("dropped out while editing");
        }
        let same_game = self.record.member(seat).filter(|member| member.boot == hello.boot);
        let (raised, doors) = same_game.map_or((0, 0), |member| (member.raised, member.doors));
        // The founder's game takes a layout only from those whom it has itself allowed.
        if key == self.record.founder && same_game.is_none() {
            self.record.members.iter_mut().for_each(|member| member.may_edit = false);
        }
        let may_edit = self.record.member(seat).is_some_and(|member| member.may_edit);
        let links = self.record.member(seat).map_or(0, |member| member.links.wrapping_add(1));
        let playthrough = self.record.member(seat).and_then(|member| member.playthrough);
        self.held.remove(&seat);
        let (destination, on_run) = match (self.record.member(seat), self.record.leader()) {
            (Some(returning), _) => (returning.destination, returning.on_run),
            // Where portals are counted, spending one is the newcomer's own choice.
            (None, Some(leader)) if !leader.on_run || self.record.portals().is_none() => {
                (leader.destination, leader.on_run && self.record.phase == Phase::Run)
            }
            (None, _) => (self.instance_at(self.record.home), false),
        };
        self.record.members.retain(|member| member.seat != seat);
        self.record.members.push(MemberRecord {
            seat,
            key,
            name: hello.name.clone(),
            loadout: hello.loadout,
            connected: true,
            on_run,
            may_edit,
            destination,
            boot: hello.boot,
            presence: Presence::default(),
            raised,
            doors,
            links,
            playthrough,
        });
        self.record.members.sort_by_key(|member| member.seat);
        self.rename(seat, &hello.name);
        self.links.entry(link).and_modify(|link| link.seat = Some(seat));
        // The record and the pings are otherwise sent only when they change, and a second greeting may change nothing.
        self.published = None;
        self.send(seat, &ToMember::Pings(self.pings.0));
        self.tell_story(|member| member.seat == seat);
        self.send_all_owed(key);
        self.party.prune_players(|key| self.record.has_place(key));
    }

    /// A name that is like another's gets a number, so that players can tell each other apart.
    pub(super) fn rename(&mut self, seat: Seat, wanted: &Name) {
        let others = self.record.members.iter().filter(|other| other.seat != seat);
        let name = names::distinct(wanted, &Vec::from_iter(others.map(|other| &other.name)), seat.index() + 1);
        if let Some(member) = self.record.member_mut(seat) {
            self.party.admit(member.key, &name, None);
            member.name = name;
        }
    }

    pub(super) fn note_addresses(&mut self, key: PlayerKey, addresses: Addresses) {
        // On a server, members have no need to know where the others live.
        if !self.record.dedicated
            && let Some(member) = self.record.connected().find(|member| member.key == key)
        {
            self.party.admit(key, &member.name, Some(addresses));
        }
    }

    /// For a player who is not coming back by themselves, and need not be looked for.
    pub(crate) fn dismiss(&mut self, now: Time, seat: Seat, message: &str) {
        let Some(key) = self.record.member(seat).map(|member| member.key) else {
            return;
        };
        if self.record.payment_by(key).is_some() || self.is_last_on_run(seat) {
            self.bill_run();
        }
        self.party.dismiss(key);
        self.unseat(now, seat, message);
    }

    /// Removes the players and spectators whom `who` picks.
    pub(super) fn send_away(&mut self, now: Time, who: impl Fn(PlayerKey) -> bool, why: &str) {
        let removed = self.record.members.iter().filter(|member| who(member.key));
        for (seat, key) in Vec::from_iter(removed.map(|member| (member.seat, member.key))) {
            self.waive_fee_of(key);
            self.dismiss(now, seat, why);
        }
        for link in Vec::from_iter(self.links.iter().filter(|(_, link)| who(link.key)).map(|(&id, _)| id)) {
            self.close(now, link, why.into());
        }
    }

    /// Frees a held seat. A run that ends only because its last player has not come back is not billed.
    fn give_up_seat(&mut self, now: Time, seat: Seat) {
        if self.is_last_on_run(seat) {
            self.waive_fee();
        }
        self.unseat(now, seat, "Your seat was given up.");
    }

    fn is_last_on_run(&self, seat: Seat) -> bool {
        self.record.members.iter().filter(|member| member.on_run).map(|member| member.seat).eq([seat])
    }

    /// Frees a seat at once.
    fn unseat(&mut self, now: Time, seat: Seat, message: &str) {
        if let Some(link) = self.link_of(seat) {
            self.close(now, link, message.into());
        }
        if self.record.proposal.is_some_and(|proposal| proposal.by == seat) {
            self.cancel_proposal(seat, "left");
        }
        if self.record.edit.is_some_and(|edit| edit.by == seat && edit.handed_in.is_none()) {
            self.end_edit("left while editing");
        }
        self.held.remove(&seat);
        self.record.members.retain(|member| member.seat != seat);
        self.record.scene.iter_mut().for_each(|scene| scene.skips[seat.index()] = false);
        if let Some(proposal) = &mut self.record.proposal {
            proposal.answers[seat.index()] = None;
        }
    }

    pub(super) fn expire_waits(&mut self, now: Time) {
        self.allowances.retain(|_, allowance| !allowance.is_full(now));
        if self.record.members.is_empty() && self.record.dedicated {
            self.drop_spectators(now, "Everyone has left the party.");
        }
        let silent = self
            .links
            .iter()
            .filter(|(_, link)| link.seat.or(link.watches).is_none() && now - link.opened >= GREETING_WAIT);
        for link in silent.map(|(&id, _)| id).collect::<Vec<_>>() {
            self.close(now, link, "The host heard no greeting in time. Try again.".into());
        }
        while let Some((&seat, _)) = self.held.iter().find(|&(_, &since)| now - since >= SEAT_HOLD) {
            self.give_up_seat(now, seat);
        }
    }

    pub(super) fn close(&mut self, now: Time, link: LinkId, message: String) {
        self.end_link(now, link, &ToMember::Goodbye(message));
    }

    fn refuse(&mut self, now: Time, link: LinkId, refusal: Refusal) {
        self.end_link(now, link, &ToMember::Refused(refusal));
    }

    fn end_link(&mut self, now: Time, link: LinkId, last_words: &ToMember) {
        self.output.push_back(HubOutput::Send(link, wire::encode(last_words)));
        self.output.push_back(HubOutput::Close(link));
        self.forget(now, link);
    }

    /// Refuses, and tells the leader why, as they may be the one to put it right.
    fn refuse_aloud(&mut self, now: Time, link: LinkId, who: &str, reason: String) {
        if let Some(leader) = self.record.leader().filter(|_| self.record.open) {
            self.send(leader.seat, &ToMember::Notice(format!("{who} could not join. {reason}")));
        }
        self.close(now, link, reason);
    }

    fn forget(&mut self, now: Time, link: LinkId) {
        let link = self.links.remove(&link);
        self.record.spectators -= u8::from(link.as_ref().is_some_and(|link| link.watches.is_some()));
        let seat = link.and_then(|link| link.seat);
        if let Some(member) = seat.and_then(|seat| self.record.member_mut(seat)) {
            member.connected = false;
            member.presence = Presence::default();
            self.avatars[member.seat.index()] = None;
            self.held.insert(member.seat, now);
        }
    }

    fn link_of(&self, seat: Seat) -> Option<LinkId> {
        self.links.iter().find(|(_, link)| link.seat == Some(seat)).map(|(&id, _)| id)
    }
}
