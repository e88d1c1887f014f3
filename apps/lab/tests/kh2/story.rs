//! The host's story in a guest's game, and the guest's own in their save.

use coop_party::Game;
use coop_party::seam::Report;
use coop_sim::PlayerId;
use kh2_adapter::{Capability, Choices};
use kh2_standin::{Command, Machine, Native, Options, Status};
use kh2_standin_openkh::built_package;
use kh2coop_lab::{SimKh2, StandIn};

use crate::stage::*;

const SAVE: u64 = 0x9A_98B0;
const BOTH_FLAGS: [Command; 2] = [Command::Flag(THRONE_SEEN), Command::Flag(CHAPEL_SEEN)];

pub(crate) fn after(index: u8, orders: u64, commands: &[Command]) -> SimKh2 {
    let mut game = varied(index, orders);
    play_alone(&mut game, commands);
    game
}

/// What `id`'s save file gives in a game with no mod.
pub(crate) fn loaded_solo(party: &Party, id: PlayerId) -> Status {
    let native = Native::new(0, built_package());
    native.write_save(&party.game(id).stand_in.native.save().unwrap());
    let solo = StandIn::on(native, Options { title: true, ..Options::default() });
    solo.game.command(Command::Load);
    for _ in 0..60 {
        solo.frame(ms(100));
    }
    assert!(solo.game.status().settled);
    solo.game.status()
}

/// The host has finished the story, and the guest, who has not begun it, has followed them from the gallery.
fn in_a_late_game(orders: u64) -> (Party, PlayerId) {
    let (mut party, [guest]) = Party::of(after(0, orders, &BOTH_FLAGS), [after(1, orders, &[door_to(GALLERY)])]);
    party.order(HOST, door_to(HALL));
    party.wait_in(HALL);
    assert_eq!(party.status(guest).flags, [THRONE_SEEN, CHAPEL_SEEN]);
    (party, guest)
}

#[test]
fn only_the_eight_shared_ranges_and_the_battle_level_travel_and_only_at_a_load() {
    let (mut party, [guest]) = Party::in_order(0);
    let block = |party: &Party, id| {
        let native = &party.game(id).stand_in.native;
        let mut bytes = vec![0; 0x10FC0];
        assert!(native.read(native.base() + SAVE, &mut bytes));
        bytes
    };
    // Every byte that the stand-in itself does not use.
    let marked: Vec<usize> = (0x1D90..0x2440).chain(0x3600..0x36E0).chain(0x3700..0x10FC0).chain([0x10]).collect();
    let native = party.game(HOST).stand_in.native.clone();
    for &at in marked.iter() {
        assert!(native.write(native.base() + SAVE + at as u64, &[0xFF]));
    }
    let before = block(&party, guest);
    party.run_for(ms(3000)).unwrap();
    let waited = block(&party, guest);
    assert!(marked.iter().all(|&at| waited[at] == before[at]));

    party.order(HOST, door_to(HALL));
    party.wait_in(HALL);
    let now = block(&party, guest);
    let shared = [0x10..0x1FD0, 0x22F8..0x23E0, 0x23EC..0x23FF, 0x3724..0x3726, 0x3FEC..0x4038];
    for at in marked {
        let expected = match at {
            0x23AC => 0xFE,
            0x23DF | 0x3726 => 0x0F,
            _ if shared.iter().any(|range| range.contains(&at)) => 0xFF,
            _ => 0,
        };
        assert_eq!(now[at], expected, "{at:#x}");
    }
    let mut report = Report::default();
    party.game_mut(HOST).observe(&mut report);
    assert_eq!(report.story.unwrap().bytes.len(), 8455);
}

#[test]
fn a_story_of_the_wrong_length_is_never_written() {
    for length in [0, 8454, 8456] {
        let (mut party, [guest]) = Party::in_order(0);
        party.tamper(guest, move |orders| orders.story.iter_mut().for_each(|it| it.bytes = vec![0xFF; length].into()));
        party.order(HOST, door_to(HALL));
        party.wait_in(HALL);
        assert!(party.status(guest).flags.is_empty());
    }
}

#[test]
fn a_new_player_who_saves_in_a_late_game_loads_solo_in_their_own_story_and_room_with_what_they_earned() {
    for orders in ORDERS {
        let (mut party, guest) = in_a_late_game(orders);
        party.play(HOST, Command::Open(411));
        party.order(guest, Command::Truce(false));
        party.fight(HOST, |it| it.deaths.len() == 4);
        party.order(HOST, Command::Door(0));
        party.wait_in(START);
        party.order(HOST, door_to(CHAPEL));
        party.wait_in(CHAPEL);
        party.order_all(&Command::Save);
        let playing = party.play(guest, Command::Idle);
        assert_eq!((playing.saves, playing.flags.len(), playing.steam_writes), (1, 2, 0));

        let solo = loaded_solo(&party, guest);
        let hosts = loaded_solo(&party, HOST);
        assert_eq!((solo.location, solo.flags, solo.chests), ([5, 2, 0, 0, 1, 0], vec![], vec![411]));
        assert_eq!((solo.items, solo.experience), (vec![4], 40));
        assert_eq!((&hosts.location[..2], hosts.flags.len()), (&CHAPEL[..], 2));
    }
}

