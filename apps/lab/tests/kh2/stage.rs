//! Sets up scenes.

use std::time::Duration;

use coop_party::{Game, Request, Travel};
use coop_sim::{Conditions, PlayerId, Setup, Sim, SimGame};
use kh2_adapter::{Body as Look, Choices, Content, FightRow, Play, Roster};
use kh2_standin::{Body, Command, Options, Status};
pub(crate) use kh2_standin::{CROSS, TRIANGLE};
use kh2coop_lab::kh2_tour::Trio;
use kh2coop_lab::{SimKh2, all_content};

pub(crate) type Party = Sim<SimKh2>;
pub(crate) const HOST: PlayerId = Party::HOST;
pub(crate) const ROSTERS: [Roster; 3] = [Roster::Party, Roster::Trio, Roster::Everywhere];
pub(crate) const START: [u16; 2] = [4, 0x0A];
pub(crate) const COURTYARD: [u16; 2] = [5, 6];
pub(crate) const HALL: [u16; 2] = [5, 1];
pub(crate) const GALLERY: [u16; 2] = [5, 2];
/// A cutscene begins with its load.
pub(crate) const THRONE: [u16; 2] = [5, 3];
/// A forced fight.
pub(crate) const DUNGEON: [u16; 2] = [5, 4];
/// A cutscene begins in its story area.
pub(crate) const CHAPEL: [u16; 2] = [5, 5];
pub(crate) const STORY_AREA: Command = Command::WalkTo([0.0, 600.0]);
pub(crate) const THRONE_SEEN: u16 = 0x1401;
pub(crate) const CHAPEL_SEEN: u16 = 0x1402;
/// Between them, they answer each open question both ways on each PC.
pub(crate) const ORDERS: [u64; 2] = [0, 0xFF];
pub(crate) const SORA: u32 = 0x54;
pub(crate) const ROXAS: u32 = 0x5A;
pub(crate) const DONALD: u32 = 0x5C;
pub(crate) const GOOFY: u32 = 0x5D;
pub(crate) const NO_COMPANIONS: [u8; 4] = [0, 0x12, 0x12, 0x12];
pub(crate) const PAUSE: Command = Command::Press(0x8);
pub(crate) const GARDEN: [u16; 2] = [4, 0x1A];
pub(crate) const PACK: usize = 6;
/// The milliseconds that one of the stand-in's loads takes, at most.
pub(crate) const LOAD: u64 = 900;

pub(crate) fn ms(milliseconds: u64) -> Duration {
    Duration::from_millis(milliseconds)
}

pub(crate) fn link() -> Conditions {
    Conditions { jitter: ms(20), duplication: 0.1, ..Conditions::new(100, 2) }
}

/// The third player is Roxas.
pub(crate) fn game(index: u8, roster: Roster) -> SimKh2 {
    let body = if index == 2 { Look::Roxas } else { Look::Sora };
    SimKh2::with(
        Options { seed: index.into(), ..Options::default() },
        Choices { roster, body, ..Choices::default() },
        &[],
    )
}

/// No two PCs have the same order of work.
pub(crate) fn options(index: u8, orders: u64) -> Options {
    SimKh2::orders(orders ^ [0, 0b0011, 0b0101][usize::from(index)])
}

pub(crate) fn varied(index: u8, orders: u64) -> SimKh2 {
    SimKh2::with(options(index, orders), Choices::default(), &[])
}

/// The first room's door to `room`.
pub(crate) fn door_to(room: [u16; 2]) -> Command {
    Command::Door([COURTYARD, HALL, GALLERY, THRONE, DUNGEON, CHAPEL].iter().position(|&it| it == room).unwrap())
}

/// Plays outside any party, with time for a door after each command.
pub(crate) fn play_alone(game: &mut SimKh2, commands: &[Command]) -> Status {
    for command in [Command::Idle].iter().chain(commands) {
        game.command(command.clone());
        for _ in 0..150 {
            game.step(ms(33));
        }
    }
    game.status()
}

