//! All that is drawn over a scene: its bars, its words and the vote to skip it.

use coop_client::HudScene;
use eframe::egui::{Align2, Color32, vec2};

use super::Overlay;
use crate::cutscene;
use crate::input::Action;
use crate::theme::{DIM, PAPER};

const BAR_HEIGHT: f32 = 96.0;

impl Overlay<'_> {
    pub(super) fn letterbox(&self, played: f32) {
        let screen = self.screen;
        let height = BAR_HEIGHT * (0.2 + played * 2.0).min(1.0);
        for bar in [screen.with_max_y(screen.top() + height), screen.with_min_y(screen.bottom() - height)] {
            self.painter.rect_filled(bar, 0, Color32::BLACK);
        }
        let below = screen.center_bottom() - vec2(0.0, height / 2.0);
        self.text(below, Align2::CENTER_CENTER, cutscene::line(played), 24.0, PAPER);
        if let Some(scene) = &self.party.scene {
            self.text(
                screen.right_top() + vec2(-24.0, height / 2.0),
                Align2::RIGHT_CENTER,
                &self.vote(scene),
                18.0,
                DIM,
            );
        }
    }

    pub(super) fn vote(&self, scene: &HudScene) -> String {
        let prompt =
            if scene.asked { "You asked to skip".into() } else { format!("{} to skip", self.prompts.of(Action::Skip)) };
        match scene.majority {
            1 => prompt,
            majority => format!("{prompt}  ·  {} of {majority} votes", scene.skips),
        }
    }
}
