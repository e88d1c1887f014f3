//! Moving, fighting and the world.

use arena_game::*;
use glam::Vec3;

pub(crate) const FRAME: f32 = 1.0 / 60.0;
const FOE: ThingId = ThingId(900);

/// A hero at the origin, and a posed enemy just ahead who faces them.
fn duel(kind: EnemyKind, driver: Driver) -> World {
    let mut world = World::new(Hero::new(HeroId(0), Driver::Here, Character::Ember, 1), 1);
    world.heroes[0].position = Vec3::ZERO;
    world.stage.driver = driver;
    world.stage.enemies.push(Enemy::new(FOE, kind, Vec3::Z * (kind.radius() + 70.0), 500));
    world
}

pub(crate) fn run(world: &mut World, frames: u32, button: Option<Button>) {
    world.heroes[0].controls.held = Buttons::default();
    if let Some(button) = button {
        world.heroes[0].controls.held.add(button);
    }
    for _ in 0..frames {
        world.step(FRAME);
    }
}

pub(crate) fn blows(world: &World) -> Vec<(u32, Option<u32>)> {
    let blow = |event: &Event| match *event {
        Event::Struck { blow, dealt, .. } => Some((blow.damage, dealt)),
        _ => None,
    };
    world.stage.events.iter().filter_map(blow).collect()
}

/// The health left after a posed enemy lands `motion` on a hero who has held `button` for `frames`.
fn hp_after(kind: EnemyKind, motion: EnemyMotion, button: Option<Button>, frames: u32) -> u32 {
    let mut world = duel(kind, Driver::Outside);
    run(&mut world, frames, button);
    let enemy = &mut world.stage.enemies[0];
    enemy.motion = motion;
    enemy.motion_time = Attack::of(motion).unwrap().windup;
    enemy.swing = 1;
    run(&mut world, 90, button);
    world.heroes[0].hp
}

#[test]
fn three_presses_are_a_combo_that_leaves_a_posed_enemy_whole() {
    let mut world = duel(EnemyKind::Brute, Driver::Outside);
    for _ in 0..3 {
        run(&mut world, 1, Some(Button::Attack));
        run(&mut world, 15, None);
    }
    run(&mut world, 40, None);
    assert_eq!(blows(&world), [(12, None), (12, None), (22, None)]);
    assert_eq!(world.stage.enemies[0].hp, 500);
}

#[test]
fn spells_wound_a_driven_enemy_and_then_cool_down() {
    let mut world = duel(EnemyKind::Brute, Driver::Here);
    run(&mut world, 20, Some(Button::Fire));
    run(&mut world, 31, Some(Button::Thunder));
    run(&mut world, 1, None);
    run(&mut world, 20, Some(Button::Thunder));
    assert_eq!(blows(&world), [(20, Some(20)), (26, Some(26))]);
    assert_eq!(world.stage.enemies[0].hp, 454);
}

#[test]
fn a_posed_swing_hurts_once_unless_it_is_answered() {
    use {EnemyKind::*, EnemyMotion::*};
    assert_eq!(hp_after(Imp, Claw, None, 1), 91);
    assert_eq!(hp_after(Imp, Claw, Some(Button::Guard), 1), 100);
    assert_eq!(hp_after(Brute, Smash, Some(Button::Guard), 1), 89);
    assert_eq!(hp_after(Brute, Smash, Some(Button::Dodge), 1), 100);
    assert_eq!(hp_after(Warden, Sweep, None, 1), 78);
}

#[test]
fn a_jump_clears_the_sweep() {
    let mut world = duel(EnemyKind::Warden, Driver::Outside);
    run(&mut world, 10, Some(Button::Jump));
    let enemy = &mut world.stage.enemies[0];
    enemy.motion = EnemyMotion::Sweep;
    enemy.motion_time = 1.0;
    run(&mut world, 15, None);
    assert_eq!(world.heroes[0].hp, 100);
}

