//! What holds the game's parts together, and the order of a frame.

use std::rc::Rc;
use std::time::Duration;

use crate::actors::Actors;
use crate::arena::Arena;
use crate::attacks::Attacks;
use crate::boss::Boss;
use crate::calls::CallLog;
use crate::chests::Chests;
use crate::container::Containers;
use crate::cutscene::Cutscenes;
use crate::effects::Effects;
use crate::files::Files;
use crate::fixtures::Fixtures;
use crate::forms::Forms;
use crate::game_over::GameOver;
use crate::grabs::Grabs;
use crate::groups::Groups;
use crate::hud::Hud;
use crate::input::Input;
use crate::items::Items;
use crate::layout::global::{FRAME_STEP, FROZEN_GROUPS, IN_FIELD, RANDOM_STATE, SOFT_RESET};
use crate::limits::Limits;
use crate::load::Loader;
use crate::menus::{self, Menus};
use crate::mission::Missions;
use crate::mission::timer::Timer;
use crate::player::Players;
use crate::reactions::Reactions;
use crate::rooms::Rooms;
use crate::saves::Saves;
use crate::scene::Scene;
use crate::script::Banks;
use crate::script_effects::ScriptEffects;
use crate::shots::Shots;
use crate::signals::Signals;
use crate::spells::Spells;
use crate::steam::Steam;
use crate::summons::Summons;
use crate::tally::Tally;
use crate::update::Updates;
use crate::vacuums::Vacuums;
use crate::weapons::Weapons;
use crate::{Command, Machine, Options, Status, commands, enemies, functions, objects, party, report, stats, story};

const STEPS_PER_SECOND: f32 = 60.0;
const LONGEST_STEP: f32 = 6.0;

/// The stand-in: a part for each system of the game.
///
/// A part holds only what has no published place in memory. A system whose state is all published has no part, and
/// is a module of functions. A plugin's hook may call back in at any time, so no part holds a borrow across a call.
pub struct Game {
    pub(crate) machine: Rc<dyn Machine>,
    pub(crate) base: u64,
    pub(crate) options: Options,
    pub(crate) actors: Actors,
    pub(crate) arena: Arena,
    pub(crate) vacuums: Vacuums,
    pub(crate) attacks: Attacks,
    pub(crate) banks: Banks,
    pub(crate) boss: Boss,
    pub(crate) calls: CallLog,
    pub(crate) chests: Chests,
    pub(crate) containers: Containers,
    pub(crate) cutscenes: Cutscenes,
    pub(crate) effects: Effects,
    pub(crate) files: Files,
    pub(crate) fixtures: Fixtures,
    pub(crate) forms: Forms,
    pub(crate) game_over: GameOver,
    pub(crate) grabs: Grabs,
    pub(crate) groups: Groups,
    pub(crate) hud: Hud,
    pub(crate) input: Input,
    pub(crate) items: Items,
    pub(crate) limits: Limits,
    pub(crate) loader: Loader,
    pub(crate) menus: Menus,
    pub(crate) missions: Missions,
    pub(crate) players: Players,
    pub(crate) reactions: Reactions,
    pub(crate) rooms: Rooms,
    pub(crate) saves: Saves,
    pub(crate) scene: Scene,
    pub(crate) script_effects: ScriptEffects,
    pub(crate) shots: Shots,
    pub(crate) signals: Signals,
    pub(crate) spells: Spells,
    pub(crate) steam: Steam,
    pub(crate) summons: Summons,
    pub(crate) tally: Tally,
    pub(crate) timer: Timer,
    pub(crate) updates: Updates,
    pub(crate) weapons: Weapons,
}

impl Game {
    /// Writes the game's data. The first frame starts to load the first room, so a plugin can hook everything first.
    pub fn new(machine: Rc<dyn Machine>, options: Options) -> Self {
        let game = Self {
            base: machine.base(),
            machine,
            options,
            actors: Actors::default(),
            arena: Arena::default(),
            vacuums: Vacuums::default(),
            attacks: Attacks::default(),
            banks: Banks::default(),
            boss: Boss::default(),
            calls: CallLog::default(),
            chests: Chests::default(),
            containers: Containers::default(),
            cutscenes: Cutscenes::default(),
            effects: Effects::default(),
            files: Files::default(),
            fixtures: Fixtures::default(),
            forms: Forms::default(),
            game_over: GameOver::default(),
            grabs: Grabs::default(),
            groups: Groups::default(),
            hud: Hud::default(),
            input: Input::default(),
            items: Items::default(),
            limits: Limits::default(),
            loader: Loader::default(),
            menus: Menus::default(),
            missions: Missions::default(),
            players: Players::default(),
            reactions: Reactions::default(),
            rooms: Rooms::default(),
            saves: Saves::default(),
            scene: Scene::default(),
            script_effects: ScriptEffects::default(),
            shots: Shots::default(),
            signals: Signals::default(),
            spells: Spells::default(),
            steam: Steam::default(),
            summons: Summons::default(),
            tally: Tally::default(),
            timer: Timer::default(),
            updates: Updates::default(),
            weapons: Weapons::default(),
        };
        game.boot();
        game
    }

