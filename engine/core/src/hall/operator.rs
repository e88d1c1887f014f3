//! What a server's operator can see and do. Each error is a sentence for them.

use serde::{Deserialize, Serialize};

use super::{BANNED, Hall, HallNote, HallOutput, PartyId};
use crate::{Phase, PlayerKey, Time};

/// Of a key's hexadecimal digits, this many are enough to name it.
const KEY_DIGITS: usize = 8;

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct PartyStatus {
    pub id: String,
    /// `None` until someone has joined it.
    pub game: Option<String>,
    pub phase: Phase,
    pub locked: bool,
    pub players: Vec<PlayerStatus>,
    pub spectators: Vec<PlayerKey>,
    pub rewards_owed: usize,
    /// Since the server started, without the transport's own.
    pub bytes_in: u64,
    pub bytes_out: u64,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct PlayerStatus {
    pub name: String,
    pub key: PlayerKey,
    pub leads: bool,
    /// False while their seat is held.
    pub connected: bool,
    pub ping_ms: u16,
}

impl Hall {
    pub fn parties(&self) -> Vec<PartyStatus> {
        let status = |(id, room): (&PartyId, &super::Room)| {
            let record = room.hub.as_ref().map(|hub| hub.record());
            let players = room.hub.iter().flat_map(|hub| {
                hub.record().members.iter().map(|it| PlayerStatus {
                    name: it.name.to_string(),
                    key: it.key,
                    leads: hub.record().leads(it.seat),
                    connected: it.connected,
                    ping_ms: hub.ping_ms(it.seat),
                })
            });
            PartyStatus {
                id: id.to_string(),
                game: room.stored.game.as_ref().map(ToString::to_string),
                phase: record.map(|record| record.phase).unwrap_or_default(),
                locked: record.is_some_and(|record| record.locked),
                players: players.collect(),
                spectators: room.hub.as_ref().map(|hub| hub.spectators()).unwrap_or_default(),
                rewards_owed: room.stored.party.owed.len(),
                bytes_in: room.bytes_in,
                bytes_out: room.bytes_out,
            }
        };
        self.rooms.iter().map(status).collect()
    }

    pub fn banned(&self) -> Vec<PlayerKey> {
        self.banned.iter().copied().collect()
    }

    /// `who` is a player's name, or the start of their key.
    pub fn kick(&mut self, now: Time, who: &str) -> Result<String, String> {
        let (key, name) = self.find_player(who)?;
        self.expel(now, key, "The server's operator removed you from the party.");
        Ok(format!("{name} is removed."))
    }

    /// From every party. A whole key need not be that of anyone present.
    pub fn ban(&mut self, now: Time, who: &str) -> Result<String, String> {
        let whole = data_encoding::HEXLOWER_PERMISSIVE.decode(who.as_bytes()).ok().and_then(|it| it.try_into().ok());
        let key = whole.map_or_else(|| self.find_player(who).map(|(key, _)| key), |bytes| Ok(PlayerKey(bytes)))?;
        self.banned.insert(key);
        self.output.push_back(HallOutput::Note(HallNote::Bans(self.banned.clone())));
        self.expel(now, key, BANNED);
        Ok(format!("{key} is banned."))
    }

    pub fn unban(&mut self, who: &str) -> Result<String, String> {
        let key = self.banned.iter().copied().find(|&key| is_named(key, who));
        let key = key.ok_or("No banned key starts with that. See the list.")?;
        self.banned.remove(&key);
        self.output.push_back(HallOutput::Note(HallNote::Bans(self.banned.clone())));
        Ok(format!("{key} is no longer banned."))
    }

    /// For good: its code stops working, and what it still owes is dropped.
    pub fn close(&mut self, now: Time, party: &str) -> Result<String, String> {
        let id = self.find_party(party)?;
        self.with_hub(now, id, |hub| hub.expel(now, |_| true, "The server's operator closed the party."));
        let owed = self.rooms[&id].stored.party.owed.len();
        self.remove(id);
        Ok(format!("Party {id} is closed. Rewards that it still owed: {owed}."))
    }

    pub fn resync(&mut self, now: Time, party: &str) -> Result<String, String> {
        let id = self.find_party(party)?;
        self.rooms[&id].hub.as_ref().ok_or("Nobody is playing in that party.")?;
        self.with_hub(now, id, crate::Hub::order_resync);
        Ok(format!("Party {id} is told to resync."))
    }

    fn expel(&mut self, now: Time, key: PlayerKey, why: &str) {
        for id in Vec::from_iter(self.rooms.keys().copied()) {
            self.with_hub(now, id, |hub| hub.expel(now, |other| other == key, why));
        }
    }

    /// A key comes before a name, so that nobody can take a name to stand in for another.
    fn find_player(&self, who: &str) -> Result<(PlayerKey, String), String> {
        let people = self.parties().into_iter().flat_map(|party| {
            let spectators = party.spectators.into_iter().map(|key| (key, "A spectator".to_owned()));
            party.players.into_iter().map(|it| (it.key, it.name)).chain(spectators)
        });
        let mut found = std::collections::BTreeMap::from_iter(people);
        let by_key = found.keys().any(|&key| is_named(key, who));
        found.retain(|&key, name| if by_key { is_named(key, who) } else { name == who });
        match (found.pop_first(), found.len()) {
            (Some(player), 0) => Ok(player),
            (None, _) => Err("No player here has that name or key. See the list.".into()),
            (_, others) => Err(format!("{} players go by that. Give the key from the list instead.", others + 1)),
        }
    }

    fn find_party(&self, party: &str) -> Result<PartyId, String> {
        let id = self.rooms.keys().find(|id| id.to_string().eq_ignore_ascii_case(party));
        id.copied().ok_or_else(|| "There is no party with that id. See the list.".into())
    }
}

fn is_named(key: PlayerKey, start: &str) -> bool {
    start.len() >= KEY_DIGITS && key.to_string().starts_with(&start.to_lowercase())
}
