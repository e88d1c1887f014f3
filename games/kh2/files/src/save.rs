//! The PC save container, and the save blocks in it.
//!
//! The container's account stamp identifies the player, and is never read out.

use data_encoding::HEXLOWER;
use serde::Serialize;
use sha2::{Digest, Sha256};

const PNG: &[u8] = b"\x89PNG\r\n\x1a\n";
const CONTAINER_BYTES: usize = 0x6B_ED08;
const CHUNK_NAME: std::ops::Range<usize> = 0x5C..0x60;
const ROWS: usize = 100;
const FIRST_ROW: usize = 0x70;
const ROW_BYTES: usize = 0x158;
const NAME_BYTES: usize = 0x40;
const FIRST_BLOCK: usize = 0x86D0;
/// The first row is masked with a 16-byte key, which shows here, where the row is zero.
const KEY: usize = 0x150;
/// Two digits follow, one less than the slot in the game's menu. Rows and slots are in no order.
const SAVE_NAME: &[u8] = b"BISLPM-66675FM-";

const BLOCK_BYTES: usize = 0x1_0FC0;
const MAGIC: &[u8] = b"KH2J";
const FINAL_MIX: u32 = 0x3A;
const CHECKSUM: usize = 0x8;
const PLACE: usize = 0xC;
const STORY: std::ops::Range<usize> = 0x1C90..0x1EF0;
const MUNNY: usize = 0x2440;
const CHESTS: std::ops::Range<usize> = 0x23AC..0x23E0;
/// From the items to the experience.
const BELONGINGS: std::ops::Range<usize> = 0x3580..0x36E4;
const EXPERIENCE: usize = 0x36E0;
/// The Drive Form and the summon that are in use.
const FORM_AND_SUMMON: std::ops::Range<usize> = 0x3524..0x3526;
const SORA_LEVEL: usize = 0x24F0 + 0xF;

#[derive(Clone, Copy, Debug, PartialEq, Eq, thiserror::Error)]
pub enum SaveError {
    #[error("it is no Kingdom Hearts II save. On Steam that file is called KHIIFM_WW.png")]
    Foreign,
    #[error(
        "it is cut off: it has {found} of its {expected} bytes. Use a backup, or try again when the game has finished saving"
    )]
    CutOff { found: usize, expected: usize },
    #[error("it is from the first release of the game (version {0:#x}), not from Final Mix. Choose a Final Mix save")]
    NotFinalMix(u32),
    #[error(
        "its checksum is wrong, so it is damaged or was edited. Use a backup, or try again when the game has finished saving"
    )]
    Checksum,
}

#[derive(Clone, Debug, PartialEq, Eq, Serialize)]
pub struct Save {
    /// As the game's menu shows it; `None` for a bare block.
    pub slot: Option<u8>,
    pub world: u8,
    pub room: u8,
    pub munny: u32,
    pub level: u8,
    /// Of the story flags. Two finished games differ in them, so players' hashes seldom match.
    pub story_sha256: String,
}

#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct SaveFile {
    /// In the order of their slots.
    pub saves: Vec<Save>,
    /// The slots that could not be read. The others are as good as ever.
    pub damaged: Vec<(u8, SaveError)>,
}

/// The one by which a file is described: the first of those with the highest level.
pub fn best_save(saves: &[Save]) -> Option<&Save> {
    saves.iter().rev().max_by_key(|save| save.level)
}

impl SaveFile {
    /// Takes a container, or one bare block.
    pub fn parse(bytes: &[u8]) -> Result<Self, SaveError> {
        if !bytes.starts_with(PNG) {
            return Ok(Self { saves: vec![Save::parse(bytes, None)?], damaged: Vec::new() });
        }
        if bytes.get(CHUNK_NAME).is_some_and(|name| name != b"sqEX") || bytes.len() > CONTAINER_BYTES {
            return Err(SaveError::Foreign);
        }
        // The collection's other games have containers of other sizes, and name their rows otherwise.
        if bytes.len() < CONTAINER_BYTES {
            let named = (0..ROWS).filter_map(|row| name(bytes, row)).find(|name| name[0] != 0);
            let ours = named.is_none_or(|name| name.starts_with(SAVE_NAME));
            return Err(if ours {
                SaveError::CutOff { found: bytes.len(), expected: CONTAINER_BYTES }
            } else {
                SaveError::Foreign
            });
        }
        let mut file = Self::default();
        for (slot, row) in rows_by_slot(bytes) {
            match Save::parse(&bytes[block_of(row)], Some(slot)) {
                Ok(save) => file.saves.push(save),
                Err(error) => file.damaged.push((slot, error)),
            }
        }
        Ok(file)
    }
}

