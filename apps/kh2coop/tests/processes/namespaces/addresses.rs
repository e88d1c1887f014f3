//! PCs with several addresses, or whose address changes.

use std::ops::Range;
use std::path::Path;
use std::time::Duration;

use coop_net::Invite;

use super::lan::{Conditions, Lan};
use super::namespace::Namespace;
use super::party::{ADAPTER, ADDRESSES, Party, all_in, clear_the_fight, enemies};

#[test]
#[ignore = "needs root and iproute2; `cargo xtask ci` runs it"]
fn a_changed_address_keeps_the_connection() {
    let root = tempfile::tempdir().unwrap();
    let mut party = Party::gather(root.path(), Conditions::default());
    let [ash, birch, _] = &mut party.players;
    ash.type_line("/propose arena");
    birch.wait("enemy_died");

    // As a lease does, the new address comes with a gateway, though nothing is there. iroh waits for one before it moves.
    party.pcs[1].run(&format!(
        "ip address delete {}/24 dev {ADAPTER}
         ip address add 192.0.2.99/24 dev {ADAPTER}
         ip route add default via 192.0.2.254",
        ADDRESSES[1]
    ));
    birch.type_line("/say I have moved");
    ash.wait("chat");
    birch.state_when(|_| true);
    birch.wait("reward");

    birch.type_line("/report");
    let report = coop_disk::read_report(Path::new(birch.wait("report")["path"].as_str().unwrap())).unwrap();
    assert_eq!(report.players.iter().map(|it| it.link.reconnects).collect::<Vec<_>>(), [0; 3]);
    for player in &mut party.players {
        player.state_when(|state| all_in("arena", state) && !enemies(state).is_empty());
        assert_eq!(player.all("member_left", "name"), [""; 0]);
        assert_eq!(player.all("joined", "event").len(), 1);
    }
    clear_the_fight(&mut party.players);
}

#[test]
#[ignore = "needs root, nftables and VDE; `cargo xtask ci` runs it"]
fn both_ends_show_a_links_ping_and_loss() {
    let root = tempfile::tempdir().unwrap();
    let mut party = Party::gather(root.path(), Conditions { round_trip: Duration::from_millis(80), loss_percent: 10 });
    party.players[0].type_line("/propose arena");
    for player in &mut party.players[..2] {
        player.state_when(|state| {
            let link = &state["members"][1]["link"];
            let within = |field: &str, range: Range<u64>| link[field].as_u64().is_some_and(|it| range.contains(&it));
            link["relayed"] == false && within("ping_ms", 70..140) && within("loss_percent", 8..13)
        });
    }
}

#[test]
#[ignore = "needs root and iproute2; `cargo xtask ci` runs it"]
fn one_invite_works_in_the_house_and_over_a_vpn_and_says_what_failed_elsewhere() {
    let root = tempfile::tempdir().unwrap();
    let [mut vpn, mut virtual_machines, mut house, mut other_house] = [(); 4].map(|()| Lan::new(Conditions::default()));
    let [host, near, far, stranded] = [(); 4].map(|()| Namespace::new());
    vpn.plug(&host, "vpn", "10.8.0.1");
    virtual_machines.plug(&host, "virtual", "172.17.0.1");
    house.plug(&host, "ethernet", "192.168.1.10");
    house.plug(&near, "ethernet", "192.168.1.11");
    // Most houses use the same numbers, so the host's Ethernet address looks local there too.
    other_house.plug(&far, "ethernet", "192.168.1.20");
    other_house.plug(&stranded, "ethernet", "192.168.1.21");
    vpn.plug(&far, "vpn", "10.8.0.2");

    let mut ash = host.play(root.path(), "Ash", &["host"]);
    let code = ash.wait("invite")["code"].as_str().unwrap().to_owned();
    let listed: Vec<_> = code.parse::<Invite>().unwrap().addresses.iter().map(|it| it.ip().to_string()).collect();
    assert_eq!(listed, ["10.8.0.1", "172.17.0.1", "192.168.1.10"]);

    let [mut birch, mut cedar, elm] = [(&near, "Birch"), (&far, "Cedar"), (&stranded, "Elm")]
        .map(|(pc, name)| pc.play(root.path(), name, &["join", &code]));
    for guest in [&mut birch, &mut cedar] {
        guest.wait("joined");
        guest.state_when(|state| all_in("hideout", state));
    }
    let message = elm.failure();
    assert!(message.contains("The host did not answer at any address in the code."), "{message}");
}
