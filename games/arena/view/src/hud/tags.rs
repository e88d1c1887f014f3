//! Marks that follow a fight: enemies' health, the lock-on mark and damage numbers.

use arena_game::{Effect, EffectKind, Find};
use eframe::egui::{Align2, Pos2, Rect, Stroke, Vec2, vec2};
use glam::Vec3;

use super::Overlay;
use crate::theme::{self, BLUE, GOLD, INK, PAPER, RED, capitalised};

impl Overlay<'_> {
    pub(super) fn tags(&self) {
        let place = |point: Vec3, height: f32| self.project(point + Vec3::Y * height);
        let world = self.world;
        let me = &world.heroes[0];
        let enemies = world.stages().flat_map(|stage| &stage.enemies);
        for enemy in enemies.filter(|enemy| !enemy.kind.is_boss() && enemy.hp < enemy.max_hp) {
            if let Some(at) = place(enemy.position, enemy.kind.height() + 35.0) {
                self.bar(
                    Rect::from_center_size(at, vec2(enemy.kind.radius() * 1.1, 5.0)),
                    enemy.hp as f32 / enemy.max_hp as f32,
                    RED,
                );
            }
        }
        if let Some(at) = me
            .target
            .and_then(|mark| self.world.enemy(mark))
            .and_then(|enemy| place(enemy.position, enemy.kind.height() * 0.55))
        {
            self.lock_mark(at);
        }
        let effects = world.stages().flat_map(|stage| &stage.effects);
        for (effect, at) in effects.filter_map(|effect| Some((effect, place(effect.position, 0.0)?))) {
            self.number(effect, at);
        }
    }

    fn lock_mark(&self, at: Pos2) {
        for stroke in [Stroke::new(5.0, INK), Stroke::new(2.5, GOLD)] {
            self.painter.circle_stroke(at, 15.0, stroke);
            for quarter in 0..4_u8 {
                let out = Vec2::angled(self.world.time * 1.5 + f32::from(quarter) * std::f32::consts::FRAC_PI_2);
                self.painter.line_segment([at + out * 10.0, at + out * 23.0], stroke);
            }
        }
    }

    fn number(&self, effect: &Effect, at: Pos2) {
        let (text, size, colour) = match effect.kind {
            EffectKind::Damage { amount, heavy: true } => (amount.to_string(), 32.0, GOLD),
            EffectKind::Damage { amount, heavy: false } => (amount.to_string(), 24.0, PAPER),
            EffectKind::Hurt(amount) => (format!("−{amount}"), 24.0, RED),
            EffectKind::Healed(amount) => (format!("+{amount}"), 24.0, self.good()),
            EffectKind::Blocked => ("Blocked".into(), 18.0, BLUE),
            EffectKind::Found(Find::Shard) => ("Shard".into(), 20.0, BLUE),
            EffectKind::Found(Find::Item(item)) => {
                (capitalised(&item.to_string()), 20.0, theme::of_rarity(item.rarity))
            }
            _ => return,
        };
        // Each drifts its own way, so that a combo's numbers do not pile up.
        let life = effect.age / Effect::LIFETIME;
        let side = (effect.position.x * 7.3 + effect.position.z * 3.1 + size).sin();
        let drift = vec2(side * 55.0, -75.0) * life.sqrt();
        self.text(at + drift, Align2::CENTER_CENTER, &text, size, colour.gamma_multiply((3.0 - 3.0 * life).min(1.0)));
    }
}
