//! Each body's motions, and the triggers that they carry.

use crate::attack_rows::Row;
use crate::layout::actor;
use crate::objects::Kind;
use crate::script::threads;
use crate::{Call, Game, Trap, effects, functions, grabs, limits};

pub(crate) const IDLE: i32 = 0;
pub(crate) const WALK: i32 = 1;
pub(crate) const RUN: i32 = 2;
pub(crate) const ITEM: i32 = 9;
pub(crate) const FLINCH: i32 = 10;
pub(crate) const LEAVE: i32 = 45;
/// The old body plays it as a form changes, and a form's new body the next.
pub(crate) const DRIVE: i32 = 52;
pub(crate) const ARRIVE: i32 = 53;
pub(crate) const COLLAPSE: i32 = 54;
pub(crate) const CAST: i32 = 56;
pub(crate) const FINISHING_CAST: i32 = 59;
pub(crate) const CURE: i32 = 71;
pub(crate) const ATTACK: i32 = 151;
pub(crate) const SECOND_ATTACK: i32 = 153;
/// Stand-in ids, from the published ranges for damage and for attacks.
pub(crate) const ENEMY_DEATH: i32 = 40;
pub(crate) const FRIEND_ATTACK: i32 = 181;
/// Stand-in ids.
pub(crate) const SUMMON: i32 = 50;
pub(crate) const FINISHER: i32 = 166;
pub(crate) const DAZED: i32 = 200;
/// The first id that is borrowed from another file.
pub(crate) const LIMIT: i32 = 252;
/// What a grabbed player plays from the grabber's file.
pub(crate) const CAPTURED: i32 = LIMIT;

const SHINE_EFFECTS: usize = 12;

/// A trigger fires once, in the first update that finds the clip's time this near past it.
const TRIGGER_WINDOW: f32 = 12.0;

