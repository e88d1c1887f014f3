//! Party members' AI. Its numbers are stand-in values.

use glam::Vec3;

use crate::layout::global::PLAYER;
use crate::layout::{actor, status};
use crate::{Game, Trap, motion};

const SPEED: f32 = 7.0;
const FOLLOW_DISTANCE: f32 = 200.0;
const FOLLOW_DELAY: f32 = 20.0;
const SIGHT: f32 = 600.0;
const POTION: u16 = 1;

impl Game {
    pub(crate) fn friend_update(&self, friend: u64) {
        self.object_of(friend, "friend_update");
        let truce = self.truce.get();
        let target = self.nearest_enemy(friend).filter(|&enemy| !truce && self.offset(friend, enemy).length() < SIGHT);
        self.set(friend, actor::FRIEND_TARGET, target.unwrap_or(0));
        if self.mind(friend).busy > 0.0 {
            return;
        }
        let Some(enemy) = target else {
            return self.go(friend, Vec3::ZERO);
        };
        self.set(friend, actor::FOLLOW_TIMER, FOLLOW_DELAY);
        if self.approach(friend, enemy, crate::attacks::MELEE_RANGE, SPEED) && self.mind(friend).cooldown <= 0.0 {
            self.rest(friend);
            self.act(friend, motion::FRIEND_ATTACK);
        }
    }

    /// A party member heals only itself, so that a player's HP changes only when a test expects it.
    pub(crate) fn friend_think(&self, friend: u64) {
        self.object_of(friend, "friend_think");
        let record = self.get(friend, actor::STATUS);
        let hurt = self.get(record, status::VALUE) < self.get(record, status::MAX) / 2;
        if hurt && self.mind(friend).busy <= 0.0 && !self.truce.get() {
            self.set(friend, actor::PENDING_ITEM, POTION);
            self.act(friend, motion::ITEM);
        }
    }

    pub(crate) fn item_trigger(&self, user: u64) {
        self.object_of(user, "item_trigger");
        if self.get(user, actor::PENDING_ITEM) == 0 {
            self.trap(Trap::ItemWithoutRecord, format_args!("{user:#x} used an item, with none pending"));
        }
        self.set(user, actor::PENDING_ITEM, 0);
        let max = self.get(self.get(user, actor::STATUS), status::MAX);
        self.call(crate::functions::ADD_STAT, &[user, max as u64, 0, 0]);
    }

    /// This runs even when a plugin skips `friend_update`, which is what keeps the target fresh.
    pub(crate) fn steer_friend(&self, friend: u64) {
        let target = self.get(friend, actor::FRIEND_TARGET);
        // After a room request a plugin may write to no actor, so it cannot be blamed for the pointer.
        if target != 0 && !self.exists(target) && !self.request_pending() {
            self.trap(Trap::DanglingFriendTarget, format_args!("{friend:#x} is after {target:#x}, which was freed"));
        }
        let due = self.change(friend, actor::FOLLOW_TIMER, |timer| timer - self.step()) < 0.0;
        let player = self.global(PLAYER);
        let free = self.mind(friend).busy <= 0.0 && !self.truce.get();
        if due && free && player != 0 && self.approach(friend, player, FOLLOW_DISTANCE, SPEED) {
            self.set(friend, actor::FOLLOW_TIMER, FOLLOW_DELAY);
        }
    }
}
