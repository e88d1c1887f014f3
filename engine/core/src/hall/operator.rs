//! What a server's operator can see and do. Each error is a sentence for them.

use serde::{Deserialize, Serialize};

use super::room::Room;
use super::{BANNED, Hall, HallNote, HallOutput, PartyId};
use crate::names::{NameError, pick_player};
use crate::{PartySecret, Phase, PlayerKey, Time};

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct PartyStatus {
    pub id: String,
    /// `None` until someone has joined it.
    pub game: Option<String>,
    pub phase: Phase,
    pub locked: bool,
    /// `None` until someone has joined it.
    pub founder: Option<PlayerKey>,
    /// By its own leader.
    pub banned: Vec<BanStatus>,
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

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct BanStatus {
    pub name: String,
    pub key: PlayerKey,
}

impl Hall {
    pub fn parties(&self) -> Vec<PartyStatus> {
        let status = |(id, room): (&PartyId, &Room)| {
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
                locked: room.party().is_locked(),
                founder: room.stored.founder,
                banned: room
                    .party()
                    .bans()
                    .into_iter()
                    .map(|(key, name)| BanStatus { name: name.to_string(), key })
                    .collect(),
                players: players.collect(),
                spectators: room.hub.as_ref().map(|hub| hub.spectators()).unwrap_or_default(),
                rewards_owed: room.rewards_owed(),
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
        let (key, name) = find(who, &self.present(), "No player here has that name or key. See the list.")?;
        self.expel(now, key, "The server's operator removed you from the party.");
        Ok(format!("{name} is removed."))
    }

    /// From every party. They need not be here any more, and a whole key need never have been.
    pub fn ban(&mut self, now: Time, who: &str) -> Result<String, String> {
        let key = self.find_anyone(who)?;
        self.banned.insert(key);
        self.output.push_back(HallOutput::Note(HallNote::Bans(self.banned.clone())));
        self.expel(now, key, BANNED);
        Ok(format!("{key} is banned."))
    }

    /// Lifts the operator's own ban, and those of every party.
    pub fn unban(&mut self, now: Time, who: &str) -> Result<String, String> {
        let by_parties = self.rooms.values().flat_map(|room| room.party().bans());
        let mut banned = Vec::from_iter(by_parties.map(|(key, name)| (key, name.to_string())));
        banned.extend(self.banned.iter().map(|&key| (key, key.short())));
        let (key, _) = find(who, &banned, "No banned key starts with that. See the list.")?;

        if self.banned.remove(&key) {
            self.output.push_back(HallOutput::Note(HallNote::Bans(self.banned.clone())));
        }
        let parties = self.rooms.iter().filter(|(_, room)| room.party().is_banned(key));
        for id in Vec::from_iter(parties.map(|(&id, _)| id)) {
            self.with_room(now, id, |room, seed| room.edit_party(now, seed, |party| party.pardon(key)));
        }
        Ok(format!("{key} is no longer banned."))
    }

    /// As its leader's `/newcode`. Returns the secret of the new code.
    pub fn replace_code(&mut self, now: Time, party: &str, random: [u8; 12]) -> Result<PartySecret, String> {
        let id = self.find_party(party)?;
        Ok(self.with_room(now, id, |room, seed| room.replace_code(now, seed, random)))
    }

    /// The party takes its story from that player from now on, and they lead it. A ban of theirs there is lifted.
    pub fn set_founder(&mut self, now: Time, party: &str, player: &str) -> Result<String, String> {
        let id = self.find_party(party)?;
        let key = self.find_anyone(player)?;
        self.with_room(now, id, |room, seed| room.set_founder(now, seed, key));
        Ok(format!("{key} is the founder of party {id}."))
    }

    /// For good: its code stops working, and what it still owes is dropped.
    pub fn close(&mut self, now: Time, party: &str) -> Result<String, String> {
        let id = self.find_party(party)?;
        self.with_hub(now, id, |hub| hub.expel(now, |_| true, "The server's operator closed the party."));
        let owed = self.rooms[&id].rewards_owed();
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

    /// `work` gets a seed that is never used again. What it changes is stored at once.
    fn with_room<T>(&mut self, now: Time, id: PartyId, work: impl FnOnce(&mut Room, PartySecret) -> T) -> T {
        let boot = self.next_boot();
        let seed = self.config.seed.derive(&boot.0.to_le_bytes()).derive(b"operator");
        let result = work(self.rooms.get_mut(&id).expect("the party was just found"), seed);
        self.drain(now, id);
        result
    }

    /// The players and spectators who are in a party now.
    fn present(&self) -> Vec<(PlayerKey, String)> {
        let people = self.parties().into_iter().flat_map(|party| {
            let spectators = party.spectators.into_iter().map(|key| (key, "A spectator".to_owned()));
            party.players.into_iter().map(|it| (it.key, it.name)).chain(spectators)
        });
        people.collect()
    }

    /// One who is here, or else one who was.
    fn find_anyone(&self, who: &str) -> Result<PlayerKey, String> {
        if let Ok(bytes) = data_encoding::HEXLOWER_PERMISSIVE.decode(who.as_bytes())
            && let Ok(whole) = bytes.try_into()
        {
            return Ok(PlayerKey(whole));
        }
        let mut everyone = self.present();
        if pick(who, &everyone) == Err(NameError::Nobody) {
            let stored = self.rooms.values().flat_map(|room| room.party().players());
            everyone.extend(stored.map(|player| (player.key, player.name.to_string())));
            everyone.extend(self.seen.iter().cloned());
        }
        find(who, &everyone, "No player has had that name or key here. See the list.").map(|(key, _)| key)
    }

    fn find_party(&self, party: &str) -> Result<PartyId, String> {
        let id = self.rooms.keys().find(|id| id.to_string().eq_ignore_ascii_case(party));
        id.copied().ok_or_else(|| "There is no party with that id. See the list.".into())
    }
}

fn pick(who: &str, people: &[(PlayerKey, String)]) -> Result<PlayerKey, NameError> {
    pick_player(who, &Vec::from_iter(people.iter().map(|(key, name)| (*key, name.as_str()))))
}

fn find(who: &str, people: &[(PlayerKey, String)], nobody: &str) -> Result<(PlayerKey, String), String> {
    match pick(who, people) {
        Ok(key) => Ok(people.iter().find(|(other, _)| *other == key).expect("it was picked from them").clone()),
        Err(NameError::Nobody) => Err(nobody.into()),
        Err(several) => Err(several.to_string()),
    }
}
