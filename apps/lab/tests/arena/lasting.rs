//! What a party has decided, or owes, lasts through splits, crashes and evenings apart.

use arena_game::EnemyKind::{Brute, Imp};
use coop_party::{PartySecret, Request, Ruling, Status};
use coop_sim::{Conditions, PlayerId, Setup, SimGame};

use crate::stage::*;

const NEWCOMER: u8 = 7;

fn link() -> Conditions {
    Conditions::new(60, 0)
}

fn rule(party: &mut Party, leader: PlayerId, ruling: Ruling) {
    party.request(leader, Request::Moderate(ruling));
    party.run_for(ms(300)).unwrap();
}

fn ban(party: &mut Party, leader: PlayerId, victim: PlayerId) {
    let seat = party.member(victim).me().unwrap().seat;
    rule(party, leader, Ruling::Ban(seat));
}

fn code(party: &Party, id: PlayerId) -> PartySecret {
    party.member(id).record().unwrap().code
}

/// Calls at the door with nothing on disk, and then goes away. The error is the refusal.
fn knock(party: &mut Party, key: u8, secret: PartySecret) -> Result<(), String> {
    let caller = party.join(Setup { secret: Some(secret), ..Setup::new(key, link()) }, idle(9));
    party.wait("an answer", 10_000, |party| *party.member(caller).status() != Status::Joining);
    let answer = match party.member(caller).status() {
        Status::Ended(refusal) => Err(refusal.to_string()),
        _ => Ok(()),
    };
    quit(party, caller);
    answer
}

fn quit(party: &mut Party, id: PlayerId) {
    party.leave(id, false);
    party.run_for(ms(300)).unwrap();
    party.kill(id);
}

/// A game that never gets in. It keeps the simulator's clock going while nobody plays.
fn add_bystander(party: &mut Party) {
    party.join(Setup { secret: Some(PartySecret([99; 12])), ..Setup::new(9, link()) }, idle(9));
}

fn are_together(party: &Party, players: &[PlayerId]) -> bool {
    players.iter().all(|&id| {
        let member = party.member(id);
        let present = member.record().map_or(0, |record| record.members.iter().filter(|it| it.connected).count());
        *member.status() == Status::Seated && !member.is_adrift() && present == players.len()
    })
}

fn was_told(party: &Party, id: PlayerId, words: &str) -> bool {
    matches!(party.member(id).status(), Status::Ended(reason) if reason.to_string().contains(words))
}

#[test]
fn a_ban_a_code_and_a_lock_hold_when_the_other_side_of_a_split_wins() {
    let (mut party, [birch, cedar, elm]) = Party::gather(1, link());
    let old_code = code(&party, HOST);
    party.partition(&[birch, cedar], ms(7000));
    ban(&mut party, HOST, elm);
    rule(&mut party, HOST, Ruling::NewCode([7; 12]));
    rule(&mut party, HOST, Ruling::Lock(true));
    let new_code = code(&party, HOST);
    party.kill(elm);

    party.run_for(ms(7000)).unwrap();
    party.wait("the merge", 10_000, |party| are_together(party, &[HOST, birch, cedar]));
    party.run_for(ms(1000)).unwrap();

    assert!(!party.member(HOST).hosts());
    assert_eq!(code(&party, birch), new_code);
    assert!(knock(&mut party, 3, new_code).unwrap_err().contains("banned"));
    assert!(knock(&mut party, NEWCOMER, old_code).unwrap_err().contains("replaced"));
    assert!(knock(&mut party, NEWCOMER, new_code).unwrap_err().contains("locked"));
}

#[test]
fn a_ban_and_a_code_from_the_founders_absence_hold_once_their_maker_is_back() {
    let (mut party, [birch]) = Party::gather(1, link());
    let cedar = party.join(Setup::new(2, link()), idle(2));
    party.wait_in("hideout");
    add_bystander(&mut party);
    party.kill(HOST);
    party.wait("the succession", 10_000, |party| party.member(birch).hosts() && are_together(party, &[birch, cedar]));
    ban(&mut party, birch, cedar);
    rule(&mut party, birch, Ruling::NewCode([7; 12]));
    let new_code = code(&party, birch);
    party.kill(cedar);
    quit(&mut party, birch);

    let ash = party.start_again(HOST);
    party.run_for(ms(3000)).unwrap();
    let birch = party.start_again(birch);
    party.wait("the reunion", 5000, |party| are_together(party, &[ash, birch]));
    party.run_for(ms(1000)).unwrap();

    assert_eq!(code(&party, ash), new_code);
    assert!(knock(&mut party, 2, new_code).unwrap_err().contains("banned"));
}

