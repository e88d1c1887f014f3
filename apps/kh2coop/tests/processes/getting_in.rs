//! Codes, refusals, and the ways in and out of a party.

use coop_net::Invite;

use crate::process::{Process, kh2coop};

#[test]
fn each_reason_for_not_getting_in_has_its_own_message() {
    let root = tempfile::tempdir().unwrap();
    let folder = |name: &str| root.path().join(name);
    let refusal = |code: &str| {
        let mut outsider = Process::start(&folder("outsider"), &["join", code]);
        let message = outsider.wait("refused")["message"].as_str().unwrap().to_owned();
        assert_eq!(outsider.failure().trim(), message);
        message
    };
    let (mut host, code) = Process::host(&folder("host"), &[]);
    assert!(Process::start(&folder("host"), &["join", &code]).failure().contains("is in use by another kh2coop"));
    assert!(refusal(&code[..code.len() - 1]).contains("damaged"));
    let forged = Invite { secret: coop_party::PartySecret([0; 12]), ..code.parse().unwrap() };
    assert!(refusal(&forged.to_string()).contains("secret"));
    let moved_away = Invite { key: coop_net::public_key(&[2; 32]), ..code.parse().unwrap() };
    assert!(refusal(&moved_away.to_string()).contains("somebody else is now at the address"));

    let pasted = format!(" `{}\r\n{}\u{200b}` ", &code[..40], &code[40..]);
    let mut guests = ["a", "b", "c"].map(|name| Process::guest(&folder(name), &pasted, &[]));
    assert!(refusal(&code).contains("The party is full"));
    host.type_line("/end");
    assert_eq!(guests[0].wait("left")["message"], "The host ended the party.");
    assert!(refusal(&code).contains("not hosting"));
    host.quit();
    let message = refusal(&code);
    assert!(message.contains("did not answer"), "{message}");
}

#[test]
fn a_code_outlives_its_host_and_a_guest_can_leave_and_come_back() {
    let root = tempfile::tempdir().unwrap();
    let (mut host, code) = Process::host(&root.path().join("host"), &[]);
    let mut guest = Process::guest(&root.path().join("guest"), &code, &["--name", "Birch"]);
    guest.type_line("/leave");
    assert_eq!(host.wait("member_left")["name"], "Birch");
    assert_eq!(guest.state_when(|state| state["members"][0]["name"] == "Birch")["leader"], serde_json::Value::Null);
    host.quit();

    let (mut host, again) = Process::host(&root.path().join("host"), &[]);
    assert_eq!(again, code);
    host.close_stdin();
    guest.type_line(&format!("/join {code}"));
    guest.wait("joined");
    guest.type_line("/say hello \x1b[2J\"there\"");
    assert_eq!(
        host.wait("chat"),
        serde_json::json!({ "event": "chat", "name": "Birch", "text": "hello [2J\"there\"" })
    );
}

#[test]
fn a_rejected_command_is_an_error_event_and_nothing_more() {
    let root = tempfile::tempdir().unwrap();
    let (mut host, _) = Process::host(root.path(), &[]);
    let long_chat = "x".repeat(281);
    let long_line = "y".repeat(1 << 20);
    for (line, expected) in [
        ("/dance", "is no command"),
        ("/kik Ash", "Did you mean /kick NAME?"),
        ("/shpo", "Did you mean /shop?"),
        ("/eidt", "Did you mean /edit [save|cancel]?"),
        ("/leave now", "Did you mean /leave?"),
        ("/go moon", "no zone \"moon\""),
        ("/propose arena 99", "from 1 to 20"),
        ("/propose arena -1", "is no tier"),
        ("/yes", "no proposal"),
        ("/name ", "it is empty"),
        (&long_chat, "longer than 280"),
        (&long_line, "longer than 4096"),
    ] {
        host.type_line(line);
        assert!(host.wait("error")["message"].as_str().unwrap().contains(expected), "{expected}");
    }
    host.quit();
    assert_eq!(host.all("chat", "text"), [""; 0]);
}

#[test]
fn wrong_usage_exits_2() {
    for arguments in [
        &["join"][..],
        &["host", "--network", "moon"],
        &["host", "--network", "local", "--relay", "https://relay.example"],
    ] {
        assert_eq!(kh2coop().args(arguments).output().unwrap().status.code(), Some(2), "{arguments:?}");
    }
}

#[test]
fn lines_typed_in_one_go_reach_the_party_that_they_were_meant_for() {
    let root = tempfile::tempdir().unwrap();
    let (mut host, code) = Process::host(&root.path().join("host"), &[]);
    let mut guest = Process::start(&root.path().join("guest"), &[]);
    guest.type_line(&format!("/join {code}\n/leave\n/join {code}\n/name Zed\n/say hello"));
    assert_eq!(host.wait("chat")["name"], "Zed");
    guest.type_line("/leave\n/state");
    assert_eq!(guest.wait("state")["members"][0]["name"], "Zed");
}