#[test]
fn a_posed_ally_heals_once_and_deals_no_damage() {
    let mut world = duel(EnemyKind::Brute, Driver::Here);
    world.heroes[0].hp = 10;
    let mut ally = Hero::new(HeroId(1), Driver::Outside, Character::Wren, 1);
    ally.motion = HeroMotion::CastHeal;
    ally.motion_time = 0.3;
    ally.action = 1;
    world.heroes.push(ally);
    run(&mut world, 5, None);
    world.heroes[1].motion = HeroMotion::Finisher;
    world.heroes[1].action = 2;
    run(&mut world, 5, None);
    assert_eq!((world.heroes[0].hp, world.stage.enemies[0].hp), (50, 500));
}

#[test]
fn lock_on_moves_to_the_next_enemy_and_a_second_press_drops_it() {
    let mut world = duel(EnemyKind::Imp, Driver::Outside);
    world.stage.enemies.push(Enemy::new(ThingId(901), EnemyKind::Imp, Vec3::Z * 600.0, 10));
    run(&mut world, 1, Some(Button::LockOn));
    assert_eq!(world.heroes[0].target.map(|mark| mark.id), Some(FOE));
    world.stage.kill(FOE);
    run(&mut world, 1, None);
    assert_eq!(world.heroes[0].target.map(|mark| mark.id), Some(ThingId(901)));
    run(&mut world, 1, Some(Button::LockOn));
    assert_eq!(world.heroes[0].target, None);
}

#[test]
fn packs_grow_with_the_party_but_the_boss_stays_one() {
    let waves = |pack_percent| {
        let mut world = World::new(Hero::new(HeroId(0), Driver::Here, Character::Ember, 1), 1);
        world.travel(Place::Arena.into());
        world.step(1.0);
        world.stage.pack_percent = pack_percent;
        let mut sizes = Vec::new();
        while !world.stage.progress.cleared {
            world.step(0.1);
            sizes.extend(Some(std::mem::take(&mut world.stage.enemies).len()).filter(|&size| size > 0));
        }
        sizes
    };
    assert_eq!(waves(100), [4, 4, 3, 1]);
    assert_eq!(waves(140), [6, 6, 4, 1]);
}

fn arrived(to: Destination) -> World {
    let mut world = World::new(Hero::new(HeroId(0), Driver::Here, Character::Ember, 1), 1);
    world.travel(to);
    world.step(1.0);
    world
}

#[test]
fn packs_patrol_without_finding_a_hero_at_the_entrance() {
    for place in [Place::Meadow, Place::Ruins, Place::Summit] {
        let mut world = arrived(place.into());
        run(&mut world, 60, None);
        let before = world.stage.enemies.clone();
        run(&mut world, 240, None);
        assert!(before.len() >= 4);
        assert!(
            before.iter().zip(&world.stage.enemies).all(|(then, now)| then.position.distance(now.position) > 200.0)
        );
        run(&mut world, 1200, None);
        assert!(world.stage.enemies.iter().all(|enemy| enemy.target.is_none()) && world.beside.is_none(), "{place:?}");
    }
}

#[test]
fn a_hero_arrives_by_the_door_that_leads_back_and_does_not_take_it() {
    for (place, door) in Place::ALL
        .into_iter()
        .filter(|place| !place.is_run())
        .flat_map(|place| place.doors().map(move |door| (place, door)))
    {
        let mut world = arrived(Destination { from: Some(door.to), ..place.into() });
        run(&mut world, 1, None);
        assert!(world.heroes[0].position.distance(door.position) < 510.0 && world.touches.is_empty(), "{place:?}");
    }
}

