//! The real DLL in stand-in processes under Wine, joined over QUIC. `cargo xtask` provides what they need.

#![cfg(target_os = "linux")]

mod cavern;
mod crashes;
mod download;
mod evening;
mod journey;
mod overlay;
mod party;
mod pc;
mod realm;
mod relayed;
mod self_test;
mod steam;
mod tour;

use std::collections::BTreeSet;

use kh2_adapter::Capability;
use kh2_standin::TOUR;
use kh2coop_lab::kh2_chapter::FIGHT_CAPABILITIES;
use kh2coop_lab::kh2_tour::{BODY_CAPABILITIES, BUSY_ROOMS, UNSEEN_CAPABILITIES};

use crate::evening::Evening;

#[test]
#[ignore = "needs Wine and the Windows build; `cargo xtask kh2-demo` runs it"]
fn demo() {
    assert_eq!(Evening { trio: true, doors: 20, ..Evening::default() }.play(), BTreeSet::new());
}

#[test]
#[ignore = "needs Wine and the Windows build; `cargo xtask ci` runs it"]
fn three_rooms_and_one_story() {
    assert_eq!(journey::play(None), BTreeSet::new());
}

#[test]
#[ignore = "needs Wine and the Windows build; `cargo xtask ci` runs it"]
fn every_friend_is_a_sora() {
    assert_eq!(tour::play(BUSY_ROOMS, None), BTreeSet::new());
}

#[test]
#[ignore = "needs Wine and the Windows build; `cargo xtask ci` runs it"]
fn a_chapter_with_a_mission_and_a_boss() {
    tour::play_chapter();
}

#[test]
#[ignore = "needs Wine and the Windows build; `cargo xtask full` runs it"]
fn matrix_of_30_rooms() {
    assert_eq!(tour::play(TOUR.len(), None), BTreeSet::new());
}

/// `KH2COOP_OFF` may name those to try, with spaces between them.
#[test]
#[ignore = "needs Wine and the Windows build; `cargo xtask full` runs it"]
fn matrix_of_the_bodies_capabilities() {
    let chosen = std::env::var("KH2COOP_OFF").ok();
    let is_chosen = |off: &Capability| chosen.as_ref().is_none_or(|names| names.split(' ').any(|it| it == off.name()));
    assert!(BODY_CAPABILITIES.iter().any(is_chosen), "KH2COOP_OFF names none of them");
    for off in BODY_CAPABILITIES.into_iter().filter(is_chosen) {
        let failed = tour::play(TOUR.len(), Some(off));
        assert_eq!(failed.contains(&off), !UNSEEN_CAPABILITIES.contains(&off), "{off:?}: {failed:?}");
    }
}

/// Each open question is answered both ways in each roster, and the three PCs never answer alike.
#[test]
#[ignore = "needs Wine and the Windows build; `cargo xtask full` runs it"]
fn matrix_of_rosters_and_orders() {
    for (trio, flip) in [(false, 0), (false, 0b1111), (true, 0), (true, 0b1111)] {
        let orders = [0b0000, 0b0011, 0b0101].map(|bits| party::order_of_work(bits ^ flip));
        assert_eq!(Evening { trio, orders, doors: 3, ..Evening::default() }.play(), BTreeSet::new());
    }
}

/// The overlay, momentum, the story, its fights and the bodies have tests of their own.
#[test]
#[ignore = "needs Wine and the Windows build; `cargo xtask full` runs it"]
fn matrix_of_capabilities() {
    let elsewhere = [
        &[Capability::Overlay, Capability::Momentum][..],
        &journey::CAPABILITIES,
        &BODY_CAPABILITIES,
        &FIGHT_CAPABILITIES,
    ]
    .concat();
    for capability in Capability::ALL.into_iter().filter(|it| !elsewhere.contains(it)) {
        let failed = Evening { trio: true, off: Some(capability), doors: 1, ..Evening::default() }.play();
        assert!(failed.contains(&capability), "{capability:?} was off, but only the checks of {failed:?} failed");
    }
}

#[test]
#[ignore = "needs Wine and the Windows build; `cargo xtask full` runs it"]
fn matrix_of_the_storys_capabilities() {
    for capability in journey::CAPABILITIES {
        assert_eq!(journey::play(Some(capability)), [capability].into());
    }
}
