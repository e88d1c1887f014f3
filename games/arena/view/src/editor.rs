//! The town editor: a view from above, a cursor, and the store to choose from.

use std::sync::Arc;

use arena_game::{Cell, Flaw, TOWN_PITCH, Thing, Town};
use eframe::egui::{self, Align2, Color32, Pos2, RichText, Shape, Stroke, vec2};
use glam::Vec3;

use crate::hud::Overlay;
use crate::input::{Action, Hands, Prompts};
use crate::scene::Camera;
use crate::theme::{self, DIM, GOLD, PAPER, RED, capitalised};

/// The town sits to one side of the palette.
pub(crate) const CAMERA: Camera =
    Camera { eye: Vec3::new(-260.0, 2050.0, -1150.0), target: Vec3::new(-260.0, 0.0, -130.0) };
const WIDTH: f32 = 270.0;
const CURSOR_SPEED: f32 = 900.0;
const SAVE: &str = "/edit save";
const DISCARD: &str = "/edit cancel";

/// A change to the draft.
pub(crate) enum Change {
    Place(Thing, Cell),
    Take(Cell),
    Turn(Cell),
    GoBackTo(Arc<Town>),
}

impl Change {
    pub(crate) fn apply(self, draft: &mut Town) -> Result<(), Flaw> {
        match self {
            Self::Place(thing, cell) => draft.place(thing, cell),
            Self::Take(cell) => draft.take(cell).map(drop),
            Self::Turn(cell) => draft.turn(cell).map(drop),
            Self::GoBackTo(earlier) => {
                // The host may have bought something since.
                let later = std::mem::replace(draft, Town::clone(&earlier));
                draft.restock(&later);
                Ok(())
            }
        }
    }
}

#[derive(Clone, Copy, PartialEq, Eq)]
enum Prompted {
    ByAKey,
    /// Closing the window once more goes ahead.
    ByClosing,
}

#[derive(Default)]
pub(crate) struct Editor {
    cursor: Vec3,
    /// With nothing in hand, a click picks a thing up.
    in_hand: Option<Thing>,
    /// The cell that a held button last painted.
    painted: Option<Cell>,
    /// Each state of the draft, from the first to the one on screen.
    history: Vec<Arc<Town>>,
    /// While the player is asked whether to save or discard.
    question: Option<Prompted>,
    pub(crate) problem: Option<String>,
}

impl Editor {
    pub(crate) fn has_changes(&self) -> bool {
        self.history.len() > 1
    }

    pub(crate) fn is_asking(&self) -> bool {
        self.question.is_some()
    }

    pub(crate) fn has_asked_before_closing(&self) -> bool {
        self.question == Some(Prompted::ByClosing)
    }

    pub(crate) fn ask_before_closing(&mut self) {
        self.question = Some(Prompted::ByClosing);
    }

    pub(crate) fn toggle_question(&mut self) {
        self.question = self.question.xor(Some(Prompted::ByAKey));
    }

