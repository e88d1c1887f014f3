//! Roaming packs go on after a hand-over.
//!
//! A mirror's wave counters do not advance and cannot be copied, so a pack that another owner has begun would start over
//! in a new owner's game. There we hold the game's own spawning back, and make the rest of that pack from its records.
//! The zone's checkpoint says which of them have been killed.

use std::sync::Arc;
use std::time::Duration;

use coop_client::{Checkpoint, Report};

use super::Spawner;
use super::origin::Source;
use crate::bodies::{Class, Mode};
use crate::context::Context;
use crate::features::{Feature, FrameOrders, Hook, On};
use crate::game::functions::GroupEmit;
use crate::game::motion::FRAMES_PER_SECOND;
use crate::game::spawn::{Group, Record};
use crate::part::Part;
use crate::room::RoomEvent;

/// A bit for each record, by the low byte of its serial.
#[derive(Clone, Copy, Default)]
struct Kills([u8; 32]);

impl Kills {
    fn read(checkpoint: Checkpoint) -> Self {
        Self(std::array::from_fn(|index| checkpoint.bytes().get(index).copied().unwrap_or(0)))
    }

    fn checkpoint(self) -> Checkpoint {
        let length = self.0.iter().rposition(|&byte| byte != 0).map_or(0, |last| last + 1);
        Checkpoint::from_slice(&self.0[..length]).expect("a checkpoint holds 32 bytes")
    }

    fn add(&mut self, serial: u16) {
        self.0[usize::from(serial % 256 / 8)] |= 1 << (serial % 8);
    }

    fn has(self, serial: u16) -> bool {
        self.0[usize::from(serial % 256 / 8)] & 1 << (serial % 8) != 0
    }
}

#[derive(Default)]
struct State {
    kills: Kills,
    /// The packs whose counters are right in this game. `None` for all, until it has shown another game's enemies.
    own: Option<Vec<Group>>,
    was_owner: bool,
    next_spawn: Duration,
}

pub(in crate::features) struct Packs {
    spawner: Arc<Spawner>,
    state: Part<State>,
}

impl Feature for Packs {
    fn subscribe(on: &mut On<Self>) {
        on.hook::<GroupEmit>(Self::group_emit);
        on.room(|this, _, event| {
            if matches!(event, RoomEvent::Arrived { .. }) {
                this.state.take();
            }
        });
        on.report(Self::report);
        on.orders(Self::obey);
        on.leaving(|this| this.state.set(State::default()));
    }
}

impl Packs {
    pub(in crate::features) fn new(spawner: Arc<Spawner>) -> Self {
        Self { spawner, state: Part::default() }
    }

    fn report(&self, cx: Context, report: &mut Report) {
        let memory = cx.memory;
        let mut state = self.state.edit();
        if cx.room.get().is_playing() {
            for enemy in cx.enemies.edit().all().iter().filter(|enemy| enemy.class == Class::Roaming) {
                if let Some(record) = enemy.record.filter(|_| enemy.is_finished && enemy.actor.is_dead(memory)) {
                    state.kills.add(record.serial(memory));
                }
            }
        }
        if let Some(zone) = report.zones.first_mut() {
            zone.checkpoint = state.kills.checkpoint();
        }
    }

    fn obey(&self, cx: Context, orders: FrameOrders) {
        let memory = cx.memory;
        let mut state = self.state.edit();
        if let Some(checkpoint) = orders.zone.and_then(|zone| zone.checkpoint) {
            state.kills = Kills::read(checkpoint);
            state.own = Some(Vec::new());
        }
        let is_owner = cx.enemies.get().mode() == Mode::Owner;
        if is_owner && !state.was_owner {
            // This game may have beaten packs before the zone was shared.
            for record in Group::packs(memory).filter(|pack| pack.is_beaten(memory)).flat_map(|it| it.records(memory)) {
                state.kills.add(record.serial(memory));
            }
        }
        state.was_owner = is_owner;
    }

    /// The game calls it again and again while the player is near a pack that has more to come.
    fn group_emit(&self, hook: &Hook, group: Group) -> u64 {
        let cx = hook.cx;
        if !group.is_pack(cx.memory) {
            return hook.proceed();
        }
        let mode = cx.enemies.get().mode();
        match mode {
            Mode::Mirror => 0,
            Mode::Owner if !self.claim(cx, group) => {
                self.spawn_next(cx, group);
                0
            }
            Mode::Owner | Mode::Native => hook.proceed(),
        }
    }

    /// False if another game has begun it.
    fn claim(&self, cx: Context, pack: Group) -> bool {
        let State { kills, own: Some(own), .. } = &mut *self.state.edit() else {
            return true;
        };
        let has_appeared = |record: Record| kills.has(record.serial(cx.memory)) || is_here(cx, record);
        if !own.contains(&pack) && !pack.records(cx.memory).any(has_appeared) {
            own.push(pack);
        }
        own.contains(&pack)
    }

    /// A wave waits until the one before it is dead.
    fn spawn_next(&self, cx: Context, pack: Group) {
        let memory = cx.memory;
        if cx.now() < self.state.get().next_spawn {
            return;
        }
        let kills = self.state.get().kills;
        let left = || pack.records(memory).filter(|record| !kills.has(record.serial(memory)));
        let wave = left().map(|record| record.wave(memory)).min();
        let Some(record) = left().find(|&record| Some(record.wave(memory)) == wave && !is_here(cx, record)) else {
            return;
        };
        let object = record.object(memory);
        if self.spawner.may_make(cx, object)
            && let Some(actor) = self.spawner.make(cx, Source::Record(pack, record), object, record.pose(memory))
        {
            cx.enemies.edit().notice(memory, actor);
            let delay = f32::from(record.delay_frames(memory)) / FRAMES_PER_SECOND;
            self.state.edit().next_spawn = cx.now() + Duration::from_secs_f32(delay);
        }
    }
}

/// Alive or not.
fn is_here(cx: Context, record: Record) -> bool {
    cx.enemies.edit().all().iter().any(|enemy| enemy.record == Some(record))
}
