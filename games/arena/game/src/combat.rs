//! Blows, spells and projectiles meeting their victims.

use glam::Vec3;

use crate::geometry::turn;
use crate::projectile::FLIGHT_HEIGHT;
use crate::{
    Blow, Bolt, Driver, Effect, EffectKind, Enemy, Event, HERO_RADIUS, Hero, HeroId, HeroMotion, Mark, Orb, Stage,
    ThingId, World, facing_of, flat, forward,
};

const REACH: f32 = 150.0;
const THUNDER_RADIUS: f32 = 300.0;
const HEAL_RADIUS: f32 = 450.0;

impl World {
    /// Releases each blow and spell whose moment has come, for posed heroes too.
    pub(crate) fn release_actions(&mut self) {
        for index in 0..self.heroes.len() {
            let hero = &mut self.heroes[index];
            if hero.released != hero.action && hero.motion.release().is_some_and(|at| hero.motion_time >= at) {
                hero.released = hero.action;
                let hero = hero.clone();
                self.release(&hero);
            }
        }
    }

    fn release(&mut self, hero: &Hero) {
        let stats = hero.character.stats();
        let in_reach =
            |enemy: &Enemy| enemy.gap_to(hero.position) < REACH && hero.position.y < enemy.kind.height() + 80.0;
        match hero.motion {
            HeroMotion::Slash1 | HeroMotion::Slash2 => {
                let ahead = |enemy: &Enemy| {
                    flat(enemy.position - hero.position).normalize_or_zero().dot(forward(hero.facing)) > 0.0
                };
                self.strike_all(hero, hero.damage(12.0, stats.melee), false, |enemy| in_reach(enemy) && ahead(enemy));
            }
            HeroMotion::Finisher => self.strike_all(hero, hero.damage(22.0, stats.melee), true, in_reach),
            HeroMotion::CastFire => self.stage.bolts.push(Bolt {
                position: (hero.position + forward(hero.facing) * 50.0).with_y(FLIGHT_HEIGHT),
                facing: hero.facing,
                caster: hero.id,
                target: hero.target,
                damage: hero.damage(20.0, stats.magic),
                age: 0.0,
            }),
            HeroMotion::CastThunder => {
                self.stage.effects.push(Effect::new(EffectKind::Thunder { radius: THUNDER_RADIUS }, hero.aim));
                self.strike_all(hero, hero.damage(26.0, stats.magic), true, |enemy| {
                    enemy.gap_to(hero.aim) < THUNDER_RADIUS
                });
            }
            HeroMotion::CastHeal => self.heal_around(hero.position),
            _ => {}
        }
    }

    fn heal_around(&mut self, centre: Vec3) {
        self.stage.effects.push(Effect::new(EffectKind::HealingWave { radius: HEAL_RADIUS }, flat(centre)));
        for hero in self.heroes.iter_mut().filter(|hero| hero.driver == Driver::Here && !hero.is_down()) {
            let gain = (hero.max_hp * 2 / 5).min(hero.max_hp - hero.hp);
            if gain > 0 && hero.position.distance(centre) < HEAL_RADIUS {
                hero.hp += gain;
                self.stage.effects.push(Effect::new(EffectKind::Healed(gain), hero.position + Vec3::Y * 150.0));
            }
        }
    }

    fn strike_all(&mut self, hero: &Hero, damage: u32, heavy: bool, hits: impl Fn(&Enemy) -> bool) {
        let victims = self.field().enemies().filter(|(_, enemy)| hits(enemy));
        for (mark, position) in victims.map(|(mark, enemy)| (mark, enemy.position)).collect::<Vec<_>>() {
            self.land(hero.id, mark, Blow { damage, direction: facing_of(position - hero.position), heavy });
        }
    }

    /// A hero's blow meets an enemy of [`Self::stage`]. It counts only if the hero is driven here, and wounds only if
    /// the enemy is.
    pub fn strike(&mut self, hero: HeroId, enemy: ThingId, blow: Blow) {
        self.land(hero, Mark { place: self.stage.destination.place, id: enemy }, blow);
    }

    fn land(&mut self, hero: HeroId, Mark { place, id: enemy }: Mark, blow: Blow) {
        let driven = self.hero(hero).is_some_and(|hero| hero.driver == Driver::Here);
        let Some(stage) = self.stages_mut().find(|stage| driven && stage.destination.place == place) else {
            return;
        };
        let dealt = (stage.driver == Driver::Here).then(|| stage.wound(enemy, blow));
        if dealt.is_none() {
            stage.show_damage(enemy, blow.damage, blow.heavy);
        }
        stage.events.push(Event::Struck { enemy, blow, dealt });
    }

    pub(crate) fn fly_bolts(&mut self, dt: f32) {
        let mut bolts = std::mem::take(&mut self.stage.bolts);
        bolts.retain_mut(|bolt| {
            if let Some(enemy) = bolt.target.and_then(|mark| self.enemy(mark)) {
                bolt.facing = turn(bolt.facing, enemy.position - bolt.position, 6.0 * dt);
            }
            bolt.position += forward(bolt.facing) * Bolt::SPEED * dt;
            bolt.age += dt;
            let victim = self.field().enemies().find(|(_, enemy)| enemy.gap_to(bolt.position) < Bolt::RADIUS);
            let Some(victim) = victim.map(|(mark, _)| mark) else {
                return bolt.age < Bolt::LIFETIME;
            };
            self.stage.effects.push(Effect::new(EffectKind::Burst, bolt.position));
            self.land(bolt.caster, victim, Blow { damage: bolt.damage, direction: bolt.facing, heavy: false });
            false
        });
        self.stage.bolts = bolts;
    }
}

impl Stage {
    /// Tests every attack and orb against the heroes that are driven here.
    pub(crate) fn threaten(&mut self, heroes: &mut [Hero]) {
        let scaled = |damage: u32| damage * (7 + u32::from(self.destination.tier)) / 8;
        for hero in heroes.iter_mut().filter(|hero| hero.driver == Driver::Here) {
            let slot = usize::from(hero.id.0) % 4;
            for enemy in self.enemies.iter_mut().filter(|enemy| enemy.reached[slot] != Some(enemy.swing)) {
                if let Some(attack) = enemy.strikes(hero.position) {
                    enemy.reached[slot] = Some(enemy.swing);
                    self.effects.extend(hero.suffer(scaled(attack.damage), attack.light, enemy.position));
                }
            }
            for orb in self.orbs.iter_mut().filter(|orb| !orb.reached[slot]) {
                if hero.position.y < orb.position.y
                    && flat(orb.position - hero.position).length() < Orb::RADIUS + HERO_RADIUS
                {
                    orb.reached[slot] = true;
                    self.effects.extend(hero.suffer(scaled(Orb::DAMAGE), true, orb.position));
                }
            }
        }
    }
}

impl Hero {
    fn suffer(&mut self, damage: u32, light: bool, from: Vec3) -> Option<Effect> {
        if self.is_down() || self.invulnerable > 0.0 {
            return None;
        }
        let chest = self.position + Vec3::Y * 120.0;
        let damage = match (self.motion == HeroMotion::Guard, light) {
            (true, true) => {
                self.facing = facing_of(from - self.position);
                return Some(Effect::new(EffectKind::Blocked, chest));
            }
            (true, false) => damage / 2,
            (false, _) => damage,
        };
        self.velocity = flat(self.position - from).normalize_or_zero() * if light { 300.0 } else { 650.0 };
        self.hurt(damage);
        Some(Effect::new(EffectKind::Hurt(damage), chest))
    }
}
