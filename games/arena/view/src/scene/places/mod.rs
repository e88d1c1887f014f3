//! The light, ground and scenery of each place.

mod cavern;
mod climate;
mod fixtures;
mod ground;
mod lair;
mod layout;
mod masonry;
mod nature;
mod palette;
mod passage;
mod rift;
mod site;
mod stations;
mod town;

use arena_game::{BEACON, CHEST_POSITION, Chest, Place, World};

pub(super) use climate::Climate;
pub(super) use fixtures::flame;
pub(super) use ground::{GroundVertex, ground};

use super::pen::Pen;

/// The land at the other end of the passage is in sight, whether or not its stage is loaded.
pub(super) fn draw(pen: Pen, world: &World) {
    let stage = &world.stage;
    let story = world.story;
    let time = world.time;
    let here = stage.destination.place;
    for place in [here].into_iter().chain(here.neighbour()) {
        layout::draw(pen, place, world);
        let middle = stage.cavern().map_or(place.centre(), |cavern| cavern.grid.centre(cavern.chambers[0]));
        for door in place.doors() {
            fixtures::door(pen, door, middle, story.seals(door.to), time);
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
