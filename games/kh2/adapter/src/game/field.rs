//! The game as a whole: who is in the room, and whether the player is free to play.

use super::actor::{self, Actor, Team};
use super::build::Symbol;
use super::memory::{Field, Global, Memory, Ptr, own};
use super::object::{self, ObjectType};
use super::{members, save};
use crate::place::Place;

const FIRST_ACTOR: Global<Ptr> = Global::at(Symbol::FirstActor);
const MAX_ACTORS: usize = 1024;
const PLAYER: Global<Ptr> = Global::at(Symbol::Player);
const REAL_PLAYER: Field<Ptr> = Field::at(own::REAL_PLAYER);

const LOCATION: Global<[u8; 10]> = Global::at(Symbol::Location);
const NO_WORLD: u8 = 0xFF;
const IN_FIELD: Global<u8> = Global::at(Symbol::InField);
const LOAD_TASK: Global<Ptr> = Global::at(Symbol::LoadTask);
const TITLE_MENU: Global<Ptr> = Global::at(Symbol::TitleMenu);
const SOFT_RESET: Global<u8> = Global::at(Symbol::SoftReset);

const FROZEN_GROUPS: Global<u32> = Global::at(Symbol::FrozenGroups);
const EVENT_CONTEXT: Global<Ptr> = Global::at(Symbol::EventContext);
pub(super) const GAME_OVER: Global<Ptr> = Global::at(Symbol::GameOver);
const BATTLE_STATE: Global<u32> = Global::at(Symbol::BattleState);
const FORCED_FIGHT: u32 = 2;
const BATTLE_FLAGS: Global<u32> = Global::at(Symbol::BattleFlags);
const MISSION_LOCK: u32 = 1;

const OPEN_MENU: Global<u8> = Global::at(Symbol::OpenMenu);
const NO_MENU: u8 = 0xFF;
const LOAD_LIST: u8 = 3;
/// Game Over and the World Map use it too.
const PAUSE_MENU: u8 = 8;

const SUMMON_STATE: Global<u32> = Global::at(Symbol::SummonState);
const CURRENT_LIMIT: Global<Ptr> = Global::at(Symbol::CurrentLimit);

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub(crate) enum Summon {
    #[default]
    None,
    Entering,
    Out,
}

/// Actors.
impl Memory<'_> {
    pub(crate) fn actors(self) -> impl Iterator<Item = Actor> {
        self.list(self.global(FIRST_ACTOR), actor::NEXT).take(MAX_ACTORS).map(Actor)
    }

    /// Its update begins the game's frame. The list can read as empty for a moment while its actors live on.
    pub(crate) fn first_actor(self) -> Option<Actor> {
        Some(Actor(self.global(FIRST_ACTOR))).filter(|actor| !actor.is_null())
    }

    /// The local player, if the pointer can be trusted: it cannot in scenes, loads and changes of body.
    pub(crate) fn player(self) -> Option<Actor> {
        let player = self.first_actor().filter(|&first| first == self.player_pointer())?;
        (player.is(self, ObjectType::PlayerClass) && player.status(self).is_in_pool(self)).then_some(player)
    }

    /// The player-class actor that was built last, to compare with.
    pub(crate) fn player_pointer(self) -> Actor {
        let real = self.get(self.own, REAL_PLAYER);
        if real.is_null() { self.scripts_player() } else { Actor(real) }
    }

    /// Whom a script gets when it asks for the player.
    pub(crate) fn scripts_player(self) -> Actor {
        Actor(self.global(PLAYER))
    }

    /// Runs `work` while the game takes `clone` for the player. With `None` that is the real one, even inside another call.
    pub(crate) fn with_player<T>(self, clone: Option<Actor>, work: impl FnOnce() -> T) -> T {
        let real = self.player_pointer();
        let outer = self.scripts_player();
        let wanted = clone.unwrap_or(real);
        if wanted == outer {
            return work();
        }
        self.lend_player(real, wanted);
        let result = work();
        // The work may have removed the player or built another, and then the game's own word stands.
        let now = self.scripts_player();
        if now == wanted {
            self.lend_player(real, outer);
        } else {
            self.lend_player(now, now);
        }
        result
    }

    /// For when a panic has cut [`Self::with_player`] short.
    pub(crate) fn restore_player(self) {
        let real = self.player_pointer();
        self.lend_player(real, real);
    }

    fn lend_player(self, real: Actor, to: Actor) {
        self.set(self.own, REAL_PLAYER, if to == real { Ptr::NULL } else { real.0 });
        self.set_global(PLAYER, to.0);
    }

    /// Runs `work` while the game believes that there is no player.
    pub(crate) fn without_player<T>(self, work: impl FnOnce() -> T) -> T {
        let player = self.global(PLAYER);
        self.set_global(PLAYER, Ptr::NULL);
        let result = work();
        self.set_global(PLAYER, player);
        result
    }

    /// A forced fight or a boss. Its script has state that no other game could go on from.
    pub(crate) fn is_in_story_fight(self) -> bool {
        let is_hostile_boss = |actor: Actor| actor.is_boss(self) && actor.team(self) == Team::ENEMY;
        self.is_in_field() && (self.is_in_forced_fight() || self.actors().any(is_hostile_boss))
    }

    /// The carpet and the like, which no puppet can show.
    pub(crate) fn has_special_body(self) -> bool {
        // During the first load after the title screen, the table may still be empty.
        let body = members::object(self, members::PLAYER);
        let rides = self.player().is_some_and(|player| object::VEHICLES.contains(&player.object(self)));
        rides || (body != 0 && !object::PLAIN_BODIES.contains(&body))
    }
}

