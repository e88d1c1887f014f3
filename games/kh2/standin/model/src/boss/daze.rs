//! The boss's daze, and its reaction commands.

use super::{Action, Boss, strike, the_player};
use crate::attack_rows::Row;
use crate::chapter::{BOLT_REACTION, DAZE_REACTION};
use crate::script::Value::{Actor, Int};
use crate::script::entries;
use crate::{Game, Trap, motion};

const DAZE_FRAMES: f32 = 180.0;
/// From the press to its blow.
const COUNTER_FRAMES: f32 = 30.0;

impl Boss {
    /// The dazes take turns at the two ways of making an offer.
    fn offers_once(&self) -> bool {
        self.memory.get().dazes.is_multiple_of(2)
    }

    pub(super) fn daze(&self, game: &Game, boss: u64) {
        self.begin(Action::Dazed);
        self.remember(|memory| memory.dazes += 1);
        motion::act(game, boss, motion::DAZED);
        if self.offers_once() {
            offer_once(game, boss, DAZE_REACTION);
        }
    }

    pub(super) fn stay_dazed(&self, game: &Game, boss: u64) {
        if self.memory.get().time >= DAZE_FRAMES {
            self.recover(game, boss);
        } else if !self.offers_once() {
            let offer = [Int(DAZE_REACTION.into()), Int(0), Int(0), Int(0), Actor(boss)];
            game.banks.call(game, entries::OFFER_THIS_FRAME, &offer);
        }
    }

    fn recover(&self, game: &Game, boss: u64) {
        self.begin(Action::Resting);
        if self.offers_once() {
            offer_once(game, boss, 0);
        }
    }

    /// A second press by the same user starts the command again.
    pub(crate) fn on_reaction(&self, game: &Game, user: u64, command: u16) {
        if command == BOLT_REACTION {
            return self.end_bolt(game);
        }
        match self.memory.get().action {
            Action::Countered { user: first, .. } if first != user => {
                game.trap(Trap::ReactionUsedTwice, format_args!("{user:#x} used the command that {first:#x} is using"));
            }
            Action::Dazed | Action::Countered { .. } if command == DAZE_REACTION => {
                self.begin(Action::Countered { user, player: the_player(game).unwrap_or(user) });
            }
            _ => {}
        }
    }

    pub(super) fn await_counter(&self, game: &Game, boss: u64, player: u64) {
        if self.memory.get().time < COUNTER_FRAMES {
            return;
        }
        self.recover(game, boss);
        motion::act(game, boss, motion::FLINCH);
        if game.actors.is_live(game, player) {
            strike(game, player, Row::Counter, boss);
        }
    }
}

fn offer_once(game: &Game, boss: u64, command: u16) {
    game.banks.call(game, entries::OFFER, &[Int(0), Int(command.into()), Actor(boss), Int(1)]);
}
