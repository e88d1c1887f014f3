use std::fs;

use kh2_standin_openkh::{Files, package, read_folder};

use super::deck::*;

fn list(deck: &Deck) -> String {
    fs::read_to_string(deck.manager.folder.join("mods-KH2.txt")).unwrap()
}

fn installed(deck: &Deck) -> Files {
    read_folder(&deck.manager.folder.join("mods/kh2/kh2coop"))
}

#[test]
fn uninstall_restores_every_byte_and_folder_and_each_can_be_run_twice() {
    let utf16 = "\u{feff}Мод\r\nb".encode_utf16().flat_map(u16::to_be_bytes).collect();
    for list in [None, Some(Vec::new()), Some("\u{feff}b\n\nМод".into()), Some(utf16)] {
        let deck = Deck::new();
        if let Some(list) = list {
            for name in ["Мод", "b"] {
                deck.manager.add(name, &other_mod(name));
            }
            write(deck.manager.folder.join("mods-KH2.txt"), list);
        }
        let before = tree(&deck.home);
        assert_says(&deck.install().unwrap(), &["is installed and enabled", "Build Only", "Build and Patch"]);
        assert_eq!(installed(&deck), package(b"a DLL"));
        assert!(deck.doctor(&[]).iter().any(|(name, ok, _)| name == "enabled" && *ok));
        let once = tree(&deck.home);
        assert_says(&deck.install().unwrap(), &["already installed"]);
        assert!(tree(&deck.home) == once);
        for words in ["Build again", "nothing was changed"] {
            assert_says(&deck.run(&["uninstall"]).unwrap(), &[words]);
            assert!(tree(&deck.home) == before);
        }
    }
}

#[test]
fn a_first_install_goes_to_the_top_and_an_update_keeps_its_place() {
    let deck = Deck::new();
    deck.manager.add("low", &other_mod("Low"));
    deck.install().unwrap();
    deck.manager.add("me/high", &other_mod("High"));
    write(deck.manager.folder.join("mods/kh2/kh2coop/old.yml"), "from the last version");
    write(&deck.package, zip(&package(b"a newer DLL")));
    deck.install().unwrap();
    assert_eq!((list(&deck), installed(&deck)), ("me/high\r\nkh2coop\r\nlow\r\n".into(), package(b"a newer DLL")));
}

#[test]
fn copies_under_other_names_are_replaced_or_removed() {
    for (command, expected) in [("install", "high\r\nkh2coop\r\n"), ("uninstall", "high\r\n")] {
        let deck = Deck::new();
        for name in ["someone/kh2coop", "kh2coop (1)"] {
            deck.manager.add(name, &package(b"old"));
        }
        deck.manager.add("high", &other_mod("High"));
        if command == "install" { deck.install() } else { deck.run(&[command]) }.unwrap();
        assert_eq!(list(&deck), expected);
        assert_eq!(fs::read_dir(deck.manager.folder.join("mods/kh2")).unwrap().count(), expected.lines().count());
    }
}

#[test]
fn uninstall_takes_the_dll_out_of_the_build_and_keeps_mods_added_since() {
    let deck = Deck::ready();
    deck.manager.add("later", &other_mod("Later"));
    deck.manager.build().unwrap();
    deck.run(&["uninstall", "--game", text(&deck.game)]).unwrap();
    let files = deck.manager.files();
    assert!(files.keys().all(|name| !name.contains("kh2coop")), "{:?}", files.keys());
    assert!(files.contains_key("mod/kh2/scripts/Later.lua") && files.contains_key("mods/kh2/later/mod.yml"));
    assert_eq!(list(&deck), "later\r\n");
}

#[test]
fn a_damaged_copy_is_replaced_but_another_mod_with_our_name_is_left_alone() {
    let deck = Deck::ready();
    let yml = deck.manager.folder.join("mods/kh2/kh2coop/mod.yml");
    for damage in [|yml| fs::write(yml, "assets: 3"), |yml| fs::remove_file(yml)] {
        damage(&yml).unwrap();
        deck.install().unwrap();
        assert_eq!(installed(&deck), package(b"a DLL"));
    }
    write(&yml, &other_mod("Theirs")["mod.yml"]);
    assert_says(&deck.install().unwrap_err(), &["Another mod"]);
    deck.run(&["uninstall"]).unwrap();
    assert!(yml.exists() && list(&deck) == "kh2coop\r\n");
}

#[test]
fn a_bad_package_is_named_and_changes_nothing() {
    let deck = Deck::ready();
    let with =
        |names: Vec<String>| zip(&package(b"x").into_iter().chain(names.into_iter().map(|it| (it, vec![1]))).collect());
    let good = zip(&package(b"x"));
    let directory = good.windows(4).position(|it| it == b"PK\x01\x02").unwrap();
    let mut flipped = good.clone();
    let mut huge = good.clone();
    flipped[directory - 20] ^= 1;
    huge[directory + 27] = 0x7F;
    let in_a_folder = package(b"x").into_iter().map(|(name, bytes)| (format!("kh2coop/{name}"), bytes)).collect();
    let unsafe_paths = ["../up", "a\\..\\..\\up", "/root", "C:evil", "nul.txt", "MOD.YML"];
    let before = tree(&deck.manager.folder);
    for (bytes, words) in unsafe_paths.map(|name| (with(vec![name.into()]), "unsafe path")).into_iter().chain([
        (good[..good.len() / 2].into(), "damaged"),
        (flipped, "damaged"),
        (huge, "512 MiB"),
        (with((0..1000).map(|index| index.to_string()).collect()), "1000 files"),
        (zip(&other_mod("Other")), "not the KH2 Co-op package"),
        (zip(&in_a_folder), "not the KH2 Co-op package"),
    ]) {
        write(&deck.package, bytes);
        assert_says(&deck.install().unwrap_err(), &[words, "Download kh2coop again"]);
    }
    fs::remove_file(&deck.package).unwrap();
    assert_says(&deck.install().unwrap_err(), &["kh2coop.zip, is missing", "Unpack the whole download"]);
    assert!(tree(&deck.manager.folder) == before);
}
