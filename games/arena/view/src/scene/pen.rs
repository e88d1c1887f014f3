//! Modelling: a pen is carried to a joint, and puts shapes there.

use std::cell::RefCell;

use arena_game::facing_of;
use glam::{Affine3A, Mat3A, Quat, Vec3, Vec3A};

use super::Camera;
use super::mesh::Mesh;

/// From `0xRRGGBB`. Colours stay gamma-encoded throughout, as a painter would mix them.
pub(super) fn rgb(colour: u32) -> Vec3 {
    let [_, red, green, blue] = colour.to_be_bytes();
    Vec3::new(red.into(), green.into(), blue.into()) / 255.0
}

/// Goes a `share` of the way from one `0xRRGGBB` to another.
pub(super) fn mix(from: u32, to: u32, share: f32) -> u32 {
    let [red, green, blue] = (rgb(from).lerp(rgb(to), share) * 255.0).round().to_array().map(|channel| channel as u8);
    u32::from_be_bytes([0, red, green, blue])
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Look {
    Scenery,
    /// Outlined, with a rim light.
    Figure,
    /// Opaque, and unaffected by light.
    Bright,
    /// Translucent paint.
    Film,
    /// Translucent, and mostly adds to what is behind it.
    Glow,
    /// A film that is clear where it is seen head-on.
    Bubble,
}

/// One placed shape.
#[derive(Clone, Copy, Debug)]
pub(super) struct Part {
    pub(super) mesh: Mesh,
    pub(super) transform: Affine3A,
    pub(super) colour: Vec3,
    /// An opaque look is dithered below 1.
    pub(super) alpha: f32,
    pub(super) look: Look,
}

pub(super) struct Canvas {
    camera: Camera,
    parts: RefCell<Vec<Part>>,
}

impl Canvas {
    pub(super) fn new(camera: &Camera) -> Self {
        Self { camera: *camera, parts: RefCell::new(Vec::with_capacity(4096)) }
    }

    pub(super) fn pen(&self) -> Pen<'_> {
        Pen { canvas: self, frame: Affine3A::IDENTITY, look: Look::Scenery, alpha: 1.0, tint: (Vec3::ZERO, 0.0) }
    }

    pub(super) fn into_parts(self) -> Vec<Part> {
        self.parts.into_inner()
    }
}

/// A frame of reference and a style. Each method that changes either returns a new pen, so joints nest.
#[derive(Clone, Copy)]
pub(super) struct Pen<'a> {
    canvas: &'a Canvas,
    frame: Affine3A,
    look: Look,
    alpha: f32,
    tint: (Vec3, f32),
}

