//! A location of the game's, as the party passes it around.

use std::fmt;

use coop_client::{Blob, Location};
use kh2_files::{ENCOUNTERS, Encounter, GARDEN_DOOR};

const WORLDS: [&str; 19] = [
    "World zz",
    "World es",
    "Twilight Town",
    "World di",
    "Hollow Bastion",
    "Beast's Castle",
    "Olympus",
    "Agrabah",
    "Land of Dragons",
    "100 Acre Wood",
    "Pride Lands",
    "Atlantica",
    "Disney Castle",
    "Timeless River",
    "Halloween Town",
    "World Map",
    "Port Royal",
    "Space Paranoids",
    "The World That Never Was",
];
const ROOMS_PER_WORLD: u8 = 64;
const ATLANTICA: u8 = 11;
const WORLD_MAP: u8 = 15;
const GARDEN: (u8, u8) = (4, 0x1A);
/// Any second body crashes the game in its last fight.
const LAST_SHIP: (u8, u8) = (0x12, 0x16);
const STATION: (u8, u8) = (4, 0x26);
/// In a request, the program that the save has for the room.
const DEFAULT_PROGRAM: u16 = 0xFFFF;
/// Those above it are unique in their world.
const LAST_ROOM_PROGRAM: u16 = 50;

/// What the game does when it is asked for a program that it lacks is not published.
pub(crate) const NOT_BUILT: &str =
    "This game lacks its battle program. Enable KH2 Co-op in the Mod Manager, and build.";

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub(crate) struct Place {
    world: u8,
    room: u8,
    door: u8,
    /// Map, battle and event.
    programs: [u16; 3],
    /// The leader plays it alone, and the others wait.
    pub(crate) alone: bool,
}

impl Place {
    /// Event 0 is the only one with which clones are reported to work.
    pub(crate) const GARDEN: Self =
        Self { world: GARDEN.0, room: GARDEN.1, door: GARDEN_DOOR, programs: [0; 3], alone: false };

    pub(crate) fn of(Encounter { world, room, door, program, .. }: Encounter) -> Self {
        Self { world, room, door, programs: [0, program, 0], alone: false }
    }

    /// Each world that has a name of its own, with that.
    pub(crate) fn worlds() -> impl Iterator<Item = (u8, &'static str)> {
        (0..).zip(WORLDS).filter(|(_, name)| !name.starts_with("World "))
    }

    /// Each room that `world` could have, by its first door and with the programs that a save has for it.
    pub(crate) fn rooms_of(world: u8) -> impl Iterator<Item = Self> {
        (0..ROOMS_PER_WORLD).map(move |room| Self { world, room, ..Self::default() }.as_the_save_has_it())
    }

    /// From the game's ten bytes.
    pub(crate) fn from_packet([world, room, door, _, a, b, c, d, e, f]: [u8; 10]) -> Self {
        Self { world, room, door, programs: [[a, b], [c, d], [e, f]].map(u16::from_le_bytes), alone: false }
    }

    /// The game reads ten bytes, and is given sixteen.
    pub(crate) fn packet(self) -> [u8; 16] {
        let [[a, b], [c, d], [e, f]] = self.programs.map(u16::to_le_bytes);
        [self.world, self.room, self.door, 0, a, b, c, d, e, f, 0, 0, 0, 0, 0, 0]
    }

    pub(crate) fn location(self) -> Location {
        let mut bytes = Self { door: 0, ..self }.packet();
        bytes[10] = self.alone.into();
        let mut location = Location::new(Blob::new(bytes));
        location.entrance = self.door;
        location.boss = self.is_our_fight();
        location
    }

    pub(crate) fn from_location(location: Location) -> Option<Self> {
        let bytes: [u8; 16] = location.zone.bytes().try_into().ok()?;
        let place = Self { alone: bytes[10] != 0, door: location.entrance, ..Self::from_packet(*bytes.first_chunk()?) };
        (place.exists() && place.location().is_same_zone(location)).then_some(place)
    }

    /// The title screen does not.
    pub(crate) fn exists(self) -> bool {
        usize::from(self.world) < WORLDS.len() && self.room < ROOMS_PER_WORLD
    }

    pub(crate) fn is_same_room(self, other: Self) -> bool {
        (self.world, self.room) == (other.world, other.room)
    }

    /// The same room with the same programs, by whatever door.
    pub(crate) fn matches(self, other: Self) -> bool {
        self.numbers() == other.numbers()
    }

    /// As a save keeps it: world, room and door.
    pub(crate) fn spot(self) -> [u8; 3] {
        [self.world, self.room, self.door]
    }

    pub(crate) fn event(self) -> u16 {
        self.programs[2]
    }

    pub(crate) fn with_event(self, event: u16) -> Self {
        Self { programs: [self.programs[0], self.programs[1], event], ..self }
    }

    /// The request that leaves the programs to the save.
    pub(crate) fn as_the_save_has_it(self) -> Self {
        Self { programs: [DEFAULT_PROGRAM; 3], alone: false, ..self }
    }

    /// Where this request leads when the save has `saved` for the room.
    pub(crate) fn resolved(self, saved: [u16; 3]) -> Self {
        let pick =
            |index: usize| Some(self.programs[index]).filter(|&it| it != DEFAULT_PROGRAM).unwrap_or(saved[index]);
        Self { programs: std::array::from_fn(pick), ..self }
    }

    /// Nothing in its numbers suggests a scene or a forced fight. What a program does cannot be told from outside.
    pub(crate) fn looks_ordinary(self) -> bool {
        let own_programs = self.programs.iter().all(|&program| program <= LAST_ROOM_PROGRAM);
        self.exists() && self.event() == 0 && own_programs && !self.is_for_one() && !self.is_our_fight()
    }

    pub(crate) fn encounter(self) -> Option<Encounter> {
        ENCOUNTERS.into_iter().find(|it| (it.world, it.room, it.program) == (self.world, self.room, self.programs[1]))
    }

    pub(crate) fn is_our_fight(self) -> bool {
        self.encounter().is_some()
    }

    /// World, room and the three programs.
    pub(crate) fn numbers(self) -> (u8, u8, [u16; 3]) {
        (self.world, self.room, self.programs)
    }

    pub(crate) fn world(self) -> u8 {
        self.world
    }

    pub(crate) fn allows_extra_bodies(self) -> bool {
        !self.is_for_one() && (self.world, self.room) != LAST_SHIP
    }

    pub(crate) fn allows_member_swap(self) -> bool {
        (self.world, self.room, self.programs[2]) == (GARDEN.0, GARDEN.1, 0)
    }

    pub(crate) fn is_world_map(self) -> bool {
        self.world == WORLD_MAP
    }

    /// Gummi travel and the songs.
    pub(crate) fn is_for_one(self) -> bool {
        [ATLANTICA, WORLD_MAP].contains(&self.world)
    }
}

pub fn place_name(world: u8, room: u8) -> String {
    Place { world, room, ..Place::default() }.to_string()
}

impl fmt::Display for Place {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match WORLDS.get(usize::from(self.world)) {
            _ if (self.world, self.room) == GARDEN => f.write_str("Garden of Assemblage"),
            _ if (self.world, self.room) == STATION => f.write_str("Station of Oblivion"),
            Some(world) => write!(f, "{world} room {}", self.room),
            None => f.write_str("title screen"),
        }
    }
}
