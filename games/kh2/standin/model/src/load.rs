//! Room requests, the field gate, and the load that follows a request.

use crate::layout::global::{
    CUTSCENE_STATE, EVENT_CONTEXT, FADE_STATE, FROZEN_GROUPS, GAME_OVER, IN_FIELD, INFO_BAR, LOAD_TASK, ROOM_READY,
    SOFT_RESET,
};
use crate::layout::{block, header, record, save, scratch};
use crate::memory::{Field, at};
use crate::objects::{Kind, PLACEHOLDERS};
use crate::rooms::Scene;
use crate::{Game, Trap, functions, map, title};

/// In a request, the program that the save holds for the room.
pub(crate) const DEFAULT_PROGRAM: u16 = 0xFFFF;
const ROOMS_PER_WORLD: u64 = 64;
pub(crate) const PLACE: Field<[u8; 3]> = at(0x0);
const PROGRAMS: Field<u16> = at(0x4);

/// The whole takes the published 48 frames or so; how they divide is a stand-in choice.
const FADE_FRAMES: f32 = 8.0;
const READ_FRAMES: f32 = 30.0;
const SETTLE_FRAMES: f32 = 8.0;
/// Which loads end in `load_done_direct` is not published: here, one in this many.
const DIRECT_EVERY: u32 = 3;

/// The numbers are frames spent in the phase.
#[derive(Clone, Copy)]
pub(crate) enum Phase {
    Boot,
    Title,
    Field,
    /// After a request, while the old room's actors still update.
    Fading(f32),
    Reading(f32),
    /// While `room_ready` is polled.
    Settling(f32),
}

impl Game {
    pub(crate) fn write_start_location(&self) {
        let [world, room] = if self.is_at_title() { title::NOWHERE } else { map::START }.map(u16::from);
        self.write_location(self.address(block::NOW), [world, room, 0, 0, 0, 0]);
        self.write_location(self.address(block::NOW_REQUESTED), [world, room, 0, 0, 0, 0]);
    }

    fn read_location(&self, address: u64) -> [u16; 6] {
        let [world, room, door] = self.get(address, PLACE).map(u16::from);
        let [map, battle, event] = [0, 1, 2].map(|index| self.get(address, PROGRAMS.nth(index)));
        [world, room, door, map, battle, event]
    }

    fn write_location(&self, address: u64, [world, room, door, programs @ ..]: [u16; 6]) {
        self.set(address, PLACE, [world, room, door].map(|part| part as u8));
        for (index, program) in (0..).zip(programs) {
            self.set(address, PROGRAMS.nth(index), program);
        }
    }

    pub(crate) fn now(&self) -> [u16; 6] {
        self.read_location(self.address(block::NOW))
    }

    pub(crate) fn gate_is_open(&self) -> bool {
        self.global(FROZEN_GROUPS) == 0
            && self.global(IN_FIELD) != 0
            && !self.menu_is_open()
            && self.global(CUTSCENE_STATE) == 0
            && self.global(EVENT_CONTEXT) == 0
            && self.global(GAME_OVER) == 0
    }

    pub(crate) fn request_pending(&self) -> bool {
        self.global(LOAD_TASK) != 0
    }

    /// The game's own request, which a plugin may refuse.
    pub(crate) fn request(&self, location: [u16; 6], from: u32) {
        let packet = self.address(scratch::LOCATION);
        self.write_location(packet, location);
        self.requesting.set(true);
        self.call_from(from, functions::REQUEST_ROOM, &[packet, 1]);
        self.requesting.set(false);
    }

    pub(crate) fn request_room(&self, packet: u64) {
        let location = self.read_location(packet);
        if self.request_pending() {
            self.trap(Trap::TwoRoomRequests, format_args!("{location:X?} was requested while a request was pending"));
        }
        if !self.requesting.get() && !self.gate_is_open() {
            self.trap(Trap::RequestWhileGateShut, format_args!("{location:X?} was requested outside free play"));
        }
        self.find_room(location);
        self.write_location(self.address(block::NOW_REQUESTED), location);
        self.set_global(LOAD_TASK, self.address(scratch::LOAD_TASK));
        self.set_global(FADE_STATE, 1);
        self.phase.set(Phase::Fading(0.0));
    }

    /// Where the save keeps a room's three programs.
    pub(crate) fn saved_programs(world: u16, room: u16) -> Field<u16> {
        save::ROOM_PROGRAMS.nth((u64::from(world) * ROOMS_PER_WORLD + u64::from(room)) * 3)
    }

