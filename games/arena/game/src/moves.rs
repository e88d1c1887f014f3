//! Turns a driven hero's controls into motion.

use glam::Vec3;

use crate::duel::DODGE_COST;
use crate::field::Field;
use crate::geometry::{push_out, turn};
use crate::strike::LONGEST_AIM;
use crate::{Boon, Button, Enemy, HERO_RADIUS, Hero, HeroMotion, ItemKind, Mark, Place, Spell, flat, forward};

const GRAVITY: f32 = 2600.0;
const JUMP_SPEED: f32 = 950.0;
const DODGE_SPEED: f32 = 1050.0;
const LUNGE_SPEED: f32 = 900.0;
pub(crate) const MP_PER_SECOND: f32 = 7.0;
const LOCK_RANGE: f32 = 1800.0;
const AIM_RANGE: f32 = 1300.0;
/// A blow with no lock-on still turns to an enemy this near.
const ASSIST_RANGE: f32 = 380.0;
/// A press this long before the hero is free still counts.
const PRESS_MEMORY: f32 = 0.35;

impl Hero {
    pub(crate) fn drive(&mut self, dt: f32, field: Field) {
        self.motion_time += dt;
        self.invulnerable = (self.invulnerable - dt).max(0.0);
        let place = field.stage.destination.place;
        // A reality has twice the skills to feed.
        let spirit = self.gear.factor(ItemKind::Jewel(Boon::Spirit)) * if place.is_reality() { 2.0 } else { 1.0 };
        self.mp = (self.mp + MP_PER_SECOND * spirit * dt).min(self.max_mp);
        for cooldown in &mut self.cooldowns {
            *cooldown = (*cooldown - self.gear.factor(ItemKind::Jewel(Boon::Haste)) * dt).max(0.0);
        }
        self.read_presses(dt, field);
        if !self.is_down() {
            self.choose_motion(field);
            if place == Place::Rift {
                self.cast_unbidden(dt, field);
            } else if place.is_reality() || self.motion.spell().is_some() {
                self.take_aim(field);
            }
        }
        self.travel(dt, field);
    }

    fn read_presses(&mut self, dt: f32, field: Field) {
        use Button::{Attack, Dodge, Fire, Frost, Heal, Jump, Lance, Meteor, Thunder};
        let pressed = self.controls.held.newly_held(self.held_before);
        self.held_before = self.controls.held;
        self.queued = [Dodge, Heal, Meteor, Lance, Frost, Thunder, Fire, Jump, Attack]
            .into_iter()
            .find(|&button| pressed.has(button))
            .map(|button| (button, PRESS_MEMORY))
            .or(self.queued.map(|(button, left)| (button, left - dt)))
            .filter(|&(_, left)| left > 0.0);

        // Lock-on stays on when its enemy dies, and takes the next, even from the next wave.
        if pressed.has(Button::LockOn) {
            self.locking = self.target.take().is_none();
        }
        let locked = self.target.and_then(|mark| field.enemy(mark));
        if self.locking && !locked.is_some_and(|enemy| field.stage.sees(self.position, enemy.position)) {
            self.target = self
                .best_in_view(field, LOCK_RANGE)
                .filter(|(_, enemy)| enemy.target.is_some() || self.target.is_some() || pressed.has(Button::LockOn))
                .map(|(mark, _)| mark);
        }
    }

