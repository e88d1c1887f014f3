//! The one command menu, which every player-class actor obeys.

use super::build::Symbol;
use super::handle::pointer_type;
use super::memory::{Field, Global, Memory};

const MENU: Symbol = Symbol::CommandMenu;
const PENDING: Global<u16> = Global::within(MENU, 0x8);
const PENDING_FLAGS: Global<u8> = Global::within(MENU, 0xC);
const PENDING_TARGET: Global<[u32; 4]> = Global::within(MENU, 0x10);
const STICK: Global<[f32; 4]> = Global::within(MENU, 0xB50);
/// Of the pending command's flags, an idle menu keeps these.
const IDLE_FLAGS: u8 = 0xE0;

const ID: Field<u16> = Field::at(0);
const TYPE: Field<u16> = Field::at(2);

/// The state of a command that is greyed out.
pub(crate) const UNAVAILABLE: u64 = 5;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum CommandType {
    Spell,
    Drive,
    Summon,
    PartySwap,
    Limit,
    Other,
}

pointer_type!(Command);

impl Command {
    pub(crate) fn id(self, memory: Memory) -> u32 {
        memory.get(self.0, ID).into()
    }

    pub(crate) fn command_type(self, memory: Memory) -> CommandType {
        match memory.get(self.0, TYPE) {
            2 => CommandType::Spell,
            4 => CommandType::Drive,
            0x48 => CommandType::Summon,
            0x49 => CommandType::PartySwap,
            0x51 | 0x2C3 => CommandType::Limit,
            _ => CommandType::Other,
        }
    }
}

/// What an actor reads of the menu when it moves.
#[derive(Clone, Copy)]
struct Wishes {
    pending: u16,
    flags: u8,
    target: [u32; 4],
    stick: [f32; 4],
}

impl Wishes {
    fn read(memory: Memory) -> Self {
        Self {
            pending: memory.global(PENDING),
            flags: memory.global(PENDING_FLAGS),
            target: memory.global(PENDING_TARGET),
            stick: memory.global(STICK),
        }
    }

    fn write(self, memory: Memory) {
        memory.set_global(PENDING, self.pending);
        memory.set_global(PENDING_FLAGS, self.flags);
        memory.set_global(PENDING_TARGET, self.target);
        memory.set_global(STICK, self.stick);
    }
}

/// Runs `work` while the menu has no command and no stick.
pub(crate) fn with_idle_menu<T>(memory: Memory, work: impl FnOnce() -> T) -> T {
    let real = Wishes::read(memory);
    Wishes { pending: 0, flags: real.flags & IDLE_FLAGS, target: [0, 0, 0, u32::MAX], stick: [0.0; 4] }.write(memory);
    let result = work();
    real.write(memory);
    result
}

/// Whether the menu has a tilt of the stick to pass on.
pub(crate) fn has_stick(memory: Memory) -> bool {
    memory.global(STICK)[..3].iter().any(|&axis| axis != 0.0)
}
