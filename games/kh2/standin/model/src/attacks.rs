//! Attack objects, and the pass that tests them against actors. Ranges and powers are stand-in values.

use std::cell::RefCell;

use glam::Vec3;

use crate::layout::global::SCRIPT_THREAD;
use crate::layout::{actor, attack, block, hit, scratch};
use crate::memory::at;
use crate::objects::Kind;
use crate::{Game, Trap, functions, motion, movement};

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
struct Attack {
    address: u64,
    owner: u64,
    row: Row,
    position: Vec3,
    velocity: Vec3,
    /// Only a shot has any. The others last for one hit pass.
    frames_left: f32,
}

/// The rows of the attack table.
#[derive(Clone, Copy, PartialEq)]
pub(crate) enum Row {
    Keyblade,
    Friend,
    Claw,
    Shot,
    Fire,
    Cure,
    Limit,
}

impl Row {
    const ALL: [Self; 7] = [Self::Keyblade, Self::Friend, Self::Claw, Self::Shot, Self::Fire, Self::Cure, Self::Limit];

    pub(crate) fn melee(kind: Kind) -> Self {
        match kind {
            Kind::Player => Self::Keyblade,
            Kind::Friend => Self::Friend,
            _ => Self::Claw,
        }
    }

    pub(crate) fn id(self) -> u16 {
        self as u16 + 1
    }

    fn power(self) -> u16 {
        match self {
            Self::Keyblade | Self::Limit => 20,
            Self::Friend => 1,
            Self::Claw | Self::Shot => 3,
            Self::Fire => 10,
            Self::Cure => 30,
        }
    }

    /// How far in front of its owner the ball that it hits starts.
    fn reach(self) -> f32 {
        if matches!(self, Self::Fire | Self::Cure | Self::Limit) { 0.0 } else { REACH }
    }

    fn radius(self) -> f32 {
        match self {
            Self::Fire | Self::Limit => 250.0,
            Self::Cure => 500.0,
            _ => RADIUS,
        }
    }
}

#[derive(Default)]
pub(crate) struct Attacks {
    live: RefCell<Vec<Attack>>,
}

impl Attacks {
    fn find_row(&self, game: &Game, id: u32) -> Row {
        let row = Row::ALL.into_iter().find(|row| u32::from(row.id()) == id);
        row.unwrap_or_else(|| game.trap(Trap::Fault, format_args!("there is no attack row {id}")))
    }

    pub(crate) fn motion_attack(&self, game: &Game, set: u64, id: u32) {
        let owner = game.follow(set, at(0));
        if !game.actors.exists(game, owner) {
            game.trap(Trap::AttackWithoutOwner, format_args!("the attack set at {set:#x} has no owner"));
        }
        game.actors.change_mind(game, owner, |mind| mind.swings += 1);
        self.launch(game, owner, self.find_row(game, id));
    }

    pub(crate) fn launch(&self, game: &Game, owner: u64, row: Row) {
        let data = game.address(scratch::ATTACK_ROWS) + row as u64 * attack::ROW_SIZE;
        game.set(data, attack::ROW_ID, row.id());
        game.set(data, attack::ROW_POWER, row.power());
        game.set(data, attack::ROW_KIND, if row == Row::Cure { attack::HEALING_KINDS[0] } else { 0 });
        game.set(data, attack::ROW_FLAGS, if row == Row::Limit { attack::NEEDS_LIMIT } else { 0 });
        game.call(functions::ATTACK_NEW, &[owner, data]);
    }

    /// Its arguments are not published. Null if there is no room for another.
    pub(crate) fn attack_new(&self, game: &Game, owner: u64, data: u64) -> u64 {
        game.actors.object_of(game, owner, "attack_new");
        let row = self.find_row(game, game.get(data, attack::ROW_ID).into());
        let mut addresses = (0..CAPACITY).map(|index| game.address(scratch::ATTACKS) + index * SIZE);
        let Some(address) = addresses.find(|&at| self.live.borrow().iter().all(|it| it.address != at)) else {
            return 0;
        };
        let unowned = game.options.spell_attacks_unowned && game.global(SCRIPT_THREAD) != 0;
        let handle = if unowned { 0 } else { game.get(owner, actor::HANDLE) };
        let team = game.get(owner, actor::TEAM);
        let flies = row == Row::Shot;
        game.set(address, attack::OWNER, handle);
        game.set(address, attack::SOURCE, if flies { handle } else { 0 });
        game.set(address, attack::LIMIT, game.limits.limit_of(game, owner));
        game.set(address, attack::ROW, data);
        game.set(address, attack::TEAM, team as u8);
        game.set(address, attack::HIT_MASK, !(team_bit(team) | team_bit(0)));
        let forward = movement::forward(game, owner);
        self.live.borrow_mut().push(Attack {
            address,
            owner,
            row,
            position: game.actors.position(game, owner) + forward * row.reach(),
            velocity: if flies { forward * SHOT_SPEED } else { Vec3::ZERO },
            frames_left: if flies { SHOT_FRAMES } else { 0.0 },
        });
        address
    }

