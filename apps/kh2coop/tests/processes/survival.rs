//! Processes that are killed, or leave, in the middle of things. The simulator holds the deadlines; these print theirs.

use std::collections::BTreeSet;
use std::path::Path;
use std::time::Instant;

use serde_json::Value;

use crate::folders::receipts;
use crate::process::Process;

const NAMES: [&str; 3] = ["Ash", "Birch", "Cedar"];

fn all_in(zone: &str, count: usize) -> impl Fn(&Value) -> bool {
    move |state| {
        let members = state["members"].as_array().unwrap();
        members.len() == count && members.iter().all(|it| it["zone"] == zone) && state["owner"].is_string()
    }
}

fn fighting(count: usize) -> impl Fn(&Value) -> bool {
    move |state| all_in("arena", count)(state) && state["enemies"][0].is_object()
}

/// The part of an enemy's id that names its zone's instance.
fn instance(state: &Value) -> String {
    state["enemies"][0]["id"].as_str().unwrap().split(':').next().unwrap().into()
}

fn gather(root: &Path, options: &[&str]) -> ([Process; 3], String) {
    let (host, code) = Process::host(&root.join("Ash"), &[options, &["--name", "Ash"]].concat());
    let [birch, cedar] =
        ["Birch", "Cedar"].map(|name| Process::guest(&root.join(name), &code, &[options, &["--name", name]].concat()));
    let mut players = [host, birch, cedar];
    for player in players.iter_mut() {
        player.state_when(all_in("hideout", 3));
    }
    (players, code)
}

#[test]
fn a_fight_outlives_a_killed_guest_and_a_killed_host_and_each_reward_is_stored_once() {
    let root = tempfile::tempdir().unwrap();
    let ([mut ash, mut birch, mut cedar], code) = gather(root.path(), &["--bot"]);
    ash.type_line("/propose arena");
    cedar.wait("reward");
    let fight = instance(&birch.state_when(fighting(3)));

    cedar.kill();
    let start = Instant::now();
    let mut cedar_again = Process::guest(&root.path().join("Cedar"), &code, &["--bot", "--name", "Cedar"]);
    assert_eq!(instance(&cedar_again.state_when(fighting(3))), fight);
    println!("the killed guest was back {:.1?} after its restart", start.elapsed());

    ash.kill();
    let start = Instant::now();
    for guest in [&mut birch, &mut cedar_again] {
        assert_eq!(instance(&guest.state_when(fighting(2))), fight);
    }
    println!("the guests fought together {:.1?} after the host was killed", start.elapsed());
    let start = Instant::now();
    let (mut ash_again, same_code) = Process::host(&root.path().join("Ash"), &["--bot", "--name", "Ash"]);
    let state = ash_again.state_when(fighting(3));
    println!("the host was back {:.1?} after its restart", start.elapsed());
    assert_eq!((instance(&state), &state["leader"], same_code), (fight, &"Ash".into(), code));

    let mut players = [ash_again, birch, cedar_again];
    for player in players.iter_mut() {
        player.nth(1, "encounter_cleared");
    }
    for player in players.iter_mut() {
        player.state_when(all_in("hideout", 3));
    }
    players.iter_mut().for_each(Process::quit);
    let deaths = BTreeSet::from_iter(players[1].all("enemy_died", "id")).len();
    let profiles = NAMES.map(|name| {
        serde_json::from_slice::<Value>(&std::fs::read(root.path().join(name).join("profile.json")).unwrap()).unwrap()
    });
    let earlier_lives = [Some(&ash), None, Some(&cedar)];
    for (index, (player, earlier)) in players.iter().zip(earlier_lives).enumerate() {
        let profile = &profiles[index];
        let receipts = receipts(&root.path().join(NAMES[index])).len();
        assert!(receipts >= deaths && profile["profile"]["prizes"] == receipts);
        assert_eq!(profile["profile"]["xp"], profiles[1]["profile"]["xp"]);
        let announced = earlier.into_iter().chain([player]).flat_map(|life| life.all("reward", "id"));
        assert_eq!(announced.clone().count(), BTreeSet::from_iter(announced).len());
        assert_eq!(player.all("desync", "message"), [""; 0]);
    }
}

#[test]
fn a_host_who_quits_hands_over_and_the_new_host_has_a_code_and_can_end_the_party() {
    let root = tempfile::tempdir().unwrap();
    let ([mut ash, mut birch, mut cedar], _) = gather(root.path(), &[]);
    cedar.type_line("/end");
    assert!(cedar.wait("error")["message"].as_str().unwrap().starts_with("Only the host"));
    ash.quit();
    let code = birch.wait("invite")["code"].as_str().unwrap().to_owned();
    let mut elm = Process::guest(&root.path().join("Elm"), &code, &[]);
    assert_eq!(cedar.state_when(all_in("hideout", 3))["leader"], "Birch");
    birch.type_line("/end");
    for guest in [&mut cedar, &mut elm] {
        assert_eq!(guest.wait("left")["message"], "The host ended the party.");
    }
    birch.state_when(|state| state["leader"].is_null() && all_in("hideout", 1)(state));
}

#[test]
fn a_guest_who_crashed_rejoins_with_no_code_even_with_the_host_gone() {
    let root = tempfile::tempdir().unwrap();
    let ([mut ash, mut birch, mut cedar], _) = gather(root.path(), &[]);
    let knows_birch = |file: String| file.contains("\"Birch\"");
    cedar.state_when(|_| std::fs::read_to_string(root.path().join("Cedar/party.json")).is_ok_and(knows_birch));
    cedar.kill();
    ash.kill();
    birch.wait("invite");
    let mut cedar = Process::start(&root.path().join("Cedar"), &["--name", "Cedar"]);
    cedar.type_line("/rejoin");
    assert_eq!(cedar.state_when(all_in("hideout", 2))["leader"], "Birch");
    cedar.quit();

    let mut cedar = Process::start(&root.path().join("Cedar"), &[]);
    cedar.type_line("/rejoin");
    assert!(cedar.wait("error")["message"].as_str().unwrap().starts_with("No party was interrupted"));
}

#[test]
fn a_report_has_everyones_account_and_no_secret_address_or_path() {
    let root = tempfile::tempdir().unwrap();
    let home = root.path().join("Users/Jane Private");
    std::fs::create_dir_all(home.join("Birch")).unwrap();
    std::fs::write(home.join("Birch/config.toml"), "a_key_that_gets_a_notice_with_the_path = 1").unwrap();
    let (mut players, code) = gather(&home, &[]);
    assert!(players[1].all("notice", "message")[0].contains("Jane Private"));
    players[2].type_line("/say my door code is 4711");
    players[1].wait("chat");
    players[1].type_line("/report");
    let report = coop_disk::read_report(Path::new(players[1].wait("report")["path"].as_str().unwrap())).unwrap();
    assert_eq!(BTreeSet::from_iter(report.players.iter().map(|it| it.name.as_str())), NAMES.into());
    assert!(
        report
            .players
            .iter()
            .all(|it| it.link.snapshots_received > 0 && it.events.iter().any(|it| it.text.contains("hideout")))
    );
    let text = serde_json::to_string(&report).unwrap();
    let identity: Value = serde_json::from_slice(&std::fs::read(home.join("Ash/identity.json")).unwrap()).unwrap();
    for private in ["Jane", "door code", "127.0.0.1", &code[8..40], identity["party_secret"].as_str().unwrap()] {
        assert!(!text.contains(private), "{private} is in {text}");
    }
}