/// Why no one save can be taken from a file.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
pub enum PickError {
    #[error(transparent)]
    Unreadable(#[from] SaveError),
    #[error("it has no save in it")]
    Empty,
    #[error("it has saves in slots {0:?}. Choose one of those with --slot")]
    Choose(Vec<u8>),
}

/// The whole save block in `slot` of a container. A bare block, or a container's only save, needs no slot.
pub fn block_in(file: &[u8], slot: Option<u8>) -> Result<&[u8], PickError> {
    SaveFile::parse(file)?;
    if !file.starts_with(PNG) {
        return Ok(file);
    }
    let rows = rows_by_slot(file);
    let row = match (&rows[..], rows.iter().find(|&&(it, _)| Some(it) == slot)) {
        ([], _) => return Err(PickError::Empty),
        (_, Some(&(_, row))) => row,
        (&[(_, row)], None) if slot.is_none() => row,
        _ => return Err(PickError::Choose(rows.iter().map(|&(slot, _)| slot).collect())),
    };
    let block = &file[block_of(row)];
    Save::parse(block, None)?;
    Ok(block)
}

/// Puts a whole `block` in the first free slot of a whole `container`, unless one has it already. Returns that slot, or
/// `None` if all are taken. `now` is in seconds since 1970.
///
/// The chunk's CRC is left stale, as another mod's autosaves are reported to leave it.
pub fn add_block(container: &mut [u8], block: &[u8], now: i64) -> Option<u8> {
    let taken = rows_by_slot(container);
    if let Some(&(slot, _)) = taken.iter().find(|&&(_, row)| container[block_of(row)] == *block) {
        return Some(slot);
    }
    let slot = (1..ROWS as u8).find(|&slot| taken.iter().all(|&(other, _)| other != slot))?;
    let row = (1..ROWS).find(|&row| name(container, row).is_some_and(|name| name[0] == 0))?;
    let mut entry = [SAVE_NAME, format!("{:02}", slot - 1).as_bytes()].concat();
    entry.resize(NAME_BYTES, 0);
    // When it was made, when it was changed, and its length.
    entry.extend([now, now].into_iter().flat_map(i64::to_le_bytes).chain((BLOCK_BYTES as u32).to_le_bytes()));
    entry.resize(ROW_BYTES, 0);
    container[FIRST_ROW + row * ROW_BYTES..][..ROW_BYTES].copy_from_slice(&entry);
    container[block_of(row)].copy_from_slice(block);
    Some(slot)
}

/// The parts of a block that change when something is won, and not as time passes.
pub(crate) fn earnings(block: &[u8]) -> Vec<u8> {
    [STORY, CHESTS, MUNNY..MUNNY + 4, BELONGINGS].map(|range| &block[range]).concat()
}

pub(crate) fn has_same_story(block: &[u8], other: &[u8]) -> bool {
    block[STORY] == other[STORY]
}

/// No save point is reached in a form or with a summon, so the game may not load such a save.
pub(crate) fn end_form(block: &mut [u8]) {
    block[FORM_AND_SUMMON].fill(0);
}

/// A new game has none until it is saved.
pub(crate) fn has_place(block: &[u8]) -> bool {
    block[PLACE] != 0
}

/// World, room and entrance.
pub(crate) fn copy_place(from: &[u8], to: &mut [u8]) {
    to[PLACE..][..3].copy_from_slice(&from[PLACE..][..3]);
}

/// Neither falls, as what the munny has bought is not copied.
pub(crate) fn copy_winnings(from: &[u8], to: &mut [u8]) {
    for offset in [MUNNY, EXPERIENCE] {
        let amount = |block: &[u8]| u32::from_le_bytes(*block[offset..].first_chunk().expect("it is a whole save"));
        let most = amount(from).max(amount(to));
        to[offset..][..4].copy_from_slice(&most.to_le_bytes());
    }
}

/// Each slot that is in use, in order, with its row.
fn rows_by_slot(container: &[u8]) -> Vec<(u8, usize)> {
    let mut rows = Vec::from_iter((0..ROWS).filter_map(|row| Some((slot(&name(container, row)?)?, row))));
    rows.sort_unstable();
    rows
}

fn block_of(row: usize) -> std::ops::Range<usize> {
    let start = FIRST_BLOCK + row * BLOCK_BYTES;
    start..start + BLOCK_BYTES
}

/// Whether a container or a bare block is this long.
pub fn is_save_length(length: u64) -> bool {
    [CONTAINER_BYTES as u64, BLOCK_BYTES as u64].contains(&length)
}

/// Whether these are only the first bytes of a save block, or none at all.
pub fn is_cut_off_block(bytes: &[u8]) -> bool {
    bytes.len() < BLOCK_BYTES && bytes.iter().zip(MAGIC).all(|(found, expected)| found == expected)
}

/// The save blocks of a container or of a bare block, whatever their checksums. Any other file has none.
pub fn blocks_mut(file: &mut [u8]) -> impl Iterator<Item = &mut [u8]> {
    let start = if file.len() == CONTAINER_BYTES { FIRST_BLOCK } else { 0 };
    let rows = if is_save_length(file.len() as u64) { ROWS } else { 0 };
    file[start..].chunks_exact_mut(BLOCK_BYTES).take(rows).filter(|block| block.starts_with(MAGIC))
}

/// Whether `container` is whole and has `block` in one of its rows.
pub fn has_block(container: &[u8], block: &[u8]) -> bool {
    container.len() == CONTAINER_BYTES && container[FIRST_BLOCK..].chunks_exact(BLOCK_BYTES).any(|row| row == block)
}

/// The first row is the system's, and is no slot.
pub fn empty_slots(container: &[u8]) -> usize {
    (1..ROWS).filter_map(|row| name(container, row)).filter(|name| name[0] == 0).count()
}

fn name(container: &[u8], row: usize) -> Option<[u8; NAME_BYTES]> {
    let mut name = *container.get(FIRST_ROW + row * ROW_BYTES..)?.first_chunk()?;
    if row == 0 {
        for (byte, key) in name.iter_mut().zip(container.get(KEY..KEY + 16)?.iter().cycle()) {
            *byte ^= key;
        }
    }
    Some(name)
}

/// `None` for a free row, and for the system data.
fn slot(name: &[u8]) -> Option<u8> {
    match *name.strip_prefix(SAVE_NAME)? {
        [tens @ b'0'..=b'9', ones @ b'0'..=b'9', 0, ..] => Some((tens - b'0') * 10 + (ones - b'0') + 1),
        _ => None,
    }
}

impl Save {
    fn parse(block: &[u8], slot: Option<u8>) -> Result<Self, SaveError> {
        let word = |at: usize| block.get(at..).and_then(<[u8]>::first_chunk).copied().map(u32::from_le_bytes);
        match (block.get(..4), word(4)) {
            (Some(b"KH2J"), Some(FINAL_MIX) | None) if block.len() <= BLOCK_BYTES => {}
            (Some(b"KH2J" | b"KH2U" | b"KH2E"), Some(version)) if version != FINAL_MIX => {
                return Err(SaveError::NotFinalMix(version));
            }
            _ => return Err(SaveError::Foreign),
        }
        if block.len() < BLOCK_BYTES {
            return Err(SaveError::CutOff { found: block.len(), expected: BLOCK_BYTES });
        }
        if word(CHECKSUM) != Some(checksum(block[..CHECKSUM].iter().chain(&block[CHECKSUM + 4..]))) {
            return Err(SaveError::Checksum);
        }
        let munny = word(MUNNY).unwrap_or_default();
        let story_sha256 = HEXLOWER.encode(&story_hash(&block[STORY]));
        Ok(Self { slot, world: block[PLACE], room: block[PLACE + 1], munny, level: block[SORA_LEVEL], story_sha256 })
    }
}

/// Of the story flags of a save block.
pub fn story_hash(flags: &[u8]) -> [u8; 32] {
    Sha256::digest(flags).into()
}

/// Gives a whole save block that has been edited its checksum.
pub fn seal(block: &mut [u8]) {
    let sum = checksum(block[..CHECKSUM].iter().chain(&block[CHECKSUM + 4..]));
    block[CHECKSUM..CHECKSUM + 4].copy_from_slice(&sum.to_le_bytes());
}

/// No stock CRC-32 matches: the game makes its table with 255 shifts for each entry, not 8.
fn checksum<'a>(bytes: impl IntoIterator<Item = &'a u8>) -> u32 {
    static TABLE: std::sync::LazyLock<[u32; 256]> = std::sync::LazyLock::new(|| {
        let shift = |value: u32, _| (value << 1) ^ ((value >> 31) * 0x04C1_1DB7);
        std::array::from_fn(|index| (0..255).fold((index as u32) << 24, shift))
    });
    !bytes.into_iter().fold(u32::MAX, |sum, &byte| TABLE[usize::from((sum >> 24) as u8 ^ byte)] ^ (sum << 8))
}

