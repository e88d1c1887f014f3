//! The leader's say in who is in the party.

use super::Hub;
use crate::handshake::Refusal;
use crate::{Ruling, Seat, Time};

const MAX_BANS: usize = 64;

impl Hub {
    pub(super) fn moderate(&mut self, now: Time, seat: Seat, ruling: Ruling) -> Result<(), String> {
        self.require_leader(seat, "can do that")?;
        self.rule(now, seat, ruling).map(|news| self.announce(news))
    }

    fn rule(&mut self, now: Time, leader: Seat, ruling: Ruling) -> Result<String, String> {
        match ruling {
            Ruling::Kick(seat) | Ruling::Ban(seat) => {
                let member = self.record.member(seat).ok_or("They have left already.")?;
                let (key, name, bans) = (member.key, member.name.clone(), ruling == Ruling::Ban(seat));
                if seat == leader || key == self.record.founder {
                    return Err("Neither the leader nor the party's founder can be removed.".into());
                }
                if bans && self.ledger.stored().gate.banned.len() >= MAX_BANS {
                    return Err(format!("A party can ban {MAX_BANS} players. Use /kick and /newcode instead."));
                }
                if bans {
                    self.ledger.gate().banned.push((key, name.clone()));
                }
                self.expel(
                    now,
                    |other| other == key,
                    &if bans { Refusal::Banned.to_string() } else { "The leader removed you from the party.".into() },
                );
                Ok(format!("{name} is {}.", if bans { "banned" } else { "removed from the party" }))
            }
            Ruling::Unban(name) => {
                let banned = &mut self.ledger.gate().banned;
                let lifted =
                    banned.extract_if(.., |(_, it)| it.as_str().to_lowercase() == name.as_str().to_lowercase());
                (lifted.count() > 0)
                    .then(|| format!("{name} is no longer banned."))
                    .ok_or(format!("Nobody called {name} is banned."))
            }
            Ruling::Lock(locked) => {
                (self.record.locked, self.ledger.gate().locked) = (locked, locked);
                Ok(if locked { "The party is locked: nobody new gets in." } else { "The party is unlocked." }.into())
            }
            Ruling::NewCode(random) => {
                self.record.code = self.record.id.derive(&random);
                self.ledger.gate().code = Some(self.record.code);
                // Whoever has no seat needs it too.
                let strays = self.absentees().map(|it| it.key).filter(|&key| key != self.record.founder);
                for key in Vec::from_iter(strays.filter(|&key| self.record.members.iter().all(|it| it.key != key))) {
                    self.note_addresses(key, None);
                }
                self.drop_spectators(now, &Refusal::OldCode.to_string());
                Ok("The party has a new code. Earlier ones no longer let anyone in.".into())
            }
        }
    }
}
