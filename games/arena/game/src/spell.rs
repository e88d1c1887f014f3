//! The six skills, and what each does when it leaves its caster.

use glam::Vec3;
use strum::{EnumCount, IntoStaticStr, VariantArray};

use crate::geometry::turn;
use crate::projectile::FLIGHT_HEIGHT;
use crate::strike::LANCE_RADIUS;
use crate::{
    Blow, Bolt, Button, Driver, Effect, EffectKind, Enemy, Hero, HeroMotion, Mark, Meteor, Move, Place, Shape, Strike,
    World, facing_of, flat, forward,
};

/// Radians to either side.
pub const FROST_SPREAD: f32 = 0.65;

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, EnumCount, VariantArray, IntoStaticStr)]
#[strum(serialize_all = "snake_case")]
pub enum Spell {
    Fire,
    Thunder,
    Heal,
    /// A fan that throws enemies back.
    Frost,
    /// Pierces all on a line.
    Lance,
    /// Falls a moment later.
    Meteor,
}

impl Spell {
    /// In the order of their discriminants.
    pub const ALL: [Self; Self::COUNT] = *Self::VARIANTS.as_array().unwrap();

    pub fn name(self) -> &'static str {
        self.into()
    }

    pub fn cost(self) -> f32 {
        [14.0, 32.0, 40.0, 18.0, 22.0, 45.0][self as usize]
    }

    pub fn cooldown(self) -> f32 {
        [1.2, 5.0, 8.0, 3.0, 4.0, 10.0][self as usize]
    }

    pub fn button(self) -> Button {
        [Button::Fire, Button::Thunder, Button::Heal, Button::Frost, Button::Lance, Button::Meteor][self as usize]
    }

    pub fn motion(self) -> HeroMotion {
        use HeroMotion::*;
        [CastFire, CastThunder, CastHeal, CastFrost, CastLance, CastMeteor][self as usize]
    }
}

impl World {
    /// For posed heroes too, whose spells are seen and wound nobody.
    pub(crate) fn cast(&mut self, hero: &Hero, spell: Spell) {
        let kind = Move::Spell(spell);
        let damage = hero.damage_of(kind);
        let reach = hero.reach_of(kind);
        let from = flat(hero.position);
        let aim = hero.aim;
        let strike = Strike { kind, from, aim };
        let facing = turn(hero.facing, aim - from, f32::MAX);
        let show = |world: &mut Self, kind, at| world.stage.effects.push(Effect::new(kind, at));
        match spell {
            Spell::Fire => self.stage.bolts.push(Bolt {
                position: (from + forward(facing) * 50.0).with_y(FLIGHT_HEIGHT),
                facing,
                caster: hero.id,
                strike,
                target: hero.target,
                damage,
                age: 0.0,
                lifetime: Bolt::LIFETIME * hero.gem(spell),
            }),
            Spell::Thunder => {
                show(self, EffectKind::Thunder { radius: reach }, aim);
                self.strike_all(hero.id, from, (strike, damage), |enemy| enemy.gap_to(aim) < reach);
            }
            Spell::Heal => self.heal_around(hero.position, reach, hero.gem(spell)),
            Spell::Frost => {
                show(self, EffectKind::Frost { facing, reach }, from);
                let in_fan = |enemy: &Enemy| {
                    let ahead = flat(enemy.position - from).normalize_or(forward(facing)).dot(forward(facing));
                    enemy.gap_to(from) < reach && ahead > FROST_SPREAD.cos()
                };
                self.strike_all(hero.id, from, (strike, damage), in_fan);
            }
            Spell::Lance => {
                let to = self.stage.clip(from, from + forward(facing) * reach);
                show(self, EffectKind::Lance { to }, from);
                let lane = |enemy: &Enemy| Shape::Lane { from, to, radius: LANCE_RADIUS + enemy.kind.radius() };
                self.strike_all(hero.id, from, (Strike { aim: to, ..strike }, damage), |enemy| {
                    lane(enemy).escape(enemy.position).is_some()
                });
            }
            Spell::Meteor => self.stage.meteors.push(Meteor {
                position: aim,
                radius: reach,
                age: 0.0,
                caster: hero.id,
                strike,
                damage,
            }),
        }
    }

