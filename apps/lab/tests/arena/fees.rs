//! A reality's shard: paid once if it is played, and not at all otherwise.

use coop_party::seam::{Fee, Price};
use coop_party::{Phase, PlayerKey, Request, Reward, RewardId, Ruling};
use coop_sim::{Conditions, PlayerId, SimGame};

use crate::stage::*;

fn shards(party: &Party, id: PlayerId) -> u64 {
    party.profile(id).shards
}

#[test]
fn only_the_proposer_pays_and_only_when_it_starts() {
    let (mut party, [proposer]) = well_off(1, distant());
    party.set_agreeable(HOST, false);
    for (yes, left) in [(false, 2), (true, 1)] {
        party.propose_run(proposer, "reality", 4);
        party.run_for(ms(3000)).unwrap();
        assert_eq!(shards(&party, proposer), 2);
        party.request(HOST, Request::Answer(yes));
        party.run_for(ms(2000)).unwrap();
        assert_eq!((shards(&party, HOST), shards(&party, proposer)), (2, left));
    }
    party.wait_in("reality");
    assert_eq!(party.game(proposer).fees(), (1, 0));

    for id in [HOST, proposer] {
        party.go(id, "hideout");
    }
    party.wait("the bill", 3000, |party| party.game(proposer).fees() == (0, 1));
    assert_eq!((shards(&party, proposer), party.count(proposer, "reward")), (1, 0));
}

#[test]
fn a_proposer_with_no_shard_is_told_before_anyone_is_asked() {
    let (mut party, [guest]) = Party::gather(1, distant());
    party.propose_run(guest, "reality", 1);
    party.hear(guest, "A reality costs a shard, and you have none.");
    party.run_for(ms(1000)).unwrap();
    assert_eq!(party.count(HOST, "proposal"), 0);
}

#[test]
fn a_shard_that_cannot_be_set_aside_on_disk_cancels_it_and_is_kept() {
    let (mut party, [guest]) = well_off(1, distant());
    party.game(guest).disk.set_full(true);
    party.propose_run(guest, "reality", 1);
    party.hear(HOST, "The proposal is cancelled: Birch could not pay in time.");
    party.game(guest).disk.set_full(false);
    party.run_for(ms(1000)).unwrap();
    assert_eq!((shards(&party, guest), party.game(guest).fees()), (2, (0, 0)));
}

fn fee(name: &str) -> Fee {
    Fee::new(RewardId::new(name, PlayerKey([1; 32])), Price::new([1]))
}

fn bill(name: &str) -> Reward {
    Reward::bill(fee(name), None)
}

#[test]
fn a_bill_for_a_fee_that_was_never_held_is_not_paid() {
    let (mut party, [guest]) = well_off(1, distant());
    party.tamper(guest, |orders| orders.bills = vec![bill("01")]);
    party.run_for(ms(200)).unwrap();
    assert_eq!((shards(&party, guest), party.game(guest).fees()), (2, (0, 0)));
}

#[test]
fn a_run_that_only_a_cut_off_host_played_is_paid_when_the_party_is_one_again() {
    let mut paid_late = false;
    for moment in (100..500).step_by(40) {
        let (mut party, [proposer, _]) = well_off(1, Conditions::new(100, 0));
        party.propose_run(proposer, "reality", 1);
        party.run_for(ms(moment)).unwrap();
        party.partition(&[HOST], ms(80_000));
        party.run_for(ms(9000)).unwrap();
        let started = party.zone(HOST) == "reality";
        let before = shards(&party, proposer);
        for id in party.players() {
            party.hero(id).invulnerable = 1000.0;
        }
        party.run_for(ms(60_000)).unwrap();
        // The others' seats are free by now, so the run ends with the host's part in it.
        party.go(HOST, "hideout");
        party.run_for(ms(25_000)).unwrap();
        assert_eq!(shards(&party, proposer), 2 - u64::from(started), "cut off after {moment} ms");
        paid_late |= started && before == 2;
    }
    assert!(paid_late);
}

