//! The arena behind the engine's seam.

use std::collections::BTreeMap;

use arena_game::{
    Character, Controls, Destination, Driver, Flaw, Hero, HeroId, Lesson, MAX_TIER, Place, Profile, REVIVE_RANGE,
    Story, Town, World,
};
use coop_client::{Game, GameEvent, GameInfo, Inspection, Location, Orders, OwnStory, Report, Terms, Vault};
use coop_pings::Pings;

use crate::bot::Bot;
use crate::loaded::Loaded;
use crate::realm::Stay;
use crate::town::{self, EditError, SharedTown};
use crate::{Takings, convert, wallet};

/// Raise it when two versions would no longer agree on rules or numbering.
const BUILD: &str = "2";
/// More than the width of the arena, and less than the way across the meadow.
const LEASH: f32 = 2400.0;
/// A dodge, a jump and a shove all at once come to less.
const TOP_SPEED: f32 = 2500.0;
pub(crate) const RUNS: [Place; 3] = [Place::Arena, Place::Rift, Place::Cavern];

pub struct Arena {
    /// The local hero is always the first.
    pub(crate) world: World,
    pub(crate) vault: Vault<Profile>,
    pub(crate) stay: Option<Stay>,
    pub(crate) bot: Option<Bot>,
    /// By the number of each stage's load.
    pub(crate) loaded: BTreeMap<u32, Loaded>,
    /// The last door that the hero walked into.
    pub(crate) door: Option<Destination>,
    /// The load in which a guest last took on the founder's story.
    pub(crate) story_taken_in: Option<u32>,
    /// The founder has set a flag since then.
    pub(crate) story_moved_on: bool,
    /// The player's own story when it last changed, and its bytes.
    pub(crate) own_story: Option<(Story, OwnStory)>,
    pub(crate) town: SharedTown,
    pub(crate) pings: Pings,
    pub(crate) takings: Takings,
    /// What the introduction asks for now, while it is played.
    pub(crate) lesson: Option<Lesson>,
    /// For the next report.
    pub(crate) news: Vec<GameEvent>,
    in_menu: bool,
    seed: u64,
}

impl Arena {
    pub fn new(vault: Vault<Profile>, seed: u64) -> Self {
        let hero = Hero::new(HeroId(0), Driver::Here, vault.profile().character, vault.profile().level());
        let mut world = World::new(hero, seed);
        // Nothing may appear on a stage until the party has said who owns it.
        world.first_driver = Driver::Outside;
        world.story = vault.profile().journal.story();
        world.show_town(vault.profile().town.shown().into());
        Self {
            world,
            vault,
            stay: None,
            bot: None,
            loaded: BTreeMap::new(),
            door: None,
            story_taken_in: None,
            story_moved_on: false,
            own_story: None,
            town: SharedTown::default(),
            pings: Pings::default(),
            takings: Takings::default(),
            lesson: None,
            news: Vec::new(),
            in_menu: false,
            seed,
        }
    }

    /// Plays `dt` seconds. A bot, if there is one, holds the controls instead.
    pub fn step(&mut self, dt: f32, controls: Controls) {
        self.world.heroes[0].controls = self.bot.as_mut().map_or(controls, |bot| bot.think(dt, &self.world));
        self.world.frozen |= self.is_paused();
        self.world.step(dt);
        if self.world.stage.destination.place.is_run() && !self.world.stage.progress.cleared {
            self.takings.seconds += dt;
        }
        self.teach();
    }

    pub fn takings(&self) -> &Takings {
        &self.takings
    }

    pub fn town(&self) -> &SharedTown {
        &self.town
    }

    /// Changes this player's draft of the town.
    pub fn edit_town<T>(&mut self, edit: impl FnOnce(&mut Town) -> Result<T, Flaw>) -> Result<T, EditError> {
        self.town.edit(&mut self.world, edit)
    }

    pub fn pings(&self) -> &Pings {
        &self.pings
    }

    /// Says whether the player has the menu open.
    pub fn set_menu(&mut self, open: bool) {
        self.in_menu = open;
    }

