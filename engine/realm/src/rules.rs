//! What a realm needs to know of its game, and its limits.

use std::time::Duration;

use coop_party::seam::{Avatar, GameInfo, Hit, Loadout, Location, Price, Puppet, Report, Terms, ZoneOrders};
use coop_party::{Reward, Seat};
use coop_wire::{ChatLine, Name};
use glam::Vec3;
use serde::{Deserialize, Serialize};

use crate::message::Footing;
use crate::reasons::{Foul, Objection, SaveRejection};

/// For one account.
pub const MAX_CHARACTERS: u8 = 8;
pub const MAX_KEYS: usize = 8;
/// Of friends, and likewise of blocked players.
pub const MAX_CONTACTS: usize = 200;
pub(crate) const MAX_SAVE_BYTES: usize = 128 * 1024;
pub(crate) const INVITATION_WAIT: Duration = Duration::from_secs(30);

/// A kind of adventure, for a menu.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Mode {
    /// For `/propose`.
    pub word: Name,
    pub title: ChatLine,
    /// They go from 1 to this.
    pub tiers: u8,
}

/// One adventure.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Offer {
    pub location: Location,
    pub title: ChatLine,
    pub terms: Terms,
}

/// What came of a console line of the game's own.
pub struct Acted {
    pub profile: String,
    /// For the player to read.
    pub answer: String,
}

/// A game's rules, with no graphics. A profile is the game's own text, which only these methods read or write.
pub trait RealmGame: Send + Sync + 'static {
    /// Players must have the same game, build and mods.
    fn info(&self) -> GameInfo;

    fn plaza(&self) -> Location;

    /// In units a second, over the ground. No player can keep up more.
    fn pace(&self) -> f32 {
        self.info().top_speed
    }

    /// Sets the story and the party's attributes that all players follow, as a founder's game would.
    fn report_seed(&self, _report: &mut Report) {}

    /// The profile of a new character: of `archetype`, or of the game's first.
    fn new_character(&self, archetype: Option<&str>) -> Result<String, Objection>;

    /// The names of those.
    fn archetypes(&self) -> Vec<Name>;

    /// A few words for a list, such as "Ember, level 3".
    fn describe(&self, profile: &str) -> String;

    /// Why this character cannot set out, such as a profile to which no reward could be added.
    fn check(&self, _profile: &str) -> Result<(), Objection> {
        Ok(())
    }

    /// The same at more length, for a player who looks at another.
    fn inspect(&self, profile: &str) -> String {
        self.describe(profile)
    }

    /// What other players' games are told of the character.
    fn loadout(&self, _profile: &str) -> Loadout {
        Loadout::default()
    }

    /// Carries out a console line of the game's own, such as a purchase.
    fn act(&self, _profile: &str, line: &str) -> Result<Acted, Objection> {
        Err(Objection::own_rule(crate::no_such_command(line, &[])))
    }

    /// For a game whose character is a save: the profile for `save`, if that may replace the `last`.
    fn accept_save(&self, _last: Option<&[u8]>, _save: &[u8]) -> Result<String, SaveRejection> {
        Err(SaveRejection::NoSavesHere)
    }

    fn modes(&self) -> Vec<Mode>;

    fn offer(&self, mode: &str, tier: u8) -> Result<Offer, Objection>;

    /// The game in which the server runs `location`. With `None` a player's game has to, as in a party.
    fn open(&self, _location: Location, _seed: u64) -> Option<Box<dyn ServerZone>> {
        None
    }

    /// Where duels are fought, in a game that has them.
    fn ring(&self) -> Option<Location> {
        None
    }

    /// For one round between these characters, who have the first two seats. It is asked only if there is a ring.
    fn open_round(&self, _profiles: [&str; 2], _footing: Footing) -> Box<dyn RoundRules> {
        unreachable!("this game has no ring")
    }

    /// These four return the new profile. They are for games that [open](Self::open) zones.
    fn collect(&self, profile: &str, _reward: &Reward) -> String {
        profile.into()
    }

    fn pay(&self, profile: &str, _price: Price) -> Result<String, Objection> {
        Ok(profile.into())
    }

    /// As [`Self::pay`], for a run that has been played already. What cannot be paid is owed.
    fn charge(&self, profile: &str, _price: Price) -> String {
        profile.into()
    }

    fn refund(&self, profile: &str, _price: Price) -> String {
        profile.into()
    }
}

/// One zone, in a game with no player of its own.
pub trait ServerZone: Send {
    /// A player's game is loading the zone. Returns where they appear.
    fn admit(&mut self, seat: Seat) -> Vec3;

    /// They play this character from now on.
    fn equip(&mut self, seat: Seat, profile: &str);

    /// How far a player has to walk between two points. It is infinite if they cannot.
    fn way(&self, from: Vec3, to: Vec3) -> f32;

    /// Whether that player could have landed `hit` in the last moments. `now` is on any steady clock. A hit that
    /// is out of reach is asked about again, so that verdict must change nothing.
    fn judge(&mut self, now: Duration, seat: Seat, hit: Hit) -> Result<(), Foul>;

    /// Obeys `orders`, plays on for `dt` with these `bodies`, and adds its zone to `report`. It reports
    /// [`GameEvent::Onward`](coop_party::seam::GameEvent::Onward) by itself.
    fn play(&mut self, now: Duration, dt: Duration, bodies: &[Puppet], orders: &ZoneOrders, report: &mut Report);
}

/// One round of a duel. The realm keeps its health and its time.
pub trait RoundRules: Send {
    fn corner(&self, seat: Seat) -> Vec3;

    fn full_health(&self, seat: Seat) -> u32;

    /// As [`ServerZone::way`].
    fn way(&self, from: Vec3, to: Vec3) -> f32;

    /// Each sample of a duelist's body, at a moment like an [`Exchange`]'s.
    fn see(&mut self, seat: Seat, at: Duration, body: Avatar);

    /// The damage that a blow does: 0 if it is blocked, and `None` if it misses.
    fn judge(&mut self, exchange: Exchange) -> Result<Option<u32>, Foul>;
}

/// One duelist's hit on the other, as each of their screens showed it.
///
/// A moment is on the server's clock, but as of when that player's own news of it arrives. So only one player's can be
/// compared with each other.
#[derive(Clone, Copy)]
pub struct Exchange {
    pub attacker: Seat,
    pub hit: Hit,
    /// On the attacker's screen.
    pub struck: Duration,
    pub attackers_body: Avatar,
    /// Where the attacker saw the defender then.
    pub seen_at: Vec3,
    /// When the defender's screen showed that.
    pub landed: Duration,
    pub defenders_body: Avatar,
}
