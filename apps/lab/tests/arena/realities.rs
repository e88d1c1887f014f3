//! Altered Realities: one cavern, shared portals, the lair, and separate loot.

use std::collections::BTreeSet;

use arena_game::{Buttons, EffectKind, Spell};
use coop_party::{Game, Phase, Request};
use coop_sim::{Conditions, PlayerId, Setup};

use crate::stage::*;

fn inside<const N: usize>(seed: u64, tier: u8) -> (Party, [PlayerId; N]) {
    let (mut party, guests) = well_off_at(arena_game::tier::level_to_bring(tier), seed, distant());
    party.propose_run(HOST, "reality", tier);
    party.wait_in("reality");
    (party, guests)
}

fn portals(party: &Party) -> Option<u8> {
    party.member(HOST).record().unwrap().portals()
}

fn move_to(party: &mut Party, id: PlayerId, zone: &str) {
    match zone {
        "hideout" => party.go(id, zone),
        _ => party.request(id, Request::Answer(true)),
    }
    party.wait(zone, 3000, |party| party.zone(id) == zone);
}

#[test]
fn at_200_ms_four_players_of_its_level_beat_tier_ten_and_each_has_loot_of_their_own() {
    for seed in 0..3 {
        let (mut party, _) = inside::<3>(seed, 10);
        party.settle().unwrap();
        let xp_before = party.profile(HOST).xp;
        let layouts =
            BTreeSet::from_iter(party.players().into_iter().map(|id| party.game(id).inspect().layout.unwrap()));
        assert_eq!(layouts.len(), 1);
        let imp = party.world(HOST).stage.enemies.iter().find(|it| it.kind == arena_game::EnemyKind::Imp).unwrap();
        assert_eq!(imp.max_hp, 91 * 250 / 100);

        for id in party.players() {
            party.game_mut(id).arena.set_bot(true);
        }
        party.wait("the lair", 400_000, |party| {
            party.everyone(|id| party.zone(id) == "lair" && !party.world(id).stage.enemies.is_empty())
        });
        party.settle().unwrap();
        assert_eq!(party.world(HOST).stage.enemies[0].max_hp, 1820 * 310 / 100);
        party.wait("the boss", 200_000, |party| party.everyone(|id| party.count(id, "encounter_cleared") == 1));
        println!("seed {seed}: {:.0} s, {:?} portals left", party.game(HOST).arena.takings().seconds, portals(&party));
        party.wait_in("hideout");
        party.settle().unwrap();

        let profiles = Vec::from_iter(party.players().into_iter().map(|id| party.profile(id)));
        assert!(profiles.iter().all(|it| it.xp == profiles[0].xp && it.xp > xp_before + 3000 && !it.bag.is_empty()));
        assert_eq!(BTreeSet::from_iter(profiles.iter().map(|it| &it.bag)).len(), 4);
        assert!(party.everyone(|id| party.count(id, "desync") == 0));
    }
}

#[test]
fn one_player_can_beat_it_alone_and_the_next_cavern_is_another() {
    let (mut party, []) = inside(1, 1);
    let first = party.game(HOST).inspect().layout;
    party.game_mut(HOST).arena.set_bot(true);
    party.wait("the boss", 400_000, |party| party.count(HOST, "encounter_cleared") == 1);
    party.wait_in("hideout");
    assert_eq!(
        party.profile(HOST).bag.values().sum::<u32>() as usize,
        party.game(HOST).arena.takings().haul.items.len()
    );
    party.propose_run(HOST, "reality", 1);
    party.wait_in("reality");
    assert_ne!(party.game(HOST).inspect().layout, first);
}

#[test]
fn at_200_ms_each_cast_shows_in_its_first_frame_and_then_on_the_puppet() {
    let (mut party, [guest]) = inside(1, 1);
    for spell in Spell::ALL {
        party.hero(guest).mp = 80.0;
        party.game_mut(guest).controls.held.add(spell.button());
        let pressed = party.last_frame(guest);
        party.wait("one frame", 20, |party| party.last_frame(guest) > pressed);
        let world = party.world(guest);
        assert!(
            world.heroes[0].motion == spell.motion()
                && world.stage.effects.iter().any(|it| it.kind == EffectKind::Sigil(spell))
        );
        party.game_mut(guest).controls.held = Buttons::default();
        party.wait("the puppet", 300, |party| party.world(HOST).heroes[1].motion == spell.motion());
        party.run_for(ms(600)).unwrap();
    }
}

