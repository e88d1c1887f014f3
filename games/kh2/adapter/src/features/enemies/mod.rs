//! Shared enemies. [`Sharing`] numbers and reports them, [`Owner`] runs them, and [`Spawner`] and [`Mirror`]
//! show another game's. [`Packs`] goes on with what another game has begun.

mod bosses;
mod details;
mod mirror;
mod origin;
mod owner;
mod packs;
mod revenge;
mod spawner;

use coop_client::{ActorId, Enemy, Health, InstanceId, LoadId, Report, Role, Scaling, ZoneEvent, ZoneOrders};

pub(super) use self::bosses::Bosses;
pub(super) use self::details::Details;
pub(super) use self::mirror::Mirror;
use self::origin::Origin;
pub(super) use self::owner::Owner;
pub(super) use self::packs::Packs;
pub(super) use self::revenge::Revenge;
pub(super) use self::spawner::Spawner;
use crate::Capability;
use crate::bodies::{Class, Mode, Scope, Tracked};
use crate::context::Context;
use crate::features::{Feature, FrameOrders, Hook, On};
use crate::game::actor::Actor;
use crate::game::functions::AddStat;
use crate::game::spawn::Group;
use crate::game::status::CHANNEL_COUNT;
use crate::part::Part;
use crate::place::NOT_BUILT;
use crate::room::RoomEvent;

#[derive(Default)]
struct State {
    /// As last reported.
    listed: Vec<Enemy>,
    /// Not only props were.
    has_enemies: bool,
    scaling: Scaling,
    /// What the ids were given under. They outlast a change of role.
    numbering: Option<(LoadId, Option<InstanceId>)>,
    role: Option<Role>,
    /// One of our own fights has been won.
    is_cleared: bool,
}

#[derive(Default)]
pub(super) struct Sharing(Part<State>);

impl Feature for Sharing {
    fn subscribe(on: &mut On<Self>) {
        on.hook::<AddStat>(Self::add_stat);
        on.room(Self::follow_room);
        on.report(Self::report);
        on.orders(Self::obey);
        on.leaving(|this| this.0.set(State::default()));
    }
}

impl Sharing {
    fn scaling(&self) -> Scaling {
        self.0.get().scaling
    }

    fn follow_room(&self, _: Context, event: RoomEvent) {
        if matches!(event, RoomEvent::Arrived { .. }) {
            self.0.set(State::default());
        }
    }

    fn report(&self, cx: Context, report: &mut Report) {
        let Some(zone) = report.zones.first_mut() else {
            return;
        };
        let mut state = self.0.edit();
        if cx.room.get().is_playing() && cx.memory.first_actor().is_some() {
            state.list_enemies(cx);
            state.judge_our_fight(cx);
        }
        let runs_our_fight = cx.enemies.get().mode() == Mode::Owner && cx.room.get().place().is_our_fight();
        zone.enemies.extend_from_slice(&state.listed);
        zone.fighting |= state.has_enemies || (runs_our_fight && !state.is_cleared);
    }

    fn obey(&self, cx: Context, orders: FrameOrders) {
        let mut state = self.0.edit();
        if !cx.room.get().is_shared() {
            *state = State::default();
            return cx.enemies.edit().release();
        }
        let idle = ZoneOrders::default();
        let zone = orders.zone.unwrap_or(&idle);
        let is_owner = matches!(zone.role, Role::Owner { .. });
        cx.enemies.edit().share(if is_owner { Mode::Owner } else { Mode::Mirror }, scope(cx));
        state.scaling = zone.scaling;
        state.take_role(cx, zone);
    }

    /// Every change of HP ends up here. A mirrored enemy's, and its parts', is not this game's to make.
    fn add_stat(&self, hook: &Hook, (actor, _, stat, _): (Actor, i32, i32, i32)) -> u64 {
        let cx = hook.cx;
        if (0..CHANNEL_COUNT as i32).contains(&stat) && cx.enemies.get().mirrors(actor) {
            return actor.hp(cx.memory).now.into();
        }
        let result = hook.proceed();
        report_if_dead(cx, actor);
        result
    }
}

