//! What a KH2 realm takes from a save, and which saves it keeps.

use std::time::Duration;

use coop_realm::{RealmGame, SaveRejection};
use kh2_adapter::{Kh2Realm, Kh2Seed};
use kh2_files::{Mods, block_in};
use kh2_standin::{Command, Game, Native, Options};
use kh2_standin_openkh::{Manager, built_package, package};

/// The block of each save that a game makes, one after each list of steps.
fn saves<const N: usize>(evenings: [&[Command]; N]) -> [Vec<u8>; N] {
    let native = Native::new(0, built_package());
    let game = Game::new(native.clone(), Options::default());
    evenings.map(|steps| {
        for step in [&[Command::Idle], steps, &[Command::Save]].concat() {
            game.command(step);
            (0..200).for_each(|_| game.frame(Duration::from_millis(17)));
        }
        block_in(&native.save().unwrap(), None).unwrap().to_vec()
    })
}

fn realm_at(block: &[u8]) -> Kh2Realm {
    Kh2Realm::new(Kh2Seed::of(block, None)).unwrap()
}

#[test]
fn by_default_a_realm_asks_for_our_package_and_no_other_mod() {
    let folder = tempfile::tempdir().unwrap();
    let manager = Manager::set_up(folder.path(), "us");
    manager.add("kh2coop", &package(b"a DLL"));
    manager.build().unwrap();
    let [block] = saves([&[]]);
    assert_eq!(realm_at(&block).info().mods, Mods::around(&manager.folder.join("mod/kh2")).set());
}

#[test]
fn a_seed_has_the_story_and_nothing_personal() {
    let personal = [Command::Open(1), Command::Hurt(5), Command::Shop, Command::ChangeKeyblade];
    let blocks = saves([&[], &personal, &[Command::Flag(0x1402)]]);
    let [first, richer, further] = blocks.map(|block| serde_json::to_string(&Kh2Seed::of(&block, None)).unwrap());
    assert!(first == richer && first != further);
}

#[test]
fn a_damaged_or_an_older_save_is_refused_with_its_reason() {
    let [older, newer] = saves([&[], &[]]);
    let realm = realm_at(&older);
    assert_eq!(realm.accept_save(Some(&older), &newer), Ok("20".into()));
    assert_eq!(realm.accept_save(Some(&newer), &older), Err(SaveRejection::DoesNotContinue));
    let mut flipped = newer.clone();
    flipped[0x3000] ^= 1;
    for damaged in [&flipped[..], &newer[..5000], b"", b"{}"] {
        assert!(matches!(realm.accept_save(None, damaged), Err(SaveRejection::Damaged(_))));
    }
}
