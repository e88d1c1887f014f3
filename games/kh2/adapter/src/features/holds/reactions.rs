//! A guest's reaction command on a mirror is held back, and the owner's game runs it with that guest's clone as its user.

use std::sync::Arc;
use std::time::Duration;

use coop_client::{ActorId, Audience, Seat, Signal};
use serde::{Deserialize, Serialize};

use super::{Aim, Offers};
use crate::bodies::{Mode, Tracked};
use crate::context::Context;
use crate::features::{Feature, FrameOrders, Handles, Hook, On};
use crate::fight::{Mailbox, Play};
use crate::game::actor::Actor;
use crate::game::attack::Attack;
use crate::game::functions::React;
use crate::game::reaction::{ReactionTarget, ReactionTargets};
use crate::part::Part;
use crate::verify::Unverified;

/// The owner's game has yet to hear of the press, so hits that it would have avoided do not land.
const GRACE: Duration = Duration::from_millis(400);
/// Each press starts the script again, so after one, others on that enemy are dropped for this long.
const FIRST_PRESS_TIME: Duration = Duration::from_secs(1);
const MAX_WAITING: usize = 8;

#[derive(Clone, Copy, Serialize, Deserialize)]
struct Press {
    enemy: ActorId,
    command: u16,
    part: u8,
    is_on_an_attack: bool,
}

impl Signal for Press {
    const NAME: &'static str = "reaction";
}

pub(in crate::features) struct Reactions {
    react: React,
    targets: ReactionTargets,
    aim: Arc<Aim>,
    offers: Arc<Offers>,
    mail: Mailbox<Press>,
    /// Each waits for its enemy's next update, and no longer.
    waiting: Part<Vec<(Seat, Press)>>,
    /// On whom the last one ran, and when.
    last: Part<Option<(Actor, Duration)>>,
}

impl Feature for Reactions {
    fn subscribe(on: &mut On<Self>) {
        on.hook::<React>(Self::press);
        on.after_update(Self::run_presses);
        on.report(|this, _, report| this.mail.send(report));
        on.orders(Self::obey);
    }
}

impl Reactions {
    pub(in crate::features) fn new(handles: &Handles, aim: Arc<Aim>, offers: Arc<Offers>) -> Result<Self, Unverified> {
        Ok(Self {
            react: handles.get()?,
            targets: ReactionTargets { init: handles.get()?, set: handles.get()?, pointer_to_handle: handles.get()? },
            aim,
            offers,
            mail: Mailbox::default(),
            waiting: Part::default(),
            last: Part::default(),
        })
    }

    /// Talk, Examine, chests and save points are not shared actors, and stay with the player who presses.
    fn press(&self, hook: &Hook, (target, user, command, details): (Actor, Actor, u32, ReactionTarget)) -> u64 {
        let cx = hook.cx;
        let memory = cx.memory;
        if let Some(mirror) = cx.enemies.get().find_even_dying(Mode::Mirror, target) {
            if let Some(enemy) = mirror.id.filter(|_| cx.fight.get().rules.play == Play::Shared) {
                let part = details.part(memory).try_into().unwrap_or(0);
                let press =
                    Press { enemy, command: command as u16, part, is_on_an_attack: details.is_an_attack(memory) };
                self.mail.post(cx, Audience::Owner, press);
                cx.player.edit().spare_until(cx.now() + GRACE);
            }
            return 0;
        }
        let enemy = cx.enemies.get().find(Mode::Owner, target);
        let has_company = cx.bodies.get().shown().next().is_some();
        let is_late = enemy.is_some_and(|enemy| has_company && !self.take_turn(cx, &enemy, user));
        hook.proceed_unless(is_late)
    }

    fn obey(&self, cx: Context, orders: FrameOrders) {
        let mut waiting = self.waiting.edit();
        waiting.clear();
        if cx.fight.get().rules.play == Play::Shared {
            waiting.extend(self.mail.received(cx, orders.all).take(MAX_WAITING));
        }
    }

    fn run_presses(&self, cx: Context, actor: Actor) {
        if self.waiting.get().is_empty() {
            return;
        }
        let Some(enemy) = cx.enemies.get().find(Mode::Owner, actor) else {
            return;
        };
        let presses = Vec::from_iter(self.waiting.edit().extract_if(.., |(_, press)| Some(press.enemy) == enemy.id));
        for (seat, press) in presses {
            self.run(cx, &enemy, seat, press);
        }
    }

    fn run(&self, cx: Context, enemy: &Tracked, seat: Seat, press: Press) {
        let memory = cx.memory;
        let friend = cx.bodies.get().shown().find(|shown| shown.seat == seat && !shown.avatar.flags.down);
        let Some((clone, slot)) = friend.and_then(|shown| Some((shown.body.actor, shown.body.slot()?))) else {
            return;
        };
        // One on an attack needs that attack, which may have ended here by now.
        let attack = Attack::live(memory).find(|attack| attack.offers(memory, enemy.actor, press.command));
        let has_its_target = enemy.actor.can_die(memory) && (attack.is_some() || !press.is_on_an_attack);
        if !has_its_target || !self.take_turn(cx, enemy, clone) {
            return;
        }
        self.offers.note_used(seat);
        clone.set_target(memory, enemy.actor);
        let details = self.targets.build(memory, slot, (enemy.actor, press.part), attack);
        memory.with_player(Some(clone), || self.react.call(memory, enemy.actor, clone, press.command.into(), details));
    }

    /// The first press wins. Only a player who is held may press again and again.
    fn take_turn(&self, cx: Context, enemy: &Tracked, user: Actor) -> bool {
        let is_recent = |(target, at): (Actor, Duration)| target == enemy.actor && cx.now() - at < FIRST_PRESS_TIME;
        let is_their_turn = match cx.held_player() {
            Some(held) => held == user,
            None => !self.last.get().is_some_and(is_recent),
        };
        if is_their_turn {
            self.last.set(Some((enemy.actor, cx.now())));
            self.aim.turn_to(cx, enemy, user);
        }
        is_their_turn
    }
}
