//! Attack objects, and the pass that tests them against actors. Ranges and speeds are stand-in values.

use std::cell::RefCell;

use glam::Vec3;

use crate::attack_rows::Row;
use crate::layout::global::{ATTACK_HEAD, SCRIPT_THREAD};
use crate::layout::{actor, attack, scratch};
use crate::memory::at;
use crate::script::threads;
use crate::{Game, Trap, boss, functions, hits, movement};

/// How near an attacker comes before it swings.
pub(crate) const MELEE_RANGE: f32 = 100.0;
const SHOT_SPEED: f32 = 12.0;
const SHOT_FRAMES: f32 = 60.0;

const CAPACITY: u64 = 64;
const SIZE: u64 = 0x200;

#[derive(Clone, Copy)]
struct Attack {
    address: u64,
    owner: u64,
    row: Row,
    position: Vec3,
    radius: f32,
    velocity: Vec3,
    life: Life,
    /// A bit for each actor that it has met, which it does not meet again.
    met: u128,
}

#[derive(Clone, Copy, PartialEq)]
enum Life {
    /// It lasts until it lands, or for this many frames after its first hit pass.
    Frames(f32),
    /// A script made it, and has to free it.
    Scripted,
    /// It lasts while its owner guards.
    Guard,
}

#[derive(Default)]
pub(crate) struct Attacks {
    live: RefCell<Vec<Attack>>,
}

impl Attacks {
    pub(crate) fn motion_attack(&self, game: &Game, set: u64, id: u32) {
        let owner = game.follow(set, at(0));
        if !game.actors.exists(game, owner) {
            game.trap(Trap::AttackWithoutOwner, format_args!("the attack set at {set:#x} has no owner"));
        }
        game.actors.change_mind(game, owner, |mind| mind.swings += 1);
        self.launch(game, owner, Row::find(game, id));
    }

    /// Null if none was made.
    pub(crate) fn launch(&self, game: &Game, owner: u64, row: Row) -> u64 {
        game.call(functions::ATTACK_NEW, &[owner, row.write(game)])
    }

    /// It hits nobody in the hit pass until it has been given a radius.
    pub(crate) fn new_for_script(&self, game: &Game, owner: u64, id: u32) -> u64 {
        let address = self.launch(game, owner, Row::find(game, id));
        if self.is_live(address) {
            game.set(address, attack::OWNER, game.get(owner, actor::HANDLE));
        }
        self.change(address, |attack| {
            attack.life = Life::Scripted;
            attack.radius = 0.0;
            attack.velocity = Vec3::ZERO;
        });
        address
    }

    /// Its arguments are not published. Null if there is no room for another.
    pub(crate) fn attack_new(&self, game: &Game, owner: u64, data: u64) -> u64 {
        game.actors.object_of(game, owner, "attack_new");
        let row = Row::find(game, game.get(data, attack::ROW_ID).into());
        let mut addresses = (0..CAPACITY).map(|index| game.address(scratch::ATTACKS) + index * SIZE);
        let Some(address) = addresses.find(|&address| !self.is_live(address)) else { return 0 };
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
        game.set(address, attack::REACTION_SOURCE, 0);
        game.set(address, attack::REACTION_COMMAND, 0);
        let forward = movement::forward(game, owner);
        self.live.borrow_mut().push(Attack {
            address,
            owner,
            row,
            position: game.actors.position(game, owner) + forward * row.reach(),
            radius: row.radius(),
            velocity: if flies { forward * SHOT_SPEED } else { Vec3::ZERO },
            life: if row.is_guard() { Life::Guard } else { Life::Frames(if flies { SHOT_FRAMES } else { 0.0 }) },
            met: 0,
        });
        self.link(game);
        address
    }

    fn link(&self, game: &Game) {
        let mut next = 0;
        for attack in self.live.borrow().iter().rev() {
            game.set(attack.address, attack::NEXT, game.ptr_to_handle(next));
            next = attack.address;
        }
        game.set_global(ATTACK_HEAD, next);
    }

    fn find(&self, wanted: impl Fn(&Attack) -> bool) -> Option<Attack> {
        self.live.borrow().iter().find(|attack| wanted(attack)).copied()
    }

    fn change(&self, address: u64, change: impl FnOnce(&mut Attack)) {
        if let Some(attack) = self.live.borrow_mut().iter_mut().find(|attack| attack.address == address) {
            change(attack);
        }
    }

    pub(crate) fn is_live(&self, address: u64) -> bool {
        self.find(|attack| attack.address == address).is_some()
    }

    pub(crate) fn check(&self, game: &Game, address: u64, user: &str) {
        if !self.is_live(address) {
            game.trap(Trap::AttackGone, format_args!("{user} was given {address:#x}, where there is no attack"));
        }
    }

    pub(crate) fn set_radius(&self, address: u64, radius: f32) {
        self.change(address, |attack| attack.radius = radius);
    }

    pub(crate) fn set_position(&self, address: u64, position: Vec3) {
        self.change(address, |attack| attack.position = position);
    }

    pub(crate) fn free(&self, game: &Game, address: u64) {
        self.end_each(game, |attack| attack.address == address);
    }

    pub(crate) fn end_all_of(&self, game: &Game, owner: u64) {
        self.end_each(game, |attack| attack.owner == owner);
    }

