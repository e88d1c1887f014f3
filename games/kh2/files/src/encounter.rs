//! What our package adds to the game. Its files are in `games/kh2/package`.

use std::path::Path;

use crate::room::Room;
use crate::{find_file, read};

pub const MOD_TITLE: &str = "KH2 Co-op";
/// Where the DLL lands in the Mod Manager's build.
pub const DLL_ASSET: &str = "dll/kh2coop.dll";
/// The game has a copy of each room for each of these.
const REGIONS: [&str; 7] = ["", "jp/", "us/", "fr/", "gr/", "it/", "sp/"];

/// A pack in a battle program of our own. Numbers up to 50 belong to one room.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Encounter {
    pub tier: u8,
    pub title: &'static str,
    pub world: u8,
    pub room: u8,
    pub door: u8,
    pub program: u16,
    /// The spawn entry that holds the pack.
    pub entry: &'static str,
}

/// On the lower floor. Entrance 50, by the terminal, is in a spawn entry that event program 0 is not known to load.
pub const GARDEN_DOOR: u8 = 1;
const GARDEN: Encounter =
    Encounter { tier: 0, title: "", world: 4, room: 26, door: GARDEN_DOOR, program: 0, entry: "" };

/// By rising difficulty, and all in Hollow Bastion.
pub const ENCOUNTERS: [Encounter; 4] = [
    Encounter { tier: 1, title: "Shadows in the Garden", program: 40, entry: "b_c0", ..GARDEN },
    Encounter { tier: 2, title: "Knights in the Garden", program: 41, entry: "b_c1", ..GARDEN },
    Encounter { tier: 3, title: "Neoshadows in the Garden", program: 42, entry: "b_c2", ..GARDEN },
    Encounter { tier: 4, title: "Last stand in Oblivion", program: 43, entry: "b_c3", room: 38, door: 0, ..GARDEN },
];

impl Encounter {
    /// Its room's file in each language, from the top of a build or an extraction.
    pub fn room_files(self) -> impl Iterator<Item = String> {
        REGIONS.into_iter().map(move |region| format!("ard/{region}hb{:02}.ard", self.room))
    }

    /// Those copies of its room that `folder` has, but for the stubs of languages that the player lacks.
    pub(crate) fn rooms_in(self, folder: &Path) -> impl Iterator<Item = Room> {
        let rooms = self.room_files().filter_map(|file| Room::parse(&read(&find_file(folder, &file)?).ok()?));
        rooms.filter(|room| !room.spawn_entries.is_empty())
    }

    fn is_in(self, room: &Room) -> bool {
        room.battle_programs.get(&self.program).is_some_and(|spawns| spawns == &[self.entry])
            && room.spawn_entries.contains(self.entry)
    }
}

/// The tiers that the game will find in `build`, whichever language it is in.
pub fn installed_tiers(build: &Path) -> Vec<u8> {
    let installed = |encounter: &Encounter| {
        let rooms: Vec<_> = encounter.rooms_in(build).collect();
        !rooms.is_empty() && rooms.iter().all(|room| encounter.is_in(room))
    };
    ENCOUNTERS.into_iter().filter(installed).map(|encounter| encounter.tier).collect()
}
