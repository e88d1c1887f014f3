//! Keeps each clone from acting as the local player.
//!
//! These guards hold for as long as a clone exists, in a party or not.

use coop_client::Seat;

use super::{Feature, Handles, Hook, On};
use crate::Capability;
use crate::bodies::Kind;
use crate::context::Context;
use crate::game::actor::Actor;
use crate::game::command;
use crate::game::functions::{
    ActorIsLive, CastRelease, CommandMenuTick, InputCollect, PlayerMove, PlayerRemoved, PlayerRemovedMethod,
    ResolveMembers,
};
use crate::game::input::{self, Input, START, TRIANGLE};
use crate::game::object::ObjectType;
use crate::game::spell::Cast;
use crate::room::RoomEvent;
use crate::verify::Unverified;

pub(super) struct Clones {
    actor_is_live: ActorIsLive,
}

impl Feature for Clones {
    fn subscribe(on: &mut On<Self>) {
        on.hook::<ResolveMembers>(Self::resolve_members);
        on.hook::<PlayerMove>(Self::player_move);
        on.hook::<CommandMenuTick>(Self::command_menu_tick);
        on.hook::<CastRelease>(Self::cast_release);
        on.hook::<PlayerRemoved>(Self::player_removed);
        on.hook::<PlayerRemovedMethod>(|this, hook, (_, actor)| this.player_removed(hook, actor));
        on.hook::<InputCollect>(Self::input_collect);
        on.room(Self::follow_room);
    }
}

/// Takes charge of an actor that the game has just made. It is known by this pointer alone: scenes and Drive Forms make
/// look-alikes.
pub(super) fn adopt(cx: Context, actor: Actor, kind: Kind, seat: Option<Seat>) {
    if let Kind::Extra(slot) | Kind::Swapped(slot) = kind
        && actor.is(cx.memory, ObjectType::PlayerClass)
    {
        input::unplug(cx.memory, actor, slot);
        // Everyone arrives on one spot.
        actor.set_collides(cx.memory, false);
        cx.bodies.edit().add(cx.memory, actor, kind, seat);
    }
}

impl Clones {
    pub(super) fn new(handles: &Handles) -> Result<Self, Unverified> {
        Ok(Self { actor_is_live: handles.get()? })
    }

    /// The old room's actors have gone by now.
    fn resolve_members(&self, hook: &Hook, (): ()) -> u64 {
        hook.cx.bodies.edit().forget_all();
        hook.proceed()
    }

    /// If the room has made no player after them, the last clone that was built is the player.
    fn follow_room(&self, cx: Context, event: RoomEvent) {
        let promoted = cx.bodies.get().of(cx.memory.player_pointer());
        if let Some(body) = promoted.filter(|_| event == RoomEvent::Loaded) {
            input::plug_in(cx.memory, body.actor);
            body.actor.set_collides(cx.memory, true);
            cx.bodies.edit().remove(body.id);
        }
    }

    /// A clone moves by the one command menu's stick and runs its command, so it is shown an idle menu.
    fn player_move(&self, hook: &Hook, actor: Actor) -> u64 {
        if hook.cx.bodies.get().is_clone(actor) {
            command::with_idle_menu(hook.cx.memory, || hook.proceed())
        } else {
            hook.proceed()
        }
    }

    /// It runs once for each player-class actor, so each press would count again.
    fn command_menu_tick(&self, hook: &Hook, (): ()) -> u64 {
        let is_for_clone = hook.cx.bodies.get().is_updating_one();
        hook.proceed_unless(is_for_clone)
    }

    /// A mirrored cast motion fires this with no spell behind it.
    fn cast_release(&self, hook: &Hook, cast: Cast) -> u64 {
        let memory = hook.cx.memory;
        if hook.cx.bodies.get().is_updating_one() {
            return 0;
        }
        let has_clones = hook.cx.bodies.get().has_clones();
        hook.proceed_unless(has_clones && !self.actor_is_live.call(memory, cast.caster(memory)))
    }

    /// Removing any player-class actor clears the player's globals, unless there is no player just then.
    fn player_removed(&self, hook: &Hook, actor: Actor) -> u64 {
        let memory = hook.cx.memory;
        if actor != memory.player_pointer() && hook.cx.bodies.get().is_clone(actor) {
            memory.without_player(|| hook.proceed())
        } else {
            hook.proceed()
        }
    }

    fn input_collect(&self, hook: &Hook, input: Input) -> u64 {
        let result = hook.proceed();
        let cx = hook.cx;
        let bodies = cx.bodies.get();
        if bodies.has_swapped_clones() {
            // The menus would find a player in a companion's seat.
            input.hide(cx.memory, START | TRIANGLE);
        } else if bodies.has_clones() && !cx.has(Capability::Menus) && !cx.memory.can_pause() && !cx.memory.has_menu() {
            // A change of Keyblade frees files that a clone's weapon reads.
            input.hide(cx.memory, START);
        }
        result
    }
}