impl Pen<'_> {
    pub(super) fn position(self) -> Vec3 {
        self.frame.translation.into()
    }

    /// See [`Camera::nearness`].
    pub(super) fn nearness(self, sight: f32) -> f32 {
        self.canvas.camera.nearness(self.position(), sight)
    }

    pub(super) fn at(mut self, offset: impl Into<Vec3>) -> Self {
        self.frame.translation = self.frame.transform_point3a(offset.into().into());
        self
    }

    pub(super) fn up(self, height: f32) -> Self {
        self.at([0.0, height, 0.0])
    }

    /// Goes to where `other` is, without turning.
    pub(super) fn at_pen(mut self, other: Self) -> Self {
        self.frame.translation = other.frame.translation;
        self
    }

    /// Turns z towards x, as a facing does.
    pub(super) fn yaw(self, angle: f32) -> Self {
        self.warp(Mat3A::from_rotation_y(angle))
    }

    /// Tips the top forward, towards z.
    pub(super) fn pitch(self, angle: f32) -> Self {
        self.warp(Mat3A::from_rotation_x(angle))
    }

    /// Tips the top towards -x.
    pub(super) fn roll(self, angle: f32) -> Self {
        self.warp(Mat3A::from_rotation_z(angle))
    }

    pub(super) fn scale(self, factor: f32) -> Self {
        self.stretch([factor; 3])
    }

    pub(super) fn stretch(self, factors: [f32; 3]) -> Self {
        self.warp(Mat3A::from_diagonal(factors.into()))
    }

    /// Turns y along `direction`.
    pub(super) fn aim(self, direction: Vec3) -> Self {
        self.warp(Mat3A::from_quat(Quat::from_rotation_arc(Vec3::Y, direction.normalize_or(Vec3::Y))))
    }

    /// Turns y to the eye, so that flat shapes are seen full on.
    pub(super) fn billboard(mut self) -> Self {
        let out = (Vec3A::from(self.canvas.camera.eye) - self.frame.translation).normalize_or(Vec3A::Z);
        let across = Vec3A::Y.cross(out).normalize_or(Vec3A::X);
        self.frame.matrix3 = Mat3A::from_cols(across, out, across.cross(out)) * self.frame.x_axis.length();
        self
    }

    /// Turns z towards the eye, and stays upright. The pen must not be turned already.
    pub(super) fn facing_eye(self) -> Self {
        self.yaw(facing_of(self.canvas.camera.eye - self.position()))
    }

    fn warp(mut self, by: Mat3A) -> Self {
        self.frame.matrix3 *= by;
        self
    }

    pub(super) fn look(self, look: Look) -> Self {
        Self { look, ..self }
    }

    pub(super) fn bright(self) -> Self {
        self.look(Look::Bright)
    }

    pub(super) fn film(self, alpha: f32) -> Self {
        self.look(Look::Film).faded(alpha)
    }

    pub(super) fn glow(self, alpha: f32) -> Self {
        self.look(Look::Glow).faded(alpha)
    }

    pub(super) fn faded(self, alpha: f32) -> Self {
        Self { alpha: self.alpha * alpha, ..self }
    }

    /// Mixes a `share` of `colour` into all that it draws.
    pub(super) fn tinted(self, colour: u32, share: f32) -> Self {
        Self { tint: (rgb(colour), share), ..self }
    }

    /// Fades what it draws if a cylinder of this size, standing here, would block the view.
    pub(super) fn yielding(self, radius: f32, height: f32) -> Self {
        let scale = self.frame.x_axis.length();
        self.faded(self.canvas.camera.opacity_of(self.position(), radius * scale, height * scale))
    }

    /// Puts a shape with these half-extents.
    pub(super) fn put(self, mesh: Mesh, centre: impl Into<Vec3>, half: [f32; 3], colour: u32) {
        let transform = self.at(centre).stretch(half).frame;
        let colour = rgb(colour).lerp(self.tint.0, self.tint.1);
        // The shader divides by the length of each axis.
        if half.iter().all(|extent| extent.abs() > 1e-3) && self.frame.x_axis.length_squared() > 1e-6 {
            self.canvas.parts.borrow_mut().push(Part { mesh, transform, colour, alpha: self.alpha, look: self.look });
        }
    }

    pub(super) fn ball(self, centre: impl Into<Vec3>, radius: f32, colour: u32) {
        self.put(Mesh::Ball, centre, [radius; 3], colour);
    }

    pub(super) fn egg(self, centre: impl Into<Vec3>, half: [f32; 3], colour: u32) {
        self.put(Mesh::Ball, centre, half, colour);
    }

    pub(super) fn cube(self, centre: impl Into<Vec3>, half: [f32; 3], colour: u32) {
        self.put(Mesh::Cube, centre, half, colour);
    }

    /// Stands a round shape on the pen; a negative `height` hangs it upside down.
    pub(super) fn stand(self, mesh: Mesh, radius: f32, height: f32, colour: u32) {
        self.put(mesh, [0.0, height / 2.0, 0.0], [radius, height / 2.0, radius * height.signum()], colour);
    }

    pub(super) fn flat(self, mesh: Mesh, radius: f32, colour: u32) {
        self.put(mesh, Vec3::ZERO, [radius, 0.01, radius], colour);
    }

    pub(super) fn line(self, from: Vec3, to: Vec3, radius: f32, colour: u32) {
        self.at(from).aim(to - from).stand(Mesh::Rod, radius, from.distance(to), colour);
    }

    pub(super) fn halo(self, radius: f32, alpha: f32, colour: u32) {
        self.billboard().glow(alpha).flat(Mesh::Halo, radius, colour);
    }

    pub(super) fn sparkle(self, radius: f32, spin: f32, colour: u32) {
        self.billboard().yaw(spin).film(1.0).flat(Mesh::Star, radius, colour);
    }
}
