//! The report that a player sends with a problem.

use std::fmt::Write;
use std::path::PathBuf;
use std::thread::JoinHandle;

use crate::{Capabilities, Capability};

pub(super) struct Reporter {
    data_folder: PathBuf,
    /// The versions and the executable.
    heading: String,
    /// Zipping the logs takes longer than a frame.
    writing: Option<JoinHandle<String>>,
}

impl Reporter {
    pub(super) fn new(data_folder: PathBuf, file_name: &str, sha256: &str) -> Self {
        let heading =
            format!("kh2coop {}, from the overlay\n{file_name}, SHA-256 {sha256}\n", env!("CARGO_PKG_VERSION"));
        Self { data_folder, heading, writing: None }
    }

    pub(super) fn start(&mut self, capabilities: &Capabilities) {
        let mut summary = self.heading.clone();
        for capability in Capability::ALL {
            let state = capabilities.why_off(capability).unwrap_or("on");
            writeln!(summary, "{}: {state}", capability.name()).expect("a string takes any text");
        }
        let folder = self.data_folder.clone();
        let write = move || match kh2_files::write_problem_report(&folder, &summary) {
            Ok(path) => format!("Your report is {}. It has no code, key or chat.", path.display()),
            Err(error) => format!("The report could not be written. {error}"),
        };
        self.writing.get_or_insert_with(|| std::thread::spawn(write));
    }

    /// What to tell the player, once.
    pub(super) fn take_outcome(&mut self) -> Option<String> {
        let writing = self.writing.take_if(|writing| writing.is_finished())?;
        Some(writing.join().unwrap_or_else(|_| "The report could not be written.".into()))
    }
}
