//! A bot. It sees what a player would and answers with the same controls.

use arena_game::{
    Button, Buttons, CHEST_POSITION, Controls, Enemy, EnemyMotion, FlowField, Hero, Place, REVIVE_RANGE, Spell, World,
    facing_of, flat,
};
use fastrand::Rng;
use glam::Vec3;

/// It notices a wind-up only after this long.
const REACTION: f32 = 0.25;
/// It leaves a patrol alone that is further than this from the hero whom it follows.
const STRAYS_UP_TO: f32 = 1700.0;
const FOLLOWS_FROM: f32 = 420.0;

pub(crate) struct Bot {
    rng: Rng,
    /// Seconds until its thumb is free for the next press.
    thumb: f32,
    /// Its way through a cavern, and the load that this is for.
    flow: (u32, FlowField),
    /// In a duel, and for how many more seconds.
    tactic: (Tactic, f32),
}

/// A hero's slash is too quick to react to, so in a duel it has to guess.
#[derive(Clone, Copy)]
enum Tactic {
    Press,
    Guard,
    Circle,
    Dodge,
}

/// What it wants this frame.
#[derive(Default)]
struct Plan {
    walk: Vec3,
    press: Option<Button>,
    hold: Option<Button>,
}

impl Bot {
    pub(crate) fn new(seed: u64) -> Self {
        Self { rng: Rng::with_seed(seed), thumb: 0.0, flow: Default::default(), tactic: (Tactic::Press, 0.0) }
    }

    pub(crate) fn think(&mut self, dt: f32, world: &World) -> Controls {
        let me = &world.heroes[0];
        let locked = me.target.filter(|mark| mark.place == world.stage.destination.place);
        let foe = locked.and_then(|mark| world.enemy(mark)).or_else(|| nearest_foe(me, world));
        let plan = (self.duel(dt, me, foe, world))
            .or_else(|| evade(me, world))
            .or_else(|| heal(me, world))
            .or_else(|| self.explore(me, foe, world))
            .or_else(|| rescue(me, world))
            .or_else(|| loot(me, world))
            .or_else(|| foe.map(|foe| make_room(me, foe, world).unwrap_or_else(|| fight(me, foe, world))))
            .unwrap_or_else(|| follow(me, world));

        let mut held = Buttons::default();
        self.thumb -= dt;
        // A press needs a release before it.
        if let Some(button) = plan.press.filter(|&button| self.thumb <= 0.0 && !me.controls.held.has(button)) {
            self.thumb = 0.08 + 0.08 * self.rng.f32();
            held.add(button);
        }
        if let Some(button) = plan.hold {
            held.add(button);
        }
        Controls {
            walk: plan.walk,
            look: foe.map_or(me.facing, |foe| facing_of(foe.position - me.position)),
            aim: None,
            held,
        }
    }

    fn duel(&mut self, dt: f32, me: &Hero, foe: Option<&Enemy>, world: &World) -> Option<Plan> {
        use Tactic::*;
        const MIX: [Tactic; 7] = [Press, Press, Press, Press, Guard, Circle, Dodge];
        if world.stage.destination.place != Place::Ring {
            return None;
        }
        let Some(foe) = foe else {
            return Some(Plan::default());
        };
        self.tactic.1 -= dt;
        if self.tactic.1 <= 0.0 {
            self.tactic = (MIX[self.rng.usize(..MIX.len())], 0.2 + 0.5 * self.rng.f32());
        }
        let aside = toward(me, foe.position).cross(Vec3::Y);
        Some(match self.tactic.0 {
            Press => fight(me, foe, world),
            Guard => Plan { hold: Some(Button::Guard), ..Plan::default() },
            Circle => Plan { walk: aside, ..Plan::default() },
            Dodge => Plan { walk: -aside, press: Some(Button::Dodge), hold: None },
        })
    }

    /// In a cavern it finds its way to a fallen friend, or with no foe in sight to its guide, or else to more foes.
    fn explore(&mut self, me: &Hero, foe: Option<&Enemy>, world: &World) -> Option<Plan> {
        let stage = &world.stage;
        let grid = &world.stage.cavern()?.grid;
        let fallen = world.heroes[1..].iter().find(|hero| hero.is_down());
        let friend = fallen.or(guide(me, world).filter(|_| foe.is_none()));
        if friend.map_or(foe.is_some(), |friend| stage.sees(me.position, friend.position)) {
            return None;
        }
        if self.flow.0 != stage.load {
            self.flow = (stage.load, FlowField::default());
        }
        let foes = stage.enemies.iter().filter(|_| friend.is_none()).map(|enemy| enemy.position);
        self.flow.1.aim(grid, friend.map(|hero| hero.position).into_iter().chain(foes).map(|at| grid.cell_at(at)));
        Some(Plan { walk: self.flow.1.heading(grid, me.position), ..Plan::default() })
    }
}

fn toward(me: &Hero, point: Vec3) -> Vec3 {
    flat(point - me.position).normalize_or_zero()
}

/// The hero whom it follows: the first, unless that is itself.
fn guide<'a>(me: &Hero, world: &'a World) -> Option<&'a Hero> {
    world.heroes.iter().filter(|hero| hero.id < me.id).min_by_key(|hero| hero.id)
}

