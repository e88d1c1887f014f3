//! The town editor: a view from above, a cursor, and the store to choose from.

use arena_game::{Button, Cell, Flaw, TOWN_PITCH, Thing, Town};
use eframe::egui::{self, Align2, Color32, Pos2, RichText, Shape, Stroke, vec2};
use glam::Vec3;

use crate::hud::Overlay;
use crate::input::Hands;
use crate::scene::Camera;
use crate::theme::{self, DIM, GOLD, GREEN, PAPER, RED, capitalised};

/// The town sits to one side of the palette.
pub(crate) const CAMERA: Camera =
    Camera { eye: Vec3::new(-260.0, 2050.0, -1150.0), target: Vec3::new(-260.0, 0.0, -130.0) };
const WIDTH: f32 = 270.0;
const CURSOR_SPEED: f32 = 900.0;

/// A change to the draft.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) enum Change {
    Place(Thing, Cell),
    Take(Cell),
}

#[derive(Default)]
pub(crate) struct Editor {
    cursor: Vec3,
    /// With nothing in hand, a click picks a thing up.
    in_hand: Option<Thing>,
    /// The cell that a held button last painted.
    painted: Option<Cell>,
    pub(crate) problem: Option<String>,
}

impl Editor {
    /// Returns what to change, and puts any console command in `lines`.
    pub(crate) fn show(&mut self, overlay: &Overlay, hands: &Hands, lines: &mut Vec<String>) -> Option<Change> {
        let context = overlay.painter.ctx();
        let town = overlay.world.town();
        self.in_hand.take_if(|thing| town.in_store(*thing) == 0 && self.painted.is_none());
        let waiting = overlay.town.is_being_stored();
        let palette = egui::Area::new(egui::Id::unique("palette")).anchor(Align2::RIGHT_CENTER, vec2(-16.0, 0.0));
        let palette = palette.show(context, |ui| {
            theme::card().show(ui, |ui| ui.add_enabled_ui(!waiting, |ui| self.palette(ui, town, waiting, lines)));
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

        if hands.tapped.has(Button::LockOn) {
            let later = Thing::ALL.into_iter().filter(|&thing| Some(thing) > self.in_hand);
            self.in_hand = later.into_iter().find(|&thing| town.in_store(thing) > 0);
        }
        let clicked = |button| over_town.is_some() && pointer.button_pressed(button);
        let puts = clicked(egui::PointerButton::Primary) || hands.tapped.has(Button::Attack);
        let drags = over_town.is_some() && pointer.primary_down() && self.painted.is_some_and(|last| last != cell);
        let change = match self.in_hand {
            _ if waiting => None,
            _ if clicked(egui::PointerButton::Secondary) || hands.tapped.has(Button::Guard) => Some(Change::Take(cell)),
            Some(thing) if puts || (drags && town.in_store(thing) > 0) => Some(Change::Place(thing, cell)),
            None if puts => {
                self.in_hand = town.topmost(cell);
                Some(Change::Take(cell))
            }
            _ => None,
        };
        let painting = matches!(change, Some(Change::Place(..))).then_some(cell);
        self.painted = painting.or(self.painted.filter(|_| pointer.primary_down()));
        lines.extend(hands.tapped.has(Button::Help).then(|| "/edit save".into()));
        lines.extend(hands.tapped.has(Button::Dodge).then(|| "/edit cancel".into()));
        change
    }

    fn palette(&mut self, ui: &mut egui::Ui, town: &Town, waiting: bool, lines: &mut Vec<String>) {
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
        let help = "Click or J puts down or picks up. Right click or K puts in store. W A S D move the cursor, and Q changes the thing.";
        ui.label(RichText::new(help).small().color(DIM));
        match &self.problem {
            _ if waiting => drop(ui.label(RichText::new("The host's game is checking it…").color(GOLD))),
            Some(problem) => drop(ui.label(RichText::new(problem).color(RED))),
            None => {}
        }
        for (label, line) in [("Save (E)", "/edit save"), ("Discard (L)", "/edit cancel")] {
            lines.extend(ui.add_sized([WIDTH, 36.0], egui::Button::new(label)).clicked().then(|| line.into()));
        }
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
            Some(thing) => (if town.room_for(thing, cursor).is_ok() { GREEN } else { RED }, Some(thing)),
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
