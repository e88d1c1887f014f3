//! The actors' memory and list, and the end of their lives.

use std::cell::Cell;

use glam::Vec3;

use crate::layout::global::{ACTOR_HEAD, ACTOR_TAIL, FRIEND_ACTORS, SPAWN_BUDGET_USED};
use crate::layout::{actor, block};
use crate::memory::FREED_FILL;
use crate::objects::{Kind, Object};
use crate::{Game, Trap, functions, grabs, motion, objects, party};

// Stand-in values: more bodies than there are status records, each large enough for any class, and then the weapons.
const BODIES: usize = 96;
const CAPACITY: usize = BODIES + 24;
const SIZE: u64 = 0x1000;
pub(crate) const FRIEND_SLOTS: u64 = 2;

static FREED: [[u8; 4]; SIZE as usize / 4] = [FREED_FILL.to_le_bytes(); _];

#[derive(Clone, Copy)]
enum Slot {
    Fresh,
    Freed,
    /// Allocated, with nothing built in it yet.
    Reserved,
    Used(Mind),
}

/// What the game knows of an actor besides its published fields.
#[derive(Clone, Copy)]
pub(crate) struct Mind {
    pub(crate) object: &'static Object,
    pub(crate) listed: bool,
    pub(crate) updated: bool,
    /// The motion that the game asserts each frame.
    pub(crate) motion: i32,
    /// `set_motion` is running, so the clip restarts even if its id is the same.
    pub(crate) restarting: bool,
    /// The clip's trigger has fired.
    pub(crate) fired: bool,
    /// Frames until its present action ends.
    pub(crate) busy: f32,
    /// Frames until its AI may attack again.
    pub(crate) cooldown: f32,
    pub(crate) hidden: bool,
    /// A Drive has replaced this body, or this companion has been sent away.
    pub(crate) departed: bool,
    /// Attacks that its motions have made.
    pub(crate) swings: u32,
    /// Frames until it is out of a hit's reaction.
    pub(crate) reeling: f32,
    /// The actor that it is attached to; null for none.
    pub(crate) parent: u64,
    /// Frames for which a script has held it.
    pub(crate) held_for: f32,
    pub(crate) hidden_parts: u32,
    /// Its brain has run since its last update began.
    pub(crate) thought: bool,
    /// A plugin has skipped its brain.
    pub(crate) mirrored: bool,
}

pub(crate) struct Actors {
    slots: [Cell<Slot>; CAPACITY],
}

impl Default for Actors {
    fn default() -> Self {
        Self { slots: std::array::from_fn(|_| Cell::new(Slot::Fresh)) }
    }
}

impl Actors {
    fn slot_address(&self, game: &Game, index: usize) -> u64 {
        game.address(block::ACTORS) + index as u64 * SIZE
    }

    fn slot_index(&self, game: &Game, actor: u64) -> Option<usize> {
        let offset = actor.checked_sub(game.address(block::ACTORS)).filter(|offset| offset.is_multiple_of(SIZE))?;
        usize::try_from(offset / SIZE).ok().filter(|&index| index < CAPACITY)
    }

    fn find_mind(&self, game: &Game, actor: u64) -> Option<(usize, Mind)> {
        let index = self.slot_index(game, actor)?;
        match self.slots[index].get() {
            Slot::Used(mind) => Some((index, mind)),
            Slot::Fresh | Slot::Freed | Slot::Reserved => None,
        }
    }

    fn expect_mind(&self, game: &Game, actor: u64, user: &str) -> (usize, Mind) {
        self.find_mind(game, actor).unwrap_or_else(|| {
            game.trap(Trap::StalePointer, format_args!("{user} was given {actor:#x}, where there is no actor"))
        })
    }

