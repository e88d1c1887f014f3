//! Sets up scenes: a party in which nobody moves unless a test says so.

use std::time::Duration;

use arena_game::{Blow, Enemy, EnemyKind, Hero, Profile, ThingId, World};
use coop_party::{Event, Game, Request};
use coop_sim::{Conditions, PlayerId, Setup, Sim};
use glam::Vec3;
use kh2coop_lab::SimArena;

pub(crate) type Party = Sim<SimArena>;
pub(crate) const HOST: PlayerId = Party::HOST;

pub(crate) fn ms(milliseconds: u64) -> Duration {
    Duration::from_millis(milliseconds)
}

/// A game whose hero stands still.
pub(crate) fn idle(seed: u64) -> SimArena {
    let mut game = SimArena::new(seed);
    game.arena.set_bot(false);
    game
}

/// Lossy, with packets repeated and overtaken.
pub(crate) fn rough() -> Conditions {
    Conditions { jitter: ms(30), duplication: 0.3, ..Conditions::new(100, 5) }
}

/// 200 ms there and back.
pub(crate) fn distant() -> Conditions {
    Conditions::new(200, 1)
}

/// A host and `N` guests who stand still in the hideout, each with 2 shards and 100 coins.
pub(crate) fn well_off<const N: usize>(seed: u64, conditions: Conditions) -> (Party, [PlayerId; N]) {
    well_off_at(1, seed, conditions)
}

/// The same, at `level`.
pub(crate) fn well_off_at<const N: usize>(level: u32, seed: u64, conditions: Conditions) -> (Party, [PlayerId; N]) {
    let game = |seed| {
        let mut game = SimArena::with(seed, |profile| {
            profile.xp = Profile::xp_for(level);
            profile.shards = 2;
            profile.coins = 100;
        });
        game.arena.set_bot(false);
        game
    };
    let mut party = Party::new(seed, game(0));
    party.wait_in("hideout");
    let guests =
        std::array::from_fn(|index| party.join(Setup::new(index as u8 + 1, conditions), game(index as u64 + 1)));
    party.wait_in("hideout");
    (party, guests)
}

pub(crate) trait Stage {
    /// A host and `N` guests, in the hideout.
    fn gather<const N: usize>(seed: u64, conditions: Conditions) -> (Party, [PlayerId; N]);
    /// The same in the arena, where the script has no more waves and only `enemies` are left, far from everyone.
    fn facing<const N: usize>(seed: u64, conditions: Conditions, enemies: &[EnemyKind]) -> (Party, [PlayerId; N]);
    fn wait(&mut self, what: &str, milliseconds: u64, done: impl FnMut(&Party) -> bool);
    fn wait_in(&mut self, zone: &str);
    fn go(&mut self, id: PlayerId, zone: &str);
    fn propose(&mut self, id: PlayerId);
    fn propose_run(&mut self, id: PlayerId, mode: &str, tier: u8);
    /// One of the arena's own commands, which must work.
    fn type_line(&mut self, id: PlayerId, line: &str);
    /// Starts a killed player again, standing still.
    fn start_again(&mut self, last: PlayerId) -> PlayerId;
    /// As it is on disk.
    fn profile(&self, id: PlayerId) -> Profile;
    fn hear(&mut self, id: PlayerId, words: &str);
    fn world(&self, id: PlayerId) -> &World;
    fn hero(&mut self, id: PlayerId) -> &mut Hero;
    fn zone(&self, id: PlayerId) -> String;
    /// HP of the `index`th enemy given to `facing`.
    fn hp(&self, id: PlayerId, index: u32) -> Option<u32>;
    fn strike(&mut self, id: PlayerId, index: u32, damage: u32);
    fn count(&self, id: PlayerId, kind: &str) -> usize;
    fn said(&self, id: PlayerId, words: &str) -> bool;
}

pub(crate) fn enemy_id(index: u32) -> ThingId {
    ThingId(1000 + index)
}

impl Stage for Party {
    fn gather<const N: usize>(seed: u64, conditions: Conditions) -> (Party, [PlayerId; N]) {
        let mut party = Party::new(seed, idle(0));
        party.wait_in("hideout");
        let guests =
            std::array::from_fn(|index| party.join(Setup::new(index as u8 + 1, conditions), idle(index as u64 + 1)));
        party.wait_in("hideout");
        (party, guests)
    }

