//! Each body's motions, and the triggers that they carry.

use crate::layout::actor;
use crate::memory::{Field, at};
use crate::{Call, Game, Trap, functions};

pub(crate) const IDLE: i32 = 0;
pub(crate) const WALK: i32 = 1;
pub(crate) const RUN: i32 = 2;
pub(crate) const ITEM: i32 = 9;
pub(crate) const FLINCH: i32 = 10;
pub(crate) const COLLAPSE: i32 = 54;
pub(crate) const CAST: i32 = 56;
pub(crate) const ATTACK: i32 = 151;
pub(crate) const SECOND_ATTACK: i32 = 153;
/// Stand-in ids, from the published ranges for damage and for attacks.
pub(crate) const ENEMY_DEATH: i32 = 40;
pub(crate) const FRIEND_ATTACK: i32 = 181;

pub(crate) const CASTER: Field<u32> = at(0x4);

/// A trigger fires once, in the first update that finds the clip's time this near past it.
const TRIGGER_WINDOW: f32 = 12.0;

#[derive(Clone, Copy)]
enum Trigger {
    Attack,
    Item,
    Cast,
}

/// But for the collapse's length, lengths and trigger times are stand-in values.
#[derive(Clone, Copy)]
pub(crate) struct Clip {
    id: i32,
    length: f32,
    loops: bool,
    trigger: Option<(f32, Trigger)>,
}

const fn once(id: i32, length: f32) -> Clip {
    Clip { id, length, loops: false, trigger: None }
}

const fn looping(id: i32, length: f32) -> Clip {
    Clip { loops: true, ..once(id, length) }
}

const fn firing(id: i32, length: f32, time: f32, trigger: Trigger) -> Clip {
    Clip { trigger: Some((time, trigger)), ..once(id, length) }
}

const fn swing(id: i32) -> Clip {
    firing(id, 23.0, 10.0, Trigger::Attack)
}

const fn spell(id: i32) -> Clip {
    firing(id, 30.0, 12.0, Trigger::Cast)
}

const GROUND: &[Clip] = &[looping(IDLE, 120.0), looping(WALK, 60.0), looping(RUN, 40.0), once(FLINCH, 12.0)];
const PARTY: &[Clip] = &[
    once(3, 30.0),
    looping(4, 30.0),
    once(5, 10.0),
    once(6, 20.0),
    once(7, 20.0),
    once(8, 20.0),
    firing(ITEM, 40.0, 15.0, Trigger::Item),
    looping(COLLAPSE, 22.0),
];
const KEYBLADE: &[Clip] = &[swing(ATTACK), swing(SECOND_ATTACK), swing(154), swing(161), swing(164), swing(173)];
const DEATH: Clip = once(ENEMY_DEATH, 30.0);

pub(crate) const SORA: &[&[Clip]] = &[GROUND, PARTY, KEYBLADE, &[spell(CAST), spell(59), spell(71)]];
pub(crate) const ROXAS: &[&[Clip]] = &[GROUND, PARTY, KEYBLADE];
pub(crate) const FRIEND: &[&[Clip]] = &[GROUND, PARTY, &[once(55, 40.0), swing(FRIEND_ATTACK)]];
pub(crate) const BRAWLER: &[&[Clip]] = &[GROUND, &[DEATH, firing(ATTACK, 40.0, 15.0, Trigger::Attack)]];
/// Its attack motion carries no trigger: the shot comes from its brain.
pub(crate) const SHOOTER: &[&[Clip]] = &[GROUND, &[DEATH, once(ATTACK, 40.0)]];
pub(crate) const PROP: &[&[Clip]] = &[&[looping(IDLE, 120.0)]];

impl Game {
    fn controlled_actor(&self, controller: u64, user: &str) -> u64 {
        let actor = controller.wrapping_sub(actor::MOTION_CONTROLLER);
        self.object_of(actor, user);
        actor
    }

    fn find_clip(&self, actor: u64, id: i32) -> Option<Clip> {
        self.mind(actor).object.clips.iter().copied().flatten().find(|clip| clip.id == id).copied()
    }

