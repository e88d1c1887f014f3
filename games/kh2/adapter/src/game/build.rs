//! The builds of the game that are supported. Each has a data file in `builds/`, with all of its addresses.

use std::collections::BTreeMap;
use std::ops::Range;
use std::sync::LazyLock;

use serde::Deserialize;
use strum::{EnumCount, VariantArray};

use super::memory::{Field, Memory};
use crate::Function;

pub const MODULE_NAME: &str = "KINGDOM HEARTS II FINAL MIX.exe";

/// The first is the one that the published facts describe.
const FILES: &[&str] = &[include_str!("../../builds/steam-global-1.0.0.10.toml")];

/// Builds with no data file, in the order in which to test for them: a name, an address and the byte there.
pub(crate) const OTHER_BUILDS: [(&str, u64, u8); 5] = [
    ("Epic 1.0.0.9", 0x56_6A8E, 0xFF),
    ("Steam Global 1.0.0.9", 0x56_668E, 0xFF),
    ("Steam JP 1.0.0.9", 0x56_640E, 0xFF),
    ("Epic 1.0.0.10", 0x66_0E44, 0x6A),
    ("another Steam 1.0.0.10, such as the Japanese one", 0x66_0EF4, 0x6A),
];

const PE_HEADER: Field<u32> = Field::at(0x3C);
const PE_TIMESTAMP: Field<u32> = Field::at(8);
const PE_IMAGE_SIZE: Field<u32> = Field::at(0x50);

/// One of the game's globals. The module that reads it says what it holds.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Deserialize, EnumCount, VariantArray)]
pub(crate) enum Symbol {
    BattleFlags,
    BattleState,
    CommandMenu,
    CurrentLimit,
    CutsceneFrame,
    CutsceneName,
    CutsceneSkipped,
    CutsceneState,
    EffectPool,
    EventContext,
    FirstActor,
    FirstAttack,
    FirstCast,
    FirstFile,
    FirstPad,
    FirstVacuum,
    FreeStatusRecords,
    FriendActors,
    FrozenGroups,
    GameOver,
    GroupCount,
    GroupTable,
    HandleRegions,
    HudActors,
    InField,
    InfoBar,
    ItemTable,
    LoadTask,
    Location,
    MemberObjects,
    Mission,
    MissionTimer,
    ObjectTables,
    OpenMenu,
    Player,
    ReadUnderWay,
    RoomReady,
    RunningThread,
    SaveContainer,
    SaveSlotSize,
    SaveSlots,
    ScriptBanks,
    SharedEffects,
    SoftReset,
    SpellSlots,
    StatusPool,
    SteamImport,
    SummonState,
    TitleMenu,
    TreasureTable,
    WorkingSave,
}

/// Code of the game's that is known by where its call returns to.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Deserialize, VariantArray)]
pub(crate) enum Caller {
    /// Of `RoomReady`.
    LoadTask,
    /// Of `RequestRoom`.
    Door,
    /// Of `RequestRoom`, at Game Over.
    Continue,
    /// Of `RoomSignal`: a choice in a dialogue, and Talk and Examine.
    Conversation,
    /// Of `RunCallback`, for a hit.
    Damage,
}

#[derive(Debug, PartialEq, Deserialize)]
#[serde(deny_unknown_fields)]
pub(crate) struct FunctionEntry {
    pub(crate) at: u32,
    /// In hexadecimal, with `??` for any byte. Empty if none are known.
    #[serde(default)]
    pub(crate) starts: String,
}

/// A build's data file.
#[derive(Debug, PartialEq, Deserialize)]
#[serde(deny_unknown_fields)]
pub(crate) struct Addresses {
    pub(crate) name: String,
    timestamp: u32,
    pub(super) image_size: u32,
    pub(crate) sha256: String,
    pub(super) code: Range<u64>,
    pub(super) data: Range<u64>,
    pub(super) gauge_code: Vec<Range<u64>>,
    #[serde(deserialize_with = "every_caller")]
    callers: Vec<Vec<u64>>,
    #[serde(deserialize_with = "every_symbol")]
    globals: Vec<u64>,
    /// One that is left out is never hooked or called.
    functions: BTreeMap<Function, FunctionEntry>,
}

