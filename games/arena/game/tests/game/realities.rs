//! Caverns, their monsters, the six skills and the rift.

use std::collections::BTreeSet;

use arena_game::*;
use glam::Vec3;
use proptest::prelude::*;

use crate::rules::{FRAME, blows, run};
use crate::seeded;

fn enter(place: Place, seed: u32) -> World {
    let mut world = World::new(Hero::new(HeroId(0), Driver::Here, Character::Ember, 1), 1);
    world.travel(Destination { seed, ..place.into() });
    run(&mut world, 20, None);
    world
}

proptest! {
    #![proptest_config(seeded(500))]

    #[test]
    fn every_cavern_is_connected_and_has_room_for_all_that_is_in_it(seed: u32) {
        let Cavern { grid, chambers } = Cavern::new(seed);
        let mut reached = BTreeSet::new(); let mut next = vec![chambers[0]];
        while let Some(cell) = next.pop() {
            if !grid.is_solid(cell) && reached.insert(cell) {
                next.extend(cell.neighbours());
            }
        }
        prop_assert_eq!(&reached, &grid.cells().filter(|&cell| !grid.is_solid(cell)).collect());
        prop_assert_eq!(BTreeSet::from_iter(&chambers).len(), 9);
        prop_assert!(chambers.iter().flat_map(|middle| middle.block(2)).all(|cell| reached.contains(&cell)));
        prop_assert!(reached.iter().all(|&cell| grid.centre(cell).length() < Place::Cavern.radius() - HERO_RADIUS));
        let entrances = (0..4).map(|hero| Destination::from(Place::Cavern).entrance(HeroId(hero)).0);
        let ways = entrances.chain(Place::Cavern.doors().map(|door| door.position));
        prop_assert!(ways.into_iter().all(|point| reached.contains(&grid.cell_at(point))));
    }
}

/// If this fails, players on two versions would see different caverns: raise the adapter's build number too.
#[test]
fn a_seed_gives_the_same_cavern_on_every_machine() {
    assert_eq!([0, 1, 0xdead_beef].map(|seed| Cavern::new(seed).digest()), [2_645_935_980, 2_316_217_652, 540_502_707]);
}

#[test]
fn a_monster_goes_for_whoever_is_the_shortest_walk_away_and_gets_there_around_the_rock() {
    let mut detours = 0;
    for seed in 0..12 {
        let mut world = enter(Place::Cavern, seed);
        let cavern = world.stage.cavern().unwrap().clone();
        let [start, far] = [0, 8].map(|index| cavern.grid.centre(cavern.chambers[index]));
        world.heroes.insert(0, Hero::new(HeroId(1), Driver::Outside, Character::Wren, 1));
        world.heroes[0].position = far + Vec3::X * 300.0;
        world.heroes[1].position = start;
        let from_start = FlowField::towards(&cavern.grid, cavern.chambers[0]);
        let near =
            cavern.grid.cells().filter(|&cell| from_start.way(&cavern.grid, cell).is_some_and(|way| way.steps == 9));
        let den = near.map(|cell| cavern.grid.centre(cell)).min_by_key(|&at| world.stage.sees(at, start)).unwrap();
        let dens = [(1, den), (2, far)];
        world.stage.enemies = dens.map(|(id, at)| Enemy::new(ThingId(id), EnemyKind::Imp, at, 100)).into();
        detours += u32::from(!world.stage.sees(world.stage.enemies[0].position, world.heroes[1].position));
        run(&mut world, 2, None);
        assert_eq!(
            world.stage.enemies.iter().map(|it| it.target.unwrap().0).collect::<Vec<_>>(),
            [0, 1],
            "seed {seed}"
        );
        for _ in 0..900 {
            world.step(FRAME);
            assert!(!cavern.grid.is_solid(cavern.grid.cell_at(world.stage.enemies[0].position)));
        }
        assert!(world.heroes[1].hp < world.heroes[1].max_hp, "seed {seed}");
    }
    assert!(detours > 0);
}

#[test]
fn each_skill_shows_in_the_frame_of_the_press_and_goes_to_the_aim_not_to_the_nearest() {
    for spell in Spell::ALL.into_iter().filter(|&spell| spell != Spell::Heal) {
        let mut world = enter(Place::Lair, 0);
        let here = world.heroes[0].position;
        let foes = [(1, Vec3::NEG_X * 200.0), (2, Vec3::X * 450.0)];
        world.stage.enemies = foes.map(|(id, at)| Enemy::new(ThingId(id), EnemyKind::Imp, here + at, 500)).into();
        world.stage.driver = Driver::Outside;
        world.heroes[0].controls.aim = Some(here + Vec3::X * 450.0);
        run(&mut world, 1, Some(spell.button()));
        assert_eq!((world.heroes[0].motion, world.stage.effects[0].kind), (spell.motion(), EffectKind::Sigil(spell)));
        run(&mut world, 70, None);
        assert!(
            matches!(world.stage.events[..], [Event::Struck { enemy: ThingId(2), .. }]),
            "{spell:?}: {:?}",
            world.stage.events
        );
    }
}

#[test]
fn a_rarer_gem_or_jewel_hits_harder() {
    let damage = |items: &[&str]| {
        let mut world = enter(Place::Lair, 0);
        let gear = items.iter().map(|name| Item::try_from(name.to_string()).unwrap()).collect();
        world.heroes[0].change(Character::Ember, 1, gear);
        run(&mut world, 1, Some(Button::Lance));
        run(&mut world, 20, None);
        blows(&world)[0].0
    };
    let gears: [&[&str]; 5] = [
        &[],
        &["mythic fire gem"],
        &["common lance gem"],
        &["mythic lance gem"],
        &["mythic lance gem", "rare might jewel"],
    ];
    assert_eq!(gears.map(damage), [34, 34, 37, 54, 73]);
}

#[test]
fn the_gate_opens_when_its_keepers_are_gone_and_an_empty_cavern_moves_on_by_itself() {
    let mut world = enter(Place::Cavern, 5);
    let gate = world.stage.cavern().unwrap().gate();
    world.heroes[0].position = gate;
    run(&mut world, 2, None);
    assert_eq!(world.touches, []);
    world.stage.enemies.retain(|enemy| enemy.gap_to(gate) > 1200.0);
    run(&mut world, 2, None);
    assert_eq!(std::mem::take(&mut world.touches), [Touch::Gate]);
    world.heroes[0].position = gate + Vec3::X * 300.0;
    world.stage.enemies = Vec::new();
    run(&mut world, 200, None);
    assert_eq!(world.touches, [Touch::Onward]);
}

#[test]
fn rift_rounds_rise_and_skills_cast_themselves_without_stopping_the_hero() {
    let mut world = enter(Place::Rift, 0);
    let mut rounds = Vec::new();
    let mut cast = BTreeSet::new();
    while !world.stage.progress.cleared {
        world.heroes[0].invulnerable = 1.0;
        world.heroes[0].hp = 50;
        run(&mut world, 1, Some(Button::Meteor));
        assert_eq!(world.heroes[0].motion, HeroMotion::Idle);
        cast.insert(world.heroes[0].volley.spell);
        if usize::from(world.stage.progress.wave) > rounds.len() {
            rounds.push(world.stage.enemies.iter().map(|enemy| enemy.max_hp).sum::<u32>());
            assert_eq!(world.stage.skills().len(), rounds.len());
        }
        assert!(world.time < 400.0, "round {}", rounds.len());
    }
    assert!(rounds.len() == usize::from(ROUNDS) && rounds.is_sorted_by(|a, b| a < b), "{rounds:?}");
    assert_eq!(cast, Spell::ALL.into());
}
