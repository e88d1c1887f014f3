//! Showing the owner's enemies: creating each from the room's own record, posing it, and ending it.

use coop_client::{ActorId, Enemy};

use super::death;
use super::origin::Origin;
use crate::bodies::{Animator, Mode, Playing, Tracked};
use crate::context::Context;
use crate::features::{Feature, FrameOrders, Handles, Hook, On};
use crate::game::actor::{Actor, Controller};
use crate::game::attack::Attack;
use crate::game::functions::{
    AddStat, CanHit, ChainMotion, EnemyBrain, HpBarGain, HpBarLoss, ObjectLoaded, SpawnRecordAt, SpawnTask,
    SpawningBlocked, StartRemoval,
};
use crate::game::memory::Ptr;
use crate::game::motion;
use crate::game::spawn::{Pack, Record};
use crate::game::status::{self, HP_STAT};
use crate::part::Part;
use crate::verify::Unverified;

/// An enemy with an effect still playing does not go by itself once it has faded, and counts against the room's budget.
const FADE_FRAMES: u32 = 90;
const SPAWNS_PER_FRAME: usize = 4;
/// Status records that are left for the game itself.
const SPARE_STATUS_RECORDS: i32 = 20;

/// By the last orders.
#[derive(Default)]
struct Told {
    enemies: Vec<Enemy>,
    deaths: Vec<ActorId>,
    removals: Vec<ActorId>,
}

pub(in crate::features) struct Mirror {
    spawn_record_at: SpawnRecordAt,
    spawning_blocked: SpawningBlocked,
    object_loaded: ObjectLoaded,
    add_stat: AddStat,
    hp_bar_loss: HpBarLoss,
    hp_bar_gain: HpBarGain,
    start_removal: StartRemoval,
    animator: Animator,
    told: Part<Told>,
}

impl Feature for Mirror {
    fn subscribe(on: &mut On<Self>) {
        on.hook::<SpawnTask>(Self::spawn_task);
        on.hook::<EnemyBrain>(Self::enemy_brain);
        on.hook::<ChainMotion>(Self::chain_motion);
        on.hook::<CanHit>(Self::can_hit);
        on.after_update(Self::drive);
        on.orders(Self::obey);
    }
}

impl Mirror {
    pub(in crate::features) fn new(handles: &Handles) -> Result<Self, Unverified> {
        Ok(Self {
            spawn_record_at: handles.get()?,
            spawning_blocked: handles.get()?,
            object_loaded: handles.get()?,
            add_stat: handles.get()?,
            hp_bar_loss: handles.get()?,
            hp_bar_gain: handles.get()?,
            start_removal: handles.get()?,
            animator: Animator::new(handles)?,
            told: Part::default(),
        })
    }

    fn obey(&self, cx: Context, orders: FrameOrders) {
        let mut told = self.told.edit();
        told.enemies.clear();
        told.deaths.clear();
        told.removals.clear();
        let Some(zone) = orders.zone.filter(|_| cx.room.get().is_shared()) else {
            return;
        };
        told.enemies.extend_from_slice(&zone.enemies);
        told.removals.extend_from_slice(&zone.removals);
        for dead in &zone.deaths {
            if cx.enemies.get().has(dead.id) {
                told.deaths.push(dead.id);
            } else {
                // One that was never created here has no body to die, and so drops nothing.
                cx.report_in_zone(death(dead.id));
            }
        }
    }

    /// Just after this is the one proven moment at which to create an actor.
    fn spawn_task(&self, hook: &Hook, (): ()) -> u64 {
        let result = hook.proceed();
        let cx = hook.cx;
        let memory = cx.memory;
        for (told, origin, pack, record) in self.missing(cx) {
            let has_room = memory.gate_is_open() && status::free_records(memory) > SPARE_STATUS_RECORDS;
            if !has_room || self.spawning_blocked.call(memory) || !self.object_loaded.call(memory, told.kind, Ptr::NULL)
            {
                break;
            }
            let position = memory.lend(told.pose.position.extend(1.0).to_array());
            // The room's budget may refuse it, and it is tried again in the next frame.
            let actor = self.spawn_record_at.call(memory, record, pack.group, position);
            if let Some(enemy) = Tracked::new(memory, actor) {
                cx.enemies.edit().add(Tracked { id: Some(told.id), base_hp: origin.base_hp, ..enemy });
            }
        }
        result
    }

