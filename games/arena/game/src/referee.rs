//! Whether a hero who is played elsewhere could have done what they say.
//!
//! A player sees enemies a moment late, and their claim can be held up on its way. So the referee looks back: a hit is fair
//! if hero and enemy were each at the right spot at some time in the last seconds.

use std::collections::{BTreeMap, VecDeque};

use glam::Vec3;

use crate::strike::{LANCE_RADIUS, LONGEST_AIM};
use crate::ways::Ways;
use crate::{
    Blow, Bolt, Boon, Driver, EnemyKind, Hero, HeroId, ItemKind, Meteor, Move, Place, Profile, Shape, Spell, Stage,
    Strike, ThingId, World, flat,
};

/// In seconds. Attacks that arrive together may also be this far ahead of their pace.
const LOOK_BACK: f64 = 3.0;
/// The longest that a spell flies, with the best gem.
const LONGEST_FLIGHT: f64 = 2.1;
/// How far a hero may have got beyond the last position that has arrived.
const HERO_LEEWAY: f32 = 400.0;
/// How far from any tick's position a player may have seen an enemy.
const ENEMY_LEEWAY: f32 = 120.0;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Foul {
    NoSuchAttack,
    TooStrong,
    TooFast,
    OutOfReach,
}

struct Moment {
    at: f64,
    heroes: Vec<(HeroId, Vec3)>,
    enemies: Vec<(ThingId, EnemyKind, Vec3)>,
}

/// An attack, and whom it has hit. It may hit more.
struct Cast {
    strike: Strike,
    first_hit: f64,
    victims: Vec<ThingId>,
}

struct Contestant {
    /// Only for its character, level and gear, and where it last was.
    hero: Hero,
    /// Until when its attacks so far have kept it busy.
    busy_until: f64,
    /// Likewise, until when each spell is cooling.
    cooling_until: [f64; Spell::ALL.len()],
    last_casts: BTreeMap<Move, Cast>,
}

#[derive(Default)]
pub struct Referee {
    contestants: BTreeMap<HeroId, Contestant>,
    moments: VecDeque<Moment>,
}

impl Referee {
    /// One who has been here before still has their cooldowns.
    pub fn admit(&mut self, id: HeroId, position: Vec3) {
        if let Some(contestant) = self.contestants.get_mut(&id) {
            contestant.hero.position = position;
            return;
        }
        let hero = Hero { position, ..Hero::new(id, Driver::Outside, Default::default(), 1) };
        let cooling_until = Default::default();
        self.contestants.insert(id, Contestant { hero, busy_until: 0.0, cooling_until, last_casts: BTreeMap::new() });
    }

    pub fn equip(&mut self, id: HeroId, profile: &Profile) {
        if let Some(contestant) = self.contestants.get_mut(&id) {
            contestant.hero.change(profile.character, profile.level(), profile.gear());
        }
    }

    /// Call it after each step. `now` is in seconds, on any steady clock.
    pub fn watch(&mut self, now: f64, world: &World) {
        for hero in &world.heroes {
            if let Some(contestant) = self.contestants.get_mut(&hero.id) {
                contestant.hero.position = hero.position;
            }
        }
        while self.moments.pop_front_if(|moment| now - moment.at > LOOK_BACK + LONGEST_FLIGHT).is_some() {}
        self.moments.push_back(Moment {
            at: now,
            heroes: self.contestants.iter().map(|(&id, contestant)| (id, contestant.hero.position)).collect(),
            enemies: world.stage.enemies.iter().map(|enemy| (enemy.id, enemy.kind, enemy.position)).collect(),
        });
    }

    pub fn judge(
        &mut self,
        now: f64,
        stage: &Stage,
        id: HeroId,
        (enemy, blow, strike): (ThingId, Blow, Strike),
    ) -> Result<(), Foul> {
        let hero = &self.contestants.get(&id).ok_or(Foul::NoSuchAttack)?.hero;
        if matches!(strike.kind, Move::Spell(spell) if spell == Spell::Heal || !stage.skills().contains(&spell)) {
            return Err(Foul::NoSuchAttack);
        }
        if blow.damage > hero.damage_of(strike.kind) || (blow.heavy && !strike.kind.is_heavy()) {
            return Err(Foul::TooStrong);
        }
        if !self.was_at(now - flight_of(hero, strike.kind), id, strike.from)
            || !self.was_reached(now, stage, hero, enemy, strike)
        {
            return Err(Foul::OutOfReach);
        }
        let contestant = self.contestants.get_mut(&id).expect("it was found above");
        contestant.count(now, stage.destination.place, enemy, strike)
    }

    fn since(&self, now: f64) -> impl Iterator<Item = &Moment> {
        self.moments.iter().rev().take_while(move |moment| now - moment.at <= LOOK_BACK)
    }

