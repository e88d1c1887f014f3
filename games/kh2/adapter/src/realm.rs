//! KH2 on a realm's server. The server cannot run the game, so it keeps a story for all to follow, and each player's save.

use coop_client::{GameInfo, Location, Mod, OwnStory, Report, Terms};
use coop_realm::{ChatLine, Mode, Name, Objection, Offer, RealmGame, SaveRejection};
use kh2_files::{ENCOUNTERS, MOD_TITLE, Save, SaveFile, WorldTimes};
use serde::{Deserialize, Serialize};

use crate::features::{BattleLevelBits, Companions};
use crate::game::build::Addresses;
use crate::game::members::{self, Rows};
use crate::game::save;
use crate::game::story::Chapter;
use crate::place::Place;
use crate::{Growth, seam};

/// Of our own package, as a player's mod set has it. A test says what it has become when the package changes.
const OWN_MOD_HASH: u64 = 6_497_912_336_554_906_378;
const ARCHETYPE: &str = "Sora";
const ENCOUNTER_MODE: &str = "arena";

/// The part of a save that is its story. It has no level, item, munny, time, opened chest or account in it.
#[derive(Serialize, Deserialize)]
pub struct Kh2Seed {
    story: Vec<u8>,
    battle_level: u32,
    companions: Rows,
    /// `None` is ours alone.
    mods: Option<Vec<Mod>>,
}

/// A profile is the level in the character's save, or is empty.
pub struct Kh2Realm {
    seed: Kh2Seed,
    /// Each with the room in which a party starts.
    worlds: Vec<(&'static str, Place)>,
}

impl Kh2Seed {
    /// `block` must be a whole save block.
    pub fn of(block: &[u8], mods: Option<Vec<Mod>>) -> Self {
        Self {
            story: Chapter::of_block(block).without_chests().into_bytes().to_vec(),
            battle_level: save::BATTLE_LEVEL.read(block) & save::BATTLE_LEVEL_BITS,
            companions: members::ROWS.read(block),
            mods,
        }
    }

    /// The names of those that it has opened.
    pub fn worlds(&self) -> Vec<&'static str> {
        self.open_worlds().unwrap_or_default().into_iter().map(|(name, _)| name).collect()
    }

    /// No list of the worlds' ways in is published. So each starts in its first room that the save has been to, and in
    /// which nothing of the story waits.
    fn open_worlds(&self) -> Option<Vec<(&'static str, Place)>> {
        let story = Chapter::from_bytes(&self.story.as_slice().into())?;
        let first_room = |world| {
            let visited =
                Place::rooms_of(world).filter(|&room| story.has_visited(room) && !room.is_same_room(Place::GARDEN));
            let mut loaded = visited.filter_map(|room| Some(room.resolved(story.programs(room)?)));
            loaded.find(|room| room.looks_ordinary() && room.allows_extra_bodies())
        };
        Some(Place::worlds().filter_map(|(world, name)| Some((name, first_room(world)?))).collect())
    }
}

impl Kh2Realm {
    /// `None` if the seed is damaged.
    pub fn new(seed: Kh2Seed) -> Option<Self> {
        Some(Self { worlds: seed.open_worlds()?, seed })
    }
}

impl RealmGame for Kh2Realm {
    fn info(&self) -> GameInfo {
        let mods = self.seed.mods.clone().unwrap_or_else(|| vec![Mod::new(MOD_TITLE, OWN_MOD_HASH)]);
        seam::info(&Addresses::published().name, mods, Growth::default())
    }

    fn plaza(&self) -> Location {
        Place::GARDEN.location()
    }

    fn report_seed(&self, report: &mut Report) {
        report.story = Some(OwnStory::new(0, self.seed.story.as_slice().into()));
        report.set_party_attribute(&BattleLevelBits(self.seed.battle_level));
        report.set_party_attribute(&Companions(self.seed.companions));
    }

    fn new_character(&self, archetype: Option<&str>) -> Result<String, Objection> {
        match archetype {
            Some(other) if !other.eq_ignore_ascii_case(ARCHETYPE) => Err(Objection::NoSuchArchetype(self.archetypes())),
            _ => Ok(String::new()),
        }
    }

    fn archetypes(&self) -> Vec<Name> {
        vec![Name::shortened(ARCHETYPE)]
    }

    fn describe(&self, level: &str) -> String {
        if level.is_empty() { format!("{ARCHETYPE}, with no save yet") } else { format!("{ARCHETYPE}, level {level}") }
    }

    /// What is in a whole save is taken on trust.
    fn accept_save(&self, last: Option<&[u8]>, save: &[u8]) -> Result<String, SaveRejection> {
        let damaged = |why: &str| SaveRejection::Damaged(ChatLine::shortened(why));
        let file = SaveFile::parse(save).map_err(|why| damaged(&why.to_string()))?;
        let [Save { slot: None, level, .. }] = file.saves[..] else {
            return Err(damaged("it is not one save block"));
        };
        if last.is_some_and(|last| !WorldTimes::of(save).is_as_far_as(WorldTimes::of(last))) {
            return Err(SaveRejection::DoesNotContinue);
        }
        Ok(level.to_string())
    }

    fn modes(&self) -> Vec<Mode> {
        let mode =
            |word: &str, title, tiers| Mode { word: Name::shortened(word), title: ChatLine::shortened(title), tiers };
        let worlds = self.worlds.iter().map(|&(name, _)| mode(&word_for(name), name, 1));
        worlds.chain([mode(ENCOUNTER_MODE, "An encounter", ENCOUNTERS.len() as u8)]).collect()
    }

    fn offer(&self, mode: &str, tier: u8) -> Result<Offer, Objection> {
        let world = self.worlds.iter().find(|(name, _)| word_for(name) == mode && tier == 1);
        let encounter = ENCOUNTERS.into_iter().find(|it| mode == ENCOUNTER_MODE && it.tier == tier);
        let (title, place) = world.copied().or(encounter.map(|it| (it.title, Place::of(it)))).ok_or_else(|| {
            let worlds = String::from_iter(self.worlds.iter().map(|(name, _)| word_for(name) + ", "));
            Objection::own_rule(format!("This realm has: {worlds}{ENCOUNTER_MODE} 1 to {}.", ENCOUNTERS.len()))
        })?;
        Ok(Offer { location: place.location(), title: ChatLine::shortened(title), terms: Terms::default() })
    }
}

/// Such as "beastscastle".
fn word_for(world: &str) -> String {
    String::from_iter(world.chars().filter(char::is_ascii_alphanumeric)).to_ascii_lowercase()
}
