//! Puppets in the `party` and `trio` rosters, and all that keeps a clone harmless.

use coop_sim::Setup;
use kh2_adapter::Roster;
use kh2_standin::Command;

use crate::stage::*;

#[test]
fn a_puppet_follows_its_player_and_not_the_local_pad() {
    for (roster, bodies) in [(Roster::Party, [DONALD, GOOFY]), (Roster::Trio, [SORA, ROXAS])] {
        let (mut party, [walker, still]) = Party::at_the_fight(roster);
        assert_eq!(others(&party, HOST), bodies);
        spread_out(&mut party);
        let [x, _, z] = party.me(walker).position;
        party.order_all(&Command::WalkTo([x, z - 700.0]));
        party.order(still, Command::Idle);
        party.wait("a running puppet", 1000, |party| {
            party.status(HOST).others.iter().any(|body| body.motion == party.me(walker).motion && body.motion != 0)
        });
        assert_eq!(party.shows(HOST, still).map(|body| body.motion), Some(0));
        party.order(HOST, Command::Idle);
        party.run_for(ms(3000)).unwrap();
        let shown = party.shows(still, walker).unwrap();
        assert!((shown.yaw - party.me(walker).yaw).cos() > 0.999);
    }
}

#[test]
fn outside_the_garden_a_trio_falls_back_to_party_members() {
    let (mut party, _) = Party::gather::<2>(Roster::Trio);
    party.order(HOST, Command::Door(0));
    party.wait_in(COURTYARD);
    assert!(party.everyone(|id| others(&party, id) == [DONALD, GOOFY]));
}

#[test]
fn a_clone_shows_its_players_hp_and_never_touches_ours_or_the_save() {
    let (mut party, [sora, roxas]) = Party::at_the_fight(Roster::Trio);
    spread_out(&mut party);
    party.order(sora, Command::Hurt(7));
    party.order(roxas, Command::Hurt(20));
    party.run_for(ms(1000)).unwrap();
    let shown = |viewer, owner| party.shows(viewer, owner).map(|body| (body.hp, body.private_status));
    assert_eq!(
        [shown(HOST, sora), shown(HOST, roxas), shown(roxas, HOST)],
        [Some((53, true)), Some((40, true)), Some((60, true))]
    );
    party.order(HOST, Command::Door(0));
    party.wait_in(START);
    assert_eq!(
        [HOST, sora, roxas].map(|id| (party.me(id).hp, party.status(id).saved_hp)),
        [(60, 60), (53, 53), (40, 40)]
    );
}

#[test]
fn drive_summon_and_limit_are_greyed_and_roxas_has_no_magic() {
    for roster in [Roster::Party, Roster::Trio] {
        let (mut party, [_, third]) = Party::at_the_fight(roster);
        for kind in [4, 0x48, 0x51, 0x49, 2] {
            party.order_all(&Command::Pick(kind));
            party.run_for(ms(1500)).unwrap();
        }
        let ours = party.status(HOST);
        let theirs = party.status(third);
        assert_eq!((&ours.commands_greyed[..], &ours.commands_run[..]), (&[4, 0x48, 0x51][..], &[2][..]));
        assert_eq!(theirs.commands_run.is_empty(), roster == Roster::Trio);
    }
}

#[test]
fn the_main_menu_is_withheld_while_there_is_a_clone() {
    for roster in [Roster::Party, Roster::Trio] {
        let (mut party, [guest]) = Party::gather(roster);
        party.order(HOST, Command::Warp([4, 0x1A, 1, 0, 0, 0]));
        party.wait_in(GARDEN);
        party.order(guest, Command::ChangeKeyblade);
        party.run_for(ms(2000)).unwrap();
        assert_eq!(party.status(guest).keyblade_changes, u32::from(roster == Roster::Party));
    }
}

#[test]
fn a_late_joiner_borrows_a_member_and_a_leavers_clone_stays_inert() {
    let (mut party, [leaver]) = Party::at_the_fight(Roster::Trio);
    let late = party.join(Setup::new(2, link()), game(2, Roster::Trio));
    party.order(late, Command::Truce(true));
    party.wait_in(GARDEN);
    spread_out(&mut party);
    assert_eq!(party.shows(HOST, late).unwrap().object, DONALD);

    let clone = party.shows(HOST, leaver).unwrap();
    party.leave(leaver, false);
    party.order(HOST, Command::Fight);
    party.run_for(ms(3000)).unwrap();
    let left = party.status(HOST).others.into_iter().find(|body| body.address == clone.address).unwrap();
    assert_eq!((gap(&left, &clone) < 1.0, left.motion, left.team, left.hidden), (true, 0, 0, true));
}

#[test]
fn a_leavers_party_member_gets_its_own_mind_back() {
    let (mut party, [leaver, _]) = Party::gather(Roster::Party);
    spread_out(&mut party);
    let before = party.shows(HOST, leaver).unwrap();
    party.disconnect(leaver);
    party.order(HOST, Command::WalkTo([before.position[0], before.position[2] - 900.0]));
    party.wait("it to follow", 5000, |party| {
        party
            .status(HOST)
            .others
            .iter()
            .any(|it| it.address == before.address && it.team == 1 && gap(it, &before) > 100.0)
    });
}
