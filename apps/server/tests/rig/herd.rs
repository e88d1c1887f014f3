//! A game of one zone, whose owner replays 30 enemies walking in circles.

use std::time::Duration;

use coop_core::seam::*;
use coop_core::{ActorId, GameIdentity, Health, LoadId, Text};
use glam::Vec3;

const ENEMIES: u32 = 30;

pub(crate) struct Herd {
    name: &'static str,
    /// Where in their circles they are.
    pub(crate) frames: u32,
    load: LoadId,
    owns: bool,
    enemies: Vec<Enemy>,
}

impl Herd {
    pub(crate) fn new(name: &'static str) -> Self {
        Self { name, frames: 0, load: LoadId(0), owns: false, enemies: Vec::new() }
    }

    fn pose(&self, index: u32) -> Pose {
        let facing = self.frames as f32 / (40.0 + index as f32);
        let position = Vec3::new(facing.sin(), 0.0, facing.cos()) * (300.0 + 20.0 * index as f32);
        Pose { position, facing, ..Pose::default() }
    }
}

impl Game for Herd {
    fn info(&self) -> GameInfo {
        let identity =
            GameIdentity { game: Text::new(self.name).unwrap(), build: Text::new("1").unwrap(), mods: Vec::new() };
        let home = Some(Location::default());
        GameInfo {
            identity,
            seats: 4,
            home,
            retry_after: Duration::ZERO,
            revive_range: 0.0,
            leash: 1e6,
            top_speed: 1e6,
        }
    }

    fn observe(&mut self, report: &mut Report) {
        self.frames += 1;
        if self.owns {
            let enemy =
                |id| Enemy { id: ActorId(id), pose: self.pose(id), hp: Health { now: 9, max: 9 }, ..Enemy::default() };
            self.enemies = (1..=ENEMIES).map(enemy).collect();
        }
        (report.safe, report.avatar) = (true, Some(Avatar { pose: self.pose(0), ..Avatar::default() }));
        let zone = report.add_zone(self.load, Location::default());
        zone.enemies.extend_from_slice(&self.enemies);
        zone.fighting = true;
    }

    fn obey(&mut self, orders: &Orders) {
        self.load.0 += u32::from(orders.travel.is_some());
        for zone in &orders.zones {
            self.owns = matches!(zone.role, Role::Owner { .. });
            self.enemies.clone_from(&zone.enemies);
        }
    }

    fn place(&self, _: &str) -> Result<Location, String> {
        Ok(Location::default())
    }

    fn run(&self, _: &str, _: u8) -> Result<Location, String> {
        Err("It has no runs.".into())
    }

    fn name_of(&self, _: Location) -> Option<String> {
        Some("field".into())
    }

    fn inspect(&self) -> Inspection {
        Inspection::default()
    }
}
