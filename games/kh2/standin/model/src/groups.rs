//! Spawn groups at work: doors, and packs of enemies that the local player trips.

use std::cell::RefCell;

use glam::Vec3;

use crate::layout::global::{GROUP_COUNT, TRIGGER_ACTOR};
use crate::layout::{block, group, header, record, scratch};
use crate::load::DEFAULT_PROGRAM;
use crate::memory::at;
use crate::movement::level;
use crate::{Game, Trap, functions};

/// How far a generated position is from its record's, on each axis; a stand-in value.
const SCATTER: f32 = 60.0;

#[derive(Default)]
pub(crate) struct Groups {
    /// The records whose enemies a group has emitted, and which have not left alive.
    emitted: RefCell<Vec<u64>>,
    /// The ids of the placed groups that wait for a signal, and of those that have had it and have yet to spawn.
    asleep: RefCell<Vec<u16>>,
    woken: RefCell<Vec<u16>>,
}

impl Groups {
    pub(crate) fn all(&self, game: &Game) -> Vec<u64> {
        (0..game.global(GROUP_COUNT).max(0) as u64)
            .map(|index| game.address(block::GROUP_TABLE) + index * group::ENTRY_SIZE)
            .filter(|&entry| !game.has(entry, group::FLAGS, group::ENTRY_UNUSED))
            .map(|entry| game.get(entry, group::ENTRY_GROUP))
            .collect()
    }

    pub(crate) fn check_group(&self, game: &Game, group: u64, user: &str) {
        if !self.all(game).contains(&group) {
            game.trap(Trap::StalePointer, format_args!("{user} was given {group:#x}, which is no group of this room"));
        }
    }

    pub(crate) fn group_type(&self, game: &Game, group: u64) -> u8 {
        game.get(game.get(group, group::HEADER), header::TYPE)
    }

    pub(crate) fn records(&self, game: &Game, group: u64) -> impl Iterator<Item = u64> + use<> {
        let first = game.get(group, group::RECORDS);
        let count = game.get(game.get(group, group::HEADER), header::RECORD_COUNT);
        (0..u64::from(count)).map(move |index| first + index * record::SIZE)
    }

    /// The centre and radius of the group's region, which here is always an upright cylinder.
    pub(crate) fn region(&self, game: &Game, group: u64) -> Option<(Vec3, f32)> {
        let header = game.get(group, group::HEADER);
        let region = game.get(group, group::RECORDS) + u64::from(game.get(header, header::RECORD_COUNT)) * record::SIZE;
        (game.get(header, header::REGION_COUNT) > 0)
            .then(|| (game.get(region, record::POSITION), game.get(region, record::REGION_SCALE).x))
    }

    fn id_of(&self, game: &Game, group: u64) -> u16 {
        game.get(game.get(group, group::HEADER), header::ID)
    }

    fn with_id(&self, game: &Game, id: u16) -> Option<u64> {
        self.all(game).into_iter().find(|&group| self.id_of(game, group) == id)
    }

    pub(crate) fn put_to_sleep(&self, id: u16) {
        self.asleep.borrow_mut().push(id);
    }

    pub(crate) fn is_asleep(&self, game: &Game, group: u64) -> bool {
        self.asleep.borrow().contains(&self.id_of(game, group))
    }

    pub(crate) fn wake(&self, id: u16) {
        self.woken.borrow_mut().extend(self.asleep.borrow_mut().extract_if(.., |asleep| *asleep == id));
    }

    pub(crate) fn kills(&self, game: &Game, id: u16) -> i32 {
        self.with_id(game, id).map_or(0, |group| game.get(group, group::AT_START) - game.get(group, group::REMAINING))
    }

    pub(crate) fn is_cleared(&self, game: &Game, id: u16) -> bool {
        self.with_id(game, id).is_some_and(|group| game.get(group, group::REMAINING) == 0)
    }

    /// A wave's records are each tried once.
    fn spawn_woken(&self, game: &Game) {
        for group in self.woken.take().into_iter().filter_map(|id| self.with_id(game, id)) {
            for record in self.records(game, group) {
                game.call_from(functions::FROM_PLACED_SPAWN, functions::SPAWN_RECORD, &[record, group]);
            }
        }
    }

