//! Gives each friend in the room a body: a clone if there is one, and else a party member.

use coop_client::Seat;

use crate::bodies::{BodyId, Friend, FriendBody, Kind};
use crate::context::Context;
use crate::game::actor::Actor;
use crate::game::members;
use crate::game::object::{self, ObjectType};
use crate::{Body, Capability};

pub(super) fn lend_bodies(cx: Context) {
    let count = cx.bodies.get().friends().len();
    for index in 0..count {
        let friend = cx.bodies.get().friends()[index];
        if friend.avatar.is_some() {
            lend_to(cx, friend);
        }
    }
}

fn lend_to(cx: Context, friend: Friend) {
    let body = cx.bodies.get().body_of(friend.seat);
    if body.is_some_and(|body| !body.is_clone()) {
        return;
    }
    let wants_riku = friend.look == Body::Riku && cx.has(Capability::Riku);
    let riku = free_members(cx).filter(|_| wants_riku).find(|member| member.object(cx.memory) == object::RIKU);
    if let Some(riku) = riku {
        return borrow(cx, riku, friend.seat);
    }
    if body.is_some() {
        return;
    }
    if let Some(clone) = free_clone(cx, friend.look) {
        cx.bodies.edit().assign(clone, friend.seat);
    } else if let Some(member) = free_members(cx).next() {
        borrow(cx, member, friend.seat);
    }
}

fn borrow(cx: Context, member: Actor, seat: Seat) {
    tracing::info!("{seat:?} borrows party member {:#x}", member.object(cx.memory));
    cx.bodies.edit().add(cx.memory, member, Kind::Member, Some(seat));
}

/// The end of a form, a summon or a Limit builds the members again, so none is free during one.
fn free_members(cx: Context) -> impl Iterator<Item = Actor> {
    let memory = cx.memory;
    members::friend_actors(memory).into_iter().filter(move |&member| {
        !memory.is_transformed()
            && memory.actors().any(|actor| actor == member)
            && member.is(memory, ObjectType::PartyMember)
            && !member.is_dead(memory)
            && !member.is_going_away(memory)
            && !cx.bodies.get().drives(member)
    })
}

/// One that nobody here or on the way needs, and if possible one of the right look.
fn free_clone(cx: Context, look: Body) -> Option<BodyId> {
    let bodies = cx.bodies.get();
    let is_needed = |clone: &FriendBody| {
        let friend = bodies.friends().iter().find(|friend| Some(friend.seat) == clone.seat);
        friend.is_some_and(|friend| friend.is_companion || friend.avatar.is_some())
    };
    let free = bodies.clones().filter(|clone| !is_needed(clone));
    free.max_by_key(|clone| (clone.object == object::ROXAS) == (look == Body::Roxas)).map(|clone| clone.id)
}
