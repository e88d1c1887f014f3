//! Duels in a realm.

use std::time::Duration;

use arena_coop::ArenaRealm;
use arena_game::{Button, Buttons, Hero, HeroMotion, Profile};
use coop_party::seam::{Report, ZoneEvent};
use coop_party::{Event, Health};
use coop_realm::{DuelStage, DuelStanding};
use coop_sim::{Conditions, RealmSim, SimGame};
use glam::Vec3;
use kh2coop_lab::{DuelCounts, SimArena};

use crate::cheats::Modified;
use crate::realm::{errors, plaza_of, plaza_with, say, until_all_are_in};

const SECOND: Duration = Duration::from_secs(1);
const PATIENCE: Duration = Duration::from_mins(6);
/// Ember's, at level 10.
const FULL: u32 = 136;
const SLASH: u32 = 15;

fn duel<G: SimGame>(realm: &RealmSim<G>, player: usize) -> Option<DuelStanding> {
    realm.players[player].visitor.standing().duel
}

fn healths<G: SimGame>(realm: &RealmSim<G>) -> [Health; 2] {
    duel(realm, 0).unwrap().duelists.map(|duelist| duelist.health)
}

fn endings<G>(realm: &RealmSim<G>, player: usize) -> Vec<Option<String>> {
    let winner = |event: &Event| if let Event::DuelEnded { winner, .. } = event { Some(winner.clone()) } else { None };
    realm.players[player].events.iter().filter_map(winner).collect()
}

fn begin<G: SimGame>(realm: &mut RealmSim<G>, challenge: &str) {
    say(realm, &[(0, challenge), (1, "/accept")]);
    let is_on = |realm: &RealmSim<G>| duel(realm, 0).is_some_and(|duel| matches!(duel.stage, DuelStage::Fighting(_)));
    realm.run_until("the countdown's end", PATIENCE, is_on).unwrap();
}

/// Ash and Birch stand face to face with no bots, on links with these round trips.
fn face_to_face(round_trips: [u64; 2]) -> RealmSim<Modified> {
    let mut realm = RealmSim::new(1, std::sync::Arc::new(ArenaRealm));
    for (name, round_trip) in ["Ash", "Birch"].into_iter().zip(round_trips) {
        let mut game = Modified::not_at_all();
        game.game.arena.set_bot(false);
        realm.add(name, game, serde_json::to_string(&Profile::default()).unwrap(), Conditions::new(round_trip, 0));
    }
    until_all_are_in(&mut realm, "plaza");
    begin(&mut realm, "/duel Birch");
    realm.players[0].game.game.controls.walk = Vec3::Z;
    realm
        .run_until("Ash's walk", PATIENCE, |realm| realm.players[0].game.game.arena.hero().position.z > 280.0)
        .unwrap();
    realm.players[0].game.game.controls.walk = Vec3::ZERO;
    realm.run_for(SECOND * 2);
    realm
}

fn hold(game: &mut SimArena, button: Button) {
    game.controls.held = Buttons::default();
    game.controls.held.add(button);
}

/// What Ash's one slash costs Birch, who plays by `defence`.
fn slash(round_trips: [u64; 2], defence: fn(&mut SimArena)) -> u32 {
    let mut realm = face_to_face(round_trips);
    realm.players[1].game.before_step = defence;
    hold(&mut realm.players[0].game.game, Button::Attack);
    realm.run_for(SECOND * 2);
    assert_eq!(realm.players[1].game.game.arena.hero().hp, healths(&realm)[1].now);
    assert_eq!(errors(&realm, 0), [""; 0]);
    FULL - healths(&realm)[1].now
}

/// How far into a slash the opponent is on this screen. It lands at 0.13 s.
fn seen_swing(game: &SimArena) -> f32 {
    let is_slashing = |hero: &&Hero| hero.motion == HeroMotion::Slash1;
    game.arena.world().heroes[1..].iter().find(is_slashing).map_or(0.0, |hero| hero.motion_time)
}

#[test]
fn a_guard_or_dodge_that_is_just_in_time_on_the_defenders_screen_counts_and_a_late_one_does_not() {
    fn at<const MILLISECONDS: u16, const DODGES: bool>(game: &mut SimArena) {
        if seen_swing(game) * 1000.0 >= f32::from(MILLISECONDS) {
            hold(game, if DODGES { Button::Dodge } else { Button::Guard });
        }
    }
    for round_trips in [[20, 150], [150, 20], [200, 200]] {
        let defences = [at::<110, false>, at::<110, true>, at::<190, false>, at::<190, true>];
        assert_eq!(defences.map(|defence| slash(round_trips, defence)), [0, 0, SLASH, SLASH], "{round_trips:?}");
    }
}

#[test]
fn a_runner_is_hit_where_the_attacker_saw_them_but_not_from_more_than_200_ms_ago() {
    for (round_trip, expected) in [(150, SLASH), (900, 0)] {
        let mut realm = face_to_face([round_trip, 20]);
        realm.players[1].game.game.controls.walk = Vec3::X;
        // Ash has yet to see Birch move when the slash lands.
        realm.run_for(Duration::from_millis(round_trip / 2) - Duration::from_millis(70));
        hold(&mut realm.players[0].game.game, Button::Attack);
        realm.run_for(SECOND * 3);
        assert_eq!(FULL - healths(&realm)[1].now, expected);
        assert_eq!(errors(&realm, 0).iter().any(|error| error.contains("out of reach")), expected == 0);
    }
}

