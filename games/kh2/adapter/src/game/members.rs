//! Who is in the party: the save's row for each world, and the objects that a load makes of it.

use super::actor::Actor;
use super::build::Symbol;
use super::memory::{Field, Global, Memory, Ptr};
use super::save;

const OBJECTS: Symbol = Symbol::MemberObjects;
const FRIEND_ACTORS: Global<[Ptr; 2]> = Global::at(Symbol::FriendActors);

/// An index into the table of objects, as a party row has it.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) struct Member(u8);

pub(crate) const PLAYER: Member = Member(0);
pub(crate) const DONALD: Member = Member(1);
pub(crate) const GOOFY: Member = Member(2);
pub(crate) const ALLY: Member = Member(3);
const NOBODY: u8 = 0x12;
/// An ally's byte is seen with either of these set.
const ALLY_FLAGS: u8 = 0xC0;

/// What a room's records name in place of the player and the two members.
pub(crate) const PLACEHOLDERS: [u32; 3] = [0x236, 0x237, 0x238];

pub(crate) const WORLDS: usize = 19;
/// For each world: the player, two members and the bench. Rooms rewrite it.
pub(crate) type Rows = [[u8; 4]; WORLDS];
pub(crate) const ROWS: Field<Rows> = Field::at(0x3534);

/// Each load fills it in for its room. 0 if there is no such member here.
pub(crate) fn object(memory: Memory, member: Member) -> u32 {
    memory.global(object_field(member)).into()
}

/// Only just after `ResolveMembers`.
pub(crate) fn set_object(memory: Memory, member: Member, object: u32) {
    memory.set_global(object_field(member), object as u16);
}

fn object_field(member: Member) -> Global<u16> {
    Global::within(OBJECTS, 2 * u64::from(member.0))
}

/// The party members in the room. An empty slot is null, and the first may hold a summon.
pub(crate) fn friend_actors(memory: Memory) -> [Actor; 2] {
    memory.global(FRIEND_ACTORS).map(Actor)
}

/// One world's party.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) struct Row([u8; 4]);

impl Row {
    pub(crate) const SORA_DONALD_GOOFY: Self = Self([PLAYER.0, DONALD.0, GOOFY.0, NOBODY]);

    pub(crate) fn read(memory: Memory, world: u8) -> Option<Self> {
        memory.get(save::working(memory), ROWS).get(usize::from(world)).copied().map(Self)
    }

    pub(crate) fn write(self, memory: Memory, world: u8) {
        memory.update(save::working(memory), ROWS, |mut rows| {
            rows[usize::from(world)] = self.0;
            rows
        });
    }

    /// The two who are in the field.
    pub(crate) fn active(self) -> impl Iterator<Item = Member> {
        [self.0[1], self.0[2]].into_iter().filter(|&byte| byte != NOBODY).map(|byte| Member(byte & !ALLY_FLAGS))
    }

    /// With another game's three companions. `None` if that names anyone else, or anyone twice.
    pub(crate) fn with_companions_of(self, [_, first, second, bench]: [u8; 4]) -> Option<Self> {
        let is_known = |byte: &u8| [DONALD.0, GOOFY.0, NOBODY].contains(byte) || byte & !ALLY_FLAGS == ALLY.0;
        let companions = [first, second, bench];
        let count = |member: Member| companions.iter().filter(|&byte| byte & !ALLY_FLAGS == member.0).count();
        let is_sound = companions.iter().all(is_known) && [DONALD, GOOFY, ALLY].into_iter().all(|it| count(it) <= 1);
        is_sound.then_some(Self([self.0[0], first, second, bench]))
    }

    pub(crate) fn has_only_companions(self) -> bool {
        self.with_companions_of(self.0).is_some()
    }

    pub(crate) fn without(self, member: Member) -> Self {
        Self(self.0.map(|byte| if byte & !ALLY_FLAGS == member.0 { NOBODY } else { byte }))
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn only_companions_are_taken_from_another_game() {
        let alone = Row([0, NOBODY, NOBODY, NOBODY]);
        assert_eq!(alone.with_companions_of([9, 1, 0x43, 2]), Some(Row([0, 1, 0x43, 2])));
        for bad in [[0, 0, 2, NOBODY], [0, 1, 1, NOBODY], [0, 3, 0x83, NOBODY], [0, 1, 2, 4], [0, 0x41, 2, NOBODY]] {
            assert_eq!(alone.with_companions_of(bad), None, "{bad:02x?}");
        }
    }
}
