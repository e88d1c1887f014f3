//! One simulated process: a game, its member and its link.

use std::time::Duration;

use coop_core::seam::{GameInfo, Inspection, Location, Orders, Report};
use coop_core::{Event, Game, LinkId, Member, PartySecret, Time};
use fastrand::Rng;

use crate::checks::Diary;
use crate::link::Wire;
use crate::{Conditions, SimGame};

/// Who joins, and how.
#[derive(Clone, Debug)]
pub struct Setup {
    pub name: &'static str,
    /// Stands for the player's key. Key 0 is the founder's.
    pub key: u8,
    pub conditions: Conditions,
    pub frames_per_second: u32,
    /// Says yes to every proposal.
    pub agreeable: bool,
    /// In place of the party's own.
    pub secret: Option<PartySecret>,
    /// In place of the game's own.
    pub info: Option<GameInfo>,
}

impl Setup {
    pub fn new(key: u8, conditions: Conditions) -> Self {
        let name = ["Ash", "Birch", "Cedar", "Elm", "Fir"][usize::from(key) % 5];
        Self { name, key, conditions, frames_per_second: 60, agreeable: true, secret: None, info: None }
    }

    /// With any link up to the worst, and any usual frame rate.
    pub(crate) fn random(key: u8, rng: &mut Rng) -> Self {
        const FRAME_RATES: [u32; 5] = [30, 60, 60, 90, 144];
        let setup = Self::new(key, Conditions::random(rng));
        Self { frames_per_second: FRAME_RATES[rng.usize(..FRAME_RATES.len())], ..setup }
    }
}

pub(crate) type Tamper = Box<dyn FnMut(&mut Orders)>;

pub(crate) struct Process<G> {
    pub(crate) setup: Setup,
    pub(crate) game: G,
    pub(crate) member: Member,
    pub(crate) link: LinkId,
    pub(crate) up: Wire,
    pub(crate) down: Wire,
    /// Its clock reads this much more than the hub's.
    pub(crate) skew: Duration,
    pub(crate) last_frame: Time,
    /// `None` once it is killed.
    pub(crate) next_frame: Option<Time>,
    pub(crate) tampers: Vec<Tamper>,
    pub(crate) events: Vec<Event>,
    pub(crate) diary: Diary,
}

impl<G: SimGame> Process<G> {
    pub(crate) fn frame(&mut self, now: Time) {
        self.game.step(now - self.last_frame);
        self.last_frame = now;
        self.next_frame = Some(now + Duration::from_secs(1) / self.setup.frames_per_second);
        while let Some((at, packet)) = self.down.receive(now) {
            self.member.handle_packet(at + self.skew, &packet);
        }
        let mut tap = Tap { game: &mut self.game, diary: &mut self.diary, tampers: &mut self.tampers, now };
        self.member.frame(now + self.skew, &mut tap);
        if self.setup.agreeable && self.member.owes_answer() {
            self.member.request(coop_core::Request::Answer(true));
        }
        self.flush(now);
        self.events.extend(std::iter::from_fn(|| self.member.poll_event()));
        self.diary.note_inspection(self.game.inspect());
    }

    pub(crate) fn flush(&mut self, now: Time) {
        while let Some(packet) = self.member.poll_transmit() {
            self.up.send(now, packet);
        }
    }
}

/// Sits on the seam, to keep the checkers' diary and to plant faults.
struct Tap<'a, G> {
    game: &'a mut G,
    diary: &'a mut Diary,
    tampers: &'a mut [Tamper],
    now: Time,
}

impl<G: Game> Game for Tap<'_, G> {
    fn observe(&mut self, report: &mut Report) {
        self.game.observe(report);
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

    fn inspect(&self) -> Inspection {
        self.game.inspect()
    }
}
