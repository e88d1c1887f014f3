//! What a receiver shows of a pose that had to wait: the newest that it has heard, carried on.

use glam::Vec3;

use crate::snapshot::{MAX_LOADED_ZONES, POSE_FIELDS, PoseRow, X, Z, ZonePool, ZoneState};
use crate::{ActorId, Epoch, InstanceId, Snapshot, Stamp};

/// A pose is carried on for at most this many milliseconds.
const LONGEST_GUESS: i32 = 400;

#[derive(Clone, Copy)]
struct Track {
    id: ActorId,
    at: Stamp,
    pose: [i32; POSE_FIELDS],
    /// Units a millisecond.
    velocity: Vec3,
}

/// One for each enemy of the last state of a zone, in its order.
#[derive(Default)]
struct Tracks {
    of: Option<(InstanceId, Epoch)>,
    list: Vec<Track>,
}

/// A waiting pose is that of its baseline, and a snapshot since then may have brought a newer one.
#[derive(Default)]
pub(super) struct Reckoning([Tracks; MAX_LOADED_ZONES]);

impl Reckoning {
    /// `earlier` are the last few snapshots, oldest first.
    pub(super) fn fill_in<'a>(
        &mut self,
        snapshot: &Snapshot,
        earlier: impl Iterator<Item = &'a Snapshot> + Clone,
        pool: &mut ZonePool,
    ) -> Snapshot {
        let mut filled = snapshot.clone();
        for (index, tracks) in self.0.iter_mut().enumerate() {
            let Some(zone) = filled.zones.get_mut(index).filter(|zone| zone.is_thinned()) else {
                tracks.of = None;
                continue;
            };
            if tracks.of.is_none() {
                for zone in earlier.clone().filter_map(|snapshot| snapshot.zones.get(index)) {
                    tracks.note(zone);
                }
            }
            tracks.note(zone);
            *zone = pool.fill(|copy| {
                copy.assign(zone);
                for (enemy, track) in copy.enemies.iter_mut().zip(&tracks.list).filter(|(enemy, _)| enemy.behind != 0) {
                    // A fall is not carried on, as nothing says where the floor is.
                    let step = track.velocity * zone.at.milliseconds_since(track.at).clamp(0, LONGEST_GUESS) as f32;
                    enemy.row[..POSE_FIELDS].copy_from_slice(&track.pose);
                    enemy.row[X] = enemy.row[X].saturating_add(step.x as i32);
                    enemy.row[Z] = enemy.row[Z].saturating_add(step.z as i32);
                    enemy.behind = 0;
                }
            });
        }
        filled
    }
}

impl Tracks {
    fn note(&mut self, zone: &ZoneState) {
        let source = Some((zone.head.instance, zone.head.epoch));
        if self.of != source {
            self.of = source;
            self.list.clear();
        }
        // The new list is built behind the old one, to use the same memory.
        let known = self.list.len();
        for enemy in &zone.enemies {
            let pose = PoseRow::of(&enemy.row).0;
            let newest = Track { id: enemy.id, at: enemy.sampled(zone.at), pose, velocity: Vec3::ZERO };
            let track = match self.list[..known].binary_search_by_key(&enemy.id, |track| track.id) {
                Ok(index) => self.list[index].followed_by(newest),
                Err(_) => newest,
            };
            self.list.push(track);
        }
        self.list.drain(..known);
    }
}

impl Track {
    fn followed_by(self, next: Self) -> Self {
        let gap = next.at.milliseconds_since(self.at);
        if gap <= 0 {
            return self;
        }
        let step = PoseRow(next.pose).position() - PoseRow(self.pose).position();
        Self { velocity: step / gap as f32, ..next }
    }
}
