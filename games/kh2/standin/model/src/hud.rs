//! The list of actors that the HUD shows, and the two friend gauges.
//!
//! A gauge reads only an actor's status, face file and life flags, so a plugin can lend it a made-up one. It takes a
//! new face only when it is bound, and a new HP only then or when the real companion's changes.

use std::cell::Cell;

use crate::layout::global::{FRIEND_ACTORS, HUD_ACTORS};
use crate::layout::{actor, scratch, status};
use crate::memory::{Field, at};
use crate::{Game, Gauge, Trap, functions};

const SIZE: u64 = 0x1710;
const PREVIOUS_HP: Field<i32> = at(0x2C);
const HP: Field<i32> = at(0x30);
const INDEX: Field<u32> = at(0x38);
const ACTOR: Field<u64> = at(0x40);
/// Three floats in the face sprite, which is at +0x50. The second and third are its scale.
const FACE_SHAPE: Field<f32> = at(0x50 + 0x198);
const FACE_FILE: Field<u64> = actor::FILES.nth(1);

#[derive(Clone, Copy, Default)]
struct Slot {
    /// The game's own list has changed since the gauge last looked.
    list_changed: bool,
    /// The real companion's HP when the gauge last looked.
    seen_hp: i32,
    /// The face file of the last bind, and its stamp.
    bound_face: Option<(u64, u32)>,
    /// The object whose face the sprite has.
    face: u32,
    shown: Option<Gauge>,
}

#[derive(Default)]
pub(crate) struct Hud {
    slots: [Cell<Slot>; 2],
}

impl Hud {
    fn gauge_at(&self, game: &Game, index: u64) -> u64 {
        game.address(scratch::GAUGES) + index * SIZE
    }

    fn slot_of(&self, game: &Game, gauge: u64) -> &Cell<Slot> {
        match (0..2).position(|index| self.gauge_at(game, index) == gauge) {
            Some(index) => &self.slots[index],
            None => game.trap(Trap::StalePointer, format_args!("{gauge:#x} is no friend gauge")),
        }
    }

    pub(crate) fn hud_entry(&self, game: &Game, index: i32) -> u64 {
        if !(0..3).contains(&index) {
            game.trap(Trap::Fault, format_args!("the HUD has no entry {index}"));
        }
        game.global(HUD_ACTORS.nth(index as u64))
    }

    fn ask_for_actor(&self, game: &Game, from: u32, gauge: u64) -> u64 {
        if game.has_flaw(crate::Flaw::GaugesReadTheList) {
            return self.hud_entry(game, game.get(gauge, INDEX) as i32 + 1);
        }
        game.call_from(from, functions::HUD_ENTRY, &[u64::from(game.get(gauge, INDEX)) + 1])
    }

    /// A room that opens with a cutscene has no entries until that is over.
    fn fill_list(&self, game: &Game) {
        let mut actors = [game.players.local(), game.global(FRIEND_ACTORS), game.global(FRIEND_ACTORS.nth(1))];
        if game.cutscenes.opening_is_due(game) {
            actors = [0; 3];
        }
        for (index, actor) in (0..).zip(actors) {
            if game.global(HUD_ACTORS.nth(index)) != actor {
                game.set_global(HUD_ACTORS.nth(index), actor);
                for slot in &self.slots {
                    slot.update(|slot| Slot { list_changed: true, ..slot });
                }
            }
        }
    }

    pub(crate) fn hud_build(&self, game: &Game) {
        self.fill_list(game);
        for index in 0..2 {
            let gauge = self.gauge_at(game, index);
            game.write(gauge, &[0; SIZE as usize]);
            game.set(gauge, INDEX, index as u32);
            for axis in 0..3 {
                game.set(gauge, FACE_SHAPE.nth(axis), 1.0);
            }
            game.set(gauge, ACTOR, self.ask_for_actor(game, functions::FROM_HUD_BUILD, gauge));
            self.slot_of(game, gauge).set(Slot { list_changed: true, ..Slot::default() });
        }
    }

    pub(crate) fn tear_down(&self, game: &Game) {
        for index in 0..3 {
            game.set_global(HUD_ACTORS.nth(index), 0);
        }
        for slot in &self.slots {
            slot.take();
        }
    }

