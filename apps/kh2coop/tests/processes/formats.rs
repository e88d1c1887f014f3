//! What a released kh2coop has stored opens whole, and what a newer one has is left alone.

use std::fs;
use std::path::Path;
use std::process::Command;

use arena_game::Profile;
use coop_core::{Parties, StoredAccount, StoredRoom};
use coop_disk::{Format, read_report};
use serde::Serialize;
use serde::de::DeserializeOwned;
use serde_json::{Value, json};

use crate::folders::{copy_sample, sample, tree};
use crate::process::{Process, with};
use crate::server::program;

const PARTY: &str = "parties/e4bb28f6.json";

fn json_in(path: &Path) -> Value {
    serde_json::from_slice(&fs::read(path).unwrap()).unwrap()
}

#[test]
fn the_arena_opens_a_released_folder() {
    let folder = tempfile::tempdir().unwrap();
    copy_sample("arena", folder.path());
    let mut player = Process::start(folder.path(), &[]);
    let state = player.state_when(|state| with(1, "hideout")(state) && state["profile"]["shards"] == 2);
    assert_eq!(
        (&state["name"], &state["travel"], &state["scaling"]["boss_health"]),
        (&json!("Ash"), &json!("free"), &json!(250))
    );
    // The second shard was held for a run, and has been given back.
    assert_eq!(state["profile"], json!({ "xp": 89, "level": 1, "coins": 31, "items": 3, "shards": 2 }));
    player.quit();
    assert_eq!(json_in(&folder.path().join("identity.json")), json_in(&sample("arena/identity.json")));
    let parties = json_in(&folder.path().join("party.json"));
    assert!(parties["list"].as_array().unwrap().contains(&json_in(&sample("arena/party.json"))["list"][0]));

    let report = read_report(&tree(&sample("arena/reports"))[0].0).unwrap();
    assert_eq!(Vec::from_iter(report.testimonies.iter().map(|it| it.name.as_str())), ["Ash", "Birch"]);
}

#[test]
fn any_one_newer_file_stops_its_program_and_nothing_is_changed() {
    let arena = ["config.toml", "identity.json", "party.json", "profile.json"].map(|name| ("arena", name, "version"));
    let server = ["server.json", "relay.json", "bans.json", PARTY].map(|name| ("server", name, "version"));
    for (owner, name, field) in arena.into_iter().chain(server).chain([("arena", "profile.json", "game_version")]) {
        let folder = tempfile::tempdir().unwrap();
        copy_sample(owner, folder.path());
        let old = fs::read_to_string(folder.path().join(name)).unwrap();
        let newer =
            old.replace(&format!("\"{field}\": 1"), &format!("\"{field}\": 99")).replace("version = 1", "version = 2");
        fs::write(folder.path().join(name), newer).unwrap();
        let before = tree(folder.path());
        let message = match owner {
            "arena" => Process::start(folder.path(), &[]),
            _ => Process::start_as(Command::new(program()), None, folder.path(), &[]),
        }
        .failure();
        assert!(message.contains("was written by a newer kh2coop"), "{name}: {message}");
        let after = tree(folder.path());
        assert!(before.iter().all(|file| after.contains(file)), "{name}");
    }
}
