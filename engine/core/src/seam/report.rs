//! What a game shows.

use super::{
    AttackData, Avatar, Bounty, Checkpoint, ChestId, Enemy, Loadout, Location, OwnStory, PlaythroughId, Projectile,
    SceneId,
};
use crate::state::MAX_LOADED_ZONES;
use crate::{ActorId, ClaimId, LoadId, RewardId, Seat};

/// What the game shows in one frame.
#[derive(Clone, Debug, Default)]
#[non_exhaustive]
pub struct Report {
    /// The local player, who stands in the first zone.
    pub avatar: Option<Avatar>,
    /// The zones that are loaded: none during a load, and two where the game lets a player walk from one into another.
    /// Those two share their coordinates.
    pub zones: Vec<ZoneReport>,
    /// The game runs and can take orders: no load, menu or scene has stopped it.
    pub safe: bool,
    /// The player holds the button that revives an ally.
    pub reviving: bool,
    /// What the player brings to a run. The others get it as a [`Companion`](super::Companion).
    pub loadout: Loadout,
    /// The player's own story, never the one that they follow. `None` while the game has none loaded.
    pub story: Option<OwnStory>,
    /// For a game whose player may keep several: the one that is loaded. A reward belongs to the playthrough that was
    /// last reported when it was earned, and is ordered only in that one.
    pub playthrough: Option<PlaythroughId>,
    /// The cutscene that this game is playing. The leader's is the party's.
    pub scene: Option<SceneId>,
    /// The player stands where only the founder can move the story on.
    pub at_trigger: bool,
    /// What happened since the last report, in order.
    pub events: Vec<GameEvent>,
    /// Earlier frames' zones, kept for their memory.
    spare_zones: Vec<ZoneReport>,
}

/// What the game shows of one loaded zone. [`Report::add_zone`] makes one.
#[derive(Clone, Debug, Default)]
#[non_exhaustive]
pub struct ZoneReport {
    /// Which load of it this is.
    pub load: LoadId,
    /// Which place it is.
    pub location: Location,
    /// Every living enemy, whoever runs it. One that each game runs for itself is left out.
    /// When the owner stops listing one that has not died, it has left.
    pub enemies: Vec<Enemy>,
    /// For the owner: all that are in flight.
    pub projectiles: Vec<Projectile>,
    /// For the owner: what its successor would need to go on.
    pub checkpoint: Checkpoint,
    /// While this is false on the owner, those who are down get up.
    pub fighting: bool,
    /// Whether another game could take it over.
    pub grip: Grip,
    /// What happened since the last report, in order. `enemies` already shows the result.
    pub events: Vec<ZoneEvent>,
}

/// What becomes of a zone's fight when its owner's game stops.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
#[non_exhaustive]
pub enum Grip {
    /// Another player takes it over.
    #[default]
    Loose,
    /// The same, but the owner's menu pauses everyone.
    PausesInMenus,
    /// It cannot be handed over. Everyone is paused, and if the owner does not come back it starts again.
    Pinned,
}

/// The local player's hit on an enemy.
#[derive(Clone, Copy, Debug, PartialEq, Eq, serde::Serialize, serde::Deserialize)]
#[non_exhaustive]
pub struct Hit {
    /// What was hit.
    pub enemy: ActorId,
    /// The HP that it should lose.
    pub damage: u32,
    /// What else the owner's game needs to land it.
    pub data: AttackData,
}

impl Hit {
    /// With no attack data.
    pub fn new(enemy: ActorId, damage: u32) -> Self {
        Self { enemy, damage, data: AttackData::default() }
    }
}

/// Something that happened in a zone.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub enum ZoneEvent {
    /// The local player landed a hit. Unless an owner's game has `applied` it, it comes back as a claim.
    Hit {
        /// What it did.
        hit: Hit,
        /// Its damage is already off the enemy's HP in this report.
        applied: bool,
    },
    /// The owner's game applied a claim, or found its enemy gone.
    Settled(ClaimId),
    /// In the owner's game, an enemy hit a puppet with an attack that the victim's game cannot see.
    HitPlayer {
        /// Whose puppet.
        victim: Seat,
        /// Their game gets it among its wounds.
        damage: u32,
    },
    /// An enemy died. The owner's `bounty`, if any, is owed to everyone in the zone.
    Died {
        /// Which.
        enemy: ActorId,
        /// What its rewards are for. A mirror's is not read.
        bounty: Option<Bounty>,
    },
    /// The owner's game opened a chest that belongs to this instance, and to no story.
    ChestOpened {
        /// It pays once in an instance.
        chest: ActorId,
        /// What it holds, for everyone in the zone.
        bounty: Bounty,
    },
    /// The owner's game finished the zone's encounter.
    Cleared,
}

/// Something that happened in the game, in no zone in particular.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub enum GameEvent {
    /// The player would like to take a door. The game waits for the order to travel.
    Door(Location),
    /// The game has loaded this by itself. A party that travels together follows its leader, into a new instance.
    Moved(Location),
    /// The player asks the party to play a run.
    Propose(Location),
    /// The player opened a chest of the story. Everyone in the party, this player too, is owed a reward that names it.
    /// That has the same id in every party, so one chest pays a playthrough once.
    Treasure(ChestId),
    /// A reward is on disk. A [`Vault`](crate::Vault) reports this by itself.
    Stored {
        /// Which.
        id: RewardId,
        /// This delivery put it there.
        new: bool,
    },
    /// The fee is set aside on disk, or the player does not have it. A vault reports this too.
    Held {
        /// Which.
        id: RewardId,
        /// It is set aside.
        enough: bool,
    },
    /// The run is to go on to its finale.
    Onward,
    /// The founder's game has stored a layout, or says in a few words what is wrong with it.
    Judged {
        /// That of the [`Layout`](super::Layout).
        serial: u32,
        /// `None` if it is stored.
        flaw: Option<String>,
    },
    /// Something that the player should know.
    Notice(String),
    /// Something failed, such as a write. It gives the cause.
    Error(String),
}

impl Report {
    /// Adds an empty zone to fill in. Unlike a new one, it has the memory of an earlier frame's lists.
    pub fn add_zone(&mut self, load: LoadId, location: Location) -> &mut ZoneReport {
        let ZoneReport { mut enemies, mut projectiles, mut events, .. } = self.spare_zones.pop().unwrap_or_default();
        enemies.clear();
        projectiles.clear();
        events.clear();
        self.zones.push_mut(ZoneReport { load, location, enemies, projectiles, events, ..ZoneReport::default() })
    }

    pub(crate) fn clear(&mut self) {
        (self.avatar, self.safe, self.reviving) = (None, false, false);
        (self.story, self.scene, self.at_trigger) = (None, None, false);
        self.playthrough = None;
        self.spare_zones.extend(self.zones.drain(..).rev());
        self.spare_zones.truncate(MAX_LOADED_ZONES);
        self.events.clear();
    }
}
