//! What the page does, on a thread of its own.

use std::path::PathBuf;
use std::thread::JoinHandle;

use kh2_setup::{Check, ListedSave, Pc};

pub(super) enum Job {
    Check,
    Install,
    Uninstall,
    Restore(String),
    Promote,
}

/// How things stand after a job.
#[derive(Default)]
pub(super) struct Findings {
    /// `None` after a mere check.
    pub(super) outcome: Option<Result<String, String>>,
    pub(super) checks: Vec<Check>,
    pub(super) saves: Vec<ListedSave>,
}

/// The folders are as they were typed or pasted.
pub(super) fn start(job: Job, game: &str, manager: &str) -> JoinHandle<Findings> {
    let game = folder(game);
    let manager = folder(manager);
    std::thread::spawn(move || {
        let pc = Pc { game, manager, ..Pc::this() };
        let outcome = match job {
            Job::Check => None,
            Job::Install => Some(kh2_setup::install(&pc, None).map_err(|it| it.to_string())),
            Job::Uninstall => Some(kh2_setup::uninstall(&pc).map_err(|it| it.to_string())),
            Job::Restore(id) => Some(kh2_setup::restore(&pc, &id).map_err(|it| it.to_string())),
            Job::Promote => Some(kh2_setup::promote(&pc).map_err(|it| it.to_string())),
        };
        // The list fails only where the first check does, and that says why.
        Findings { outcome, checks: kh2_setup::doctor(&pc), saves: kh2_setup::list_saves(&pc).unwrap_or_default() }
    })
}

/// Windows copies a path with quotes around it, and from a file's properties with a mark of direction.
fn folder(typed: &str) -> Option<PathBuf> {
    Some(coop_client::plain(typed).trim_matches(['"', '\'', ' '])).filter(|it| !it.is_empty()).map(PathBuf::from)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_pasted_folder_loses_its_wrapping() {
        assert_eq!(folder("\u{202a}\"D:\\Мои игры\\KH 1.5+2.5\" \n"), Some(r"D:\Мои игры\KH 1.5+2.5".into()));
        assert_eq!(folder(" "), None);
    }
}
