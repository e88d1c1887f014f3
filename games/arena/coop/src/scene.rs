//! The scene before the Warden: the founder's game starts and ends it, and the others follow.

use arena_game::{Place, SCENE_LENGTH};
use coop_client::{Orders, SceneId};

use crate::Arena;

pub(crate) fn id() -> SceneId {
    SceneId::new(*b"warden")
}

impl Arena {
    pub(crate) fn follow_scene(&mut self, orders: &Orders) {
        let stage = &self.world.stage;
        let in_sanctum = stage.destination.place == Place::Sanctum && self.world.loading().is_none();
        let skip = orders.scene.is_some_and(|scene| scene.skip);
        if !(orders.founder && orders.leads) {
            // A guest who is left leading must not pass the scene off as their own.
            let plays = orders.scene.is_some_and(|scene| scene.here && scene.id == id()) && !orders.leads;
            self.world.scene = (plays && in_sanctum && !skip).then(|| self.world.scene.unwrap_or(0.0));
        } else if let Some(played) = self.world.scene {
            self.world.scene = (played < SCENE_LENGTH && !skip).then_some(played);
        } else if in_sanctum
            && !orders.hold
            && !self.world.story.warden_met
            && stage.enemies.iter().any(|enemy| enemy.kind.is_boss())
        {
            self.vault.edit().journal.meet_warden();
            self.world.scene = Some(0.0);
        }
    }
}
