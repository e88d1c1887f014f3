//! A server's many parties, each with a hub of its own while anyone is in it. This file gives each caller to a party.

mod hosted;
mod operator;
mod output;
mod parties;
mod status;
mod stored;
mod visitors;

use std::collections::BTreeSet;
use std::time::Duration;

use coop_ledger::{Revision, WriteError};
use coop_wire::{Packet, PlayerKey, Time, WireError};
pub use operator::{Operator, OrderError};
pub use output::{PartyServerConfig, ServerNote, ServerOutput};
pub use status::{BanStatus, PartyStatus, PlayerStatus};
pub use stored::{PartyId, StoredServerParty};

use self::hosted::HostedParty;
use self::parties::PartyTable;
use self::visitors::Visitors;
use crate::callers::Callers;
use crate::ids::{LinkId, PartySecret};
use crate::message::{Greeting, Hello, PeerStatus, ToMember};
use crate::reasons::Goodbye;

/// Links that have not greeted yet.
const MAX_CALLERS: usize = 512;
/// One for each game, with some to spare.
const MAX_FOUNDED: usize = 4;
/// How often silent callers are looked for.
const SWEEP_PAUSE: Duration = Duration::from_secs(1);

/// It is driven as a [`Hub`](crate::Hub) is.
pub struct PartyServer {
    parties: PartyTable,
    callers: Callers,
    visitors: Visitors,
    next_sweep: Time,
}

impl PartyServer {
    /// Parties that were being played go on from where they were.
    pub fn new(
        now: Time,
        config: PartyServerConfig,
        stored: Vec<StoredServerParty>,
        banned: BTreeSet<PlayerKey>,
    ) -> Self {
        Self {
            parties: PartyTable::new(now, config, stored),
            callers: Callers::default(),
            visitors: Visitors::new(banned),
            next_sweep: now,
        }
    }

    /// The code of the party that the server offers to whoever comes first. It is opened if there is none.
    pub fn first_code(&mut self, now: Time) -> PartySecret {
        match self.parties.find(HostedParty::is_first) {
            Some((_, party)) => party.code(),
            None => self.parties.open(now, None).1,
        }
    }

    /// The secret of the code that opens a party of one's own.
    pub fn pass(&self) -> PartySecret {
        self.parties.config().pass
    }

    pub fn parties(&self) -> Vec<PartyStatus> {
        self.parties.iter().map(|(_, party)| party.status()).collect()
    }

    /// By the operator.
    pub fn banned(&self) -> Vec<PlayerKey> {
        self.visitors.banned().iter().copied().collect()
    }

