//! `kh2coop-lab`: the command line of the simulator and the benchmarks.

mod load;
mod pacer;
mod realm_costs;
mod realm_node;
mod realm_soak;
mod seeds;
mod suite;

use std::ops::Range;
use std::path::PathBuf;
use std::process::ExitCode;

use anyhow::Context;
use clap::Parser;
use coop_sim::Conditions;
use kh2coop_lab::bench::{Crowd, Trace, play_one_seat, train};
use kh2coop_lab::{DuelCounts, SCENARIOS, Timeline, puppet_accuracy};

/// Tests the co-op engine over the real games.
#[derive(Parser)]
#[command(version)]
enum Command {
    /// Plays each scenario for each seed, on a made-up clock and a bad network.
    Sim {
        /// The seeds, as in Rust: 0..200, or 7..=7 for one.
        #[arg(long, value_name = "A..B", value_parser = parse_seeds)]
        seeds: Range<u64>,
        /// Plays only this scenario; it may be given several times.
        #[arg(long, value_name = "SCENARIO", value_parser = SCENARIOS.map(|(name, _)| name))]
        only: Vec<String>,
        /// Prints the result as one JSON object.
        #[arg(long)]
        json: bool,
    },
    /// Measures bytes, delay and time. Use a release build.
    Bench {
        /// Measures only this motion trace: a CSV file, as the trace command prints.
        #[arg(long, value_name = "FILE", conflicts_with = "only")]
        trace: Option<PathBuf>,
        /// Plays that in real time, over QUIC on loopback, and reports IP bytes.
        #[arg(long, requires = "trace")]
        sockets: bool,
        /// Measures only this part; it may be given several times.
        #[arg(long, value_name = "PART")]
        only: Vec<suite::Part>,
        /// Prints the result as one JSON object.
        #[arg(long)]
        json: bool,
    },
    /// Has players walk and chat in a realm's plaza, over QUIC. Each is a new account there. Use a release build.
    Load {
        /// The realm's code.
        code: coop_net::Invite,
        #[arg(long, value_parser = clap::value_parser!(u16).range(1..=1000))]
        players: u16,
        #[arg(long, value_parser = clap::value_parser!(u32).range(1..))]
        seconds: u32,
        /// Prints the result as one JSON object.
        #[arg(long)]
        json: bool,
    },
    /// Has bots play on three nodes and a private PostgreSQL, which are upset in turn. Use release builds.
    RealmSoak {
        /// The program kh2coop-server.
        #[arg(long, value_name = "FILE")]
        server: PathBuf,
        #[arg(long, default_value_t = 60)]
        bots: u16,
        #[arg(long, default_value_t = 20)]
        minutes: u32,
    },
    /// Measures what players cost a real node, on SQLite and on a private PostgreSQL. Use release builds.
    RealmCosts {
        /// The program kh2coop-server.
        #[arg(long, value_name = "FILE")]
        server: PathBuf,
        /// How many are stored beforehand.
        #[arg(long, default_value_t = 1_000_000)]
        characters: u32,
    },
    /// Has equal bots duel in the simulator, at 20 ms against 150 ms. It fails if either wins more than 57%.
    Duels {
        /// The seeds, as in Rust.
        #[arg(long, value_name = "A..B", value_parser = parse_seeds, default_value = "0..1000")]
        seeds: Range<u64>,
    },
    /// Prints how many runs three bots win at several tiers: at the level to bring, and at a third of it.
    Tiers {
        /// The seeds, as in Rust.
        #[arg(long, value_name = "A..B", value_parser = parse_seeds, default_value = "0..10")]
        seeds: Range<u64>,
    },
    /// Prints a made-up motion trace as CSV.
    Trace {
        crowd: Crowd,
        #[arg(long, default_value_t = 1)]
        seed: u64,
        #[arg(long, default_value_t = 40, value_parser = clap::value_parser!(u32).range(1..=600))]
        seconds: u32,
    },
    /// Plays one seat of a motion trace in real time, on the local network. It takes four of these.
    PlayTrace {
        file: PathBuf,
        #[arg(value_parser = clap::value_parser!(u8).range(0..4))]
        seat: u8,
        /// For a guest: the first line that the host has printed.
        code: Option<coop_net::Invite>,
    },
    /// Prints the snapshot codec's priors, trained afresh.
    Train,
    /// Prints a report as a timeline, and shows where the players first disagreed.
    Report { file: PathBuf },
    /// Measures how closely one guest's puppet follows another, at 100 ms round trip and 2% loss.
    Puppets {
        /// The seeds, as in Rust.
        #[arg(long, value_name = "A..B", value_parser = parse_seeds, default_value = "0..8")]
        seeds: Range<u64>,
    },
}

