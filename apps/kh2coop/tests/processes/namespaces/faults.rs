//! What a join and `doctor` say of each step that can fail.

use coop_net::{Invite, Relay};
use serde_json::Value;

use super::home::Nat;
use super::internet::Internet;
use super::namespace::Namespace;

/// The network's checks, each as "ok" or "FIX", its name and its message.
fn doctor(internet: &Internet, pc: &Namespace, relay: &str) -> String {
    let mut command = pc.command("");
    command.arg(env!("CARGO_BIN_EXE_kh2coop")).args(["doctor", "--json", "--network", "internet", "--relay", relay]);
    let output = command.arg("--game").arg(internet.folder("no game")).output().unwrap();
    let report: Value = serde_json::from_slice(&output.stdout).unwrap();
    let line = |check: &Value| {
        format!("{} {}: {}\n", if check["ok"] == true { "ok" } else { "FIX" }, check["name"], check["message"])
    };
    report["checks"].as_array().unwrap()[1..].iter().map(line).collect::<String>().replace('"', "")
}

fn assert_says(text: &str, words: &[&str]) {
    assert!(words.iter().all(|it| text.contains(it)), "{words:?} in {text}");
}

#[test]
#[ignore = "needs root, iproute2 and nftables; `cargo xtask ci` runs it"]
fn a_failed_join_and_the_doctor_name_the_step() {
    let mut internet = Internet::new();
    let mut homes = [(); 2].map(|()| internet.home(Nat::Ordinary));
    let [hosts, pc] = homes.each_mut().map(|home| home.pc());
    let unplugged = Namespace::new();
    // This host has the relay from its settings.
    std::fs::create_dir(internet.folder("Ash")).unwrap();
    std::fs::write(internet.folder("Ash/config.toml"), format!("relay = \"{}\"", internet.relay)).unwrap();
    let mut host = internet.play(&hosts, "Ash", &["host"]);
    let invite: Invite = host.wait("invite")["code"].as_str().unwrap().parse().unwrap();
    assert_eq!(invite.relay.as_ref(), Some(&internet.relay));

    let other = internet.relay.parse::<Relay>().unwrap().pinned(b"another certificate").to_string();
    let stopped = internet.relay.replace(":7842", ":7843");
    let join = |pc, name, relay: &str| {
        internet.play(pc, name, &["join", &Invite { relay: Some(relay.into()), ..invite.clone() }.to_string()])
    };
    let failures = [
        (join(&unplugged, "a", &internet.relay), "This PC is on no network"),
        (join(&pc, "b", &other), "showed the wrong certificate"),
        (join(&pc, "c", &stopped), "no firewall blocks TCP port 7843"),
    ];
    for (guest, words) in failures {
        assert_says(&guest.failure(), &[words]);
    }
    host.quit();
    assert_says(&join(&pc, "d", &internet.relay).failure(), &["works, but the host is not there"]);

    let check = |pc, relay| doctor(&internet, pc, relay);
    assert_says(&check(&pc, &internet.relay), &["ok network", "ok relay", "address is known", "ok upnp: No router"]);
    assert_says(&check(&pc, &other), &["FIX relay", "wrong certificate"]);
    assert_says(&check(&unplugged, &internet.relay), &["FIX network: This PC is on no network"]);
    homes[1].block_udp();
    assert_says(&check(&pc, &internet.relay), &["ok relay", "UDP may be blocked"]);
}

#[test]
#[ignore = "needs root and iproute2; `cargo xtask ci` runs it"]
fn the_relay_keeps_its_url_and_the_servers_codes_carry_it() {
    let mut internet = Internet::new();
    assert!(internet.relay.starts_with("https://203.0.113.1:7842/#cert="), "{}", internet.relay);
    let invite: Invite = internet.server.wait("invite")["code"].as_str().unwrap().parse().unwrap();
    assert_eq!(invite.relay.as_ref(), Some(&internet.relay));
    let mut home = internet.home(Nat::Ordinary);
    let pc = home.pc();
    home.block_udp();
    let mut guest = internet.play(&pc, "Birch", &["join", &invite.to_string()]);
    guest.wait("joined");
    guest.state_when(|state| state["members"][0]["link"]["relayed"] == true);

    internet.server.kill();
    let mut server = internet.machine.serve(&internet.folder("server"));
    assert_eq!(server.wait("relay")["url"], internet.relay);
}
