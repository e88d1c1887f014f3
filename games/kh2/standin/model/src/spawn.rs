//! From a spawn record to an actor.

use glam::Vec3;

use crate::layout::global::{GAME_OVER, IN_FIELD, SPAWN_BUDGET, SPAWN_BUDGET_USED, TRIGGER_ACTOR};
use crate::layout::{actor, record};
use crate::map::SHIP;
use crate::memory::at;
use crate::objects::{Kind, Object, PLACEHOLDERS, RAIL_RIDER};
use crate::script::threads;
use crate::{Game, Trap, boss, enemies, functions, motion, movement, objects, party, preload, stats, weapons};

/// The published size of the pool of object parts, which here only props take from.
const OBJECT_PARTS: usize = 80;

/// When spawning is blocked is not published: here, whenever the room is not in ordinary play.
pub(crate) fn spawning_blocked(game: &Game) -> bool {
    game.global(IN_FIELD) == 0
        || game.loader.request_pending(game)
        || game.global(GAME_OVER) != 0
        || game.global(TRIGGER_ACTOR) == 0
}

pub(crate) fn fits_budget(game: &Game, row: u64) -> bool {
    game.global(SPAWN_BUDGET_USED) + objects::weight(game, row) <= game.global(SPAWN_BUDGET)
}

pub(crate) fn spawn_record(game: &Game, record: u64, group: u64) -> u64 {
    spawn(game, record, group, game.get(record, record::POSITION)).unwrap_or(0)
}

pub(crate) fn spawn_record_at(game: &Game, record: u64, group: u64, position: u64) -> u64 {
    spawn(game, record, group, game.get(position, at(0))).unwrap_or(0)
}

/// Null if there is no room for it.
pub(crate) fn actor_factory(game: &Game, id: u32, position: u64, yaw: f32) -> u64 {
    let (object, _) = objects::find(game, id & record::OBJECT_MASK);
    if object.kind == Kind::Npc {
        game.trap(Trap::FactoryMadeNpc, format_args!("the factory was asked for {}", object.model));
    }
    let is_prop = |kind| matches!(kind, Kind::Prop | Kind::SavePoint);
    let props = game.actors.list(game).filter(|&actor| is_prop(game.actors.kind(game, actor))).count();
    if is_prop(object.kind) && props >= OBJECT_PARTS {
        game.trap(Trap::ObjectPartsExhausted, format_args!("no object part is left for {}", object.model));
    }
    build_actor(game, object.id, game.get(position, at(0)), yaw).unwrap_or(0)
}

fn spawn(game: &Game, record: u64, group: u64, position: Vec3) -> Option<u64> {
    if group != 0 {
        game.groups.check_group(game, group, "a spawn");
    }
    let named = game.get(record, record::OBJECT) & record::OBJECT_MASK;
    let id = party::resolve_object(game, named)?;
    let is_extra_body = objects::find(game, id).0.kind == Kind::Player && !game.rooms.is_rooms_own(game, record);
    if is_extra_body && !admits_extra_body(game, named) {
        return None;
    }
    let actor = build_actor(game, id, position, game.get(record, record::YAW))?;
    game.set(actor, actor::GROUP, group);
    game.set(actor, actor::RECORD, record);
    Some(actor)
}

fn admits_extra_body(game: &Game, named: u32) -> bool {
    if PLACEHOLDERS.contains(&named) {
        game.trap(Trap::CloneBuiltLast, format_args!("a copied record still names the placeholder {named:#x}"));
    }
    if game.rooms.current().place == SHIP {
        game.trap(Trap::SecondBodyOnShip, format_args!("object {named:#x} was spawned beside the ship's rider"));
    }
    let is_second = game.actors.list(game).any(|actor| game.actors.is_player_body(game, actor));
    !(is_second && game.options.second_spawn_refused)
}

/// None if the room's budget or the game's memory has no room for it.
pub(crate) fn build_actor(game: &Game, id: u32, position: Vec3, yaw: f32) -> Option<u64> {
    let (object, row) = objects::find(game, id);
    if object.kind == Kind::Weapon || !game.ask(functions::OBJECT_LOADED, &[id.into(), row]) {
        game.trap(Trap::UnloadedObject, format_args!("{} was spawned without its files", object.model));
    }
    if object.weight > 0 && !fits_budget(game, row) {
        return None;
    }
    let actor = game.actors.allocate_body(game, object)?;
    game.set_global(SPAWN_BUDGET_USED, game.global(SPAWN_BUDGET_USED) + objects::weight(game, row));
    set_up_actor(game, actor, object, position);
    preload::point_at_files(game, actor, object, [&object.files[0], &object.files[1], &object.files[2]]);
    if id == RAIL_RIDER {
        game.raise(actor, actor::LIFE_FLAGS, actor::TURNED_BY_ANGLES);
    }
    movement::set_yaw(game, actor, yaw);
    game.actors.check_pose(game, actor);
    construct(game, actor, object);
    game.actors.link_in(game, actor);
    if object.kind == Kind::Player {
        game.weapons.arm(game, actor);
    }
    Some(actor)
}

/// What every class has in common.
pub(crate) fn set_up_actor(game: &Game, actor: u64, object: &Object, position: Vec3) {
    let (_, row) = objects::find(game, object.id);
    game.set(actor, actor::CLASS, game.handle(game.address(object.kind.class())));
    game.set(actor, actor::ROW_HANDLE, game.handle(row));
    game.set(actor, actor::ROW, row);
    game.set(actor, actor::POSITION, position);
    game.set(actor, actor::DRAWN_POSITION, position);
    game.set(actor, actor::POSITION_W, 1.0);
    game.set(actor, actor::FADE, 1.0);
    game.set(actor, actor::MOTION_SPEED, 1.0);
    game.set(actor, actor::CONTROLLER_HANDLE, game.ptr_to_handle(actor + actor::MOTION_CONTROLLER));
    game.set(actor, actor::ATTACK_SET, game.get(actor, actor::HANDLE));
    if !object.kind.is_party() {
        game.set(actor, actor::WEAPONS, weapons::JUNK);
    }
    motion::start_clip(game, actor, motion::IDLE, 0.0);
}

fn construct(game: &Game, actor: u64, object: &Object) {
    if matches!(object.kind, Kind::SavePoint | Kind::Npc) {
        return;
    }
    game.set(actor, actor::STATUS, stats::acquire_status(game, actor, object));
    match object.kind {
        Kind::Player => {
            game.set(actor, actor::TEAM, actor::TEAM_PARTY);
            game.players.construct_player(game, actor);
        }
        Kind::Friend => {
            game.set(actor, actor::TEAM, actor::TEAM_PARTY);
            party::take_friend_slot(game, actor);
        }
        Kind::Summon => party::take_friend_slot(game, actor),
        _ => {
            game.set(actor, actor::TEAM, actor::TEAM_ENEMY);
            game.set(actor, actor::REVENGE_LIMIT, boss::REVENGE_LIMIT);
            threads::give_threads(game, actor);
            enemies::rest(game, actor);
        }
    }
}
