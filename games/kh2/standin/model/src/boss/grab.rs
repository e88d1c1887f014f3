//! The boss's grab, which lasts until the thread that it hooks on its victim has run its course.

use super::{Action, Boss, strike, the_player};
use crate::attack_rows::Row;
use crate::input::CIRCLE_BIT;
use crate::layout::actor;
use crate::memory::at;
use crate::mission::Plot;
use crate::objects::RIKU;
use crate::script::Value::{Actor, Float, Int, Text, Vector};
use crate::script::{entries, threads};
use crate::{Game, Trap, grabs, motion, movement};

/// In frames of the hooked thread.
const SQUEEZE_AT: f32 = 30.0;
const RELEASE_AT: f32 = 120.0;
const PRESSES_TO_ESCAPE: u32 = 3;
const PROTECTING_FLAG: i32 = 8;
/// Nothing in the script clears a flag that it has left behind, so a wait this long has no end.
const LONGEST_WAIT_FRAMES: f32 = 600.0;

#[derive(Clone, Copy, PartialEq)]
pub(super) struct Hold {
    victim: u64,
    /// Frames for which the hooked thread has run.
    hooked_time: f32,
    squeezed: bool,
    presses: u32,
}

impl Boss {
    pub(super) fn grab(&self, game: &Game, boss: u64, victim: u64) {
        if game.missions.plot() == Some(Plot::FinalBoss) {
            check_final_grab(game, victim);
        }
        self.begin(Action::Holding(Hold { victim, hooked_time: 0.0, squeezed: false, presses: 0 }));
        let hand = movement::hand_of(game, boss);
        game.banks.call(game, entries::CAPTURE, &[Actor(boss), Actor(victim), Int(motion::CAPTURED), Float(0.0)]);
        game.banks.call(game, entries::HOOK, &[Actor(victim), Int(0), Int(0)]);
        game.banks.call(game, entries::PLACE, &[Actor(victim), Vector(hand)]);
        game.banks.call(game, entries::ATTACH, &[Actor(victim), Actor(boss), Int(0), Int(0), Int(0), Int(0)]);
        game.banks.call(game, entries::CAMERA_SHOT, &[Actor(boss), Text(*b"re_grab\0"), Actor(victim)]);
    }

    pub(crate) fn run_hook(&self, game: &Game) {
        let Action::Holding(Hold { victim, .. }) = self.memory.get().action else { return };
        let pressed = game.banks.call(game, entries::BUTTON_PRESSED, &[Int(CIRCLE_BIT)]);
        let stick = game.get(game.banks.call_for_pointer(game, entries::STICK, &[Actor(victim)]), at(0));
        self.remember(|memory| {
            memory.struggle = stick;
            if let Action::Holding(hold) = &mut memory.action {
                hold.hooked_time += game.step();
                hold.presses += pressed;
            }
        });
    }

    pub(super) fn hold(&self, game: &Game, boss: u64, hold: Hold) {
        let victim = hold.victim;
        if !game.actors.is_live(game, victim) {
            return self.begin(Action::Resting);
        }
        let escaped = game.get(victim, actor::HELD_BY) != threads::hook_thread(boss)
            || game.actors.is_dead(game, victim)
            || game.actors.mind(game, victim).departed;
        if escaped || hold.presses >= PRESSES_TO_ESCAPE || hold.hooked_time >= RELEASE_AT {
            self.release(game, hold);
        } else if hold.hooked_time >= SQUEEZE_AT && !hold.squeezed {
            self.remember(|memory| memory.action = Action::Holding(Hold { squeezed: true, ..hold }));
            strike(game, boss, Row::Squeeze, victim);
            game.banks.call(game, entries::SET_FLAG, &[Actor(victim), Int(PROTECTING_FLAG)]);
        }
    }

    /// The flag is cleared on whoever is the player by now, as the game's scripts are published to do.
    fn release(&self, game: &Game, Hold { victim, squeezed, .. }: Hold) {
        self.begin(Action::Resting);
        game.banks.call(game, entries::DETACH, &[Actor(victim)]);
        if !game.actors.is_dead(game, victim) {
            game.banks.call(game, entries::IDLE, &[Actor(victim)]);
        }
        if grabs::is_captured(game, victim) {
            game.banks.call(game, entries::START_MOTION, &[Actor(victim), Int(motion::IDLE), Float(0.0)]);
        }
        game.banks.call(game, entries::UNHOOK, &[Actor(victim)]);
        game.banks.call(game, entries::CAMERA_CANCEL, &[Int(0)]);
        game.banks.call(game, entries::CAMERA_RESET, &[]);
        if !squeezed {
            return;
        }
        let player = the_player(game).unwrap_or(victim);
        game.banks.call(game, entries::CLEAR_FLAG, &[Actor(player), Int(PROTECTING_FLAG)]);
        if player != victim {
            self.remember(|memory| memory.flagged = Some((victim, 0.0)));
        }
    }

    /// The boss makes no move while its last victim still has the flag.
    pub(super) fn awaits_flag(&self, game: &Game) -> bool {
        let still_flagged = |&(victim, _): &(u64, f32)| {
            game.actors.is_live(game, victim) && game.has(victim, actor::FLAGS, actor::UNHITTABLE)
        };
        let flagged = self.memory.get().flagged.filter(still_flagged);
        self.remember(|memory| memory.flagged = flagged.map(|(victim, frames)| (victim, frames + game.step())));
        if let Some((victim, frames)) = flagged
            && frames > LONGEST_WAIT_FRAMES
        {
            game.trap(Trap::BossIdlesForEver, format_args!("flag 8 was set on {victim:#x}, and cleared on another"));
        }
        flagged.is_some()
    }
}

fn check_final_grab(game: &Game, victim: u64) {
    if game.actors.is_clone(game, victim) {
        game.trap(Trap::FinalGrabOnClone, format_args!("the last boss grabbed the clone {victim:#x}"));
    }
    if game.actors.list(game).all(|actor| game.actors.mind(game, actor).object.id != RIKU) {
        game.trap(Trap::FinalGrabWithoutRiku, format_args!("the last boss grabbed a player who has no Riku"));
    }
}
