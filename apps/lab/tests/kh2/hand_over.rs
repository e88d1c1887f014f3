//! A room's fight passing from one game to another, or waiting for its owner.

use coop_party::{ActorId, Game, Health};
use coop_sim::{PlayerId, Setup};
use kh2_adapter::Roster;
use kh2_standin::Command;

use crate::stage::*;

fn enemies(party: &Party, id: PlayerId) -> Vec<(ActorId, Health)> {
    let mut enemies: Vec<_> = party.game(id).inspect().enemies.iter().map(|it| (it.id, it.hp)).collect();
    enemies.sort_unstable_by_key(|&(id, _)| id);
    enemies
}

fn owns(party: &Party, id: PlayerId) -> bool {
    party.game(id).inspect().runs_enemies
}

#[test]
fn a_frozen_owners_enemies_go_on_in_another_game_and_come_back_to_it_as_mirrors() {
    for orders in ORDERS {
        let (mut party, [heir]) = Party::in_the_hall(orders);
        let before = enemies(&party, HOST);
        let bodies = [HOST, heir].map(|id| party.status(id).enemies);
        party.stall(HOST, ms(3000));
        party.wait("the hand-over", 1000, |party| owns(party, heir));
        party.run_for(ms(500)).unwrap();
        assert!(party.status(heir).brain_ticks > 0 && enemies(&party, heir) == before);

        party.wait("the old owner", 4000, |party| !owns(party, HOST));
        party.run_for(ms(2500)).unwrap();
        for (id, bodies) in [HOST, heir].into_iter().zip(bodies) {
            let now = party.status(id).enemies;
            assert!(now.iter().zip(&bodies).all(|(now, then)| now.address == then.address && gap(now, then) < 5.0));
            assert_eq!((enemies(&party, id), now.len()), (before.clone(), bodies.len()));
        }
        party.order(heir, Command::Truce(false));
        party.fight(HOST, |it| it.deaths.len() == 4);
        assert!(party.status(heir).deaths.len() == 4 && party.everyone(|id| !party.said(id, "Out of step")));
    }
}

#[test]
fn when_the_owner_walks_out_the_dead_stay_dead_and_the_next_pack_spawns() {
    for orders in ORDERS {
        let (mut party, [heir]) = Party::in_the_hall(orders);
        party.travel_freely();
        let before = enemies(&party, heir);
        party.order(HOST, Command::Door(0));
        party.wait("the door", 8000, |party| !party.status(HOST).settled);
        party.wait("the hand-over", 1000, |party| owns(party, heir));
        party.play(heir, Command::WalkTo([0.0, 1000.0]));
        party.run_for(ms(2000)).unwrap();
        let after = enemies(&party, heir);
        let same = |((id, then), (it, now)): (&(_, Health), &(_, Health))| {
            id == it && (then.share() - now.share()).abs() < 0.02
        };
        assert!(after.len() == before.len() && before.iter().zip(&after).all(same), "{before:?} {after:?}");
        assert!(before.iter().zip(&after).all(|((_, then), (_, now))| then.max * 2 == now.max * 3), "scaled for one");

        party.order(heir, Command::WalkTo([2500.0, 0.0]));
        party.wait("the far pack", 10_000, |party| party.status(heir).enemies.len() == before.len() + 2);
    }
}

#[test]
fn a_pack_that_the_owner_had_only_begun_is_finished_by_the_heir_with_each_enemy_once() {
    for orders in ORDERS {
        let (mut party, [heir]) = Party::in_order(orders);
        party.visit(HALL);
        party.order(HOST, Command::WalkTo([0.0, 1000.0]));
        party.wait("the first enemy", 8000, |party| !party.status(heir).enemies.is_empty());
        party.kill(HOST);
        party.wait("the hand-over", 15_000, |party| owns(party, heir));
        assert!(party.status(heir).enemies.len() < 4);
        party.order(heir, Command::Truce(false));
        party.fight(heir, |it| it.deaths.len() == 4);
        party.play(heir, Command::WalkTo([0.0, 1000.0]));
        party.run_for(ms(3000)).unwrap();
        let mut status = party.status(heir);
        status.deaths.sort_unstable();
        assert_eq!((status.deaths, status.enemies.len()), (vec![21, 22, 23, 24], 0));
    }
}

#[test]
fn the_owners_menu_pauses_the_others_for_thirty_seconds_and_nothing_is_saved_up() {
    for orders in ORDERS {
        let (mut party, [guest, _]) = Party::in_the_hall(orders);
        party.order_all(&Command::Truce(false));
        party.order(guest, Command::Fight);
        party.wait("the guest's first hit", 10_000, |party| party.status(guest).hits_landed > 0);
        party.order(HOST, PAUSE);
        party.wait("the pause", 1500, |party| party.said(guest, "Paused by Ash"));
        party.run_for(ms(1000)).unwrap();
        let before = party.status(guest);
        let theirs = health(&party, guest);
        party.play(guest, Command::Hurt(9));
        party.play(guest, Command::WalkTo([0.0, 0.0]));
        party.run_for(ms(25_000)).unwrap();
        let me = party.me(guest);
        let was = before.player.unwrap();
        assert_eq!((me.hp, me.position, party.status(guest).hits_landed), (was.hp, was.position, before.hits_landed));

        party.order_all(&Command::Truce(true));
        party.play(HOST, PAUSE);
        assert!(owns(&party, HOST) && party.me(guest).hp == was.hp && gap(&party.me(guest), &was) > 100.0);
        assert_eq!((health(&party, HOST), health(&party, guest)), (theirs.clone(), theirs));
    }
}

#[test]
fn our_own_fight_waits_for_a_frozen_owner_and_is_never_handed_over() {
    let (mut party, [guest]) = Party::at_the_fight(Roster::Party);
    party.stall(HOST, ms(10_000));
    party.run_for(ms(6000)).unwrap();
    assert_eq!(party.play(guest, Command::Hurt(9)).player.unwrap().hp, 60);
    party.run_for(ms(3000)).unwrap();
    assert!(owns(&party, HOST) && party.status(guest).brain_ticks == 0 && party.said(guest, "Paused by Ash"));
    assert_eq!(party.play(guest, Command::Hurt(9)).player.unwrap().hp, 51);
}

#[test]
fn a_friend_who_joins_as_an_enemy_dies_sees_the_living_and_the_open_chest_and_is_paid_for_neither() {
    for orders in ORDERS {
        let (mut party, []) = Party::in_the_hall(orders);
        party.play(HOST, Command::Open(411));
        let friend = party.join(Setup::new(1, link()), varied(1, orders));
        party.order(friend, Command::Truce(true));
        party.wait("the friend's load", 5000, |party| party.status(friend).location[..2] == HALL);
        party.stall(friend, ms(15_000));
        let dead = party.status(HOST).deaths.len();
        party.fight(HOST, |it| it.deaths.len() > dead);
        party.wait("the friend", 20_000, |party| !party.status(friend).enemies.is_empty());
        party.run_for(ms(3000)).unwrap();
        let status = party.status(friend);
        assert_eq!(health(&party, friend), health(&party, HOST));
        assert_eq!((status.closed_chests, status.items, status.deaths, status.drops), (vec![], vec![], vec![], 0));
    }
}
