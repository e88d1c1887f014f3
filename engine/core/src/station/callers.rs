//! Links that others open: a probe is answered, and a greeting goes to the hub, wherever that is.

use std::time::Duration;

use super::{Footing, Station, StationOutput};
use crate::handshake::{BANNED, NOT_HOSTING, OLD_CODE, WRONG_SECRET, protocol_difference};
use crate::wire::{self, Greeting, Hello, Stance, ToMember};
use crate::{Contact, LinkId, Packet, Time};

const GREETING_WAIT: Duration = Duration::from_secs(5);

impl Station {
    pub(super) fn answer_caller(&mut self, now: Time, link: LinkId, packet: Packet) {
        let Packet::Message(bytes) = &packet else {
            return;
        };
        let Some((key, _)) = self.callers.remove(&link) else {
            return;
        };
        let stored = self.parties.get(self.secret).cloned().unwrap_or_default();
        let is_ours = |secret| stored.accepts(self.secret, key, secret) && !stored.bans(key);
        let own_code = self.parties.get(self.own.secret).and_then(|own| own.gate.code).unwrap_or(self.own.secret);
        let greeting = Greeting::decode(bytes);
        let trusted = matches!(&greeting, Ok(Greeting::Probe { secret, .. } | Greeting::Hello(Hello { secret, .. })) if is_ours(*secret));
        let answer = match (greeting, &mut self.footing) {
            (Ok(Greeting::Probe { .. }), _) if !trusted => ToMember::Stance(Stance::Absent),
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
            (Ok(Greeting::Hello(_)), footing) if trusted => ToMember::Elsewhere(match footing {
                Footing::Guest { hub, .. } => Some(hub.clone()),
                _ => None,
            }),
            (Ok(Greeting::Hello(_)), _) if stored.bans(key) => ToMember::Goodbye(BANNED.into()),
            (Ok(Greeting::Hello(hello)), _) if hello.secret.matches(self.secret) => ToMember::Goodbye(OLD_CODE.into()),
            (Ok(Greeting::Hello(hello)), _) if hello.secret.matches(own_code) => ToMember::Goodbye(NOT_HOSTING.into()),
            (Ok(Greeting::OtherProtocol(theirs)), _) => {
                ToMember::Goodbye(protocol_difference(theirs).unwrap_or_default())
            }
            _ => ToMember::Goodbye(WRONG_SECRET.into()),
        };
        self.output.extend([StationOutput::Send(link, wire::encode(&answer)), StationOutput::Close(link)]);
    }

    pub(super) fn drop_silent_callers(&mut self, now: Time) {
        let silent = self.callers.extract_if(.., |_, (_, since)| now - *since >= GREETING_WAIT);
        self.output.extend(silent.map(|(link, _)| StationOutput::Close(link)));
    }
}
