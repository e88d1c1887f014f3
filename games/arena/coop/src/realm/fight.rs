//! One zone of a run on the server: the same world as a player's, in which every hero is a puppet.

use std::time::Duration;

use arena_game::{Character, Destination, Driver, Hero, Referee, ThingId, World};
use coop_client::{GameEvent, Hit, Puppet, Report, Seat, Vec3, ZoneOrders};
use coop_realm::{Foul, ServerZone};

use crate::convert;
use crate::loaded::Loaded;

pub(super) struct ServerFight {
    world: World,
    loaded: Loaded,
    referee: Referee,
}

impl ServerFight {
    pub(super) fn new(place: Destination, seed: u64) -> Self {
        Self { world: World::empty(place, seed), loaded: Loaded::default(), referee: Referee::default() }
    }
}

impl ServerZone for ServerFight {
    fn admit(&mut self, seat: Seat) -> Vec3 {
        let (position, _) = self.world.stage.destination.entrance(convert::hero_id(seat));
        self.referee.admit(convert::hero_id(seat), position);
        position
    }

    fn equip(&mut self, seat: Seat, profile: &str) {
        self.referee.equip(convert::hero_id(seat), &super::read(profile).unwrap_or_default());
    }

    fn way(&self, from: Vec3, to: Vec3) -> f32 {
        self.world.stage.way(from, to)
    }

    fn judge(&mut self, now: Duration, seat: Seat, hit: Hit) -> Result<(), Foul> {
        let claim = (ThingId(hit.enemy.0), convert::blow(hit), convert::strike(hit).ok_or(Foul::NoSuchAttack)?);
        self.referee.judge(now.as_secs_f64(), &self.world.stage, convert::hero_id(seat), claim).map_err(super::foul)
    }

    fn play(&mut self, now: Duration, dt: Duration, bodies: &[Puppet], orders: &ZoneOrders, report: &mut Report) {
        let world = &mut self.world;
        world.heroes.clear();
        world.heroes.extend(bodies.iter().map(standing));
        self.loaded.follow(&mut world.stage, orders);
        world.step(dt.as_secs_f32());
        self.referee.watch(now.as_secs_f64(), world);
        self.loaded.report(&mut world.stage, report);
        if world.leads_onward() {
            report.events.push(GameEvent::Onward);
        }
    }
}

/// Enemies need only know where a hero is, and whether they are down.
fn standing(Puppet { seat, avatar, .. }: &Puppet) -> Hero {
    let mut hero = Hero::new(convert::hero_id(*seat), Driver::Outside, Character::default(), 1);
    hero.position = avatar.pose.position;
    if avatar.flags.down {
        hero.hurt(hero.hp);
    }
    hero
}
