//! Drive Forms. Each change of form replaces the player's actor.

use std::cell::Cell;

use crate::files::{DRIVE_GROUP, KEYBLADE_GROUP};
use crate::layout::{actor, block, save, status};
use crate::memory::at;
use crate::objects::FORMS;
use crate::party::{BEFORE_FORMS, BOTH_SEATS, FIRST_SEAT, SECOND_SEAT};
use crate::preload::ANY;
use crate::{Game, Trap, functions, motion, objects, party};

pub(crate) const VALOR: u8 = 1;
const WISDOM: u8 = 2;
const LIMIT_FORM: u8 = 3;
/// Valor, Master and Final.
const TWO_HANDED: [u8; 3] = [VALOR, 4, 5];

/// From the form byte to the new actor.
const CHANGE_FRAMES: f32 = 40.0;
/// How long a form or a summon lasts; a stand-in value.
pub(crate) const GAUGE_FRAMES: f32 = 1800.0;
const KIND_FORM: u64 = 4;

#[derive(Default)]
pub(crate) struct Forms {
    /// Frames until the body of the form that the save names replaces the player's.
    change_in: Cell<Option<f32>>,
}

impl Forms {
    pub(crate) fn current(&self, game: &Game) -> u8 {
        game.get(game.address(block::SAVE), save::CURRENT_FORM)
    }

    pub(crate) fn is_changing(&self) -> bool {
        self.change_in.get().is_some()
    }

    pub(crate) fn form_object(&self, game: &Game, form: u32) -> u32 {
        self.check_form(game, form);
        party::member_object(game, if form == 0 { 0 } else { BEFORE_FORMS + form as u8 })
    }

    fn check_form(&self, game: &Game, form: u32) {
        if form as usize > FORMS.len() {
            game.trap(Trap::UnknownForm, format_args!("there is no form {form}"));
        }
    }

    /// A form's record in the working save; null for no form.
    pub(crate) fn form_record(&self, game: &Game, form: u32) -> u64 {
        self.check_form(game, form);
        match form {
            0 => 0,
            _ => game.address(block::SAVE) + save::FORMS + u64::from(form - 1) * save::FORM_SIZE,
        }
    }

    pub(crate) fn second_keyblade(&self, game: &Game, form: u8) -> Option<u16> {
        TWO_HANDED.contains(&form).then(|| game.get(self.form_record(game, form.into()), at(0)))
    }

    /// The seats whose members the present form has taken.
    pub(crate) fn seats_taken(&self, game: &Game) -> &'static [usize] {
        match self.current(game) {
            0 | LIMIT_FORM => &[],
            VALOR => &[SECOND_SEAT],
            WISDOM => &[FIRST_SEAT],
            _ => BOTH_SEATS,
        }
    }

    pub(crate) fn queue_form(&self, game: &Game, id: u32) {
        game.call(functions::OBJECT_REQUEST, &[id.into(), DRIVE_GROUP as u64, KIND_FORM, ANY]);
    }

    /// Form 0 is a Revert. From one form there is no way straight to another.
    pub(crate) fn form_change(&self, game: &Game, player: u64, form: u32) {
        game.actors.object_of(game, player, "form_change");
        let id = self.form_object(game, form);
        let reverting = form == 0;
        if self.is_changing() || reverting == (self.current(game) == 0) {
            return;
        }
        motion::act(game, player, motion::DRIVE);
        game.set(game.address(block::SAVE), save::CURRENT_FORM, form as u8);
        self.change_in.set(Some(CHANGE_FRAMES));
        if reverting {
            // The Keyblade may have been changed since the plain body last held one.
            game.files.load(game, || game.weapons.queue_weapons(game, objects::find(game, id).0, KEYBLADE_GROUP));
            return;
        }
        self.spend_drive_bar(game, player);
        party::send_away(game, self.seats_taken(game));
        game.files.clear_drive_area(game);
        game.files.load(game, || self.queue_form(game, id));
    }

    pub(crate) fn spend_drive_bar(&self, game: &Game, player: u64) {
        let record = game.get(player, actor::STATUS);
        game.change(record, status::DRIVE, |[fill, bars, most]| [fill, bars.saturating_sub(1), most]);
    }

    pub(crate) fn task(&self, game: &Game) {
        let Some(frames) = self.change_in.get() else { return };
        let frames = frames - game.step();
        self.change_in.set(Some(frames));
        if frames > 0.0
            || game.files.is_reading()
            || game.loader.request_pending(game)
            || game.actors.is_dead(game, game.players.local())
        {
            return;
        }
        self.change_in.set(None);
        let player = game.players.replace_body(game, self.form_object(game, self.current(game).into()));
        if self.current(game) == 0 {
            game.call(functions::MEMBERS_BRING_BACK, &[]);
        } else {
            motion::act(game, player, motion::ARRIVE);
        }
    }

    /// Part of `player_tick`.
    pub(crate) fn run_form_gauge(&self, game: &Game, player: u64) {
        if game.get(player, actor::FORM) == 0 || self.is_changing() {
            return;
        }
        let record = game.get(player, actor::STATUS);
        if game.get(record, status::FORM_RECORD) == 0 {
            game.trap(Trap::FormLinkLost, format_args!("the record of {player:#x} was refreshed as in no form"));
        }
        if game.change(record, status::FORM_GAUGE, |frames| (frames - game.step()).max(0.0)) == 0.0 {
            game.call(functions::FORM_CHANGE, &[player, 0]);
        }
    }

    /// A change that is under way needs no finishing: the next load builds the body that the save names.
    pub(crate) fn cancel_change(&self) {
        self.change_in.set(None);
    }

    pub(crate) fn drop_form(&self, game: &Game) {
        game.set(game.address(block::SAVE), save::CURRENT_FORM, 0);
    }
}
