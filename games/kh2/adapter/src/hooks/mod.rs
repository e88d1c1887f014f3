//! What each hooked function does. Each file holds one concern's state and its hooks.
//!
//! Three rules keep the game alive. An actor is written to only just after its own update, or when
//! the game has just made it. Nothing is written to any actor between a room request and the end of
//! that load. And no lock is held across a call into the game.

mod achievements;
mod chests;
mod clones;
mod commands;
mod damage;
mod doors;
mod downed;
mod enemies;
mod followed;
mod input;
mod mirror;
mod motion;
mod owner;
mod packs;
mod private_status;
mod puppets;
mod room;
mod saves;
mod scenes;
mod story;
mod warps;

use std::cell::Cell;

pub(crate) use self::chests::Owed;
pub(crate) use self::downed::Downed;
pub(crate) use self::enemies::Enemies;
pub(crate) use self::input::Pad;
pub(crate) use self::puppets::Puppets;
pub(crate) use self::room::Room;
pub(crate) use self::saves::Saves;
pub(crate) use self::scenes::Scenes;
pub(crate) use self::story::Stories;
use crate::game::actor::Actor;
use crate::game::table::ACTOR_HEAD;
use crate::kh2::Context;
use crate::{Call, Function, Verified};

/// One call of a hooked function.
pub(crate) struct Hook<'a> {
    game: Context<'a>,
    function: Verified,
    call: Call,
    /// What the game's own function returned, once it has been entered.
    result: Cell<Option<u64>>,
}

impl<'a> Hook<'a> {
    pub(crate) fn new(game: Context<'a>, function: Verified, call: Call) -> Self {
        Self { game, function, call, result: Cell::new(None) }
    }

    pub(crate) fn run(&self) -> u64 {
        use Function as F;
        match self.function.get() {
            F::ActorUpdate => self.actor_update(),
            F::RequestRoom => self.request_room(),
            F::RoomReady => self.room_ready(),
            F::LoadDone | F::LoadDoneDirect => self.load_done(),
            F::CommitLocation => self.commit_location(),
            F::GroupFire => self.group_fire(),
            F::ChestTake => self.chest_take(),
            F::SavePut => self.save_put(),
            F::SaveFlush => self.save_flush(),
            F::InputCollect => self.input_collect(),
            F::CommandState => self.command_state(),
            F::CommandRun | F::SummonRun => self.command_run(),
            F::LimitState => self.limit_state(),
            F::LimitUsable => self.unless(self.game.with(|state| state.blocks_commands())),
            F::ChainMotion => self.chain_motion(),
            F::FriendUpdate => self.unless(self.game.with(|state| state.puppets.drives(self.actor(1)))),
            // No actor is known to be among their arguments, so they go by whose update is running.
            F::FriendThink | F::CommandMenuTick => self.unless(self.game.with(|state| state.puppets.is_updating())),
            F::ItemTrigger => self.unless(self.game.with(|state| state.puppets.drives(self.actor(0)))),
            F::CastRelease => self.cast_release(),
            F::ResolveMembers => self.resolve_members(),
            F::SpawnRecord => self.spawn_record(),
            F::PlayerMove => self.player_move(),
            F::PlayerRemoved => self.player_removed(self.actor(0)),
            F::PlayerRemovedMethod => self.player_removed(self.actor(1)),
            F::SpawnTask => self.spawn_task(),
            F::GroupEmit => self.group_emit(),
            F::EnemyBrain => self.unless(
                self.game.with(|state| state.enemies.mirrors(self.actor(0)) || state.enemies.is_fading(self.actor(0))),
            ),
            F::SetTarget => self.set_target(),
            F::CanHit => self.can_hit(),
            F::ApplyHit => self.apply_hit(),
            F::AddStat => self.add_stat(),
            _ => self.original(),
        }
    }

    /// After a panic of ours, the game's function has still run exactly once.
    pub(crate) fn recover(&self) -> u64 {
        self.result.get().unwrap_or_else(|| self.original())
    }

    fn actor_update(&self) -> u64 {
        let game = self.game;
        let actor = self.actor(0);
        let first = actor.0 == game.memory.global(ACTOR_HEAD);
        if first {
            game.warp_if_ordered();
        }
        let (outer, stood) = game.with(|state| {
            (state.puppets.updating.replace(actor), state.puppets.drives(actor).then(|| actor.pose(game.memory)))
        });
        let result = self.original();
        let playing = game.with(|state| state.room.is_playing());
        if playing && !actor.is_going_away(game.memory) {
            if let Some(stood) = stood {
                game.drive_puppet(actor, stood);
            }
            game.drive_mirror(actor);
            game.drive_owned(actor);
            game.finish_fade(actor);
            if first && game.memory.player() == Some(actor) {
                game.drive_player(actor);
                game.recall_player(actor);
                game.give_owed_item();
            }
        }
        game.with(|state| state.puppets.updating = outer);
        result
    }

    fn original(&self) -> u64 {
        self.original_with(self.call)
    }

    fn original_with(&self, call: Call) -> u64 {
        self.result.set(Some(0));
        let result = self.game.memory.machine.call(self.function, call);
        self.result.set(Some(result));
        result
    }

    fn unless(&self, skip: bool) -> u64 {
        if skip { 0 } else { self.original() }
    }

    fn actor(&self, argument: usize) -> Actor {
        Actor::at(self.call.int[argument])
    }

    fn returns_to(&self, rva: u64) -> bool {
        self.call.return_address == self.game.memory.image.address + rva
    }
}
