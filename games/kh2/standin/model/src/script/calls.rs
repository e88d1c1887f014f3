//! What the entries' own functions do. One that is not named here only checks its arguments.

use glam::Vec3;

use super::arguments::{Arguments, Value};
use super::entries::*;
use crate::layout::global::{PLAYER, SCRIPT_THREAD};
use crate::layout::{actor, attack, pad, scratch, status};
use crate::mission::{meters, timer};
use crate::script_effects::{COLOUR, POSITION, ROTATION, SCALE};
use crate::vacuums::Vacuums;
use crate::{Call, Flaw, Game, Trap, damage, functions, grabs, hits, motion, movement, stats};

/// How long an effect plays on after its loop has been ended; a stand-in value.
const LOOP_TAIL_FRAMES: f32 = 10.0;

/// Runs the entry's function at `rva`, which traps if there is none.
pub(crate) fn run(game: &Game, rva: u32, first_argument: u64) {
    let Some(position) = ENTRIES.iter().position(|entry| entry.rva() == rva) else {
        game.trap(Trap::Fault, format_args!("call to {rva:#x}, where there is no function"));
    };
    let entry = &ENTRIES[position];
    game.banks.count_run(position);
    let arguments = Arguments::read(game, entry, first_argument);
    if entry.returns {
        let answer = answer(game, entry.id, &arguments);
        game.banks.answer(game, first_argument, answer);
        return;
    }
    change_actor(game, entry.id, &arguments);
    change_hold(game, entry.id, &arguments);
    change_effect(game, entry.id, &arguments);
    change_attack(game, entry.id, &arguments);
    change_room(game, entry.id, &arguments);
    change_mission(game, entry.id, &arguments);
}

fn answer(game: &Game, id: Id, arguments: &Arguments) -> Value {
    let first = arguments.address(0);
    let start_effect = |position| game.script_effects.start(game, first, arguments.int(1), position);
    match id {
        THE_PLAYER => Value::Actor(game.global(PLAYER)),
        APPEAR => {
            let origin = game.vector(scratch::POSITION, Vec3::ZERO);
            Value::Actor(game.call(functions::ACTOR_FACTORY, &[first, origin]))
        }
        START_EFFECT | START_BOUND_EFFECT => Value::Pointer(start_effect(game.actors.position(game, first))),
        START_EFFECT_AT => Value::Pointer(start_effect(arguments.vector(game, 2))),
        START_EFFECT_ON_OTHER => Value::Pointer(start_effect(game.actors.position(game, arguments.address(2)))),
        CAPTURE => Value::Int(game.grabs.capture(game, first, arguments.address(1), arguments.int(2))),
        ADD_HP => {
            let change = [first, arguments.address(1), arguments.address(2), 0];
            Value::Int(game.call(functions::ADD_STAT, &change) as i32)
        }
        NEW_LIGHT => Value::Pointer(game.arena.new_light(game)),
        NEW_ATTACK => Value::Pointer(game.attacks.new_for_script(game, first, arguments.int(1) as u32)),
        HIT_HAS_REACTION => Value::Int(hits::script_sees_reaction(game, first).into()),
        NEW_VACUUM => Value::Pointer(game.vacuums.make(game, arguments.vector(game, 0), arguments.float(1))),
        BUTTON_HELD => Value::Int(game.input.has_bit(game, pad::HELD, arguments.int(0)).into()),
        BUTTON_PRESSED => Value::Int(game.input.has_bit(game, pad::PRESSED, arguments.int(0)).into()),
        STICK => Value::Vector(game.input.stick(game)),
        _ => Value::Int(0),
    }
}

