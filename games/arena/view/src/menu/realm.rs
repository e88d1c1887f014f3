//! The menu in a realm. Its pages are the engine's.

use coop_client::{HudRealm, RealmMenu};
use eframe::egui::{self, Button, RichText, Ui};

use super::WIDTH;
use crate::theme::GOLD;

#[derive(Default)]
pub(super) struct RealmPages {
    menu: RealmMenu,
    /// A link code or a recovery phrase. It stays until the page is left, as it has to be written down.
    secret: Option<String>,
}

impl RealmPages {
    pub(super) fn title(&self, realm: &HudRealm) -> String {
        self.menu.page(realm).title
    }

    pub(super) fn is_first(&self, realm: &HudRealm) -> bool {
        self.menu.page(realm).is_first
    }

    /// False on the first page.
    pub(super) fn back(&mut self) -> bool {
        self.secret = None;
        self.menu.back()
    }

    pub(super) fn show_secret(&mut self, secret: &str) {
        self.secret = Some(secret.into());
    }

    /// Returns the console command that the player has chosen.
    pub(super) fn show(&mut self, ui: &mut Ui, realm: &HudRealm) -> Option<String> {
        let page = self.menu.page(realm);
        if !page.text.is_empty() {
            ui.label(&page.text);
        }
        if let Some(secret) = &self.secret {
            ui.add(egui::Label::new(RichText::new(secret).color(GOLD)).selectable(true));
        }
        let mut pressed = None;
        for label in &page.items {
            if ui.add_sized([WIDTH, 36.0], Button::new(label).truncate()).clicked() {
                pressed = Some(label);
            }
        }
        let label = pressed?;
        self.secret = None;
        self.menu.choose(realm, label)
    }
}
