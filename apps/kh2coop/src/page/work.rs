//! What the page does, on a thread of its own.

use std::path::PathBuf;
use std::thread::JoinHandle;

use anyhow::{Context, Result};
use kh2_setup::{Check, ListedSave, Pc, for_window};

use super::folders::Folders;
use super::open::open;

const STEAM_LINK: &str = "steam://rungameid/2552430";

pub(super) enum Job {
    Check,
    /// In this data folder.
    RememberFolders(PathBuf),
    Install,
    Uninstall,
    BackUp,
    Restore(String),
    Promote,
    OpenLogs,
    MakeReport,
    StartGame,
}

/// How things stand after a job.
#[derive(Default)]
pub(super) struct Findings {
    /// `None` if there is nothing to tell.
    pub(super) outcome: Option<Result<String, String>>,
    pub(super) checks: Vec<Check>,
    pub(super) saves: Vec<ListedSave>,
}

pub(super) fn start(job: Job, folders: Folders) -> JoinHandle<Findings> {
    std::thread::spawn(move || {
        let pc = Pc { game: folders.game.clone(), manager: folders.manager.clone(), ..Pc::this() };
        let outcome = run(job, &pc, &folders).map_err(|error| for_window(&error.to_string())).transpose();
        // The list fails only where the first check does, and that says why.
        Findings { outcome, checks: kh2_setup::doctor(&pc), saves: kh2_setup::list_saves(&pc).unwrap_or_default() }
    })
}

/// Returns what to tell the player, if anything.
fn run(job: Job, pc: &Pc, folders: &Folders) -> Result<Option<String>> {
    let message = match job {
        Job::Check => return Ok(None),
        Job::RememberFolders(data_folder) => {
            folders.save(&data_folder)?;
            return Ok(None);
        }
        Job::Install => {
            // Its own message goes on to say how to build, which the checklist does here.
            kh2_setup::install(pc, None)?;
            "The co-op mod is installed. If the Mod Manager is open, close it and open it again.".into()
        }
        Job::Uninstall => kh2_setup::uninstall(pc)?,
        Job::BackUp => kh2_setup::back_up(pc)?,
        Job::Restore(id) => kh2_setup::restore(pc, &id)?,
        Job::Promote => kh2_setup::promote(pc)?,
        Job::OpenLogs => {
            let folder = kh2_setup::logs_folder(pc).context("There are no logs yet, as the mod has not run here.")?;
            open(&folder).with_context(|| format!("The folder could not be opened. It is {}", folder.display()))?;
            format!("The logs are in {}", folder.display())
        }
        Job::MakeReport => {
            let report = kh2_setup::make_report(pc)?;
            // The message says where it is, too.
            open(report.with_file_name("")).ok();
            format!("Attach this file when you tell us of a problem: {}", report.display())
        }
        Job::StartGame => {
            open(STEAM_LINK).context("Steam could not be asked to start the game. Start it from Steam yourself.")?;
            "Steam has been asked to start the game. Choose Kingdom Hearts II in its menu.".into()
        }
    };
    Ok(Some(message))
}
