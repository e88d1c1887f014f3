//! Attacks, their rows in the attack table, and the hits that they make.

use serde::{Deserialize, Serialize};

use super::actor::Actor;
use super::build::Symbol;
use super::handle::pointer_type;
use super::memory::{Field, Global, Handle, Memory, Ptr};
use super::status::HP_STAT;

const FIRST_ATTACK: Global<Ptr> = Global::at(Symbol::FirstAttack);
const MAX_ATTACKS: usize = 512;
/// The attacker, and a second source for projectiles.
const OWNERS: Field<[Handle; 2]> = Field::at(0x10);
const ROW: Field<Ptr> = Field::at(0x30);
const NEXT: Field<Handle> = Field::at(0xC4);
const REACTION_SOURCE: Field<Handle> = Field::at(0x118);
const REACTION_COMMAND: Field<u16> = Field::at(0x11C);

const ROW_SIZE: u64 = 0x30;
const MAX_ROWS: usize = 4096;
const ROW_ID: Field<u16> = Field::at(2);
/// A row whose id is further than this from its neighbour's is taken to lie outside the table.
const LARGEST_ID_GAP: u16 = 64;
const ROW_KIND: Field<u8> = Field::at(4);
const GUARDING_KINDS: [u8; 2] = [2, 3];
const HEALING_KINDS: [u8; 2] = [5, 6];
const ROW_FLAGS: Field<u8> = Field::at(0x12);
const OF_A_LIMIT: u8 = 2;
const MAY_KILL_A_BOSS: u8 = 1 << 5;

const HIT_FLAGS: Field<u32> = Field::at(0x18);
const NO_REACTION: u32 = 1;
const APPLIED: u32 = 2;
const HIT_ATTACK: Field<Handle> = Field::at(0x1C);
const HIT_CHANNEL: Field<u8> = Field::at(0x25);
const HIT_DAMAGE: Field<i32> = Field::at(0x28);

const SET_OWNER: Field<Handle> = Field::at(0);

/// Names rows of the attack table, and is the same on every PC.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
pub(crate) struct AttackId(pub(crate) u16);

pointer_type!(Attack);

impl Attack {
    pub(crate) fn live(memory: Memory) -> impl Iterator<Item = Self> {
        memory.list(memory.global(FIRST_ATTACK), NEXT).take(MAX_ATTACKS).map(Self)
    }

    pub(crate) fn with_handle(memory: Memory, handle: Handle) -> Self {
        Self(memory.decode(handle))
    }

    pub(crate) fn is_live(self, memory: Memory) -> bool {
        Self::live(memory).any(|attack| attack == self)
    }

    pub(crate) fn attackers(self, memory: Memory) -> [Actor; 2] {
        memory.get(self.0, OWNERS).map(|handle| Actor(memory.decode(handle)))
    }

    /// `None` if it has no row.
    pub(crate) fn id(self, memory: Memory) -> Option<AttackId> {
        let row = self.row(memory);
        (!row.0.is_null()).then(|| row.id(memory))
    }

    /// No address of the table is published. So it is read outwards from this attack's row, for as long as it is in order.
    pub(crate) fn rows_of_its_table(self, memory: Memory) -> impl Iterator<Item = AttackRow> {
        let are_neighbours = move |earlier: AttackRow, later: AttackRow| {
            let gap = later.id(memory).0.checked_sub(earlier.id(memory).0);
            earlier.id(memory).0 != 0 && gap.is_some_and(|gap| gap <= LARGEST_ID_GAP)
        };
        let next = move |row: &AttackRow| Some(AttackRow(row.0.plus(ROW_SIZE))).filter(|&it| are_neighbours(*row, it));
        let previous = move |row: &AttackRow| {
            Some(AttackRow(row.0.plus(ROW_SIZE.wrapping_neg()))).filter(|&it| are_neighbours(it, *row))
        };
        let later = std::iter::successors(Some(self.row(memory)), next).take(MAX_ROWS);
        later.chain(std::iter::successors(Some(self.row(memory)), previous).take(MAX_ROWS))
    }

    pub(crate) fn heals(self, memory: Memory) -> bool {
        HEALING_KINDS.contains(&self.row(memory).kind(memory))
    }

    /// Guard and Reflect's barrier are attacks too.
    pub(crate) fn guards(self, memory: Memory) -> bool {
        GUARDING_KINDS.contains(&self.row(memory).kind(memory))
    }

    /// Landing one while no Limit runs is a crash.
    pub(crate) fn is_of_a_limit(self, memory: Memory) -> bool {
        self.row(memory).has(memory, OF_A_LIMIT)
    }

    pub(crate) fn is_finisher(self, memory: Memory) -> bool {
        self.row(memory).has(memory, MAY_KILL_A_BOSS)
    }

    pub(crate) fn offers(self, memory: Memory, source: Actor, command: u16) -> bool {
        memory.get(self.0, REACTION_SOURCE) == source.handle(memory) && memory.get(self.0, REACTION_COMMAND) == command
    }

    fn row(self, memory: Memory) -> AttackRow {
        AttackRow(memory.get(self.0, ROW))
    }
}

#[derive(Clone, Copy)]
pub(crate) struct AttackRow(Ptr);

impl AttackRow {
    pub(crate) fn id(self, memory: Memory) -> AttackId {
        AttackId(memory.get(self.0, ROW_ID))
    }

    /// It is no heal, and no Limit's.
    pub(crate) fn is_plain_damage(self, memory: Memory) -> bool {
        !HEALING_KINDS.contains(&self.kind(memory)) && !self.has(memory, OF_A_LIMIT)
    }

    fn kind(self, memory: Memory) -> u8 {
        memory.get(self.0, ROW_KIND)
    }

    fn has(self, memory: Memory, flag: u8) -> bool {
        memory.get(self.0, ROW_FLAGS) & flag != 0
    }
}

pointer_type!(HitRecord);

impl HitRecord {
    pub(crate) fn attack(self, memory: Memory) -> Attack {
        Attack(memory.decode(memory.get(self.0, HIT_ATTACK)))
    }

    /// What it is about to take from its channel, which may be nothing. `None` for a heal, or a hit that has been applied.
    pub(crate) fn damage(self, memory: Memory) -> Option<u32> {
        let is_fresh = memory.get(self.0, HIT_FLAGS) & APPLIED == 0;
        let damage = u32::try_from(memory.get(self.0, HIT_DAMAGE)).ok()?;
        (is_fresh && !self.attack(memory).heals(memory)).then_some(damage)
    }

    /// With none, its victim still flinches.
    pub(crate) fn set_damage(self, memory: Memory, damage: u32) {
        memory.set(self.0, HIT_DAMAGE, damage.min(i32::MAX as u32) as i32);
    }

    /// Of the victim's status record: its HP, or one of its parts.
    pub(crate) fn channel(self, memory: Memory) -> u8 {
        memory.get(self.0, HIT_CHANNEL)
    }

    pub(crate) fn takes_hp(self, memory: Memory) -> bool {
        i32::from(self.channel(memory)) == HP_STAT
    }

    pub(crate) fn set_channel(self, memory: Memory, channel: u8) {
        memory.set(self.0, HIT_CHANNEL, channel);
    }

    pub(crate) fn cancel_reaction(self, memory: Memory) {
        memory.update(self.0, HIT_FLAGS, |flags| flags | NO_REACTION);
    }
}

pointer_type! {
    /// The attacks that one actor's motions make.
    AttackSet
}

impl AttackSet {
    pub(crate) fn owner(self, memory: Memory) -> Actor {
        Actor(memory.decode(memory.get(self.0, SET_OWNER)))
    }
}