    pub(crate) fn commit_location(&self, packet: u64) {
        let mut location = self.read_location(packet);
        let saved = Self::saved_programs(location[0], location[1]);
        for (index, program) in (0..).zip(&mut location[3..]) {
            if *program == DEFAULT_PROGRAM {
                *program = self.get(self.address(block::SAVE), saved.nth(index));
            }
        }
        self.write_location(self.address(block::NOW), location);
    }

    pub(crate) fn load_task(&self) {
        let step = self.step();
        match self.phase.get() {
            Phase::Title => {}
            Phase::Field if self.global(SOFT_RESET) != 0 => self.return_to_title(),
            Phase::Field => {
                if self.gate_is_open()
                    && let Some(location) = self.warp.take()
                {
                    self.request(location, 0);
                }
            }
            // Counting before adding leaves a whole frame between a request and its load, however long the step.
            Phase::Fading(time) if time < FADE_FRAMES => self.phase.set(Phase::Fading(time + step)),
            Phase::Boot | Phase::Fading(_) => self.start_load(),
            Phase::Reading(time) if time < READ_FRAMES => self.phase.set(Phase::Reading(time + step)),
            Phase::Reading(_) => {
                if !self.options.spawns_late {
                    self.populate();
                }
                self.poll_ready(0.0, functions::FROM_FIRST_POLL);
            }
            Phase::Settling(time) => self.poll_ready(time + step, functions::FROM_LATER_POLL),
        }
    }

    fn start_load(&self) {
        self.forbid_info_bar("in the frame in which a load starts");
        self.phase.set(Phase::Reading(0.0));
        self.leave_field();
        self.call(functions::COMMIT_LOCATION, &[self.address(block::NOW_REQUESTED)]);
        self.destroy_room();
        self.scene.replace(Scene::of(self.find_room(self.now())));
    }

    pub(crate) fn leave_field(&self) {
        self.set_global(IN_FIELD, 0);
        self.set_global(LOAD_TASK, 0);
        self.set_global(ROOM_READY, 0);
        self.set_global(INFO_BAR, 0);
        self.end_event();
    }

    pub(crate) fn destroy_room(&self) {
        self.tear_down_actors(|player| {
            self.call(functions::PLAYER_REMOVED, &[player]);
        });
        self.end_game_over();
        self.unload_room();
        self.take_command(self.address(block::FIELD_COMMAND));
        self.script.borrow_mut().leave_room();
    }

    fn poll_ready(&self, time: f32, from: u32) {
        let ready = time >= SETTLE_FRAMES;
        self.phase.set(Phase::Settling(time));
        self.set_global(ROOM_READY, ready.into());
        if self.call_from(from, functions::ROOM_READY, &[]) as u8 == 0 {
            self.tally.borrow_mut().frames_held += u32::from(ready);
            return;
        }
        if self.options.spawns_late {
            self.populate();
        }
        self.phase.set(Phase::Field);
        let direct = (self.tally.borrow().loads + 1).is_multiple_of(DIRECT_EVERY);
        if direct {
            self.call(functions::LOAD_DONE_DIRECT, &[]);
        } else {
            self.call(functions::LOAD_DONE, &[self.address(scratch::LOAD_TASK)]);
        }
    }

    fn populate(&self) {
        self.call(functions::RESOLVE_MEMBERS, &[]);
        self.load_room();
        let mut player = 0;
        for group in self.groups().into_iter().filter(|&group| self.group_type(group) == header::PLACED) {
            for record in self.records(group) {
                let actor = self.call(functions::SPAWN_RECORD, &[record, group]);
                let placeholder = PLACEHOLDERS.contains(&self.get(record, record::OBJECT));
                if placeholder && actor != 0 && self.object_of(actor, "the load").kind == Kind::Player {
                    player = actor;
                }
            }
        }
        let last = self.local_player.get();
        if last != player {
            self.trap(Trap::CloneBuiltLast, format_args!("{last:#x} was built after the room's player, {player:#x}"));
        }
    }

    pub(crate) fn load_done(&self) {
        self.set_global(IN_FIELD, 1);
        self.set_global(FADE_STATE, 0);
        self.set_global(INFO_BAR, self.address(scratch::INFO_BAR));
        self.tally.borrow_mut().loads += 1;
        self.note_room_start();
        self.place_chests();
        self.award_achievements();
        self.cue_opening_cutscene();
    }
}
