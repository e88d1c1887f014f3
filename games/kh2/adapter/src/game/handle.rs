//! Typed handles to the game's functions. One exists only for a function that has been verified.

use super::actor::Actor;
use super::memory::{Handle, Memory, Ptr};
use crate::{Call, Function, Verified, part};

/// What the handles in [`super::functions`] have in common.
pub(crate) trait FunctionHandle: Copy + Send + Sync + 'static {
    const FUNCTION: Function;
    /// Those that are published, in order.
    type Arguments;

    fn new(proof: Verified) -> Self;
    fn arguments(call: &Call) -> Self::Arguments;
}

/// A value as it is in an integer register.
pub(crate) trait Register {
    fn from_register(register: u64) -> Self;
    fn into_register(self) -> u64;
}

/// A value at one position of a call.
pub(crate) trait Argument {
    fn read(call: &Call, position: usize) -> Self;
    fn write(self, call: &mut Call, position: usize);
}

impl<T: Register> Argument for T {
    fn read(call: &Call, position: usize) -> Self {
        Self::from_register(call.int[position])
    }

    fn write(self, call: &mut Call, position: usize) {
        call.int[position] = self.into_register();
    }
}

/// Only among the first four arguments.
impl Argument for f32 {
    fn read(call: &Call, position: usize) -> Self {
        call.float[position]
    }

    fn write(self, call: &mut Call, position: usize) {
        call.float[position] = self;
    }
}

macro_rules! registers {
    ($($type:ty: $from:expr, $into:expr;)*) => {$(
        impl Register for $type {
            fn from_register(register: u64) -> Self {
                $from(register)
            }

            fn into_register(self) -> u64 {
                $into(self)
            }
        }
    )*};
}

// The upper bits of a register that holds a smaller value are junk.
registers! {
    (): |_| (), |()| 0;
    bool: |register| register as u8 != 0, u64::from;
    u32: |register| register as u32, u64::from;
    i32: |register| register as i32, |value| u64::from(value as u32);
    u64: u64::from, u64::from;
    Handle: |register| Handle(register as u32), |handle: Handle| u64::from(handle.0);
    Ptr: Ptr::vouched, Ptr::address;
    Actor: Actor::at, Actor::address;
}

/// Declares a type for a pointer to one kind of the game's things, which can be an argument or a result.
macro_rules! pointer_type {
    ($(#[$doc:meta])* $name:ident) => {
        $(#[$doc])*
        #[derive(Clone, Copy, Debug, PartialEq, Eq)]
        pub(crate) struct $name(pub(in crate::game) $crate::game::memory::Ptr);

        impl $crate::game::handle::Register for $name {
            fn from_register(register: u64) -> Self {
                Self($crate::game::memory::Ptr::vouched(register))
            }

            fn into_register(self) -> u64 {
                self.0.address()
            }
        }
    };
}
pub(super) use pointer_type;

/// Every call into the game goes through here.
pub(crate) fn enter(memory: Memory, function: Verified, call: Call) -> u64 {
    part::assert_none_is_held();
    memory.machine.call(function, call)
}