    /// The nearest enemy within `range`, where one behind the view counts as further away.
    fn best_in_view<'a>(&self, field: Field<'a>, range: f32) -> Option<(Mark, &'a Enemy)> {
        let cost = |enemy: &Enemy| {
            let offset = flat(enemy.position - self.position);
            offset.length() * 1.6 - offset.dot(forward(self.controls.look)) * 0.6
        };
        field
            .enemies()
            .filter(|(_, enemy)| enemy.gap_to(self.position) < range && field.stage.sees(self.position, enemy.position))
            .min_by(|a, b| cost(a.1).total_cmp(&cost(b.1)))
    }

    fn focus<'a>(&self, field: Field<'a>, range: f32) -> Option<&'a Enemy> {
        self.target.and_then(|mark| field.enemy(mark)).or_else(|| Some(self.best_in_view(field, range)?.1))
    }

    fn take_aim(&mut self, field: Field) {
        let here = flat(self.position);
        let pointed = self.controls.aim.filter(|_| field.stage.destination.place.is_reality() && self.target.is_none());
        let pointed = pointed.map(|aim| here + flat(aim - here).clamp_length_max(AIM_RANGE));
        let aim = pointed.or_else(|| self.focus(field, LOCK_RANGE * 0.6).map(|enemy| flat(enemy.position)));
        let offset = aim.map_or(forward(self.controls.look) * 600.0, |aim| aim - here);
        let aim = aim.filter(|_| offset.length() <= LONGEST_AIM);
        self.aim = field.stage.clip(here, aim.unwrap_or(here + offset.clamp_length_max(LONGEST_AIM)));
    }

    fn choose_motion(&mut self, field: Field) {
        let busy = self.motion.duration().is_some_and(|end| self.motion_time < end);
        let may_cancel = self.motion.combo_step() > 0;
        if let Some((button, _)) = self.queued
            && (!busy || (button == Button::Dodge && may_cancel))
            && self.start(button, field)
        {
            self.queued = None;
        } else if !busy {
            let held = self.controls.held;
            self.play(match self.is_airborne() || self.velocity.y > 0.0 {
                true if self.velocity.y > 0.0 => HeroMotion::Jump,
                true => HeroMotion::Fall,
                false if held.has(Button::Guard) => HeroMotion::Guard,
                false if held.has(Button::Help) => HeroMotion::Help,
                false if self.controls.walk.length() > 0.1 => HeroMotion::Run,
                false => HeroMotion::Idle,
            });
        }
    }

    /// Starts what `button` asks for, if the hero can do it now.
    fn start(&mut self, button: Button, field: Field) -> bool {
        let walk = flat(self.controls.walk);
        match button {
            Button::Attack => {
                let toward = self.focus(field, ASSIST_RANGE).map_or(walk, |enemy| enemy.position - self.position);
                self.facing = turn(self.facing, toward, f32::MAX);
                self.play(match self.motion {
                    HeroMotion::Slash1 => HeroMotion::Slash2,
                    HeroMotion::Slash2 => HeroMotion::Finisher,
                    _ => HeroMotion::Slash1,
                });
            }
            Button::Jump if !self.is_airborne() => {
                self.velocity.y = JUMP_SPEED;
                self.play(HeroMotion::Jump);
            }
            Button::Dodge => {
                let cost = if field.stage.destination.place == Place::Ring { DODGE_COST } else { 0.0 };
                if self.mp < cost {
                    return false;
                }
                self.mp -= cost;
                self.facing = turn(self.facing, walk, f32::MAX);
                self.invulnerable = self.invulnerable.max(0.32);
                self.play(HeroMotion::Dodge);
            }
            _ => {
                let wanted = field.stage.skills().iter().copied().find(|spell| spell.button() == button);
                let by_hand = field.stage.destination.place != Place::Rift;
                let Some(spell) = wanted.filter(|&spell| by_hand && self.can_cast(spell)) else {
                    return false;
                };
                self.mp -= spell.cost();
                self.cooldowns[spell as usize] = spell.cooldown();
                self.play(spell.motion());
            }
        }
        true
    }

    fn travel(&mut self, dt: f32, field: Field) {
        use HeroMotion as M;
        let walk = flat(self.controls.walk).clamp_length_max(1.0);
        let wanted = match self.motion {
            M::Idle | M::Run | M::Jump | M::Fall => {
                self.facing = turn(self.facing, walk, 16.0 * dt);
                walk * self.character.stats().speed
            }
            M::Dodge => forward(self.facing) * DODGE_SPEED * (1.15 - self.motion_time * 1.5),
            M::Slash1 | M::Slash2 | M::Finisher if self.released != self.action => {
                let gap = self.focus(field, ASSIST_RANGE).map(|enemy| enemy.gap_to(self.position));
                forward(self.facing) * gap.map_or(200.0, |gap| ((gap - 80.0) * 9.0).clamp(0.0, LUNGE_SPEED))
            }
            motion if motion.spell().is_some_and(|spell| spell != Spell::Heal) => {
                self.facing = turn(self.facing, self.aim - self.position, f32::MAX);
                Vec3::ZERO
            }
            _ => Vec3::ZERO,
        };
        let grip = if self.motion == M::Stagger { 1500.0 } else { 7000.0 };
        let rise = self.velocity.y - GRAVITY * dt;
        self.velocity = flat(self.velocity).move_towards(wanted, grip * dt).with_y(rise);
        self.position += self.velocity * dt;
        if self.position.y <= 0.0 {
            self.position.y = 0.0;
            self.velocity.y = 0.0;
        }
        if self.motion != M::Dodge && !self.is_down() {
            let height = self.position.y;
            for (_, enemy) in field.enemies().filter(|(_, enemy)| height < enemy.kind.height()) {
                // Eased, so that an enemy who walks into a hero shoves them rather than teleports them.
                let outside = push_out(self.position, enemy.position, enemy.kind.radius() + HERO_RADIUS);
                self.position = self.position.move_towards(outside, 1000.0 * dt);
            }
        }
        self.position = field.stage.confine_hero(self.position);
    }
}
