//! The player's own town, which is the only kind that is stored.

use serde::{Deserialize, Serialize};

use super::{Flaw, MAX_PIECES, Piece, Thing, Town};
use crate::Cell;

/// It cannot be made from a [`Town`]. It changes only by a purchase, or by an [`Offer`] that it has checked.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct OwnTown(Vec<Piece>);

/// A layout that an editor has handed to the town's owner, unread.
#[derive(Clone, Copy, Debug)]
pub struct Offer<'a>(pub &'a [u8]);

impl Default for OwnTown {
    fn default() -> Self {
        use Thing::*;
        let street =
            (-4..=5).map(|z| (Path, 0, z)).chain([(1, 2), (2, 2), (3, 2), (4, 2), (4, 3)].map(|(x, z)| (Path, x, z)));
        let rest = [
            (Shop, 3, 0),
            (Mirror, -2, 4),
            (Riftstone, 2, 4),
            (Workbench, -4, -1),
            (Campfire, -2, 1),
            (Tent, -4, 3),
            (Tent, 5, -1),
            (Tree, 4, -3),
            (Lantern, -1, 5),
            (Lantern, 1, 5),
            (Wall, -5, 0),
            (Wall, -5, -1),
            (Wall, -5, -2),
            (Planks, -4, -1),
            (Planks, -3, -1),
            (Planks, 2, 0),
            (Planks, 3, 0),
            (Flowers, -3, 4),
            (Flowers, -3, 3),
        ];
        let placed = street.chain(rest).map(|(thing, x, z)| Piece::new(thing, Some(Cell::new(x, z))));
        let store = [(Wall, 6), (Path, 6), (Planks, 4), (Flowers, 4), (Banner, 2)];
        let stored = store.into_iter().flat_map(|(thing, count)| std::iter::repeat_n(Piece::new(thing, None), count));
        Self(Town::new(placed.chain(stored).collect()).pieces)
    }
}

impl OwnTown {
    pub fn shown(&self) -> Town {
        Town::new(self.0.clone())
    }

    /// Takes on the whole layout, or nothing of it.
    pub fn accept(&mut self, offer: Offer) -> Result<(), Flaw> {
        let layout = Town::from_bytes(offer.0).ok_or(Flaw::Unreadable)?;
        layout.check(&self.shown())?;
        self.0 = layout.pieces;
        Ok(())
    }

    /// False if the town can hold no more.
    pub(crate) fn stock(&mut self, thing: Thing) -> bool {
        let fits = self.0.len() < MAX_PIECES;
        self.0.extend(fits.then_some(Piece::new(thing, None)));
        fits
    }
}
