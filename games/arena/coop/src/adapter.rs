//! The arena behind the engine's seam.

use std::collections::BTreeMap;

use arena_game::tier::tier_for;
use arena_game::{
    Character, Controls, Destination, Driver, Flaw, Hero, HeroId, HeroMotion, Lesson, MAX_TIER, Place, Profile,
    REVIVE_RANGE, Touch, Town, World,
};
use coop_client::{
    ChestId, Game, GameEvent, GameInfo, Inspection, Location, Orders, Report, Role, Terms, Vault, ZoneOrders,
};
use coop_pings::Pings;

use crate::bot::Bot;
use crate::console::{self, CommandError};
use crate::introduction::Introduction;
use crate::loaded::Loaded;
use crate::realm::{self, Stay};
use crate::story::{self, SharedStory};
use crate::town::{self, EditError, SharedTown};
use crate::{Takings, convert, heroes, inspect, scene, wallet};

/// Raise it when two versions would no longer agree on rules or numbering.
const BUILD: &str = "2";
/// More than the width of the arena, and less than the way across the meadow.
const LEASH: f32 = 2400.0;
/// A dodge, a jump and a shove all at once come to less.
const TOP_SPEED: f32 = 2500.0;
pub(crate) const RUNS: [Place; 3] = [Place::Arena, Place::Rift, Place::Cavern];

pub struct Arena {
    /// The local hero is always the first.
    world: World,
    vault: Vault<Profile>,
    stay: Stay,
    bot: Option<Bot>,
    /// By the number of each stage's load.
    loaded: BTreeMap<u32, Loaded>,
    /// The last door that the hero walked into.
    door: Option<Destination>,
    story: SharedStory,
    town: SharedTown,
    pings: Pings,
    takings: Takings,
    introduction: Introduction,
    /// For the next report.
    news: Vec<GameEvent>,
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
            stay: Stay::default(),
            bot: None,
            loaded: BTreeMap::new(),
            door: None,
            story: SharedStory::default(),
            town: SharedTown::default(),
            pings: Pings::default(),
            takings: Takings::default(),
            introduction: Introduction::default(),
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
        self.news.extend(self.introduction.step(&self.world, &mut self.vault));
    }

    /// The answer to `line`, or `None` if it is none of the commands that need no party or realm.
    pub fn command(&mut self, line: &str) -> Option<Result<String, CommandError>> {
        console::run(self, line)
    }

    /// What the introduction asks for. It waits while the player is away from the hideout.
    pub fn lesson(&self) -> Option<Lesson> {
        self.introduction.lesson(&self.world)
    }

    pub(crate) fn begin_introduction(&mut self) {
        self.introduction.begin();
    }

    pub(crate) fn skip_introduction(&mut self) {
        self.introduction.skip(self.vault.edit());
    }

    pub fn is_in_realm(&self) -> bool {
        self.stay.is_on()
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

    pub(crate) fn edit_profile(&mut self) -> &mut Profile {
        self.vault.edit()
    }
}

/// From the world to a report.
impl Arena {
    fn report(&mut self, report: &mut Report) {
        // A bot takes no doors, and leaves the story to people.
        for touch in std::mem::take(&mut self.world.touches) {
            if !self.has_bot() || touch == Touch::Onward {
                self.answer(touch, report);
            }
        }
        self.stay.own_vault().unwrap_or(&mut self.vault).report(report);
        report.events.append(&mut self.news);
        report.loadout = convert::loadout(self.profile());
        report.story = Some(self.story.own(self.vault.profile()));
        if self.world.loading().is_some() {
            return;
        }
        report.scene = self.world.scene.map(|_| scene::id());
        report.safe = report.scene.is_none() && !self.is_paused();
        report.at_trigger = self.world.is_at_trigger() && !self.story.has_moved_on();
        report.avatar = Some(convert::avatar(self.hero(), self.world.stage.destination.place))
            .filter(|_| self.hero().id != convert::GHOST);
        report.reviving = self.hero().motion == HeroMotion::Help && !self.world.frozen;
        self.loaded.retain(|&load, _| self.world.stages().any(|stage| stage.load == load));
        for stage in self.world.stages_mut() {
            let loaded = self.loaded.entry(stage.load).or_default();
            loaded.is_refereed = self.stay.is_on();
            loaded.report(stage, report);
        }
    }