#[cfg(test)]
mod tests {
    use proptest::prelude::*;
    use proptest::test_runner::RngSeed;

    use super::*;

    fn block(level: u8) -> Vec<u8> {
        let mut block = vec![0; 69_568];
        block[..8].copy_from_slice(b"KH2J\x3A\0\0\0");
        block[0xC] = 4;
        block[0xD] = 26;
        block[0x2441] = 1;
        block[0x24FF] = level;
        seal(&mut block);
        block
    }

    fn container(rows: &[(usize, &str, Vec<u8>)]) -> Vec<u8> {
        let mut bytes = vec![0; 7_073_032];
        bytes[..8].copy_from_slice(PNG);
        bytes[0x5C..0x60].copy_from_slice(b"sqEX");
        for (row, name, data) in rows {
            bytes[0x70 + 0x158 * row..][..name.len()].copy_from_slice(name.as_bytes());
            bytes[0x86D0 + 0x1_0FC0 * row..][..data.len()].copy_from_slice(data);
        }
        for (byte, key) in bytes[0x60..0x160].iter_mut().zip((100..116).cycle()) {
            *byte ^= key;
        }
        bytes
    }

    #[test]
    fn the_checksum_has_its_published_value() {
        assert_eq!(checksum(b"123456789"), 0x0AB4_92C3);
    }

