//! What a server refuses of a hero who is played elsewhere.

use arena_game::*;
use glam::Vec3;

const HERO: HeroId = HeroId(0);
const IMP: ThingId = ThingId(1);

/// One hero and one imp, who stand still.
struct Bout {
    world: World,
    referee: Referee,
    hero: Vec3,
}

impl Bout {
    fn new(place: Destination, hero: Vec3, imp: Vec3) -> Self {
        let mut world = World::empty(place, 1);
        world.heroes.clear();
        world.stage.enemies = vec![Enemy::new(IMP, EnemyKind::Imp, imp, 100)];
        let mut referee = Referee::default();
        referee.admit(HERO, hero);
        Self { world, referee, hero }
    }

    fn cast(&mut self, now: f64, spell: Spell) -> Result<(), Foul> {
        // It has stood there for as long as any spell flies.
        self.referee.watch(now - 2.0, &self.world);
        self.referee.watch(now, &self.world);
        // Each is aimed a little differently, as two alike would be one cast.
        let aim = self.world.stage.enemies[0].position + Vec3::X * now as f32;
        let strike = Strike { kind: Move::Spell(spell), from: self.hero, aim };
        self.referee.judge(
            now,
            &self.world.stage,
            HERO,
            (IMP, Blow { damage: 1, direction: 0.0, heavy: false }, strike),
        )
    }
}

#[test]
fn fire_gets_round_a_corner_but_not_through_rock() {
    let mut verdicts = [0, 0];
    for seed in 0..5 {
        let place = Destination { seed, ..Place::Cavern.into() };
        let Cavern { grid, chambers } = Cavern::new(seed);
        for start in chambers.iter().map(|middle| middle.plus(2, 2)) {
            let from = grid.centre(start);
            let walk = FlowField::towards(&grid, start);
            for cell in start.block(6).filter(|&cell| !grid.is_solid(cell)) {
                let to = grid.centre(cell);
                let is_hidden = grid.clip(from, to) != to;
                let expected = match walk.way(&grid, cell).unwrap().steps {
                    ..=8 if is_hidden => Ok(()),
                    18.. => Err(Foul::OutOfReach),
                    _ => continue,
                };
                assert_eq!(Bout::new(place, from, to).cast(5.0, Spell::Fire), expected, "seed {seed}, {cell}");
                verdicts[usize::from(expected.is_err())] += 1;
            }
        }
    }
    assert!(verdicts.iter().all(|&count| count > 0), "{verdicts:?}");
}

#[test]
fn leaving_and_coming_back_is_no_quicker_than_a_cooldown() {
    let mut bout = Bout::new(Place::Lair.into(), Vec3::ZERO, Vec3::Z * 300.0);
    assert_eq!(bout.cast(22.0, Spell::Meteor), Ok(()));
    bout.referee.admit(HERO, Vec3::ZERO);
    assert_eq!(bout.cast(24.0, Spell::Meteor), Err(Foul::TooFast));
    assert_eq!(bout.cast(32.0, Spell::Meteor), Ok(()));
}

#[test]
fn so_an_honest_heros_cooldowns_outlast_a_load() {
    let mut world = World::new(Hero::new(HERO, Driver::Here, Character::Ember, 1), 1);
    world.heroes[0].cooldowns[Spell::Meteor as usize] = 10.0;
    world.travel(Place::Lair.into());
    crate::rules::run(&mut world, 20, None);
    assert_eq!(world.stage.destination.place, Place::Lair);
    assert!(world.heroes[0].cooldowns[Spell::Meteor as usize] > 9.0);
}