    /// After a stall the hero has leapt from one position to the next, and was somewhere near the way between.
    fn was_at(&self, now: f64, id: HeroId, spot: Vec3) -> bool {
        let sightings = self.since(now).flat_map(|moment| &moment.heroes).filter(|(hero, _)| *hero == id);
        let mut later = None;
        sightings.map(|&(_, position)| flat(position)).any(|from| {
            let to = later.replace(from).unwrap_or(from);
            let along = ((spot - from).dot(to - from) / from.distance_squared(to).max(1.0)).clamp(0.0, 1.0);
            from.lerp(to, along).distance(flat(spot)) <= HERO_LEEWAY
        })
    }

    fn was_reached(&self, now: f64, stage: &Stage, hero: &Hero, enemy: ThingId, strike: Strike) -> bool {
        let mut sightings = self.since(now).filter_map(|moment| moment.enemies.iter().find(|(id, ..)| *id == enemy));
        let ways = Ways::new(stage, flat(strike.from));
        sightings.any(|&(_, kind, position)| reaches(&ways, hero, strike, flat(position), kind.radius() + ENEMY_LEEWAY))
    }
}

impl Contestant {
    /// Counts a hit towards the hero's pace. The hits of one attack count once.
    fn count(&mut self, now: f64, place: Place, enemy: ThingId, strike: Strike) -> Result<(), Foul> {
        let is_bolt = strike.kind == Move::Spell(Spell::Fire);
        if let Some(cast) = self.last_casts.get_mut(&strike.kind).filter(|cast| cast.strike == strike && !is_bolt)
            && now - cast.first_hit <= LOOK_BACK
            && !cast.victims.contains(&enemy)
        {
            cast.victims.push(enemy);
            return Ok(());
        }
        let flight = flight_of(&self.hero, strike.kind);
        let mut casts_itself = false;
        if let Move::Spell(spell) = strike.kind {
            let cooldown = spell.cooldown() / self.hero.gear.factor(ItemKind::Jewel(Boon::Haste));
            // A meteor's fall is always as long, and so bunches none up.
            let lead = if is_bolt { LOOK_BACK + flight } else { LOOK_BACK };
            spend(&mut self.cooling_until[spell as usize], now, cooldown, lead)?;
            casts_itself = place == Place::Rift;
        }
        if !casts_itself && flight == 0.0 {
            spend(&mut self.busy_until, now, strike.kind.motion().duration().unwrap_or(0.0), LOOK_BACK)?;
        }
        self.last_casts.insert(strike.kind, Cast { strike, first_hit: now, victims: vec![enemy] });
        Ok(())
    }
}

/// Adds `seconds` to `until`, unless that is more than `lead` ahead already.
pub(crate) fn spend(until: &mut f64, now: f64, seconds: f32, lead: f64) -> Result<(), Foul> {
    if *until - now > lead {
        return Err(Foul::TooFast);
    }
    *until = until.max(now) + f64::from(seconds);
    Ok(())
}

/// The longest from leaving the hero to landing, in seconds.
fn flight_of(hero: &Hero, kind: Move) -> f64 {
    match kind {
        Move::Spell(Spell::Fire) => (Bolt::LIFETIME * hero.gem(Spell::Fire)).into(),
        Move::Spell(Spell::Meteor) => Meteor::FALL.into(),
        _ => 0.0,
    }
}

/// Whether a strike from the start of `ways` hits a body of this `radius` at `spot`.
fn reaches(ways: &Ways, hero: &Hero, Strike { kind, aim, .. }: Strike, spot: Vec3, radius: f32) -> bool {
    let reach = hero.reach_of(kind) + radius;
    let Ways { stage, from, .. } = *ways;
    let is_aimed_well = from.distance(aim) <= LONGEST_AIM + HERO_LEEWAY;
    match kind {
        // It turns after its target, and so gets round corners.
        Move::Spell(Spell::Fire) => from.distance(spot) <= reach && ways.to(spot) <= reach,
        Move::Spell(Spell::Meteor) => is_aimed_well && aim.distance(spot) <= reach && is_in_sight(stage, aim, spot),
        Move::Spell(Spell::Thunder) => is_aimed_well && aim.distance(spot) <= reach && is_in_sight(stage, from, spot),
        Move::Spell(Spell::Lance) => {
            let lane = Shape::Lane { from, to: aim, radius: LANCE_RADIUS + radius };
            from.distance(aim) <= reach && lane.escape(spot).is_some() && is_in_sight(stage, from, spot)
        }
        _ => from.distance(spot) <= reach && is_in_sight(stage, from, spot),
    }
}

/// Past the corner of a rock, a step to either side decides it. So either end may be a step off.
fn is_in_sight(stage: &Stage, from: Vec3, to: Vec3) -> bool {
    let around = |point: Vec3, step: f32| {
        [Vec3::ZERO, Vec3::X, Vec3::NEG_X, Vec3::Z, Vec3::NEG_Z].map(|side| point + side * step)
    };
    around(from, 4.0).into_iter().any(|from| around(to, ENEMY_LEEWAY / 2.0).into_iter().any(|to| stage.sees(from, to)))
}
