//! What a game should show.

use std::sync::Arc;
use std::time::Duration;

use coop_ledger::Reward;
use coop_wire::{BootId, PerParticipant, PlayerKey};
use coop_zone::{Attributes, Signals};
use glam::Vec3;

use super::{Attribute, Avatar, ChestId, Fee, Hit, Loadout, Location, SceneId, Signal, Story, Travel, ZoneOrders};
use crate::ids::Seat;
use crate::names::{NameError, pick_player};

/// What the game should show. Each order stands until a [`Report`](super::Report) shows that it was carried out. Only
/// signals, commands and wounds are given once.
#[derive(Clone, Debug, Default)]
#[non_exhaustive]
pub struct Orders {
    /// The player is in a party of their own that nobody can join.
    pub solo: bool,
    /// This player's; for a spectator, that of the player to follow.
    pub seat: Seat,
    /// The player has no body, and all who are here are puppets.
    pub spectates: bool,
    /// This player's cutscenes are the party's, and so are their doors while it travels together.
    pub leads: bool,
    /// The story is this player's own.
    pub founder: bool,
    /// How the party moves between zones.
    pub travel: Travel,
    /// Load this, even if it is loaded now. Given only after a report that was safe.
    pub go_to: Option<Location>,
    /// Others are still loading: let nothing start.
    pub hold: bool,
    /// Put the player here, in the zone where they stand.
    pub recall: Option<Vec3>,
    /// The founder's story, for every other player. Apply its flags at the next change of zone. Never save it.
    pub story: Option<Story>,
    /// The chests that anyone has opened since the founder loaded their save, which `story` may not show yet.
    pub chests: Vec<ChestId>,
    /// While there is one, the player has no controls and cannot be hurt.
    pub scene: Option<SceneOrders>,
    /// The player is down, and may get up.
    pub get_up: bool,
    /// The others who are bound for the same place, whether or not they have arrived.
    pub companions: Vec<Companion>,
    /// The players in the zones that are loaded.
    pub puppets: Vec<Puppet>,
    /// One for each zone of the report, in its order.
    pub zones: Vec<ZoneOrders>,
    /// Owed to this player, until the game reports them stored. While there is a [`character`](Self::character) they are
    /// in that already, and each is given once, only to be shown.
    pub rewards: Vec<Reward>,
    /// The fee for a run that this player proposed. The run starts once the game reports `GameEvent::Held`. The fee
    /// stays here until the run ends.
    pub fee: Option<Fee>,
    /// The fees of this player's runs that have been played, each with its price as the bounty, until reported stored.
    pub bills: Vec<Reward>,
    /// Everyone who has a seat, this player too, in the order of their seats.
    pub members: Vec<PartyMember>,
    /// What the player has typed since the last frame, of the game's own commands. Each is given once.
    pub commands: Vec<Command>,
    /// This frame's moment on the session's steady clock. Each player's clock is their own.
    pub time: Duration,
    /// Changes whenever a player's or the party's attribute does. A game need decode a large one only then.
    pub attributes_version: AttributesVersion,
    /// In a realm: the character to play, in place of the player's own profile. Never store it, as only the realm changes it.
    pub character: Option<RealmCharacter>,
    /// In a realm: the player is in a duel, or watches one. The duelists have the first two seats.
    pub duel: Option<DuelOrders>,
    pub(crate) signals: Signals,
    pub(crate) player_attributes: PerParticipant<Attributes>,
    pub(crate) party_attributes: Attributes,
}

impl Orders {
    /// The signals of this type that are due in this frame, each with its sender. Each is given once.
    pub fn signals<T: Signal>(&self) -> impl Iterator<Item = (Seat, T)> {
        self.signals.received()
    }

    /// A player's attribute of this type, as their own game has set it.
    pub fn player_attribute<T: Attribute>(&self, seat: Seat) -> Option<T> {
        self.player_attributes.find(seat)?.get(None)
    }

    /// The party's attribute of this type, as the founder's game has set it. It stays while the founder is away.
    pub fn party_attribute<T: Attribute>(&self) -> Option<T> {
        self.party_attributes.get(None)
    }

    #[doc(hidden)]
    pub fn signals_mut(&mut self) -> &mut Signals {
        &mut self.signals
    }

    /// The player in `seat`.
    pub fn member(&self, seat: Seat) -> Option<&PartyMember> {
        self.members.iter().find(|member| member.seat == seat)
    }

