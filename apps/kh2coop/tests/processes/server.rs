//! Real players on a real `kh2coop-server`.

use std::path::{Path, PathBuf};
use std::process::Command;

use serde_json::{Value, json};

use crate::folders::receipts;
use crate::process::{Process, hear, until, with};

const NAMES: [&str; 3] = ["Ash", "Birch", "Cedar"];

pub(crate) fn program() -> PathBuf {
    let name = format!("kh2coop-server{}", std::env::consts::EXE_SUFFIX);
    let program = Path::new(env!("CARGO_BIN_EXE_kh2coop")).with_file_name(name);
    assert!(program.exists(), "the server is not built; run the tests with --workspace");
    program
}

/// A server, its first party's code, and its own.
pub(crate) fn start(root: &Path) -> (Process, [String; 2]) {
    let mut server = Process::start_as(Command::new(program()), None, &root.join("server"), &[]);
    let codes = ["invite", "server"].map(|kind| server.wait(kind)["code"].as_str().unwrap().to_owned());
    (server, codes)
}

pub(crate) fn order(root: &Path, words: &[&str]) -> Value {
    let output =
        Command::new(program()).args(words).args(["--json", "--data-dir"]).arg(root.join("server")).output().unwrap();
    assert!(output.status.success(), "{}", String::from_utf8_lossy(&output.stderr));
    serde_json::from_slice(&output.stdout).unwrap()
}

#[test]
fn a_fight_outlives_a_killed_server_with_no_reward_lost_or_doubled() {
    let folder = tempfile::tempdir().unwrap();
    let root = folder.path();
    let (mut server, [code, _]) = start(root);
    let mut players = NAMES.map(|name| Process::guest(&root.join(name), &code, &["--bot", "--name", name]));
    assert_eq!(players[2].state_when(with(3, "hideout"))["leader"], "Ash");
    players[0].type_line("/propose arena");
    for _ in 0..3 {
        players[1].wait("enemy_died");
    }

    server.kill();
    for player in players.iter_mut() {
        hear(player, "The link to the host is lost");
    }
    let (_server, [same, _]) = start(root);
    assert_eq!(same, code);
    for player in &mut players {
        player.wait("joined");
        player.nth(1, "encounter_cleared");
        player.state_when(|state| with(3, "hideout")(state) && state["phase"] == "hideout");
    }
    until("every reward", || order(root, &["list"])["parties"][0]["rewards_owed"] == 0);
    players.iter_mut().for_each(Process::quit);

    let deaths = players[0].all("enemy_died", "id");
    let fights: std::collections::BTreeSet<_> = deaths.iter().map(|id| id.split(':').next()).collect();
    assert_eq!(fights.len(), 1, "it is the same fight");
    for (player, name) in players.iter().zip(NAMES) {
        let file: Value =
            serde_json::from_slice(&std::fs::read(root.join(name).join("profile.json")).unwrap()).unwrap();
        let rewards = player.all("reward", "id");
        let paid = file["profile"]["prizes"].as_u64().unwrap() as usize;
        assert_eq!((rewards.len(), receipts(&root.join(name)).len()), (paid, paid));
        assert_eq!(paid, players[0].all("reward", "id").len());
        // The chest may or may not have been opened.
        assert!([deaths.len(), deaths.len() + 1].contains(&paid), "{name} has {paid} for {} deaths", deaths.len());
        assert!(player.all("notice", "message").iter().all(|it| !it.contains("hosts the party now")), "nobody elects");
    }
}

#[test]
fn each_kill_that_a_game_shows_while_its_server_is_away_is_paid() {
    let root = tempfile::tempdir().unwrap();
    let (mut server, [code, _]) = start(root.path());
    let mut ash = Process::guest(&root.path().join("Ash"), &code, &["--bot"]);
    ash.state_when(with(1, "hideout"));
    ash.type_line("/propose arena");
    ash.wait("enemy_died");
    server.kill();
    ash.nth(4, "enemy_died");
    ash.nth(4, "reward");
}

#[test]
fn what_was_typed_for_a_party_that_has_gone_is_not_done_at_home() {
    let root = tempfile::tempdir().unwrap();
    let (mut server, [code, _]) = start(root.path());
    let mut ash = Process::guest(&root.path().join("Ash"), &code, &[]);
    server.kill();
    hear(&mut ash, "The link to the host is lost");
    for line in ["/edit", "/edit save", "/propose rift", "anyone?", "/leave", "/say home"] {
        ash.type_line(line);
    }
    ash.wait("chat");
    assert!(ash.all("error", "message").iter().any(|error| error.contains("not sent: anyone?")));
    assert!(
        ash.all("proposal", "run").is_empty() && ash.all("notice", "message").iter().all(|it| !it.contains("town"))
    );
}

