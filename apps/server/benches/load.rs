//! What a server can hold: `cargo bench -p kh2coop-server`. Everything runs on loopback, for a fixed time.

#[path = "../tests/rig/mod.rs"]
mod rig;

use std::time::{Duration, Instant};

use coop_core::*;
use rig::*;
use sysinfo::{Pid, ProcessesToUpdate, System};

const FRAME: Duration = Duration::from_nanos(1_000_000_000 / 60);
const SPAN: Duration = Duration::from_secs(20);

fn main() {
    let small = in_process(10);
    println!("100 parties cost {:.1} times what 10 do", in_process(100) / small);
    over_quic();
}

fn megabytes(pid: u32) -> f64 {
    let (mut system, pid) = (System::new().unwrap(), Pid::from_u32(pid));
    system.refresh_processes(ProcessesToUpdate::Some(&[pid]), false);
    system.process(pid).unwrap().memory() as f64 / 1e6
}

/// On a made-up clock. Returns the hall's share of a core.
fn in_process(parties: u32) -> f64 {
    let (pass, seed, mut now, mut spent) =
        (PartySecret([1; 12]), PartySecret([2; 12]), Time::default(), Duration::ZERO);
    let config = HallConfig { key: PlayerKey([0; 32]), pass, seed, date: UnixTime(0), max_parties: 256 };
    let (mut hall, mut players) =
        (Hall::new(now, config, Vec::new(), Default::default()), Vec::<(Member, Herd)>::new());
    let (start, mut outputs) = (Time(FRAME * (3 * parties + 120)), Vec::new());
    while now < start + SPAN {
        now = now + FRAME;
        if let Some(number) = Some(players.len() as u32).filter(|&number| number < 3 * parties) {
            let secret = if number % 3 == 0 { pass } else { players.last().unwrap().0.record().unwrap().code };
            hall.connect(now, LinkId(number.into()), coop_net::public_key(&secret_key(number)));
            players.push((member(number, "Player", &Herd::new("a herd"), secret), Herd::new("a herd")));
        }
        let mut packets = Vec::new();
        for (link, (member, game)) in (0..).zip(&mut players) {
            member.frame(now, game);
            packets.extend(std::iter::from_fn(|| member.poll_transmit()).map(|packet| (LinkId(link), packet)));
        }
        let began = Instant::now();
        packets.iter().for_each(|(link, packet)| hall.handle_packet(now, *link, packet));
        hall.handle_timeout(now);
        outputs.extend(std::iter::from_fn(|| hall.poll_output()));
        spent += began.elapsed() * u32::from(now >= start);
        for output in outputs.drain(..) {
            if let HallOutput::Send(link, packet) = output {
                players[link.0 as usize].0.handle_delivery(now, Delivery::Packet(Route(0), packet));
            }
        }
    }
    assert!(hall.parties().iter().all(|party| party.players.len() == 3 && party.bytes_out > 100_000));
    let (share, memory) = (spent.div_duration_f64(SPAN), megabytes(std::process::id()));
    println!(
        "{parties} parties in process: {:.2}% of a core, and {memory:.0} MB with all their members",
        share * 100.0
    );
    share
}

fn over_quic() {
    let folder = tempfile::tempdir().unwrap();
    let (mut server, mut players) = (Server::start(folder.path(), &[]), Vec::<Player>::new());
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
    let (start, count, mut times) = (Instant::now(), players.len() as u32, Vec::new());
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