    pub(crate) fn spawn_task(&self, game: &Game) {
        let trigger = game.global(TRIGGER_ACTOR);
        if trigger == 0 {
            return;
        }
        game.actors.object_of(game, trigger, "spawn_task");
        if game.actors.is_dead(game, trigger) {
            return;
        }
        self.spawn_woken(game);
        for group in self.all(game) {
            let position = game.vector(scratch::TRIGGER_POSITION, game.actors.position(game, trigger));
            game.call(functions::GROUP_TICK, &[group, position]);
        }
    }

    pub(crate) fn group_tick(&self, game: &Game, group: u64, position: u64) {
        self.check_group(game, group, "group_tick");
        let position: Vec3 = game.get(position, at(0));
        let cooldown = game.change(group, group::COOLDOWN, |frames| (frames - game.step()).max(0.0));
        let inside =
            self.region(game, group).is_some_and(|(centre, radius)| level(position - centre).length() < radius);
        if !inside || game.has(group, group::FLAGS, group::DONE) {
            return;
        }
        game.raise(group, group::FLAGS, group::ACTIVE | group::ENTERED);
        if self.group_type(game, group) != header::ENEMIES || cooldown == 0.0 {
            let region = game.get(group, group::RECORDS) + self.records(game, group).count() as u64 * record::SIZE;
            game.call(functions::GROUP_FIRE, &[group, region]);
        }
    }

    pub(crate) fn group_fire(&self, game: &Game, group: u64) {
        self.check_group(game, group, "group_fire");
        match self.group_type(game, group) {
            header::PLACED => self.open_door(game, group),
            header::STORY => game.cutscenes.trip_story_area(game, group),
            _ if self.next_record(game, group).is_some() && !game.ask(functions::SPAWNING_BLOCKED, &[]) => {
                game.call(functions::GROUP_EMIT, &[group]);
            }
            _ => {}
        }
    }

    /// A door asks again each frame, so a refused request is repeated while the player stands in it.
    fn open_door(&self, game: &Game, group: u64) {
        if game.loader.gate_is_open(game) && !game.loader.request_pending(game) && !game.arena.has_barrier() {
            let [room, door, world] = game.get(game.get(group, group::HEADER), header::TELEPORT).map(u16::from);
            game.loader.request(
                game,
                [world, room, door, DEFAULT_PROGRAM, DEFAULT_PROGRAM, DEFAULT_PROGRAM],
                functions::FROM_DOOR,
            );
        }
    }

    /// A group knows only what it emitted itself: an enemy that a plugin made from a record does not use it up.
    fn next_record(&self, game: &Game, group: u64) -> Option<u64> {
        self.records(game, group).find(|record| !self.emitted.borrow().contains(record))
    }

    pub(crate) fn group_emit(&self, game: &Game, group: u64) {
        self.check_group(game, group, "group_emit");
        let Some(record) = self.next_record(game, group) else { return };
        let enemy = if game.get(record, record::ARGUMENT) == record::GENERATED_POSITION {
            let position = game.get(record, record::POSITION) + Vec3::new(game.random(), 0.0, game.random()) * SCATTER;
            game.call(functions::SPAWN_RECORD_AT, &[record, group, game.vector(scratch::POSITION, position)])
        } else {
            game.call(functions::SPAWN_RECORD, &[record, group])
        };
        if enemy != 0 {
            self.emitted.borrow_mut().push(record);
            game.set(group, group::COOLDOWN, game.get(record, record::DELAY).into());
        }
    }

    pub(crate) fn count_kill(&self, game: &Game, group: u64) {
        if group != 0 && game.change(group, group::REMAINING, |remaining| remaining.saturating_sub(1).max(0)) == 0 {
            game.change(group, group::FLAGS, |flags| flags & !group::ACTIVE | group::DONE);
        }
    }

    /// An enemy that leaves alive can be emitted again.
    pub(crate) fn allow_again(&self, record: u64) {
        self.emitted.borrow_mut().retain(|&emitted| emitted != record);
    }

    pub(crate) fn forget_room(&self) {
        self.asleep.borrow_mut().clear();
        self.woken.borrow_mut().clear();
        self.emitted.borrow_mut().clear();
    }
}
