//! Three players go through the stand-in's chapter: a scene with a gift, a timed mission that they fail once, and a boss.
//!
//! The simulator and the Wine tests play the same script. It judges only by what the three games show.

use glam::Vec3;
use kh2_adapter::{Capability, FightRow, Play};
use kh2_standin::chapter::*;
use kh2_standin::{Body, BossMove, BossStatus, Command, Status};

use crate::kh2_tour::Trio;

/// All that have to do with the story's scenes and fights.
pub const FIGHT_CAPABILITIES: [Capability; 10] = [
    Capability::Bosses,
    Capability::Missions,
    Capability::WholeHits,
    Capability::Strikes,
    Capability::ScriptCalls,
    Capability::Grabs,
    Capability::BossAim,
    Capability::Reactions,
    Capability::Gifts,
    Capability::SceneStarts,
];
/// In front of the boss, and nearer to it than anyone who has not moved.
pub const BEFORE_THE_BOSS: [f32; 2] = [0.0, 400.0];
pub const GAME_OVER_MENU: u8 = 8;

const TRIES: usize = 4;
const HOST: usize = 0;
/// The guest whom the boss goes for.
const HERO: usize = 1;
const BYSTANDER: usize = 2;

/// The stand-in's boss is in no table of the mod's, so its players list it in their settings.
pub(crate) fn boss_row() -> FightRow {
    let room = [LAIR[0] as u8, LAIR[1] as u8];
    FightRow { name: "The Warden".into(), room, programs: vec![LAIR[4]], play: Play::Shared, ..FightRow::default() }
}

/// The same as a line of `config.toml`.
pub fn settings() -> String {
    let FightRow { name, room, programs, .. } = boss_row();
    format!("fights = [{{ name = {name:?}, room = {room:?}, programs = {programs:?}, play = \"shared\" }}]")
}

pub fn is_in(game: &Status, location: [u16; 6]) -> bool {
    game.settled && game.location[..2] == location[..2]
}

/// Each reward of the chapter, as often as `game` has it: the magic, the consumable, the map and the two bonuses.
pub fn rewards(game: &Status) -> [usize; 5] {
    let [magic, consumable, map] =
        [GIFT_MAGIC, GIFT_CONSUMABLE, GIFT_MAP].map(|gift| game.gifts.iter().filter(|&&item| item == gift).count());
    let [trial, lair] = [TRIAL_BONUS, LAIR_BONUS].map(|bonus| game.bonuses.iter().filter(|&&id| id == bonus).count());
    [magic, consumable, map, trial, lair]
}

/// The body in the host's game that stands where `guest` does.
pub fn clone_of<'a>(host: &'a Status, guest: &Status) -> Option<&'a Body> {
    let own = Vec3::from(guest.player.as_ref()?.position);
    host.others.iter().find(|body| !body.hidden && body.private_status && own.distance(body.position.into()) < 2.0)
}

pub fn boss_is_after(host: &Status, guest: &Status) -> bool {
    host.boss.as_ref().zip(clone_of(host, guest)).is_some_and(|(boss, clone)| boss.body.target == clone.address)
}

pub fn play(trio: &mut dyn Trio) {
    order_all(trio, &Command::Boss(BossMove::Wait));
    watch_the_scene(trio);
    fail_and_retry(trio);
    win_the_trial(trio);
    let clone = draw_the_boss(trio);
    get_grabbed(trio);
    guard_a_projectile(trio);
    survive_by_second_chance(trio);
    use_the_reaction_command(trio, clone);
    land_the_finisher(trio, clone);
    let games = trio.wait("the last scene's end", &|games| {
        games.iter().all(|game| is_in(game, AFTERMATH) && game.flags.contains(&FLAGS[3]) && !game.in_cutscene)
    });
    for game in &games {
        assert_eq!(rewards(game), [1; 5]);
        assert_eq!(game.experience, games[HOST].experience);
        assert_eq!((game.game_overs, game.retries, game.mickeys), (1, 1, 0));
    }
}

