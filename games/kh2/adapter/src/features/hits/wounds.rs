//! A shared enemy's hit on a player. Each attack has one route, so that it lands once.
//!
//! One that every game makes for itself is decided in its victim's. Any other is seen to land on a friend's body in the
//! owner's game, and is forwarded: as a strike if that is possible, and else as plain damage.

use std::sync::Arc;

use coop_client::ZoneEvent;

use super::Strikes;
use crate::bodies::Mode;
use crate::context::Context;
use crate::features::{Feature, FrameOrders, Handles, Hook, On};
use crate::game::actor::Actor;
use crate::game::attack::{Attack, AttackSet, HitRecord};
use crate::game::functions::{AddStat, ApplyHit, CanHit, MotionAttack, NewAttack};
use crate::game::handle::Register;
use crate::game::memory::Memory;
use crate::game::motion;
use crate::game::status::HP_STAT;
use crate::part::Part;
use crate::room::RoomEvent;
use crate::verify::Unverified;

pub(in crate::features) struct Wounds {
    add_stat: AddStat,
    strikes: Arc<Strikes>,
    /// A motion is making its attack.
    is_in_motion: Part<bool>,
    /// The plain damage that the owner's game has dealt to this player.
    wounds: Part<Vec<u32>>,
}

impl Feature for Wounds {
    fn subscribe(on: &mut On<Self>) {
        on.hook::<MotionAttack>(Self::motion_attack);
        on.hook::<NewAttack>(Self::new_attack);
        on.hook::<CanHit>(Self::can_hit);
        on.hook::<ApplyHit>(Self::apply_hit);
        on.after_player_update(Self::take_wounds);
        on.room(Self::follow_room);
        on.orders(Self::obey);
    }
}

/// Choosing the route.
impl Wounds {
    pub(in crate::features) fn new(handles: &Handles, strikes: Arc<Strikes>) -> Result<Self, Unverified> {
        Ok(Self { add_stat: handles.get()?, strikes, is_in_motion: Part::default(), wounds: Part::default() })
    }

    fn motion_attack(&self, hook: &Hook, _: AttackSet) -> u64 {
        self.is_in_motion.set(true);
        let result = hook.proceed();
        self.is_in_motion.set(false);
        result
    }

    fn new_attack(&self, hook: &Hook, (): ()) -> u64 {
        let result = hook.proceed();
        hook.cx.enemies.edit().note_attack(Attack::from_register(result), *self.is_in_motion.get());
        result
    }

    /// A player whom the owner has no body for is out of reach of forwarded attacks.
    fn can_hit(&self, hook: &Hook, (attack, victim): (Attack, Actor)) -> u64 {
        let cx = hook.cx;
        let is_me = victim == cx.memory.player_pointer();
        let is_owners_to_decide = || cx.enemies.get().forwards(cx.memory, Mode::Mirror, attack);
        hook.proceed_unless(is_me && (is_owners_to_decide() || cx.player.get().is_spared(cx.now())))
    }

    fn apply_hit(&self, hook: &Hook, (victim, hit): (Actor, HitRecord)) -> u64 {
        let cx = hook.cx;
        let memory = cx.memory;
        let attack = hit.attack(memory);
        let friend = cx.bodies.get().shown_by(victim);
        if let Some(friend) = friend
            && let Some(enemy) = cx.enemies.get().behind(memory, Mode::Owner, attack).and_then(|enemy| enemy.id)
            && let Some(damage) = hit.damage(memory).filter(|&damage| damage > 0 && hit.takes_hp(memory))
            && !self.strikes.forward(cx, friend.seat, enemy, attack)
        {
            cx.report_in_zone(ZoneEvent::HitPlayer { victim: friend.seat, damage });
        }
        hook.proceed()
    }
}

/// Taking plain damage.
impl Wounds {
    fn follow_room(&self, _: Context, event: RoomEvent) {
        if event == RoomEvent::Leaving {
            self.wounds.edit().clear();
        }
    }

    /// Those that come during a menu are dropped, rather than saved up for its end.
    fn obey(&self, cx: Context, orders: FrameOrders) {
        if let Some(zone) = orders.zone.filter(|_| cx.room.get().is_safe() && !cx.party().is_held) {
            self.wounds.edit().extend(&zone.wounds);
        }
    }

    fn take_wounds(&self, cx: Context, player: Actor) {
        let memory = cx.memory;
        for damage in self.wounds.take() {
            if is_protected(cx, player) || is_guarding(memory, player) {
                return;
            }
            let hp = player.hp(memory).now;
            let most = if survives_any_hit(memory, player) { hp.saturating_sub(1) } else { hp };
            let delta = cx.player.edit().filter_change(hp, -(damage.min(most) as i32));
            if let Some(delta) = delta {
                self.add_stat.call(memory, player, delta, HP_STAT, 0);
            }
        }
    }
}

/// All that keeps a hit off the player, as far as it is published.
pub(super) fn is_protected(cx: Context, player: Actor) -> bool {
    let memory = cx.memory;
    let by_the_game = player.is_invulnerable(memory)
        || player.is_in_limit(memory)
        || player.is_unhittable(memory)
        || memory.is_mission_locked();
    by_the_game || player.is_dead(memory) || cx.player.get().is_down() || cx.player.get().is_spared(cx.now())
}

/// With Guard or Reflect.
pub(super) fn is_guarding(memory: Memory, player: Actor) -> bool {
    Attack::live(memory).any(|attack| attack.guards(memory) && attack.attackers(memory).contains(&player))
}

fn survives_any_hit(memory: Memory, player: Actor) -> bool {
    let status = player.status(memory);
    let is_reeling = player.motion(memory).is_some_and(|id| motion::DAMAGE.contains(&id));
    (status.has_second_chance(memory) && status.hp(memory).now > 1) || (status.has_once_more(memory) && is_reeling)
}
