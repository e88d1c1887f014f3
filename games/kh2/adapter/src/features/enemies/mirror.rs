//! Showing the owner's enemies: posing each, and ending it.

use coop_client::{ActorId, Enemy};

use super::death;
use crate::bodies::{Animator, Class, Mode, Playing, Tracked};
use crate::context::Context;
use crate::features::{Feature, FrameOrders, Handles, Hook, On};
use crate::game::actor::{Actor, Controller};
use crate::game::attack::Attack;
use crate::game::functions::{AddStat, CanHit, ChainMotion, EnemyBrain, HpBarGain, HpBarLoss, StartRemoval};
use crate::game::motion;
use crate::game::status::HP_STAT;
use crate::part::Part;
use crate::verify::Unverified;

/// An enemy with an effect still playing does not go by itself once it has faded, and counts against the room's budget.
const FADE_FRAMES: u32 = 90;
/// An enemy that this game has made by itself goes when the owner has had none like it for this long.
const UNPAIRED_FRAMES: u32 = 30;

/// By the last orders.
#[derive(Default)]
struct Told {
    enemies: Vec<Enemy>,
    deaths: Vec<ActorId>,
    removals: Vec<ActorId>,
    /// The owner has been heard from, so an enemy that is not listed is not theirs.
    is_complete: bool,
}

pub(in crate::features) struct Mirror {
    add_stat: AddStat,
    hp_bar_loss: HpBarLoss,
    hp_bar_gain: HpBarGain,
    start_removal: StartRemoval,
    animator: Animator,
    told: Part<Told>,
}

impl Feature for Mirror {
    fn subscribe(on: &mut On<Self>) {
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
            add_stat: handles.get()?,
            hp_bar_loss: handles.get()?,
            hp_bar_gain: handles.get()?,
            start_removal: handles.get()?,
            animator: Animator::new(handles)?,
            told: Part::default(),
        })
    }

    /// The owner's living enemies.
    pub(super) fn with_told<T>(&self, read: impl FnOnce(&[Enemy]) -> T) -> T {
        read(&self.told.get().enemies)
    }

    fn obey(&self, cx: Context, orders: FrameOrders) {
        let mut told = self.told.edit();
        told.enemies.clear();
        told.deaths.clear();
        told.removals.clear();
        told.is_complete = orders.zone.is_some_and(|zone| zone.checkpoint.is_some() && !zone.paused);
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

    fn enemy_brain(&self, hook: &Hook, actor: Actor) -> u64 {
        if hook.cx.room.get().is_playing() {
            hook.cx.enemies.edit().notice(hook.cx.memory, actor);
        }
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
        let enemy = cx.enemies.get().find(Mode::Mirror, actor);
        match enemy {
            Some(enemy @ Tracked { id: Some(id), .. }) => self.mirror(cx, &enemy, id),
            // A prop that the owner lacks may be the floor.
            Some(unpaired) if unpaired.class != Class::Prop => self.wait_for_pairing(cx, actor),
            _ => {}
        }
        self.finish_fade(cx, actor);
    }

    fn wait_for_pairing(&self, cx: Context, actor: Actor) {
        actor.hold_still(cx.memory);
        let mut is_overdue = false;
        if let Some(enemy) = cx.enemies.edit().entry(actor).filter(|_| self.told.get().is_complete) {
            enemy.unpaired_frames += 1;
            is_overdue = enemy.unpaired_frames >= UNPAIRED_FRAMES;
        }
        if is_overdue {
            take_away(cx, actor);
        }
    }

    fn mirror(&self, cx: Context, enemy: &Tracked, id: ActorId) {
        let actor = enemy.actor;
        let told = self.told.get().enemies.iter().find(|told| told.id == id).copied();
        if self.told.get().deaths.contains(&id) {
            cx.report_in_zone(death(id));
            self.kill(cx, actor);
        } else if self.told.get().removals.contains(&id) {
            take_away(cx, actor);
        } else if let Some(told) = told {
            self.pose(cx, enemy, &told);
        } else if self.told.get().is_complete && goes_with_the_owners(enemy) {
            take_away(cx, actor);
        } else {
            actor.hold_still(cx.memory);
        }
    }

    fn pose(&self, cx: Context, enemy: &Tracked, told: &Enemy) {
        let memory = cx.memory;
        let actor = enemy.actor;
        let is_foreign = told.pose.action & motion::FOREIGN != 0;
        let wanted = if is_foreign { Playing::free(motion::IDLE) } else { Playing::of_enemy(told.pose) };
        let before = cx.enemies.edit().entry(actor).and_then(|enemy| enemy.playing.replace(wanted));
        self.animator.play(cx, actor, before, wanted, motion::IDLE);
        actor.place(memory, told.pose.position, told.pose.facing);
        // Its spells aim by its target.
        if let Some(target) = told.target.filter(|_| enemy.class == Class::Boss).and_then(|seat| cx.actor_of(seat)) {
            actor.set_target(memory, target);
        }
        let shown = actor.hp(memory);
        if shown == told.hp || shown.max == 0 {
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
        if actor.can_die(memory) && actor.hp(memory).now > 0 {
            actor.status(memory).write_floor(memory, 0);
            self.add_stat.call(memory, actor, -(actor.hp(memory).now as i32), HP_STAT, 0);
        }
        // Its script may refuse to die.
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

/// The engine orders a roaming enemy away. A room's own prop stays, as it may be the floor.
fn goes_with_the_owners(enemy: &Tracked) -> bool {
    match enemy.class {
        Class::Roaming => false,
        Class::Ordinary | Class::Boss => true,
        Class::Prop => enemy.record.is_none(),
    }
}

fn take_away(cx: Context, actor: Actor) {
    actor.fade_out(cx.memory);
    if let Some(enemy) = cx.enemies.edit().entry(actor) {
        enemy.is_finished = true;
        enemy.fading = Some(0);
    }
}
