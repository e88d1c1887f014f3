//! Blows, spells and projectiles meeting their victims.

use glam::Vec3;

use crate::{
    Blow, Driver, Effect, EffectKind, Enemy, Event, HERO_RADIUS, Hero, HeroId, HeroMotion, Mark, Move, Orb, Place,
    Stage, Strike, ThingId, World, facing_of, flat, forward,
};

impl World {
    /// Releases each blow and spell whose moment has come, for posed heroes too.
    pub(crate) fn release_actions(&mut self) {
        for index in 0..self.heroes.len() {
            let hero = &mut self.heroes[index];
            let is_due = hero.released != hero.action && hero.motion.release().is_some_and(|at| hero.motion_time >= at);
            let volleys = hero.volleyed.replace(hero.volley.count).is_some_and(|last| last != hero.volley.count);
            if is_due {
                hero.released = hero.action;
            }
            let hero = hero.clone();
            if is_due {
                self.release(&hero);
            }
            if volleys && self.stage.destination.place == Place::Rift {
                self.cast(&hero, hero.volley.spell);
            }
        }
    }

    fn release(&mut self, hero: &Hero) {
        let from = hero.position;
        let melee = |kind| (Strike { kind, from, aim: from }, hero.damage_of(kind));
        let in_reach =
            |enemy: &Enemy| enemy.gap_to(from) < hero.reach_of(Move::Slash) && from.y < enemy.kind.height() + 80.0;
        let ahead = |enemy: &Enemy| flat(enemy.position - from).normalize_or_zero().dot(forward(hero.facing)) > 0.0;
        match hero.motion.spell() {
            Some(spell) => self.cast(hero, spell),
            None if hero.motion == HeroMotion::Finisher => {
                self.strike_all(hero.id, from, melee(Move::Finisher), in_reach)
            }
            None => self.strike_all(hero.id, from, melee(Move::Slash), |it| in_reach(it) && ahead(it)),
        }
    }

    /// A hero's blow meets an enemy of [`Self::stage`]. It counts only if the hero is driven here, and wounds only if
    /// the enemy is.
    pub fn strike(&mut self, hero: HeroId, enemy: ThingId, blow: Blow) {
        let from = self.hero(hero).map(|hero| hero.position).unwrap_or_default();
        let strike = Strike { kind: Move::Slash, from, aim: from };
        self.land(hero, Mark { place: self.stage.destination.place, id: enemy }, blow, strike);
    }

    pub(crate) fn land(&mut self, hero: HeroId, Mark { place, id: enemy }: Mark, blow: Blow, strike: Strike) {
        let driven = self.hero(hero).is_some_and(|hero| hero.driver == Driver::Here);
        let Some(stage) = self.stages_mut().find(|stage| driven && stage.destination.place == place) else {
            return;
        };
        let dealt = (stage.driver == Driver::Here).then(|| stage.wound(enemy, blow));
        // In the ring the defender may have guarded, so nothing is shown before the referee's word.
        if dealt.is_none() && place != Place::Ring {
            stage.show_damage(enemy, blow.damage, blow.heavy);
        }
        stage.events.push(Event::Struck { enemy, blow, strike, dealt });
    }
}

impl Stage {
    /// Tests every attack and orb against the heroes that are driven here.
    pub(crate) fn threaten(&mut self, heroes: &mut [Hero]) {
        let percent = self.round_percent();
        for hero in heroes.iter_mut().filter(|hero| hero.driver == Driver::Here) {
            let tier_percent = crate::tier::damage_percent(self.destination.tier, hero.level);
            let scaled = |damage: u32| damage * tier_percent * percent / 10_000;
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
