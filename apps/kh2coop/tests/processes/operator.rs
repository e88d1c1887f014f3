//! What an operator can do, of a realm and of a party server alike.

use std::fs;
use std::process::Command;

use crate::process::{Process, hear};
use crate::realm::{self, ask, log_in, sees};
use crate::server::{self, order, program};

fn write_settings(root: &std::path::Path, text: &str) {
    fs::create_dir_all(root.join("server")).unwrap();
    fs::write(root.join("server/server.toml"), text).unwrap();
}

#[test]
fn a_party_server_welcomes_announces_prints_its_codes_and_warns_before_it_stops() {
    let folder = tempfile::tempdir().unwrap();
    let root = folder.path();
    write_settings(root, "\u{feff}welcome = \"Be kind.\"\r\n");
    let (mut server, codes) = server::start(root);
    let mut ash = Process::start(&root.join("Ash"), &["join", &codes[0], "--name", "Ash"]);
    hear(&mut ash, "Be kind.");
    let printed = order(root, &["code"]).to_string();
    assert!(codes.iter().all(|code| printed.contains(code)), "{printed}");
    assert!(!order(root, &["newcode"]).to_string().contains(&codes[1]));
    assert!(Process::start(&root.join("Birch"), &["join", &codes[1]]).failure().contains("code"));

    order(root, &["announce", "Cake at <b>noon</b>"]);
    hear(&mut ash, "Cake at <b>noon</b>");
    order(root, &["stop", "--seconds", "1", "A new version"]);
    hear(&mut ash, "A new version");
    assert_eq!(server.finish().0, Some(0));
}

#[test]
fn a_realm_does_the_same_and_its_new_code_shuts_out_only_newcomers() {
    let folder = tempfile::tempdir().unwrap();
    let root = folder.path();
    write_settings(root, "welcome = \"Be kind.\"\n");
    let (mut server, old) = realm::start(root);
    let mut ash = log_in(root, &old, "Ash");
    hear(&mut ash, "Be kind.");
    ash.quit();

    let new = order(root, &["realm", "newcode"])["code"].as_str().unwrap().to_owned();
    assert_eq!(order(root, &["realm", "code"])["code"], new);
    assert!(Process::start(&root.join("Birch"), &["join", &old]).failure().contains("code"));
    let mut ash = log_in(root, &old, "Ash");
    let mut birch = log_in(root, &new, "Birch");
    ash.state_when(sees(1));
    ask(&mut ash, "/report Birch insults", "notice");
    let status = order(root, &["realm", "list"]);
    assert_eq!(
        (&status["plazas"][0]["players"], &status["open_reports"]),
        (&["Ash", "Birch"].into(), &1.into()),
        "{status}"
    );
    assert!(status["tick_ms"]["p99"].is_number());
    assert!(order(root, &["realm", "reports"]).to_string().contains("insults"));
    order(root, &["realm", "kick", "birch", "rudeness"]);
    assert!(birch.wait("left")["message"].as_str().unwrap().contains("rudeness"));

    order(root, &["realm", "announce", "Cake at noon"]);
    hear(&mut ash, "Cake at noon");
    order(root, &["realm", "stop", "--seconds", "1", "A new version"]);
    hear(&mut ash, "A new version");
    assert_eq!(server.finish().0, Some(0));
}

#[test]
fn a_realm_by_invitation_takes_each_invitation_once() {
    let folder = tempfile::tempdir().unwrap();
    let root = folder.path();
    write_settings(root, "invite_only = true\n");
    let (_server, code) = realm::start(root);
    assert!(Process::start(&root.join("Ash"), &["join", &code]).failure().contains("invitation"));
    let invitation = order(root, &["realm", "invite"])["invitation"].as_str().unwrap().to_owned();
    let join = |name| Process::start(&root.join(name), &["join", &code, "--name", name, "--link", &invitation]);
    assert_eq!(join("Ash").wait("logged_in")["name"], "Ash");
    join("Birch").failure();
}

#[test]
fn a_mistake_in_the_settings_is_named_and_nothing_starts() {
    let folder = tempfile::tempdir().unwrap();
    for (text, cause) in
        [("max_players = 0", "line 1"), ("invite_onyl = true", "invite_onyl"), ("version = 9", "newer")]
    {
        write_settings(folder.path(), text);
        let mut server = Process::start_as(Command::new(program()), None, &folder.path().join("server"), &["realm"]);
        let (code, stderr) = server.finish();
        assert!(code == Some(1) && stderr.contains("server.toml") && stderr.contains(cause), "{stderr}");
    }
}
