//! Each version of the Mod Manager, with its folders where the player has put them.

use std::fs;

use kh2_files::Mods;
use kh2_standin_openkh::{Manager, Moved, Version, package, read_folder};

use super::deck::*;
use super::doctor::{assert_fails, assert_passes};

const VERSIONS: [Version; 3] = [Version::Older, Version::Newer, Version::Remake];

/// `folders` are those of the mods, the build and the extraction, under the home folder. An empty one is not moved.
fn deck_with(version: Version, folders: [&str; 3]) -> Deck {
    let mut deck = Deck::new();
    let [mods, build, extraction] = folders.map(|name| (!name.is_empty()).then(|| deck.home.join(name)));
    deck.manager = Manager::set_up_as(version, &Moved { mods, build, extraction }, &deck.home.join("OpenKH"), "us");
    let mod_path = text(deck.manager.build_folder.parent().unwrap()).replace('/', "\\");
    write(deck.game.join("panacea_settings.txt"), format!("mod_path=Z:{mod_path}\r\n"));
    deck
}

fn install_into(deck: &Deck, manager: &str) -> Result<String, String> {
    deck.run(&["install", "--package", text(&deck.package), "--manager", text(&deck.home.join(manager))])
}

/// The mods that the DLL would compare with a friend's.
fn seen_by_the_dll(deck: &Deck) -> Vec<String> {
    Mods::around(&deck.manager.build_folder).set().iter().map(|it| it.name().to_string()).collect()
}

#[test]
fn every_layout_is_followed_by_install_doctor_the_dll_and_uninstall() {
    for (version, folders) in [
        (Version::Older, ["", "", ""]),
        (Version::Older, ["Store", "", "Data"]),
        (Version::Newer, ["", "", ""]),
        (Version::Newer, ["Mods", "", "Data"]),
        (Version::Newer, ["", "OpenKH/deep/down", ""]),
        (Version::Newer, ["Mods", "Far/Built", "Data"]),
        (Version::Newer, ["Both", "Both", ""]),
        (Version::Remake, ["", "", ""]),
        (Version::Remake, ["Mods", "Far/Built", "Data"]),
    ] {
        let case = format!("{version:?} {folders:?}");
        let deck = deck_with(version, folders);
        deck.manager.add("hard", &other_mod("Hard"));
        let before = read_folder(&deck.manager.mods_folder);
        assert_says(&install_into(&deck, "OpenKH").expect(&case), &["is installed and enabled"]);
        assert_says(&deck.install().expect(&case), &["already installed"]);
        deck.manager.build().unwrap();
        assert_passes(&deck, &[], "clashes", &[]);
        let mut seen = seen_by_the_dll(&deck);
        seen.sort();
        assert_eq!(seen, ["Hard", "KH2 Co-op"], "{case}");

        deck.run(&["uninstall"]).expect(&case);
        assert!(read_folder(&deck.manager.mods_folder) == before, "{case}");
        assert!(!deck.manager.build_folder.join("dll").exists(), "{case}");
    }
}

#[test]
fn the_released_pointer_to_the_mod_manager_is_written_and_followed() {
    let deck = deck_with(Version::Newer, ["", "Far/Built", ""]);
    install_into(&deck, "OpenKH").unwrap();
    let sample = fs::read_to_string(crate::folders::sample_of(2, "manager/kh2coop-manager.txt")).unwrap();
    let written = fs::read_to_string(deck.home.join("Far/Built/kh2coop-manager.txt")).unwrap();
    let expected = sample.replace(r"D:\OpenKH", text(&deck.manager.folder));
    assert!(written.lines().eq(expected.lines()), "{written}");
    assert!(!Mods::around(&deck.manager.build_folder).are_unknown());
}

#[test]
fn mods_that_the_dll_cannot_find_do_not_pass_for_none() {
    let [one, other] = ["Hard", "Easy"].map(|title| {
        let deck = deck_with(Version::Newer, ["", "Far/Built", ""]);
        deck.manager.add("kh2coop", &package(b"a DLL"));
        deck.manager.add("other", &other_mod(title));
        deck.manager.build().unwrap();
        assert_eq!(seen_by_the_dll(&deck), ["Unidentified mods"]);
        assert_fails(&deck, &["--manager", text(&deck.manager.folder)], "installed", &["Press Install"]);
        Mods::around(&deck.manager.build_folder).set()[0].hash
    });
    assert_ne!(one, other);
}

#[test]
fn the_program_or_its_apps_folder_stands_for_the_folder_above() {
    for given in ["OpenKH/Apps", "OpenKH/Apps/OpenKh.Tools.ModsManager.exe"] {
        let deck = deck_with(Version::Newer, [""; 3]);
        install_into(&deck, given).unwrap();
        assert!(deck.manager.mods_folder.join("kh2coop/mod.yml").exists());
        assert_eq!(read_folder(&deck.home.join("OpenKH/Apps")).len(), 1);
    }
}

