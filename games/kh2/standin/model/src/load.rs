//! Room requests, the field gate, and the load that follows a request.

use std::cell::Cell;

use crate::layout::global::{
    CUTSCENE_STATE, EVENT_CONTEXT, FADE_STATE, FROZEN_GROUPS, GAME_OVER, IN_FIELD, INFO_BAR, LOAD_TASK, MISSION,
    ROOM_READY, SOFT_RESET, TITLE_MENU,
};
use crate::layout::{block, header, record, save, scratch};
use crate::memory::{Field, at};
use crate::objects::{Kind, PLACEHOLDERS};
use crate::party::BOTH_SEATS;
use crate::{Flaw, Game, Trap, chapter, commands, functions, map, party, preload};

/// In a request, the program that the save holds for the room.
pub(crate) const DEFAULT_PROGRAM: u16 = 0xFFFF;
const ROOMS_PER_WORLD: u64 = 64;
/// The world, room and door of the title screen.
const NOWHERE: [u8; 3] = [0xFF, 0xFF, 0];
const PLACE: Field<[u8; 3]> = at(0x0);
const PROGRAMS: Field<u16> = at(0x4);

/// The whole takes the published 48 frames or so; how they divide is a stand-in choice.
const FADE_FRAMES: f32 = 8.0;
const READ_FRAMES: f32 = 30.0;
const SETTLE_FRAMES: f32 = 8.0;
/// Which loads end in `load_done_direct` is not published: here, one in this many.
const DIRECT_EVERY: u32 = 3;

/// A Gummi route, from the World Map to its request; a stand-in value.
const FLIGHT_FRAMES: f32 = 300.0;
const LANDING_DOOR: u16 = 0x63;

/// A location with the programs that the save holds for its room.
pub(crate) fn by_default([world, room]: map::Place, door: u16) -> [u16; 6] {
    [world.into(), room.into(), door, DEFAULT_PROGRAM, DEFAULT_PROGRAM, DEFAULT_PROGRAM]
}

/// The numbers are frames spent in the phase.
#[derive(Clone, Copy, Default)]
enum Phase {
    #[default]
    Boot,
    Title,
    Field,
    /// Out of the field with no load, on a Gummi route.
    Flying(f32),
    /// After a request, while the old room's actors still update.
    Fading(f32),
    Reading(f32),
    /// While `room_ready` is polled.
    Settling(f32),
}

#[derive(Default)]
pub(crate) struct Loader {
    phase: Cell<Phase>,
    /// The game itself is calling `request_room`. A return address cannot tell, since a hook replaces it.
    requesting: Cell<bool>,
}

impl Loader {
    pub(crate) fn write_start_location(&self, game: &Game) {
        let [world, room] = map::START.map(u16::from);
        self.write_location(game, game.address(block::NOW), [world, room, 0, 0, 0, 0]);
        if game.options.title {
            self.show_title(game);
        }
        self.write_location(game, game.address(block::NOW_REQUESTED), self.now(game));
    }

    pub(crate) fn is_at_title(&self) -> bool {
        matches!(self.phase.get(), Phase::Title)
    }

    fn show_title(&self, game: &Game) {
        self.phase.set(Phase::Title);
        game.set_global(TITLE_MENU, game.address(scratch::TITLE_MENU));
        if !game.options.title_keeps_world {
            game.set(game.address(block::NOW), PLACE, NOWHERE);
        }
    }

    /// The working save stays as it is.
    fn return_to_title(&self, game: &Game) {
        self.phase.set(Phase::Title);
        game.set_global(SOFT_RESET, 0);
        self.leave_field(game);
        self.destroy_room(game);
        game.summons.drop_summon();
        game.set_global(MISSION, 0);
        self.show_title(game);
    }

    fn read_location(&self, game: &Game, address: u64) -> [u16; 6] {
        let [world, room, door] = game.get(address, PLACE).map(u16::from);
        let [map, battle, event] = [0, 1, 2].map(|index| game.get(address, PROGRAMS.nth(index)));
        [world, room, door, map, battle, event]
    }

    fn write_location(&self, game: &Game, address: u64, [world, room, door, programs @ ..]: [u16; 6]) {
        game.set(address, PLACE, [world, room, door].map(|part| part as u8));
        for (index, program) in (0..).zip(programs) {
            game.set(address, PROGRAMS.nth(index), program);
        }
    }

    pub(crate) fn now(&self, game: &Game) -> [u16; 6] {
        self.read_location(game, game.address(block::NOW))
    }

