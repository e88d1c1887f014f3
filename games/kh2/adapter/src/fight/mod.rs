//! The fight in this room: whose game runs it, and by what rules.

mod mail;
mod table;

use coop_client::{InstanceId, Role, Seat, ZoneOrders};

pub(crate) use self::mail::Mailbox;
use self::table::story_fights;
pub use self::table::{FightRow, Play};
use crate::Capability;
use crate::context::Context;
use crate::game::mission::Mission;
use crate::place::Place;

/// A game that lacks any of these cannot share a forced fight or a boss.
const NEEDED: [Capability; 3] = [Capability::Bosses, Capability::Missions, Capability::WholeHits];

/// Whose game runs the room's enemies and scripts. It stays when the party moves on, until this game has too.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub(crate) enum Runner {
    #[default]
    Unknown,
    ThisGame,
    Friend(Seat),
}

#[derive(Clone, Copy, Debug, Default)]
pub(crate) struct Rules {
    pub(crate) play: Play,
    pub(crate) moves_everyone: bool,
    pub(crate) guests_fill_gauges: bool,
}

/// How much is known of which fight this is.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
enum Knowledge {
    #[default]
    None,
    /// A story fight has begun, with no mission so far by which the table could have it.
    Unlisted,
    Final,
}

/// What this game has had of a story fight while a friend's was to run it.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
enum Mirrored {
    #[default]
    Never,
    /// It has held its own enemies back, and has been sent none.
    Nothing,
    Enemies,
}

#[derive(Clone, Copy, Default)]
pub(crate) struct Fight {
    pub(crate) instance: Option<InstanceId>,
    pub(crate) runner: Runner,
    pub(crate) rules: Rules,
    /// A forced fight or a boss is on in this game.
    pub(crate) is_story_fight: bool,
    knowledge: Knowledge,
    mirrored: Mirrored,
}

impl Fight {
    pub(crate) fn is_run_here(&self) -> bool {
        self.runner == Runner::ThisGame
    }

    /// The friend whose game runs it.
    pub(crate) fn host(&self) -> Option<Seat> {
        match self.runner {
            Runner::Friend(seat) => Some(seat),
            Runner::Unknown | Runner::ThisGame => None,
        }
    }

    /// The game that was to run it never began, and this one has let its own start go by.
    pub(crate) fn has_missed_its_start(&self) -> bool {
        self.is_run_here() && self.mirrored == Mirrored::Nothing
    }

    pub(crate) fn follow(&mut self, zone: &ZoneOrders, me: Seat, is_playing: bool) {
        if !zone.enemies.is_empty() || zone.outcome.is_some() {
            self.mirrored = Mirrored::Enemies;
        } else if self.mirrored == Mirrored::Never && zone.role == Role::Mirror && self.is_story_fight && is_playing {
            self.mirrored = Mirrored::Nothing;
        }
        self.instance = zone.instance.or(self.instance);
        match (zone.role, zone.owner) {
            (Role::Owner { .. }, _) => self.runner = Runner::ThisGame,
            (Role::Mirror, Some(owner)) if owner != me => self.runner = Runner::Friend(owner),
            _ => {}
        }
    }
}

pub(crate) fn can_share_story_fights(cx: Context) -> bool {
    NEEDED.into_iter().all(|capability| cx.has(capability))
}

/// Works out which fight is on at `place`, and tells the player how it is played as soon as that is known.
pub(crate) fn identify(cx: Context, place: Place) {
    if !cx.party().is_active || place.is_our_fight() {
        return;
    }
    let mut fight = cx.fight.edit();
    fight.is_story_fight = cx.memory.is_in_story_fight();
    if fight.knowledge == Knowledge::Final {
        return;
    }
    let mission = Mission::running(cx.memory).filter(|_| fight.is_story_fight).map(|it| it.name(cx.memory));
    let mut rows = cx.content.fights.iter().chain(story_fights());
    let has_friends = !cx.bodies.get().friends().is_empty();
    if let Some(row) = rows.find(|row| row.is_for(place, mission.as_deref())) {
        let FightRow { play, moves_everyone, guests_fill_gauges, .. } = *row;
        fight.rules = Rules { play, moves_everyone, guests_fill_gauges };
        fight.knowledge = Knowledge::Final;
        if has_friends {
            cx.tell(format!("{}: {}", row.name, how_it_is_played(play)));
        }
    } else if fight.is_story_fight {
        if has_friends && fight.knowledge == Knowledge::None && can_share_story_fights(cx) {
            cx.tell(format!("This fight is not in our table: {}", how_it_is_played(Play::Host)));
        }
        fight.rules = Rules { play: Play::Host, ..Rules::default() };
        fight.knowledge = if mission.is_some() { Knowledge::Final } else { Knowledge::Unlisted };
    }
}

fn how_it_is_played(play: Play) -> &'static str {
    match play {
        Play::Shared => "you fight it together.",
        Play::Host => "you fight it together, but a boss goes for the host, and only the host has reaction commands.",
        Play::Alone => "the leader plays it alone.",
    }
}
