//! One boss for all: its state, whole hits on it, its hits on guests, and what its script shows.

use coop_sim::Setup;
use kh2_adapter::{Capability, Choices, FightRow, Growth, Play};
use kh2_standin::chapter::*;
use kh2_standin::{BossMove, Command, Flaw};
use kh2coop_lab::SimKh2;
use kh2coop_lab::kh2_chapter::{BEFORE_THE_BOSS, is_in};

use crate::chapter::*;
use crate::stage::*;

fn with_growth(growth: Growth) -> SimKh2 {
    SimKh2::with(options(0, 0), Choices { growth, ..Choices::default() }, &[])
}

fn frail(index: u8) -> SimKh2 {
    SimKh2::with(kh2_standin::Options { toughness: -80, ..options(index, 0) }, Choices::default(), &[])
}

#[test]
fn a_guests_hit_takes_the_part_adds_revenge_and_is_scaled_by_the_hosts_settings() {
    for (step, damage, revenge) in [(0, 20, 10.0), (50, 10, 5.0), (150, 5, 2.5)] {
        let host = with_growth(Growth { boss_health: step, revenge: step, ..Growth::default() });
        let (mut party, [guest, other]) = Party::of(host, [varied(1, 0), varied(2, 0)]);
        party.enter_the_lair();
        let before = party.boss(HOST);
        party.fight(guest, |game| game.hits_landed == 1);
        for id in [HOST, guest, other] {
            let boss = party.boss(id);
            assert_eq!((before.part_hp - boss.part_hp, boss.body.hp), (damage, before.body.max_hp), "{step}");
        }
        assert_eq!(party.boss(HOST).revenge, revenge);
    }
}

#[test]
fn only_a_finisher_staggers_and_ends_it_and_its_death_pays_everyone() {
    let (mut party, [guest, _]) = Party::of(frail(0), [frail(1), frail(2)]);
    party.enter_the_lair();
    party.order(guest, Command::Finishers(false));
    party.order(guest, Command::Fight);
    party.wait("its last HP", 120_000, |party| party.boss(HOST).body.hp == 1);
    party.run_for(ms(4000)).unwrap();
    assert_eq!((party.boss(HOST).body.hp, party.boss(HOST).staggers, party.boss(HOST).phase), (1, 0, 2));
    assert_eq!(party.boss(guest).phase, 1, "a mirror's damage callback has run");
    party.order(guest, Command::Finishers(true));
    party.wait("the next room", 20_000, |party| party.everyone(|id| is_in(&party.status(id), AFTERMATH)));
    assert!(party.everyone(|id| party.status(id).experience == 10 && party.status(id).bonuses == [LAIR_BONUS]));
}

#[test]
fn a_guests_finisher_staggers_it() {
    let (mut party, [guest, _]) = Party::in_the_lair(0xFF);
    party.fight(guest, |game| game.hits_landed == 3);
    assert_eq!(party.boss(HOST).staggers, 1);
    assert_eq!(party.mission(guest).counters[0], 1);
}

#[test]
fn its_minions_and_its_prop_are_shared() {
    for orders in ORDERS {
        let (mut party, [guest, other]) = Party::in_the_lair(orders);
        party.play(HOST, Command::Boss(BossMove::Minions));
        assert_eq!(health(&party, HOST).len(), 3);
        assert!(party.everyone(|id| health(&party, id) == health(&party, HOST)));
        let turn = |id| party.status(id).props[0].yaw;
        assert!(turn(guest) != 0.0 && (turn(guest) - turn(other)).abs() < 0.2);
        party.order(guest, Command::WalkTo([-350.0, 900.0]));
        party.run_for(ms(3000)).unwrap();
        party.fight(guest, |game| !game.deaths.is_empty());
        assert!(party.everyone(|id| party.status(id).experience == 10));

        party.order(other, Command::WalkTo([260.0, 260.0]));
        party.run_for(ms(3000)).unwrap();
        party.play(other, Command::Attack);
        assert_eq!((party.status(HOST).prop_hits, party.status(other).prop_hits), (1, 0));
    }
}

#[test]
fn its_hits_on_a_guest_land_once_and_respect_their_defence() {
    for orders in ORDERS {
        let (mut party, [guest, _]) = Party::in_the_lair(orders);
        party.order(HOST, Command::Truce(false));
        party.order(HOST, Command::WalkTo([600.0, 0.0]));
        party.draw_the_boss(guest);
        for (defence, attack, damage) in [
            (0, BossMove::Projectile, 2),
            (0, BossMove::Slam, 2),
            (0, BossMove::Strike(15), 15),
            (9, BossMove::Strike(15), 6),
        ] {
            party.order(guest, Command::Defence(defence));
            let before = party.me(guest).hp;
            party.order(HOST, Command::Boss(attack));
            party.run_for(ms(4000)).unwrap();
            assert_eq!(before - party.me(guest).hp, damage, "{attack:?}");
        }
        assert_eq!(party.me(HOST).hp, party.me(HOST).max_hp);
    }
}

