//! From an RVA and registers to the function that models it.

use crate::functions::*;
use crate::layout::{actor, global};
use crate::mission::meters;
use crate::script::{self, threads};
use crate::weapons::Order;
use crate::{
    Call, Game, commands, damage, enemies, friends, grabs, hits, motion, movement, objects, party, preload, reactions,
    spawn, stats,
};

impl Game {
    /// The original function at `rva`, one of [`FUNCTIONS`].
    pub fn body(&self, rva: u32, call: Call) -> u64 {
        self.calls.record(self.base, rva, &call);
        if let Some(answer) = self.flawed_body(rva, call) {
            return answer;
        }
        let [a, b, c, d, e, f, ..] = call.int;
        match rva {
            ACTOR_ALLOCATE => self.actors.allocate(self, a as u32),
            ACTOR_FACTORY => spawn::actor_factory(self, a as u32, b, call.float[2]),
            ACTOR_IS_HIDDEN => self.actors.is_hidden(self, a).into(),
            ACTOR_IS_LIVE => self.actors.is_live(self, a).into(),
            ADD_STAT => u64::from(damage::add_stat(self, a, b as i32, c as i32) as u32),
            ATTACK_NEW => self.attacks.attack_new(self, a, b),
            CAN_HIT => self.attacks.can_hit(self, a, b).into(),
            CAPTURE_MOTION => self.grabs.capture_motion(self, a, b, c as i32).into(),
            CAST_SPELL => self.spells.cast_spell(self, a, b as u32, c as u8 != 0),
            CHAIN_MOTION => motion::chain_motion(self, a, b as i32, call.float[3]).into(),
            COMMAND_EXECUTE => commands::command_execute(self, a, b, c).into(),
            COMMAND_STATE => commands::command_state(self, a, b),
            CUTSCENE_START => self.scene.cutscene_start(self, a, &call.int[2..7]),
            EFFECT_START => self.effects.effect_start(self, a, b as u32).into(),
            FIND_MOTION => u64::from(motion::find_motion(self, a, b as i32) as u32),
            FORM_OBJECT => self.forms.form_object(self, a as u32).into(),
            GAME_NEW => self.containers.game_new(self, a),
            HUD_ENTRY => self.hud.hud_entry(self, a as i32),
            IN_HIT_REACTION => hits::is_reeling(self, a).into(),
            ITEM_ADD => self.items.item_add(self, a as u32).into(),
            ITEM_ROW => self.items.item_row(self, a as u32),
            LIMIT_MOTION => self.limits.limit_motion(self, b, d, e as i32).into(),
            LIMIT_ROW => commands::limit_row(self, a as u32),
            LIMIT_STATE => {
                self.actors.object_of(self, a, "limit_state");
                u64::from(c as u32)
            }
            LIMIT_USABLE => self.call(LIMIT_ROW, &[a]),
            LOADER_BUSY => self.files.loader_busy(self).into(),
            MEMBER_BUILD => party::member_build(self, a as u32, b),
            MICKEY_ALLOWED => self.missions.mickey_allowed(self).into(),
            OBJECT_LOADED => preload::object_loaded(self, a as u32).into(),
            OBJECT_MISSING => preload::object_missing(self, a as u32).into(),
            OBJECT_ROW => objects::object_row(self, a as u32),
            PLAYER_PROTECTED => hits::is_protected(self, b).into(),
            PTR_TO_HANDLE => self.ptr_to_handle(a).into(),
            ROOM_READY => self.global(global::ROOM_READY).into(),
            SAVE_OPEN => self.containers.save_open(self, a, [b as i32, c as i32], d),
            SCENE_ACTOR => self.scene.scene_actor(self, a as u32),
            SPAWNING_BLOCKED => spawn::spawning_blocked(self).into(),
            SPAWN_RECORD => spawn::spawn_record(self, a, b),
            SPAWN_RECORD_AT => spawn::spawn_record_at(self, a, b, c),
            WEAPON_BUILD => {
                let order = Order { memory: a, row: b, owner: c, kind: d as u32, slot: e as u32, group: f as i32 };
                self.weapons.weapon_build(self, order)
            }
            WEAPON_MOTION_NAME => self.weapons.weapon_motion_name(self, a as u32, b as u32),
            WEAPON_OBJECT => self.weapons.weapon_object(self, a as u32, b as u32).into(),
            WEAPON_PICK => self.weapons.weapon_pick(self, a, b as u32).into(),
            _ => {
                self.procedure(rva, call);
                0
            }
        }
    }

