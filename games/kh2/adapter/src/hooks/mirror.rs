//! Showing the owner's enemies: creating each from the room's own record, posing it, and ending it.

use coop_client::Enemy;

use super::Hook;
use super::enemies::{Mode, Origin, Tracked, can_die, death};
use super::motion::Playing;
use crate::Function;
use crate::game::actor::{Actor, BORROWED_MOTION};
use crate::game::layout::motion;
use crate::game::memory::{Field, Memory, Ptr, own};
use crate::game::table::STATUS_FREE_COUNT;
use crate::game::world::Pack;
use crate::kh2::Context;

/// An enemy with an effect still playing does not go by itself once it has faded, and counts against the room's budget.
const FADE_FRAMES: u32 = 90;
const SPAWNS_PER_FRAME: usize = 4;
/// Status records that are left for the game itself. It does not notice when they run out.
const SPARE_STATUS_RECORDS: i32 = 20;

/// What to do with a mirrored enemy.
enum Fate {
    Pose(Enemy, Option<Playing>, Playing),
    Kill,
    Remove,
    /// The owner has not listed it.
    Wait,
}

impl Hook<'_> {
    /// A mirror's packs spawn nothing by themselves, and nor do those that an earlier owner set off.
    pub(super) fn group_emit(&self) -> u64 {
        let memory = self.game.memory;
        let Some(id) = Pack::at(memory, Ptr::argument(self.call.int[0])).map(|pack| pack.id(memory)) else {
            return self.original();
        };
        self.unless(self.game.with(|state| {
            let enemies = &mut state.enemies;
            if enemies.is_owner() {
                enemies.packs.note_sprung(id);
            }
            enemies.mode == Mode::Mirror || enemies.packs.is_blocked(id)
        }))
    }

    /// Just after this is the one proven moment at which to create an actor.
    pub(super) fn spawn_task(&self) -> u64 {
        let result = self.original();
        let game = self.game;
        let memory = self.game.memory;
        let wanted: Vec<_> = game.with(|state| {
            let enemies = &state.enemies;
            let missing = enemies
                .told
                .iter()
                .filter(|told| enemies.mode == Mode::Mirror && state.room.is_safe() && !enemies.has(told.id))
                .filter(|told| told.pose.position.is_finite());
            missing.filter_map(|told| Some((*told, source_of(memory, told)?))).take(SPAWNS_PER_FRAME).collect()
        });
        for (told, (pack, record, base_hp)) in wanted {
            let room_for_it = memory.gate_is_open() && memory.global(STATUS_FREE_COUNT) > SPARE_STATUS_RECORDS;
            if !room_for_it
                || game.ask(Function::SpawningBlocked, [])
                || !game.ask(Function::ObjectLoaded, [told.kind.into(), 0])
            {
                break;
            }
            let position = memory.own.plus(own::SCRATCH);
            memory.set(position, Field::at(0), told.pose.position.extend(1.0).to_array());
            // The room's budget may refuse it, and it is tried again in the next frame.
            let actor =
                Actor::at(game.call(Function::SpawnRecordAt, [record.address, pack.group.address, position.address]));
            game.with(|state| {
                state.enemies.tracked.retain(|it| it.actor != actor);
                state.enemies.tracked.extend(Tracked::new(memory, actor).map(|it| Tracked {
                    id: Some(told.id),
                    base_hp,
                    ..it
                }));
            });
        }
        result
    }
}

/// The record in this room that `enemy` came from, and its base HP. An object that the room does not spawn has none,
/// so no id from a peer ever reaches the game.
fn source_of(memory: Memory, enemy: &Enemy) -> Option<(Pack, Ptr, u32)> {
    let Origin { pack: id, serial, base_hp } = Origin::read(enemy.spawn_key)?;
    let packs = memory.packs().filter(|pack| pack.id(memory) == id);
    let mut records = packs.filter_map(|pack| Some((pack, pack.record(memory, serial, enemy.kind)?, base_hp)));
    records.next().filter(|_| memory.is_ordinary_enemy(enemy.kind))
}

impl Context<'_> {
    fn take_away(self, enemy: Actor) {
        enemy.fade_out(self.memory);
        self.with(|state| {
            for it in state.enemies.tracked.iter_mut().filter(|it| it.actor == enemy) {
                it.fading = Some(0);
            }
        });
    }

    /// Only just after `enemy`'s own update, and not once it is going away.
    pub(super) fn finish_fade(self, enemy: Actor) {
        let is_overdue = self.with(|state| {
            let frames = state.enemies.tracked.iter_mut().find(|it| it.actor == enemy)?.fading.as_mut()?;
            *frames += 1;
            Some(*frames == FADE_FRAMES)
        });
        if is_overdue == Some(true) {
            self.call(Function::StartRemoval, [enemy.address()]);
        }
    }

    /// Only just after `enemy`'s own update.
    pub(super) fn drive_mirror(self, enemy: Actor) {
        let memory = self.memory;
        let fate = self.with(|state| {
            let enemies = &mut state.enemies;
            let id = enemies.find(Mode::Mirror, enemy)?.id?;
            let told = enemies.told.iter().find(|told| told.id == id).copied();
            let dies = enemies.deaths.contains(&id);
            let leaves = enemies.removals.contains(&id);
            let it = enemies.find(Mode::Mirror, enemy)?;
            // From here the game's own motions are let through again.
            it.finished = dies || leaves;
            state.events.extend(dies.then_some(death(id)));
            Some(match told {
                _ if dies => Fate::Kill,
                _ if leaves => Fate::Remove,
                Some(told) => {
                    let own = told.pose.action & BORROWED_MOTION == 0;
                    let wanted = if own {
                        Playing { motion: told.pose.motion, time: Some(told.pose.motion_time) }
                    } else {
                        Playing::free(motion::IDLE)
                    };
                    Fate::Pose(told, it.playing.replace(wanted), wanted)
                }
                None => Fate::Wait,
            })
        });
        match fate {
            Some(Fate::Pose(told, before, wanted)) => {
                self.play(enemy, before, wanted, motion::IDLE);
                enemy.place(memory, told.pose.position, told.pose.facing);
                let shown = enemy.hp(memory);
                if shown != told.hp {
                    enemy.write_hp(memory, told.hp);
                    let bar = if told.hp.now < shown.now { Function::HpBarLoss } else { Function::HpBarGain };
                    self.call(bar, [enemy.address(), 0, enemy.hp(memory).now.into()]);
                }
            }
            Some(Fate::Kill) => {
                if can_die(memory, enemy) {
                    self.change_hp(enemy, -(enemy.hp(memory).now as i32));
                }
                // Some enemies have a floor under their HP.
                if !enemy.is_dead(memory) {
                    self.take_away(enemy);
                }
            }
            Some(Fate::Remove) => self.take_away(enemy),
            Some(Fate::Wait) => enemy.hold_still(memory),
            None => {}
        }
    }
}
