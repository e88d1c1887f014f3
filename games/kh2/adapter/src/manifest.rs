//! The party's manifest: where it is, whose story it plays, and what each player brings.
//!
//! All of it comes from the save block in memory, which holds no account id.

use std::fmt;

use coop_client::{Blob, Hud, Loadout};

use crate::game::character::Character;
use crate::game::memory::Memory;
use crate::game::story::Chapter;
use crate::place::Place;
use crate::{Body, Choices, Roster};

/// A player's loadout, as of their last room load.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Kit {
    pub body: Body,
    pub roster: Roster,
    pub level: u8,
    /// An item id.
    pub weapon: u16,
    /// How the hash that `save inspect` gives for their story begins.
    pub story: [u8; 6],
}

impl Kit {
    pub(crate) fn of_this_game(memory: Memory, story: &Chapter, Choices { roster, body, .. }: Choices) -> Self {
        let [a, b, c, d, e, f, ..] = kh2_files::story_hash(story.flags());
        let Character { level, keyblade: weapon, .. } = Character::of_this_game(memory);
        Self { body, roster, level, weapon, story: [a, b, c, d, e, f] }
    }

    pub(crate) fn loadout(self) -> Loadout {
        let [low, high] = self.weapon.to_le_bytes();
        let [a, b, c, d, e, f] = self.story;
        Blob::new([self.body as u8, self.roster as u8, self.level, low, high, a, b, c, d, e, f])
    }

    pub(crate) fn read(loadout: Loadout) -> Self {
        let [body, roster, level, low, high, story @ ..] = <[u8; 11]>::try_from(loadout.bytes()).unwrap_or_default();
        let body = Body::from_repr(body).unwrap_or_default();
        let roster = Roster::from_repr(roster).unwrap_or_default();
        Self { body, roster, level, weapon: u16::from_le_bytes([low, high]), story }
    }
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Manifest {
    pub world: u8,
    pub room: u8,
    /// Map, battle and event.
    pub programs: [u16; 3],
    /// The leader's.
    pub story: [u8; 6],
    /// Each player's name and loadout, in the order of their seats.
    pub roster: Vec<(String, Kit)>,
}

impl Manifest {
    /// `None` until the leader is somewhere.
    pub(crate) fn read(hud: &Hud) -> Option<Self> {
        let leader = hud.members.iter().find(|it| it.leads)?;
        let (world, room, programs) = Place::from_location(leader.destination?)?.numbers();
        let roster = hud.members.iter().map(|it| (it.name.clone(), Kit::read(it.loadout))).collect();
        Some(Self { world, room, programs, story: Kit::read(leader.loadout).story, roster })
    }
}

impl fmt::Display for Manifest {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let Self { world, room, programs, story, roster } = self;
        let hex = |story: &[u8; 6]| story.map(|byte| format!("{byte:02x}")).concat();
        write!(f, "World {world}, room {room}, programs {programs:?}, story {}.", hex(story))?;
        for (name, Kit { body, roster, level, weapon, story }) in roster {
            write!(f, "\n{name}: {body:?}, level {level}, weapon {weapon}, {roster:?} roster, story {}.", hex(story))?;
        }
        Ok(())
    }
}
