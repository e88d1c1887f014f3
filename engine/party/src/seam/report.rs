//! What a game shows.

use coop_ledger::RewardId;
use coop_wire::LoadId;
use coop_wire::snapshot::MAX_LOADED_ZONES;
use coop_zone::{Signals, Write};

use super::{
    Attribute, Audience, Avatar, ChestId, Loadout, Location, OwnStory, PlaythroughId, SceneId, Signal, ZoneReport,
};
use crate::event::Announcement;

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
    pub(crate) signals: Signals,
    pub(crate) player_writes: Vec<Write>,
    pub(crate) party_writes: Vec<Write>,
    /// Earlier frames' zones, kept to reuse their allocations.
    spare_zones: Vec<ZoneReport>,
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
    /// An event of the game's own, for the player and for scripts.
    Announce(Announcement),
    /// Something that the player should know.
    Notice(String),
    /// Something failed, such as a write. It gives the cause.
    Error(String),
}

impl Report {
    /// Adds an empty zone to fill in. Unlike a new one, it has the memory of an earlier frame's lists.
    pub fn add_zone(&mut self, load: LoadId, location: Location) -> &mut ZoneReport {
        let spare = self.spare_zones.pop().unwrap_or_default();
        self.zones.push_mut(spare.recycled(load, location))
    }

    /// Sends one of the game's own signals.
    pub fn send<T: Signal>(&mut self, audience: Audience, signal: &T) {
        self.signals.send(audience, signal);
    }

    /// Sets an attribute of this player. Set it in every frame: it is sent only when it changes.
    pub fn set_player_attribute<T: Attribute>(&mut self, value: &T) {
        self.player_writes.push(Write::new(None, value));
    }

    /// Sets an attribute of the party. It is sent only if this player is the founder.
    pub fn set_party_attribute<T: Attribute>(&mut self, value: &T) {
        self.party_writes.push(Write::new(None, value));
    }

    #[doc(hidden)]
    pub fn signals_mut(&mut self) -> &mut Signals {
        &mut self.signals
    }

    /// Empties all but the loadout.
    #[doc(hidden)]
    pub fn clear(&mut self) {
        self.avatar = None;
        self.safe = false;
        self.reviving = false;
        self.story = None;
        self.playthrough = None;
        self.scene = None;
        self.at_trigger = false;
        self.player_writes.clear();
        self.party_writes.clear();
        self.spare_zones.extend(self.zones.drain(..).rev());
        self.spare_zones.truncate(MAX_LOADED_ZONES);
        self.events.clear();
    }
}
