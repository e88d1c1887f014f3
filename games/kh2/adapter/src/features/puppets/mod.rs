//! Poses each friend's body as their own game has it, and keeps that body from doing anything by itself.

mod lending;
mod motions;

use std::time::Duration;

use coop_client::{Avatar, Pose};

use self::motions::{Repertoire, locomotion};
use crate::Capability;
use crate::bodies::{Animator, FriendBody, Mode, PerBody, Playing};
use crate::context::Context;
use crate::features::{Feature, FrameOrders, Handles, Hook, On};
use crate::game::actor::{Actor, Controller, Team};
use crate::game::attack::{Attack, HitRecord};
use crate::game::functions::{AddStat, ApplyHit, CanHit, ChainMotion, FriendThink, FriendUpdate, ItemTrigger};
use crate::game::{motion, script};
use crate::part::Part;
use crate::verify::Unverified;

/// A cast's motion is left alone for this long, whatever its player does next.
pub(super) const SHORTEST_CAST: Duration = Duration::from_millis(500);

#[derive(Clone, Copy, Default)]
struct Puppet {
    playing: Option<Playing>,
    /// Where it was last put.
    pose: Option<Pose>,
    /// A party member's team and collision from before we took it.
    native: Option<(Team, bool)>,
    /// The motion of a spell that it is casting, and since when.
    cast: Option<(u16, Duration)>,
}

pub(super) struct Puppets {
    animator: Animator,
    puppets: Part<PerBody<Puppet>>,
}

impl Feature for Puppets {
    fn subscribe(on: &mut On<Self>) {
        on.hook::<ChainMotion>(Self::chain_motion);
        on.hook::<FriendUpdate>(|_, hook, (_, actor)| skip_for_puppet(hook, actor));
        on.hook::<ItemTrigger>(|_, hook, actor| skip_for_puppet(hook, actor));
        on.hook::<FriendThink>(Self::friend_think);
        on.hook::<CanHit>(Self::can_hit);
        on.hook::<ApplyHit>(Self::apply_hit);
        on.hook::<AddStat>(Self::add_stat);
        on.after_update(Self::drive);
        on.orders(Self::obey);
    }
}

/// Posing.
impl Puppets {
    pub(super) fn new(handles: &Handles) -> Result<Self, Unverified> {
        Ok(Self { animator: Animator::new(handles)?, puppets: Part::default() })
    }

    /// A spell has just set the clone's motion, which its script needs.
    pub(super) fn note_cast(&self, cx: Context, clone: FriendBody) {
        let mut puppet = self.state_of(clone);
        puppet.cast = clone.actor.motion(cx.memory).map(|motion| (motion, cx.now()));
        self.store(cx, clone, puppet);
    }

    /// Ends whatever the clone is doing, before its update can fire that motion's triggers.
    pub(super) fn rest(&self, cx: Context, clone: FriendBody) {
        self.animator.play(cx, clone.actor, None, Playing::free(motion::IDLE), motion::IDLE);
        self.store(cx, clone, Puppet { cast: None, ..self.state_of(clone) });
    }

    fn obey(&self, cx: Context, _: FrameOrders) {
        if cx.room.get().is_playing() {
            lending::lend_bodies(cx);
        }
    }

    fn drive(&self, cx: Context, actor: Actor) {
        let memory = cx.memory;
        let Some(body) = cx.bodies.get().of(actor) else {
            return;
        };
        let avatar = cx.bodies.get().shown_by(actor).map(|shown| shown.avatar);
        let mut puppet = self.state_of(body);
        if !body.is_clone() {
            let (team, collides) = *puppet.native.get_or_insert((actor.team(memory), actor.collides(memory)));
            actor.stand_in_for_ai(memory);
            actor.set_follows_player(memory, avatar.is_none());
            if avatar.is_none() {
                actor.set_team(memory, team);
                actor.set_collides(memory, collides);
                return cx.bodies.edit().remove(body.id);
            }
        }
        if !is_held(cx, actor) {
            self.animate(cx, body, &mut puppet, avatar.as_ref());
            // A clone with no player stays where it is.
            let pose = avatar.map(|avatar| avatar.pose).or(puppet.pose).unwrap_or_else(|| actor.pose(memory));
            actor.place(memory, pose.position, pose.facing);
            puppet.pose = Some(pose);
        }
        let stands = avatar.is_some_and(|avatar| !avatar.flags.down);
        actor.set_collides(memory, false);
        actor.set_team(memory, if stands { Team::PARTY } else { Team::UNTOUCHABLE });
        self.store(cx, body, puppet);
    }

