//! A forwarded hit is landed again in its victim's game, by the mirror of its attacker. That game then applies the
//! player's defence, Second Chance and Once More, and makes them flinch.

use coop_client::{ActorId, AttributesVersion, Audience, Seat, Signal, SignalKind};
use serde::{Deserialize, Serialize};

use super::wounds::{is_guarding, is_protected};
use super::{STRIKE_CALLS, StrikeCheck, strike};
use crate::Capability;
use crate::context::Context;
use crate::features::lacks;
use crate::features::{Feature, FrameOrders, Hook, On};
use crate::fight::Mailbox;
use crate::game::actor::Actor;
use crate::game::attack::{Attack, AttackId};
use crate::game::functions::ApplyHit;
use crate::game::script::Arguments;
use crate::game::script_calls::ScriptCall;
use crate::part::Part;

/// For one frame. A link that has stalled delivers more together than anyone could have dodged.
const MAX_WAITING: usize = 4;

#[derive(Clone, Copy, Serialize, Deserialize)]
struct Strike {
    enemy: ActorId,
    attack: AttackId,
    /// One that a script lands by its own word, as in a grab, cannot be guarded in any game.
    can_be_guarded: bool,
}

impl Signal for Strike {
    const NAME: &'static str = "strike";
    const KIND: SignalKind = SignalKind::WithPose;
}

#[derive(Default)]
pub(in crate::features) struct Strikes {
    mail: Mailbox<Strike>,
    is_scripts_own: Part<bool>,
    waiting: Part<Vec<Strike>>,
    /// The friends who have this capability off, as of that version.
    unable: Part<(AttributesVersion, Vec<Seat>)>,
    has_made_a_hit: Part<bool>,
    check: Part<StrikeCheck>,
}

impl Feature for Strikes {
    fn subscribe(on: &mut On<Self>) {
        on.script_calls([ScriptCall::Strike], Self::script_strikes);
        on.makes_script_calls(STRIKE_CALLS);
        on.hook::<ApplyHit>(|this, hook, _| {
            this.has_made_a_hit.set(true);
            hook.proceed()
        });
        on.after_player_update(Self::take);
        on.report(|this, _, report| this.mail.send(report));
        on.orders(Self::obey);
    }
}

impl Strikes {
    /// False if it has to go as plain damage.
    pub(super) fn forward(&self, cx: Context, victim: Seat, enemy: ActorId, attack: Attack) -> bool {
        let both_can = cx.has(Capability::Strikes) && !self.unable.get().1.contains(&victim);
        let Some(attack) = attack.id(cx.memory).filter(|_| both_can) else {
            return false;
        };
        let can_be_guarded = !*self.is_scripts_own.get();
        self.mail.post(cx, Audience::Player(victim), Strike { enemy, attack, can_be_guarded });
        true
    }

    fn script_strikes(&self, hook: &Hook, _: ScriptCall, _: Arguments) -> u64 {
        self.is_scripts_own.set(true);
        let result = hook.proceed();
        self.is_scripts_own.set(false);
        result
    }

    /// Those that come during a menu are dropped, rather than saved up for its end.
    fn obey(&self, cx: Context, orders: FrameOrders) {
        let version = orders.all.attributes_version;
        if self.unable.get().0 != version {
            self.unable.set((version, lacks::those_without(orders.all, Capability::Strikes)));
        }
        let mut waiting = self.waiting.edit();
        if !cx.room.get().is_safe() || cx.party().is_held {
            return waiting.clear();
        }
        waiting.extend(self.mail.received_from_host(cx, orders.all));
        waiting.truncate(MAX_WAITING);
    }

    fn take(&self, cx: Context, player: Actor) {
        let memory = cx.memory;
        for Strike { enemy, attack, can_be_guarded } in self.waiting.take() {
            let attacker = cx.enemies.get().with_id(enemy).filter(|enemy| !enemy.is_finished);
            let is_refused = is_protected(cx, player) || (can_be_guarded && is_guarding(memory, player));
            if let Some(attacker) = attacker.filter(|enemy| !is_refused && !enemy.actor.is_going_away(memory)) {
                self.has_made_a_hit.set(false);
                if strike(cx, attacker.actor, attack, player) {
                    self.check.edit().note(cx, Capability::Strikes, self.has_made_a_hit.take());
                }
            }
        }
    }
}