    pub(crate) fn task(&self, game: &Game) {
        self.fill_list(game);
        for index in 0..2 {
            // The player's gauge looks at the friends too, and needs them to be whole actors.
            let friend = game.call_from(functions::FROM_PLAYER_GAUGE, functions::HUD_ENTRY, &[index + 1]);
            if friend != 0 && !game.actors.exists(game, friend) {
                game.trap(Trap::MadeUpActorOutsideGauges, format_args!("the player's gauge was given {friend:#x}"));
            }
            game.call(functions::GAUGE_UPDATE, &[self.gauge_at(game, index)]);
        }
    }

    pub(crate) fn gauge_bind(&self, game: &Game, gauge: u64) {
        let slot = self.slot_of(game, gauge);
        let actor = self.ask_for_actor(game, functions::FROM_GAUGE_BIND, gauge);
        game.set(gauge, ACTOR, actor);
        slot.update(|slot| Slot { bound_face: None, ..slot });
        if actor == 0 {
            return;
        }
        if game.global(HUD_ACTORS) == 0 {
            game.trap(Trap::GaugeWithoutPlayer, format_args!("a friend gauge has an actor, and the player's has none"));
        }
        let file = game.get(actor, FACE_FILE);
        let Some(stamp) = game.files.stamp_at(game, file) else {
            game.trap(Trap::FaceFileGone, format_args!("there is no face at {file:#x}"));
        };
        slot.update(|slot| Slot { bound_face: Some((file, stamp)), ..slot });
        let hp = game.get(game.get(actor, actor::STATUS), status::VALUE);
        game.set(gauge, PREVIOUS_HP, hp);
        game.set(gauge, HP, hp);
    }

    /// Gives the sprite the face of the last bind.
    pub(crate) fn gauge_lay_out(&self, game: &Game, gauge: u64) {
        self.slot_of(game, gauge).update(|slot| Slot { face: slot.bound_face.map_or(0, |(_, stamp)| stamp), ..slot });
    }

    pub(crate) fn gauge_update(&self, game: &Game, gauge: u64) {
        let slot = self.slot_of(game, gauge);
        if slot.get().list_changed {
            slot.update(|slot| Slot { list_changed: false, ..slot });
            game.set(gauge, ACTOR, self.ask_for_actor(game, functions::FROM_GAUGE_CHANGE, gauge));
            game.call(functions::GAUGE_BIND, &[gauge]);
            game.call(functions::GAUGE_LAY_OUT, &[gauge]);
        }
        let listed = self.ask_for_actor(game, functions::FROM_GAUGE_UPDATE, gauge);
        let actor = game.get(gauge, ACTOR);
        let shown = (listed != 0 && actor != 0).then(|| self.draw(game, gauge, actor));
        slot.update(|slot| Slot { shown, ..slot });
    }

    fn draw(&self, game: &Game, gauge: u64, actor: u64) -> Gauge {
        let slot = self.slot_of(game, gauge);
        if let Some((file, stamp)) = slot.get().bound_face
            && game.files.stamp_at(game, file) != Some(stamp)
        {
            game.trap(Trap::FaceFileGone, format_args!("the face at {file:#x} was freed or moved"));
        }
        let record = game.get(actor, actor::STATUS);
        if game.get(record, status::MP_MAX) < 1 {
            game.trap(Trap::Fault, format_args!("a gauge's actor has no maximum MP"));
        }
        let companion = self.hud_entry(game, game.get(gauge, INDEX) as i32 + 1);
        if companion != 0 {
            let seen_hp = game.get(game.get(companion, actor::STATUS), status::VALUE);
            if seen_hp != slot.get().seen_hp {
                slot.update(|slot| Slot { seen_hp, ..slot });
                game.set(gauge, PREVIOUS_HP, game.get(gauge, HP));
                game.set(gauge, HP, game.get(record, status::VALUE));
            }
        }
        Gauge {
            face: slot.get().face,
            hp: game.get(gauge, HP),
            max_hp: game.get(record, status::MAX),
            mp: game.get(record, status::MP),
            face_scale: game.get(gauge, FACE_SHAPE.nth(1)),
            knocked_out: game.actors.is_dead(game, actor),
        }
    }

    pub(crate) fn shown_gauges(&self) -> [Option<Gauge>; 2] {
        self.slots.each_ref().map(|slot| slot.get().shown)
    }
}