fn change_actor(game: &Game, id: Id, arguments: &Arguments) {
    let actor = arguments.address(0);
    match id {
        HIDE => set_hidden(game, actor, true),
        SHOW => set_hidden(game, actor, false),
        TURN => movement::set_yaw(game, actor, arguments.float(1)),
        FACE => movement::face(game, actor, arguments.vector(game, 1)),
        PLACE => movement::place(game, actor, arguments.address(1)),
        PUSH => game.set(actor, actor::PUSH, arguments.vector(game, 1) * arguments.float(2)),
        FADE_OUT => game.set(actor, actor::FADE_SPEED, -1.0 / arguments.float(1).max(1.0)),
        FADE_IN => game.set(actor, actor::FADE_SPEED, 1.0 / arguments.float(1).max(1.0)),
        SET_TEAM => game.set(actor, actor::TEAM, arguments.int(1) as u32),
        SET_FLAG => game.raise(actor, actor::FLAGS, arguments.bit(1)),
        CLEAR_FLAG => game.lower(actor, actor::FLAGS, arguments.bit(1)),
        SET_STATE => game.raise(actor, actor::STATES, arguments.bit(1)),
        CLEAR_STATE => game.lower(actor, actor::STATES, arguments.bit(1)),
        HIDE_PART => game.actors.change_mind(game, actor, |mind| mind.hidden_parts |= arguments.bit(1)),
        SHOW_PART => game.actors.change_mind(game, actor, |mind| mind.hidden_parts &= !arguments.bit(1)),
        START_MOTION => motion::play(game, actor, arguments.int(1)),
        MOTION_SPEED => game.set(actor, actor::MOTION_SPEED, arguments.float(1)),
        REVENGE_LIMIT => game.set(actor, actor::REVENGE_LIMIT, arguments.float(1)),
        KILL if !game.actors.is_dead(game, actor) => damage::die(game, actor),
        SET_FLOOR => {
            let channel = stats::channel(game, arguments.address(0), arguments.int(2));
            game.set(channel, status::FLOOR, arguments.int(1));
        }
        _ => {}
    }
}

fn set_hidden(game: &Game, actor: u64, hidden: bool) {
    if game.has_flaw(Flaw::ClonesStayInView) && game.actors.is_clone(game, actor) {
        return;
    }
    game.actors.change_mind(game, actor, |mind| mind.hidden = hidden);
    if game.options.hiding_hides_weapon
        && let Some(weapon) = game.weapons.held_weapon(game, actor, 0)
    {
        game.actors.change_mind(game, weapon, |mind| mind.hidden = hidden);
    }
}

/// Grabs, their cameras, and offers of reaction commands.
fn change_hold(game: &Game, id: Id, arguments: &Arguments) {
    let actor = arguments.address(0);
    match id {
        ATTACH => game.actors.change_mind(game, actor, |mind| mind.parent = arguments.address(1)),
        DETACH => game.actors.change_mind(game, actor, |mind| mind.parent = 0),
        HOOK => grabs::hook(game, actor),
        UNHOOK => game.set(actor, actor::HELD_BY, 0),
        IDLE => grabs::set_idle(game, actor),
        CAMERA_SHOT => {
            game.call(functions::CAMERA_START, &[actor, arguments.address(1), arguments.address(2)]);
        }
        CAMERA_CANCEL => game.shots.end(game),
        OFFER => game.reactions.offer_until_withdrawn(game, arguments.int(1) as u16, arguments.address(2)),
        OFFER_THIS_FRAME => game.reactions.offer_briefly(game, arguments.int(0) as u16, arguments.address(4)),
        _ => {}
    }
}

fn change_effect(game: &Game, id: Id, arguments: &Arguments) {
    let effects = &game.script_effects;
    let effect = arguments.address(0);
    match id {
        EFFECT_POSITION => effects.set(game, effect, POSITION, arguments.address(1)),
        EFFECT_SCALE => effects.set(game, effect, SCALE, arguments.address(1)),
        EFFECT_ROTATION | EFFECT_DIRECTION => effects.set(game, effect, ROTATION, arguments.address(1)),
        EFFECT_COLOUR => effects.set(game, effect, COLOUR, arguments.address(1)),
        EFFECT_END_LOOP => effects.end_after(effect, LOOP_TAIL_FRAMES),
        EFFECT_FADE_OUT => effects.end_after(effect, arguments.float(1)),
        EFFECT_KILL | EFFECT_END_LOOP_NOW => effects.end(game, effect),
        KILL_EFFECTS => effects.end_all_of(game, arguments.address(0)),
        _ => {}
    }
}