    pub(crate) fn gate_is_open(&self, game: &Game) -> bool {
        game.global(FROZEN_GROUPS) == 0
            && game.global(IN_FIELD) != 0
            && !game.menus.is_open(game)
            && game.global(CUTSCENE_STATE) == 0
            && game.global(EVENT_CONTEXT) == 0
            && game.global(GAME_OVER) == 0
    }

    pub(crate) fn request_pending(&self, game: &Game) -> bool {
        game.global(LOAD_TASK) != 0
    }

    /// The game's own request, which a plugin may refuse.
    pub(crate) fn request(&self, game: &Game, location: [u16; 6], from: u32) {
        let packet = game.address(scratch::LOCATION);
        self.write_location(game, packet, location);
        self.requesting.set(true);
        game.call_from(from, functions::REQUEST_ROOM, &[packet, 1]);
        self.requesting.set(false);
    }

    pub(crate) fn request_room(&self, game: &Game, packet: u64) {
        let location = self.read_location(game, packet);
        if self.request_pending(game) {
            game.trap(Trap::TwoRoomRequests, format_args!("{location:X?} was requested while a request was pending"));
        }
        if !self.requesting.get() && !self.gate_is_open(game) {
            game.trap(Trap::RequestWhileGateShut, format_args!("{location:X?} was requested outside free play"));
        }
        game.rooms.find_room(game, location);
        self.write_location(game, game.address(block::NOW_REQUESTED), location);
        game.set_global(LOAD_TASK, game.address(scratch::LOAD_TASK));
        game.set_global(FADE_STATE, 1);
        game.set_global(TITLE_MENU, 0);
        self.phase.set(Phase::Fading(0.0));
    }

    /// Where the save keeps a room's three programs.
    pub(crate) fn saved_programs(world: u16, room: u16) -> Field<u16> {
        save::ROOM_PROGRAMS.nth((u64::from(world) * ROOMS_PER_WORLD + u64::from(room)) * 3)
    }

    pub(crate) fn commit_location(&self, game: &Game, packet: u64) {
        let mut location = self.read_location(game, packet);
        let saved = Self::saved_programs(location[0], location[1]);
        for (index, program) in (0..).zip(&mut location[3..]) {
            if *program == DEFAULT_PROGRAM {
                *program = game.get(game.address(block::SAVE), saved.nth(index));
            }
        }
        self.write_location(game, game.address(block::NOW), location);
    }

    pub(crate) fn task(&self, game: &Game) {
        let step = game.step();
        match self.phase.get() {
            Phase::Title => {}
            Phase::Field if game.global(SOFT_RESET) != 0 => self.return_to_title(game),
            Phase::Field => {
                if self.gate_is_open(game)
                    && let Some(location) = game.fixtures.take_warp()
                {
                    self.request(game, location, 0);
                }
            }
            Phase::Flying(time) if time < FLIGHT_FRAMES => self.phase.set(Phase::Flying(time + step)),
            Phase::Flying(_) => self.request(game, by_default(chapter::GATE_ROOM, LANDING_DOOR), 0),
            // Counting before adding leaves a whole frame between a request and its load, however long the step.
            Phase::Fading(time) if time < FADE_FRAMES => self.phase.set(Phase::Fading(time + step)),
            Phase::Boot | Phase::Fading(_) => self.start_load(game),
            Phase::Reading(time) if time < READ_FRAMES => self.phase.set(Phase::Reading(time + step)),
            Phase::Reading(_) => {
                if !game.options.spawns_late {
                    self.populate(game);
                }
                self.poll_ready(game, 0.0, functions::FROM_FIRST_POLL);
            }
            Phase::Settling(time) => self.poll_ready(game, time + step, functions::FROM_LATER_POLL),
        }
    }

    pub(crate) fn take_off(&self, game: &Game) {
        self.phase.set(Phase::Flying(0.0));
        game.set_global(IN_FIELD, 0);
        game.set_global(INFO_BAR, 0);
    }

    fn start_load(&self, game: &Game) {
        game.menus.forbid_info_bar(game, "in the frame in which a load starts");
        self.phase.set(Phase::Reading(0.0));
        self.leave_field(game);
        if game.has_flaw(Flaw::MembersBeforeRoom) {
            game.call(functions::RESOLVE_MEMBERS, &[]);
        }
        game.call(functions::COMMIT_LOCATION, &[game.address(block::NOW_REQUESTED)]);
        self.destroy_room(game);
        game.rooms.enter_room(game, self.now(game));
    }

