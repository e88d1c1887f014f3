//! Desyncs that mend themselves, and the report.

use std::cell::Cell;
use std::rc::Rc;

use arena_game::EnemyKind::{Brute, Imp};
use arena_game::{Enemy, Place};
use coop_party::seam::Orders;
use coop_party::{ChatLine, Request};
use coop_sim::{Conditions, PlayerId};
use kh2coop_lab::Timeline;

use crate::stage::*;

/// A party that has been at its fight for long enough to expect no stray enemy.
fn fight() -> (Party, [PlayerId; 2]) {
    let (mut party, guests) = Party::facing(1, rough(), &[Brute, Imp]);
    for id in party.players() {
        party.hero(id).invulnerable = 1000.0;
    }
    party.run_for(ms(4000)).unwrap();
    (party, guests)
}

/// Changes a game's orders until its next load.
fn break_this_load(party: &mut Party, id: PlayerId, mut fault: impl FnMut(&mut Orders) + 'static) {
    let mut broken = None;
    party.tamper(id, move |orders| {
        if orders.zones.first().is_some_and(|zone| *broken.get_or_insert(zone.load) == zone.load) {
            fault(orders);
        }
    });
}

fn agrees(party: &Party, id: PlayerId) -> bool {
    let enemies = |id| Vec::from_iter([0, 1, 7].map(|index| party.hp(id, index)));
    party.zone(id) == "arena" && enemies(id) == enemies(HOST)
}

fn mends_within(party: &mut Party, id: PlayerId, milliseconds: u64) {
    party.wait("the fault", 100, |party| !agrees(party, id));
    party.wait("the repair", milliseconds, |party| agrees(party, id));
    party.run_for(ms(5000)).unwrap();
    assert!(agrees(party, id));
}

#[test]
fn a_wrong_value_or_a_missing_enemy_is_put_right_at_once_and_quietly() {
    let (mut party, [guest, _]) = fight();
    party.game_mut(guest).arena.world_mut().stage.enemy_mut(enemy_id(0)).unwrap().hp = 3;
    mends_within(&mut party, guest, 50);
    party.game_mut(guest).arena.world_mut().stage.enemies.clear();
    mends_within(&mut party, guest, 50);
    assert_eq!(party.count(guest, "desync"), 0);
}

#[test]
fn an_id_that_comes_to_stand_for_another_kind_has_its_enemy_made_afresh() {
    let (mut party, [guest, _]) = fight();
    party.game_mut(HOST).arena.world_mut().stage.enemy_mut(enemy_id(0)).unwrap().kind = Imp;
    party.wait("the imp", 1000, |party| party.world(guest).stage.enemy(enemy_id(0)).is_some_and(|it| it.kind == Imp));
    party.run_for(ms(5000)).unwrap();
    assert!(agrees(&party, guest));
    assert_eq!((party.count(guest, "desync"), party.count(guest, "enemy_died")), (0, 0));
}

#[test]
fn a_game_that_shows_a_kind_of_its_own_choosing_keeps_it() {
    let (mut party, [guest, _]) = fight();
    party.game_mut(guest).arena.world_mut().stage.enemy_mut(enemy_id(0)).unwrap().kind = Imp;
    party.run_for(ms(2000)).unwrap();
    assert_eq!(party.world(guest).stage.enemy(enemy_id(0)).map(|enemy| enemy.kind), Some(Imp));
}

#[test]
fn a_wrong_hp_that_sticks_is_mended_by_making_that_enemy_afresh() {
    let (mut party, [guest, _]) = fight();
    let stuck = Rc::new(Cell::new(true));
    party.tamper(guest, move |orders| {
        for zone in &mut orders.zones {
            stuck.set(stuck.get() && zone.removals.is_empty());
            for it in zone.enemies.iter_mut().filter(|it| stuck.get() && it.id.0 == enemy_id(0).0) {
                it.hp.now = 3;
            }
        }
    });
    mends_within(&mut party, guest, 1300);
    assert_eq!(
        (party.count(guest, "desync"), party.count(guest, "zone_entered"), party.count(guest, "enemy_died")),
        (1, 2, 0)
    );
}

#[test]
fn an_extra_enemy_is_removed_with_no_reward() {
    let (mut party, [guest, _]) = fight();
    party.game_mut(guest).arena.world_mut().stage.enemies.push(Enemy::new(enemy_id(7), Imp, glam::Vec3::X * 900.0, 9));
    mends_within(&mut party, guest, 1200);
    assert!(party.said(guest, "is alive in this game but not in the owner's") && party.count(guest, "reward") == 0);
}

