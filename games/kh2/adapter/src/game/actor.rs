//! Reading and posing one actor.

use std::f32::consts::{PI, TAU};

use coop_client::{Health, Pose};
use glam::Vec3;

use super::layout::actor::*;
use super::layout::{FRAMES_PER_SECOND, object, status};
use super::memory::{Memory, Ptr};
use super::table::STATUS_POOL;

/// In a pose's action: its motion id belongs to another's set, and means nothing here.
pub(crate) const BORROWED_MOTION: u16 = 1;

/// An actor's address. It is good for the frame in which the game listed it or passed it to a hook; one
/// that is kept for longer may only be compared.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) struct Actor(pub(crate) Ptr);

impl Actor {
    pub(crate) fn at(address: u64) -> Self {
        Self(Ptr::new(address))
    }

    pub(crate) fn address(self) -> u64 {
        self.0.address
    }

    pub(crate) fn object(self, memory: Memory) -> u32 {
        memory.get(memory.get(self.0, ROW), object::ID)
    }

    /// `None` if it has no object row.
    pub(crate) fn object_type(self, memory: Memory) -> Option<u8> {
        (self.object(memory) != 0).then(|| memory.get(memory.get(self.0, ROW), object::TYPE))
    }

    pub(crate) fn status(self, memory: Memory) -> Ptr {
        memory.get(self.0, STATUS)
    }

    /// Cutscene actors have other data where the status pointer is.
    pub(crate) fn has_pool_status(self, memory: Memory) -> bool {
        let offset = self.status(memory).address.wrapping_sub(memory.image.address + STATUS_POOL);
        let size = status::SIZE as u64;
        offset.is_multiple_of(size) && offset / size < status::POOL_RECORDS
    }

    pub(crate) fn hp(self, memory: Memory) -> Health {
        gauge(memory.get(self.status(memory), status::HP))
    }

    /// It changes the number and nothing else: no death can come of it.
    pub(crate) fn write_hp(self, memory: Memory, hp: Health) {
        memory.set(
            self.status(memory),
            status::HP,
            [hp.now, hp.max].map(|value| value.clamp(1, i32::MAX as u32) as i32),
        );
    }

    pub(crate) fn is_dead(self, memory: Memory) -> bool {
        memory.get(self.0, LIFE_FLAGS) & DEAD != 0
    }

    pub(crate) fn is_going_away(self, memory: Memory) -> bool {
        memory.get(self.0, FLAGS) & GOING_AWAY != 0
    }

    /// Its `POSITION` is then an offset from a bone of another actor's.
    fn is_attached(self, memory: Memory) -> bool {
        memory.get(self.0, PARENT).0 != 0
    }

    pub(crate) fn position(self, memory: Memory) -> Vec3 {
        Vec3::from_array(memory.get(self.0, if self.is_attached(memory) { DRAWN_POSITION } else { POSITION }))
    }

    pub(crate) fn pose(self, memory: Memory) -> Pose {
        Pose::new(self.position(memory), memory.get(self.0, YAW)).playing(
            memory.get(self.0, MOTION).try_into().unwrap_or(0),
            memory.get(self.0, MOTION_TIME) / FRAMES_PER_SECOND,
            if memory.get(self.0, MOTION_BANK).is_null() { 0 } else { BORROWED_MOTION },
        )
    }

    /// Only just after the actor's own update.
    pub(crate) fn place(self, memory: Memory, position: Vec3, facing: f32) {
        if position.is_finite() && facing.is_finite() && !self.is_attached(memory) {
            let yaw = (facing + PI).rem_euclid(TAU) - PI;
            memory.set(self.0, POSITION, position.to_array());
            for (field, value) in [(YAW, yaw), (FACING_SIN, yaw.sin()), (FACING_COS, yaw.cos())] {
                memory.set(self.0, field, value);
            }
        }
        self.hold_still(memory);
    }

    pub(crate) fn hold_still(self, memory: Memory) {
        memory.set(self.0, VELOCITY, [0.0; 3]);
        memory.set(self.0, CARRIED, [0.0; 3]);
        memory.set(self.0, PUSH, [0.0; 6]);
    }

    /// It goes with no death and no reward.
    pub(crate) fn fade_out(self, memory: Memory) {
        memory.set(self.0, FADE, [0.0; 2]);
        memory.update(self.0, LIFE_FLAGS, |flags| flags | REMOVE_WHEN_FADED);
    }
}

pub(crate) fn gauge(values: [i32; 2]) -> Health {
    let [now, max] = values.map(|value| value.max(0) as u32);
    Health { now, max }
}
