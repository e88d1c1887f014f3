//! The script of the chapter's boss. All of it is made up, and it acts on the game only as a script can.
//!
//! This file chooses moves. `wounds.rs` has its damage callback, and each move that lasts has a file.

mod bolt;
mod chatter;
mod daze;
mod grab;
pub(crate) mod prop;
mod whirl;
mod wounds;

use std::cell::{Cell, RefCell};
use std::collections::VecDeque;

use glam::{Vec3, vec3};

use crate::attack_rows::Row;
use crate::attacks::MELEE_RANGE;
use crate::chapter::SECOND_ARENA;
use crate::layout::{actor, status};
use crate::objects::{SHADOW, WARDEN};
use crate::script::Value::{Actor, Int, Pointer, Untyped, Vector};
use crate::script::entries;
use crate::script_effects::FIRST_ONE_SHOT;
use crate::{BossMove, Game, motion, movement, stats, survival};

/// The channel of the boss's shield.
pub(crate) const PART: i32 = 1;
pub(crate) const PART_HP: i32 = 120;
pub(crate) const REVENGE_LIMIT: f32 = 400.0;

const SPEED: f32 = 6.0;
const REST_FRAMES: f32 = 180.0;
/// After this long it gives up walking, and acts from where it is.
const LONGEST_APPROACH_FRAMES: f32 = 240.0;
const ROTATION: [BossMove; 6] =
    [BossMove::Projectile, BossMove::Slam, BossMove::Grab, BossMove::Strike(2), BossMove::Daze, BossMove::Minions];
const MINION_PLACES: [Vec3; 2] = [vec3(-200.0, 0.0, 100.0), vec3(200.0, 0.0, 100.0)];
const AURA_EFFECT: i32 = 1;
const MOST_STAGGERS: i32 = 99;
const OPENING_MESSAGE: i32 = 1;

#[derive(Clone, Copy, Default, PartialEq)]
enum Action {
    #[default]
    Resting,
    Approaching(BossMove),
    Holding(grab::Hold),
    Dazed,
    /// With its vacuum.
    Whirling(u64),
    /// A reaction command has begun, and ends in a blow by the script's player.
    Countered {
        user: u64,
        player: u64,
    },
}

/// The script's own memory, which a mirror never fills.
#[derive(Clone, Copy, Default)]
struct Memory {
    started: bool,
    died: bool,
    action: Action,
    /// Frames since the action began.
    time: f32,
    moves_chosen: usize,
    dazes: u32,
    second_phase: bool,
    part_broken: bool,
    staggers: u32,
    struggle: Vec3,
    fades_in_after: Option<f32>,
    light: u64,
    bolt: Option<bolt::Bolt>,
    /// An actor that still has the flag that a grab gave it, and the frames spent waiting for that to go.
    flagged: Option<(u64, f32)>,
}

#[derive(Default)]
pub(crate) struct Boss {
    memory: Cell<Memory>,
    orders: RefCell<VecDeque<BossMove>>,
    waits: Cell<bool>,
    chatter: chatter::Chatter,
}

impl Boss {
    /// For each load, and for each new boss: a script's memory goes with its actor.
    pub(crate) fn reset(&self) {
        self.memory.take();
        self.chatter.reset();
    }

    pub(crate) fn order(&self, order: BossMove) {
        match order {
            BossMove::Wait => self.waits.set(true),
            BossMove::Free => self.waits.set(false),
            _ => self.orders.borrow_mut().push_back(order),
        }
    }

    pub(crate) fn set_chatter(&self, calls_per_second: u32) {
        self.chatter.set_rate(calls_per_second);
    }

    pub(crate) fn has_died(&self) -> bool {
        self.memory.get().died
    }

    pub(crate) fn phase(&self) -> u8 {
        1 + u8::from(self.memory.get().second_phase)
    }

    pub(crate) fn staggers(&self) -> u32 {
        self.memory.get().staggers
    }

    pub(crate) fn struggle(&self) -> Vec3 {
        self.memory.get().struggle
    }

    /// A callback may run inside any script call, so no copy of the memory is written back after one.
    fn remember(&self, change: impl FnOnce(&mut Memory)) {
        let mut memory = self.memory.get();
        change(&mut memory);
        self.memory.set(memory);
    }

    fn begin(&self, action: Action) {
        self.remember(|memory| {
            memory.action = action;
            memory.time = 0.0;
        });
    }

    pub(crate) fn think(&self, game: &Game, boss: u64) {
        if !self.memory.get().started {
            self.remember(|memory| memory.started = true);
            open_fight(game, boss);
        }
        self.remember(|memory| memory.time += game.step());
        self.fade_back_in(game, boss);
        self.fly_bolt(game);
        self.chatter.run(game, boss);
        match self.memory.get().action {
            Action::Resting => self.rest(game, boss),
            Action::Approaching(next) => self.approach(game, boss, next),
            Action::Holding(hold) => self.hold(game, boss, hold),
            Action::Whirling(vacuum) => self.go_on_whirling(game, boss, vacuum),
            Action::Dazed => self.stay_dazed(game, boss),
            Action::Countered { player, .. } => self.await_counter(game, boss, player),
        }
    }

