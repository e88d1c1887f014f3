//! Kicks, bans, the lock, a new code, and spectators, with a player as the host.

use serde_json::Value;

use crate::process::{Process, hear, with};

#[test]
fn a_host_decides_who_gets_in_and_that_outlives_them() {
    let root = tempfile::tempdir().unwrap();
    let folder = |name: &str| root.path().join(name);
    let join = |name: &str, code: &str| Process::guest(&folder(name), code, &["--name", name]);
    let refusal = |name: &str, code: &str| Process::start(&folder(name), &["join", code, "--name", "Alias"]).failure();
    let (mut ash, old) = Process::host(&folder("Ash"), &["--name", "Ash"]);
    let [mut birch, mut cedar] = ["Birch", "Cedar"].map(|name| join(name, &old));

    birch.type_line("/kick Cedar");
    assert_eq!(birch.wait("error")["message"], "Only the leader, Ash, can do that.");
    ash.type_line("/kick cedar");
    assert_eq!(cedar.wait("left")["message"], "The leader removed you from the party.");
    cedar.type_line(&format!("/join {old}"));
    cedar.wait("joined");
    ash.type_line("/ban Cedar");
    cedar.wait("left");
    cedar.quit();
    assert!(refusal("Cedar", &old).contains("You are banned"));

    ash.type_line("/lock");
    hear(&mut birch, "The party is locked");
    assert!(refusal("Elm", &old).contains("The party is locked"));
    birch.kill();
    let mut birch = join("Birch", &old);
    ash.type_line("/unlock");
    ash.type_line("/newcode");
    let new = ash.wait("invite")["code"].as_str().unwrap().to_owned();
    assert!(new != old && refusal("Elm", &old).contains("That code has been replaced"));
    let mut elm = join("Elm", &new);
    elm.state_when(with(3, "hideout"));

    ash.kill();
    let under_birch = birch.wait("invite")["code"].as_str().unwrap().to_owned();
    elm.state_when(|state| with(2, "hideout")(state) && state["leader"] == "Birch");
    assert!(refusal("Cedar", &under_birch).contains("You are banned"));
    let (mut ash, same) = Process::host(&folder("Ash"), &["--name", "Ash"]);
    assert!(same == new && refusal("Fir", &old).contains("That code has been replaced"));
    ash.type_line("/unban cedar");
    hear(&mut ash, "is no longer banned");
    join("Cedar", &new).state_when(with(4, "hideout"));
}

#[test]
fn a_spectator_of_a_full_party_watches_each_zone_and_changes_nothing() {
    let root = tempfile::tempdir().unwrap();
    let (mut ash, code) = Process::host(&root.path().join("Ash"), &["--name", "Ash"]);
    let mut guests =
        ["Birch", "Cedar", "Elm"].map(|name| Process::guest(&root.path().join(name), &code, &["--name", name]));
    let mut watcher = Process::start(&root.path().join("Fir"), &["watch", &code, "--name", "Fir", "--bot"]);
    watcher.state_when(with(4, "hideout"));
    ash.type_line("/travel free");
    hear(&mut guests[0], "Travel is free");
    guests[0].type_line("/go meadow");
    watcher.state_when(with(3, "hideout"));

    watcher.type_line("/go meadow");
    let ids =
        |state: &Value| Vec::from_iter(state["enemies"].as_array().unwrap().iter().map(|it| it["id"].to_string()));
    let seen = watcher.state_when(|state| with(1, "meadow")(state) && ids(state).len() == 4);
    assert_eq!((ids(&seen), &seen["name"]), (ids(&guests[0].state_when(|_| true)), &"Fir".into()));
    guests[0].type_line("/bot on");
    assert_eq!(watcher.wait("enemy_died"), guests[0].wait("enemy_died"));
    for line in ["/say hello", "/propose arena", "/kick Ash", "/edit"] {
        watcher.type_line(line);
        assert!(watcher.wait("error")["message"].as_str().unwrap().starts_with("A spectator can change nothing."));
    }
    watcher.type_line("/go Ash");
    watcher.state_when(with(3, "hideout"));
    watcher.type_line("/leave");
    let home = watcher.state_when(|state| with(1, "hideout")(state) && state["leader"].is_null());
    assert_eq!((&home["profile"]["xp"], &home["members"][0]["name"]), (&0.into(), &"Fir".into()));
    assert_eq!([watcher.all("desync", "message"), ash.all("chat", "text")], [[""; 0]; 2]);
}

#[test]
fn a_founder_whose_party_has_filled_up_is_told_and_can_start_another() {
    let root = tempfile::tempdir().unwrap();
    let folder = |name: &str| root.path().join(name);
    let join = |name: &str, code: &str| Process::guest(&folder(name), code, &["--name", name]);
    let (mut ash, first_code) = Process::host(&folder("Ash"), &["--name", "Ash"]);
    let mut birch = join("Birch", &first_code);
    birch.state_when(with(2, "hideout"));
    ash.quit();
    let code = birch.wait("invite")["code"].as_str().unwrap().to_owned();
    let _others = ["Cedar", "Elm", "Fir"].map(|name| join(name, &code));

    let mut ash = Process::start(&folder("Ash"), &["host", "--name", "Ash"]);
    // This is run only if it gets to host.
    ash.type_line("/quit");
    let refusal = ash.failure();
    assert!(refusal.contains("full") && refusal.contains("--new"), "{refusal}");

    let (mut ash, new_code) = Process::host(&folder("Ash"), &["--new", "--name", "Ash"]);
    assert_ne!(new_code, first_code);
    let _gum = join("Gum", &new_code);
    ash.state_when(with(2, "hideout"));
    birch.state_when(|state| with(4, "hideout")(state) && state["leader"] != "Ash");
}
