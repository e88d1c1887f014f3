//! The script of a stage: waves, the chest and the boss in the arena, a boss alone, or packs on patrol.

use std::f32::consts::TAU;

use fastrand::Rng;
use glam::Vec3;

use crate::EnemyKind::{self, Brute, Imp, Warden, Wisp};
use crate::{Enemy, EnemyMotion, Event, Hero, Place, Stage, flat, forward};

const SCRIPT: [&[(EnemyKind, u32)]; 4] =
    [&[(Imp, 4)], &[(Imp, 2), (Wisp, 2)], &[(Brute, 1), (Wisp, 1), (Imp, 1)], &[(Warden, 1)]];
/// The number of waves in the arena; the last is the boss.
pub const WAVES: u8 = SCRIPT.len() as u8;
/// The arena's chest appears here with the second wave.
pub const CHEST_POSITION: Vec3 = Vec3::new(-480.0, 0.0, -260.0);
pub(crate) const CHEST_REACH: f32 = 120.0;
const BREATHER: f32 = 0.6;
const WARDENS_POST: Vec3 = Vec3::new(0.0, 0.0, 380.0);

/// How far a stage's script has run.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Progress {
    /// The waves that have appeared.
    pub wave: u8,
    pub chest_open: bool,
    pub cleared: bool,
}

impl Stage {
    pub fn has_chest(&self) -> bool {
        self.destination.place == Place::Arena && self.progress.wave >= 2
    }

    /// Enemies are here, or more will come.
    pub fn is_fighting(&self) -> bool {
        !self.enemies.is_empty()
            || (matches!(self.destination.place, Place::Arena | Place::Sanctum | Place::Lair) && !self.progress.cleared)
    }

    pub(crate) fn direct(&mut self, dt: f32, heroes: &[Hero], rng: &mut Rng) {
        match self.destination.place {
            Place::Arena => self.direct_waves(dt, heroes, rng),
            Place::Sanctum | Place::Lair => self.direct_warden(),
            Place::Rift => self.direct_rounds(dt, rng),
            Place::Cavern => self.direct_cavern(dt, rng),
            _ if self.progress.wave == 0 => self.post_guards(rng),
            _ => {}
        }
    }

    fn direct_warden(&mut self) {
        if self.progress.wave == 0 {
            self.progress.wave = 1;
            let mut warden = Enemy::new(self.new_id(), Warden, WARDENS_POST, Warden.life(self.destination.tier));
            warden.motion = EnemyMotion::Idle;
            warden.rest = 1.5;
            self.enemies.push(warden);
        } else if self.enemies.is_empty() && !std::mem::replace(&mut self.progress.cleared, true) {
            self.events.push(Event::Cleared);
        }
    }

    fn post_guards(&mut self, rng: &mut Rng) {
        self.progress.wave = 1;
        let place = self.destination.place;
        let first = rng.f32() * TAU;
        for (index, kind) in self.grown(place.guards()).into_iter().enumerate() {
            let id = self.new_id();
            if let Some(beat) = place.beat_of(id) {
                let position = beat.centre + forward(first + 0.3 * index as f32) * beat.radius;
                let enemy = Enemy::new(id, kind, position, kind.life(self.destination.tier));
                self.enemies.push(Enemy { alert: false, rest: rng.f32(), ..enemy });
            }
        }
    }

    fn direct_waves(&mut self, dt: f32, heroes: &[Hero], rng: &mut Rng) {
        let at_chest = |hero: &Hero| !hero.is_down() && flat(hero.position - CHEST_POSITION).length() < CHEST_REACH;
        if self.has_chest() && !self.progress.chest_open && heroes.iter().any(at_chest) {
            self.progress.chest_open = true;
            self.events.push(Event::ChestOpened);
        }
        if !self.enemies.is_empty() || self.progress.cleared {
            return;
        }
        let Some(wave) = SCRIPT.get(usize::from(self.progress.wave)) else {
            self.progress.cleared = true;
            return self.events.push(Event::Cleared);
        };
        if self.has_rested(dt, BREATHER) {
            self.spawn_wave(wave, Vec3::Z * 100.0, 380.0, rng);
        }
    }

    /// Call it in each step between two waves. It is true once, when the `breather` is over.
    pub(crate) fn has_rested(&mut self, dt: f32, breather: f32) -> bool {
        self.calm += dt;
        let has_rested = self.calm >= breather;
        if has_rested {
            self.calm = 0.0;
        }
        has_rested
    }

    /// The next wave appears in a ring.
    pub(crate) fn spawn_wave(&mut self, pack: &[(EnemyKind, u32)], centre: Vec3, radius: f32, rng: &mut Rng) {
        self.progress.wave += 1;
        let kinds = self.grown(pack);
        let first = rng.f32() * TAU;
        for (index, &kind) in kinds.iter().enumerate() {
            let angle = first + TAU * index as f32 / kinds.len() as f32;
            self.spawn(kind, centre + forward(angle) * radius, rng);
        }
    }

    /// A pack grows as a whole, by repeating its small members.
    pub(crate) fn grown(&self, pack: &[(EnemyKind, u32)]) -> Vec<EnemyKind> {
        let mut kinds: Vec<_> = pack.iter().flat_map(|&(kind, count)| (0..count).map(move |_| kind)).collect();
        let size = (kinds.len() as u32 * self.pack_percent + 50) / 100;
        let small: Vec<_> = kinds.iter().copied().filter(|kind| matches!(kind, Imp | Wisp)).collect();
        let extra = (size as usize).saturating_sub(kinds.len());
        kinds.extend(small.iter().rev().cycle().take(extra));
        kinds
    }

    pub(crate) fn spawn(&mut self, kind: EnemyKind, position: Vec3, rng: &mut Rng) -> &mut Enemy {
        let enemy = Enemy::new(self.new_id(), kind, position, self.life_of(kind));
        self.enemies.push_mut(Enemy { rest: rng.f32(), ..enemy })
    }
}
