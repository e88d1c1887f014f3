//! The game's own state, and the order of a frame.

use std::cell::{Cell, RefCell};
use std::fmt::Arguments;
use std::rc::Rc;
use std::time::Duration;

use crate::actors::{CAPACITY, Slot};
use crate::attacks::Attack;
use crate::container::Containers;
use crate::cutscene::Showing;
use crate::input::Script;
use crate::layout::global::{FRAME_STEP, FROZEN_GROUPS, IN_FIELD, RANDOM_STATE, SOFT_RESET};
use crate::load::Phase;
use crate::rooms::Scene;
use crate::steam::Achievements;
use crate::{Call, Command, Fault, Machine, Options, Status, Trap, functions};

const STEPS_PER_SECOND: f32 = 60.0;
const LONGEST_STEP: f32 = 6.0;
const RANDOM_MULTIPLIER: u32 = 0x10DCD;

/// The stand-in. Its fields hold only what has no published place in memory.
///
/// A plugin's hook may call back in at any time, so no borrow is held across a call to the machine's `enter`.
pub struct Game {
    pub(crate) machine: Rc<dyn Machine>,
    pub(crate) base: u64,
    pub(crate) options: Options,
    pub(crate) slots: [Cell<Slot>; CAPACITY],
    pub(crate) attacks: RefCell<Vec<Attack>>,
    pub(crate) scene: RefCell<Scene>,
    pub(crate) script: RefCell<Script>,
    pub(crate) phase: Cell<Phase>,
    pub(crate) containers: RefCell<Containers>,
    /// The working save as it was when the room had loaded.
    pub(crate) room_start: RefCell<Vec<u8>>,
    pub(crate) cutscene: Cell<Option<Showing>>,
    /// Frames since a chest's item was given.
    pub(crate) since_chest: Cell<f32>,
    pub(crate) achievements: RefCell<Achievements>,
    /// The parts of [`Status`] that count events.
    pub(crate) tally: RefCell<Status>,
    /// The player as the game built them, whatever a plugin has since written to `player`.
    pub(crate) local_player: Cell<u64>,
    /// The actor whose update is running.
    pub(crate) updating: Cell<u64>,
    pub(crate) in_frame: Cell<bool>,
    /// The game itself is calling `request_room`. A return address cannot tell, since a hook replaces it.
    pub(crate) requesting: Cell<bool>,
    /// The information bar has been used since the last frame ended.
    pub(crate) info_shown: Cell<bool>,
    pub(crate) game_over_time: Cell<f32>,
    pub(crate) hurt: Cell<i32>,
    pub(crate) warp: Cell<Option<[u16; 6]>>,
    pub(crate) truce: Cell<bool>,
    pub(crate) harmless: Cell<bool>,
    pub(crate) fault: Cell<Option<Fault>>,
}

impl Game {
    /// Writes the game's data. The first frame starts to load the first room, so a plugin can hook everything first.
    pub fn new(machine: Rc<dyn Machine>, options: Options) -> Self {
        let game = Self {
            base: machine.base(),
            phase: Cell::new(if options.title { Phase::Title } else { Phase::Boot }),
            machine,
            options,
            slots: std::array::from_fn(|_| Cell::new(Slot::Fresh)),
            attacks: RefCell::default(),
            scene: RefCell::default(),
            script: RefCell::default(),
            containers: RefCell::default(),
            room_start: RefCell::default(),
            cutscene: Cell::default(),
            since_chest: Cell::new(f32::INFINITY),
            achievements: RefCell::default(),
            tally: RefCell::default(),
            local_player: Cell::default(),
            updating: Cell::default(),
            in_frame: Cell::default(),
            requesting: Cell::default(),
            info_shown: Cell::default(),
            game_over_time: Cell::default(),
            hurt: Cell::default(),
            warp: Cell::default(),
            truce: Cell::default(),
            harmless: Cell::default(),
            fault: Cell::default(),
        };
        // An even state would decay to zero under multiplication.
        game.set_global(RANDOM_STATE, fastrand::Rng::with_seed(game.options.seed).u32(..) | 1);
        game.write_handle_regions();
        game.write_objects();
        game.write_status_pool();
        game.open_first_container();
        game.write_save_block();
        game.write_treasures();
        game.start_steam();
        game.write_commands();
        game.write_input();
        game.write_start_location();
        game.set_menu(crate::menus::NONE);
        game
    }

