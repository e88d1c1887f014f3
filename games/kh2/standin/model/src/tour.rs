//! A ring of rooms with every kind of body and party. Which room numbers they have is a stand-in choice.

use glam::{Vec3, vec3};

use crate::map::{PLAIN, Pack, Room};
use crate::objects::{CHRISTMAS, HALLOWEEN, LION, MULAN, RIKU, ROXAS, SHADOW, SPACE_PARANOIDS, TIMELESS_RIVER};

/// World and room. Door 0 of each leads to the next, and that of the last to the first.
///
/// | Rooms | Who is there |
/// |---|---|
/// | 0 to 9, 28, 29 | Sora, Donald and Goofy |
/// | 10 to 13 | Sora, a world ally and Goofy, with Donald on the bench |
/// | 14 to 16 | The lion |
/// | 17, 18; 19, 20 | The Halloween costume; the Christmas one |
/// | 21, 22; 23, 24 | The Space Paranoids costume; the Timeless River one |
/// | 25 | Sora alone |
/// | 26, 27 | Roxas alone |
///
/// Rooms 2, 8, 12, 15 and 22 have three Shadows, far from the entrance and the door.
#[rustfmt::skip]
pub const TOUR: [[u16; 2]; 30] = [
    [0x04, 1], [0x04, 2], [0x04, 3], [0x06, 0], [0x06, 1], [0x06, 2], [0x07, 0], [0x07, 1], [0x07, 2], [0x07, 3],
    [0x08, 0], [0x08, 1], [0x08, 2], [0x08, 3], [0x0A, 1], [0x0A, 2], [0x0A, 3], [0x0E, 0], [0x0E, 1], [0x0E, 5],
    [0x0E, 6], [0x11, 0], [0x11, 1], [0x0D, 0], [0x0D, 1], [0x12, 1], [0x02, 1], [0x02, 2], [0x0C, 0], [0x0C, 1],
];

/// The worlds whose party row is not the usual one in a new game.
pub(crate) const PARTY_ROWS: [(u8, [u8; 4]); 2] = [(0x02, [0x00, 0x12, 0x12, 0x12]), (0x08, [0x00, 0x03, 0x02, 0x01])];

const WITH_PACK: [usize; 5] = [2, 8, 12, 15, 22];
const FAR_AWAY: Vec3 = vec3(0.0, 0.0, 2500.0);
const PACKS: &[Pack] = &[Pack {
    id: 34,
    centre: FAR_AWAY,
    scattered: false,
    enemies: &[
        (SHADOW, 51, vec3(-200.0, 0.0, 2500.0)),
        (SHADOW, 52, vec3(200.0, 0.0, 2500.0)),
        (SHADOW, 53, vec3(0.0, 0.0, 2750.0)),
    ],
}];

pub(crate) fn room(index: usize) -> Room {
    let place = |index: usize| TOUR[index % TOUR.len()].map(|part| part as u8);
    let mut room = Room { place: place(index), exits: vec![(place(index + 1), 0)].leak(), ..PLAIN };
    match index {
        10..=13 => room.ally = MULAN,
        14..=16 => room.body = LION,
        17 | 18 => room.body = HALLOWEEN,
        19 | 20 => room.body = CHRISTMAS,
        21 | 22 => room.body = SPACE_PARANOIDS,
        23 | 24 => room.body = TIMELESS_RIVER,
        25 => room.has_party = false,
        26 | 27 => {
            room.body = ROXAS;
            room.ally = RIKU;
        }
        _ => {}
    }
    if WITH_PACK.contains(&index) {
        room.programs = [0, 1, 0];
        room.packs = PACKS;
    }
    room
}
