//! A summon, which takes both companions' places and only stands by.

use std::cell::Cell;

use crate::files::DRIVE_GROUP;
use crate::forms::GAUGE_FRAMES;
use crate::layout::global::{SUMMON_ACTOR, SUMMON_STATE};
use crate::layout::{actor, status};
use crate::objects::CHICKEN_LITTLE;
use crate::party::BOTH_SEATS;
use crate::preload::ANY;
use crate::{Game, Trap, functions, motion, party, spawn};

const ENTERING: u32 = 1;
const OUT: u32 = 2;
/// A stand-in value.
const ENTRY_FRAMES: f32 = 40.0;

#[derive(Default)]
pub(crate) struct Summons {
    /// Unlike the published state, this lasts through a load.
    summoned: Cell<bool>,
    entry_left: Cell<f32>,
}

impl Summons {
    pub(crate) fn is_summoned(&self) -> bool {
        self.summoned.get()
    }

    pub(crate) fn is_entering(&self, game: &Game) -> bool {
        game.global(SUMMON_STATE) == ENTERING
    }

    pub(crate) fn is_out(&self, game: &Game) -> bool {
        game.global(SUMMON_STATE) == OUT
    }

    pub(crate) fn start(&self, game: &Game, player: u64) {
        motion::act(game, player, motion::SUMMON);
        self.summoned.set(true);
        self.entry_left.set(ENTRY_FRAMES);
        game.set_global(SUMMON_STATE, ENTERING);
        game.tally.count(|tally| tally.summons += 1);
        game.forms.spend_drive_bar(game, player);
        party::send_away(game, BOTH_SEATS);
        game.files.clear_drive_area(game);
        game.files.load(game, || self.queue_summon(game));
    }

    pub(crate) fn queue_summon(&self, game: &Game) {
        if self.is_summoned() {
            game.call(functions::OBJECT_REQUEST, &[CHICKEN_LITTLE.into(), DRIVE_GROUP as u64, 0, ANY]);
        }
    }

    pub(crate) fn task(&self, game: &Game) {
        if self.is_entering(game) {
            self.entry_left.update(|frames| frames - game.step());
            if self.entry_left.get() <= 0.0 && !game.files.is_reading() {
                self.bring_summon(game);
            }
        }
    }

    /// At the end of its entry, and again in each new room.
    pub(crate) fn bring_summon(&self, game: &Game) {
        if !self.is_summoned() {
            return;
        }
        let player = game.players.local();
        if let Some(summon) = spawn::build_actor(game, CHICKEN_LITTLE, game.actors.position(game, player), 0.0) {
            game.set_global(SUMMON_ACTOR, summon);
            game.set_global(SUMMON_STATE, OUT);
            game.set(game.get(player, actor::STATUS), status::FORM_GAUGE, GAUGE_FRAMES);
        }
    }

    /// Part of `player_tick`.
    pub(crate) fn run_summon_gauge(&self, game: &Game, player: u64) {
        if !self.is_out(game) {
            return;
        }
        if game.actors.is_clone(game, player) {
            game.trap(Trap::CloneDismissedSummon, format_args!("the clone {player:#x} ran the summon's expiry test"));
        }
        let record = game.get(player, actor::STATUS);
        if game.change(record, status::FORM_GAUGE, |frames| (frames - game.step()).max(0.0)) == 0.0 {
            self.dismiss(game);
        }
    }

    pub(crate) fn dismiss(&self, game: &Game) {
        if !self.is_out(game) {
            return;
        }
        let summon = game.global(SUMMON_ACTOR);
        party::leave_friend_slot(game, summon);
        game.actors.mark_torn_down(game, summon);
        self.clear_state(game);
        self.drop_summon();
        game.call(functions::MEMBERS_BRING_BACK, &[]);
    }

    pub(crate) fn clear_state(&self, game: &Game) {
        game.set_global(SUMMON_STATE, 0);
        game.set_global(SUMMON_ACTOR, 0);
    }

    pub(crate) fn drop_summon(&self) {
        self.summoned.set(false);
    }
}