    fn procedure(&self, rva: u32, call: Call) {
        let [a, b, c, d, _, f, ..] = call.int;
        match rva {
            ACTOR_UPDATE => self.updates.actor_update(self, a),
            ADD_MP => stats::add_mp(self, a, b as i32),
            APPLY_HIT => damage::apply_hit(self, a, b),
            CAST_RELEASE => self.spells.cast_release(self, a),
            CHEST_TAKE => self.chests.chest_take(self, a),
            COMMAND_MENU_TICK => commands::command_menu_tick(self, a),
            COMMAND_RUN | SUMMON_RUN => commands::command_run(self, a, b),
            COMMIT_LOCATION => self.loader.commit_location(self, a),
            CONTROLLER_LINK => self.weapons.controller_link(self, a, b as u32),
            CUTSCENE_SKIP => self.cutscenes.cutscene_skip(self),
            EFFECTS_STOP => self.effects.effects_stop(self, a),
            EFFECT_FADE => self.effects.effect_fade(self, a),
            EFFECT_FROM_BANK => self.effects.effect_from_bank(self, a, b as u32, f),
            EFFECT_ON_WEAPON => self.effects.effect_on_weapon(self, a, b as u32),
            EFFECT_POOL_INIT => self.effects.effect_pool_init(self, a, b, c as u32),
            ENEMY_BRAIN => enemies::enemy_brain(self, a),
            FILE_FREE_GROUP => self.files.file_free_group(self, a as i32),
            FILE_PASS => self.files.file_pass(self),
            FILE_PLACE => self.files.file_place(self),
            FORM_CHANGE => self.forms.form_change(self, a, b as u32),
            FRIEND_THINK => friends::friend_think(self, a),
            FRIEND_UPDATE => friends::friend_update(self, b),
            GAUGE_BIND => self.hud.gauge_bind(self, a),
            GAUGE_LAY_OUT => self.hud.gauge_lay_out(self, a),
            GAUGE_UPDATE => self.hud.gauge_update(self, a),
            GROUP_EMIT => self.groups.group_emit(self, a),
            GROUP_FIRE => self.groups.group_fire(self, a),
            GROUP_TICK => self.groups.group_tick(self, a, b),
            HP_BAR_GAIN | HP_BAR_LOSS => {
                self.actors.object_of(self, a, "the enemy HP bar");
            }
            HUD_BUILD => self.hud.hud_build(self),
            INFO_BAR => self.menus.info_bar(self, a),
            INPUT_COLLECT => self.input.input_collect(self, a),
            ITEM_LAND => self.items.item_land(self, a),
            ITEM_TRIGGER => self.items.item_trigger(self, a),
            LIMIT_PRELOAD => self.limits.limit_preload(self),
            LOAD_DONE | LOAD_DONE_DIRECT => self.loader.load_done(self),
            MEMBERS_BRING_BACK => party::members_bring_back(self),
            MEMBER_SEND_AWAY => party::member_send_away(self, a as u32, call.float[1]),
            MOTION_ATTACK => self.attacks.motion_attack(self, a, b as u32),
            OBJECT_PRELOAD => preload::object_preload(self, a as u32, b as i32, c as u32),
            OBJECT_REQUEST => preload::object_request(self, a as u32, b as i32),
            PLAYER_DISPOSE => self.players.player_removed(self, b),
            PLAYER_MOVE => self.players.player_move(self, a),
            PLAYER_REFRESH => self.players.player_refresh(self, a),
            PLAYER_REFRESH_METHOD => self.players.player_refresh(self, b),
            PLAYER_REMOVED => self.players.player_removed(self, a),
            PLAYER_TICK => self.players.player_tick(self, b),
            RECORD_ATTACKER => damage::record_attacker(self, a, b),
            REQUEST_ROOM => self.loader.request_room(self, a),
            RESOLVE_MEMBERS => party::resolve_members(self),
            SAVE_FLUSH => self.containers.save_flush(self, a),
            SAVE_PUT => self.containers.save_put(self, b, c as u32),
            SCENE_ANIMATE => self.scene.scene_animate(self, a, b),
            SET_INVULNERABLE => {
                self.actors.object_of(self, a, "set_invulnerable");
                self.set(a, actor::INVULNERABLE, call.float[1]);
            }
            SET_MOTION => motion::set_motion(self, call),
            SET_TARGET => enemies::set_target(self, a, b as u32, c),
            SPAWN_TASK => self.groups.spawn_task(self),
            START_REMOVAL => self.updates.start_removal(self, a),
            STATUS_BUILD => stats::status_build(self, a, b),
            STATUS_INIT => stats::status_init(self, a),
            STATUS_REFRESH => stats::status_refresh(self, a, b as u32),
            STATUS_RELEASE => stats::status_release(self, a),
            STEAM_WRITE => self.tally.count(|tally| tally.steam_writes += 1),
            TAKE_DAMAGE => damage::take_damage(self, a, b as i32, c as i32, d as u8),
            WEAPON_END => self.weapons.weapon_end(self, a),
            WEAPON_HIDE => self.weapons.weapon_hide(self, b),
            WEAPON_REMOVE => self.updates.start_removal(self, b),
            WEAPON_REQUEST => self.weapons.weapon_request(self, a as u32, b as u32, c as u32, d as i32),
            WEAPON_SHOW => self.weapons.weapon_show(self, b),
            WEAPON_SWAP => self.weapons.weapon_swap(self, a, b as u32),
            _ => self.fight_procedure(rva, call),
        }
    }

