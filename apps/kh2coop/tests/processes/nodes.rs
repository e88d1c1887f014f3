//! A realm on PostgreSQL, with several real nodes.

use std::path::{Path, PathBuf};
use std::process::{Command, Output};
use std::time::Instant;

use nix::sys::signal::Signal;
use serde_json::Value;
use tempfile::TempDir;
use test_postgres::Postgres;

use crate::process::{Process, hear, until};
use crate::realm::{ask, between, log_in, sees};
use crate::server::program;

struct Realm {
    root: TempDir,
    postgres: Postgres,
}

struct Node {
    process: Process,
    folder: PathBuf,
    /// It leads here first.
    code: String,
}

impl Realm {
    fn new() -> Self {
        Self { root: tempfile::tempdir().unwrap(), postgres: Postgres::start() }
    }

    fn node(&self, name: &str) -> Node {
        let options = self.postgres.options();
        Node::start(&self.root.path().join(name), &options.each_ref().map(String::as_str))
    }

    fn two_nodes(&self) -> [Node; 2] {
        let nodes = ["one", "two"].map(|name| self.node(name));
        until("both know of the other", || nodes.iter().all(|node| node.status()["other_nodes"][0] == 0));
        nodes
    }

    fn player(&self, node: &Node, name: &str) -> Process {
        log_in(self.root.path(), &node.code, name)
    }

    fn bot(&self, node: &Node, name: &str) -> Process {
        let mut bot = Process::start(&self.root.path().join(name), &["join", &node.code, "--bot", "--name", name]);
        bot.wait("logged_in");
        bot
    }

    fn stored_profile(&self, name: &str) -> Value {
        let select = format!("SELECT profile FROM characters JOIN accounts ON id = account WHERE name = '{name}'");
        serde_json::from_str(&self.postgres.sql(&select)).unwrap()
    }
}

impl Node {
    fn start(folder: &Path, options: &[&str]) -> Self {
        let mut process = Process::start_as(Command::new(program()), None, folder, &[&["realm"], options].concat());
        let code = process.wait("realm")["code"].as_str().unwrap().to_owned();
        process.wait("admin");
        Self { process, folder: folder.into(), code }
    }

    fn order(&self, words: &[&str]) -> Value {
        let output = command(&self.folder, words);
        assert!(output.status.success(), "{}", String::from_utf8_lossy(&output.stderr));
        serde_json::from_slice(&output.stdout).unwrap()
    }

    fn status(&self) -> Value {
        self.order(&["list"])
    }

    fn has(&self, zones: &str, name: &str) -> bool {
        self.status()[zones].to_string().contains(name)
    }
}

fn command(folder: &Path, words: &[&str]) -> Output {
    Command::new(program()).arg("realm").args(words).args(["--json", "--data-dir"]).arg(folder).output().unwrap()
}

fn refusal(folder: &Path, words: &[&str]) -> String {
    let output = command(folder, words);
    assert_eq!(output.status.code(), Some(1), "{words:?}");
    String::from_utf8(output.stderr).unwrap()
}

fn in_a_party_of(count: usize) -> impl Fn(&Value) -> bool {
    move |state| state["members"].as_array().unwrap().len() == count
}

