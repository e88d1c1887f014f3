//! `kh2coop-lab`: the simulator's command line.

use std::ops::Range;
use std::process::ExitCode;
use std::sync::Mutex;
use std::time::Duration;

use clap::Parser;
use coop_sim::{Conditions, Failure, FightReport, whole_fight};
use kh2coop_lab::{SimArena, SimKh2, puppet_accuracy};

type Fight = fn(u64) -> Result<FightReport, Failure>;

const GAMES: [(&str, Fight); 2] = [
    ("the arena", |seed| whole_fight(seed, "arena", SimArena::new, |_, _| {})),
    ("the KH2 stand-in", |seed| whole_fight(seed, "arena", SimKh2::new, |_, _| {})),
];

/// Tests the co-op engine over the real games.
#[derive(Parser)]
#[command(version)]
enum Command {
    /// Plays one whole fight in each game for each seed, on a made-up clock and a bad network.
    Sim {
        /// The seeds, as in Rust: 0..200, or 7..=7 for one.
        #[arg(long, value_name = "A..B", value_parser = parse_seeds)]
        seeds: Range<u64>,
        /// Prints the result as one JSON object.
        #[arg(long)]
        json: bool,
    },
    /// Measures how closely one guest's puppet follows another, at 100 ms round trip and 2% loss.
    Puppets {
        /// The seeds, as in Rust.
        #[arg(long, value_name = "A..B", value_parser = parse_seeds, default_value = "0..8")]
        seeds: Range<u64>,
    },
}

fn parse_seeds(text: &str) -> Result<Range<u64>, String> {
    let range = text.split_once("..").and_then(|(start, end)| match end.strip_prefix('=') {
        Some(last) => Some(start.parse().ok()?..last.parse::<u64>().ok()?.checked_add(1)?),
        None => Some(start.parse().ok()?..end.parse().ok()?),
    });
    range.filter(|range| !range.is_empty()).ok_or_else(|| "give a range with a seed in it, such as 0..200".into())
}

fn main() -> ExitCode {
    match Command::parse() {
        Command::Sim { seeds, json } => sim(seeds, json),
        Command::Puppets { seeds } => puppets(seeds),
    }
}

fn puppets(seeds: Range<u64>) -> ExitCode {
    for seed in seeds {
        match puppet_accuracy(seed, Conditions::new(100, 2)) {
            Ok(it) => println!("seed {seed}: {:.1} cm at a delay of {} ms", it.mean_error, it.delay.as_millis()),
            Err(failure) => {
                eprintln!("Seed {seed} failed {failure}.");
                return ExitCode::FAILURE;
            }
        }
    }
    ExitCode::SUCCESS
}

fn sim(seeds: Range<u64>, json: bool) -> ExitCode {
    let count = seeds.end - seeds.start;
    let queue = Mutex::new(seeds);
    let work = || {
        let (mut failed, mut played) = (Vec::new(), Duration::ZERO);
        while let Some(seed) = queue.lock().map_or(None, |mut seeds| seeds.next()) {
            for (game, fight) in GAMES {
                let result = std::panic::catch_unwind(|| fight(seed));
                match result.map_err(|_| "with a panic".into()).and_then(|it| it.map_err(|failure| failure.to_string()))
                {
                    Ok(report) => played += report.length,
                    Err(failure) => {
                        eprintln!(
                            "Seed {seed} of {game} failed {failure}. Replay it with: kh2coop-lab sim --seeds {seed}..={seed}"
                        );
                        failed.push(seed);
                    }
                }
            }
        }
        (failed, played)
    };
    let (failed, played): (Vec<_>, Vec<_>) = std::thread::scope(|scope| {
        let threads: Vec<_> =
            (0..std::thread::available_parallelism().map_or(1, usize::from)).map(|_| scope.spawn(work)).collect();
        threads.into_iter().map(|thread| thread.join().expect("a seed's panic is caught")).unzip()
    });
    let (mut failed, seconds) = (failed.concat(), played.iter().sum::<Duration>().as_secs());
    failed.sort_unstable();
    failed.dedup();
    if json {
        println!(
            "{}",
            serde_json::json!({ "seeds": count, "failures": failed.len(), "failed_seeds": failed, "seconds_of_fighting": seconds })
        );
    } else {
        println!("{count} seeds, {} failures, {seconds} s of fighting", failed.len());
    }
    if failed.is_empty() { ExitCode::SUCCESS } else { ExitCode::FAILURE }
}
