//! Finding the party's hub, and deciding who starts one when there is none.
//!
//! Nobody votes. Each asks the others where they stand and acts on the answers by the same rules, and if two hubs come
//! of that, the lesser gives way when they meet.

use std::cmp::Reverse;
use std::collections::BTreeMap;
use std::time::Duration;

use super::{Delivery, Footing, Station, StationOutput};
use crate::handshake::Refusal;
use crate::stored::{MAX_ADDRESS_BYTES, MAX_CONTACTS, PartyChange};
use crate::wire::{self, Greeting, Stance, ToMember};
use crate::{Contact, Hub, LinkId, Packet, PlayerKey, Time};

pub(super) const TICK: Duration = Duration::from_millis(100);
/// Whoever has not answered by now counts as out of reach.
const ANSWER_WAIT: Duration = Duration::from_millis(1500);
const PROBE_LIFE: Duration = Duration::from_secs(3);
/// An answer is believed for this long.
const ANSWER_LIFE: Duration = Duration::from_secs(2);
/// A hub that only the others can reach, or a better heir who starts none, is waited for no longer.
const LONGEST_WAIT: Duration = Duration::from_secs(10);
/// A server is waited for this long.
const SERVER_WAIT: Duration = Duration::from_secs(10 * 60);
const PROBE_PAUSE: Duration = Duration::from_millis(300);
/// A hub looks for absent members less often, and for this long after the last one went.
const HUB_PROBE_PAUSE: Duration = Duration::from_secs(1);
const HUB_SEARCH: Duration = Duration::from_secs(30 * 60);
/// A hub that has turned this player down is left alone for this long.
const SHUN: Duration = Duration::from_secs(10);

#[derive(Default)]
pub(super) struct Search {
    /// Those under way, and since when.
    probes: BTreeMap<LinkId, (Contact, Time)>,
    /// When each player's last probe ended.
    probed: BTreeMap<PlayerKey, Time>,
    answers: BTreeMap<PlayerKey, (Time, Stance)>,
    /// Addresses that are newer than the stored ones, or of players who are not among those.
    leads: BTreeMap<PlayerKey, Contact>,
    shunned: Option<(PlayerKey, Time)>,
    /// How many a hub has been missing, and since when.
    absent: (usize, Time),
    /// The player has been told of another hub that has no room for this one's players.
    told_of_split: bool,
}

impl Search {
    pub(super) fn starting_at(former: Contact) -> Self {
        Self { leads: [(former.key, former)].into(), ..Self::default() }
    }

    pub(super) fn note(&mut self, now: Time, from: Contact, stance: Stance) {
        let key = from.key;
        if let Stance::Follows(hub) = &stance {
            self.add_lead(hub.clone());
        }
        if self.add_lead(from) {
            self.answers.insert(key, (now, stance));
        }
    }

    /// `former` has said that it is no hub, and perhaps who is.
    pub(super) fn doubt(&mut self, now: Time, former: Contact, other: Option<Contact>) {
        self.note(now, former, other.map_or(Stance::Absent, Stance::Follows));
    }

    pub(super) fn forget(&mut self, key: PlayerKey) {
        self.answers.remove(&key);
    }

    pub(super) fn shun(&mut self, now: Time, key: PlayerKey) {
        self.shunned = Some((key, now + SHUN));
    }

    pub(super) fn end_probe(&mut self, now: Time, link: LinkId) -> Option<Contact> {
        let (contact, _) = self.probes.remove(&link)?;
        self.probed.insert(contact.key, now);
        Some(contact)
    }

    fn add_lead(&mut self, contact: Contact) -> bool {
        let fits = self.leads.len() < 2 * MAX_CONTACTS || self.leads.contains_key(&contact.key);
        let sound = fits && contact.addresses.0.len() <= MAX_ADDRESS_BYTES;
        self.leads.extend(sound.then_some((contact.key, contact)));
        sound
    }
}

/// Of two hubs the one with more players wins, then the founder's, then the one with the lower key.
fn rank(key: PlayerKey, stance: &Stance) -> Option<impl Ord + use<>> {
    match *stance {
        Stance::Hub { members, founder, .. } => Some((members, founder, Reverse(key))),
        _ => None,
    }
}

