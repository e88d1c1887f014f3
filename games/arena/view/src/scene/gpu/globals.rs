//! What every shader knows about a frame.

use arena_game::flat;
use glam::{Mat4, Vec3};

use crate::scene::Camera;
use crate::scene::places::Climate;

/// Half the width of the ground that the shadow map covers.
const SHADOW_REACH: f32 = 1700.0;

/// Mirrors `Globals` in the shader.
#[repr(C)]
#[derive(Clone, Copy, bytemuck::Pod, bytemuck::Zeroable)]
pub(super) struct Globals {
    view_projection: [f32; 16],
    unproject: [f32; 16],
    sun_projection: [f32; 16],
    eye: [f32; 4],
    to_sun: [f32; 4],
    light: [f32; 4],
    shade: [f32; 4],
    zenith: [f32; 4],
    horizon: [f32; 4],
    hearth: [f32; 4],
}

impl Globals {
    pub(super) fn new(climate: &Climate, eye: Vec3, view: Mat4, sun: Mat4) -> Self {
        Self {
            view_projection: view.to_cols_array(),
            unproject: view.inverse().to_cols_array(),
            sun_projection: sun.to_cols_array(),
            eye: eye.extend(0.0026).into(),
            to_sun: climate.to_sun.extend(0.0).into(),
            light: climate.light.extend(0.0).into(),
            shade: climate.shade.extend(0.0).into(),
            zenith: climate.zenith.extend(0.0).into(),
            horizon: climate.horizon.extend(climate.visibility).into(),
            hearth: climate.hearth.into(),
        }
    }
}

/// The sun's view of the ground ahead of the camera. It moves by whole texels, so that shadows do not crawl.
pub(super) fn sun_projection(to_sun: Vec3, camera: &Camera, texels: u32) -> Mat4 {
    let view = Mat4::look_to_rh(Vec3::ZERO, -to_sun, Vec3::Y);
    let focus = flat(camera.target) + flat(camera.target - camera.eye).normalize_or_zero() * SHADOW_REACH * 0.45;
    // A low sun sees the ground foreshortened.
    let half = Vec3::new(SHADOW_REACH, SHADOW_REACH * to_sun.y, 5000.0);
    let texel = half * 2.0 / texels as f32;
    let centre = (view.transform_point3(focus) / texel).round() * texel;
    let low = centre - half;
    let high = centre + half;
    Mat4::orthographic_rh(low.x, high.x, low.y, high.y, -high.z, -low.z) * view
}
