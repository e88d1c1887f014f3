//! Strangers on a real `kh2coop-server realm`.

use std::fs;
use std::path::Path;
use std::process::Command;

use serde_json::Value;

use crate::process::{Process, hear};
use crate::server::{order, program};

pub(crate) fn start(root: &Path) -> (Process, String) {
    let mut server = Process::start_as(Command::new(program()), None, &root.join("server"), &["realm"]);
    let code = server.wait("realm")["code"].as_str().unwrap().to_owned();
    (server, code)
}

pub(crate) fn log_in(root: &Path, code: &str, name: &str) -> Process {
    let mut player = Process::start(&root.join(name), &["join", code, "--name", name]);
    assert_eq!(player.wait("logged_in")["name"], name);
    player
}

pub(crate) fn sees(count: usize) -> impl Fn(&Value) -> bool {
    move |state| state["zone"] == "plaza" && state["nearby"].as_array().unwrap().len() == count
}

/// The message of the next event of this kind, after `line`.
pub(crate) fn ask(player: &mut Process, line: &str, kind: &str) -> String {
    player.type_line(line);
    player.wait(kind)["message"].as_str().unwrap().to_owned()
}

pub(crate) fn between<'a>(text: &'a str, before: &str, after: &str) -> &'a str {
    text.split_once(before).unwrap().1.split_once(after).unwrap().0
}

#[test]
fn strangers_meet_and_talk_and_find_each_other_again_after_the_server_is_killed() {
    let folder = tempfile::tempdir().unwrap();
    let root = folder.path();
    let (mut server, code) = start(root);
    let mut players = ["Ash", "Birch", "Cedar"].map(|name| log_in(root, &code, name));
    for player in &mut players {
        assert_eq!(player.state_when(sees(2))["server_run"], true);
    }
    let [ash, birch, cedar] = &mut players;
    ash.type_line("/tell birch psst");
    ash.type_line("hello");
    assert_eq!(birch.wait("chat")["channel"], "whisper");
    assert_eq!(
        cedar.wait("chat"),
        serde_json::json!({ "event": "chat", "name": "Ash", "text": "hello", "channel": "zone" })
    );
    assert_eq!(ask(ash, "/who", "notice"), "Others here: Birch; Cedar.");
    ask(ash, "/friend Birch", "notice");
    ask(birch, "/friend Ash", "notice");
    ask(cedar, "/character new wren", "notice");

    server.kill();
    let (_server, same) = start(root);
    assert_eq!(same, code);
    assert_eq!(order(root, &["realm", "code"])["code"], code);
    for (player, character) in players.iter_mut().zip(["Ember, level 1", "Ember, level 1", "Wren, level 1"]) {
        assert_eq!(player.wait("logged_in")["character"], character);
        player.state_when(sees(2));
    }
    assert_eq!(ask(&mut players[0], "/friends", "notice"), "Your friends: Birch (online).");
    players[1].quit();
    players[0].state_when(sees(1));
}

#[test]
fn a_bot_takes_up_a_challenge_and_wins_a_round_and_then_the_duel_by_forfeit() {
    let folder = tempfile::tempdir().unwrap();
    let root = folder.path();
    let (_server, code) = start(root);
    let mut ash = log_in(root, &code, "Ash");
    let mut bot = Process::start(&root.join("bot"), &["join", &code, "--bot", "--name", "Birch"]);
    ash.state_when(sees(1));
    ash.type_line("/duel birch");
    assert_eq!(bot.wait("invited"), serde_json::json!({ "event": "invited", "name": "Ash", "kind": "duel" }));
    assert_eq!(ash.wait("duel_started")["name"], "Birch");
    for _round in 0..2 {
        assert_eq!(ash.wait("zone_entered")["zone"], "ring");
    }
    ash.quit();
    assert_eq!(bot.wait("duel_ended"), serde_json::json!({ "event": "duel_ended", "winner": "Birch" }));
    bot.type_line("/ladder");
    hear(&mut bot, "Birch 1662 (won 1, lost 0)");
}

#[test]
fn a_block_takes_a_challenge_back() {
    let folder = tempfile::tempdir().unwrap();
    let (_server, code) = start(folder.path());
    let [mut ash, mut birch] = ["Ash", "Birch"].map(|name| log_in(folder.path(), &code, name));
    ash.state_when(sees(1));
    ash.type_line("/duel Birch");
    birch.wait("invited");
    ash.type_line("/block Birch");
    hear(&mut ash, "You no longer hear from Birch");
    assert_eq!(ask(&mut birch, "/accept", "error"), "Ash is not in a plaza here, or is about to set out.");
}