    /// Checks a pointer that `user` was given.
    pub(crate) fn object_of(&self, game: &Game, actor: u64, user: &str) -> &'static Object {
        self.expect_mind(game, actor, user).1.object
    }

    pub(crate) fn mind(&self, game: &Game, actor: u64) -> Mind {
        self.expect_mind(game, actor, "the game").1
    }

    pub(crate) fn change_mind(&self, game: &Game, actor: u64, change: impl FnOnce(&mut Mind)) {
        let (index, mut mind) = self.expect_mind(game, actor, "the game");
        change(&mut mind);
        self.slots[index].set(Slot::Used(mind));
    }

    pub(crate) fn kind(&self, game: &Game, actor: u64) -> Kind {
        self.mind(game, actor).object.kind
    }

    /// Its place in a set of actors.
    pub(crate) fn bit_of(&self, game: &Game, actor: u64) -> u128 {
        1 << self.expect_mind(game, actor, "the game").0
    }

    pub(crate) fn exists(&self, game: &Game, actor: u64) -> bool {
        self.find_mind(game, actor).is_some()
    }

    pub(crate) fn going_away(&self, game: &Game, actor: u64) -> bool {
        game.has(actor, actor::FLAGS, actor::TORN_DOWN | actor::REMOVAL_STARTED)
    }

    pub(crate) fn is_live(&self, game: &Game, actor: u64) -> bool {
        self.find_mind(game, actor).is_some_and(|(_, mind)| mind.listed) && !self.going_away(game, actor)
    }

    pub(crate) fn is_dead(&self, game: &Game, actor: u64) -> bool {
        game.has(actor, actor::LIFE_FLAGS, actor::DEAD)
    }

    pub(crate) fn is_hidden(&self, game: &Game, actor: u64) -> bool {
        self.expect_mind(game, actor, "actor_is_hidden").1.hidden
    }

    /// A player-class actor that no Drive has replaced.
    pub(crate) fn is_player_body(&self, game: &Game, actor: u64) -> bool {
        self.find_mind(game, actor).is_some_and(|(_, mind)| mind.object.kind == Kind::Player && !mind.departed)
    }

    pub(crate) fn is_clone(&self, game: &Game, actor: u64) -> bool {
        actor != game.players.local() && self.is_player_body(game, actor)
    }

    pub(crate) fn clones(&self, game: &Game) -> impl Iterator<Item = u64> {
        self.list(game).filter(|&actor| self.is_clone(game, actor) && !self.going_away(game, actor))
    }

    pub(crate) fn is_living_enemy(&self, game: &Game, actor: u64) -> bool {
        self.is_live(game, actor) && self.kind(game, actor).is_enemy() && !self.is_dead(game, actor)
    }

    pub(crate) fn position(&self, game: &Game, actor: u64) -> Vec3 {
        game.get(actor, actor::POSITION)
    }

    pub(crate) fn nearest_enemy(&self, game: &Game, to: u64) -> Option<u64> {
        let from = self.position(game, to);
        let enemies = self.list(game).filter(|&actor| self.is_living_enemy(game, actor));
        enemies.min_by(|&a, &b| self.position(game, a).distance(from).total_cmp(&self.position(game, b).distance(from)))
    }

    /// The list as it is now, which the caller may change while going through it.
    pub(crate) fn list(&self, game: &Game) -> impl DoubleEndedIterator<Item = u64> + use<> {
        let mut indexes = [0_u8; CAPACITY];
        let mut count = 0;
        let mut actor = game.global(ACTOR_HEAD);
        while actor != 0 {
            if count == CAPACITY {
                game.trap(Trap::StalePointer, format_args!("the actor list loops"));
            }
            indexes[count] = self.expect_mind(game, actor, "the actor list").0 as u8;
            count += 1;
            actor = game.follow(actor, actor::NEXT);
        }
        let first = self.slot_address(game, 0);
        indexes.into_iter().take(count).map(move |index| first + u64::from(index) * SIZE)
    }

    fn link(&self, game: &Game, actors: &[u64]) {
        let mut next = 0;
        for &actor in actors.iter().rev() {
            game.set(actor, actor::NEXT, next);
            next = game.get(actor, actor::HANDLE);
        }
        game.set_global(ACTOR_HEAD, actors.first().copied().unwrap_or(0));
        game.set_global(ACTOR_TAIL, actors.last().copied().unwrap_or(0));
    }

    /// Takes the lowest free address, so that a dead enemy's goes to the very next actor.
    pub(crate) fn allocate_body(&self, game: &Game, object: &'static Object) -> Option<u64> {
        let actor = self.reserve(game, 0..BODIES)?;
        self.occupy_reserved(game, actor, object);
        Some(actor)
    }

    /// The game's allocator, as far as weapons need it. Null if there is no room.
    pub(crate) fn allocate(&self, game: &Game, size: u32) -> u64 {
        if u64::from(size) > SIZE { 0 } else { self.reserve(game, BODIES..CAPACITY).unwrap_or(0) }
    }

    fn reserve(&self, game: &Game, mut indexes: std::ops::Range<usize>) -> Option<u64> {
        let index = indexes.find(|&index| matches!(self.slots[index].get(), Slot::Fresh | Slot::Freed))?;
        self.check_freed_fill(game, index);
        self.slots[index].set(Slot::Reserved);
        Some(self.slot_address(game, index))
    }

    pub(crate) fn occupy_reserved(&self, game: &Game, actor: u64, object: &'static Object) {
        let reserved = self.slot_index(game, actor).filter(|&index| matches!(self.slots[index].get(), Slot::Reserved));
        let Some(index) = reserved else {
            game.trap(Trap::Fault, format_args!("{actor:#x} is not fresh from the game's allocator"));
        };
        game.write(actor, &[0; SIZE as usize]);
        self.slots[index].set(Slot::Used(Mind {
            object,
            listed: false,
            updated: false,
            motion: motion::IDLE,
            restarting: false,
            fired: false,
            busy: 0.0,
            cooldown: 0.0,
            hidden: false,
            departed: false,
            swings: 0,
            reeling: 0.0,
            parent: 0,
            held_for: 0.0,
            hidden_parts: 0,
            thought: false,
            mirrored: false,
        }));
        game.set(actor, actor::HANDLE, game.handle(actor));
    }

    pub(crate) fn link_in(&self, game: &Game, actor: u64) {
        let mut actors: Vec<u64> = self.list(game).collect();
        actors.insert(if self.kind(game, actor) == Kind::Player { 0 } else { actors.len() }, actor);
        self.change_mind(game, actor, |mind| mind.listed = true);
        self.link(game, &actors);
    }

    /// Frees the actors that it unlinked last time, then unlinks those that are newly torn down.
    pub(crate) fn delete_pass(&self, game: &Game) {
        self.free_unlinked(game);
        self.unlink(game, |actor| game.has(actor, actor::FLAGS, actor::TORN_DOWN));
    }

    fn unlink(&self, game: &Game, doomed: impl Fn(u64) -> bool) {
        if !self.list(game).any(&doomed) {
            return;
        }
        let (gone, kept): (Vec<u64>, Vec<u64>) = self.list(game).partition(|&actor| doomed(actor));
        self.link(game, &kept);
        for actor in gone {
            self.change_mind(game, actor, |mind| mind.listed = false);
            game.attacks.end_all_of(game, actor);
            game.script_effects.end_all_of(game, actor);
            game.reactions.forget_source(actor);
            grabs::forget_holder(game, actor);
            game.effects.end_all_of(game, actor);
            game.spells.forget_caster(game, actor);
            party::leave_friend_slot(game, actor);
        }
    }

    fn free_unlinked(&self, game: &Game) {
        for index in 0..CAPACITY {
            if matches!(self.slots[index].get(), Slot::Used(Mind { listed: false, .. })) {
                self.free(game, index);
            }
        }
    }

    fn free(&self, game: &Game, index: usize) {
        let actor = self.slot_address(game, index);
        if self.kind(game, actor) == Kind::Weapon {
            game.weapons.free_weapon(game, actor);
        }
        let status = game.get(actor, actor::STATUS);
        if status != 0 {
            game.call(functions::STATUS_RELEASE, &[status]);
        }
        if !self.is_dead(game, actor) {
            game.groups.allow_again(game.get(actor, actor::RECORD));
        }
        let weight = objects::weight(game, game.get(actor, actor::ROW));
        game.set_global(SPAWN_BUDGET_USED, game.global(SPAWN_BUDGET_USED) - weight);
        game.write(actor, FREED.as_flattened());
        self.slots[index].set(Slot::Freed);
    }

    pub(crate) fn mark_torn_down(&self, game: &Game, actor: u64) {
        if self.kind(game, actor) == Kind::Player {
            game.weapons.disarm(game, actor);
        }
        game.raise(actor, actor::FLAGS, actor::TORN_DOWN);
        game.set(actor, actor::ROW_HANDLE, 0);
    }

    /// Frees every actor. The order is not published: clones go before the player, so a missing guard shows.
    pub(crate) fn tear_down(&self, game: &Game, remove_player: impl Fn(u64)) {
        for actor in self.list(game).rev() {
            if self.is_player_body(game, actor) && !game.has(actor, actor::FLAGS, actor::TORN_DOWN) {
                game.players.remove_player_with(game, actor, &remove_player);
            }
            self.mark_torn_down(game, actor);
        }
        self.unlink(game, |_| true);
        // A clone has a lower address than the player, so the player's HP is the last to be committed.
        self.free_unlinked(game);
        game.players.forget_local();
    }

    fn check_freed_fill(&self, game: &Game, index: usize) {
        if !matches!(self.slots[index].get(), Slot::Freed) {
            return;
        }
        let actor = self.slot_address(game, index);
        let mut bytes = [0; SIZE as usize];
        game.read(actor, &mut bytes);
        if bytes != FREED.as_flattened() {
            let offset = bytes.iter().zip(FREED.as_flattened()).take_while(|(now, fill)| now == fill).count();
            game.trap(Trap::StaleWrite, format_args!("the freed actor at {actor:#x} was written to at +{offset:#x}"));
        }
    }

    /// Finds what a plugin did with plain writes, which no function sees.
    pub(crate) fn audit(&self, game: &Game) {
        for index in 0..CAPACITY {
            self.check_freed_fill(game, index);
        }
        for actor in self.list(game) {
            self.check_pose(game, actor);
        }
        for slot in 0..FRIEND_SLOTS {
            let friend = game.global(FRIEND_ACTORS.nth(slot));
            if friend != 0 && self.object_of(game, friend, "friend_actors").kind == Kind::Player {
                game.trap(Trap::CloneInFriendSlot, format_args!("friend slot {slot} holds a player-class actor"));
            }
        }
    }

    pub(crate) fn check_pose(&self, game: &Game, actor: u64) {
        let position = self.position(game, actor);
        let facing = [actor::YAW, actor::FACING_SIN, actor::FACING_COS].map(|field| game.get(actor, field));
        if !position.is_finite() || !Vec3::from(facing).is_finite() {
            game.trap(Trap::NonFinitePose, format_args!("{actor:#x} is at {position}, with yaw, sin, cos {facing:?}"));
        }
    }
}
