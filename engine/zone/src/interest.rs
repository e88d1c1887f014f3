//! What matters most to one viewer. When a snapshot is over its budget, poses with a higher priority are sent more often.

use coop_wire::snapshot::{AvatarState, EnemyState, PoseRow};
use coop_wire::{Interest, ParticipantId, ParticipantSet, Stamp};
use glam::Vec3;
use smallvec::SmallVec;

use crate::rows::unpack_enemy;

/// An actor this many units from the viewer gets half of `NEARNESS`.
const NEAR: f32 = 600.0;
/// The furthest actor has a priority of 1, and the nearest this much more.
const NEARNESS: f32 = 11.0;
/// Multiplies that of an enemy which has begun a new motion, or is after the viewer.
const ATTACK: f32 = 2.0;
/// A player within this many units goes ahead of all who are further, and so is sent in every tick if there is room.
/// It is more than 10 m, so that one who comes that near is up to date by then.
const CLOSE: f32 = 1200.0;
const CLOSENESS: f32 = 10_000.0;

/// Whoever is at the other end of a link.
#[derive(Default)]
pub struct Viewer {
    /// The players through whose eyes a snapshot is seen: one, or all the others for an owner's snapshot to its host.
    eyes: SmallVec<[(ParticipantId, Vec3); 4]>,
    /// Their poses never wait.
    friends: ParticipantSet,
    budget: Option<usize>,
    is_hurried: bool,
}

impl Viewer {
    pub fn new(eyes: impl IntoIterator<Item = (ParticipantId, Vec3)>, friends: ParticipantSet) -> Self {
        Self { eyes: eyes.into_iter().collect(), friends, budget: None, is_hurried: false }
    }

    /// Keeps each snapshot within this many bytes, however much the link could carry.
    pub fn with_budget(self, bytes: usize) -> Self {
        Self { budget: Some(bytes), ..self }
    }

    /// See [`Interest::is_hurried`].
    pub fn hurried_if(self, is_hurried: bool) -> Self {
        Self { is_hurried, ..self }
    }

    fn squared_distance_to(&self, position: Vec3) -> f32 {
        self.eyes.iter().map(|(_, eye)| eye.distance_squared(position)).fold(f32::MAX, f32::min)
    }
}

impl Interest for Viewer {
    fn budget(&self) -> Option<usize> {
        self.budget
    }

    fn is_hurried(&self) -> bool {
        self.is_hurried
    }

    fn avatar_priority(&self, avatar: &AvatarState) -> Option<f32> {
        if self.friends.contains(avatar.participant) {
            return None;
        }
        let squared_distance = self.squared_distance_to(PoseRow::of(&avatar.row).position());
        let closeness = if squared_distance <= CLOSE * CLOSE { CLOSENESS } else { 1.0 };
        Some(priority_at(squared_distance) * closeness)
    }

    fn enemy_priority(&self, enemy: &EnemyState, last_sent: Stamp) -> f32 {
        let pose = PoseRow::of(&enemy.row);
        let target = unpack_enemy(enemy, last_sent).target;
        let is_after_viewer = self.eyes.iter().any(|&(viewer, _)| Some(viewer) == target);
        let has_new_motion = pose.motion_start().milliseconds_since(last_sent) > 0;
        let attack = if is_after_viewer || has_new_motion { ATTACK } else { 1.0 };
        priority_at(self.squared_distance_to(pose.position())) * attack
    }
}

fn priority_at(squared_distance: f32) -> f32 {
    1.0 + NEARNESS / (1.0 + squared_distance / (NEAR * NEAR))
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::rows::pack_enemy;
    use crate::seam::{Enemy, Pose};

    #[test]
    fn an_enemy_counts_more_if_it_is_near_or_after_the_viewer() {
        let me = ParticipantId::default();
        let viewer = Viewer::new([(me, Vec3::ZERO)], ParticipantSet::default());
        let priority = |x: f32, target| {
            let enemy = Enemy { pose: Pose::new(Vec3::X * x, 0.0), target, ..Enemy::default() };
            viewer.enemy_priority(&pack_enemy(&enemy, Stamp(0), &[]), Stamp(100))
        };
        let far = priority(30_000.0, None);
        assert_eq!(priority(0.0, None), 12.0);
        assert!((1.0..1.01).contains(&far));
        assert_eq!(priority(30_000.0, Some(me)), 2.0 * far);
    }
}
