//! Crashes in the middle of a fight. A game that starts again is at its title screen, with its save file.

use coop_party::{Event, Game, Request};
use coop_sim::PlayerId;
use kh2_adapter::{Choices, Roster};
use kh2_standin::Command;
use kh2coop_lab::SimKh2;

use crate::chests::stored;
use crate::stage::*;
use crate::story::after;

/// Gives the player a moment at the title screen, in which the party is found, and then loads their last save.
fn restart(party: &mut Party, last: PlayerId, at_the_title: u64) -> PlayerId {
    let game = party.game(last).restarted();
    game.command(Command::Truce(true));
    let back = party.restart(last, game);
    party.run_for(ms(at_the_title)).unwrap();
    party.order(back, Command::Load);
    back
}

/// All have saved in the first room.
fn saved<const N: usize>(roster: Roster, orders: u64) -> (Party, [PlayerId; N]) {
    let game = |index| SimKh2::with(options(index, orders), Choices { roster, ..Choices::default() }, &[]);
    let (mut party, guests) = Party::of(game(0), std::array::from_fn(|index| game(index as u8 + 1)));
    party.order_all(&Command::Save);
    party.run_for(ms(2000)).unwrap();
    (party, guests)
}

fn go_to_the_hall(party: &mut Party) {
    party.order(HOST, door_to(HALL));
    party.wait_in(HALL);
    party.fight(HOST, is_half_fought);
}

fn go_to_the_garden(party: &mut Party) {
    party.request(HOST, Request::Propose(party.game(HOST).run("arena", 1).unwrap()));
    party.wait_in(GARDEN);
    party.fight(HOST, |it| it.deaths.len() == 1 && it.enemies.len() == PACK - 1);
}

/// Whether they are in one party and in `room`, see each other and the same `enemies`, and one of their games runs those.
fn fighting_together(party: &Party, players: &[PlayerId], room: [u16; 2], enemies: usize) -> bool {
    let host = |id| party.member(id).record().map(|it| it.host);
    let is_in = |&id: &PlayerId| {
        let status = party.status(id);
        let seen = party.game(id).inspect();
        let linked = !party.member(id).is_adrift() && host(id) == host(players[0]);
        let there = status.settled && status.location[..2] == room && seen.players.len() >= players.len();
        linked && there && seen.enemies.len() == enemies && health(party, id) == health(party, players[0])
    };
    players.iter().all(is_in) && players.iter().filter(|&&id| party.game(id).inspect().runs_enemies).count() == 1
}

/// Everyone fights until `done`, with no alarm raised.
fn finish(party: &mut Party, done: impl Fn(&Party, PlayerId) -> bool) {
    for command in [Command::Truce(false), Command::Fight].iter() {
        party.order_all(command);
    }
    party.wait("the end of the fight", 40_000, |party| party.everyone(|id| done(party, id)));
    for command in [Command::Truce(true), Command::Idle].iter() {
        party.order_all(command);
    }
    assert!(party.everyone(|id| !party.said(id, "Out of step")));
}

fn has_cleared(party: &Party, id: PlayerId) -> bool {
    party.events(id).iter().filter(|event| matches!(event, Event::EncounterCleared { .. })).count() == 1
}

fn has_no_enemies(party: &Party, id: PlayerId) -> bool {
    party.status(id).enemies.is_empty()
}

#[test]
fn a_killed_guest_is_back_in_three_seconds_and_two_loads_with_their_save_and_each_chest_once() {
    for (orders, away, at_the_title, free) in
        [(0, 0, 0, false), (0xFF, 3000, 1000, false), (0, 20_000, 1000, true), (0xFF, 8000, 0, true)]
    {
        let (mut party, [other, crashed]) = saved(Roster::Party, orders);
        let seat = party.member(crashed).me().unwrap().seat;
        party.play(crashed, Command::Open(1));
        party.play(crashed, Command::Save);
        party.play(crashed, Command::Open(2));
        go_to_the_hall(&mut party);
        free.then(|| party.travel_freely());
        let enemies = party.status(HOST).enemies.len();
        assert!(party.status(crashed).experience > 0);
        party.kill(crashed);
        party.run_for(ms(away)).unwrap();

        let back = restart(&mut party, crashed, at_the_title);
        party.time("a guest's return", 3000 - at_the_title + 2 * LOAD, |party| {
            fighting_together(party, &[HOST, other, back], HALL, enemies)
        });
        assert_eq!((party.member(back).me().unwrap().seat, party.status(back).experience), (seat, 0));
        finish(&mut party, has_no_enemies);
        party.run_for(ms(3000)).unwrap();
        assert_eq!((party.play(back, Command::Save).items, stored(&party, back)), (vec![1, 2], 1));
    }
}

#[test]
fn a_killed_guest_comes_back_to_our_own_fight_as_it_stands_with_a_chest_that_was_opened_meanwhile() {
    for roster in ROSTERS {
        let (mut party, [other, crashed]) = saved(roster, 0);
        go_to_the_garden(&mut party);
        party.kill(crashed);
        let back = restart(&mut party, crashed, 500);
        party.time("a guest's return to our fight", 2500 + 2 * LOAD, |party| {
            fighting_together(party, &[HOST, other, back], GARDEN, PACK - 1)
        });
        finish(&mut party, has_cleared);

        party.wait_in(START);
        party.kill(back);
        party.play(HOST, Command::Open(1));
        party.order(HOST, door_to(HALL));
        party.wait_in(HALL);
        let back = restart(&mut party, back, 500);
        party.wait_in(HALL);
        assert_eq!(party.play(back, Command::Idle).items, [1]);
    }
}

