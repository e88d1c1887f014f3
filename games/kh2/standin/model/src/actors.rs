//! The actors' memory and list, and the end of their lives.

use glam::Vec3;

use crate::layout::global::{ACTOR_HEAD, ACTOR_TAIL, FRIEND_ACTORS, SPAWN_BUDGET_USED};
use crate::layout::{actor, block};
use crate::memory::FREED_FILL;
use crate::objects::{Kind, Object};
use crate::{Game, Trap, functions, motion};

/// Stand-in values: more actors than there are status records, each large enough for any class.
pub(crate) const CAPACITY: usize = 96;
const SIZE: u64 = 0x1000;
pub(crate) const FRIEND_SLOTS: u64 = 2;

static FREED: [[u8; 4]; SIZE as usize / 4] = [FREED_FILL.to_le_bytes(); _];

#[derive(Clone, Copy)]
pub(crate) enum Slot {
    Fresh,
    Freed,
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
}

impl Game {
    fn slot_address(&self, index: usize) -> u64 {
        self.address(block::ACTORS) + index as u64 * SIZE
    }

    fn find_mind(&self, actor: u64) -> Option<(usize, Mind)> {
        let offset = actor.checked_sub(self.address(block::ACTORS)).filter(|offset| offset.is_multiple_of(SIZE))?;
        let index = usize::try_from(offset / SIZE).ok()?;
        match self.slots.get(index)?.get() {
            Slot::Used(mind) => Some((index, mind)),
            Slot::Fresh | Slot::Freed => None,
        }
    }

    fn expect_mind(&self, actor: u64, user: &str) -> (usize, Mind) {
        self.find_mind(actor).unwrap_or_else(|| {
            self.trap(Trap::StalePointer, format_args!("{user} was given {actor:#x}, where there is no actor"))
        })
    }

