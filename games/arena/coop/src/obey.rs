//! From orders to the world.

use arena_game::{Character, Destination, Driver, Effect, EffectKind, Hero, HeroMotion};
use coop_client::{Companion, GameEvent, Orders, Puppet, Role, Seat, ZoneOrders};
use glam::Vec3;

use crate::{Arena, Takings, convert, realm};

impl Arena {
    pub(crate) fn follow(&mut self, orders: &Orders) {
        self.follow_character(orders);
        self.collect_rewards(orders);
        self.pay_fees(orders);
        let profile = self.vault.profile();
        let on_run = self.world.stage.destination.place.is_run() && !self.is_in_realm();
        let (level, gear) = realm::strength(profile, orders.duel.as_ref().is_some_and(|duel| duel.is_even));
        let hero = &mut self.world.heroes[0];
        // A party's run is played with the gear that was sent with the yes. A realm goes by the character as it is.
        hero.change(profile.character, level, if on_run { hero.gear } else { gear });
        if orders.get_up {
            hero.revive();
        }
        if orders.spectates {
            self.haunt(orders)
        } else {
            self.take_seat(orders.seat)
        }
        self.follow_story(orders);
        if !self.is_in_realm() {
            self.town.obey(orders, &mut self.world, &mut self.vault);
        } else if orders.commands.iter().any(|command| crate::town::is_command(&command.word)) {
            self.news.push(GameEvent::Error("A realm has no town to edit.".into()));
        }
        self.pose_puppets(&orders.puppets, &orders.companions);
        if let Some(duel) = &orders.duel {
            realm::show_blows(&mut self.world, duel);
        }
        match orders.go_to.and_then(convert::destination) {
            // The stages make no more reports, so their claims are left for the next owner.
            Some(to) => self.set_out(to),
            None => self.follow_zones(&orders.zones),
        }
        self.follow_scene(orders);
        if let Some(point) = orders.recall {
            self.world.bring_to(point);
        }
        self.world.frozen =
            orders.hold || orders.scene.is_some() || orders.zones.first().is_some_and(|zone| zone.paused);
    }

    /// A spectator's hero has no seat and is never shown. Being down it can do nothing, and being where the watched
    /// player is it loads what they do.
    fn haunt(&mut self, orders: &Orders) {
        let hero = &mut self.world.heroes[0];
        let watched = orders.puppets.iter().find(|it| it.seat == orders.seat);
        hero.id = convert::GHOST;
        hero.motion = HeroMotion::Down;
        hero.target = None;
        if let Some(puppet) = watched {
            hero.position = puppet.avatar.pose.position;
        }
    }

    /// A hero who has not stirred moves to the new seat's spot, so that no two stand in one.
    fn take_seat(&mut self, seat: Seat) {
        let hero = &mut self.world.heroes[0];
        let here = self.world.stage.destination;
        let before = std::mem::replace(&mut hero.id, convert::hero_id(seat));
        if before == convert::GHOST {
            hero.motion = HeroMotion::Idle;
        }
        if hero.id != before && hero.position.distance(here.entrance(before).0) < 1.0 {
            hero.position = here.entrance(hero.id).0;
        }
    }

    /// The orders name the way in of whoever got there first. This player's own door comes before that.
    fn set_out(&mut self, to: Destination) {
        if to.place.is_run() && !self.world.stage.destination.place.is_run() {
            self.takings = Takings::default();
        }
        let own = self.door.take().filter(|door| door.place == to.place);
        self.world.travel(own.unwrap_or(to));
    }

    fn pose_puppets(&mut self, puppets: &[Puppet], companions: &[Companion]) {
        let place = self.world.stage.destination.place;
        let heroes = &mut self.world.heroes;
        heroes.retain(|hero| {
            hero.driver == Driver::Here || puppets.iter().any(|it| convert::hero_id(it.seat) == hero.id)
        });
        for Puppet { seat, avatar, .. } in puppets {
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
            for it in companions.iter().filter(|it| it.seat == *seat) {
                hero.gear = convert::kit(it.loadout).gear;
            }
            convert::pose_hero(hero, avatar, place.side_of(avatar.pose.position));
        }
    }

    fn follow_zones(&mut self, zones: &[ZoneOrders]) {
        for (stage, orders) in self.world.stages_mut().zip(zones) {
            self.loaded.entry(stage.load).or_default().follow(stage, orders);
        }
        // No travel is ordered for the second zone when its instance ends, and only a new load gets into the next.
        if zones.get(1).is_some_and(|zone| zone.role == Role::Idle && zone.instance.is_some()) {
            self.world.reload_beside();
        }
    }
}