#[test]
fn with_the_host_killed_a_rooms_enemies_go_on_as_they_stand_and_the_host_comes_back_to_them() {
    for (orders, away, at_the_title) in [(0, 0, 0), (0xFF, 0, 2000), (0, 90_000, 0), (0xFF, 90_000, 2000)] {
        let (mut party, [a, b]) = saved(Roster::Party, orders);
        go_to_the_hall(&mut party);
        let enemies = party.status(HOST).enemies.len();
        let loads = party.status(a).loads;
        party.kill(HOST);
        party.time("the succession", 8000, |party| fighting_together(party, &[a, b], HALL, enemies));
        party.run_for(ms(away)).unwrap();

        let back = restart(&mut party, HOST, at_the_title);
        party.time("the host's return", 3000 - at_the_title + 2 * LOAD, |party| {
            fighting_together(party, &[a, b, back], HALL, enemies)
        });
        assert_eq!(party.status(a).loads, loads);
        finish(&mut party, has_no_enemies);
        party.order(back, Command::Door(0));
        party.wait_at(&[(back, START), (a, START), (b, START)]);
    }
}

#[test]
fn with_the_host_killed_our_own_fight_starts_again_and_is_cleared_with_the_host_back() {
    for (roster, at_once) in ROSTERS.into_iter().flat_map(|roster| [(roster, false), (roster, true)]) {
        let (mut party, [a, b]) = saved(roster, 0);
        go_to_the_garden(&mut party);
        let loads = [a, b].map(|id| party.status(id).loads);
        party.kill(HOST);
        let back = at_once.then(|| restart(&mut party, HOST, 0));
        party.time("the fight's new start", 8000, |party| {
            let anew = |(id, loads)| party.status(id).loads > loads && !party.game(id).inspect().enemies.is_empty();
            [a, b].into_iter().zip(loads).all(anew)
        });
        let back = back.unwrap_or_else(|| restart(&mut party, HOST, 1000));
        party.wait("the host's return", 10_000, |party| fighting_together(party, &[a, b, back], GARDEN, PACK));
        finish(&mut party, has_cleared);
        party.wait_at(&[(back, START), (a, START), (b, START)]);
    }
}

#[test]
fn while_the_host_is_away_the_story_is_theirs_and_stands_still() {
    let guests = [1, 2].map(|index| after(index, 0, &[Command::Flag(CHAPEL_SEEN), door_to(GALLERY)]));
    let (mut party, mut guests) = Party::of(after(0, 0, &[Command::Flag(THRONE_SEEN)]), guests);
    guests.sort_by_key(|&id| party.member(id).me().unwrap().seat);
    let [heir, other] = guests;
    party.kill(HOST);
    party.wait("the succession", 8000, |party| party.member(heir).hosts() && !party.member(heir).is_adrift());
    party.run_for(ms(3000)).unwrap();
    party.play(heir, Command::Flag(CHAPEL_SEEN));
    party.kill(other);
    let other = party.restart(other, varied(2, 0));
    party.wait_at(&[(other, START)]);
    party.order(heir, door_to(CHAPEL));
    party.wait("the held door", 10_000, |party| party.said(heir, "The story stands still"));
    party.play(heir, Command::WalkTo([0.0, 0.0]));
    party.order(heir, door_to(HALL));
    party.wait_at(&[(heir, HALL), (other, HALL)]);
    assert!(party.everyone(|id| party.status(id).flags == [THRONE_SEEN] && party.status(id).cutscenes.is_empty()));
}

#[test]
fn a_host_who_is_killed_in_a_fight_of_their_own_leaves_nobody_waiting() {
    let (mut party, [a, b]) = Party::of(with_a_lone_dungeon(0, 0), [1, 2].map(|index| with_a_lone_dungeon(index, 0)));
    party.play(HOST, Command::Save);
    party.order(HOST, door_to(DUNGEON));
    party.wait("the wait", 10_000, |party| [a, b].into_iter().all(|id| party.said(id, "plays this part alone")));
    party.run_for(ms(4000)).unwrap();
    party.kill(HOST);
    party.wait("the succession", 8000, |party| {
        party.said(b, "hosts the party now") && fighting_together(party, &[a, b], START, 0)
    });
    let back = restart(&mut party, HOST, 1000);
    party.wait("the host's return", 5000, |party| fighting_together(party, &[a, b, back], START, 0));
}

#[test]
fn a_host_who_is_cut_off_in_a_fight_of_their_own_is_not_taken_out_of_it() {
    let (mut party, [a, b]) = Party::of(with_a_lone_dungeon(0, 0), [1, 2].map(|index| with_a_lone_dungeon(index, 0)));
    party.play(HOST, Command::Save);
    party.order(HOST, door_to(DUNGEON));
    party.wait("the wait", 10_000, |party| [a, b].into_iter().all(|id| party.said(id, "plays this part alone")));
    party.run_for(ms(4000)).unwrap();
    let loads = party.status(HOST).loads;
    party.cut(HOST, ms(10_000));
    party.run_for(ms(20_000)).unwrap();
    let linked = party.member(HOST).record().unwrap().members.iter().filter(|it| it.connected).count();
    assert_eq!((party.status(HOST).loads, linked), (loads, 3));
}

#[test]
fn a_party_that_is_hosted_from_the_title_screen_shares_its_first_room() {
    for orders in ORDERS {
        let (mut party, []) = saved(Roster::Party, orders);
        party.kill(HOST);
        let host = restart(&mut party, HOST, 500);
        let guest = party.join(coop_sim::Setup::new(1, link()), game(1, Roster::Party));
        party.wait("both", 10_000, |party| party.shows(guest, host).is_some());
        assert!(!party.said(guest, "plays this part alone"));
    }
}
