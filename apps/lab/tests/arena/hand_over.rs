//! A zone changes hands in the middle of a fight.

use arena_game::EnemyKind::{Brute, Imp, Warden};
use coop_party::Game;
use coop_sim::{Conditions, PlayerId};

use crate::stage::*;

fn owns(party: &Party, id: PlayerId) -> bool {
    party.game(id).inspect().runs_enemies
}

/// Waits for one of `guests` to take over, and checks in every frame until well after that no enemy of theirs jumps,
/// heals or vanishes.
fn watch_the_hand_over(party: &mut Party, guests: [PlayerId; 2]) {
    let look = |party: &Party| guests.map(|id| party.game(id).inspect().enemies);
    let mut before = look(party);
    let start = party.now();
    let mut taken = None;
    party.wait("the hand-over", 3000, |party| {
        for (old, new) in std::mem::replace(&mut before, look(party)).iter().zip(&before) {
            assert_eq!(old.len(), new.len());
            for (old, new) in old.iter().zip(new) {
                assert!(new.id == old.id && new.hp.share() <= old.hp.share() + 0.005, "{old:?} became {new:?}");
                assert!(new.position.distance(old.position) < 100.0, "{old:?} became {new:?}");
            }
        }
        taken = taken.or(guests.iter().any(|&id| owns(party, id)).then(|| party.now()));
        taken.is_some_and(|at| party.now() - at > ms(800))
    });
    assert!(taken.unwrap() - start < ms(1000), "it took {:?}", taken.unwrap() - start);
}

#[test]
fn an_owner_who_leaves_drops_or_stalls_is_replaced_within_a_second() {
    let faults: [fn(&mut Party); 4] = [
        |party| party.leave(HOST, false),
        |party| party.disconnect(HOST),
        |party| party.stall(HOST, ms(2000)),
        |party| party.stall(HOST, ms(30_000)),
    ];
    for (seed, fault) in (0..12).zip(faults.into_iter().cycle()) {
        let (mut party, guests) = Party::facing::<2>(seed, Conditions::new(100, 2), &[Brute, Warden]);
        party.strike(guests[0], 0, 30);
        party.run_for(ms(1000)).unwrap();
        party.strike(guests[1], 1, 50);
        fault(&mut party);
        watch_the_hand_over(&mut party, guests);
        assert!(guests.iter().all(|&id| party.count(id, "zone_entered") == 2 && party.count(id, "desync") == 0));
    }
}

#[test]
fn hits_land_once_across_a_hand_over_and_the_zone_never_goes_back() {
    for seed in 0..20 {
        let (mut party, [a, b]) = Party::facing(seed, rough(), &[Brute, Imp]);
        party.strike(HOST, 0, 1);
        party.run_for(ms(seed * 3)).unwrap();
        party.stall(HOST, ms(3000));
        for _ in 0..10 {
            for (id, damage) in [(a, 2), (b, 7)] {
                party.strike(id, 0, damage);
            }
            party.run_for(ms(110)).unwrap();
            if party.hp(a, 1).is_some() {
                party.strike(a, 1, 25);
            }
        }
        party.run_for(ms(3000)).unwrap();
        party.settle().unwrap();
        assert!(
            party.everyone(|id| party.hp(id, 0) == Some(200 - 91) && party.count(id, "enemy_died") == 1),
            "seed {seed}"
        );
        assert!(party.everyone(|id| party.count(id, "reward") == 1) && !owns(&party, HOST));
    }
}

#[test]
fn a_hit_lands_even_if_its_attacker_has_gone_by_the_time_there_is_an_owner() {
    let (mut party, [attacker, heir]) = Party::facing(1, Conditions::new(40, 0), &[Brute]);
    party.stall(HOST, ms(30_000));
    party.strike(attacker, 0, 100);
    party.run_for(ms(50)).unwrap();
    party.disconnect(attacker);
    party.wait("the hand-over", 1000, |party| owns(party, heir));
    party.run_for(ms(200)).unwrap();
    assert_eq!(party.game(heir).inspect().enemies[0].hp.share(), 0.5);
}

#[test]
fn a_kill_by_an_owner_who_was_cut_off_counts_once_and_does_not_come_back() {
    let (mut party, [first, second]) = Party::facing(1, Conditions::new(60, 0), &[Brute, Imp]);
    party.stall(HOST, ms(1500));
    party.run_for(ms(2000)).unwrap();
    let owner = if owns(&party, first) { first } else { second };
    party.cut(owner, ms(2000));
    party.run_for(ms(1500)).unwrap();
    party.strike(owner, 1, 999);
    assert!(party.hp(owner, 1).is_none() && party.players().iter().filter(|&&id| owns(&party, id)).count() == 2);
    party.run_for(ms(5000)).unwrap();
    party.settle().unwrap();
    assert!(party.everyone(|id| (party.count(id, "enemy_died"), party.count(id, "reward")) == (1, 1)));
}

#[test]
fn a_lone_owner_keeps_the_zone_through_any_stall() {
    let (mut party, []) = Party::facing(1, rough(), &[Brute]);
    party.strike(HOST, 0, 40);
    party.stall(HOST, ms(90_000));
    party.run_for(ms(90_100)).unwrap();
    assert_eq!((party.hp(HOST, 0), party.hub().hand_overs().all, party.count(HOST, "paused")), (Some(60), 0, 0));
}
