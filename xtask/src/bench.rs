//! Every row of `docs/performance.md`, and its chart.

use std::fmt::Write;
use std::fs::{self, File};
use std::process::{Command, Stdio};

use anyhow::{Context, Result, ensure};
use serde_json::Value;

use crate::shell::{Run, cargo, command, require_tests, root, target_dir, xvfb};

const TRACES: [&str; 3] = ["busy", "calm", "boss"];
const SERIES: [(&str, &str); 3] = [
    ("kh2coop", "#1f6fd0"),
    ("bevy_replicon, positions packed by hand", "#8a8f98"),
    ("bevy_replicon, by component", "#c3c7ce"),
];

pub(crate) fn run() -> Result<()> {
    // All is built first, so that no compiler runs beside a stopwatch. The workspace's features spare a second build.
    let folder = target_dir().join("bench");
    let frames = "bench --workspace --locked --bench frames";
    cargo("build --release --workspace --locked --bin kh2coop-lab --bench frames").run()?;
    cargo("build --release --locked --manifest-path bench/replicon/Cargo.toml --target-dir").arg(&folder).run()?;
    let lab = |arguments: &str| command(target_dir().join("release/kh2coop-lab"), arguments);
    lab("bench").run()?;

    let mut bars = Vec::new();
    for name in TRACES {
        let trace = folder.join(name).with_extension("csv");
        lab(&format!("trace {name}")).stdout(File::create(&trace)?).run()?;
        let theirs = |layout| measure(name, layout, command(folder.join("release/replicon-bench"), layout).arg(&trace));
        bars.push([
            measure(name, "kh2coop", lab("bench --json --trace").arg(&trace))?,
            theirs("packed")?,
            theirs("components")?,
        ]);
    }
    fs::write(root().join("docs/bytes.svg"), chart(&bars)?)?;

    let (_xvfb, display) = xvfb("1280x720")?;
    for preset in ["low", "auto"] {
        cargo(&format!("{frames} -- {preset}")).env("DISPLAY", &display).env_remove("WAYLAND_DISPLAY").run()?;
        lab("bench --only baseline").run()?;
    }

    // These play in real processes. Their times are the network's and the timers', so the dev profile does.
    require_tests("--test processes", "survival::a_fight_outlives")?;
    cargo("test --workspace --locked --test processes -- --nocapture survival::a_fight_outlives").run()?;
    crate::namespaces("--nocapture --test-threads 1 bench_ dies_in_silence")
}

/// Prints what `program` reports, and returns its bytes a second.
fn measure(trace: &str, who: &str, program: &mut Command) -> Result<u64> {
    let output = program.stderr(Stdio::inherit()).output()?;
    ensure!(output.status.success(), "{who} failed on {trace}");
    let result: Value = serde_json::from_slice(&output.stdout)?;
    let field = |name: &str| result[name].as_f64().with_context(|| format!("{who} gave no {name}"));
    let bytes = field("wire_bytes_per_second")?;
    let time = field("encode_us_p99")?;
    let error = field("max_position_error")?;
    let staleness = field("staleness_ms_mean")?;
    println!("{trace}, {who:<10} {bytes:>6} B/s, {time:>4.0} µs at p99, within {error:.2} cm, {staleness:.0} ms stale");
    Ok(bytes as u64)
}

fn chart(bars: &[[u64; 3]]) -> Result<String> {
    let longest = bars.as_flattened().iter().max().context("no bars")?;
    let height = 70 + 84 * bars.len();
    let mut svg = format!(
        r##"<svg xmlns="http://www.w3.org/2000/svg" width="720" height="{height}" font-family="sans-serif" font-size="13">
<rect width="720" height="{height}" fill="#fff"/>
<text x="16" y="24" font-weight="bold">Bytes a second from the hub to one guest: 30 Hz, 100 ms, 2% loss</text>
"##
    );
    for (x, (name, colour)) in [16, 116, 420].into_iter().zip(SERIES) {
        writeln!(
            svg,
            r#"<rect x="{x}" y="38" width="12" height="12" fill="{colour}"/><text x="{}" y="49">{name}</text>"#,
            x + 17
        )?;
    }
    for (top, (name, values)) in (70..).step_by(84).zip(TRACES.iter().zip(bars)) {
        writeln!(svg, r#"<text x="16" y="{}">{name}</text>"#, top + 36)?;
        for (y, (value, (_, colour))) in (top..).step_by(22).zip(values.iter().zip(SERIES)) {
            let width = value * 590 / longest;
            write!(svg, r#"<rect x="60" y="{y}" width="{width}" height="19" fill="{colour}"/>"#)?;
            writeln!(svg, r#"<text x="{}" y="{}">{},{:03}</text>"#, width + 66, y + 14, value / 1000, value % 1000)?;
        }
    }
    Ok(svg + "</svg>\n")
}
