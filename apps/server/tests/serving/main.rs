//! The real server on loopback: its page, its guards and its limits.

#![cfg(unix)]

#[path = "../rig/mod.rs"]
mod rig;
mod storage;

use std::io::Write;
use std::net::{TcpListener, UdpSocket};
use std::os::fd::OwnedFd;
use std::os::unix::net::UnixStream;
use std::process::Command;
use std::time::Duration;

use coop_party::{ChatLine, Event, Request, Status};
use rig::*;
use serde_json::Value;
use sysinfo::Signal;

const TRICK: &str = "<b onclick=x>\"Ash\u{1b}[2J";

/// One party of two, and one of another game.
fn busy(folder: &std::path::Path) -> (Server, [Player; 3]) {
    let server = Server::start(folder, &[]);
    let first = Player::join(1, TRICK, Herd::new("a herd"), &server.own);
    let second = Player::join(2, "Birch", Herd::new("a herd"), &first.code(&server.own));
    let third = Player::join(3, "Cedar", Herd::new("<i>another</i> game"), &server.own);
    (server, [first, second, third])
}

fn refusal(player: &Player) -> String {
    if let Status::Ended(why) = player.member.status() { why.to_string() } else { panic!("it has a seat") }
}

#[test]
fn all_but_the_health_check_needs_the_token_and_names_stay_text() {
    let folder = tempfile::tempdir().unwrap();
    let (mut server, mut players) = busy(folder.path());
    assert!(server.url.starts_with("http://127.0.0.1:"));
    assert_eq!(server.get("health", ""), (200, "ok".into()));
    for path in ["", "status", "metrics", "?token=", "?token=wrong"] {
        assert_eq!([server.get(path, "").0, server.get(path, "wrong").0], [401; 2], "{path}");
    }
    let agent = ureq::Agent::config_builder().proxy(None).build().new_agent();
    let by_link = agent.post(format!("{}orders?token={}", server.url, server.token)).content_type("application/json");
    assert!(matches!(by_link.send(r#"{"order": "kick", "player": "Birch"}"#), Err(ureq::Error::StatusCode(401))));

    let page = server.get("", &server.token).1;
    assert!(
        page.contains("&lt;b onclick=x&gt;&quot;Ash[2J") && page.contains("&lt;i&gt;another") && !page.contains("<b ")
    );
    let metrics = server.get("metrics", &server.token).1;
    assert!(
        metrics.contains("kh2coop_players 3\n")
            && metrics.contains("kh2coop_hub_seconds_count")
            && metrics.contains("kh2coop_worst_ping_seconds ")
            && !metrics.contains("Ash")
    );
    let list = String::from_utf8(program(folder.path()).arg("list").output().unwrap().stdout).unwrap();
    assert!(list.contains("Ash[2J") && !list.contains('\u{1b}'), "{list}");

    let log = server.stop();
    let lines: Vec<Value> = log.lines().map(|line| serde_json::from_str(line).unwrap()).collect();
    assert_eq!(lines.iter().filter(|it| it["message"] == "player joined").count(), 3);
    assert!(lines.last().unwrap()["message"] == "stopped" && !log.contains(&server.token));
    players[0].play_until(|member| member.is_adrift());
    let _again = Server::start(folder.path(), &[]);
    players[0]
        .play_until(|member| !member.is_adrift() && member.record().unwrap().members.iter().all(|it| it.connected));
    assert!(!players[0].member.hosts());
}

#[test]
fn an_address_that_was_asked_for_and_is_in_use_stops_it() {
    let folder = tempfile::tempdir().unwrap();
    let udp = UdpSocket::bind("127.0.0.1:0").unwrap();
    let tcp = TcpListener::bind("127.0.0.1:0").unwrap();
    let taken =
        [("--port", udp.local_addr().unwrap().port().to_string()), ("--admin", tcp.local_addr().unwrap().to_string())];
    for (option, value) in taken {
        let output =
            program(folder.path()).args(["--network", "local", "--no-relay", option, &value]).output().unwrap();
        let message = String::from_utf8(output.stderr).unwrap();
        assert!(output.status.code() == Some(1) && message.contains(&format!("with {option}")), "{message}");
    }
}

#[test]
fn past_the_limit_on_parties_or_with_the_wrong_game_a_player_is_told() {
    let folder = tempfile::tempdir().unwrap();
    let server = Server::start(folder.path(), &["--max-parties", "2"]);
    let first = Player::join(1, "Ash", Herd::new("a herd"), &server.own);
    assert!(refusal(&Player::join(2, "Birch", Herd::new("a herd"), &server.own)).contains("no room for another party"));
    assert!(
        refusal(&Player::join(3, "Cedar", Herd::new("chess"), &first.code(&server.own)))
            .contains("The host plays a herd")
    );
}

#[test]
fn a_flooder_is_dropped_and_beside_it_and_one_who_never_reads_the_party_plays_on() {
    let folder = tempfile::tempdir().unwrap();
    let (server, [mut ash, mut birch, _]) = busy(folder.path());
    let code = ash.code(&server.own);
    let deaf = code.clone();
    let deaf = std::thread::spawn(move || misbehave(Vice::NeverReads, 4, &deaf, Duration::from_secs(120), 1));
    ash.play_until(|member| member.record().unwrap().members.len() == 3);
    assert_eq!(misbehave(Vice::Floods, 5, &code, Duration::from_secs(120), 2), 2);

    ash.member.request(Request::Say(ChatLine::new("still here").unwrap()));
    ash.exchange();
    let is_it = |event| matches!(event, Event::Chat { text, .. } if text == "still here");
    birch.play_until(|member| std::iter::from_fn(|| member.poll_event()).any(is_it));
    assert_eq!([ash.member.route().0, birch.member.route().0], [0; 2]);
    drop(server);
    assert_eq!(deaf.join().unwrap(), 1);
}

#[test]
fn bad_commands_say_why() {
    let folder = tempfile::tempdir().unwrap();
    let failure = |words: &[&str]| {
        let output = program(folder.path()).args(words).output().unwrap();
        assert_eq!(output.status.code(), Some(1), "{words:?}");
        String::from_utf8(output.stderr).unwrap()
    };
    assert!(failure(&["list"]).contains("No server has run in"));
    let (mut server, players) = busy(folder.path());
    assert!(failure(&["--network", "local"]).contains("is in use by another"));
    assert!(
        failure(&["kick", "Nobody"]).contains("No player here")
            && failure(&["close", "0"]).contains("no party with that id")
    );
    drop(players);
    server.stop();
    assert!(failure(&["health"]).contains("Check that it is running"));
}

#[test]
fn it_serves_and_stops_while_nobody_reads_its_output() {
    let folder = tempfile::tempdir().unwrap();
    let mut server = Server::start(folder.path(), &[]);
    server.stop();
    let (_unread, full) = stalled_output();
    let mut again = program(folder.path());
    again.args(["--network", "local"]).stdout(full.try_clone().unwrap()).stderr(full);
    server.child = again.spawn().unwrap();

    let mut ash = Player::join(1, "Ash", Herd::new("a herd"), &server.own);
    assert_eq!(*ash.member.status(), Status::Seated);
    let birch = Player::join(2, "Birch", Herd::new("a herd"), &ash.code(&server.own));
    assert_eq!(*birch.member.status(), Status::Seated);
    ash.play_until(|_| server.get("status", &server.token).1.contains("Birch"));
    assert!(server.signal(Signal::Term).success());
}

#[test]
fn a_terminal_that_closes_stops_it_cleanly() {
    let folder = tempfile::tempdir().unwrap();
    assert!(Server::start(folder.path(), &[]).signal(Signal::Hangup).success());
}

/// The reading end, and a writing end that takes nothing more, as a terminal after Ctrl-S.
fn stalled_output() -> (UnixStream, OwnedFd) {
    let (reader, mut writer) = UnixStream::pair().unwrap();
    writer.set_nonblocking(true).unwrap();
    while writer.write(b"\n").is_ok() {}
    writer.set_nonblocking(false).unwrap();
    (reader, writer.into())
}

#[test]
#[ignore = "needs Chromium; `cargo xtask ci` runs it"]
fn the_page_shows_parties_players_pings_and_traffic_needs_chromium() {
    let folder = tempfile::tempdir().unwrap();
    let (server, _players) = busy(&folder.path().join("server"));
    let show = |what: &str| {
        let mut chromium = Command::new("chromium");
        chromium
            .args("--headless --disable-gpu --disable-quic --no-first-run --disable-background-networking".split(' '));
        chromium.args([
            "--disable-component-update",
            "--disable-sync",
            "--no-proxy-server",
            "--window-size=1000,620",
            what,
        ]);
        chromium.arg("--host-resolver-rules=MAP * ~NOTFOUND, EXCLUDE 127.0.0.1");
        // It will not start as root with its sandbox on.
        chromium.args((Command::new("id").arg("-u").output().unwrap().stdout == b"0\n").then_some("--no-sandbox"));
        chromium.arg(format!("--user-data-dir={}", folder.path().join("chromium").display()));
        let output =
            chromium.arg(format!("{}?token={}", server.url, server.token)).output().expect("Chromium is not installed");
        assert!(output.status.success(), "{}", String::from_utf8_lossy(&output.stderr));
        String::from_utf8(output.stdout).unwrap()
    };
    let page = show("--dump-dom");
    for words in ["Players: 3", "Parties playing: 2", "<bdi>&lt;b onclick=x&gt;\"Ash[2J</bdi>", " ms</td>", " kB"] {
        assert!(page.contains(words), "{words}: {page}");
    }
    show(&format!("--screenshot={}/status-page.png", env!("CARGO_TARGET_TMPDIR")));
}
