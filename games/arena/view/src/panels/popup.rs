//! The popup of a proposal or an invitation. It shows over anything else, and never takes the controls.

use coop_client::{Footing, Hud, HudProposal, Subject};
use eframe::egui::{self, Align2, Button, Order, RichText, Ui, vec2};

use super::Panels;
use crate::theme::{self, DIM, GOLD, GREEN, RED, capitalised, counted};

const WIDTH: f32 = 270.0;

impl Panels {
    pub(super) fn popup(&mut self, context: &egui::Context, party: &Hud) {
        let host = party.realm.as_ref().and_then(|realm| realm.invitation.as_ref());
        let proposal = party.proposal.as_ref().filter(|_| party.members.len() > 1);
        if host.is_none() && proposal.is_none() {
            return;
        }
        let area = egui::Area::new(egui::Id::unique("popup")).order(Order::Foreground);
        area.anchor(Align2::RIGHT_TOP, vec2(-16.0, 96.0)).show(context, |ui| {
            theme::card().stroke((1.5, GOLD)).show(ui, |ui| {
                ui.set_width(WIDTH);
                match (host, proposal) {
                    (_, Some(proposal)) => self.proposal(ui, party, proposal),
                    (Some((host, subject)), None) => self.invitation(ui, party, host, *subject),
                    (None, None) => {}
                }
            });
        });
    }

    fn invitation(&mut self, ui: &mut Ui, party: &Hud, host: &str, subject: Subject) {
        let (title, question, yes) = match subject {
            Subject::Party => ("An invitation", "asks you into their party", "Join"),
            Subject::Duel(Footing::Even) => ("A challenge", "wants a duel, at equal levels", "Fight"),
            Subject::Duel(Footing::Geared) => {
                ("A challenge", "wants an unrated duel, with own levels and gear", "Fight")
            }
        };
        ui.label(RichText::new(title).size(26.0).color(GOLD));
        ui.label(format!("{host} {question}."));
        let keys_answer_the_party = party.realm.as_ref().is_some_and(|realm| realm.has_run);
        let [y, n] = if keys_answer_the_party { ["", ""] } else { [" (Y)", " (N)"] };
        self.answers(ui, [(&format!("{yes}{y}"), "/accept"), (&format!("Decline{n}"), "/decline")]);
    }

    fn proposal(&mut self, ui: &mut Ui, party: &Hud, proposal: &HudProposal) {
        ui.label(RichText::new(capitalised(&proposal.title)).size(26.0).color(GOLD));
        let pays = if proposal.price.is_some() { ", who pays a shard" } else { "" };
        ui.label(RichText::new(format!("Proposed by {}{pays}", proposal.by)).small().color(DIM));
        for member in party.members.iter().filter(|member| member.connected) {
            let kit = arena_coop::kit(member.loadout);
            let brings = format!("level {}, {}", kit.level, counted(kit.gear.items().count() as u64, "item"));
            ui.label(match member.answer {
                Some(true) => RichText::new(format!("{} is in: {brings}", member.name)).color(GREEN),
                Some(false) => RichText::new(format!("{} stays behind", member.name)).color(RED),
                None => RichText::new(format!("{} has not answered", member.name)).color(DIM),
            });
        }
        ui.label(RichText::new(capitalised(&proposal.scaling.to_string())).small().color(DIM));
        let left = proposal.time_left.as_secs_f32();
        ui.add(egui::ProgressBar::new(proposal.share_left).text(format!("{} s", left.ceil())));
        if proposal.unanswered {
            self.answers(ui, [("Go (Y)", "/yes"), ("Stay (N)", "/no")]);
        }
    }

    fn answers(&mut self, ui: &mut Ui, answers: [(&str, &str); 2]) {
        ui.horizontal(|ui| {
            for (label, line) in answers {
                self.command(ui, true, [WIDTH / 2.0 - 4.0, 36.0], Button::new(label), || line.into());
            }
        });
    }
}
