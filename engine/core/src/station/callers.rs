//! Links that others open: a probe is answered, and a greeting goes to the hub, wherever that is.

use super::{Footing, Station, StationOutput};
use crate::handshake::{GREETING_WAIT, Refusal, protocol_difference};
use crate::wire::{self, Greeting, Hello, Stance, ToMember};
use crate::{Contact, LinkId, Packet, Time};

impl Station {
    pub(super) fn answer_caller(&mut self, now: Time, link: LinkId, packet: Packet) {
        let Packet::Message(bytes) = &packet else {
            return;
        };
        let Some((key, _)) = self.callers.remove(&link) else {
            return;
        };
        let stored = self.parties.get(self.secret).cloned().unwrap_or_default();
        let judge = |secret| stored.judge(self.secret, key, secret, stored.knows(key));
        let own_code = self.parties.get(self.own.secret).and_then(|own| own.gate.code).unwrap_or(self.own.secret);
        let greeting = Greeting::decode(bytes);
        let verdict = match &greeting {
            Ok(Greeting::Probe { secret, .. } | Greeting::Hello(Hello { secret, .. })) => judge(*secret),
            _ => Err(Refusal::WrongSecret),
        };
        let answer = match (greeting, &mut self.footing) {
            (Ok(Greeting::Probe { .. }), _) if verdict.is_err() => ToMember::Stance(Stance::Absent),
            (Ok(Greeting::Probe { addresses, stance, .. }), _) => {
                // Our hub's process has started again. Were we to say that we follow it, it would open a party afresh.
                if stance == Stance::Absent && matches!(&self.footing, Footing::Guest { hub, .. } if hub.key == key) {
                    self.cast_off(now);
                }
                // The code alone must not let a stranger draw the party to a hub of theirs.
                if self.visit.is_none() && stored.knows(key) {
                    self.search.note(now, Contact { key, addresses }, stance);
                }
                ToMember::Stance(self.stance(now))
            }
            (_, Footing::Hub(hub, _)) if self.opening.is_none() => {
                hub.connect(now, link, key);
                return hub.handle_packet(now, link, &packet);
            }
            (Ok(Greeting::Hello(hello)), footing) => match (verdict, footing) {
                (Ok(()), Footing::Guest { hub, .. }) => ToMember::Elsewhere(Some(hub.clone())),
                (Ok(()), _) => ToMember::Elsewhere(None),
                (Err(Refusal::WrongSecret), _) if hello.secret.matches(own_code) => {
                    ToMember::Refused(Refusal::NotHosting)
                }
                (Err(refusal), _) => ToMember::Refused(refusal),
            },
            (Ok(Greeting::OtherProtocol(theirs)), _) => {
                ToMember::Goodbye(protocol_difference(theirs).unwrap_or_default())
            }
            (Err(_), _) => ToMember::Refused(Refusal::WrongSecret),
        };
        self.output.extend([StationOutput::Send(link, wire::encode(&answer)), StationOutput::Close(link)]);
    }

    pub(super) fn drop_silent_callers(&mut self, now: Time) {
        let silent = self.callers.extract_if(.., |_, (_, since)| now - *since >= GREETING_WAIT);
        self.output.extend(silent.map(|(link, _)| StationOutput::Close(link)));
    }
}