fn nearest_foe<'a>(me: &Hero, world: &'a World) -> Option<&'a Enemy> {
    let in_range = |enemy: &Enemy| guide(me, world).is_none_or(|guide| enemy.gap_to(guide.position) < STRAYS_UP_TO);
    (world.stage.enemies.iter())
        .filter(|enemy| (enemy.target.is_some() || in_range(enemy)) && world.stage.sees(me.position, enemy.position))
        .min_by(|a, b| a.gap_to(me.position).total_cmp(&b.gap_to(me.position)))
}

fn evade(me: &Hero, world: &World) -> Option<Plan> {
    world.stages().flat_map(|stage| &stage.enemies).filter(|enemy| enemy.motion_time > REACTION).find_map(|enemy| {
        let (attack, shape) = enemy.threat()?;
        let out = shape.escape(me.position)?;
        let left = attack.windup - enemy.motion_time;
        match enemy.motion {
            EnemyMotion::Claw => (left < 0.15).then(|| Plan { hold: Some(Button::Guard), ..Plan::default() }),
            // It keeps swinging for as long as it dares, then rolls.
            _ => (left < 0.22).then_some(Plan { walk: out, press: Some(Button::Dodge), hold: None }),
        }
    })
}

fn heal(me: &Hero, world: &World) -> Option<Plan> {
    let needs_it =
        |hero: &Hero| !hero.is_down() && hero.hp < hero.max_hp / 2 && hero.position.distance(me.position) < 400.0;
    (casts(me, Spell::Heal, world) && world.heroes.iter().any(needs_it))
        .then(|| Plan { press: Some(Button::Heal), ..Plan::default() })
}

/// The nearest hero who stands goes to help.
fn rescue(me: &Hero, world: &World) -> Option<Plan> {
    let fallen = world.heroes[1..].iter().find(|hero| hero.is_down())?;
    let distance = me.position.distance(fallen.position);
    let beaten = |hero: &Hero| !hero.is_down() && hero.position.distance(fallen.position) < distance * 0.5;
    match distance < REVIVE_RANGE * 0.7 {
        _ if world.heroes[1..].iter().any(beaten) => None,
        true => Some(Plan { hold: Some(Button::Help), ..Plan::default() }),
        false => Some(Plan { walk: toward(me, fallen.position), ..Plan::default() }),
    }
}

fn loot(me: &Hero, world: &World) -> Option<Plan> {
    let free = world.stage.enemies.iter().all(|enemy| enemy.motion == EnemyMotion::Appear);
    (free && world.stage.has_chest() && !world.stage.progress.chest_open)
        .then(|| Plan { walk: toward(me, CHEST_POSITION), ..Plan::default() })
}

/// Between combos it steps around its foe, away from an ally who stands in the same spot.
fn make_room(me: &Hero, foe: &Enemy, world: &World) -> Option<Plan> {
    let ally = world.heroes[1..].iter().find(|ally| ally.id < me.id && ally.position.distance(me.position) < 130.0)?;
    let around = toward(me, foe.position).cross(Vec3::Y);
    let walk = if around.dot(me.position - ally.position) >= 0.0 { around } else { -around };
    (foe.gap_to(me.position) < 200.0 && foe.kind.radius() > 50.0 && !matches!(me.motion.combo_step(), 1 | 2))
        .then(|| Plan { walk, ..Plan::default() })
}

fn casts(me: &Hero, spell: Spell, world: &World) -> bool {
    me.can_cast(spell) && world.stage.skills().contains(&spell) && world.stage.destination.place != Place::Rift
}

fn fight(me: &Hero, foe: &Enemy, world: &World) -> Plan {
    let gap = foe.gap_to(me.position);
    let spare = |spell: Spell| {
        casts(me, spell, world) && (me.hp > me.max_hp * 3 / 4 || me.mp >= spell.cost() + Spell::Heal.cost())
    };
    let press = match gap {
        _ if me.target.is_none() => Some(Button::LockOn),
        ..900.0 if spare(Spell::Meteor) && me.motion.combo_step() == 0 => Some(Button::Meteor),
        ..900.0 if spare(Spell::Lance) && me.motion.combo_step() == 0 => Some(Button::Lance),
        ..350.0 if spare(Spell::Frost) && me.motion.combo_step() == 0 => Some(Button::Frost),
        ..1000.0 if spare(Spell::Thunder) && me.motion.combo_step() == 0 => Some(Button::Thunder),
        ..200.0 => Some(Button::Attack),
        320.0..1400.0 if spare(Spell::Fire) => Some(Button::Fire),
        _ => None,
    };
    Plan { walk: if gap > 110.0 { toward(me, foe.position) } else { Vec3::ZERO }, press, hold: None }
}

fn follow(me: &Hero, world: &World) -> Plan {
    let ahead = guide(me, world).filter(|hero| hero.position.distance(me.position) > FOLLOWS_FROM);
    Plan { walk: ahead.map_or(Vec3::ZERO, |hero| toward(me, hero.position)), ..Plan::default() }
}
