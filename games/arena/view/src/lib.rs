//! The arena's window: the 3D scene, the HUD, the menu, and a player's hands on the controls.

mod app;
mod backdrop;
mod chat;
mod cutscene;
mod editor;
mod extra;
mod hud;
mod input;
mod menu;
mod orbit;
mod pace;
mod panels;
mod scene;
mod theme;
mod window;

pub use eframe::egui;
pub use extra::ExtraPage;
pub use scene::Graphics;
pub use theme::{DIM, GOLD, GREEN, RED};
pub use window::{Start, WindowError, ask, has_display, play};
