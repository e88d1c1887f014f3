//! A status record of its own for each clone, built from its player's level, gear and abilities.
//!
//! The game gives a clone the local player's record, or one that is bound to the same save data.

use coop_client::AttributesVersion;
use coop_client::{Attribute, Seat};

use super::{Feature, FrameOrders, Handles, On};
use crate::bodies::{BodyId, FriendBody, PerBody};
use crate::context::Context;
use crate::game::actor::Actor;
use crate::game::character::Character;
use crate::game::functions::{FindItemRow, PointerToHandle, StatusBuild, StatusInit, StatusRelease};
use crate::game::status::Status;
use crate::part::Part;
use crate::verify::Unverified;

impl Attribute for Character {
    const NAME: &'static str = "character";
}

#[derive(Debug, thiserror::Error)]
enum Refusal {
    #[error("its record is not as published")]
    StrangeRecord,
    #[error("the game has no handle for our memory")]
    NoHandle,
}

#[derive(Clone, Copy, Default)]
#[expect(clippy::large_enum_variant, reason = "a box would allocate on the game's thread")]
enum Ownership {
    #[default]
    Unexamined,
    /// It keeps the record that the game gave it, which is never written.
    Shared,
    /// Built from this, or with `None` from the local player's.
    Private(Option<Character>),
}

pub(super) struct PrivateHp {
    status_init: StatusInit,
    status_build: StatusBuild,
    status_release: StatusRelease,
    pointer_to_handle: PointerToHandle,
    find_item_row: FindItemRow,
    /// As their games have sent them.
    characters: Part<(AttributesVersion, Vec<(Seat, Character)>)>,
    clones: Part<PerBody<Ownership>>,
}

impl Feature for PrivateHp {
    fn subscribe(on: &mut On<Self>) {
        on.frame(Self::build_records);
        on.after_update(Self::show_stats);
        on.report(|_, cx, report| report.set_player_attribute(&Character::of_this_game(cx.memory)));
        on.orders(Self::obey);
    }
}

impl PrivateHp {
    pub(super) fn new(handles: &Handles) -> Result<Self, Unverified> {
        Ok(Self {
            status_release: handles.get()?,
            find_item_row: handles.get()?,
            status_init: handles.get()?,
            status_build: handles.get()?,
            pointer_to_handle: handles.get()?,
            characters: Part::default(),
            clones: Part::default(),
        })
    }

    pub(super) fn is_private(&self, clone: BodyId) -> bool {
        matches!(self.clones.get().get(clone), Some(Ownership::Private(_)))
    }

    fn obey(&self, _: Context, orders: FrameOrders) {
        let orders = orders.all;
        if self.characters.get().0 != orders.attributes_version {
            let characters = orders.members.iter().filter_map(|it| Some((it.seat, orders.player_attribute(it.seat)?)));
            self.characters.set((orders.attributes_version, characters.collect()));
        }
    }

    fn show_stats(&self, cx: Context, actor: Actor) {
        let shown = cx.bodies.get().shown_by(actor);
        if let Some(shown) = shown.filter(|shown| self.is_private(shown.body.id)) {
            actor.status(cx.memory).write_hp(cx.memory, shown.avatar.hp);
            actor.status(cx.memory).write_mp(cx.memory, shown.avatar.mp);
        }
    }

    /// From the frame callback, behind the field gate.
    fn build_records(&self, cx: Context) {
        let Some(player) = cx.memory.player().filter(|_| cx.room.get().is_safe()) else {
            return;
        };
        let clones = cx.bodies.get().clones();
        for clone in clones {
            let character = self.character_of(clone);
            let ownership = self.clones.get().get(clone.id).copied().unwrap_or_default();
            let built = match ownership {
                Ownership::Unexamined => self.replace_record(cx, clone, player, character),
                Ownership::Private(old) if character.is_some() && character != old => self.build(cx, clone, character),
                _ => continue,
            };
            tracing::info!("private status for the clone at {:#x}: {built:?}", clone.actor.address());
            let ownership = if built.is_ok() { Ownership::Private(character) } else { Ownership::Shared };
            *self.clones.edit().entry(&cx.bodies.get(), clone.id) = ownership;
        }
    }

    fn character_of(&self, clone: FriendBody) -> Option<Character> {
        let (_, characters) = &*self.characters.get();
        characters.iter().find(|(seat, _)| Some(*seat) == clone.seat).map(|&(_, character)| character)
    }

    fn replace_record(
        &self,
        cx: Context,
        clone: FriendBody,
        player: Actor,
        character: Option<Character>,
    ) -> Result<(), Refusal> {
        let memory = cx.memory;
        let old = clone.actor.status(memory);
        let is_players = old == player.status(memory);
        if !old.is_in_pool(memory) || old.users(memory) < 1 + i32::from(is_players) {
            return Err(Refusal::StrangeRecord);
        }
        self.build(cx, clone, character)?;
        self.status_release.call(memory, old);
        if is_players {
            old.give_to(memory, player);
        }
        Ok(())
    }

    fn build(&self, cx: Context, clone: FriendBody, character: Option<Character>) -> Result<(), Refusal> {
        let memory = cx.memory;
        let slot = clone.slot().expect("it is a clone");
        let own = Character::of_this_game(memory);
        let is_item = |item: u16, kind| item != 0 && self.find_item_row.call(memory, item.into()).is(memory, kind);
        let record = character.unwrap_or(own).checked(own.keyblade, is_item).write(memory, slot);
        let handle = self.pointer_to_handle.call(memory, record);
        if memory.decode(handle) != record {
            return Err(Refusal::NoHandle);
        }
        let status = Status::blank(memory, slot);
        self.status_init.call(memory, status);
        status.bind(memory, handle);
        self.status_build.call(memory, status, record);
        status.give_to(memory, clone.actor);
        Ok(())
    }
}