    fn answer(&mut self, touch: Touch, report: &mut Report) {
        match touch {
            // The lunges of a combo and a dodge would carry a newcomer through it.
            Touch::Door(to) if to.place == Place::Arena && self.lesson().is_some() => {
                report.events.push(GameEvent::Notice("The arena opens once the introduction is over.".into()));
            }
            Touch::Door(to) if to.place == Place::Arena => {
                // The arena's gate keeps up with the hero who walks into it.
                let tier = tier_for(self.profile().level());
                report.events.push(GameEvent::Propose(convert::proposal(to.place, tier)));
            }
            Touch::Gate | Touch::Onward => report.events.push(GameEvent::Onward),
            Touch::Door(to) => {
                self.door = Some(to);
                report.events.push(GameEvent::Door(convert::location(to)));
            }
            Touch::Chest(chest) => report.events.push(GameEvent::Treasure(ChestId(chest as u16))),
            Touch::Beacon => {
                self.vault.edit().journal.light_beacon();
                report.events.push(GameEvent::Notice("The beacon burns. On the summit, a seal breaks.".into()));
            }
        }
    }
}

/// From orders to the world.
impl Arena {
    fn follow(&mut self, orders: &Orders) {
        self.stay.obey(orders, &mut self.world, &mut self.vault, &mut self.news);
        for reward in &orders.rewards {
            if self.is_in_realm() {
                self.takings.show(reward, &mut self.world);
            } else {
                self.takings.collect(reward, &mut self.world, &mut self.vault);
            }
        }
        wallet::pay_fees(orders, &mut self.vault, &mut self.news);
        let profile = self.vault.profile();
        let on_run = self.world.stage.destination.place.is_run() && !self.is_in_realm();
        let (level, gear) = realm::strength(profile, orders.duel.as_ref().is_some_and(|duel| duel.is_even));
        let hero = &mut self.world.heroes[0];
        // A party's run is played with the gear that was sent with the yes. A realm goes by the character as it is.
        hero.change(profile.character, level, if on_run { hero.gear } else { gear });
        if orders.get_up {
            hero.revive();
        }
        if orders.spectates {
            heroes::haunt(&mut self.world, orders)
        } else {
            heroes::take_seat(&mut self.world, orders.seat)
        }
        self.story.obey(orders, &mut self.world, &mut self.vault);
        if !self.is_in_realm() {
            self.town.obey(orders, &mut self.world, &mut self.vault);
        } else if orders.commands.iter().any(|command| town::is_command(&command.word)) {
            self.news.push(GameEvent::Error("A realm has no town to edit.".into()));
        }
        heroes::pose_puppets(&mut self.world, &orders.puppets, &orders.companions);
        if let Some(duel) = &orders.duel {
            realm::show_blows(&mut self.world, duel);
        }
        match orders.go_to.and_then(convert::destination) {
            // The stages make no more reports, so their claims are left for the next owner.
            Some(to) => self.set_out(to),
            None => self.follow_zones(&orders.zones),
        }
        scene::obey(orders, &mut self.world, &mut self.vault);
        if let Some(point) = orders.recall {
            self.world.bring_to(point);
        }
        self.world.frozen =
            orders.hold || orders.scene.is_some() || orders.zones.first().is_some_and(|zone| zone.paused);
    }

    /// The orders name the way in of whoever got there first. This player's own door comes before that.
    fn set_out(&mut self, to: Destination) {
        if to.place.is_run() && !self.world.stage.destination.place.is_run() {
            self.takings = Takings::default();
        }
        let own = self.door.take().filter(|door| door.place == to.place);
        self.world.travel(own.unwrap_or(to));
    }

    fn follow_zones(&mut self, zones: &[ZoneOrders]) {
        for (stage, orders) in self.world.stages_mut().zip(zones) {
            self.loaded.entry(stage.load).or_default().follow(stage, orders);
        }
        // No travel is ordered for the second zone when its instance ends, and only a new load gets into the next.
        if zones.get(1).is_some_and(|zone| zone.role == Role::Idle && zone.instance.is_some()) {
            self.world.reload_beside();
        }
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

#[derive(Debug, thiserror::Error)]
pub(crate) enum NoSuchRun {
    #[error("There is no run \"{0}\". The runs are arena, rift and reality.")]
    Mode(String),
    #[error("The {}'s tiers go from 1 to {MAX_TIER}.", .0.name())]
    Tier(Place),
}

pub(crate) fn run(mode: &str, tier: u8) -> Result<Location, NoSuchRun> {
    match (RUNS.into_iter().find(|place| place.name() == mode), tier) {
        (Some(place), 1..=MAX_TIER) => Ok(convert::proposal(place, tier)),
        (Some(place), _) => Err(NoSuchRun::Tier(place)),
        (None, _) => Err(NoSuchRun::Mode(mode.into())),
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
            Some(place) => {
                story::barrier_to(&self.world, place).map_or(Ok(convert::location(place.into())), |why| Err(why.into()))
            }
            None => {
                Err(format!("There is no zone \"{name}\". The zones are hideout, meadow, ruins, summit and sanctum."))
            }
        }
    }

    fn run(&self, mode: &str, tier: u8) -> Result<Location, String> {
        run(mode, tier).map_err(|why| why.to_string())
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
        inspect::inspection(self)
    }
}