#[test]
fn a_missing_enemy_that_cannot_be_made_needs_a_reload_which_everyone_hears_of_and_a_report_shows() {
    let (mut party, [guest, other]) = fight();
    party.request(guest, Request::Say(ChatLine::new("a private word").unwrap()));
    party.game_mut(guest).arena.world_mut().stage.enemies.retain(|enemy| enemy.id != enemy_id(1));
    break_this_load(&mut party, guest, |orders| orders.zones[0].enemies.retain(|enemy| enemy.id.0 != enemy_id(1).0));
    party.wait("the reload", 2600, |party| party.world(guest).loading().is_some());
    mends_within(&mut party, guest, 1000);
    assert!(party.said(other, "Birch's game was out of step") && party.count(other, "zone_entered") == 2);

    let [report] = party.reports(guest) else { panic!("{:?}", party.reports(guest)) };
    let timeline = Timeline(report).to_string();
    let verdict = timeline.lines().find(|line| line.starts_with("They first disagreed at -1.5")).expect(&timeline);
    assert!(verdict.contains("in Birch's game") && verdict.contains(":1001 is alive in the owner's game but missing"));
    assert!(timeline.contains(":1001 Birch had nothing and its owner Ash had 56/56 HP"), "{timeline}");
    assert!(report.players.len() == 3 && !timeline.contains("private"));
}

#[test]
fn a_game_in_the_wrong_zone_is_brought_back_with_or_without_a_load() {
    let faults: [fn(&mut arena_game::World); 2] =
        [|world| world.travel(Place::Summit.into()), |world| world.stage.destination = Place::Summit.into()];
    for fault in faults {
        let (mut party, [guest, _]) = fight();
        fault(party.game_mut(guest).arena.world_mut());
        mends_within(&mut party, guest, 1500);
    }
}

#[test]
fn a_fault_that_no_reload_mends_causes_few_reloads_and_few_alarms() {
    let (mut party, [guest, _]) = fight();
    party.tamper(guest, |orders| orders.zones.iter_mut().for_each(|zone| zone.enemies.clear()));
    party.game_mut(guest).arena.world_mut().stage.enemies.clear();
    for _ in 0..100 {
        party.hero(guest).invulnerable = 1000.0;
        party.run_for(ms(1000)).unwrap();
    }
    assert_eq!((party.count(guest, "zone_entered") - 2, party.count(guest, "desync")), (4, 10));
}

#[test]
fn only_the_leader_forces_a_resync_and_not_twice_at_once() {
    let (mut party, [guest, _]) = fight();
    party.strike(HOST, 0, 40);
    for id in [guest, HOST, HOST] {
        party.request(id, Request::Resync);
    }
    party.run_for(ms(2500)).unwrap();
    assert!(party.said(guest, "Only the leader, Ash, can force") && party.said(HOST, "only a moment ago"));
    assert!(party.everyone(
        |id| party.count(id, "zone_entered") == if id == HOST { 2 } else { 3 } && party.hp(id, 0) == Some(160)
    ));
}

#[test]
fn lag_alone_never_raises_the_alarm() {
    let awful = Conditions { jitter: ms(200), ..Conditions::new(900, 25) };
    let (mut party, [guest]) = Party::gather(1, Conditions::new(100, 0));
    let slow = party.join(coop_sim::Setup::new(2, awful), kh2coop_lab::SimArena::new(2));
    party.wait("the slow guest", 30_000, |party| party.member(slow).me().is_some_and(|me| !me.is_loading()));
    for id in [HOST, guest] {
        party.game_mut(id).arena.set_bot(true);
    }
    party.propose(HOST);
    for _ in 0..6 {
        party.run_for(ms(6000)).unwrap();
        party.hold(guest, ms(2400));
    }
    assert!(party.count(slow, "enemy_died") > 5 && party.everyone(|id| party.count(id, "desync") == 0));
}

#[test]
fn a_report_names_a_player_whose_game_does_not_answer() {
    let (mut party, [asker, stalled]) = fight();
    party.stall(stalled, ms(30_000));
    party.request(asker, Request::Report);
    party.wait("the report", 3100, |party| party.reports(asker).len() == 1);
    assert!(Timeline(&party.reports(asker)[0]).to_string().contains("Cedar: no answer."));
}
