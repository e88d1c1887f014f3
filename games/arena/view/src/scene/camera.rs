//! The point of view, and what gets in its way.

use arena_game::flat;
use glam::{Mat4, Vec3};

use super::ease::ramp;

const FIELD_OF_VIEW: f32 = 55.0 * std::f32::consts::PI / 180.0;
const NEAR: f32 = 30.0;
const FAR: f32 = 14_000.0;

/// Right-handed, with y up.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Camera {
    pub(crate) eye: Vec3,
    pub(crate) target: Vec3,
}

impl Camera {
    pub(crate) fn view_projection(&self, aspect: f32) -> Mat4 {
        let ahead = (self.target - self.eye).normalize_or(Vec3::Z);
        let up = if ahead.y.abs() > 0.9999 { Vec3::Z } else { Vec3::Y };
        Mat4::perspective_rh(FIELD_OF_VIEW, aspect, NEAR, FAR) * Mat4::look_to_rh(self.eye, ahead, up)
    }

    /// 1 well within `sight` of a spot ahead of the target, falling to 0 at that distance.
    pub(super) fn nearness(&self, point: Vec3, sight: f32) -> f32 {
        let ahead = self.target + flat(self.target - self.eye).clamp_length_max(700.0);
        ramp(flat(point - ahead).length(), sight, sight - 250.0)
    }

    /// How much to show of an upright cylinder on `base`: nothing at the eye, and a ghost of what hides the target.
    pub(super) fn opacity_of(&self, base: Vec3, radius: f32, height: f32) -> f32 {
        let offset = flat(base - self.eye);
        let above = (self.eye.y - base.y - height).max(base.y - self.eye.y).max(0.0);
        let from_eye = (offset.length() - radius).max(0.0).hypot(above);

        let sight = flat(self.target - self.eye);
        let ahead = sight.normalize_or(Vec3::Z);
        let length = sight.length().max(1.0);
        let along = offset.dot(ahead);
        let beside = (offset - ahead * along.clamp(0.0, length)).length() - radius;
        // The sight line is lowest at the far side of the cylinder.
        let line = self.eye.lerp(self.target, ((along + radius) / length).clamp(0.0, 1.0)).y;
        let clearance = (beside - 40.0).max(line - base.y - height + 30.0).max(along - length + 90.0);

        ramp(from_eye, 170.0, 260.0) * (0.25 + 0.75 * ramp(clearance, 0.0, 50.0))
    }
}
