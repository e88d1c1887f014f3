//! The Survival Rift: its rounds, and the skills that cast themselves there.

use fastrand::Rng;
use glam::Vec3;

use crate::EnemyKind::{self, Brute, Imp, Warden, Wisp};
use crate::field::Field;
use crate::{Event, Hero, Place, Spell, Stage, Volley, flat};

const SCRIPT: [&[(EnemyKind, u32)]; 6] = [
    &[(Imp, 5)],
    &[(Imp, 6), (Wisp, 1)],
    &[(Imp, 6), (Wisp, 2), (Brute, 1)],
    &[(Imp, 8), (Wisp, 3), (Brute, 1)],
    &[(Imp, 9), (Wisp, 3), (Brute, 2)],
    &[(Warden, 1), (Imp, 6), (Wisp, 2)],
];
/// Each brings one more skill, in the order of [`Spell::ALL`]. The last has the boss.
pub const ROUNDS: u8 = SCRIPT.len() as u8;
/// Between rounds. Those who are down get up in it.
const BREATHER: f32 = 2.0;
const CAST_RANGE: f32 = 850.0;
/// Long enough for a puppet to be seen casting each.
const CAST_PAUSE: f32 = 0.25;

impl Stage {
    pub(crate) fn direct_rounds(&mut self, dt: f32, rng: &mut Rng) {
        if !self.enemies.is_empty() || self.progress.cleared {
            return;
        }
        let Some(round) = SCRIPT.get(usize::from(self.progress.wave)) else {
            self.progress.chest_open = true;
            self.progress.cleared = true;
            return self.events.extend([Event::ChestOpened, Event::Cleared]);
        };
        if self.has_rested(dt, BREATHER) {
            self.spawn_wave(round, Vec3::ZERO, Place::Rift.radius() - 200.0, rng);
        }
    }
}

impl Hero {
    /// It costs no MP, and does not stop the hero.
    pub(crate) fn cast_unbidden(&mut self, dt: f32, field: Field) {
        self.volley_pause -= dt;
        let gaps = field.enemies().map(|(_, enemy)| (enemy.gap_to(self.position), enemy.position));
        let Some((gap, foe)) = gaps.min_by(|a, b| a.0.total_cmp(&b.0)).filter(|_| self.volley_pause <= 0.0) else {
            return;
        };
        let is_due = |&&spell: &&Spell| {
            let has_use = match spell {
                Spell::Heal => self.hp < self.max_hp * 2 / 3,
                Spell::Frost => gap < CAST_RANGE / 2.0,
                _ => gap < CAST_RANGE,
            };
            has_use && self.cooldowns[spell as usize] <= 0.0
        };
        if let Some(&spell) = field.stage.skills().iter().rfind(is_due) {
            self.aim = flat(foe);
            self.volley_pause = CAST_PAUSE;
            self.cooldowns[spell as usize] = spell.cooldown();
            self.volley = Volley { count: (self.volley.count + 1) % Volley::COUNTS, spell };
        }
    }
}
