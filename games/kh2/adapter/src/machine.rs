//! All that the adapter can do to the game.

use std::ffi::CStr;

use crate::Function;

/// The arguments of one call in the Windows x64 convention, by position: the nth is in `int[n]` or in `float[n]`.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct Call {
    /// Those that the function does not take are junk, and are passed on with the rest.
    pub int: [u64; 8],
    pub float: [f32; 4],
    /// For a hook, the address to which the call returns.
    pub return_address: u64,
}

/// An address that the adapter has checked: in the game's image, in its own block, or just handed over by the game.
#[derive(Clone, Copy, Debug)]
pub struct Address(pub(crate) u64);

impl Address {
    pub fn get(self) -> u64 {
        self.0
    }
}

/// A function that the adapter has found to be as published.
#[derive(Clone, Copy, Debug)]
pub struct Verified {
    pub(crate) rva: u32,
    pub(crate) function: Option<Function>,
}

impl Verified {
    /// One that the game's own tables lead to.
    pub(crate) fn unlisted(rva: u64) -> Self {
        Self { rva: rva as u32, function: None }
    }

    /// Which it is. Every function that is hooked is one.
    pub fn function(self) -> Option<Function> {
        self.function
    }

    /// Where it is in the game's image.
    pub fn rva(self) -> u32 {
        self.rva
    }
}

/// The system's own words for what it could not do.
#[derive(Debug, thiserror::Error)]
#[error("{0}")]
pub struct MachineError(String);

impl MachineError {
    pub fn new(cause: impl ToString) -> Self {
        Self(cause.to_string())
    }
}

/// The game's process. No method may fault, whatever the address.
///
/// Only the adapter can make an [`Address`] or a [`Verified`], so no other code can reach the game through this.
pub trait Machine {
    /// The address of the game's image.
    fn base(&self) -> u64;
    /// False if any of it cannot be read.
    fn read(&self, address: Address, bytes: &mut [u8]) -> bool;
    /// False if any of it cannot be written.
    fn write(&self, address: Address, bytes: &[u8]) -> bool;
    /// A zeroed block of our own, aligned to 16 bytes and never freed.
    fn allocate(&self, length: usize) -> u64;
    /// Sends the game's calls of `function` to [`crate::Kh2::on_hook`] from now on.
    fn hook(&self, function: Verified) -> Result<(), MachineError>;
    /// The address of a function that passes its calls to [`crate::Kh2::on_script_call`], with `key`.
    fn script_callback(&self, key: u16) -> Result<u64, MachineError>;
    /// Runs the game's own `function`, past our hook if it has one.
    fn call(&self, function: Verified, call: Call) -> u64;
    /// Steam's interface of this `version` for the current user. `finder` is what the game's import of
    /// `SteamInternal_FindOrCreateUserInterface` holds, and is called only if it is that function.
    fn steam_interface(&self, finder: u64, version: &CStr) -> Result<u64, MachineError>;
    /// Points the entry of a method table at `slot` to a function that does nothing and answers yes.
    fn mute(&self, slot: Address) -> Result<(), MachineError>;
}
