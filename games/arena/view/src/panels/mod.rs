//! The player's own panels: the stations of the hideout, their bag, a run's results and the popup of a proposal.

mod explain;
mod goods;
mod popup;
mod results;
mod stations;

use arena_coop::{Editing, Takings};
use arena_game::{Lesson, Profile, Thing, World};
use coop_client::{Event, Hud};
use eframe::egui::{self, Align2, Button, RichText, Ui, vec2};

use self::results::Results;
pub(crate) use self::stations::advise_level;
use crate::input::Prompts;
use crate::theme::{self, BLUE, GOLD, RED, counted};
use crate::widgets;

enum Panel {
    Station(Thing),
    Bag,
    Results(Results),
}

/// What the panels and the menu show.
pub(crate) struct Facts<'a> {
    pub(crate) world: &'a World,
    pub(crate) party: &'a Hud,
    pub(crate) profile: &'a Profile,
    pub(crate) takings: &'a Takings,
    pub(crate) town: &'a Editing,
    pub(crate) prompts: Prompts<'a>,
    pub(crate) lesson: Option<Lesson>,
    /// The open menu has stopped the fight.
    pub(crate) paused: bool,
}

pub(crate) struct Panels {
    open: Option<Panel>,
    tier: u8,
    problem: Option<String>,
    /// Console commands, from this frame's clicks.
    lines: Vec<String>,
}

impl Default for Panels {
    fn default() -> Self {
        Self { open: None, tier: 1, problem: None, lines: Vec::new() }
    }
}

impl Panels {
    pub(crate) fn is_open(&self) -> bool {
        self.open.is_some()
    }

    pub(crate) fn shows_results(&self) -> bool {
        matches!(self.open, Some(Panel::Results(_)))
    }

    pub(crate) fn open_station(&mut self, station: Thing) {
        self.open = Some(Panel::Station(station));
    }

    pub(crate) fn toggle_bag(&mut self) {
        self.open = (!matches!(self.open, Some(Panel::Bag))).then_some(Panel::Bag);
        self.problem = None;
    }

    pub(crate) fn close(&mut self) {
        self.open = None;
        self.problem = None;
    }

    pub(crate) fn note(&mut self, event: &Event, facts: &Facts) {
        match event {
            Event::Error { message, .. } if self.is_open() => self.problem = Some(message.clone()),
            Event::EncounterCleared { .. } | Event::Wiped => {
                self.open = Results::of(*event != Event::Wiped, facts).map(Panel::Results).or(self.open.take());
            }
            // The results go home with the player.
            Event::ZoneEntered { zone, .. }
                if !["hideout", "plaza"].contains(&zone.as_str()) || !self.shows_results() =>
            {
                self.close()
            }
            _ => {}
        }
    }

    /// Returns the console commands that the player has chosen.
    pub(crate) fn show(&mut self, context: &egui::Context, facts: &Facts) -> Vec<String> {
        self.popup(context, facts);
        if let Some(panel) = self.open.take() {
            let (id, title, width) = match &panel {
                Panel::Station(Thing::Shop) => (0, "Shop".into(), 700.0),
                Panel::Station(station) => (1 + *station as u8, theme::capitalised(station.name()), 440.0),
                Panel::Bag => (20, "Bag".into(), 700.0),
                Panel::Results(results) => (21, results.heading().to_owned(), 460.0),
            };
            // It makes way for the popup.
            let aside = if Self::has_popup(facts.party) { -165.0 } else { 0.0 };
            let area = egui::Area::new(egui::Id::unique(("panel", id))).anchor(Align2::CENTER_CENTER, vec2(aside, 0.0));
            let card = |ui: &mut Ui| {
                widgets::scrolled(ui, theme::room(context), |ui| self.card(ui, &panel, (&title, width), facts))
            };
            let stays = area.show(context, |ui| theme::card().show(ui, card).inner);
            self.open = stays.inner.then_some(panel);
        }
        self.problem.take_if(|_| self.open.is_none() || !self.lines.is_empty());
        std::mem::take(&mut self.lines)
    }

    /// False once it should close.
    fn card(&mut self, ui: &mut Ui, panel: &Panel, (title, width): (&str, f32), facts: &Facts) -> bool {
        ui.set_width(width);
        let wallet = format!("{}, {}", counted(facts.profile.coins, "coin"), counted(facts.profile.shards, "shard"));
        let title = |ui: &mut Ui| ui.label(RichText::new(title).size(32.0).color(GOLD));
        egui::Sides::new().height(38.0).show(ui, title, |ui| ui.label(RichText::new(wallet).color(BLUE)));
        let before = self.lines.len();
        match panel {
            Panel::Station(Thing::Shop) => self.shop(ui, facts),
            Panel::Station(Thing::Workbench) => self.workbench(ui, facts.party, facts.town),
            Panel::Station(station) => self.gateway(ui, *station == Thing::Mirror, facts),
            Panel::Bag => self.bag(ui, facts),
            Panel::Results(results) => results.show(ui, facts),
        }
        if let Some(problem) = &self.problem {
            ui.label(RichText::new(problem).color(RED));
        }
        let leaves =
            self.lines[before..].iter().any(|line| ["/propose", "/yes", "/edit"].iter().any(|it| line.starts_with(it)));
        let close = match (panel, &facts.party.realm) {
            (Panel::Results(_), None) => "Back to the hideout",
            (Panel::Results(_), Some(_)) => "Back to the plaza",
            _ => "Close",
        };
        let close = widgets::start_on(ui.add_sized([width, 36.0], Button::new(close)), facts.prompts.uses_pad);
        !close.clicked() && !leaves
    }

    /// A button that runs a console command.
    fn command(
        &mut self,
        ui: &mut Ui,
        enabled: bool,
        size: [f32; 2],
        button: Button,
        line: impl FnOnce() -> String,
    ) -> egui::Response {
        let response = ui.add_enabled_ui(enabled, |ui| ui.add_sized(size, button)).inner;
        self.lines.extend(response.clicked().then(line));
        response
    }
}
