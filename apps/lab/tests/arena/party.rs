//! Proposals, phases, doors and the load barrier.

use coop_party::{ChatLine, Phase, Request};
use coop_sim::{Conditions, PlayerId, Setup};

use crate::stage::*;

/// A host and two guests who answer only when a test says so.
fn undecided() -> (Party, [PlayerId; 2]) {
    let (mut party, []) = Party::gather(1, rough());
    party.set_agreeable(HOST, false);
    let guests = [1, 2].map(|key| party.join(Setup { agreeable: false, ..Setup::new(key, rough()) }, idle(key.into())));
    party.wait_in("hideout");
    (party, guests)
}

fn ask(party: &mut Party, proposer: PlayerId) {
    let before = party.count(HOST, "proposal");
    party.propose(proposer);
    party.wait("the popup", 2000, |party| party.everyone(|id| party.count(id, "proposal") > before));
}

fn phase(party: &Party) -> Phase {
    party.member(HOST).record().unwrap().phase
}

#[test]
fn the_leaders_no_or_silence_cancels() {
    let (mut party, [a, b]) = undecided();
    ask(&mut party, a);
    party.request(b, Request::Answer(true));
    party.request(HOST, Request::Answer(false));
    party.wait("the no", 2000, |party| party.everyone(|id| party.said(id, "cancelled: Ash said no")));
    ask(&mut party, a);
    party.wait("the silence", 16_000, |party| party.everyone(|id| party.said(id, "cancelled: Ash did not answer")));
    assert_eq!(phase(&party), Phase::Hideout);
}

#[test]
fn a_run_takes_those_who_said_yes_and_the_rest_may_follow() {
    let (mut party, [keen, silent]) = undecided();
    ask(&mut party, HOST);
    party.propose(keen);
    party.request(keen, Request::Answer(true));
    party.wait("the first wave", 18_000, |party| !party.world(keen).stage.enemies.is_empty());
    assert!(party.said(keen, "A proposal is open already"));
    assert_eq!(
        (phase(&party), party.zone(silent).as_str(), party.world(silent).heroes.len()),
        (Phase::Run, "hideout", 1)
    );
    assert_eq!(party.world(keen).stage.enemies[0].max_hp, 42, "it is scaled for two");
    assert_eq!(party.count(silent, "zone_entered"), 1, "those who stay do not reload");

    party.request(silent, Request::Answer(true));
    party.wait_in("arena");
    party.go(keen, "hideout");
    party.wait("quitting the run", 2000, |party| party.zone(keen) == "hideout");
    assert_eq!((phase(&party), party.count(HOST, "member_left")), (Phase::Run, 0));
    party.go(silent, "hideout");
    party.go(HOST, "hideout");
    party.wait("returning", 1000, |party| phase(party) == Phase::Returning);
    party.wait_in("hideout");
    party.wait("the hideout phase", 1000, |party| phase(party) == Phase::Hideout);
}

#[test]
fn twenty_transitions_in_a_row_leave_nobody_behind() {
    for seed in 0..5 {
        let (mut party, _) = Party::gather::<3>(seed, Conditions::new(100, 2));
        for zone in ["meadow", "ruins", "summit", "hideout"].into_iter().cycle().take(20) {
            party.go(HOST, zone);
            party.wait_in(zone);
        }
        party.settle().unwrap();
        assert!(party.everyone(|id| party.count(id, "zone_entered") == 21 && party.count(id, "desync") == 0));
    }
}

#[test]
fn of_many_quick_doors_the_newest_wins() {
    for seed in 0..30 {
        let (mut party, _) = Party::gather::<2>(seed, Conditions::worst());
        for (step, zone) in (0..).zip(["meadow", "ruins", "meadow", "hideout", "summit"].into_iter().cycle().take(18)) {
            party.go(HOST, zone);
            party.run_for(ms((seed * 37 + step * 101) % 500)).unwrap();
        }
        party.wait_in("meadow");
        party.run_for(ms(1000)).unwrap();
        party.settle().unwrap();
        assert!(
            party.everyone(|id| party.zone(id) == "meadow" && party.world(id).stage.enemies.len() == 6),
            "seed {seed}"
        );
    }
}

#[test]
fn a_guests_door_moves_nobody_and_says_why() {
    let (mut party, [guest]) = Party::gather(1, rough());
    party.go(guest, "meadow");
    party.wait("the answer", 2000, |party| party.said(guest, "only its leader, Ash, takes doors"));
    assert!(party.everyone(|id| party.zone(id) == "hideout"));
}

#[test]
fn the_barrier_waits_five_seconds_and_a_straggler_arrives_late() {
    let (mut party, [quick, slow]) = Party::gather(1, rough());
    party.stall(slow, ms(45_000));
    party.go(HOST, "meadow");
    party.run_for(ms(5000)).unwrap();
    assert!(
        party.member(HOST).is_held() && party.member(quick).is_held() && party.world(HOST).stage.enemies.is_empty()
    );
    party.wait("the release", 1500, |party| !party.world(quick).stage.enemies.is_empty());
    party.run_for(ms(39_000)).unwrap();
    party.wait_in("meadow");
    party.settle().unwrap();
    assert_eq!(party.count(HOST, "member_left"), 0);
}

#[test]
fn chat_reaches_everyone_once_and_in_order() {
    let (mut party, [guest, _]) = Party::gather(1, Conditions::worst());
    for line in 0..20 {
        party.request(guest, Request::Say(ChatLine::new(&format!("line {line}")).unwrap()));
    }
    party.run_for(ms(3000)).unwrap();
    let heard = |id| {
        party.events(id).iter().map(ToString::to_string).filter(|it| it.starts_with("Birch: ")).collect::<Vec<_>>()
    };
    assert!(party.everyone(|id| heard(id) == (0..20).map(|line| format!("Birch: line {line}")).collect::<Vec<_>>()));
}

#[test]
fn any_door_of_the_leaders_but_the_way_home_ends_the_run() {
    let (mut party, _) = Party::facing::<1>(1, rough(), &[arena_game::EnemyKind::Imp]);
    party.go(HOST, "meadow");
    party.wait_in("meadow");
    party.wait("the run's end", 1000, |party| phase(party) == Phase::Hideout);
}