#[test]
fn a_proposer_whose_shard_is_gone_when_it_is_due_cancels_it() {
    let (mut party, [guest]) = well_off(1, distant());
    party.set_agreeable(HOST, false);
    // Two earlier runs' fees were held and given back, and now their bills come in.
    for id in ["01", "02"] {
        let fee = fee(id);
        let mut frames = 0..;
        party.tamper(guest, move |orders| {
            orders.fee = orders.fee.or(frames.next().is_some_and(|it| it < 10).then_some(fee))
        });
        party.run_for(ms(500)).unwrap();
    }
    party.propose_run(guest, "reality", 1);
    party.wait("the popup", 1000, |party| party.member(HOST).owes_answer());
    party.tamper(guest, move |orders| orders.bills.extend([bill("01"), bill("02")]));
    party.request(HOST, Request::Answer(true));
    party.hear(HOST, "The proposal is cancelled: Birch cannot pay.");
    assert_eq!(
        (shards(&party, guest), party.profile(guest).shards_owing, party.zone(HOST).as_str()),
        (0, 0, "hideout")
    );
}

/// Kills `victim` at each moment from the yes to well after the start, and has everyone meet again.
fn crash_at_every_moment(proposer_is_host: bool, victim_is_host: bool) {
    let mut seen = Vec::new();
    for moment in (0..700).step_by(20) {
        let (mut party, [guest, witness]) = well_off(1, Conditions::new(100, 0));
        let [proposer, victim] = [proposer_is_host, victim_is_host].map(|host| if host { HOST } else { guest });
        party.propose_run(proposer, "reality", 1);
        party.run_for(ms(moment)).unwrap();
        party.kill(victim);
        let was_held = party.game(proposer).fees().0 == 1;
        party.run_for(ms(12_000)).unwrap();
        let again = party.start_again(victim);
        party.run_for(ms(6000)).unwrap();

        let proposer = if proposer == victim { again } else { proposer };
        let started = party.member(witness).record().unwrap().phase == Phase::Run;
        let profile = party.profile(proposer);
        assert_eq!(
            (profile.shards, party.game(proposer).fees().0),
            (2 - u64::from(started), usize::from(started)),
            "killed after {moment} ms"
        );
        seen.push((was_held, started));
    }
    assert!(seen.contains(&(true, true)) && seen.contains(&(false, false)), "{seen:?}");
    assert!(proposer_is_host || !victim_is_host || seen.contains(&(true, false)), "{seen:?}");
}

#[test]
fn a_proposer_who_crashes_between_paying_and_starting_neither_loses_the_shard_nor_plays_free() {
    crash_at_every_moment(false, false);
}

#[test]
fn nor_does_one_whose_host_crashes_then() {
    crash_at_every_moment(false, true);
}

#[test]
fn nor_does_a_host_who_proposed_it() {
    crash_at_every_moment(true, true);
}

#[test]
fn a_reality_that_is_lost_when_its_side_of_a_split_gives_way_costs_nothing() {
    let (mut party, [birch, _]) = well_off(1, Conditions::new(60, 0));
    party.cut(birch, ms(20_000));
    party.run_for(ms(9000)).unwrap();
    party.propose_run(birch, "reality", 1);
    party.wait("the reality", 8000, |party| party.zone(birch) == "reality");
    party.hero(birch).invulnerable = 1000.0;

    party.wait("the merge", 20_000, |party| party.zone(birch) == "hideout");
    party.run_for(ms(1000)).unwrap();
    assert_eq!(shards(&party, birch), 2 + party.profile(birch).shards_found);
    assert!(party.said(birch, "you have your shard back"));
}

#[test]
fn a_solo_reality_is_free_if_a_crash_ends_it_and_paid_for_if_its_player_quits() {
    for crashes in [true, false] {
        let (mut party, []) = well_off(1, Conditions::default());
        party.propose_run(HOST, "reality", 1);
        party.wait_in("reality");
        if !crashes {
            party.quit(HOST, false);
        }
        party.kill(HOST);
        let again = party.start_again(HOST);
        party.wait("the fee's end", 3000, |party| party.game(again).fees().0 == 0);
        assert_eq!(shards(&party, again), if crashes { 2 } else { 1 });
    }
}

#[test]
fn a_payer_who_is_kicked_out_of_their_reality_has_the_shard_back() {
    let (mut party, [birch]) = well_off(1, distant());
    party.propose_run(birch, "reality", 1);
    party.wait_in("reality");
    let seat = party.member(birch).me().unwrap().seat;
    party.request(HOST, Request::Moderate(Ruling::Kick(seat)));
    party.run_for(ms(1000)).unwrap();

    party.kill(birch);
    let again = party.start_again(birch);
    party.run_for(ms(3000)).unwrap();
    assert_eq!((shards(&party, again), party.game(again).fees()), (2, (0, 0)));
}
