//! All of the mod that is around the fight: settings, the pad's menu, messages, the save guard and the test of co-op.

mod crashes;
mod menu;
mod overlay_settings;
mod plugin;
mod prompt;
mod report;
mod saves;
mod self_test;
mod settings;

pub use crashes::MapTrail;
pub use menu::{MenuView, Page};
pub use overlay_settings::{FunctionKey, OverlaySettings};
pub use plugin::{Desktop, Places, Plugin, View};
pub use saves::{ArmError, Collected, SaveGuard};
pub use self_test::{Finding, TestResults, TestStep, TestView, Verdict};
pub use settings::Settings;