pub(crate) fn health(party: &Party, id: PlayerId) -> Vec<(u16, i32, i32)> {
    let mut enemies: Vec<_> = party.status(id).enemies.iter().map(|it| (it.serial, it.hp, it.max_hp)).collect();
    enemies.sort_unstable();
    enemies
}

/// The objects of the bodies that a game shows beside its player's, in order.
pub(crate) fn others(party: &Party, id: PlayerId) -> Vec<u32> {
    let mut objects =
        Vec::from_iter(party.status(id).others.iter().filter(|body| !body.hidden).map(|body| body.object));
    objects.sort_unstable();
    objects
}

pub(crate) fn gap(a: &Body, b: &Body) -> f32 {
    glam::Vec3::from(a.position).distance(b.position.into())
}

pub(crate) trait Stage {
    /// A host and `N` guests in the first room.
    fn gather<const N: usize>(roster: Roster) -> (Party, [PlayerId; N]);
    /// The same with these games, and under a truce.
    fn of<const N: usize>(host: SimKh2, guests: [SimKh2; N]) -> (Party, [PlayerId; N]);
    fn in_order<const N: usize>(orders: u64) -> (Party, [PlayerId; N]);
    /// The host owns the hall, whose near pack is half fought. The guests' battle level is higher.
    fn in_the_hall<const N: usize>(orders: u64) -> (Party, [PlayerId; N]);
    /// Takes everyone to this room of the tour, by a load that the party is there for.
    fn visit(&mut self, room: [u16; 2]);
    fn travel_freely(&mut self);
    /// Until each has loaded that room, and is free to move.
    fn wait_at(&mut self, places: &[(PlayerId, [u16; 2])]);
    /// `id` fights until `done`, and then stands under a truce.
    fn fight(&mut self, id: PlayerId, done: impl Fn(&Status) -> bool);
    fn play(&mut self, id: PlayerId, command: Command) -> Status;
    /// The same in the Garden, facing the whole pack, under a truce.
    fn at_the_fight<const N: usize>(roster: Roster) -> (Party, [PlayerId; N]);
    fn wait(&mut self, what: &str, milliseconds: u64, done: impl FnMut(&Party) -> bool);
    /// The same, and prints how long it took.
    fn time(&mut self, what: &str, milliseconds: u64, done: impl FnMut(&Party) -> bool);
    fn wait_in(&mut self, room: [u16; 2]);
    fn status(&self, id: PlayerId) -> Status;
    fn me(&self, id: PlayerId) -> Body;
    fn order(&self, id: PlayerId, command: Command);
    fn order_all(&self, command: &Command);
    /// Whether `viewer`'s game has a body where `owner` stands.
    fn shows(&self, viewer: PlayerId, owner: PlayerId) -> Option<Body>;
    fn said(&self, id: PlayerId, words: &str) -> bool;
}

impl Stage for Party {
    fn gather<const N: usize>(roster: Roster) -> (Party, [PlayerId; N]) {
        let mut party = Party::new(1, game(0, roster));
        party.wait_in(START);
        let guests =
            std::array::from_fn(|index| party.join(Setup::new(index as u8 + 1, link()), game(index as u8 + 1, roster)));
        party.wait_in(START);
        (party, guests)
    }

    fn of<const N: usize>(host: SimKh2, guests: [SimKh2; N]) -> (Party, [PlayerId; N]) {
        let mut party = Party::new(1, host);
        let mut keys = 1..;
        party.wait_in(START);
        let guests = guests.map(|game| party.join(Setup::new(keys.next().unwrap(), link()), game));
        party.order_all(&Command::Truce(true));
        party.wait_in(START);
        (party, guests)
    }

    fn in_order<const N: usize>(orders: u64) -> (Party, [PlayerId; N]) {
        Self::of(varied(0, orders), std::array::from_fn(|index| varied(index as u8 + 1, orders)))
    }

