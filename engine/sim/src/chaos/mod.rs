//! The third scenario: a minute of play with all sorts going wrong, and then a calm in which the party must be whole
//! again, and each player must have what the [account](crate::account) says.

mod closing;
mod lives;
mod mishaps;
mod moderation;

use std::time::Duration;

use coop_party::{PartySecret, PlayerKey, Request, Travel};
use fastrand::Rng;

use self::lives::{Host, Person};
use self::mishaps::Mishap;
use crate::account::Account;
use crate::party::{Database, Entry, SECRET, SERVER_KEY, key};
use crate::{Failure, PlayerId, Setup, Sim, SimGame, Tally, Violation};

const PLAY: Duration = Duration::from_secs(60);
/// The account is brought up to date this often.
const TICK: Duration = Duration::from_millis(100);
const MAX_DRIFT: i32 = 5000;

/// A game that can be stopped, backed up and started again.
pub trait ChaosGame: SimGame {
    /// All that it has on disk.
    type Files: Clone;

    /// A copy of what is on its disk now.
    fn files(&self) -> Self::Files;

    fn start(seed: u64, files: Self::Files) -> Self;

    /// Does what it does when its player quits. It gets no more frames.
    fn quit(&mut self) {}

    /// What its stored profile has of whatever runs cost, leaving out all that it has found.
    fn balance(&self) -> i64 {
        0
    }
}

/// Where a party's hub runs.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Venue {
    Players,
    Server,
}

/// What one game brings to the scenario.
pub struct Chaos<G> {
    pub venue: Venue,
    /// A new player's game, from a seed.
    pub new_game: fn(u64) -> G,
    /// Has a player do something of a number's choosing.
    pub act: fn(&mut Sim<G>, PlayerId, u64),
    /// Checks at the end what only the game can.
    pub audit: fn(&Sim<G>) -> Result<(), Violation>,
}

/// What a friend passes on: a code, and whose process it names.
#[derive(Clone, Copy)]
struct Invite {
    code: PartySecret,
    through: PlayerKey,
}

/// One seed under way.
struct Evening<'a, G: ChaosGame> {
    chaos: &'a Chaos<G>,
    rng: Rng,
    sim: Sim<G>,
    account: Account,
    /// By the number of their key.
    people: Vec<Person<G>>,
    server: Option<Host>,
    /// When the last fault so far is over.
    calm_from: Duration,
    /// The number of the last key that a stranger has called with.
    last_stranger: u8,
    tally: Tally,
}

impl<G: ChaosGame> Chaos<G> {
    pub fn play(&self, seed: u64) -> Result<Tally, Failure> {
        let mut evening = Evening::gather(self, seed)?;
        evening.play()?;
        evening.close()?;
        let (decisions, paid_runs) = evening.account.counts();
        Ok([evening.sim.tally(), Tally { decisions, paid_runs, ..evening.tally }].into_iter().sum())
    }
}

impl<'a, G: ChaosGame> Evening<'a, G> {
    fn gather(chaos: &'a Chaos<G>, seed: u64) -> Result<Self, Failure> {
        let mut rng = Rng::with_seed(seed);
        let mut sim = Sim::witnessed(rng.u64(..));
        let invite = match chaos.venue {
            Venue::Players => Invite { code: SECRET, through: key(0) },
            Venue::Server => Invite { code: sim.start_server(Database::default()), through: SERVER_KEY },
        };
        let arrived = |sim: &Sim<G>| sim.everyone(|id| sim.member(id).me().is_some_and(|me| !me.is_loading()));
        let mut people = Vec::new();
        let mut size = 1;
        while people.len() < size {
            let number = people.len() as u8;
            let setup = Setup { drift: rng.i32(-MAX_DRIFT..=MAX_DRIFT), ..Setup::random(number, &mut rng) };
            let game = (chaos.new_game)(rng.u64(..));
            let hosts = number == 0 && chaos.venue == Venue::Players;
            let entry = if hosts { Entry::Host } else { invite.entry() };
            let id = sim.launch(setup, game, Default::default(), entry);
            people.push(Person::new(&sim, id, invite));
            // On a server the founder is whoever comes first.
            if number == 0 {
                let seats = sim.game(id).info().seats;
                size = rng.usize(2..=seats).max(rng.usize(2..=seats));
                sim.run_until("founding", Duration::from_secs(10), arrived)?;
            }
        }
        sim.run_until("gathering", Duration::from_secs(10), arrived)?;
        if rng.u8(..3) == 0 {
            sim.request(Sim::<G>::HOST, Request::SetTravel(Travel::Free));
        }
        let mut account = Account::open((0..size as u8).map(key), invite.code);
        // Nobody's copy has the others in it yet.
        account.doubt_everyone();
        let server = (chaos.venue == Venue::Server).then(Host::default);
        let calm_from = sim.now();
        Ok(Self { chaos, rng, sim, account, people, server, calm_from, last_stranger: 9, tally: Tally::default() })
    }

    fn play(&mut self) -> Result<(), Failure> {
        let mishaps = Mishap::draw(self.chaos.venue, &mut self.rng);
        let first = self.sim.now() + Duration::from_secs(7);
        let last = self.sim.now() + PLAY;
        while self.sim.now() < last.max(self.calm_from) {
            let pause = Duration::from_millis(self.rng.u64(200..1500));
            self.pass(pause)?;
            let someone = self.rng.choice(self.sim.players());
            match (self.rng.u8(..16), someone) {
                (0..5, _) if (first..last).contains(&self.sim.now()) => {
                    let mishap = mishaps[self.rng.usize(..mishaps.len())];
                    self.inflict(mishap)?;
                }
                (5..12, Some(id)) => (self.chaos.act)(&mut self.sim, id, self.rng.u64(..)),
                _ => {}
            }
        }
        Ok(())
    }

    /// Lets time pass, in which people and the server come back as they are due to.
    fn pass(&mut self, span: Duration) -> Result<(), Failure> {
        let end = self.sim.now() + span;
        while self.sim.now() < end {
            self.tick()?;
            self.tend_lives()?;
        }
        Ok(())
    }

    fn tick(&mut self) -> Result<(), Failure> {
        self.sim.run_for(TICK)?;
        self.update_account()
    }

    fn update_account(&mut self) -> Result<(), Failure> {
        self.account.update(&mut self.sim).map_err(|violation| self.sim.failure(violation))
    }

    /// Notes a fault that is over after `span`.
    fn disturb(&mut self, span: Duration) {
        self.calm_from = self.calm_from.max(self.sim.now() + span);
    }

    /// What `id` would give a friend, if they are in a party.
    fn invite_from(&self, id: PlayerId) -> Option<Invite> {
        let touch = self.sim.touch(id)?;
        Some(Invite { code: self.sim.member(id).record()?.code, through: touch.hub })
    }
}

impl Invite {
    fn entry(self) -> Entry {
        Entry::Join { secret: self.code, through: Some(self.through) }
    }
}
