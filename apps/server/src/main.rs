//! `kh2coop-server`: many parties of either game, for players who want to depend on nobody, or a realm.

#![forbid(unsafe_code)]

mod admin;
mod cli;
mod copies;
mod identity;
mod lifecycle;
mod output;
mod realm;
mod relay;
mod serve;
mod settings;
mod store;

use std::process::ExitCode;

use clap::Parser;

use crate::cli::{Cli, Command};

#[tokio::main(flavor = "current_thread")]
async fn main() -> ExitCode {
    let outcome = run(Cli::parse()).await;
    if let Err(error) = &outcome {
        coop_process::stderr().line(error);
    }
    coop_process::finish_output();
    if outcome.is_ok() { ExitCode::SUCCESS } else { ExitCode::FAILURE }
}

async fn run(cli: Cli) -> anyhow::Result<()> {
    let folder = cli.folder()?;
    match &cli.command {
        Some(Command::Admin(command)) => admin::client::run(&folder, command, cli.json).await,
        Some(Command::Order(order)) => admin::client::give(&folder, order, cli.json).await,
        Some(Command::Copies(command)) => copies::run(&folder, None, command, cli.json).await,
        Some(Command::Realm(args)) => realm::run(&folder, args, cli.json).await,
        None => serve::run(&folder, cli.serve, cli.json).await,
    }
}
