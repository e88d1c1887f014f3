//! The parts of the HUD that come and go.

use arena_game::Place;
use coop_client::{HudProposal, Outcome, Share};
use eframe::egui::{Align2, Color32, Rect, vec2};

use super::{Overlay, letterbox};
use crate::theme::{DIM, GLASS, GOLD, GREEN, PAPER, RED};

impl Overlay<'_> {
    /// `results` are those of a fight that was won a moment ago.
    pub(super) fn banners(&self, results: Option<&[Share]>) {
        if self.party.reconnecting {
            return self.banner(
                "Looking for the party…",
                GOLD,
                &[("Your seat is held. You can play on".into(), PAPER)],
            );
        }
        if let Some(name) = &self.party.paused_by {
            return self.banner(
                &format!("Paused by {name}"),
                GOLD,
                &[("Nothing can hurt you meanwhile".into(), PAPER)],
            );
        }
        // A scene that this player has just watched, or skipped, lingers in the party's record for a round trip.
        if let Some(scene) = self.party.scene.as_ref().filter(|_| self.world.stage.destination.place != Place::Sanctum)
        {
            let lines = [("You join them when it ends".into(), PAPER), (letterbox::vote(scene), GOLD)];
            return self.banner(&format!("{} is in a scene", scene.by), PAPER, &lines);
        }
        match self.party.outcome.filter(|&outcome| outcome == Outcome::Wiped || results.is_some()) {
            Some(Outcome::Cleared) => {
                let shares = results.unwrap_or_default().iter();
                let lines: Vec<_> =
                    shares.map(|share| (format!("{} dealt {}", share.name, share.damage), PAPER)).collect();
                self.banner("Cleared!", GOLD, &lines);
            }
            Some(Outcome::Wiped) => {
                self.banner("Everyone is down", RED, &[("Catch your breath, and go again".into(), PAPER)])
            }
            None if self.party.waiting && self.world.time > 0.5 => self.banner("Waiting for the others…", PAPER, &[]),
            None if self.world.heroes[0].is_down() && self.world.heroes.len() > 1 => {
                self.banner("You are down", RED, &[("A friend can revive you, or win the fight".into(), PAPER)]);
            }
            None => self.party.proposal.iter().for_each(|proposal| self.proposal(proposal)),
        }
        if let Some(revive) = &self.party.revive {
            let at = self.screen.center() + vec2(0.0, 170.0);
            self.text(at, Align2::CENTER_BOTTOM, &format!("Hold E to revive {}", revive.name), 22.0, GREEN);
            self.bar(Rect::from_center_size(at + vec2(0.0, 14.0), vec2(220.0, 10.0)), revive.progress, GREEN);
        } else if self.party.at_trigger {
            let at = self.screen.center() + vec2(0.0, 170.0);
            self.text(at, Align2::CENTER_BOTTOM, "Only the host can move the story on", 22.0, PAPER);
            self.text(at + vec2(0.0, 6.0), Align2::CENTER_TOP, "C or D-pad down to call them", 18.0, GOLD);
        }
    }

    fn proposal(&self, proposal: &HudProposal) {
        let answers = self.party.members.iter().filter(|member| member.connected).map(|member| match member.answer {
            Some(true) => (format!("{} is in", member.name), GREEN),
            Some(false) => (format!("{} stays behind", member.name), RED),
            None => (format!("{} has not answered", member.name), DIM),
        });
        let seconds = proposal.time_left.as_secs() + 1;
        let prompt =
            if proposal.unanswered { format!("Y to go, N to stay  ·  {seconds} s") } else { format!("{seconds} s") };
        let lines: Vec<_> = [(format!("proposed by {}", proposal.by), DIM)]
            .into_iter()
            .chain(answers)
            .chain([(prompt, GOLD)])
            .collect();
        self.banner(&super::capitalised(&proposal.title), PAPER, &lines);
    }

    fn banner(&self, title: &str, colour: Color32, lines: &[(String, Color32)]) {
        let top = self.screen.center_top() + vec2(0.0, 96.0);
        let width = (17.0 * title.chars().count() as f32).max(440.0);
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