    fn in_the_hall<const N: usize>(orders: u64) -> (Party, [PlayerId; N]) {
        let tougher = |index| Options { toughness: 60, ..options(index as u8 + 1, orders) };
        let guests = std::array::from_fn(|index| SimKh2::with(tougher(index), Choices::default(), &[]));
        let (mut party, guests) = Party::of(varied(0, orders), guests);
        party.order(HOST, door_to(HALL));
        party.wait_in(HALL);
        party.fight(HOST, is_half_fought);
        (party, guests)
    }

    fn visit(&mut self, [world, room]: [u16; 2]) {
        self.order(HOST, Command::Warp([world, room, 0, 0xFFFF, 0xFFFF, 0xFFFF]));
        self.wait_in([world, room]);
    }

    fn travel_freely(&mut self) {
        self.request(HOST, Request::SetTravel(Travel::Free));
        self.wait("free travel", 2000, |party| party.everyone(|id| party.said(id, "Free travel is experimental")));
    }

    fn wait_at(&mut self, places: &[(PlayerId, [u16; 2])]) {
        self.wait(&format!("{places:?}"), 15_000, |party| {
            places.iter().all(|&(id, room)| party.status(id).settled && party.status(id).location[..2] == room)
        });
        self.run_for(ms(400)).unwrap();
    }

    fn fight(&mut self, id: PlayerId, done: impl Fn(&Status) -> bool) {
        for it in [Command::Truce(false), Command::Fight] {
            self.order(id, it);
        }
        self.wait("the fight", 40_000, |party| done(&party.status(id)));
        for it in [Command::Truce(true), Command::Idle] {
            self.order(id, it);
        }
        self.run_for(ms(600)).unwrap();
    }

    fn play(&mut self, id: PlayerId, command: Command) -> Status {
        self.order(id, command);
        self.run_for(ms(2000)).unwrap();
        self.status(id)
    }

    fn at_the_fight<const N: usize>(roster: Roster) -> (Party, [PlayerId; N]) {
        let (mut party, guests) = Self::gather(roster);
        party.order_all(&Command::Truce(true));
        if roster == Roster::Everywhere {
            // In the other rosters no companion fights either.
            party.play(HOST, Command::PartyRow(GARDEN[0] as u8, NO_COMPANIONS));
        }
        party.request(HOST, Request::Propose(party.game(HOST).run("arena", 1).unwrap()));
        party.wait_in(GARDEN);
        party.wait("the pack", 8000, |party| party.everyone(|id| party.status(id).enemies.len() == PACK));
        party.run_for(ms(300)).unwrap();
        (party, guests)
    }

    fn wait(&mut self, what: &str, milliseconds: u64, done: impl FnMut(&Party) -> bool) {
        if let Err(failure) = self.run_until(what, ms(milliseconds), done) {
            let games: Vec<_> = self.players().into_iter().map(|id| (self.status(id), self.events(id))).collect();
            panic!("{failure}\n{games:?}");
        }
    }

    fn time(&mut self, what: &str, milliseconds: u64, done: impl FnMut(&Party) -> bool) {
        let start = self.now();
        self.wait(what, milliseconds, done);
        println!("{what}: {} ms", (self.now() - start).as_millis());
    }

    /// Until everyone is there with the leader's programs, and free to move.
    fn wait_in(&mut self, room: [u16; 2]) {
        self.wait(&format!("room {room:?}"), 15_000, |party| {
            party.everyone(|id| {
                let status = party.status(id);
                let arrived = party.member(id).me().is_some_and(|me| !me.is_loading());
                arrived
                    && status.settled
                    && status.location[..2] == room
                    && status.location[3..] == party.status(HOST).location[3..]
            })
        });
        self.run_for(ms(400)).unwrap();
    }

    fn status(&self, id: PlayerId) -> Status {
        self.game(id).status()
    }

    fn me(&self, id: PlayerId) -> Body {
        self.status(id).player.unwrap_or_default()
    }

    fn order(&self, id: PlayerId, command: Command) {
        self.game(id).command(command);
    }

    fn order_all(&self, command: &Command) {
        for id in self.players() {
            self.order(id, command.clone());
        }
    }

    fn shows(&self, viewer: PlayerId, owner: PlayerId) -> Option<Body> {
        self.status(viewer).others.into_iter().find(|body| !body.hidden && gap(body, &self.me(owner)) < 2.0)
    }

