//! Magic: the slots of loaded spells, and the script that runs on a caster. Ids and costs are stand-in values.

use std::cell::{Cell, RefCell};

use crate::attack_rows::Row;
use crate::layout::global::{CAST_HEAD, SCRIPT_THREAD};
use crate::layout::{actor, block, scratch, status};
use crate::memory::{Field, at};
use crate::script::threads;
use crate::{Game, Trap, effects, functions, motion, stats};

/// A spell that hurts the enemies around its caster.
pub const FIRE: u16 = 0x31;
/// A spell that heals the party around its caster.
pub const CURE: u16 = 0x34;
/// By slot. All but Cure work as Fire does.
const SPELLS: [u16; 6] = [FIRE, 0x32, 0x33, CURE, 0xAE, 0xB1];
const MP_COST: i32 = 2;
/// The script uses the cast motion's effects for this long.
const SCRIPT_FRAMES: f32 = 28.0;

const SLOT_SIZE: u64 = 0x50;
const SLOT_DATA: Field<u64> = at(0x48);
const DATA_SIZE: u64 = 0x40;
const DATA_ID: Field<u16> = at(0x26);

const THREAD: Field<u32> = at(0x0);
const CASTER: Field<u32> = at(0x4);
const NEXT: Field<u32> = at(0xC);
/// Each entry has its thread after it.
const ENTRY_STRIDE: u64 = 0x100;
const THREAD_OFFSET: u64 = 0x10;
const ENTRIES: u64 = 8;

#[derive(Clone, Copy, PartialEq)]
enum Stage {
    Winding,
    Released,
    Spent,
}

#[derive(Clone, Copy)]
struct Cast {
    entry: u64,
    caster: u64,
    spell: u16,
    motion: i32,
    time: f32,
    stage: Stage,
}

#[derive(Default)]
pub(crate) struct Spells {
    casts: [Cell<Option<Cast>>; ENTRIES as usize],
    /// Each caster with a spell that it has released, in order.
    released: RefCell<Vec<(u64, u16)>>,
    forgotten: RefCell<Vec<u16>>,
}

impl Spells {
    fn slot(&self, game: &Game, index: u64) -> u64 {
        game.address(block::SPELL_SLOTS) + index * SLOT_SIZE
    }

    pub(crate) fn write_slots(&self, game: &Game) {
        for (index, spell) in (0..).zip(SPELLS) {
            let data = game.address(scratch::SPELL_DATA) + index * DATA_SIZE;
            let loaded = self.knows_spell(spell) || game.options.slots_hold_unlearned_spells;
            game.set(data, DATA_ID, spell);
            game.set(self.slot(game, index), SLOT_DATA, if loaded { data } else { 0 });
        }
    }

    pub(crate) fn knows_spell(&self, spell: u16) -> bool {
        SPELLS.contains(&spell) && !self.forgotten.borrow().contains(&spell)
    }

    pub(crate) fn forget_spell(&self, game: &Game, spell: u16) {
        self.forgotten.borrow_mut().push(spell);
        self.write_slots(game);
    }

    fn is_in_a_slot(&self, game: &Game, spell: u32) -> bool {
        let mut slots = (0..SPELLS.len() as u64).map(|index| game.get(self.slot(game, index), SLOT_DATA));
        slots.any(|data| data != 0 && u32::from(game.get(data, DATA_ID)) == spell)
    }

    /// What the command does. A plugin that casts on a clone has to do the same.
    pub(crate) fn run_spell_command(&self, game: &Game, player: u64, spell: u16) {
        let entry = game.call(functions::CAST_SPELL, &[player, spell.into(), 0]);
        game.set(player, actor::PENDING_CAST, entry);
        game.raise(player, actor::STATE_FLAGS, actor::CASTING);
    }

    /// Returns the cast's entry, which is already out of the list if a plugin swallowed the motion.
    pub(crate) fn cast_spell(&self, game: &Game, caster: u64, spell: u32, finisher: bool) -> u64 {
        game.actors.object_of(game, caster, "cast_spell");
        if !self.is_in_a_slot(game, spell) {
            game.trap(Trap::UnknownSpell, format_args!("spell {spell:#x} is in no slot"));
        }
        let spell = spell as u16;
        let motion = if spell == CURE {
            motion::CURE
        } else if finisher {
            motion::FINISHING_CAST
        } else {
            motion::CAST
        };
        self.end_casts(game, |cast| cast.caster == caster);
        motion::act(game, caster, motion);
        let Some(index) = self.casts.iter().position(|cast| cast.get().is_none()) else { return 0 };
        let entry = game.address(scratch::CASTS) + index as u64 * ENTRY_STRIDE;
        if game.get(caster, actor::MOTION_ID) != motion {
            return entry;
        }
        game.set(entry + THREAD_OFFSET, threads::OWNER, caster);
        game.set(entry, THREAD, game.ptr_to_handle(entry + THREAD_OFFSET));
        game.set(entry, CASTER, game.get(caster, actor::HANDLE));
        game.set(caster, actor::MP_COST, MP_COST);
        self.casts[index].set(Some(Cast { entry, caster, spell, motion, time: 0.0, stage: Stage::Winding }));
        self.link_casts(game);
        entry
    }

