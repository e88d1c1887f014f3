//! What a released kh2coop has stored opens whole, and what a newer one has is left alone.

use std::fs;
use std::path::Path;
use std::process::Command;

use arena_game::Profile;
use coop_disk::{AccountFiles, Format, read_report};
use coop_party::{AccountUpdate, Parties, StoredAccount};
use serde_json::{Value, json};

use crate::folders::{copy_sample, sample, sample_of, tree};
use crate::process::{Process, with};
use crate::server::program;

const PARTY: &str = "parties/e4bb28f6.json";

fn json_in(path: &Path) -> Value {
    serde_json::from_slice(&fs::read(path).unwrap()).unwrap()
}

/// The values that a stored party of version 2 lists under `list`.
fn entries(party: &Value, list: &str) -> Vec<Value> {
    party[list].as_array().unwrap().iter().filter_map(|change| Some(change.get("add")?["value"].clone())).collect()
}

fn assert_has_all_of_version_1(now: &Value, then: &Value) {
    let debts = entries(now, "debts");
    let owed = then["owed"].as_array().unwrap();
    assert_eq!(debts.len(), owed.len());
    for old in owed {
        let debt = debts.iter().find(|debt| debt["reward"]["id"] == old["reward"]["id"]).unwrap();
        assert_eq!(debt["recipient"], old["recipient"]);
        for field in ["bounty", "chest", "quantity", "rarity"] {
            assert_eq!(debt["reward"][field], old["reward"][field]);
        }
    }

    let decisions = entries(now, "decisions");
    let gate = &then["gate"];
    assert!(decisions.contains(&json!({ "code": gate["code"] })));
    assert!(decisions.contains(&json!({ "ban": { "key": gate["banned"][0][0], "name": gate["banned"][0][1] } })));
    let contact = &then["contacts"][0];
    let player = &decisions.iter().find(|decision| decision["player"]["key"] == contact["key"]).unwrap()["player"];
    assert_eq!(player["addresses"], contact["addresses"]);
}

fn assert_has_every_receipt_of_version_1(folder: &Path) {
    let then = json_in(&sample("arena/profile.json"));
    let log = fs::read_to_string(folder.join("receipts.jsonl")).unwrap();
    let log: Vec<Value> = log.lines().map(|line| serde_json::from_str(line).unwrap()).collect();
    for (field, kind) in [("receipts", "reward"), ("spent", "spent")] {
        for id in then[field].as_object().unwrap().keys() {
            assert!(log.contains(&json!({ kind: id })), "{id}");
        }
    }
    assert!(log.contains(&json!({ "released": then["released"][0] })));
}

/// It fails for a field that is lost, and for a new one that came with no new version.
#[test]
fn a_profile_and_a_party_of_the_newest_version_are_written_again_as_they_were() {
    let samples = sample_of(2, "arena");
    let copy = tempfile::tempdir().unwrap();
    let format = Format::<Parties>::new(2);
    format.save(&copy.path().join("party.json"), &format.load(&samples.join("party.json")).unwrap().unwrap()).unwrap();
    let account = AccountFiles::<Profile>::new(&samples, Profile::VERSION).load().unwrap().unwrap();
    let StoredAccount { profile, held, receipts } = account;
    let update = AccountUpdate { profile, held, first_receipt: 0, receipts };
    AccountFiles::new(copy.path(), Profile::VERSION).save(&update).unwrap();

    for name in ["party.json", "profile.json"] {
        assert_eq!(json_in(&copy.path().join(name)), json_in(&samples.join(name)));
    }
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
    let mut profile = json_in(&sample("arena/profile.json"))["profile"].take();
    profile["shards"] = 2.into();
    assert_eq!(json_in(&folder.path().join("profile.json"))["profile"], profile);
    assert_has_every_receipt_of_version_1(folder.path());
    let then = &json_in(&sample("arena/party.json"))["list"][0];
    let parties = json_in(&folder.path().join("party.json"));
    let now = parties["list"].as_array().unwrap().iter().find(|entry| entry["secret"] == then["secret"]).unwrap();
    assert_has_all_of_version_1(&now["party"], &then["party"]);

    let report = read_report(&tree(&sample("arena/reports"))[0].0).unwrap();
    assert_eq!(Vec::from_iter(report.players.iter().map(|it| it.name.as_str())), ["Ash", "Birch"]);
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
            old.replace(&format!("\"{field}\": 1"), &format!("\"{field}\": 99")).replace("version = 1", "version = 99");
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
