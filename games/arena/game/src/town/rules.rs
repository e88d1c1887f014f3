//! What makes a layout legal.

use std::fmt;

use serde::{Deserialize, Serialize};

use super::{Class, GROUND_RADIUS, TOWN_PITCH, Thing, Town};
use crate::{Cell, FlowField, Grid, Place};

/// Why an edit or a whole layout is turned down.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub enum Flaw {
    Unreadable,
    StationGone(Thing),
    Appeared(Thing),
    Vanished(Thing),
    OffGround(Cell),
    OnWall(Thing, Cell),
    Taken(Thing, Cell),
    GateBlocked(Cell),
    WalledOff(Cell),
    NoneInStore(Thing),
    Empty(Cell),
}

impl fmt::Display for Flaw {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match *self {
            Self::Unreadable => f.write_str("it is no layout of a town"),
            Self::StationGone(thing) => write!(f, "the {} must stand somewhere", thing.name()),
            Self::Appeared(thing) => write!(f, "it has more of \"{}\" than the town owns", thing.name()),
            Self::Vanished(thing) => write!(f, "it has less of \"{}\" than the town owns", thing.name()),
            Self::OffGround(cell) => write!(f, "{cell} is outside the town"),
            Self::OnWall(thing, cell) => write!(f, "the {} would stand on the wall at {cell}", thing.name()),
            Self::Taken(thing, cell) => write!(f, "the {} at {cell} is in the way", thing.name()),
            Self::GateBlocked(cell) => write!(f, "{cell} must stay clear for the gate"),
            Self::WalledOff(cell) => write!(f, "nobody could walk to {cell}"),
            Self::NoneInStore(thing) => write!(f, "there is no \"{}\" in store", thing.name()),
            Self::Empty(cell) => write!(f, "there is nothing at {cell}"),
        }
    }
}

impl Town {
    /// Whether this is a legal layout of exactly what `before` has.
    pub fn check(&self, before: &Self) -> Result<(), Flaw> {
        let stations = Thing::ALL.into_iter().filter(|thing| thing.class() == Class::Station);
        if let Some(gone) = stations.into_iter().find(|&station| self.placed().all(|(thing, _)| thing != station)) {
            return Err(Flaw::StationGone(gone));
        }
        if let Some(thing) = Thing::ALL.into_iter().find(|&thing| self.count(thing) != before.count(thing)) {
            let more = self.count(thing) > before.count(thing);
            return Err(if more { Flaw::Appeared(thing) } else { Flaw::Vanished(thing) });
        }
        for (index, (thing, cell)) in self.placed().enumerate() {
            self.room_among(self.placed().take(index), thing, cell)?;
        }
        self.walled_off().map_or(Ok(()), |cell| Err(Flaw::WalledOff(cell)))
    }

    /// Whether `thing` could be put in `cell`, if there were one in store.
    pub fn room_for(&self, thing: Thing, cell: Cell) -> Result<(), Flaw> {
        self.room_among(self.placed(), thing, cell)
    }

    fn room_among(
        &self,
        mut others: impl Iterator<Item = (Thing, Cell)>,
        thing: Thing,
        cell: Cell,
    ) -> Result<(), Flaw> {
        match others.find(|&(other, at)| at == cell && other.stands() == thing.stands()) {
            _ if !Self::is_ground(cell) => Err(Flaw::OffGround(cell)),
            _ if thing.stands() && self.gates().any(|gate| gate == cell) => Err(Flaw::GateBlocked(cell)),
            Some((Thing::Wall, _)) if thing != Thing::Wall => Err(Flaw::OnWall(thing, cell)),
            Some((other, _)) => Err(Flaw::Taken(other, cell)),
            None => Ok(()),
        }
    }

    fn gates(&self) -> impl Iterator<Item = Cell> {
        Place::Hideout.doors().map(|door| self.cell_at(door.position))
    }

    /// A station or a free cell that cannot be reached from the first gate. A hero could arrive in any free cell.
    fn walled_off(&self) -> Option<Cell> {
        let is_blocked = |cell| !Self::is_ground(cell) || self.topmost(cell).is_some_and(Thing::stands);
        let grid = Grid::new(GROUND_RADIUS, TOWN_PITCH, is_blocked);
        let flow = FlowField::towards(&grid, self.gates().next()?);
        let is_reached = |cell| flow.way(&grid, cell).is_some();
        let mut stations = self.placed().filter(|(thing, _)| thing.class() == Class::Station).map(|(_, cell)| cell);
        let hemmed_in = stations.find(|cell| !cell.neighbours().into_iter().any(is_reached));
        hemmed_in.or_else(|| Self::ground().find(|&cell| !grid.is_solid(cell) && !is_reached(cell)))
    }
}
