//! `cargo xtask`: the project's chores.

mod bench;
mod build;
mod dist;
mod fuzz;
mod licences;
mod screenshot;
mod shell;
mod windows;
mod wine;

use std::path::PathBuf;
use std::process::ExitCode;

use anyhow::Result;
use clap::Parser;

use crate::build::Profile;
use crate::shell::{Run, both, cargo, command, require_tests};
use crate::wine::WineTests;

/// The project's chores. `.ci/packages` installs what they need.
#[derive(Parser)]
#[command(bin_name = "cargo xtask")]
enum Task {
    /// Format, lints and every quick test
    Ci,
    /// All of ci, and the long runs
    Full,
    /// Play thousands of seeds of each scenario in the simulator, and the duels
    Seeds,
    /// Make the downloads, and install from the one for Windows under Wine
    Download,
    /// Three bots play for 30 minutes on a bad network
    Soak,
    /// Run the realm's tests on PostgreSQL
    Postgres,
    /// 60 bots play on three nodes and PostgreSQL, all of which are upset in turn
    RealmSoak {
        #[arg(default_value_t = 20)]
        minutes: u32,
    },
    /// Run the namespace tests whose names have this in them, but for the soak
    Network { filter: String },
    /// Build kh2coop.dll, and play an evening in three stand-ins under Wine
    Kh2Demo,
    /// Run the Wine tests whose names have this in them
    Wine { filter: String },
    /// Build all that the Wine tests need for Windows, and unpack Wine
    WindowsBuild,
    /// Run clippy for the Windows target
    WindowsLints,
    /// Fuzz each parser
    Fuzz {
        #[arg(default_value_t = 10)]
        minutes: u32,
    },
    /// Measure every row of docs/performance.md, and redraw its chart
    Bench,
    /// Make the mod package, the release branch's folder, and the archives for Windows and Linux
    Dist,
    /// Print the notices of the crates that the downloads are built with
    Licences,
    /// Remake the README's picture
    Screenshot,
}

fn main() -> ExitCode {
    let result = match Task::parse() {
        Task::Ci => ci(),
        Task::Full => ci().and_then(|()| long_runs()),
        Task::Seeds => seeds(),
        Task::Download => download(),
        Task::Soak => soak(),
        Task::Postgres => on_postgres(),
        Task::RealmSoak { minutes } => realm_soak(minutes),
        Task::Network { filter } => namespaces(&format!("{filter} --skip soak --skip needs_")),
        Task::Kh2Demo => wine::test(Profile::Dev, "demo"),
        Task::Wine { filter } => wine::test(Profile::Dev, &filter),
        Task::WindowsBuild => wine::build(Profile::Dev).map(drop),
        Task::WindowsLints => windows::lint(),
        Task::Fuzz { minutes } => fuzz::run(minutes),
        Task::Bench => bench::run(),
        Task::Dist => dist::make(Profile::Release).map(|path| println!("{}", path.display())),
        Task::Licences => licences::notices().map(|text| print!("{text}")),
        Task::Screenshot => screenshot::take(),
    };
    result.inspect_err(|error| eprintln!("{error:#}")).map_or(ExitCode::FAILURE, |()| ExitCode::SUCCESS)
}

fn long_runs() -> Result<()> {
    namespaces("getting_through::matrix")?;
    wine::test(Profile::Dev, "matrix")?;
    download()?;
    realm_soak(20)?;
    // The soak mostly waits, so the rest runs beside it, with whatever time it leaves.
    both(soak, || seeds().and_then(|()| fuzz::run(10)))
}

fn download() -> Result<()> {
    wine::test(Profile::Release, "download")
}

fn seeds() -> Result<()> {
    let sim = "cargo run --locked --profile sim --package kh2coop-lab -- sim --seeds";
    command("nice", &format!("{sim} 0..2000")).run()?;
    command("nice", &format!("{sim} 2000..10000 --only arena-chaos")).run()?;
    command("nice", "cargo run --locked --profile sim --package kh2coop-lab -- duels").run()
}