#[test]
fn players_open_their_own_parties_and_the_operator_has_the_last_word() {
    let folder = tempfile::tempdir().unwrap();
    let root = folder.path();
    let (mut server, [_, own]) = start(root);
    let open = |name: &str| {
        let mut founder = Process::guest(&root.join(name), &own, &["--name", name]);
        let code = founder.wait("invite")["code"].as_str().unwrap().to_owned();
        (founder, code)
    };
    let (mut ash, code) = open("Ash");
    let (mut elm, other) = open("Elm");
    let mut birch = Process::guest(&root.join("Birch"), &code, &["--name", "Birch"]);
    assert!(code != other && birch.state_when(with(2, "hideout"))["leader"] == "Ash");
    ash.kill();
    let (mut ash, again) = open("Ash");
    assert_eq!(again, code);

    let list = order(root, &["list"]);
    let party = list["parties"].as_array().unwrap().iter().find(|it| it["players"][1]["name"] == "Birch").unwrap();
    let id = party["id"].as_str().unwrap();
    let key = &party["players"][1]["key"].as_str().unwrap()[..8];
    order(root, &["resync", id]);
    hear(&mut birch, "Resync");
    order(root, &["kick", "Birch"]);
    assert!(birch.wait("left")["message"].as_str().unwrap().contains("operator removed you"));
    birch.type_line(&format!("/join {other}"));
    birch.wait("joined");
    order(root, &["ban", key]);
    birch.wait("left");

    order(root, &["close", id]);
    assert!(ash.wait("left")["message"].as_str().unwrap().contains("closed the party"));
    server.kill();
    let _server = start(root);
    elm.wait("joined");
    for (player, code, words) in
        [(&mut ash, &code, "no party with that code"), (&mut birch, &other, "banned from this server")]
    {
        player.type_line(&format!("/join {code}"));
        assert!(player.wait("refused")["message"].as_str().unwrap().contains(words));
    }
    order(root, &["unban", key]);
    birch.type_line(&format!("/join {other}"));
    birch.state_when(with(2, "hideout"));
}

/// The key of a player who is in the first party of the list.
fn key_of(root: &Path, name: &str) -> String {
    let list = order(root, &["list"]);
    let player = list["parties"][0]["players"].as_array().unwrap().iter().find(|it| it["name"] == name).unwrap();
    player["key"].as_str().unwrap().to_owned()
}

#[test]
fn the_operator_takes_the_first_party_back_from_a_stranger() {
    let folder = tempfile::tempdir().unwrap();
    let root = folder.path();
    let join = |name: &str, code: &str| Process::guest(&root.join(name), code, &["--name", name]);
    let (mut server, [code, _]) = start(root);
    let mut stranger = join("Stranger", &code);
    let mut owner = join("Owner", &code);
    let strangers_key = key_of(root, "Stranger");
    let owners_key = key_of(root, "Owner");
    stranger.state_when(with(2, "hideout"));
    stranger.type_line("/ban Owner");
    owner.wait("left");

    let party = order(root, &["list"])["parties"][0].take();
    assert_eq!(party["founder"], strangers_key);
    assert_eq!(party["banned"], json!([{ "name": "Owner", "key": owners_key }]));
    let id = party["id"].as_str().unwrap();
    order(root, &["unban", &owners_key[..8]]);
    owner.type_line(&format!("/join {code}"));
    owner.wait("joined");
    order(root, &["founder", id, "Owner"]);
    owner.state_when(|state| state["leader"] == "Owner");
    order(root, &["ban", "Stranger"]);
    let new_code = order(root, &["newcode", id])["code"].as_str().unwrap().to_owned();

    server.kill();
    let (_server, [printed, _]) = start(root);
    assert_eq!(printed, new_code);
    assert_eq!(order(root, &["list"])["parties"][0]["founder"], owners_key);
    assert!(Process::start(&root.join("Accomplice"), &["join", &code]).failure().contains("replaced"));
    join("Friend", &new_code).state_when(|state| state["leader"] == "Owner");
}

#[test]
fn the_operator_bans_a_player_who_has_just_quit() {
    let folder = tempfile::tempdir().unwrap();
    let root = folder.path();
    let (_server, [code, _]) = start(root);
    let _ash = Process::guest(&root.join("Ash"), &code, &["--name", "Ash"]);
    let mut birch = Process::guest(&root.join("Birch"), &code, &["--name", "Birch"]);
    let key = key_of(root, "Birch");
    birch.quit();
    until("the seat to be free", || order(root, &["list"])["parties"][0]["players"][1].is_null());

    order(root, &["ban", &key[..16]]);
    assert_eq!(order(root, &["list"])["banned"], json!([key]));
    assert!(Process::start(&root.join("Birch"), &["join", &code]).failure().contains("banned from this server"));
}

#[test]
#[cfg(unix)]
fn players_read_that_the_server_is_stopping_and_are_back_when_it_is() {
    let folder = tempfile::tempdir().unwrap();
    let root = folder.path();
    let (mut server, [code, _]) = start(root);
    let mut ash = Process::guest(&root.join("Ash"), &code, &[]);
    server.signal(nix::sys::signal::Signal::SIGTERM);
    assert_eq!(server.finish().0, Some(0));
    let reason = loop {
        let notice = ash.wait("notice")["message"].as_str().unwrap().to_owned();
        if notice.contains("server") || notice.contains("link") {
            break notice;
        }
    };
    assert!(reason.contains("server") && reason.contains("stop"), "{reason}");
    let _server = start(root);
    ash.wait("joined");
}
