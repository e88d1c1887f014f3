//! What a test sees of the game.

use crate::layout::global::{GAME_OVER, IN_FIELD, OPEN_MENU, PLAYER};
use crate::layout::{actor, block, character, record, save, status};
use crate::objects::{Kind, WARDEN};
use crate::{Body, BossStatus, Game, Status, boss, grabs, movement, party, stats, story, survival};

pub(crate) fn status_of(game: &Game) -> Status {
    let player = game.global(PLAYER);
    let bodies = |wanted: &dyn Fn(u64) -> bool| -> Vec<Body> {
        game.actors.list(game).filter(|&actor| wanted(actor)).map(|actor| describe(game, actor)).collect()
    };
    Status {
        location: game.loader.now(game),
        settled: game.global(IN_FIELD) != 0 && !game.loader.request_pending(game),
        menu: game.global(OPEN_MENU),
        game_over: game.global(GAME_OVER) != 0,
        player: bodies(&|actor| actor == player).pop(),
        others: bodies(&|actor| {
            actor != player && game.actors.kind(game, actor).is_party() && !game.actors.mind(game, actor).departed
        }),
        enemies: bodies(&|actor| game.actors.is_living_enemy(game, actor)),
        experience: game.get(game.address(block::SAVE), save::EXPERIENCE),
        saved_hp: game.get(stats::saved_character(game, 0), character::HP),
        title: game.loader.is_at_title(),
        flags: story::story_flags(game),
        chests: game.chests.chests_taken(game),
        closed_chests: game.chests.closed_chests(),
        items: game.chests.bag(game),
        in_cutscene: game.cutscenes.in_cutscene(),
        form: game.forms.current(game),
        summon_out: game.summons.is_out(game),
        limit_running: game.limits.is_running(game),
        gauges: game.hud.shown_gauges(),
        scene_soras: game.scene.sora_positions(),
        effect_pool: game.effects.pool_size(),
        battle_level: game.saves.battle_level(game),
        party_row: party::party_row(game),
        mission: game.missions.describe(game),
        barrier: game.arena.has_barrier(),
        bonuses: game.missions.bonuses(game),
        gifts: game.items.gifts(game),
        boss: describe_boss(game),
        props: bodies(&|actor| game.actors.kind(game, actor) == Kind::Prop),
        room_parts_hidden: game.arena.hidden_parts(),
        vacuums: game.vacuums.count(),
        lights: game.arena.light_count(),
        script_effects: game.script_effects.positions(game),
        script_attacks: game.attacks.scripted_positions(),
        captured: game.players.local() != 0 && grabs::is_captured(game, game.players.local()),
        offer: game.reactions.on_offer(),
        script_calls: game.banks.runs_by_name(),
        calls: game.calls.hash(),
        ..game.tally.counts()
    }
}

fn describe_boss(game: &Game) -> Option<BossStatus> {
    let boss = game.actors.list(game).find(|&actor| game.actors.mind(game, actor).object.id == WARDEN)?;
    Some(BossStatus {
        body: describe(game, boss),
        floor: game.get(game.get(boss, actor::STATUS), status::FLOOR),
        part_hp: boss::part_hp(game, boss),
        phase: game.boss.phase(),
        revenge: game.get(boss, actor::REVENGE),
        struggle: game.boss.struggle().into(),
        staggers: game.boss.staggers(),
        faded: game.get(boss, actor::FADE) < 0.5,
        hidden_parts: game.actors.mind(game, boss).hidden_parts,
        states: survival::states(game, boss),
    })
}

fn describe(game: &Game, actor: u64) -> Body {
    let mind = game.actors.mind(game, actor);
    let object = mind.object;
    let weapon = game.weapons.held_weapon(game, actor, 0).map(|weapon| game.actors.mind(game, weapon));
    let record = game.get(actor, actor::RECORD);
    let stats = game.get(actor, actor::STATUS);
    let character = game.follow(stats, status::CHARACTER);
    Body {
        address: actor,
        object: object.id,
        serial: if record == 0 { 0 } else { game.get(record, record::SERIAL) },
        position: game.actors.position(game, actor).into(),
        yaw: movement::yaw(game, actor),
        motion: game.get(actor, actor::MOTION_ID),
        motion_time: game.get(actor, actor::MOTION_TIME),
        hp: game.get(stats, status::VALUE),
        max_hp: game.get(stats, status::MAX),
        team: game.get(actor, actor::TEAM),
        target: if object.kind.is_enemy() { game.follow(actor, actor::TARGET) } else { 0 },
        private_status: stats::pool_index(game, stats).is_none(),
        hidden: mind.hidden,
        weapon: weapon.map_or(0, |weapon| weapon.object.item),
        weapon_hidden: weapon.is_some_and(|weapon| weapon.hidden),
        swings: mind.swings,
        casts: game.spells.released_by(actor),
        mp: game.get(stats, status::MP),
        level: if character == 0 { 0 } else { game.get(character, character::LEVEL) },
        held: object.kind.is_party() && game.get(actor, actor::HELD_BY) != 0,
        effects: game.effects.effects_on(actor),
    }
}
