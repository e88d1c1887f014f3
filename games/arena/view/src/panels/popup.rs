//! The popup of a proposal or an invitation. It shows over anything else, and never takes the controls.

use coop_client::{Footing, Hud, HudProposal, Subject};
use eframe::egui::{self, Align2, Button, Order, RichText, Ui, vec2};

use super::{Facts, Panels};
use crate::input::{Action, Prompts};
use crate::theme::{self, DIM, GOLD, RED, capitalised, counted};
use crate::threat;

const WIDTH: f32 = 270.0;

impl Panels {
    pub(crate) fn has_popup(party: &Hud) -> bool {
        let is_invited = party.realm.as_ref().is_some_and(|realm| realm.invitation.is_some());
        is_invited || (party.proposal.is_some() && party.members.len() > 1)
    }

    pub(super) fn popup(&mut self, context: &egui::Context, facts: &Facts) {
        let party = facts.party;
        let host = party.realm.as_ref().and_then(|realm| realm.invitation.as_ref());
        let proposal = party.proposal.as_ref().filter(|_| party.members.len() > 1);
        if !Self::has_popup(party) {
            return;
        }
        // The editor's palette is on the right.
        let (corner, offset) = if is_editing(facts) {
            (Align2::LEFT_TOP, vec2(16.0, 16.0))
        } else {
            (Align2::RIGHT_TOP, vec2(-16.0, 96.0))
        };
        let area = egui::Area::new(egui::Id::unique("popup")).order(Order::Foreground);
        area.anchor(corner, offset).show(context, |ui| {
            theme::card().stroke((1.5, GOLD)).show(ui, |ui| {
                ui.set_width(WIDTH);
                ui.spacing_mut().item_spacing.y = 5.0;
                match (host, proposal) {
                    (_, Some(proposal)) => self.proposal(ui, facts, proposal),
                    (Some((host, subject)), None) => self.invitation(ui, facts, host, *subject),
                    (None, None) => {}
                }
            });
        });
    }

    fn invitation(&mut self, ui: &mut Ui, facts: &Facts, host: &str, subject: Subject) {
        let (title, question, yes) = match subject {
            Subject::Party => ("An invitation", "asks you into their party", "Join"),
            Subject::Duel(Footing::Even) => ("A challenge", "wants a duel, at equal levels", "Fight"),
            Subject::Duel(Footing::Geared) => {
                ("A challenge", "wants an unrated duel, with own levels and gear", "Fight")
            }
        };
        ui.label(RichText::new(title).size(26.0).color(GOLD));
        ui.label(format!("{host} {question}."));
        let keys_answer_the_party = facts.party.realm.as_ref().is_some_and(|realm| realm.has_run);
        let [y, n] = if keys_answer_the_party { Default::default() } else { answer_keys(facts.prompts) };
        self.answers(ui, [(&format!("{yes}{y}"), "/accept"), (&format!("Decline{n}"), "/decline")]);
    }

    fn proposal(&mut self, ui: &mut Ui, facts: &Facts, proposal: &HudProposal) {
        let party = facts.party;
        ui.label(RichText::new(capitalised(&proposal.title)).size(26.0).color(GOLD));
        let pays = if proposal.price.is_some() { ", who pays a shard" } else { "" };
        ui.label(RichText::new(format!("Proposed by {}{pays}", proposal.by)).small().color(DIM));
        for member in party.members.iter().filter(|member| member.connected) {
            let kit = arena_coop::kit(member.loadout);
            let brings = format!("level {}, {}", kit.level, counted(kit.gear.items().count() as u64, "item"));
            let answer = match member.answer {
                Some(true) => RichText::new(format!("in: {brings}")).color(theme::good(ui)),
                Some(false) => RichText::new("stays behind").color(RED),
                None => RichText::new("has not answered").color(DIM),
            };
            let sides = egui::Sides::new().shrink_left().truncate();
            sides.show(ui, |ui| ui.label(&member.name), |ui| ui.label(answer.size(15.0)));
        }
        let tier = arena_coop::destination(proposal.location).map_or(1, |run| run.tier);
        ui.label(RichText::new(threat::describe(proposal.scaling, tier, facts.profile.level())).small().color(DIM));
        super::stations::advise_level(ui, tier, facts.profile.level());
        if is_editing(facts) && proposal.unanswered {
            ui.label(RichText::new("If you go, your changes to the town are lost.").small().color(GOLD));
        }
        let left = proposal.time_left.as_secs_f32();
        ui.add(egui::ProgressBar::new(proposal.share_left).text(format!("{} s", left.ceil())));
        if proposal.unanswered {
            let [y, n] = answer_keys(facts.prompts);
            self.answers(ui, [(&format!("Go{y}"), "/yes"), (&format!("Stay{n}"), "/no")]);
        }
    }

    fn answers(&mut self, ui: &mut Ui, answers: [(&str, &str); 2]) {
        ui.horizontal(|ui| {
            for (label, line) in answers {
                self.command(
                    ui,
                    true,
                    [WIDTH / 2.0 - 4.0, 36.0],
                    Button::new(RichText::new(label).size(15.0)).truncate(),
                    || line.into(),
                );
            }
        });
    }
}

fn answer_keys(prompts: Prompts) -> [String; 2] {
    if prompts.uses_pad && prompts.in_menu {
        return Default::default();
    }
    [Action::Yes, Action::No].map(|answer| format!(" ({})", prompts.of(answer)))
}

fn is_editing(facts: &Facts) -> bool {
    facts.party.me().is_some_and(|me| facts.town.editor() == Some(me.seat))
}
