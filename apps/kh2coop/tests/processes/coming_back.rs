//! The next day: recent parties and realms, with no code.

use std::path::Path;

use crate::folders::sample_of;
use crate::process::{Process, hear, until, with};
use crate::{realm, server};

pub(crate) const NAMES: [&str; 3] = ["Ash", "Birch", "Cedar"];

fn start(root: &Path, name: &str) -> Process {
    Process::start(&root.join(name), &["--name", name])
}

/// What `/recent` says.
fn recent(player: &mut Process) -> String {
    player.type_line("/recent");
    loop {
        if let Some(list) =
            player.wait("notice")["message"].as_str().unwrap().strip_prefix("To go back, /rejoin NUMBER: ")
        {
            return list.into();
        }
    }
}

fn wait_until_remembered(root: &Path, name: &str, words: &str) {
    let stored = || std::fs::read_to_string(root.join(name).join("recent.json")).unwrap_or_default();
    until("the list of recent parties", || stored().contains(words));
}

/// Ash hosts the other two, and then all quit.
pub(crate) fn play_an_evening(root: &Path) {
    let (host, code) = Process::host(&root.join("Ash"), &["--name", "Ash"]);
    let [birch, cedar] = ["Birch", "Cedar"].map(|name| Process::guest(&root.join(name), &code, &["--name", name]));
    for (name, friend) in [("Ash", "Cedar"), ("Birch", "Cedar"), ("Cedar", "Birch")] {
        wait_until_remembered(root, name, friend);
    }
    for mut player in [cedar, birch, host] {
        player.quit();
    }
}

#[test]
fn three_players_quit_and_are_together_again_whoever_starts_first() {
    let folder = tempfile::tempdir().unwrap();
    let root = folder.path();
    play_an_evening(root);

    let [mut ash, mut birch, mut cedar] = NAMES.map(|name| start(root, name));
    assert_eq!(recent(&mut birch), "1. Ash, Cedar (nobody there)");
    birch.type_line("/rejoin 1");
    hear(&mut birch, "as soon as somebody is there");
    birch.type_line("/edit");
    hear(&mut birch, "is editing the town");
    ash.type_line("/rejoin 1");
    hear(&mut birch, "when you have finished here");
    birch.type_line("/edit cancel");
    birch.wait("joined");
    ash.state_when(with(2, "hideout"));
    until("the headcount", || recent(&mut cedar) == "1. Ash, Birch (2 playing)");
    cedar.type_line("/rejoin 1");
    for player in [&mut ash, &mut birch, &mut cedar] {
        assert_eq!(player.state_when(with(3, "hideout"))["leader"], "Ash");
    }
}

#[test]
fn one_who_is_banned_is_not_told_who_is_playing() {
    let folder = tempfile::tempdir().unwrap();
    let root = folder.path();
    let (mut host, code) = Process::host(&root.join("Ash"), &["--name", "Ash"]);
    let mut guest = Process::guest(&root.join("Birch"), &code, &["--name", "Birch"]);
    wait_until_remembered(root, "Birch", "Ash");
    wait_until_remembered(root, "Ash", "Birch");
    host.type_line("/ban Birch");
    guest.wait("left");
    assert_eq!(recent(&mut guest), "1. Ash (nobody there)");
    wait_until_remembered(root, "Ash", "\"list\": []");
}

#[test]
fn a_servers_party_and_a_realm_are_listed_and_gone_back_to() {
    let [party_root, realm_root] = [(); 2].map(|()| tempfile::tempdir().unwrap());
    let root = party_root.path();
    let (_server, [party_code, _]) = server::start(root);
    let (_realm, realm_code) = realm::start(realm_root.path());
    let _stranger = realm::log_in(root, &realm_code, "Birch");
    let mut ash = Process::guest(&root.join("Ash"), &party_code, &["--name", "Ash"]);
    wait_until_remembered(root, "Ash", "party");
    ash.quit();
    let mut ash = realm::log_in(root, &realm_code, "Ash");
    wait_until_remembered(root, "Ash", "realm");
    ash.quit();

    let mut ash = start(root, "Ash");
    until("both have seen Ash go", || {
        recent(&mut ash) == "1. A realm (1 playing); 2. A party on a server (open, empty)"
    });
    ash.type_line("/rejoin 1");
    ash.wait("logged_in");
    ash.type_line("/leave");
    ash.wait("left");
    ash.type_line("/rejoin 2");
    ash.wait("joined");
}

#[test]
fn a_stored_list_opens() {
    let root = tempfile::tempdir().unwrap();
    std::fs::create_dir(root.path().join("Ash")).unwrap();
    std::fs::copy(sample_of(2, "arena/recent.json"), root.path().join("Ash/recent.json")).unwrap();
    assert_eq!(recent(&mut start(root.path(), "Ash")), "1. Birch, Cedar (nobody there); 2. A realm (nobody there)");
}
