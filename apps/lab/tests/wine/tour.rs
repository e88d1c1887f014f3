//! The tour and the chapter, in three stand-ins.

use std::collections::BTreeSet;

use kh2_adapter::Capability;
use kh2_standin::{Command, Options, Status};
use kh2coop_lab::kh2_tour::{self, Trio};
use kh2coop_lab::{SimKh2, kh2_chapter};

use crate::party::{GLANCE, Party};
use crate::pc::{comes_true, wait};

impl Trio for Party {
    fn order(&mut self, player: usize, command: Command) {
        self.pcs[player].order(&command);
    }

    fn wait(&mut self, what: &str, holds: &dyn Fn(&[Status]) -> bool) -> Vec<Status> {
        let mut last = Vec::new();
        wait(&mut self.pcs, what, |_, games| {
            last = games.to_vec();
            holds(games)
        });
        last
    }

    fn glance(&mut self, holds: &dyn Fn(&[Status]) -> bool) -> bool {
        comes_true(&mut self.pcs, GLANCE, |_, games| holds(games))
    }
}

/// Returns the capabilities whose checks failed. A trap or a desync is a panic.
pub(crate) fn play(rooms: usize, off: Option<Capability>) -> BTreeSet<Capability> {
    let orders: [Options; 3] = [0x00, 0xFF, 0x55].map(SimKh2::orders);
    let mut party = Party::start_with_defaults(&orders, off);
    let failed = kh2_tour::play(&mut party, rooms, off);
    party.finish();
    failed
}

/// A trap or a desync is a panic.
pub(crate) fn play_chapter() {
    let orders: [Options; 3] = [0x00, 0xFF, 0x55].map(SimKh2::orders);
    let mut party = Party::start_with_settings(&kh2_chapter::settings(), &orders);
    kh2_chapter::play(&mut party);
    party.finish();
}