    /// Those of missions, scripts and hits.
    fn fight_procedure(&self, rva: u32, call: Call) {
        let [a, b, c, d, ..] = call.int;
        match rva {
            ACTOR_PLACE => movement::place(self, a, b),
            CAMERA_START => self.shots.camera_start(self, a, b),
            COUNTER_ADD => meters::add_to_counter(self, a as i32, b as i32),
            COUNTER_SET => meters::set_counter(self, a as i32, b as i32),
            ENEMY_TAKE_HIT => hits::enemy_take_hit(self, b, c),
            GAME_OVER_CHOICE => self.game_over.game_over_choice(self, a as u32),
            GAUGE_ADD => meters::add_to_gauge(self, call.float[0], b as i32),
            GAUGE_SET => meters::set_gauge(self, call.float[0], b as i32),
            GAUGE_SET_RATIO => meters::set_gauge_ratio(self, call.float[0], b as i32),
            HELD_STEP => grabs::held_step(self, a),
            // What these two do is not published. They exist to be hooked and called.
            HIT_KNOCKBACK | HIT_PREPARE => {}
            HIT_LAUNCH => hits::hit_launch(self, [b, c]),
            INTERPRETER => threads::interpreter(self, a),
            KILL_GRANT => damage::kill_grant(self, a),
            MISSION_BOSS_DEAD | MISSION_COMPLETE => self.missions.win(self),
            MISSION_CHOICE => self.game_over.mission_choice(self, a as u32),
            MISSION_EXIT => self.missions.exit(self),
            MISSION_FAIL => self.missions.fail(self),
            MISSION_TASK => self.missions.mission_task(self),
            MOTION_TRIGGER => self.reactions.motion_trigger(self, a, b),
            PLAYER_REACT => hits::player_react(self, b, c),
            PLAYER_TAKE_HIT => hits::player_take_hit(self, a, b, c),
            REACTION_EVENT => reactions::reaction_event(self, a, b, c as u16, d),
            SCRIPT_CALLBACK => threads::callback(self, a, b as u32, c),
            SET_BATTLE_STATE => self.missions.set_battle_state(self, a as u32),
            SIGNAL => self.signals.signal(self, a as u32, b as u32),
            TARGET_CLEAR => reactions::clear_info(self, a),
            TARGET_SET => reactions::fill_info(self, a, b, c as i32),
            _ => script::calls::run(self, rva, a),
        }
    }
}
