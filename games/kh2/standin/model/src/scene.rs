//! A cutscene's script, and the actors that it declares. They are rows of a table here, and not in the actor list.
//!
//! The script is read where it lies for as long as the scene plays. Which type of command is an animation is not
//! published, so that is a stand-in choice among the published types.

use std::cell::{Cell, RefCell};

use glam::{Vec3, vec3};

use crate::layout::scratch;
use crate::memory::{Field, at};
use crate::objects::Object;
use crate::{Game, Trap, functions, objects};

const SIZE: Field<u16> = at(0x0);
const TYPE: Field<u16> = at(0x2);
/// Every command of the stand-in's own scripts has this size.
const COMMAND_SIZE: u64 = 0x28;

const HEADER: u16 = 0x0;
const HEADER_NAME: Field<[u8; 8]> = at(0xA);
const DECLARE: u16 = 0x1;
const DECLARE_OBJECT: Field<u16> = at(0x4);
const DECLARE_ID: Field<u16> = at(0x6);
const PLACE: u16 = 0x2;
const PLACE_POSITION: Field<Vec3> = at(0x8);
const PLACE_DEGREES: Field<f32> = at(0x18);
const PLACE_ID: Field<u16> = at(0x24);
const ANIMATE: u16 = 0xB;
const ANIMATE_ID: Field<u16> = at(0x8);
const SPLINE: u16 = 0x1F;
const MOVE: u16 = 0x47;
const MOVE_ID: Field<u16> = at(0x4);
const MOVE_FROM: Field<Vec3> = at(0x8);
const MOVE_TO: Field<Vec3> = at(0x14);
const MOVE_DEGREES: Field<f32> = at(0x24);

/// The first actor of a cast stands here and faces along z, with the others in a row behind.
const FIRST_MARK: Vec3 = vec3(0.0, 0.0, 300.0);
const MARK_SPACING: Vec3 = vec3(0.0, 0.0, -100.0);
/// Halfway through the scene everybody moves this far, and turns.
const MOVE_AT: f32 = 150.0;
const WALK: Vec3 = vec3(200.0, 0.0, 0.0);
const TURN_DEGREES: f32 = 90.0;

const CAPACITY: usize = 64;
const ROW_SIZE: u64 = 0x10;
/// What the third to seventh arguments mean is not published. These values only show that they arrived.
const FURTHER_ARGUMENTS: [u64; 5] = [3, 4, 5, 6, 7];
const STARTED: u64 = 1;
const SORA_MODELS: [&str; 9] =
    ["ACTOR_SORA", "P_EX100", "P_EX120", "H_EX500", "H_EX790", "P_LK100", "H_EX640", "P_LM100", "H_EX630"];

struct SceneActor {
    id: u16,
    object: &'static Object,
    position: Vec3,
}

#[derive(Default)]
pub(crate) struct Scene {
    script: Cell<u64>,
    cast: RefCell<Vec<SceneActor>>,
    moved: Cell<bool>,
}

impl Scene {
    /// Writes the script for a cast of objects, starts it, and runs its opening commands.
    pub(crate) fn start(&self, game: &Game, name: [u8; 8], cast: &[u32]) {
        let script = self.write_script(game, name, cast);
        let mut arguments = vec![script, game.address(scratch::SCENE_MATRIX)];
        arguments.extend(FURTHER_ARGUMENTS);
        if game.call(functions::CUTSCENE_START, &arguments) != STARTED {
            game.trap(Trap::ResultDropped, format_args!("the result of cutscene_start was lost"));
        }
        for command in self.script_commands(game) {
            match game.get(command, TYPE) {
                ANIMATE => {
                    game.call(functions::SCENE_ANIMATE, &[command, game.address(scratch::SCENE_TASK)]);
                }
                PLACE => self.put(game.get(command, PLACE_ID), game.get(command, PLACE_POSITION)),
                _ => {}
            }
        }
    }

