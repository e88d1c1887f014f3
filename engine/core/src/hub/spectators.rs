//! Spectators. Each is shown the zone of one player, and nothing else that they say is heard.

use super::{Hub, HubOutput, LinkId};
use crate::wire::{self, ToHub, ToMember};
use crate::{InstanceId, MemberRecord, Packet, Seat, Time, WireError};

const MAX_SPECTATORS: u8 = 8;

impl Hub {
    pub(super) fn admit_spectator(&mut self, now: Time, link: LinkId) {
        if self.record.spectators >= MAX_SPECTATORS {
            return self.close(
                now,
                link,
                format!("This party has {MAX_SPECTATORS} spectators already. Try again later."),
            );
        }
        self.links.entry(link).and_modify(|link| link.watches = Some(Seat::default()));
        self.record.spectators += 1;
        self.tell_story(|_| false);
    }

    pub(super) fn hear_spectator(&mut self, now: Time, id: LinkId, packet: &Packet) -> Result<(), WireError> {
        let Some(link) = self.links.get_mut(&id) else {
            return Ok(());
        };
        match packet {
            Packet::Datagram(bytes) => drop(self.receive_state(now, id, bytes)?),
            Packet::Message(bytes) => match wire::decode(bytes)? {
                ToHub::Watch(seat) => link.watches = Some(seat),
                ToHub::Leave => self.close(now, id, "You stopped watching.".into()),
                _ => {}
            },
        }
        Ok(())
    }

    /// To all spectators, or to those who are shown `instance`.
    pub(super) fn show(&mut self, message: &ToMember, instance: Option<InstanceId>) {
        let packet = std::cell::LazyCell::new(|| wire::encode(message));
        for (&id, seat) in self.links.iter().filter_map(|(id, link)| Some((id, link.watches?))) {
            let is_there = |instance| self.record.member(seat).is_some_and(|it: &MemberRecord| it.occupies(instance));
            if instance.is_none_or(is_there) {
                self.output.push_back(HubOutput::Send(id, packet.clone()));
            }
        }
    }

    pub(super) fn drop_spectators(&mut self, now: Time, why: &str) {
        for id in Vec::from_iter(self.links.iter().filter(|(_, link)| link.watches.is_some()).map(|(&id, _)| id)) {
            self.close(now, id, why.into());
        }
    }
}