    /// The player whom a name in a command means.
    pub fn member_named(&self, typed: &str) -> Result<&PartyMember, NameError> {
        let names = Vec::from_iter(self.members.iter().map(|member| (member.key, member.name.as_str())));
        let key = pick_player(typed, &names)?;
        Ok(self.members.iter().find(|member| member.key == key).expect("the key was picked from them"))
    }
}

/// One player of the party.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub struct PartyMember {
    /// Their place in it.
    pub seat: Seat,
    /// Who they are, whatever their seat and their name.
    pub key: PlayerKey,
    /// No other member has one that looks like it.
    pub name: String,
    /// False while their seat is held.
    pub connected: bool,
    /// The story and the party's attributes are theirs.
    pub founder: bool,
    /// Where they should be.
    pub destination: Option<Location>,
}

#[doc(hidden)]
impl PartyMember {
    /// A realm tells nobody's key, so this one is made up.
    pub fn in_a_realm(seat: Seat, name: &str, destination: Location) -> Self {
        let key = PlayerKey(blake3::hash(name.as_bytes()).into());
        Self { seat, key, name: name.into(), connected: true, founder: false, destination: Some(destination) }
    }
}

/// See [`Orders::character`]. Two are equal only if they came in the same message, so comparing them costs nothing.
#[derive(Clone, Debug)]
pub struct RealmCharacter(Arc<str>);

impl RealmCharacter {
    #[doc(hidden)]
    pub fn new(profile: String) -> Self {
        Self(profile.into())
    }

    /// As the game's rules on the server have written it.
    pub fn profile(&self) -> &str {
        &self.0
    }
}

impl PartialEq for RealmCharacter {
    fn eq(&self, other: &Self) -> bool {
        Arc::ptr_eq(&self.0, &other.0)
    }
}

/// See [`Orders::duel`]. A game reports its player's hits on the other duelist as hits on any enemy, and applies none.
#[derive(Clone, Debug, Default)]
#[non_exhaustive]
pub struct DuelOrders {
    /// Both play at one level and with the same gear, whatever their characters have.
    pub is_even: bool,
    /// What the realm has decided since the last frame. Each is given once.
    pub blows: Vec<DuelBlow>,
}

/// A hit that has reached a duelist.
#[derive(Clone, Copy, Debug)]
#[non_exhaustive]
pub struct DuelBlow {
    /// Whom.
    pub victim: Seat,
    /// Its damage is the realm's, and is 0 if it was blocked.
    pub hit: Hit,
    /// For this player's own: how long ago it landed on their screen. A flinch should be that much shorter.
    pub ago: Duration,
}

#[doc(hidden)]
impl DuelBlow {
    pub fn new(victim: Seat, hit: Hit, ago: Duration) -> Self {
        Self { victim, hit, ago }
    }
}

/// A console line that is one of [`GameInfo::commands`](super::GameInfo::commands).
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Command {
    /// In lower case, and without the slash.
    pub word: String,
    /// The rest of the line, as it was typed.
    pub argument: String,
}

impl Command {
    /// From its fields.
    pub fn new(word: &str, argument: &str) -> Self {
        Self { word: word.to_lowercase(), argument: argument.trim().into() }
    }
}

/// See [`Orders::attributes_version`]. It can only be compared with an earlier one.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct AttributesVersion {
    /// Each party that a session joins counts from zero.
    pub(crate) boot: BootId,
    pub(crate) changes: u64,
}

/// The leader's cutscene.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct SceneOrders {
    /// As the leader's game reported it.
    pub id: SceneId,
    /// It plays in the zone where this player stands. A game that cannot show it only waits.
    pub here: bool,
    /// Most of the party want to skip it.
    pub skip: bool,
}

/// Another player who is bound for the same place, so that a load can make room for them.
#[derive(Clone, Copy, Debug)]
#[non_exhaustive]
pub struct Companion {
    /// Who it is.
    pub seat: Seat,
    /// What they bring.
    pub loadout: Loadout,
}

#[doc(hidden)]
impl Companion {
    pub fn new(seat: Seat, loadout: Loadout) -> Self {
        Self { seat, loadout }
    }
}

/// Another player's body, to be shown as it is.
#[derive(Clone, Copy, Debug)]
#[non_exhaustive]
pub struct Puppet {
    /// Whose it is.
    pub seat: Seat,
    /// Smoothed for this frame.
    pub avatar: Avatar,
}

#[doc(hidden)]
impl Puppet {
    pub fn new(seat: Seat, avatar: Avatar) -> Self {
        Self { seat, avatar }
    }
}
