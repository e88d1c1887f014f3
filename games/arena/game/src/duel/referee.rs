//! What a duelist's attack does, as the server decides it.

use std::collections::BTreeMap;

use glam::Vec3;

use super::{DODGE_COST, SKILLS, STAND_IN};
use crate::moves::MP_PER_SECOND;
use crate::referee::spend;
use crate::strike::LONGEST_AIM;
use crate::{Bolt, Boon, Foul, Hero, HeroId, HeroMotion, ItemKind, Move, Spell, Strike, flat};

/// A body is known to a tick, and a lunge covers this much in two.
const REACH_LEEWAY: f32 = 70.0;
/// In seconds, as are the rest.
const SWING_LEEWAY: f32 = 0.1;
const PACE_LEEWAY: f64 = 0.6;
const DODGE_WINDOW: f32 = 0.36;
/// After being hurt: for so long no swing lands, as it would have to have begun in the flinch.
const FLINCH: f64 = 0.4;
/// And for so long nothing else hurts.
const MERCY: f64 = 0.6;
/// After a swing lands, its hero cannot guard for at least this long.
const FOLLOW_THROUGH: f64 = 0.15;

/// What a hero is doing at one moment.
#[derive(Clone, Copy)]
pub struct Stance {
    /// In seconds. Only one hero's can be compared with each other.
    pub at: f64,
    pub position: Vec3,
    pub motion: HeroMotion,
    pub motion_time: f32,
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Ruling {
    Missed,
    Blocked,
    Wounded(u32),
}

struct Duelist {
    /// Only for its character, level and gear.
    hero: Hero,
    last_hurt: f64,
    last_swing: f64,
    last_dodge: f64,
    /// As they have lately been seen casting Fire.
    casts: Vec<Stance>,
    /// When each move could come again.
    ready: BTreeMap<Move, f64>,
    /// When they would have all their MP back, of what they are known to have spent.
    rested: f64,
}

/// For one round.
pub struct DuelReferee([Duelist; 2]);

impl DuelReferee {
    pub fn new(heroes: [Hero; 2]) -> Self {
        let never = f64::NEG_INFINITY;
        let ready = BTreeMap::new;
        Self(heroes.map(|hero| Duelist {
            hero,
            last_hurt: never,
            last_swing: never,
            last_dodge: never,
            casts: Vec::new(),
            ready: ready(),
            rested: 0.0,
        }))
    }

    pub fn hero(&self, id: HeroId) -> &Hero {
        &self.0[usize::from(id.0)].hero
    }

    /// Call it for each sample of a body.
    pub fn see(&mut self, id: HeroId, stance: Stance) {
        let duelist = &mut self.0[usize::from(id.0)];
        let flight = duelist.longest_flight();
        duelist.casts.retain(|cast| stance.at - cast.at <= flight + PACE_LEEWAY);
        duelist.casts.extend(shows(stance, Move::Spell(Spell::Fire)).then_some(stance));
    }

    /// `swing` is as the attacker's screen had it, with the defender `seen_at`. `defence` is as the defender's had it.
    pub fn judge(
        &mut self,
        id: HeroId,
        strike: Strike,
        swing: Stance,
        seen_at: Vec3,
        defence: Stance,
    ) -> Result<Ruling, Foul> {
        let [first, second] = &mut self.0;
        let (attacker, defender) = if id.0 == 0 { (first, second) } else { (second, first) };
        let is_bolt = strike.kind == Move::Spell(Spell::Fire);
        if !is_bolt && (0.0..FLINCH).contains(&(swing.at - attacker.last_hurt)) {
            return Ok(Ruling::Missed);
        }
        let was_shown = if is_bolt { attacker.has_bolt_at(swing.at, seen_at) } else { shows(swing, strike.kind) };
        if !was_shown {
            return Err(Foul::NoSuchAttack);
        }
        if !attacker.reaches(strike, swing.position, seen_at) {
            return Err(Foul::OutOfReach);
        }
        attacker.count(swing.at, strike.kind)?;
        if !is_bolt {
            attacker.last_swing = swing.at;
        }
        Ok(defender.take(defence, attacker.hero.damage_of(strike.kind), strike.kind.is_heavy()))
    }
}

/// Whether the defender can have seen it coming.
fn shows(Stance { motion, motion_time, .. }: Stance, kind: Move) -> bool {
    let is_its_motion = match kind {
        Move::Slash => matches!(motion, HeroMotion::Slash1 | HeroMotion::Slash2),
        Move::Finisher => motion == HeroMotion::Finisher,
        Move::Spell(spell) => SKILLS.contains(&spell) && motion == spell.motion(),
    };
    // A dodge can cut a swing short before a sample has shown its end.
    let is_cut_short = motion == HeroMotion::Dodge && motion_time < SWING_LEEWAY && !matches!(kind, Move::Spell(_));
    is_cut_short || (is_its_motion && motion.release().is_some_and(|release| motion_time > release - SWING_LEEWAY))
}

impl Duelist {
    fn longest_flight(&self) -> f64 {
        (Bolt::LIFETIME * self.hero.gem(Spell::Fire)).into()
    }