    /// Returns what to change, and puts any console command in `lines`.
    pub(crate) fn show(&mut self, overlay: &Overlay, hands: &Hands, lines: &mut Vec<String>) -> Option<Change> {
        let context = overlay.painter.ctx();
        let town = overlay.world.town();
        self.in_hand.take_if(|thing| town.in_store(*thing) == 0 && self.painted.is_none());
        self.note_draft(town);
        if self.is_asking() {
            lines.extend(self.ask(context));
            return None;
        }
        let waiting = overlay.town.is_being_stored();
        let prompts = overlay.prompts;
        let palette = egui::Area::new(egui::Id::unique("palette")).anchor(Align2::RIGHT_CENTER, vec2(-16.0, 0.0));
        let palette = palette.show(context, |ui| {
            theme::card()
                .show(ui, |ui| ui.add_enabled_ui(!waiting, |ui| self.palette(ui, town, waiting, prompts)).inner)
                .inner
        });

        let (pointer, dt) = context.input(|input| (input.pointer.clone(), input.stable_dt));
        let over_town = pointer.latest_pos().filter(|&at| !palette.response.rect.contains(at));
        let pointed =
            over_town.filter(|_| pointer.delta() != egui::Vec2::ZERO || pointer.any_down() || pointer.any_pressed());
        // Seen from behind, x runs to the left.
        let steered = self.cursor + Vec3::new(-hands.walk.x, 0.0, hands.walk.y) * CURSOR_SPEED * dt;
        self.cursor = pointed.and_then(|at| overlay.ground_at(at)).unwrap_or(steered).clamp_length_max(1100.0);
        let cell = town.cell_at(self.cursor);
        self.paint(overlay, cell);

        let did = |action| hands.did(action) || palette.inner == Some(action);
        if did(Action::LockOn) {
            let later = Thing::ALL.into_iter().filter(|&thing| Some(thing) > self.in_hand);
            self.in_hand = later.into_iter().find(|&thing| town.in_store(thing) > 0);
        }
        let clicked = |button| over_town.is_some() && pointer.button_pressed(button);
        let puts = clicked(egui::PointerButton::Primary) || did(Action::Attack);
        let drags = over_town.is_some() && pointer.primary_down() && self.painted.is_some_and(|last| last != cell);
        let change = match self.in_hand {
            _ if waiting => None,
            _ if clicked(egui::PointerButton::Secondary) || did(Action::Guard) => Some(Change::Take(cell)),
            _ if did(Action::Turn) => Some(Change::Turn(cell)),
            _ if did(Action::Undo) => self.undo(),
            Some(thing) if puts || (drags && town.in_store(thing) > 0) => Some(Change::Place(thing, cell)),
            None if puts => {
                self.in_hand = town.topmost(cell);
                Some(Change::Take(cell))
            }
            _ => None,
        };
        let painting = matches!(change, Some(Change::Place(..))).then_some(cell);
        self.painted = painting.or(self.painted.filter(|_| pointer.primary_down()));
        lines.extend(did(Action::Use).then(|| SAVE.into()));
        if did(Action::Dodge) {
            self.question = self.has_changes().then_some(Prompted::ByAKey);
            lines.extend((!self.has_changes()).then(|| DISCARD.into()));
        }
        change
    }

    /// It may have been changed from the console too. What is only bought is no change.
    fn note_draft(&mut self, draft: &Arc<Town>) {
        let placed = |town: &Town| Vec::from_iter(town.pieces().iter().copied().filter(|piece| piece.at.is_some()));
        if self.history.last().is_none_or(|last| placed(last) != placed(draft)) {
            self.history.push(draft.clone());
        }
    }

    fn undo(&mut self) -> Option<Change> {
        if !self.has_changes() {
            return None;
        }
        self.history.pop();
        self.in_hand = None;
        self.history.last().cloned().map(Change::GoBackTo)
    }

    /// Returns a console command once the player has chosen one.
    fn ask(&mut self, context: &egui::Context) -> Option<String> {
        let mut line = None;
        egui::Area::new(egui::Id::unique("discard")).anchor(Align2::CENTER_CENTER, vec2(0.0, 0.0)).show(
            context,
            |ui| {
                theme::card().show(ui, |ui| {
                    ui.set_width(WIDTH);
                    ui.label("Your changes to the town are not saved yet.");
                    for (label, command) in
                        [("Keep editing", None), ("Save them", Some(SAVE)), ("Discard them", Some(DISCARD))]
                    {
                        if ui.add_sized([WIDTH, 36.0], egui::Button::new(label)).clicked() {
                            self.question = None;
                            line = command.map(String::from);
                        }
                    }
                });
            },
        );
        line
    }

