//! The points towards which a script pulls every actor.

use super::build::Symbol;
use super::memory::{Field, Global, Handle, Memory, Ptr};

const FIRST: Global<Ptr> = Global::at(Symbol::FirstVacuum);
const NEXT: Field<Handle> = Field::at(0x30);
const MOST: usize = 64;

/// The game ends them all at a change of room, and a script's call on one that has ended writes to freed memory.
pub(crate) fn is_live(memory: Memory, handle: Handle) -> bool {
    let vacuum = memory.decode(handle);
    memory.list(memory.global(FIRST), NEXT).take(MOST).any(|listed| listed == vacuum)
}