    fn running_casts(&self) -> impl Iterator<Item = Cast> {
        self.casts.iter().filter_map(Cell::get)
    }

    fn update_cast(&self, cast: Cast) {
        for slot in &self.casts {
            if slot.get().is_some_and(|old| old.entry == cast.entry) {
                slot.set(Some(cast));
            }
        }
    }

    fn link_casts(&self, game: &Game) {
        let mut next = 0;
        for cast in self.running_casts() {
            game.set(cast.entry, NEXT, game.ptr_to_handle(next));
            next = cast.entry;
        }
        game.set_global(CAST_HEAD, next);
    }

    fn end_casts(&self, game: &Game, over: impl Fn(&Cast) -> bool) {
        for slot in &self.casts {
            if let Some(cast) = slot.get().filter(&over) {
                game.set(cast.entry, THREAD, 0);
                game.set(cast.entry, CASTER, 0);
                slot.set(None);
                self.link_casts(game);
            }
        }
    }

    pub(crate) fn check_cast_motion(&self, game: &Game, actor: u64, motion: i32) {
        if self.running_casts().any(|cast| cast.caster == actor && cast.motion == motion) {
            game.trap(Trap::CastMotionRestarted, format_args!("the script of {actor:#x} still uses motion {motion}"));
        }
    }

    pub(crate) fn cast_release(&self, game: &Game, entry: u64) {
        let ready = |cast: &Cast| cast.entry == entry && cast.stage == Stage::Winding;
        let Some(cast) = self.running_casts().find(ready) else {
            game.trap(Trap::CastWithoutRecord, format_args!("the cast record at {entry:#x} is stale"));
        };
        let caster = cast.caster;
        if game.actors.is_clone(game, caster) && !stats::status_is_own(game, caster) {
            game.trap(Trap::CloneCastOnSharedStatus, format_args!("the clone {caster:#x} spent the player's MP"));
        }
        let cost = game.get(caster, actor::MP_COST);
        game.change(game.get(caster, actor::STATUS), status::MP, |mp| mp.saturating_sub(cost).max(0));
        game.lower(caster, actor::STATE_FLAGS, actor::CASTING);
        self.update_cast(Cast { stage: Stage::Released, ..cast });
        self.released.borrow_mut().push((caster, cast.spell));
    }

    pub(crate) fn task(&self, game: &Game) {
        for cast in self.running_casts() {
            let time = cast.time + game.step();
            if cast.stage == Stage::Released {
                self.update_cast(Cast { time, stage: Stage::Spent, ..cast });
                self.run_script(game, cast);
            } else {
                self.update_cast(Cast { time, ..cast });
            }
        }
        self.end_casts(game, |cast| {
            cast.time >= SCRIPT_FRAMES || game.get(cast.caster, actor::MOTION_ID) != cast.motion
        });
    }

    fn run_script(&self, game: &Game, cast: Cast) {
        game.set_global(SCRIPT_THREAD, cast.entry + THREAD_OFFSET);
        game.call(functions::EFFECT_ON_WEAPON, &[cast.caster, 0]);
        game.effects.play(game, cast.caster, effects::SPELL);
        game.attacks.launch(game, cast.caster, if cast.spell == CURE { Row::Cure } else { Row::Fire });
        game.set_global(SCRIPT_THREAD, 0);
    }

    pub(crate) fn released_by(&self, actor: u64) -> Vec<u16> {
        let released = self.released.borrow();
        released.iter().filter(|&&(caster, _)| caster == actor).map(|&(_, spell)| spell).collect()
    }

    pub(crate) fn forget_caster(&self, game: &Game, actor: u64) {
        self.end_casts(game, |cast| cast.caster == actor);
        self.released.borrow_mut().retain(|&(caster, _)| caster != actor);
    }
}
