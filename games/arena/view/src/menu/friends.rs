//! The menu's part in hosting, joining, rejoining and leaving.

use coop_client::{Hud, HudRecent, MAX_SEATS, Standing};
use eframe::egui::{self, Button, Key, RichText, TextEdit, Ui};

use super::{Choices, Menu, Page, WIDTH, wide};
use crate::panels::Facts;
use crate::theme::{self, DIM, INK};
use crate::widgets;

impl Menu {
    pub(super) fn friends(&mut self, ui: &mut Ui, facts: &Facts, choices: &mut Choices) {
        let party = facts.party;
        let standing = &party.standing;
        let in_company = party.friends().next().is_some();
        let leave = match standing {
            Standing::Solo => return self.host_or_join(ui, party, choices),
            Standing::Hosting { code, .. } => {
                ui.label("Send this code to your friends:");
                ui.add(egui::Label::new(RichText::new(code).monospace().color(DIM)).wrap().selectable(true));
                if wide(ui, if self.copied { "Copied" } else { "Copy the code" }) {
                    ui.ctx().copy_text(code.clone());
                    self.copied = true;
                }
                roster(ui, party);
                if wide(ui, "Play") {
                    self.go(None);
                }
                match (party.hosts, in_company) {
                    (false, _) => "Leave the party",
                    (true, true) => "Leave, and let the others go on",
                    (true, false) => "Stop hosting",
                }
            }
            Standing::Guest if party.watching.is_some() => "Stop watching",
            Standing::Guest => {
                roster(ui, party);
                "Leave the party"
            }
            _ => {
                let doing = match standing {
                    Standing::Joining if party.awaits_friends => "Waiting for a friend to open the party…",
                    Standing::Joining => "Calling the host…",
                    _ => "Making a code…",
                };
                ui.horizontal(|ui| (ui.spinner(), ui.label(doing)));
                if party.awaits_friends && wide(ui, "Play meanwhile") {
                    self.go(None);
                }
                "Cancel"
            }
        };
        let leads = party.me().is_some_and(|me| me.leads);
        if leads && matches!(standing, Standing::Hosting { .. } | Standing::Guest) && wide(ui, "Who gets in") {
            self.go(Some(Page::Gate));
        }
        if wide(ui, leave) {
            self.rejoining = false;
            choices.lines.push("/leave".into());
        }
        if in_company && party.watching.is_none() && wide(ui, "Write a report of a problem") {
            choices.lines.push("/report".into());
            self.go(None);
        }
        if in_company && party.hosts && wide(ui, "Stop hosting, and send them home") {
            choices.lines.push("/end".into());
        }
    }

    /// After a crash, and on the title screen, the way back is one press.
    pub(super) fn rejoin(&mut self, ui: &mut Ui, facts: &Facts, choices: &mut Choices) {
        let party = facts.party;
        if party.can_rejoin {
            let button = Button::new(RichText::new("Rejoin your party").color(INK)).fill(theme::good(ui));
            if widgets::start_on(ui.add_sized([WIDTH, 44.0], button), facts.prompts.uses_pad).clicked() {
                self.go_back_with("/rejoin".into(), choices);
            }
        } else if let Some(latest) = party.recent.first().filter(|_| self.title && party.standing == Standing::Solo) {
            ui.label(RichText::new("Play again with").small().color(DIM));
            if widgets::start_on(recent_button(ui, latest), facts.prompts.uses_pad).clicked() {
                self.go_back_with(format!("/rejoin {}", latest.number), choices);
            }
        }
    }

    fn go_back_with(&mut self, line: String, choices: &mut Choices) {
        choices.lines.push(line);
        self.go(Some(Page::Friends));
        self.rejoining = true;
    }

    fn host_or_join(&mut self, ui: &mut Ui, party: &Hud, choices: &mut Choices) {
        if wide(ui, "Host a party") {
            self.code.clear();
            choices.lines.push("/host".into());
        }
        if party.own_party_is_full && wide(ui, "Start a separate party") {
            self.code.clear();
            choices.lines.push("/host new".into());
        }
        ui.label("Or paste a code from a friend, a realm or a server.");
        let field = ui.add(
            TextEdit::singleline(&mut self.code).hint_text("kh2coop-…").char_limit(2000).desired_width(f32::INFINITY),
        );
        let entered = field.lost_focus() && ui.input(|input| input.key_pressed(Key::Enter));
        if self.code.trim().is_empty() {
            if wide(ui, "Paste") {
                field.request_focus();
                ui.ctx().send_viewport_cmd(egui::ViewportCommand::RequestPaste);
            }
        } else if wide(ui, "Join") || entered {
            choices.lines.extend((!self.proof.trim().is_empty()).then(|| format!("/link {}", self.proof)));
            choices.lines.push(format!("/join {}", self.code));
        } else if wide(ui, "Only watch") {
            choices.lines.push(format!("/watch {}", self.code));
        } else {
            ui.label(RichText::new("If you have an account there on another PC, or an invitation:").small().color(DIM));
            let field = TextEdit::singleline(&mut self.proof).hint_text("Link code or recovery phrase");
            ui.add(field.char_limit(200).desired_width(f32::INFINITY));
        }
        if !party.recent.is_empty() {
            ui.label("Or go back to:");
        }
        for recent in &*party.recent {
            if recent_button(ui, recent).clicked() {
                self.go_back_with(format!("/rejoin {}", recent.number), choices);
            }
        }
    }
}

fn recent_button(ui: &mut Ui, recent: &HudRecent) -> egui::Response {
    let is_lively = matches!(recent.attendance, coop_client::Attendance::Players(1..));
    let attendance =
        RichText::new(recent.attendance.to_string()).small().color(if is_lively { theme::good(ui) } else { DIM });
    ui.add_sized([WIDTH, 36.0], Button::new(&recent.title).right_text(attendance).truncate())
}

/// Who has arrived. Each seat has its place, so that no button moves when one is taken.
fn roster(ui: &mut Ui, party: &Hud) {
    let mut members = party.members.iter().filter(|member| member.connected);
    for _ in 0..MAX_SEATS / 2 {
        ui.columns(2, |columns| {
            for ui in columns {
                let text = match members.next() {
                    Some(member) => RichText::new(&member.name).color(theme::of_seat(member.seat)),
                    None => RichText::new("Free seat").color(DIM),
                };
                ui.add_sized([ui.available_width(), 24.0], egui::Label::new(text).truncate());
            }
        });
    }
}

/// The leader's say in who is in the party.
pub(super) fn gate(ui: &mut Ui, party: &Hud, choices: &mut Choices) {
    let lock = if party.locked { ("Unlock the party", "/unlock") } else { ("Lock the party", "/lock") };
    for (label, line) in [lock, ("Replace the code", "/newcode")] {
        choices.lines.extend(wide(ui, label).then(|| line.into()));
    }
    for friend in party.members.iter().filter(|member| !member.is_me && !member.founder) {
        ui.horizontal(|ui| {
            ui.add_sized([WIDTH - 176.0, 36.0], egui::Label::new(&friend.name).truncate());
            for (label, word) in [("Kick", "kick"), ("Ban", "ban")] {
                let clicked = ui.add_sized([80.0, 36.0], Button::new(label)).clicked();
                choices.lines.extend(clicked.then(|| format!("/{word} @{}", friend.name)));
            }
        });
    }
}
