//! Two heroes in the ring, and how each one's game lets them hit the other.

mod referee;

pub use referee::{DuelReferee, Ruling, Stance};

use crate::{Blow, Driver, Enemy, EnemyKind, EnemyMotion, Hero, HeroId, Place, Spell, ThingId, World, flat, forward};

/// In an even duel both have this level, and no gear.
pub const DUEL_LEVEL: u32 = 10;
/// In MP. Free dodges, one after another, would never be hit.
pub(crate) const DODGE_COST: f32 = 12.0;
/// Nobody heals in the ring.
pub(crate) const SKILLS: [Spell; 2] = [Spell::Fire, Spell::Thunder];
/// It has a hero's girth.
const STAND_IN: EnemyKind = EnemyKind::Imp;

impl World {
    /// In the ring each posed hero has an unseen enemy in their place, so that blows, aim and lock-on work as anywhere.
    pub(crate) fn place_stand_ins(&mut self) {
        if self.stage.destination.place != Place::Ring {
            return;
        }
        let stand_in = |hero: &Hero| {
            let enemy = Enemy::new(stand_in_of(hero.id), STAND_IN, flat(hero.position), 1);
            Enemy { motion: EnemyMotion::Idle, target: Some(hero.id), ..enemy }
        };
        self.stage.enemies.clear();
        self.stage
            .enemies
            .extend(self.heroes.iter().filter(|it| it.driver == Driver::Outside && !it.is_down()).map(stand_in));
    }

    /// In the ring: the other duelist, as an enemy, whoever drives them.
    pub(crate) fn rival_of(&self, duelist: HeroId) -> Option<Enemy> {
        let rival = self.hero(HeroId(duelist.0 ^ 1)).filter(|rival| !rival.is_down())?;
        Some(Enemy::new(stand_in_of(rival.id), STAND_IN, rival.position, 1))
    }
}

fn stand_in_of(hero: HeroId) -> ThingId {
    ThingId(u32::from(hero.0) + 1)
}

impl Hero {
    /// A blow landed `ago` seconds before the referee's word came. The flinch ends as if that had come at once.
    pub fn reel(&mut self, blow: Blow, ago: f32) {
        self.velocity = forward(blow.direction) * if blow.heavy { 650.0 } else { 300.0 };
        self.hurt(blow.damage);
        if !self.is_down() {
            self.motion_time = ago;
        }
    }
}
