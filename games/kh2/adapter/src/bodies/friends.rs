//! The other players, and the bodies that show them: clones, and borrowed party members.

use coop_client::{Avatar, Seat};

use crate::Body;
use crate::game::actor::Actor;
use crate::game::memory::{CloneSlot, Memory};

/// Each body gets a new one, so an id from before a load or a Game Over finds nothing, even at the same address.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) struct BodyId(u64);

#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) enum Kind {
    /// Donald, Goofy or another, with its AI stopped.
    Member,
    /// A player-class actor beside the party.
    Extra(CloneSlot),
    /// A player-class actor in a party member's place.
    Swapped(CloneSlot),
}

#[derive(Clone, Copy, Debug)]
pub(crate) struct FriendBody {
    pub(crate) id: BodyId,
    pub(crate) actor: Actor,
    pub(crate) object: u32,
    pub(crate) kind: Kind,
    /// A clone may wait for a friend to come.
    pub(crate) seat: Option<Seat>,
}

impl FriendBody {
    /// `None` for a party member.
    pub(crate) fn slot(&self) -> Option<CloneSlot> {
        match self.kind {
            Kind::Member => None,
            Kind::Extra(slot) | Kind::Swapped(slot) => Some(slot),
        }
    }

    pub(crate) fn is_clone(&self) -> bool {
        self.kind != Kind::Member
    }
}

/// Another player who has a seat.
#[derive(Clone, Copy)]
pub(crate) struct Friend {
    pub(crate) seat: Seat,
    pub(crate) look: Body,
    /// They are bound for the same place.
    pub(crate) is_companion: bool,
    /// While they are in this room.
    pub(crate) avatar: Option<Avatar>,
}

/// A friend who is on show.
#[derive(Clone, Copy)]
pub(crate) struct Shown {
    pub(crate) seat: Seat,
    pub(crate) body: FriendBody,
    pub(crate) avatar: Avatar,
}

#[derive(Default)]
pub(crate) struct Bodies {
    friends: Vec<Friend>,
    bodies: Vec<FriendBody>,
    bodies_made: u64,
    /// The actor whose update is running.
    updating: Option<Actor>,
    /// The actor whose motion our own call is changing.
    animating: Option<Actor>,
}

/// The friends.
impl Bodies {
    /// In the order of their seats.
    pub(crate) fn friends(&self) -> &[Friend] {
        &self.friends
    }

    pub(crate) fn companions(&self) -> impl Iterator<Item = &Friend> {
        self.friends.iter().filter(|friend| friend.is_companion)
    }

    pub(crate) fn set_friends(&mut self, friends: impl Iterator<Item = Friend>) {
        self.friends.clear();
        self.friends.extend(friends);
    }

    pub(crate) fn forget_friends(&mut self) {
        self.friends.clear();
    }

    pub(crate) fn shown(&self) -> impl Iterator<Item = Shown> {
        self.friends.iter().filter_map(|friend| {
            let avatar = friend.avatar?;
            Some(Shown { seat: friend.seat, body: self.body_of(friend.seat)?, avatar })
        })
    }

    /// Whom `actor` shows just now.
    pub(crate) fn shown_by(&self, actor: Actor) -> Option<Shown> {
        self.shown().find(|shown| shown.body.actor == actor)
    }

    /// A friend who has borrowed a party member may have a clone too, which then waits.
    pub(crate) fn body_of(&self, seat: Seat) -> Option<FriendBody> {
        self.bodies.iter().filter(|body| body.seat == Some(seat)).min_by_key(|body| body.is_clone()).copied()
    }
}

/// The bodies.
impl Bodies {
    pub(crate) fn add(&mut self, memory: Memory, actor: Actor, kind: Kind, seat: Option<Seat>) {
        self.bodies_made += 1;
        self.bodies.push(FriendBody { id: BodyId(self.bodies_made), actor, object: actor.object(memory), kind, seat });
    }

    pub(crate) fn remove(&mut self, id: BodyId) {
        self.bodies.retain(|body| body.id != id);
    }

    pub(crate) fn assign(&mut self, id: BodyId, seat: Seat) {
        if let Some(body) = self.bodies.iter_mut().find(|body| body.id == id) {
            body.seat = Some(seat);
        }
    }

    /// Drops the bodies that have gone. An address is reused only after a frame in which it was not listed.
    pub(crate) fn take_census(&mut self, memory: Memory) {
        self.bodies
            .retain(|body| memory.actors().any(|it| it == body.actor) && body.actor.object(memory) == body.object);
    }

    pub(crate) fn forget_members(&mut self) {
        self.bodies.retain(FriendBody::is_clone);
    }

    pub(crate) fn forget_all(&mut self) {
        self.bodies.clear();
    }

    pub(crate) fn get(&self, id: BodyId) -> Option<FriendBody> {
        self.bodies.iter().find(|body| body.id == id).copied()
    }

    pub(crate) fn of(&self, actor: Actor) -> Option<FriendBody> {
        self.bodies.iter().find(|body| body.actor == actor).copied()
    }

    /// A copy, which can be gone through while the game is called.
    pub(crate) fn clones(&self) -> impl Iterator<Item = FriendBody> + use<> {
        CloneSlot::ALL
            .map(|slot| self.bodies.iter().find(|body| body.slot() == Some(slot)).copied())
            .into_iter()
            .flatten()
    }

    pub(crate) fn is_empty(&self) -> bool {
        self.bodies.is_empty()
    }

    pub(crate) fn drives(&self, actor: Actor) -> bool {
        self.of(actor).is_some()
    }

    pub(crate) fn is_clone(&self, actor: Actor) -> bool {
        self.of(actor).is_some_and(|body| body.is_clone())
    }

    pub(crate) fn has_clones(&self) -> bool {
        self.bodies.iter().any(FriendBody::is_clone)
    }

    pub(crate) fn has_swapped_clones(&self) -> bool {
        self.bodies.iter().any(|body| matches!(body.kind, Kind::Swapped(_)))
    }

    /// Whether every party member is the game's own to send away and bring back.
    pub(crate) fn is_party_intact(&self) -> bool {
        self.bodies.iter().all(|body| matches!(body.kind, Kind::Extra(_)))
    }
}

/// The calls that are under way.
impl Bodies {
    /// Returns the one before.
    pub(crate) fn set_updating(&mut self, actor: Option<Actor>) -> Option<Actor> {
        std::mem::replace(&mut self.updating, actor)
    }

    /// Some hooked functions are not known to be given their actor, and go by this.
    pub(crate) fn is_updating_one(&self) -> bool {
        self.updating.is_some_and(|actor| self.drives(actor))
    }

    pub(super) fn set_animating(&mut self, actor: Option<Actor>) {
        self.animating = actor;
    }

    pub(crate) fn is_animating(&self, actor: Actor) -> bool {
        self.animating == Some(actor)
    }

    /// A panic has cut them short.
    pub(crate) fn abandon_calls(&mut self) {
        self.animating = None;
    }
}
