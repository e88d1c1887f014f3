//! A test of its own, as it counts every allocation.

use std::time::Duration;

use coop_party::{Game, Request, Travel};
use coop_sim::{Conditions, Setup, Sim};
use kh2coop_lab::SimArena;

type Party = Sim<SimArena>;

/// One player at a time goes somewhere else, stays for a moment of fighting, and in the end all go home.
fn roam(party: &mut Party, changes: usize) -> impl PartialEq + std::fmt::Debug + use<> {
    let players = party.players();
    // Each follows the one before, who owns the zone and then leaves it.
    let places = (0..).map(|change| ["meadow", "ruins", "summit", "hideout"][change / players.len() % 4]);
    let homeward = players.iter().map(|&id| (id, "hideout"));
    for (id, place) in players.iter().copied().cycle().zip(places).take(changes).chain(homeward) {
        party.request(id, Request::Go(party.game(id).place(place).unwrap()));
        let arrived = |party: &Party| party.game(id).inspect().zone.as_deref() == Some(place);
        party.run_until(place, Duration::from_secs(5), arrived).unwrap();
        party.run_for(Duration::from_millis(200)).unwrap();
        if let Some(enemy) = party.game(id).arena.world().stage.enemies.first().map(|enemy| enemy.id) {
            let world = party.game_mut(id).arena.world_mut();
            world.strike(world.heroes[0].id, enemy, arena_game::Blow { damage: 1, direction: 0.0, heavy: false });
        }
    }
    party.run_for(Duration::from_secs(20)).unwrap();
    party.settle().unwrap();
    party.forget_history();
    (party.hub().table_sizes(), players.iter().map(|&id| party.member(id).table_sizes()).collect::<Vec<_>>())
}

#[test]
fn after_a_thousand_zone_changes_memory_and_every_table_are_as_they_were() {
    let idle = |seed| {
        let mut game = SimArena::new(seed);
        game.arena.set_bot(false);
        game
    };
    let mut party = Party::new(1, idle(0));
    for key in [1, 2] {
        party.join(Setup::new(key, Conditions::new(60, 2)), idle(key.into()));
    }
    party.run_for(Duration::from_secs(1)).unwrap();
    party.request(Party::HOST, Request::SetTravel(Travel::Free));
    party.run_for(Duration::from_secs(1)).unwrap();
    let tables = roam(&mut party, 0);
    // Queues and histories, such as the 200 events that are kept for a report, reach their full size.
    roam(&mut party, 660);

    let growth = allocation_counter::measure(|| assert_eq!(roam(&mut party, 1000), tables));
    println!("{growth:?}, {:?}", party.hub().hand_overs());
    // Packets in flight and pooled states differ between any two moments. A leak would leave hundreds of blocks.
    assert!(growth.count_current < 20 && growth.bytes_current < 4000, "{growth:?}");
    assert!(party.hub().hand_overs().all > 100);
}
