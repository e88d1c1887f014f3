//! All of the mod that is around the fight: settings, the pad's menu, messages and the save guard.

mod crashes;
mod menu;
mod plugin;
mod prompt;
mod report;
mod saves;
mod settings;

pub use crashes::MapTrail;
pub use menu::{MenuView, Page};
pub use plugin::{Desktop, Places, Plugin, View};
pub use saves::{Collected, SaveGuard};
pub use settings::Settings;
