//! One actor, of any class.

use std::f32::consts::{PI, TAU};

use coop_client::{Health, Pose};
use glam::Vec3;

use super::handle::pointer_type;
use super::memory::{Field, Handle, Memory, Ptr};
use super::motion::{self, FRAMES_PER_SECOND};
use super::object::{ObjectRow, ObjectType};
use super::spawn::{Group, Record};
use super::status::Status;

pub(super) const CLASS: Field<Handle> = Field::at(0);
const SELF: Field<Handle> = Field::at(0x4);
const DRAWN_POSITION: Field<[f32; 3]> = Field::at(0x70);
const FLAGS: Field<u32> = Field::at(0x120);
/// A script sets this bit of a player's, by its number, while nothing may hit them.
pub(crate) const UNHITTABLE_BIT: i32 = 8;
const GOING_AWAY: u32 = 0x1008_0000;
pub(super) const MORE_FLAGS: Field<u32> = Field::at(0x124);
const IN_LIMIT: u32 = 1 << 16;
const CONTROLLER: u64 = 0x158;
const MOTION: Field<i32> = Field::at(0x180);
const MOTION_FLAGS: Field<u32> = Field::at(0x18C);
const NO_COLLISION: u32 = 0x40;
const CAPTURED: u32 = 1 << 14;
const MOTION_END: Field<f32> = Field::at(0x198);
const MOTION_TIME: Field<f32> = Field::at(0x19C);
const BORROWED_MOTIONS: Field<Ptr> = Field::at(0x2B8);
const TEAM: Field<u32> = Field::at(0x4DC);
const SCRIPT: Field<Ptr> = Field::at(0x5B0);
pub(super) const STATUS: Field<Ptr> = Field::at(0x5C0);
const POSITION: Field<[f32; 3]> = Field::at(0x670);
const ANGLES: Field<[f32; 3]> = Field::at(0x680);
const FACING_SIN: Field<f32> = Field::at(0x680);
const FACING_COS: Field<f32> = Field::at(0x688);
const YAW: Field<f32> = Field::at(0x68C);
const CARRIED: Field<[f32; 3]> = Field::at(0x690);
const PARENT: Field<Handle> = Field::at(0x6A0);
const AIRBORNE: Field<u32> = Field::at(0x744);
const ROW: Field<Ptr> = Field::at(0x918);
/// It has the face for a gauge too.
pub(super) const EFFECT_FILE: Field<Ptr> = Field::at(0x928);
pub(super) const LIFE_FLAGS: Field<u32> = Field::at(0x9B8);
pub(super) const DEAD: u32 = 0x4;
/// The facing's three fields are then angles.
const TURNED_BY_ANGLES: u32 = 0x8;
const REMOVE_WHEN_FADED: u32 = 0x10;
const GROUP: Field<Ptr> = Field::at(0x9E8);
const RECORD: Field<Ptr> = Field::at(0x9F0);
/// The fade, and its speed.
const FADE: Field<[f32; 2]> = Field::at(0xA08);
const PUSH: Field<[f32; 6]> = Field::at(0xA48);
pub(super) const NEXT: Field<Handle> = Field::at(0xA90);
const VELOCITY: Field<[f32; 3]> = Field::at(0xB98);

// Party members only.
const FOLLOW_TIMER: Field<f32> = Field::at(0xBA8);
/// Keeps a party member from steering to the player.
const PINNED_FOLLOW_TIMER: f32 = 999.0;
const FRIEND_TARGET: Field<Ptr> = Field::at(0xF88);

// Enemies and the player class.
const TARGET: Field<Handle> = Field::at(0xBF8);
const TARGET_PART: Field<u32> = Field::at(0xBFC);
const TARGET_MODE: Field<u32> = Field::at(0xC04);

// Enemies only.
const REVENGE: Field<f32> = Field::at(0xD48);
/// The modes of a target slot that mean "the player".
pub(crate) const PLAYER_TARGET_MODES: [u32; 2] = [0, 2];

// Party members and the player class.
const INVULNERABLE: Field<f32> = Field::at(0xD70);

// The player class only.
const HOLDING_SCRIPT: Field<Ptr> = Field::at(0xD48);

/// Whom an attack may hit.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) struct Team(u32);

impl Team {
    pub(crate) const UNTOUCHABLE: Self = Self(0);
    pub(crate) const PARTY: Self = Self(1);
    pub(crate) const ENEMY: Self = Self(2);
    pub(crate) const PROP: Self = Self(3);
}

pointer_type! {
    /// The part of an actor that plays its motions.
    Controller
}

impl Controller {
    pub(crate) fn actor(self) -> Actor {
        Actor::at(self.0.address().wrapping_sub(CONTROLLER))
    }
}

/// An actor's address. It is good for the frame in which the game listed it or passed it to a hook; one that is kept for
/// longer may only be compared.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) struct Actor(pub(super) Ptr);

