//! Links that others open: a probe is answered, and a greeting goes to the hub, wherever that is.

use super::{Footing, Parting, Station, StationOutput};
use crate::handshake::{GREETING_WAIT, Refusal, protocol_difference};
use crate::stored::Caller;
use crate::wire::{self, Greeting, Stance, ToMember};
use crate::{Addresses, Contact, LinkId, Packet, PartySecret, PlayerKey, Time};

impl Station {
    pub(super) fn answer_caller(&mut self, now: Time, link: LinkId, packet: Packet) {
        let Packet::Message(bytes) = &packet else {
            return;
        };
        let Some((key, _)) = self.callers.remove(&link) else {
            return;
        };
        let answer = match (Greeting::decode(bytes), &mut self.footing) {
            (Ok(Greeting::Probe { secret, addresses, stance }), _) => {
                self.answer_probe(now, key, secret, addresses, stance)
            }
            (_, Footing::Hub(hub, _)) if self.opening.is_none() => {
                hub.connect(now, link, key);
                return hub.handle_packet(now, link, &packet);
            }
            (Ok(Greeting::Hello(hello)), _) => self.send_on(self.caller(key, hello.secret, hello.resumes)),
            (Ok(Greeting::OtherProtocol(theirs)), _) => {
                ToMember::Goodbye(protocol_difference(theirs).unwrap_or_default())
            }
            (Err(_), _) => ToMember::Refused(Refusal::WrongSecret),
        };
        self.output.extend([StationOutput::Send(link, wire::encode(&answer)), StationOutput::Close(link)]);
    }

    fn answer_probe(
        &mut self,
        now: Time,
        key: PlayerKey,
        secret: PartySecret,
        addresses: Addresses,
        stance: Stance,
    ) -> ToMember {
        // Whichever party this player is in now, one who was banned behind a dead link is to hear of it.
        if let Some((_, party)) = self.parties.find(secret)
            && party.is_banned(key)
        {
            return ToMember::Changes(party.bans_of(key));
        }
        let caller = self.caller(key, secret, stance != Stance::Absent);
        match self.judge(caller) {
            Ok(()) | Err(Refusal::Locked) => {}
            // They have this hub's address already. If they greet it, they are told that the code is old.
            Err(Refusal::OldCode) if self.hub().is_some() => {}
            Err(_) => return ToMember::Stance(Stance::Absent),
        }
        // Our hub's process has started again. Were we to say that we follow it, it would open a party afresh.
        if stance == Stance::Absent && matches!(&self.footing, Footing::Guest { hub, .. } if hub.key == key) {
            self.cast_off(now, Parting::Lost);
        }
        // The code alone must not let a stranger draw the party to a hub of theirs.
        if self.visit.is_none() && self.parties.get(self.secret).is_some_and(|party| party.belongs(caller)) {
            self.search.note(now, Contact { key, addresses }, stance);
        }
        ToMember::Stance(self.stance(now))
    }

    /// The answer to a greeting, from a process that has no hub to give it to.
    fn send_on(&self, caller: Caller) -> ToMember {
        let is_own_code = self.parties.find(caller.secret).is_some_and(|(id, _)| id == self.own.secret);
        match (self.judge(caller), &self.footing) {
            // The lock is for the hub to enforce, which may know the caller better.
            (Ok(()) | Err(Refusal::Locked), Footing::Guest { hub, .. }) => ToMember::Elsewhere(Some(hub.clone())),
            (Ok(()) | Err(Refusal::Locked), _) => ToMember::Elsewhere(None),
            (Err(Refusal::WrongSecret), _) if is_own_code => ToMember::Refused(Refusal::NotHosting),
            (Err(refusal), _) => ToMember::Refused(refusal),
        }
    }

    fn caller(&self, key: PlayerKey, secret: PartySecret, resumes: bool) -> Caller {
        Caller { key, secret, resumes, has_place: self.record().is_some_and(|record| record.has_place(key)) }
    }

    /// By this player's copy of the party that they are in.
    fn judge(&self, caller: Caller) -> Result<(), Refusal> {
        match self.parties.get(self.secret) {
            Some(party) => party.judge(self.secret, caller),
            None => crate::StoredParty::default().judge(self.secret, caller),
        }
    }

    pub(super) fn drop_silent_callers(&mut self, now: Time) {
        let silent = self.callers.extract_if(.., |_, (_, since)| now - *since >= GREETING_WAIT);
        self.output.extend(silent.map(|(link, _)| StationOutput::Close(link)));
    }
}