#[test]
fn a_program_that_keeps_its_data_elsewhere_is_not_written_to() {
    let deck = deck_with(Version::Newer, [""; 3]);
    write(deck.home.join("Program Files/Apps/OpenKh.Tools.ModsManager.exe"), "");
    install_into(&deck, "Program Files").unwrap();
    assert!(deck.manager.mods_folder.join("kh2coop/mod.yml").exists());
    fs::remove_file(deck.game.join("panacea_settings.txt")).unwrap();
    assert_says(&install_into(&deck, "Program Files").unwrap_err(), &["has not been set up"]);
    assert_eq!(read_folder(&deck.home.join("Program Files")).len(), 1);
}

#[test]
fn an_unknown_layout_is_reported_and_nothing_is_written() {
    for (version, file, contents, words) in [
        (Version::Newer, "mods-manager.yml", "modLibraryPath: D:\\Mods", "modLibraryPath"),
        (Version::Remake, "config.yml", "Frontend:\n  ModsFolder: D:\\Mods", "ModsFolder"),
        (Version::Remake, "config.yml", "Frontend:\n  TargetPreset: ['', Rando]", "Profiles, then Default"),
        (Version::Remake, "mods/kh2/mod_memory.yml", "Mods: {}", "mod_memory.yml cannot be read"),
    ] {
        let deck = deck_with(version, [""; 3]);
        write(deck.manager.folder.join(file), contents);
        let before = tree(&deck.home);
        assert_fails(&deck, &[], "manager", &[words]);
        for outcome in [deck.install(), install_into(&deck, "OpenKH"), deck.run(&["uninstall"])] {
            assert_says(&outcome.unwrap_err(), &[words]);
        }
        assert!(tree(&deck.home) == before);
    }
}

#[test]
fn of_two_mod_managers_in_one_folder_the_one_that_panacea_loads_is_used() {
    let deck = deck_with(Version::Remake, [""; 3]);
    Manager::set_up(&deck.manager.folder, "us");
    deck.install().unwrap();
    assert!(deck.manager.mods_folder.join("local/kh2coop/mod.yml").exists());
    write(deck.game.join("panacea_settings.txt"), "mod_path=mod");
    assert_says(&install_into(&deck, "OpenKH").unwrap_err(), &["both the old and the remade"]);
}

#[test]
fn the_remakes_list_gives_the_order_and_what_is_off_and_an_update_replaces_every_copy() {
    let deck = deck_with(Version::Remake, [""; 3]);
    deck.manager.add("someone/kh2coop", &package(b"old"));
    deck.install().unwrap();
    for title in ["A", "C", "B"] {
        deck.manager.add(title, &other_mod(title));
    }
    deck.manager.untick("local/C");
    assert_eq!(seen_by_the_dll(&deck), ["B", "A", "KH2 Co-op"]);
    deck.manager.untick("local/kh2coop");
    write(&deck.package, zip(&package(b"a newer DLL")));
    assert_says(&deck.install().unwrap(), &["switched off"]);
    assert_fails(&deck, &[], "enabled", &["Tick it"]);
    assert_eq!(read_folder(&deck.manager.mods_folder.join("local/kh2coop")), package(b"a newer DLL"));
    assert!(!deck.manager.mods_folder.join("someone").exists());
}

#[test]
fn an_odd_mod_that_openkh_builds_does_not_ask_for_another_build() {
    let asset = |asset: &str| format!("title: Odd\nassets: [{asset}]").into_bytes();
    for version in VERSIONS {
        let deck = deck_with(version, [""; 3]);
        deck.install().unwrap();
        for yml in [
            b"title: Caf\xE9\nassets: [{name: scripts/a.lua, method: copy, source: [{name: a}]}]".to_vec(),
            asset("{name: obj/none.bar, method: binarc, source: [{name: a, type: list, source: [{name: a}]}]}"),
            asset("{name: obj/a.mdlx, method: copy, source: [{name: gone}]}"),
            asset("{name: obj/a.mdlx, platform: PS2, method: copy, source: [{name: a}]}"),
            asset("{name: scripts/a.lua, platform: ps2, method: copy, source: [{name: a}]}"),
        ] {
            deck.manager.add("odd", &[("mod.yml".into(), yml), ("a".into(), "1".into())].into());
            deck.manager.build_leniently().unwrap();
            assert_passes(&deck, &[], "built", &["up to date"]);
            assert_eq!(Mods::around(&deck.manager.build_folder).stale(), None);
        }
    }
}

#[test]
fn a_mod_that_stops_the_build_is_named_whether_it_is_below_ours_or_above() {
    for version in VERSIONS {
        for order in [["broken", "kh2coop"], ["kh2coop", "broken"]] {
            let deck = deck_with(version, [""; 3]);
            for name in order {
                let broken = [("mod.yml".into(), "title: Broken".into())].into();
                deck.manager.add(name, &if name == "broken" { broken } else { package(b"a DLL") });
            }
            deck.manager.build_leniently().unwrap_err();
            assert_fails(&deck, &[], "built", &["The mod Broken stops the build", "Untick it"]);
        }
    }
}

#[test]
fn the_way_to_build_names_each_versions_own_menu() {
    let classic = "Mod Loader, then Build Only";
    for (version, menu) in VERSIONS.into_iter().zip([classic, classic, "Build, then \"Build...\""]) {
        assert_says(&deck_with(version, [""; 3]).install().unwrap(), &[menu]);
    }
    assert_says(include_str!("../../../../../docs/kh2.md"), &["**Mod Loader**, then **Build Only**"]);
}
