//! Calls from one of the game's functions to another, which go through the machine so that a plugin can hook them.

use std::cell::Cell;
use std::fmt::Arguments;

use crate::{Call, Game, IMAGE_SIZE, Trap, functions};

/// A running hash of the function bodies that have been entered.
#[derive(Default)]
pub(crate) struct CallLog {
    hash: Cell<u64>,
}

impl CallLog {
    pub(crate) fn hash(&self) -> u64 {
        self.hash.get()
    }

    /// Pointers into the image count as RVAs, so that where it was loaded matters little.
    pub(crate) fn record(&self, base: u64, rva: u32, call: &Call) {
        self.mix(rva.into());
        for (position, kind) in functions::signature(rva).bytes().enumerate() {
            let value = call.int[position];
            let in_image = value.wrapping_sub(base) < IMAGE_SIZE.into();
            match kind {
                b'p' if in_image => self.mix(value - base),
                b'p' => self.mix(value),
                b'i' => self.mix(u64::from(value as u32)),
                b'b' => self.mix(u64::from(value as u8)),
                _ => self.mix(call.float[position].to_bits().into()),
            }
        }
    }

    fn mix(&self, value: u64) {
        const ODD_MULTIPLIER: u64 = 0x9E37_79B9_7F4A_7C15;
        let mixed = (self.hash.get().rotate_left(23) ^ value).wrapping_mul(ODD_MULTIPLIER);
        self.hash.set(mixed.wrapping_add(1));
    }
}

impl Game {
    pub(crate) fn call(&self, rva: u32, arguments: &[u64]) -> u64 {
        self.call_from(0, rva, arguments)
    }

    pub(crate) fn call_from(&self, from: u32, rva: u32, arguments: &[u64]) -> u64 {
        self.machine.enter(self, rva, Call { from, ..Call::with(arguments) })
    }

    /// Calls a function that a table names, which may be the game's own or a plugin's.
    pub(crate) fn call_address(&self, address: u64, arguments: &[u64]) -> u64 {
        match address.checked_sub(self.base).filter(|&rva| rva < IMAGE_SIZE.into()) {
            Some(rva) => self.call(rva as u32, arguments),
            None => self.machine.enter_plugin(self, address, Call::with(arguments)),
        }
    }

    /// Calls a function whose second argument is a float.
    pub(crate) fn call_with_float(&self, rva: u32, first: u64, second: f32) {
        let mut call = Call::with(&[first]);
        call.float[1] = second;
        self.machine.enter(self, rva, call);
    }

    /// Calls a function that answers in AL alone.
    pub(crate) fn ask(&self, rva: u32, arguments: &[u64]) -> bool {
        self.call(rva, arguments) as u8 != 0
    }

    pub(crate) fn trap(&self, trap: Trap, detail: Arguments) -> ! {
        self.machine.trap(trap, &detail.to_string())
    }
}
