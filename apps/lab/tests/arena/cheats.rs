//! Modified games in a realm.

use std::time::Duration;

use arena_game::{Character, Enemy, Profile, flat};
use coop_party::seam::{AttackData, GameInfo, Hit, Inspection, Location, Orders, Report, ZoneEvent};
use coop_party::{ActorId, Event, Game};
use coop_sim::{RealmSim, SimGame};
use glam::Vec3;
use kh2coop_lab::SimArena;

use crate::realm::{errors, plaza_with, stored, until_all_are_in};

const PLAY_TIME: Duration = Duration::from_secs(20);

pub(crate) struct Modified {
    pub(crate) game: SimArena,
    pub(crate) before_step: fn(&mut SimArena),
    pub(crate) after_report: fn(&SimArena, &mut Report),
}

impl Modified {
    pub(crate) fn not_at_all() -> Self {
        Self { game: SimArena::new(1), before_step: |_| {}, after_report: |_, _| {} }
    }
}

impl Game for Modified {
    fn info(&self) -> GameInfo {
        self.game.info()
    }

    fn observe(&mut self, report: &mut Report) {
        self.game.observe(report);
        (self.after_report)(&self.game, report);
    }

    fn obey(&mut self, orders: &Orders) {
        self.game.obey(orders);
    }

    fn name_of(&self, location: Location) -> Option<String> {
        self.game.name_of(location)
    }

    fn inspect(&self) -> Inspection {
        self.game.inspect()
    }
}

impl SimGame for Modified {
    const FIGHT_LENGTH: Duration = SimArena::FIGHT_LENGTH;

    fn step(&mut self, dt: Duration) {
        (self.before_step)(&mut self.game);
        self.game.step(dt);
    }

    fn set_truce(&mut self, truce: bool) {
        self.game.set_truce(truce);
    }

    fn rewards_stored(&self) -> u64 {
        self.game.rewards_stored()
    }
}

fn newcomer() -> Profile {
    Profile { shards: 1, introduced: true, ..Profile::default() }
}

fn play(game: Modified, run: &str) -> RealmSim<Modified> {
    let mut realm = plaza_with([game], &newcomer());
    realm.command(0, &format!("/propose {run}"));
    until_all_are_in(&mut realm, run);
    realm.run_for(PLAY_TIME);
    realm
}

fn assert_gains_nothing(realm: &RealmSim<Modified>, why: &str) {
    assert_eq!(Profile { shards: 1, ..stored(realm, 0) }, newcomer());
    assert!(!realm.players[0].events.iter().any(|event| matches!(event, Event::EnemyDied { .. })));
    assert!(errors(realm, 0).iter().any(|error| error.contains(why)), "{:?}", errors(realm, 0));
}

fn hits(report: &mut Report) -> impl Iterator<Item = &mut Hit> {
    let events = report.zones.iter_mut().flat_map(|zone| &mut zone.events);
    events.filter_map(|event| if let ZoneEvent::Hit { hit, .. } = event { Some(hit) } else { None })
}

/// Its damage is within any character's means.
fn slash(enemy: u32, from: Vec3) -> ZoneEvent {
    let spot = [from.x, from.z].map(|it| (it as i16).to_le_bytes()).concat();
    let mut hit = Hit::new(ActorId(enemy), 10);
    hit.data = AttackData::from_slice(&[&[0, 0, 0], &spot[..], &spot[..]].concat()).unwrap();
    ZoneEvent::Hit { hit, applied: false }
}

#[test]
fn the_same_game_unmodified_wins_in_that_time() {
    for run in ["arena", "reality"] {
        let realm = play(Modified::not_at_all(), run);
        assert!(stored(&realm, 0).prizes > 0, "{run}");
        assert_eq!(errors(&realm, 0), [""; 0]);
    }
}

#[test]
fn a_million_damage_does_none() {
    let after_report = |_: &SimArena, report: &mut Report| hits(report).for_each(|hit| hit.damage = 1_000_000);
    assert_gains_nothing(&play(Modified { after_report, ..Modified::not_at_all() }, "arena"), "stronger than");
}

