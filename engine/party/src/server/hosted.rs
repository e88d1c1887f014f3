//! One party on a server: what is stored of it, and its hub while anyone is in it.

use std::time::Duration;

use coop_ledger::Revision;
use coop_wire::{BootId, PlayerKey, Time};

use super::output::{PartyServerConfig, ServerNote, ServerOutput};
use super::status::{BanStatus, PartyStatus, PlayerStatus};
use super::stored::{Moment, PartyId, StoredServerParty, Uptime};
use crate::context::{HubConfig, HubOutput};
use crate::hub::Hub;
use crate::identity::{GameIdentity, GameName};
use crate::ids::PartySecret;
use crate::message::{GameSettings, Hello};
use crate::record::PartyRecord;
use crate::seam::GameInfo;
use crate::stored::{PartyEditor, StoredParty};

/// A party is stored at most this often, unless a player waits for it. Its members remember their kills for far longer.
const STORE_PAUSE: Duration = Duration::from_millis(200);
const ABANDONED_AFTER: Duration = Duration::from_secs(30 * 24 * 60 * 60);
const LONGEST_RETRY: Duration = Duration::from_secs(600);

pub(super) struct HostedParty {
    stored: StoredServerParty,
    /// As it was last stored.
    moment: Option<Moment>,
    /// `stored` has a change that is in no write yet.
    is_changed: bool,
    next_store: Time,
    hub: Option<Box<Hub>>,
    bytes_in: u64,
    bytes_out: u64,
}

impl HostedParty {
    pub(super) fn new(stored: StoredServerParty) -> Self {
        Self {
            moment: stored.moment(),
            stored,
            is_changed: false,
            next_store: Time::default(),
            hub: None,
            bytes_in: 0,
            bytes_out: 0,
        }
    }

    pub(super) fn hub(&self) -> Option<&Hub> {
        self.hub.as_deref()
    }

    pub(super) fn hub_mut(&mut self) -> Option<&mut Hub> {
        self.hub.as_deref_mut()
    }

    pub(super) fn party(&self) -> &StoredParty {
        self.hub().map_or(&self.stored.party, Hub::stored)
    }

    pub(super) fn code(&self) -> PartySecret {
        self.party().code(self.stored.secret)
    }

    pub(super) fn tells_headcount(&self, key: PlayerKey, secret: PartySecret) -> bool {
        self.party().tells_headcount(self.stored.secret, key, secret)
    }

    pub(super) fn answers_to(&self, secret: PartySecret) -> bool {
        self.party().answers_to(self.stored.secret, secret)
    }

    /// Whether the server opened it by itself, for whoever came first.
    pub(super) fn is_first(&self) -> bool {
        self.stored.is_first
    }

    pub(super) fn is_founded_by(&self, key: PlayerKey) -> bool {
        self.stored.founder == Some(key)
    }

    /// Whether it is the one that the server's own code leads this player of this game to.
    pub(super) fn is_own(&self, key: PlayerKey, game: &GameName) -> bool {
        !self.is_first() && self.is_founded_by(key) && self.stored.game.as_ref() == Some(game)
    }

    pub(super) fn rewards_owed(&self) -> usize {
        self.hub().map_or(self.party().debts().iter().len(), Hub::debt_count)
    }

    /// It owes nothing, and nobody has played in it for a month of the server's running.
    pub(super) fn is_abandoned(&self, uptime: Uptime) -> bool {
        let idle = Duration::from_secs(uptime.0.saturating_sub(self.stored.idle_since.0));
        self.hub.is_none() && !self.is_first() && self.rewards_owed() == 0 && idle > ABANDONED_AFTER
    }

    pub(super) fn status(&self) -> PartyStatus {
        let bans = self.party().bans().into_iter();
        PartyStatus {
            id: self.stored.id().to_string(),
            game: self.stored.game.as_ref().map(ToString::to_string),
            phase: self.hub().map(|hub| hub.record().phase).unwrap_or_default(),
            locked: self.party().is_locked(),
            founder: self.stored.founder,
            banned: bans.map(|(key, name)| BanStatus { name: name.to_string(), key }).collect(),
            players: self.hub().map(players_of).unwrap_or_default(),
            spectators: self.hub().map(Hub::spectators).unwrap_or_default(),
            rewards_owed: self.rewards_owed(),
            bytes_in: self.bytes_in,
            bytes_out: self.bytes_out,
        }
    }

    pub(super) fn count_received(&mut self, bytes: usize) {
        self.bytes_in += bytes as u64;
    }

    /// Changes the stored party, whether or not anyone is in it. `seed` must never be used again.
    pub(super) fn edit_party(&mut self, now: Time, seed: PartySecret, edit: impl FnOnce(&mut PartyEditor)) {
        self.is_changed = true;
        if let Some(hub) = &mut self.hub {
            return hub.edit_party(now, edit);
        }
        let mut editor = PartyEditor::new(std::mem::take(&mut self.stored.party), seed);
        edit(&mut editor);
        self.stored.party = editor.into_party();
    }

    pub(super) fn replace_code(&mut self, now: Time, seed: PartySecret, random: [u8; 12]) -> PartySecret {
        let code = self.stored.secret.derive(&random);
        let founder = self.stored.founder;
        self.is_changed = true;
        match &mut self.hub {
            Some(hub) => hub.replace_code(now, code),
            None => self.edit_party(now, seed, |party| party.replace_code(code, |key| Some(key) == founder)),
        }
        code
    }

    pub(super) fn set_founder(&mut self, now: Time, seed: PartySecret, founder: PlayerKey) {
        self.stored.founder = Some(founder);
        if let Some(hub) = &mut self.hub {
            hub.set_founder(now, founder);
        }
        self.edit_party(now, seed, |party| party.unban(founder));
    }