    /// The menu stops the game only in the sanctum, and only for the player who runs the Warden.
    pub fn is_paused(&self) -> bool {
        let stage = &self.world.stage;
        self.in_menu && stage.destination.place == Place::Sanctum && stage.driver == Driver::Here
    }

    pub fn set_bot(&mut self, on: bool) {
        self.bot = on.then(|| Bot::new(self.seed));
    }

    pub fn has_bot(&self) -> bool {
        self.bot.is_some()
    }

    /// A realm's character keeps its kind.
    pub fn choose(&mut self, character: Character) {
        if character != self.profile().character && !self.is_in_realm() {
            self.vault.edit().character = character;
            let hero = &mut self.world.heroes[0];
            hero.change(character, self.vault.profile().level(), hero.gear);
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

pub(crate) fn info() -> GameInfo {
    let mut info = GameInfo::new("the arena", BUILD);
    info.home = Some(convert::location(Place::Hideout.into()));
    info.revive_range = REVIVE_RANGE;
    info.leash = LEASH;
    info.top_speed = TOP_SPEED;
    info.growth.enemy_health = 50;
    info.growth.boss_health = 70;
    info.growth.pack_size = 20;
    info.growth.loot_quantity = 15;
    info.growth.loot_rarity = 10;
    info.plaza_bodies = Some(usize::MAX);
    info.commands.push(Pings::COMMAND);
    info.commands.extend(town::COMMANDS);
    info
}

pub(crate) fn run(mode: &str, tier: u8) -> Result<Location, String> {
    match (RUNS.into_iter().find(|place| place.name() == mode), tier) {
        (Some(place), 1..=MAX_TIER) => Ok(convert::proposal(place, tier)),
        (Some(_), _) => Err(format!("The {mode}'s tiers go from 1 to {MAX_TIER}.")),
        (None, _) => Err(format!("There is no run \"{mode}\". The runs are arena, rift and reality.")),
    }
}

pub(crate) fn title_of(Destination { place, tier, .. }: Destination) -> String {
    format!("{} {}, tier {tier}", if place == Place::Cavern { "a" } else { "the" }, place.name())
}

impl Game for Arena {
    fn info(&self) -> GameInfo {
        info()
    }

    fn observe(&mut self, report: &mut Report) {
        self.report(report);
        self.town.report(report);
        self.pings.report(report);
    }

    fn obey(&mut self, orders: &Orders) {
        self.follow(orders);
        self.pings.obey(orders, convert::name_of);
    }

    fn place(&self, name: &str) -> Result<Location, String> {
        match Place::ALL.into_iter().find(|place| place.name() == name) {
            Some(Place::Plaza) => Err("Only a realm has a plaza. Join one with its code.".into()),
            Some(Place::Ring) => Err("The ring is for a realm's duels.".into()),
            Some(Place::Lair) => Err("The lair is through the gate at the far end of a reality.".into()),
            Some(place) if place.is_run() => {
                Err(format!("The {name} is a run. Start it with /propose {name}, or join one that is on with /yes."))
            }
            Some(place) => self.barrier_to(place).map_or(Ok(convert::location(place.into())), |why| Err(why.into())),
            None => {
                Err(format!("There is no zone \"{name}\". The zones are hideout, meadow, ruins, summit and sanctum."))
            }
        }
    }

    fn run(&self, mode: &str, tier: u8) -> Result<Location, String> {
        run(mode, tier)
    }

    fn terms(&self, location: Location) -> Result<Terms, String> {
        let terms = wallet::terms_of(convert::destination(location).ok_or("There is no such run.")?);
        let can_pay = terms.price.is_none_or(|price| self.profile().shards >= wallet::shards_in(price));
        if can_pay { Ok(terms) } else { Err(wallet::NO_SHARD.into()) }
    }

    fn can_spectate(&self) -> bool {
        true
    }

    fn name_of(&self, location: Location) -> Option<String> {
        convert::name_of(location)
    }

    fn title_of(&self, location: Location) -> Option<String> {
        convert::destination(location).map(title_of)
    }

    fn inspect(&self) -> Inspection {
        self.inspection()
    }
}
