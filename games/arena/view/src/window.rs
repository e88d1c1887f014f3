//! Opening a window, and saying why that failed.

use std::panic::{AssertUnwindSafe, catch_unwind};

use arena_coop::Player;
use coop_client::Event;
use eframe::egui;

use crate::app::App;
use crate::interface::Interface;
use crate::pace::Table;
use crate::{ExtraPage, Graphics, theme};

#[derive(Debug, thiserror::Error)]
#[error(
    "The window could not be opened ({0}). It needs a Vulkan, OpenGL, Direct3D 12 or Metal driver; --headless needs none."
)]
pub struct WindowError(String);

/// What the window shows first.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Start {
    Menu,
    Playing,
    /// Playing with bots who end with this window, so there is nobody to hand the party to.
    Demo,
}

pub fn has_display() -> bool {
    let set = |name| std::env::var_os(name).is_some_and(|value| !value.is_empty());
    cfg!(any(windows, target_os = "macos")) || set("DISPLAY") || set("WAYLAND_DISPLAY")
}

/// Plays until the window is closed or the player quits. `backlog` is what happened before it opened.
/// `tend` is called after every frame of the game, with its events.
pub fn play(
    player: &mut Player,
    start: Start,
    graphics: Graphics,
    extra: Option<Box<dyn ExtraPage>>,
    backlog: Vec<Event>,
    mut tend: impl FnMut(&mut Player, &[Event]) + Send,
) -> Result<(), WindowError> {
    Table::with(player, backlog, &mut tend, |table| {
        open([1280.0, 720.0], |creation| {
            Ok(Box::new(App::new(creation, Interface::new(table, start, extra), graphics).ok_or("no graphics device")?))
        })
    })
}

/// Shows `message`, with a button labelled `offer` if there is one, and returns whether that was pressed.
pub fn ask(message: &str, offer: Option<&str>) -> Result<bool, WindowError> {
    struct Question<'a>(&'a str, Option<&'a str>, &'a mut bool);

    impl eframe::App for Question<'_> {
        fn ui(&mut self, ui: &mut egui::Ui, _: &mut eframe::Frame) {
            theme::card().show(ui, |ui| {
                ui.set_min_size(ui.available_size());
                ui.label(self.0);
                ui.horizontal(|ui| {
                    *self.2 |= self.1.is_some_and(|offer| ui.button(offer).clicked());
                    if ui.button("Close").clicked() || *self.2 {
                        ui.ctx().send_viewport_cmd(egui::ViewportCommand::Close);
                    }
                });
            });
        }
    }

    let mut accepted = false;
    open([640.0, 360.0], |_| Ok(Box::new(Question(message, offer, &mut accepted))))?;
    Ok(accepted)
}

type Made<'a> = Result<Box<dyn eframe::App + 'a>, Box<dyn std::error::Error + Send + Sync>>;

fn open<'a>(size: [f32; 2], make: impl FnOnce(&eframe::CreationContext) -> Made<'a> + 'a) -> Result<(), WindowError> {
    let viewport = egui::ViewportBuilder::default().with_inner_size(size).with_min_inner_size([640.0, 360.0]);
    let options = eframe::NativeOptions { viewport, dithering: false, ..Default::default() };
    let themed = |creation: &eframe::CreationContext| {
        theme::apply(&creation.egui_ctx);
        make(creation)
    };
    // winit panics when a library that it loads at run time is missing.
    match catch_unwind(AssertUnwindSafe(|| eframe::run_native("kh2coop arena", options, Box::new(themed)))) {
        Ok(result) => result.map_err(|error| WindowError(error.to_string())),
        Err(_) => Err(WindowError("the window system failed, as shown above".into())),
    }
}