    fn boot(&self) {
        // An even state would decay to zero under multiplication.
        self.set_global(RANDOM_STATE, fastrand::Rng::with_seed(self.options.seed).u32(..) | 1);
        self.write_handle_regions();
        self.loader.write_start_location(self);
        objects::write_table(self);
        self.items.write_table(self);
        self.banks.write_tables(self);
        crate::attack_rows::Row::write_table(self);
        self.spells.write_slots(self);
        stats::write_pool(self);
        self.containers.open_first_container(self);
        self.saves.write_save_block(self);
        self.chests.write_treasures(self);
        self.steam.start(self);
        commands::write_commands(self);
        self.input.write_input(self);
        self.menus.show(self, menus::NONE);
    }

    /// One frame, which took `dt`. The caller runs the plugin's `OnFrame` just before it.
    pub fn frame(&self, dt: Duration) {
        self.updates.begin_frame();
        self.set_global(FRAME_STEP, (dt.as_secs_f32() * STEPS_PER_SECOND).min(LONGEST_STEP));
        self.saves.count_play_time(self);
        if !self.options.input_last {
            self.input.task(self);
        }
        self.containers.check(self);
        self.files.task(self);
        self.weapons.swap_task(self);
        self.menus.task(self);
        self.chests.task(self);
        self.cutscenes.task(self);
        self.loader.task(self);
        self.timer.task(self);
        if self.global(IN_FIELD) != 0 && !self.menus.is_open(self) {
            self.run_world();
        }
        self.fixtures.plant_fault(self);
        enemies::publish_battle_state(self);
        if self.options.input_last {
            self.input.task(self);
        }
        self.actors.audit(self);
        self.players.audit(self);
        self.tally.count(|tally| tally.frames += 1);
        self.menus.forget_info_bar();
        self.updates.end_frame();
    }

    fn run_world(&self) {
        self.signals.task(self);
        self.call(functions::SPAWN_TASK, &[]);
        if self.options.deletes_first {
            self.actors.delete_pass(self);
        }
        if self.options.hits_first {
            self.attacks.hit_pass(self);
        }
        if self.global(FROZEN_GROUPS) == 0 {
            self.forms.task(self);
            self.summons.task(self);
            self.limits.task(self);
            self.grabs.fixture_task(self);
            self.missions.task(self);
            for actor in self.actors.list(self) {
                self.call(functions::ACTOR_UPDATE, &[actor]);
            }
            self.spells.task(self);
            self.effects.task(self);
            self.script_effects.task(self);
            self.shots.task(self);
        }
        if !self.options.deletes_first {
            self.actors.delete_pass(self);
        }
        if !self.options.hits_first {
            self.attacks.hit_pass(self);
        }
        self.hud.task(self);
    }

    /// Takes effect in the frames that follow.
    pub fn command(&self, command: Command) {
        match command {
            Command::Hurt(damage) => self.fixtures.plan_hurt(damage),
            Command::Warp(location) => self.fixtures.plan_warp(location),
            Command::Truce(truce) => self.fixtures.set_truce(truce),
            Command::Plant(fault) => self.fixtures.plan_fault(fault),
            Command::Slot(slot) => self.containers.choose_slot(slot),
            Command::Autosave => self.saves.autosave(self),
            Command::NewGame => self.saves.start_new_game(self),
            Command::Quit => self.set_global(SOFT_RESET, 1),
            Command::Flag(flag) => story::set_story_flag(self, flag),
            Command::BattleLevel(bits) => self.saves.set_battle_level(self, bits),
            Command::PartyRow(world, row) => party::set_party_row(self, world, row),
            Command::Forget(spell) => self.spells.forget_spell(self, spell),
            Command::Grab(frames) => self.grabs.hold_clones(frames),
            Command::Effects(bytes) => self.effects.fill_pool(self, bytes),
            Command::Finishers(finishers) => self.fixtures.set_finishers(finishers),
            Command::Abilities { second_chance, once_more } => stats::set_abilities(self, second_chance, once_more),
            Command::Defence(defence) => stats::set_defence(self, defence),
            Command::Boss(order) => self.boss.order(order),
            Command::Chatter(calls_per_second) => self.boss.set_chatter(calls_per_second),
            Command::TimerLeft(frames) => self.timer.set_frames_left(self, frames),
            pad => self.input.queue_command(pad),
        }
    }

    /// Calls no function that a plugin could hook, and changes nothing.
    pub fn status(&self) -> Status {
        report::status_of(self)
    }

    /// Adds a person's keys to the scripted pad. The stick is x to the right and y down, as on the raw pad, in -1..=1.
    pub fn set_keyboard_pad(&self, buttons: u16, left_stick: [f32; 2]) {
        self.input.set_keyboard(buttons, left_stick);
    }

    /// Null for any user or interface but the game's own.
    pub fn find_steam_interface(&self, user: i32, version: &[u8]) -> u64 {
        self.steam.find_interface(self, user, version)
    }
}
