//! Links that others open: a probe is answered, and a greeting goes to the hub, wherever that is.

use std::time::Duration;

use super::{Footing, Station, StationOutput};
use crate::handshake::{NOT_HOSTING, WRONG_SECRET, protocol_difference};
use crate::wire::{self, Greeting, Stance, ToMember};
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
        let answer = match (Greeting::decode(bytes), &mut self.footing) {
            (Ok(Greeting::Probe { secret, .. }), _) if !secret.matches(self.secret) => ToMember::Stance(Stance::Absent),
            (Ok(Greeting::Probe { addresses, stance, .. }), _) => {
                // Our hub's process has started again. Were we to say that we follow it, it would open a party afresh.
                if stance == Stance::Absent && matches!(&self.footing, Footing::Guest { hub, .. } if hub.key == key) {
                    self.cast_off(now);
                }
                if self.visit.is_none() {
                    self.search.note(now, Contact { key, addresses }, stance);
                }
                ToMember::Stance(self.stance(now))
            }
            (_, Footing::Hub(hub, _)) if self.opening.is_none() => {
                hub.connect(now, link, key);
                return hub.handle_packet(now, link, &packet);
            }
            (Ok(Greeting::Hello(hello)), footing) if hello.secret.matches(self.secret) => {
                ToMember::Elsewhere(match footing {
                    Footing::Guest { hub, .. } => Some(hub.clone()),
                    _ => None,
                })
            }
            (Ok(Greeting::Hello(hello)), _) if hello.secret.matches(self.own.secret) => {
                ToMember::Goodbye(NOT_HOSTING.into())
            }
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
