//! What the player is asked to do, and how the game shows that they have.

use std::time::Duration;

use coop_client::LoadId;
use glam::Vec3;
use strum::VariantArray;

use super::Signs;
use crate::Capability;
use crate::bodies::Shown;
use crate::context::Context;
use crate::features::Features;
use crate::game::actor::{Actor, Team};
use crate::game::character::Character;
use crate::game::object::ObjectType;
use crate::game::spell::Cast;
use crate::game::{members, motion, story};
use crate::place::Place;

pub(super) const WALK: f32 = 200.0;
/// An enemy that is nearer than this is being fought.
const FIGHT_RANGE: f32 = 400.0;

/// A body can be made only in a load, so the door comes first.
#[derive(Clone, Copy, Debug, PartialEq, Eq, VariantArray)]
pub enum TestStep {
    Door,
    WayBack,
    Walk,
    Attack,
    Cast,
    Keyblade,
    Fight,
    Save,
}

/// How things stood when a step began.
#[derive(Clone, Copy)]
pub(super) struct Start {
    pub(super) load: LoadId,
    pub(super) place: Place,
    pub(super) position: Vec3,
    keyblade: u16,
    saves_written: u32,
}

impl Start {
    pub(super) fn read(cx: Context, player: Actor, signs: Signs) -> Self {
        Self {
            load: cx.room.get().load(),
            place: cx.room.get().place(),
            position: player.position(cx.memory),
            keyblade: Character::of_this_game(cx.memory).keyblade,
            saves_written: signs.saves_written,
        }
    }
}

/// The room in which the test began, and the story that it had.
#[derive(Clone, Copy)]
pub(super) struct Origin {
    pub(super) place: Place,
    saves_loaded: Option<u32>,
    progress: u16,
}

impl Origin {
    pub(super) fn read(cx: Context, features: &Features) -> Self {
        let progress = (0..members::WORLDS as u8).map(|world| story::progress_now(cx.memory, world)).sum();
        Self { place: cx.room.get().place(), saves_loaded: features.saves.loads(), progress }
    }

    /// A room that the story has changed since could replay a fight, or crash. The later steps need a body there too.
    fn can_be_gone_back_to(self, Look { cx, features, .. }: Look) -> bool {
        let now = Self::read(cx, features);
        let is_same_story = now.saves_loaded == self.saves_loaded && now.progress == self.progress;
        let suits = self.place.looks_ordinary() && self.place.allows_extra_bodies() && !self.place.alone;
        is_same_story && suits && !now.place.is_same_room(self.place) && !cx.fight.get().is_story_fight
    }
}

/// The game in a frame in which the player is free.
#[derive(Clone, Copy)]
pub(super) struct Look<'a> {
    pub(super) cx: Context<'a>,
    pub(super) features: &'a Features,
    pub(super) player: Actor,
    pub(super) echo: Option<Shown>,
    pub(super) start: Start,
    pub(super) origin: Origin,
    pub(super) signs: Signs,
    pub(super) has_seen_a_menu: bool,
}

impl Look<'_> {
    pub(super) fn is_casting(self, actor: Actor) -> bool {
        Cast::all(self.cx.memory).any(|cast| cast.caster(self.cx.memory) == actor)
    }

    pub(super) fn is_attacking(self, actor: Actor) -> bool {
        actor.motion(self.cx.memory).is_some_and(|id| motion::ATTACKS.contains(&id))
    }

    pub(super) fn nearby_enemy(self) -> Option<Actor> {
        let memory = self.cx.memory;
        memory.actors().find(|actor| {
            (actor.is(memory, ObjectType::OrdinaryEnemy) || actor.is(memory, ObjectType::Boss))
                && actor.team(memory) == Team::ENEMY
                && !actor.is_dead(memory)
                && actor.position(memory).distance(self.player.position(memory)) < FIGHT_RANGE
        })
    }
}

impl TestStep {
    /// In the order in which they are taken.
    pub const ALL: &[Self] = Self::VARIANTS;

    pub fn instruction(self) -> &'static str {
        match self {
            Self::Door => "Take a door to another room. Your echo gets a body there.",
            Self::WayBack => "Stand still. Co-op takes you back to the room that you came from.",
            Self::Walk => "Walk around. Your echo follows, two seconds behind.",
            Self::Attack => "Attack a few times.",
            Self::Cast => "Cast a spell.",
            Self::Keyblade => "Open the game's menu, equip another Keyblade, and close the menu.",
            Self::Fight => "Find some enemies and fight them, until your echo has hit one too.",
            Self::Save => "Save at a save point. Co-op keeps that save apart, and your own is not changed.",
        }
    }

    /// One that is not is left out.
    pub(super) fn is_possible(self, look: Look) -> bool {
        match self {
            Self::WayBack => look.cx.has(Capability::Warps) && look.origin.can_be_gone_back_to(look),
            _ => true,
        }
    }

    /// It goes by the game alone, so that a part that is broken cannot hide the player's deed.
    pub(super) fn has_player_acted(self, look: Look) -> bool {
        let Look { cx, player, start, .. } = look;
        let memory = cx.memory;
        match self {
            Self::Door => {
                let place = memory.place();
                !place.is_same_room(start.place) && place.allows_extra_bodies() && cx.room.get().is_shared()
            }
            Self::WayBack => true,
            Self::Walk => player.position(memory).distance(start.position) >= WALK,
            Self::Attack => look.is_attacking(player),
            Self::Cast => look.is_casting(player),
            Self::Keyblade => Character::of_this_game(memory).keyblade != start.keyblade,
            Self::Fight => look.is_attacking(player) && look.nearby_enemy().is_some(),
            Self::Save => look.signs.saves_written > start.saves_written,
        }
    }

    /// Whether what the step leads to could be seen just now.
    pub(super) fn can_be_judged(self, look: Look) -> bool {
        self != Self::Fight || look.nearby_enemy().is_some()
    }

    /// For how much of such time it is waited for, once the player has acted.
    pub(super) fn patience(self) -> Duration {
        Duration::from_secs(if self == Self::Fight { 20 } else { 8 })
    }
}
