//! A friend's game that does what the player's did a moment ago.
//!
//! It moves and hits as the player did, repeats the signals that go with a pose, and keeps the attributes that they had
//! at the start. It goes wherever they go, never falls, and revives them if they do.

use std::collections::VecDeque;
use std::time::Duration;

use coop_wire::{InstanceId, LoadId, Time};
use coop_zone::{Signals, Write};

use crate::seam::{Avatar, Enemy, Game, GameInfo, Hit, Inspection, Location, Orders, Report, Terms, ZoneEvent};

pub const ECHO_DELAY: Duration = Duration::from_secs(2);

/// What the player did in one frame.
struct Moment {
    time: Time,
    avatar: Option<Avatar>,
    hits: Vec<Hit>,
    signals: Signals,
}

pub(super) struct Echo {
    info: GameInfo,
    now: Time,
    tape: VecDeque<Moment>,
    attributes: Vec<Write>,
    /// The instance in which the player has arrived. The echo comes second, so that the player's game runs it.
    players_instance: Option<InstanceId>,
    instance: Option<InstanceId>,
    zone: Option<(LoadId, Location)>,
    avatar: Option<Avatar>,
    /// As last ordered.
    enemies: Vec<Enemy>,
    deaths: Vec<Enemy>,
}

impl Echo {
    pub(super) fn new(info: GameInfo) -> Self {
        Self {
            info,
            now: Time::default(),
            tape: VecDeque::new(),
            attributes: Vec::new(),
            players_instance: None,
            instance: None,
            zone: None,
            avatar: None,
            enemies: Vec::new(),
            deaths: Vec::new(),
        }
    }

    fn record(&mut self, now: Time, report: &Report) {
        self.now = now;
        if self.attributes.is_empty() && report.safe {
            self.attributes.clone_from(&report.player_writes);
        }
        let events = report.zones.iter().take(1).flat_map(|zone| &zone.events);
        let hits = events.filter_map(|event| if let ZoneEvent::Hit { hit, .. } = event { Some(*hit) } else { None });
        self.tape.push_back(Moment {
            time: now,
            avatar: report.avatar,
            hits: hits.collect(),
            signals: report.signals.clone(),
        });
        // It waits at the entrance until the player's first steps are due.
        self.avatar = self.avatar.or(report.avatar);
    }

    /// A hit on an enemy that has died since goes to another.
    fn aim(&self, mut hit: Hit) -> Option<Hit> {
        let same = self.enemies.iter().find(|enemy| enemy.id == hit.enemy);
        hit.enemy = same.or(self.enemies.first())?.id;
        Some(hit)
    }

    fn load(&mut self, location: Location) {
        let last = self.zone.map_or(0, |(load, _)| load.0);
        self.zone = Some((LoadId(last + 1), location));
        self.instance = self.players_instance;
        self.tape.clear();
        self.avatar = None;
        self.enemies.clear();
        self.deaths.clear();
    }
}

impl Game for Echo {
    fn info(&self) -> GameInfo {
        self.info.clone()
    }

    fn observe(&mut self, report: &mut Report) {
        report.safe = true;
        report.reviving = true;
        report.player_writes.clone_from(&self.attributes);
        let mut events = Vec::from_iter(self.deaths.drain(..).map(|it| ZoneEvent::Died { enemy: it.id, bounty: None }));
        while let Some(moment) = self.tape.pop_front_if(|moment| self.now - moment.time >= ECHO_DELAY) {
            self.avatar = moment.avatar.or(self.avatar);
            let hits = moment.hits.into_iter().filter_map(|hit| self.aim(hit));
            events.extend(hits.map(|hit| ZoneEvent::Hit { hit, applied: false }));
            report.signals.send_gestures_of(moment.signals);
        }
        let Some((load, location)) = self.zone else {
            return;
        };
        report.avatar = self.avatar;
        if let Some(avatar) = &mut report.avatar {
            avatar.flags.down = false;
        }
        let zone = report.add_zone(load, location);
        zone.enemies.clone_from(&self.enemies);
        zone.events = events;
    }

    fn obey(&mut self, orders: &Orders) {
        if let Some(zone) = orders.zones.first() {
            self.enemies.clone_from(&zone.enemies);
            self.deaths.clone_from(&zone.deaths);
        }
        let has_player_arrived = self.players_instance.is_some() && self.players_instance != self.instance;
        if let Some(location) = orders.go_to.filter(|_| has_player_arrived) {
            self.load(location);
        }
    }

    fn name_of(&self, _: Location) -> Option<String> {
        Some("the player's place".into())
    }

    fn inspect(&self) -> Inspection {
        Inspection::default()
    }
}

/// The player's game, with the echo listening.
pub(super) struct Recorded<'a> {
    pub(super) game: &'a mut dyn Game,
    pub(super) echo: &'a mut Echo,
    pub(super) now: Time,
}

impl Game for Recorded<'_> {
    fn observe(&mut self, report: &mut Report) {
        self.game.observe(report);
        self.echo.record(self.now, report);
    }

    fn obey(&mut self, orders: &Orders) {
        self.echo.players_instance = orders.zones.first().and_then(|zone| zone.instance);
        self.game.obey(orders);
    }

    fn info(&self) -> GameInfo {
        self.game.info()
    }

    fn name_of(&self, location: Location) -> Option<String> {
        self.game.name_of(location)
    }

    fn title_of(&self, location: Location) -> Option<String> {
        self.game.title_of(location)
    }

    fn terms(&self, location: Location) -> Result<Terms, String> {
        self.game.terms(location)
    }

    fn inspect(&self) -> Inspection {
        self.game.inspect()
    }
}
