//! One round of a duel: on the server, and in a player's game.

use std::time::Duration;

use arena_game::{
    Character, DUEL_LEVEL, Destination, Driver, DuelReferee, Effect, EffectKind, Gear, Hero, HeroId, Place, Profile,
    Ruling, Stage, Stance, World,
};
use coop_client::{Avatar, DuelOrders, Seat, Vec3};
use coop_realm::{Exchange, Footing, Foul, RoundRules};

use crate::convert;

pub(super) struct ServerRound {
    referee: DuelReferee,
    ring: Stage,
}

impl ServerRound {
    pub(super) fn new(profiles: [Profile; 2], footing: Footing) -> Self {
        let heroes = profiles.map(|profile| {
            let (level, gear) = strength(&profile, footing == Footing::Even);
            let mut hero = Hero::new(HeroId(0), Driver::Outside, profile.character, level);
            hero.change(profile.character, level, gear);
            hero
        });
        Self { referee: DuelReferee::new(heroes), ring: Stage::new(Place::Ring.into(), Driver::Outside) }
    }
}

impl RoundRules for ServerRound {
    fn corner(&self, seat: Seat) -> Vec3 {
        Destination::from(Place::Ring).entrance(convert::hero_id(seat)).0
    }

    fn full_health(&self, seat: Seat) -> u32 {
        self.referee.hero(convert::hero_id(seat)).max_hp
    }

    fn way(&self, from: Vec3, to: Vec3) -> f32 {
        self.ring.way(from, to)
    }

    fn see(&mut self, seat: Seat, at: Duration, body: Avatar) {
        self.referee.see(convert::hero_id(seat), stance(at, &body));
    }

    fn judge(&mut self, exchange: Exchange) -> Result<Option<u32>, Foul> {
        let strike = convert::strike(exchange.hit).ok_or(Foul::NoSuchAttack)?;
        let swing = stance(exchange.struck, &exchange.attackers_body);
        let defence = stance(exchange.landed, &exchange.defenders_body);
        let ruling = self.referee.judge(convert::hero_id(exchange.attacker), strike, swing, exchange.seen_at, defence);
        Ok(match ruling.map_err(super::foul)? {
            Ruling::Missed => None,
            Ruling::Blocked => Some(0),
            Ruling::Wounded(damage) => Some(damage),
        })
    }
}

/// The level and the gear that a character plays with.
pub(crate) fn strength(profile: &Profile, is_even_duel: bool) -> (u32, Gear) {
    if is_even_duel { (DUEL_LEVEL, Gear::default()) } else { (profile.level(), profile.gear()) }
}

/// A posed hero's wounds show by themselves, as their health falls.
pub(crate) fn show_blows(world: &mut World, duel: &DuelOrders) {
    for blow in &duel.blows {
        let Some(hero) = world.heroes.iter_mut().find(|hero| hero.id == convert::hero_id(blow.victim)) else {
            continue;
        };
        let chest = hero.position + Vec3::Y * 120.0;
        if blow.hit.damage == 0 {
            world.stage.effects.push(Effect::new(EffectKind::Blocked, chest));
        } else if hero.driver == Driver::Here {
            hero.reel(convert::blow(blow.hit), blow.ago.as_secs_f32());
            world.stage.effects.push(Effect::new(EffectKind::Hurt(blow.hit.damage), chest));
        }
    }
}

fn stance(at: Duration, body: &Avatar) -> Stance {
    let mut hero = Hero::new(HeroId(0), Driver::Outside, Character::default(), 1);
    convert::pose_hero(&mut hero, body, Place::Ring);
    Stance { at: at.as_secs_f64(), position: hero.position, motion: hero.motion, motion_time: hero.motion_time }
}
