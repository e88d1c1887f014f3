//! Makes the main menu safe beside clones.
//!
//! A clone's weapon reads the files of the local player's Keyblade, which the menu frees when that is changed. So a weapon
//! is ended before any of its files is freed or moved, and a new one is built when the game next spawns.

mod smith;

use std::sync::Arc;
use std::time::Duration;

pub(super) use self::smith::Model;
use self::smith::{Bearing, Smith};
use super::puppets::Puppets;
use crate::bodies::{BodyId, FriendBody, PerBody};
use crate::context::Context;
use crate::features::{Feature, Handles, Hook, On};
use crate::game::actor::Actor;
use crate::game::files::{self, File};
use crate::game::functions::{ActorIsLive, FreeFileGroup, PlaceFiles, SpawnTask};
use crate::game::memory::Memory;
use crate::game::motion;
use crate::game::weapon::Weapon;
use crate::part::Part;
use crate::verify::Unverified;

#[derive(Clone, Copy, Default)]
struct Hand {
    /// Of the weapon that we have ended.
    lost: Option<Bearing>,
    /// The clone showed nobody then.
    was_unused: bool,
    last_built: Option<Duration>,
}

pub(super) struct Weapons {
    actor_is_live: ActorIsLive,
    free_file_group: FreeFileGroup,
    smith: Smith,
    puppets: Arc<Puppets>,
    hands: Part<PerBody<Hand>>,
}

impl Feature for Weapons {
    fn subscribe(on: &mut On<Self>) {
        on.hook::<FreeFileGroup>(Self::free_file_group);
        on.hook::<PlaceFiles>(Self::place_files);
        on.hook::<SpawnTask>(Self::spawn_task);
        on.before_update(Self::keep_unarmed_idle);
    }
}

/// What a friend's own Keyblade needs.
impl Weapons {
    pub(super) fn new(handles: &Handles, puppets: Arc<Puppets>) -> Result<Self, Unverified> {
        Ok(Self {
            actor_is_live: handles.get()?,
            free_file_group: handles.get()?,
            smith: Smith::new(handles)?,
            puppets,
            hands: Part::default(),
        })
    }

    pub(super) fn is_loaded(&self, memory: Memory, model: Model) -> bool {
        self.smith.group_of(memory, model).is_some()
    }

    /// Frees a group of files, and first ends each clone's weapon that reads one.
    pub(super) fn free_group(&self, cx: Context, group: i32) {
        self.disarm_readers_of(cx, |file| file.group(cx.memory) == group, |_| {});
        self.free_file_group.call(cx.memory, group);
    }

    pub(super) fn last_built(&self, clone: BodyId) -> Option<Duration> {
        self.hands.get().get(clone)?.last_built
    }

    /// Gives the clone this weapon in place of any that it has, if the files are in. Only in the spawn task.
    pub(super) fn arm(&self, cx: Context, clone: FriendBody, model: Model) {
        let Some(group) = self.smith.group_of(cx.memory, model) else {
            return;
        };
        if let Some(old) = Weapon::of(cx.memory, clone.actor) {
            self.disarm(cx, clone, old);
        }
        let hand = self.hands.get().get(clone.id).copied().unwrap_or_default();
        let mut bearing = hand.lost.unwrap_or_default();
        if hand.was_unused && cx.bodies.get().shown_by(clone.actor).is_some() {
            bearing.is_hidden = false;
        }
        if !self.smith.build(cx.memory, clone.actor, model, group, bearing) {
            return;
        }
        *self.hands.edit().entry(&cx.bodies.get(), clone.id) = Hand { last_built: Some(cx.now()), ..Hand::default() };
    }
}

/// The guards.
impl Weapons {
    /// No actor updates under a menu, so only the game can tell which are still there.
    fn live_clones<'a>(&'a self, cx: Context<'a>) -> impl Iterator<Item = FriendBody> + 'a {
        let clones = cx.bodies.get().clones();
        clones.filter(move |clone| cx.memory.is_in_field() && self.actor_is_live.call(cx.memory, clone.actor))
    }

    fn free_file_group(&self, hook: &Hook, group: i32) -> u64 {
        let memory = hook.cx.memory;
        self.disarm_readers_of(hook.cx, |file| file.group(memory) == group, |_| {});
        hook.proceed()
    }

    fn place_files(&self, hook: &Hook, (): ()) -> u64 {
        let memory = hook.cx.memory;
        self.disarm_readers_of(hook.cx, |file| file.is_to_be_dropped(memory), |_| {});
        let result = hook.proceed();
        self.disarm_readers_of(hook.cx, |file| file.is_about_to_move(memory), |weapon| weapon.follow_files(memory));
        result
    }

    fn disarm_readers_of(&self, cx: Context, is_going: impl Fn(File) -> bool, prepare: impl Fn(Weapon)) {
        for clone in self.live_clones(cx) {
            if let Some(weapon) = Weapon::of(cx.memory, clone.actor)
                && weapon.files(cx.memory).any(&is_going)
            {
                prepare(weapon);
                self.disarm(cx, clone, weapon);
            }
        }
    }

    fn disarm(&self, cx: Context, clone: FriendBody, weapon: Weapon) {
        let bearing = self.smith.end(cx.memory, clone.actor, weapon);
        let bodies = cx.bodies.get();
        let mut hands = self.hands.edit();
        let hand = hands.entry(&bodies, clone.id);
        hand.lost = Some(bearing);
        hand.was_unused = bodies.shown_by(clone.actor).is_none();
    }

    /// The local player's Keyblade needs no request, as the game has loaded it.
    fn spawn_task(&self, hook: &Hook, (): ()) -> u64 {
        let result = hook.proceed();
        let cx = hook.cx;
        let is_needed = cx.bodies.get().clones().any(|clone| self.has_lost_weapon(clone));
        if !is_needed || !cx.room.get().is_playing() || !files::are_settled(cx.memory) {
            return result;
        }
        for clone in self.live_clones(cx).filter(|&clone| self.has_lost_weapon(clone)) {
            self.arm(cx, clone, self.smith.local_model(cx.memory, clone.actor));
        }
        result
    }

    fn has_lost_weapon(&self, clone: FriendBody) -> bool {
        self.hands.get().get(clone.id).is_some_and(|hand| hand.lost.is_some())
    }

    /// An effect that is placed on an empty weapon slot is a crash.
    fn keep_unarmed_idle(&self, cx: Context, actor: Actor) {
        let clone = cx.bodies.get().of(actor);
        let Some(clone) = clone.filter(|&clone| self.has_lost_weapon(clone)) else {
            return;
        };
        let is_harmless = |id| id <= motion::LAST_LOCOMOTION || id == motion::COLLAPSE;
        if !actor.motion(cx.memory).is_some_and(is_harmless) {
            self.puppets.rest(cx, clone);
        }
    }
}
