//! The doctor's checks as five lines, and the one thing to do next.

use arena_view::egui::{Button, Color32, Frame, Label, RichText, Ui};
use arena_view::{DIM, GOLD, good};
use kh2_setup::{Check, Subject, for_window};

use super::Action;
use super::folders::Which;
use super::work::Job;

/// Each line, with the checks that it stands for. Its first check is made whenever the lines above have passed.
const LINES: [(&str, &[Subject]); 5] = [
    ("Find a supported copy of the game", &[Subject::Game, Subject::Version, Subject::Hooks]),
    ("Set up the OpenKH Mod Manager", &[Subject::Panacea, Subject::Proton, Subject::Manager]),
    ("Install the co-op mod", &[Subject::Installed, Subject::Enabled]),
    ("Build your mods in the Mod Manager", &[Subject::Built, Subject::Clashes]),
    ("Check your save and settings", &[Subject::Save, Subject::Config]),
];
const READY: &str =
    "Start the game and load a save. Then press both sticks, or F8, to test co-op alone or to host or join a party.";
const STEP_FILL: Color32 = Color32::from_rgb(0x2c, 0x22, 0x42);

pub(super) fn show(ui: &mut Ui, checks: &[Check]) -> Option<Action> {
    let failure = checks.iter().find(|check| !check.ok);
    let done = lines_done(checks);
    let is_ready = done == LINES.len();
    for (index, (line, _)) in LINES.into_iter().enumerate() {
        let (mark, colour) = if index < done {
            ("Done", good(ui))
        } else if index == done {
            ("Next", GOLD)
        } else {
            ("Later", DIM)
        };
        ui.horizontal(|ui| {
            ui.add_sized([48.0, 20.0], Label::new(RichText::new(mark).color(colour)));
            ui.label(if index > done { RichText::new(line).color(DIM) } else { RichText::new(line) });
        });
    }
    let step = Frame::new().fill(STEP_FILL).corner_radius(10).inner_margin(14).show(ui, |ui| {
        ui.set_width(ui.available_width());
        if let Some(check) = failure {
            ui.label(RichText::new("Next step").color(GOLD));
            ui.add(Label::new(for_window(check.advice())).wrap().selectable(true));
        } else if is_ready {
            ui.label(RichText::new("Ready").color(good(ui)));
            ui.label(READY);
        }
        let buttons = ui.horizontal(|ui| {
            let action = match failure {
                Some(check) => remedy(ui, check.name),
                None => (is_ready && main_button(ui, "Start game")).then_some(Action::Run(Job::StartGame)),
            };
            let checks_again = ui.button("Check again").clicked();
            action.or(checks_again.then_some(Action::Run(Job::Check)))
        });
        for check in checks.iter().filter(|check| is_ready && check.is_warning()) {
            ui.label(RichText::new(check.advice()).color(GOLD));
        }
        buttons.inner
    });
    step.inner
}

/// How many lines have passed, counting from the top.
fn lines_done(checks: &[Check]) -> usize {
    let has_passed = |subjects: &[Subject]| {
        let mut own = checks.iter().filter(|check| subjects.contains(&check.name)).peekable();
        own.peek().is_some() && own.all(|check| check.ok)
    };
    LINES.iter().take_while(|(_, subjects)| has_passed(subjects)).count()
}

/// The button that helps with a failed check, if we have one.
fn remedy(ui: &mut Ui, subject: Subject) -> Option<Action> {
    match subject {
        Subject::Game => main_button(ui, "Browse").then_some(Action::Browse(Which::Game)),
        Subject::Manager => main_button(ui, "Browse").then_some(Action::Browse(Which::Manager)),
        Subject::Installed => main_button(ui, "Install").then_some(Action::Run(Job::Install)),
        Subject::Proton => {
            if main_button(ui, "Copy the launch options") {
                ui.ctx().copy_text(kh2_setup::LAUNCH_OPTIONS.into());
            }
            None
        }
        _ => None,
    }
}

pub(super) fn main_button(ui: &mut Ui, label: &str) -> bool {
    ui.add(Button::new(RichText::new(label).color(Color32::BLACK)).fill(GOLD)).clicked()
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_line_is_done_only_if_it_and_those_above_were_checked_and_passed() {
        let check = |name, ok| Check { name, ok, message: String::new() };
        assert_eq!(lines_done(&[]), 0);
        assert_eq!(lines_done(&[check(Subject::Game, true), check(Subject::Save, true)]), 1);
        let wrong_version = [check(Subject::Game, true), check(Subject::Version, false), check(Subject::Panacea, true)];
        assert_eq!(lines_done(&wrong_version), 0);
    }
}
