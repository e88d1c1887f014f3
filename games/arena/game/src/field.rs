//! The enemies within a hero's reach, on either side of a border.

use crate::{Enemy, Place, Stage, ThingId};

/// Which enemy. Each stage numbers its own, so an id alone does not say.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Mark {
    pub place: Place,
    pub id: ThingId,
}

/// The stages that are loaded.
#[derive(Clone, Copy)]
pub(crate) struct Field<'a> {
    pub(crate) stage: &'a Stage,
    pub(crate) beside: Option<&'a Stage>,
}

impl<'a> Field<'a> {
    pub(crate) fn enemies(self) -> impl Iterator<Item = (Mark, &'a Enemy)> {
        [self.stage].into_iter().chain(self.beside).flat_map(|stage| {
            stage.enemies.iter().map(|enemy| (Mark { place: stage.destination.place, id: enemy.id }, enemy))
        })
    }

    pub(crate) fn enemy(self, wanted: Mark) -> Option<&'a Enemy> {
        self.enemies().find(|&(mark, _)| mark == wanted).map(|(_, enemy)| enemy)
    }
}
