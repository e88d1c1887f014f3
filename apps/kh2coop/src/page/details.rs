//! What is behind the fold: every check in full, and the buttons that few players need.

use arena_view::egui::{CollapsingHeader, Label, RichText, Ui};
use arena_view::{DIM, RED, good};
use kh2_setup::{Check, for_window};

use super::Action;
use super::folders::{Folders, Which};
use super::work::Job;

pub(super) fn show(ui: &mut Ui, checks: &[Check], folders: &Folders) -> Option<Action> {
    let mut action = None;
    CollapsingHeader::new("Details").show_unindented(ui, |ui| {
        let mut buttons = vec![
            ("Install or update", Action::Run(Job::Install)),
            ("Uninstall", Action::Run(Job::Uninstall)),
            ("Browse for the game", Action::Browse(Which::Game)),
            ("Browse for the Mod Manager", Action::Browse(Which::Manager)),
        ];
        if *folders != Folders::default() {
            buttons.push(("Forget the folders I chose", Action::ForgetFolders));
        }
        ui.horizontal_wrapped(|ui| {
            for (label, its_action) in buttons {
                if ui.button(label).clicked() {
                    action = Some(its_action);
                }
            }
        });
        for check in checks {
            let (mark, colour) = if check.ok { ("OK", good(ui)) } else { ("Fix", RED) };
            let message = RichText::new(for_window(&check.message)).small().color(DIM);
            ui.horizontal_top(|ui| {
                ui.add_sized([28.0, 18.0], Label::new(RichText::new(mark).small().color(colour)));
                ui.add(Label::new(message).wrap().selectable(true));
            });
        }
    });
    action
}