    fn clip(&self, actor: u64, id: i32) -> Clip {
        self.find_clip(actor, id).unwrap_or_else(|| {
            self.trap(Trap::MissingMotion, format_args!("{} has no motion {id}", self.mind(actor).object.model))
        })
    }

    pub(crate) fn find_motion(&self, controller: u64, id: i32) -> i32 {
        self.find_clip(self.controlled_actor(controller, "find_motion"), id).map_or(-1, |clip| clip.id * 4)
    }

    pub(crate) fn set_motion(&self, call: Call) {
        let actor = self.controlled_actor(call.int[0], "set_motion");
        self.clip(actor, call.int[1] as i32);
        self.change_mind(actor, |mind| mind.restarting = true);
        self.machine.enter(self, functions::CHAIN_MOTION, Call { from: 0, ..call });
        self.change_mind(actor, |mind| mind.restarting = false);
    }

    pub(crate) fn chain_motion(&self, controller: u64, id: i32, start: f32) -> u8 {
        let actor = self.controlled_actor(controller, "chain_motion");
        if self.mind(actor).restarting || self.get(actor, actor::MOTION_ID) != id {
            self.start_clip(actor, id, start);
        }
        1
    }

    pub(crate) fn start_clip(&self, actor: u64, id: i32, start: f32) {
        self.set(actor, actor::MOTION_END, self.clip(actor, id).length);
        self.set(actor, actor::MOTION_ID, id);
        self.set(actor, actor::MOTION_TIME, start);
        self.change_mind(actor, |mind| mind.fired = false);
    }

    /// The game starts an action, which keeps the actor busy whether or not a plugin lets its motion through.
    pub(crate) fn act(&self, actor: u64, id: i32) {
        let length = self.clip(actor, id).length;
        self.change_mind(actor, |mind| (mind.motion, mind.busy) = (id, length));
        self.set(actor, actor::VELOCITY, glam::Vec3::ZERO);
        self.call(functions::SET_MOTION, &[actor + actor::MOTION_CONTROLLER, id as u64]);
    }

    pub(crate) fn is_collapsed(&self, actor: u64) -> bool {
        self.get(actor, actor::MOTION_ID) == COLLAPSE
    }

    pub(crate) fn motion_tick(&self, actor: u64) {
        let step = self.step();
        let dead = self.is_dead(actor);
        self.change_mind(actor, |mind| {
            if mind.busy > 0.0 && mind.busy <= step && !dead {
                mind.motion = IDLE;
            }
            mind.busy -= step;
            mind.cooldown -= step;
        });
        let clip = self.clip(actor, self.get(actor, actor::MOTION_ID));
        let advanced = self.get(actor, actor::MOTION_TIME) + step * self.get(actor, actor::MOTION_SPEED);
        let time = if clip.loops { advanced.rem_euclid(clip.length) } else { advanced.min(clip.length) };
        self.set(actor, actor::MOTION_TIME, time);
        if let Some((start, trigger)) = clip.trigger
            && (start..start + TRIGGER_WINDOW).contains(&time)
            && !self.mind(actor).fired
        {
            self.change_mind(actor, |mind| mind.fired = true);
            self.fire(actor, trigger);
        }
    }

    /// The game is published to set no motion of its own after a collapse.
    pub(crate) fn assert_motion(&self, actor: u64) {
        if !self.is_collapsed(actor) {
            self.call(functions::CHAIN_MOTION, &[actor + actor::MOTION_CONTROLLER, self.mind(actor).motion as u64]);
        }
    }

    fn fire(&self, actor: u64, trigger: Trigger) {
        match trigger {
            Trigger::Attack => self.swing(actor),
            Trigger::Item => {
                self.call(functions::ITEM_TRIGGER, &[actor]);
            }
            Trigger::Cast => {
                let record = self.get(actor, actor::PENDING_CAST);
                if record != 0 {
                    self.call(functions::CAST_RELEASE, &[record]);
                }
            }
        }
    }

    pub(crate) fn cast_release(&self, record: u64) {
        if !self.actor_is_live(self.follow(record, CASTER)) {
            self.trap(Trap::CastWithoutRecord, format_args!("the cast record at {record:#x} has no caster"));
        }
        self.set(record, CASTER, 0);
    }
}
