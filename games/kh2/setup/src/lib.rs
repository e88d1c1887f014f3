//! From a download to playing: finds Kingdom Hearts II, says what is wrong, installs the mod and restores saves.
//!
//! Everything starts from a [`Pc`], which says where to look. The folders and files of Steam, Epic, Proton and
//! OpenKH follow their published descriptions; no real installation of the game has been tried.

#![forbid(unsafe_code)]

mod doctor;
mod exe;
mod find;
mod install;
mod network;
mod pc;
mod report;
mod saves;
mod shown;
mod survey;

pub use doctor::{Check, LAUNCH_OPTIONS, Subject, doctor};
pub use find::{FindError, for_window};
pub use install::{InstallError, install, uninstall};
pub use network::check_network;
pub use pc::Pc;
pub use report::{logs_folder, make_report};
pub use saves::{ListedSave, SaveKind, SavesError, Unfit, back_up, list_saves, promote, restore};
pub use survey::{SurveyError, write_survey};
