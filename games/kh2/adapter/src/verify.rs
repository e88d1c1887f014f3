//! Whether this is the game that the facts describe. It only reads.

use std::collections::BTreeMap;
use std::fmt;

use crate::game::memory::{Field, Memory, Ptr};
use crate::game::table::{BUILD_NAME, IMAGE_SIZE, MODULE_NAME, OTHER_BUILDS, SHA256, TIMESTAMP};
use crate::{Capabilities, Capability, Function, Machine};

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
        let header = memory.image.plus(memory.global(Field::<u32>::at(0x3C)).into());
        let timestamp = memory.get(header, Field::<u32>::at(8));
        let size = memory.get(header, Field::<u32>::at(0x50));
        let fits = |&(_, rva, byte): &(_, u64, u8)| rva < size.into() && memory.global(Field::<u8>::at(rva)) == byte;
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

/// Call it once, before any hook is in place: a hook changes the bytes.
pub fn verify(machine: &dyn Machine, program: Program) -> Capabilities {
    let memory = Memory::new(machine, Ptr::NULL);
    let mut capabilities = Capabilities::default();
    if let Some(found) = other_program(memory, program.file_name) {
        capabilities.altered = Some(Capability::Base);
        capabilities.unverified = Function::ALL.into();
        capabilities.turn_off(
            Capability::Base,
            &format!("This is {found}, and kh2coop supports only Kingdom Hearts II {BUILD_NAME}."),
        );
        return capabilities;
    }
    let trusted = program.trusted_sha256.is_some_and(|hash| hash.trim().eq_ignore_ascii_case(program.sha256));
    if trusted {
        tracing::info!("the settings vouch for this executable's hash");
    }
    let faults: BTreeMap<_, _> = Function::ALL
        .iter()
        .filter_map(|&it| Some((it, fault(memory, it, trusted || program.sha256 == SHA256)?)))
        .collect();
    capabilities.unverified = faults.keys().copied().collect();
    for capability in Capability::ALL {
        for (function, fault) in
            capability.hooks().iter().chain(capability.calls()).filter_map(|it| faults.get_key_value(it))
        {
            capabilities.altered = capabilities.altered.or((!function.first_bytes().is_empty()).then_some(capability));
            capabilities.turn_off(capability, fault);
        }
    }
    capabilities
}

fn other_program(memory: Memory, file_name: &str) -> Option<String> {
    if !file_name.eq_ignore_ascii_case(MODULE_NAME) {
        return Some(format!("another program, {}", coop_client::plain(file_name)));
    }
    Some(Build::of(memory.machine)).filter(|build| !build.is_supported()).map(|build| build.to_string())
}

fn fault(memory: Memory, function: Function, hash_is_known: bool) -> Option<String> {
    let rva = function.rva();
    let expected = function.first_bytes();
    if expected.is_empty() {
        return (!hash_is_known).then(|| {
            format!("{function:?} has no published first bytes, and the executable's hash is not the known one.")
        });
    }
    let found: Vec<_> = (u64::from(rva)..)
        .zip(expected.split(' '))
        .map(|(at, _)| format!("{:02X}", memory.global(Field::<u8>::at(at))))
        .collect();
    let same = expected.split(' ').zip(&found).all(|(wanted, found)| wanted == "??" || wanted == found);
    (!same).then(|| {
        tracing::info!("{function:?} at {rva:#x} starts with {} instead of {expected}", found.join(" "));
        format!("The game's code at {rva:#x} ({function:?}) is not as published. Another mod may have changed it: try without the others.")
    })
}
