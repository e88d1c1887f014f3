//! Who is in the party: the member table, each world's row, and companions who are sent away and brought back.

use crate::actors::FRIEND_SLOTS;
use crate::layout::global::{AWAY_COUNT, AWAY_MEMBERS, FRIEND_ACTORS, MEMBER_OBJECTS};
use crate::layout::{actor, block, save, scratch};
use crate::memory::at;
use crate::objects::{DONALD, FORMS, GOOFY, Kind, PLACEHOLDERS};
use crate::{Game, Trap, functions, motion, objects, spawn};

const MEMBER_COUNT: u8 = 18;
/// Takes off the flags that an ally's index may carry.
const MEMBER_MASK: u8 = 0x3F;
/// The member for a form is this plus the form.
pub(crate) const BEFORE_FORMS: u8 = 3;
/// Places in a party row. The player's is 0.
pub(crate) const FIRST_SEAT: usize = 1;
pub(crate) const SECOND_SEAT: usize = 2;
pub(crate) const BOTH_SEATS: &[usize] = &[FIRST_SEAT, SECOND_SEAT];
const BENCH: usize = 3;
const AWAY_CAPACITY: u32 = 2;
/// A stand-in value.
const LEAVING_FRAMES: f32 = 20.0;

pub(crate) fn resolve_members(game: &Game) {
    let room = game.rooms.current();
    let mut members = [room.body, DONALD, GOOFY, room.ally].into_iter().chain(FORMS);
    for index in 0..MEMBER_COUNT {
        game.set_global(MEMBER_OBJECTS.nth(index.into()), members.next().unwrap_or(0) as u16);
    }
}

/// 0 for nobody.
pub(crate) fn member_object(game: &Game, member: u8) -> u32 {
    if member < MEMBER_COUNT { game.global(MEMBER_OBJECTS.nth(member.into())).into() } else { 0 }
}

/// The present world's. Outside every world it is all zeros.
pub(crate) fn party_row(game: &Game) -> [u8; 4] {
    let world = u64::from(game.loader.now(game)[0]);
    if world < save::WORLDS { game.get(game.address(block::SAVE), save::PARTY_ROWS.nth(world)) } else { [0; 4] }
}

pub(crate) fn set_party_row(game: &Game, world: u8, row: [u8; 4]) {
    assert!(u64::from(world) < save::WORLDS, "there is no world {world:#x}");
    game.set(game.address(block::SAVE), save::PARTY_ROWS.nth(world.into()), row);
}

fn member_in(game: &Game, place: usize) -> Option<u8> {
    Some(party_row(game)[place] & MEMBER_MASK).filter(|&member| member_object(game, member) != 0)
}

pub(crate) fn benched_object(game: &Game) -> Option<u32> {
    member_in(game, BENCH).map(|member| member_object(game, member))
}

/// What an object id stands for in this area. An empty place in the party stands for nothing.
pub(crate) fn resolve_object(game: &Game, id: u32) -> Option<u32> {
    match PLACEHOLDERS.iter().position(|&placeholder| placeholder == id) {
        None => Some(id),
        Some(0) if game.forms.current(game) != 0 => Some(game.forms.form_object(game, game.forms.current(game).into())),
        Some(place) => member_in(game, place).map(|member| member_object(game, member)),
    }
}

/// The local player, and whoever is in a friend slot.
pub(crate) fn party_actors(game: &Game) -> impl Iterator<Item = u64> + use<> {
    let actors = [game.players.local(), game.global(FRIEND_ACTORS), game.global(FRIEND_ACTORS.nth(1))];
    actors.into_iter().filter(|&actor| actor != 0)
}

pub(crate) fn take_friend_slot(game: &Game, actor: u64) {
    let mut slots = (0..FRIEND_SLOTS).map(|slot| FRIEND_ACTORS.nth(slot));
    if let Some(slot) = slots.find(|&slot| game.global(slot) == 0) {
        game.set_global(slot, actor);
    }
}

/// The slots stay packed from the first.
pub(crate) fn leave_friend_slot(game: &Game, actor: u64) {
    let second = FRIEND_ACTORS.nth(1);
    if game.global(FRIEND_ACTORS) == actor {
        game.set_global(FRIEND_ACTORS, game.global(second));
        game.set_global(second, 0);
    } else if game.global(second) == actor {
        game.set_global(second, 0);
    }
}