#[test]
fn an_enemy_chases_a_hero_as_far_as_the_border_and_then_gives_up() {
    let mut world = arrived(Place::Meadow.into());
    world.first_driver = Driver::Outside;
    world.stage.progress.wave = 1;
    world.stage.enemies.push(Enemy::new(FOE, EnemyKind::Imp, BORDER - Vec3::Z * 400.0, 10));
    world.heroes[0].position = BORDER + Vec3::Z * 300.0;
    let imp = |world: &World| world.enemy(Mark { place: Place::Meadow, id: FOE }).unwrap().clone();
    run(&mut world, 300, None);
    assert_eq!((imp(&world).position.z, imp(&world).target), (BORDER.z - EnemyKind::Imp.radius(), Some(HeroId(0))));
    world.heroes[0].position = BORDER + Vec3::Z * 700.0;
    run(&mut world, 120, None);
    assert!(imp(&world).target.is_none() && imp(&world).position.z < BORDER.z - 300.0);
}

#[test]
fn the_stage_across_the_border_stays_until_its_events_are_drained() {
    let mut world = arrived(Destination { from: Some(Place::Ruins), ..Place::Meadow.into() });
    run(&mut world, 1, None);
    let ruins = world.beside.as_mut().unwrap();
    ruins.kill(ruins.enemies[0].id);
    world.heroes[0].position = Vec3::ZERO;
    run(&mut world, 2, None);
    assert!(matches!(world.beside.as_mut().unwrap().events.pop(), Some(Event::Died { .. })));
    run(&mut world, 1, None);
    assert!(world.beside.is_none());
}

#[test]
fn a_posed_boss_that_becomes_driven_keeps_its_target_and_phase_and_draws_breath() {
    let mut world = duel(EnemyKind::Warden, Driver::Outside);
    let boss = &mut world.stage.enemies[0];
    boss.hp = 100;
    boss.enraged = true;
    boss.motion = EnemyMotion::Idle;
    boss.target = Some(HeroId(0));
    world.stage.hand_to(Driver::Here);
    run(&mut world, 30, None);
    assert_eq!((world.stage.enemies[0].motion, world.stage.enemies[0].target), (EnemyMotion::Idle, Some(HeroId(0))));
    run(&mut world, 30, None);
    assert!(Attack::of(world.stage.enemies[0].motion).is_some());
}

#[test]
fn a_treasure_pays_once_however_often_it_is_collected() {
    let mut profile = Profile::default();
    for chest in [Chest::Meadow, Chest::Meadow, Chest::Ruins] {
        profile.collect(Prize::Treasure(chest), &Prize::Treasure(chest).roll(1, 0, Luck { quantity: 100, rarity: 0 }));
    }
    assert_eq!((profile.prizes, profile.shards, profile.journal), (2, 6, Journal::default()));
}

/// Debts, profiles and parties store these as numbers.
#[test]
fn stored_kinds_keep_their_order() {
    assert_eq!(format!("{:?}", EnemyKind::ALL), "[Imp, Wisp, Brute, Warden]");
    assert_eq!(format!("{:?}", Character::ALL), "[Ember, Bramble, Wren]");
    assert_eq!(format!("{:?}", Chest::ALL), "[Meadow, Ruins, Summit]");
    assert_eq!(
        format!("{:?}", Place::ALL),
        "[Hideout, Arena, Meadow, Ruins, Summit, Sanctum, Rift, Cavern, Lair, Plaza, Ring]"
    );
    assert_eq!(
        format!("{:?}", Thing::ALL),
        "[Path, Planks, Flowers, Wall, Shop, Mirror, Riftstone, Workbench, Campfire, Tent, Lantern, Tree, Banner, Fountain]"
    );
}

#[test]
fn each_spell_has_a_motion_of_its_own() {
    assert!(Spell::ALL.iter().all(|&spell| spell.motion().spell() == Some(spell)));
}

#[test]
fn levels_begin_at_their_experience() {
    let level = |xp| Profile { xp, ..Profile::default() }.level();
    assert_eq!([level(0), level(199), level(200), level(600), level(u64::MAX)], [1, 1, 2, 3, 50]);
}
