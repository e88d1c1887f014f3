//! Map pings.

use std::time::Duration;

use glam::{IVec3, Vec3};

use super::Member;
use crate::wire::ToHub;
use crate::{Event, Game, InstanceId, Seat, Time};

const LIFETIME: Duration = Duration::from_secs(6);

/// A spot that a player has pointed at.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Ping {
    pub seat: Seat,
    pub position: Vec3,
    pub at: Time,
    instance: InstanceId,
    announced: bool,
}

impl Member {
    /// Those in the player's zone. Each player has one, their latest, for a few seconds.
    pub fn map_pings(&self) -> impl Iterator<Item = &Ping> {
        self.points.iter().flatten().filter(|ping| Some(ping.instance) == self.instance())
    }

    pub(super) fn point(&mut self, at: Option<Vec3>) {
        match at.or(self.report.avatar.map(|avatar| avatar.pose.position)) {
            Some(position) => self.send(&ToHub::Point(position.round().as_ivec3().into())),
            None => {
                self.events.push_back(Event::Error { message: "There is nothing to point at during a load.".into() })
            }
        }
    }

    pub(super) fn note_point(&mut self, at: Time, seat: Seat, instance: InstanceId, position: [i32; 3]) {
        let position = IVec3::from(position).as_vec3();
        self.points[seat.index()] = Some(Ping { seat, position, at, instance, announced: false });
    }

    pub(super) fn tend_points(&mut self, now: Time, game: &dyn Game) {
        for point in &mut self.points {
            if let Some((ping, record)) = point.as_mut().filter(|ping| !ping.announced).zip(self.record.as_ref()) {
                ping.announced = true;
                let name = record.member(ping.seat).map(|member| member.name.to_string());
                let zone = record.location_of(ping.instance).and_then(|location| game.name_of(location));
                let position = ping.position.to_array();
                self.events.extend(name.zip(zone).map(|(name, zone)| Event::Ping { name, zone, position }));
            }
            point.take_if(|ping| now - ping.at >= LIFETIME);
        }
    }
}
