//! Attack objects, and the pass that tests them against actors. Ranges and powers are stand-in values.

use glam::Vec3;

use crate::layout::{actor, attack, block, hit, scratch};
use crate::objects::Kind;
use crate::{Game, functions, motion};

/// How near an attacker comes before it swings.
pub(crate) const MELEE_RANGE: f32 = 100.0;
/// A swing hits everyone in a ball this far in front.
const REACH: f32 = 70.0;
const RADIUS: f32 = 85.0;
const SHOT_SPEED: f32 = 12.0;
const SHOT_FRAMES: f32 = 60.0;

const CAPACITY: u64 = 64;
const SIZE: u64 = 0x100;

#[derive(Clone, Copy)]
pub(crate) struct Attack {
    address: u64,
    pub(crate) owner: u64,
    position: Vec3,
    velocity: Vec3,
    /// A swing has none, and so lasts for one hit pass.
    frames_left: f32,
}

/// The rows of the attack table.
#[derive(Clone, Copy)]
enum Row {
    Keyblade,
    Friend,
    Claw,
    Shot,
}

impl Row {
    fn power(self) -> u16 {
        match self {
            Self::Keyblade => 20,
            Self::Friend => 1,
            Self::Claw | Self::Shot => 3,
        }
    }
}

impl Game {
    pub(crate) fn swing(&self, owner: u64) {
        let row = match self.kind(owner) {
            Kind::Player => Row::Keyblade,
            Kind::Friend => Row::Friend,
            _ => Row::Claw,
        };
        self.launch(owner, row, 0.0, 0.0);
    }

    pub(crate) fn shoot(&self, owner: u64) {
        self.launch(owner, Row::Shot, SHOT_SPEED, SHOT_FRAMES);
    }

    fn launch(&self, owner: u64, row: Row, speed: f32, frames_left: f32) {
        let mut addresses = (0..CAPACITY).map(|index| self.address(scratch::ATTACKS) + index * SIZE);
        let Some(address) = addresses.find(|&at| self.attacks.borrow().iter().all(|it| it.address != at)) else {
            return;
        };
        let data = self.address(scratch::ATTACK_ROWS) + row as u64 * attack::ROW_SIZE;
        self.set(data, attack::ROW_ID, row as u16 + 1);
        self.set(data, attack::ROW_POWER, row.power());
        let handle = self.get(owner, actor::HANDLE);
        let team = self.get(owner, actor::TEAM);
        self.set(address, attack::OWNER, handle);
        self.set(address, attack::SOURCE, if speed > 0.0 { handle } else { 0 });
        self.set(address, attack::ROW, data);
        self.set(address, attack::TEAM, team as u8);
        self.set(address, attack::HIT_MASK, !(team_bit(team) | team_bit(0)));
        let forward = Vec3::new(self.get(owner, actor::FACING_SIN), 0.0, self.get(owner, actor::FACING_COS));
        let position = self.position(owner) + forward * REACH;
        self.attacks.borrow_mut().push(Attack { address, owner, position, velocity: forward * speed, frames_left });
    }

    pub(crate) fn can_hit(&self, attack: u64, victim: u64) -> bool {
        let kind = self.object_of(victim, "can_hit").kind;
        let shielded = kind.is_party() && self.get(victim, actor::INVULNERABLE) > 0.0;
        self.get(attack, attack::HIT_MASK) & team_bit(self.get(victim, actor::TEAM)) != 0
            && !shielded
            && !self.has(victim, actor::FLAGS, actor::UNHITTABLE)
    }

    pub(crate) fn hit_pass(&self) {
        let attacks = self.attacks.take();
        if self.truce.get() || self.harmless.get() {
            return;
        }
        for mut attack in attacks {
            let landed = self.strike(&attack);
            attack.position += attack.velocity * self.step();
            attack.frames_left -= self.step();
            if !landed && attack.frames_left > 0.0 {
                self.attacks.borrow_mut().push(attack);
            }
        }
    }

    fn strike(&self, attack: &Attack) -> bool {
        let mut landed = false;
        for victim in self.actors() {
            let exposed = victim != attack.owner
                && self.get(victim, actor::STATUS) != 0
                && !self.is_dead(victim)
                && !self.going_away(victim);
            if exposed
                && self.ask(functions::CAN_HIT, &[attack.address, victim])
                && self.position(victim).distance(attack.position) < RADIUS
            {
                self.resolve_hit(attack, victim);
                landed = true;
            }
        }
        landed
    }

    fn resolve_hit(&self, attack: &Attack, victim: u64) {
        let record = self.address(block::HIT);
        let row = self.get(attack.address, attack::ROW);
        self.set(record, hit::DIRECTION, self.offset(attack.owner, victim).normalize_or_zero());
        self.set(record, hit::ATTACKER, self.get(attack.owner, actor::HANDLE));
        self.set(record, hit::VICTIM, self.get(victim, actor::HANDLE));
        self.set(record, hit::FLAGS, 0);
        self.set(record, hit::ATTACK, self.handle(attack.address));
        self.set(record, hit::ROW, self.handle(row));
        self.set(record, hit::STAT, 0);
        self.set(record, hit::DAMAGE, self.get(row, attack::ROW_POWER).into());
        let kind = self.kind(victim);
        if kind.is_enemy() {
            self.call(functions::RECORD_ATTACKER, &[victim, attack.owner]);
        }
        self.call(functions::APPLY_HIT, &[victim, record]);
        if kind == Kind::Enemy && !self.is_dead(victim) && !self.has(record, hit::FLAGS, hit::NO_REACTION) {
            self.act(victim, motion::FLINCH);
        }
    }
}

fn team_bit(team: u32) -> u8 {
    1_u8.checked_shl(team).unwrap_or(0)
}
