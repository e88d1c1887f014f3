//! Hits, deaths, knock-outs and outcomes.

use arena_game::EnemyKind::{Brute, Imp, Warden};
use arena_game::{Button, Enemy, EnemyMotion, HeroId};
use coop_sim::{Conditions, Setup, SimGame};
use glam::Vec3;

use crate::stage::*;

#[test]
fn a_killing_blow_counts_for_what_was_left_whoever_lands_it() {
    let (mut party, [guest]) = Party::facing(1, rough(), &[Imp, Brute]);
    party.settle().unwrap();
    let lives = [0, 1].map(|index| u64::from(party.hp(HOST, index).unwrap()));
    party.strike(HOST, 0, 9999);
    party.strike(guest, 1, 9999);
    party.wait("the clearing", 3000, |party| party.count(guest, "encounter_cleared") == 1);
    assert!(party.member(guest).shares().iter().map(|it| it.damage).eq(lives), "{:?}", party.member(guest).shares());
}

#[test]
fn two_hits_in_one_moment_both_count_and_no_bar_rises() {
    for seed in 0..20 {
        let (mut party, [a, b]) = Party::facing(seed, rough(), &[Brute]);
        assert_eq!(party.hp(a, 0), Some(200));
        party.strike(a, 0, 30);
        party.strike(b, 0, 20);
        party.wait("the prediction", 40, |party| party.hp(a, 0) == Some(170) && party.hp(b, 0) == Some(180));
        let mut lowest = [200; 3];
        let end = party.now() + ms(2000);
        party.wait("two seconds", 3000, |party| {
            for (lowest, id) in lowest.iter_mut().zip([HOST, a, b]) {
                assert!(party.hp(id, 0).unwrap() <= *lowest, "seed {seed}");
                *lowest = party.hp(id, 0).unwrap();
            }
            party.now() >= end
        });
        assert_eq!(lowest, [150; 3]);
    }
}

#[test]
fn two_lethal_hits_are_one_kill_and_one_reward_each() {
    for seed in 0..20 {
        let (mut party, [a, b]) = Party::facing(seed, rough(), &[Imp, Brute]);
        party.strike(a, 0, 500);
        party.strike(b, 0, 500);
        party.wait("the prediction, which stops short of a kill", 40, |party| party.hp(a, 0) == Some(1));
        party.settle().unwrap();
        assert!(
            party.everyone(|id| (party.count(id, "enemy_died"), party.count(id, "reward")) == (1, 1)),
            "seed {seed}"
        );
        assert!(party.everyone(|id| party.game(id).disk.kept().profile.xp == 5));
    }
}

#[test]
fn a_guests_last_hit_kills_everywhere_and_brings_the_next_wave() {
    let (mut party, [guest, _]) = Party::facing(1, rough(), &[Brute]);
    party.game_mut(HOST).arena.world_mut().stage.progress.wave = 3;
    party.strike(guest, 0, 199);
    party.settle().unwrap();
    assert!(
        party.everyone(|id| party.hp(id, 0) == Some(1)),
        "a hit that does not finish it leaves it alive for everyone"
    );
    party.strike(guest, 0, 1);
    party.wait("the boss", 3000, |party| {
        party.everyone(|id| party.world(id).stage.enemies.iter().any(|it| it.kind == Warden))
    });
    assert!(party.everyone(|id| party.count(id, "enemy_died") == 1));
}

#[test]
fn a_death_from_the_network_is_not_sent_back_out() {
    let (mut party, [guest]) = Party::facing(1, rough(), &[Imp, Brute]);
    party.strike(HOST, 0, 500);
    party.strike(HOST, 1, 10);
    party.settle().unwrap();
    party.run_for(ms(1000)).unwrap();
    // The guest's game reported that death with a bounty of its own, as any local death does.
    assert_eq!([HOST, guest].map(|id| (party.game(id).rewards_stored(), party.hp(id, 1))), [(1, Some(140)); 2]);
}

#[test]
fn an_enemy_that_leaves_alive_is_no_death() {
    let (mut party, [guest]) = Party::facing(1, rough(), &[Imp, Brute]);
    party.game_mut(HOST).arena.world_mut().stage.enemies.remove(0);
    party.wait("its removal", 800, |party| party.hp(guest, 0).is_none());
    party.settle().unwrap();
    assert_eq!((party.count(guest, "enemy_died"), party.count(guest, "reward")), (0, 0));
}

