//! Steam's stats interface, which unlocks achievements.

use std::ffi::CStr;

use super::build::Symbol;
use super::memory::{Field, Global, Memory, Ptr};
use crate::{Address, MachineError};

/// The import of `SteamInternal_FindOrCreateUserInterface`.
const FINDER: Global<u64> = Global::at(Symbol::SteamImport);
const STATS_VERSION: &CStr = c"STEAMUSERSTATS_INTERFACE_VERSION012";
const METHODS: Field<u64> = Field::at(0);
/// The two that set a stat, the one that unlocks, and the one that shows progress.
const WRITERS: [u64; 4] = [0x18, 0x20, 0x38, 0x68];

pub(crate) fn import(memory: Memory) -> u64 {
    memory.global(FINDER)
}

/// The address of the stats interface's method table.
pub(crate) fn stats_methods(memory: Memory) -> Result<u64, MachineError> {
    let stats = memory.machine.steam_interface(import(memory), STATS_VERSION)?;
    match memory.get(Ptr::vouched(stats), METHODS) {
        0 => Err(MachineError::new("Steam gave no stats interface.")),
        methods => Ok(methods),
    }
}

/// The game may have fetched the interface long before, so it is the interface's own method table that is changed.
pub(crate) fn mute_stats(memory: Memory) -> Result<(), MachineError> {
    let methods = stats_methods(memory)?;
    for offset in WRITERS {
        memory.machine.mute(Address(methods + offset))?;
    }
    Ok(())
}