    /// Checks a pointer that `user` was given.
    pub(crate) fn object_of(&self, actor: u64, user: &str) -> &'static Object {
        self.expect_mind(actor, user).1.object
    }

    pub(crate) fn mind(&self, actor: u64) -> Mind {
        self.expect_mind(actor, "the game").1
    }

    pub(crate) fn change_mind(&self, actor: u64, change: impl FnOnce(&mut Mind)) {
        let (index, mut mind) = self.expect_mind(actor, "the game");
        change(&mut mind);
        self.slots[index].set(Slot::Used(mind));
    }

    pub(crate) fn kind(&self, actor: u64) -> Kind {
        self.mind(actor).object.kind
    }

    pub(crate) fn exists(&self, actor: u64) -> bool {
        self.find_mind(actor).is_some()
    }

    pub(crate) fn going_away(&self, actor: u64) -> bool {
        self.has(actor, actor::FLAGS, actor::TORN_DOWN | actor::REMOVAL_STARTED)
    }

    pub(crate) fn actor_is_live(&self, actor: u64) -> bool {
        self.find_mind(actor).is_some_and(|(_, mind)| mind.listed) && !self.going_away(actor)
    }

    pub(crate) fn is_dead(&self, actor: u64) -> bool {
        self.has(actor, actor::LIFE_FLAGS, actor::DEAD)
    }

    pub(crate) fn is_clone(&self, actor: u64) -> bool {
        actor != self.local_player.get() && self.find_mind(actor).is_some_and(|(_, it)| it.object.kind == Kind::Player)
    }

    pub(crate) fn clone_exists(&self) -> bool {
        self.actors().into_iter().any(|actor| self.is_clone(actor))
    }

    pub(crate) fn is_living_enemy(&self, actor: u64) -> bool {
        self.actor_is_live(actor) && self.kind(actor).is_enemy() && !self.is_dead(actor)
    }

    pub(crate) fn position(&self, actor: u64) -> Vec3 {
        self.get(actor, actor::POSITION)
    }

    pub(crate) fn nearest_enemy(&self, to: u64) -> Option<u64> {
        let from = self.position(to);
        let enemies = self.actors().into_iter().filter(|&actor| self.is_living_enemy(actor));
        enemies.min_by(|&a, &b| self.position(a).distance(from).total_cmp(&self.position(b).distance(from)))
    }

    pub(crate) fn actors(&self) -> Vec<u64> {
        let mut actors = Vec::with_capacity(16);
        let mut actor = self.global(ACTOR_HEAD);
        while actor != 0 {
            self.object_of(actor, "the actor list");
            if actors.len() == CAPACITY {
                self.trap(Trap::StalePointer, format_args!("the actor list loops"));
            }
            actors.push(actor);
            actor = self.follow(actor, actor::NEXT);
        }
        actors
    }

    fn link(&self, actors: &[u64]) {
        let mut next = 0;
        for &actor in actors.iter().rev() {
            self.set(actor, actor::NEXT, next);
            next = self.get(actor, actor::HANDLE);
        }
        self.set_global(ACTOR_HEAD, actors.first().copied().unwrap_or(0));
        self.set_global(ACTOR_TAIL, actors.last().copied().unwrap_or(0));
    }

    /// Takes the lowest free address, so that a dead enemy's goes to the very next actor.
    pub(crate) fn allocate_actor(&self, object: &'static Object) -> Option<u64> {
        let index = self.slots.iter().position(|slot| !matches!(slot.get(), Slot::Used(_)))?;
        self.check_freed_fill(index);
        let actor = self.slot_address(index);
        self.fill(actor, SIZE, 0);
        self.slots[index].set(Slot::Used(Mind {
            object,
            listed: false,
            updated: false,
            motion: motion::IDLE,
            restarting: false,
            fired: false,
            busy: 0.0,
            cooldown: 0.0,
        }));
        self.set(actor, actor::HANDLE, self.handle(actor));
        Some(actor)
    }

    pub(crate) fn list_actor(&self, actor: u64) {
        let mut actors = self.actors();
        actors.insert(if self.kind(actor) == Kind::Player { 0 } else { actors.len() }, actor);
        self.change_mind(actor, |mind| mind.listed = true);
        self.link(&actors);
    }

    /// Frees the actors that it unlinked last time, then unlinks those that are newly torn down.
    pub(crate) fn delete_pass(&self) {
        self.free_unlinked();
        self.unlink(|actor| self.has(actor, actor::FLAGS, actor::TORN_DOWN));
    }

    fn unlink(&self, doomed: impl Fn(u64) -> bool) {
        let (gone, kept): (Vec<u64>, Vec<u64>) = self.actors().into_iter().partition(|&actor| doomed(actor));
        if gone.is_empty() {
            return;
        }
        self.link(&kept);
        for actor in gone {
            self.change_mind(actor, |mind| mind.listed = false);
            self.attacks.borrow_mut().retain(|attack| attack.owner != actor);
            for slot in (0..FRIEND_SLOTS).map(|slot| FRIEND_ACTORS.nth(slot)) {
                if self.global(slot) == actor {
                    self.set_global(slot, 0);
                }
            }
        }
    }

    fn free_unlinked(&self) {
        for index in 0..CAPACITY {
            if matches!(self.slots[index].get(), Slot::Used(Mind { listed: false, .. })) {
                self.free(index);
            }
        }
    }

    fn free(&self, index: usize) {
        let actor = self.slot_address(index);
        let status = self.get(actor, actor::STATUS);
        if status != 0 {
            self.call(functions::STATUS_RELEASE, &[status]);
        }
        if !self.is_dead(actor) {
            let record = self.get(actor, actor::RECORD);
            self.scene.borrow_mut().emitted.retain(|&emitted| emitted != record);
        }
        let weight = self.weight(self.get(actor, actor::ROW));
        self.set_global(SPAWN_BUDGET_USED, self.global(SPAWN_BUDGET_USED) - weight);
        self.write(actor, FREED.as_flattened());
        self.slots[index].set(Slot::Freed);
    }

    pub(crate) fn mark_torn_down(&self, actor: u64) {
        self.raise(actor, actor::FLAGS, actor::TORN_DOWN);
        self.set(actor, actor::ROW_HANDLE, 0);
    }

    /// Frees every actor. The order is not published: clones go before the player, so a missing guard shows.
    pub(crate) fn tear_down_actors(&self, remove_player: impl Fn(u64)) {
        for actor in self.actors().into_iter().rev() {
            if self.kind(actor) == Kind::Player && !self.has(actor, actor::FLAGS, actor::TORN_DOWN) {
                self.remove_player_with(actor, &remove_player);
            }
            self.mark_torn_down(actor);
        }
        self.unlink(|_| true);
        // A clone has a lower address than the player, so the player's HP is the last to be committed.
        self.free_unlinked();
        self.local_player.set(0);
    }

    fn check_freed_fill(&self, index: usize) {
        if !matches!(self.slots[index].get(), Slot::Freed) {
            return;
        }
        let actor = self.slot_address(index);
        let mut bytes = [0; SIZE as usize];
        self.read(actor, &mut bytes);
        if bytes != FREED.as_flattened() {
            let offset = bytes.iter().zip(FREED.as_flattened()).take_while(|(now, fill)| now == fill).count();
            self.trap(Trap::StaleWrite, format_args!("the freed actor at {actor:#x} was written to at +{offset:#x}"));
        }
    }

    /// Finds what a plugin did with plain writes, which no function sees.
    pub(crate) fn audit_actors(&self) {
        for index in 0..CAPACITY {
            self.check_freed_fill(index);
        }
        for actor in self.actors() {
            self.check_pose(actor);
        }
        for slot in 0..FRIEND_SLOTS {
            let friend = self.global(FRIEND_ACTORS.nth(slot));
            if friend != 0 && self.object_of(friend, "friend_actors").kind == Kind::Player {
                self.trap(Trap::CloneInFriendSlot, format_args!("friend slot {slot} holds a player-class actor"));
            }
        }
    }

    pub(crate) fn check_pose(&self, actor: u64) {
        let position = self.position(actor);
        let facing = [actor::YAW, actor::FACING_SIN, actor::FACING_COS].map(|field| self.get(actor, field));
        if !position.is_finite() || !Vec3::from(facing).is_finite() {
            self.trap(Trap::NonFinitePose, format_args!("{actor:#x} is at {position}, with yaw, sin, cos {facing:?}"));
        }
    }
}
