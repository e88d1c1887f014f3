//! Which of the game's enemies are shared, and by what ids.
//!
//! They are the ordinary ones from roaming packs. Any other is left to each game.

use coop_client::{
    ActorId, Blob, Claim, Enemy, InstanceId, LoadId, Role, Scaling, SeenEnemy, SpawnKey, ZoneEvent, ZoneOrders,
};

use super::motion::Playing;
use super::packs::Packs;
use crate::Capability;
use crate::game::actor::Actor;
use crate::game::layout::{actor, group, object};
use crate::game::memory::{Memory, Ptr};
use crate::game::world::Pack;
use crate::kh2::State;
use crate::place::Place;

#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub(super) enum Mode {
    /// The game runs them as it would alone.
    #[default]
    Native,
    Owner,
    Mirror,
}

/// What a spawn key says.
#[derive(Clone, Copy)]
pub(super) struct Origin {
    pub(super) pack: u16,
    pub(super) serial: u16,
    /// It depends on a battle level that can differ between PCs, so the first owner's stays with the enemy.
    pub(super) base_hp: u32,
}

impl Origin {
    pub(super) fn read(key: SpawnKey) -> Option<Self> {
        let [a, b, c, d, base_hp @ ..] = <[u8; 8]>::try_from(key.bytes()).ok()?;
        let pack = u16::from_le_bytes([a, b]);
        let serial = u16::from_le_bytes([c, d]);
        Some(Self { pack, serial, base_hp: u32::from_le_bytes(base_hp) })
    }

    fn key(self) -> SpawnKey {
        let [a, b] = self.pack.to_le_bytes();
        let [c, d] = self.serial.to_le_bytes();
        let [e, f, g, h] = self.base_hp.to_le_bytes();
        Blob::new([a, b, c, d, e, f, g, h])
    }
}

#[derive(Clone, Copy, Debug)]
pub(super) struct Tracked {
    pub(super) actor: Actor,
    pub(super) record: Ptr,
    pub(super) object: u32,
    /// `None` until it is numbered for the current instance.
    pub(super) id: Option<ActorId>,
    /// Its maximum HP before any scaling.
    pub(super) base_hp: u32,
    /// Dead or fading. It stays in the list, so that it is not taken for a new one.
    pub(super) finished: bool,
    /// We are taking it away, which the game may take its time over. It counts the frames since.
    pub(super) fading: Option<u32>,
    pub(super) playing: Option<Playing>,
}

impl Tracked {
    /// `None` unless it is of the kind that is shared.
    pub(super) fn new(memory: Memory, actor: Actor) -> Option<Self> {
        let record = memory.get(actor.0, actor::RECORD);
        let ordinary = actor.object_type(memory) == Some(object::ORDINARY_ENEMY) && actor.has_pool_status(memory);
        (ordinary && !record.is_null() && Pack::at(memory, memory.get(actor.0, actor::GROUP)).is_some()).then(|| {
            let object = actor.object(memory);
            let base_hp = actor.hp(memory).max;
            let finished = actor.is_dead(memory);
            Self { actor, record, object, id: None, base_hp, finished, fading: None, playing: None }
        })
    }
}

#[derive(Default)]
pub(crate) struct Enemies {
    pub(super) mode: Mode,
    pub(super) tracked: Vec<Tracked>,
    /// As last reported.
    pub(crate) listed: Vec<Enemy>,
    pub(super) scaling: Scaling,
    pub(super) claims: Vec<Claim>,
    pub(super) told: Vec<Enemy>,
    pub(super) deaths: Vec<ActorId>,
    pub(super) removals: Vec<ActorId>,
    pub(super) kills: u32,
    pub(super) cleared: bool,
    pub(crate) packs: Packs,
    /// What the ids were given under. They outlast a change of role.
    numbering: Option<(LoadId, Option<InstanceId>)>,
    role: Option<Role>,
    next_id: u32,
}

impl Enemies {
    pub(crate) fn is_owner(&self) -> bool {
        self.mode == Mode::Owner
    }

    pub(crate) fn is_fighting(&self, place: Place) -> bool {
        !self.listed.is_empty() || (self.is_owner() && place.is_our_fight() && !self.cleared)
    }

    /// Mirrored enemies get their own minds back.
    pub(crate) fn release(&mut self) {
        *self = Self { tracked: std::mem::take(&mut self.tracked), ..Self::default() };
    }

    pub(crate) fn inspect(&self, memory: Memory) -> Vec<SeenEnemy> {
        let living =
            self.tracked.iter().filter(|it| self.mode != Mode::Native && !it.finished && !it.actor.is_dead(memory));
        let seen = |it: &Tracked| {
            Some(SeenEnemy::new(
                it.id?,
                &format!("object {}", it.object),
                it.actor.hp(memory),
                it.actor.position(memory),
            ))
        };
        living.filter_map(seen).collect()
    }

    fn take_role(&mut self, memory: Memory, zone: &ZoneOrders) {
        if self.numbering.replace((zone.load, zone.instance)) != Some((zone.load, zone.instance)) {
            for it in &mut self.tracked {
                it.id = None;
            }
            self.packs = Packs::default();
            self.role = None;
        }
        if let Some(checkpoint) = zone.checkpoint {
            self.packs.inherit(checkpoint);
        }
        if self.role.replace(zone.role) == Some(zone.role) {
            return;
        }
        self.next_id = if let Role::Owner { first_id } = zone.role { first_id.0 } else { ActorId::FIRST_STRAY.0 };
        for it in &mut self.tracked {
            it.id = it.id.filter(|&id| id < ActorId::FIRST_STRAY);
            it.playing = None;
        }
        // This game may have set packs off before the zone was shared.
        if self.is_owner() {
            let begun = |pack: &Pack| {
                pack.is_beaten(memory)
                    || self.tracked.iter().any(|it| memory.get(it.actor.0, actor::GROUP) == pack.group)
            };
            for pack in memory.packs().filter(begun) {
                self.packs.note_sprung(pack.id(memory));
            }
        }
    }

