//! When a snapshot is over its budget: whose poses wait for a later one.
//!
//! Only enemies' poses ever wait. Who is there and with how much HP is in every snapshot.

use crate::state::{ActorState, EnemyState, MAX_LOADED_ZONES, POSE_FIELDS, PoseRow, Snapshot, ZonePool};
use crate::time::{Stamp, TICK};
use crate::{ActorId, MAX_SEATS};

/// An enemy this many units from a player counts half as much as one beside them.
const NEAR: f32 = 600.0;
/// How much more than the furthest the nearest counts. As that is bounded and waiting is not, nothing starves.
const NEARNESS: f32 = 12.0;
/// The same for one that has begun a new motion, or is after a player who is watching.
const ATTACK: f32 = 2.0;

/// Where the players are who will see a snapshot.
pub(crate) type Audience = [Option<PoseRow>; MAX_SEATS];

#[derive(Default)]
pub(super) struct Triage {
    /// For each zone of the last thinned snapshot, when each enemy's pose was last sent.
    sent: [Vec<(ActorId, Stamp)>; MAX_LOADED_ZONES],
    /// The enemies whose poses could wait, as their urgency, zone and place: the most urgent first.
    queue: Vec<(f32, usize, usize)>,
    pool: ZonePool,
}

impl Triage {
    /// Returns how many poses could wait.
    pub(super) fn rank(&mut self, snapshot: &Snapshot, base: &Snapshot, audience: &Audience) -> usize {
        self.queue.clear();
        for (index, (zone, base)) in snapshot.zones.iter().zip(&base.zones).enumerate() {
            // Another zone's poses, or those on another owner's clock, are nothing to fall back on.
            if (zone.instance, zone.epoch) != (base.instance, base.epoch) {
                continue;
            }
            for (place, enemy) in zone.enemies.iter().enumerate() {
                let Some(old) = ActorState::find(&base.enemies, enemy.id).filter(|old| can_wait(enemy, old)) else {
                    continue;
                };
                let (pose, last) = (PoseRow::of(&enemy.row), last_in(&self.sent[index], enemy.id, zone.at));
                let distances = audience.iter().flatten().map(|it| it.position().distance_squared(pose.position()));
                let nearness = NEARNESS / (1.0 + distances.fold(f32::MAX, f32::min) / (NEAR * NEAR));
                let targets = enemy.unpack(zone.at).target.is_some_and(|seat| audience[seat.index()].is_some());
                let attacks = targets || pose.motion_start().milliseconds_since(last) > 0;
                let urgency = (1.0 + nearness) * if attacks { ATTACK } else { 1.0 };
                // A pose with the time of its baseline's cannot be marked as older.
                if old.sampled(base.at) != zone.at {
                    self.queue.push((urgency * zone.at.milliseconds_since(last) as f32, index, place));
                }
            }
        }
        self.queue.sort_unstable_by(|a, b| b.0.total_cmp(&a.0));
        self.queue.len()
    }

    /// The snapshot that was ranked, with all but the `sent` most urgent poses left as in `base`.
    pub(super) fn thin(&mut self, snapshot: &Snapshot, base: &Snapshot, sent: usize) -> Snapshot {
        let mut thinned = snapshot.clone();
        for (index, (zone, base)) in thinned.zones.iter_mut().zip(&base.zones).enumerate() {
            *zone = self.pool.fill(|copy| {
                copy.assign(zone);
                for &(.., place) in self.queue.iter().skip(sent).filter(|it| it.1 == index) {
                    let enemy = &mut copy.enemies[place];
                    if let Some(old) = ActorState::find(&base.enemies, enemy.id) {
                        enemy.row[..POSE_FIELDS].copy_from_slice(&old.row[..POSE_FIELDS]);
                        enemy.behind = zone.at.milliseconds_since(old.sampled(base.at));
                    }
                }
            });
        }
        thinned
    }

    pub(super) fn note_sent(&mut self, snapshot: &Snapshot) {
        for (index, sent) in self.sent.iter_mut().enumerate() {
            let Some(zone) = snapshot.zones.get(index).filter(|zone| zone.is_thinned()) else {
                sent.clear();
                continue;
            };
            let old = sent.len();
            for enemy in &zone.enemies {
                let last = if enemy.behind == 0 { zone.at } else { last_in(&sent[..old], enemy.id, zone.at) };
                sent.push((enemy.id, last));
            }
            sent.drain(..old);
        }
    }
}

/// One that is not listed went in the last tick.
fn last_in(sent: &[(ActorId, Stamp)], id: ActorId, now: Stamp) -> Stamp {
    let listed = sent.binary_search_by_key(&id, |&(id, _)| id).map(|index| sent[index].1).ok();
    // Another owner's clock may be anywhere.
    listed.filter(|&at| now.milliseconds_since(at) >= 0).unwrap_or(now.plus_seconds(-TICK.as_secs_f64()))
}

fn can_wait(enemy: &EnemyState, old: &EnemyState) -> bool {
    enemy.key == old.key && enemy.row[..POSE_FIELDS] != old.row[..POSE_FIELDS]
}
