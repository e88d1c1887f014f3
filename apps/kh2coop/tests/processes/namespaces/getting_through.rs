//! One code, in `internet` mode, through each kind of network. In each a party joins and clears a fight.

use std::time::Instant;

use coop_net::Invite;

use super::home::{Home, Nat, assert_nothing_public_was_called};
use super::internet::{Internet, assert_unbroken, wait_for_links};
use super::lan::{Conditions, Lan, wait_until};
use super::namespace::Namespace;
use super::party::{ADAPTER, all_in, clear_the_fight, start_a_fight};
use crate::process::until;

fn three_homes(nat: Nat) -> (Internet, [Home; 3], [Namespace; 3]) {
    let mut internet = Internet::new();
    let mut homes = [(); 3].map(|()| internet.home(nat));
    let pcs = homes.each_mut().map(Home::pc);
    (internet, homes, pcs)
}

fn play(internet: &Internet, pcs: &[Namespace; 3], relayed: [bool; 2]) {
    let mut players = internet.gather(pcs.each_ref());
    start_a_fight(&mut players);
    clear_the_fight(&mut players);
    wait_for_links(&mut players, relayed);
    assert_unbroken(&mut players);
    pcs.iter().for_each(assert_nothing_public_was_called);
}

#[test]
#[ignore = "needs root, iproute2 and nftables; `cargo xtask ci` runs it"]
fn ordinary_nats_end_direct() {
    let (internet, _homes, pcs) = three_homes(Nat::Ordinary);
    play(&internet, &pcs, [false; 2]);
}

#[test]
#[ignore = "needs root, iproute2 and nftables; `cargo xtask ci` runs it"]
fn symmetric_nats_are_relayed() {
    let (internet, _homes, pcs) = three_homes(Nat::Symmetric);
    play(&internet, &pcs, [true; 2]);
}

#[test]
#[ignore = "needs root, iproute2 and nftables; `cargo xtask ci` runs it"]
fn a_guest_comes_back_with_no_code_through_the_hosts_relay() {
    let (internet, _homes, pcs) = three_homes(Nat::Symmetric);
    let [_host, _birch, mut cedar] = internet.gather(pcs.each_ref());
    let recent = internet.folder("Cedar").join("recent.json");
    until("the list of recent parties", || recent.exists());
    cedar.quit();
    let mut cedar = internet.play(&pcs[2], "Cedar", &[]);
    cedar.type_line("/rejoin 1");
    cedar.state_when(|state| all_in("hideout", state));
    assert_nothing_public_was_called(&pcs[2]);
}

#[test]
#[ignore = "needs root, iproute2 and nftables; `cargo xtask ci` runs it"]
fn a_direct_path_that_dies_in_silence_gives_way_to_the_relay() {
    let (internet, homes, pcs) = three_homes(Nat::Ordinary);
    let mut players = internet.gather(pcs.each_ref());
    wait_for_links(&mut players, [false; 2]);
    start_a_fight(&mut players);

    homes[0].block_udp();
    let died = Instant::now();
    players[1].type_line("/say still here");
    // It has to go to the host and on from there.
    players[2].wait("chat");
    println!("play went on through the relay {:.1?} after the host's direct paths died", died.elapsed());

    wait_for_links(&mut players, [true; 2]);
    assert_unbroken(&mut players);
    for player in &players {
        assert_eq!(player.all("member_left", "name"), [""; 0]);
    }
}

#[test]
#[ignore = "needs root, iproute2 and nftables; `cargo xtask full` runs it"]
fn matrix_one_lan_is_direct() {
    let mut internet = Internet::new();
    let mut home = internet.home(Nat::Symmetric);
    play(&internet, &[(); 3].map(|()| home.pc()), [false; 2]);
}

#[test]
#[ignore = "needs root, iproute2 and nftables; `cargo xtask full` runs it"]
fn matrix_blocked_udp_is_relayed_and_turns_direct_once_it_is_allowed() {
    let (internet, homes, pcs) = three_homes(Nat::Ordinary);
    homes.iter().for_each(Home::block_udp);
    let mut players = internet.gather(pcs.each_ref());
    start_a_fight(&mut players);
    clear_the_fight(&mut players);
    wait_for_links(&mut players, [true; 2]);
    homes[..2].iter().for_each(Home::allow_udp);
    wait_for_links(&mut players, [false, true]);
    assert_unbroken(&mut players);
}