    fn facing<const N: usize>(seed: u64, conditions: Conditions, enemies: &[EnemyKind]) -> (Party, [PlayerId; N]) {
        let (mut party, guests) = Self::gather(seed, conditions);
        party.propose(HOST);
        party.wait_in("arena");
        let stage = &mut party.game_mut(HOST).arena.world_mut().stage;
        stage.progress.wave = arena_game::WAVES;
        let place = |(index, &kind): (u32, &EnemyKind)| {
            Enemy::new(enemy_id(index), kind, Vec3::new(index as f32 * 200.0 - 400.0, 0.0, 900.0), kind.life(1))
        };
        stage.enemies = (0..).zip(enemies).map(place).collect();
        party.settle().unwrap();
        (party, guests)
    }

    fn wait(&mut self, what: &str, milliseconds: u64, done: impl FnMut(&Party) -> bool) {
        if let Err(failure) = self.run_until(what, ms(milliseconds), done) {
            for id in self.players() {
                let lines = Vec::from_iter(self.events(id).iter().map(Event::to_string));
                println!("{id:?} is {:?}, in {}, and heard {lines:#?}", self.member(id).status(), self.zone(id));
            }
            panic!("{failure:?}");
        }
    }

    /// Until every game shows every player there.
    fn wait_in(&mut self, zone: &str) {
        let together =
            |party: &Party, id| party.world(id).heroes.len() == party.players().len() && !party.member(id).is_held();
        let seated = |party: &Party, id| party.member(id).me().is_some_and(|me| !me.is_loading());
        self.wait(zone, 10_000, |party| {
            party.everyone(|id| party.zone(id) == zone && together(party, id) && seated(party, id))
        });
    }

    fn go(&mut self, id: PlayerId, zone: &str) {
        self.request(id, Request::Go(self.game(id).place(zone).unwrap()));
    }

    fn propose(&mut self, id: PlayerId) {
        self.propose_run(id, "arena", 1);
    }

    fn propose_run(&mut self, id: PlayerId, mode: &str, tier: u8) {
        self.request(id, Request::Propose(self.game(id).run(mode, tier).unwrap()));
    }

    fn type_line(&mut self, id: PlayerId, line: &str) {
        self.game_mut(id).arena.command(line).unwrap().unwrap();
    }

    fn start_again(&mut self, last: PlayerId) -> PlayerId {
        let mut game = SimArena::on_disk(9, self.game(last).disk.clone());
        game.arena.set_bot(false);
        self.restart(last, game)
    }

    fn profile(&self, id: PlayerId) -> Profile {
        self.game(id).disk.kept().profile
    }

    fn hear(&mut self, id: PlayerId, words: &str) {
        self.wait(words, 20_000, |party| party.said(id, words));
    }

    fn world(&self, id: PlayerId) -> &World {
        self.game(id).arena.world()
    }

    fn hero(&mut self, id: PlayerId) -> &mut Hero {
        &mut self.game_mut(id).arena.world_mut().heroes[0]
    }

    fn zone(&self, id: PlayerId) -> String {
        self.game(id).inspect().zone.unwrap_or_default()
    }

    fn hp(&self, id: PlayerId, index: u32) -> Option<u32> {
        self.world(id).stage.enemy(enemy_id(index)).map(|enemy| enemy.hp)
    }

    fn strike(&mut self, id: PlayerId, index: u32, damage: u32) {
        let hero = self.hero(id).id;
        self.game_mut(id).arena.world_mut().strike(
            hero,
            enemy_id(index),
            Blow { damage, direction: 0.0, heavy: false },
        );
    }

    fn count(&self, id: PlayerId, kind: &str) -> usize {
        self.events(id).iter().filter(|event| serde_json::to_value(event).unwrap()["event"] == kind).count()
    }

    fn said(&self, id: PlayerId, words: &str) -> bool {
        self.events(id).iter().map(Event::to_string).any(|line| line.contains(words))
    }
}