    pub(super) fn forget_actors(&mut self) {
        self.tracked.clear();
        self.claims.clear();
    }

    /// A living shared enemy, in the given mode.
    pub(super) fn find(&mut self, mode: Mode, actor: Actor) -> Option<&mut Tracked> {
        self.tracked.iter_mut().find(|it| self.mode == mode && it.actor == actor && !it.finished)
    }

    pub(super) fn mirrors(&mut self, actor: Actor) -> bool {
        self.find(Mode::Mirror, actor).is_some()
    }

    pub(super) fn is_fading(&self, actor: Actor) -> bool {
        self.tracked.iter().any(|it| it.actor == actor && it.fading.is_some())
    }

    pub(super) fn has(&self, id: ActorId) -> bool {
        self.tracked.iter().any(|it| it.id == Some(id) && !it.finished)
    }
}

impl State {
    /// Brings the list up to date from the game's own, for the next report.
    pub(crate) fn count_enemies(&mut self, memory: Memory) {
        let enemies = &mut self.enemies;
        enemies.listed.clear();
        let before = enemies.tracked.len();
        for actor in memory.actors() {
            let same = |it: &&Tracked| {
                it.actor == actor
                    && it.record == memory.get(actor.0, actor::RECORD)
                    && it.object == actor.object(memory)
            };
            let known = enemies.tracked[..before].iter().find(same).copied();
            enemies.tracked.extend(known.or_else(|| Tracked::new(memory, actor)));
        }
        enemies.tracked.drain(..before);
        if enemies.mode == Mode::Native {
            return;
        }
        let player = memory.player();
        for it in enemies.tracked.iter_mut().filter(|it| !it.finished) {
            it.finished = it.actor.is_going_away(memory) || it.actor.is_dead(memory);
            if it.finished {
                if it.actor.is_dead(memory) {
                    self.events.extend(it.id.map(death));
                    enemies.kills += 1;
                }
                continue;
            }
            let id = *it.id.get_or_insert_with(|| {
                enemies.next_id += 1;
                ActorId(enemies.next_id - 1)
            });
            let pack = Pack::at(memory, memory.get(it.actor.0, actor::GROUP)).map_or(0, |pack| pack.id(memory));
            let origin = Origin { pack, serial: memory.get(it.record, group::RECORD_SERIAL), base_hp: it.base_hp };
            let target = Actor(memory.decode(memory.get(it.actor.0, actor::TARGET)));
            let target = if Some(target) == player { Some(self.seat) } else { self.puppets.seat_of(target) };
            // An owner reports the HP that it is about to write, so that nobody sees an enemy unscaled.
            let hp = it.actor.hp(memory);
            let hp = if enemies.mode == Mode::Owner { enemies.scaling.apply(hp, it.base_hp, false) } else { hp };
            let listed = enemies.listed.push_mut(Enemy::new(id, it.object, it.actor.pose(memory), hp));
            listed.spawn_key = origin.key();
            listed.target = target;
        }
        self.judge_our_fight(memory);
    }

    pub(crate) fn follow_enemies(&mut self, memory: Memory, zone: Option<&ZoneOrders>) {
        if !self.can(Capability::Enemies) || !self.room.is_shared() {
            return self.enemies.release();
        }
        let can_damage = self.can(Capability::Damage);
        let playing = self.room.is_playing();
        let enemies = &mut self.enemies;
        let idle = ZoneOrders::default();
        let zone = zone.unwrap_or(&idle);
        enemies.mode = if matches!(zone.role, Role::Owner { .. }) { Mode::Owner } else { Mode::Mirror };
        enemies.scaling = zone.scaling;
        enemies.take_role(memory, zone);
        zone.enemies.clone_into(&mut enemies.told);
        zone.removals.clone_into(&mut enemies.removals);
        enemies.deaths.clear();
        for enemy in zone.deaths.iter().map(|dead| dead.id) {
            // One that was never created here has no body to die, and so drops nothing.
            if enemies.has(enemy) { enemies.deaths.push(enemy) } else { self.events.push(death(enemy)) }
        }
        enemies.claims.clear();
        for &claim in &zone.claims {
            if can_damage && playing && enemies.has(claim.hit.enemy) {
                enemies.claims.push(claim)
            } else {
                self.events.push(ZoneEvent::Settled(claim.id))
            }
        }
    }

    /// `actor`'s HP has just been changed through the game's own path.
    pub(super) fn note_death(&mut self, memory: Memory, actor: Actor) {
        let mode = self.enemies.mode;
        if let Some(it) = self.enemies.find(mode, actor).filter(|_| mode != Mode::Native && actor.is_dead(memory)) {
            it.finished = true;
            self.events.extend(it.id.map(death));
            self.enemies.kills += 1;
        }
    }
}

/// It owes nobody anything, as each game rolls its own drops.
pub(super) fn death(enemy: ActorId) -> ZoneEvent {
    ZoneEvent::Died { enemy, bounty: None }
}

/// Whether the game's death path can be run on it.
pub(super) fn can_die(memory: Memory, actor: Actor) -> bool {
    !actor.is_dead(memory) && !actor.is_going_away(memory) && !memory.get(actor.0, actor::SCRIPT).is_null()
}
