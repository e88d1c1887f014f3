//! The shapes that everything is built from. Each spans -1 to 1 on every axis that it uses.

use std::f32::consts::{PI, TAU};

use arena_game::{FROST_SPREAD, forward};
use glam::{Vec2, Vec3, vec2};
use strum::{EnumCount, VariantArray};

/// Each shape comes in this many levels of detail, coarsest first.
pub(super) const DETAILS: usize = 3;
/// The inner radius of [`Mesh::HalfRing`].
pub(super) const RING_HOLE: f32 = 0.955;

/// Round shapes turn about y, and flat ones lie on y = 0.
#[derive(Clone, Copy, Debug, PartialEq, Eq, EnumCount, VariantArray)]
pub(super) enum Mesh {
    Ball,
    Rod,
    Cone,
    /// A cone with its top cut off.
    Bell,
    Torus,
    Cube,
    Rock,
    Gem,
    /// A faceted cone.
    Spire,
    /// A faceted cylinder.
    Column,
    Square,
    Disc,
    /// The half of a disc where z is positive.
    HalfDisc,
    HalfRing,
    Star,
    /// A disc that fades out towards its edge.
    Halo,
    /// A ring that fades out towards its middle.
    Wave,
    /// An open tube that fades out towards its top.
    Beam,
    /// The trail of a blade that has come round from -x to point along z.
    Swoosh,
    /// The sector about z that frost covers, fading towards its point.
    Fan,
}

#[repr(C)]
#[derive(Clone, Copy, bytemuck::Pod, bytemuck::Zeroable)]
pub(super) struct Vertex {
    pub(super) position: [f32; 3],
    pub(super) alpha: f32,
    pub(super) normal: [f32; 3],
}

#[derive(Default)]
pub(super) struct Geometry {
    pub(super) vertices: Vec<Vertex>,
    pub(super) indices: Vec<u32>,
}

impl Mesh {
    /// In the order of their discriminants.
    pub(super) const ALL: [Self; Self::COUNT] = *Self::VARIANTS.as_array().unwrap();

    pub(super) fn geometry(self, detail: usize) -> Geometry {
        let sides = [6, 10, 20][detail];
        let round = [10, 20, 40][detail];
        let flat = |angle: f32, radius: f32, alpha: f32| (forward(angle) * radius, Vec3::Y, alpha);
        match self {
            Self::Ball => lathe(sides, [3, 5, 12][detail], |v| {
                let point = Vec2::from_angle((v - 0.5) * PI);
                (point, point)
            }),
            Self::Torus => lathe(sides + 4, [4, 4, 8][detail], |v| {
                let out = Vec2::from_angle(v * TAU);
                (vec2(0.8 + 0.2 * out.x, out.y), out * vec2(1.0, 0.2))
            }),
            Self::Rod => turned(sides, &[(0.0, -1.0), (1.0, -1.0), (1.0, 1.0), (0.0, 1.0)]),
            Self::Cone => turned(sides - 2, &[(0.0, -1.0), (1.0, -1.0), (0.0, 1.0)]),
            Self::Bell => turned(sides, &[(0.0, -1.0), (1.0, -1.0), (0.5, 1.0), (0.0, 1.0)]),
            Self::Cube => turned(4, &[(0.0, -1.0), (1.0, -1.0), (1.0, 1.0), (0.0, 1.0)])
                .faceted(|at| Vec3::new(at.x + at.z, at.y, at.z - at.x)),
            Self::Rock => turned(7, &[(0.0, -1.0), (0.8, -0.65), (1.0, 0.05), (0.68, 0.75), (0.0, 1.0)])
                .faceted(|at| at * (0.95 + 0.09 * at.dot(Vec3::new(5.1, 7.3, 9.7)).sin())),
            Self::Gem => turned(5, &[(0.0, -1.0), (1.0, 0.4), (0.0, 1.0)]).faceted(|at| at),
            Self::Spire => turned(8, &[(0.0, -1.0), (1.0, -1.0), (0.0, 1.0)]).faceted(|at| at),
            Self::Column => turned(10, &[(0.0, -1.0), (1.0, -1.0), (1.0, 1.0), (0.0, 1.0)]).faceted(|at| at),
            Self::Square => sheet(1, 1, |u, v| (Vec3::new(u * 2.0 - 1.0, 0.0, 1.0 - v * 2.0), Vec3::Y, 1.0)),
            Self::Disc => sheet(round, 1, |u, v| flat(u * TAU, 1.0 - v, 1.0)),
            Self::HalfDisc => sheet(round * 2 / 3, 1, |u, v| flat((u - 0.5) * PI, 1.0 - v, 1.0)),
            Self::HalfRing => sheet(round * 2 / 3, 1, |u, v| flat((u - 0.5) * PI, 1.0 - v * (1.0 - RING_HOLE), 1.0)),
            Self::Star => sheet(8, 1, |u, v| flat(u * TAU, (1.0 - v) * (0.64 + 0.36 * (u * TAU * 4.0).cos()), 1.0)),
            Self::Halo => sheet(sides + 2, 2, |u, v| flat(u * TAU, 1.0 - v, v * v)),
            Self::Wave => sheet(round, 1, |u, v| flat(u * TAU, 1.0 - 0.25 * v, 1.0 - v)),
            Self::Beam => sheet(round, 2, |u, v| {
                let out = forward(u * TAU);
                (out.with_y(v * 2.0 - 1.0), out, (1.0 - v).powi(2))
            }),
            Self::Fan => sheet(round / 2, 1, |u, v| flat((u * 2.0 - 1.0) * FROST_SPREAD, 1.0 - v, 1.0 - 0.8 * v)),
            Self::Swoosh => sheet(20, 2, |u, v| flat((u - 1.0) * 2.6, 1.0 - 0.6 * v * u, u * (1.0 - v * v))),
        }
    }
}