    fn write_script(&self, game: &Game, name: [u8; 8], cast: &[u32]) -> u64 {
        let script = game.address(scratch::SCENE_SCRIPT);
        let mut end = script;
        let mut add = |kind: u16| {
            let command = end;
            end += COMMAND_SIZE;
            // The zeros after it end the script, until another command takes their place.
            game.write(command, &[0; COMMAND_SIZE as usize + 4]);
            game.set(command, SIZE, COMMAND_SIZE as u16);
            game.set(command, TYPE, kind);
            command
        };
        game.set(add(HEADER), HEADER_NAME, name);
        for (id, &object) in (1..).zip(cast) {
            let declare = add(DECLARE);
            game.set(declare, DECLARE_OBJECT, object as u16);
            game.set(declare, DECLARE_ID, id);
        }
        add(SPLINE);
        for id in 1..=cast.len() as u16 {
            let mark = FIRST_MARK + MARK_SPACING * f32::from(id - 1);
            game.set(add(ANIMATE), ANIMATE_ID, id);
            let place = add(PLACE);
            game.set(place, PLACE_ID, id);
            game.set(place, PLACE_POSITION, mark);
            game.set(place, PLACE_DEGREES, 0.0);
            let walk = add(MOVE);
            game.set(walk, MOVE_ID, id);
            game.set(walk, MOVE_FROM, mark);
            game.set(walk, MOVE_TO, mark + WALK);
            game.set(walk, MOVE_DEGREES, TURN_DEGREES);
        }
        script
    }

    fn script_commands(&self, game: &Game) -> impl Iterator<Item = u64> {
        let next = |&command: &u64| Some(command + u64::from(game.get(command, SIZE)));
        std::iter::successors(Some(self.script.get()), next).take_while(|&command| game.get(command, SIZE) != 0)
    }

    pub(crate) fn cutscene_start(&self, game: &Game, script: u64, further: &[u64]) -> u64 {
        if !further.iter().zip(FURTHER_ARGUMENTS).all(|(&given, sent)| given as u32 == sent as u32) {
            game.trap(Trap::ArgumentsLost, format_args!("cutscene_start was given {further:X?}"));
        }
        self.clear();
        self.script.set(script);
        for command in self.script_commands(game).filter(|&command| game.get(command, TYPE) == DECLARE) {
            self.declare(game, game.get(command, DECLARE_ID), game.get(command, DECLARE_OBJECT));
        }
        STARTED
    }

    fn declare(&self, game: &Game, id: u16, object: u16) {
        let (object, _) = objects::find(game, object.into());
        if self.scene_actor(game, id.into()) != 0 {
            game.trap(Trap::Fault, format_args!("the scene declares actor {id} twice"));
        }
        let mut cast = self.cast.borrow_mut();
        if cast.len() == CAPACITY {
            game.trap(Trap::SceneTableFull, format_args!("the scene has more than {CAPACITY} actors"));
        }
        let alike = cast.iter().filter(|other| other.object.id == object.id).count();
        if alike < 2 || !game.options.second_twin_fails {
            cast.push(SceneActor { id, object, position: Vec3::ZERO });
        }
    }

    /// The row of the actor with this id; null if none was made.
    pub(crate) fn scene_actor(&self, game: &Game, id: u32) -> u64 {
        let index = self.cast.borrow().iter().position(|actor| actor.id == id as u16);
        index.map_or(0, |index| game.address(scratch::SCENE_ACTORS) + index as u64 * ROW_SIZE)
    }

    pub(crate) fn scene_animate(&self, game: &Game, command: u64, task: u64) {
        if task != game.address(scratch::SCENE_TASK) {
            game.trap(Trap::SceneTaskLost, format_args!("a scene command was given the task {task:#x}"));
        }
        let id = game.get(command, ANIMATE_ID);
        if game.get(command, TYPE) == ANIMATE && self.scene_actor(game, id.into()) == 0 {
            game.trap(Trap::SceneActorMissing, format_args!("scene actor {id} was never made"));
        }
    }

    fn put(&self, id: u16, position: Vec3) {
        if let Some(actor) = self.cast.borrow_mut().iter_mut().find(|actor| actor.id == id) {
            actor.position = position;
        }
    }

    pub(crate) fn advance(&self, game: &Game, time: f32) {
        if time >= MOVE_AT && !self.moved.replace(true) {
            for command in self.script_commands(game).filter(|&command| game.get(command, TYPE) == MOVE) {
                self.put(game.get(command, MOVE_ID), game.get(command, MOVE_TO));
            }
        }
    }

    pub(crate) fn clear(&self) {
        self.cast.borrow_mut().clear();
        self.moved.set(false);
    }

    pub(crate) fn sora_positions(&self) -> Vec<[f32; 3]> {
        let is_sora = |actor: &&SceneActor| SORA_MODELS.iter().any(|model| actor.object.model.starts_with(model));
        self.cast.borrow().iter().filter(is_sora).map(|actor| actor.position.into()).collect()
    }
}
