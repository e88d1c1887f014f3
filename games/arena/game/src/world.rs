//! The whole game, and the order of one step.

use std::sync::Arc;

use fastrand::Rng;
use glam::Vec3;

use crate::field::Field;
use crate::{
    CHEST_POSITION, Chest, Chests, Destination, Effect, EffectKind, Enemy, Hero, HeroId, Mark, Pickup, Place, Spell,
    Stage, Story, Terrain, Touch, Town, flat,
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

#[derive(Clone, Debug)]
pub struct World {
    pub heroes: Vec<Hero>,
    /// Where the first driven hero stands.
    pub stage: Stage,
    /// The stage across the border, while they are near it.
    pub beside: Option<Stage>,
    /// Who drives a stage when it has just loaded.
    pub first_driver: Driver,
    /// The story that the places show.
    pub story: Story,
    /// It is someone else's, and these heroes cannot move it on.
    pub follows_story: bool,
    /// Seconds into the scene before the Warden. While it plays, nobody moves.
    pub scene: Option<f32>,
    /// While set, nobody moves.
    pub frozen: bool,
    /// What heroes have reached since it was last drained.
    pub touches: Vec<Touch>,
    /// Seconds since the last arrival.
    pub time: f32,
    pub pickups: Vec<Pickup>,
    town: Arc<Town>,
    pub(crate) touching: Option<Touch>,
    loading: Option<(Destination, f32)>,
    loads: u32,
    arrivals: u32,
    /// The arena's chest, and the story's.
    seen_open: (bool, Chests),
    rng: Rng,
}

impl World {
    /// Starts in the hideout.
    pub fn new(hero: Hero, seed: u64) -> Self {
        let mut world = Self {
            heroes: vec![hero],
            stage: Stage::new(Place::Hideout.into(), Driver::Here),
            beside: None,
            first_driver: Driver::Here,
            story: Story::default(),
            follows_story: false,
            scene: None,
            frozen: false,
            touches: Vec::new(),
            time: 0.0,
            pickups: Vec::new(),
            town: Arc::default(),
            touching: None,
            loading: None,
            loads: 0,
            arrivals: 0,
            seen_open: Default::default(),
            rng: Rng::with_seed(seed),
        };
        world.arrive(Place::Hideout.into());
        world
    }

    /// With no hero yet, for a server.
    pub fn empty(at: Destination, seed: u64) -> Self {
        let mut world = Self::new(Hero::new(HeroId(0), Driver::Outside, Default::default(), 1), seed);
        world.arrive(at);
        world
    }

    /// Those that are loaded, [`Self::stage`] first.
    pub fn stages(&self) -> impl Iterator<Item = &Stage> {
        [&self.stage].into_iter().chain(&self.beside)
    }

    pub fn stages_mut(&mut self) -> impl Iterator<Item = &mut Stage> {
        [&mut self.stage].into_iter().chain(&mut self.beside)
    }

    pub fn enemy(&self, mark: Mark) -> Option<&Enemy> {
        self.field().enemy(mark)
    }

    pub fn hero(&self, id: HeroId) -> Option<&Hero> {
        self.heroes.iter().find(|hero| hero.id == id)
    }

    /// The town that the hideout shows.
    pub fn town(&self) -> &Arc<Town> {
        &self.town
    }

    /// It changes in place, with no load.
    pub fn show_town(&mut self, town: Arc<Town>) {
        if self.stage.destination.place == Place::Hideout {
            self.stage.terrain = Terrain::Town(town.clone());
        }
        self.town = town;
    }

    /// Starts to load a stage. The old one stays on show, stopped, until then.
    pub fn travel(&mut self, to: Destination) {
        self.loading = Some((to, 0.0));
    }

    /// How far the load has come, from 0 to 1.
    pub fn loading(&self) -> Option<f32> {
        self.loading.map(|(_, elapsed)| elapsed / LOAD_TIME)
    }

    /// Counts finished journeys. Walking across a border is none.
    pub fn arrivals(&self) -> u32 {
        self.arrivals
    }

    /// Puts the driven heroes down beside `point`.
    pub fn bring_to(&mut self, point: Vec3) {
        for hero in self.heroes.iter_mut().filter(|hero| hero.driver == Driver::Here) {
            let aside = flat(hero.position - point).normalize_or(Vec3::X) * 120.0;
            hero.position = self.stage.confine_hero(self.stage.clip(flat(point), flat(point) + aside));
            hero.velocity = Vec3::ZERO;
        }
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
        self.watch_passage();
        self.place_stand_ins();
        self.scene = self.scene.map(|played| played + dt);
        let steps = (dt / LONGEST_STEP).ceil();
        for _ in 0..steps as u32 {
            self.fade_effects(dt / steps);
            if !self.frozen && self.scene.is_none() {
                self.advance(dt / steps);
            }
        }
        self.celebrate_chests();
    }

    pub(crate) fn field(&self) -> Field<'_> {
        Field { stage: &self.stage, beside: self.beside.as_ref() }
    }

    pub(crate) fn load(&mut self, destination: Destination) -> Stage {
        self.loads += 1;
        let mut stage = Stage::new(destination, self.first_driver);
        stage.load = self.loads;
        stage
    }

    fn advance(&mut self, dt: f32) {
        for hero in self.heroes.iter_mut().filter(|hero| hero.driver == Driver::Here) {
            let before = hero.action;
            hero.drive(dt, Field { stage: &self.stage, beside: self.beside.as_ref() });
            if let Some(spell) = hero.motion.spell().filter(|_| hero.action != before) {
                let at = if spell == Spell::Heal { flat(hero.position) } else { hero.aim };
                self.stage.effects.push(Effect::new(EffectKind::Sigil(spell), at));
            }
        }
        self.release_actions();
        self.fly_bolts(dt);
        self.drop_meteors(dt);
        for stage in [&mut self.stage].into_iter().chain(&mut self.beside) {
            if stage.driver == Driver::Here {
                stage.drive_enemies(dt, &self.heroes, &mut self.rng);
                stage.fly_orbs(dt);
                stage.direct(dt, &self.heroes, &mut self.rng);
            }
            stage.threaten(&mut self.heroes);
        }
        self.watch_touches();
    }

    fn fade_effects(&mut self, dt: f32) {
        self.time += dt;
        self.draw_pickups_in(dt);
        let fade = |flash: &mut f32| *flash = (*flash - dt).max(0.0);
        for hero in &mut self.heroes {
            fade(&mut hero.flash);
        }
        for stage in self.stages_mut() {
            for enemy in &mut stage.enemies {
                fade(&mut enemy.flash);
            }
            stage.effects.retain_mut(|effect| {
                effect.age += dt;
                effect.age < Effect::LIFETIME
            });
        }
    }

    /// A chest that is already open on arrival does not sparkle.
    fn celebrate_chests(&mut self) {
        let place = self.stage.destination.place;
        let now = (self.stage.progress.chest_open, self.story.opened);
        let before = std::mem::replace(&mut self.seen_open, now);
        let of_the_story =
            Chest::ALL.into_iter().filter(|&it| it.place() == place && now.1.has(it) && !before.1.has(it));
        let opened = of_the_story
            .map(Chest::position)
            .chain((now.0 && !before.0 && self.stage.has_chest()).then_some(CHEST_POSITION));
        if self.time > 1.0 {
            self.stage.effects.extend(opened.map(|position| Effect::new(EffectKind::Treasure, position)));
        }
    }

    /// Every driven hero arrives rested.
    fn arrive(&mut self, to: Destination) {
        self.loading = None;
        self.beside = None;
        self.scene = None;
        self.time = 0.0;
        self.arrivals += 1;
        self.stage = self.load(to);
        self.show_town(self.town.clone());
        self.pickups.clear();
        self.heroes.retain(|hero| hero.driver == Driver::Here);
        for hero in &mut self.heroes {
            let character = hero.character;
            let level = hero.level;
            let gear = hero.gear;
            // A realm would refuse a spell that a load had made ready too soon.
            let cooldowns = hero.cooldowns;
            *hero = Hero { cooldowns, ..Hero::new(hero.id, Driver::Here, character, level) };
            hero.change(character, level, gear);
            (hero.position, hero.facing) = to.entrance(hero.id);
        }
    }
}
