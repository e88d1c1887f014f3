//! All of a server's parties: which links belong to each, when each is due, and what they have to say.

use std::collections::{BTreeMap, BTreeSet, VecDeque};

use coop_ledger::Revision;
use coop_wire::{BootId, Packet, PlayerKey, Time};

use super::hosted::HostedParty;
use super::output::{PartyServerConfig, ServerNote, ServerOutput};
use super::stored::{PartyId, StoredServerParty, Uptime};
use crate::hub::Hub;
use crate::ids::{LinkId, PartySecret};
use crate::message::{Greeting, Hello, ToMember};

pub(super) struct PartyTable {
    config: PartyServerConfig,
    parties: BTreeMap<PartyId, HostedParty>,
    links: BTreeMap<LinkId, PartyId>,
    timers: Timers,
    /// At [`Time`] zero.
    first_uptime: Uptime,
    /// Of the last write that may have been asked for.
    revision: Revision,
    seeds_made: u32,
    output: VecDeque<ServerOutput>,
}

impl PartyTable {
    /// Parties that were being played go on from where they were.
    pub(super) fn new(now: Time, config: PartyServerConfig, stored: Vec<StoredServerParty>) -> Self {
        let last_played = stored.iter().map(|party| party.idle_since).max().unwrap_or_default();
        let mut table = Self {
            config,
            parties: BTreeMap::new(),
            links: BTreeMap::new(),
            timers: Timers::default(),
            first_uptime: Uptime(last_played.0.saturating_sub(now.0.as_secs())),
            revision: Revision::default(),
            seeds_made: 0,
            output: VecDeque::new(),
        };
        for stored in stored {
            let id = stored.id();
            let mut party = HostedParty::new(stored);
            party.resume(now, table.new_boot(), &table.config);
            table.parties.insert(id, party);
            table.drain(now, id);
        }
        table
    }

    pub(super) fn config(&self) -> &PartyServerConfig {
        &self.config
    }

    pub(super) fn config_mut(&mut self) -> &mut PartyServerConfig {
        &mut self.config
    }

    pub(super) fn iter(&self) -> impl Iterator<Item = (PartyId, &HostedParty)> {
        self.parties.iter().map(|(&id, party)| (id, party))
    }

    pub(super) fn find(&self, which: impl Fn(&HostedParty) -> bool) -> Option<(PartyId, &HostedParty)> {
        self.iter().find(|(_, party)| which(party))
    }

    pub(super) fn party_of(&self, link: LinkId) -> Option<PartyId> {
        self.links.get(&link).copied()
    }

    pub(super) fn is_full(&self) -> bool {
        self.parties.len() >= self.config.max_parties
    }

    pub(super) fn uptime(&self, now: Time) -> Uptime {
        Uptime(self.first_uptime.0 + now.0.as_secs())
    }

    /// The party whose hub is due first, and when.
    pub(super) fn next_due(&self) -> Option<(Time, PartyId)> {
        self.timers.in_order.first().copied()
    }

    pub(super) fn open(&mut self, now: Time, founder: Option<PlayerKey>) -> (PartyId, PartySecret) {
        let mut stored = StoredServerParty::new(self.new_seed(), founder, self.uptime(now));
        while self.parties.contains_key(&stored.id()) {
            stored.secret = self.new_seed();
        }
        let opened = (stored.id(), stored.secret);
        let revision = self.next_revision();
        self.note(ServerNote::Opened(stored.id()));
        self.note(ServerNote::Store(stored.id(), revision, Some(stored.clone().into())));
        self.parties.insert(stored.id(), HostedParty::new(stored));
        opened
    }

    pub(super) fn remove(&mut self, id: PartyId) {
        self.parties.remove(&id);
        self.timers.set(id, None);
        let revision = self.next_revision();
        self.note(ServerNote::Store(id, revision, None));
    }

    /// Gives a link that has greeted to a party's hub, which is started if need be.
    pub(super) fn admit(&mut self, now: Time, id: PartyId, link: LinkId, key: PlayerKey, mut hello: Hello) {
        let boot = self.new_boot();
        let party = self.parties.get_mut(&id).expect("the party was just found");
        if hello.secret.matches(self.config.pass) {
            hello.secret = party.code();
        }
        party.wake(now, boot, &self.config, key, &hello).connect(now, link, key);
        self.links.insert(link, id);
        self.handle_packet(now, id, link, &Greeting::Hello(hello).encode());
    }