/// A grid over the unit square. `at` gives each point's position, normal and alpha.
fn sheet(columns: u32, rows: u32, at: impl Fn(f32, f32) -> (Vec3, Vec3, f32)) -> Geometry {
    let mut geometry = Geometry::default();
    for row in 0..=rows {
        for column in 0..=columns {
            let (position, normal, alpha) = at(column as f32 / columns as f32, row as f32 / rows as f32);
            geometry.vertices.push(Vertex { position: position.into(), alpha, normal: normal.normalize().into() });
        }
    }
    for corner in (0..rows).flat_map(|row| (0..columns).map(move |column| row * (columns + 1) + column)) {
        let above = corner + columns + 1;
        for triangle in [[corner, corner + 1, above + 1], [corner, above + 1, above]] {
            // Half of each cell at a pole has no area.
            if geometry.face(&triangle).length() > 1e-5 {
                geometry.indices.extend(triangle);
            }
        }
    }
    geometry
}

/// Spins a smooth outline about y. `outline` gives a point and its normal, each as (radius, height).
fn lathe(sides: u32, rows: u32, outline: impl Fn(f32) -> (Vec2, Vec2)) -> Geometry {
    sheet(sides, rows, |u, v| {
        let (point, normal) = outline(v);
        let out = forward(u * TAU);
        ((out * point.x).with_y(point.y), (out * normal.x).with_y(normal.y), 1.0)
    })
}

/// Spins an outline with sharp corners about y.
fn turned(sides: u32, corners: &[(f32, f32)]) -> Geometry {
    let mut whole = Geometry::default();
    for pair in corners.windows(2) {
        let to = Vec2::from(pair[1]);
        let from = Vec2::from(pair[0]);
        whole.append(lathe(sides, 1, |v| (from.lerp(to, v), -(to - from).perp())));
    }
    whole
}

impl Geometry {
    pub(super) fn append(&mut self, other: Self) {
        let first = self.vertices.len() as u32;
        self.indices.extend(other.indices.iter().map(|index| first + index));
        self.vertices.extend(other.vertices);
    }

    /// A triangle's normal, as long as twice its area.
    pub(super) fn face(&self, triangle: &[u32]) -> Vec3 {
        let [a, b, c] = [0, 1, 2].map(|corner| Vec3::from(self.vertices[triangle[corner] as usize].position));
        (b - a).cross(c - a)
    }

    /// Moves every point by `warp`, and shades each triangle flat.
    fn faceted(mut self, warp: impl Fn(Vec3) -> Vec3) -> Self {
        for vertex in &mut self.vertices {
            vertex.position = warp(vertex.position.into()).into();
        }
        let mut vertices = Vec::new();
        for triangle in self.indices.chunks(3) {
            let normal = self.face(triangle).normalize().into();
            vertices.extend(triangle.iter().map(|&index| Vertex { normal, ..self.vertices[index as usize] }));
        }
        Self { indices: (0..vertices.len() as u32).collect(), vertices }
    }
}
