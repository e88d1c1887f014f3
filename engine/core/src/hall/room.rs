//! One party on a server: what is stored of it, and its hub while it has one.

use std::fmt;
use std::time::Duration;

use coop_ledger::Revision;
use serde::{Deserialize, Serialize};

use super::{HallConfig, HallNote, HallOutput};

use crate::handshake::PROTOCOL;
use crate::hub::Legacy;

use crate::seam::GameInfo;
use crate::stored::PartyEditor;
use crate::wire::{Hello, Setting};
use crate::{
    BootId, GameIdentity, Hub, HubConfig, HubOutput, PartySecret, PlayerKey, Rules, StoredParty, Text, Time, hex,
};

/// A party is stored at most this often, unless a player waits for it. Its members remember their deeds for far longer.
const STORE_PAUSE: Duration = Duration::from_millis(200);
const ABANDONED_AFTER: Duration = Duration::from_secs(30 * 24 * 60 * 60);
const LONGEST_RETRY: Duration = Duration::from_secs(600);

/// For how many seconds a server has run, over all its starts. Unlike the date, it cannot leap ahead.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
pub(super) struct Uptime(pub(super) u64);

/// What an operator calls a party. It gives nothing of its secret away.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub struct PartyId(u32);

impl fmt::Display for PartyId {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{:08x}", self.0)
    }
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct StoredRoom {
    secret: PartySecret,
    /// The server opened it by itself, for whoever came first.
    pub(super) is_first: bool,
    pub(super) founder: Option<PlayerKey>,
    pub(super) game: Option<Text<40>>,
    /// The founder's, from their last visit.
    rules: Rules,
    /// When it was last played. Version 1 had a date instead, which is not read.
    #[serde(default)]
    pub(super) idle_since: Uptime,
    /// While there is a hub, that has a newer one.
    party: StoredParty,
    /// The moment of play, in the wire's own coding. Another protocol does without it, and loses only the fight.
    #[serde(with = "hex")]
    moment: Vec<u8>,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
struct Moment {
    protocol: u16,
    identity: GameIdentity,
    setting: Setting,
    legacy: Legacy,
}

impl StoredRoom {
    pub(super) fn new(secret: PartySecret, founder: Option<PlayerKey>, idle_since: Uptime) -> Self {
        let (game, rules, party, moment) = Default::default();
        Self { secret, is_first: founder.is_none(), founder, game, rules, idle_since, party, moment }
    }

    pub fn id(&self) -> PartyId {
        let [a, b, c, d, ..] = self.secret.derive(b"id").0;
        PartyId(u32::from_le_bytes([a, b, c, d]))
    }

    pub(super) fn is_own(&self, key: PlayerKey, game: &Text<40>) -> bool {
        !self.is_first && self.founder == Some(key) && self.game.as_ref() == Some(game)
    }
}

pub(super) struct Room {
    pub(super) stored: StoredRoom,
    pub(super) hub: Option<Box<Hub>>,
    /// Its entry among the hall's timers.
    pub(super) due: Option<Time>,
    pub(super) bytes_in: u64,
    pub(super) bytes_out: u64,
    /// As it was last stored.
    moment: Option<Moment>,
    /// `stored` has a change that is in no write yet.
    changed: bool,
    next_store: Time,
}

impl Room {
    pub(super) fn new(stored: StoredRoom) -> Self {
        Self {
            stored,
            hub: None,
            due: None,
            bytes_in: 0,
            bytes_out: 0,
            moment: None,
            changed: false,
            next_store: Time::default(),
        }
    }

    pub(super) fn party(&self) -> &StoredParty {
        self.hub.as_ref().map_or(&self.stored.party, |hub| hub.stored())
    }

    pub(super) fn code(&self) -> PartySecret {
        self.party().code(self.stored.secret)
    }

    pub(super) fn answers_to(&self, secret: PartySecret) -> bool {
        self.party().answers_to(self.stored.secret, secret)
    }

    pub(super) fn rewards_owed(&self) -> usize {
        self.hub.as_ref().map_or(self.party().debts().iter().len(), |hub| hub.debt_count())
    }

    /// Changes the stored party, whether or not anyone is in it. `seed` is for an editor of its own, if need be.
    pub(super) fn edit_party(&mut self, now: Time, seed: PartySecret, edit: impl FnOnce(&mut PartyEditor)) {
        self.changed = true;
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
        match &mut self.hub {
            Some(hub) => {
                hub.replace_code(now, code);
                self.edit_party(now, seed, |_| {});
            }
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
    pub(super) fn resume(&mut self, now: Time, boot: BootId, hall: &HallConfig) {
        let protocol = postcard::take_from_bytes::<u16>(&self.stored.moment).map(|(protocol, _)| protocol);
        self.moment = postcard::from_bytes::<Moment>(&self.stored.moment).ok().filter(|_| protocol == Ok(PROTOCOL));
        let in_play = self.moment.clone().filter(|moment| !moment.legacy.record.members.is_empty());
        if let Some(Moment { identity, setting, legacy, .. }) = in_play {
            let founder = self.stored.founder.unwrap_or(legacy.record.founder);
            self.start(now, boot, hall, founder, (identity, setting), Some(legacy));
        }
    }

    /// A party that nobody is in takes its build and mods from whoever comes, and its game only from the very first.
    pub(super) fn wake(
        &mut self,
        now: Time,
        boot: BootId,
        hall: &HallConfig,
        key: PlayerKey,
        hello: &Hello,
    ) -> &mut Hub {
        if self.hub.is_none() {
            let founder = *self.stored.founder.get_or_insert(key);
            let game = self.stored.game.get_or_insert_with(|| hello.identity.game.clone()).clone();
            if key == founder {
                self.stored.rules = hello.setting.rules;
            }
            let setting = Setting { rules: self.stored.rules, ..hello.setting };
            self.start(now, boot, hall, founder, (GameIdentity { game, ..hello.identity.clone() }, setting), None);
        }
        self.hub.as_mut().expect("it was started above")
    }

    fn start(
        &mut self,
        now: Time,
        boot: BootId,
        hall: &HallConfig,
        founder: PlayerKey,
        (identity, setting): (GameIdentity, Setting),
        legacy: Option<Legacy>,
    ) {
        let game = GameInfo {
            mods: identity.mods.clone(),
            seats: setting.seats.into(),
            home: setting.home,
            retry_after: setting.retry_after.min(LONGEST_RETRY),
            ..GameInfo::new(identity.game.as_str(), identity.build.as_str())
        };
        let config =
            HubConfig { game, rules: setting.rules, key: hall.key, secret: self.stored.secret, boot, seed: hall.seed };
        let story = self.moment.take().filter(|_| legacy.is_none()).map(|last| last.legacy.story);
        let mut hub = Hub::dedicated(now, config, self.stored.party.clone(), founder, legacy);
        story.into_iter().for_each(|story| hub.recall(story));
        self.moment = Some(Moment { protocol: PROTOCOL, identity, setting, legacy: hub.legacy() });
        self.hub = Some(hub.into());
    }

    pub(super) fn poll_output(&mut self) -> Option<HallOutput> {
        match self.hub.as_mut()?.poll_output()? {
            HubOutput::Send(link, packet) => {
                self.bytes_out += packet.bytes().len() as u64;
                Some(HallOutput::Send(link, packet))
            }
            HubOutput::Close(link) => Some(HallOutput::Close(link)),
        }
    }

    /// Stores it now and then, as `revision`, and lets its hub go when everyone has.
    pub(super) fn tend(&mut self, now: Time, uptime: Uptime, revision: Revision) -> Vec<HallNote> {
        let is_deserted = self.hub.as_ref().is_some_and(|hub| hub.is_deserted());
        let is_urgent = self.changed || self.hub.as_ref().is_some_and(|hub| hub.is_write_urgent());
        if !is_deserted && !is_urgent && now < self.next_store {
            return Vec::new();
        }
        self.next_store = now + STORE_PAUSE;
        let notes = self.take_notes(uptime, revision);
        if is_deserted {
            self.hub = None;
        }
        notes
    }

    pub(super) fn take_notes(&mut self, uptime: Uptime, revision: Revision) -> Vec<HallNote> {
        let party = self.stored.id();
        let mut notes = Vec::new();
        if let Some((hub, moment)) = self.hub.as_mut().zip(self.moment.as_mut()) {
            let old = std::mem::replace(&mut moment.legacy, hub.legacy());
            for (from, to, present) in [(&old, &moment.legacy, false), (&moment.legacy, &old, true)] {
                let moved =
                    from.record.connected().filter(|member| to.record.connected().all(|it| it.key != member.key));
                notes.extend(moved.map(|it| HallNote::Player {
                    party,
                    name: it.name.to_string(),
                    key: it.key,
                    present,
                }));
            }
            if hub.begin_write(revision) {
                // A caller who was turned away has only raised the term, which is not worth a write.
                self.changed |= hub.stored().differs_beyond_term(&self.stored.party);
                self.changed |= !moment.legacy.record.members.is_empty();
                self.stored.party = hub.stored().clone();
            }
            let is_in_play = !old.record.members.is_empty() || !moment.legacy.record.members.is_empty();
            if is_in_play && old != moment.legacy {
                self.stored.idle_since = uptime;
                self.stored.moment = postcard::to_stdvec(moment).unwrap_or_default();
                self.changed = true;
            }
        }
        if std::mem::take(&mut self.changed) {
            notes.push(HallNote::Store(party, revision, Some(self.stored.clone().into())));
        }
        notes
    }

    /// It owes nothing, and nobody has played in it for a month of the server's running.
    pub(super) fn is_abandoned(&self, uptime: Uptime) -> bool {
        let idle = Duration::from_secs(uptime.0.saturating_sub(self.stored.idle_since.0));
        self.hub.is_none() && !self.stored.is_first && self.rewards_owed() == 0 && idle > ABANDONED_AFTER
    }
}