    fn leave_field(&self, game: &Game) {
        game.set_global(IN_FIELD, 0);
        game.set_global(LOAD_TASK, 0);
        game.set_global(ROOM_READY, 0);
        game.set_global(INFO_BAR, 0);
        game.cutscenes.end_event(game);
    }

    fn destroy_room(&self, game: &Game) {
        self.clear_field(game, |player| {
            game.call(functions::PLAYER_REMOVED, &[player]);
        });
        game.game_over.end(game);
        game.rooms.unload_room(game);
        game.files.unload(game);
        commands::take_command(game, game.address(block::FIELD_COMMAND));
        game.input.forget_destination();
    }

    /// Frees every actor, and stops whatever needs one.
    pub(crate) fn clear_field(&self, game: &Game, remove_player: impl Fn(u64)) {
        game.hud.tear_down(game);
        game.shots.end(game);
        game.limits.cancel(game);
        game.forms.cancel_change();
        game.summons.clear_state(game);
        game.actors.tear_down(game, remove_player);
    }

    pub(crate) fn end_powers(&self, game: &Game) {
        game.forms.drop_form(game);
        game.summons.drop_summon();
        party::keep_away(game, &[]);
    }

    fn poll_ready(&self, game: &Game, time: f32, from: u32) {
        let ready = time >= SETTLE_FRAMES;
        self.phase.set(Phase::Settling(time));
        game.set_global(ROOM_READY, ready.into());
        if game.call_from(from, functions::ROOM_READY, &[]) as u8 == 0 {
            game.tally.count(|tally| tally.frames_held += u32::from(ready));
            return;
        }
        if game.options.spawns_late {
            self.populate(game);
        }
        self.phase.set(Phase::Field);
        let direct = (game.tally.loads() + 1).is_multiple_of(DIRECT_EVERY);
        if direct {
            game.call(functions::LOAD_DONE_DIRECT, &[]);
        } else {
            game.call(functions::LOAD_DONE, &[game.address(scratch::LOAD_TASK)]);
        }
    }

    fn populate(&self, game: &Game) {
        game.set_global(MISSION, 0);
        if !game.rooms.current().has_powers() {
            self.end_powers(game);
        }
        game.saves.refill_gauges(game);
        game.items.restock();
        game.effects.rebuild_pool(game);
        if game.has_flaw(Flaw::MembersBeforeRoom) {
            party::resolve_members(game);
        } else {
            game.call(functions::RESOLVE_MEMBERS, &[]);
        }
        game.rooms.load_room(game);
        preload::preload_room(game);
        let empty_seats = if game.summons.is_summoned() { BOTH_SEATS } else { game.forms.seats_taken(game) };
        party::keep_away(game, empty_seats);
        self.spawn_placed(game, empty_seats);
        game.players.refresh_all(game);
        game.summons.bring_summon(game);
    }

    fn spawn_placed(&self, game: &Game, empty_seats: &[usize]) {
        let mut player = 0;
        let is_due =
            |&group: &u64| game.groups.group_type(game, group) == header::PLACED && !game.groups.is_asleep(game, group);
        for group in game.groups.all(game).into_iter().filter(is_due) {
            for record in game.groups.records(game, group) {
                let named = game.get(record, record::OBJECT);
                if empty_seats.iter().any(|&seat| PLACEHOLDERS[seat] == named) {
                    continue;
                }
                let actor = game.call_from(functions::FROM_PLACED_SPAWN, functions::SPAWN_RECORD, &[record, group]);
                if actor != 0 && game.actors.object_of(game, actor, "the load").kind == Kind::Player {
                    player = actor;
                }
            }
        }
        let last = game.players.local();
        if last != player {
            game.trap(Trap::CloneBuiltLast, format_args!("{last:#x} was built after the room's player, {player:#x}"));
        }
    }

    pub(crate) fn load_done(&self, game: &Game) {
        game.set_global(IN_FIELD, 1);
        game.set_global(FADE_STATE, 0);
        game.set_global(INFO_BAR, game.address(scratch::INFO_BAR));
        game.tally.count(|tally| tally.loads += 1);
        let room = game.rooms.current();
        if let Some(mission) = room.mission.filter(|_| self.now(game)[4] == room.programs[1]) {
            game.missions.start(game, mission);
        }
        game.saves.note_room_start(game);
        game.chests.place_chests(game);
        game.steam.award_achievements(game);
        game.cutscenes.cue_opening_cutscene(game);
        game.call(functions::HUD_BUILD, &[]);
    }
}
