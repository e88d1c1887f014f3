//! Whether this is the game that the facts describe. It only reads.

use std::fmt;

use crate::game::build::{self, Addresses, FunctionEntry, Header, MODULE_NAME, OTHER_BUILDS};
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
    header: Header,
    /// `None` if it is unknown.
    name: Option<&'static str>,
    addresses: Option<&'static Addresses>,
}

impl Build {
    /// The names of those that have a data file, for a sentence.
    pub fn supported() -> String {
        Vec::from_iter(Addresses::all().iter().map(|build| build.name.as_str())).join(" and ")
    }

    /// The name of the one that [`Function::rva`] is for.
    pub fn published() -> &'static str {
        &Addresses::published().name
    }

    pub fn of(machine: &dyn Machine) -> Self {
        let memory = Memory::new(machine, Addresses::published(), Ptr::NULL);
        let header = Header::read(memory);
        let addresses = Addresses::with_header(header);
        let fits =
            |&(_, rva, byte): &(_, u64, u8)| rva < header.image_size.into() && build::byte_at(memory, rva) == byte;
        let other = || OTHER_BUILDS.into_iter().find(fits).map(|(name, ..)| name);
        Self { header, name: addresses.map(|build| build.name.as_str()).or_else(other), addresses }
    }

    /// `None` if it is unknown.
    pub fn name(self) -> Option<&'static str> {
        self.name
    }

    pub fn is_supported(self) -> bool {
        self.addresses.is_some()
    }
}

impl fmt::Display for Build {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let Header { timestamp, image_size } = self.header;
        write!(f, "{} (timestamp {timestamp:#x}, size {image_size:#x})", self.name.unwrap_or("an unknown build"))
    }
}

/// Why a feature cannot be built.
#[derive(Clone, Copy, Debug, PartialEq, thiserror::Error)]
pub(crate) enum Unverified {
    #[error(
        "The game's code at {1:#x} ({0:?}) is not as published. Another mod may have changed it: try without the others."
    )]
    Changed(Function, u32),
    #[error("It calls code with no published first bytes, and the executable's hash is not the known one.")]
    UnknownHash,
    #[error("Nobody has found {0:?} and its first bytes in this build of the game.")]
    Unlisted(Function),
}

/// What is known of the game's code. The default has all of it as published.
#[derive(Clone, Debug)]
pub(crate) struct Code {
    pub(crate) addresses: &'static Addresses,
    changed: Vec<Function>,
    has_unknown_hash: bool,
}

impl Default for Code {
    fn default() -> Self {
        Self { addresses: Addresses::published(), changed: Vec::new(), has_unknown_hash: false }
    }
}

impl PartialEq for Code {
    fn eq(&self, other: &Self) -> bool {
        self.addresses.name == other.addresses.name
            && self.changed == other.changed
            && self.has_unknown_hash == other.has_unknown_hash
    }
}

impl Code {
    pub(crate) fn verified(&self, function: Function) -> Result<Verified, Unverified> {
        let entry = self.addresses.function(function).ok_or(Unverified::Unlisted(function))?;
        if entry.starts.is_empty() {
            self.require_known_hash()?;
        }
        if self.changed.contains(&function) {
            return Err(Unverified::Changed(function, entry.at));
        }
        Ok(Verified { rva: entry.at, function: Some(function) })
    }

    /// A function with no known first bytes is never hooked.
    pub(crate) fn hookable(&self, function: Function) -> Result<Verified, Unverified> {
        if self.addresses.function(function).is_none_or(|entry| entry.starts.is_empty()) {
            return Err(Unverified::Unlisted(function));
        }
        self.verified(function)
    }

    pub(crate) fn require_known_hash(&self) -> Result<(), Unverified> {
        if self.has_unknown_hash { Err(Unverified::UnknownHash) } else { Ok(()) }
    }
}

/// Call it once, before any hook is in place: a hook changes the bytes.
pub fn verify(machine: &dyn Machine, program: Program) -> Capabilities {
    let mut capabilities = Capabilities::default();
    let addresses = match addresses_for(machine, program.file_name) {
        Ok(addresses) => addresses,
        Err(found) => {
            capabilities.code = Code { changed: Function::ALL.into(), has_unknown_hash: true, ..Code::default() };
            capabilities.altered = Some(Capability::Base);
            let reason =
                format!("This is {found}, and kh2coop supports only Kingdom Hearts II {}.", Build::supported());
            capabilities.turn_off(Capability::Base, &reason);
            return capabilities;
        }
    };
    let memory = Memory::new(machine, addresses, Ptr::NULL);
    let is_trusted = program.trusted_sha256.is_some_and(|hash| hash.trim().eq_ignore_ascii_case(program.sha256));
    if is_trusted {
        tracing::info!("the settings vouch for this executable's hash");
    }
    capabilities.code = Code {
        addresses,
        changed: Function::ALL.iter().copied().filter(|&function| is_changed(memory, function)).collect(),
        has_unknown_hash: !is_trusted && program.sha256 != addresses.sha256,
    };
    // A capability is on if its features can be built.
    features::build(&mut capabilities);
    capabilities
}

/// What the program is, if it is not the game that we support.
#[derive(thiserror::Error, Debug)]
enum Unsupported {
    #[error("another program, {}", coop_client::plain(.0))]
    Program(String),
    #[error("{0}")]
    Build(Build),
}

fn addresses_for(machine: &dyn Machine, file_name: &str) -> Result<&'static Addresses, Unsupported> {
    if !file_name.eq_ignore_ascii_case(MODULE_NAME) {
        return Err(Unsupported::Program(file_name.into()));
    }
    let build = Build::of(machine);
    build.addresses.ok_or(Unsupported::Build(build))
}

fn is_changed(memory: Memory, function: Function) -> bool {
    let Some(FunctionEntry { at, starts: expected }) = memory.addresses.function(function) else {
        return false;
    };
    let places = (u64::from(*at)..).take(expected.split_whitespace().count());
    let found = Vec::from_iter(places.map(|at| format!("{:02X}", build::byte_at(memory, at))));
    let is_same = expected.split_whitespace().zip(&found).all(|(wanted, found)| wanted == "??" || wanted == found);
    if !is_same {
        tracing::info!("{function:?} at {at:#x} starts with {} instead of {expected}", found.join(" "));
    }
    !is_same
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn what_a_builds_file_leaves_out_is_not_hooked_and_the_rest_is_hooked_where_the_file_says() {
        let text = include_str!("../builds/steam-global-1.0.0.10.toml")
            .replace("\nGaugeUpdate =", "\n# GaugeUpdate =")
            .replace("ActorUpdate = { at = 0x3BFD30", "ActorUpdate = { at = 0x1234");
        let addresses = Box::leak(Box::new(toml_edit::de::from_str(&text).unwrap()));
        let mut capabilities = Capabilities::default();
        capabilities.code = Code { addresses, ..Code::default() };
        let features = features::build(&mut capabilities);

        let off = Vec::from_iter(Capability::ALL.into_iter().filter(|&it| !capabilities.has(it)));
        assert_eq!(off, [Capability::Gauges]);
        let hooked_at = |wanted| features.hooks().iter().find(|hook| hook.1 == wanted).map(|hook| hook.2.rva());
        assert_eq!([Function::GaugeUpdate, Function::ActorUpdate].map(hooked_at), [None, Some(0x1234)]);
    }
}