    fn rest(&self, game: &Game, boss: u64) {
        if game.actors.mind(game, boss).busy > 0.0 {
            return;
        }
        movement::go(game, boss, Vec3::ZERO);
        if self.awaits_flag(game) {
            return;
        }
        let Some(player) = the_player(game) else { return };
        movement::face(game, boss, movement::offset(game, boss, player));
        let Some(next) = self.choose(game, boss) else { return };
        self.begin(Action::Resting);
        match next {
            BossMove::Slam | BossMove::Grab => self.begin(Action::Approaching(next)),
            BossMove::Projectile => self.throw_bolt(game, boss, player),
            BossMove::Strike(power) => strike(game, boss, Row::Strike(power), player),
            BossMove::Daze => self.daze(game, boss),
            BossMove::Whirl => self.whirl(game, boss),
            BossMove::Minions => call_minions(game, boss),
            BossMove::Banish => {
                _ = game.banks.call(game, entries::PLACE, &[Actor(player), Vector(SECOND_ARENA.into())])
            }
            BossMove::Wait | BossMove::Free => unreachable!("these are never queued"),
        }
    }

    fn choose(&self, game: &Game, boss: u64) -> Option<BossMove> {
        let told = self.orders.borrow_mut().pop_front();
        if told.is_some() || self.waits.get() || game.fixtures.is_truce() {
            return told;
        }
        if game.get(boss, actor::REVENGE) >= game.get(boss, actor::REVENGE_LIMIT) {
            game.set(boss, actor::REVENGE, 0.0);
            return Some(BossMove::Slam);
        }
        let Memory { time, moves_chosen, .. } = self.memory.get();
        if time < REST_FRAMES {
            return None;
        }
        self.remember(|memory| memory.moves_chosen += 1);
        Some(ROTATION[moves_chosen % ROTATION.len()])
    }

    fn approach(&self, game: &Game, boss: u64, next: BossMove) {
        let Some(player) = the_player(game) else { return self.begin(Action::Resting) };
        let arrived = movement::approach(game, boss, player, MELEE_RANGE, SPEED);
        if !arrived && self.memory.get().time < LONGEST_APPROACH_FRAMES {
            return;
        }
        movement::go(game, boss, Vec3::ZERO);
        self.begin(Action::Resting);
        if next == BossMove::Grab {
            self.grab(game, boss, player);
        } else {
            motion::act(game, boss, motion::ATTACK);
        }
    }
}

/// Whoever the script is told is the player, if they live.
fn the_player(game: &Game) -> Option<u64> {
    let player = game.banks.call_for_actor(game, entries::THE_PLAYER, &[]);
    (game.actors.is_live(game, player) && !game.actors.is_dead(game, player)).then_some(player)
}

fn open_fight(game: &Game, boss: u64) {
    let stats = game.get(boss, actor::STATUS);
    let floor = game.get(stats, status::MAX) / 2;
    game.banks.call(game, entries::SET_STATE, &[Actor(boss), Int(survival::NEEDS_FINISHER_BIT)]);
    game.banks.call(game, entries::SET_FLOOR, &[Pointer(stats), Untyped(floor as u32), Int(0)]);
    game.banks.call(game, entries::START_BOUND_EFFECT, &[Actor(boss), Int(AURA_EFFECT), Int(0), Int(0)]);
    game.banks.call(game, entries::SET_UP_COUNTER, &[Int(0), Int(MOST_STAGGERS), Int(0), Int(0)]);
    game.banks.call(game, entries::HUD_ON, &[]);
    game.banks.call(game, entries::MESSAGE, &[Int(OPENING_MESSAGE)]);
}

/// Null if none was made.
fn new_attack(game: &Game, owner: u64, row: Row) -> u64 {
    game.banks.call_for_pointer(game, entries::NEW_ATTACK, &[Actor(owner), Int(row.id().into()), Int(0), Int(0)])
}

fn strike(game: &Game, attacker: u64, row: Row, victim: u64) {
    let attack = new_attack(game, attacker, row);
    if attack != 0 {
        game.banks.call(game, entries::STRIKE, &[Pointer(attack), Actor(victim), Int(0), Int(0)]);
        game.banks.call(game, entries::FREE_ATTACK, &[Pointer(attack)]);
    }
}

fn call_minions(game: &Game, boss: u64) {
    motion::act(game, boss, motion::CAST);
    for offset in MINION_PLACES {
        let minion = game.banks.call_for_actor(game, entries::APPEAR, &[Int(SHADOW as i32)]);
        if minion != 0 {
            game.banks.call(game, entries::PLACE, &[Actor(minion), Vector(game.actors.position(game, boss) + offset)]);
        }
    }
}

/// The slam's dust comes from its motion, and so on a mirror too.
pub(crate) fn on_motion_frame(game: &Game, boss: u64) {
    game.banks.call(game, entries::START_EFFECT, &[Actor(boss), Int(FIRST_ONE_SHOT), Int(0), Int(0)]);
}

/// Ordinary swings land on the shield for as long as it has HP.
pub(crate) fn channel_hit_by(game: &Game, victim: u64, row: Row) -> u8 {
    let shielded = game.actors.mind(game, victim).object.id == WARDEN && part_hp(game, victim) > 0;
    if shielded && matches!(row, Row::Keyblade | Row::Friend) { PART as u8 } else { 0 }
}

pub(crate) fn part_hp(game: &Game, boss: u64) -> i32 {
    game.get(stats::channel(game, game.get(boss, actor::STATUS), PART), status::VALUE)
}
