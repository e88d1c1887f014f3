//! Where things are: the cavern's map, friends' pings, and where skills will go.

use std::f32::consts::TAU;

use arena_coop::Ping;
use arena_game::forward;
use eframe::egui::{Align2, Color32, Pos2, Rect, Shape, Stroke, vec2};
use glam::Vec3;

use super::Overlay;
use crate::theme::{self, DIM, GLASS, GOLD, INK, PAPER, RED};

const SIZE: f32 = 190.0;
/// Across the map, in the game's lengths.
const SPAN: f32 = 7400.0;

impl Overlay<'_> {
    pub(super) fn map(&self) {
        let (stage, Some(cavern)) = (&self.world.stage, self.world.stage.cavern()) else {
            return;
        };
        let frame = Align2::RIGHT_TOP.anchor_size(self.screen.right_top() + vec2(-16.0, 90.0), vec2(SIZE, SIZE));
        // As a hero sees it on arriving.
        let spot = |point: Vec3| frame.clamp(frame.center() - vec2(point.x, point.z) * SIZE / SPAN);
        self.painter.rect_filled(frame, 9, GLASS);
        let mut floor = eframe::egui::Mesh::default();
        for cell in cavern.grid.cells().filter(|&cell| !cavern.grid.is_solid(cell)) {
            let square = Rect::from_center_size(
                spot(cavern.grid.centre(cell)),
                vec2(1.0, 1.0) * cavern.grid.pitch() * SIZE / SPAN,
            );
            floor.add_colored_rect(square, Color32::from_rgb(0x5c, 0x52, 0x78));
        }
        self.painter.add(floor);
        self.painter.circle_stroke(
            spot(cavern.gate()),
            6.0,
            Stroke::new(2.0, if stage.open_gate().is_some() { GOLD } else { DIM }),
        );
        for enemy in &stage.enemies {
            self.painter.circle_filled(spot(enemy.position), 1.6, RED);
        }
        for hero in self.world.heroes.iter().rev() {
            self.painter.circle(spot(hero.position), 3.8, theme::of_seat(hero.id.0.into()), Stroke::new(1.0, INK));
        }
        let me = spot(self.world.heroes[0].position);
        let look = forward(self.world.heroes[0].controls.look);
        self.painter.line_segment([me, me - vec2(look.x, look.z) * 11.0], Stroke::new(2.0, PAPER));
        for ping in self.pings {
            let radius = 4.0 + 8.0 * ping.age.as_secs_f32().fract();
            self.painter.circle_stroke(spot(ping.position), radius, Stroke::new(2.0, theme::of_seat(ping.seat)));
        }
    }

    /// One that is out of sight keeps to the edge of the screen.
    pub(super) fn pings(&self) {
        for ping in self.pings {
            let point = ping.position.with_y(0.0);
            let colour = theme::of_seat(ping.seat);
            self.ring(point, 40.0 + 110.0 * ping.age.as_secs_f32().fract(), Stroke::new(3.0, colour));
            let at = self.tip_of(ping);
            let arrow = vec![at, at + vec2(-11.0, -20.0), at + vec2(11.0, -20.0)];
            self.painter.add(Shape::convex_polygon(arrow, colour, Stroke::new(2.0, INK)));
        }
    }

    /// Where a ping's arrow points. One that is out of sight waits at the screen's edge.
    pub(super) fn tip_of(&self, ping: &Ping) -> Pos2 {
        let point = ping.position.with_y(0.0);
        let behind = self.screen.center_bottom() + vec2(self.clip(point).x, 0.0);
        self.screen.shrink(110.0).clamp(self.project(point + Vec3::Y * 60.0).unwrap_or(behind))
    }

    pub(super) fn reticle(&self) {
        let me = &self.world.heroes[0];
        if self.world.stage.destination.place.is_reality() && me.target.is_none() && !me.is_down() {
            for radius in [14.0, 55.0] {
                self.ring(me.aim, radius, Stroke::new(2.0, PAPER.gamma_multiply(0.8)));
            }
        }
    }

    fn ring(&self, centre: Vec3, radius: f32, stroke: Stroke) {
        let points = (0..24_u8).map(|step| self.project(centre + forward(f32::from(step) * TAU / 24.0) * radius));
        self.painter.extend(points.collect::<Option<_>>().map(|points| Shape::closed_line(points, stroke)));
    }
}
