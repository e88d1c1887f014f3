//! The two pages of settings. Each is only buttons, so that a gamepad is enough.

use clap::ValueEnum;
use coop_client::Percent;
use eframe::egui::{self, Button, RichText, Ui};
use strum::VariantArray;

use crate::Graphics;
use crate::input::{Action, Caught, KeyBindings, MAX_PRESSES, PadBindings, Prompts};
use crate::settings::Settings;
use crate::theme::{self, DIM, GOLD, RED};
use crate::widgets;

pub(super) const WIDTH: f32 = 720.0;
const ROW_HEIGHT: f32 = 32.0;
const VALUE_WIDTH: f32 = 160.0;
const STEP_PERCENT: i32 = 10;

/// Where a new key or button would go.
#[derive(Clone, Copy, PartialEq, Eq)]
enum Slot {
    Key(usize),
    Pad,
}

#[derive(Default)]
pub(super) struct SettingsPage {
    shows_bindings: bool,
    listening: Option<(Action, Slot)>,
}

impl SettingsPage {
    pub(super) fn is_listening(&self) -> bool {
        self.listening.is_some()
    }

    /// What comes from the other kind of device only ends the wait.
    pub(super) fn bind(&mut self, caught: Caught, settings: &mut Settings) {
        match (self.listening.take(), caught) {
            (Some((action, Slot::Key(slot))), Caught::Press(press)) => settings.keys.set(action, slot, Some(press)),
            (Some((action, Slot::Key(slot))), Caught::Nothing) => settings.keys.set(action, slot, None),
            (Some((action, Slot::Pad)), Caught::Button(button)) => settings.pad.set(action, button),
            _ => {}
        }
    }

    pub(super) fn show(&mut self, ui: &mut Ui, settings: &mut Settings, prompts: Prompts) {
        ui.columns(2, |columns| {
            for (ui, (title, bindings)) in columns.iter_mut().zip([("Game", false), ("Keys and buttons", true)]) {
                let tab = Button::new(title).selected(self.shows_bindings == bindings);
                if ui.add_sized([ui.available_width(), 36.0], tab).clicked() {
                    self.shows_bindings = bindings;
                }
            }
        });
        // Both pages are as high, so that the tabs stay under the pointer.
        let height = (theme::room(ui) - 200.0).min(400.0);
        ui.push_id(self.shows_bindings, |ui| {
            widgets::scrolled(ui, height, |ui| {
                ui.set_min_height(height - 1.0);
                ui.spacing_mut().item_spacing.y = 5.0;
                if self.shows_bindings { self.bindings(ui, settings, prompts) } else { game(ui, settings) }
            })
        });
        ui.add_sized([WIDTH, 22.0], egui::Label::new(self.remark(settings)).truncate());
    }

    fn remark(&self, settings: &Settings) -> RichText {
        match (self.listening, settings.clashes().first()) {
            (Some((action, Slot::Key(_))), _) => {
                RichText::new(format!("{}: press a key or click. Delete clears it, Esc cancels.", action.title()))
                    .color(GOLD)
            }
            (Some((action, Slot::Pad)), _) => {
                RichText::new(format!("{}: press a button. Start or Esc cancels.", action.title())).color(GOLD)
            }
            (None, Some((one, other))) => {
                RichText::new(format!("{} and {} use the same key or button.", one.title(), other.title())).color(RED)
            }
            (None, None) => {
                RichText::new("Esc and Start always open this menu. Changes are stored at once.").color(DIM)
            }
        }
    }

