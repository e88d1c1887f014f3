//! From an RVA and registers to the function that models it.

use crate::functions::*;
use crate::layout::{actor, global};
use crate::{Call, Game, Trap};

impl Game {
    /// The original function at `rva`, one of [`FUNCTIONS`].
    pub fn body(&self, rva: u32, call: Call) -> u64 {
        let [a, b, c, d, _] = call.int;
        match rva {
            ACTOR_IS_LIVE => self.actor_is_live(a).into(),
            ADD_STAT => u64::from(self.add_stat(a, b as i32, c as i32) as u32),
            CAN_HIT => self.can_hit(a, b).into(),
            CHAIN_MOTION => self.chain_motion(a, b as i32, call.float[3]).into(),
            COMMAND_STATE => self.command_state(a, b),
            FIND_MOTION => u64::from(self.find_motion(a, b as i32) as u32),
            GAME_NEW => self.game_new(a),
            LIMIT_ROW => self.limit_row(a as u32),
            LIMIT_STATE => {
                self.object_of(a, "limit_state");
                u64::from(c as u32)
            }
            LIMIT_USABLE => self.call(LIMIT_ROW, &[a]),
            OBJECT_LOADED => self.object_loaded(a as u32).into(),
            PTR_TO_HANDLE => self.ptr_to_handle(a).into(),
            ROOM_READY => self.global(global::ROOM_READY).into(),
            SAVE_OPEN => self.save_open(a, [b as i32, c as i32], d),
            SPAWNING_BLOCKED => self.spawning_blocked().into(),
            SPAWN_RECORD => self.spawn_record(a, b),
            SPAWN_RECORD_AT => self.spawn_record_at(a, b, c),
            _ => {
                self.procedure(rva, call);
                0
            }
        }
    }

    fn procedure(&self, rva: u32, call: Call) {
        let [a, b, c, d, _] = call.int;
        match rva {
            ACTOR_UPDATE => self.actor_update(a),
            APPLY_HIT => self.apply_hit(a, b),
            CAST_RELEASE => self.cast_release(a),
            CHEST_TAKE => self.chest_take(a),
            COMMAND_MENU_TICK => self.command_menu_tick(a),
            COMMAND_RUN | SUMMON_RUN => self.command_run(a, b),
            COMMIT_LOCATION => self.commit_location(a),
            CUTSCENE_SKIP => self.cutscene_skip(),
            ENEMY_BRAIN => self.enemy_brain(a),
            FRIEND_THINK => self.friend_think(a),
            FRIEND_UPDATE => self.friend_update(b),
            GROUP_EMIT => self.group_emit(a),
            GROUP_FIRE => self.group_fire(a),
            GROUP_TICK => self.group_tick(a, b),
            HP_BAR_GAIN | HP_BAR_LOSS => {
                self.object_of(a, "the enemy HP bar");
            }
            INFO_BAR => self.info_bar(a),
            INPUT_COLLECT => self.input_collect(a),
            ITEM_TRIGGER => self.item_trigger(a),
            LOAD_DONE | LOAD_DONE_DIRECT => self.load_done(),
            PLAYER_DISPOSE => self.player_removed(b),
            PLAYER_MOVE => self.player_move(a),
            PLAYER_REMOVED => self.player_removed(a),
            RECORD_ATTACKER => self.record_attacker(a, b),
            REQUEST_ROOM => self.request_room(a),
            RESOLVE_MEMBERS => self.resolve_members(),
            SAVE_FLUSH => self.save_flush(a),
            SAVE_PUT => self.save_put(b, c as u32),
            SET_INVULNERABLE => {
                self.object_of(a, "set_invulnerable");
                self.set(a, actor::INVULNERABLE, call.float[1]);
            }
            SET_MOTION => self.set_motion(call),
            SET_TARGET => self.set_target(a, b as u32, c),
            SPAWN_TASK => self.spawn_task(),
            START_REMOVAL => self.start_removal(a),
            STATUS_BUILD => self.status_build(a, b),
            STATUS_INIT => self.status_init(a),
            STATUS_RELEASE => self.status_release(a),
            STEAM_WRITE => self.tally.borrow_mut().steam_writes += 1,
            TAKE_DAMAGE => self.take_damage(a, b as i32, c as i32, d as u8),
            _ => self.trap(Trap::Fault, format_args!("call to {rva:#x}, where there is no function")),
        }
    }
}