#[test]
fn a_modified_game_neither_hits_harder_nor_more_often_nor_stays_up() {
    fn magnify(_: &SimArena, report: &mut Report) {
        for zone in &mut report.zones {
            for event in &mut zone.events {
                if let ZoneEvent::Hit { hit, .. } = event {
                    hit.damage = 1_000_000;
                }
            }
            zone.events = zone.events.repeat(5);
        }
    }
    let mut realm = face_to_face([40, 40]);
    realm.players[0].game.after_report = magnify;
    hold(&mut realm.players[0].game.game, Button::Attack);
    realm.run_for(SECOND * 2);
    assert_eq!(healths(&realm)[1].now, FULL - SLASH);

    let mut realm = face_to_face([40, 40]);
    realm.players[1].game.after_report = |_, report| {
        if let Some(avatar) = &mut report.avatar {
            avatar.hp.now = FULL;
            avatar.pose = avatar.pose.playing(HeroMotion::Dodge as u16, 0.0, 0);
        }
    };
    realm.players[0].game.game.arena.set_bot(true);
    realm.run_until("Ash's round", PATIENCE / 6, |realm| duel(realm, 0).unwrap().duelists[0].rounds_won == 1).unwrap();
    assert_eq!(healths(&realm)[1].now, 0);
}

#[test]
fn one_who_shows_a_body_only_now_and_then_forfeits() {
    let mut realm = face_to_face([40, 40]);
    for _ in 0..4 {
        realm.players[1].game.after_report = |_, report| report.avatar = None;
        realm.run_for(SECOND);
        realm.players[1].game.after_report = |_, _| {};
        realm.run_for(SECOND);
    }
    assert_eq!(realm.stored_duels(), [Some(0)]);
}

#[test]
fn both_screens_and_the_database_agree_on_twenty_duels() {
    let mut counts = DuelCounts::default();
    for seed in 0..20 {
        counts.play(seed).unwrap();
    }
    assert!(counts.quick_wins > 0 && counts.slow_wins > 0, "{counts:?}");
}

#[test]
fn a_duel_needs_consent_is_watched_and_costs_nothing() {
    let mut realm = plaza_of(3);
    let before = realm.stored_profile(1).to_owned();
    say(&mut realm, &[(0, "/duel Birch"), (1, "/decline"), (1, "/accept"), (0, "/duel Ash")]);
    assert!(duel(&realm, 0).is_none() && errors(&realm, 1).len() == 1 && errors(&realm, 0) == ["That is you."]);

    begin(&mut realm, "/duel Birch");
    assert_eq!(healths(&realm).map(|health| health.max), [FULL; 2], "they are of level 12");
    say(&mut realm, &[(2, "/duel Ash"), (2, "/spectate Birch"), (1, "/propose rift")]);
    assert!(errors(&realm, 2)[0].contains("not in a plaza") && errors(&realm, 1)[1].contains("until the duel is over"));
    let watched = duel(&realm, 2).unwrap();
    assert_eq!((watched.watching, watched.spectators), (Some(1.into()), 1));
    assert_eq!([0, 2].map(|player| realm.players[player].game.arena.world().heroes.len()), [2, 3]);

    until_all_are_in(&mut realm, "plaza");
    realm.run_for(SECOND);
    let winner = realm.stored_duels()[0].map(|player| ["Ash", "Birch"][player].to_owned());
    for player in 0..3 {
        assert_eq!(endings(&realm, player), std::slice::from_ref(&winner));
        let game = &realm.players[player].game.arena;
        assert_eq!((game.hero().hp, game.world().heroes.len()), (FULL + 8, 3));
        assert_eq!(realm.stored_profile(player), before);
    }
}

#[test]
fn a_geared_duel_has_own_levels_and_is_not_rated() {
    let mut realm = plaza_of(2);
    begin(&mut realm, "/duel Birch geared");
    assert_eq!(healths(&realm).map(|health| health.max), [FULL + 8; 2]);
    say(&mut realm, &[(0, "/go plaza")]);
    assert_eq!((endings(&realm, 1), realm.stored_duels()), (vec![Some("Birch".into())], vec![]));
}

#[test]
fn leaving_or_dropping_out_forfeits_unless_both_are_cut_off() {
    for (cut_off, stored) in [(&[][..], vec![Some(1)]), (&[0], vec![Some(1)]), (&[0, 1], vec![])] {
        let mut realm = plaza_with([Modified::not_at_all(), Modified::not_at_all()], &Profile::default());
        for player in &mut realm.players {
            player.game.game.arena.set_bot(false);
        }
        begin(&mut realm, "/duel Birch");
        for &player in cut_off {
            realm.stall(player, SECOND * 15);
        }
        if cut_off.is_empty() {
            realm.command(0, "/go plaza");
        }
        realm.run_for(SECOND);
        until_all_are_in(&mut realm, "plaza");
        realm.run_for(SECOND * 3);
        assert_eq!(realm.stored_duels(), stored, "{cut_off:?}");
    }
}
