//! Real players on a real `kh2coop-server`.

use std::path::{Path, PathBuf};
use std::process::Command;

use serde_json::Value;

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
    (0..3).for_each(|_| drop(players[1].wait("enemy_died")));

    server.kill();
    players.iter_mut().for_each(|player| hear(player, "The link to the host is lost"));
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
        let (rewards, paid) = (player.all("reward", "id"), file["profile"]["prizes"].as_u64().unwrap() as usize);
        assert_eq!((rewards.len(), file["receipts"].as_object().unwrap().len()), (paid, paid));
        assert_eq!(paid, players[0].all("reward", "id").len());
        // The chest may or may not have been opened.
        assert!([deaths.len(), deaths.len() + 1].contains(&paid), "{name} has {paid} for {} deaths", deaths.len());
        assert!(player.all("notice", "message").iter().all(|it| !it.contains("hosts the party now")), "nobody elects");
    }
}

#[test]
fn what_was_typed_for_a_party_that_has_gone_is_not_done_at_home() {
    let root = tempfile::tempdir().unwrap();
    let (mut server, [code, _]) = start(root.path());
    let mut ash = Process::guest(&root.path().join("Ash"), &code, &[]);
    server.kill();
    hear(&mut ash, "The link to the host is lost");
    ["/edit", "/edit save", "/propose rift", "/leave", "/say home"].into_iter().for_each(|line| ash.type_line(line));
    ash.wait("chat");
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
    let ((mut ash, code), (mut elm, other)) = (open("Ash"), open("Elm"));
    let mut birch = Process::guest(&root.join("Birch"), &code, &["--name", "Birch"]);
    assert!(code != other && birch.state_when(with(2, "hideout"))["leader"] == "Ash");
    ash.kill();
    let (mut ash, again) = open("Ash");
    assert_eq!(again, code);

    let list = order(root, &["list"]);
    let party = list["parties"].as_array().unwrap().iter().find(|it| it["players"][1]["name"] == "Birch").unwrap();
    let (id, key) = (party["id"].as_str().unwrap(), &party["players"][1]["key"].as_str().unwrap()[..8]);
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
    until("the party's file to go", || !root.join(format!("server/parties/{id}.json")).exists());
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
