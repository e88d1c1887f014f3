//! The light, ground and scenery of each place.

mod climate;
mod fixtures;
mod ground;
mod layout;
mod masonry;
mod nature;

use arena_game::{CHEST_POSITION, Stage};

pub(super) use climate::Climate;
pub(super) use fixtures::flame;
pub(super) use ground::{GroundVertex, ground};

use super::pen::Pen;

pub(super) fn draw(pen: Pen, stage: &Stage, time: f32) {
    let place = stage.destination.place;
    layout::draw(pen, place, time);
    for door in place.doors() {
        fixtures::door(pen, door, time);
    }
    if stage.has_chest() {
        fixtures::chest(pen.at(CHEST_POSITION), stage.progress.chest_open, time);
    }
}