#[test]
fn guard_and_reflect_stop_its_swing_and_its_projectile() {
    for block in [Command::Guard, Command::Reflect] {
        let (mut party, [guest, _]) = Party::in_the_lair(0);
        party.order(HOST, Command::Truce(false));
        party.draw_the_boss(guest);
        party.order(guest, block);
        for attack in [BossMove::Projectile, BossMove::Slam] {
            let before = party.status(guest).guarded;
            party.order(HOST, Command::Boss(attack));
            party.run_for(ms(4000)).unwrap();
            assert!(party.status(guest).guarded > before, "{attack:?}");
        }
        assert_eq!(party.me(guest).hp, party.me(guest).max_hp);
    }
}

/// The soldiers' shots come from no script call, so they are forwarded: as strikes, or else as plain damage.
#[test]
fn a_guests_own_guard_refuses_a_forwarded_hit() {
    for off in [&[][..], &[Capability::Strikes]] {
        for (command, is_hurt) in [(Command::Idle, true), (Command::Guard, false)] {
            let host = SimKh2::with(options(0, 0), Choices::default(), off);
            let (mut party, [guest]) = Party::of(host, [varied(1, 0)]);
            party.play(HOST, Command::PartyRow(GARDEN[0] as u8, NO_COMPANIONS));
            party.request(
                HOST,
                coop_party::Request::Propose(coop_party::Game::run(party.game(HOST), "arena", 1).unwrap()),
            );
            party.wait_in(GARDEN);
            party.wait("the pack", 8000, |party| party.status(guest).enemies.len() == PACK);
            let [x, _, z] = party.status(guest).enemies[0].position;
            party.order(guest, Command::WalkTo([x, z]));
            party.run_for(ms(3000)).unwrap();
            // With the guest's own game under a truce, only forwarded hits can land there.
            party.order(guest, command);
            party.order(HOST, Command::Truce(false));
            party.run_for(ms(12_000)).unwrap();
            assert_eq!(party.me(guest).hp < party.me(guest).max_hp, is_hurt, "{off:?}");
        }
    }
}

#[test]
fn a_game_in_which_our_strikes_come_to_nothing_goes_over_to_plain_damage() {
    let flawed = |index| {
        let options = kh2_standin::Options { flaw: Some(Flaw::StrikesNeedAScript), ..options(index, 0) };
        SimKh2::with(options, Choices::default(), &[])
    };
    let (mut party, [guest]) = Party::of(flawed(0), [flawed(1)]);
    party.enter_the_lair();
    party.draw_the_boss(guest);
    for _ in 0..8 {
        party.play(HOST, Command::Boss(BossMove::Strike(1)));
    }
    assert!(party.said(guest, &format!("is now off: {}.", Capability::Strikes.title())));
    assert!(party.me(guest).hp < party.me(guest).max_hp);

    party.order(guest, Command::Fight);
    let news = format!("is now off: {}.", Capability::WholeHits.title());
    party.wait("the news", 20_000, |party| party.said(HOST, &news));
}

#[test]
fn once_more_holds_through_a_combo_and_a_limit_protects() {
    for orders in ORDERS {
        let (mut party, [guest, _]) = Party::in_the_lair(orders);
        party.draw_the_boss(guest);
        party.order(guest, Command::Abilities { second_chance: false, once_more: true });
        party.order(HOST, Command::Boss(BossMove::Strike(5)));
        party.order(HOST, Command::Boss(BossMove::Strike(200)));
        party.run_for(ms(3000)).unwrap();
        assert_eq!((party.me(guest).hp, party.status(guest).second_chances), (1, 1));

        party.order(guest, Command::Limit);
        party.wait("the Limit", 2000, |party| party.status(guest).limit_running);
        let before = party.status(guest).hits_taken;
        assert_eq!(party.play(HOST, Command::Boss(BossMove::Strike(200))).hits_taken, 0);
        assert_eq!(party.status(guest).hits_taken, before);
    }
}

#[test]
fn a_slams_dust_is_shown_once() {
    let (mut party, [guest, _]) = Party::in_the_lair(0);
    party.order(HOST, Command::Boss(BossMove::Slam));
    party.run_for(ms(6000)).unwrap();
    assert_eq!([HOST, guest].map(|id| party.status(id).script_calls.get("1/21").copied()), [Some(1); 2]);
}