    /// One frame, which took `dt`. The caller runs the plugin's `OnFrame` just before it.
    pub fn frame(&self, dt: Duration) {
        self.in_frame.set(true);
        self.set_global(FRAME_STEP, (dt.as_secs_f32() * STEPS_PER_SECOND).min(LONGEST_STEP));
        self.count_play_time();
        if !self.options.input_last {
            self.input_task();
        }
        self.check_container();
        self.menu_task();
        self.chest_task();
        self.cutscene_task();
        self.load_task();
        if self.global(IN_FIELD) != 0 && !self.menu_is_open() {
            self.run_world();
        }
        self.plant_fault();
        self.publish_battle_state();
        if self.options.input_last {
            self.input_task();
        }
        self.audit_actors();
        self.tally.borrow_mut().frames += 1;
        self.info_shown.set(false);
        self.in_frame.set(false);
    }

    fn run_world(&self) {
        self.call(functions::SPAWN_TASK, &[]);
        let passes = |first: bool| {
            if self.options.deletes_first == first {
                self.delete_pass();
            }
            if self.options.hits_first == first {
                self.hit_pass();
            }
        };
        passes(true);
        if self.global(FROZEN_GROUPS) == 0 {
            for actor in self.actors() {
                self.call(functions::ACTOR_UPDATE, &[actor]);
            }
        }
        passes(false);
    }

    /// Takes effect in the frames that follow.
    pub fn command(&self, command: Command) {
        match command {
            Command::Hurt(damage) => self.hurt.set(self.hurt.get().saturating_add(damage)),
            Command::Warp(location) => self.warp.set(Some(location)),
            Command::Truce(truce) => self.truce.set(truce),
            Command::Plant(fault) => self.fault.set(Some(fault)),
            Command::Slot(slot) => self.choose_slot(slot),
            Command::Autosave => self.autosave(),
            Command::NewGame => self.start_new_game(),
            Command::Quit => self.set_global(SOFT_RESET, 1),
            Command::Flag(flag) => self.set_story_flag(flag),
            pad => self.script.borrow_mut().take_command(pad),
        }
    }

    /// This frame's length, in sixtieths of a second.
    pub(crate) fn step(&self) -> f32 {
        self.global(FRAME_STEP)
    }

    /// A draw from the game's one random state, in -1..1.
    pub(crate) fn random(&self) -> f32 {
        let state = self.global(RANDOM_STATE).wrapping_mul(RANDOM_MULTIPLIER);
        self.set_global(RANDOM_STATE, state);
        f32::from((state >> 16) as i16) / -f32::from(i16::MIN)
    }

    pub(crate) fn call(&self, rva: u32, arguments: &[u64]) -> u64 {
        self.call_from(0, rva, arguments)
    }

    pub(crate) fn call_from(&self, from: u32, rva: u32, arguments: &[u64]) -> u64 {
        let mut call = Call { from, ..Call::default() };
        call.int[..arguments.len()].copy_from_slice(arguments);
        self.machine.enter(self, rva, call)
    }

    /// Calls a function that answers in AL alone.
    pub(crate) fn ask(&self, rva: u32, arguments: &[u64]) -> bool {
        self.call(rva, arguments) as u8 != 0
    }

    pub(crate) fn trap(&self, trap: Trap, detail: Arguments) -> ! {
        self.machine.trap(trap, &detail.to_string())
    }
}
