//! The sky and light of each place.

use arena_game::{BORDER, PASSAGE_LENGTH, Place, Stage, Thing, World};
use glam::{FloatExt, Vec3, Vec4};

use super::palette::Palette;
use super::rift;
use crate::scene::Camera;
use crate::scene::ease::ramp;
use crate::scene::pen::{mix, rgb};

pub(in crate::scene) struct Climate {
    pub(in crate::scene) to_sun: Vec3,
    /// Multiplies what the sun reaches.
    pub(in crate::scene) light: Vec3,
    /// Multiplies what it does not.
    pub(in crate::scene) shade: Vec3,
    pub(in crate::scene) zenith: Vec3,
    /// Also the colour of the fog.
    pub(in crate::scene) horizon: Vec3,
    pub(in crate::scene) visibility: f32,
    /// The position and reach of the campfire's light.
    pub(in crate::scene) hearth: Vec4,
}

impl Climate {
    pub(in crate::scene) fn new(world: &World, camera: &Camera) -> Self {
        let mut climate = Self::at(&world.stage, camera.target);
        let town = world.town();
        if world.stage.destination.place == Place::Hideout {
            if let Some((_, cell)) = town.placed().find(|&(thing, _)| thing == Thing::Campfire) {
                climate.hearth = town.centre(cell).with_y(60.0).extend(800.0);
            }
            // The haze would wash out the town as its editor sees it.
            climate.visibility *= 1.0 + 4.0 * ramp(camera.eye.y, 900.0, 2000.0);
        }
        climate
    }

    /// Along the passage one turns into the other, under the same sun.
    fn at(stage: &Stage, point: Vec3) -> Self {
        let place = stage.destination.place;
        if place.neighbour().is_none() {
            return Self::of(place, stage);
        }
        let meadow = Self::of(Place::Meadow, stage);
        let ruins = Self::of(Place::Ruins, stage);
        let share = ramp(point.z - BORDER.z, -PASSAGE_LENGTH, PASSAGE_LENGTH);
        Self {
            light: meadow.light.lerp(ruins.light, share),
            shade: meadow.shade.lerp(ruins.shade, share),
            zenith: meadow.zenith.lerp(ruins.zenith, share),
            horizon: meadow.horizon.lerp(ruins.horizon, share),
            visibility: meadow.visibility.lerp(ruins.visibility, share),
            ..meadow
        }
    }

    fn of(place: Place, stage: &Stage) -> Self {
        let gloom = Palette::of(stage.destination.tier).gloom;
        let anger = rift::anger(stage);
        // Heroes arrive looking along z, so every sun is behind them and to one side.
        let (to_sun, light, shade, zenith, horizon, visibility) = match place {
            Place::Hideout => ([0.75, 0.62, -0.3], 0xd4b8c4, 0x7878b0, 0x2c2868, 0xd0808c, 9500.0),
            Place::Arena => ([-0.5, 0.85, -0.4], 0xfff8e8, 0xa498b8, 0x3888e8, 0xe0ecf0, 20_000.0),
            Place::Ring => ([0.7, 0.6, -0.2], 0xffe4c4, 0x9888b8, 0x3c4ca8, 0xf8b888, 20_000.0),
            Place::Plaza => ([0.55, 0.8, -0.35], 0xfff6e4, 0x98a0c0, 0x4890e8, 0xf0e8dc, 12_000.0),
            Place::Meadow => ([0.6, 0.8, -0.35], 0xfffff0, 0x90a8bc, 0x48a0f0, 0xd0f0f4, 9000.0),
            Place::Ruins => ([0.6, 0.8, -0.35], 0xfff2dc, 0x8890bc, 0x5868b0, 0xf0d4b8, 9500.0),
            Place::Summit => ([0.6, 0.7, -0.4], 0xfffaf8, 0xa4b0e0, 0x4468c8, 0xd8dcf8, 9000.0),
            Place::Sanctum => ([-0.45, 0.8, -0.45], 0xe4dcfc, 0x7470b0, 0x120e34, 0x5c4494, 8000.0),
            Place::Rift => {
                let light = mix(0xf4f0ff, 0xffe0e8, anger);
                let horizon = mix(0x40207c, 0x8c1c58, anger);
                ([0.45, 0.8, -0.45], light, 0x7868b0, 0x0c0620, horizon, 7000.0)
            }
            Place::Cavern => ([0.6, 0.7, -0.35], 0xfffcf8, 0x8484ac, mix(gloom, 0, 0.7), gloom, 3700.0),
            Place::Lair => ([-0.4, 0.85, -0.45], 0xf4f4ff, 0x8888b8, mix(gloom, 0, 0.7), gloom, 4500.0),
        };
        let hearth = Vec4::new(1e5, 0.0, 0.0, 1000.0);
        let [light, shade, zenith, horizon] = [light, shade, zenith, horizon].map(rgb);
        Self { to_sun: Vec3::from(to_sun).normalize(), light, shade, zenith, horizon, visibility, hearth }
    }
}
