//! Who is in the world: the player's own hero in its seat, and a puppet for each of the others.

use arena_game::{Character, Driver, Effect, EffectKind, Hero, HeroMotion, World};
use coop_client::{Companion, Orders, Puppet, Seat};
use glam::Vec3;

use crate::convert;

/// A spectator's hero has no seat and is never shown. Being down it can do nothing, and being where the watched
/// player is it loads what they do.
pub(crate) fn haunt(world: &mut World, orders: &Orders) {
    let hero = &mut world.heroes[0];
    let watched = orders.puppets.iter().find(|it| it.seat == orders.seat);
    hero.id = convert::GHOST;
    hero.motion = HeroMotion::Down;
    hero.target = None;
    if let Some(puppet) = watched {
        hero.position = puppet.avatar.pose.position;
    }
}

/// A hero who has not stirred moves to the new seat's spot, so that no two stand in one.
pub(crate) fn take_seat(world: &mut World, seat: Seat) {
    let hero = &mut world.heroes[0];
    let here = world.stage.destination;
    let before = std::mem::replace(&mut hero.id, convert::hero_id(seat));
    if before == convert::GHOST {
        hero.motion = HeroMotion::Idle;
    }
    if hero.id != before && hero.position.distance(here.entrance(before).0) < 1.0 {
        hero.position = here.entrance(hero.id).0;
    }
}

pub(crate) fn pose_puppets(world: &mut World, puppets: &[Puppet], companions: &[Companion]) {
    let place = world.stage.destination.place;
    let heroes = &mut world.heroes;
    heroes.retain(|hero| hero.driver == Driver::Here || puppets.iter().any(|it| convert::hero_id(it.seat) == hero.id));
    for Puppet { seat, avatar, .. } in puppets {
        let id = convert::hero_id(*seat);
        let known = heroes.iter().position(|hero| hero.id == id);
        heroes.extend(known.is_none().then(|| Hero::new(id, Driver::Outside, Character::default(), 1)));
        let index = known.unwrap_or(heroes.len() - 1);
        let hero = &mut heroes[index];
        if known.is_some() && avatar.hp.max == hero.max_hp && avatar.hp.now < hero.hp {
            hero.flash = 0.2;
            let hurt = EffectKind::Hurt(hero.hp - avatar.hp.now);
            world.stage.effects.push(Effect::new(hurt, hero.position + Vec3::Y * 120.0));
        }
        for it in companions.iter().filter(|it| it.seat == *seat) {
            hero.gear = convert::kit(it.loadout).gear;
        }
        convert::pose_hero(hero, avatar, place.side_of(avatar.pose.position));
    }
}
