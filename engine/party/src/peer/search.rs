//! Finding the party's hub, and deciding who starts one when there is none.
//!
//! Nobody votes. Each asks the others where they stand and acts on the answers by the same rules. If two hubs come of
//! that, the lesser gives way when they meet.

use std::cmp::Reverse;
use std::collections::BTreeMap;
use std::time::Duration;

use coop_wire::{PlayerKey, Time};

use super::output::Outbox;
use crate::ids::LinkId;
use crate::message::{Greeting, PeerStatus};
use crate::stored::{Contact, MAX_ADDRESS_BYTES, MAX_CONTACTS};

/// Whoever has not answered by now counts as out of reach.
const ANSWER_WAIT: Duration = Duration::from_millis(1500);
/// A guest who hears neither the hub nor any other guest is most likely the one who is cut off, and waits longer.
const LONE_WAIT: Duration = Duration::from_millis(3000);
/// A hub that only the others can reach, or a better heir who starts none, is waited for no longer.
pub(super) const LONGEST_WAIT: Duration = Duration::from_secs(10);
const PROBE_LIFE: Duration = Duration::from_secs(3);
/// An answer is believed for this long.
const ANSWER_LIFE: Duration = Duration::from_secs(2);
/// A hub looks for absent members for this long after the last one went.
const HUB_SEARCH: Duration = Duration::from_secs(30 * 60);
/// A process that has not run for this long has been asleep. Its hub looks anew, as it could not meanwhile.
const SLEEP: Duration = Duration::from_secs(60);
/// A hub that has turned this player down is left alone for this long.
const SHUN: Duration = Duration::from_secs(10);

/// A hub that this process no longer hears.
pub(super) struct SilentHub {
    pub(super) key: PlayerKey,
    /// Its other guests.
    pub(super) fellows: Vec<PlayerKey>,
}

#[derive(Default)]
pub(super) struct Search {
    /// Those under way, and since when.
    probes: BTreeMap<LinkId, (Contact, Time)>,
    /// When each player's last probe ended.
    probed: BTreeMap<PlayerKey, Time>,
    /// Each with when it came.
    answers: BTreeMap<PlayerKey, (Time, PeerStatus)>,
    /// Addresses that are newer than the stored ones, or of players who are not among those.
    leads: BTreeMap<PlayerKey, Contact>,
    /// Who, and until when.
    shunned: Option<(PlayerKey, Time)>,
    silent_hub: Option<SilentHub>,
    /// How many members this process's hub is missing.
    absent: usize,
    /// When that last changed, or the process woke.
    absent_since: Time,
    last_count: Time,
    /// The player has been told of another hub that has no room for this one's players.
    has_told_of_split: bool,
}

impl Search {
    pub(super) fn starting_at(former_hub: Contact) -> Self {
        Self { leads: [(former_hub.key, former_hub)].into(), ..Self::default() }
    }

    /// Whether `hub` has other guests, and each has said that they have lost it too.
    pub(super) fn have_all_lost(&self, hub: &SilentHub) -> bool {
        let has_lost_it = |fellow| match self.answers.get(fellow) {
            Some((_, PeerStatus::Follows(theirs))) => theirs.key != hub.key,
            Some((_, status)) => *status != PeerStatus::Absent,
            None => false,
        };
        !hub.fellows.is_empty() && hub.fellows.iter().all(has_lost_it)
    }

    /// `hub` has fallen silent. The search keeps what its other guests have answered meanwhile.
    pub(super) fn note_silent_hub(&mut self, contact: Contact, hub: SilentHub) {
        self.leads.insert(hub.key, contact);
        self.silent_hub = Some(hub);
        // The heir's first probes tell the others where to go, so they must not wait.
        self.probed.clear();
    }

    /// Ends every probe, and forgets all.
    pub(super) fn stop(&mut self, outbox: &mut Outbox) {
        for link in std::mem::take(self).probes.into_keys() {
            outbox.close(link);
        }
    }

    /// The `stored` contacts and the leads. A lead replaces a stored contact with the same key.
    pub(super) fn contacts(&self, mut stored: Vec<Contact>) -> Vec<Contact> {
        stored.retain(|contact| !self.leads.contains_key(&contact.key));
        stored.extend(self.leads.values().cloned());
        stored
    }

    pub(super) fn note_answer(&mut self, now: Time, from: Contact, status: PeerStatus) {
        let key = from.key;
        if let PeerStatus::Follows(hub) = &status {
            self.add_lead(hub.clone());
        }
        if self.add_lead(from) {
            self.answers.insert(key, (now, status));
        }
    }

    /// `former` has said that it runs no hub, and perhaps who does.
    pub(super) fn note_no_hub(&mut self, now: Time, former: Contact, other: Option<Contact>) {
        self.note_answer(now, former, other.map_or(PeerStatus::Absent, PeerStatus::Follows));
    }

    pub(super) fn forget_answer(&mut self, key: PlayerKey) {
        self.answers.remove(&key);
    }

    pub(super) fn forget_old_answers(&mut self, now: Time) {
        self.answers.retain(|_, (at, _)| now - *at < ANSWER_LIFE);
    }

    pub(super) fn shun(&mut self, now: Time, key: PlayerKey) {
        self.shunned = Some((key, now + SHUN));
    }

    /// True the first time only.
    pub(super) fn note_split(&mut self) -> bool {
        !std::mem::replace(&mut self.has_told_of_split, true)
    }