fn order_all(trio: &mut dyn Trio, command: &Command) {
    for player in [HOST, HERO, BYSTANDER] {
        trio.order(player, command.clone());
    }
}

/// A stall pauses the fight or loads it again, and what was ordered just then comes to nothing.
fn insist(trio: &mut dyn Trio, player: usize, command: &Command, has_worked: &dyn Fn(&[Status]) -> bool) {
    for _ in 0..TRIES {
        trio.order(player, command.clone());
        if trio.glance(has_worked) {
            return;
        }
    }
}

fn stands_at(game: &Status, [x, z]: [f32; 2]) -> bool {
    game.player.as_ref().is_some_and(|player| (player.position[0] - x).hypot(player.position[2] - z) < 30.0)
}

fn hp(game: &Status) -> i32 {
    game.player.as_ref().map_or(0, |player| player.hp)
}

fn all_bosses(games: &[Status], holds: impl Fn(&BossStatus) -> bool) -> bool {
    games.iter().all(|game| game.boss.as_ref().is_some_and(&holds))
}

fn faces_a_wave(game: &Status) -> bool {
    let has_timer = game.mission.as_ref().is_some_and(|mission| !mission.ended && mission.timer_left > Some(1200));
    is_in(game, TRIAL) && !game.game_over && has_timer && game.barrier && game.enemies.len() == 3
}

fn watch_the_scene(trio: &mut dyn Trio) {
    trio.order(HOST, Command::Warp(GATE));
    trio.wait("the gate", &|games| {
        let sees_both =
            |game: &Status| game.others.iter().filter(|body| body.private_status && !body.hidden).count() == 2;
        games.iter().all(|game| is_in(game, GATE) && sees_both(game))
    });
    trio.order(HOST, Command::WalkTo(GATE_SCENE));
    trio.wait("the scene on every PC", &|games| games.iter().all(|game| game.cutscenes == ["gate"]));
    trio.order(HOST, Command::Idle);
    trio.wait("the trial, with the scene's gifts", &|games| {
        games.iter().all(|game| faces_a_wave(game) && rewards(game) == [1, 1, 0, 0, 0])
    });
}

fn fail_and_retry(trio: &mut dyn Trio) {
    trio.order(HOST, Command::TimerLeft(60));
    trio.wait("Game Over on every PC", &|games| games.iter().all(|game| game.game_over && game.menu == GAME_OVER_MENU));
    trio.order(HOST, Command::Retry);
    trio.wait("the second try", &|games| games.iter().all(|game| game.retries == 1 && faces_a_wave(game)));
}

fn win_the_trial(trio: &mut dyn Trio) {
    order_all(trio, &Command::Truce(false));
    order_all(trio, &Command::Fight);
    trio.wait("the trial's end", &|games| games.iter().all(|game| game.deaths.len() == 6));
    order_all(trio, &Command::Idle);
    // The host's companions would wear the boss down meanwhile.
    trio.order(HOST, Command::Truce(true));
    let games = trio.wait("the boss, with its floor and its aura", &|games| {
        games.iter().all(|game| is_in(game, LAIR) && game.script_effects.len() == 1)
            && all_bosses(games, |boss| boss.floor > 0)
    });
    for game in games {
        assert_eq!(rewards(&game), [1, 1, 0, 1, 0]);
    }
}

/// Until the hero has left the others, the boss's choice among them means nothing.
fn is_after_the_hero_at(games: &[Status], spot: [f32; 2]) -> bool {
    stands_at(&games[HERO], spot) && boss_is_after(&games[HOST], &games[HERO])
}

