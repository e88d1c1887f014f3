//! Making clones in a load, and keeping each from acting as the local player.
//!
//! The guards hold for as long as a clone exists, in a party or not.

use super::Hook;
use super::puppets::{CloneStatus, Kind, PuppetBody};
use crate::game::actor::Actor;
use crate::game::layout::{actor, command, object, pad, save};
use crate::game::memory::{Field, Handle, Ptr, own};
use crate::game::table::{FIELD_COMMAND, MEMBER_OBJECTS, NOW, PAD_0, PLAYER, SAVE};
use crate::game::world::object_of;
use crate::place::Place;
use crate::{Body, Capability, Function, Roster};

/// Of the pending command's flags, a neutral menu keeps these.
const NEUTRAL_FLAGS: u8 = 0xE0;
const NEUTRAL_TARGET: [u32; 4] = [0, 0, 0, u32::MAX];
/// In a cast record.
const CAST_HANDLE: Field<Handle> = Field::at(4);

impl Hook<'_> {
    /// The player-class actor that is built last becomes the player, so ours takes the last entry.
    pub(super) fn resolve_members(&self) -> u64 {
        let result = self.original();
        let memory = self.game.memory;
        let choices = self.game.kh2.choices;
        self.game.with(|state| {
            let wanted =
                state.can(Capability::Clones) && choices.roster == Roster::Trio && !state.puppets.companions.is_empty();
            let puppets = &mut state.puppets;
            puppets.swap = None;
            puppets.bodies.clear();
            if !wanted || memory.is_transformed() || !Place::from_packet(memory.global(NOW)).allows_clones() {
                return;
            }
            let mut members = memory.global(MEMBER_OBJECTS);
            let row = memory.get(memory.image.plus(SAVE), save::GARDEN_PARTY_ROW);
            if row != save::SORA_DONALD_GOOFY || members[0] != object::SORA {
                tracing::info!("no clones: party row {row:02x?}, members {members:#x?}");
                return state.notices.push(
                    "Your party here is not Sora, Donald and Goofy, so your friends appear as party members.".into(),
                );
            }
            let others = [0, 1].map(|index| puppets.companions.get(index));
            for (member, other) in members.iter_mut().zip(others) {
                *member = other.map_or(*member, |other| Body::of(other).object());
            }
            members[2] = choices.body.object();
            puppets.swap = Some(others.map(|other| other.map(|other| other.seat)));
            tracing::info!("members swapped to {members:#x?}");
            memory.set(memory.image, MEMBER_OBJECTS, members);
        });
        result
    }

    /// A clone is known by the pointer that this returns: scenes and Drive Forms make look-alikes.
    pub(super) fn spawn_record(&self) -> u64 {
        let memory = self.game.memory;
        let placeholder = object_of(memory, Ptr::argument(self.call.int[0]));
        let result = self.original();
        let actor = Actor::at(result);
        self.game.with(|state| {
            let index = object::PLACEHOLDERS.iter().position(|&it| it == placeholder)?;
            let seat = (*state.puppets.swap?.get(index)?)
                .filter(|_| actor.object_type(memory) == Some(object::PLAYER_CLASS))?;
            let block = memory.own.plus(own::CLONES[index]);
            memory.set(block, pad::TAIL, memory.get(memory.image.plus(PAD_0), pad::TAIL));
            memory.set(actor.0, actor::PAD, block);
            let kind = Kind::Clone { block, status: CloneStatus::Unexamined };
            state.puppets.bodies.push(PuppetBody {
                actor,
                object: actor.object(memory),
                kind,
                seat: Some(seat),
                playing: None,
            });
            Some(())
        });
        result
    }

    /// A clone moves by the one command menu's stick and runs its command, so it is shown an idle menu.
    pub(super) fn player_move(&self) -> u64 {
        if !self.game.with(|state| state.puppets.is_clone(self.actor(0))) {
            return self.original();
        }
        let memory = self.game.memory;
        let menu = self.game.memory.image.plus(FIELD_COMMAND);
        let put = |(id, flags, target, stick)| {
            memory.set(menu, command::PENDING, id);
            memory.set(menu, command::PENDING_FLAGS, flags);
            memory.set(menu, command::PENDING_TARGET, target);
            memory.set(menu, command::STICK, stick);
        };
        let flags = memory.get(menu, command::PENDING_FLAGS);
        let real = (
            memory.get(menu, command::PENDING),
            flags,
            memory.get(menu, command::PENDING_TARGET),
            memory.get(menu, command::STICK),
        );
        put((0, flags & NEUTRAL_FLAGS, NEUTRAL_TARGET, [0.0; 4]));
        let result = self.original();
        put(real);
        result
    }

    /// Removing any player-class actor clears the player's globals, unless there is no player just then.
    pub(super) fn player_removed(&self, actor: Actor) -> u64 {
        let memory = self.game.memory;
        let player = memory.global(PLAYER);
        if player == actor.0 || !self.game.with(|state| state.puppets.is_clone(actor)) {
            return self.original();
        }
        memory.set(memory.image, PLAYER, Ptr::NULL);
        let result = self.original();
        memory.set(memory.image, PLAYER, player);
        result
    }

    /// A mirrored cast motion fires this with no spell behind it.
    pub(super) fn cast_release(&self) -> u64 {
        let (by_puppet, has_clones) = self.game.with(|state| (state.puppets.is_updating(), state.puppets.has_clones()));
        let caster = || self.game.memory.decode(self.game.memory.get(Ptr::argument(self.call.int[0]), CAST_HANDLE));
        self.unless(by_puppet || (has_clones && !self.game.ask(Function::ActorIsLive, [caster().address])))
    }
}