    /// Whether a bolt that they were seen to cast can have flown to `target`.
    fn has_bolt_at(&self, at: f64, target: Vec3) -> bool {
        let flown = |cast: &Stance| Bolt::SPEED * ((at - cast.at) as f32 + SWING_LEEWAY);
        self.casts.iter().any(|cast| flat(target - cast.position).length() <= flown(cast) + REACH_LEEWAY)
    }

    fn reaches(&self, strike: Strike, position: Vec3, target: Vec3) -> bool {
        let reach = self.hero.reach_of(strike.kind) + STAND_IN.radius() + REACH_LEEWAY;
        let is_within = |from: Vec3, reach| flat(target - from).length() <= reach;
        match strike.kind {
            Move::Spell(Spell::Fire) => is_within(strike.from, reach),
            Move::Spell(_) => is_within(strike.aim, reach) && is_within(position, LONGEST_AIM + reach),
            Move::Slash | Move::Finisher => is_within(position, reach),
        }
    }

    /// Counts an attack towards their pace and their MP.
    fn count(&mut self, at: f64, kind: Move) -> Result<(), Foul> {
        let length = |motion: HeroMotion| motion.duration().expect("an attack ends");
        let period = match kind {
            Move::Slash => length(HeroMotion::Slash1),
            Move::Finisher => length(HeroMotion::Slash1) + length(HeroMotion::Slash2) + length(HeroMotion::Finisher),
            Move::Spell(spell) => spell.cooldown() / self.hero.gear.factor(ItemKind::Jewel(Boon::Haste)),
        };
        let flight = if kind == Move::Spell(Spell::Fire) { self.longest_flight() } else { 0.0 };
        spend(self.ready.entry(kind).or_default(), at, period, PACE_LEEWAY + flight)?;
        if let Move::Spell(spell) = kind { self.pay(at, spell.cost()) } else { Ok(()) }
    }

    fn pay(&mut self, at: f64, cost: f32) -> Result<(), Foul> {
        let rate = MP_PER_SECOND * self.hero.gear.factor(ItemKind::Jewel(Boon::Spirit));
        let in_hand = f64::from((self.hero.max_mp - cost) / rate + Bolt::LIFETIME) + PACE_LEEWAY;
        spend(&mut self.rested, at, cost / rate, in_hand)
    }

    fn take(&mut self, defence: Stance, damage: u32, is_heavy: bool) -> Ruling {
        if defence.at - self.last_hurt < MERCY || self.dodges(defence) {
            return Ruling::Missed;
        }
        let guards =
            defence.motion == HeroMotion::Guard && !(0.0..FOLLOW_THROUGH).contains(&(defence.at - self.last_swing));
        if guards && !is_heavy {
            return Ruling::Blocked;
        }
        self.last_hurt = defence.at;
        Ruling::Wounded(if guards { damage / 2 } else { damage })
    }

    /// Each dodge that saves them is paid for once.
    fn dodges(&mut self, Stance { at, motion, motion_time, .. }: Stance) -> bool {
        if motion != HeroMotion::Dodge || motion_time > DODGE_WINDOW {
            return false;
        }
        if at - self.last_dodge > DODGE_WINDOW.into() {
            if self.pay(at, DODGE_COST).is_err() {
                return false;
            }
            self.last_dodge = at;
        }
        true
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::{Character, DUEL_LEVEL, Driver};

    #[test]
    fn fire_wounds_only_after_a_cast_and_a_flight() {
        let target = Vec3::X * 900.0;
        let stance = |at, motion| Stance { at, position: Vec3::ZERO, motion, motion_time: 0.13 };
        for (motion, at, wounds) in [
            (HeroMotion::CastFire, 10.6, true),
            (HeroMotion::CastFire, 10.1, false),
            (HeroMotion::CastFire, 13.0, false),
            (HeroMotion::Guard, 10.6, false),
        ] {
            let hero = Hero::new(HeroId(0), Driver::Outside, Character::default(), DUEL_LEVEL);
            let mut referee = DuelReferee::new([hero.clone(), hero]);
            let idle = stance(at, HeroMotion::Idle);
            referee.see(HeroId(0), stance(10.0, motion));
            referee.see(HeroId(0), idle);
            let strike = Strike { kind: Move::Spell(Spell::Fire), from: target, aim: target };
            let ruling = referee.judge(HeroId(0), strike, idle, target, idle);
            assert_eq!(matches!(ruling, Ok(Ruling::Wounded(_))), wounds, "{motion:?} at {at}");
        }
    }
}
