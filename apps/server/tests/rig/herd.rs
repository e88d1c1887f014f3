//! A game of one zone, whose owner replays 30 enemies walking in circles.

use coop_party::seam::*;
use coop_party::{ActorId, Health, LoadId};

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
        Pose::new(position, facing)
    }
}

impl Game for Herd {
    fn info(&self) -> GameInfo {
        let mut info = GameInfo::new(self.name, "1");
        info.home = Some(Location::default());
        info
    }

    fn observe(&mut self, report: &mut Report) {
        self.frames += 1;
        if self.owns {
            let enemy = |id| Enemy::new(ActorId(id), 0, self.pose(id), Health { now: 9, max: 9 });
            self.enemies = (1..=ENEMIES).map(enemy).collect();
        }
        report.safe = true;
        report.avatar = Some(Avatar::new(self.pose(0), Health::default()));
        let zone = report.add_zone(self.load, Location::default());
        zone.enemies.extend_from_slice(&self.enemies);
        zone.fighting = true;
    }

    fn obey(&mut self, orders: &Orders) {
        self.load.0 += u32::from(orders.go_to.is_some());
        for zone in &orders.zones {
            self.owns = matches!(zone.role, Role::Owner { .. });
            self.enemies.clone_from(&zone.enemies);
        }
    }

    fn name_of(&self, _: Location) -> Option<String> {
        Some("field".into())
    }

    fn inspect(&self) -> Inspection {
        Inspection::default()
    }
}
