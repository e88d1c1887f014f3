//! The boss's damage callback, which drives its shield, its phases and its stagger, and its death.

use super::{Action, Boss, PART, part_hp};
use crate::layout::{actor, status};
use crate::script::Value::{Actor, Float, Int, Pointer, Untyped};
use crate::script::{entries, threads};
use crate::{Game, Trap, hits, motion};

const ROOM_PART: i32 = 3;
const FADE_FRAMES: f32 = 20.0;
const UNSEEN_FRAMES: f32 = 40.0;

impl Boss {
    pub(crate) fn on_damage(&self, game: &Game, boss: u64, record: u64) {
        let reacts = game.banks.call(game, entries::HIT_HAS_REACTION, &[Pointer(record)]) != 0;
        if reacts && hits::is_finisher(game, record) {
            self.stagger(game, boss);
        }
        if part_hp(game, boss) == 0 && !self.memory.get().part_broken {
            self.remember(|memory| memory.part_broken = true);
            game.banks.call(game, entries::HIDE_PART, &[Actor(boss), Int(PART)]);
            game.banks.call(game, entries::DISABLE_COLLISION, &[Actor(boss), Int(PART)]);
        }
        let stats = game.get(boss, actor::STATUS);
        let floor = game.get(stats, status::FLOOR);
        if floor > 0 && game.get(stats, status::VALUE) <= floor + 1 && !self.memory.get().second_phase {
            self.begin_second_phase(game, boss);
        }
    }

    /// A stagger in a grab takes the place of the rest of it, so that nothing lets the victim go.
    fn stagger(&self, game: &Game, boss: u64) {
        match self.memory.get().action {
            Action::Holding(_) => self.begin(Action::Resting),
            Action::Resting if game.actors.mind(game, boss).busy <= 0.0 => {}
            _ => return,
        }
        self.remember(|memory| memory.staggers += 1);
        motion::act(game, boss, motion::FLINCH);
        game.banks.call(game, entries::COUNT_UP, &[Int(0)]);
    }

    fn begin_second_phase(&self, game: &Game, boss: u64) {
        game.banks.call(game, entries::SET_FLOOR, &[Pointer(game.get(boss, actor::STATUS)), Untyped(0), Int(0)]);
        game.banks.call(game, entries::HIDE_ROOM_PART, &[Int(ROOM_PART)]);
        let light = game.banks.call_for_pointer(game, entries::NEW_LIGHT, &[Int(0)]);
        if light != 0 {
            let red = [Pointer(light), Float(1.0), Float(0.25), Float(0.25), Float(FADE_FRAMES)];
            game.banks.call(game, entries::LIGHT_COLOUR, &red);
        }
        game.banks.call(game, entries::FADE_OUT, &[Actor(boss), Float(FADE_FRAMES)]);
        self.remember(|memory| {
            memory.second_phase = true;
            memory.light = light;
            memory.fades_in_after = Some(UNSEEN_FRAMES);
        });
    }

    pub(super) fn fade_back_in(&self, game: &Game, boss: u64) {
        let Some(frames) = self.memory.get().fades_in_after.map(|frames| frames - game.step()) else { return };
        self.remember(|memory| memory.fades_in_after = (frames > 0.0).then_some(frames));
        if frames <= 0.0 {
            game.banks.call(game, entries::FADE_IN, &[Actor(boss), Float(FADE_FRAMES)]);
        }
    }

    /// The script puts the room back, from a boss that is already dead.
    pub(crate) fn on_death(&self, game: &Game, boss: u64) {
        let memory = self.memory.get();
        if matches!(memory.action, Action::Holding(_)) {
            game.trap(Trap::KillDuringHold, format_args!("{boss:#x} was killed while it held a player"));
        }
        self.remember(|memory| memory.died = true);
        threads::run_as(game, game.get(boss, actor::SCRIPT), || {
            self.end_bolt(game);
            self.chatter.end_movers(game);
            if memory.started {
                game.banks.call(game, entries::KILL_EFFECTS, &[Actor(boss)]);
            }
            if memory.light != 0 {
                game.banks.call(game, entries::LIGHT_FADE_OUT, &[Pointer(memory.light), Float(FADE_FRAMES)]);
            }
            if memory.second_phase {
                game.banks.call(game, entries::SHOW_ROOM_PART, &[Int(ROOM_PART)]);
            }
        });
    }
}