#[test]
fn a_guest_who_comes_late_or_has_missed_calls_sees_the_room_as_it_is_and_takes_part() {
    let (mut party, [birch]) = Party::of(frail(0), [frail(1)]);
    party.enter_the_lair();
    party.order(HOST, Command::Chatter(600));
    party.run_for(ms(500)).unwrap();
    party.order(HOST, Command::Finishers(false));
    party.fight(HOST, |game| game.boss.as_ref().is_some_and(|boss| boss.body.hp < boss.floor + 30));
    party.cut(birch, ms(4000));
    party.order(HOST, Command::Chatter(0));
    party.fight(HOST, |game| game.lights == 1);
    let cedar = party.join(Setup::new(2, link()), frail(2));
    let look = |party: &Party, id| {
        let game = party.status(id);
        let boss = game.boss.map(|boss| (boss.body.hp, boss.part_hp, boss.floor, boss.hidden_parts, boss.states));
        (game.lights, game.room_parts_hidden, game.script_effects.len(), game.script_attacks.len(), boss)
    };
    party.wait("the same room for all", 20_000, |party| party.everyone(|id| look(party, id) == look(party, HOST)));
    party.order(cedar, Command::Fight);
    party.wait("the next room", 60_000, |party| party.everyone(|id| party.status(id).bonuses == [LAIR_BONUS]));
}

#[test]
fn when_the_hosts_game_goes_the_fight_starts_again_for_all_and_what_was_earned_stays() {
    let (mut party, [birch, cedar]) = Party::in_order(0);
    party.order_all(&Command::Boss(BossMove::Wait));
    party.enter(TRIAL);
    party.fight_on_to(LAIR);
    party.fight(birch, |game| game.boss.as_ref().is_some_and(|boss| boss.body.hp < boss.body.max_hp));
    party.kill(HOST);
    party.wait("a whole boss", 20_000, |party| {
        party
            .everyone(|id| party.status(id).boss.is_some_and(|boss| boss.body.hp == boss.body.max_hp && boss.floor > 0))
    });
    party.fight_on_to(AFTERMATH);
    assert!([birch, cedar].iter().all(|&id| party.status(id).bonuses == [TRIAL_BONUS, LAIR_BONUS]));
}

#[test]
fn an_unlisted_boss_stays_with_the_host_and_everyone_is_told_how_a_fight_is_played() {
    let unlisted = |index| with_table(index, |_| None);
    let (mut party, [guest]) = Party::of(unlisted(0), [unlisted(1)]);
    party.enter_the_lair();
    party.order(guest, Command::WalkTo(BEFORE_THE_BOSS));
    party.run_for(ms(8000)).unwrap();
    assert_eq!(party.boss(HOST).body.target, party.me(HOST).address);
    assert!(
        party.everyone(|id| party.said(id, "not in our table: you fight it together, but a boss goes for the host"))
    );

    let (party, _) = Party::in_the_lair(0);
    assert!(party.everyone(|id| party.said(id, "The Warden: you fight it together.")));
}

#[test]
fn final_xemnas_is_known_from_the_mods_own_table_and_grabs_only_the_host() {
    let (mut party, [guest, _]) = Party::in_order(0);
    party.enter(FINAL);
    party.order(guest, Command::WalkTo(BEFORE_THE_BOSS));
    party.run_for(ms(6000)).unwrap();
    party.order(HOST, Command::Boss(BossMove::Grab));
    party.wait("the grab", 8000, |party| party.status(HOST).grabs == 1);
    assert!(party.said(guest, "Final Xemnas: you fight it together, but"));
}

#[test]
fn a_fight_that_is_played_alone_has_the_guests_wait_and_then_follow() {
    let alone = |index| with_table(index, |row| Some(FightRow { play: Play::Alone, ..row }));
    let (mut party, [guest]) = Party::of(alone(0), [alone(1)]);
    party.order(HOST, Command::Warp(LAIR));
    party.wait("the news", 8000, |party| party.said(guest, "plays this part alone"));
    assert!(party.said(HOST, "The Warden: the leader plays it alone"));
    party.fight_on_to(AFTERMATH);
    assert_eq!([HOST, guest].map(|id| party.status(id).bonuses.len()), [1, 0]);
}

#[test]
fn a_fight_starts_again_if_the_game_that_was_to_run_it_never_began() {
    let (mut party, [birch, _]) = Party::in_order(0);
    party.order(HOST, Command::Warp(LAIR));
    party.wait("the news", 5000, |party| {
        party.events(HOST).iter().any(|it| it.to_string().ends_with("Olympus room 5."))
    });
    party.stall(HOST, ms(25_000));
    party.wait("a boss", 60_000, |party| party.status(birch).boss.is_some());
    party.run_for(ms(25_000)).unwrap();
    party.fight_on_to(AFTERMATH);
}
