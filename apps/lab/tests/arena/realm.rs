//! Parties among strangers, and the runs that a realm's server plays with them.

use std::sync::Arc;
use std::time::Duration;

use arena_coop::ArenaRealm;
use arena_game::Profile;
use coop_party::Event;
use coop_sim::{Conditions, RealmSim, SimGame};
use kh2coop_lab::SimArena;

const NAMES: [&str; 5] = ["Ash", "Birch", "Cedar", "Dale", "Elm"];
const SECOND: Duration = Duration::from_secs(1);
const MINUTE: Duration = Duration::from_mins(1);

type Realm = RealmSim<SimArena>;

pub(crate) fn plaza_of(count: usize) -> Realm {
    let profile = Profile { xp: Profile::xp_for(12), shards: 1, introduced: true, ..Profile::default() };
    plaza_with((0..count as u64).map(SimArena::new), &profile)
}

pub(crate) fn plaza_with<G: SimGame>(games: impl IntoIterator<Item = G>, profile: &Profile) -> RealmSim<G> {
    let mut realm = RealmSim::new(1, Arc::new(ArenaRealm));
    for (name, game) in NAMES.into_iter().zip(games) {
        realm.add(name, game, serde_json::to_string(profile).unwrap(), Conditions::new(80, 1));
    }
    until_all_are_in(&mut realm, "plaza");
    realm
}

pub(crate) fn until_all_are_in<G: SimGame>(realm: &mut RealmSim<G>, zone: &str) {
    realm.run_until(zone, MINUTE * 10, |realm| realm.players.iter().all(|it| it.zone() == Some(zone))).unwrap();
}

pub(crate) fn errors<G>(realm: &RealmSim<G>, player: usize) -> Vec<String> {
    let errors = realm.players[player].events.iter().filter(|event| matches!(event, Event::Error { .. }));
    errors.map(Event::to_string).collect()
}

pub(crate) fn stored<G: SimGame>(realm: &RealmSim<G>, player: usize) -> Profile {
    serde_json::from_str(realm.stored_profile(player)).unwrap()
}

pub(crate) fn say<G: SimGame>(realm: &mut RealmSim<G>, lines: &[(usize, &str)]) {
    for &(player, line) in lines {
        realm.command(player, line);
        realm.run_for(SECOND);
    }
}

fn party_of(realm: &Realm, player: usize) -> Vec<String> {
    realm.players[player].visitor.standing().party.into_iter().map(|mate| mate.name).collect()
}

fn pair_in(run: &str, zone: &str) -> Realm {
    let mut realm = plaza_of(2);
    say(&mut realm, &[(0, "/invite Birch"), (1, "/accept"), (0, &format!("/propose {run}")), (1, "/yes")]);
    until_all_are_in(&mut realm, zone);
    realm
}

fn until_rewarded(realm: &mut Realm, count: usize) {
    realm.run_until("rewards", MINUTE, |realm| realm.players[0].rewards().len() >= count).unwrap();
}

fn kills(realm: &Realm, player: usize) -> usize {
    realm.players[player].events.iter().filter(|event| matches!(event, Event::EnemyDied { .. })).count()
}

fn has_cleared(realm: &Realm, player: usize) -> bool {
    realm.players[player].events.iter().any(|event| matches!(event, Event::EncounterCleared { .. }))
}

#[test]
fn a_party_forms_by_invitation_and_from_the_board_until_it_is_full() {
    let mut realm = plaza_of(5);
    say(&mut realm, &[(0, "/invite Birch"), (1, "/decline"), (1, "/accept")]);
    assert_eq!(party_of(&realm, 0), ["Ash"]);
    say(&mut realm, &[(0, "/invite Birch"), (1, "/accept"), (0, "/post rift, all welcome"), (2, "/board")]);
    assert!(realm.players[2].events.last().unwrap().to_string().contains("rift, all welcome"));
    say(&mut realm, &[(2, "/apply Ash"), (3, "/apply ash"), (4, "/apply Ash")]);
    let seats = 4;
    assert_eq!(party_of(&realm, 1), NAMES[..seats]);
    assert_eq!((party_of(&realm, 4), errors(&realm, 4).len()), (vec!["Elm".to_owned()], 1));

    say(&mut realm, &[(1, "/remove Cedar")]);
    assert_eq!(party_of(&realm, 1).len(), seats);
    say(&mut realm, &[(0, "/remove Cedar"), (0, "/part"), (1, "/p only us")]);
    assert_eq!((party_of(&realm, 1)[0].as_str(), party_of(&realm, 2).len()), ("Birch", 1));
    let hears = |player: usize| realm.players[player].events.iter().any(|it| it.to_string().contains("only us"));
    assert_eq!([0, 1, 2, 4].map(hears), [false, true, false, false]);
}

#[test]
fn a_strangers_invitation_waits_while_the_party_votes_or_has_a_run_to_join() {
    let mut realm = plaza_of(3);
    say(&mut realm, &[(0, "/invite Birch"), (1, "/accept"), (0, "/propose rift"), (2, "/invite Birch")]);
    let birch = &realm.players[1].visitor;
    assert!(birch.owes_answer() && !birch.is_invited());
    say(&mut realm, &[(1, "/no")]);
    assert!(!realm.players[1].visitor.is_invited());
    say(&mut realm, &[(0, "/go plaza")]);
    assert!(realm.players[1].visitor.is_invited());
}

