//! What a server's operator can do.

use coop_wire::{ChatLine, PlayerKey, Time};

use super::hosted::HostedParty;
use super::output::ServerNote;
use super::parties::PartyTable;
use super::stored::PartyId;
use super::visitors::Visitors;
use crate::hub::Hub;
use crate::ids::PartySecret;
use crate::names::{NameError, pick_player};
use crate::reasons::Goodbye;

/// Why an operator's order was not carried out.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
pub enum OrderError {
    #[error("No player here has that name or key. See the list.")]
    NotHere,
    #[error("No player has had that name or key here. See the list.")]
    NeverHere,
    #[error("No banned key starts with that. See the list.")]
    NotBanned,
    #[error(transparent)]
    AmbiguousName(NameError),
    #[error("There is no party with that id. See the list.")]
    NoSuchParty,
    #[error("Nobody is playing in that party.")]
    NobodyPlaying,
}

/// In each order a player is given by their name or the start of their key, and a party by its id.
pub struct Operator<'a> {
    now: Time,
    parties: &'a mut PartyTable,
    visitors: &'a mut Visitors,
}

impl<'a> Operator<'a> {
    pub(super) fn new(now: Time, parties: &'a mut PartyTable, visitors: &'a mut Visitors) -> Self {
        Self { now, parties, visitors }
    }

    /// Returns the player's name.
    pub fn kick(mut self, player: &str) -> Result<String, OrderError> {
        let (key, name) = find(player, self.present())?.ok_or(OrderError::NotHere)?;
        self.expel(key, &Goodbye::KickedByOperator);
        Ok(name)
    }

    /// Bans a player from the whole server. A name or the start of a key must be of someone who has been here. A whole
    /// key can be anyone's.
    pub fn ban(mut self, player: &str) -> Result<PlayerKey, OrderError> {
        let key = self.find_anyone(player)?;
        self.visitors.ban(key);
        self.parties.note(ServerNote::Bans(self.visitors.banned().clone()));
        self.expel(key, &Goodbye::BannedFromServer);
        Ok(key)
    }

    /// Lifts the operator's own ban, and those of every party.
    pub fn unban(self, player: &str) -> Result<PlayerKey, OrderError> {
        let by_parties = self.parties.iter().flat_map(|(_, party)| party.party().bans());
        let mut banned = Vec::from_iter(by_parties.map(|(key, name)| (key, name.to_string())));
        banned.extend(self.visitors.banned().iter().map(|&key| (key, key.short())));
        let (key, _) = find(player, banned)?.ok_or(OrderError::NotBanned)?;

        if self.visitors.unban(key) {
            self.parties.note(ServerNote::Bans(self.visitors.banned().clone()));
        }
        for id in self.select(|party| party.party().is_banned(key)) {
            self.parties
                .with_party(self.now, id, |party, seed| party.edit_party(self.now, seed, |editor| editor.pardon(key)));
        }
        Ok(key)
    }

    /// As its leader's `/newcode`. Returns the secret of the new code.
    pub fn replace_code(self, party: &str, random: [u8; 12]) -> Result<PartySecret, OrderError> {
        let (id, _) = self.find_party(party)?;
        Ok(self.parties.with_party(self.now, id, |party, seed| party.replace_code(self.now, seed, random)))
    }

    /// The party takes its story from that player from now on, and they lead it. A ban of theirs there is lifted.
    pub fn set_founder(self, party: &str, player: &str) -> Result<(PartyId, PlayerKey), OrderError> {
        let (id, _) = self.find_party(party)?;
        let key = self.find_anyone(player)?;
        self.parties.with_party(self.now, id, |party, seed| party.set_founder(self.now, seed, key));
        Ok((id, key))
    }

    /// For good: its code stops working, and what it still owes is dropped. Returns how many rewards that is.
    pub fn close(self, party: &str) -> Result<(PartyId, usize), OrderError> {
        let (id, _) = self.find_party(party)?;
        self.parties.with_hub(self.now, id, |hub| hub.expel(self.now, |_| true, Goodbye::ClosedByOperator));
        let owed = self.parties.with_party(self.now, id, |party, _| party.rewards_owed());
        self.parties.remove(id);
        Ok((id, owed))
    }

    /// To everyone who is playing.
    pub fn announce(self, text: &ChatLine) {
        for id in self.select(|party| party.hub().is_some()) {
            self.parties.with_hub(self.now, id, |hub| hub.announce(text.clone()));
        }
    }

    /// For the code that opens a party of one's own. The parties' codes stay.
    pub fn replace_pass(self, pass: PartySecret) {
        self.parties.config_mut().pass = pass;
    }

    pub fn resync(self, party: &str) -> Result<PartyId, OrderError> {
        let (id, party) = self.find_party(party)?;
        party.hub().ok_or(OrderError::NobodyPlaying)?;
        self.parties.with_hub(self.now, id, Hub::order_resync);
        Ok(id)
    }

    fn expel(&mut self, key: PlayerKey, goodbye: &Goodbye) {
        for id in self.select(|party| party.hub().is_some()) {
            self.parties.with_hub(self.now, id, |hub| hub.expel(self.now, |other| other == key, goodbye.clone()));
        }
    }

    fn select(&self, which: impl Fn(&HostedParty) -> bool) -> Vec<PartyId> {
        self.parties.iter().filter(|(_, party)| which(party)).map(|(id, _)| id).collect()
    }

    /// The players and spectators who are in a party now.
    fn present(&self) -> Vec<(PlayerKey, String)> {
        let mut present = Vec::new();
        for hub in self.parties.iter().filter_map(|(_, party)| party.hub()) {
            present.extend(hub.record().members.iter().map(|member| (member.key, member.name.to_string())));
            present.extend(hub.spectators().into_iter().map(|key| (key, "A spectator".to_owned())));
        }
        present
    }

    /// One who is here, or else one who was.
    fn find_anyone(&self, typed: &str) -> Result<PlayerKey, OrderError> {
        if let Ok(bytes) = data_encoding::HEXLOWER_PERMISSIVE.decode(typed.as_bytes())
            && let Ok(whole) = bytes.try_into()
        {
            return Ok(PlayerKey(whole));
        }
        if let Some((key, _)) = find(typed, self.present())? {
            return Ok(key);
        }
        let stored = self.parties.iter().flat_map(|(_, party)| party.party().players());
        let mut everyone = self.present();
        everyone.extend(stored.map(|player| (player.key, player.name.to_string())));
        everyone.extend(self.visitors.seen());
        let (key, _) = find(typed, everyone)?.ok_or(OrderError::NeverHere)?;
        Ok(key)
    }

    fn find_party(&self, typed: &str) -> Result<(PartyId, &HostedParty), OrderError> {
        self.parties.iter().find(|(id, _)| id.to_string().eq_ignore_ascii_case(typed)).ok_or(OrderError::NoSuchParty)
    }
}

/// The one of `people` whom `typed` means, if it means any.
fn find(typed: &str, people: Vec<(PlayerKey, String)>) -> Result<Option<(PlayerKey, String)>, OrderError> {
    match pick_player(typed, &Vec::from_iter(people.iter().map(|(key, name)| (*key, name.as_str())))) {
        Ok(picked) => Ok(people.into_iter().find(|&(key, _)| key == picked)),
        Err(NameError::Nobody(_)) => Ok(None),
        Err(several) => Err(OrderError::AmbiguousName(several)),
    }
}
