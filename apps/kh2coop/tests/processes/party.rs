//! An evening of four: the town, the rift and a reality.

use std::collections::BTreeSet;
use std::path::Path;

use serde_json::{Value, json};

use crate::folders::receipts;
use crate::process::{Process, hear, with};

const NAMES: [&str; 4] = ["Ash", "Birch", "Cedar", "Elm"];

fn stored(root: &Path, name: &str) -> Value {
    serde_json::from_slice(&std::fs::read(root.join(name).join("profile.json")).unwrap()).unwrap()
}

/// With only the fields that a profile must have.
pub(crate) fn write_profile(root: &Path, name: &str, xp: u64, shards: u64) {
    let journal = json!({ "beacon_lit": true, "warden_met": false, "opened": 1 });
    let profile =
        json!({ "character": "ember", "xp": xp, "shards": shards, "prizes": 0, "journal": journal, "received": 1 });
    std::fs::create_dir_all(root.join(name)).unwrap();
    let file = json!({
    "version": 1, "game_version": 1, "profile": profile, "receipts": {}, "held": {}, "spent": {}, "released": []
    });
    std::fs::write(root.join(name).join("profile.json"), file.to_string()).unwrap();
}

/// Puts up a banner in the town on screen, and returns the town's digest.
fn build(editor: &mut Process, cell: &str) -> Value {
    editor.type_line("/edit");
    editor.state_when(|state| state["editor"] == state["name"]);
    editor.type_line(&format!("/place banner {cell}"));
    editor.type_line("/edit save");
    hear(editor, "is saved");
    editor.state_when(|state| state["editor"].is_null())["layout"].clone()
}

fn banners(file: &Value) -> Vec<String> {
    let pieces = file["profile"]["town"].as_array().unwrap().iter();
    pieces
        .filter(|it| it["thing"] == "banner" && !it["at"].is_null())
        .map(|it| format!("{} {}", it["at"]["x"], it["at"]["z"]))
        .collect()
}

#[test]
fn four_processes_go_through_the_rift_and_a_tier_ten_reality_and_keep_only_their_own() {
    let folder = tempfile::tempdir().unwrap();
    let root = folder.path();
    for name in NAMES.iter() {
        write_profile(root, name, 60_000, 1);
    }
    let (ash, code) = Process::host(&root.join("Ash"), &["--bot", "--name", "Ash"]);
    let mut birch = Process::start(&root.join("Birch"), &["host", "--bot", "--name", "Birch"]);
    birch.wait("joined");
    build(&mut birch, "-2 -2");
    birch.type_line("/leave");
    birch.type_line(&format!("/join {code}"));
    birch.wait("joined");
    let cedar = Process::guest(&root.join("Cedar"), &code, &["--bot", "--name", "Cedar"]);
    let elm = Process::guest(&root.join("Elm"), &code, &["--name", "Elm"]);
    let mut players = [ash, birch, cedar, elm];
    for player in players.iter_mut() {
        player.state_when(with(4, "hideout"));
    }

    players[0].type_line("/allow Birch");
    hear(&mut players[1], "Birch may edit");
    let town = build(&mut players[1], "2 -2");
    for player in players.iter_mut() {
        player.state_when(|state| state["layout"] == town);
    }

    players[2].type_line("/propose rift");
    let proposal = json!({ "event": "proposal", "name": "Cedar", "zone": "rift", "title": "the rift, tier 1" });
    assert_eq!(players[3].wait("proposal"), proposal);
    players[3].type_line("/no");
    for player in &mut players[..3] {
        assert_eq!(player.state_when(with(3, "rift"))["scaling"]["boss_health"], 240);
    }
    for player in players[..3].iter_mut() {
        player.nth(1, "encounter_cleared");
    }
    let home = |state: &Value| with(4, "hideout")(state) && state["phase"] == "hideout";
    let before = players.each_mut().map(|player| player.state_when(home)["profile"].clone());
    assert_eq!((players[3].all("reward", "id").len(), &before[3]["xp"]), (0, &json!(60_000)));

    players[3].type_line("/bot on");
    players[3].type_line("/propose reality 10");
    let inside = players.each_mut().map(|player| player.state_when(with(4, "reality")));
    assert!(
        inside
            .iter()
            .all(|state| state["layout"] == inside[0]["layout"] && state["layout"] != town && state["portals"] == 6)
    );
    for player in &mut players {
        let boss = player.state_when(|state| with(4, "lair")(state) && state["enemies"][0]["boss"] == true);
        assert_eq!(boss["enemies"][0]["max_hp"], 1820 * 310 / 100);
    }
    for (player, count) in players.iter_mut().zip([2, 2, 2, 1]) {
        player.nth(count, "encounter_cleared");
    }
    for player in players.iter_mut() {
        assert_eq!(player.state_when(home)["layout"], town);
    }
    players.iter_mut().rev().for_each(Process::quit);

    let files = NAMES.map(|name| stored(root, name));
    let gained = |index: usize| files[index]["profile"]["xp"].as_u64().unwrap() - before[index]["xp"].as_u64().unwrap();
    let mut all_receipts = BTreeSet::new();
    for (index, (player, file)) in players.iter().zip(&files).enumerate() {
        let receipts = receipts(&root.join(NAMES[index]));
        assert_eq!((&player.all("reward", "id"), &file["profile"]["prizes"]), (&receipts, &receipts.len().into()));
        assert!(receipts.into_iter().all(|id| all_receipts.insert(id)));
        assert!(gained(index) == gained(0) && gained(index) > 3000);
        let found = file["profile"]["shards_found"].as_u64().unwrap();
        let paid = u64::from(index == 3);
        assert_eq!((&file["profile"]["shards"], &file["held"]), (&(1 + found - paid).into(), &json!({})));
        assert_eq!(
            (player.all("desync", "message").len(), &file["profile"]["journal"]["beacon_lit"]),
            (0, &json!(true))
        );
    }
    assert_eq!(BTreeSet::from_iter(files.iter().map(|file| file["profile"]["bag"].to_string())).len(), 4);
    assert_eq!(files.each_ref().map(banners), [vec!["2 -2"], vec!["-2 -2"], vec![], vec![]]);
}

