//! Effects, and the pool that they take their memory from. Their ids, sizes and lengths are stand-in values.

use std::cell::{Cell, RefCell};

use crate::layout::global::EFFECT_POOL;
use crate::layout::{actor, block, scratch};
use crate::memory::{Field, at};
use crate::{Game, Trap, functions};

/// It has no particle system.
const SOUND: u32 = 0;
pub(crate) const TRAIL: u32 = 1;
pub(crate) const FLASH: u32 = 2;
pub(crate) const SPELL: u32 = 3;
pub(crate) const SHINE: u32 = 4;
const SPARKLE: u32 = 5;
/// Bytes and frames, by id. Two bodies that cast without pause fit the game's own pool, and three do not.
const COSTS: [(u32, f32); 6] =
    [(0x100, 30.0), (0x1000, 20.0), (0x800, 15.0), (0x8000, 180.0), (0x1000, f32::INFINITY), (0x1000, 30.0)];

pub(crate) const OWN_SIZE: u64 = 521_008;
const BUFFER: Field<u64> = at(0x8);
const IN_USE: Field<u32> = at(0x18);

const PARTICLES: Field<u64> = at(0x30);
const RECORD_SIZE: u64 = 0x40;
const RECORDS: u64 = 1024;

struct Effect {
    record: u64,
    owner: u64,
    bytes: u32,
    frames_left: f32,
}

pub(crate) struct Effects {
    playing: RefCell<Vec<Effect>>,
    pool_size: Cell<u32>,
    started: Cell<u64>,
}

impl Default for Effects {
    fn default() -> Self {
        // With room to spare, so that starting an effect does not allocate.
        Self { playing: RefCell::new(Vec::with_capacity(256)), pool_size: Cell::new(0), started: Cell::new(0) }
    }
}

impl Effects {
    pub(crate) fn rebuild_pool(&self, game: &Game) {
        let arguments = [game.address(block::EFFECT_POOL), game.address(scratch::EFFECT_BUFFER), OWN_SIZE];
        game.call(functions::EFFECT_POOL_INIT, &arguments);
    }

    pub(crate) fn effect_pool_init(&self, game: &Game, pool: u64, buffer: u64, size: u32) {
        // Touching both ends finds a buffer that is shorter than its size.
        game.get(buffer, at::<u8>(0));
        game.get(buffer, at::<u8>(size.saturating_sub(1).into()));
        game.set(pool, BUFFER, buffer);
        game.set(pool, IN_USE, 0);
        if pool == game.address(block::EFFECT_POOL) {
            game.set_global(EFFECT_POOL, pool);
            self.pool_size.set(size);
            self.playing.borrow_mut().clear();
        }
    }

    pub(crate) fn pool_size(&self) -> u32 {
        self.pool_size.get()
    }

    pub(crate) fn effects_on(&self, actor: u64) -> u32 {
        self.playing.borrow().iter().filter(|effect| effect.owner == actor).count() as u32
    }

    pub(crate) fn play(&self, game: &Game, actor: u64, id: u32) {
        game.call(functions::EFFECT_START, &[actor, id.into()]);
    }

    /// Returns the effect's handle.
    pub(crate) fn effect_start(&self, game: &Game, actor: u64, id: u32) -> u32 {
        game.actors.object_of(game, actor, "effect_start");
        let Some(&(bytes, frames)) = COSTS.get(id as usize) else {
            game.trap(Trap::Fault, format_args!("there is no effect {id}"));
        };
        let record = self.take_from_pool(game, actor, bytes, frames);
        game.set(record, PARTICLES, if id == SOUND { 0 } else { record });
        game.ptr_to_handle(record)
    }

    fn take_from_pool(&self, game: &Game, owner: u64, bytes: u32, frames_left: f32) -> u64 {
        let in_use = game.change(game.address(block::EFFECT_POOL), IN_USE, |in_use| in_use.saturating_add(bytes));
        if in_use > self.pool_size() {
            game.trap(Trap::EffectPoolFull, format_args!("effects need {in_use} bytes of {}", self.pool_size()));
        }
        self.started.update(|started| started + 1);
        let record = game.address(scratch::EFFECTS) + self.started.get() % RECORDS * RECORD_SIZE;
        self.playing.borrow_mut().push(Effect { record, owner, bytes, frames_left });
        record
    }

    /// A looping effect of the room's, which never ages.
    pub(crate) fn fill_pool(&self, game: &Game, bytes: u32) {
        self.take_from_pool(game, 0, bytes, f32::INFINITY);
    }

    pub(crate) fn effect_on_weapon(&self, game: &Game, owner: u64, slot: u32) {
        game.actors.object_of(game, owner, "effect_on_weapon");
        let Some(weapon) = game.weapons.held_weapon(game, owner, slot.into()) else {
            game.trap(Trap::EffectOnEmptyWeaponSlot, format_args!("{owner:#x} has no weapon in slot {slot}"));
        };
        self.play(game, weapon, TRAIL);
    }

    /// An effect from a shared bank. The only bank here has the items' sparkles.
    pub(crate) fn effect_from_bank(&self, game: &Game, bank: u64, id: u32, actor: u64) {
        if bank != game.address(block::ITEM_EFFECTS) || !game.items.is_item_effect(game, id) {
            game.trap(Trap::UnknownItem, format_args!("the bank at {bank:#x} has no effect {id}"));
        }
        self.effect_start(game, actor, SPARKLE);
    }

    /// Whether it takes the actor or the actor's effect holder is not published, so here either will do.
    pub(crate) fn effects_stop(&self, game: &Game, target: u64) {
        let actor = if game.actors.exists(game, target) { target } else { target.wrapping_sub(actor::EFFECT_HOLDER) };
        game.actors.object_of(game, actor, "effects_stop");
        self.end_all_of(game, actor);
    }

    pub(crate) fn effect_fade(&self, game: &Game, record: u64) {
        if game.get(record, PARTICLES) == 0 {
            game.trap(Trap::FadeWithoutParticles, format_args!("the effect at {record:#x} has no particle system"));
        }
        self.end_effects(game, |effect| effect.record == record);
    }

    pub(crate) fn end_all_of(&self, game: &Game, actor: u64) {
        self.end_effects(game, |effect| effect.owner == actor);
    }

    pub(crate) fn task(&self, game: &Game) {
        let step = game.step();
        for effect in self.playing.borrow_mut().iter_mut() {
            effect.frames_left -= step;
        }
        self.end_effects(game, |effect| effect.frames_left <= 0.0);
    }

    fn end_effects(&self, game: &Game, over: impl Fn(&Effect) -> bool) {
        for effect in self.playing.borrow_mut().extract_if(.., |effect| over(effect)) {
            game.change(game.address(block::EFFECT_POOL), IN_USE, |in_use| in_use.saturating_sub(effect.bytes));
        }
    }
}
