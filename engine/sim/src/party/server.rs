//! A server's process: a party server, its clock and its database.

use std::collections::BTreeMap;
use std::time::Duration;

use coop_party::{
    LinkId, PartyId, PartySecret, PartyServer, PartyServerConfig, Phase, PlayerKey, ServerNote, ServerOutput,
    StoredServerParty, Time,
};

use super::{Sim, key};
use crate::SimGame;
use crate::clock::Clock;
use crate::disk::Disk;
use crate::network::{Arrival, SERVER};

pub(crate) const SERVER_KEY: PlayerKey = key(u8::MAX);
const PASS: PartySecret = PartySecret([2; 12]);

pub(crate) type Database = BTreeMap<PartyId, StoredServerParty>;

pub(crate) struct Server {
    party_server: PartyServer,
    clock: Clock,
    /// All that the party server has asked to have stored.
    rooms: Database,
    pub(crate) disk: Disk<Database>,
}

impl Server {
    /// When it next has work to do, in real time.
    pub(super) fn due(&self) -> Time {
        let timeout = self.clock.when(self.party_server.poll_timeout());
        self.disk.due().map_or(timeout, |written| written.min(timeout))
    }

    /// As its operator's list shows.
    pub(crate) fn has_run_on(&self) -> bool {
        self.party_server.parties().iter().any(|party| party.phase == Phase::Run)
    }
}

impl<G: SimGame> Sim<G> {
    /// Returns the code that it prints.
    pub(crate) fn start_server(&mut self, rooms: Database) -> PartySecret {
        let clock = Clock::new(0, &mut self.rng);
        let now = clock.read(self.now);
        let config = PartyServerConfig {
            key: SERVER_KEY,
            pass: PASS,
            seed: PartySecret(std::array::from_fn(|_| self.rng.u8(..))),
            max_parties: 4,
            welcome: None,
        };
        let mut party_server = PartyServer::new(now, config, rooms.values().cloned().collect(), Default::default());
        let code = party_server.first_code(now);
        self.server = Some(Server { party_server, clock, disk: Disk::holding(rooms.clone()), rooms });
        self.drain_server();
        code
    }

    /// Has it close its links and finish its writes, as it does before it exits.
    pub(crate) fn shut_server_down(&mut self) {
        self.with_hall(PartyServer::shut_down);
        if let Some(server) = &mut self.server {
            server.disk.flush(self.now);
        }
    }

    /// Ends its process, and returns what is on its disk.
    pub(crate) fn kill_server(&mut self) -> Option<Database> {
        let server = self.server.take()?;
        self.network.remove(self.now, SERVER, false);
        Some(server.disk.kept().clone())
    }

    pub(crate) fn leap_server_clock(&mut self, span: Duration) {
        if let Some(server) = &mut self.server {
            server.clock.leap(span);
        }
    }

    pub(super) fn deliver_to_server(&mut self, link: LinkId, arrival: Arrival) {
        match arrival {
            Arrival::Caller(from) => {
                let key = key(self.players[from].setup.key);
                self.with_hall(|party_server, now| party_server.connect(now, link, key));
            }
            Arrival::Packet(packet) => {
                self.with_hall(|party_server, now| party_server.handle_packet(now, link, &packet))
            }
            Arrival::Closed => self.with_hall(|party_server, now| party_server.disconnect(now, link)),
        }
    }

    pub(super) fn wake_server(&mut self) {
        if let Some(server) = &mut self.server
            && let Some((revision, result)) = server.disk.poll(self.now)
        {
            for &party in server.rooms.keys() {
                server.party_server.handle_stored(server.clock.read(self.now), party, revision, result.clone());
            }
        }
        self.with_hall(PartyServer::handle_timeout);
    }

    fn with_hall(&mut self, work: impl FnOnce(&mut PartyServer, Time)) {
        if let Some(server) = &mut self.server {
            work(&mut server.party_server, server.clock.read(self.now));
        }
        self.drain_server();
    }

    fn drain_server(&mut self) {
        let Some(server) = &mut self.server else {
            return;
        };
        while let Some(output) = server.party_server.poll_output() {
            match output {
                ServerOutput::Send(link, packet) => self.network.send(self.now, (SERVER, link), packet),
                ServerOutput::Close(link) => self.network.close(self.now, (SERVER, link)),
                ServerOutput::Note(ServerNote::Store(party, revision, room)) => {
                    match room {
                        Some(room) => server.rooms.insert(party, *room),
                        None => server.rooms.remove(&party),
                    };
                    server.disk.put(self.now, revision, server.rooms.clone());
                }
                ServerOutput::Note(_) => {}
            }
        }
    }
}