/// Returns the program's path.
fn unpack_miniupnpd() -> Result<PathBuf> {
    let tools = windows::tools()?;
    command("bash", ".ci/miniupnpd").arg(&tools).run()?;
    Ok(tools.join("miniupnpd"))
}

fn namespaces(filter: &str) -> Result<()> {
    let miniupnpd = unpack_miniupnpd()?;
    // With a test named too, the dependencies keep their features and are not built again.
    cargo("build --workspace --locked --bin kh2coop-server --bin kh2coop-lab --test processes").run()?;
    require_tests("--test processes", &format!("--ignored {filter}"))?;
    let mut tests = cargo(&format!("test --workspace --locked --test processes -- --ignored {filter}"));
    tests.env("KH2COOP_MINIUPNPD", miniupnpd).run()
}

fn soak() -> Result<()> {
    require_tests("--test processes", "--ignored namespaces::soak")?;
    cargo("test --workspace --locked --test processes -- --ignored --nocapture namespaces::soak").run()
}

/// The database's own tests, which have run on SQLite, and those of several nodes.
fn on_postgres() -> Result<()> {
    let postgres = test_postgres::Postgres::start();
    let mut queries = cargo("test --workspace --locked --bins realm::clerk::");
    queries.env("KH2COOP_TEST_POSTGRES", postgres.url()).env("PGPASSWORD", postgres.password());
    // The nodes are another package's program, which is built only with that package's tests.
    cargo("test --workspace --locked --test serving --no-run").run()?;
    require_tests("--test processes", "--ignored nodes::")?;
    require_tests("--bins", "realm::clerk::")?;
    // Those mostly wait.
    let mut nodes = cargo("test --workspace --locked --test processes -- --ignored --test-threads 3 nodes::");
    both(move || queries.run(), || nodes.run())
}

fn realm_soak(minutes: u32) -> Result<()> {
    cargo("build --release --locked --package kh2coop-server --package kh2coop-lab").run()?;
    let programs = shell::target_dir().join("release");
    let mut soak = command(programs.join("kh2coop-lab"), &format!("realm-soak --bots 60 --minutes {minutes} --server"));
    soak.arg(programs.join("kh2coop-server")).run()
}

/// Many tests wait for games that run in real time, so they run side by side. The work for Windows uses the cores that
/// they leave idle.
fn ci() -> Result<()> {
    cargo("fmt --all --check").run()?;
    // Wine's unpacking uses apt too, which runs only once at a time.
    unpack_miniupnpd()?;
    both(|| run_in_idle_time("windows-build"), check_on_linux)?;
    let wine = WineTests::prepare(Profile::Dev)?;
    let ignored_tests = || both(ignored_tests_on_linux, || wine.run("--skip matrix"));
    both(|| run_in_idle_time("windows-lints"), ignored_tests)
}

fn run_in_idle_time(task: &str) -> Result<()> {
    command("nice", "-n 19").arg(std::env::current_exe()?).arg(task).run()
}

fn check_on_linux() -> Result<()> {
    cargo("check --workspace --locked").run()?;
    cargo("clippy --workspace --all-targets --locked -- -D warnings").run()?;
    cargo("clippy --workspace --all-targets --locked --features kh2coop/gamepad,kh2coop/sound -- -D warnings").run()?;
    let threads = 2 * std::thread::available_parallelism()?.get();
    cargo("test --workspace --locked").env("RUST_TEST_THREADS", threads.to_string()).run()
}

fn ignored_tests_on_linux() -> Result<()> {
    cargo("test --workspace --locked -- --ignored needs_xvfb needs_chromium needs_root needs_git").run()?;
    on_postgres()?;
    namespaces("namespaces:: --skip soak --skip matrix --skip bench_")
}