#[test]
fn one_who_teleports_to_an_enemy_is_put_back_and_hits_nothing() {
    let before_step = |game: &mut SimArena| {
        let world = game.arena.world_mut();
        let (entrance, _) = world.stage.destination.entrance(world.heroes[0].id);
        let enemies = world.stage.enemies.iter().map(|enemy| enemy.position);
        if let Some(furthest) = enemies.max_by_key(|position| position.distance(entrance) as u32) {
            world.heroes[0].position = flat(furthest) + Vec3::X * 70.0;
        }
    };
    let realm = play(Modified { before_step, ..Modified::not_at_all() }, "reality");
    assert_gains_nothing(&realm, "put you back");
    assert_gains_nothing(&realm, "out of reach");
}

#[test]
fn hits_from_across_the_map_miss_wherever_they_are_said_to_come_from() {
    let after_report = |game: &SimArena, report: &mut Report| {
        let world = game.arena.world();
        let me = world.heroes[0].position;
        let far = world.stage.enemies.iter().filter(|enemy| enemy.position.distance(me) > 2500.0);
        if let Some((enemy, zone)) = far.min_by_key(|enemy| enemy.id).zip(report.zones.first_mut())
            && ((world.time * 60.0) as u32).is_multiple_of(15)
        {
            zone.events.extend([me, enemy.position].map(|from| slash(enemy.id.0, from)));
        }
    };
    let before_step = |game: &mut SimArena| game.arena.set_bot(false);
    assert_gains_nothing(
        &play(Modified { before_step, after_report, ..Modified::not_at_all() }, "reality"),
        "out of reach",
    );
}

#[test]
fn one_who_hides_their_body_hits_nothing() {
    let after_report = |game: &SimArena, report: &mut Report| {
        let world = game.arena.world();
        let is_near = |enemy: &Enemy| enemy.position.distance(world.heroes[0].position) < 2500.0;
        report.avatar.take_if(|_| world.stage.enemies.iter().any(is_near));
    };
    assert_gains_nothing(&play(Modified { after_report, ..Modified::not_at_all() }, "arena"), "out of reach");
}

#[test]
fn one_who_fights_on_after_a_wipe_is_paid_nothing_for_it() {
    let mut realm = plaza_with([Modified::not_at_all()], &Profile { xp: Profile::xp_for(30), ..newcomer() });
    realm.command(0, "/propose rift");
    until_all_are_in(&mut realm, "rift");
    realm.players[0].game.after_report = |_, report| {
        if let Some(avatar) = &mut report.avatar {
            avatar.flags.down = true;
        }
    };
    let is_wiped = |realm: &RealmSim<Modified>| realm.players[0].events.contains(&Event::Wiped);
    realm.run_until("the wipe", PLAY_TIME, is_wiped).unwrap();
    let kills = |realm: &RealmSim<Modified>| {
        realm.players[0].events.iter().filter(|event| matches!(event, Event::EnemyDied { .. })).count()
    };
    let kills_before = kills(&realm);
    until_all_are_in(&mut realm, "plaza");
    assert!(kills(&realm) > kills_before);
    assert_eq!(realm.stored_rewards(0).len(), kills_before);
}

#[test]
fn a_hit_that_is_sent_ten_times_is_too_fast() {
    let after_report = |_: &SimArena, report: &mut Report| {
        for zone in &mut report.zones {
            let hits = Vec::from_iter(zone.events.iter().filter(|it| matches!(it, ZoneEvent::Hit { .. })).copied());
            zone.events.extend(hits.repeat(9));
        }
    };
    let realm = play(Modified { after_report, ..Modified::not_at_all() }, "arena");
    assert!(errors(&realm, 0).iter().any(|error| error.contains("too soon")));
}

#[test]
fn a_profile_of_ones_own_is_neither_stored_nor_believed() {
    let before_step = |game: &mut SimArena| {
        game.arena.world_mut().heroes[0].change(Character::Ember, 50, Default::default());
    };
    let mut realm = play(Modified { before_step, ..Modified::not_at_all() }, "arena");
    let own = Profile { character: Character::Wren, xp: Profile::xp_for(50), shards: 9999, ..newcomer() };
    realm.players[0].visitor.store_save(serde_json::to_vec(&own).unwrap(), |_| true);
    realm.run_for(Duration::from_secs(2));
    assert_gains_nothing(&realm, "stronger than");
    assert_gains_nothing(&realm, "did not take your save: it takes none");
    assert_eq!(stored(&realm, 0).shards, 1);
}
