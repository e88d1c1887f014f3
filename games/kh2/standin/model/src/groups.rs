//! Spawn groups at work: doors, and packs of enemies that the local player trips.

use glam::Vec3;

use crate::layout::global::{GROUP_COUNT, TRIGGER_ACTOR};
use crate::layout::{block, group, header, record, scratch};
use crate::load::DEFAULT_PROGRAM;
use crate::memory::at;
use crate::update::level;
use crate::{Game, Trap, functions};

/// How far a generated position is from its record's, on each axis; a stand-in value.
const SCATTER: f32 = 60.0;

impl Game {
    pub(crate) fn groups(&self) -> Vec<u64> {
        (0..self.global(GROUP_COUNT).max(0) as u64)
            .map(|index| self.address(block::GROUP_TABLE) + index * group::ENTRY_SIZE)
            .filter(|&entry| !self.has(entry, group::FLAGS, group::ENTRY_UNUSED))
            .map(|entry| self.get(entry, group::ENTRY_GROUP))
            .collect()
    }

    pub(crate) fn check_group(&self, group: u64, user: &str) {
        if !self.groups().contains(&group) {
            self.trap(Trap::StalePointer, format_args!("{user} was given {group:#x}, which is no group of this room"));
        }
    }

    pub(crate) fn group_type(&self, group: u64) -> u8 {
        self.get(self.get(group, group::HEADER), header::TYPE)
    }

    pub(crate) fn records(&self, group: u64) -> impl Iterator<Item = u64> + use<> {
        let first = self.get(group, group::RECORDS);
        let count = self.get(self.get(group, group::HEADER), header::RECORD_COUNT);
        (0..u64::from(count)).map(move |index| first + index * record::SIZE)
    }

    /// The centre and radius of the group's region, which here is always an upright cylinder.
    pub(crate) fn region(&self, group: u64) -> Option<(Vec3, f32)> {
        let header = self.get(group, group::HEADER);
        let region = self.get(group, group::RECORDS) + u64::from(self.get(header, header::RECORD_COUNT)) * record::SIZE;
        (self.get(header, header::REGION_COUNT) > 0)
            .then(|| (self.get(region, record::POSITION), self.get(region, record::REGION_SCALE).x))
    }

    pub(crate) fn spawn_task(&self) {
        let trigger = self.global(TRIGGER_ACTOR);
        if trigger == 0 {
            return;
        }
        self.object_of(trigger, "spawn_task");
        if self.is_dead(trigger) {
            return;
        }
        for group in self.groups() {
            let position = self.vector(scratch::TRIGGER_POSITION, self.position(trigger));
            self.call(functions::GROUP_TICK, &[group, position]);
        }
    }

    /// Puts a position where a function can be pointed at it.
    fn vector(&self, place: u32, position: Vec3) -> u64 {
        let address = self.address(place);
        self.set(address, at(0), position);
        self.set(address, at(0).nth(3), 1.0_f32);
        address
    }

    pub(crate) fn group_tick(&self, group: u64, position: u64) {
        self.check_group(group, "group_tick");
        let position: Vec3 = self.get(position, at(0));
        let cooldown = self.change(group, group::COOLDOWN, |frames| (frames - self.step()).max(0.0));
        let inside = self.region(group).is_some_and(|(centre, radius)| level(position - centre).length() < radius);
        if !inside || self.has(group, group::FLAGS, group::DONE) {
            return;
        }
        self.raise(group, group::FLAGS, group::ACTIVE | group::ENTERED);
        if self.group_type(group) != header::ENEMIES || cooldown == 0.0 {
            let region = self.get(group, group::RECORDS) + self.records(group).count() as u64 * record::SIZE;
            self.call(functions::GROUP_FIRE, &[group, region]);
        }
    }

    pub(crate) fn group_fire(&self, group: u64) {
        self.check_group(group, "group_fire");
        match self.group_type(group) {
            header::PLACED => self.open_door(group),
            header::STORY => self.trip_story_area(group),
            _ if self.next_record(group).is_some() && !self.ask(functions::SPAWNING_BLOCKED, &[]) => {
                self.call(functions::GROUP_EMIT, &[group]);
            }
            _ => {}
        }
    }

    /// A door asks again each frame, so a refused request is repeated while the player stands in it.
    fn open_door(&self, group: u64) {
        if self.gate_is_open() && !self.request_pending() {
            let [room, door, world] = self.get(self.get(group, group::HEADER), header::TELEPORT).map(u16::from);
            self.request([world, room, door, DEFAULT_PROGRAM, DEFAULT_PROGRAM, DEFAULT_PROGRAM], functions::FROM_DOOR);
        }
    }

    /// A group knows only what it emitted itself: an enemy that a plugin made from a record does not use it up.
    fn next_record(&self, group: u64) -> Option<u64> {
        self.records(group).find(|record| !self.scene.borrow().emitted.contains(record))
    }

    pub(crate) fn group_emit(&self, group: u64) {
        self.check_group(group, "group_emit");
        let Some(record) = self.next_record(group) else { return };
        let enemy = if self.get(record, record::ARGUMENT) == record::GENERATED_POSITION {
            let position = self.get(record, record::POSITION) + Vec3::new(self.random(), 0.0, self.random()) * SCATTER;
            self.call(functions::SPAWN_RECORD_AT, &[record, group, self.vector(scratch::POSITION, position)])
        } else {
            self.call(functions::SPAWN_RECORD, &[record, group])
        };
        if enemy != 0 {
            self.scene.borrow_mut().emitted.push(record);
            self.set(group, group::COOLDOWN, self.get(record, record::DELAY).into());
        }
    }

    pub(crate) fn count_kill(&self, group: u64) {
        if group != 0 && self.change(group, group::REMAINING, |remaining| remaining.saturating_sub(1).max(0)) == 0 {
            self.change(group, group::FLAGS, |flags| flags & !group::ACTIVE | group::DONE);
        }
    }
}