    fn said(&self, id: PlayerId, words: &str) -> bool {
        self.events(id).iter().any(|event| event.to_string().contains(words))
    }
}

/// Walks everyone to a spot of their own, and waits until each game shows the others there.
pub(crate) fn spread_out(party: &mut Party) {
    let [x, _, z] = party.me(HOST).position;
    for (step, id) in (0_u8..).zip(party.players()) {
        party.order(id, Command::WalkTo([x + 330.0 * (f32::from(step) - 1.0), z - 60.0]));
    }
    party.run_for(ms(2500)).unwrap();
    party.wait("the puppets", 2000, |party| {
        party.everyone(|a| party.everyone(|b| a == b || party.shows(a, b).is_some()))
    });
}

/// Of the hall's near pack all have appeared, some are dead and one is wounded.
pub(crate) fn is_half_fought(hall: &Status) -> bool {
    let wounded = hall.enemies.iter().any(|it| it.hp < it.max_hp);
    wounded && !hall.deaths.is_empty() && hall.deaths.len() + hall.enemies.len() == 4
}

/// A party, for the scripts that the Wine tests play too.
pub(crate) struct Simulated {
    pub(crate) party: Party,
    pub(crate) players: [PlayerId; 3],
}

impl Trio for Simulated {
    fn order(&mut self, player: usize, command: Command) {
        self.party.order(self.players[player], command);
    }

    fn wait(&mut self, what: &str, holds: &dyn Fn(&[Status]) -> bool) -> Vec<Status> {
        let players = self.players;
        self.party.wait(what, 60_000, |party| holds(&players.map(|id| party.status(id))));
        players.map(|id| self.party.status(id)).into()
    }

    fn glance(&mut self, holds: &dyn Fn(&[Status]) -> bool) -> bool {
        (0..30).any(|_| {
            self.party.run_for(ms(100)).unwrap();
            holds(&self.players.map(|id| self.party.status(id)))
        })
    }
}

/// A game with the dungeon's fight listed as one that the leader plays alone.
pub(crate) fn with_a_lone_dungeon(index: u8, orders: u64) -> SimKh2 {
    let room = DUNGEON.map(|number| number as u8);
    let row = FightRow { name: "Dungeon".into(), room, programs: vec![60], play: Play::Alone, ..FightRow::default() };
    SimKh2::with_content(
        options(index, orders),
        Choices::default(),
        &[],
        Content { fights: vec![row], ..all_content() },
    )
}

/// The same on busy PCs, whose games stop now and then for up to `longest` milliseconds.
pub(crate) struct Stuttering {
    pub(crate) trio: Simulated,
    pub(crate) rng: fastrand::Rng,
    pub(crate) longest: u64,
}

impl Stuttering {
    fn comes_true(&mut self, limit: Duration, holds: &dyn Fn(&[Status]) -> bool) -> Result<Vec<Status>, Vec<Status>> {
        let Simulated { party, players } = &mut self.trio;
        let deadline = party.now() + limit;
        loop {
            let games = players.map(|id| party.status(id)).to_vec();
            if holds(&games) {
                return Ok(games);
            }
            if party.now() > deadline {
                return Err(games);
            }
            if self.rng.u64(..self.longest) < 40 {
                party.stall(players[self.rng.usize(..players.len())], ms(self.rng.u64(..self.longest)));
            }
            party.run_for(ms(40)).unwrap();
        }
    }
}

impl Trio for Stuttering {
    fn order(&mut self, player: usize, command: Command) {
        self.trio.order(player, command);
    }

    fn wait(&mut self, what: &str, holds: &dyn Fn(&[Status]) -> bool) -> Vec<Status> {
        self.comes_true(ms(90_000), holds).unwrap_or_else(|games| panic!("still waiting for {what}\n{games:?}"))
    }

    fn glance(&mut self, holds: &dyn Fn(&[Status]) -> bool) -> bool {
        self.comes_true(ms(3000), holds).is_ok()
    }
}
