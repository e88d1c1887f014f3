//! Finding an actor for each of the owner's enemies: one that this game has made by itself, or a new one.

use std::sync::Arc;

use coop_client::{Enemy, Pose, Report};

use super::Mirror;
use super::origin::{Origin, Source};
use crate::Capability;
use crate::bodies::{Mode, Tracked};
use crate::context::Context;
use crate::features::{Feature, Handles, Hook, On};
use crate::game::actor::Actor;
use crate::game::functions::{MakeActor, ObjectLoaded, SpawnRecordAt, SpawnTask, SpawningBlocked};
use crate::game::memory::Ptr;
use crate::game::status;
use crate::verify::Unverified;

const SPAWNS_PER_FRAME: usize = 4;
/// Status records that are left for the game itself.
const SPARE_STATUS_RECORDS: i32 = 20;

pub(in crate::features) struct Spawner {
    spawn_record_at: SpawnRecordAt,
    spawning_blocked: SpawningBlocked,
    object_loaded: ObjectLoaded,
    /// Only `Bosses` needs it.
    make_actor: Option<MakeActor>,
    mirror: Arc<Mirror>,
}

impl Feature for Spawner {
    fn subscribe(on: &mut On<Self>) {
        on.hook::<SpawnTask>(Self::spawn_task);
        on.report(Self::report);
    }
}

impl Spawner {
    pub(in crate::features) fn new(handles: &Handles, mirror: Arc<Mirror>) -> Result<Self, Unverified> {
        Ok(Self {
            spawn_record_at: handles.get()?,
            spawning_blocked: handles.get()?,
            object_loaded: handles.get()?,
            make_actor: handles.optional(),
            mirror,
        })
    }

    /// Only roaming enemies are checked against the owner's. Others may be frozen by a script or impossible to make, and
    /// the engine's cure, another load, would cost more than the fault.
    fn report(&self, cx: Context, report: &mut Report) {
        if let Some(zone) = report.zones.first_mut().filter(|_| cx.enemies.get().mode() == Mode::Mirror) {
            let is_unchecked = |told: &&Enemy| Origin::read(told.spawn_key).is_some_and(|origin| !origin.roams);
            self.mirror.with_told(|told| zone.enemies.extend(told.iter().filter(is_unchecked)));
        }
    }

    /// Just after this is the one proven moment at which to create an actor.
    fn spawn_task(&self, hook: &Hook, (): ()) -> u64 {
        let result = hook.proceed();
        let cx = hook.cx;
        if cx.enemies.get().mode() != Mode::Mirror || !cx.room.get().is_safe() {
            return result;
        }
        let mut spawns = 0;
        for (told, origin) in self.missing(cx) {
            if !pair(cx, &told, origin) && spawns < SPAWNS_PER_FRAME && self.spawn(cx, &told, origin) {
                spawns += 1;
            }
        }
        result
    }

    fn missing(&self, cx: Context) -> Vec<(Enemy, Origin)> {
        let is_missing = |told: &&Enemy| !cx.enemies.get().has(told.id) && told.pose.position.is_finite();
        let with_origin = |told: &Enemy| Some((*told, Origin::read(told.spawn_key)?));
        let is_shared = |(_, origin): &(Enemy, Origin)| origin.roams || cx.has(Capability::Bosses);
        self.mirror.with_told(|told| told.iter().filter(is_missing).filter_map(with_origin).filter(is_shared).collect())
    }

    /// False if the game was not asked to.
    fn spawn(&self, cx: Context, told: &Enemy, origin: Origin) -> bool {
        let memory = cx.memory;
        let Some(source) = origin.source(memory, told.kind) else {
            return false;
        };
        if !self.may_make(cx, told.kind) {
            return false;
        }
        // The room's budget may refuse it, and it is tried again in the next frame.
        if let Some(actor) = self.make(cx, source, told.kind, told.pose) {
            adopt(cx.enemies.edit().add_mirror(memory, actor), told, origin);
        }
        true
    }

    pub(super) fn may_make(&self, cx: Context, object: u32) -> bool {
        let memory = cx.memory;
        let has_room = memory.gate_is_open() && status::free_records(memory) > SPARE_STATUS_RECORDS;
        has_room && !self.spawning_blocked.call(memory) && self.object_loaded.call(memory, object, Ptr::NULL)
    }

    /// Only in the spawn task, and if it [may](Self::may_make).
    pub(super) fn make(&self, cx: Context, source: Source, object: u32, pose: Pose) -> Option<Actor> {
        let memory = cx.memory;
        let position = memory.lend(pose.position.extend(1.0).to_array());
        let actor = match source {
            Source::Record(group, record) => self.spawn_record_at.call(memory, record, group, position),
            Source::Factory => self.make_actor?.call(memory, object, position, pose.facing),
        };
        (!actor.is_null()).then_some(actor)
    }
}

/// A room's own actors are the same by object and serial. False if this game has none to spare.
fn pair(cx: Context, told: &Enemy, origin: Origin) -> bool {
    let mut enemies = cx.enemies.edit();
    if !origin.roams {
        // The game may have spawned it a moment ago.
        enemies.take_census(cx.memory);
    }
    let is_its_twin = |own: &&mut Tracked| {
        let serial = own.record.map(|record| record.serial(cx.memory));
        own.id.is_none() && !own.is_finished && own.object == told.kind && serial == origin.serial
    };
    let twin = enemies.all().iter_mut().filter(|_| !origin.roams).find(is_its_twin);
    twin.map(|twin| adopt(twin, told, origin)).is_some()
}

fn adopt(mirror: &mut Tracked, told: &Enemy, origin: Origin) {
    mirror.id = Some(told.id);
    mirror.base_hp = origin.base_hp;
}
