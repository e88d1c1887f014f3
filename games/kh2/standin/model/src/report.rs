//! What a test sees of the game.

use crate::layout::global::{GAME_OVER, IN_FIELD, OPEN_MENU, PLAYER};
use crate::layout::{actor, block, character, record, save, status};
use crate::{Body, Game, Status};

impl Game {
    /// Calls no function that a plugin could hook, and changes nothing.
    pub fn status(&self) -> Status {
        let actors = self.actors();
        let player = self.global(PLAYER);
        let bodies = |wanted: &dyn Fn(u64) -> bool| -> Vec<Body> {
            actors.iter().filter(|&&actor| wanted(actor)).map(|&actor| self.describe(actor)).collect()
        };
        Status {
            location: self.now(),
            settled: self.global(IN_FIELD) != 0 && !self.request_pending(),
            menu: self.global(OPEN_MENU),
            game_over: self.global(GAME_OVER) != 0,
            player: bodies(&|actor| actor == player).pop(),
            others: bodies(&|actor| actor != player && self.kind(actor).is_party()),
            enemies: bodies(&|actor| self.is_living_enemy(actor)),
            experience: self.get(self.address(block::SAVE), save::EXPERIENCE),
            saved_hp: self.get(self.saved_character(0), character::HP),
            title: self.is_at_title(),
            flags: self.story_flags(),
            chests: self.chests_taken(),
            closed_chests: self.scene.borrow().closed_chests.clone(),
            items: self.items(),
            in_cutscene: self.cutscene.get().is_some(),
            ..self.tally.borrow().clone()
        }
    }

    fn describe(&self, actor: u64) -> Body {
        let object = self.mind(actor).object;
        let record = self.get(actor, actor::RECORD);
        let stats = self.get(actor, actor::STATUS);
        Body {
            address: actor,
            object: object.id,
            serial: if record == 0 { 0 } else { self.get(record, record::SERIAL) },
            position: self.position(actor).into(),
            yaw: self.get(actor, actor::YAW),
            motion: self.get(actor, actor::MOTION_ID),
            motion_time: self.get(actor, actor::MOTION_TIME),
            hp: self.get(stats, status::VALUE),
            max_hp: self.get(stats, status::MAX),
            team: self.get(actor, actor::TEAM),
            target: if object.kind.is_enemy() { self.follow(actor, actor::TARGET) } else { 0 },
            private_status: self.pool_index(stats).is_none(),
        }
    }
}