    #[test]
    fn a_bare_block_has_no_slot() {
        let save = SaveFile::parse(&block(37)).unwrap().saves.remove(0);
        let story_sha256 = HEXLOWER.encode(&Sha256::digest([0; 0x260]));
        assert_eq!(save, Save { slot: None, world: 4, room: 26, munny: 256, level: 37, story_sha256 });
    }

    #[test]
    fn slots_come_from_names_and_one_damaged_slot_hides_no_other() {
        let mut damaged = block(2);
        damaged[5000] ^= 1;
        let rows = [
            (0, "BISLPM-66675FM-SYS", vec![1; 0x400]),
            (1, "BISLPM-66675FM-98", block(9)),
            (7, "BISLPM-66675FM-04", damaged),
            (99, "BISLPM-66675FM-00", block(1)),
        ];
        let file = SaveFile::parse(&container(&rows)).unwrap();
        assert_eq!(file.saves.iter().map(|it| (it.slot, it.level)).collect::<Vec<_>>(), [(Some(1), 1), (Some(99), 9)]);
        assert_eq!(file.damaged, [(5, SaveError::Checksum)]);
    }

    #[test]
    fn a_block_is_added_once_beside_the_others_and_picked_by_its_slot() {
        let mut file = container(&[(0, "BISLPM-66675FM-SYS", vec![1; 0x400]), (1, "BISLPM-66675FM-01", block(9))]);
        assert_eq!(block_in(&file, None), Ok(&block(9)[..]));
        assert_eq!([5, 5, 6].map(|level| add_block(&mut file, &block(level), 1)), [Some(1), Some(1), Some(3)]);
        assert_eq!(file[0x70 + 0x158 * 2 + 0x50..][..4], 69_568_u32.to_le_bytes());
        assert_eq!([1, 2, 3].map(|slot| block_in(&file, Some(slot)).unwrap()[0x24FF]), [5, 9, 6]);
        for slot in [None, Some(4)] {
            assert_eq!(block_in(&file, slot), Err(PickError::Choose(vec![1, 2, 3])));
        }
    }

    #[test]
    fn each_kind_of_wrong_file_has_its_own_error() {
        let ours = container(&[(0, "BISLPM-66675FM-SYS", vec![])]);
        let theirs = container(&[(0, "BISLPS-25198-SYS", vec![])]);
        for (bytes, expected) in [
            (&ours[..1000], SaveError::CutOff { found: 1000, expected: 7_073_032 }),
            (&block(1)[..1000], SaveError::CutOff { found: 1000, expected: 69_568 }),
            (&theirs[..5_000_000], SaveError::Foreign),
            (&[PNG, &[7; 500]].concat(), SaveError::Foreign),
            (b"", SaveError::Foreign),
            (b"KH2U\x2D\0\0\0", SaveError::NotFinalMix(0x2D)),
            (b"KH2J\x2A\0\0\0", SaveError::NotFinalMix(0x2A)),
        ] {
            assert_eq!(SaveFile::parse(bytes), Err(expected));
        }
    }

    proptest! {
        #![proptest_config(ProptestConfig { cases: 48, rng_seed: RngSeed::Fixed(1), failure_persistence: None, ..ProptestConfig::default() })]

        #[test]
        fn any_changed_bit_or_cut_is_noticed(bit in 0..69_568_usize * 8, length in 0..0x400_usize) {
            let mut changed = block(1);
            changed[bit / 8] ^= 1 << (bit % 8);
            prop_assert!(SaveFile::parse(&changed).is_err() && SaveFile::parse(&changed[..length]).is_err());
            prop_assert!(SaveFile::parse(&container(&[])[..length]).is_err());
        }
    }
}