/// What it is.
impl Actor {
    pub(crate) fn at(address: u64) -> Self {
        Self(Ptr::new(address))
    }

    pub(crate) fn address(self) -> u64 {
        self.0.address()
    }

    pub(crate) fn is_null(self) -> bool {
        self.0.is_null()
    }

    pub(super) fn handle(self, memory: Memory) -> Handle {
        memory.get(self.0, SELF)
    }

    pub(crate) fn row(self, memory: Memory) -> ObjectRow {
        ObjectRow(memory.get(self.0, ROW))
    }

    pub(crate) fn object(self, memory: Memory) -> u32 {
        self.row(memory).id(memory)
    }

    pub(crate) fn is(self, memory: Memory, object_type: ObjectType) -> bool {
        self.row(memory).object_type(memory) == Some(object_type)
    }

    /// A large enemy of a roaming pack has a boss's type too, and so have some props.
    pub(crate) fn is_boss(self, memory: Memory) -> bool {
        self.is(memory, ObjectType::Boss)
            && self.status(memory).is_in_pool(memory)
            && !self.group(memory).is_pack(memory)
    }

    pub(crate) fn group(self, memory: Memory) -> Group {
        Group(memory.get(self.0, GROUP))
    }

    /// `None` if a script has made it.
    pub(crate) fn record(self, memory: Memory) -> Option<Record> {
        let record = memory.get(self.0, RECORD);
        (!record.is_null()).then_some(Record(record))
    }
}

/// Its life.
impl Actor {
    /// Cutscene actors have other data there, so check [`Status::is_in_pool`].
    pub(crate) fn status(self, memory: Memory) -> Status {
        Status(memory.get(self.0, STATUS))
    }

    pub(crate) fn hp(self, memory: Memory) -> Health {
        self.status(memory).hp(memory)
    }

    pub(crate) fn is_dead(self, memory: Memory) -> bool {
        memory.get(self.0, LIFE_FLAGS) & DEAD != 0
    }

    pub(crate) fn is_going_away(self, memory: Memory) -> bool {
        memory.get(self.0, FLAGS) & GOING_AWAY != 0
    }

    /// Whether the game's death path can be run on it.
    pub(crate) fn can_die(self, memory: Memory) -> bool {
        !self.is_dead(memory) && !self.is_going_away(memory) && !memory.get(self.0, SCRIPT).is_null()
    }

    /// It goes with no death and no reward.
    pub(crate) fn fade_out(self, memory: Memory) {
        memory.set(self.0, FADE, [0.0; 2]);
        memory.update(self.0, LIFE_FLAGS, |flags| flags | REMOVE_WHEN_FADED);
    }

    pub(crate) fn team(self, memory: Memory) -> Team {
        Team(memory.get(self.0, TEAM))
    }

    pub(crate) fn set_team(self, memory: Memory, team: Team) {
        memory.set(self.0, TEAM, team.0);
    }

    /// For a party member or the player class.
    pub(crate) fn is_invulnerable(self, memory: Memory) -> bool {
        memory.get(self.0, INVULNERABLE) > 0.0
    }

    pub(crate) fn is_unhittable(self, memory: Memory) -> bool {
        memory.get(self.0, FLAGS) >> UNHITTABLE_BIT & 1 == 1
    }

    /// Nothing can hurt the player while they use a Limit.
    pub(crate) fn is_in_limit(self, memory: Memory) -> bool {
        memory.get(self.0, MORE_FLAGS) & IN_LIMIT != 0
    }
}

/// Where it is, and what it does.
impl Actor {
    /// Its `POSITION` is then an offset from a bone of another actor's.
    pub(crate) fn is_attached(self, memory: Memory) -> bool {
        memory.get(self.0, PARENT) != Handle::NULL
    }

    pub(crate) fn position(self, memory: Memory) -> Vec3 {
        let field = if self.is_attached(memory) { DRAWN_POSITION } else { POSITION };
        Vec3::from_array(memory.get(self.0, field))
    }

    /// In units a second. No source gives the field's unit, and a frame's step is inferred.
    pub(crate) fn velocity(self, memory: Memory) -> Vec3 {
        Vec3::from_array(memory.get(self.0, VELOCITY)) * FRAMES_PER_SECOND
    }

    pub(crate) fn is_airborne(self, memory: Memory) -> bool {
        memory.get(self.0, AIRBORNE) != 0
    }

    pub(crate) fn pose(self, memory: Memory) -> Pose {
        let is_borrowed = !memory.get(self.0, BORROWED_MOTIONS).is_null();
        Pose::new(self.position(memory), memory.get(self.0, YAW)).playing(
            self.motion(memory).unwrap_or(motion::IDLE),
            self.motion_frame(memory) / FRAMES_PER_SECOND,
            if is_borrowed { motion::FOREIGN } else { 0 },
        )
    }

