//! A game that plays a trace: its seat's actor, and all the enemies if it owns them.

use std::sync::Arc;
use std::time::Duration;

use coop_party::seam::*;
use coop_party::{ActorId, Health, LoadId, MAX_SEATS, Seat};
use coop_sim::SimGame;

use super::trace::{FRAMES_PER_SECOND, Sample, Trace};

pub struct Replay {
    trace: Arc<Trace>,
    /// Until it is set, the first frame stands.
    pub(super) playing: bool,
    pub(super) frame: usize,
    pub(super) seat: Seat,
    pub(super) puppets: [Option<Vec3>; MAX_SEATS],
    full_hp: u32,
    load: LoadId,
    owns: bool,
    enemies: Vec<Enemy>,
}

impl Replay {
    pub(super) fn new(trace: &Arc<Trace>) -> Self {
        let full_hp = trace.samples.iter().map(|sample| sample.hp).max().unwrap_or(0);
        let (playing, frame, seat, puppets, load, owns, enemies) = Default::default();
        Self { trace: trace.clone(), playing, frame, seat, puppets, full_hp, load, owns, enemies }
    }

    /// Whether it shows all the others.
    pub(super) fn is_ready(&self) -> bool {
        self.puppets.iter().flatten().count() == MAX_SEATS - 1 && self.enemies.len() == self.trace.actors - MAX_SEATS
    }

    pub(super) fn is_over(&self) -> bool {
        self.frame >= self.trace.frames()
    }

    pub(super) fn own(&self) -> &Sample {
        &self.trace.frame(self.frame)[self.seat.index()]
    }

    fn health(&self, sample: &Sample) -> Health {
        Health { now: sample.hp, max: self.full_hp }
    }
}

fn pose(sample: &Sample) -> Pose {
    let motion_time = sample.frame.saturating_sub(sample.motion_start) as f32 / FRAMES_PER_SECOND as f32;
    Pose::new(sample.position(), sample.yaw).playing(sample.motion, motion_time, 0)
}

impl Game for Replay {
    fn info(&self) -> GameInfo {
        let mut info = GameInfo::new("a trace", "1");
        info.home = Some(Location::default());
        info
    }

    fn observe(&mut self, report: &mut Report) {
        let own = self.own();
        let last = &self.trace.frame(self.frame.saturating_sub(1))[self.seat.index()];
        let velocity = (own.position() - last.position()) * FRAMES_PER_SECOND as f32;
        let avatar = report.avatar.insert(Avatar::new(pose(own), self.health(own)));
        avatar.velocity = velocity;
        avatar.flags.airborne = own.y > 0.0;
        report.safe = true;
        if self.owns {
            let mut enemies = std::mem::take(&mut self.enemies);
            enemies.clear();
            enemies.extend(
                self.trace.frame(self.frame)[MAX_SEATS..]
                    .iter()
                    .map(|sample| Enemy::new(ActorId(sample.actor as u32), 0, pose(sample), self.health(sample))),
            );
            self.enemies = enemies;
        }
        let zone = report.add_zone(self.load, Location::default());
        zone.enemies.extend_from_slice(&self.enemies);
        zone.fighting = true;
    }

    fn obey(&mut self, orders: &Orders) {
        self.load.0 += u32::from(orders.go_to.is_some());
        self.seat = orders.seat;
        self.puppets = Default::default();
        for it in &orders.puppets {
            self.puppets[it.seat.index()] = Some(it.avatar.pose.position);
        }
        for zone in &orders.zones {
            self.owns = matches!(zone.role, Role::Owner { .. });
            if !self.owns {
                self.enemies.clone_from(&zone.enemies);
            }
        }
    }

    fn name_of(&self, _: Location) -> Option<String> {
        Some("trace".into())
    }

    fn inspect(&self) -> Inspection {
        Inspection::default()
    }
}

impl SimGame for Replay {
    const FIGHT_LENGTH: Duration = Duration::MAX;

    fn step(&mut self, _: Duration) {
        self.frame += usize::from(self.playing);
    }

    /// Nobody in a trace can hit.
    fn set_truce(&mut self, _: bool) {}

    fn rewards_stored(&self) -> u64 {
        0
    }
}
