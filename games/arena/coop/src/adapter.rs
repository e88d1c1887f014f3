//! The arena behind the engine's seam.

use arena_game::{
    Character, Controls, Destination, Driver, Hero, HeroId, MAX_TIER, Place, Profile, REVIVE_RANGE, ThingId, World,
};
use coop_client::{
    ActorId, Game, GameIdentity, GameInfo, Health, Inspection, InstanceId, LoadId, Location, MAX_SEATS, Orders, Report,
    Scaling, SeenEnemy, SeenPlayer, Text, Vault, ZoneEvent,
};

use crate::bot::Bot;
use crate::convert;

/// Raise it when two versions would no longer agree on rules or numbering.
const BUILD: &str = "1";

pub struct Arena {
    /// The local hero is always the first.
    pub(crate) world: World,
    pub(crate) vault: Vault<Profile>,
    pub(crate) bot: Option<Bot>,
    /// The instance that the stage belongs to.
    pub(crate) bound: Option<(LoadId, InstanceId)>,
    pub(crate) scaling: Scaling,
    /// Claims applied since the last report.
    pub(crate) settled: Vec<ZoneEvent>,
    /// This frame's own hits on posed enemies, whose numbers are on screen already.
    pub(crate) shown_hits: Vec<(ThingId, u32)>,
    seed: u64,
}

impl Arena {
    pub fn new(vault: Vault<Profile>, seed: u64) -> Self {
        let hero = Hero::new(HeroId(0), Driver::Here, vault.profile().character, vault.profile().level());
        let world = World::new(hero, seed);
        Self {
            world,
            vault,
            bot: None,
            bound: None,
            scaling: Scaling::default(),
            settled: Vec::new(),
            shown_hits: Vec::new(),
            seed,
        }
    }

    /// Plays `dt` seconds. A bot, if there is one, holds the controls instead.
    pub fn step(&mut self, dt: f32, controls: Controls) {
        self.world.heroes[0].controls = self.bot.as_mut().map_or(controls, |bot| bot.think(dt, &self.world));
        self.world.step(dt);
    }

    pub fn set_bot(&mut self, on: bool) {
        self.bot = on.then(|| Bot::new(self.seed));
    }

    pub fn has_bot(&self) -> bool {
        self.bot.is_some()
    }

    pub fn choose(&mut self, character: Character) {
        if character != self.profile().character {
            self.vault.edit().character = character;
            self.world.heroes[0].change(character, self.vault.profile().level());
        }
    }

    pub fn world(&self) -> &World {
        &self.world
    }

    /// For staging a scene in a test.
    pub fn world_mut(&mut self) -> &mut World {
        &mut self.world
    }

    pub fn hero(&self) -> &Hero {
        &self.world.heroes[0]
    }

    pub fn profile(&self) -> &Profile {
        self.vault.profile()
    }
}

impl Game for Arena {
    fn info(&self) -> GameInfo {
        let (game, build) = Text::new("the arena").ok().zip(Text::new(BUILD).ok()).expect("both are short");
        GameInfo {
            identity: GameIdentity { game, build, mods: Vec::new() },
            seats: MAX_SEATS,
            home: Some(convert::location(Place::Hideout.into())),
            retry_after: std::time::Duration::from_secs(4),
            revive_range: REVIVE_RANGE,
            leash: 2600.0,
            top_speed: 2500.0,
        }
    }

    fn observe(&mut self, report: &mut Report) {
        self.fill(report);
    }

    fn obey(&mut self, orders: &Orders) {
        self.follow(orders);
    }

    fn place(&self, name: &str) -> Result<Location, String> {
        match Place::ALL.into_iter().find(|place| place.name() == name) {
            Some(Place::Arena) => {
                Err("The arena is a run. Start it with /propose arena, or join one that is on with /yes.".into())
            }
            Some(place) => Ok(convert::location(place.into())),
            None => Err(format!("There is no zone \"{name}\". The zones are hideout, meadow, ruins and summit.")),
        }
    }

    fn run(&self, mode: &str, tier: u8) -> Result<Location, String> {
        match (mode, tier) {
            ("arena", 1..=MAX_TIER) => Ok(convert::location(Destination { place: Place::Arena, tier })),
            ("arena", _) => Err(format!("The arena's tiers go from 1 to {MAX_TIER}.")),
            _ => Err(format!("There is no run \"{mode}\". Try /propose arena.")),
        }
    }

    fn name_of(&self, location: Location) -> Option<String> {
        convert::destination(location).map(|to| to.place.name().into())
    }

    fn title_of(&self, location: Location) -> Option<String> {
        convert::destination(location).map(|to| format!("the {}, tier {}", to.place.name(), to.tier))
    }

    fn inspect(&self) -> Inspection {
        let (world, profile) = (&self.world, self.profile());
        let loaded = world.loading().is_none();
        let players = world.heroes.iter().filter_map(|hero| {
            let hp = Health { now: hero.hp, max: hero.max_hp };
            Some(SeenPlayer { seat: convert::seat(hero.id)?, hp, position: hero.position })
        });
        let enemies = world.stage.enemies.iter().filter(|_| loaded).map(|enemy| SeenEnemy {
            id: ActorId(enemy.id.0),
            kind: enemy.kind.name().into(),
            boss: enemy.kind.is_boss(),
            hp: Health { now: enemy.hp, max: enemy.max_hp },
            position: enemy.position,
        });
        Inspection {
            zone: loaded.then(|| world.stage.destination.place.name().into()),
            runs_enemies: loaded && world.stage.driver == Driver::Here,
            players: players.collect(),
            enemies: enemies.collect(),
            profile: [("xp", profile.xp), ("shards", profile.shards), ("level", profile.level().into())].into(),
        }
    }
}
