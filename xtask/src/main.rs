//! `cargo xtask`: the project's chores.

mod screenshot;
mod shell;
mod windows;

use anyhow::Result;
use clap::Parser;

use crate::shell::{Run, cargo};

/// The project's chores. `.ci/packages` installs what they need.
#[derive(Parser)]
#[command(bin_name = "cargo xtask")]
enum Task {
    /// Format, lints and every quick test
    Ci,
    /// All of ci, and the long runs
    Full,
    /// Remake the README's picture
    Screenshot,
}

fn main() -> Result<()> {
    match Task::parse() {
        Task::Ci => ci(),
        Task::Full => {
            ci()?;
            cargo("run --locked --package kh2coop-lab -- sim --seeds 200..5000").run()
        }
        Task::Screenshot => screenshot::take(),
    }
}

fn ci() -> Result<()> {
    cargo("fmt --all --check").run()?;
    cargo("check --workspace --locked").run()?;
    cargo("clippy --workspace --all-targets --locked -- -D warnings").run()?;
    cargo("clippy --workspace --all-targets --locked --features kh2coop/gamepad -- -D warnings").run()?;
    windows::cargo("clippy --workspace --all-targets --locked")?.args(["--", "-D", "warnings"]).run()?;
    cargo("test --workspace --locked").run()?;
    cargo("test --workspace --locked -- --ignored needs_xvfb").run()
}