fn change_attack(game: &Game, id: Id, arguments: &Arguments) {
    let attack = arguments.address(0);
    match id {
        ATTACK_RADIUS => game.attacks.set_radius(attack, arguments.float(1)),
        ATTACK_POSITION => game.attacks.set_position(attack, arguments.vector(game, 1)),
        FREE_ATTACK => game.attacks.free(game, attack),
        STRIKE if game.has_flaw(Flaw::StrikesNeedAScript) && game.global(SCRIPT_THREAD) == 0 => {}
        STRIKE => game.attacks.strike(game, attack, arguments.address(1)),
        ATTACK_REACTION => {
            game.set(attack, attack::REACTION_SOURCE, game.get(attack, attack::OWNER));
            game.set(attack, attack::REACTION_COMMAND, arguments.int(1) as u16);
        }
        _ => {}
    }
}

fn change_room(game: &Game, id: Id, arguments: &Arguments) {
    match id {
        HIDE_ROOM_PART => game.arena.hide_part(arguments.int(0) as u32),
        SHOW_ROOM_PART => game.arena.show_part(arguments.int(0) as u32),
        BARRIER_ON => game.arena.set_barrier(true),
        BARRIER_OFF => game.arena.set_barrier(false),
        LIGHT_FADE_OUT => game.arena.end_light(arguments.address(0)),
        VACUUM_POSITION => Vacuums::set_position(game, arguments.address(0), arguments.vector(game, 1)),
        VACUUM_SPEED => Vacuums::set_speed(game, arguments.address(0), arguments.float(1)),
        END_VACUUM => game.vacuums.end(game, arguments.address(0)),
        RAISE_SIGNAL => {
            game.call(functions::SIGNAL, &[arguments.address(0), arguments.address(1)]);
        }
        _ => {}
    }
}

/// The endings, counters and gauges are published as thunks, so each goes on to another function.
fn change_mission(game: &Game, id: Id, arguments: &Arguments) {
    let first = arguments.address(0);
    let go_on = |rva, passed: &[u64]| {
        game.call(rva, passed);
    };
    let go_on_with_float = |rva| {
        let mut call = Call::with(&[0, arguments.address(1)]);
        call.float[0] = arguments.float(0);
        game.machine.enter(game, rva, call);
    };
    match id {
        COMPLETE => go_on(functions::MISSION_COMPLETE, &[first]),
        BOSS_DEAD => go_on(functions::MISSION_BOSS_DEAD, &[first]),
        EXIT => go_on(functions::MISSION_EXIT, &[first]),
        FAIL => go_on(functions::MISSION_FAIL, &[]),
        SET_COUNTER => go_on(functions::COUNTER_SET, &[first, arguments.address(1)]),
        ADD_TO_COUNTER => go_on(functions::COUNTER_ADD, &[first, arguments.address(1)]),
        COUNT_UP => go_on(functions::COUNTER_ADD, &[1, first]),
        COUNT_DOWN => go_on(functions::COUNTER_ADD, &[-1_i64 as u64, first]),
        SET_GAUGE => go_on_with_float(functions::GAUGE_SET),
        ADD_TO_GAUGE => go_on_with_float(functions::GAUGE_ADD),
        SET_GAUGE_RATIO => go_on_with_float(functions::GAUGE_SET_RATIO),
        SET_UP_COUNTER => meters::set_up_counter(game, arguments.int(3), arguments.int(0), arguments.int(1)),
        SET_UP_GAUGE => meters::set_up_gauge(game, arguments.int(3), arguments.int(0), arguments.int(1)),
        DISABLE_COUNTER => meters::disable_counter(game, arguments.int(0)),
        SET_UP_TIMER => game.timer.start(game, arguments.int(0) as u32, arguments.int(1) as u8),
        RESTART_TIMER => game.timer.restart(game),
        PAUSE_TIMER => timer::pause_for_mission(game, true),
        RESUME_TIMER => timer::pause_for_mission(game, false),
        DISABLE_TIMER => timer::stop(game),
        HUD_ON => game.missions.show_hud(game, true),
        HUD_OFF => game.missions.show_hud(game, false),
        LOCK => game.missions.lock(game),
        _ => {}
    }
}
