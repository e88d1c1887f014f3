//! Who has which body in the default roster, and what a load brings along.

use coop_sim::{PlayerId, Setup};
use kh2_adapter::{Body as Look, Capability, Choices};
use kh2_standin::{Command, FIRE, Options, TOUR};
use kh2coop_lab::SimKh2;

use crate::stage::*;

const RIKU: u32 = 0x819;
const CARPET: [u16; 2] = [7, 0x0E];
const LAST_SHIP: [u16; 6] = [0x12, 0x16, 0, 0, 72, 0];
const HALLOWEEN: u32 = 0x2B5;

fn playing_as(index: u8, body: Look, off: &[Capability]) -> SimKh2 {
    SimKh2::with(options(index, 0), Choices { body, ..Choices::default() }, off)
}

fn clones(party: &Party, id: PlayerId) -> usize {
    party.status(id).others.iter().filter(|body| body.private_status).count()
}

#[test]
fn a_friend_who_arrives_gets_a_hidden_body_with_no_reload_and_one_who_leaves_gives_it_back() {
    for orders in ORDERS {
        let (mut party, []) = Party::in_order(orders);
        party.visit(TOUR[0]);
        let before = party.status(HOST);
        assert_eq!((others(&party, HOST), clones(&party, HOST)), (vec![DONALD, GOOFY], 2));
        assert!(before.others.iter().all(|body| !body.hidden || (body.weapon_hidden && body.team == 0)));

        let friend = party.join(Setup::new(1, link()), varied(1, orders));
        party.wait_in(TOUR[0]);
        spread_out(&mut party);
        let body = party.shows(HOST, friend).unwrap();
        assert_eq!((body.object, body.weapon_hidden, party.status(HOST).loads), (SORA, false, before.loads));
        assert_eq!(others(&party, HOST), [SORA, DONALD, GOOFY]);

        party.leave(friend, false);
        party.wait("the body to be hidden", 2000, |party| others(party, HOST) == [DONALD, GOOFY]);
    }
}

#[test]
fn without_hiding_only_those_who_are_coming_get_a_body() {
    let game = |index| playing_as(index, Look::Sora, &[Capability::Hiding]);
    let (mut party, [_]) = Party::of(game(0), [game(1)]);
    party.visit(TOUR[0]);
    assert!(party.everyone(|id| others(&party, id) == [SORA, DONALD, GOOFY] && clones(&party, id) == 1));
}

#[test]
fn a_friend_whom_the_game_refuses_a_body_borrows_a_party_member() {
    let refusing = SimKh2::with(Options { second_spawn_refused: true, ..options(0, 0) }, Choices::default(), &[]);
    let (mut party, guests) = Party::of(refusing, [varied(1, 0), varied(2, 0)]);
    party.visit(TOUR[0]);
    spread_out(&mut party);
    let shown = guests.map(|guest| party.shows(HOST, guest).unwrap().object);
    assert!(shown.contains(&SORA) && shown.contains(&DONALD));
    assert_eq!(party.play(HOST, Command::Drive(1)).commands_greyed, [4]);
}

#[test]
fn without_the_extra_spawn_the_garden_still_has_clones() {
    let game = |index| playing_as(index, Look::Sora, &[Capability::Bodies]);
    let (mut party, _) = Party::of(game(0), [game(1), game(2)]);
    party.order(HOST, Command::Warp([4, 0x1A, 1, 0, 0, 0]));
    party.wait_in(GARDEN);
    assert!(party.everyone(|id| others(&party, id) == [SORA, SORA]));
}

#[test]
fn roxas_can_be_chosen_but_for_where_the_world_has_a_costume() {
    let (mut party, [roxas]) = Party::of(playing_as(0, Look::Sora, &[]), [playing_as(1, Look::Roxas, &[])]);
    party.visit(TOUR[0]);
    spread_out(&mut party);
    assert_eq!([party.me(roxas).object, party.shows(HOST, roxas).unwrap().object], [ROXAS; 2]);
    assert_eq!(party.shows(roxas, HOST).unwrap().object, SORA);
    party.order(HOST, Command::Cast(FIRE));
    party.play(roxas, Command::Attack);
    assert_eq!((party.shows(HOST, roxas).unwrap().swings, party.shows(roxas, HOST).unwrap().casts), (1, vec![FIRE]));
    party.order(roxas, Command::Cast(FIRE));
    assert_eq!(party.play(roxas, Command::Drive(1)).commands_greyed, [2, 4]);

    party.visit(TOUR[17]);
    spread_out(&mut party);
    assert_eq!([party.me(roxas).object, party.shows(HOST, roxas).unwrap().object], [HALLOWEEN; 2]);
}