#[test]
fn an_enemy_that_the_owner_never_listed_goes_after_a_second_unrewarded() {
    let (mut party, [guest]) = Party::facing(1, rough(), &[Brute]);
    party.game_mut(guest).arena.world_mut().stage.enemies.push(Enemy::new(enemy_id(7), Imp, Vec3::ZERO, 5));
    party.run_for(ms(900)).unwrap();
    assert_eq!(party.hp(guest, 7), Some(5));
    party.wait("its removal", 200, |party| party.hp(guest, 7).is_none());
    assert_eq!(["enemy_died", "reward", "desync"].map(|kind| party.count(guest, kind)), [0; 3]);
}

#[test]
fn a_late_joiner_sees_the_fight_as_it_stands() {
    let (mut party, []) = Party::facing(1, rough(), &[Imp, Imp, Brute, Imp, Imp]);
    party.hero(HOST).position = arena_game::CHEST_POSITION;
    for (index, damage) in [(0, 500), (1, 500), (2, 50)] {
        party.strike(HOST, index, damage);
    }
    party.run_for(ms(100)).unwrap();
    let friend = party.join(Setup::new(1, rough()), idle(1));
    party.wait("the friend's load", 3000, |party| party.world(friend).loading().is_some());
    party.strike(HOST, 3, 500);
    party.wait_in("arena");
    party.settle().unwrap();

    let stage = &party.world(friend).stage;
    assert_eq!(stage.enemies.iter().map(|it| (it.hp, it.max_hp)).collect::<Vec<_>>(), [(75, 150), (42, 42)]);
    assert!(stage.progress.chest_open);
    // They were on the run for the last death, and for nothing before it.
    assert_eq!(
        (party.count(friend, "enemy_died"), party.count(friend, "reward"), party.count(HOST, "reward")),
        (0, 1, 4)
    );
}

#[test]
fn the_boss_drops_a_target_who_falls_leaves_or_disconnects() {
    let falls = |party: &mut Party, id| party.hero(id).hurt(1000);
    type Way = fn(&mut Party, coop_sim::PlayerId);
    let ways: [(u8, Way); 4] =
        [(0, falls), (1, falls), (1, |party, id| party.go(id, "hideout")), (1, Party::disconnect)];
    for (index, way) in ways {
        let (mut party, _) = Party::facing::<2>(1, Conditions::new(100, 2), &[Warden]);
        let victim = party.players()[usize::from(index)];
        let HeroId(seat) = party.hero(victim).id;
        party.run_for(ms(50)).unwrap();
        party.game_mut(HOST).arena.world_mut().stage.enemies[0].target = Some(HeroId(seat));
        way(&mut party, victim);
        party.wait("a new target", 1000, |party| {
            party.world(HOST).stage.enemies[0].target.is_some_and(|it| it != HeroId(seat))
        });
    }
}

#[test]
fn an_ally_revives_by_holding_the_button_beside_the_fallen() {
    let (mut party, [helper, fallen]) = Party::facing(1, rough(), &[Imp]);
    party.hero(helper).invulnerable = 100.0;
    party.hero(fallen).hurt(1000);
    party.game_mut(helper).controls.held.add(Button::Help);
    party.run_for(ms(2500)).unwrap();
    assert!(party.hero(fallen).is_down() && party.member(helper).revive_prompt().is_none(), "it is too far");
    let beside = party.hero(fallen).position + Vec3::Z * 100.0;
    party.hero(helper).position = beside;
    party.run_for(ms(1400)).unwrap();
    assert!(party.hero(fallen).is_down() && party.member(helper).revive_prompt().unwrap().progress > 0.8);
    party.wait("the revive", 1000, |party| party.everyone(|id| party.count(id, "revived") == 1));
    assert!(party.everyone(|id| party.count(id, "knocked_out") == 1));
    let hero = party.hero(fallen);
    assert_eq!(hero.hp, hero.max_hp / 2);
}

#[test]
fn a_player_who_falls_just_before_the_boss_gets_up_and_is_paid() {
    let (mut party, [guest, _]) = Party::facing(1, rough(), &[Warden]);
    party.hero(guest).hurt(1000);
    party.run_for(ms(100)).unwrap();
    party.strike(HOST, 0, 5000);
    party.wait("getting up", 2000, |party| {
        !party.game(guest).arena.hero().is_down() && party.count(guest, "reward") == 1
    });
    assert_eq!(party.zone(guest), "arena");
}

