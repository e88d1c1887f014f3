//! What a server can hold: `cargo bench --workspace --bench load`. Everything runs on loopback, for a fixed time.

#[path = "../../tests/rig/mod.rs"]
mod rig;

mod recording;

use std::time::{Duration, Instant};

use coop_party::*;
use recording::Recording;
use rig::*;
use sysinfo::{Pid, ProcessesToUpdate, System};

const FRAME: Duration = Duration::from_nanos(1_000_000_000 / 60);
const SPAN: Duration = Duration::from_secs(20);

fn main() {
    in_process();
    over_quic();
}

fn megabytes(pid: u32) -> f64 {
    let mut system = System::new().unwrap();
    let pid = Pid::from_u32(pid);
    system.refresh_processes(ProcessesToUpdate::Some(&[pid]), false);
    system.process(pid).unwrap().memory() as f64 / 1e6
}

/// The sizes take turns and each counts by its median, as a shared machine's speed comes and goes.
fn in_process() {
    let [few, many] = [10, 100].map(|parties| {
        let (recording, memory) = Recording::make(parties, || megabytes(std::process::id()));
        println!("{parties} parties in process: {memory:.0} MB with all their members and the recordings");
        recording
    });
    for (pace, real_time) in [("in real time", true), ("flat out", false)] {
        let rounds = [(); 3].map(|()| [few.replay(real_time), many.replay(real_time)]);
        let [small, large] = [0, 1].map(|size| {
            let mut shares = rounds.map(|round| round[size].div_duration_f64(SPAN) * 100.0);
            shares.sort_by(f64::total_cmp);
            println!("{} parties {pace}: {shares:.2?}% of a core", [10, 100][size]);
            shares[1]
        });
        println!("{pace}, 100 parties cost {:.1} times what 10 do", large / small);
    }
}

fn over_quic() {
    let folder = tempfile::tempdir().unwrap();
    let mut server = Server::start(folder.path(), &[]);
    let mut players = Vec::<Player>::new();
    for number in 0..60 {
        let code = players.last().filter(|_| number % 3 != 0).map_or(server.own.clone(), |last| last.code(&server.own));
        players.push(Player::join(number, "Player", Herd::new("a herd"), &code));
    }
    latency(&mut players, SPAN / 10);
    let calm = latency(&mut players, SPAN);
    println!(
        "20 parties of three over QUIC: a chat line's round trip {calm:.1?} at p99, server {:.0} MB",
        megabytes(server.child.id())
    );
    let metrics = server.get("metrics", &server.token).1;
    let buckets =
        metrics.lines().filter_map(|line| line.strip_prefix("kh2coop_hub_seconds_bucket{le=\"")?.split_once("\"} "));
    let buckets: Vec<(&str, u64)> = buckets.map(|(bound, count)| (bound, count.parse().unwrap())).collect();
    let (bound, _) = buckets.iter().find(|(_, count)| count * 100 >= buckets.last().unwrap().1 * 99).unwrap();
    println!("time in the hub at p99: at most {bound} s, of {} turns", buckets.last().unwrap().1);

    // Each takes the fourth seat of a party that is being measured.
    let rogues = [(Vice::Floods, 0), (Vice::NeverReads, 3)].map(|(vice, host)| {
        let code = players[host].code(&server.own);
        std::thread::spawn(move || misbehave(vice, 100 + host as u32, &code, SPAN * 2, 10_000))
    });
    for _ in 0..2 {
        let rough = latency(&mut players, SPAN);
        println!(
            "with a flooder and one who never reads: {rough:.1?} at p99, server {:.0} MB",
            megabytes(server.child.id())
        );
    }
    println!("times that each was dropped: {:?}", rogues.map(|rogue| rogue.join().unwrap()));
    assert!(players.iter().all(|player| player.member.route() == Route(0)));
    server.stop();
}

/// Plays for `span`. Each player says two lines a second, and times their return.
fn latency(players: &mut [Player], span: Duration) -> Duration {
    let start = Instant::now();
    let count = players.len() as u32;
    let mut times = Vec::new();
    let mut due: Vec<_> = (0..count).map(|index| (FRAME * index / count, FRAME * 30 * index / count)).collect();
    while start.elapsed() < span {
        for (index, (player, (frame, line))) in players.iter_mut().zip(&mut due).enumerate() {
            if start.elapsed() >= *line {
                *line += FRAME * 30;
                let text = format!("{} {index} {}", span.as_secs(), start.elapsed().as_micros());
                player.member.request(Request::Say(ChatLine::new(&text).unwrap()));
            }
            if start.elapsed() >= *frame {
                *frame += FRAME;
                player.frame();
            }
            player.exchange();
            while let Some(event) = player.member.poll_event() {
                let Event::Chat { text, .. } = event else { continue };
                let sent = text
                    .strip_prefix(&format!("{} {index} ", span.as_secs()))
                    .map(|it| Duration::from_micros(it.parse().unwrap()));
                times.extend(sent.and_then(|sent| start.elapsed().checked_sub(sent)));
            }
        }
        std::thread::sleep(Duration::from_micros(500));
    }
    times.sort();
    times[times.len() * 99 / 100]
}