impl Station {
    pub(super) fn stance(&self, now: Time) -> Stance {
        match &self.footing {
            Footing::Hub(hub, _) if hub.record().open => Stance::Hub {
                members: hub.record().connected().count() as u8,
                founder: hub.record().founder == self.own.key,
                seated: hub.record().members.iter().map(|member| member.key).collect(),
            },
            Footing::Guest { hub, heard, .. } if now - *heard < ANSWER_WAIT => Stance::Follows(hub.clone()),
            Footing::Hub(..) => Stance::Absent,
            // One who has not heard the hub for a while is about to be adrift, and must be counted with.
            Footing::Guest { .. } | Footing::Adrift(_) => {
                let me = self.legacy.iter().flat_map(|legacy| &legacy.record.members).find(|it| it.key == self.own.key);
                me.map_or(Stance::Absent, |me| Stance::Adrift(me.seat))
            }
        }
    }

    /// Everyone who may know where the party is, but those who are linked to this process's hub.
    pub(super) fn sought(&self) -> Vec<Contact> {
        let mut contacts = self.parties.contacts(self.visit.as_ref().map_or(self.secret, |visit| visit.secret));
        contacts.retain(|contact| !self.search.leads.contains_key(&contact.key));
        contacts.extend(self.search.leads.values().cloned());
        let linked = |key| self.hub().is_some_and(|hub| hub.record().connected().any(|member| member.key == key));
        contacts.retain(|contact| contact.key != self.own.key && !linked(contact.key));
        contacts
    }

    pub(super) fn hear_probe(&mut self, now: Time, link: LinkId, packet: &Packet) {
        if let Packet::Message(bytes) = packet
            && let Some(contact) = self.search.end_probe(now, link)
        {
            self.output.push_back(StationOutput::Close(link));
            let stance = match wire::decode(bytes) {
                Ok(ToMember::Stance(stance)) => stance,
                Ok(ToMember::Changes(bans)) if self.is_banned_by(&bans) => return self.accept_ban(now),
                _ => Stance::Absent,
            };
            self.search.note(now, contact, stance);
            self.decide(now);
        }
    }

    /// Another's copy may be stale. A ban that this player's copy knows to be lifted does not count.
    fn is_banned_by(&self, bans: &[PartyChange]) -> bool {
        let secret = self.visit.as_ref().map_or(self.secret, |visit| visit.secret);
        let Some((id, stored)) = self.parties.find(secret) else {
            return false;
        };
        let mut merged = stored.clone();
        for ban in bans {
            merged.apply(ban);
        }
        id != self.own.secret && merged.is_banned(self.own.key)
    }

    fn accept_ban(&mut self, now: Time) {
        let reason = Refusal::Banned.to_string();
        match &mut self.visit {
            // A hub that knows better may yet be found.
            Some(visit) => visit.failure = reason,
            None => self.withdraw_unwillingly(now, reason),
        }
    }

    /// Whether all who are linked to this process's hub would get a seat at the hub of `stance`.
    fn has_room_at(&self, stance: &Stance) -> bool {
        let (Some(hub), Stance::Hub { seated, .. }) = (self.hub().filter(|hub| hub.record().open), stance) else {
            return true;
        };
        let newcomers = hub.record().connected().filter(|member| !seated.contains(&member.key)).count();
        newcomers == 0 || seated.len() + newcomers <= self.own.game.seats.min(crate::MAX_SEATS)
    }

    pub(super) fn stop_probing(&mut self) {
        self.output.extend(std::mem::take(&mut self.search).probes.into_keys().map(StationOutput::Close));
    }

    pub(super) fn seek(&mut self, now: Time) {
        let greeted = self.visit.as_mut().filter(|visit| visit.port.greeting.is_some());
        if let Some(host) = greeted.and_then(|visit| visit.first.take()) {
            self.greet(now, host, true);
        }
        let overdue = self.search.probes.iter().filter(|(_, (_, since))| now - *since >= PROBE_LIFE);
        for link in overdue.map(|(&link, _)| link).collect::<Vec<_>>() {
            self.search.end_probe(now, link);
            self.output.push_back(StationOutput::Close(link));
        }
        self.decide(now);
        let absent = self.hub().map_or(0, |hub| hub.absentees().len());
        if absent != self.search.absent.0 {
            self.search.absent = (absent, now);
        }
        let pause = match &self.footing {
            _ if self.visit.is_some() || self.opening.is_some() => PROBE_PAUSE,
            Footing::Adrift(_) if self.port.is_some() => PROBE_PAUSE,
            Footing::Hub(hub, _) if hub.record().open && now - self.search.absent.1 < HUB_SEARCH => {
                // A lead is followed only while it is fresh, or a hub would call those who have left for ever.
                let answers = &self.search.answers;
                let named = |key| answers.values().any(|(_, it)| matches!(it, Stance::Follows(hub) if hub.key == key));
                self.search.leads.retain(|key, _| answers.contains_key(key) || named(*key));
                HUB_PROBE_PAUSE
            }
            _ => return,
        };
        let is_due = |contact: &Contact| {
            self.search.probes.values().all(|(other, _)| other.key != contact.key)
                && self.attempt.as_ref().is_none_or(|attempt| attempt.hub.key != contact.key)
                && self.search.probed.get(&contact.key).is_none_or(|&at| now - at >= pause)
        };
        for contact in Vec::from_iter(self.sought().into_iter().filter(is_due)) {
            self.probe(now, contact);
        }
    }

