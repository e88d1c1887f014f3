//! A duel's scoreboard, its countdown and its results.

use coop_client::{DuelStage, DuelStanding, Duelist, Footing, Seat};
use eframe::egui::{Align2, Rect, Stroke, vec2};

use super::Overlay;
use crate::theme::{self, DIM, GLASS, GOLD, INK, PAPER, counted};

const BAR_WIDTH: f32 = 230.0;
/// Between the middle of the screen and each bar.
const GAP: f32 = 44.0;

impl Overlay<'_> {
    pub(super) fn scoreboard(&self, duel: &DuelStanding) {
        let top = self.screen.center_top() + vec2(0.0, 12.0);
        self.painter.rect_filled(
            Align2::CENTER_TOP.anchor_size(top, vec2(2.0 * (BAR_WIDTH + GAP) + 28.0, 74.0)),
            12,
            GLASS,
        );
        for (seat, duelist) in Seat::first(2).zip(&duel.duelists) {
            self.corner(seat, duelist);
        }
        let clock = if let DuelStage::Fighting(left) = duel.stage {
            left.as_secs_f32().ceil().to_string()
        } else {
            "–".into()
        };
        self.text(top + vec2(0.0, 6.0), Align2::CENTER_TOP, &clock, 30.0, PAPER);
        self.text(top + vec2(0.0, 48.0), Align2::CENTER_TOP, &format!("Round {}", duel.round), 15.0, GOLD);
        let remarks = [
            duel.watching.map(|_| "You are watching. The menu takes you back to the plaza".into()),
            (duel.spectators > 0).then(|| counted(duel.spectators.into(), "spectator")),
        ];
        let remarks = Vec::from_iter(remarks.into_iter().flatten()).join("  ·  ");
        self.text(top + vec2(0.0, 80.0), Align2::CENTER_TOP, &remarks, 15.0, PAPER);
    }

    pub(super) fn duel_call(&self, duel: &DuelStanding) {
        let terms = match duel.footing {
            Footing::Even => "Best of three, at equal levels. A dodge costs MP",
            Footing::Geared => "Best of three, with your own gear. A dodge costs MP",
        };
        let (call, size, remark) = match &duel.stage {
            DuelStage::Fighting(_) => return,
            DuelStage::Loading => ("Waiting for both…".into(), 32.0, terms),
            DuelStage::Countdown(left) => (left.as_secs_f32().ceil().to_string(), 96.0, terms),
            DuelStage::RoundDrawn => ("A draw".into(), 48.0, ""),
            DuelStage::RoundWon(name) => {
                (format!("{} takes the round", self.fitted(name.as_str(), 48.0, 480.0)), 48.0, "")
            }
            DuelStage::DuelWon(name) => (format!("{} wins!", self.fitted(name.as_str(), 64.0, 640.0)), 64.0, ""),
        };
        let at = self.screen.center_top() + vec2(0.0, 230.0);
        self.text(at, Align2::CENTER_BOTTOM, &call, size, GOLD);
        self.text(at, Align2::CENTER_TOP, remark, 18.0, PAPER);
    }

    fn corner(&self, seat: Seat, Duelist { name, health, rounds_won }: &Duelist) {
        let side = if seat.index() == 0 { -1.0 } else { 1.0 };
        let middle = self.screen.center_top() + vec2(side * (GAP + BAR_WIDTH / 2.0), 50.0);
        let colour = theme::of_seat(seat);
        self.text(
            middle - vec2(0.0, 11.0),
            Align2::CENTER_BOTTOM,
            &self.fitted(name.as_str(), 18.0, BAR_WIDTH),
            18.0,
            colour,
        );
        self.bar(Rect::from_center_size(middle, vec2(BAR_WIDTH, 14.0)), health.share(), colour);
        for round in 0..DuelStanding::ROUNDS_TO_WIN {
            let centre = middle + vec2(side * (8.0 + 20.0 * f32::from(round) - BAR_WIDTH / 2.0), 22.0);
            self.painter.circle(centre, 6.0, if round < *rounds_won { GOLD } else { INK }, Stroke::new(1.0, DIM));
        }
    }
}
