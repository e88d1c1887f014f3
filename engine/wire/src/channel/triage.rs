//! Fitting a snapshot into its budget: whose poses go now, and whose wait for a later one.
//!
//! Each actor gathers urgency while it waits, at the rate of its priority for this viewer, until it is sent. Priorities
//! are bounded and waiting is not, so nothing starves. Which enemies are there, and with how much HP, never waits.

use std::time::Duration;

use crate::codec::{self, Basis};
use crate::snapshot::{ActorState, AvatarState, EnemyState, MAX_LOADED_ZONES, POSE_FIELDS, ZonePool};
use crate::{ActorId, ParticipantId, ParticipantSet, PerParticipant, Snapshot, Stamp, TICK, Time};

/// However tight the budget, one in this many of the poses that could wait is sent.
const LEAST_SHARE: usize = 32;
/// An avatar that has waited this long goes ahead of all the others, however near those are.
const LONGEST_WAIT: Duration = Duration::from_secs(3);
/// A snapshot is coded at most this many more times, to find how many poses fit.
const TRIES: usize = 4;
/// Each try aims at this percentage of the budget, and one that uses `GOOD_ENOUGH` percent is taken.
const AIM: usize = 90;
const GOOD_ENOUGH: usize = 75;

/// What matters to whoever will see a snapshot.
pub trait Interest {
    /// The most bytes that one snapshot should take, even on a link that could carry more.
    fn budget(&self) -> Option<usize>;

    /// The sender has little time. Each snapshot then starts from what fitted in the last, and fills its budget less well.
    fn is_hurried(&self) -> bool {
        false
    }

    /// `None` for one that never waits.
    fn avatar_priority(&self, avatar: &AvatarState) -> Option<f32>;

    /// `last_sent` is on the clock of the enemy's zone.
    fn enemy_priority(&self, enemy: &EnemyState, last_sent: Stamp) -> f32;
}

#[derive(Clone, Copy)]
enum Actor {
    Avatar(ParticipantId),
    /// By its zone's place in the snapshot, and its own place in that zone.
    Enemy {
        zone: usize,
        place: usize,
    },
}

/// A number of poses, and the size of the snapshot that has them.
#[derive(Clone, Copy)]
struct Trial {
    poses: usize,
    bytes: usize,
}

#[derive(Default)]
pub(super) struct Triage {
    avatars_sent: PerParticipant<Option<Time>>,
    /// An avatar that was never sent has waited since then.
    first_ranked: Option<Time>,
    /// For each zone of the last thinned snapshot, when each enemy's pose was last sent.
    enemies_sent: [Vec<(ActorId, Stamp)>; MAX_LOADED_ZONES],
    /// The actors whose poses could wait, the most urgent first.
    queue: Vec<(f32, Actor)>,
    /// How many poses are likely to fit, while snapshots have to be thinned.
    likely_poses: Option<usize>,
    pool: ZonePool,
}

impl Triage {
    /// Codes `snapshot` into `body`, thinned if it would be over `budget`. Returns what was coded.
    pub(super) fn fit(
        &mut self,
        now: Time,
        snapshot: Snapshot,
        basis: Basis,
        budget: Option<usize>,
        interest: &impl Interest,
        body: &mut Vec<u8>,
    ) -> Snapshot {
        let nothing = Snapshot::default();
        let base = basis.base.unwrap_or(&nothing);
        if let Some((poses, budget)) = self.likely_poses.take().zip(budget).filter(|_| interest.is_hurried()) {
            self.rank(now, &snapshot, base, interest);
            if poses < self.queue.len() {
                return self.fit_in_a_hurry(now, &snapshot, basis, (poses, budget), body);
            }
        }
        codec::encode(&snapshot, basis, body);
        let Some(budget) = budget.filter(|&budget| body.len() > budget) else {
            self.note_sent(now, &snapshot, ParticipantSet::default());
            return snapshot;
        };
        self.rank(now, &snapshot, base, interest);

        let whole = Trial { poses: self.queue.len(), bytes: body.len() };
        let mut fitted = snapshot.clone();
        let poses = most_that_fit(whole, budget, |poses| {
            fitted = self.thin(&snapshot, base, poses);
            codec::encode(&fitted, basis, body);
            body.len()
        });
        self.note_sent(now, &fitted, self.waiting_avatars(poses));
        self.likely_poses = Some(poses);
        fitted
    }

    /// The snapshot has been ranked. It is usually coded only once.
    fn fit_in_a_hurry(
        &mut self,
        now: Time,
        snapshot: &Snapshot,
        basis: Basis,
        (mut poses, budget): (usize, usize),
        body: &mut Vec<u8>,
    ) -> Snapshot {
        let nothing = Snapshot::default();
        let least = self.queue.len().div_ceil(LEAST_SHARE);
        loop {
            let fitted = self.thin(snapshot, basis.base.unwrap_or(&nothing), poses);
            codec::encode(&fitted, basis, body);
            let better = (poses * budget * AIM / 100 / body.len().max(1)).max(least);
            if body.len() <= budget || better >= poses {
                self.note_sent(now, &fitted, self.waiting_avatars(poses));
                self.likely_poses = Some(better);
                return fitted;
            }
            poses = better;
        }
    }