impl Addresses {
    pub(crate) fn all() -> &'static [Self] {
        static ALL: LazyLock<Vec<Addresses>> = LazyLock::new(|| {
            FILES.iter().map(|text| toml_edit::de::from_str(text).expect("a test reads each")).collect()
        });
        &ALL
    }

    pub(crate) fn published() -> &'static Self {
        &Self::all()[0]
    }

    pub(crate) fn with_header(header: Header) -> Option<&'static Self> {
        Self::all().iter().find(|build| build.timestamp == header.timestamp && build.image_size == header.image_size)
    }

    pub(crate) fn function(&self, function: Function) -> Option<&FunctionEntry> {
        self.functions.get(&function)
    }

    pub(super) fn global(&self, symbol: Symbol) -> u64 {
        self.globals[symbol as usize]
    }

    pub(crate) fn is_caller(&self, caller: Caller, rva: u64) -> bool {
        self.callers[caller as usize].contains(&rva)
    }
}

fn every_caller<'de, D: serde::Deserializer<'de>>(table: D) -> Result<Vec<Vec<u64>>, D::Error> {
    in_order::<Caller, _, _>(table)
}

fn every_symbol<'de, D: serde::Deserializer<'de>>(table: D) -> Result<Vec<u64>, D::Error> {
    in_order::<Symbol, _, _>(table)
}

/// The values of a table that must have every `Key`, so that a key's number finds its own.
fn in_order<'de, Key, Value, D>(table: D) -> Result<Vec<Value>, D::Error>
where
    Key: Deserialize<'de> + Ord + VariantArray + std::fmt::Debug,
    Value: Deserialize<'de>,
    D: serde::Deserializer<'de>,
{
    let table = BTreeMap::<Key, Value>::deserialize(table)?;
    match Key::VARIANTS.iter().find(|key| !table.contains_key(key)) {
        Some(key) => Err(serde::de::Error::custom(format!("{key:?} is missing"))),
        None => Ok(table.into_values().collect()),
    }
}

/// As they are in the build that the published facts describe.
impl Function {
    pub fn at(rva: u32) -> Option<Self> {
        static BY_ADDRESS: LazyLock<BTreeMap<u32, Function>> =
            LazyLock::new(|| Function::ALL.iter().map(|&function| (function.rva(), function)).collect());
        BY_ADDRESS.get(&rva).copied()
    }

    pub fn rva(self) -> u32 {
        Addresses::published().functions[&self].at
    }

    /// In hexadecimal, with `??` for any byte. Empty if none are published.
    pub fn first_bytes(self) -> &'static str {
        &Addresses::published().functions[&self].starts
    }
}

/// What an executable says of itself.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Header {
    pub(crate) timestamp: u32,
    pub(crate) image_size: u32,
}

impl Header {
    pub(crate) fn read(memory: Memory) -> Self {
        let header = memory.image.plus(memory.get(memory.image, PE_HEADER).into());
        Self { timestamp: memory.get(header, PE_TIMESTAMP), image_size: memory.get(header, PE_IMAGE_SIZE) }
    }
}

pub(crate) fn byte_at(memory: Memory, rva: u64) -> u8 {
    memory.get(memory.image, Field::at(rva))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn each_file_has_its_addresses_in_the_right_sections() {
        for build in Addresses::all() {
            let functions = build.functions.values().map(|function| u64::from(function.at));
            assert!(functions.chain(build.callers.concat()).all(|rva| build.code.contains(&rva)), "{}", build.name);
            assert!(build.globals.iter().all(|&rva| (build.code.end..build.data.end).contains(&rva)), "{}", build.name);
        }
        assert_eq!(Addresses::published().functions.len(), Function::ALL.len());
    }

    #[test]
    fn a_file_that_lacks_a_global_is_refused() {
        let text = FILES[0].replace("\nWorkingSave =", "\n# WorkingSave =");
        let error = toml_edit::de::from_str::<Addresses>(&text).unwrap_err();
        assert!(error.to_string().contains("WorkingSave is missing"), "{error}");
    }
}