#[test]
fn a_founder_who_hosts_alone_in_between_is_still_paid_what_their_held_seat_earned() {
    let (mut party, [birch]) = Party::facing(1, link(), &[Imp, Brute]);
    party.hero(birch).invulnerable = 1000.0;
    add_bystander(&mut party);
    party.kill(HOST);
    party.wait("the succession", 10_000, |party| party.member(birch).hosts());
    party.run_for(ms(3000)).unwrap();
    party.strike(birch, 0, 500);
    party.run_for(ms(2000)).unwrap();
    quit(&mut party, birch);

    let alone = party.start_again(HOST);
    party.run_for(ms(3000)).unwrap();
    quit(&mut party, alone);

    let ash = party.start_again(alone);
    party.run_for(ms(3000)).unwrap();
    party.start_again(birch);
    party.wait("the reward", 5000, |party| party.game(ash).rewards_stored() == 1);
}

#[test]
fn a_founder_who_quits_while_cut_off_finds_the_party_again() {
    let (mut party, [birch, cedar]) = Party::gather(1, link());
    party.cut(HOST, ms(10_000));
    party.run_for(ms(8000)).unwrap();
    quit(&mut party, HOST);
    party.run_for(ms(5000)).unwrap();

    let ash = party.start_again(HOST);
    party.wait("one party", 1500, |party| are_together(party, &[ash, birch, cedar]));
    assert!(!party.member(ash).hosts());
}

#[test]
fn a_player_who_is_banned_while_their_link_is_down_is_told_when_it_is_back() {
    let (mut party, [birch]) = Party::gather(1, link());
    party.cut(birch, ms(12_000));
    party.run_for(ms(9000)).unwrap();
    assert!(party.member(birch).hosts());
    ban(&mut party, HOST, birch);
    party.wait("the news", 10_000, |party| was_told(party, birch, "You are banned"));
}

#[test]
fn so_is_one_who_is_kicked_and_lacks_the_new_code() {
    let (mut party, [birch]) = Party::gather(1, link());
    party.cut(birch, ms(12_000));
    party.run_for(ms(9000)).unwrap();
    let seat = party.member(birch).me().unwrap().seat;
    rule(&mut party, HOST, Ruling::Kick(seat));
    rule(&mut party, HOST, Ruling::NewCode([7; 12]));
    party.wait("the news", 10_000, |party| was_told(party, birch, "code has been replaced"));
}

#[test]
fn a_member_is_back_with_whichever_code_they_came_by() {
    let (mut party, []) = Party::gather(1, link());
    rule(&mut party, HOST, Ruling::NewCode([7; 12]));
    let second = code(&party, HOST);
    let birch = party.join(Setup { secret: Some(second), ..Setup::new(1, link()) }, idle(1));
    party.wait_in("hideout");
    rule(&mut party, HOST, Ruling::NewCode([8; 12]));
    party.kill(birch);

    assert_eq!(knock(&mut party, 1, second), Ok(()));
    assert!(knock(&mut party, NEWCOMER, second).unwrap_err().contains("replaced"));
}

#[test]
fn a_side_that_played_on_for_longer_than_its_seats_were_held_still_merges_after_a_new_code() {
    let (mut party, [birch, cedar]) = Party::gather(1, link());
    party.cut(HOST, ms(75_000));
    party.run_for(ms(72_000)).unwrap();
    rule(&mut party, HOST, Ruling::NewCode([7; 12]));
    let new_code = code(&party, HOST);
    party.wait("the merge", 15_000, |party| are_together(party, &[HOST, birch, cedar]));
    party.wait("the code", 1000, |party| code(party, cedar) == new_code);
}

#[test]
fn a_founder_whose_party_is_full_is_told_and_opens_no_second_one() {
    let (mut party, [birch, cedar, elm]) = Party::gather(1, link());
    party.kill(HOST);
    party.run_for(ms(70_000)).unwrap();
    let fir = party.join_through(birch, Setup::new(4, link()), idle(4));
    party.wait("a full party", 5000, |party| are_together(party, &[birch, cedar, elm, fir]));

    let ash = party.start_again(HOST);
    party.run_for(ms(12_000)).unwrap();
    assert!(!party.member(ash).record().unwrap().open);
    assert!(party.said(ash, "has gone on without you"));
}

#[test]
fn two_sides_with_too_many_players_between_them_stay_apart_and_nobody_is_thrown_out() {
    let (mut party, [birch, cedar, elm]) = Party::gather(1, link());
    party.cut(HOST, ms(75_000));
    party.run_for(ms(70_000)).unwrap();
    let fir = party.join(Setup::new(4, link()), idle(4));
    party.wait("the founder's guest", 4000, |party| are_together(party, &[HOST, fir]));

    party.hear(HOST, "too many players");
    party.run_for(ms(5000)).unwrap();
    assert!(are_together(&party, &[HOST, fir]) && are_together(&party, &[birch, cedar, elm]));

    quit(&mut party, elm);
    party.wait("the merge", 15_000, |party| are_together(party, &[HOST, fir, birch, cedar]));
}
