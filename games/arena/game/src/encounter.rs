//! The script of a stage: waves, the chest and the boss in the arena, one pack elsewhere.

use std::f32::consts::TAU;

use fastrand::Rng;
use glam::Vec3;

use crate::EnemyKind::{self, Brute, Imp, Warden, Wisp};
use crate::{Enemy, Event, Hero, Place, Stage, flat, forward};

const SCRIPT: [&[(EnemyKind, u32)]; 4] =
    [&[(Imp, 4)], &[(Imp, 2), (Wisp, 2)], &[(Brute, 1), (Wisp, 1), (Imp, 1)], &[(Warden, 1)]];
/// The number of waves in the arena; the last is the boss.
pub const WAVES: u8 = SCRIPT.len() as u8;
/// The arena's chest appears here with the second wave.
pub const CHEST_POSITION: Vec3 = Vec3::new(-480.0, 0.0, -260.0);
const CHEST_REACH: f32 = 120.0;
const BREATHER: f32 = 0.6;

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
        !self.enemies.is_empty() || (self.destination.place == Place::Arena && !self.progress.cleared)
    }

    pub(crate) fn direct(&mut self, dt: f32, heroes: &[Hero], rng: &mut Rng, events: &mut Vec<Event>) {
        let place = self.destination.place;
        if place != Place::Arena {
            if self.progress.wave == 0 {
                self.progress.wave = 1;
                self.spawn(place.guards(), Vec3::Z * place.radius() * 0.55, 200.0, rng);
            }
            return;
        }
        let at_chest = |hero: &Hero| !hero.is_down() && flat(hero.position - CHEST_POSITION).length() < CHEST_REACH;
        if self.has_chest() && !self.progress.chest_open && heroes.iter().any(at_chest) {
            self.progress.chest_open = true;
            events.push(Event::ChestOpened);
        }
        if !self.enemies.is_empty() || self.progress.cleared {
            return;
        }
        let Some(wave) = SCRIPT.get(usize::from(self.progress.wave)) else {
            self.progress.cleared = true;
            return events.push(Event::Cleared);
        };
        self.calm += dt;
        if self.calm >= BREATHER {
            self.calm = 0.0;
            self.progress.wave += 1;
            self.spawn(wave, Vec3::Z * 100.0, 380.0, rng);
        }
    }

    fn spawn(&mut self, pack: &[(EnemyKind, u32)], centre: Vec3, spread: f32, rng: &mut Rng) {
        // The pack grows as a whole, by repeating its small members.
        let mut kinds: Vec<_> = pack.iter().flat_map(|&(kind, count)| (0..count).map(move |_| kind)).collect();
        let size = (kinds.len() as u32 * self.pack_percent + 50) / 100;
        let small: Vec<_> = kinds.iter().copied().filter(|kind| matches!(kind, Imp | Wisp)).collect();
        let extra = (size as usize).saturating_sub(kinds.len());
        kinds.extend(small.iter().rev().cycle().take(extra));

        let first = rng.f32() * TAU;
        for (index, &kind) in kinds.iter().enumerate() {
            let position = centre + forward(first + TAU * index as f32 / kinds.len() as f32) * spread;
            let mut enemy = Enemy::new(self.new_id(), kind, position, kind.life(self.destination.tier));
            enemy.alert = self.destination.place == Place::Arena;
            enemy.rest = rng.f32();
            self.enemies.push(enemy);
        }
    }
}