    /// A party that was in play goes on. If its members have given up meanwhile, their seats are free in a minute.
    pub(super) fn resume(&mut self, now: Time, boot: BootId, server: &PartyServerConfig) {
        if let Some(moment) = self.moment.clone().filter(|moment| !moment.state.record.members.is_empty()) {
            let founder = self.stored.founder.unwrap_or(moment.state.record.founder);
            self.start_hub(now, boot, server, founder, moment.identity, moment.settings);
        }
    }

    /// A party that nobody is in takes its build and mods from whoever comes, and its game only from the very first.
    pub(super) fn wake(
        &mut self,
        now: Time,
        boot: BootId,
        server: &PartyServerConfig,
        key: PlayerKey,
        hello: &Hello,
    ) -> &mut Hub {
        if self.hub.is_none() {
            let founder = *self.stored.founder.get_or_insert(key);
            let game = self.stored.game.get_or_insert_with(|| hello.identity.game.clone()).clone();
            if key == founder {
                self.stored.rules = hello.settings.rules;
            }
            let identity = GameIdentity { game, ..hello.identity.clone() };
            let settings = GameSettings { rules: self.stored.rules, ..hello.settings };
            self.start_hub(now, boot, server, founder, identity, settings);
        }
        self.hub.as_mut().expect("it was started above")
    }

    pub(super) fn poll_output(&mut self) -> Option<ServerOutput> {
        match self.hub.as_mut()?.poll_output()? {
            HubOutput::Send(link, packet) => {
                self.bytes_out += packet.bytes().len() as u64;
                Some(ServerOutput::Send(link, packet))
            }
            HubOutput::Close(link) => Some(ServerOutput::Close(link)),
        }
    }

    /// Stores it now and then, as `revision`, and lets its hub go when everyone has.
    pub(super) fn store_if_due(&mut self, now: Time, uptime: Uptime, revision: Revision) -> Vec<ServerNote> {
        let is_deserted = self.hub().is_some_and(Hub::is_deserted);
        let is_urgent = self.is_changed || self.hub().is_some_and(Hub::is_write_urgent);
        if !is_deserted && !is_urgent && now < self.next_store {
            return Vec::new();
        }
        self.next_store = now + STORE_PAUSE;
        let notes = self.store(uptime, revision);
        if is_deserted {
            self.hub = None;
        }
        notes
    }

    /// Stores it as it stands, and lets its hub go.
    pub(super) fn stop(&mut self, now: Time, uptime: Uptime, revision: Revision) -> Vec<ServerNote> {
        if let Some(hub) = &mut self.hub {
            hub.prepare_to_stop(now);
        }
        let notes = self.store(uptime, revision);
        self.hub = None;
        notes
    }

    fn start_hub(
        &mut self,
        now: Time,
        boot: BootId,
        server: &PartyServerConfig,
        founder: PlayerKey,
        identity: GameIdentity,
        settings: GameSettings,
    ) {
        let game = GameInfo {
            mods: identity.mods.clone(),
            seats: settings.seats.into(),
            home: settings.home,
            retry_after: settings.retry_after.min(LONGEST_RETRY),
            growth: settings.growth,
            ..GameInfo::new(identity.game.as_str(), identity.build.as_str())
        };
        let config = HubConfig {
            game,
            rules: settings.rules,
            key: server.key,
            secret: self.stored.secret,
            boot,
            seed: server.seed,
        };
        let last = self.moment.take().map(|moment| moment.state);
        let hub = Hub::dedicated(now, config, self.stored.party.clone(), founder, last);
        self.moment = Some(Moment { identity, settings, state: hub.live_state() });
        self.hub = Some(hub.into());
    }

    fn store(&mut self, uptime: Uptime, revision: Revision) -> Vec<ServerNote> {
        let id = self.stored.id();
        let mut notes = Vec::new();
        if let (Some(hub), Some(moment)) = (&mut self.hub, &mut self.moment) {
            let before = std::mem::replace(&mut moment.state, hub.live_state());
            let record = &moment.state.record;
            notes.extend(comings_and_goings(id, &before.record, record));

            let is_in_play = !record.members.is_empty();
            if hub.begin_write(revision) {
                // A caller who was turned away has only raised the term, which is not worth a write.
                self.is_changed |= is_in_play || hub.stored().differs_beyond_term(&self.stored.party);
                self.stored.party = hub.stored().clone();
            }
            let was_in_play = !before.record.members.is_empty();
            if (is_in_play || was_in_play) && before != moment.state {
                self.stored.idle_since = uptime;
                self.stored.set_moment(moment);
                self.is_changed = true;
            }
        }
        if self.is_changed {
            self.is_changed = false;
            notes.push(ServerNote::Store(id, revision, Some(self.stored.clone().into())));
        }
        notes
    }
}

/// A note for each player who has left between the two records, and then for each who has come.
fn comings_and_goings(party: PartyId, before: &PartyRecord, after: &PartyRecord) -> Vec<ServerNote> {
    let leavers = before.connected().filter(|member| !after.is_connected(member.key));
    let joiners = after.connected().filter(|member| !before.is_connected(member.key));
    let notes = leavers.chain(joiners).map(|member| ServerNote::Player {
        party,
        name: member.name.to_string(),
        key: member.key,
        present: after.is_connected(member.key),
    });
    notes.collect()
}

fn players_of(hub: &Hub) -> Vec<PlayerStatus> {
    let players = hub.record().members.iter().map(|member| PlayerStatus {
        name: member.name.to_string(),
        key: member.key,
        leads: hub.record().leads(member.seat),
        connected: member.connected,
        ping_ms: hub.round_trip_ms(member.seat),
    });
    players.collect()
}