pub(crate) fn check_seats_for_main_menu(game: &Game) {
    for member in BOTH_SEATS.iter().filter_map(|&seat| member_in(game, seat)) {
        let (object, _) = objects::find(game, member_object(game, member));
        if object.kind == Kind::Player {
            game.trap(Trap::PlayerInCompanionSeat, format_args!("the main menu found {} there", object.model));
        }
    }
}

pub(crate) fn send_away(game: &Game, seats: &[usize]) {
    if !game.rooms.current().has_party {
        return;
    }
    for member in seats.iter().filter_map(|&seat| member_in(game, seat)) {
        game.call_with_float(functions::MEMBER_SEND_AWAY, member.into(), LEAVING_FRAMES);
    }
}

/// It lists a member who has gone already, too.
pub(crate) fn member_send_away(game: &Game, member: u32, fade_frames: f32) {
    list_as_away(game, member);
    let id = member_object(game, member as u8);
    let is_member =
        |&actor: &u64| game.actors.kind(game, actor) == Kind::Friend && game.actors.mind(game, actor).object.id == id;
    let Some(friend) = party_actors(game).find(is_member) else { return };
    leave_friend_slot(game, friend);
    game.actors.change_mind(game, friend, |mind| mind.departed = true);
    game.set(friend, actor::ATTACK_SET, 0);
    game.set(friend, actor::FADE_SPEED, -1.0 / fade_frames.max(1.0));
    game.raise(friend, actor::LIFE_FLAGS, actor::REMOVE_WHEN_FADED);
    motion::act(game, friend, motion::LEAVE);
}

fn list_as_away(game: &Game, member: u32) {
    let count = game.global(AWAY_COUNT);
    if count >= AWAY_CAPACITY {
        game.trap(Trap::ReturnListOverrun, format_args!("member {member} was the third to be sent away"));
    }
    game.set_global(AWAY_MEMBERS.nth(count.into()), member);
    game.set_global(AWAY_COUNT, count + 1);
}

/// For a load: these seats' members are away from the start, and nobody else is.
pub(crate) fn keep_away(game: &Game, seats: &[usize]) {
    game.set_global(AWAY_COUNT, 0);
    if game.rooms.current().has_party {
        for member in seats.iter().filter_map(|&seat| member_in(game, seat)) {
            list_as_away(game, member.into());
        }
    }
}

pub(crate) fn members_bring_back(game: &Game) {
    let position = game.address(scratch::POSITION);
    for index in 0..game.global(AWAY_COUNT).min(AWAY_CAPACITY) {
        let member = game.global(AWAY_MEMBERS.nth(index.into()));
        game.set(position, at(0), game.actors.position(game, game.players.local()));
        let arguments = [member_object(game, member as u8).into(), position];
        game.call_from(functions::FROM_BRING_BACK, functions::MEMBER_BUILD, &arguments);
    }
    game.set_global(AWAY_COUNT, 0);
}

pub(crate) fn member_build(game: &Game, id: u32, position: u64) -> u64 {
    let (object, _) = objects::find(game, id);
    if object.kind == Kind::Player {
        game.trap(Trap::CompanionIsPlayerClass, format_args!("{} cannot return as a companion", object.model));
    }
    spawn::build_actor(game, id, game.get(position, at(0)), 0.0).unwrap_or(0)
}

/// The second seat changes places with the bench, if anybody is on it.
pub(crate) fn swap_with_bench(game: &Game) {
    let Some(benched) = member_in(game, BENCH) else { return };
    if game.global(AWAY_COUNT) != 0 || !game.rooms.current().has_party {
        return;
    }
    send_away(game, &[SECOND_SEAT]);
    let mut row = party_row(game);
    row.swap(SECOND_SEAT, BENCH);
    set_party_row(game, game.loader.now(game)[0] as u8, row);
    game.set_global(AWAY_COUNT, 0);
    list_as_away(game, benched.into());
    game.call(functions::MEMBERS_BRING_BACK, &[]);
}
