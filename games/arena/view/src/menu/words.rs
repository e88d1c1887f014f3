//! Words with no keyboard: quick phrases for chat, and letters for a name.

use eframe::egui::{Button, RichText, Ui};

use super::WIDTH;
use crate::theme;

const PHRASES: [[&str; 2]; 5] = [
    ["Hello!", "Thanks!"],
    ["Yes", "No"],
    ["Ready", "Wait a moment"],
    ["Follow me", "Help!"],
    ["Well played", "I have to go"],
];
const LETTERS: [&str; 4] = ["ABCDEFGHIJ", "KLMNOPQRST", "UVWXYZ-_.'", "1234567890"];

/// Returns the one that was chosen.
pub(super) fn phrases(ui: &mut Ui) -> Option<&'static str> {
    let mut chosen = None;
    for row in PHRASES {
        ui.horizontal(|ui| {
            for phrase in row {
                if ui.add_sized([WIDTH / 2.0 - 4.0, 36.0], Button::new(phrase)).clicked() {
                    chosen = Some(phrase);
                }
            }
        });
    }
    chosen
}

/// Each word gets a capital. True once the player is done.
pub(super) fn spell(ui: &mut Ui, name: &mut String) -> bool {
    ui.label(RichText::new(format!("{name}_")).color(theme::GOLD));
    let mut typed = None;
    for row in LETTERS {
        ui.horizontal(|ui| {
            ui.spacing_mut().item_spacing.x = 4.0;
            ui.spacing_mut().button_padding.x = 0.0;
            for letter in row.chars() {
                if ui.add_sized([(WIDTH - 36.0) / 10.0, 36.0], Button::new(letter.to_string())).clicked() {
                    typed = Some(letter);
                }
            }
        });
    }
    let row = ui.horizontal(|ui| {
        ["Space", "Delete", "Done"]
            .map(|label| ui.add_sized([(WIDTH - 16.0) / 3.0, 36.0], Button::new(label)).clicked())
    });
    let [space, delete, done] = row.inner;
    if let Some(letter) =
        typed.or(space.then_some(' ')).filter(|_| name.chars().count() < coop_client::Name::MAX_CHARACTERS)
    {
        let starts_a_word = name.is_empty() || name.ends_with(' ');
        name.push(if starts_a_word { letter } else { letter.to_ascii_lowercase() });
    }
    if delete {
        name.pop();
    }
    done
}