    fn bindings(&mut self, ui: &mut Ui, settings: &mut Settings, prompts: Prompts) {
        for &action in Action::VARIANTS {
            ui.horizontal(|ui| {
                caption(ui, action.title(), 140.0);
                for index in 0..MAX_PRESSES {
                    let press = settings.keys.of(action).get(index).copied();
                    let clashes = press.is_some_and(|press| settings.keys.clash(action, press).is_some());
                    let name = press.map_or("–".into(), |press| prompts.name(press));
                    self.slot(ui, (action, Slot::Key(index)), name, clashes);
                }
                match settings.pad.of(action) {
                    Some(button) => {
                        let name = format!("Pad: {}", <&str>::from(button));
                        self.slot(ui, (action, Slot::Pad), name, settings.pad.clash(action).is_some());
                    }
                    None => {
                        drop(ui.add_sized([130.0, ROW_HEIGHT], egui::Label::new(RichText::new("Stick").color(DIM))))
                    }
                }
            });
        }
        if ui.add_sized([ui.available_width(), ROW_HEIGHT], Button::new("Reset all keys and buttons")).clicked() {
            settings.keys = KeyBindings::default();
            settings.pad = PadBindings::default();
        }
    }

    fn slot(&mut self, ui: &mut Ui, slot: (Action, Slot), name: String, clashes: bool) {
        let text = match (self.listening == Some(slot), clashes) {
            (true, _) => RichText::new("Press…").color(GOLD),
            (false, true) => RichText::new(format!("{name} (!)")).color(RED),
            (false, false) => RichText::new(name),
        };
        if ui.add_sized([130.0, ROW_HEIGHT], Button::new(text.size(15.0)).truncate()).clicked() {
            self.listening = Some(slot);
        }
    }
}

fn game(ui: &mut Ui, Settings { camera, screen, volume, .. }: &mut Settings) {
    ui.columns_const(|[left, right]| {
        left.label(RichText::new("Camera").color(GOLD));
        percent(left, "Speed", &mut camera.speed);
        switch(left, "Invert up and down", &mut camera.invert_up_and_down);
        switch(left, "Invert left and right", &mut camera.invert_left_and_right);
        percent(left, "Screen shake", &mut camera.shake);
        left.label(RichText::new("Volume").color(GOLD));
        percent(left, "Everything", &mut volume.all);
        percent(left, "Music", &mut volume.music);
        percent(left, "Effects", &mut volume.effects);

        right.label(RichText::new("Screen").color(GOLD));
        percent(right, "Interface scale", &mut screen.scale);
        switch(right, "Fullscreen", &mut screen.fullscreen);
        let presets = Graphics::value_variants();
        if choice(right, "Graphics", &format!("{:?}", screen.graphics)) {
            screen.graphics = presets[(screen.graphics as usize + 1) % presets.len()];
        }
        switch(right, "Colour-blind colours", &mut screen.colour_blind);
    });
}

fn caption(ui: &mut Ui, text: &str, width: f32) {
    let layout = egui::Layout::left_to_right(egui::Align::Center);
    ui.allocate_ui_with_layout(egui::vec2(width, ROW_HEIGHT), layout, |ui| {
        ui.set_min_width(width);
        ui.label(text);
    });
}

/// True if it was pressed.
fn choice(ui: &mut Ui, name: &str, value: &str) -> bool {
    let row = ui.horizontal(|ui| {
        caption(ui, name, ui.available_width() - VALUE_WIDTH - 20.0);
        ui.add_sized([VALUE_WIDTH, ROW_HEIGHT], Button::new(value)).clicked()
    });
    row.inner
}

fn switch(ui: &mut Ui, name: &str, is_on: &mut bool) {
    *is_on ^= choice(ui, name, if *is_on { "On" } else { "Off" });
}

fn percent<const MIN: u16, const MAX: u16>(ui: &mut Ui, name: &str, value: &mut Percent<MIN, MAX>) {
    ui.horizontal(|ui| {
        caption(ui, name, ui.available_width() - VALUE_WIDTH - 20.0);
        let less = ui.add_sized([44.0, ROW_HEIGHT], Button::new("−")).clicked();
        ui.add_sized([VALUE_WIDTH - 104.0, ROW_HEIGHT], egui::Label::new(format!("{}%", value.get())));
        let more = ui.add_sized([44.0, ROW_HEIGHT], Button::new("+")).clicked();
        *value = Percent::new(value.get() + STEP_PERCENT * (i32::from(more) - i32::from(less)));
    });
}
