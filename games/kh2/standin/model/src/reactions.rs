//! Reaction commands: the one that is on offer to the local player, and the event in which every press ends.

use std::cell::Cell;

use crate::chapter::BOLT_REACTION;
use crate::layout::global::PLAYER;
use crate::layout::{actor, attack, pad, scratch};
use crate::memory::{Field, at};
use crate::script::{Value, threads};
use crate::{Game, Reaction, Trap, functions, grabs};

/// Stand-in values.
const STANDING_FRAMES: f32 = 180.0;
const BRIEF_UPDATES: f32 = 2.5;
const ATTACK_RANGE: f32 = 300.0;

const INFO_ACTOR: Field<u32> = at(0x0);
const INFO_PART: Field<i32> = at(0x4);
const INFO_ATTACK: Field<u32> = at(0x8);
const INFO_LAST: Field<i32> = at(0xC);
const INFO_SIZE: u64 = 0x14;

const TRIGGER_TYPE: Field<u8> = at(0x4);
const TRIGGER_COMMAND: Field<u16> = at(0x6);
const OFFERING_TRIGGER: u8 = 0x14;
const STEP_ACTOR: Field<u64> = at(0x10);

#[derive(Clone, Copy)]
struct Offer {
    command: u16,
    source: u64,
    /// Null unless an attack makes the offer.
    attack: u64,
    frames_left: f32,
}

#[derive(Default)]
pub(crate) struct Reactions {
    offer: Cell<Option<Offer>>,
}

impl Reactions {
    pub(crate) fn on_offer(&self) -> Option<u16> {
        self.offer.get().map(|offer| offer.command)
    }

    /// Command 0 withdraws it.
    pub(crate) fn offer_until_withdrawn(&self, game: &Game, command: u16, source: u64) {
        self.make(game, Offer { command, source, attack: 0, frames_left: STANDING_FRAMES });
    }

    pub(crate) fn offer_briefly(&self, game: &Game, command: u16, source: u64) {
        self.make(game, Offer { command, source, attack: 0, frames_left: BRIEF_UPDATES * game.step() });
    }

    /// Whoever the player's global points at, there is only the one command menu.
    fn make(&self, game: &Game, offer: Offer) {
        if game.global(PLAYER) == 0 {
            game.trap(Trap::OfferWithoutPlayer, format_args!("command {:#x} was offered to nobody", offer.command));
        }
        self.offer.set(Some(offer).filter(|offer| offer.command != 0 && offer.source != 0));
    }

    /// No motion here carries such a trigger, so only a plugin calls this.
    pub(crate) fn motion_trigger(&self, game: &Game, trigger: u64, step: u64) {
        if game.get(trigger, TRIGGER_TYPE) == OFFERING_TRIGGER {
            self.offer_briefly(game, game.get(trigger, TRIGGER_COMMAND), game.get(step, STEP_ACTOR));
        }
    }

    pub(crate) fn forget_source(&self, source: u64) {
        self.offer.update(|offer| offer.filter(|offer| offer.source != source));
    }

    /// For each update of the local player.
    pub(crate) fn update(&self, game: &Game, player: u64) {
        let aged = self.offer.get().map(|offer| Offer { frames_left: offer.frames_left - game.step(), ..offer });
        let standing = aged.filter(|offer| offer.frames_left > 0.0);
        self.offer.set(standing.or_else(|| self.offer_of_attack(game, player)));
        let able = !game.actors.is_dead(game, player) && !grabs::is_held(game, player);
        if able
            && game.input.pressed(game, pad::TRIANGLE)
            && let Some(offer) = self.offer.take()
        {
            let info = game.address(scratch::REACTION_INFO);
            clear_info(game, info);
            fill_info(game, info, offer.source, 0);
            game.set(info, INFO_ATTACK, game.ptr_to_handle(offer.attack));
            game.call(functions::REACTION_EVENT, &[offer.source, player, offer.command.into(), info]);
        }
    }

    fn offer_of_attack(&self, game: &Game, player: u64) -> Option<Offer> {
        let attack = game.attacks.offering_near(game, game.actors.position(game, player), ATTACK_RANGE)?;
        let command = game.get(attack, attack::REACTION_COMMAND);
        Some(Offer { command, source: game.follow(attack, attack::REACTION_SOURCE), attack, frames_left: 0.0 })
    }
}

pub(crate) fn clear_info(game: &Game, info: u64) {
    game.fill(info, INFO_SIZE, 0);
    game.set(info, INFO_LAST, -1);
}

pub(crate) fn fill_info(game: &Game, info: u64, target: u64, part: i32) {
    game.actors.object_of(game, target, "target_set");
    game.set(info, INFO_ACTOR, game.get(target, actor::HANDLE));
    game.set(info, INFO_PART, part);
}

pub(crate) fn reaction_event(game: &Game, target: u64, user: u64, command: u16, info: u64) {
    if !game.actors.is_live(game, target) {
        game.trap(Trap::ReactionOnFreedEnemy, format_args!("command {command:#x} was used on {target:#x}"));
    }
    game.actors.object_of(game, user, "reaction_event");
    if game.actors.is_clone(game, user) && game.get(user, actor::TARGET) == 0 {
        game.trap(Trap::ReactionWithoutTarget, format_args!("the clone {user:#x} has an empty target slot"));
    }
    let attack = game.follow(info, INFO_ATTACK);
    if command == BOLT_REACTION && !game.attacks.is_live(attack) {
        game.trap(Trap::ReactionWithoutAttack, format_args!("command {command:#x} needs a live attack"));
    }
    game.tally.count(|tally| tally.reactions.push(Reaction { command, user }));
    threads::raise_event(game, target, threads::REACTION, &[Value::Actor(user), Value::Int(command.into())]);
}
