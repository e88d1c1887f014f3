//! Pointing at a spot with `/ping`. Both games have it. It is a signal, and the engine knows nothing of it.

#![forbid(unsafe_code)]

use std::collections::BTreeMap;
use std::time::Duration;

use coop_client::{Announcement, Audience, GameEvent, Location, Orders, Report, Seat, Signal, Vec3};
use serde::{Deserialize, Serialize};

const LIFETIME: Duration = Duration::from_secs(6);
/// A player's ping is dropped if it comes sooner than this after their last.
const SENDER_PAUSE: Duration = Duration::from_millis(500);
/// The same where it arrives, with room for a link that delays one more than the next.
const RECEIVER_PAUSE: Duration = Duration::from_millis(250);
/// No coordinate is further from 0.
const REACH: f32 = 1e6;

#[derive(Clone, Copy, Serialize, Deserialize)]
struct Pointed {
    zone: Location,
    position: [i32; 3],
}

impl Signal for Pointed {
    const NAME: &'static str = "ping";
}

/// A spot that a player points at.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Ping {
    pub seat: Seat,
    pub position: Vec3,
    pub age: Duration,
}

/// Give it each report once the game has filled that in, and all orders.
#[derive(Default)]
pub struct Pings {
    now: Duration,
    /// The player's zone and position; `None` during a load.
    player: Option<(Location, Vec3)>,
    zone: Option<Location>,
    unsent: Option<Pointed>,
    next_allowed: Duration,
    /// Each player's latest, with when it arrived.
    latest: BTreeMap<Seat, (Duration, Pointed)>,
    events: Vec<GameEvent>,
}

impl Pings {
    /// For `GameInfo::commands`.
    pub const COMMAND: &str = "/ping [X Z]";

    /// Those in the player's zone.
    pub fn here(&self) -> impl Iterator<Item = Ping> {
        let here =
            self.latest.iter().filter(|(_, (_, ping))| self.zone.is_some_and(|zone| zone.is_same_zone(ping.zone)));
        here.map(|(&seat, &(arrived, ping))| Ping { seat, position: position_of(ping), age: self.now - arrived })
    }

    pub fn report(&mut self, report: &mut Report) {
        self.zone = report.zones.first().map(|zone| zone.location);
        self.player = self.zone.zip(report.avatar.map(|avatar| avatar.pose.position));
        if let Some(ping) = self.unsent.take() {
            report.send(Audience::Party, &ping);
        }
        report.events.append(&mut self.events);
    }

    /// `name_of` is the game's own, as in `Game::name_of`.
    pub fn obey(&mut self, orders: &Orders, name_of: impl Fn(Location) -> Option<String>) {
        self.now = orders.time;
        self.latest.retain(|_, (arrived, _)| orders.time - *arrived < LIFETIME);
        for command in orders.commands.iter().filter(|command| command.word == "ping") {
            if let Err(error) = self.point(&command.argument) {
                self.events.push(GameEvent::Error(error.to_string()));
            }
        }
        for (seat, ping) in orders.signals::<Pointed>() {
            let is_too_soon = self.latest.get(&seat).is_some_and(|&(last, _)| self.now - last < RECEIVER_PAUSE);
            if !is_too_soon
                && let Some(player) = orders.member(seat)
                && let Some(zone) = name_of(ping.zone)
            {
                self.latest.insert(seat, (self.now, ping));
                self.events.push(GameEvent::Announce(announcement(&player.name, &zone, position_of(ping))));
            }
        }
    }

    fn point(&mut self, argument: &str) -> Result<(), PingError> {
        let spot = parse_spot(argument)?;
        let (zone, feet) = self.player.ok_or(PingError::Loading)?;
        if self.now >= self.next_allowed {
            self.next_allowed = self.now + SENDER_PAUSE;
            self.unsent = Some(Pointed { zone, position: spot.unwrap_or(feet).round().as_ivec3().into() });
        }
        Ok(())
    }
}

#[derive(Debug, thiserror::Error)]
enum PingError {
    #[error("Say where, in two numbers: /ping X Z. /ping alone points at you.")]
    NoSpot,
    #[error("There is nothing to point at during a load.")]
    Loading,
}

/// `None` if the player has named none.
fn parse_spot(argument: &str) -> Result<Option<Vec3>, PingError> {
    let coordinate =
        |text: &str| text.parse::<f32>().ok().filter(|value| value.abs() <= REACH).ok_or(PingError::NoSpot);
    match Vec::from_iter(argument.split_whitespace())[..] {
        [] => Ok(None),
        [x, z] => Ok(Some(Vec3::new(coordinate(x)?, 0.0, coordinate(z)?))),
        _ => Err(PingError::NoSpot),
    }
}

fn position_of(ping: Pointed) -> Vec3 {
    Vec3::from_array(ping.position.map(|coordinate| (coordinate as f32).clamp(-REACH, REACH)))
}

fn announcement(name: &str, zone: &str, position: Vec3) -> Announcement {
    Announcement::new("ping", &format!("{name} points at a spot ({zone})."))
        .with("name", name)
        .with("zone", zone)
        .with("position", position.to_array().to_vec())
}
