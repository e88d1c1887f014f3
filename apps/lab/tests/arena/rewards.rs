//! Exactly once, through crashes and a full disk.

use arena_game::EnemyKind::{Brute, Imp};
use coop_sim::{Conditions, Setup, SimGame};
use kh2coop_lab::SimArena;

use crate::stage::*;

#[test]
fn a_crash_at_any_moment_of_delivery_leaves_the_reward_once() {
    let mut stored_before_the_crash = Vec::new();
    for moment in (0..300).step_by(15) {
        let (mut party, [guest]) = Party::facing(1, Conditions::new(100, 0), &[Imp, Brute]);
        party.strike(HOST, 0, 500);
        party.run_for(ms(moment + 20)).unwrap();
        party.disconnect(guest);
        party.quit(HOST, false);
        let disk = party.game(guest).disk.clone();
        let stored = party.stored().clone();
        stored_before_the_crash.push(disk.kept().profile.prizes);

        // The next day, after both programs have started again.
        let mut party = Party::resume(2, idle(0), stored);
        party.join(Setup::new(1, rough()), SimArena::on_disk(1, disk.clone()));
        party.wait_in("hideout");
        party.run_for(ms(1500)).unwrap();
        assert_eq!(disk.kept().profile.xp, 5, "crashed after {moment} ms");
        assert_eq!(party.stored().debts().iter().len(), 0);
    }
    assert!(stored_before_the_crash.contains(&0) && stored_before_the_crash.contains(&1));
}

#[test]
fn a_held_seat_earns_and_a_stale_copy_of_that_debt_pays_nothing_more() {
    let (mut party, [guest]) = Party::facing(1, rough(), &[Imp, Brute]);
    party.disconnect(guest);
    party.strike(HOST, 0, 500);
    party.settle().unwrap();
    let disk = party.game(guest).disk.clone();
    for evening in 2..4 {
        let mut later = Party::resume(evening, idle(0), party.stored().clone());
        let back = later.join(Setup::new(1, rough()), SimArena::on_disk(1, disk.clone()));
        later.wait_in("hideout");
        later.settle().unwrap();
        assert_eq!((later.game(back).rewards_stored(), later.stored().debts().iter().len()), (1, 0));
    }
}

#[test]
fn a_failed_write_is_never_reported_as_saved() {
    let (mut party, [guest]) = Party::facing(1, rough(), &[Imp, Brute]);
    party.game(guest).disk.set_full(true);
    party.strike(HOST, 0, 500);
    party.run_for(ms(2000)).unwrap();
    assert_eq!((party.count(guest, "reward"), party.count(guest, "error")), (0, 1));
    assert_eq!(party.stored().debts().iter().len(), 1);
    party.game(guest).disk.set_full(false);
    party.settle().unwrap();
    assert_eq!((party.count(guest, "reward"), party.game(guest).disk.kept().profile.xp), (1, 5));
}