    pub(super) fn handle_packet(&mut self, now: Time, id: PartyId, link: LinkId, packet: &Packet) {
        if let Some(party) = self.parties.get_mut(&id) {
            party.count_received(packet.bytes().len());
        }
        self.with_hub(now, id, |hub| hub.handle_packet(now, link, packet));
    }

    pub(super) fn disconnect(&mut self, now: Time, link: LinkId) {
        if let Some(id) = self.links.remove(&link) {
            self.with_hub(now, id, |hub| hub.disconnect(now, link));
        }
    }

    /// Does nothing for a party that has no hub.
    pub(super) fn with_hub(&mut self, now: Time, id: PartyId, work: impl FnOnce(&mut Hub)) {
        if let Some(hub) = self.parties.get_mut(&id).and_then(HostedParty::hub_mut) {
            work(hub);
        }
        self.drain(now, id);
    }

    /// `work` gets a seed that is never used again. What it changes is stored at once.
    pub(super) fn with_party<T>(
        &mut self,
        now: Time,
        id: PartyId,
        work: impl FnOnce(&mut HostedParty, PartySecret) -> T,
    ) -> T {
        let seed = self.new_seed();
        let result = work(self.parties.get_mut(&id).expect("the party was just found"), seed);
        self.drain(now, id);
        result
    }

    /// Asks to have every party stored as it stands, and ends each link.
    pub(super) fn stop(&mut self, now: Time) {
        let uptime = self.uptime(now);
        let revision = self.next_revision();
        for party in self.parties.values_mut() {
            self.output.extend(party.stop(now, uptime, revision).into_iter().map(ServerOutput::Note));
        }
        self.timers = Timers::default();
        for link in std::mem::take(&mut self.links).into_keys() {
            self.answer_and_close(link, &ToMember::Stopping);
        }
    }

    pub(super) fn answer_and_close(&mut self, link: LinkId, answer: &ToMember) {
        self.output.push_back(ServerOutput::Send(link, coop_wire::encode(answer)));
        self.close(link);
    }

    pub(super) fn close(&mut self, link: LinkId) {
        self.output.push_back(ServerOutput::Close(link));
    }

    pub(super) fn note(&mut self, note: ServerNote) {
        self.output.push_back(ServerOutput::Note(note));
    }

    pub(super) fn poll_output(&mut self) -> Option<ServerOutput> {
        self.output.pop_front()
    }

    /// Call it after anything that may have changed a party.
    fn drain(&mut self, now: Time, id: PartyId) {
        let uptime = self.uptime(now);
        let revision = self.next_revision();
        let Some(party) = self.parties.get_mut(&id) else {
            return;
        };
        while let Some(output) = party.poll_output() {
            if let ServerOutput::Close(link) = output {
                self.links.remove(&link);
            }
            self.output.push_back(output);
        }
        self.output.extend(party.store_if_due(now, uptime, revision).into_iter().map(ServerOutput::Note));
        self.timers.set(id, party.hub().map(Hub::poll_timeout));
    }

    fn new_seed(&mut self) -> PartySecret {
        self.seeds_made += 1;
        self.config.seed.derive(&[&b"server"[..], &self.seeds_made.to_le_bytes()].concat())
    }

    fn new_boot(&mut self) -> BootId {
        BootId(self.new_seed().derive_number(b"boot"))
    }

    fn next_revision(&mut self) -> Revision {
        self.revision = self.revision.next();
        self.revision
    }
}

/// When each running hub is next due.
#[derive(Default)]
struct Timers {
    by_party: BTreeMap<PartyId, Time>,
    in_order: BTreeSet<(Time, PartyId)>,
}

impl Timers {
    fn set(&mut self, id: PartyId, due: Option<Time>) {
        let old = match due {
            Some(due) => self.by_party.insert(id, due),
            None => self.by_party.remove(&id),
        };
        if old == due {
            return;
        }
        if let Some(old) = old {
            self.in_order.remove(&(old, id));
        }
        if let Some(due) = due {
            self.in_order.insert((due, id));
        }
    }
}
