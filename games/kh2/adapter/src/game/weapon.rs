//! A Keyblade, which is an actor of its own.

use super::actor::{Actor, EFFECT_FILE, MORE_FLAGS};
use super::files::File;
use super::memory::{Field, Memory, Ptr};
use super::object::ObjectType;

pub(crate) const SIZE: u64 = 0xC10;
/// The hand that holds the only weapon of a body that is in no form.
pub(crate) const FIRST_SLOT: i32 = 0;
/// Its model, its effects, its motions, and the controller's own pointer to those.
const FILE_POINTERS: [Field<Ptr>; 4] = [Field::at(0x920), EFFECT_FILE, Field::at(0x930), Field::at(0x158)];
const PUT_AWAY: u32 = 0x400;

// In its owner.
const FIRST_WEAPON: Field<Ptr> = Field::at(0xD60);
const SECOND_WEAPON: Field<Ptr> = Field::at(0xD68);
const MOTION_LINK: Field<u32> = Field::at(0x188);

#[derive(Clone, Copy, PartialEq)]
pub(crate) struct Weapon(pub(crate) Actor);

impl Weapon {
    /// `owner` must be of the player class. Other actors end before the field.
    pub(crate) fn of(memory: Memory, owner: Actor) -> Option<Self> {
        let weapon = Actor(memory.get(owner.0, FIRST_WEAPON));
        weapon.is(memory, ObjectType::Weapon).then_some(Self(weapon))
    }

    /// Some forms hold two.
    pub(crate) fn all_of(memory: Memory, owner: Actor) -> impl Iterator<Item = Self> {
        let weapons = [FIRST_WEAPON, SECOND_WEAPON].map(|field| Actor(memory.get(owner.0, field)));
        weapons.into_iter().filter(move |weapon| weapon.is(memory, ObjectType::Weapon)).map(Self)
    }

    pub(crate) fn give_to(self, memory: Memory, owner: Actor) {
        memory.set(owner.0, FIRST_WEAPON, self.0.0);
    }

    pub(crate) fn take_from(memory: Memory, owner: Actor) {
        memory.set(owner.0, FIRST_WEAPON, Ptr::NULL);
    }

    /// What `LinkMotion` takes.
    pub(crate) fn motion_link(memory: Memory, owner: Actor) -> u32 {
        memory.get(owner.0, MOTION_LINK)
    }

    /// The files that it reads.
    pub(crate) fn files(self, memory: Memory) -> impl Iterator<Item = File> {
        let pointers = FILE_POINTERS.map(|field| memory.get(self.0.0, field));
        File::all(memory).filter(move |file| pointers.iter().any(|&pointer| file.follow(memory, pointer).is_some()))
    }

    /// Once the files have been placed, the game looks for them only at their new places.
    pub(crate) fn follow_files(self, memory: Memory) {
        for field in FILE_POINTERS {
            let pointer = memory.get(self.0.0, field);
            // A file that is yet to be read may have been given the old place.
            let mut moving = File::all(memory).filter(|file| file.is_about_to_move(memory));
            if let Some(moved) = moving.find_map(|file| file.follow(memory, pointer)) {
                memory.set(self.0.0, field, moved);
            }
        }
    }

    pub(crate) fn is_put_away(self, memory: Memory) -> bool {
        memory.get(self.0.0, MORE_FLAGS) & PUT_AWAY != 0
    }

    pub(crate) fn set_put_away(self, memory: Memory, is_put_away: bool) {
        memory.update(self.0.0, MORE_FLAGS, |flags| if is_put_away { flags | PUT_AWAY } else { flags & !PUT_AWAY });
    }
}
