//! The effects that scripts start, move and end. Their ids, lengths and number are stand-in values.

use std::cell::{Cell, RefCell};

use glam::Vec3;

use crate::layout::scratch;
use crate::memory::{FREED_FILL, Field, at};
use crate::{Game, Trap};

/// An effect with a lower id loops until it is ended.
pub(crate) const FIRST_ONE_SHOT: i32 = 100;
const ONE_SHOT_FRAMES: f32 = 40.0;

const CAPACITY: u64 = 128;
const SIZE: u64 = 0x40;
const FLAGS: Field<u32> = at(0xC);
const ENDED: u32 = 0x1_0000;
const PART: Field<u64> = at(0x30);

const PARTS: u64 = 4 * CAPACITY;
const PART_SIZE: u64 = 0x40;
pub(crate) const POSITION: Field<Vec3> = at(0x0);
pub(crate) const ROTATION: Field<Vec3> = at(0x10);
pub(crate) const SCALE: Field<Vec3> = at(0x20);
pub(crate) const COLOUR: Field<Vec3> = at(0x30);

struct Effect {
    record: u64,
    part: u64,
    owner: u64,
    frames_left: f32,
}

#[derive(Default)]
pub(crate) struct ScriptEffects {
    playing: RefCell<Vec<Effect>>,
    next_part: Cell<u64>,
}

impl ScriptEffects {
    /// Takes the lowest free record and the next free part, so that only the part tells it from an effect that has gone.
    pub(crate) fn start(&self, game: &Game, owner: u64, id: i32, position: Vec3) -> u64 {
        let mut playing = self.playing.borrow_mut();
        let mut records = (0..CAPACITY).map(|index| game.address(scratch::SCRIPT_EFFECTS) + index * SIZE);
        let Some(record) = records.find(|&record| playing.iter().all(|effect| effect.record != record)) else {
            game.trap(Trap::EffectPoolFull, format_args!("{CAPACITY} effects of scripts are playing"));
        };
        let part = loop {
            self.next_part.update(|index| (index + 1) % PARTS);
            let part = game.address(scratch::EFFECT_PARTS) + self.next_part.get() * PART_SIZE;
            if playing.iter().all(|effect| effect.part != part) {
                break part;
            }
        };
        game.fill(part, PART_SIZE, 0);
        game.set(part, POSITION, position);
        game.set(part, SCALE, Vec3::ONE);
        game.set(record, FLAGS, 0);
        game.set(record, PART, part);
        let frames_left = if id < FIRST_ONE_SHOT { f32::INFINITY } else { ONE_SHOT_FRAMES };
        playing.push(Effect { record, part, owner, frames_left });
        record
    }

    pub(crate) fn is_playing(&self, record: u64) -> bool {
        self.playing.borrow().iter().any(|effect| effect.record == record)
    }

    pub(crate) fn check(&self, game: &Game, record: u64, user: &str) {
        if !self.is_playing(record) {
            game.trap(Trap::EffectGone, format_args!("{user} was given {record:#x}, where no effect plays"));
        }
    }

    /// Copies four floats into the effect's part.
    pub(crate) fn set(&self, game: &Game, record: u64, field: Field<Vec3>, vector: u64) {
        game.write(field.of(game.get(record, PART)), &game.get(vector, at::<[u8; 16]>(0)));
    }

    pub(crate) fn end_after(&self, record: u64, frames: f32) {
        if let Some(effect) = self.playing.borrow_mut().iter_mut().find(|effect| effect.record == record) {
            effect.frames_left = effect.frames_left.min(frames);
        }
    }

    pub(crate) fn end(&self, game: &Game, record: u64) {
        self.end_each(game, |effect| effect.record == record);
    }

    pub(crate) fn end_all_of(&self, game: &Game, owner: u64) {
        self.end_each(game, |effect| effect.owner == owner);
    }

    pub(crate) fn task(&self, game: &Game) {
        for effect in self.playing.borrow_mut().iter_mut() {
            effect.frames_left -= game.step();
        }
        self.end_each(game, |effect| effect.frames_left <= 0.0);
    }

    fn end_each(&self, game: &Game, over: impl Fn(&Effect) -> bool) {
        for effect in self.playing.borrow_mut().extract_if(.., |effect| over(effect)) {
            game.fill(effect.part, PART_SIZE, FREED_FILL);
            if game.options.ended_effects_lose_part {
                game.set(effect.record, PART, 0);
            } else {
                game.raise(effect.record, FLAGS, ENDED);
            }
        }
    }

    pub(crate) fn positions(&self, game: &Game) -> Vec<[f32; 3]> {
        self.playing.borrow().iter().map(|effect| game.get(effect.part, POSITION).into()).collect()
    }
}
