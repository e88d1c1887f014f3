//! `kh2coop-server`: many parties of either game, for players who want to depend on nobody.

#![forbid(unsafe_code)]

mod admin;
mod archive;
mod cli;
mod folder;
mod relay;
mod serve;

use std::process::ExitCode;

use clap::Parser;

use crate::cli::Cli;

#[tokio::main(flavor = "current_thread")]
async fn main() -> ExitCode {
    let cli = Cli::parse();
    let result = match (cli.folder(), &cli.command) {
        (Err(error), _) => Err(error.into()),
        (Ok(folder), Some(command)) => admin::client::run(&folder, command, cli.json),
        (Ok(folder), None) => serve::run(&folder, cli.serve, cli.json).await,
    };
    result.inspect_err(|error| eprintln!("{error}")).map_or(ExitCode::FAILURE, |()| ExitCode::SUCCESS)
}