#[test]
#[ignore = "needs PostgreSQL; `cargo xtask postgres` runs it"]
fn players_on_two_nodes_see_each_other_online_whisper_invite_and_are_moderated() {
    let realm = Realm::new();
    let [one, two] = realm.two_nodes();
    let mut ash = realm.player(&one, "Ash");
    let mut birch = realm.player(&two, "Birch");
    let mut cedar = realm.player(&two, "Cedar");
    ash.type_line("/friend Birch");
    hear(&mut ash, "once they add you");
    birch.type_line("/friend Ash");
    hear(&mut birch, "are friends");
    ash.type_line("/friends");
    hear(&mut ash, "Birch (online)");

    ash.type_line("/tell birch over here");
    for player in [&mut ash, &mut birch] {
        let whisper = player.wait("chat");
        assert_eq!([&whisper["name"], &whisper["text"], &whisper["channel"]], ["Ash", "over here", "whisper"]);
    }
    assert_eq!(ask(&mut ash, "/tell Dale hello", "error"), "Nobody called Dale is online.");
    birch.type_line("/report Ash rude");
    hear(&mut birch, "have your report");
    assert!(one.order(&["reports"])["message"].as_str().unwrap().contains("over here"));

    ash.type_line("/invite Birch");
    birch.wait("invited");
    birch.type_line("/accept");
    birch.state_when(in_a_party_of(2));
    assert!(one.has("plazas", "Birch"));
    assert_eq!(birch.all("logged_in", "name").len(), 1, "a move looks like a load");
    assert!(birch.all("notice", "message").iter().all(|notice| !notice.contains("lost")));

    one.order(&["announce", "Hello to all"]);
    hear(&mut cedar, "Hello to all");
    ash.type_line("/post anyone?");
    until("the post", || ask(&mut cedar, "/board", "notice").contains("anyone?"));
    cedar.type_line("/apply Ash");
    cedar.state_when(in_a_party_of(3));

    two.order(&["ban", "Cedar", "1h", "spam"]);
    assert!(cedar.wait("left")["message"].as_str().unwrap().contains("banned"));

    // A login on the other node is taken to the party, and ends the first.
    let link = ask(&mut birch, "/link", "secret");
    let arguments = ["join", &two.code, "--link", between(&link, "code is ", ",")];
    Process::start(&realm.root.path().join("other PC"), &arguments).state_when(in_a_party_of(2));
    assert!(birch.wait("left")["message"].as_str().unwrap().contains("somewhere else"));
}

#[test]
#[ignore = "needs PostgreSQL; `cargo xtask postgres` runs it"]
fn a_queue_joins_players_of_two_nodes_and_they_go_on_together_when_theirs_dies() {
    let realm = Realm::new();
    let mut nodes = realm.two_nodes();
    let mut bots = [realm.bot(&nodes[0], "Ash"), realm.bot(&nodes[1], "Birch")];
    for bot in &mut bots {
        bot.type_line("/queue rift");
    }
    for bot in &mut bots {
        bot.nth(3, "reward");
    }
    let doomed = nodes.iter_mut().find(|node| node.has("adventures", "Ash")).unwrap();
    assert!(doomed.has("adventures", "Birch"));
    doomed.process.kill();
    let killed = Instant::now();
    for (bot, name) in bots.iter_mut().zip(["Ash", "Birch"]) {
        bot.nth(2, "logged_in");
        println!("{name} was on the other node after {:?}.", killed.elapsed());
        bot.state_when(|state| sees(1)(state) && in_a_party_of(2)(state));
        assert_eq!(realm.stored_profile(name)["prizes"], bot.all("reward", "id").len());
    }
    // The second node's code leads to both, so one of these has to go past a dead node.
    realm.player(&nodes[1], "Cedar");
}

