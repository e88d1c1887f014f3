//! One party on a server: what is stored of it, and its hub while it has one.

use std::fmt;
use std::time::Duration;

use serde::{Deserialize, Serialize};

use super::{HallConfig, HallNote, HallOutput};
use crate::blob::hex;
use crate::handshake::PROTOCOL;
use crate::hub::Legacy;
use crate::reward::REWARD_LIFETIME_SECONDS;
use crate::seam::GameInfo;
use crate::wire::{Hello, Setting};
use crate::{
    BootId, GameIdentity, Hub, HubConfig, HubOutput, PartySecret, PlayerKey, Rules, StoredParty, Text, Time, UnixTime,
};

/// A party is stored at most this often. Its members remember their deeds for far longer.
const STORE_PAUSE: Duration = Duration::from_millis(200);
/// One that does not change is stored this often all the same, to show that it was still being played.
const REFRESH_SECONDS: u64 = 60;
/// After a longer stop its members have given up, and it starts afresh.
const RESUMES_WITHIN_SECONDS: u64 = 15 * 60;
const LONGEST_RETRY: Duration = Duration::from_secs(600);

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
    last_played: UnixTime,
    pub(super) party: StoredParty,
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
    pub(super) fn new(secret: PartySecret, founder: Option<PlayerKey>, today: UnixTime) -> Self {
        let (game, rules, party, moment) = Default::default();
        Self { secret, is_first: founder.is_none(), founder, game, rules, last_played: today, party, moment }
    }

    pub fn id(&self) -> PartyId {
        let [a, b, c, d, ..] = self.secret.derive(b"id").0;
        PartyId(u32::from_le_bytes([a, b, c, d]))
    }

    pub(super) fn code(&self) -> PartySecret {
        self.party.gate.code.unwrap_or(self.secret)
    }

    pub(super) fn answers_to(&self, secret: PartySecret) -> bool {
        secret.matches(self.secret) || self.party.gate.code.is_some_and(|code| secret.matches(code))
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

    pub(super) fn resume(&mut self, now: Time, boot: BootId, hall: &HallConfig) {
        let is_recent = hall.date.0.saturating_sub(self.stored.last_played.0) < RESUMES_WITHIN_SECONDS;
        self.moment = postcard::from_bytes::<Moment>(&self.stored.moment).ok().filter(|it| it.protocol == PROTOCOL);
        let in_play = self.moment.clone().filter(|it| is_recent && !it.legacy.record.members.is_empty());
        if let Some(Moment { identity, setting, legacy, .. }) = in_play {
            self.start(now, boot, hall, legacy.record.founder, (identity, setting), Some(legacy));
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
            HubConfig { game, rules: setting.rules, key: hall.key, secret: self.stored.secret, boot, date: hall.date };
        let story = self.moment.take().filter(|_| legacy.is_none()).map(|last| last.legacy.story);
        let mut hub = Hub::dedicated(now, config, self.stored.party.clone(), founder, legacy);
        story.into_iter().for_each(|story| hub.recall(story));
        self.moment = Some(Moment { protocol: PROTOCOL, identity, setting, legacy: hub.legacy() });
        self.hub = Some(hub.into());
    }

    pub(super) fn poll_output(&mut self) -> Option<HallOutput> {
        loop {
            match self.hub.as_mut()?.poll_output()? {
                HubOutput::Send(link, packet) => {
                    self.bytes_out += packet.bytes().len() as u64;
                    return Some(HallOutput::Send(link, packet));
                }
                HubOutput::Close(link) => return Some(HallOutput::Close(link)),
                HubOutput::Store(party) => (self.stored.party, self.changed) = (party, true),
            }
        }
    }

    /// Stores it now and then, and lets its hub go when everyone has.
    pub(super) fn tend(&mut self, now: Time, today: UnixTime) -> Vec<HallNote> {
        let deserted = self.hub.as_ref().is_some_and(|hub| hub.is_deserted());
        if !deserted && now < self.next_store {
            return Vec::new();
        }
        self.next_store = now + STORE_PAUSE;
        let notes = self.take_notes(today);
        self.hub.take_if(|_| deserted);
        notes
    }

    pub(super) fn take_notes(&mut self, today: UnixTime) -> Vec<HallNote> {
        let Some((hub, moment)) = self.hub.as_ref().zip(self.moment.as_mut()) else {
            return Vec::new();
        };
        let (party, old) = (self.stored.id(), std::mem::replace(&mut moment.legacy, hub.legacy()));
        let mut notes = Vec::new();
        // A caller who was turned away is no sign of life.
        if old.record.members.is_empty() && moment.legacy.record.members.is_empty() {
            return notes;
        }
        for (from, to, present) in [(&old, &moment.legacy, false), (&moment.legacy, &old, true)] {
            let moved = from.record.connected().filter(|member| to.record.connected().all(|it| it.key != member.key));
            notes.extend(moved.map(|it| HallNote::Player { party, name: it.name.to_string(), key: it.key, present }));
        }
        if std::mem::take(&mut self.changed)
            || old != moment.legacy
            || today.0 >= self.stored.last_played.0 + REFRESH_SECONDS
        {
            self.stored.last_played = today;
            self.stored.moment = postcard::to_stdvec(moment).unwrap_or_default();
            notes.push(HallNote::Store(party, Some(self.stored.clone().into())));
        }
        notes
    }

    /// Nobody has played in it for so long that all its debts have expired.
    pub(super) fn is_abandoned(&self, today: UnixTime) -> bool {
        self.hub.is_none()
            && !self.stored.is_first
            && today.0.saturating_sub(self.stored.last_played.0) > REWARD_LIFETIME_SECONDS
    }
}
