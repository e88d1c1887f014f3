//! The menu's ways to friends, and the leader's choice of how the party travels.

use coop_client::{Hud, Standing, Travel};
use eframe::egui::{Button, Ui};

use super::{Choices, Menu, WIDTH};

impl Menu {
    pub(super) fn travel(&mut self, ui: &mut Ui, party: &Hud, choices: &mut Choices) {
        for friend in party.friends() {
            let button = Button::new(format!("Go to {} ({})", friend.name, friend.zone)).truncate();
            if ui.add_sized([WIDTH, 36.0], button).clicked() {
                choices.lines.push(format!("/go @{}", friend.name));
                self.go(None);
            }
        }
        if party.standing == Standing::Solo || !party.me().is_some_and(|me| me.leads) {
            return;
        }
        let modes = [(Travel::Together, "Travel together", "together"), (Travel::Free, "Travel freely", "free")];
        ui.columns(modes.len(), |columns| {
            for (ui, (mode, label, word)) in columns.iter_mut().zip(modes) {
                let button = Button::new(label).selected(mode == party.travel);
                if ui.add_sized([ui.available_width(), 34.0], button).clicked() && mode != party.travel {
                    choices.lines.push(format!("/travel {word}"));
                }
            }
        });
    }
}