#[test]
fn a_guest_who_is_further_changes_nothing_for_the_host_and_loses_nothing() {
    for orders in ORDERS {
        let veteran = after(1, orders, &[&BOTH_FLAGS[..], &[Command::Open(1), door_to(GALLERY)]].concat());
        let (mut party, [guest]) = Party::of(varied(0, orders), [veteran]);
        let following = party.play(guest, Command::Save);
        assert_eq!((following.flags, following.closed_chests), (vec![], vec![2, 200]));
        party.order(HOST, Command::Warp([4, 0x0A, 0, 0xFFFF, 0xFFFF, 0xFFFF]));
        party.run_for(ms(5000)).unwrap();
        assert_eq!((party.status(HOST).flags, party.status(HOST).closed_chests), (vec![], vec![1, 2, 200]));

        party.play(HOST, Command::Open(1));
        party.game(guest).kh2.halt();
        party.wait_at(&[(guest, GALLERY)]);
        for own in [party.status(guest), loaded_solo(&party, guest)] {
            assert_eq!((own.location, own.flags.len(), own.items), ([5, 2, 0, 1, 1, 0], 2, vec![1]));
        }
    }
}

#[test]
fn a_guest_who_leaves_at_game_over_continues_and_is_then_taken_home() {
    for orders in ORDERS {
        let (mut party, guest) = in_a_late_game(orders);
        party.travel_freely();
        party.order(guest, Command::Door(0));
        party.wait_at(&[(guest, START)]);
        assert!(party.play(guest, Command::Hurt(999)).game_over);
        party.game(guest).kh2.halt();
        // A look at the load list loads nothing.
        assert_eq!(party.play(guest, Command::Load).menu, 3);
        party.play(guest, Command::Press(0x2000));
        party.order(guest, Command::Press(CROSS));
        party.wait_at(&[(guest, GALLERY)]);
        let home = party.status(guest);
        assert_eq!((home.location, home.flags, home.steam_writes), ([5, 2, 0, 0, 1, 0], vec![], 0));
    }
}

#[test]
fn a_save_that_a_guest_loads_in_the_party_becomes_their_own_story() {
    for (orders, way_out) in ORDERS.into_iter().zip([Command::Quit, Command::Hurt(999)]) {
        let history = [Command::Save, Command::Flag(CHAPEL_SEEN), door_to(GALLERY)];
        let (mut party, [guest]) = Party::of(after(0, orders, &BOTH_FLAGS), [after(1, orders, &history)]);
        party.travel_freely();
        party.order(HOST, door_to(HALL));
        party.wait_at(&[(HOST, HALL)]);
        party.play(guest, way_out);
        assert!(party.play(guest, Command::Load).flags.is_empty());
        party.order(guest, door_to(HALL));
        party.wait_in(HALL);
        assert_eq!(party.play(guest, Command::Save).flags.len(), 2);
        let solo = loaded_solo(&party, guest);
        assert_eq!((&solo.location[..2], solo.flags), (&START[..], vec![]));
    }
}

#[test]
fn a_host_who_loads_an_older_save_takes_flags_and_chests_back() {
    for orders in ORDERS {
        let (mut party, []) = Party::of(after(0, orders, &[Command::Save]), []);
        party.play(HOST, Command::Flag(THRONE_SEEN));
        party.play(HOST, Command::Open(2));
        let guest = party.join(coop_sim::Setup::new(1, link()), after(1, orders, &[door_to(HALL)]));
        party.wait_in(START);
        assert_eq!((party.status(guest).flags, party.status(guest).closed_chests), (vec![THRONE_SEEN], vec![1, 200]));
        party.play(HOST, Command::Quit);
        party.play(HOST, Command::Load);
        party.wait_in(START);
        assert_eq!((party.status(guest).flags, party.status(guest).closed_chests), (vec![], vec![1, 2, 200]));
    }
}

#[test]
fn without_the_guard_on_achievements_a_guest_keeps_their_own_story() {
    let other_import = varied(2, 0);
    let native = &other_import.stand_in.native;
    assert!(native.write(native.base() + 0x57_BC70, &[1]));
    let turned_off = SimKh2::with(options(1, 0), Choices::default(), &[Capability::Achievements]);
    let (mut party, guests) = Party::of(after(0, 0, &BOTH_FLAGS), [turned_off, other_import]);
    party.order(HOST, door_to(HALL));
    party.wait_in(HALL);
    for guest in guests {
        let status = party.play(guest, Command::Save);
        assert_eq!(
            (status.flags, status.steam_writes, &loaded_solo(&party, guest).location[..2]),
            (vec![], 0, &START[..])
        );
    }
    assert!(party.said(guests[1], "could unlock your achievements") && party.status(HOST).steam_writes > 0);
}