#[test]
fn each_reentry_spends_one_of_six_shared_portals_and_a_crash_spends_none() {
    let (mut party, [a, b]) = inside(1, 1);
    party.kill(b);
    let b = party.start_again(b);
    party.wait_in("reality");
    for (left, id) in (0..6).rev().zip([a, b, HOST].into_iter().cycle()) {
        move_to(&mut party, id, "hideout");
        move_to(&mut party, id, "reality");
        assert_eq!(portals(&party), Some(left));
    }
    let newcomer = party.join(Setup::new(3, Conditions::default()), idle(3));
    move_to(&mut party, a, "hideout");
    party.request(a, Request::Answer(true));
    party.request(newcomer, Request::Visit(Default::default()));
    for id in [a, newcomer] {
        party.hear(id, "This run has no portals left.");
    }
    assert_eq!([a, newcomer].map(|id| party.zone(id)), ["hideout"; 2]);
}

#[test]
fn a_wipe_takes_a_portal_for_one_whose_seat_is_held_too() {
    let (mut party, [gone]) = inside(1, 1);
    party.kill(gone);
    party.wait("the lost link", 8000, |party| party.world(HOST).heroes.len() == 1);
    party.hero(HOST).hurt(1000);
    party.wait("the next try", 15_000, |party| portals(party) != Some(6));
    assert_eq!(portals(&party), Some(4));
}

#[test]
fn a_wipe_takes_a_portal_each_and_with_too_few_the_run_is_lost() {
    let (mut party, _) = inside::<3>(1, 1);
    let cavern = party.member(HOST).record().unwrap().run.unwrap().location;
    for (wipes, left) in [(1, Some(2)), (2, None)] {
        for id in party.players() {
            party.hero(id).hurt(1000);
        }
        party.wait("the next try", 8000, |party| party.everyone(|id| party.count(id, "zone_entered") == 2 + wipes));
        party.run_for(ms(500)).unwrap();
        assert_eq!(portals(&party), left);
    }
    party.wait_in("hideout");
    party.request(HOST, Request::Go(cavern));
    party.hear(HOST, "That run is over.");
    assert!(party.said(HOST, "too few portals") && party.member(HOST).record().unwrap().phase == Phase::Hideout);
}

#[test]
fn anyone_at_the_gate_pulls_in_all_who_are_on_the_run_and_a_kill_pays_only_them() {
    let (mut party, [scout, stayer]) = well_off(1, distant());
    party.set_agreeable(stayer, false);
    party.request(HOST, Request::SetTravel(coop_party::Travel::Free));
    party.propose_run(scout, "reality", 2);
    party.wait("the popup", 1000, |party| party.member(stayer).owes_answer());
    party.request(stayer, Request::Answer(false));
    party.wait("the cavern", 3000, |party| [HOST, scout].iter().all(|&id| !party.world(id).stage.enemies.is_empty()));

    let gate = party.world(HOST).stage.cavern().unwrap().gate();
    let owner = if party.game(HOST).inspect().runs_enemies { HOST } else { scout };
    let stage = &mut party.game_mut(owner).arena.world_mut().stage;
    let keepers = Vec::from_iter(stage.enemies.iter().filter(|it| it.gap_to(gate) < 1200.0).map(|it| it.id));
    assert!(!keepers.is_empty());
    for &id in keepers.iter() {
        stage.kill(id);
    }
    party.settle().unwrap();
    party.hero(scout).position = gate;
    party.wait("the lair", 3000, |party| party.zone(HOST) == "lair" && party.zone(scout) == "lair");
    assert_eq!([HOST, scout, stayer].map(|id| party.profile(id).prizes as usize), [keepers.len(), keepers.len(), 0]);
    assert_eq!((party.zone(stayer).as_str(), portals(&party)), ("hideout", Some(6)));
    move_to(&mut party, stayer, "lair");
}

#[test]
fn a_reality_and_its_portals_outlive_the_host() {
    let (mut party, [a, b]) = inside(1, 1);
    move_to(&mut party, a, "hideout");
    move_to(&mut party, a, "reality");
    let layout = party.game(a).inspect().layout;
    let monsters = party.world(HOST).stage.enemies.len();
    party.kill(HOST);
    party.hear(b, "hosts the party now");
    let host = party.start_again(HOST);
    party.wait_in("reality");
    party.settle().unwrap();
    assert_eq!((party.game(host).inspect().layout, party.world(host).stage.enemies.len()), (layout, monsters));
    assert_eq!(party.member(host).record().unwrap().portals(), Some(5));
}