    pub(super) fn note_absent(&mut self, now: Time, absent: usize) {
        let has_slept = now - std::mem::replace(&mut self.last_count, now) >= SLEEP;
        if absent != self.absent || has_slept {
            self.absent = absent;
            self.absent_since = now;
        }
    }

    pub(super) fn has_hub_given_up(&self, now: Time) -> bool {
        now - self.absent_since >= HUB_SEARCH
    }

    /// One who is in a party keeps a lead only while it is fresh, or they would call those who have left or been banned.
    pub(super) fn forget_old_leads(&mut self) {
        let is_followed = |key: PlayerKey| {
            self.answers.values().any(|(_, status)| matches!(status, PeerStatus::Follows(hub) if hub.key == key))
        };
        self.leads.retain(|&key, _| self.answers.contains_key(&key) || is_followed(key));
    }

    /// Sends `probe` to each of `contacts` whose last one ended at least `pause` ago.
    pub(super) fn probe(
        &mut self,
        now: Time,
        outbox: &mut Outbox,
        contacts: Vec<Contact>,
        pause: Duration,
        probe: &Greeting,
    ) {
        for contact in contacts {
            let is_under_way = self.probes.values().any(|(other, _)| other.key == contact.key);
            let has_rested = self.probed.get(&contact.key).is_none_or(|&ended| now - ended >= pause);
            if has_rested && !is_under_way {
                let link = outbox.dial(contact.clone(), probe.encode());
                self.probes.insert(link, (contact, now));
            }
        }
    }

    /// Returns whom it went to, if `link` is a probe's.
    pub(super) fn end_probe(&mut self, now: Time, link: LinkId) -> Option<Contact> {
        let (contact, _) = self.probes.remove(&link)?;
        self.probed.insert(contact.key, now);
        Some(contact)
    }

    pub(super) fn end_overdue_probes(&mut self, now: Time, outbox: &mut Outbox) {
        for (link, (contact, _)) in self.probes.extract_if(.., |_, (_, since)| now - *since >= PROBE_LIFE) {
            self.probed.insert(contact.key, now);
            outbox.close(link);
        }
    }

    /// The best hub that has answered, if it outranks this process. Its addresses may have been forgotten.
    pub(super) fn better_hub(
        &self,
        now: Time,
        me: PlayerKey,
        mine: &PeerStatus,
    ) -> Option<(Option<Contact>, &PeerStatus)> {
        let shunned = self.shunned.filter(|&(_, until)| now < until).map(|(key, _)| key);
        let answers = self.statuses().filter(|&(key, _)| Some(key) != shunned);
        let (key, status) = answers.max_by_key(|&(key, status)| rank(key, status))?;
        (rank(key, status) > rank(me, mine)).then(|| (self.leads.get(&key).cloned(), status))
    }

    /// Whether this process, which has found no hub and has `waited` so long, is the one to start the next.
    pub(super) fn should_start_hub(
        &self,
        waited: Duration,
        me: PlayerKey,
        mine: &PeerStatus,
        sought: &[Contact],
    ) -> bool {
        let all_have_answered = sought.iter().all(|contact| self.answers.contains_key(&contact.key));
        let should_defer = self.statuses().any(|(key, theirs)| match (theirs, mine) {
            // They still hear a hub, which this process may yet reach.
            (PeerStatus::Follows(hub), _) => hub.key != me,
            // The lowest seat is the heir.
            (PeerStatus::Adrift(their_seat), PeerStatus::Adrift(my_seat)) => (their_seat, key) < (my_seat, me),
            // They have the party's record, and this process has not.
            (PeerStatus::Adrift(_), _) => true,
            _ => false,
        });
        let is_agreed = self.silent_hub.as_ref().is_some_and(|hub| self.have_all_lost(hub));
        let is_alone = self.answers.is_empty() && self.silent_hub.as_ref().is_some_and(|hub| !hub.fellows.is_empty());
        let patience = if is_alone { LONE_WAIT } else { ANSWER_WAIT };
        waited >= LONGEST_WAIT || (!should_defer && (all_have_answered || is_agreed || waited >= patience))
    }

    fn statuses(&self) -> impl Iterator<Item = (PlayerKey, &PeerStatus)> {
        self.answers.iter().map(|(&key, (_, status))| (key, status))
    }

    /// False if it is past a limit.
    fn add_lead(&mut self, contact: Contact) -> bool {
        let has_room = self.leads.len() < 2 * MAX_CONTACTS || self.leads.contains_key(&contact.key);
        let fits = has_room && contact.addresses.0.len() <= MAX_ADDRESS_BYTES;
        if fits {
            self.leads.insert(contact.key, contact);
        }
        fits
    }
}

/// Of two hubs the one with more players wins, then the founder's, then the one with the lower key. A process with no hub ranks below every hub.
fn rank(key: PlayerKey, status: &PeerStatus) -> Option<impl Ord + use<>> {
    match *status {
        PeerStatus::Hosting { connected, is_founder, .. } => Some((connected, is_founder, Reverse(key))),
        _ => None,
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_hub_gives_up_on_absent_members_only_after_half_an_hour_awake() {
        let mut search = Search::default();
        let mut has_given_up = |second| {
            let now = Time(Duration::from_secs(second));
            search.note_absent(now, 1);
            search.has_hub_given_up(now)
        };
        let night = 8 * 3600;
        assert!(!has_given_up(1));
        assert_eq!((night..night + 3600).find(|&second| has_given_up(second)), Some(night + 30 * 60));
    }
}