#[test]
fn hosting_starts_and_stops_in_place_and_a_guest_goes_home_to_their_own_town() {
    let root = tempfile::tempdir().unwrap();
    let (mut host, _) = Process::host(&root.path().join("Ash"), &[]);
    host.type_line("/end");
    host.wait("left");
    let first = host.state_when(with(1, "hideout"))["layout"].clone();
    let town = build(&mut host, "2 -2");

    host.type_line("/host");
    let code = host.wait("invite")["code"].as_str().unwrap().to_owned();
    let mut guest = Process::guest(&root.path().join("Birch"), &code, &[]);
    guest.state_when(|state| with(2, "hideout")(state) && state["layout"] == town);
    host.type_line("/end");
    assert_eq!(guest.wait("left")["message"], "The host ended the party.");
    guest.state_when(|state| with(1, "hideout")(state) && state["layout"] == first);
    assert_eq!(host.state_when(|state| with(1, "hideout")(state) && state["leader"].is_null())["layout"], town);
    assert_eq!(host.all("zone_entered", "zone").len(), 1);
}

#[test]
fn each_bad_command_of_the_hideout_says_what_is_wrong() {
    let root = tempfile::tempdir().unwrap();
    let (mut host, _) = Process::host(root.path(), &[]);
    for (line, words) in [
        ("/buy shard", "costs 50 coins, and you have 0"),
        ("/buy moon", "no such ware"),
        ("/sell rare fire gem", "you have 0"),
        ("/fuse", "Name the item"),
        ("/wear might", "no might jewel"),
        ("/place wall 1 1", "not editing"),
        ("/place wall 1 999", "two whole numbers"),
        ("/edit save", "not editing"),
        ("/allow Nobody", "Nobody in the party is called"),
        ("/ping NaN 1", "two numbers"),
        ("/propose reality", "costs a shard"),
        ("/propose rift 21", "1 to 20"),
        ("/go lair", "through the gate"),
        ("/deny Nobody", "Nobody in the party is called"),
        ("/edit cancel", "not editing"),
        ("/watch", "Paste the host's code"),
    ] {
        host.type_line(line);
        let message = host.wait("error")["message"].to_string();
        assert!(message.contains(words), "{line}: {message}");
    }
    for (line, words) in [("/rules", "In force: life ×1,"), ("/help", "/propose MODE [TIER]")] {
        host.type_line(line);
        hear(&mut host, words);
    }
}
