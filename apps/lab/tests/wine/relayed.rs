//! The DLL in `internet` mode, behind a router, with UDP blocked: a fight through our own relay.

use std::collections::BTreeSet;
use std::io::{BufRead, BufReader};
use std::path::Path;
use std::process::{Child, Command, Stdio};

use serde_json::Value;

use crate::evening::Evening;
use crate::pc::provided;

/// A network namespace, and the one program that keeps it. Its devices go with it.
struct Machine(Child);

impl Machine {
    /// It runs `program` once it is sent a line.
    fn new(program: &[&str]) -> Self {
        let mut command = Command::new("unshare");
        command.args(["--net", "sh", "-c", "echo; read go; exec setpriv --pdeathsig KILL \"$@\"", "sh"]).args(program);
        let mut child = command.stdin(Stdio::piped()).stdout(Stdio::piped()).spawn().unwrap();
        // Until it speaks, its namespace may still be this one.
        std::io::Read::read_exact(child.stdout.as_mut().unwrap(), &mut [0]).unwrap();
        Self(child)
    }

    fn run(&self, script: &str) {
        let mut command = Command::new("nsenter");
        command.arg(format!("--net=/proc/{}/ns/net", self.0.id())).args(["sh", "-ec", script]);
        assert!(command.status().unwrap().success(), "{script}");
    }
}

impl Drop for Machine {
    fn drop(&mut self) {
        self.0.kill().ok();
        self.0.wait().ok();
    }
}

/// The three games share Wine's namespace, so it is there that their UDP is dropped, for as long as this lives.
struct NoUdp;

impl NoUdp {
    fn start() -> Self {
        run("nft 'table inet no_udp { chain in { type filter hook input priority 0; meta l4proto udp drop; }; }'");
        Self
    }
}

impl Drop for NoUdp {
    fn drop(&mut self) {
        Command::new("nft").args(["delete", "table", "inet", "no_udp"]).status().ok();
    }
}

fn run(script: &str) {
    assert!(Command::new("sh").args(["-ec", script]).status().unwrap().success(), "{script}");
}

#[test]
#[ignore = "needs Wine, the Windows build and nftables; `cargo xtask full` runs it"]
fn matrix_of_networks_a_fight_through_the_relay() {
    // Only Wine's own namespace sets it, and that has no way out.
    provided("WINE_ISOLATED");
    let folder = tempfile::tempdir().unwrap();
    let program = Path::new(env!("CARGO_BIN_EXE_kh2coop-lab")).with_file_name("kh2coop-server");
    let [program, data] = [&program, folder.path()].map(|path| path.to_str().unwrap());
    let router = Machine::new(&[]);
    let mut server = Machine::new(&[program, "--json", "--data-dir", data]);
    run(&format!(
        "ip link add name ethernet up type veth peer name lan netns {}
         ip address add 192.168.1.11/24 dev ethernet
         ip route add default via 192.168.1.1",
        router.0.id()
    ));
    router.run(&format!(
        "ip link add name wan up type veth peer name ethernet netns {}
         ip address add 203.0.113.11/24 dev wan
         ip address add 192.168.1.1/24 dev lan
         ip link set dev lan up
         echo 1 >/proc/sys/net/ipv4/ip_forward
         nft 'table inet router {{ chain out {{ type nat hook postrouting priority 100; oifname wan masquerade; }}; }}'",
        server.0.id()
    ));
    server.run("ip link set dev lo up; ip address add 203.0.113.1/24 dev ethernet; ip link set dev ethernet up");
    let _no_udp = NoUdp::start();

    std::io::Write::write_all(server.0.stdin.as_mut().unwrap(), b"\n").unwrap();
    let lines = BufReader::new(server.0.stdout.as_mut().unwrap()).lines();
    let mut events = lines.map(|line| serde_json::from_str::<Value>(&line.unwrap()).unwrap());
    let relay = events.find(|event| event["event"] == "relay").unwrap()["url"].as_str().map(str::to_owned);
    assert_eq!(Evening { relay, doors: 1, ..Evening::default() }.play(), BTreeSet::new());
}
