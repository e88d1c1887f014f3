//! The scene before the Warden: the founder's game starts and ends it, and the others follow.

use arena_game::{Place, Profile, SCENE_LENGTH, World};
use coop_client::{Orders, SceneId, Vault};

pub(crate) fn id() -> SceneId {
    SceneId::new(*b"warden")
}

pub(crate) fn obey(orders: &Orders, world: &mut World, vault: &mut Vault<Profile>) {
    let stage = &world.stage;
    let in_sanctum = stage.destination.place == Place::Sanctum && world.loading().is_none();
    let skip = orders.scene.is_some_and(|scene| scene.skip);
    if !(orders.founder && orders.leads) {
        // A guest who is left leading must not pass the scene off as their own.
        let plays = orders.scene.is_some_and(|scene| scene.here && scene.id == id()) && !orders.leads;
        world.scene = (plays && in_sanctum && !skip).then(|| world.scene.unwrap_or(0.0));
    } else if let Some(played) = world.scene {
        world.scene = (played < SCENE_LENGTH && !skip).then_some(played);
    } else if in_sanctum
        && !orders.hold
        && !world.story.warden_met
        && stage.enemies.iter().any(|enemy| enemy.kind.is_boss())
    {
        vault.edit().journal.meet_warden();
        world.scene = Some(0.0);
    }
}
