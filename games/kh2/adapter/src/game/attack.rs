//! Attacks, and the hits that they make.

use super::actor::Actor;
use super::handle::pointer_type;
use super::memory::{Field, Handle, Memory, Ptr};
use super::status::HP_STAT;

/// The attacker, and a second source for projectiles.
const OWNERS: Field<[Handle; 2]> = Field::at(0x10);
const ROW: Field<Ptr> = Field::at(0x30);
const ROW_KIND: Field<u8> = Field::at(4);
const HEALING_KINDS: [u8; 2] = [5, 6];
const ROW_FLAGS: Field<u8> = Field::at(0x12);
const OF_A_LIMIT: u8 = 2;

const HIT_FLAGS: Field<u32> = Field::at(0x18);
const APPLIED: u32 = 2;
const HIT_ATTACK: Field<Handle> = Field::at(0x1C);
const HIT_STAT: Field<u8> = Field::at(0x25);
const HIT_DAMAGE: Field<i32> = Field::at(0x28);

const SET_OWNER: Field<Handle> = Field::at(0);

pointer_type!(Attack);

impl Attack {
    pub(crate) fn attackers(self, memory: Memory) -> [Actor; 2] {
        memory.get(self.0, OWNERS).map(|handle| Actor(memory.decode(handle)))
    }

    pub(crate) fn heals(self, memory: Memory) -> bool {
        HEALING_KINDS.contains(&memory.get(memory.get(self.0, ROW), ROW_KIND))
    }

    /// Landing one while no Limit runs is a crash.
    pub(crate) fn is_of_a_limit(self, memory: Memory) -> bool {
        memory.get(memory.get(self.0, ROW), ROW_FLAGS) & OF_A_LIMIT != 0
    }
}

pointer_type!(HitRecord);

impl HitRecord {
    pub(crate) fn attack(self, memory: Memory) -> Attack {
        Attack(memory.decode(memory.get(self.0, HIT_ATTACK)))
    }

    /// The HP that it is about to take. `None` for a heal, another stat, or a hit that has been applied.
    pub(crate) fn damage(self, memory: Memory) -> Option<u32> {
        let is_fresh = memory.get(self.0, HIT_FLAGS) & APPLIED == 0;
        let takes_hp = i32::from(memory.get(self.0, HIT_STAT)) == HP_STAT && !self.attack(memory).heals(memory);
        let damage = u32::try_from(memory.get(self.0, HIT_DAMAGE)).ok()?;
        (is_fresh && takes_hp && damage > 0).then_some(damage)
    }

    /// Its victim still flinches.
    pub(crate) fn make_harmless(self, memory: Memory) {
        memory.set(self.0, HIT_DAMAGE, 0);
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
