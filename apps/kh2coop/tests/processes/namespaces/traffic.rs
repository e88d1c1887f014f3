//! What the kernel counts while four PCs play a motion trace, on the link that the benchmark simulates.

use std::fs::File;
use std::path::Path;
use std::process::Command;
use std::time::{Duration, Instant};

use super::lan::{Conditions, Lan};
use super::namespace::{Daemon, Namespace};
use super::party::ADAPTER;

/// Of the trace's 40.
const FIRST_SECOND: &str = "3";
const LAST_SECOND: &str = "37";

#[derive(Clone, Copy)]
struct Bytes {
    down: f64,
    up: f64,
}

/// IP bytes, those of packets that are then lost included.
fn counted(pc: &Namespace) -> Bytes {
    let text = pc.run("cat /proc/net/netstat");
    let mut lines = text.lines().filter(|line| line.starts_with("IpExt:")).map(str::split_whitespace);
    let counters = Vec::from_iter(lines.next().unwrap().zip(lines.next().unwrap()));
    let counter = |name| counters.iter().find(|(it, _)| *it == name).unwrap().1.parse().unwrap();
    Bytes { down: counter("InOctets"), up: counter("OutOctets") }
}

/// Bytes a second for each PC, the host's first.
fn play(lab: &Path, trace: &Path) -> [Bytes; 4] {
    let mut lan = Lan::new(Conditions { round_trip: Duration::from_millis(100), loss_percent: 2 });
    let pcs = [1, 2, 3, 4].map(|number| {
        let pc = Namespace::new();
        lan.plug(&pc, ADAPTER, &format!("192.0.2.{number}"));
        pc
    });
    let start = |seat: usize, code: Option<&str>| {
        Daemon::start(pcs[seat].command("").arg(lab).arg("play-trace").arg(trace).arg(seat.to_string()).args(code))
    };
    let mut host = start(0, None);
    let mut printed = host.lines();
    let code = printed.next().unwrap();
    let _guests = [1, 2, 3].map(|seat| start(seat, Some(&code)));

    let [(began, before), (ended, after)] = [FIRST_SECOND, LAST_SECOND].map(|second| {
        assert!(printed.any(|line| line == second), "the host has stopped");
        (Instant::now(), pcs.each_ref().map(counted))
    });
    let seconds = (ended - began).as_secs_f64();
    std::array::from_fn(|pc| Bytes {
        down: (after[pc].down - before[pc].down) / seconds,
        up: (after[pc].up - before[pc].up) / seconds,
    })
}

#[test]
#[ignore = "needs root, nftables and VDE; `cargo xtask bench` runs it"]
fn bench_a_guests_real_download_is_within_15_percent_of_the_simulated_one() {
    let lab = Path::new(env!("CARGO_BIN_EXE_kh2coop")).with_file_name("kh2coop-lab");
    let folder = tempfile::tempdir().unwrap();
    let excesses = ["busy", "calm", "boss"].map(|name| {
        let trace = folder.path().join(name);
        assert!(
            Command::new(&lab).args(["trace", name]).stdout(File::create(&trace).unwrap()).status().unwrap().success()
        );
        let output = Command::new(&lab).args(["bench", "--json", "--trace"]).arg(&trace).output().unwrap();
        let result: serde_json::Value = serde_json::from_slice(&output.stdout).unwrap();
        let simulated = result["wire_bytes_per_second"].as_f64().unwrap();

        let [host, guests @ ..] = play(&lab, &trace);
        let down = guests.iter().map(|guest| guest.down).fold(0.0, f64::max);
        let up = guests.iter().map(|guest| guest.up).fold(0.0, f64::max);
        let excess = 100.0 * (down / simulated - 1.0);
        println!("{name}, between namespaces: a guest {down:.0} B/s down ({excess:+.1}%) and {up:.0} up");
        println!("{name}, between namespaces: the host {:.0} B/s down and {:.0} up", host.down, host.up);
        excess
    });
    assert!(excesses.iter().all(|excess| excess.abs() <= 15.0), "{excesses:?}");
}