    fn animate(&self, cx: Context, body: FriendBody, puppet: &mut Puppet, avatar: Option<&Avatar>) {
        puppet.cast = puppet.cast.filter(|&(motion, since)| {
            cx.now() - since < SHORTEST_CAST || avatar.is_some_and(|avatar| avatar.pose.motion == motion)
        });
        if puppet.cast.is_some() {
            return;
        }
        let wanted =
            avatar.map_or(Playing::free(motion::IDLE), |avatar| Repertoire::of(cx, body, avatar).choose(avatar));
        let before = puppet.playing.replace(wanted);
        self.animator.play(cx, body.actor, before, wanted, avatar.map_or(motion::IDLE, locomotion));
    }

    fn state_of(&self, body: FriendBody) -> Puppet {
        self.puppets.get().get(body.id).copied().unwrap_or_default()
    }

    fn store(&self, cx: Context, body: FriendBody, puppet: Puppet) {
        *self.puppets.edit().entry(&cx.bodies.get(), body.id) = puppet;
    }
}

/// The guards.
impl Puppets {
    fn chain_motion(&self, hook: &Hook, controller: Controller) -> u64 {
        let actor = controller.actor();
        let is_driven = hook.cx.bodies.get().drives(actor) && !is_held(hook.cx, actor);
        Animator::swallow_if(hook, controller, is_driven)
    }

    fn friend_think(&self, hook: &Hook, (): ()) -> u64 {
        let is_puppet = hook.cx.bodies.get().is_updating_one();
        hook.proceed_unless(is_puppet)
    }

    fn can_hit(&self, hook: &Hook, (attack, victim): (Attack, Actor)) -> u64 {
        hook.proceed_unless(is_refused(hook.cx, attack, victim))
    }

    fn apply_hit(&self, hook: &Hook, (victim, hit): (Actor, HitRecord)) -> u64 {
        let cx = hook.cx;
        let [attacker, source] = hit.attack(cx.memory).attackers(cx.memory);
        // An enemy's script lands the blow of a friend's reaction command in that friend's name.
        let is_scripted = cx.enemies.get().find(Mode::Owner, script::running_owner(cx.memory)).is_some();
        let is_posed = |actor| cx.bodies.get().drives(actor) && !is_held(cx, actor) && !is_scripted;
        let has_puppet = cx.bodies.get().drives(victim) || is_posed(attacker) || is_posed(source);
        if has_puppet && hit.damage(cx.memory).is_some() {
            hit.set_damage(cx.memory, 0);
        }
        hook.proceed()
    }

    /// A puppet's stats are its player's to change.
    fn add_stat(&self, hook: &Hook, (actor, ..): (Actor, i32, i32, i32)) -> u64 {
        if hook.cx.bodies.get().drives(actor) {
            return actor.hp(hook.cx.memory).now.into();
        }
        hook.proceed()
    }
}

fn skip_for_puppet(hook: &Hook, actor: Actor) -> u64 {
    let is_puppet = hook.cx.bodies.get().drives(actor);
    hook.proceed_unless(is_puppet)
}

/// A script that holds a clone moves it, and its hits are real.
fn is_held(cx: Context, actor: Actor) -> bool {
    cx.bodies.get().is_clone(actor) && cx.holds.get().has(cx.memory, actor)
}

/// A puppet's swing only makes enemies flinch, unless its claim will. Only a hit that is to be forwarded lands on it.
fn is_refused(cx: Context, attack: Attack, victim: Actor) -> bool {
    let memory = cx.memory;
    let bodies = cx.bodies.get();
    if bodies.is_empty() {
        return false;
    }
    let attackers = attack.attackers(memory);
    if let Some(puppet) = attackers.into_iter().find(|&attacker| bodies.drives(attacker)) {
        let is_claimed = cx.has(Capability::WholeHits) && cx.enemies.get().find(Mode::Owner, victim).is_some();
        return victim.team(memory) != Team::ENEMY
            || attack.is_of_a_limit(memory)
            || (is_claimed && !is_held(cx, puppet));
    }
    let is_forwarded = || cx.has(Capability::Damage) && cx.enemies.get().forwards(memory, Mode::Owner, attack);
    bodies.drives(victim) && !is_forwarded()
}
