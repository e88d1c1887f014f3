//! Programs and spawn entries that have the numbers or names of ours. One of each pair would be lost without a word.

use std::collections::BTreeSet;
use std::path::Path;

use super::piece::Piece;
use super::{InstalledMod, Mods, read_text};
use crate::room::{Room, programs};
use crate::{ENCOUNTERS, Encounter, read};

#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub struct Clash {
    /// The other mod's title; `None` for the game itself.
    pub with: Option<String>,
    /// Such as "battle program 40 in ard/hb26.ard".
    pub what: String,
}

impl Mods {
    /// `extraction` is the player's unpacked game: the folder that has `ard` in it.
    pub fn clashes(&self, extraction: &Path) -> Vec<Clash> {
        let mut clashes = BTreeSet::new();
        let others: Vec<_> = self.enabled().into_iter().filter(|it| !it.is_ours()).collect();
        for encounter in ENCOUNTERS {
            let files: Vec<_> = encounter.room_files().collect();
            let retail = encounter.rooms_in(extraction).map(|room| (None, room));
            let modded = others.iter().flat_map(|it| {
                let here = it.pieces().filter(|piece| piece.outputs.iter().any(|output| files.contains(output)));
                here.filter_map(|piece| Some((Some(it.title()), it.adds(&piece)?)))
            });
            for (with, room) in retail.chain(modded) {
                let clash = |what| Clash { with: with.clone(), what: format!("{what} in {}", files[0]) };
                clashes.extend(taken(encounter, &room).map(clash));
            }
        }
        clashes.into_iter().collect()
    }
}

fn taken(Encounter { program, entry, .. }: Encounter, room: &Room) -> impl Iterator<Item = String> + use<> {
    let number = room.battle_programs.contains_key(&program).then(|| format!("battle program {program}"));
    number.into_iter().chain(room.spawn_entries.contains(entry).then(|| format!("spawn entry {entry}")))
}

impl InstalledMod {
    /// What one piece puts into a room.
    fn adds(&self, piece: &Piece) -> Option<Room> {
        let files = piece.sources.iter().filter_map(|source| self.file_of(source));
        let mut room = Room::default();
        match (piece.entry.as_str(), piece.method) {
            ("", _) => return Room::parse(&read(&files.into_iter().next()?).ok()?),
            ("/btl:areadatascript", "areadatascript") => {
                for text in files.filter_map(|file| read_text(&file)) {
                    room.battle_programs.extend(text.lines().filter_map(program_number).map(|it| (it, Vec::new())));
                }
            }
            ("/btl:areadatascript", _) => {
                room.battle_programs.extend(programs(&read(&files.into_iter().next()?).ok()?)?)
            }
            (entry, _) => room.spawn_entries.extend([entry.strip_prefix('/')?.strip_suffix(":areadataspawn")?.into()]),
        }
        Some(room)
    }
}

fn program_number(line: &str) -> Option<u16> {
    let mut words = line.split('#').next()?.split_whitespace();
    let number = words.next().filter(|&word| word == "Program").and(words.next())?;
    number.strip_prefix("0x").map_or_else(|| number.parse(), |digits| u16::from_str_radix(digits, 16)).ok()
}
