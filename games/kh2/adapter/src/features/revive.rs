//! Down instead of dead: a lethal blow leaves 1 HP while a friend is in the room.
//!
//! A real death would stop the room's packs and bring up Game Over. When everyone in the room is down, one of them has
//! one: the leader, or in free travel the room's owner.

use coop_client::Travel;
use coop_client::{Outcome, Role};

use super::{Feature, FrameOrders, Handles, Hook, On};
use crate::Capability;
use crate::bodies::{Animator, Playing, Stance};
use crate::context::Context;
use crate::game::actor::{Actor, Controller};
use crate::game::attack::Attack;
use crate::game::functions::{AddStat, CanHit, ChainMotion, InputCollect, SetInvulnerable};
use crate::game::input::{Input, START};
use crate::game::memory::Memory;
use crate::game::status::HP_STAT;
use crate::game::{motion, object};
use crate::part::Part;
use crate::verify::Unverified;

const SAFE_FRAMES: f32 = 120.0;

pub(super) struct Revive {
    add_stat: AddStat,
    set_invulnerable: SetInvulnerable,
    animator: Animator,
    /// The motion that the player has been given while they lie.
    playing: Part<Option<Playing>>,
    /// The last orders had everyone down.
    was_wiped: Part<bool>,
}

impl Feature for Revive {
    fn subscribe(on: &mut On<Self>) {
        on.hook::<AddStat>(Self::add_stat);
        on.hook::<CanHit>(Self::can_hit);
        on.hook::<ChainMotion>(Self::chain_motion);
        on.hook::<InputCollect>(Self::input_collect);
        on.after_player_update(Self::drive);
        on.orders(Self::obey);
    }
}

impl Revive {
    pub(super) fn new(handles: &Handles) -> Result<Self, Unverified> {
        Ok(Self {
            add_stat: handles.get()?,
            set_invulnerable: handles.get()?,
            animator: Animator::new(handles)?,
            playing: Part::default(),
            was_wiped: Part::default(),
        })
    }

    fn obey(&self, cx: Context, FrameOrders { all: orders, zone, .. }: FrameOrders) {
        let is_shared = cx.room.get().is_shared();
        let can_lie = !cx.memory.is_in_form() || cx.has(Capability::Forms);
        let mut player = cx.player.edit();
        player.set_company(is_shared && !orders.puppets.is_empty() && can_lie);

        // It is decided once: the room passes to the next owner when this one continues.
        let is_wiped = zone.is_some_and(|zone| zone.outcome == Some(Outcome::Wiped));
        let is_just_wiped = is_wiped && !*self.was_wiped.get();
        self.was_wiped.set(is_wiped);
        let owns = zone.is_some_and(|zone| matches!(zone.role, Role::Owner { .. }));
        let gets_game_over = if orders.travel == Travel::Free { owns } else { orders.leads };
        if orders.get_up || !is_shared {
            player.revive();
        } else if is_just_wiped && gets_game_over {
            player.die_if_down();
        }
    }

    fn drive(&self, cx: Context, player: Actor) {
        let memory = cx.memory;
        let stance = cx.player.edit().take_stance();
        let before = self.playing.take();
        match stance {
            Stance::Standing => {}
            Stance::Lying if is_changing_back(memory, player) => {}
            Stance::Lying => {
                self.animator.play(cx, player, before, Playing::LYING, motion::IDLE);
                self.playing.set(Some(Playing::LYING));
            }
            Stance::Dying => _ = self.add_stat.call(memory, player, -(player.hp(memory).now as i32), HP_STAT, 0),
            Stance::Rising(share) => {
                let hp = player.hp(memory);
                let gain = (hp.max as f32 * share) as i32 - hp.now as i32;
                self.add_stat.call(memory, player, gain.max(0), HP_STAT, 0);
                self.set_invulnerable.call(memory, player, SAFE_FRAMES);
                self.animator.play(cx, player, None, Playing::free(motion::IDLE), motion::IDLE);
            }
        }
    }

    fn add_stat(&self, hook: &Hook, (actor, delta, stat, _): (Actor, i32, i32, i32)) -> u64 {
        let cx = hook.cx;
        if stat != HP_STAT || actor != cx.memory.player_pointer() {
            return hook.proceed();
        }
        let hp = actor.hp(cx.memory).now;
        let allowed = cx.player.edit().filter_change(hp, delta);
        match allowed {
            Some(allowed) if allowed == delta => hook.proceed(),
            Some(allowed) => hook.proceed_with(1, allowed),
            None => hp.into(),
        }
    }

    fn can_hit(&self, hook: &Hook, (_, victim): (Attack, Actor)) -> u64 {
        hook.proceed_unless(is_down(hook.cx, victim))
    }

    fn chain_motion(&self, hook: &Hook, controller: Controller) -> u64 {
        let actor = controller.actor();
        Animator::swallow_if(hook, controller, is_down(hook.cx, actor) && !is_changing_back(hook.cx.memory, actor))
    }

    fn input_collect(&self, hook: &Hook, input: Input) -> u64 {
        let result = hook.proceed();
        // A mission can fail while they lie there, and its menu is theirs.
        if hook.cx.player.get().is_down() && !hook.cx.memory.is_game_over() {
            input.hide(hook.cx.memory, !START);
            input.centre_stick(hook.cx.memory);
        }
        result
    }
}

fn is_down(cx: Context, actor: Actor) -> bool {
    cx.player.get().is_down() && actor == cx.memory.player_pointer()
}

/// A form ends before its player lies down, and needs its own motions for that.
fn is_changing_back(memory: Memory, player: Actor) -> bool {
    memory.is_in_form() || !object::PLAIN_BODIES.contains(&player.object(memory))
}
