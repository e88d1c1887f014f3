//! What a released kh2coop has stored for KH2 opens whole, and what a newer one has is left alone.

use std::fs;

use kh2_adapter::SaveGuard;
use kh2_setup::{SaveKind, list_saves, promote};

use super::deck::*;
use super::save_files::*;
use crate::folders::{copy_sample, sample, sample_of};

/// Each with its level. The names stand for an account and for the contents, in ways that are part of the format.
const KEPT: [(&str, u8); 3] = [
    ("saves/coop/coop-c99f5f1a-KHIIFM_WW.png", 12),
    ("saves/backups/coop-c99f5f1a-fea0a6b2dfd338ac.png", 11),
    ("saves/backups/solo-c99f5f1a-04c67075a717e4c3.png", 10),
];

fn released() -> Deck {
    let deck = Deck::ready();
    copy_sample("kh2", &deck.data());
    save(&deck.solo(ME), 10, 1);
    for (name, level) in KEPT {
        save(&deck.data().join(name), level, level.into());
    }
    deck
}

#[test]
fn released_settings_and_saves_open() {
    let deck = released();
    let config = deck.doctor(&[]).into_iter().find(|(name, ..)| name == "config").unwrap();
    assert_eq!((config.1, config.2.as_str()), (true, "config.toml can be read."));
    let saves = list_saves(&deck.pc()).unwrap();
    let kept =
        Vec::from_iter(saves[1..].iter().map(|it| (it.kind, it.other_account, it.saves.first().map(|it| it.level))));
    let kinds = [(SaveKind::Coop, 12), (SaveKind::CoopBackup, 11), (SaveKind::SoloBackup, 10)];
    assert_eq!(kept, kinds.map(|(kind, level)| (kind, false, Some(level))));
    assert_eq!(saves[1].date.as_deref(), Some("1970-01-12T12:00:00Z"));
}

#[test]
fn the_second_version_of_the_settings_opens() {
    let deck = Deck::ready();
    write(deck.data().join("config.toml"), fs::read(sample_of(2, "kh2/config.toml")).unwrap());
    let config = deck.doctor(&[]).into_iter().find(|(name, ..)| name == "config").unwrap();
    assert_eq!((config.1, config.2.as_str()), (true, "config.toml can be read."));
}

#[test]
fn the_guard_and_an_install_write_what_the_samples_have() {
    let deck = Deck::ready();
    save(&deck.solo(ME), 10, 1);
    deck.play_coop(ME, 12, 2);
    assert!([KEPT[0], KEPT[2]].iter().all(|&(name, kept)| level(&deck.data().join(name)) == kept));
    for (written, name) in [
        (deck.data().join("saves/version"), "kh2/saves/version"),
        (deck.manager.folder.join("kh2coop-made.txt"), "manager/kh2coop-made.txt"),
    ] {
        assert_eq!(fs::read_to_string(written).unwrap(), fs::read_to_string(sample(name)).unwrap());
    }
}

#[test]
fn newer_saves_and_a_newer_receipt_are_left_alone() {
    let deck = released();
    write(deck.data().join("saves/version"), "2\n");
    write(deck.manager.folder.join("kh2coop-made.txt"), "version 2\r\nmods\r\n");
    let before = tree(&deck.home);
    for message in [
        SaveGuard::new(&deck.data(), Some(deck.documents())).arm().unwrap_err().to_string(),
        promote(&deck.pc()).unwrap_err().to_string(),
        deck.run(&["save", "list"]).unwrap_err(),
        deck.install().unwrap_err(),
        deck.run(&["uninstall"]).unwrap_err(),
    ] {
        assert_says(&message, &["written by a newer kh2coop"]);
    }
    assert!(tree(&deck.home) == before);
}