    /// Only just after the actor's own update.
    pub(crate) fn place(self, memory: Memory, position: Vec3, facing: f32) {
        self.hold_still(memory);
        if !position.is_finite() || !facing.is_finite() || self.is_attached(memory) {
            return;
        }
        memory.set(self.0, POSITION, position.to_array());
        if memory.get(self.0, LIFE_FLAGS) & TURNED_BY_ANGLES == 0 {
            let yaw = (facing + PI).rem_euclid(TAU) - PI;
            memory.set(self.0, YAW, yaw);
            memory.set(self.0, FACING_SIN, yaw.sin());
            memory.set(self.0, FACING_COS, yaw.cos());
        }
    }

    /// `None` if it has a facing and no more.
    pub(crate) fn angles(self, memory: Memory) -> Option<[f32; 3]> {
        (memory.get(self.0, LIFE_FLAGS) & TURNED_BY_ANGLES != 0).then(|| memory.get(self.0, ANGLES))
    }

    pub(crate) fn set_angles(self, memory: Memory, angles: Option<[f32; 3]>) {
        match angles {
            Some(angles) if angles.iter().all(|angle| angle.is_finite()) => {
                memory.update(self.0, LIFE_FLAGS, |flags| flags | TURNED_BY_ANGLES);
                memory.set(self.0, ANGLES, angles);
            }
            Some(_) => {}
            None => memory.update(self.0, LIFE_FLAGS, |flags| flags & !TURNED_BY_ANGLES),
        }
    }

    pub(crate) fn hold_still(self, memory: Memory) {
        memory.set(self.0, VELOCITY, [0.0; 3]);
        memory.set(self.0, CARRIED, [0.0; 3]);
        memory.set(self.0, PUSH, [0.0; 6]);
    }

    pub(crate) fn collides(self, memory: Memory) -> bool {
        memory.get(self.0, MOTION_FLAGS) & NO_COLLISION == 0
    }

    pub(crate) fn set_collides(self, memory: Memory, collides: bool) {
        memory.update(
            self.0,
            MOTION_FLAGS,
            |flags| if collides { flags & !NO_COLLISION } else { flags | NO_COLLISION },
        );
    }

    pub(crate) fn controller(self) -> Controller {
        Controller(self.0.plus(CONTROLLER))
    }

    /// `None` during a load.
    pub(crate) fn motion(self, memory: Memory) -> Option<u16> {
        memory.get(self.0, MOTION).try_into().ok()
    }

    pub(crate) fn motion_frame(self, memory: Memory) -> f32 {
        memory.get(self.0, MOTION_TIME)
    }

    pub(crate) fn set_motion_frame(self, memory: Memory, frame: f32) {
        memory.set(self.0, MOTION_TIME, frame);
    }

    pub(crate) fn motion_frames(self, memory: Memory) -> f32 {
        memory.get(self.0, MOTION_END)
    }
}

/// For an enemy.
impl Actor {
    pub(crate) fn target(self, memory: Memory) -> Self {
        Self(memory.decode(memory.get(self.0, TARGET)))
    }

    /// Each hit adds to it, and at its limit a boss breaks out of a combo.
    pub(crate) fn revenge(self, memory: Memory) -> f32 {
        memory.get(self.0, REVENGE)
    }

    pub(crate) fn set_revenge(self, memory: Memory, revenge: f32) {
        memory.set(self.0, REVENGE, revenge);
    }

    pub(crate) fn target_mode(self, memory: Memory) -> u32 {
        memory.get(self.0, TARGET_MODE)
    }

    /// A script can have target slots of its own.
    pub(crate) fn is_own_target_slot(self, slot: Ptr) -> bool {
        TARGET.of(self.0) == slot
    }

    pub(crate) fn set_target(self, memory: Memory, target: Self) {
        memory.set(self.0, TARGET, target.handle(memory));
        memory.set(self.0, TARGET_PART, 0);
    }
}

/// For a party member.
impl Actor {
    /// Does for a frame what the update that we skip would have done.
    pub(crate) fn stand_in_for_ai(self, memory: Memory) {
        memory.update(self.0, INVULNERABLE, |frames| (frames - 1.0).max(0.0));
        // Nothing notices any more when its target is freed.
        memory.set(self.0, FRIEND_TARGET, Ptr::NULL);
    }

    pub(crate) fn set_follows_player(self, memory: Memory, follows: bool) {
        memory.set(self.0, FOLLOW_TIMER, if follows { 0.0 } else { PINNED_FOLLOW_TIMER });
    }
}

/// For the player class.
impl Actor {
    /// As in a grab.
    pub(crate) fn is_held_by_script(self, memory: Memory) -> bool {
        let is_captured = memory.get(self.0, MOTION_FLAGS) & CAPTURED != 0;
        is_captured || self.is_attached(memory) || !memory.get(self.0, HOLDING_SCRIPT).is_null()
    }
}
