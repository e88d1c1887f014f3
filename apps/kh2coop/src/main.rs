//! `kh2coop`: what a player runs.

mod cli;
mod demo;
mod inspect;
mod page;
mod play;
mod setup;
mod terminal;

use std::process::ExitCode;

use arena_coop::Player;
use clap::{CommandFactory, Parser};
use coop_client::AccountProof;

use crate::cli::{Cli, Command, Save};
use crate::play::Opening;
use crate::terminal::Interrupted;

fn main() -> ExitCode {
    let outcome = run(Cli::parse());
    let was_interrupted = outcome.as_ref().is_err_and(|error| error.is::<Interrupted>());
    if let Err(error) = &outcome
        && !was_interrupted
    {
        coop_process::stderr().line(error);
    }
    coop_process::finish_output();
    if was_interrupted {
        coop_process::end_by_stop_signal();
    }
    if outcome.is_ok() { ExitCode::SUCCESS } else { ExitCode::FAILURE }
}

fn run(cli: Cli) -> anyhow::Result<()> {
    if cli.command.as_ref().is_some_and(|command| !command.opens_sockets()) {
        coop_process::end_on_closed_pipe();
    }
    match cli.command {
        None if !cli.play.mode.headless && !arena_view::has_display() => Ok(Cli::command().print_help()?),
        None => play::run(cli.play, Opening::Menu),
        Some(Command::Demo(mode)) => demo::run(mode),
        Some(Command::Host { new, play }) => play::run(play, Opening::Host { new }),
        Some(Command::Join { code, link, recover, play }) => {
            let proof =
                if recover { Some(terminal::ask_for_recovery_phrase()?) } else { link.map(AccountProof::LinkCode) };
            play::run(play, Opening::Join(code.join(" "), proof))
        }
        Some(Command::Watch { code, play }) => play::run(play, Opening::Watch(code.join(" "))),
        Some(Command::Doctor { folders, survey: Some(file), .. }) => {
            setup::tell(kh2_setup::write_survey(&folders.pc(), &file))
        }
        Some(Command::Doctor { folders, data, network, relay, json, survey: None }) => {
            cli::check_relay(network, relay.as_ref());
            setup::doctor(&data.of(folders.pc()), network, relay, json)
        }
        Some(Command::Install { folders, package }) => {
            setup::tell(kh2_setup::install(&folders.pc(), package.as_deref()))
        }
        Some(Command::Uninstall(folders)) => setup::tell(kh2_setup::uninstall(&folders.pc())),
        Some(Command::Save(Save::Inspect(what))) => inspect::save(what),
        Some(Command::Save(Save::List { folders, json })) => setup::list_saves(&folders.pc(), json),
        Some(Command::Save(Save::Restore { id, folders })) => setup::tell(kh2_setup::restore(&folders.pc(), &id)),
        Some(Command::Save(Save::Promote(folders))) => setup::tell(kh2_setup::promote(&folders.pc())),
        Some(Command::Mods(what)) => inspect::mods(what),
        Some(Command::Repair(folder)) => {
            let restored = Player::restore(&folder.path()?)?;
            for path in &restored {
                println!("Restored {} from its backup. What was there is kept beside it.", path.display());
            }
            if restored.is_empty() {
                println!("Nothing is damaged, so nothing was changed.");
            }
            Ok(())
        }
    }
}
