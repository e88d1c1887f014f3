//! The main job.

use std::collections::BTreeSet;

use serde_json::Value;

use crate::folders::receipts;
use crate::process::{Process, kh2coop};

#[test]
fn three_processes_clear_an_encounter_together() {
    let folder = tempfile::tempdir().unwrap();
    let names = ["Ash", "Birch", "Cedar"];
    let (host, code) = Process::host(&folder.path().join("Ash"), &["--bot", "--name", "Ash"]);
    let [birch, cedar] =
        ["Birch", "Cedar"].map(|name| Process::guest(&folder.path().join(name), &code, &["--bot", "--name", name]));
    let mut players = [host, birch, cedar];
    let all_in = |zone| {
        move |state: &Value| state["members"].as_array().unwrap().iter().filter(|it| it["zone"] == zone).count() == 3
    };
    for player in &mut players {
        assert_eq!(player.state_when(all_in("hideout"))["leader"], "Ash");
    }

    players[1].type_line("/propose arena");
    let mid_fight = players[2].state_when(|state| all_in("arena")(state) && state["enemies"][0]["max_hp"] == 56);
    assert_eq!((&mid_fight["phase"], &mid_fight["enemies"][0]["kind"]), (&"run".into(), &"imp".into()));
    let results = players.each_mut().map(|player| player.nth(1, "encounter_cleared"));
    let homes = players
        .each_mut()
        .map(|player| player.state_when(|state| all_in("hideout")(state) && state["phase"] == "hideout"));
    players.iter_mut().rev().for_each(Process::quit);

    let deaths = players[0].all("enemy_died", "id");
    assert_eq!(deaths.iter().collect::<BTreeSet<_>>().len(), deaths.len());
    assert!(deaths.len() >= 17 && deaths.contains(&mid_fight["enemies"][0]["id"].to_string()));
    let damage: Vec<_> =
        results[0]["damage"].as_array().unwrap().iter().map(|share| share["damage"].as_u64().unwrap()).collect();
    for (index, player) in players.iter().enumerate() {
        assert_eq!((player.all("enemy_died", "id"), &results[index]), (deaths.clone(), &results[0]));
        assert_eq!(player.all("desync", "message"), [""; 0]);
        assert!(damage[index] * 100 >= damage.iter().sum::<u64>() * 15, "{damage:?}");

        let profile: Value =
            serde_json::from_slice(&std::fs::read(folder.path().join(names[index]).join("profile.json")).unwrap())
                .unwrap();
        let receipts = receipts(&folder.path().join(names[index]));
        assert_eq!(player.all("reward", "id"), receipts);
        assert_eq!(
            (receipts.len(), &profile["profile"]["prizes"]),
            (players[0].all("reward", "id").len(), &receipts.len().into())
        );
        assert!(receipts.len() >= deaths.len());
        assert_eq!(
            (&profile["profile"]["xp"], &homes[index]["profile"]["xp"]),
            (&homes[0]["profile"]["xp"], &homes[0]["profile"]["xp"])
        );
    }
}

#[test]
fn the_demo_plays_itself_and_ends_with_a_summary() {
    let output = kh2coop().args(["demo", "--headless", "--json"]).output().unwrap();
    let stdout = String::from_utf8(output.stdout).unwrap();
    let stderr = String::from_utf8(output.stderr).unwrap();
    assert!(output.status.success() && stderr.contains("wave 4/4"), "{stderr}");
    let events: Vec<Value> = stdout.lines().map(|line| serde_json::from_str(line).unwrap()).collect();
    let kills = events.iter().filter(|event| event["event"] == "enemy_died").count();
    assert_eq!(
        events.last().unwrap(),
        &serde_json::json!({ "event": "summary", "players": 3, "kills": kills, "desyncs": 0 })
    );
    assert!(kills >= 17);
}
