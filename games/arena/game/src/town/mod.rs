//! The town in the hideout. [`Town`] is whichever is on screen, and [`OwnTown`] is the one in the player's profile.

mod own;
mod rules;
mod thing;

use glam::Vec3;
pub use own::{Offer, OwnTown};
pub use rules::Flaw;
use serde::{Deserialize, Serialize};
pub use thing::{Class, Thing};

use crate::geometry::push_out;
use crate::{Cell, Grid, flat};

/// The width of a cell.
pub const TOWN_PITCH: f32 = 150.0;
/// Of what stands in one, unless it is a wall.
pub const THING_RADIUS: f32 = 58.0;
const GROUND_RADIUS: i8 = 6;
/// A little over the radius squared, so that no cell sticks out alone.
const GROUND_LIMIT: i32 = 38;
const MAX_PIECES: usize = 400;
/// In place of a coordinate.
const IN_STORE: u8 = 0x80;
/// In a layout's bytes, a piece's turns are the two bits above its thing.
const TURN_UNIT: u8 = 64;
pub(crate) const STATION_REACH: f32 = 260.0;

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
pub struct Piece {
    pub thing: Thing,
    /// `None` while it is in store.
    pub at: Option<Cell>,
    /// Quarter turns from the way that it would face by itself.
    #[serde(default, skip_serializing_if = "is_unturned")]
    pub turns: u8,
}

impl Piece {
    pub fn new(thing: Thing, at: Option<Cell>) -> Self {
        Self { thing, at, turns: 0 }
    }
}

fn is_unturned(turns: &u8) -> bool {
    *turns == 0
}

/// A layout to show or to edit, whoever's it is. It cannot be stored:
///
/// ```compile_fail
/// let mut profile = arena_game::Profile::default();
/// profile.town = arena_game::Town::default();
/// ```
#[derive(Clone, Debug, PartialEq)]
pub struct Town {
    /// Sorted.
    pieces: Vec<Piece>,
    walls: Grid,
}

impl Default for Town {
    fn default() -> Self {
        OwnTown::default().shown()
    }
}

impl Town {
    pub fn new(mut pieces: Vec<Piece>) -> Self {
        pieces.sort_unstable();
        let is_wall = |cell| pieces.binary_search(&Piece::new(Thing::Wall, Some(cell))).is_ok();
        Self { walls: Grid::new(GROUND_RADIUS + 2, TOWN_PITCH, is_wall), pieces }
    }

    /// `None` unless they are from [`Self::to_bytes`]. The layout may still be illegal.
    pub fn from_bytes(bytes: &[u8]) -> Option<Self> {
        let (triples, []) = bytes.as_chunks() else {
            return None;
        };
        let piece = |&[thing, x, z]: &[u8; 3]| {
            let at = (x != IN_STORE).then_some(Cell::new(x as i8, z as i8));
            let turns = thing / TURN_UNIT;
            let thing = *Thing::ALL.get(usize::from(thing % TURN_UNIT))?;
            (turns == 0 || (at.is_some() && thing != Thing::Wall)).then_some(Piece { thing, at, turns })
        };
        (triples.len() <= MAX_PIECES).then(|| triples.iter().map(piece).collect::<Option<_>>())?.map(Self::new)
    }

    pub fn to_bytes(&self) -> Vec<u8> {
        let triple = |&Piece { thing, at, turns }: &Piece| {
            at.map_or([thing as u8, IN_STORE, 0], |at| [thing as u8 + turns % 4 * TURN_UNIT, at.x as u8, at.z as u8])
        };
        self.pieces.iter().flat_map(triple).collect()
    }

    /// To tell whether two machines show the same.
    pub fn digest(&self) -> u32 {
        crate::terrain::digest(self.to_bytes())
    }

    /// The cells that can be built on.
    pub fn ground() -> impl Iterator<Item = Cell> + Clone {
        Cell::new(0, 0).block(GROUND_RADIUS).filter(|&cell| Self::is_ground(cell))
    }

    pub fn is_ground(cell: Cell) -> bool {
        cell.squared_distance(Cell::new(0, 0)) <= GROUND_LIMIT
    }