#[test]
#[ignore = "needs PostgreSQL; `cargo xtask postgres` runs it"]
fn a_node_that_was_frozen_pays_what_had_been_earned_and_the_price_of_its_run_comes_back() {
    let realm = Realm::new();
    let [one, two] = realm.two_nodes();
    let mut ash = realm.bot(&one, "Ash");
    realm.postgres.sql(r#"UPDATE characters SET profile = REPLACE(profile, '"coins":0', '"coins":50')"#);
    ash.type_line("/buy shard");
    hear(&mut ash, "Bought");
    ash.type_line("/propose reality");
    ash.wait("reward");
    realm.postgres.sql("ALTER TABLE rewards ADD CONSTRAINT shut CHECK (false) NOT VALID");
    until("a reward that is not stored", || one.status()["unstored"].as_u64() > Some(1));
    one.process.signal(Signal::SIGSTOP);
    ash.nth(2, "logged_in");
    assert!(two.has("plazas", "Ash"));
    let stored_before = realm.stored_profile("Ash")["prizes"].as_u64();
    realm.postgres.sql("ALTER TABLE rewards DROP CONSTRAINT shut");
    one.process.signal(Signal::SIGCONT);
    until("a new lease", || two.status()["other_nodes"][0] == 0 && one.status()["unstored"] == 0);
    assert!(realm.stored_profile("Ash")["prizes"].as_u64() > stored_before);

    let stored = realm.stored_profile("Ash");
    let shards = 1 + stored["shards_found"].as_u64().unwrap();
    assert_eq!(stored["shards"], shards);
    ash.state_when(|state| state["profile"]["shards"] == shards);
    ash.nth(stored["prizes"].as_u64().unwrap() as usize, "reward");
    assert_eq!(stored["prizes"], ash.all("reward", "id").len());
    realm.player(&one, "Birch");
    assert!(one.has("plazas", "Birch"));
}

#[test]
#[ignore = "needs PostgreSQL; `cargo xtask postgres` runs it"]
fn a_fight_goes_on_through_an_outage_and_a_drained_node_stops_when_it_has_ended() {
    let realm = Realm::new();
    let [mut one, two] = realm.two_nodes();
    let mut ash = realm.bot(&one, "Ash");
    let mut birch = realm.player(&one, "Birch");
    ash.type_line("/propose arena");
    ash.wait("reward");
    assert!(one.has("adventures", "Ash"));

    realm.postgres.crash();
    assert!(ask(&mut birch, "/character new wren", "error").contains("not confirmed"));
    for _ in 0..4 {
        ash.wait("enemy_died");
    }
    assert!(one.status()["unstored"].as_u64() > Some(0));
    realm.postgres.start_again();
    until("the database", || one.status()["unstored"] == 0);

    one.order(&["drain"]);
    until("Birch's move", || two.has("plazas", "Birch"));
    ash.nth(1, "encounter_cleared");
    let (status, log) = one.process.finish();
    assert_eq!(status, Some(0));
    assert!(!log.contains(&realm.postgres.password()) && log.contains("a query failed"));
    ash.state_when(sees(1));
    assert_eq!(ash.all("logged_in", "name").len(), 1);
    assert_eq!(realm.stored_profile("Ash")["prizes"], ash.all("enemy_died", "id").len() + 1, "and the chest");
    assert!(refusal(&two.folder, &["drain"]).contains("No other node"));
}

#[test]
#[ignore = "needs PostgreSQL; `cargo xtask postgres` runs it"]
fn a_party_that_cannot_reach_the_node_that_it_is_sent_to_comes_back_and_sets_out() {
    let realm = Realm::new();
    let two = realm.node("two");
    // It is now said to be where nobody answers. The other starts later, so that it never reads the true address.
    let gone = Node::start(&realm.root.path().join("gone"), &[]).code;
    let key = two.code.parse::<coop_net::Invite>().unwrap().key;
    realm.postgres.sql(&format!("UPDATE nodes SET code = '{gone}' WHERE node_key = '{key}'"));
    let one = realm.node("one");
    until("the first knows of the second", || one.status()["other_nodes"][0] == 0);
    let _others = ["Birch", "Cedar"].map(|name| realm.player(&one, name));
    let mut ash = realm.bot(&one, "Ash");
    ash.type_line("/propose rift");
    until("Ash's going", || !one.has("plazas", "Ash"));
    until("Ash's return", || one.has("plazas", "Ash"));
    until("the word", || realm.postgres.sql("SELECT bulletin_json FROM nodes").contains(r#"reach":true"#));
    ash.state_when(sees(2));
    ash.type_line("/propose rift");
    ash.wait("reward");
    assert!(one.has("adventures", "Ash"));
}

#[test]
#[ignore = "needs PostgreSQL; `cargo xtask postgres` runs it"]
fn what_was_earned_in_an_outage_is_paid_even_if_its_node_dies_meanwhile() {
    let realm = Realm::new();
    let mut one = realm.node("one");
    let mut ash = realm.bot(&one, "Ash");
    ash.type_line("/propose rift");
    ash.wait("reward");
    realm.postgres.crash();
    let backlog = one.folder.join("backlog.json");
    let waiting = || std::fs::read_to_string(&backlog).unwrap_or_default().matches(r#""reward""#).count();
    until("the backlog", || waiting() >= 3);
    one.process.kill();
    let kept = waiting() as u64;
    realm.postgres.start_again();
    let stored_before = realm.stored_profile("Ash")["prizes"].as_u64().unwrap();

    let _one = realm.node("one");
    until("its end", || !backlog.exists());
    let stored = realm.stored_profile("Ash")["prizes"].as_u64().unwrap();
    // One may have been committed just as the database went.
    assert!((stored_before + 1..=stored_before + kept).contains(&stored), "{stored_before} and {kept} made {stored}");
    ash.nth(stored as usize, "reward");
}

#[test]
#[ignore = "needs PostgreSQL; `cargo xtask postgres` runs it"]
fn the_queue_finds_a_duelist_on_another_node_and_the_ladder_is_the_whole_realms() {
    let realm = Realm::new();
    let nodes = realm.two_nodes();
    let mut players = [realm.player(&nodes[0], "Ash"), realm.player(&nodes[1], "Birch")];
    for player in &mut players {
        player.type_line("/queue duel");
    }
    assert_eq!(players[0].wait("duel_started")["name"], "Birch");
    players[0].type_line("/go plaza");
    assert_eq!(players[1].wait("duel_ended")["winner"], "Birch");
    for (node, name) in nodes.iter().zip(["Cedar", "Dale"]) {
        let mut reader = realm.player(node, name);
        until("the ladder", || ask(&mut reader, "/ladder", "notice").contains("Birch 1662"));
    }
}

#[test]
#[ignore = "needs PostgreSQL; `cargo xtask postgres` runs it"]
fn a_run_goes_to_the_least_busy_node() {
    let realm = Realm::new();
    let [one, two] = realm.two_nodes();
    let _others = ["Birch", "Cedar"].map(|name| realm.player(&one, name));
    let mut ash = realm.bot(&one, "Ash");
    ash.type_line("/propose rift");
    ash.wait("reward");
    assert!(two.has("adventures", "Ash"));
}

#[test]
#[ignore = "needs PostgreSQL; `cargo xtask postgres` runs it"]
fn a_realm_moves_to_postgresql_whole_and_comes_back_in_a_backup() {
    let realm = Realm::new();
    let root = realm.root.path();
    let options = realm.postgres.options();
    let options = options.each_ref().map(String::as_str);
    let folder = root.join("one");
    let mut alone = Node::start(&folder, &[]);
    let mut ash = realm.bot(&alone, "Ash");
    ash.type_line("/propose rift");
    ash.nth(2, "reward");
    assert!(refusal(&folder, &[&["move"], &options[..]].concat()).contains("in use"));
    alone.process.kill();
    assert!(refusal(&folder, &[&["--network", "local"], &options[..]].concat()).contains("realm move"));
    alone.order(&[&["move"], &options[..]].concat());

    // The folder remembers the database.
    let mut moved = Node::start(&folder, &options[2..]);
    assert_eq!(moved.code, alone.code);
    ash.nth(2, "logged_in");
    ash.type_line("/character new wren");
    hear(&mut ash, "Wren");
    assert_eq!(realm.postgres.sql("SELECT COUNT(*) FROM rewards"), ash.all("reward", "id").len().to_string());

    let backup = root.join("backup.sqlite").display().to_string();
    moved.order(&[&["backup", &backup], &options[2..]].concat());
    moved.process.kill();
    moved.order(&["restore", &backup]);
    assert!(refusal(&folder, &[&["move"], &options[..]].concat()).contains("already"));
    realm.postgres.sql("INSERT INTO _sqlx_migrations VALUES (2, 'later', now(), true, '', 0)");
    let too_old = refusal(&root.join("two"), &[&["--network", "local"], &options[..]].concat());
    assert!(too_old.contains("newer kh2coop-server"), "{too_old}");
    realm.postgres.crash();
    let _restored = Node::start(&folder, &[]);
    assert!(ash.nth(3, "logged_in")["character"].as_str().unwrap().contains("Wren"));
}

#[test]
#[ignore = "needs PostgreSQL; `cargo xtask postgres` runs it"]
fn a_wrong_password_or_certificate_is_named_and_no_password_is_shown() {
    let realm = Realm::new();
    let folder = realm.root.path().join("one");
    let url = realm.postgres.url();
    let start = |url: &str| refusal(&folder, &["--network", "local", "--database", url]);
    let wrong = start(&url.replace("realm@", "realm:not-this@"));
    assert!(wrong.contains("password authentication failed") && !wrong.contains("not-this"), "{wrong}");
    let unchecked = start(url.split("&sslrootcert").next().unwrap());
    assert!(unchecked.contains("UnknownIssuer"), "{unchecked}");
}