    pub(crate) fn end_all_of(&self, owner: u64) {
        self.live.borrow_mut().retain(|attack| attack.owner != owner);
    }

    pub(crate) fn heals(&self, game: &Game, row: u64) -> bool {
        row != 0 && attack::HEALING_KINDS.contains(&game.get(row, attack::ROW_KIND))
    }

    pub(crate) fn can_hit(&self, game: &Game, attack: u64, victim: u64) -> bool {
        let kind = game.actors.object_of(game, victim, "can_hit").kind;
        if self.heals(game, game.get(attack, attack::ROW)) {
            return kind.is_party();
        }
        let shielded = kind.is_party()
            && (game.get(victim, actor::INVULNERABLE) > 0.0 || game.has(victim, actor::STATE_FLAGS, actor::IN_LIMIT));
        game.get(attack, attack::HIT_MASK) & team_bit(game.get(victim, actor::TEAM)) != 0
            && !shielded
            && !game.has(victim, actor::FLAGS, actor::UNHITTABLE)
    }

    pub(crate) fn hit_pass(&self, game: &Game) {
        for mut attack in self.live.take() {
            if attack.row != Row::Cure && game.fixtures.hits_are_off() {
                continue;
            }
            let landed = self.strike(game, &attack);
            attack.position += attack.velocity * game.step();
            attack.frames_left -= game.step();
            if !landed && attack.frames_left > 0.0 {
                self.live.borrow_mut().push(attack);
            }
        }
    }

    fn strike(&self, game: &Game, attack: &Attack) -> bool {
        let mut landed = false;
        for victim in game.actors.list(game) {
            if self.is_exposed(game, attack, victim)
                && game.ask(functions::CAN_HIT, &[attack.address, victim])
                && game.actors.position(game, victim).distance(attack.position) < attack.row.radius()
            {
                self.resolve_hit(game, attack, victim);
                landed = true;
            }
        }
        landed
    }

    fn is_exposed(&self, game: &Game, attack: &Attack, victim: u64) -> bool {
        let is_target = match attack.row {
            Row::Cure => game.options.cure_reaches_clones || !game.actors.is_clone(game, victim),
            _ => victim != attack.owner,
        };
        is_target
            && game.get(victim, actor::STATUS) != 0
            && !game.actors.is_dead(game, victim)
            && !game.actors.going_away(game, victim)
            && !game.actors.mind(game, victim).departed
    }

    fn resolve_hit(&self, game: &Game, attack: &Attack, victim: u64) {
        if attack.row == Row::Limit && game.get(attack.address, attack::LIMIT) == 0 {
            game.trap(Trap::LimitAttackWithoutLimit, format_args!("{:#x} is in no Limit", attack.owner));
        }
        let record = game.address(block::HIT);
        let row = game.get(attack.address, attack::ROW);
        game.set(record, hit::DIRECTION, movement::offset(game, attack.owner, victim).normalize_or_zero());
        game.set(record, hit::ATTACKER, game.get(attack.owner, actor::HANDLE));
        game.set(record, hit::VICTIM, game.get(victim, actor::HANDLE));
        game.set(record, hit::FLAGS, 0);
        game.set(record, hit::ATTACK, game.handle(attack.address));
        game.set(record, hit::ROW, game.handle(row));
        game.set(record, hit::STAT, 0);
        game.set(record, hit::DAMAGE, game.get(row, attack::ROW_POWER).into());
        let kind = game.actors.kind(game, victim);
        if kind.is_enemy() {
            game.call(functions::RECORD_ATTACKER, &[victim, attack.owner]);
        }
        let from = if kind == Kind::Player { functions::FROM_PLAYER_HIT } else { 0 };
        game.call_from(from, functions::APPLY_HIT, &[victim, record]);
        if kind == Kind::Enemy && !game.actors.is_dead(game, victim) && !game.has(record, hit::FLAGS, hit::NO_REACTION)
        {
            motion::act(game, victim, motion::FLINCH);
        }
    }
}

fn team_bit(team: u32) -> u8 {
    1_u8.checked_shl(team).unwrap_or(0)
}