#[test]
fn the_last_one_standing_and_the_boss_fall_together_to_one_result() {
    let mut seen = [0, 0];
    for delay in (0..1500).step_by(100) {
        let (mut party, [guest]) = Party::facing(delay, rough(), &[Warden]);
        party.hero(HOST).hurt(1000);
        party.hero(guest).hurt(1000);
        party.run_for(ms(delay)).unwrap();
        party.strike(guest, 0, 5000);
        party.wait("everyone up", 8000, |party| party.everyone(|id| !party.game(id).arena.hero().is_down()));
        party.settle().unwrap();
        let [ours, theirs] = [HOST, guest].map(|id| [party.count(id, "encounter_cleared"), party.count(id, "wiped")]);
        assert!(ours == theirs && ours[0] + ours[1] == 1, "{ours:?} and {theirs:?} after {delay} ms");
        seen = [seen[0] + ours[0], seen[1] + ours[1]];
    }
    assert!(seen[0] > 0 && seen[1] > 0, "the delays must reach both results: {seen:?}");
}

#[test]
fn when_the_last_one_standing_disconnects_the_rest_wipe_and_retry() {
    let (mut party, [fallen, last]) = Party::facing(1, rough(), &[Warden]);
    let first_try = party.member(HOST).instance();
    party.hero(HOST).hurt(1000);
    party.hero(fallen).hurt(1000);
    party.hero(last).invulnerable = 100.0;
    party.run_for(ms(3000)).unwrap();
    assert_eq!(party.count(HOST, "wiped"), 0);
    party.disconnect(last);
    party.wait("the retry", 8000, |party| party.everyone(|id| party.world(id).stage.progress.wave == 1));
    assert!(party.everyone(
        |id| party.count(id, "wiped") == 1 && party.game(id).arena.hero().hp == party.game(id).arena.hero().max_hp
    ));
    assert_ne!(party.member(HOST).instance(), first_try);
}

#[test]
fn a_leaver_rescales_the_boss_without_moving_its_bar_or_its_phase() {
    let (mut party, [stayer, leaver]) = Party::facing(1, rough(), &[Warden]);
    let boss = |party: &Party, id| party.world(id).stage.enemies[0].clone();
    for id in party.players() {
        party.hero(id).invulnerable = 100.0;
    }
    party.strike(HOST, 0, 1344 * 6 / 10);
    party.wait("the second phase", 5000, |party| {
        boss(party, stayer).enraged && boss(party, HOST).motion != EnemyMotion::Roar
    });
    party.leave(leaver, false);
    let end = party.now() + ms(5000);
    party.wait("five seconds", 6000, |party| {
        assert!(party.everyone(|id| (boss(party, id).hp * 1000 / boss(party, id).max_hp).abs_diff(400) <= 1));
        assert_ne!(boss(party, HOST).motion, EnemyMotion::Roar);
        party.now() >= end
    });
    assert_eq!(boss(&party, stayer).max_hp, 952);

    party.strike(HOST, 0, boss(&party, HOST).hp - 1);
    party.disconnect(stayer);
    party.settle().unwrap();
    assert_eq!((boss(&party, HOST).hp, boss(&party, HOST).max_hp), (1, 560));
}

#[test]
fn a_mirrored_orb_hurts_the_guest_in_the_guests_own_game() {
    let (mut party, [guest]) = Party::facing(1, rough(), &[Brute]);
    let from = party.hero(guest).position + Vec3::Z * 500.0;
    let full = party.hero(guest).hp;
    party.game_mut(HOST).arena.world_mut().stage.orbs.push(arena_game::Orb::new(
        enemy_id(9),
        from,
        std::f32::consts::PI,
    ));
    party.wait("the host seeing it", 1500, |party| party.world(HOST).heroes[1].hp == full - 10);
    party.wait("its end", 2000, |party| party.world(guest).stage.orbs.is_empty());
    assert_eq!(party.hero(guest).hp, full - 10);
}

#[test]
fn a_hit_that_the_owners_game_does_not_take_as_a_finisher_leaves_the_boss_alive_for_everyone() {
    let (mut party, [guest, _]) = Party::facing(1, rough(), &[Warden]);
    party.tamper(HOST, |orders| {
        for it in orders.zones.iter_mut().flat_map(|zone| &mut zone.claims) {
            it.hit.damage = 1340;
        }
    });
    party.strike(guest, 0, 5000);
    party.settle().unwrap();
    assert!(party.everyone(|id| party.hp(id, 0) == Some(4) && party.count(id, "enemy_died") == 0));
}