#[test]
fn a_character_that_cannot_be_read_does_not_set_out_to_earn_nothing() {
    let mut realm = plaza_of(1);
    let game = plaza_of(1).players.remove(0).game;
    realm.add("Birch", game, "not a profile".into(), Conditions::new(80, 1));
    realm.run_for(SECOND * 3);
    say(&mut realm, &[(1, "/propose rift"), (0, "/invite Birch"), (1, "/accept"), (0, "/propose rift"), (1, "/yes")]);
    let told = errors(&realm, 1).iter().filter(|error| error.contains("cannot be read")).count();
    assert_eq!(told, 3, "at the login, and at each try");
}

#[test]
fn the_queue_joins_only_those_who_want_the_same() {
    let mut realm = plaza_of(3);
    say(&mut realm, &[(0, "/queue rift 2"), (1, "/queue rift 1"), (2, "/queue rift 2")]);
    realm.run_for(SECOND * 15);
    assert_eq!(Vec::from_iter(realm.players.iter().map(|it| it.zone().unwrap())), ["rift", "plaza", "rift"]);
    assert_eq!(party_of(&realm, 0), ["Ash", "Cedar"]);
}

#[test]
fn every_run_is_cleared_pays_each_kill_and_ends_in_the_plaza() {
    for run in ["arena", "rift", "reality"] {
        let mut realm = pair_in(run, run);
        until_all_are_in(&mut realm, "plaza");
        for player in 0..2 {
            assert!(has_cleared(&realm, player), "{run}");
            assert_eq!(errors(&realm, player), [""; 0], "{run}");
            let profile = stored(&realm, player);
            assert_eq!(profile.prizes as usize, realm.players[player].rewards().len(), "{run}");
            let chests = usize::from(run != "reality");
            assert_eq!(profile.prizes as usize, kills(&realm, player) + chests, "{run}");
            assert_eq!(realm.players[player].game.arena.profile(), &profile, "{run}");
            let paid = u64::from(run == "reality" && player == 0);
            assert_eq!(profile.shards, 1 + profile.shards_found - paid, "{run}");
        }
    }
}

#[test]
fn a_member_who_drops_finds_the_same_fight() {
    let mut realm = pair_in("rift", "rift");
    until_rewarded(&mut realm, 3);
    let fight = realm.players[1].visitor.standing().instance;
    let entries =
        |realm: &Realm| realm.players[1].events.iter().filter(|it| matches!(it, Event::ZoneEntered { .. })).count();
    realm.stall(1, SECOND * 10);
    realm.run_until("back", MINUTE, |realm| entries(realm) == 3).unwrap();
    assert_eq!(realm.players[1].visitor.standing().instance, fight);
    until_all_are_in(&mut realm, "plaza");
    assert!(has_cleared(&realm, 1));
    assert_eq!(realm.players[1].rewards().len(), realm.stored_rewards(1).len());
    assert!(realm.stored_rewards(1).len() < realm.stored_rewards(0).len());
}

#[test]
fn a_run_that_a_crash_takes_gives_its_shard_back_and_keeps_its_party() {
    let mut realm = pair_in("reality", "reality");
    until_rewarded(&mut realm, 3);
    let spent = |realm: &Realm| 1 + stored(realm, 0).shards_found - stored(realm, 0).shards;
    assert_eq!(spent(&realm), 1);
    realm.kill_server();
    until_all_are_in(&mut realm, "plaza");
    realm.run_for(SECOND * 2);
    assert_eq!(spent(&realm), 0);
    assert_eq!(party_of(&realm, 0).len(), 2);
    assert_eq!(realm.players[0].rewards().len(), realm.stored_rewards(0).len());
}

#[test]
fn a_wipe_takes_a_portal_for_one_who_has_dropped_out_too() {
    let mut realm = pair_in("reality", "reality");
    realm.stall(1, MINUTE);
    realm.run_for(SECOND * 7);
    realm.players[0].game.arena.world_mut().heroes[0].invulnerable = 0.0;
    realm.players[0].game.arena.world_mut().heroes[0].hurt(100_000);
    realm.run_for(SECOND * 7);
    assert!(realm.players[0].visitor.standing().portals == Some(4));
}

#[test]
fn nobody_can_spend_all_the_portals_by_going_in_and_out() {
    let mut realm = pair_in("reality", "reality");
    for _ in 0..3 {
        say(&mut realm, &[(1, "/go plaza"), (1, "/yes")]);
    }
    assert_eq!(realm.players[0].visitor.standing().portals, Some(5));
    assert!(errors(&realm, 1)[0].contains("portals already"));
}

#[test]
fn without_the_database_no_run_starts_and_rewards_wait_untold() {
    let mut realm = plaza_of(1);
    realm.set_database_away(true);
    say(&mut realm, &[(0, "/propose rift")]);
    realm.run_for(SECOND * 5);
    assert_eq!((realm.players[0].zone(), errors(&realm, 0).len()), (Some("plaza"), 1));

    realm.set_database_away(false);
    say(&mut realm, &[(0, "/propose arena")]);
    realm.set_database_away(true);
    until_all_are_in(&mut realm, "arena");
    until_all_are_in(&mut realm, "plaza");
    assert_eq!((realm.players[0].rewards().len(), realm.players[0].game.arena.profile().prizes), (0, 0));
    realm.set_database_away(false);
    realm.run_for(SECOND * 3);
    assert!(kills(&realm, 0) > 5);
    assert_eq!(realm.players[0].rewards().len(), kills(&realm, 0) + 1, "one for each kill, and one for the chest");
}
