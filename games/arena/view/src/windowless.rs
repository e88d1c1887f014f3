//! The whole interface with no window, for tests that play it by gamepad.

use std::time::Instant;

use arena_coop::Player;
use eframe::egui::{self, RawInput, Rect, Shape, ViewportCommand, ViewportId, vec2};

use crate::interface::Interface;
use crate::pace::Table;
use crate::{PadState, Start, theme};

/// It has a Steam Deck's screen, and starts at the title.
pub struct Windowless<'a, 'b> {
    interface: Interface<'a, 'b>,
    table: &'a Table<'b>,
    context: egui::Context,
    started: Instant,
    texts: Vec<(String, Rect)>,
    wants_paste: bool,
    pub clipboard: String,
}

impl Windowless<'_, '_> {
    pub fn play<T>(player: &mut Player, script: impl FnOnce(&mut Windowless) -> T) -> T {
        Table::with(player, Vec::new(), &mut |_, _| {}, |table| {
            let context = egui::Context::default();
            theme::apply(&context);
            script(&mut Windowless {
                interface: Interface::new(table, Start::Menu, None),
                table,
                context,
                started: Instant::now(),
                texts: Vec::new(),
                wants_paste: false,
                clipboard: String::new(),
            })
        })
    }

    pub fn frame(&mut self, pad: PadState) {
        let size = vec2(1280.0, 800.0) / self.context.zoom_factor();
        let mut raw = RawInput {
            screen_rect: Some(Rect::from_min_size(egui::Pos2::ZERO, size)),
            time: Some(self.started.elapsed().as_secs_f64()),
            events: Vec::from_iter(self.wants_paste.then(|| egui::Event::Paste(self.clipboard.clone()))),
            ..RawInput::default()
        };
        self.interface.begin_frame(&mut raw, pad);
        let mut output = self.context.run_ui(raw, |ui| self.interface.show(ui, |_, _, _, _| {}));
        output.textures_delta.clear();
        self.wants_paste = output.viewport_output[&ViewportId::ROOT].commands.contains(&ViewportCommand::RequestPaste);
        let texts = output.shapes.iter().filter_map(|clipped| match &clipped.shape {
            Shape::Text(text) => Some((text.galley.text().to_owned(), text.visual_bounding_rect())),
            _ => None,
        });
        self.texts = texts.collect();
    }

    /// Each that the last frame drew, with its place.
    pub fn texts(&self) -> &[(String, Rect)] {
        &self.texts
    }

    /// Of the button that A would press.
    pub fn focus(&self) -> Option<Rect> {
        Some(self.context.read_response(self.context.memory(|memory| memory.focused())?)?.rect)
    }

    pub fn look_at<T>(&self, look: impl FnOnce(&Player) -> T) -> T {
        look(self.table.lock().player)
    }
}
