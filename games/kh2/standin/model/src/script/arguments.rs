//! The tagged values that a script call takes and answers with.

use glam::Vec3;

use super::entries::Entry;
use crate::layout::actor;
use crate::memory::{Field, at};
use crate::{Game, Trap, stats};

pub(super) const SLOT_SIZE: u64 = 8;
pub(super) const BITS: Field<u32> = at(0x0);
const TAG: Field<u32> = at(0x4);
const MOST_ARGUMENTS: usize = 7;

const INT: u32 = 0x544E_4940;
const FLOAT: u32 = 0x544C_4640;
const HANDLE: u32 = 0x5244_4140;
const UNTYPED: u32 = 0x3F3F_3F40;

#[derive(Clone, Copy)]
pub(crate) enum Value {
    Int(i32),
    Float(f32),
    Pointer(u64),
    /// It goes by a wrapper, whose +4 is the actor's handle.
    Actor(u64),
    Vector(Vec3),
    Text([u8; 8]),
    /// Bits from the script's own memory.
    Untyped(u32),
}

impl Value {
    /// `spare` is 16 bytes for whatever the value is a handle to.
    pub(super) fn write(self, game: &Game, slot: u64, spare: u64) {
        let (tag, bits) = match self {
            Self::Int(value) => (INT, value as u32),
            Self::Float(value) => (FLOAT, value.to_bits()),
            Self::Untyped(bits) => (UNTYPED, bits),
            Self::Pointer(pointer) => (HANDLE, game.ptr_to_handle(pointer)),
            Self::Actor(actor) => {
                game.set(spare, actor::HANDLE, game.ptr_to_handle(actor));
                (HANDLE, game.ptr_to_handle(spare))
            }
            Self::Vector(vector) => {
                game.set(spare, at(0), vector);
                game.set(spare, at(0).nth(3), 1.0_f32);
                (HANDLE, game.ptr_to_handle(spare))
            }
            Self::Text(text) => {
                game.set(spare, at(0), text);
                (HANDLE, game.ptr_to_handle(spare))
            }
        };
        game.set(slot, BITS, bits);
        game.set(slot, TAG, tag);
    }
}

/// Null if the handle or its wrapper's is.
pub(super) fn unwrap_actor(game: &Game, handle: u32) -> u64 {
    match game.pointer(handle) {
        0 => 0,
        wrapper => game.follow(wrapper, actor::HANDLE),
    }
}

/// A call's arguments, checked: the bits of each number, and the address that each handle leads to.
pub(super) struct Arguments([u64; MOST_ARGUMENTS]);

impl Arguments {
    pub(super) fn read(game: &Game, entry: &Entry, first: u64) -> Self {
        let mut values = [0; MOST_ARGUMENTS];
        for (index, letter) in entry.arguments.bytes().enumerate() {
            values[index] = read_one(game, entry.name, letter, first + index as u64 * SLOT_SIZE);
        }
        Self(values)
    }

    pub(super) fn address(&self, index: usize) -> u64 {
        self.0[index]
    }

    pub(super) fn int(&self, index: usize) -> i32 {
        self.0[index] as i32
    }

    pub(super) fn float(&self, index: usize) -> f32 {
        f32::from_bits(self.0[index] as u32)
    }

    /// A mask with the one bit that the argument numbers.
    pub(super) fn bit(&self, index: usize) -> u32 {
        1_u32.wrapping_shl(self.0[index] as u32)
    }

    pub(super) fn vector(&self, game: &Game, index: usize) -> Vec3 {
        game.get(self.0[index], at(0))
    }
}

fn read_one(game: &Game, call: &str, letter: u8, slot: u64) -> u64 {
    let bits = game.get(slot, BITS);
    let tag = game.get(slot, TAG);
    let is_float = letter == b'f' || (b"n?".contains(&letter) && tag == FLOAT);
    if is_float && !f32::from_bits(bits).is_finite() {
        game.trap(Trap::NonFiniteArgument, format_args!("{call} was given {}", f32::from_bits(bits)));
    }
    if b"ifn?".contains(&letter) || (letter == b'o' && bits == 0) {
        return bits.into();
    }
    if tag != HANDLE && tag != UNTYPED {
        game.trap(Trap::Fault, format_args!("an argument of {call} is not tagged as a handle"));
    }
    if b"ao".contains(&letter) {
        let actor = unwrap_actor(game, bits);
        game.actors.object_of(game, actor, call);
        return actor;
    }
    let address = game.pointer(bits);
    match letter {
        b'v' if !game.get(address, at::<Vec3>(0)).is_finite() => {
            game.trap(Trap::NonFiniteArgument, format_args!("{call} was given a vector that is not finite"));
        }
        b'e' => game.script_effects.check(game, address, call),
        b'k' => game.attacks.check(game, address, call),
        b'l' => game.arena.check_light(game, address, call),
        b'u' => game.vacuums.check(game, address, call),
        b's' => stats::check_status(game, address, call),
        _ => {}
    }
    address
}
