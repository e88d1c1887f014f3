//! The whole game, and the order of one step.

use fastrand::Rng;
use glam::Vec3;

use crate::{
    Blow, CHEST_POSITION, DOOR_RADIUS, Destination, Effect, EffectKind, EnemyKind, Hero, HeroId, Place, Stage, ThingId,
    flat,
};

/// Longer frames are split, so that nothing passes through its victim.
const LONGEST_STEP: f32 = 1.0 / 50.0;
/// Time beyond this in one frame is dropped rather than caught up with.
const LONGEST_FRAME: f32 = 0.25;
const LOAD_TIME: f32 = 0.25;

/// Who moves something.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Driver {
    /// This world does: by controls or by AI.
    Here,
    /// Someone else writes its fields between steps.
    Outside,
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Event {
    /// A driven hero hit an enemy. `dealt` is the health that it lost, if it is driven here too.
    Struck {
        enemy: ThingId,
        blow: Blow,
        dealt: Option<u32>,
    },
    Died {
        enemy: ThingId,
        kind: EnemyKind,
    },
    ChestOpened,
    Cleared,
    /// A driven hero stepped into a door. Nothing happens until [`World::travel`] is called.
    AtDoor(Place),
}

#[derive(Clone, Debug)]
pub struct World {
    pub heroes: Vec<Hero>,
    pub stage: Stage,
    /// While set, nobody moves.
    pub frozen: bool,
    /// What has happened since it was last drained.
    pub events: Vec<Event>,
    /// Seconds since the stage was loaded.
    pub time: f32,
    loading: Option<(Destination, f32)>,
    loads: u32,
    in_doorway: bool,
    chest_seen_open: bool,
    rng: Rng,
}

impl World {
    /// Starts in the hideout.
    pub fn new(hero: Hero, seed: u64) -> Self {
        let mut world = Self {
            heroes: vec![hero],
            stage: Stage::new(Place::Hideout.into(), Driver::Here),
            frozen: false,
            events: Vec::new(),
            time: 0.0,
            loading: None,
            loads: 0,
            in_doorway: false,
            chest_seen_open: false,
            rng: Rng::with_seed(seed),
        };
        world.arrive(Place::Hideout.into());
        world
    }

    pub fn hero(&self, id: HeroId) -> Option<&Hero> {
        self.heroes.iter().find(|hero| hero.id == id)
    }

    /// Starts to load a stage. The old one stays on show, stopped, until then.
    pub fn travel(&mut self, to: Destination) {
        self.loading = Some((to, 0.0));
    }

    /// How far the load has come, from 0 to 1.
    pub fn loading(&self) -> Option<f32> {
        self.loading.map(|(_, elapsed)| elapsed / LOAD_TIME)
    }

    /// Counts finished loads.
    pub fn loads(&self) -> u32 {
        self.loads
    }

    pub fn step(&mut self, dt: f32) {
        let dt = dt.clamp(0.0, LONGEST_FRAME);
        if let Some((to, elapsed)) = self.loading {
            self.loading = Some((to, elapsed + dt));
            if elapsed + dt >= LOAD_TIME {
                self.arrive(to);
            }
            return;
        }
        let steps = (dt / LONGEST_STEP).ceil();
        for _ in 0..steps as u32 {
            self.fade_effects(dt / steps);
            if !self.frozen {
                self.advance(dt / steps);
            }
        }
    }

    /// Lands a blow on a driven enemy, and returns the health that it lost.
    pub fn wound(&mut self, id: ThingId, blow: Blow) -> u32 {
        let dealt = self.stage.wound(id, blow);
        if self.stage.enemy(id).is_some_and(|enemy| enemy.hp == 0) {
            self.kill(id);
        }
        dealt
    }

    /// The one way in which an enemy dies, driven or posed.
    pub fn kill(&mut self, id: ThingId) {
        if let Some(index) = self.stage.enemies.iter().position(|enemy| enemy.id == id) {
            let enemy = self.stage.enemies.remove(index);
            let centre = enemy.position + Vec3::Y * enemy.kind.height() * 0.5;
            self.stage.effects.push(Effect::new(EffectKind::Death { radius: enemy.kind.radius() }, centre));
            self.events.push(Event::Died { enemy: id, kind: enemy.kind });
        }
    }

    fn advance(&mut self, dt: f32) {
        for hero in self.heroes.iter_mut().filter(|hero| hero.driver == Driver::Here) {
            hero.drive(dt, &self.stage);
        }
        self.release_actions();
        self.fly_bolts(dt);
        if self.stage.driver == Driver::Here {
            self.stage.drive_enemies(dt, &self.heroes, &mut self.rng);
            let rim = self.stage.destination.place.radius();
            self.stage.orbs.retain_mut(|orb| {
                orb.fly(dt);
                flat(orb.position).length() < rim + 100.0
            });
            self.stage.direct(dt, &self.heroes, &mut self.rng, &mut self.events);
        }
        self.threaten_heroes();
        self.watch_doors();
    }

    fn fade_effects(&mut self, dt: f32) {
        self.time += dt;
        let heroes = self.heroes.iter_mut().map(|hero| &mut hero.flash);
        for flash in heroes.chain(self.stage.enemies.iter_mut().map(|enemy| &mut enemy.flash)) {
            *flash = (*flash - dt).max(0.0);
        }
        self.stage.effects.retain_mut(|effect| {
            effect.age += dt;
            effect.age < Effect::LIFETIME
        });
        // A chest that is already open on arrival does not sparkle.
        if self.stage.progress.chest_open && !self.chest_seen_open && self.time > 1.0 {
            self.stage.effects.push(Effect::new(EffectKind::Treasure, CHEST_POSITION));
        }
        self.chest_seen_open = self.stage.progress.chest_open;
    }

    fn watch_doors(&mut self) {
        let driven = || self.heroes.iter().filter(|hero| hero.driver == Driver::Here);
        let mut doors = self.stage.destination.place.doors();
        let door = doors.find(|door| driven().any(|hero| flat(hero.position - door.position).length() < DOOR_RADIUS));
        if let Some(door) = door.filter(|_| !self.in_doorway) {
            self.events.push(Event::AtDoor(door.to));
        }
        self.in_doorway = door.is_some();
    }

    /// Every driven hero arrives rested.
    fn arrive(&mut self, to: Destination) {
        self.loading = None;
        self.loads += 1;
        self.time = 0.0;
        self.stage = Stage::new(to, self.stage.driver);
        self.heroes.retain(|hero| hero.driver == Driver::Here);
        for hero in &mut self.heroes {
            *hero = Hero::new(hero.id, Driver::Here, hero.character, hero.level);
            hero.position = to.place.entrance(hero.id);
        }
    }
}
