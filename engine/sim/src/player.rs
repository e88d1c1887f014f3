//! One simulated process: a game, its member and its link.

use std::collections::VecDeque;
use std::time::Duration;

use coop_core::seam::{GameEvent, GameInfo, Inspection, Location, Orders, Report, Terms};
use coop_core::{
    Blob, Delivery, Dossier, Event, Game, Member, Packet, Parties, PartyRecord, PartySecret, PortId, Station, Time,
};
use fastrand::Rng;

use crate::checks::Diary;

use crate::{Conditions, SimGame, Tally};

/// Each process has one member in its life.
pub(crate) const PORT: PortId = PortId(0);

/// Who joins, and how.
#[derive(Clone, Debug)]
pub struct Setup {
    pub name: &'static str,
    /// Stands for the player's key. Key 0 is the founder's.
    pub key: u8,
    pub conditions: Conditions,
    pub frames_per_second: u32,
    /// By how many parts in a million its clock runs fast.
    pub drift: i32,
    /// Says yes to every proposal.
    pub agreeable: bool,
    pub spectates: bool,
    /// In place of the party's own.
    pub secret: Option<PartySecret>,
    /// In place of the game's own.
    pub info: Option<GameInfo>,
}

impl Setup {
    pub fn new(key: u8, conditions: Conditions) -> Self {
        let name = ["Ash", "Birch", "Cedar", "Elm", "Fir"][usize::from(key) % 5];
        Self {
            name,
            key,
            conditions,
            frames_per_second: 60,
            drift: 0,
            agreeable: true,
            spectates: false,
            secret: None,
            info: None,
        }
    }

    /// With any link up to the worst, and any usual frame rate.
    pub(crate) fn random(key: u8, rng: &mut Rng) -> Self {
        const FRAME_RATES: [u32; 5] = [30, 60, 60, 90, 144];
        let setup = Self::new(key, Conditions::random(rng));
        Self { frames_per_second: FRAME_RATES[rng.usize(..FRAME_RATES.len())], ..setup }
    }
}

pub(crate) type Tamper = Box<dyn FnMut(&mut Orders)>;

/// A process's own idea of the time.
#[derive(Clone, Copy)]
pub(crate) struct Clock {
    pub(crate) skew: Duration,
    /// Its seconds in a million real ones.
    pub(crate) rate: u64,
}

impl Clock {
    pub(crate) fn read(self, now: Time) -> Time {
        Time(self.skew + Duration::from_nanos((now.0.as_nanos() * u128::from(self.rate) / 1_000_000) as u64))
    }

    /// The first real moment at which it reads `time`.
    pub(crate) fn when(self, time: Time) -> Time {
        Time(Duration::from_nanos(
            (time.0.saturating_sub(self.skew).as_nanos() * 1_000_000).div_ceil(self.rate.into()) as u64
        ))
    }
}

pub(crate) struct Process<G> {
    pub(crate) id: usize,
    pub(crate) setup: Setup,
    pub(crate) game: G,
    pub(crate) member: Member,
    /// `None` once the process is killed.
    pub(crate) station: Option<Station>,
    /// When that is next due, in real time.
    pub(crate) station_due: Time,
    pub(crate) mailbox: VecDeque<(Time, Delivery)>,
    pub(crate) clock: Clock,
    pub(crate) last_frame: Time,
    /// `None` once its game has ended.
    pub(crate) next_frame: Option<Time>,
    pub(crate) cut_off: bool,
    pub(crate) tampers: Vec<Tamper>,
    pub(crate) events: Vec<Event>,
    pub(crate) reports: Vec<Dossier>,
    pub(crate) tally: Tally,
    pub(crate) diary: Diary,
    pub(crate) disk: PartyDisk,
}

/// The file of a station's parties. A write that a kill or a full disk cuts short leaves the last whole one.
#[derive(Clone, Default)]
pub(crate) struct PartyDisk {
    kept: Parties,
    /// What is being written, and when that ends.
    writing: Option<(Parties, Time)>,
    pub(crate) failing_until: Time,
}

