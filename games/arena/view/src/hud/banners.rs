//! The parts of the HUD that come and go.

use arena_game::Place;
use coop_client::{Outcome, Share};
use eframe::egui::{Align2, Color32, Rect, vec2};

use super::{Moment, Overlay};
use crate::input::Action;
use crate::theme::{GLASS, GOLD, PAPER, RED};

/// In a banner.
const NAME_WIDTH: f32 = 220.0;

impl Overlay<'_> {
    pub(super) fn banners(&self, moment: &Moment) {
        if self.party.reconnecting {
            return self.banner(
                "Looking for the party…",
                GOLD,
                &[("Your seat is held. You can play on".into(), PAPER)],
            );
        }
        if let Some(name) = &self.party.paused_by {
            return self.banner(
                &format!("Paused by {}", self.fitted(name, 32.0, NAME_WIDTH)),
                GOLD,
                &[("Nothing can hurt you meanwhile".into(), PAPER)],
            );
        }
        // A scene that this player has just watched, or skipped, lingers in the party's record for a round trip.
        if let Some(scene) = self.party.scene.as_ref().filter(|_| self.world.stage.destination.place != Place::Sanctum)
        {
            let lines = [("You join them when it ends".into(), PAPER), (self.vote(scene), GOLD)];
            return self.banner(&format!("{} is in a scene", self.fitted(&scene.by, 32.0, NAME_WIDTH)), PAPER, &lines);
        }
        match self.party.outcome.filter(|&outcome| outcome == Outcome::Wiped || moment.just_won) {
            Some(Outcome::Cleared) => {
                let line =
                    |share: &Share| format!("{} dealt {}", self.fitted(&share.name, 18.0, NAME_WIDTH), share.damage);
                let lines = Vec::from_iter(self.party.shares.iter().map(|share| (line(share), PAPER)));
                self.banner("Cleared!", GOLD, &lines);
            }
            Some(Outcome::Wiped) => {
                self.banner("Everyone is down", RED, &[("Catch your breath, and go again".into(), PAPER)])
            }
            None if self.party.waiting && self.world.time > 0.5 => self.banner("Waiting for the others…", PAPER, &[]),
            None if self.world.heroes[0].is_down() && self.world.heroes.len() > 1 => {
                let watched = self
                    .party
                    .members
                    .iter()
                    .find(|it| moment.watching.is_some_and(|id| usize::from(id.0) == it.seat.index()));
                let watched = watched.map(|friend| (self.watching(&friend.name), GOLD));
                let lines = [("A friend can revive you, or win the fight".into(), PAPER)].into_iter().chain(watched);
                self.banner("You are down", RED, &Vec::from_iter(lines));
            }
            _ => {
                if let Some(lesson) = moment.lesson {
                    self.lesson(lesson);
                }
            }
        }
        if let Some(revive) = &self.party.revive {
            let at = self.screen.center() + vec2(0.0, 170.0);
            let prompt = format!(
                "Hold {} to revive {}",
                self.prompts.of(Action::Use),
                self.fitted(&revive.name, 22.0, NAME_WIDTH)
            );
            self.text(at, Align2::CENTER_BOTTOM, &prompt, 22.0, self.good());
            self.bar(Rect::from_center_size(at + vec2(0.0, 14.0), vec2(220.0, 10.0)), revive.progress, self.good());
        } else if self.party.at_trigger {
            let at = self.screen.center() + vec2(0.0, 170.0);
            self.text(at, Align2::CENTER_BOTTOM, "Only the host can move the story on", 22.0, PAPER);
            self.text(
                at + vec2(0.0, 6.0),
                Align2::CENTER_TOP,
                &format!("{} to call them", self.prompts.of(Action::Call)),
                18.0,
                GOLD,
            );
        }
    }

    pub(super) fn banner(&self, title: &str, colour: Color32, lines: &[(String, Color32)]) {
        let top = self.screen.center_top() + vec2(0.0, 96.0);
        let width = (self.width_of(title, 32.0) + 40.0).max(440.0);
        self.painter.rect_filled(
            Align2::CENTER_TOP.anchor_size(top, vec2(width, 66.0 + 25.0 * lines.len() as f32)),
            12,
            GLASS,
        );
        self.text(top + vec2(0.0, 12.0), Align2::CENTER_TOP, title, 32.0, colour);
        for (index, (line, colour)) in lines.iter().enumerate() {
            self.text(top + vec2(0.0, 56.0 + 25.0 * index as f32), Align2::CENTER_TOP, line, 18.0, *colour);
        }
    }
}