    pub fn centre(&self, cell: Cell) -> Vec3 {
        self.walls.centre(cell)
    }

    pub fn cell_at(&self, point: Vec3) -> Cell {
        self.walls.cell_at(point)
    }

    pub fn pieces(&self) -> &[Piece] {
        &self.pieces
    }

    /// Tiles come first.
    pub fn placed(&self) -> impl Iterator<Item = (Thing, Cell)> + Clone {
        self.pieces.iter().filter_map(|piece| Some((piece.thing, piece.at?)))
    }

    pub fn in_store(&self, thing: Thing) -> usize {
        self.pieces.iter().filter(|&&piece| piece == Piece::new(thing, None)).count()
    }

    /// What stands in a cell, or else its tile.
    pub fn topmost(&self, cell: Cell) -> Option<Thing> {
        self.placed().filter(|&(_, at)| at == cell).map(|(thing, _)| thing).max()
    }

    /// The station that a hero at `point` can use.
    pub fn station_near(&self, point: Vec3) -> Option<Thing> {
        let stations = self.placed().filter(|(thing, _)| thing.class() == Class::Station);
        let gaps = stations.map(|(thing, cell)| (thing, flat(self.centre(cell) - point).length()));
        gaps.filter(|&(_, gap)| gap < STATION_REACH).min_by(|a, b| a.1.total_cmp(&b.1)).map(|(thing, _)| thing)
    }

    /// Puts a thing from the store in a cell.
    pub fn place(&mut self, thing: Thing, cell: Cell) -> Result<(), Flaw> {
        self.room_for(thing, cell)?;
        self.shift(thing, None, Some(cell)).ok_or(Flaw::NoneInStore(thing))
    }

    /// Puts the topmost thing in a cell into the store.
    pub fn take(&mut self, cell: Cell) -> Result<Thing, Flaw> {
        let thing = self.topmost(cell).ok_or(Flaw::Empty(cell))?;
        self.shift(thing, Some(cell), None);
        Ok(thing)
    }

    /// Gives the topmost thing in a cell a quarter turn. A wall joins its neighbours, and stays as it is.
    pub fn turn(&mut self, cell: Cell) -> Result<Thing, Flaw> {
        let thing = self.topmost(cell).ok_or(Flaw::Empty(cell))?;
        if let Some(piece) = self.piece_mut(thing, Some(cell)).filter(|_| thing != Thing::Wall) {
            piece.turns = piece.turns.wrapping_add(1) % 4;
        }
        Ok(thing)
    }

    /// Puts into the store whatever `newer` has more of, as when the host shops while a friend edits.
    pub fn restock(&mut self, newer: &Self) {
        let missing =
            |thing| std::iter::repeat_n(Piece::new(thing, None), newer.count(thing).saturating_sub(self.count(thing)));
        let more: Vec<_> = Thing::ALL.into_iter().flat_map(missing).collect();
        if !more.is_empty() {
            *self = Self::new([&self.pieces[..], &more].concat());
        }
    }

    pub(crate) fn confine(&self, position: Vec3, radius: f32) -> Vec3 {
        let round = self.placed().filter(|&(thing, _)| thing.stands() && thing != Thing::Wall);
        let clear = round.fold(position, |at, (_, cell)| push_out(at, self.centre(cell), THING_RADIUS + radius));
        self.walls.confine(clear, radius)
    }

    fn count(&self, thing: Thing) -> usize {
        self.pieces.iter().filter(|piece| piece.thing == thing).count()
    }

    fn piece_mut(&mut self, thing: Thing, at: Option<Cell>) -> Option<&mut Piece> {
        self.pieces.iter_mut().find(|piece| piece.thing == thing && piece.at == at)
    }

    fn shift(&mut self, thing: Thing, from: Option<Cell>, to: Option<Cell>) -> Option<()> {
        *self.piece_mut(thing, from)? = Piece::new(thing, to);
        *self = Self::new(std::mem::take(&mut self.pieces));
        Some(())
    }
}
