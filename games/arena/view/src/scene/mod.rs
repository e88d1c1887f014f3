//! The 3D picture of a [`World`].
//!
//! Everything but the ground is put together anew each frame, with a [`pen::Pen`], from the few shapes in [`mesh`].
//! Only [`gpu`] knows about the graphics device, so the rest is tested without one.

mod camera;
mod colours;
mod ease;
mod effects;
mod figures;
mod gpu;
mod mesh;
mod pen;
mod pickups;
mod places;
mod quality;
mod spells;
mod telegraph;
#[cfg(test)]
mod tests;

use arena_game::World;

pub(crate) use camera::Camera;
use pen::{Canvas, Part};
pub use quality::Graphics;

/// A cavern has too many enemies for a software renderer to draw them all.
const ENEMY_SIGHT: f32 = 1800.0;

pub(crate) struct Scene {
    renderer: gpu::Renderer,
}

impl Scene {
    pub(crate) fn new(device: &wgpu::Device, graphics: Graphics) -> Self {
        Self { renderer: gpu::Renderer::new(device, graphics.quality(device)) }
    }

    /// Draws into its own `Rgba8Unorm` texture of gamma-encoded colour, which is remade when `size` changes.
    pub(crate) fn draw(
        &mut self,
        device: &wgpu::Device,
        queue: &wgpu::Queue,
        size: [u32; 2],
        world: &World,
        camera: &Camera,
        is_colour_blind: bool,
    ) -> &wgpu::TextureView {
        self.renderer.draw(device, queue, size, world, camera, &compose(world, camera, is_colour_blind))
    }
}

fn compose(world: &World, camera: &Camera, is_colour_blind: bool) -> Vec<Part> {
    let canvas = Canvas::new(camera);
    let pen = canvas.pen();
    let time = world.time;
    for hero in &world.heroes {
        let has_a_double = world.heroes.iter().any(|other| other.id < hero.id && other.character == hero.character);
        let colour = colours::of_hero(hero.id);
        figures::hero(pen, hero, has_a_double.then_some(colour), time);
        // A plaza has too many for four colours to tell apart.
        if world.heroes.len() > 1 && world.stage.destination.place != arena_game::Place::Plaza {
            pen.at(hero.position.with_y(2.5)).film(0.9).flat(mesh::Mesh::Wave, 58.0, colour);
        }
    }
    // Those in the ring only stand in for heroes.
    let stages = world.stages().filter(|stage| stage.destination.place != arena_game::Place::Ring);
    for enemy in stages.flat_map(|stage| &stage.enemies) {
        let shown = if world.stage.cavern().is_some() { camera.nearness(enemy.position, ENEMY_SIGHT) } else { 1.0 };
        if shown > 0.0 {
            figures::enemy(pen.faded(shown), enemy, time);
            telegraph::draw(pen, enemy, colours::of_warning(is_colour_blind));
        }
    }
    places::draw(pen, world);
    for stage in world.stages() {
        effects::draw(pen, stage, time);
    }
    for pickup in &world.pickups {
        pickups::draw(pen, pickup);
    }
    canvas.into_parts()
}