    fn rank(&mut self, now: Time, snapshot: &Snapshot, base: &Snapshot, interest: &impl Interest) {
        self.queue.clear();
        let first_ranked = *self.first_ranked.get_or_insert(now);
        for avatar in &snapshot.avatars {
            if let Some(priority) = interest.avatar_priority(avatar) {
                let sent = self.avatars_sent.get(avatar.participant);
                let waited = now - sent.unwrap_or_default();
                let is_overdue = now - sent.unwrap_or(first_ranked) >= LONGEST_WAIT;
                let urgency = if is_overdue { f32::MAX } else { priority * waited.as_millis() as f32 };
                self.queue.push((urgency, Actor::Avatar(avatar.participant)));
            }
        }
        for (index, (zone, base)) in snapshot.zones.iter().zip(&base.zones).enumerate() {
            // Another zone's poses, or those on another owner's clock, are nothing to fall back on.
            if !zone.has_same_owner(base) {
                continue;
            }
            for (place, enemy) in zone.enemies.iter().enumerate() {
                let Some(old) = ActorState::find(&base.enemies, enemy.id) else {
                    continue;
                };
                // A pose with the time of its baseline's cannot be marked as older.
                if has_moved(enemy, old) && old.sampled(base.at) != zone.at {
                    let last_sent = last_sent(&self.enemies_sent[index], enemy.id, zone.at);
                    let waited = zone.at.milliseconds_since(last_sent) as f32;
                    let urgency = interest.enemy_priority(enemy, last_sent) * waited;
                    self.queue.push((urgency, Actor::Enemy { zone: index, place }));
                }
            }
        }
        self.queue.sort_unstable_by(|(one, _), (other, _)| other.total_cmp(one));
    }

    /// The snapshot that was ranked, with all but its `poses` most urgent poses left as in `base`.
    fn thin(&mut self, snapshot: &Snapshot, base: &Snapshot, poses: usize) -> Snapshot {
        let waiting = self.waiting_avatars(poses);
        let mut thinned =
            Snapshot { is_partial: !waiting.is_empty(), zones: snapshot.zones.clone(), ..Snapshot::default() };
        thinned.avatars.reserve_exact(snapshot.avatars.len());
        for avatar in &snapshot.avatars {
            // One that is not in the baseline yet is left out.
            let listed =
                if waiting.contains(avatar.participant) { base.avatar(avatar.participant) } else { Some(avatar) };
            thinned.avatars.extend(listed.copied());
        }
        for (index, (zone, base)) in thinned.zones.iter_mut().zip(&base.zones).enumerate() {
            *zone = self.pool.fill(|copy| {
                copy.assign(zone);
                for &(_, actor) in &self.queue[poses..] {
                    if let Actor::Enemy { zone: its_zone, place } = actor
                        && its_zone == index
                        && let Some(old) = ActorState::find(&base.enemies, copy.enemies[place].id)
                    {
                        let enemy = &mut copy.enemies[place];
                        enemy.row[..POSE_FIELDS].copy_from_slice(&old.row[..POSE_FIELDS]);
                        enemy.behind = zone.at.milliseconds_since(old.sampled(base.at));
                    }
                }
            });
        }
        thinned
    }

    fn waiting_avatars(&self, poses: usize) -> ParticipantSet {
        let mut waiting = ParticipantSet::default();
        for &(_, actor) in &self.queue[poses..] {
            if let Actor::Avatar(participant) = actor {
                waiting.insert(participant);
            }
        }
        waiting
    }

    fn note_sent(&mut self, now: Time, snapshot: &Snapshot, waiting: ParticipantSet) {
        for avatar in &snapshot.avatars {
            if !waiting.contains(avatar.participant) {
                self.avatars_sent.set(avatar.participant, Some(now));
            }
        }
        for (index, sent) in self.enemies_sent.iter_mut().enumerate() {
            let Some(zone) = snapshot.zones.get(index).filter(|zone| zone.is_thinned()) else {
                sent.clear();
                continue;
            };
            // The new list is built behind the old one, to use the same memory.
            let old = sent.len();
            for enemy in &zone.enemies {
                let at = if enemy.behind == 0 { zone.at } else { last_sent(&sent[..old], enemy.id, zone.at) };
                sent.push((enemy.id, at));
            }
            sent.drain(..old);
        }
    }
}

/// Searches for the number of poses that fills `budget`. The last call of `code` is with the number that is returned.
fn most_that_fit(whole: Trial, budget: usize, mut code: impl FnMut(usize) -> usize) -> usize {
    let least = whole.poses.div_ceil(LEAST_SHARE);
    let mut fits = Trial { poses: 0, bytes: 0 };
    let mut too_large = whole;
    let mut last = whole;
    for _ in 0..TRIES {
        let room = (budget * AIM / 100).saturating_sub(fits.bytes);
        let more = (too_large.poses - fits.poses) * room / (too_large.bytes - fits.bytes);
        let poses = (fits.poses + more).max(least);
        if poses <= fits.poses || poses >= too_large.poses {
            break;
        }
        last = Trial { poses, bytes: code(poses) };
        if last.bytes > budget {
            too_large = last;
        } else if last.bytes < budget * GOOD_ENOUGH / 100 {
            fits = last;
        } else {
            return poses;
        }
    }
    if last.bytes > budget && fits.poses > 0 {
        code(fits.poses);
        return fits.poses;
    }
    last.poses
}

/// An enemy that is not listed went in the last tick.
fn last_sent(sent: &[(ActorId, Stamp)], id: ActorId, now: Stamp) -> Stamp {
    match sent.binary_search_by_key(&id, |&(id, _)| id) {
        // Another owner's clock may be anywhere.
        Ok(index) if now.milliseconds_since(sent[index].1) >= 0 => sent[index].1,
        _ => now.plus_seconds(-TICK.as_secs_f64()),
    }
}

fn has_moved(enemy: &EnemyState, old: &EnemyState) -> bool {
    enemy.key == old.key && enemy.row[..POSE_FIELDS] != old.row[..POSE_FIELDS]
}
