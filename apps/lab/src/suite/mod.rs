//! `kh2coop-lab bench`: one trace, or every row of `docs/performance.md` that needs no other program.

mod game_thread;
mod stopwatch;

use std::path::Path;
use std::sync::Arc;
use std::time::{Duration, Instant};

use anyhow::Result;
use coop_sim::Conditions;
use kh2coop_lab::bench::*;
use serde::Serialize;

const SEED: u64 = 1;
const SECONDS: u32 = 40;
const CAP: u32 = 6000;

#[derive(Clone, Copy, PartialEq, clap::ValueEnum)]
pub(crate) enum Part {
    Traces,
    Sockets,
    Arena,
    Delay,
    Succession,
    Scale,
    GameThread,
    Boss,
    Baseline,
}

#[derive(Serialize)]
struct Row {
    what: String,
    value: f64,
    unit: &'static str,
    /// The most that it should be.
    target: Option<f64>,
    /// For a time: how many times as long it is as the baseline, which is measured right after it.
    baselines: Option<f64>,
}

/// Prints each row as it comes, unless they are wanted as JSON at the end.
struct Sheet {
    rows: Vec<Row>,
    json: bool,
}

impl Sheet {
    fn add(&mut self, what: impl Into<String>, value: f64, unit: &'static str, target: Option<f64>) {
        let what = what.into();
        let decimals = if value >= 100.0 || value.fract() == 0.0 { 0 } else { 2 };
        let verdict =
            target.map(|target| format!("{}: at most {target}", if value <= target { "met" } else { "MISSED" }));
        let baselines = (unit == "µs").then(|| value / stopwatch::baseline_microseconds());
        let ratio = baselines.map(|ratio| format!("{ratio:.2} baselines  ")).unwrap_or_default();
        if !self.json {
            let line = format!("{what:<66}{value:>9.decimals$} {unit:<6}{ratio}{}", verdict.unwrap_or_default());
            println!("{}", line.trim_end());
        }
        self.rows.push(Row { what, value, unit, target, baselines });
    }

    fn add_traffic(&mut self, name: &str, it: &Traffic, target: Option<f64>) {
        self.add(format!("{name}: hub to guest"), it.wire_bytes_per_second as f64, "B/s", target);
        self.add(format!("{name}: of those, lost to fixed priors"), it.learnable_bytes_per_second.round(), "B/s", None);
        self.add(format!("{name}: largest position error"), it.max_position_error.into(), "cm", Some(1.0));
        self.add(format!("{name}: staleness, mean"), it.staleness_ms_mean, "ms", None);
        self.add(format!("{name}: staleness, p99"), it.staleness_ms_p99, "ms", None);
    }
}

pub(crate) fn one_trace(path: &Path, sockets: bool, json: bool) -> Result<()> {
    let trace = Arc::new(Trace::load(path)?);
    let simulated = traffic(&trace, None)?;
    let mut result = simulated;
    if sockets {
        result.wire_bytes_per_second = over_sockets(&trace, Conditions::default())?;
    }
    if json {
        let mut object = serde_json::to_value(result)?;
        object["simulated_bytes_per_second"] = simulated.wire_bytes_per_second.into();
        println!("{object}");
    } else {
        let mut sheet = Sheet { rows: Vec::new(), json };
        sheet.add_traffic("simulated", &simulated, None);
        sheet.add("simulated: encoding for three guests, p99", simulated.encode_us_p99, "µs", None);
        if sockets {
            sheet.add("on sockets: IP bytes, hub to guest", result.wire_bytes_per_second as f64, "B/s", None);
        }
    }
    Ok(())
}

pub(crate) fn everything(only: &[Part], json: bool) -> Result<()> {
    if cfg!(debug_assertions) {
        eprintln!("This is not a release build, so its times mean little.");
    }
    let mut sheet = Sheet { rows: Vec::new(), json };
    for part in <Part as clap::ValueEnum>::value_variants().iter().filter(|part| only.is_empty() || only.contains(part))
    {
        match part {
            Part::Traces => traces(&mut sheet),
            Part::Sockets => sockets(&mut sheet),
            Part::Arena => arena(&mut sheet),
            Part::Delay => delay(&mut sheet),
            Part::Succession => succession(&mut sheet),
            Part::Scale => scale(&mut sheet),
            Part::GameThread => game_thread::measure(&mut sheet),
            Part::Boss => boss(&mut sheet),
            Part::Baseline => baseline(&mut sheet),
        }?;
    }
    if json {
        println!("{}", serde_json::json!({ "rows": sheet.rows }));
    }
    Ok(())
}

fn traces(sheet: &mut Sheet) -> Result<()> {
    for (name, crowd, target) in
        [("busy", Crowd::Busy, 11_500.0), ("calm", Crowd::Calm, 7500.0), ("boss", Crowd::Boss, 4000.0)]
    {
        sheet.add_traffic(name, &traffic(&Arc::new(crowd.trace(SEED, SECONDS)), None)?, Some(target));
    }
    let busy = Arc::new(Crowd::Busy.trace(SEED, SECONDS));
    let runs = (0..5).map(|_| traffic(&busy, None)).collect::<Result<Vec<_>>>()?;
    let median = |of: fn(&Traffic) -> f64| percentile(&mut Vec::from_iter(runs.iter().map(of)), 0.5);
    sheet.add("busy: encoding for three guests, median", median(|it| it.encode_us_p50), "µs", None);
    sheet.add("busy: encoding for three guests, p99", median(|it| it.encode_us_p99), "µs", Some(100.0));
    let name = format!("busy, capped at {CAP} B/s");
    let capped = traffic(&busy, Some(CAP))?;
    sheet.add_traffic(&name, &capped, None);
    sheet.add(format!("{name}: staleness, longest"), capped.staleness_ms_max, "ms", None);
    sheet.add(format!("{name}: staleness within 10 m, mean"), capped.near_staleness_ms_mean, "ms", None);
    Ok(())
}