#[test]
#[ignore = "needs root, iproute2 and nftables; `cargo xtask full` runs it"]
fn matrix_a_host_with_three_adapters_is_reached_by_the_best() {
    let (internet, _homes, pcs) = three_homes(Nat::Symmetric);
    let [mut vpn, mut virtual_machines] = [(); 2].map(|()| Lan::new(Conditions::default()));
    virtual_machines.plug(&pcs[0], "virtual", "172.17.0.1");
    vpn.plug(&pcs[0], "vpn", "10.8.0.1");
    vpn.plug(&pcs[1], "vpn", "10.8.0.2");
    play(&internet, &pcs, [false, true]);
}

#[test]
#[ignore = "needs root, iproute2 and nftables; `cargo xtask full` runs it"]
fn matrix_a_guest_moves_to_another_network_in_a_fight() {
    let (mut internet, _homes, pcs) = three_homes(Nat::Ordinary);
    let mut hotspot = internet.home(Nat::Symmetric);
    let mut players = internet.gather(pcs.each_ref());
    wait_for_links(&mut players, [false; 2]);
    start_a_fight(&mut players);
    hotspot.connect(&pcs[1], "wireless");
    pcs[1].run(&format!("ip link delete dev {ADAPTER}"));
    clear_the_fight(&mut players);
    wait_for_links(&mut players, [true, false]);
    for player in players.iter() {
        assert_eq!(player.all("left", "message"), [""; 0]);
    }
}

/// With symmetric NATs, only a mapped port makes a link direct.
#[test]
#[ignore = "needs root, nftables and miniupnpd; `cargo xtask full` runs it"]
fn matrix_upnp_opens_the_port_for_as_long_as_a_player_hosts() {
    let (mut internet, homes, pcs) = three_homes(Nat::Symmetric);
    let _daemons = [0, 1].map(|index| homes[index].start_upnp(&internet.folder(&format!("router{index}"))));
    let mapped_in = |code: &str, home: &Home| {
        let [port] = home.mapped_ports()[..] else { panic!("the router forwards {:?}", home.mapped_ports()) };
        let address = format!("{}:{port}", home.outside).parse().unwrap();
        assert!(code.parse::<Invite>().unwrap().addresses.contains(&address));
        port
    };
    let (mut first, old_code) = internet.host(&pcs[0]);
    let port = mapped_in(&old_code, &homes[0]);
    first.type_line("/leave");
    wait_until("the port is closed", || homes[0].mapped_ports().is_empty());
    first.type_line("/host");
    assert_eq!(mapped_in(first.wait("invite")["code"].as_str().unwrap(), &homes[0]), port);
    first.quit();
    assert_eq!(homes[0].mapped_ports(), [0; 0]);

    let (host, code) = internet.host(&pcs[0]);
    assert_eq!(mapped_in(&code, &homes[0]), port);
    // The last run's code needs nothing but that port.
    internet.server.kill();
    let mut players = internet.join(host, &old_code, [&pcs[1], &pcs[2]]);
    start_a_fight(&mut players);
    clear_the_fight(&mut players);
    wait_for_links(&mut players, [false; 2]);
    assert_eq!(homes[1].mapped_ports(), [0; 0]);

    let [ash, birch, _] = &mut players;
    birch.state_when(|state| all_in("hideout", state));
    ash.quit();
    mapped_in(birch.wait("invite")["code"].as_str().unwrap(), &homes[1]);
    assert_eq!(homes[0].mapped_ports(), [0; 0]);
}

#[test]
#[ignore = "needs root, nftables and miniupnpd; `cargo xtask full` runs it"]
fn matrix_upnp_opens_the_port_again_on_a_restarted_router() {
    let mut internet = Internet::new();
    let mut home = internet.home(Nat::Ordinary);
    let pc = home.pc();
    let daemon = home.start_upnp(&internet.folder("before"));
    let _host = internet.host(&pc);
    let ports = home.mapped_ports();
    assert_eq!(ports.len(), 1);
    drop(daemon);
    home.forget_mappings();
    let _daemon = home.start_upnp(&internet.folder("after"));
    wait_until("the port is open again", || home.mapped_ports() == ports);
}
