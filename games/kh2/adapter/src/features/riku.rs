//! An experiment: a friend appears as the game's own Riku, who takes a party member's place.
//!
//! He is no player-class actor, so he only walks, jumps and falls.

use super::{Feature, Hook, On};
use crate::game::functions::ResolveMembers;
use crate::game::members::{self, Row};
use crate::game::object::{self, ObjectRow, ObjectType};
use crate::{Body, Roster};

pub(super) struct Riku;

impl Feature for Riku {
    fn subscribe(on: &mut On<Self>) {
        on.hook::<ResolveMembers>(Self::resolve_members);
    }
}

impl Riku {
    fn resolve_members(&self, hook: &Hook, (): ()) -> u64 {
        let result = hook.proceed();
        let cx = hook.cx;
        let memory = cx.memory;
        let is_wanted = cx.bodies.get().companions().any(|friend| friend.look == Body::Riku);
        if !is_wanted || cx.choices.roster != Roster::Everywhere || !memory.place().allows_extra_bodies() {
            return result;
        }
        let in_field = Vec::from_iter(Row::read(memory, memory.place().world()).into_iter().flat_map(Row::active));
        let is_there = in_field.iter().any(|&member| members::object(memory, member) == object::RIKU);
        let is_party_member = |member| {
            let row = ObjectRow::find(memory, members::object(memory, member));
            row.is_some_and(|row| row.object_type(memory) == Some(ObjectType::PartyMember))
        };
        // A world's ally may be needed by its story.
        let place = in_field.into_iter().find(|&member| member != members::ALLY && is_party_member(member));
        if let Some(place) = place.filter(|_| !is_there && ObjectRow::find(memory, object::RIKU).is_some()) {
            members::set_object(memory, place, object::RIKU);
        }
        result
    }
}
