//! What a process says to a caller whom no hub of its own takes: one who probes, or one who greets a guest.

use coop_wire::PlayerKey;

use super::copies::Copies;
use super::position::Position;
use crate::ids::PartySecret;
use crate::message::{Hello, PeerStatus, ToMember};
use crate::reasons::Goodbye;
use crate::record::PartyRecord;
use crate::stored::{Caller, StoredParty};

pub(super) enum ProbeVerdict {
    /// They get this answer, and learn nothing of the party.
    TurnedAway(ToMember),
    /// They may know where this process stands. What they say of themselves is not believed, since the code alone must
    /// not let a stranger draw the party to a hub of theirs.
    Stranger,
    OfTheParty,
}

/// It judges by this player's copy of the party that they are in.
pub(super) struct Reception<'a> {
    pub(super) party: PartySecret,
    pub(super) copies: &'a Copies,
    pub(super) position: &'a Position,
    pub(super) record: Option<&'a PartyRecord>,
}

impl Reception<'_> {
    pub(super) fn judge_probe(&self, key: PlayerKey, secret: PartySecret, theirs: &PeerStatus) -> ProbeVerdict {
        // Whichever party this player is in now, one who was banned behind a dead link is to hear of it.
        if let Some((_, party)) = self.copies.parties().find(secret)
            && party.is_banned(key)
        {
            return ProbeVerdict::TurnedAway(ToMember::Changes(party.bans_of(key)));
        }
        let caller = self.caller(key, secret, *theirs != PeerStatus::Absent);
        match self.judge(caller) {
            Ok(()) | Err(Goodbye::Locked) => {}
            // They have this hub's address already. If they greet it, they are told that the code is old.
            Err(Goodbye::OldCode) if self.position.hub().is_some() => {}
            Err(_) => return ProbeVerdict::TurnedAway(ToMember::Status(PeerStatus::Absent)),
        }
        if self.copies.parties().get(self.party).is_some_and(|party| party.belongs(caller)) {
            ProbeVerdict::OfTheParty
        } else {
            ProbeVerdict::Stranger
        }
    }

    pub(super) fn count_heads(&self, key: PlayerKey, secret: PartySecret) -> ToMember {
        let copy = self.copies.parties().get(self.party);
        let may_know = copy.is_some_and(|party| party.tells_headcount(self.party, key, secret));
        match self.record.filter(|record| record.open && may_know) {
            Some(record) => ToMember::Headcount(record.connected().count()),
            None => ToMember::Status(PeerStatus::Absent),
        }
    }

    /// The answer to a greeting.
    pub(super) fn redirect(&self, key: PlayerKey, hello: &Hello) -> ToMember {
        let is_own_code = self.copies.parties().find(hello.secret).is_some_and(|(id, _)| id == self.copies.own_party());
        match self.judge(self.caller(key, hello.secret, hello.resumes)) {
            // The lock is for the hub to enforce, which may know the caller better.
            Ok(()) | Err(Goodbye::Locked) => ToMember::Elsewhere(self.position.host().cloned()),
            Err(Goodbye::WrongSecret) if is_own_code => Goodbye::NotHosting.into(),
            Err(goodbye) => goodbye.into(),
        }
    }

    fn caller(&self, key: PlayerKey, secret: PartySecret, resumes: bool) -> Caller {
        Caller { key, secret, resumes, has_place: self.record.is_some_and(|record| record.has_place(key)) }
    }

    fn judge(&self, caller: Caller) -> Result<(), Goodbye> {
        self.copies.parties().get(self.party).unwrap_or(&StoredParty::default()).judge(self.party, caller)
    }
}
