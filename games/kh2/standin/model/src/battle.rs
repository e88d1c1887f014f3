//! A battle program from a mod's room file, read as the game would read it.

use crate::{Game, Trap};

const SPAWN_ENTRY: usize = 12;
const SCRIPT_ENTRY: usize = 13;
const END: usize = 0xFFFF;
const SPAWN: usize = 0x00;
const BATTLE_LEVEL: usize = 0x1E;
const GROUP_HEADER: usize = 0x2C;
/// Where a group's header counts each of its lists, and the size of an item. No group here has a walk path.
const LISTS: [(usize, usize); 4] = [(4, 0x40), (6, 0x40), (10, 0x10), (12, 8)];

#[derive(Default)]
pub(crate) struct Battle {
    pub(crate) level: Option<i32>,
    /// Each with its entry's name, and its header and lists as the file has them.
    pub(crate) groups: Vec<([u8; 4], Vec<u8>)>,
}

/// The stand-in is the American release, and has only Hollow Bastion's files.
pub(crate) fn modded_battle(game: &Game, [world, room, _, _, program, _]: [u16; 6]) -> Battle {
    let file = game.machine.read_file(&format!("ard/us/hb{room:02}.ard")).filter(|_| world == 4);
    file.and_then(|file| battle(&file, program.into())).unwrap_or_else(|| {
        game.trap(Trap::UnknownProgram, format_args!("room {world:02X}/{room:02X} has no battle program {program}"))
    })
}

fn battle(file: &[u8], program: usize) -> Option<Battle> {
    let mut script = entry(file, SCRIPT_ENTRY, *b"btl\0")?;
    while number::<2>(script, 0).filter(|&id| id != END)? != program {
        script = script.get(number::<2>(script, 2)?.max(4)..)?;
    }
    let mut commands = script.get(4..number::<2>(script, 2)?)?;
    let mut battle = Battle::default();
    while !commands.is_empty() {
        match number::<2>(commands, 0)? {
            BATTLE_LEVEL => battle.level = Some(number::<4>(commands, 4)? as i32),
            SPAWN => {
                let name = *commands.get(4..)?.first_chunk()?;
                let spawns = entry(file, SPAWN_ENTRY, name)?;
                let mut rest = spawns.get(8..)?;
                for _ in 0..number::<4>(spawns, 4)? {
                    let lists: Option<usize> =
                        LISTS.iter().map(|&(at, size)| Some(number::<2>(rest, at)? * size)).sum();
                    battle.groups.push((name, rest.split_off(..GROUP_HEADER + lists?)?.into()));
                }
            }
            _ => {}
        }
        commands = commands.get(4 + 4 * number::<2>(commands, 2)?..)?;
    }
    Some(battle)
}

fn entry(file: &[u8], kind: usize, name: [u8; 4]) -> Option<&[u8]> {
    let mut rows = file.chunks_exact(16).skip(1).take(number::<4>(file, 4)?);
    let row = rows.find(|row| number::<2>(row, 0) == Some(kind) && row[4..8] == name)?;
    file.get(number::<4>(row, 8)?..)?.get(..number::<4>(row, 12)?)
}

fn number<const BYTES: usize>(bytes: &[u8], at: usize) -> Option<usize> {
    Some(bytes.get(at..at + BYTES)?.iter().rev().fold(0, |number, &byte| number << 8 | usize::from(byte)))
}
