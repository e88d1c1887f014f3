//! From orders to the world.

use arena_game::{Character, Driver, Effect, EffectKind, Enemy, EnemyKind, Hero, Orb, Stage, ThingId};
use coop_client::{Orders, Puppet, Role, ZoneEvent, ZoneOrders};
use glam::Vec3;

use crate::{Arena, convert};

impl Arena {
    pub(crate) fn follow(&mut self, orders: &Orders) {
        for reward in &orders.rewards {
            self.vault.collect(reward, |profile| {
                if let Some((prize, tier)) = convert::prize(reward.bounty) {
                    profile.collect(prize, tier, reward.seed(), reward.quantity, reward.rarity);
                }
            });
        }
        let profile = self.vault.profile();
        let hero = &mut self.world.heroes[0];
        hero.change(profile.character, profile.level());
        if std::mem::replace(&mut hero.id, convert::hero_id(orders.seat)) != hero.id {
            hero.position = self.world.stage.destination.place.entrance(hero.id);
        }
        if orders.get_up {
            hero.revive();
        }
        self.world.frozen = orders.hold;
        self.pose_puppets(&orders.puppets);
        if let Some(zone) = orders.zones.first() {
            self.follow_zone(zone);
        }
        if let Some(to) = orders.travel.and_then(convert::destination) {
            // Nothing may appear on the next stage until the party has said who owns it.
            self.world.stage.driver = Driver::Outside;
            self.world.travel(to);
        }
    }

    fn pose_puppets(&mut self, puppets: &[Puppet]) {
        let heroes = &mut self.world.heroes;
        heroes.retain(|hero| {
            hero.driver == Driver::Here || puppets.iter().any(|it| convert::hero_id(it.seat) == hero.id)
        });
        for Puppet { seat, avatar } in puppets {
            let id = convert::hero_id(*seat);
            let known = heroes.iter().position(|hero| hero.id == id);
            heroes.extend(known.is_none().then(|| Hero::new(id, Driver::Outside, Character::default(), 1)));
            let index = known.unwrap_or(heroes.len() - 1);
            let hero = &mut heroes[index];
            if known.is_some() && avatar.hp.max == hero.max_hp && avatar.hp.now < hero.hp {
                hero.flash = 0.2;
                let hurt = EffectKind::Hurt(hero.hp - avatar.hp.now);
                self.world.stage.effects.push(Effect::new(hurt, hero.position + Vec3::Y * 120.0));
            }
            convert::pose_hero(hero, avatar);
        }
    }

    fn follow_zone(&mut self, orders: &ZoneOrders) {
        let stage = &mut self.world.stage;
        if let Some(instance) = orders.instance {
            let before = self.bound.replace((orders.load, instance));
            if before.is_some_and(|(load, old)| load == orders.load && old != instance) {
                *stage = Stage::new(stage.destination, Driver::Outside);
            }
        }
        self.scaling = orders.scaling;
        stage.pack_percent = orders.scaling.pack_size;
        stage.driver = Driver::Outside;
        match orders.role {
            Role::Idle => {}
            Role::Mirror => self.mirror(orders),
            Role::Owner { first_id } => {
                stage.driver = Driver::Here;
                stage.number_from(ThingId(first_id.0));
                for claim in &orders.claims {
                    self.world.wound(ThingId(claim.hit.enemy.0), convert::blow(claim.hit));
                    self.settled.push(ZoneEvent::Settled(claim.id));
                }
            }
        }
    }

    fn mirror(&mut self, orders: &ZoneOrders) {
        let stage = &mut self.world.stage;
        stage.progress = orders.checkpoint.and_then(convert::progress).unwrap_or(stage.progress);
        stage.enemies.retain(|enemy| orders.removals.iter().all(|id| id.0 != enemy.id.0));
        for told in &orders.enemies {
            let id = ThingId(told.id.0);
            if stage.enemy(id).is_none() {
                stage.enemies.extend(
                    convert::enemy_kind(told.kind).map(|kind| Enemy::new(id, kind, told.pose.position, told.hp.now)),
                );
            }
            let Some(enemy) = stage.enemy_mut(id) else {
                continue;
            };
            let lost = if enemy.max_hp == told.hp.max { enemy.hp.saturating_sub(told.hp.now) } else { 0 };
            convert::pose_enemy(enemy, told);
            let own: u32 = self.shown_hits.iter().filter(|(hit, _)| *hit == id).map(|(_, damage)| damage).sum();
            if lost > own {
                stage.show_damage(id, lost - own, false);
            }
        }
        stage.orbs.retain(|orb| orders.projectiles.iter().any(|told| told.id.0 == orb.id.0));
        for told in &orders.projectiles {
            match stage.orbs.iter_mut().find(|orb| orb.id.0 == told.id.0) {
                Some(orb) => orb.position = told.pose.position,
                None => stage.orbs.push(Orb::new(ThingId(told.id.0), told.pose.position, told.pose.facing)),
            }
        }
        for dead in &orders.deaths {
            let id = ThingId(dead.id.0);
            if self.world.stage.enemy(id).is_none() {
                let kind = convert::enemy_kind(dead.kind).unwrap_or(EnemyKind::Imp);
                self.world.stage.enemies.push(Enemy::new(id, kind, dead.pose.position, 1));
            }
            self.world.kill(id);
        }
    }
}