#[test]
fn a_profile_from_outside_never_enters_and_is_as_it_was_afterwards() {
    let folder = tempfile::tempdir().unwrap();
    let root = folder.path();
    let sample = Path::new(env!("CARGO_MANIFEST_DIR")).join("../../fixtures/2/arena");
    fs::create_dir(root.join("Ash")).unwrap();
    for name in ["profile.json", "receipts.jsonl"] {
        fs::copy(sample.join(name), root.join("Ash").join(name)).unwrap();
    }
    let (_server, code) = start(root);
    // The sample has a shard set aside, which comes back at the first start.
    let mut ash = Process::start(&root.join("Ash"), &[]);
    let own = ash.state_when(|state| state["profile"]["shards"] == 2)["profile"].clone();
    ash.quit();
    let stored = || fs::read_to_string(root.join("Ash/profile.json")).unwrap();
    let before = stored();

    let mut ash = Process::start(&root.join("Ash"), &["--name", "Ash"]);
    for _ in 0..2 {
        ash.type_line(&format!("/join {code}"));
        ash.wait("logged_in");
        let profile = ash.state_when(sees(0))["profile"].clone();
        assert_eq!(profile, serde_json::json!({ "xp": 0, "level": 1, "coins": 0, "shards": 0, "items": 0 }));
        assert_eq!(ask(&mut ash, "/buy shard", "error"), "That costs 50 coins, and you have 0.");
        assert_eq!(ask(&mut ash, "/fuze gem", "error"), "That is no command. Did you mean /fuse ITEM?");
        ask(&mut ash, "/character new bramble", "notice");
        assert_eq!(ask(&mut ash, "/leave", "left"), "You left the realm.");
        assert_eq!(ash.state_when(|state| state["zone"] == "hideout")["profile"], own);
    }
    ash.type_line("/go meadow");
    ash.state_when(|state| state["zone"] == "meadow");
    ash.quit();
    assert_eq!(stored(), before);
}

#[test]
fn an_account_follows_its_player_to_a_linked_pc_and_outlives_a_lost_one() {
    let folder = tempfile::tempdir().unwrap();
    let root = folder.path();
    let (_server, code) = start(root);
    let mut first = log_in(root, &code, "Ash");
    ask(&mut first, "/character new wren", "notice");
    let link = ask(&mut first, "/link", "secret");
    let link = between(&link, "code is ", ",");
    let phrase = ask(&mut first, "/recovery", "secret");
    let phrase = between(&phrase, ": ", ".");

    let stranger = Process::start(&root.join("second"), &["join", &code, "--name", "ASH"]);
    assert!(stranger.failure().contains("is taken in this realm"));
    let mut second = Process::start(&root.join("second"), &["join", &code, "--link", link]);
    assert_eq!(second.wait("logged_in")["character"], "Wren, level 1");
    assert_eq!(first.wait("left")["message"], "Your account has logged in somewhere else.");

    let mut third = Process::start(&root.join("third"), &["join", &code, "--recover"]);
    third.type_line(phrase);
    assert_eq!(third.wait("logged_in")["name"], "Ash");
    third.type_line("/export");
    hear(&mut third, "realm-account.json");
    let export: Value = serde_json::from_slice(&fs::read(root.join("third/realm-account.json")).unwrap()).unwrap();
    assert_eq!(["characters", "public_keys"].map(|list| export[list].as_array().unwrap().len()), [2, 1]);

    first.quit();
    for log in fs::read_dir(root.join("Ash/logs")).unwrap() {
        let log = fs::read_to_string(log.unwrap().path()).unwrap();
        assert!(log.contains("in the realm") && !log.contains(link) && !log.contains(phrase));
    }
}

#[test]
fn a_ban_holds_through_a_backup_and_its_restore() {
    let folder = tempfile::tempdir().unwrap();
    let root = folder.path();
    let (mut server, code) = start(root);
    let [mut ash, mut birch] = ["Ash", "Birch"].map(|name| log_in(root, &code, name));
    assert_eq!(order(root, &["realm", "moderator", "ash"])["message"], "Ash is a moderator.");
    ask(&mut ash, "/ban Birch forever spam", "notice");
    assert_eq!(birch.wait("left")["message"], "You are banned for good. The reason: spam");
    birch.quit();

    let backup = root.join("copy.sqlite");
    order(root, &["realm", "backup", backup.to_str().unwrap()]);
    ask(&mut ash, "/pardon Birch", "notice");
    let refusal = |words: [&str; 2]| {
        let mut command = Command::new(program());
        let output = command.arg("realm").args(words).arg("--data-dir").arg(root.join("server")).output().unwrap();
        assert!(!output.status.success());
        String::from_utf8(output.stderr).unwrap()
    };
    assert!(refusal(["backup", backup.to_str().unwrap()]).contains("is there already"));
    refusal(["restore", backup.to_str().unwrap()]);
    server.kill();

    let damaged = root.join("half.sqlite");
    let bytes = fs::read(&backup).unwrap();
    fs::write(&damaged, &bytes[..bytes.len() / 2]).unwrap();
    assert!(refusal(["restore", damaged.to_str().unwrap()]).contains("is no whole backup"));
    order(root, &["realm", "restore", backup.to_str().unwrap()]);
    assert!(root.join("server/server.sqlite.replaced1").exists());
    let (_server, same) = start(root);
    assert_eq!(same, code);
    assert!(Process::start(&root.join("Birch"), &["join", &code]).failure().contains("banned for good"));
}
