//! The bodies that show the other players: borrowed party members, and clones.

use coop_client::{Avatar, Companion, Pose, Puppet, Seat};

use super::motion::Playing;
use crate::game::actor::{Actor, BORROWED_MOTION};
use crate::game::layout::{FRAMES_PER_SECOND, actor, motion, object, status, team};
use crate::game::memory::{Memory, Ptr};
use crate::game::table::{FRIENDS, PAD_0, PLAYER};
use crate::kh2::Context;

/// Keeps a party member from steering to the player.
const PINNED_FOLLOW_TIMER: f32 = 999.0;
/// Units a second above which a body that lacks its player's motion runs.
const RUNNING_SPEED: f32 = 60.0;

#[derive(Clone, Copy, Debug, PartialEq)]
pub(super) enum Kind {
    /// With its team and collision bit from before we took it, once we have.
    Friend(Option<(u32, u32)>),
    /// With its part of our own block.
    Clone { block: Ptr, status: CloneStatus },
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub(super) enum CloneStatus {
    Unexamined,
    /// It keeps the record that the game gave it, which is never written.
    Shared,
    Private,
}

#[derive(Clone, Copy, Debug)]
pub(super) struct PuppetBody {
    pub(super) actor: Actor,
    pub(super) object: u32,
    pub(super) kind: Kind,
    pub(super) seat: Option<Seat>,
    pub(super) playing: Option<Playing>,
}

#[derive(Default)]
pub(crate) struct Puppets {
    pub(super) bodies: Vec<PuppetBody>,
    pub(super) companions: Vec<Companion>,
    poses: Vec<Puppet>,
    /// The actor whose update is running.
    pub(super) updating: Option<Actor>,
    /// In this room, whom the first two placeholders were swapped for.
    pub(super) swap: Option<[Option<Seat>; 2]>,
}

impl Puppets {
    pub(crate) fn follow(&mut self, companions: &[Companion], poses: &[Puppet]) {
        companions.clone_into(&mut self.companions);
        poses.clone_into(&mut self.poses);
    }

    /// Drops the bodies that have gone. An address is reused only after a frame in which it was not listed.
    pub(crate) fn take_census(&mut self, memory: Memory) {
        self.bodies
            .retain(|body| memory.actors().any(|it| it == body.actor) && body.actor.object(memory) == body.object);
    }

    /// Gives each player who has no body a party member, or else a clone that was left behind.
    pub(crate) fn lend_bodies(&mut self, memory: Memory) {
        for index in 0..self.poses.len() {
            let seat = Some(self.poses[index].seat);
            if self.bodies.iter().any(|body| body.seat == seat) {
                continue;
            }
            let is_free = |friend: &Actor| {
                let usable =
                    memory.actors().any(|it| it == *friend) && friend.object_type(memory) == Some(object::PARTY_MEMBER);
                usable && !friend.is_dead(memory) && !friend.is_going_away(memory) && !self.drives(*friend)
            };
            let is_abandoned = |body: &PuppetBody| {
                self.companions.iter().all(|it| Some(it.seat) != body.seat) && self.pose_of(body).is_none()
            };
            if let Some(actor) = memory.global(FRIENDS).map(Actor).into_iter().find(is_free) {
                tracing::info!("{seat:?} borrows party member {:#x}", actor.object(memory));
                self.bodies.push(PuppetBody {
                    actor,
                    object: actor.object(memory),
                    kind: Kind::Friend(None),
                    seat,
                    playing: None,
                });
            } else if let Some(index) = self.bodies.iter().position(is_abandoned) {
                self.bodies[index].seat = seat;
            }
        }
    }

    /// The players who are on show, and their bodies.
    pub(crate) fn shown(&self) -> impl Iterator<Item = (Seat, Actor)> {
        self.bodies.iter().filter(|body| self.pose_of(body).is_some()).filter_map(|body| Some((body.seat?, body.actor)))
    }

    /// Those of them who stand.
    pub(super) fn standing(&self) -> impl Iterator<Item = Actor> {
        self.bodies.iter().filter(|body| self.pose_of(body).is_some_and(|it| !it.flags.down)).map(|body| body.actor)
    }

    pub(super) fn seat_of(&self, actor: Actor) -> Option<Seat> {
        self.shown().find(|&(_, body)| body == actor).map(|(seat, _)| seat)
    }

    pub(super) fn drives(&self, actor: Actor) -> bool {
        self.bodies.iter().any(|body| body.actor == actor)
    }

    pub(super) fn is_updating(&self) -> bool {
        self.updating.is_some_and(|actor| self.drives(actor))
    }

    pub(super) fn is_clone(&self, actor: Actor) -> bool {
        self.bodies.iter().any(|body| body.actor == actor && matches!(body.kind, Kind::Clone { .. }))
    }

    pub(super) fn has_clones(&self) -> bool {
        self.bodies.iter().any(|body| matches!(body.kind, Kind::Clone { .. }))
    }

    pub(super) fn forget_friends(&mut self) {
        self.bodies.retain(|body| matches!(body.kind, Kind::Clone { .. }));
    }

