//! Whether this is the game that the facts describe. It only reads.

use std::fmt;

use crate::game::build::{self, BUILD_NAME, IMAGE_SIZE, MODULE_NAME, OTHER_BUILDS, SHA256, TIMESTAMP};
use crate::game::memory::{Memory, Ptr};
use crate::{Capabilities, Capability, Function, Machine, Verified, features};

/// The executable that the DLL finds itself in.
#[derive(Clone, Copy, Debug)]
pub struct Program<'a> {
    pub file_name: &'a str,
    /// Of the file on disk, in lower-case hexadecimal.
    pub sha256: &'a str,
    /// One more hash that the settings accept in place of the game's.
    pub trusted_sha256: Option<&'a str>,
}

/// Which build of the game an executable is.
#[derive(Clone, Copy, Debug)]
pub struct Build {
    name: Option<&'static str>,
    timestamp: u32,
    size: u32,
}

impl Build {
    pub const SUPPORTED: &str = BUILD_NAME;

    pub fn of(machine: &dyn Machine) -> Self {
        let memory = Memory::new(machine, Ptr::NULL);
        let (timestamp, size) = build::timestamp_and_size(memory);
        let fits = |&(_, rva, byte): &(_, u64, u8)| rva < size.into() && build::byte_at(memory, rva) == byte;
        let name = match (timestamp, size) {
            (TIMESTAMP, IMAGE_SIZE) => Some(BUILD_NAME),
            _ => OTHER_BUILDS.into_iter().find(fits).map(|(name, ..)| name),
        };
        Self { name, timestamp, size }
    }

    /// `None` if it is unknown.
    pub fn name(self) -> Option<&'static str> {
        self.name
    }

    pub fn is_supported(self) -> bool {
        self.name == Some(BUILD_NAME)
    }
}

impl fmt::Display for Build {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let Self { name, timestamp, size } = self;
        write!(f, "{} (timestamp {timestamp:#x}, size {size:#x})", name.unwrap_or("an unknown build"))
    }
}

/// Why a feature cannot be built.
#[derive(Clone, Copy, Debug, PartialEq, thiserror::Error)]
pub(crate) enum Unverified {
    #[error("The game's code at {rva:#x} ({0:?}) is not as published. Another mod may have changed it: try without the others.", rva = .0.rva())]
    Changed(Function),
    #[error("It calls code with no published first bytes, and the executable's hash is not the known one.")]
    UnknownHash,
}

/// What is known of the game's code. The default has all of it as published.
#[derive(Clone, Debug, Default, PartialEq)]
pub(crate) struct Code {
    changed: Vec<Function>,
    has_unknown_hash: bool,
}

impl Code {
    pub(crate) fn verified(&self, function: Function) -> Result<Verified, Unverified> {
        if function.first_bytes().is_empty() {
            self.require_known_hash()?;
        }
        if self.changed.contains(&function) {
            return Err(Unverified::Changed(function));
        }
        Ok(Verified(function.rva()))
    }

    pub(crate) fn require_known_hash(&self) -> Result<(), Unverified> {
        if self.has_unknown_hash { Err(Unverified::UnknownHash) } else { Ok(()) }
    }
}

/// Call it once, before any hook is in place: a hook changes the bytes.
pub fn verify(machine: &dyn Machine, program: Program) -> Capabilities {
    let memory = Memory::new(machine, Ptr::NULL);
    let mut capabilities = Capabilities::default();
    if let Some(found) = other_program(memory, program.file_name) {
        capabilities.code = Code { changed: Function::ALL.into(), has_unknown_hash: true };
        capabilities.altered = Some(Capability::Base);
        let reason = format!("This is {found}, and kh2coop supports only Kingdom Hearts II {BUILD_NAME}.");
        capabilities.turn_off(Capability::Base, &reason);
        return capabilities;
    }
    let is_trusted = program.trusted_sha256.is_some_and(|hash| hash.trim().eq_ignore_ascii_case(program.sha256));
    if is_trusted {
        tracing::info!("the settings vouch for this executable's hash");
    }
    capabilities.code = Code {
        changed: Function::ALL.iter().copied().filter(|&function| is_changed(memory, function)).collect(),
        has_unknown_hash: !is_trusted && program.sha256 != SHA256,
    };
    // A capability is on if its features can be built.
    features::build(&mut capabilities);
    capabilities
}

fn other_program(memory: Memory, file_name: &str) -> Option<String> {
    if !file_name.eq_ignore_ascii_case(MODULE_NAME) {
        return Some(format!("another program, {}", coop_client::plain(file_name)));
    }
    Some(Build::of(memory.machine)).filter(|build| !build.is_supported()).map(|build| build.to_string())
}

fn is_changed(memory: Memory, function: Function) -> bool {
    let rva = function.rva();
    let expected = function.first_bytes();
    let places = (u64::from(rva)..).take(expected.split_whitespace().count());
    let found = Vec::from_iter(places.map(|at| format!("{:02X}", build::byte_at(memory, at))));
    let is_same = expected.split_whitespace().zip(&found).all(|(wanted, found)| wanted == "??" || wanted == found);
    if !is_same {
        tracing::info!("{function:?} at {rva:#x} starts with {} instead of {expected}", found.join(" "));
    }
    !is_same
}
