//! The arena's window: the 3D scene, the HUD, the menu, and a player's hands on the controls.

mod app;
mod backdrop;
mod chat;
mod cutscene;
mod editor;
mod extra;
mod hud;
mod input;
mod interface;
mod menu;
mod orbit;
mod pace;
mod panels;
mod scene;
mod settings;
mod shake;
mod sound;
mod theme;
mod threat;
mod widgets;
mod window;
mod windowless;

pub use eframe::egui;
pub use extra::ExtraPage;
pub use input::{PadButton, PadState};
pub use scene::Graphics;
pub use theme::{DIM, GOLD, RED, good};
pub use widgets::scroll;
pub use window::{Start, WindowError, ask, has_display, play};
pub use windowless::Windowless;