    fn end_each(&self, game: &Game, over: impl Fn(&Attack) -> bool) {
        self.live.borrow_mut().retain(|attack| !over(attack));
        self.link(game);
    }

    fn guard_of(&self, owner: u64) -> Option<Attack> {
        self.find(|attack| attack.owner == owner && attack.row.is_guard())
    }

    /// Makes this the owner's guard, or with none takes the guard down.
    pub(crate) fn keep_guard(&self, game: &Game, owner: u64, wanted: Option<Row>) {
        if self.guard_of(owner).map(|guard| guard.row) == wanted {
            return;
        }
        self.end_each(game, |attack| attack.owner == owner && attack.life == Life::Guard);
        if let Some(row) = wanted {
            self.launch(game, owner, row);
        }
    }

    pub(crate) fn scripted_positions(&self) -> Vec<[f32; 3]> {
        let live = self.live.borrow();
        live.iter().filter(|attack| attack.life == Life::Scripted).map(|attack| attack.position.into()).collect()
    }

    /// An attack within range of this place that offers a reaction command.
    pub(crate) fn offering_near(&self, game: &Game, place: Vec3, range: f32) -> Option<u64> {
        let offers = |attack: &Attack| game.get(attack.address, attack::REACTION_COMMAND) != 0;
        self.find(|attack| offers(attack) && attack.position.distance(place) < range).map(|attack| attack.address)
    }

    pub(crate) fn heals(&self, game: &Game, row: u64) -> bool {
        row != 0 && attack::HEALING_KINDS.contains(&game.get(row, attack::ROW_KIND))
    }

    pub(crate) fn can_hit(&self, game: &Game, attack: u64, victim: u64) -> bool {
        let kind = game.actors.object_of(game, victim, "can_hit").kind;
        if self.heals(game, game.get(attack, attack::ROW)) {
            return kind.is_party();
        }
        game.get(attack, attack::HIT_MASK) & team_bit(game.get(victim, actor::TEAM)) != 0
            && !hits::is_protected(game, victim)
    }

    /// Hits the victim wherever it is, and whatever guard it holds.
    pub(crate) fn strike(&self, game: &Game, address: u64, victim: u64) {
        if let Some(attack) = self.find(|attack| attack.address == address) {
            self.land(game, &attack, victim, 0);
        }
    }

    pub(crate) fn hit_pass(&self, game: &Game) {
        let addresses: Vec<u64> = self.live.borrow().iter().map(|attack| attack.address).collect();
        for address in addresses {
            let Some(attack) = self.find(|attack| attack.address == address && !attack.row.is_guard()) else {
                continue;
            };
            let harmless = attack.row != Row::Cure && game.fixtures.hits_are_off();
            let spent = harmless || self.sweep(game, &attack);
            let Life::Frames(frames) = attack.life else { continue };
            if spent || frames <= game.step() {
                self.free(game, address);
                continue;
            }
            self.change(address, |attack| {
                attack.position += attack.velocity * game.step();
                attack.life = Life::Frames(frames - game.step());
            });
        }
    }

    /// True if it met anybody.
    fn sweep(&self, game: &Game, attack: &Attack) -> bool {
        let mut met_any = false;
        for victim in game.actors.list(game) {
            let bit = game.actors.bit_of(game, victim);
            if attack.met & bit == 0
                && self.is_exposed(game, attack, victim)
                && game.ask(functions::CAN_HIT, &[attack.address, victim])
                && game.actors.position(game, victim).distance(attack.position) < attack.radius
            {
                self.change(attack.address, |attack| attack.met |= bit);
                self.meet(game, attack, victim);
                met_any = true;
            }
        }
        met_any
    }

    fn is_exposed(&self, game: &Game, attack: &Attack, victim: u64) -> bool {
        let is_target = match attack.row {
            Row::Cure => game.options.cure_reaches_clones || !game.actors.is_clone(game, victim),
            _ => victim != attack.owner && game.actors.mind(game, attack.owner).parent != victim,
        };
        is_target
            && game.get(victim, actor::STATUS) != 0
            && !game.actors.is_dead(game, victim)
            && !game.actors.going_away(game, victim)
            && !game.actors.mind(game, victim).departed
    }

    fn meet(&self, game: &Game, attack: &Attack, victim: u64) {
        let Some(guard) = self.guard_of(victim).filter(|_| attack.row != Row::Cure) else {
            return self.land(game, attack, victim, boss::channel_hit_by(game, victim, attack.row));
        };
        if victim == game.players.local() {
            game.tally.count(|tally| tally.guarded += 1);
        }
        if guard.row == Row::Reflect {
            threads::raise_event(game, attack.owner, threads::REFLECT, &[]);
        }
    }

    fn land(&self, game: &Game, attack: &Attack, victim: u64, channel: u8) {
        if attack.row == Row::Limit && game.get(attack.address, attack::LIMIT) == 0 {
            game.trap(Trap::LimitAttackWithoutLimit, format_args!("{:#x} is in no Limit", attack.owner));
        }
        let reaction = attack.row.reaction();
        hits::deliver(game, hits::Hit { attack: attack.address, attacker: attack.owner, victim, channel, reaction });
    }
}

fn team_bit(team: u32) -> u8 {
    1_u8.checked_shl(team).unwrap_or(0)
}
