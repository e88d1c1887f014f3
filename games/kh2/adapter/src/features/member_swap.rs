//! Clones in Donald's and Goofy's places, in the Garden of Assemblage. It is the one way that has run with three players.

use coop_client::Seat;

use super::clones;
use super::{Feature, Hook, On};
use crate::bodies::Kind;
use crate::context::Context;
use crate::game::actor::Actor;
use crate::game::functions::{ResolveMembers, SpawnRecord};
use crate::game::members::{self, PLACEHOLDERS, Row};
use crate::game::memory::CloneSlot;
use crate::game::object;
use crate::game::spawn::{Group, Record};
use crate::part::Part;
use crate::{Body, Capability, Roster};

/// In this room, whom the first two placeholders were swapped for.
#[derive(Default)]
pub(super) struct MemberSwap(Part<[Option<Seat>; 2]>);

impl Feature for MemberSwap {
    fn subscribe(on: &mut On<Self>) {
        on.hook::<ResolveMembers>(Self::resolve_members);
        on.hook::<SpawnRecord>(Self::spawn_record);
    }
}

impl MemberSwap {
    /// The player-class actor that is built last becomes the player, so ours takes the last entry.
    fn resolve_members(&self, hook: &Hook, (): ()) -> u64 {
        let result = hook.proceed();
        let cx = hook.cx;
        let memory = cx.memory;
        self.0.take();
        if !is_wanted(cx) {
            return result;
        }
        let row = Row::read(memory, memory.place().world());
        if row != Some(Row::SORA_DONALD_GOOFY) || members::object(memory, members::PLAYER) != object::SORA {
            tracing::info!("no clones: the party row is {row:02x?}");
            cx.tell("Your party here is not Sora, Donald and Goofy, so your friends appear as party members.");
            return result;
        }
        let places = [members::PLAYER, members::DONALD];
        for ((place, seat), friend) in places.into_iter().zip(&mut *self.0.edit()).zip(cx.bodies.get().companions()) {
            members::set_object(memory, place, garden_body(friend.look));
            *seat = Some(friend.seat);
        }
        members::set_object(memory, members::GOOFY, garden_body(cx.choices.body));
        tracing::info!("the members are swapped");
        result
    }

    fn spawn_record(&self, hook: &Hook, (record, _): (Record, Group)) -> u64 {
        let placeholder = record.object(hook.cx.memory);
        let result = hook.proceed();
        let seats = *self.0.get();
        for (index, slot) in CloneSlot::ALL.into_iter().enumerate() {
            if placeholder == PLACEHOLDERS[index] && seats[index].is_some() {
                clones::adopt(hook.cx, Actor::at(result), Kind::Swapped(slot), seats[index]);
            }
        }
        result
    }
}

fn is_wanted(cx: Context) -> bool {
    let is_chosen = match cx.choices.roster {
        Roster::Party => false,
        Roster::Trio => true,
        Roster::Everywhere => !cx.has(Capability::Bodies),
    };
    // The companions' return would build them from the swapped table.
    let will_rebuild_party = cx.memory.is_transformed() || cx.room.get().brings_summon();
    let has_company = cx.bodies.get().companions().next().is_some();
    is_chosen && has_company && !will_rebuild_party && cx.memory.place().allows_member_swap()
}

/// The loader queues each entry of the member table by itself, so Roxas needs nothing more here.
fn garden_body(look: Body) -> u32 {
    if look == Body::Roxas { object::ROXAS } else { object::SORA }
}
