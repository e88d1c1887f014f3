//! State in, from whoever owns it, and out to whoever shares a zone with it.

use std::time::Duration;

use super::{Hub, HubOutput, LinkId};

use crate::state::{MAX_LOADED_ZONES, PoseRow, Snapshot};
use crate::wire::Audience;
use crate::wire::ToMember;
use crate::{MAX_SEATS, Seat, Time, WireError};

const PING_INTERVAL: Duration = Duration::from_secs(1);
/// A ping that moves by fewer milliseconds than this is not worth a message.
const PING_STEP: u16 = 3;
const POINT_PAUSE: Duration = Duration::from_millis(500);

impl Hub {
    /// A map ping. One that comes too soon after its sender's last is dropped.
    pub(super) fn relay_point(&mut self, now: Time, seat: Seat, position: [i32; 3]) {
        let here = self.record.member(seat).and_then(|member| member.presence.zones.first());
        if let Some(&(instance, _)) = here.filter(|_| now >= self.next_points[seat.index()]) {
            self.next_points[seat.index()] = now + POINT_PAUSE;
            self.tell_all(&ToMember::Point(seat, instance, position));
        }
    }

    /// A few bytes can stand for many actors, so a sender pays for those too.
    pub(super) fn receive_state(
        &mut self,
        now: Time,
        link: LinkId,
        bytes: &[u8],
    ) -> Result<Option<Snapshot>, WireError> {
        let Some(link) = self.links.get_mut(&link) else {
            return Ok(None);
        };
        let snapshot = link.channel.receive(now, bytes)?;
        if let Some(snapshot) = snapshot.as_ref().filter(|_| link.key != self.config.key) {
            self.allowances.entry(link.key).or_default().charge_for_actors(now, snapshot.actor_count());
        }
        Ok(snapshot)
    }

    pub(super) fn handle_state(&mut self, now: Time, link: LinkId, seat: Seat, bytes: &[u8]) -> Result<(), WireError> {
        let Some(snapshot) = self.receive_state(now, link, bytes)? else {
            return Ok(());
        };
        self.avatars[seat.index()] = snapshot.avatars[seat.index()];
        // A scene stops everyone alike, so it is no reason to look for another owner.
        let running = self.record.scene.is_some() || self.record.member(seat).is_some_and(|it| !it.presence.busy);
        for state in &snapshot.zones {
            let owned = self.owns(seat, state.instance, state.epoch);
            if let Some(zone) = self.zones.get_mut(&state.instance).filter(|_| owned) {
                zone.custody.note_state(now, state.clone(), running);
                zone.custody.drop_enemies(|enemy| zone.gone.has_enemy(enemy));
            }
        }
        Ok(())
    }

    pub(super) fn send_state(&mut self, now: Time) {
        let mut pings = [0; MAX_SEATS];
        for (&id, link) in &mut self.links {
            let Some(seat) = link.seat.or(link.watches) else {
                continue;
            };
            let mut snapshot = Snapshot { avatars: self.avatars, ..Snapshot::default() };
            let mut audience = Audience::default();
            audience[seat.index()] = self.avatars[seat.index()].map(|avatar| PoseRow::of(&avatar.row));
            if let Some(own) = link.seat {
                snapshot.avatars[own.index()] = None;
                pings[own.index()] = link.channel.round_trip().map_or(0, |it| it.as_millis().min(9999) as u16);
            }
            let loaded = self.record.member(seat).into_iter().flat_map(|member| &member.presence.zones);
            for &(instance, _) in loaded.take(MAX_LOADED_ZONES) {
                let mirrors =
                    self.record.zone(instance).is_some_and(|zone| link.seat.is_none() || zone.owner != link.seat);
                snapshot
                    .zones
                    .extend(self.zones.get(&instance).filter(|_| mirrors).and_then(|zone| zone.custody.to_relay()));
            }
            link.channel.send(now, snapshot, &audience, |packet| self.output.push_back(HubOutput::Send(id, packet)));
        }
        let (published, at) = self.pings;
        if now - at >= PING_INTERVAL && pings.iter().zip(published).any(|(new, old)| new.abs_diff(old) >= PING_STEP) {
            self.pings = (pings, now);
            self.tell_all(&ToMember::Pings(pings));
        }
    }
}