    /// Returns the action whose button was clicked.
    fn palette(&mut self, ui: &mut egui::Ui, town: &Town, waiting: bool, prompts: Prompts) -> Option<Action> {
        ui.set_width(WIDTH);
        ui.spacing_mut().item_spacing.y = 5.0;
        ui.label(RichText::new("The town").size(28.0).color(GOLD));
        let mut choice = |ui: &mut egui::Ui, thing: Option<Thing>, label: String, width: f32| {
            let button = egui::Button::new(RichText::new(label).size(15.0)).selected(self.in_hand == thing);
            if ui.add_sized([width, 30.0], button).clicked() {
                self.in_hand = thing;
            }
        };
        choice(ui, None, "Move something".into(), WIDTH);
        let stored: Vec<_> = Thing::ALL.into_iter().filter(|&thing| town.in_store(thing) > 0).collect();
        for pair in stored.chunks(2) {
            ui.horizontal(|ui| {
                for &thing in pair {
                    let label = format!("{} ×{}", capitalised(thing.name()), town.in_store(thing));
                    choice(ui, Some(thing), label, WIDTH / 2.0 - 4.0);
                }
            });
        }
        let [put, store, next, turn] =
            [Action::Attack, Action::Guard, Action::LockOn, Action::Turn].map(|it| prompts.of(it));
        let (click, right_click) = if prompts.uses_pad { ("", "") } else { (" or click", " or right click") };
        let walk = prompts.of_walking();
        let help = format!(
            "{walk}: move the cursor\n{put}{click}: put down, or pick up\n{store}{right_click}: put in store\n\
             {turn}: turn it.  {next}: the next thing"
        );
        ui.label(RichText::new(help).small().color(DIM));
        match &self.problem {
            _ if waiting => drop(ui.label(RichText::new("The host's game is checking it…").color(GOLD))),
            Some(problem) => drop(ui.label(RichText::new(problem).color(RED))),
            None => {}
        }
        let mut clicked = None;
        for (label, action) in [("Undo", Action::Undo), ("Save", Action::Use), ("Discard", Action::Dodge)] {
            // It takes no focus, or the keys that edit would press it too.
            let button = egui::Button::new(format!("{label} ({})", prompts.of(action))).sense(egui::Sense::CLICK);
            if ui.add_sized([WIDTH, 32.0], button).clicked() {
                clicked = Some(action);
            }
        }
        clicked
    }

    fn paint(&self, overlay: &Overlay, cursor: Cell) {
        let town = overlay.world.town();
        let outline = |cell| -> Vec<Pos2> {
            let corner = |(x, z)| overlay.project(town.centre(cell) + Vec3::new(x, 0.0, z) * TOWN_PITCH / 2.0);
            [(-1.0, -1.0), (1.0, -1.0), (1.0, 1.0), (-1.0, 1.0)].into_iter().filter_map(corner).collect()
        };
        let faint = Stroke::new(1.0, Color32::from_white_alpha(36));
        overlay.painter.extend(Town::ground().map(|cell| Shape::closed_line(outline(cell), faint)));
        if let Err(Flaw::WalledOff(cell)) = town.check(town) {
            overlay.painter.add(Shape::convex_polygon(outline(cell), RED.gamma_multiply(0.5), Stroke::new(2.5, RED)));
            let at = overlay.project(town.centre(cell)).unwrap_or_default() + vec2(0.0, 26.0);
            overlay.text(at, Align2::CENTER_TOP, "Nobody could walk here", 16.0, RED);
        }
        let (colour, thing) = match self.in_hand {
            Some(thing) => (if town.room_for(thing, cursor).is_ok() { overlay.good() } else { RED }, Some(thing)),
            None => (PAPER, town.topmost(cursor)),
        };
        overlay.painter.add(Shape::convex_polygon(
            outline(cursor),
            colour.gamma_multiply(0.3),
            Stroke::new(2.5, colour),
        ));
        if let Some((thing, at)) = thing.zip(overlay.project(town.centre(cursor))) {
            overlay.text(at - vec2(0.0, 30.0), Align2::CENTER_BOTTOM, &capitalised(thing.name()), 17.0, colour);
        }
    }
}
