//! What is drawn over the scene. It only paints, so it never takes a click or a key from the game.

mod banners;
mod icons;
mod letterbox;
mod panels;
mod tags;

use arena_game::{Profile, World};
use coop_client::{Hud, Share};
use eframe::egui::{Align2, Color32, FontId, Painter, Pos2, Rect, vec2};

use crate::scene::Camera;
use crate::theme::INK;

pub(crate) struct Overlay<'a> {
    pub(crate) painter: &'a Painter,
    pub(crate) screen: Rect,
    pub(crate) world: &'a World,
    pub(crate) party: &'a Hud,
}

pub(crate) fn draw(overlay: &Overlay, camera: &Camera, profile: &Profile, results: Option<&[Share]>) {
    if let Some(played) = overlay.world.scene {
        return overlay.letterbox(played);
    }
    overlay.tags(camera);
    let arrival = (1.0 - overlay.world.time * 4.0).max(0.0);
    overlay.painter.rect_filled(
        overlay.screen,
        0,
        INK.gamma_multiply(overlay.world.loading().unwrap_or(arrival).min(1.0)),
    );
    overlay.party_panel();
    overlay.profile_panel(profile);
    overlay.spells();
    overlay.objective();
    overlay.banners(results);
}

impl Overlay<'_> {
    /// Text with a dark edge, which can be read on any background.
    fn text(&self, at: Pos2, anchor: Align2, text: &str, size: f32, colour: Color32) {
        let galley = self.painter.layout_no_wrap(text.into(), FontId::proportional(size), colour);
        let corner = anchor.anchor_size(at, galley.size()).min;
        let (edge, ink) = ((size / 16.0).clamp(1.0, 2.0), INK.gamma_multiply(f32::from(colour.a()) / 255.0));
        for offset in [vec2(-1.0, -1.0), vec2(1.0, -1.0), vec2(-1.0, 1.0), vec2(1.0, 1.0), vec2(0.0, 1.5)] {
            self.painter.galley_with_override_text_color(corner + offset * edge, galley.clone(), ink);
        }
        // Twice, as the one built-in font is light.
        self.painter.galley(corner + vec2(0.5, 0.0), galley.clone(), colour);
        self.painter.galley(corner, galley, colour);
    }

    fn bar(&self, rect: Rect, share: f32, colour: Color32) {
        let radius = (rect.height() / 2.0).min(5.0);
        self.painter.rect_filled(rect.expand(1.5), radius + 1.5, INK);
        if share > 0.0 {
            self.painter.rect_filled(rect.with_max_x(rect.left() + rect.width() * share.min(1.0)), radius, colour);
        }
    }
}

fn capitalised(name: &str) -> String {
    name.chars().take(1).flat_map(char::to_uppercase).chain(name.chars().skip(1)).collect()
}
