//! The menu's Kingdom Hearts II page: the doctor's checks, installing, and the saves.

mod saves;
mod work;

use std::thread::JoinHandle;

use arena_view::egui::{self, Align, Key, Label, Layout, RichText, ScrollArea, TextEdit, Ui, vec2};
use arena_view::{DIM, ExtraPage, GOLD, GREEN, RED};
use kh2_setup::{Check, Subject};

use self::saves::Saves;
use self::work::{Findings, Job};
use crate::setup::UNTRIED;

const CHECKS_WIDTH: f32 = 620.0;

#[derive(Default)]
pub(crate) struct Kh2Page {
    game: String,
    manager: String,
    findings: Findings,
    saves: Saves,
    /// One job runs at a time.
    working: Option<JoinHandle<Findings>>,
}

impl ExtraPage for Kh2Page {
    fn title(&self) -> &'static str {
        "Kingdom Hearts II"
    }

    fn open(&mut self) {
        self.start(Job::Check);
    }

    fn show(&mut self, ui: &mut Ui) {
        if let Some(done) = self.working.take_if(|work| work.is_finished()) {
            let outcome = Some(Err("kh2coop has a fault, and could not finish. Press Check again.".into()));
            self.findings = done.join().unwrap_or_else(|_| Findings { outcome, ..Findings::default() });
        }
        ui.label(RichText::new(UNTRIED).color(GOLD));
        let size = ui.available_size();
        let down = Layout::top_down(Align::Min);
        let jobs = ui.horizontal_top(|ui| {
            let left = ui.allocate_ui_with_layout(vec2(CHECKS_WIDTH, size.y), down, |ui| self.setting_up(ui));
            ui.separator();
            let right = ui.with_layout(down, |ui| {
                ui.add_enabled_ui(self.working.is_none(), |ui| self.saves.show(ui, &self.findings.saves)).inner
            });
            left.inner.or(right.inner)
        });
        if let Some(job) = jobs.inner {
            self.start(job);
        }
    }
}

impl Kh2Page {
    fn start(&mut self, job: Job) {
        if self.working.is_none() {
            self.findings.outcome = None;
            self.saves.asking = false;
            self.working = Some(work::start(job, &self.game, &self.manager));
        }
    }

    fn setting_up(&mut self, ui: &mut Ui) -> Option<Job> {
        let mut job = None;
        ui.horizontal(|ui| {
            for (label, it) in [("Install", Job::Install), ("Uninstall", Job::Uninstall), ("Check again", Job::Check)] {
                if ui.add_enabled(self.working.is_none(), egui::Button::new(label)).clicked() {
                    job = Some(it);
                }
            }
            self.working.is_some().then(|| ui.spinner());
        });
        let checks = &self.findings.checks;
        let has_manager = checks.iter().any(|check| check.name == Subject::Manager && check.ok);
        let needs_manager = checks.iter().any(|check| check.name == Subject::Game && check.ok) && !has_manager;
        let mut entered = field(ui, "Game folder", &mut self.game);
        if needs_manager || !self.manager.is_empty() {
            entered |= field(ui, "Mod Manager folder", &mut self.manager);
        }
        if let Some(outcome) = &self.findings.outcome {
            let (Ok(message) | Err(message)) = outcome;
            ui.label(RichText::new(message).color(if outcome.is_ok() { GREEN } else { RED }));
        }
        ui.separator();
        ScrollArea::vertical().id_salt("checks").auto_shrink(false).show(ui, |ui| {
            // What needs doing must not be scrolled to.
            let (passed, failed): (Vec<_>, Vec<_>) = checks.iter().partition(|check| check.ok);
            if failed.is_empty() && !passed.is_empty() {
                ui.label(RichText::new("Every check has passed. Start the game, and press F8 for co-op.").color(GREEN));
            }
            for check in failed.into_iter().chain(passed) {
                row(ui, check);
            }
        });
        job.or(entered.then_some(Job::Check))
    }
}

/// A job that has begun is finished, even if the window closes.
impl Drop for Kh2Page {
    fn drop(&mut self) {
        self.working.take().map(JoinHandle::join);
    }
}

/// Whether Enter was pressed in it.
fn field(ui: &mut Ui, label: &str, text: &mut String) -> bool {
    let edit = TextEdit::singleline(text).id_salt(label).hint_text("Paste it here if it is not found").char_limit(1000);
    let field =
        ui.allocate_ui_with_layout(vec2(ui.available_width(), 34.0), Layout::left_to_right(Align::Center), |ui| {
            ui.label(label);
            ui.add(edit.desired_width(f32::INFINITY))
        });
    field.inner.lost_focus() && ui.input(|input| input.key_pressed(Key::Enter))
}

/// The text can be selected, as a remedy may hold something to copy.
fn row(ui: &mut Ui, check: &Check) {
    let (mark, message) = if check.ok {
        (RichText::new("OK").small().color(GREEN), RichText::new(&check.message).small().color(DIM))
    } else {
        (RichText::new("Fix").color(RED), RichText::new(&check.message))
    };
    ui.horizontal_top(|ui| {
        ui.add_sized([28.0, 18.0], Label::new(mark));
        ui.add(Label::new(message).wrap().selectable(true));
    });
    if check.name == Subject::Proton && !check.ok && ui.button("Copy the launch options").clicked() {
        ui.ctx().copy_text(kh2_setup::LAUNCH_OPTIONS.into());
    }
}
