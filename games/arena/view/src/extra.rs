//! A page of the menu that belongs to the program around the arena.

use eframe::egui::Ui;

/// It has a button of its own on the first screen and in the pause menu, and most of the window when it is open.
pub trait ExtraPage {
    fn title(&self) -> &'static str;
    /// The player has pressed its button.
    fn open(&mut self);
    /// Called on the window's thread for every frame, so it must not wait.
    fn show(&mut self, ui: &mut Ui);
}
