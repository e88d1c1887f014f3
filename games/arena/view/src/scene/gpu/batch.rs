//! Sorts parts into instanced draws, leaving out what cannot be seen.

use std::ops::Range;

use glam::{Mat4, Vec3, Vec4};

use crate::scene::mesh::{DETAILS, Mesh};
use crate::scene::pen::{Look, Part};
use crate::scene::quality::Quality;

const SHAPES: usize = Mesh::ALL.len() * DETAILS;

/// In the order of drawing.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Pass {
    Shadow,
    /// Opaque, and takes no shadow.
    Figure,
    Solid,
    Outline,
    Dithered,
    Film,
    Glow,
}

#[repr(C)]
#[derive(Clone, Copy, bytemuck::Pod, bytemuck::Zeroable)]
pub(super) struct Instance {
    axes: [[f32; 4]; 3],
    origin: [f32; 3],
    colour: [f32; 4],
}

impl Instance {
    fn of(part: &Part) -> Self {
        let is = |look| f32::from(u8::from(part.look == look));
        let axes = part.transform.matrix3;
        Self {
            axes: [
                axes.x_axis.extend(is(Look::Figure)).into(),
                axes.y_axis.extend(is(Look::Bright) + is(Look::Glow)).into(),
                axes.z_axis.extend(is(Look::Bubble)).into(),
            ],
            origin: part.transform.translation.into(),
            colour: part.colour.extend(part.alpha).into(),
        }
    }
}

/// The four sides of a view.
struct Frustum([Vec4; 4]);

impl Frustum {
    fn new(projection: Mat4) -> Self {
        let [x, y, w] = [0, 1, 3].map(|row| projection.row(row));
        Self([w + x, w - x, w + y, w - y].map(|plane| plane / plane.truncate().length()))
    }

    fn touches(&self, centre: Vec3, radius: f32) -> bool {
        self.0.iter().all(|plane| plane.dot(centre.extend(1.0)) > -radius)
    }
}

pub(super) struct Batches {
    pub(super) instances: Vec<Instance>,
    /// For each pass and shape.
    ranges: Vec<Range<u32>>,
}

impl Batches {
    pub(super) fn new(parts: &[Part], eye: Vec3, view: Mat4, sun: Mat4, quality: Quality) -> Self {
        let sharpness = quality.sharpness * (quality.part_budget / parts.len() as f32).clamp(0.5, 1.0);
        let smallest = if quality.bare { 0.0025 } else { 0.0008 };
        let view = Frustum::new(view);
        let sun = Frustum::new(sun);
        let mut bins = vec![Vec::new(); (Pass::Glow as usize + 1) * SHAPES];
        for part in parts {
            let centre = Vec3::from(part.transform.translation);
            let axes = part.transform.matrix3;
            let half = Vec3::new(axes.x_axis.length(), axes.y_axis.length(), axes.z_axis.length());
            // Its girth, not its length, decides how round a shape must be.
            let girth = half.element_sum() - half.max_element() - half.min_element();
            let apparent = sharpness * girth / centre.distance(eye).max(1.0);
            let detail = usize::from(apparent > 0.013) + usize::from(apparent > 0.036);
            let instance = Instance::of(part);
            let mut add = |pass: Pass, detail: usize| {
                bins[pass as usize * SHAPES + part.mesh as usize * DETAILS + detail].push(instance);
            };
            let casts = matches!(part.look, Look::Scenery | Look::Figure) && half.max_element() * sharpness > 11.0;
            if casts && !quality.bare && apparent > 0.003 && sun.touches(centre, half.length()) {
                add(Pass::Shadow, detail.saturating_sub(1).max(usize::from(girth > 30.0)));
            }
            if part.alpha < 0.01 || apparent < smallest || !view.touches(centre, half.length()) {
                continue;
            }
            match part.look {
                Look::Film | Look::Bubble => add(Pass::Film, detail),
                Look::Glow => add(Pass::Glow, detail),
                _ if part.alpha < 0.97 => add(Pass::Dithered, detail),
                Look::Figure if !quality.bare && apparent > 0.004 => {
                    add(Pass::Figure, detail);
                    add(Pass::Outline, detail);
                }
                Look::Figure | Look::Bright => add(Pass::Figure, detail),
                Look::Scenery => add(Pass::Solid, detail),
            }
        }
        let mut batches = Self { instances: Vec::new(), ranges: Vec::new() };
        for (index, mut bin) in bins.into_iter().enumerate() {
            // Near things first, so that few pixels are shaded twice.
            if [Pass::Figure, Pass::Solid].iter().any(|&pass| pass as usize == index / SHAPES) {
                bin.sort_by_cached_key(|it: &Instance| eye.distance_squared(it.origin.into()).to_bits());
            }
            let first = batches.instances.len() as u32;
            batches.ranges.push(first..first + bin.len() as u32);
            batches.instances.extend(bin);
        }
        batches
    }

    /// Each shape that a pass draws, numbered by mesh and then by detail, with its instances.
    pub(super) fn draws(&self, pass: Pass) -> impl Iterator<Item = (usize, Range<u32>)> {
        let ranges = &self.ranges[pass as usize * SHAPES..][..SHAPES];
        ranges.iter().cloned().enumerate().filter(|(_, range)| !range.is_empty())
    }
}