    fn probe(&mut self, now: Time, contact: Contact) {
        let (secret, stance) =
            self.visit.as_ref().map_or((self.secret, self.stance(now)), |it| (it.secret, Stance::Absent));
        let probe = Greeting::Probe { secret, addresses: self.addresses.clone().unwrap_or_default(), stance };
        let link = self.new_link();
        self.output.extend([StationOutput::Dial(link, contact.clone()), StationOutput::Send(link, probe.encode())]);
        self.search.probes.insert(link, (contact, now));
    }

    fn decide(&mut self, now: Time) {
        self.search.answers.retain(|_, (at, _)| now - *at < ANSWER_LIFE);
        let ours = if self.visit.is_some() { Stance::Absent } else { self.stance(now) };
        let looking = match (&self.footing, &ours) {
            (Footing::Guest { .. }, _) => false,
            (Footing::Hub(..), Stance::Absent) => self.visit.is_some() || self.opening.is_some(),
            _ => true,
        };
        if !looking || self.attempt.as_ref().is_some_and(|attempt| !attempt.blind) {
            return;
        }
        let shunned = self.search.shunned.filter(|&(_, until)| now < until).map(|(key, _)| key);
        let answers = || self.search.answers.iter().map(|(&key, (_, stance))| (key, stance));
        let best = answers().filter(|&(key, _)| Some(key) != shunned).max_by_key(|&(key, stance)| rank(key, stance));
        if let Some((key, theirs)) = best.filter(|&(key, stance)| rank(key, stance) > rank(self.own.key, &ours)) {
            if !self.has_room_at(theirs) {
                return self.tell_of_split();
            }
            if let Some(hub) = self.search.leads.get(&key).cloned() {
                self.greet(now, hub, false);
            }
            return;
        }
        let ((Footing::Adrift(since), _) | (_, Some(since))) = (&self.footing, &self.opening) else {
            return;
        };
        let since = *since;
        if let Some(record) = self.legacy.as_ref().map(|legacy| &legacy.record).filter(|_| self.opening.is_none()) {
            let spectates = record.members.iter().all(|member| member.key != self.own.key);
            match (record.dedicated, spectates) {
                (true, _) if now - since >= SERVER_WAIT => {
                    return self.close_port(
                        now,
                        "The server has not come back. Join again with the same code when it has.".into(),
                    );
                }
                (false, true) if now - since >= LONGEST_WAIT => {
                    return self.close_port(now, "The party's host has gone.".into());
                }
                (true, _) | (_, true) => return,
                (false, false) => {}
            }
        }
        let all_answered = self.sought().iter().all(|contact| self.search.answers.contains_key(&contact.key));
        let defers = answers().any(|(key, theirs)| match (theirs, &ours) {
            (Stance::Follows(hub), _) => hub.key != self.own.key,
            (Stance::Adrift(theirs), Stance::Adrift(ours)) => (theirs, key) < (ours, self.own.key),
            (Stance::Adrift(_), _) => true,
            _ => false,
        });
        if now - since >= LONGEST_WAIT || (!defers && (all_answered || now - since >= ANSWER_WAIT)) {
            self.start_hub(now);
        }
    }

    fn tell_of_split(&mut self) {
        if !std::mem::replace(&mut self.search.told_of_split, true) {
            let news = "The party was split, and now has too many players to be one. It joins up when there is room.";
            self.deliver(|route| Delivery::Packet(route, wire::encode(&ToMember::Notice(news.into()))));
        }
    }

    fn start_hub(&mut self, now: Time) {
        if let Footing::Hub(hub, _) = &mut self.footing {
            self.opening = None;
            return hub.admit_guests(now);
        }
        if let Some(legacy) = self.legacy.clone().filter(|_| self.port.as_ref().is_some_and(|it| it.greeting.is_some()))
        {
            let stored = self.parties.get(self.secret).cloned().unwrap_or_default();
            self.footing = Footing::Hub(Box::new(Hub::succeed(now, self.hub_config(), stored, legacy)), None);
            self.reroute();
            self.link_to_own_hub(now);
        }
    }
}
