//! Running the shared enemies: party scaling, and whom each ordinary one is after.

use std::sync::Arc;

use coop_client::ZoneEvent;

use super::Sharing;
use crate::Capability;
use crate::bodies::{Class, Mode};
use crate::context::Context;
use crate::features::{Feature, FrameOrders, Hook, On};
use crate::game::actor::{Actor, PLAYER_TARGET_MODES};
use crate::game::functions::SetTarget;
use crate::game::memory::Ptr;

/// An enemy turns to another player who is nearer by this much.
const SWITCH_MARGIN: f32 = 300.0;

pub(in crate::features) struct Owner {
    sharing: Arc<Sharing>,
}

impl Feature for Owner {
    fn subscribe(on: &mut On<Self>) {
        on.hook::<SetTarget>(Self::set_target);
        on.after_update(Self::drive);
        on.orders(Self::obey);
    }
}

impl Owner {
    pub(in crate::features) fn new(sharing: Arc<Sharing>) -> Self {
        Self { sharing }
    }

    /// A game that cannot apply the others' hits must not leave them waiting.
    fn obey(&self, cx: Context, orders: FrameOrders) {
        if let Some(zone) = orders.zone.filter(|_| !cx.has(Capability::Damage) && cx.room.get().is_shared()) {
            for claim in &zone.claims {
                cx.report_in_zone(ZoneEvent::Settled(claim.id));
            }
        }
    }

    fn drive(&self, cx: Context, actor: Actor) {
        let memory = cx.memory;
        let Some(enemy) = cx.enemies.get().find(Mode::Owner, actor) else {
            return;
        };
        // A boss's bar, floors and phases all go by its maximum, so that stays, and hits do less instead.
        if enemy.class == Class::Boss
            && let Some(boss) = cx.enemies.edit().entry(actor)
        {
            boss.toughness = self.sharing.scaling().boss_health;
        }
        if !enemy.class.is_ordinary() {
            return;
        }
        let hp = actor.hp(memory);
        let scaled = self.sharing.scaling().apply(hp, enemy.base_hp, false);
        if scaled != hp && !actor.is_dead(memory) {
            actor.status(memory).write_hp(memory, scaled);
        }
        retarget(cx, actor, actor.target_mode(memory));
    }

    fn set_target(&self, hook: &Hook, (slot, mode, enemy): (Ptr, u32, Actor)) -> u64 {
        let result = hook.proceed();
        let is_ordinary = hook.cx.enemies.get().find(Mode::Owner, enemy).is_some_and(|it| it.class.is_ordinary());
        if is_ordinary && enemy.is_own_target_slot(slot) {
            retarget(hook.cx, enemy, mode);
        }
        result
    }
}

/// Where the game's choice is "the player", makes it the nearest one who stands.
fn retarget(cx: Context, enemy: Actor, mode: u32) {
    if !PLAYER_TARGET_MODES.contains(&mode) {
        return;
    }
    let memory = cx.memory;
    let current = enemy.target(memory);
    let position = enemy.position(memory);
    let with_cost = |player: Actor| {
        let distance = player.position(memory).distance(position);
        (player, if player == current { distance - SWITCH_MARGIN } else { distance })
    };
    let bodies = cx.bodies.get();
    let me = memory.player();
    let friends = bodies.shown().filter(|shown| !shown.avatar.flags.down).map(|shown| shown.body.actor);
    let standing = me.filter(|_| !cx.player.get().is_down()).into_iter().chain(friends);
    // With nobody standing it is after the player again, rather than after a body that was given back.
    let nearest = standing.map(with_cost).min_by(|a, b| a.1.total_cmp(&b.1)).map(|(player, _)| player).or(me);
    if let Some(nearest) = nearest.filter(|&nearest| nearest != current) {
        enemy.set_target(memory, nearest);
    }
}