fn sockets(sheet: &mut Sheet) -> Result<()> {
    for (name, crowd) in [("busy", Crowd::Busy), ("boss", Crowd::Boss)] {
        let trace = Arc::new(crowd.trace(SEED, SECONDS));
        let simulated = traffic(&trace, None)?.wire_bytes_per_second as f64;
        for (path, mimics) in [("on loopback", Conditions::default()), ("with the simulated baselines", USUAL_LINK)] {
            let real = over_sockets(&trace, mimics)? as f64;
            sheet.add(format!("{name}, {path}: IP bytes"), real, "B/s", None);
            sheet.add(
                format!("{name}, {path}: off the simulated by"),
                (real / simulated - 1.0).abs() * 100.0,
                "%",
                Some(15.0),
            );
        }
    }
    Ok(())
}

fn arena(sheet: &mut Sheet) -> Result<()> {
    let runs = (1..=3).map(reality_bytes).collect::<Result<Vec<_>>>()?;
    for (index, (name, target)) in [("exploring", 6000.0), ("boss", 4000.0)].into_iter().enumerate() {
        let worst = runs.iter().map(|run| run[index]).max().unwrap_or(0);
        sheet.add(format!("tier-10 reality, {name}: hub to guest"), worst as f64, "B/s", Some(target));
    }
    sheet.add("idle in the hideout: hub to guest", idle_bytes()? as f64, "B/s", Some(600.0));
    Ok(())
}

fn boss(sheet: &mut Sheet) -> Result<()> {
    let name = format!("a boss with {BUSY_BOSS_CALLS} script calls a second: hub to guest");
    sheet.add(name, busy_boss_bytes()? as f64, "B/s", Some(12_000.0));
    game_thread::measure_boss(sheet)
}

fn delay(sheet: &mut Sheet) -> Result<()> {
    let rough = Conditions { jitter: Duration::from_millis(30), ..Conditions::new(100, 5) };
    for (name, link, upload_cap, target) in [
        ("clean link", Conditions::new(100, 0), None, Some(40.0)),
        ("2% loss", USUAL_LINK, None, None),
        ("30 ms jitter, 5% loss", rough, None, Some(110.0)),
        ("the same, with 3,000 B/s up", rough, Some(3000), None),
    ] {
        let runs = (1..=8).map(|seed| puppet_delay(seed, link, upload_cap)).collect::<Result<Vec<_>>>()?;
        let worst = |of: fn(&Delay) -> f64| runs.iter().map(of).fold(0.0, f64::max);
        sheet.add(format!("{name}: a puppet's added delay"), worst(|it| it.added.as_millis() as f64), "ms", target);
        sheet.add(format!("{name}: its mean error at that delay"), worst(|it| it.mean_error.into()), "cm", None);
        sheet.add(format!("{name}: starved frames"), worst(|it| it.starved_percent), "%", Some(1.0));
        sheet.add(format!("{name}: its owner's upload"), worst(|it| it.upload), "B/s", None);
        sheet.add(format!("{name}: its watcher's download"), worst(|it| it.download), "B/s", None);
    }
    Ok(())
}

fn succession(sheet: &mut Sheet) -> Result<()> {
    let times = (1..=8).map(time_to_regroup).collect::<Result<Vec<_>>>()?;
    let worst = times.into_iter().max().unwrap_or_default();
    sheet.add("from the host's death to one party again", worst.as_secs_f64(), "s", Some(3.0));
    let [host, guests @ ..] = false_hand_overs()?;
    sheet.add(format!("false hand-overs in {OUTAGE_LENGTHS} outages of the host"), host.into(), "", None);
    let guests: u32 = guests.into_iter().sum();
    sheet.add(format!("false hand-overs in {} outages of a guest", 2 * OUTAGE_LENGTHS), guests.into(), "", None);
    Ok(())
}

fn baseline(sheet: &mut Sheet) -> Result<()> {
    sheet.add("the baseline: sorting 10,000 numbers", stopwatch::baseline_microseconds(), "µs", None);
    Ok(())
}

/// The sizes take turns and each counts by its fastest, as a shared machine's speed comes and goes.
fn scale(sheet: &mut Sheet) -> Result<()> {
    let traces = [100, 1000].map(|actors| Arc::new(Crowd::Busy.trace_of(actors, SEED, 10)));
    let mut seconds = [f64::MAX; 2];
    let mut bytes = [0.0; 2];
    for size in (0..14).map(|turn| turn % 2) {
        let mut spent = Ok(Duration::ZERO);
        let heap = allocation_counter::measure(|| {
            spent = Table::replaying(&traces[size], SEED, USUAL_LINK).map(|mut table| {
                table.stop_listening();
                let began = Instant::now();
                while !table.is_over() {
                    table.frame();
                }
                began.elapsed()
            });
        });
        seconds[size] = seconds[size].min(spent?.as_secs_f64());
        bytes[size] = heap.bytes_max as f64;
    }
    sheet.add("100 actors: a hub and four members, of a core", seconds[0] / traces[0].seconds() * 100.0, "%", None);
    sheet.add("100 actors: their heap", bytes[0] / 1e6, "MB", None);
    sheet.add("1,000 actors against 100: CPU", seconds[1] / seconds[0], "times", Some(12.0));
    sheet.add("1,000 actors against 100: memory", bytes[1] / bytes[0], "times", Some(12.0));
    Ok(())
}
