//! Whom a boss is after. Its script asks the game for "the player", so while it runs, the game's pointer is lent to a clone.

use std::time::Duration;

use coop_client::ActorId;

use crate::bodies::{BodyId, Class, Mode, Tracked};
use crate::context::Context;
use crate::features::{Feature, Hook, On};
use crate::fight::Play;
use crate::game::actor::{Actor, PLAYER_TARGET_MODES, UNHITTABLE_BIT};
use crate::game::functions::{ActorUpdate, GrantKill, RunCallback, RunScript};
use crate::game::script::{self, Arguments, Thread, Word};
use crate::game::script_calls::ScriptCall;
use crate::part::Part;
use crate::room::RoomEvent;

/// A boss stays with its choice for this long.
const CHOICE_TIME: Duration = Duration::from_secs(4);
/// And for this long after a grab, a strike or a reaction command, which its script may not have finished with.
const CONTACT_TIME: Duration = Duration::from_secs(2);

#[derive(Clone, Copy)]
struct Choice {
    enemy: ActorId,
    /// `None` for the local player.
    clone: Option<BodyId>,
    until: Duration,
}

#[derive(Default)]
pub(in crate::features) struct Aim(Part<Vec<Choice>>);

impl Feature for Aim {
    fn subscribe(on: &mut On<Self>) {
        on.hook::<ActorUpdate>(|this, hook, actor| this.run_for(hook, actor));
        on.hook::<RunScript>(Self::run_thread);
        on.hook::<RunCallback>(|this, hook, (thread, _)| this.run_thread(hook, thread));
        // Otherwise the clone would get the EXP.
        on.hook::<GrantKill>(|_, hook, _| hook.cx.memory.with_player(None, || hook.proceed()));
        on.script_calls([ScriptCall::Strike], Self::strike);
        on.script_calls([ScriptCall::ClearFlag], Self::clear_flag);
        on.after_update(Self::choose);
        on.room(|this, _, event| {
            if event == RoomEvent::Leaving {
                this.0.edit().clear();
            }
        });
        on.leaving(|this| this.0.edit().clear());
    }
}

/// Choosing.
impl Aim {
    /// For a reaction command, which any enemy's script answers.
    pub(super) fn turn_to(&self, cx: Context, enemy: &Tracked, player: Actor) {
        let clone = cx.bodies.get().of(player).map(|body| body.id);
        if let Some(enemy) = chooser(enemy) {
            self.set(Choice { enemy, clone, until: cx.now() + CONTACT_TIME });
        }
    }

    fn choose(&self, cx: Context, actor: Actor) {
        let memory = cx.memory;
        let Some(enemy) = cx.enemies.get().find(Mode::Owner, actor) else {
            return;
        };
        if let Some(id) = enemy.id.filter(|&id| chooser(&enemy) == Some(id)) {
            self.review(cx, id, &enemy);
        }
        if enemy.class == Class::Boss
            && PLAYER_TARGET_MODES.contains(&actor.target_mode(memory))
            && let Some(target) = self.clone_for(cx, actor).or(memory.player())
            && target != actor.target(memory)
        {
            actor.set_target(memory, target);
        }
    }

    fn review(&self, cx: Context, id: ActorId, enemy: &Tracked) {
        let goes_for_anyone = enemy.class == Class::Boss && cx.fight.get().rules.play == Play::Shared;
        let choice = self.0.get().iter().find(|choice| choice.enemy == id).copied();
        if choice.is_none() && !goes_for_anyone {
            return;
        }
        if cx.held_player().is_some() {
            return self.keep(cx, id);
        }
        if choice.is_some_and(|choice| cx.now() < choice.until) {
            return;
        }
        if goes_for_anyone {
            self.set(Choice { enemy: id, clone: nearest_clone(cx, enemy.actor), until: cx.now() + CHOICE_TIME });
        } else {
            self.0.edit().retain(|choice| choice.enemy != id);
        }
    }

    fn strike(&self, hook: &Hook, _: ScriptCall, _: Arguments) -> u64 {
        let cx = hook.cx;
        let striker = cx.enemies.get().find(Mode::Owner, script::running_owner(cx.memory));
        if let Some(enemy) = striker.as_ref().and_then(chooser) {
            self.keep(cx, enemy);
        }
        hook.proceed()
    }

    fn keep(&self, cx: Context, enemy: ActorId) {
        if let Some(choice) = self.0.edit().iter_mut().find(|choice| choice.enemy == enemy) {
            choice.until = choice.until.max(cx.now() + CONTACT_TIME);
        }
    }

    fn set(&self, choice: Choice) {
        let mut choices = self.0.edit();
        choices.retain(|other| other.enemy != choice.enemy);
        choices.push(choice);
    }
}

/// Lending.
impl Aim {
    fn run_thread(&self, hook: &Hook, thread: Thread) -> u64 {
        self.run_for(hook, thread.owner(hook.cx.memory))
    }

    /// Any other actor's script may run inside a boss's, and gets the real player.
    fn run_for(&self, hook: &Hook, actor: Actor) -> u64 {
        if self.0.get().is_empty() {
            return hook.proceed();
        }
        hook.cx.memory.with_player(self.clone_for(hook.cx, actor), || hook.proceed())
    }

    fn clone_for(&self, cx: Context, actor: Actor) -> Option<Actor> {
        let enemy = chooser(&cx.enemies.get().find(Mode::Owner, actor)?)?;
        let clone = self.0.get().iter().find(|choice| choice.enemy == enemy)?.clone?;
        let body = cx.bodies.get().get(clone)?;
        (cx.memory.player().is_some() && !body.actor.is_going_away(cx.memory)).then_some(body.actor)
    }

    /// A script that made one player unhittable may free another by mistake, and would then wait for ever.
    fn clear_flag(&self, hook: &Hook, call: ScriptCall, arguments: Arguments) -> u64 {
        let cx = hook.cx;
        let memory = cx.memory;
        let [subject, bit, ..] = arguments.all(memory, call);
        let clones = cx.bodies.get().clones();
        let players = memory.player().into_iter().chain(clones.map(|clone| clone.actor));
        let is_a_players = |actor| actor == memory.player_pointer() || cx.bodies.get().is_clone(actor);
        if bit.as_int() == UNHITTABLE_BIT && !self.0.get().is_empty() && is_a_players(subject.as_actor(memory)) {
            for player in players.filter(|player| player.is_unhittable(memory)) {
                cx.run_script(call, &[Word::actor(memory, player), bit]);
            }
        }
        hook.proceed()
    }
}

/// What a boss has made follows its maker's choice. Its minions choose as any ordinary enemy does.
fn chooser(enemy: &Tracked) -> Option<ActorId> {
    enemy.maker.filter(|_| !enemy.class.is_ordinary()).or(enemy.id)
}

/// Of the players who stand. `None` if that is the local one.
fn nearest_clone(cx: Context, boss: Actor) -> Option<BodyId> {
    let memory = cx.memory;
    let bodies = cx.bodies.get();
    let friends = bodies.shown().filter(|shown| shown.body.is_clone() && !shown.avatar.flags.down);
    let me = memory.player().filter(|_| !cx.player.get().is_down()).map(|player| (player, None));
    let standing = me.into_iter().chain(friends.map(|shown| (shown.body.actor, Some(shown.body.id))));
    let distance = |&(player, _): &(Actor, _)| player.position(memory).distance(boss.position(memory));
    standing.min_by(|a, b| distance(a).total_cmp(&distance(b)))?.1
}
