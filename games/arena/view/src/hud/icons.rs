//! Small pictures, drawn rather than taken from a font.

use arena_game::Spell;
use eframe::egui::{Color32, Pos2, Shape, Stroke, vec2};

use super::Overlay;

/// Convex pieces, in units of half the icon's size.
type Icon = &'static [&'static [(f32, f32)]];

const FLAME: Icon = &[
    &[(0.1, -1.0), (0.65, 0.0), (0.72, 0.5), (0.4, 0.92), (0.0, 1.0), (-0.4, 0.92), (-0.45, 0.0)],
    &[(-0.6, -0.45), (0.0, 0.4), (-0.4, 0.92), (-0.72, 0.45)],
];
const LIGHTNING: Icon = &[&[(0.3, -1.0), (0.05, 0.2), (-0.65, 0.2)], &[(-0.05, -0.2), (0.65, -0.2), (-0.3, 1.0)]];
const CROSS: Icon = &[
    &[(-0.28, -0.85), (0.28, -0.85), (0.28, 0.85), (-0.28, 0.85)],
    &[(-0.85, -0.28), (0.85, -0.28), (0.85, 0.28), (-0.85, 0.28)],
];
const SNOWFLAKE: Icon = &[
    &[(0.0, -1.0), (0.18, 0.0), (0.0, 1.0), (-0.18, 0.0)],
    &[(0.87, -0.5), (0.09, 0.16), (-0.87, 0.5), (-0.09, -0.16)],
    &[(0.87, 0.5), (-0.09, 0.16), (-0.87, -0.5), (0.09, -0.16)],
];
const SPEAR: Icon =
    &[&[(0.95, -0.95), (0.6, 0.0), (0.0, -0.6)], &[(0.2, -0.4), (0.4, -0.2), (-0.75, 0.95), (-0.95, 0.75)]];
const COMET: Icon = &[
    &[(-0.3, -0.2), (0.2, 0.3), (0.05, 0.8), (-0.4, 0.95), (-0.8, 0.8), (-0.95, 0.4), (-0.8, -0.05)],
    &[(0.95, -0.95), (0.15, 0.45), (-0.45, -0.15)],
];
pub(super) const CROWN: Icon = &[
    &[(-1.0, -0.6), (0.3, 0.7), (-0.8, 0.7)],
    &[(0.0, -0.9), (0.6, 0.7), (-0.6, 0.7)],
    &[(1.0, -0.6), (0.8, 0.7), (-0.3, 0.7)],
];

pub(super) fn of(spell: Spell) -> Icon {
    [FLAME, LIGHTNING, CROSS, SNOWFLAKE, SPEAR, COMET][spell as usize]
}

impl Overlay<'_> {
    pub(super) fn icon(&self, icon: Icon, centre: Pos2, size: f32, colour: Color32) {
        for piece in icon {
            let points = piece.iter().map(|&(x, y)| centre + vec2(x, y) * size / 2.0).collect();
            self.painter.add(Shape::convex_polygon(points, colour, Stroke::NONE));
        }
    }
}
