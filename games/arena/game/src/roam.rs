//! Packs on patrol. Where an enemy walks follows from its id and where it stands, so any world can take it over.

use glam::Vec3;

use crate::geometry::turn;
use crate::{Enemy, EnemyMotion, Place, ThingId, flat};

/// Radians a second around the beat.
const PACE: f32 = 0.45;

/// The circle that a pack walks.
#[derive(Clone, Copy)]
pub(crate) struct Beat {
    pub(crate) centre: Vec3,
    pub(crate) radius: f32,
}

impl Place {
    /// A place has two beats or none. They keep out of sight of where heroes first arrive.
    pub(crate) fn beat_of(self, enemy: ThingId) -> Option<Beat> {
        let beats = match self {
            Self::Meadow => [(-700.0, 100.0, 280.0), (820.0, 380.0, 320.0)],
            Self::Ruins => [(-800.0, 120.0, 230.0), (800.0, 120.0, 230.0)],
            Self::Summit => [(-450.0, 650.0, 220.0), (500.0, 520.0, 240.0)],
            _ => return None,
        };
        let (x, z, radius) = beats[enemy.0 as usize % beats.len()];
        Some(Beat { centre: self.centre() + Vec3::new(x, 0.0, z), radius })
    }
}

impl Enemy {
    /// Walks along its beat, or back to it.
    pub(crate) fn patrol(&mut self, dt: f32, beat: Beat) {
        let offset = flat(self.position - beat.centre);
        let out = offset.normalize_or(Vec3::X);
        let velocity = Vec3::Y.cross(out) * beat.radius * PACE + out * (beat.radius - offset.length());
        self.position += velocity.clamp_length_max(self.kind.speed() * 0.7) * dt;
        self.facing = turn(self.facing, velocity, 4.0 * dt);
        self.play(EnemyMotion::Walk);
    }
}