    /// For one order.
    pub fn operator(&mut self, now: Time) -> Operator<'_> {
        Operator::new(now, &mut self.parties, &mut self.visitors)
    }

    /// A transport has proved that the process on `link` holds `key`.
    pub fn connect(&mut self, now: Time, link: LinkId, key: PlayerKey) {
        if self.callers.len() < MAX_CALLERS {
            self.callers.add(now, link, key);
        } else {
            self.parties.close(link);
        }
    }

    pub fn disconnect(&mut self, now: Time, link: LinkId) {
        self.callers.remove(link);
        self.parties.disconnect(now, link);
    }

    /// Drops a sender whose bytes were no packet.
    pub fn reject(&mut self, now: Time, link: LinkId, error: WireError) {
        self.callers.remove(link);
        if let Some(id) = self.parties.party_of(link) {
            self.parties.with_hub(now, id, |hub| hub.reject(now, link, error));
        }
    }

    pub fn handle_packet(&mut self, now: Time, link: LinkId, packet: &Packet) {
        if let Some(id) = self.parties.party_of(link) {
            self.parties.handle_packet(now, id, link, packet);
        } else if let Packet::Message(bytes) = packet
            && let Some(key) = self.callers.remove(link)
        {
            self.handle_greeting(now, link, key, bytes);
        }
    }

    /// When [`Self::handle_timeout`] is next due.
    pub fn poll_timeout(&self) -> Time {
        self.parties.next_due().map_or(self.next_sweep, |(due, _)| due.min(self.next_sweep))
    }

    pub fn handle_timeout(&mut self, now: Time) {
        while let Some((_, id)) = self.parties.next_due().filter(|&(due, _)| due <= now) {
            self.parties.with_hub(now, id, |hub| hub.handle_timeout(now));
        }
        if now >= self.next_sweep {
            self.next_sweep = now + SWEEP_PAUSE;
            for link in self.callers.take_silent(now) {
                self.parties.close(link);
            }
        }
    }

    pub fn poll_output(&mut self) -> Option<ServerOutput> {
        self.parties.poll_output()
    }

    /// The write of a party's `revision`, and so of all before it, has ended.
    pub fn handle_stored(&mut self, now: Time, party: PartyId, revision: Revision, result: Result<(), WriteError>) {
        self.parties.with_hub(now, party, |hub| hub.handle_stored(now, revision, result.is_ok()));
    }

    /// Asks to have every party stored as it stands, and ends each link. The members wait for the next start.
    pub fn shut_down(&mut self, now: Time) {
        self.parties.stop(now);
    }

    fn handle_greeting(&mut self, now: Time, link: LinkId, key: PlayerKey, bytes: &[u8]) {
        let answer = match Greeting::decode(bytes) {
            Ok(Greeting::Hello(hello)) => match self.party_for(now, key, &hello) {
                Ok(id) => {
                    self.visitors.note_seen(key, hello.name.clone());
                    let welcome = self.parties.config().welcome.clone().filter(|_| !hello.resumes);
                    self.parties.admit(now, id, link, key, hello);
                    if let Some(text) = welcome {
                        self.parties.with_hub(now, id, |hub| hub.greet(link, text));
                    }
                    return;
                }
                Err(goodbye) => goodbye.into(),
            },
            // A server outranks every player's hub. Whether it still has the party is for the greeting that follows to hear.
            Ok(Greeting::Probe { .. }) => {
                ToMember::Status(PeerStatus::Hosting { connected: u8::MAX, is_founder: true, seated: Vec::new() })
            }
            Ok(Greeting::Headcount(code)) => match self.parties.find(|party| party.answers_to(code)) {
                Some((_, party)) if party.tells_headcount(key, code) && !self.visitors.banned().contains(&key) => {
                    ToMember::Headcount(party.hub().map_or(0, |hub| hub.record().connected().count()))
                }
                _ => Goodbye::UnknownCode.into(),
            },
            Ok(Greeting::OtherProtocol(theirs)) => Goodbye::OtherProtocol(theirs).into(),
            Err(error) => Goodbye::BadPacket(error).into(),
        };
        self.parties.answer_and_close(link, &answer);
    }

    fn party_for(&mut self, now: Time, key: PlayerKey, hello: &Hello) -> Result<PartyId, Goodbye> {
        if self.visitors.banned().contains(&key) {
            return Err(Goodbye::BannedFromServer);
        }
        if hello.secret.matches(self.parties.config().pass) {
            return self.own_party_for(now, key, hello);
        }
        let (id, party) = self.parties.find(|party| party.answers_to(hello.secret)).ok_or(Goodbye::UnknownCode)?;
        if hello.spectates && party.hub().is_none() {
            return Err(Goodbye::NobodyToWatch);
        }
        Ok(id)
    }

    /// For a caller with the server's own code.
    fn own_party_for(&mut self, now: Time, key: PlayerKey, hello: &Hello) -> Result<PartyId, Goodbye> {
        if hello.spectates {
            return Err(Goodbye::ServerCodeCannotWatch);
        }
        if let Some((id, _)) = self.parties.find(|party| party.is_own(key, &hello.identity.game)) {
            return Ok(id);
        }
        if self.parties.iter().filter(|(_, party)| party.is_founded_by(key)).count() >= MAX_FOUNDED {
            return Err(Goodbye::FoundedTooMany);
        }
        if self.parties.is_full() {
            let uptime = self.parties.uptime(now);
            let (abandoned, _) = self.parties.find(|party| party.is_abandoned(uptime)).ok_or(Goodbye::ServerFull)?;
            self.parties.remove(abandoned);
        }
        let (id, _) = self.parties.open(now, Some(key));
        Ok(id)
    }
}
