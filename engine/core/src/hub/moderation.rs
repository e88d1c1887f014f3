//! The leader's say in who is in the party. A ruling is in force at once, and is announced when it is stored.

use super::Hub;
use super::writes::Confirmation;
use crate::handshake::Refusal;
use crate::names::{NameError, pick_player};
use crate::{PartySecret, PlayerKey, Ruling, Seat, Time};

const MAX_BANS: usize = 64;

impl Hub {
    pub(super) fn moderate(&mut self, now: Time, seat: Seat, ruling: Ruling) -> Result<(), String> {
        let leader = self.require_leader(seat, "can do that")?.key;
        let news = match ruling {
            Ruling::Kick(seat) => self.kick(now, leader, seat)?,
            Ruling::Ban(seat) => {
                let key = self.record.member(seat).ok_or("They have left already.")?.key;
                self.ban(leader, key)?
            }
            Ruling::BanAbsent(name) => {
                let players = self.stored().players();
                let names = Vec::from_iter(players.iter().map(|player| (player.key, player.name.as_str())));
                let nobody = format!("Nobody in the party is or was called \"{name}\".");
                let key = pick_player(name.as_str(), &names).map_err(|error| explain(error, nobody))?;
                self.ban(leader, key)?
            }
            Ruling::Unban(name) => {
                let bans = self.stored().bans();
                let names = Vec::from_iter(bans.iter().map(|(&key, name)| (key, name.as_str())));
                let nobody = format!("Nobody called {name} is banned.");
                let key = pick_player(name.as_str(), &names).map_err(|error| explain(error, nobody))?;
                let news = format!("{} is no longer banned.", bans[&key]);
                self.party.pardon(key);
                news
            }
            Ruling::Lock(locked) => {
                self.party.set_locked(locked);
                if locked { "The party is locked: nobody new gets in." } else { "The party is unlocked." }.into()
            }
            Ruling::NewCode(random) => {
                self.replace_code(now, self.record.id.derive(&random));
                "The party has a new code. Earlier ones no longer let anyone in.".into()
            }
        };
        self.writes.confirm_later(Confirmation::Ruling { leader, news });
        self.remove_banned(now);
        Ok(())
    }

    pub(crate) fn replace_code(&mut self, now: Time, code: PartySecret) {
        self.party.replace_code(code, |key| self.record.has_place(key));
        self.drop_spectators_of_old_code(now);
    }

    pub(super) fn drop_spectators_of_old_code(&mut self, now: Time) {
        self.drop_spectators(now, &Refusal::OldCode.to_string());
    }

    /// Sends away whoever is here and banned, by this hub or by one whose copy it has met.
    pub(super) fn remove_banned(&mut self, now: Time) {
        self.party.unban(self.record.founder);
        let mut banned = self.stored().bans().into_keys().collect::<Vec<_>>();
        // This hub ends when its own player goes, so it first sees their ban stored.
        if self.writes.awaits_ruling() {
            banned.retain(|&key| key != self.config.key);
        }
        self.send_away(now, |key| banned.contains(&key), &Refusal::Banned.to_string());
    }

    fn kick(&mut self, now: Time, leader: PlayerKey, seat: Seat) -> Result<String, String> {
        let member = self.record.member(seat).ok_or("They have left already.")?;
        let key = member.key;
        let news = format!("{} is removed from the party.", member.name);
        self.require_removable(leader, key)?;
        self.send_away(now, |other| other == key, "The leader removed you from the party.");
        Ok(news)
    }

    fn ban(&mut self, leader: PlayerKey, key: PlayerKey) -> Result<String, String> {
        self.require_removable(leader, key)?;
        if self.stored().bans().len() >= MAX_BANS {
            return Err(format!("A party can ban {MAX_BANS} players. Use /kick and /newcode instead."));
        }
        let seated = self.record.members.iter().find(|member| member.key == key).map(|member| &member.name);
        let name = seated.or(self.stored().player(key).map(|player| &player.name));
        let name = name.ok_or("They have left already.")?.clone();
        let news = format!("{name} is banned.");
        self.party.ban(key, name);
        Ok(news)
    }

    fn require_removable(&self, leader: PlayerKey, key: PlayerKey) -> Result<(), String> {
        if key == leader || key == self.record.founder {
            return Err("Neither the leader nor the party's founder can be removed.".into());
        }
        Ok(())
    }
}

fn explain(error: NameError, nobody: String) -> String {
    match error {
        NameError::Nobody => nobody,
        NameError::Several(_) => error.to_string(),
    }
}
