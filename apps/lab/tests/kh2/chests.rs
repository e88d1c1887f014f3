//! One item for each player from each chest.

use coop_party::Event;
use coop_party::seam::{ChestId, Orders};
use coop_sim::PlayerId;
use kh2_standin::Command;

use crate::stage::*;
use crate::story::loaded_solo;

pub(crate) fn stored(party: &Party, id: PlayerId) -> usize {
    party.events(id).iter().filter(|event| matches!(event, Event::Reward { .. })).count()
}

/// The guest stands in the hall, and the host in the first room, which has three chests.
fn apart(orders: u64) -> (Party, PlayerId) {
    let (mut party, [guest]) = Party::in_order(orders);
    party.travel_freely();
    party.order(guest, door_to(HALL));
    party.wait_at(&[(guest, HALL)]);
    (party, guest)
}

#[test]
fn two_chests_opened_in_the_same_tick_stay_open_everywhere_and_pay_each_player_once() {
    for orders in ORDERS {
        let (mut party, [a, b]) = Party::in_order(orders);
        party.order(a, Command::Open(1));
        party.play(b, Command::Open(2));
        // The chest still stands shut in this game, and opening it is how its item comes.
        assert!(party.play(HOST, Command::Open(1)).items == [1] && party.said(HOST, "opened a chest here"));
        for (door, room) in [(door_to(HALL), HALL), (Command::Door(0), START)] {
            party.order(HOST, door);
            party.wait_in(room);
            party.run_for(ms(2000)).unwrap();
        }
        for id in party.players() {
            assert_eq!((party.status(id).items, party.status(id).closed_chests), (vec![1, 2], vec![200]));
        }
    }
}

#[test]
fn items_wait_for_a_menu_to_close_and_come_one_at_a_time() {
    for orders in ORDERS {
        let (mut party, guest) = apart(orders);
        party.play(guest, PAUSE);
        for chest in [1, 2, 200] {
            party.play(HOST, Command::Open(chest));
        }
        assert!(party.status(guest).items.is_empty());
        party.order(guest, PAUSE);
        party.wait("the first item", 1000, |party| party.status(guest).items == [1]);
        assert_eq!(party.play(guest, Command::Open(411)).closed_chests, [411], "it would have jammed the window");
        party.run_for(ms(2000)).unwrap();
        assert_eq!(party.play(guest, Command::Open(411)).items, [1, 2, 3, 4]);
        assert_eq!(party.status(HOST).items, [1, 2, 3, 4]);
    }
}

#[test]
fn a_reward_is_owed_until_a_save_holds_it_and_comes_again_after_a_crash_or_a_continue() {
    for orders in ORDERS {
        let (mut party, guest) = apart(orders);
        party.play(HOST, Command::Open(1));
        party.play(guest, Command::Hurt(999));
        party.play(guest, Command::Press(CROSS));
        assert_eq!((party.play(guest, Command::Idle).items, stored(&party, guest)), (vec![1], 0));

        party.kill(guest);
        let guest = party.join(coop_sim::Setup::new(1, link()), varied(1, orders));
        party.wait_at(&[(guest, HALL)]);
        party.wait("the item", 15_000, |party| party.status(guest).items == [1]);
        party.run_for(ms(2000)).unwrap();
        assert_eq!((party.play(guest, Command::Save).items, stored(&party, guest)), (vec![1], 1));
        let solo = loaded_solo(&party, guest);
        assert_eq!((solo.items, solo.chests), (vec![1], vec![1]));
    }
}

#[test]
fn a_player_whose_save_already_has_the_chest_gets_nothing_more_and_is_owed_nothing() {
    let mut veteran = varied(1, 0);
    play_alone(&mut veteran, &[Command::Open(1), Command::Save, Command::Quit, Command::Load]);
    let (mut party, [guest]) = Party::of(varied(0, 0), [veteran]);
    let owed = std::rc::Rc::new(std::cell::Cell::new((false, 0)));
    let seen = owed.clone();
    party.tamper(guest, move |orders| {
        seen.update(|(ever, _)| (ever || !orders.rewards.is_empty(), orders.rewards.len()))
    });
    party.play(HOST, Command::Open(1));
    party.order(HOST, door_to(HALL));
    party.wait_in(HALL);
    assert_eq!((party.play(guest, Command::Idle).items, owed.get(), stored(&party, guest)), (vec![1], (true, 0), 0));
}

#[test]
fn a_reward_that_names_no_chest_of_this_games_gives_nothing() {
    for chest in [7, 0, 5, 412, u16::MAX].map(|bit| Some(ChestId(bit))).into_iter().chain([None]) {
        let (mut party, guest) = apart(0);
        party.tamper(guest, move |orders: &mut Orders| orders.rewards.iter_mut().for_each(|it| it.chest = chest));
        party.play(HOST, Command::Open(1));
        assert!(party.status(guest).items.is_empty());
    }
}
