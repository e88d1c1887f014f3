//! A room's file, as far as its battle programs and the names of its spawn entries.

use std::collections::{BTreeMap, BTreeSet};

const MAGIC: &[u8] = b"BAR\x01";
const ROW_BYTES: usize = 16;
const SPAWN_ENTRY: u16 = 12;
const SCRIPT_ENTRY: u16 = 13;
const LAST_PROGRAM: u16 = 0xFFFF;
const SPAWN_COMMAND: u16 = 0;

/// One entry of a BAR archive.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Entry<'a> {
    pub kind: u16,
    pub name: String,
    pub data: &'a [u8],
}

/// The entries of a BAR archive, or `None` if it is none or is cut off.
pub fn entries(bar: &[u8]) -> Option<Vec<Entry<'_>>> {
    let count = word(bar.strip_prefix(MAGIC)?, 0)? as usize;
    let rows = bar.get(ROW_BYTES..)?.get(..count.checked_mul(ROW_BYTES)?)?;
    let entry = |row: &[u8]| {
        let offset = word(row, 8)?;
        let size = word(row, 12)? as usize;
        let data = if offset == u32::MAX { &[] } else { bar.get(offset as usize..)?.get(..size)? };
        Some(Entry { kind: half(row, 0)?, name: name(&row[4..8]), data })
    };
    rows.chunks(ROW_BYTES).map(entry).collect()
}

/// An area script's programs in their order, each with its number and the entries that it spawns.
pub fn programs(mut script: &[u8]) -> Option<Vec<(u16, Vec<String>)>> {
    let mut programs = Vec::new();
    while !script.is_empty() && half(script, 0)? != LAST_PROGRAM {
        let (program, rest) = script.split_at_checked(half(script, 2)?.into())?;
        let mut commands = program.get(4..)?;
        let mut spawns = Vec::new();
        while !commands.is_empty() {
            let (command, rest) = commands.split_at_checked(4 + 4 * usize::from(half(commands, 2)?))?;
            if half(command, 0)? == SPAWN_COMMAND {
                spawns.push(name(command.get(4..8)?));
            }
            commands = rest;
        }
        programs.push((half(program, 0)?, spawns));
        script = rest;
    }
    Some(programs)
}

#[derive(Debug, Default)]
pub(crate) struct Room {
    pub(crate) battle_programs: BTreeMap<u16, Vec<String>>,
    /// Those that hold something.
    pub(crate) spawn_entries: BTreeSet<String>,
}

impl Room {
    pub(crate) fn parse(bytes: &[u8]) -> Option<Self> {
        let mut room = Self::default();
        for entry in entries(bytes)? {
            match entry.kind {
                SCRIPT_ENTRY if entry.name == "btl" => room.battle_programs.extend(programs(entry.data)?),
                SPAWN_ENTRY if !entry.data.is_empty() => drop(room.spawn_entries.insert(entry.name)),
                _ => {}
            }
        }
        Some(room)
    }
}

fn half(bytes: &[u8], at: usize) -> Option<u16> {
    Some(u16::from_le_bytes(*bytes.get(at..)?.first_chunk()?))
}

fn word(bytes: &[u8], at: usize) -> Option<u32> {
    Some(u32::from_le_bytes(*bytes.get(at..)?.first_chunk()?))
}

fn name(bytes: &[u8]) -> String {
    String::from_utf8_lossy(bytes).trim_end_matches('\0').into()
}

#[cfg(test)]
mod tests {
    use proptest::prelude::*;
    use proptest::test_runner::RngSeed;

    use super::*;

    /// An empty spawn entry, a full one, and a battle script whose program 7 sets a level and spawns the latter.
    const ROOM: &[u8] = b"BAR\x01\x03\0\0\0\0\0\0\0\0\0\0\0\
        \x0C\0\0\0m_00\xFF\xFF\xFF\xFF\0\0\0\0\x0C\0\0\0b_01\x40\0\0\0\x04\0\0\0\x0D\0\0\0btl\0\x44\0\0\0\x18\0\0\0\
        \x02\0\0\0\x07\0\x14\0\x1E\0\x01\0\x0A\0\0\0\0\0\x01\0b_01\xFF\xFF\0\0";

    #[test]
    fn programs_and_entries_are_found() {
        let room = Room::parse(ROOM).unwrap();
        assert_eq!(room.battle_programs, [(7, vec!["b_01".into()])].into());
        assert_eq!(room.spawn_entries, ["b_01".into()].into());
    }

    proptest! {
        #![proptest_config(ProptestConfig { rng_seed: RngSeed::Fixed(1), failure_persistence: None, ..ProptestConfig::default() })]

        #[test]
        fn a_cut_is_refused_and_no_change_panics(at in 0..ROOM.len(), byte: u8) {
            prop_assert!(Room::parse(&ROOM[..at]).is_none());
            let mut changed = ROOM.to_vec();
            changed[at] = byte;
            Room::parse(&changed);
        }
    }
}