#[derive(Clone, Copy)]
enum Trigger {
    Attack,
    Finisher,
    Slam,
    LimitAttack,
    Shine,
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

const fn finisher(id: i32) -> Clip {
    firing(id, 30.0, 10.0, Trigger::LimitAttack)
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
const KEYBLADE: &[Clip] = &[
    swing(ATTACK),
    swing(SECOND_ATTACK),
    swing(154),
    swing(161),
    swing(164),
    swing(173),
    firing(FINISHER, 23.0, 10.0, Trigger::Finisher),
];
const POWERS: &[Clip] = &[
    spell(CAST),
    spell(FINISHING_CAST),
    spell(CURE),
    once(SUMMON, 40.0),
    once(DRIVE, 60.0),
    firing(ARRIVE, 20.0, 0.0, Trigger::Shine),
];
const LIMIT_MOVES: &[Clip] =
    &[finisher(211), finisher(212), finisher(213), finisher(231), finisher(232), finisher(233), finisher(234)];
const BORROWED: Clip = firing(LIMIT, 60.0, 20.0, Trigger::LimitAttack);
const HELD: Clip = looping(CAPTURED, 60.0);
const DEATH: Clip = once(ENEMY_DEATH, 30.0);

pub(crate) const SORA: &[&[Clip]] = &[GROUND, PARTY, KEYBLADE, POWERS];
pub(crate) const LIMIT_FORM: &[&[Clip]] = &[GROUND, PARTY, KEYBLADE, POWERS, LIMIT_MOVES];
pub(crate) const ROXAS: &[&[Clip]] = &[GROUND, PARTY, KEYBLADE];
pub(crate) const FRIEND: &[&[Clip]] = &[GROUND, PARTY, &[once(LEAVE, 40.0), once(55, 40.0), swing(FRIEND_ATTACK)]];
pub(crate) const BRAWLER: &[&[Clip]] = &[GROUND, &[DEATH, firing(ATTACK, 40.0, 15.0, Trigger::Attack)]];
/// Its attack motion carries no trigger: the shot comes from its brain.
pub(crate) const SHOOTER: &[&[Clip]] = &[GROUND, &[DEATH, once(ATTACK, 40.0)]];
pub(crate) const WARDEN: &[&[Clip]] =
    &[GROUND, &[DEATH, firing(ATTACK, 40.0, 15.0, Trigger::Slam), once(CAST, 30.0), once(DAZED, 180.0)]];
pub(crate) const PROP: &[&[Clip]] = &[&[looping(IDLE, 120.0)]];

fn controlled_actor(game: &Game, controller: u64, user: &str) -> u64 {
    let actor = controller.wrapping_sub(actor::MOTION_CONTROLLER);
    game.actors.object_of(game, actor, user);
    actor
}

/// A weapon follows its owner, and so takes any id.
fn find_clip(game: &Game, actor: u64, id: i32) -> Option<Clip> {
    let object = game.actors.mind(game, actor).object;
    if object.kind == Kind::Weapon {
        return Some(looping(id, 120.0));
    }
    object.clips.iter().copied().flatten().find(|clip| clip.id == id).copied()
}

pub(crate) fn require_motion(game: &Game, actor: u64, id: i32) {
    clip(game, actor, id);
}

pub(crate) fn check_motion_file(game: &Game, file: u64, stamp: u32) {
    if game.files.stamp_at(game, file) != Some(stamp) {
        game.trap(Trap::MotionFileMoved, format_args!("the motions at {file:#x} were freed or moved"));
    }
}

fn playing_clip(game: &Game, actor: u64) -> Clip {
    if grabs::is_captured(game, actor) {
        return HELD;
    }
    let bank = game.get(actor, actor::MOTION_BANK);
    if bank != 0 {
        check_motion_file(game, bank, limits::FILE_STAMP);
        return BORROWED;
    }
    check_motion_file(game, game.get(actor, actor::MOTION_FILE), game.actors.mind(game, actor).object.id);
    clip(game, actor, game.get(actor, actor::MOTION_ID))
}

/// Plays a motion from a Limit's file, which does not go through `chain_motion`.
pub(crate) fn play_borrowed(game: &Game, actor: u64, file: u64, id: i32) {
    if id != BORROWED.id {
        game.trap(Trap::MissingMotion, format_args!("the Limit's file has no motion {id}"));
    }
    game.set(actor, actor::MOTION_BANK, file);
    begin(game, actor, BORROWED, 0.0);
    occupy(game, actor, BORROWED);
}

/// Plays the grabber's motion on its victim, until another motion is set.
pub(crate) fn play_captured(game: &Game, grabber: u64, actor: u64, id: i32) {
    if id != HELD.id {
        game.trap(Trap::MissingMotion, format_args!("the grabber has no motion {id} for its victim"));
    }
    game.set(actor, actor::MOTION_BANK, game.get(grabber, actor::MOTION_FILE));
    begin(game, actor, HELD, 0.0);
    occupy(game, actor, Clip { length: 0.0, ..HELD });
    game.raise(actor, actor::MOTION_FLAGS, actor::CAPTURED);
}

fn clip(game: &Game, actor: u64, id: i32) -> Clip {
    find_clip(game, actor, id).unwrap_or_else(|| {
        game.trap(
            Trap::MissingMotion,
            format_args!("{} has no motion {id}", game.actors.mind(game, actor).object.model),
        )
    })
}

pub(crate) fn find_motion(game: &Game, controller: u64, id: i32) -> i32 {
    find_clip(game, controlled_actor(game, controller, "find_motion"), id).map_or(-1, |clip| clip.id * 4)
}

pub(crate) fn set_motion(game: &Game, call: Call) {
    let actor = controlled_actor(game, call.int[0], "set_motion");
    clip(game, actor, call.int[1] as i32);
    game.actors.change_mind(game, actor, |mind| mind.restarting = true);
    game.machine.enter(game, functions::CHAIN_MOTION, Call { from: 0, ..call });
    game.actors.change_mind(game, actor, |mind| mind.restarting = false);
}

pub(crate) fn chain_motion(game: &Game, controller: u64, id: i32, start: f32) -> u8 {
    let actor = controlled_actor(game, controller, "chain_motion");
    if game.actors.mind(game, actor).restarting || game.get(actor, actor::MOTION_ID) != id {
        start_clip(game, actor, id, start);
    }
    1
}

pub(crate) fn start_clip(game: &Game, actor: u64, id: i32, start: f32) {
    game.spells.check_cast_motion(game, actor, id);
    if grabs::is_captured(game, actor) && game.actors.mind(game, actor).motion == CAPTURED {
        game.actors.change_mind(game, actor, |mind| mind.motion = IDLE);
    }
    game.set(actor, actor::MOTION_BANK, 0);
    begin(game, actor, clip(game, actor, id), start);
}

fn begin(game: &Game, actor: u64, clip: Clip, start: f32) {
    game.lower(actor, actor::MOTION_FLAGS, actor::CAPTURED);
    game.set(actor, actor::MOTION_END, clip.length);
    game.set(actor, actor::MOTION_ID, clip.id);
    game.set(actor, actor::MOTION_TIME, start);
    game.actors.change_mind(game, actor, |mind| mind.fired = false);
}

fn occupy(game: &Game, actor: u64, clip: Clip) {
    game.actors.change_mind(game, actor, |mind| {
        mind.motion = clip.id;
        mind.busy = clip.length;
    });
    game.set(actor, actor::VELOCITY, glam::Vec3::ZERO);
}

/// The game starts an action, which keeps the actor busy whether or not a plugin lets its motion through.
pub(crate) fn act(game: &Game, actor: u64, id: i32) {
    occupy(game, actor, clip(game, actor, id));
    game.call(functions::SET_MOTION, &[actor + actor::MOTION_CONTROLLER, id as u64]);
}

/// A script sets a motion, which ends whatever kept the actor busy.
pub(crate) fn play(game: &Game, actor: u64, id: i32) {
    act(game, actor, id);
    game.actors.change_mind(game, actor, |mind| mind.busy = 0.0);
}

pub(crate) fn is_collapsed(game: &Game, actor: u64) -> bool {
    game.get(actor, actor::MOTION_ID) == COLLAPSE
}

pub(crate) fn motion_tick(game: &Game, actor: u64) {
    let step = game.step();
    let dead = game.actors.is_dead(game, actor);
    game.actors.change_mind(game, actor, |mind| {
        if mind.busy > 0.0 && mind.busy <= step && !dead {
            mind.motion = IDLE;
        }
        mind.busy -= step;
        mind.cooldown -= step;
        mind.reeling -= step;
    });
    let clip = playing_clip(game, actor);
    let advanced = game.get(actor, actor::MOTION_TIME) + step * game.get(actor, actor::MOTION_SPEED);
    let time = if clip.loops { advanced.rem_euclid(clip.length) } else { advanced.min(clip.length) };
    game.set(actor, actor::MOTION_TIME, time);
    if let Some((start, trigger)) = clip.trigger
        && (start..start + TRIGGER_WINDOW).contains(&time)
        && !game.actors.mind(game, actor).fired
    {
        game.actors.change_mind(game, actor, |mind| mind.fired = true);
        fire(game, actor, trigger);
    }
}

/// The game is published to set no motion of its own after a collapse.
pub(crate) fn assert_motion(game: &Game, actor: u64) {
    if !is_collapsed(game, actor) && game.actors.mind(game, actor).motion != BORROWED.id {
        game.call(
            functions::CHAIN_MOTION,
            &[actor + actor::MOTION_CONTROLLER, game.actors.mind(game, actor).motion as u64],
        );
    }
}

fn fire(game: &Game, actor: u64, trigger: Trigger) {
    match trigger {
        Trigger::Attack => make_attack(game, actor, Row::melee(game.actors.kind(game, actor))),
        Trigger::Finisher => make_attack(game, actor, Row::Finisher),
        Trigger::Slam => {
            make_attack(game, actor, Row::Slam);
            threads::raise_event(game, actor, threads::MOTION_FRAME, &[]);
        }
        Trigger::LimitAttack => make_attack(game, actor, Row::Limit),
        Trigger::Shine => {
            for _ in 0..SHINE_EFFECTS {
                game.effects.play(game, actor, effects::SHINE);
            }
        }
        Trigger::Item => {
            game.call(functions::ITEM_TRIGGER, &[actor]);
        }
        Trigger::Cast => {
            let record = game.get(actor, actor::PENDING_CAST);
            if record != 0 {
                game.call(functions::CAST_RELEASE, &[record]);
            }
        }
    }
}

/// The trail is a trigger of its own, so it shows even if a plugin skips the attack.
fn make_attack(game: &Game, actor: u64, row: Row) {
    if game.actors.kind(game, actor) == Kind::Player {
        game.call(functions::EFFECT_ON_WEAPON, &[actor, 0]);
    }
    game.call(functions::MOTION_ATTACK, &[actor::ATTACK_SET.of(actor), row.id().into()]);
}
