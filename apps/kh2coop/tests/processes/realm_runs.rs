//! A party of strangers in a rift that a real `kh2coop-server realm` runs.

use std::collections::BTreeSet;
use std::fs;

use serde_json::Value;

use crate::process::{Process, hear};
use crate::realm::{ask, between, sees, start};

const NAMES: [&str; 3] = ["Ash", "Birch", "Cedar"];

fn set_out(players: &mut [Process; 3]) {
    for player in players.iter_mut() {
        player.state_when(|state| sees(2)(state) && state["members"].as_array().unwrap().len() == 3);
    }
    players[0].type_line("/propose rift");
    for player in players {
        assert_eq!(player.state_when(|state| state["zone"] == "rift")["server_run"], true);
    }
}

fn wait_for_the_plaza(player: &mut Process) {
    while player.wait("zone_entered")["zone"] != "plaza" {}
}

fn rewards(player: &Process) -> usize {
    let ids = player.all("reward", "id");
    assert_eq!(BTreeSet::from_iter(&ids).len(), ids.len(), "a reward was told twice");
    ids.len()
}

#[test]
fn three_strangers_clear_a_rift_and_keep_just_what_they_earned_through_a_crash() {
    let folder = tempfile::tempdir().unwrap();
    let root = folder.path();
    let (mut server, code) = start(root);
    let mut players = NAMES.map(|name| Process::start(&root.join(name), &["join", &code, "--bot", "--name", name]));
    players.iter_mut().for_each(|player| drop(player.state_when(sees(2))));
    players[0].type_line("/invite Birch");
    players[0].type_line("/invite Cedar");
    set_out(&mut players);

    let moment = fastrand::usize(1..40);
    println!("The server is killed at death {moment}.");
    players[0].nth(moment, "enemy_died");
    server.kill();
    let (_server, _) = start(root);
    players.iter_mut().for_each(|player| drop(player.nth(2, "logged_in")));
    let before = players.each_mut().map(|player| {
        player.state_when(sees(2));
        (rewards(player), player.all("enemy_died", "id").len())
    });

    // Bots can lose.
    while players[0].all("encounter_cleared", "event").is_empty() {
        set_out(&mut players);
        players.iter_mut().for_each(wait_for_the_plaza);
    }
    for ((player, name), (earlier_rewards, earlier_deaths)) in players.iter_mut().zip(NAMES).zip(before) {
        let link = ask(player, "/link", "secret");
        let profile = player.state_when(|_| true)["profile"].clone();
        let deaths = player.all("enemy_died", "id").len() - earlier_deaths;
        assert_eq!(rewards(player) - earlier_rewards, deaths + 1, "one for each death, and one for the chest");

        let folder = root.join(format!("{name}'s other PC"));
        let mut linked = Process::start(&folder, &["join", &code, "--link", between(&link, "code is ", ",")]);
        assert_eq!(linked.state_when(|state| state["zone"] == "plaza")["profile"], profile);
        linked.type_line("/export");
        hear(&mut linked, "realm-account.json");
        let export: Value = serde_json::from_slice(&fs::read(folder.join("realm-account.json")).unwrap()).unwrap();
        let stored: Value = serde_json::from_str(export["characters"][0]["profile"].as_str().unwrap()).unwrap();
        assert_eq!(stored["prizes"], rewards(player));
    }
}