fn parse_seeds(text: &str) -> anyhow::Result<Range<u64>> {
    let range = text.split_once("..").and_then(|(start, end)| match end.strip_prefix('=') {
        Some(last) => Some(start.parse().ok()?..last.parse::<u64>().ok()?.checked_add(1)?),
        None => Some(start.parse().ok()?..end.parse().ok()?),
    });
    range.filter(|range| !range.is_empty()).context("give a range with a seed in it, such as 0..200")
}

fn main() -> ExitCode {
    match Command::parse() {
        Command::Sim { seeds, only, json } => seeds::play(seeds, &only, json),
        Command::Report { file } => match coop_disk::read_report(&file) {
            Ok(report) => {
                print!("{}", Timeline(&report));
                ExitCode::SUCCESS
            }
            Err(why) => {
                eprintln!(
                    "{} cannot be read: {why}. Check that it is the whole zip that /report wrote.",
                    file.display()
                );
                ExitCode::FAILURE
            }
        },
        Command::RealmCosts { server, characters } => finish(realm_costs::run(&server, characters)),
        Command::Duels { seeds } => finish(duels(seeds)),
        Command::Tiers { seeds } => finish(tiers(seeds)),
        Command::Puppets { seeds } => finish(puppets(seeds)),
        Command::Load { code, players, seconds, json } => finish(load::run(&code, players, seconds, json)),
        Command::RealmSoak { server, bots, minutes } => {
            finish(realm_soak::run(&server, bots, std::time::Duration::from_mins(minutes.into())))
        }
        Command::Bench { trace: Some(file), sockets, json, .. } => finish(suite::one_trace(&file, sockets, json)),
        Command::Bench { only, json, .. } => finish(suite::everything(&only, json)),
        Command::PlayTrace { file, seat, code } => {
            finish(Trace::load(&file).and_then(|trace| play_one_seat(&trace.into(), seat.into(), code)))
        }
        Command::Trace { crowd, seed, seconds } => finish(crowd.trace(seed, seconds).write(std::io::stdout().lock())),
        Command::Train => finish(train().map(|priors| print!("{priors}"))),
    }
}

fn finish(result: anyhow::Result<()>) -> ExitCode {
    result.inspect_err(|error| eprintln!("{error:#}")).map_or(ExitCode::FAILURE, |()| ExitCode::SUCCESS)
}

fn tiers(seeds: Range<u64>) -> anyhow::Result<()> {
    for mode in ["arena", "rift", "reality"] {
        for tier in [4, 10, 20] {
            let right_level = arena_game::tier::level_to_bring(tier);
            for level in [right_level, right_level / 3] {
                let trial = kh2coop_lab::Trial { mode, tier, level, idle: 0 };
                let mut wins = 0;
                for seed in seeds.clone() {
                    let is_won =
                        trial.is_won(seed).map_err(|failure| anyhow::anyhow!("Seed {seed} failed {failure}."))?;
                    wins += u32::from(is_won);
                }
                println!("{mode}, tier {tier}, level {level}: {wins} of {} won", seeds.end - seeds.start);
            }
        }
    }
    Ok(())
}

fn duels(seeds: Range<u64>) -> anyhow::Result<()> {
    const MOST_PERCENT: u64 = 57;
    let mut counts = DuelCounts::default();
    for seed in seeds.clone() {
        counts.play(seed).map_err(|failure| anyhow::anyhow!("Seed {seed} failed {failure}."))?;
    }
    let DuelCounts { quick_wins, slow_wins, draws, fouls } = counts;
    println!("Wins at 20 ms: {quick_wins}. At 150 ms: {slow_wins}. Draws: {draws}. Blows refused: {fouls}.");
    anyhow::ensure!(quick_wins.max(slow_wins) * 100 <= MOST_PERCENT * (seeds.end - seeds.start), "That is not fair.");
    Ok(())
}

fn puppets(seeds: Range<u64>) -> anyhow::Result<()> {
    for seed in seeds {
        let it = puppet_accuracy(seed, Conditions::new(100, 2))
            .map_err(|failure| anyhow::anyhow!("Seed {seed} failed {failure}."))?;
        println!("seed {seed}: {:.1} cm at a delay of {} ms", it.mean_error, it.delay.as_millis());
    }
    Ok(())
}
