//! One simulated process: a game, its member and its link.

use std::collections::VecDeque;
use std::time::Duration;

use coop_party::seam::{ChestId, GameEvent, GameInfo, Inspection, Location, Orders, Report, Terms};
use coop_party::{Delivery, DiagnosticReport, Event, Game, Member, Packet, Parties, PartySecret, Peer, PortId, Time};
use fastrand::Rng;

use crate::checks::Diary;
use crate::clock::Clock;
use crate::disk::Disk;
use crate::witness::Witness;
use crate::{Conditions, SimGame, Tally};

/// Each process has one member in its life.
pub(crate) const PORT: PortId = PortId(0);
/// Where an account is kept, no checker needs to see every frame, and a look at a game is dear.
const INSPECTION_PAUSE: Duration = Duration::from_millis(90);
/// That is within what a hub allows, at any frame rate.
const CHESTS_PER_SECOND: u32 = 150;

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
    pub fn random(key: u8, rng: &mut Rng) -> Self {
        const FRAME_RATES: [u32; 5] = [30, 60, 60, 90, 144];
        let setup = Self::new(key, Conditions::random(rng));
        Self { frames_per_second: FRAME_RATES[rng.usize(..FRAME_RATES.len())], ..setup }
    }
}

pub(crate) type Tamper = Box<dyn FnMut(&mut Orders)>;
pub(crate) type Forgery = Box<dyn FnMut(&mut Report)>;

pub(crate) struct Process<G> {
    pub(crate) id: usize,
    pub(crate) setup: Setup,
    pub(crate) game: G,
    pub(crate) member: Member,
    /// `None` once the process is killed.
    pub(crate) peer: Option<Peer>,
    /// When that is next due, in real time.
    pub(crate) peer_due: Time,
    pub(crate) mailbox: VecDeque<(Time, Delivery)>,
    pub(crate) clock: Clock,
    pub(crate) last_frame: Time,
    /// `None` once its game has ended.
    pub(crate) next_frame: Option<Time>,
    pub(crate) cut_off: bool,
    pub(crate) tampers: Vec<Tamper>,
    pub(crate) forgery: Option<Forgery>,
    pub(crate) events: Vec<Event>,
    pub(crate) reports: Vec<DiagnosticReport>,
    pub(crate) tally: Tally,
    pub(crate) diary: Diary,
    pub(crate) disk: Disk<Parties>,
    /// Only where an account is kept.
    pub(crate) witness: Option<Witness>,
    /// Its game claims to have opened these, a few in each frame.
    pub(crate) chests_to_name: Vec<ChestId>,
    pub(crate) next_inspection: Time,
    /// Its machine sleeps until then.
    pub(crate) asleep_until: Time,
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
            if let Some(witness) = &mut self.witness {
                witness.note_member(&self.member);
            }
        }
        let unnamed =
            self.chests_to_name.len().saturating_sub((CHESTS_PER_SECOND / self.setup.frames_per_second) as usize);
        let mut tap = Tap {
            game: &mut self.game,
            diary: &mut self.diary,
            tampers: &mut self.tampers,
            forgery: &mut self.forgery,
            witness: self.witness.as_mut(),
            chests: self.chests_to_name.split_off(unnamed),
            now,
        };
        self.member.frame(self.clock.read(now), &mut tap);
        self.tally.layouts = self.tally.layouts.max(self.game.layouts_saved());
        if self.setup.agreeable && self.member.owes_answer() {
            self.member.request(coop_party::Request::Answer(true));
        }
        self.flush(now);
        self.events.extend(std::iter::from_fn(|| self.member.poll_event()));
        self.reports.extend(self.member.poll_report());
        if self.witness.is_none() || now >= self.next_inspection {
            self.next_inspection = now + INSPECTION_PAUSE;
            self.diary.note_inspection(self.game.inspect());
        }
    }

    pub(crate) fn flush(&mut self, now: Time) {
        while let Some(packet) = self.member.poll_transmit() {
            self.send(now, packet);
        }
    }

    pub(crate) fn send(&mut self, now: Time, packet: Packet) {
        if let Some(peer) = &mut self.peer {
            peer.handle_member(self.clock.read(now), PORT, self.member.route(), packet);
        }
    }
}

/// Sits on the seam, to keep the checkers' diary and to plant faults.
struct Tap<'a, G> {
    game: &'a mut G,
    diary: &'a mut Diary,
    tampers: &'a mut [Tamper],
    forgery: &'a mut Option<Forgery>,
    witness: Option<&'a mut Witness>,
    chests: Vec<ChestId>,
    now: Time,
}

impl<G: SimGame> Tap<'_, G> {
    fn pass_on(&mut self, orders: &Orders) {
        self.diary.note_orders(self.now, orders);
        let before = self.game.rewards_taken();
        self.game.obey(orders);
        if let Some(witness) = &mut self.witness {
            witness.note_orders(orders, self.game.rewards_taken() - before);
        }
    }
}

impl<G: SimGame> Game for Tap<'_, G> {
    fn observe(&mut self, report: &mut Report) {
        self.game.observe(report);
        if let Some(forge) = self.forgery {
            forge(report);
        }
        report.events.extend(self.chests.drain(..).map(GameEvent::Treasure));
        self.diary.note_report(self.now, report);
        if let Some(witness) = &mut self.witness {
            witness.note_report(report);
        }
    }

    fn obey(&mut self, orders: &Orders) {
        if self.tampers.is_empty() {
            return self.pass_on(orders);
        }
        let mut orders = orders.clone();
        for tamper in self.tampers.iter_mut() {
            tamper(&mut orders);
        }
        self.pass_on(&orders);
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
