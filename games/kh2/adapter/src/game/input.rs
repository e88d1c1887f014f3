//! The pad.

use super::actor::Actor;
use super::build::Symbol;
use super::handle::pointer_type;
use super::memory::{CloneSlot, Field, Memory, Ptr, own};

pub(crate) const L3: u16 = 0x2;
pub(crate) const R3: u16 = 0x4;
pub(crate) const START: u16 = 0x8;
pub(crate) const UP: u16 = 0x10;
pub(crate) const DOWN: u16 = 0x40;
pub(crate) const TRIANGLE: u16 = 0x1000;
pub(crate) const CIRCLE: u16 = 0x2000;
pub(crate) const CROSS: u16 = 0x4000;

// For raw slot 0.
const BUTTONS: Field<u16> = Field::at(0x18);
const LEFT_STICK: Field<[u8; 2]> = Field::at(0x1C);
const CENTRE: u8 = 0x80;

/// The processed pad that the player obeys.
const PAD_0: Symbol = Symbol::FirstPad;
const HELD: Field<u64> = Field::at(0);
const NEWLY_PRESSED: Field<u64> = Field::at(8);
/// Of a processed pad, all but the buttons and sticks.
const PAD_TAIL: Field<[u8; 0x28]> = Field::at(0x40);
const ACTORS_PAD: Field<Ptr> = Field::at(0xDB8);

pointer_type! {
    /// The raw pads, which the game reads once `InputCollect` has returned.
    Input
}

impl Input {
    pub(crate) fn buttons(self, memory: Memory) -> u16 {
        memory.get(self.0, BUTTONS)
    }

    pub(crate) fn hide(self, memory: Memory, buttons: u16) {
        let held = self.buttons(memory);
        if held & buttons != 0 {
            memory.set(self.0, BUTTONS, held & !buttons);
        }
    }

    pub(crate) fn press(self, memory: Memory, buttons: u16) {
        memory.update(self.0, BUTTONS, |held| held | buttons);
    }

    pub(crate) fn centre_stick(self, memory: Memory) {
        memory.set(self.0, LEFT_STICK, [CENTRE; 2]);
    }
}

/// Those that are held, and those that have just been pressed, as scripts test them: by the number of a bit.
pub(crate) fn processed_buttons(memory: Memory) -> (u64, u64) {
    let pad = memory.find(PAD_0);
    (memory.get(pad, HELD), memory.get(pad, NEWLY_PRESSED))
}

/// Gives a player-class actor a pad on which nothing is ever pressed.
pub(crate) fn unplug(memory: Memory, actor: Actor, slot: CloneSlot) {
    let pad = slot.part(memory, own::PAD);
    memory.set(pad, PAD_TAIL, memory.get(memory.find(PAD_0), PAD_TAIL));
    memory.set(actor.0, ACTORS_PAD, pad);
}

pub(crate) fn plug_in(memory: Memory, actor: Actor) {
    memory.set(actor.0, ACTORS_PAD, memory.find(PAD_0));
}

pub(crate) fn is_plugged_in(memory: Memory, actor: Actor) -> bool {
    memory.get(actor.0, ACTORS_PAD) == memory.find(PAD_0)
}
