//! The world as `/state` and reports show it.

use arena_game::{Driver, Terrain};
use coop_client::{ActorId, Health, Inspection, SeenEnemy, SeenPlayer};

use crate::{Arena, convert};

pub(crate) fn inspection(arena: &Arena) -> Inspection {
    let world = arena.world();
    let profile = arena.profile();
    let mut seen = Inspection::default();
    seen.players.extend(world.heroes.iter().filter_map(|hero| {
        Some(SeenPlayer::new(convert::seat(hero.id)?, Health { now: hero.hp, max: hero.max_hp }, hero.position))
    }));
    seen.profile.extend([
        ("xp", profile.xp),
        ("shards", profile.shards),
        ("level", profile.level().into()),
        ("coins", profile.coins),
        ("items", profile.bag.values().map(|&count| u64::from(count)).sum()),
    ]);
    seen.editor = arena.town().editing().editor();
    if world.loading().is_some() {
        return seen;
    }
    let stage = &world.stage;
    for enemy in &stage.enemies {
        let hp = Health { now: enemy.hp, max: enemy.max_hp };
        let shown = seen.enemies.push_mut(SeenEnemy::new(ActorId(enemy.id.0), enemy.kind.name(), hp, enemy.position));
        shown.boss = enemy.kind.is_boss();
    }
    seen.zone = Some(stage.destination.place.name().into());
    seen.runs_enemies = stage.driver == Driver::Here;
    seen.layout = match &stage.terrain {
        Terrain::Town(town) => Some(town.digest()),
        Terrain::Cavern(cavern) => Some(cavern.digest()),
        _ => None,
    };
    seen
}
