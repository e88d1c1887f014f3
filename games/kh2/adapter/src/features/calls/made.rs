//! The effects, attacks, lights and vacuums that a script has made, under ids that are the same on every PC.

use serde::{Deserialize, Serialize};

use super::sent::{Sent, Value};
use crate::context::Context;
use crate::game::actor::Actor;
use crate::game::attack::{Attack, AttackId};
use crate::game::effects::Effect;
use crate::game::memory::{Handle, Memory};
use crate::game::script_calls::{ScriptCall, Type};
use crate::game::vacuum;

const CAPACITY: usize = 256;

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
pub(in crate::features) struct MadeId(pub(super) u32);

/// Enough to tell it from whatever has its memory next.
#[derive(Clone, Copy)]
enum Identity {
    Effect(Effect),
    Attack(Attack, [Actor; 2], Option<AttackId>),
    Vacuum,
    /// Nothing is published by which to tell that one has ended.
    Light,
}

#[derive(Clone, Copy)]
pub(super) struct Thing {
    pub(super) id: MadeId,
    pub(super) kind: Type,
    pub(super) handle: Handle,
    identity: Identity,
}

impl Thing {
    /// `None` if the game has refused to make it.
    pub(super) fn new(memory: Memory, id: MadeId, kind: Type, handle: Handle) -> Option<Self> {
        let attack = Attack::with_handle(memory, handle);
        let identity = match kind {
            Type::Effect => Identity::Effect(Effect::with_handle(memory, handle)),
            Type::Attack => Identity::Attack(attack, attack.attackers(memory), attack.id(memory)),
            Type::Vacuum => Identity::Vacuum,
            _ => Identity::Light,
        };
        (handle != Handle::NULL).then_some(Self { id, kind, handle, identity })
    }

    pub(super) fn is_alive(self, memory: Memory) -> bool {
        match self.identity {
            Identity::Effect(effect) => effect.is_playing(memory),
            Identity::Attack(attack, attackers, id) => {
                attack.is_live(memory) && attack.attackers(memory) == attackers && attack.id(memory) == id
            }
            Identity::Vacuum => vacuum::is_live(memory, self.handle),
            Identity::Light => true,
        }
    }
}

#[derive(Default)]
pub(super) struct Made(Vec<Thing>);

impl Made {
    pub(super) fn id_of(&self, kind: Type, handle: Handle) -> Option<MadeId> {
        self.0.iter().find(|thing| thing.kind == kind && thing.handle == handle).map(|thing| thing.id)
    }

    pub(super) fn get(&self, id: MadeId) -> Option<Thing> {
        self.0.iter().find(|thing| thing.id == id).copied()
    }

    /// From then on each game decides whom that attack hits. One that is shaped by calls that we do not send is forwarded.
    pub(super) fn note_if_it_places_an_attack(&self, cx: Context, sent: &Sent) {
        if let (ScriptCall::AttackPosition, Some(&Value::Made(id))) = (sent.call, sent.values().first())
            && let Some(Identity::Attack(attack, ..)) = self.get(id).map(|thing| thing.identity)
        {
            cx.enemies.edit().note_attack(attack, true);
        }
    }

    pub(super) fn is_full(&self) -> bool {
        self.0.len() >= CAPACITY
    }

    /// Returns the one that had the same memory, and so has ended.
    pub(super) fn add(&mut self, thing: Thing) -> Option<Thing> {
        let replaced = self.id_of(thing.kind, thing.handle).and_then(|id| self.remove(id));
        self.0.push(thing);
        replaced
    }

    pub(super) fn remove(&mut self, id: MadeId) -> Option<Thing> {
        self.0.extract_if(.., |thing| thing.id == id).next()
    }

    /// Those that have ended by themselves.
    pub(super) fn remove_ended(&mut self, memory: Memory) -> Vec<Thing> {
        self.0.extract_if(.., |thing| !thing.is_alive(memory)).collect()
    }

    pub(super) fn remove_all(&mut self) -> Vec<Thing> {
        std::mem::take(&mut self.0)
    }
}