impl State {
    fn take_role(&mut self, cx: Context, zone: &ZoneOrders) {
        let mut enemies = cx.enemies.edit();
        let numbering = Some((zone.load, zone.instance));
        if self.numbering != numbering {
            self.numbering = numbering;
            self.role = None;
            for enemy in enemies.all() {
                enemy.id = None;
            }
        }
        if self.role == Some(zone.role) {
            return;
        }
        self.role = Some(zone.role);
        enemies.number_from(ActorId::FIRST_STRAY);
        for enemy in enemies.all() {
            enemy.id = enemy.id.filter(|&id| id < ActorId::FIRST_STRAY);
            enemy.playing = None;
        }
        if let Role::Owner { first_id } = zone.role {
            enemies.number_from(first_id);
        }
        enemies.number_newcomers();
    }

    fn list_enemies(&mut self, cx: Context) {
        let memory = cx.memory;
        let mut enemies = cx.enemies.edit();
        enemies.take_census(memory);
        self.listed.clear();
        self.has_enemies = false;
        let mode = enemies.mode();
        if mode == Mode::Native {
            return;
        }
        enemies.number_newcomers();
        for index in 0..enemies.all().len() {
            let actor = enemies.all()[index].actor;
            if let Some(id) = enemies.take_death(memory, actor) {
                cx.report_in_zone(death(id));
            }
            let enemy = &mut enemies.all()[index];
            enemy.is_finished |= actor.is_going_away(memory);
            // The spawner answers for a mirror's others.
            if let Some(id) =
                enemy.id.filter(|_| !enemy.is_finished && (mode == Mode::Owner || enemy.class == Class::Roaming))
            {
                self.list(cx, id, enemy, mode);
            }
        }
    }

    fn list(&mut self, cx: Context, id: ActorId, enemy: &Tracked, mode: Mode) {
        let memory = cx.memory;
        let mut hp = enemy.actor.hp(memory);
        // An owner reports the HP that it is about to write, so that nobody sees an enemy unscaled.
        if mode == Mode::Owner && enemy.class.is_ordinary() {
            hp = self.scaling.apply(hp, enemy.base_hp, false);
        }
        // To the engine all that is listed has some.
        let hp = Health { now: hp.now.max(1), max: hp.max.max(1) };
        let target = enemy.actor.target(memory);
        let listed = self.listed.push_mut(Enemy::new(id, enemy.object, enemy.actor.pose(memory), hp));
        self.has_enemies |= enemy.class != Class::Prop;
        listed.spawn_key = Origin::of(memory, enemy).key();
        listed.target = if !target.is_null() && target == memory.player_pointer() {
            Some(cx.party().seat)
        } else {
            cx.bodies.get().shown_by(target).map(|shown| shown.seat)
        };
    }

    /// Our own fight is over when its packs are. With no pack, the mod's content is missing.
    fn judge_our_fight(&mut self, cx: Context) {
        let memory = cx.memory;
        let room = cx.room.get();
        let enemies = cx.enemies.get();
        let is_ours_to_judge = enemies.mode() == Mode::Owner && room.place().is_our_fight() && !self.is_cleared;
        if !is_ours_to_judge || !room.is_safe() || !self.listed.is_empty() {
            return;
        }
        let is_missing = Group::packs(memory).next().is_none();
        if is_missing {
            cx.tell(format!("The fight has no enemies. {}", NOT_BUILT));
        }
        if is_missing || (enemies.kills() > 0 && Group::packs(memory).all(|pack| pack.is_beaten(memory))) {
            self.is_cleared = true;
            cx.report_in_zone(ZoneEvent::Cleared);
        }
    }
}

fn scope(cx: Context) -> Scope {
    if !cx.has(Capability::Bosses) {
        Scope::Packs
    } else if cx.fight.get().is_story_fight {
        Scope::Everything
    } else {
        Scope::AllEnemies
    }
}

/// Call it when `actor`'s HP has been changed through the game's own path.
pub(super) fn report_if_dead(cx: Context, actor: Actor) {
    if let Some(id) = cx.enemies.edit().take_death(cx.memory, actor) {
        cx.report_in_zone(death(id));
    }
}

/// It owes nobody anything, as each game rolls its own drops.
fn death(enemy: ActorId) -> ZoneEvent {
    ZoneEvent::Died { enemy, bounty: None }
}
