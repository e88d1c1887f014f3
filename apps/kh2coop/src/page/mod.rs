//! The menu's Kingdom Hearts II page: a checklist with one next step, what works, and the saves.

mod browse;
mod checklist;
mod details;
mod folders;
mod open;
mod saves;
mod work;
mod works;

use std::path::{Path, PathBuf};
use std::thread::JoinHandle;

use arena_view::egui::{Align, Button, Layout, RichText, ScrollArea, Ui, vec2};
use arena_view::{ExtraPage, GOLD, RED, good, scroll};

use self::browse::{Browser, Browsing};
use self::folders::{Folders, Which};
use self::saves::Saves;
use self::work::{Findings, Job};
use crate::setup::UNTRIED;

const SETUP_WIDTH: f32 = 560.0;

/// What the player asked for this frame.
enum Action {
    Run(Job),
    Browse(Which),
    /// Search for the game and the Mod Manager again, in place of the folders that the player chose.
    ForgetFolders,
}

pub(crate) struct Kh2Page {
    /// The window's own data folder, in which `folders` are remembered.
    data_folder: PathBuf,
    folders: Folders,
    findings: Findings,
    saves: Saves,
    shows_saves: bool,
    browser: Option<Browser>,
    /// One job runs at a time.
    working: Option<JoinHandle<Findings>>,
}

impl ExtraPage for Kh2Page {
    fn title(&self) -> &'static str {
        "Kingdom Hearts II"
    }

    fn open(&mut self) {
        self.browser = None;
        self.start(Job::Check);
    }

    fn show(&mut self, ui: &mut Ui) {
        if let Some(done) = self.working.take_if(|work| work.is_finished()) {
            let outcome = Some(Err("kh2coop has a fault, and could not finish. Press Check again.".into()));
            self.findings = done.join().unwrap_or_else(|_| Findings { outcome, ..Findings::default() });
        }
        if self.browser.is_some() {
            return self.browse(ui);
        }
        ui.label(RichText::new(UNTRIED).color(GOLD));
        let height = ui.available_height();
        let down = Layout::top_down(Align::Min);
        let action = ui.horizontal_top(|ui| {
            let left = ui.allocate_ui_with_layout(vec2(SETUP_WIDTH, height), down, |ui| self.setting_up(ui));
            ui.separator();
            let right = ui.with_layout(down, |ui| self.tabs(ui));
            left.inner.or(right.inner)
        });
        match action.inner {
            Some(Action::Run(job)) => self.start(job),
            Some(Action::Browse(which)) => self.browser = Some(Browser::open(which, self.folders.get(which))),
            Some(Action::ForgetFolders) => self.use_folders(Folders::default()),
            None => {}
        }
    }
}

impl Kh2Page {
    pub(crate) fn new(data_folder: &Path) -> Self {
        Self {
            data_folder: data_folder.into(),
            folders: Folders::load(data_folder),
            findings: Findings::default(),
            saves: Saves::default(),
            shows_saves: false,
            browser: None,
            working: None,
        }
    }

    fn start(&mut self, job: Job) {
        if self.working.is_none() {
            self.findings.outcome = None;
            self.saves.asking = false;
            self.shows_saves |= matches!(job, Job::BackUp);
            self.working = Some(work::start(job, self.folders.clone()));
        }
    }

    fn use_folders(&mut self, folders: Folders) {
        self.folders = folders;
        self.start(Job::RememberFolders(self.data_folder.clone()));
    }

    fn browse(&mut self, ui: &mut Ui) {
        let Some(browser) = &mut self.browser else {
            return;
        };
        match browser.show(ui) {
            Browsing::GoesOn => return,
            Browsing::Cancelled => {}
            Browsing::Chose(which, folder) => self.use_folders(self.folders.with(which, folder)),
        }
        self.browser = None;
    }

    fn setting_up(&mut self, ui: &mut Ui) -> Option<Action> {
        let mut action = None;
        scroll(ScrollArea::vertical().id_salt("setting up").auto_shrink(false), ui, |ui| {
            if self.findings.checks.is_empty() && self.working.is_some() {
                ui.label("Looking for the game…");
                return;
            }
            if self.working.is_some() {
                ui.disable();
            }
            let step = checklist::show(ui, &self.findings.checks);
            let tool = self.tools(ui);
            if let Some(outcome) = &self.findings.outcome {
                let (Ok(message) | Err(message)) = outcome;
                ui.label(RichText::new(message).color(if outcome.is_ok() { good(ui) } else { RED }));
            }
            let detail = details::show(ui, &self.findings.checks, &self.folders);
            action = step.or(tool).or(detail);
        });
        action
    }

    fn tools(&self, ui: &mut Ui) -> Option<Action> {
        let mut action = None;
        ui.horizontal(|ui| {
            for (label, job) in
                [("Back up now", Job::BackUp), ("Open logs", Job::OpenLogs), ("Make a report", Job::MakeReport)]
            {
                if ui.button(label).clicked() {
                    action = Some(Action::Run(job));
                }
            }
            if self.working.is_some() {
                ui.spinner();
            }
        });
        action
    }

    fn tabs(&mut self, ui: &mut Ui) -> Option<Action> {
        ui.horizontal(|ui| {
            for (label, is_saves) in [("What works", false), ("Saves", true)] {
                if ui.add(Button::new(label).selected(self.shows_saves == is_saves)).clicked() {
                    self.shows_saves = is_saves;
                }
            }
        });
        if !self.shows_saves {
            works::show(ui);
            return None;
        }
        let job = ui.add_enabled_ui(self.working.is_none(), |ui| self.saves.show(ui, &self.findings.saves));
        job.inner.map(Action::Run)
    }
}

/// A job that has begun is finished, even if the window closes.
impl Drop for Kh2Page {
    fn drop(&mut self) {
        self.working.take().map(JoinHandle::join);
    }
}