/// Returns the address of the hero's clone in the host's game.
fn draw_the_boss(trio: &mut dyn Trio) -> u64 {
    insist(trio, HERO, &Command::WalkTo(BEFORE_THE_BOSS), &|games| stands_at(&games[HERO], BEFORE_THE_BOSS));
    let games = trio.wait("the boss to turn to a guest", &|games| is_after_the_hero_at(games, BEFORE_THE_BOSS));
    games[HOST].boss.as_ref().map_or(0, |boss| boss.body.target)
}

fn get_grabbed(trio: &mut dyn Trio) {
    trio.order(HERO, Command::Idle);
    trio.order(HOST, Command::Boss(BossMove::Grab));
    let games = trio.wait("the grab and its end", &|games| games[HERO].grabs == 1 && !games[HERO].captured);
    let shots = Vec::from_iter(games.iter().map(|game| (game.grabs, game.camera_shots)));
    assert_eq!(shots, [(0, 0), (1, 1), (0, 0)]);
}

fn guard_a_projectile(trio: &mut dyn Trio) {
    let spot = [BEFORE_THE_BOSS[0], BEFORE_THE_BOSS[1] - 100.0];
    trio.order(HERO, Command::WalkTo(spot));
    trio.wait("the guest to step back", &|games| is_after_the_hero_at(games, spot));
    trio.order(HERO, Command::Guard);
    let is_calm = |games: &[Status]| games.iter().all(|game| game.script_attacks.is_empty());
    let mut before = Vec::new();
    // A game that stalls can miss a projectile, or get it before its player's guard is up.
    let has_guarded = (0..TRIES).any(|_| {
        before = trio.wait("the last projectile's end", &is_calm);
        trio.order(HOST, Command::Boss(BossMove::Projectile));
        trio.glance(&|games| games[HERO].guarded > 0)
    });
    assert!(has_guarded);
    let games = trio.wait("the projectile's end", &is_calm);
    assert_eq!(hp(&games[HERO]), hp(&before[HERO]));
    trio.order(HERO, Command::Idle);
}

fn survive_by_second_chance(trio: &mut dyn Trio) {
    trio.order(HERO, Command::Abilities { second_chance: true, once_more: false });
    trio.wait("the boss to face the guest", &|games| boss_is_after(&games[HOST], &games[HERO]));
    insist(trio, HOST, &Command::Boss(BossMove::Strike(200)), &|games| games[HERO].second_chances > 0);
    let games = trio.wait("Second Chance", &|games| games[HERO].second_chances == 1);
    assert_eq!(hp(&games[HERO]), 1);
}

fn use_the_reaction_command(trio: &mut dyn Trio, clone: u64) {
    trio.order(HERO, Command::React);
    trio.order(HOST, Command::Boss(BossMove::Daze));
    let games =
        trio.wait("the reaction command's blow", &|games| all_bosses(games, |boss| boss.body.hp < boss.body.max_hp));
    assert_eq!(Vec::from_iter(games[HOST].reactions.iter().map(|it| (it.command, it.user))), [(DAZE_REACTION, clone)]);
}

/// The others' combos have no finisher, so they cannot end it.
fn land_the_finisher(trio: &mut dyn Trio, clone: u64) {
    trio.order(HOST, Command::Finishers(false));
    trio.order(BYSTANDER, Command::Finishers(false));
    trio.order(HOST, Command::Truce(false));
    order_all(trio, &Command::Fight);
    trio.wait("its shield to break", &|games| all_bosses(games, |boss| boss.part_hp == 0 && boss.hidden_parts != 0));
    trio.wait("its second phase", &|games| {
        all_bosses(games, |boss| boss.floor == 0)
            && games.iter().all(|game| game.lights == 1 && game.room_parts_hidden.len() == 1)
    });
    let games = trio.wait("its death", &|games| games.iter().all(|game| game.deaths.len() == 7));
    let last_blow = games[HOST].last_boss_blow.as_ref().map(|blow| (blow.attacker, blow.finisher));
    assert_eq!(last_blow, Some((clone, true)));
    order_all(trio, &Command::Idle);
}