/// Loads and the title screen.
impl Memory<'_> {
    /// It is final as soon as a load has begun.
    pub(crate) fn place(self) -> Place {
        Place::from_packet(self.global(LOCATION))
    }

    /// The one that a request or a load is given.
    pub(crate) fn place_at(self, packet: Ptr) -> Place {
        Place::from_packet(self.get(packet, Field::at(0)))
    }

    pub(crate) fn is_in_field(self) -> bool {
        self.global(IN_FIELD) != 0
    }

    pub(crate) fn has_pending_request(self) -> bool {
        !self.global(LOAD_TASK).is_null()
    }

    /// The title screen is like this, but not always.
    pub(crate) fn is_in_no_world(self) -> bool {
        !self.is_in_field() && !self.has_pending_request() && self.global(LOCATION)[0] == NO_WORLD
    }

    pub(crate) fn shows_title_menu(self) -> bool {
        !self.global(TITLE_MENU).is_null()
    }

    pub(crate) fn is_resetting(self) -> bool {
        self.global(SOFT_RESET) != 0
    }
}

/// What the player can do.
impl Memory<'_> {
    /// Every published test of "the player is free in the field". It also passes for single frames between events.
    pub(crate) fn gate_is_open(self) -> bool {
        self.is_in_field()
            && !self.has_pending_request()
            && self.global(FROZEN_GROUPS) == 0
            && !self.has_menu()
            && !self.is_in_event()
            && !self.is_game_over()
            && !self.is_resetting()
            && self.player().is_some_and(|player| player.hp(self).now > 0)
    }

    /// A cutscene, or anything smaller such as a chest's window.
    pub(crate) fn is_in_event(self) -> bool {
        self.is_in_cutscene() || (!self.global(EVENT_CONTEXT).is_null() && !self.shows_boss_shot())
    }

    /// A mission is about to end, and nobody can be hit.
    pub(crate) fn is_mission_locked(self) -> bool {
        self.global(BATTLE_FLAGS) & MISSION_LOCK != 0
    }

    pub(crate) fn is_game_over(self) -> bool {
        !self.global(GAME_OVER).is_null()
    }

    pub(crate) fn has_menu(self) -> bool {
        self.global(OPEN_MENU) != NO_MENU
    }

    pub(crate) fn shows_load_list(self) -> bool {
        self.global(OPEN_MENU) == LOAD_LIST
    }

    pub(crate) fn is_paused(self) -> bool {
        self.global(OPEN_MENU) == PAUSE_MENU && !self.is_game_over()
    }

    /// Where Start is known to open the pause, and not the main menu.
    pub(crate) fn can_pause(self) -> bool {
        !self.has_menu() && !self.is_game_over() && (self.is_in_cutscene() || self.is_in_forced_fight())
    }

    pub(crate) fn is_in_battle(self) -> bool {
        self.global(BATTLE_STATE) != 0
    }

    pub(crate) fn is_in_forced_fight(self) -> bool {
        self.global(BATTLE_STATE) == FORCED_FIGHT
    }

    /// It changes some 0.67 s before the player's body does.
    pub(crate) fn is_in_form(self) -> bool {
        self.get(save::working(self), save::CURRENT_FORM) != 0
    }

    /// A load resets it, although a summon comes along through a door.
    pub(crate) fn summon(self) -> Summon {
        match self.global(SUMMON_STATE) {
            1 => Summon::Entering,
            2 => Summon::Out,
            _ => Summon::None,
        }
    }

    pub(crate) fn has_limit_running(self) -> bool {
        !self.global(CURRENT_LIMIT).is_null()
    }

    /// A Drive Form, a summon or a Limit is running. Its end builds the party members again.
    pub(crate) fn is_transformed(self) -> bool {
        self.is_in_form() || self.summon() != Summon::None || self.has_limit_running()
    }
}
