//! What the server knows of the arena's characters and runs.

use arena_game::{Character, MAX_TIER, Place, Profile};
use coop_client::{GameInfo, Loadout, Location, Price, Reward};
use coop_realm::{Acted, ChatLine, Footing, Mode, Name, Objection, Offer, RealmGame, RoundRules, ServerZone};

use super::fight::ServerFight;
use super::read;
use super::round::ServerRound;
use crate::bounty::Award;
use crate::{adapter, console, convert, wallet};

/// Dodges, one after another, come to about 910.
const PACE: f32 = 1100.0;

/// A profile is the JSON of a [`Profile`].
pub struct ArenaRealm;

impl RealmGame for ArenaRealm {
    fn info(&self) -> GameInfo {
        adapter::info()
    }

    fn plaza(&self) -> Location {
        convert::location(Place::Plaza.into())
    }

    fn pace(&self) -> f32 {
        PACE
    }

    fn new_character(&self, archetype: Option<&str>) -> Result<String, Objection> {
        let fits = |character: &Character| archetype.is_none_or(|typed| typed.eq_ignore_ascii_case(character.name()));
        let character =
            Character::ALL.into_iter().find(fits).ok_or_else(|| Objection::NoSuchArchetype(self.archetypes()))?;
        Ok(write(&Profile { character, introduced: true, ..Profile::default() }))
    }

    fn act(&self, profile: &str, line: &str) -> Result<Acted, Objection> {
        let mut profile = read(profile).ok_or(Objection::UnreadableCharacter)?;
        let answer = console::trade_in_realm(&mut profile, line).map_err(Objection::own_rule)?;
        Ok(Acted { profile: write(&profile), answer })
    }

    fn describe(&self, profile: &str) -> String {
        let describe = |profile: Profile| format!("{}, level {}", profile.character.name(), profile.level());
        read(profile).map_or("a character that cannot be read".into(), describe)
    }

    fn check(&self, profile: &str) -> Result<(), Objection> {
        read(profile).map(drop).ok_or(Objection::UnreadableCharacter)
    }

    fn loadout(&self, profile: &str) -> Loadout {
        convert::loadout(&read(profile).unwrap_or_default())
    }

    fn archetypes(&self) -> Vec<Name> {
        Character::ALL.map(|character| Name::shortened(character.name())).into()
    }

    fn inspect(&self, profile: &str) -> String {
        let gear = Vec::from_iter(read(profile).unwrap_or_default().gear().items().map(String::from));
        let gear = if gear.is_empty() { "no gear".into() } else { gear.join(", ") };
        format!("{}, with {gear}", self.describe(profile))
    }

    fn modes(&self) -> Vec<Mode> {
        let mode = |(place, title): (Place, &str)| Mode {
            word: Name::shortened(place.name()),
            title: ChatLine::shortened(title),
            tiers: MAX_TIER,
        };
        adapter::RUNS.into_iter().zip(["The arena", "The rift", "A reality, for a shard"]).map(mode).collect()
    }

    fn offer(&self, mode: &str, tier: u8) -> Result<Offer, Objection> {
        let location = adapter::run(mode, tier).map_err(Objection::own_rule)?;
        let run = convert::destination(location).expect("each run has a place");
        Ok(Offer { location, title: ChatLine::shortened(&adapter::title_of(run)), terms: wallet::terms_of(run) })
    }

    fn open(&self, location: Location, seed: u64) -> Option<Box<dyn ServerZone>> {
        let place = convert::destination(location).expect("the server opens only what it has offered");
        Some(Box::new(ServerFight::new(place, seed)))
    }

    fn ring(&self) -> Option<Location> {
        Some(convert::location(Place::Ring.into()))
    }

    fn open_round(&self, profiles: [&str; 2], footing: Footing) -> Box<dyn RoundRules> {
        Box::new(ServerRound::new(profiles.map(|profile| read(profile).unwrap_or_default()), footing))
    }

    fn collect(&self, profile: &str, reward: &Reward) -> String {
        changed(profile, |profile| {
            if let Some(award) = Award::read(reward) {
                profile.collect(award.prize, &award.roll(reward));
            }
        })
    }

    fn pay(&self, profile: &str, price: Price) -> Result<String, Objection> {
        let mut profile = read(profile).ok_or(Objection::UnreadableCharacter)?;
        if profile.shards < wallet::shards_in(price) {
            return Err(Objection::own_rule(wallet::NO_SHARD));
        }
        profile.pay_shards(wallet::shards_in(price));
        Ok(write(&profile))
    }

    fn charge(&self, profile: &str, price: Price) -> String {
        changed(profile, |profile| profile.pay_shards(wallet::shards_in(price)))
    }

    fn refund(&self, profile: &str, price: Price) -> String {
        changed(profile, |profile| profile.add_shards(wallet::shards_in(price)))
    }
}

/// One that cannot be read is left as it is.
fn changed(text: &str, change: impl FnOnce(&mut Profile)) -> String {
    let Some(mut profile) = read(text) else {
        return text.into();
    };
    change(&mut profile);
    write(&profile)
}

fn write(profile: &Profile) -> String {
    serde_json::to_string(profile).expect("a profile has only what JSON can hold")
}