    /// Those to create in this frame.
    fn missing(&self, cx: Context) -> Vec<(Enemy, Origin, Pack, Record)> {
        let enemies = cx.enemies.get();
        if enemies.mode() != Mode::Mirror || !cx.room.get().is_safe() {
            return Vec::new();
        }
        let with_source = |told: &Enemy| {
            let origin = Origin::read(told.spawn_key)?;
            let (pack, record) = origin.record(cx.memory, told.kind)?;
            Some((*told, origin, pack, record))
        };
        let told = self.told.get();
        let missing = told.enemies.iter().filter(|told| !enemies.has(told.id) && told.pose.position.is_finite());
        missing.filter_map(with_source).take(SPAWNS_PER_FRAME).collect()
    }

    fn enemy_brain(&self, hook: &Hook, actor: Actor) -> u64 {
        let has_no_mind = hook.cx.enemies.get().mirrors(actor) || hook.cx.enemies.get().is_fading(actor);
        hook.proceed_unless(has_no_mind)
    }

    fn chain_motion(&self, hook: &Hook, controller: Controller) -> u64 {
        let is_driven = hook.cx.enemies.get().mirrors(controller.actor());
        Animator::swallow_if(hook, controller, is_driven)
    }

    fn can_hit(&self, hook: &Hook, (attack, _): (Attack, Actor)) -> u64 {
        let cx = hook.cx;
        let is_leaving = attack.attackers(cx.memory).into_iter().any(|attacker| cx.enemies.get().is_fading(attacker));
        hook.proceed_unless(is_leaving)
    }

    fn drive(&self, cx: Context, actor: Actor) {
        let id = cx.enemies.get().find(Mode::Mirror, actor).and_then(|enemy| enemy.id);
        if let Some(id) = id {
            self.mirror(cx, actor, id);
        }
        self.finish_fade(cx, actor);
    }

    fn mirror(&self, cx: Context, actor: Actor, id: ActorId) {
        let told = self.told.get().enemies.iter().find(|told| told.id == id).copied();
        if self.told.get().deaths.contains(&id) {
            cx.report_in_zone(death(id));
            self.kill(cx, actor);
        } else if self.told.get().removals.contains(&id) {
            take_away(cx, actor);
        } else if let Some(told) = told {
            self.pose(cx, actor, &told);
        } else {
            actor.hold_still(cx.memory);
        }
    }

    fn pose(&self, cx: Context, actor: Actor, told: &Enemy) {
        let memory = cx.memory;
        let is_foreign = told.pose.action & motion::FOREIGN != 0;
        let wanted = if is_foreign { Playing::free(motion::IDLE) } else { Playing::of_enemy(told.pose) };
        let before = cx.enemies.edit().entry(actor).and_then(|enemy| enemy.playing.replace(wanted));
        self.animator.play(cx, actor, before, wanted, motion::IDLE);
        actor.place(memory, told.pose.position, told.pose.facing);
        let shown = actor.hp(memory);
        if shown == told.hp {
            return;
        }
        actor.status(memory).write_hp(memory, told.hp);
        if told.hp.now < shown.now {
            self.hp_bar_loss.call(memory, actor, HP_STAT, actor.hp(memory).now);
        } else {
            self.hp_bar_gain.call(memory, actor, HP_STAT, actor.hp(memory).now);
        }
    }

    fn kill(&self, cx: Context, actor: Actor) {
        let memory = cx.memory;
        // From here the game's own motions are let through again.
        if let Some(enemy) = cx.enemies.edit().entry(actor) {
            enemy.is_finished = true;
        }
        if actor.can_die(memory) {
            self.add_stat.call(memory, actor, -(actor.hp(memory).now as i32), HP_STAT, 0);
        }
        // Some enemies have a floor under their HP.
        if !actor.is_dead(memory) {
            take_away(cx, actor);
        }
    }

    fn finish_fade(&self, cx: Context, actor: Actor) {
        let mut is_overdue = false;
        if let Some(frames) = cx.enemies.edit().entry(actor).and_then(|enemy| enemy.fading.as_mut()) {
            *frames += 1;
            is_overdue = *frames == FADE_FRAMES;
        }
        if is_overdue {
            self.start_removal.call(cx.memory, actor);
        }
    }
}

fn take_away(cx: Context, actor: Actor) {
    actor.fade_out(cx.memory);
    if let Some(enemy) = cx.enemies.edit().entry(actor) {
        enemy.is_finished = true;
        enemy.fading = Some(0);
    }
}
