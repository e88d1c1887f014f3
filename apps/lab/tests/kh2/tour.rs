//! The tour in the simulator: all of it with everything on, and its busy rooms with each capability off.

use std::collections::BTreeSet;

use kh2_adapter::{Capability, Choices};
use kh2_standin::TOUR;
use kh2coop_lab::SimKh2;
use kh2coop_lab::kh2_tour::{self, BODY_CAPABILITIES, BUSY_ROOMS, UNSEEN_CAPABILITIES};

use crate::stage::*;

fn tour(orders: u64, rooms: usize, off: Option<Capability>) -> BTreeSet<Capability> {
    let game = |index| SimKh2::with(options(index, orders), Choices::default(), off.as_slice());
    let (party, [birch, cedar]) = Party::of(game(0), [game(1), game(2)]);
    kh2_tour::play(&mut Simulated { party, players: [HOST, birch, cedar] }, rooms, off)
}

#[test]
fn three_players_do_everything_in_30_rooms() {
    for orders in ORDERS {
        assert_eq!(tour(orders, TOUR.len(), None), BTreeSet::new());
    }
}

#[test]
fn each_capability_fails_alone() {
    for (off, orders) in BODY_CAPABILITIES.into_iter().zip(ORDERS.into_iter().cycle()) {
        println!("without {}", off.name());
        let failed = tour(orders, BUSY_ROOMS, Some(off));
        assert_eq!(failed.contains(&off), !UNSEEN_CAPABILITIES.contains(&off), "{off:?}: {failed:?}");
    }
}