#[test]
fn a_game_with_roxas_off_shows_him_as_sora() {
    let host = playing_as(0, Look::Roxas, &[Capability::Roxas]);
    let (mut party, [roxas]) = Party::of(host, [playing_as(1, Look::Roxas, &[])]);
    party.visit(TOUR[0]);
    spread_out(&mut party);
    assert_eq!([party.me(HOST).object, party.shows(HOST, roxas).unwrap().object], [SORA; 2]);
}

#[test]
fn riku_takes_a_members_place_and_is_sora_where_there_is_none() {
    for (off, expected) in [(&[][..], RIKU), (&[Capability::Riku], SORA)] {
        let (mut party, [riku]) = Party::of(playing_as(0, Look::Sora, off), [playing_as(1, Look::Riku, &[])]);
        party.visit(TOUR[0]);
        spread_out(&mut party);
        assert_eq!([party.me(riku).object, party.shows(HOST, riku).unwrap().object], [SORA, expected]);
        assert_eq!(others(&party, HOST).len(), if expected == RIKU { 2 } else { 3 });
        party.visit(TOUR[25]);
        spread_out(&mut party);
        assert_eq!(others(&party, HOST), [SORA]);
    }
}

#[test]
fn no_second_body_is_made_on_the_carpet_or_the_ship() {
    for place in [[CARPET[0], CARPET[1], 0, 0, 0, 0], LAST_SHIP] {
        let (mut party, [_]) = Party::in_order(0);
        party.order(HOST, Command::Warp(place));
        party.wait_at(&[(HOST, [place[0], place[1]])]);
        assert_eq!(party.status(HOST).others.iter().filter(|body| ![DONALD, GOOFY].contains(&body.object)).count(), 0);
    }
}

#[test]
fn a_guest_has_the_hosts_battle_level_and_companions_and_saves_their_own() {
    let [world, _] = TOUR[3];
    for off in [None, Some(Capability::BattleLevel), Some(Capability::PartyRow)] {
        let mut guest = playing_as(1, Look::Sora, off.as_slice());
        play_alone(&mut guest, &[Command::PartyRow(world as u8, NO_COMPANIONS), Command::BattleLevel(1)]);
        let (mut party, [guest]) = Party::of(varied(0, 0), [guest]);
        party.play(HOST, Command::BattleLevel(0b111));
        party.visit(TOUR[3]);
        let status = party.play(guest, Command::Save);
        assert_eq!(status.battle_level, if off == Some(Capability::BattleLevel) { 1 } else { 0b111 });
        assert_eq!(others(&party, guest).contains(&DONALD), off != Some(Capability::PartyRow));

        let warp = Command::Warp([world, TOUR[3][1], 0, 0xFFFF, 0xFFFF, 0xFFFF]);
        let next_day = play_alone(&mut party.game(guest).restarted(), &[Command::Load, warp]);
        assert_eq!((next_day.saves, next_day.battle_level, next_day.party_row), (0, 1, NO_COMPANIONS));
        assert_eq!(next_day.location[..2], TOUR[3]);
    }
}

#[test]
fn the_bodies_come_back_after_a_game_over() {
    for orders in ORDERS {
        let (mut party, _) = Party::in_the_hall::<2>(orders);
        party.order(HOST, Command::Drive(1));
        party.run_for(ms(1500)).unwrap();
        party.order_all(&Command::Hurt(999));
        party.wait("Game Over", 8000, |party| party.status(HOST).game_over);
        party.run_for(ms(3000)).unwrap();
        party.play(HOST, Command::Press(CROSS));
        party.wait_in(HALL);
        spread_out(&mut party);
        assert!(party.everyone(|id| others(&party, id) == [SORA, SORA, DONALD, GOOFY]));
    }
}