impl PartyDisk {
    const WRITE: Duration = Duration::from_millis(40);

    pub(crate) fn holding(kept: Parties) -> Self {
        Self { kept, ..Self::default() }
    }

    pub(crate) fn put(&mut self, now: Time, parties: Parties) {
        self.kept = self.kept(now).clone();
        self.writing = Some((parties, now.max(self.failing_until) + Self::WRITE));
    }

    pub(crate) fn kept(&self, now: Time) -> &Parties {
        self.writing.as_ref().filter(|(_, done)| now >= *done).map_or(&self.kept, |(parties, _)| parties)
    }
}

impl<G: SimGame> Process<G> {
    pub(crate) fn frame(&mut self, now: Time) {
        self.game.step(self.clock.read(now) - self.clock.read(self.last_frame));
        self.last_frame = now;
        self.next_frame = Some(now + Duration::from_secs(1) / self.setup.frames_per_second);
        let role = |member: &Member| member.record().filter(|record| record.open).map(|_| member.hosts());
        for (at, delivery) in self.mailbox.drain(..) {
            let before = role(&self.member);
            self.member.handle_delivery(at, delivery);
            self.tally.successions += u64::from((before, role(&self.member)) == (Some(false), Some(true)));
            self.tally.merges += u64::from((before, role(&self.member)) == (Some(true), Some(false)));
        }
        let mut tap = Tap {
            game: &mut self.game,
            diary: &mut self.diary,
            tampers: &mut self.tampers,
            layouts: &mut self.tally.layouts,
            now,
        };
        self.member.frame(self.clock.read(now), &mut tap);
        if self.setup.agreeable && self.member.owes_answer() {
            self.member.request(coop_core::Request::Answer(true));
        }
        self.flush(now);
        self.events.extend(std::iter::from_fn(|| self.member.poll_event()));
        if let Some(run) = self.member.record().and_then(paid_run) {
            self.diary.paid_runs.entry(run).or_insert(now);
        }
        self.reports.extend(self.member.poll_report());
        self.diary.note_inspection(self.game.inspect());
    }

    pub(crate) fn flush(&mut self, now: Time) {
        while let Some(packet) = self.member.poll_transmit() {
            self.send(now, packet);
        }
    }

    pub(crate) fn send(&mut self, now: Time, packet: Packet) {
        if let Some(station) = &mut self.station {
            station.handle_member(self.clock.read(now), PORT, self.member.route(), packet);
        }
    }
}

/// The run that is on, if it has a price. Its seed tells it from any other.
pub(crate) fn paid_run(record: &PartyRecord) -> Option<Blob<16>> {
    record.run.filter(|run| run.terms.price.is_some()).map(|run| run.location.zone)
}

/// Sits on the seam, to keep the checkers' diary and to plant faults.
struct Tap<'a, G> {
    game: &'a mut G,
    diary: &'a mut Diary,
    tampers: &'a mut [Tamper],
    layouts: &'a mut u64,
    now: Time,
}

impl<G: Game> Game for Tap<'_, G> {
    fn observe(&mut self, report: &mut Report) {
        self.game.observe(report);
        *self.layouts +=
            report.events.iter().filter(|it| matches!(it, GameEvent::Judged { flaw: None, .. })).count() as u64;
        self.diary.note_report(self.now, report);
    }

    fn obey(&mut self, orders: &Orders) {
        if self.tampers.is_empty() {
            self.diary.note_orders(self.now, orders);
            return self.game.obey(orders);
        }
        let mut orders = orders.clone();
        self.tampers.iter_mut().for_each(|tamper| tamper(&mut orders));
        self.diary.note_orders(self.now, &orders);
        self.game.obey(&orders);
    }

    fn info(&self) -> GameInfo {
        self.game.info()
    }

    fn place(&self, name: &str) -> Result<Location, String> {
        self.game.place(name)
    }

    fn run(&self, mode: &str, tier: u8) -> Result<Location, String> {
        self.game.run(mode, tier)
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
