//! The light, ground and scenery of each place.

mod climate;
mod fixtures;
mod ground;
mod layout;
mod masonry;
mod nature;
mod passage;

use arena_game::{BEACON, CHEST_POSITION, Chest, Place, World};

pub(super) use climate::Climate;
pub(super) use fixtures::flame;
pub(super) use ground::{GroundVertex, ground};

use super::pen::Pen;

/// The land at the other end of the passage is in sight, whether or not its stage is loaded.
pub(super) fn draw(pen: Pen, world: &World) {
    let (stage, story, time) = (&world.stage, world.story, world.time);
    let here = stage.destination.place;
    for place in [here].into_iter().chain(here.neighbour()) {
        layout::draw(pen, place, time);
        for door in place.doors() {
            fixtures::door(pen, door, place.centre(), story.seals(door.to), time);
        }
        for chest in Chest::ALL.into_iter().filter(|chest| chest.place() == place) {
            fixtures::chest(pen.at(chest.position()), story.opened.has(chest), time);
        }
        if place == Place::Ruins {
            masonry::beacon(pen.at(BEACON.position), BEACON.radius, story.beacon_lit, time);
            passage::draw(pen, time);
        }
    }
    if stage.has_chest() {
        fixtures::chest(pen.at(CHEST_POSITION), stage.progress.chest_open, time);
    }
}
