//! From a hit record to a changed stat, and death.

use crate::layout::{actor, block, hit, record, save, status};
use crate::objects::Kind;
use crate::{Call, Game, Trap, functions, motion};

/// Stand-in values. The grace after a hit bounds the damage that a whole pack can do, so scripted fights are safe.
const GRACE_FRAMES: f32 = 120.0;
const DEATH_FADE_FRAMES: f32 = 30.0;
const EXPERIENCE_PER_KILL: u32 = 10;
const FULL_DRIVE_BAR: u8 = 100;
const DROP_ROLLS: usize = 3;

impl Game {
    pub(crate) fn record_attacker(&self, enemy: u64, attacker: u64) {
        self.object_of(enemy, "record_attacker");
        self.object_of(attacker, "record_attacker");
        let handle = self.get(attacker, actor::HANDLE);
        self.set(enemy, actor::LAST_ATTACKER, handle);
        if self.get(attacker, actor::TEAM) == actor::TEAM_PARTY {
            self.set(enemy, actor::LAST_PARTY_ATTACKER, handle);
        }
    }

    pub(crate) fn apply_hit(&self, victim: u64, record: u64) {
        let kind = self.object_of(victim, "apply_hit").kind;
        if self.has(record, hit::FLAGS, hit::APPLIED) {
            return;
        }
        self.raise(record, hit::FLAGS, hit::APPLIED);
        if kind.is_enemy() && self.follow(record, hit::ATTACKER) == self.local_player.get() {
            self.tally.borrow_mut().hits_landed += 1;
        }
        let damage = self.get(record, hit::DAMAGE);
        if damage == 0 {
            return;
        }
        let arguments = [victim, damage.saturating_neg() as u64, self.get(record, hit::STAT).into(), 1];
        if kind.is_enemy() {
            self.call(functions::ADD_STAT, &arguments);
            return;
        }
        let grace = Call { int: [victim, 0, 0, 0, 0], float: [0.0, GRACE_FRAMES, 0.0, 0.0], from: 0 };
        self.machine.enter(self, functions::SET_INVULNERABLE, grace);
        self.call(functions::TAKE_DAMAGE, &arguments);
    }

    pub(crate) fn take_damage(&self, actor: u64, delta: i32, stat: i32, react: u8) {
        if self.object_of(actor, "take_damage").kind == Kind::Player && delta < 0 {
            self.change(self.get(actor, actor::STATUS), status::DRIVE, |[fill, bars, most]| {
                [fill.saturating_add(1).min(FULL_DRIVE_BAR), bars, most]
            });
        }
        self.call(functions::ADD_STAT, &[actor, delta as u64, stat as u64, react.into()]);
    }

    pub(crate) fn add_stat(&self, actor: u64, delta: i32, stat: i32) -> i32 {
        let kind = self.object_of(actor, "add_stat").kind;
        let record = self.get(actor, actor::STATUS);
        if record == 0 || self.is_dead(actor) {
            return 0;
        }
        self.check_status(record, "add_stat");
        if !(0..status::CHANNELS).contains(&stat) {
            self.trap(Trap::Fault, format_args!("add_stat was given stat {stat}, which is outside the record"));
        }
        if delta != 0 && self.is_clone(actor) && !self.status_is_own(actor) {
            self.trap(Trap::CloneChangedSharedStatus, format_args!("a change of {delta} on the clone {actor:#x}"));
        }
        let channel = record + stat as u64 * status::CHANNEL_SIZE;
        let floor = self.get(channel, status::FLOOR);
        let max = self.get(channel, status::MAX);
        let value = self.change(channel, status::VALUE, |value| value.saturating_add(delta).min(max).max(floor));
        if kind.is_enemy() {
            let bar = if delta < 0 { functions::HP_BAR_LOSS } else { functions::HP_BAR_GAIN };
            self.call(bar, &[actor, stat as u64, value as u64]);
        }
        if stat == 0 && value == 0 {
            self.die(actor, kind);
        }
        value
    }

    fn die(&self, actor: u64, kind: Kind) {
        if self.menu_is_open() {
            self.trap(Trap::KillDuringPause, format_args!("{actor:#x} was killed under a menu"));
        }
        if !self.in_frame.get() {
            self.trap(Trap::KillOutsideFrame, format_args!("{actor:#x} was killed outside the game's frame"));
        }
        if self.going_away(actor) {
            self.trap(Trap::KillWhileGoingAway, format_args!("{actor:#x} was killed after its removal had started"));
        }
        self.raise(actor, actor::LIFE_FLAGS, actor::DEAD);
        if kind.is_enemy() {
            return self.defeat(actor);
        }
        self.act(actor, motion::COLLAPSE);
        // A clone has the player's class, and so the player's death handler.
        if kind == Kind::Player {
            self.set(actor, actor::ACTION, self.handle(self.address(block::DEAD_ACTION)));
            self.begin_game_over();
        }
    }

    fn defeat(&self, enemy: u64) {
        let record = self.get(enemy, actor::RECORD);
        let serial = if record == 0 { 0 } else { self.get(record, record::SERIAL) };
        {
            let mut tally = self.tally.borrow_mut();
            tally.deaths.push(serial);
            tally.drops += 1;
        }
        // No prize appears, but the rolls move the random state as they are published to.
        for _ in 0..DROP_ROLLS {
            self.random();
        }
        self.change(self.address(block::SAVE), save::EXPERIENCE, |total| total.saturating_add(EXPERIENCE_PER_KILL));
        self.count_kill(self.get(enemy, actor::GROUP));
        self.raise(enemy, actor::FLAGS, actor::FADING);
        self.raise(enemy, actor::LIFE_FLAGS, actor::REMOVE_WHEN_FADED);
        self.set(enemy, actor::FADE_SPEED, -1.0 / DEATH_FADE_FRAMES);
        self.act(enemy, motion::ENEMY_DEATH);
    }
}