    fn heal_around(&mut self, centre: Vec3, radius: f32, gem: f32) {
        self.stage.effects.push(Effect::new(EffectKind::HealingWave { radius }, flat(centre)));
        for hero in self.heroes.iter_mut().filter(|hero| hero.driver == Driver::Here && !hero.is_down()) {
            let gain = (((hero.max_hp * 2 / 5) as f32 * gem) as u32).min(hero.max_hp - hero.hp);
            if gain > 0 && hero.position.distance(centre) < radius {
                hero.hp += gain;
                self.stage.effects.push(Effect::new(EffectKind::Healed(gain), hero.position + Vec3::Y * 150.0));
            }
        }
    }

    pub(crate) fn fly_bolts(&mut self, dt: f32) {
        let mut bolts = std::mem::take(&mut self.stage.bolts);
        bolts.retain_mut(|bolt| {
            let before = bolt.position;
            let is_in_the_ring = self.stage.destination.place == Place::Ring;
            let rival = self.rival_of(bolt.caster).filter(|_| is_in_the_ring);
            if let Some(enemy) = bolt.target.and_then(|mark| rival.as_ref().or(self.enemy(mark))) {
                bolt.facing = turn(bolt.facing, enemy.position - bolt.position, 6.0 * dt);
            }
            bolt.position += forward(bolt.facing) * Bolt::SPEED * dt;
            bolt.age += dt;
            let rival = rival.iter().map(|rival| (Mark { place: Place::Ring, id: rival.id }, rival));
            let targets = self.field().enemies().filter(|_| !is_in_the_ring).chain(rival);
            let victim =
                targets.into_iter().find(|(_, it)| it.gap_to(bolt.position) < Bolt::RADIUS).map(|(mark, _)| mark);
            if victim.is_none() && self.stage.sees(before, bolt.position) {
                return bolt.age < bolt.lifetime;
            }
            self.stage.effects.push(Effect::new(EffectKind::Burst, bolt.position));
            let blow = Blow { damage: bolt.damage, direction: bolt.facing, heavy: false };
            if let Some(victim) = victim {
                self.land(bolt.caster, victim, blow, bolt.strike);
            }
            false
        });
        self.stage.bolts = bolts;
    }

    pub(crate) fn drop_meteors(&mut self, dt: f32) {
        for meteor in &mut self.stage.meteors {
            meteor.age += dt;
        }
        while let Some(index) = self.stage.meteors.iter().position(|meteor| meteor.age >= Meteor::FALL) {
            let Meteor { position, radius, caster, strike, damage, .. } = self.stage.meteors.swap_remove(index);
            self.stage.effects.push(Effect::new(EffectKind::Impact { radius }, position));
            self.strike_all(caster, position, (strike, damage), |enemy| enemy.gap_to(position) < radius);
        }
    }

    /// Strikes every enemy that `hits` picks and that no rock hides, away from `from`.
    pub(crate) fn strike_all(
        &mut self,
        hero: crate::HeroId,
        from: Vec3,
        (strike, damage): (Strike, u32),
        hits: impl Fn(&Enemy) -> bool,
    ) {
        let victims = self.field().enemies().filter(|(_, enemy)| hits(enemy) && self.stage.sees(from, enemy.position));
        for (mark, position) in victims.map(|(mark, enemy)| (mark, enemy.position)).collect::<Vec<_>>() {
            let blow = Blow { damage, direction: facing_of(position - from), heavy: strike.kind.is_heavy() };
            self.land(hero, mark, blow, strike);
        }
    }
}