    pub(super) fn finish_load(&mut self, memory: Memory) {
        // Where a room lacked the last placeholder, the last clone that was built is the player.
        let player = memory.global(PLAYER);
        for body in self.bodies.extract_if(.., |body| body.actor.0 == player) {
            memory.set(body.actor.0, actor::PAD, memory.image.plus(PAD_0));
        }
    }

    fn pose_of(&self, body: &PuppetBody) -> Option<&Avatar> {
        self.poses.iter().find(|puppet| Some(puppet.seat) == body.seat).map(|puppet| &puppet.avatar)
    }
}

impl Context<'_> {
    /// Only just after `actor`'s own update. A clone with no player is put back where it `stood` before that.
    pub(super) fn drive_puppet(self, actor: Actor, stood: Pose) {
        let memory = self.memory;
        let plan = self.with(|state| {
            let puppets = &mut state.puppets;
            let index = puppets.bodies.iter().position(|body| body.actor == actor)?;
            let avatar = puppets.pose_of(&puppets.bodies[index]).copied();
            let body = &mut puppets.bodies[index];
            if let Kind::Friend(before) = &mut body.kind {
                let (team, collision) = *before.get_or_insert((
                    memory.get(actor.0, actor::TEAM),
                    memory.get(actor.0, actor::MOTION_FLAGS) & actor::NO_COLLISION,
                ));
                // Its timers may run in the update that we skip, and it would never be hit again.
                memory.update(actor.0, actor::INVULNERABLE, |frames| (frames - 1.0).max(0.0));
                // Its AI no longer notices when the target is freed.
                memory.set(actor.0, actor::FRIEND_TARGET, Ptr::NULL);
                memory.set(actor.0, actor::FOLLOW_TIMER, if avatar.is_some() { PINNED_FOLLOW_TIMER } else { 0.0 });
                if avatar.is_none() {
                    memory.set(actor.0, actor::TEAM, team);
                    memory.update(actor.0, actor::MOTION_FLAGS, |flags| flags & !actor::NO_COLLISION | collision);
                    puppets.bodies.remove(index);
                    return None;
                }
            }
            let wanted = avatar.map_or(Playing::free(motion::IDLE), |avatar| motion_for(body, &avatar));
            Some((body.playing.replace(wanted), wanted, avatar, body.kind))
        });
        let Some((before, wanted, avatar, kind)) = plan else {
            return;
        };
        self.play(actor, before, wanted, avatar.as_ref().map_or(motion::IDLE, locomotion));
        memory.update(actor.0, actor::MOTION_FLAGS, |flags| flags | actor::NO_COLLISION);
        memory.set(
            actor.0,
            actor::TEAM,
            if avatar.is_some_and(|it| !it.flags.down) { team::PARTY } else { team::UNTOUCHABLE },
        );
        let Some(avatar) = avatar else {
            return actor.place(memory, stood.position, stood.facing);
        };
        actor.place(memory, avatar.pose.position, avatar.pose.facing);
        if matches!(kind, Kind::Clone { status: CloneStatus::Private, .. }) {
            actor.write_hp(memory, avatar.hp);
            memory.set(actor.status(memory), status::MP, [avatar.mp.now as i32, avatar.mp.max as i32]);
        }
    }
}

/// The player's own motion where it means the same on this body, and else the nearest that does.
fn motion_for(body: &PuppetBody, avatar: &Avatar) -> Playing {
    if avatar.flags.down {
        return Playing { motion: motion::COLLAPSE, time: Some(motion::LYING_FRAME / FRAMES_PER_SECOND) };
    }
    let first_unshared = match body.kind {
        Kind::Friend(_) => motion::LAST_LOCOMOTION + 1,
        Kind::Clone { .. } if body.object == u32::from(avatar.character) => motion::FIRST_FOREIGN,
        Kind::Clone { .. } => motion::FIRST_PERSONAL,
    };
    match avatar.pose.motion {
        own if own < first_unshared && avatar.pose.action & BORROWED_MOTION == 0 => {
            Playing { motion: own, time: Some(avatar.pose.motion_time) }
        }
        _ => Playing::free(locomotion(avatar)),
    }
}

fn locomotion(avatar: &Avatar) -> u16 {
    match avatar.flags.airborne {
        true => motion::FALL,
        false if avatar.velocity.length() > RUNNING_SPEED => motion::RUN,
        false => motion::IDLE,
    }
}

#[cfg(test)]
mod tests {
    use coop_client::{Health, Pose};

    use super::*;

    #[test]
    fn no_motion_id_of_a_limit_or_beyond_reaches_any_body() {
        let clone = Kind::Clone { block: Ptr::NULL, status: CloneStatus::Private };
        let mut avatar = Avatar::new(Pose::default(), Health { now: 1, max: 1 });
        avatar.character = object::SORA;
        for (kind, object) in [(Kind::Friend(None), 0), (clone, object::SORA), (clone, object::ROXAS)] {
            let body = PuppetBody { actor: Actor::at(0), object: object.into(), kind, seat: None, playing: None };
            for id in 0..=u16::MAX {
                avatar.pose.motion = id;
                assert!(motion_for(&body, &avatar).motion < motion::FIRST_FOREIGN, "{id}");
            }
        }
    }
}
