//! What the test of co-op needs to see that lasts for less than a frame, and the game's functions that it asks.
//!
//! It changes nothing, and looks only while a test is on.

use std::sync::Arc;

use super::{Feature, Handles, Hook, On};
use crate::bodies::Mode;
use crate::game::actor::Actor;
use crate::game::attack::HitRecord;
use crate::game::functions::{ApplyHit, FindMotion, GaugeUpdate, IsHidden};
use crate::game::gauge::Gauge;
use crate::game::memory::Memory;
use crate::part::Part;

/// Since the test began.
#[derive(Clone, Copy, Default)]
pub(crate) struct Sightings {
    /// A hit of the player's has taken HP from a shared enemy.
    pub(crate) players_hit: bool,
    /// The same of a friend's body.
    pub(crate) friends_hit: bool,
    /// A hit's attack was found in its own table.
    pub(crate) listed_attack: bool,
    /// A party gauge has shown a friend's HP.
    pub(crate) friend_in_a_gauge: bool,
}

pub(crate) struct Witness {
    is_hidden: Option<IsHidden>,
    find_motion: Option<FindMotion>,
    /// `None` while no test is on.
    seen: Part<Option<Sightings>>,
}

impl Feature for Witness {
    fn subscribe(_: &mut On<Self>) {}
}

impl Witness {
    pub(super) fn new(handles: &Handles) -> Self {
        Self { is_hidden: handles.optional(), find_motion: handles.optional(), seen: Part::default() }
    }

    pub(crate) fn watch(&self, is_on: bool) {
        self.seen.set(is_on.then(Sightings::default));
    }

    pub(crate) fn seen(&self) -> Sightings {
        self.seen.get().unwrap_or_default()
    }

    /// `None` if the game cannot be asked.
    pub(crate) fn is_hidden(&self, memory: Memory, actor: Actor) -> Option<bool> {
        Some(self.is_hidden?.call(memory, actor))
    }

    pub(crate) fn has_motion(&self, memory: Memory, actor: Actor, motion: u16) -> bool {
        self.find_motion.is_some_and(|find| find.call(memory, actor.controller(), motion.into()) >= 0)
    }

    fn is_watching(&self) -> bool {
        self.seen.get().is_some()
    }

    fn note(&self, change: impl FnOnce(&mut Sightings)) {
        if let Some(seen) = &mut *self.seen.edit() {
            change(seen);
        }
    }
}

pub(super) struct HitWitness(pub(super) Arc<Witness>);

impl Feature for HitWitness {
    fn subscribe(on: &mut On<Self>) {
        on.hook::<ApplyHit>(Self::apply_hit);
    }
}

impl HitWitness {
    fn apply_hit(&self, hook: &Hook, (victim, hit): (Actor, HitRecord)) -> u64 {
        let cx = hook.cx;
        let memory = cx.memory;
        if !self.0.is_watching() || cx.enemies.get().find(Mode::Owner, victim).is_none() {
            return hook.proceed();
        }
        let attack = hit.attack(memory);
        let attackers = attack.attackers(memory);
        let is_listed = attack.rows_of_its_table(memory).any(|row| Some(row.id(memory)) == attack.id(memory));
        let hp_before = victim.hp(memory).now;
        let result = hook.proceed();
        let has_hurt = victim.hp(memory).now < hp_before;
        let is_a_friends = attackers.into_iter().any(|attacker| cx.bodies.get().drives(attacker));
        self.0.note(|seen| {
            seen.players_hit |= has_hurt && attackers.contains(&memory.player_pointer());
            seen.friends_hit |= has_hurt && is_a_friends;
            seen.listed_attack |= is_listed;
        });
        result
    }
}

pub(super) struct GaugeWitness(pub(super) Arc<Witness>);

impl Feature for GaugeWitness {
    fn subscribe(on: &mut On<Self>) {
        on.hook::<GaugeUpdate>(Self::gauge_update);
    }
}

impl GaugeWitness {
    fn gauge_update(&self, hook: &Hook, gauge: Gauge) -> u64 {
        let result = hook.proceed();
        let memory = hook.cx.memory;
        if self.0.is_watching() && gauge.has_made_up_actor(memory) {
            let shown = gauge.actor(memory).hp(memory);
            let is_a_friends = hook.cx.bodies.get().shown().any(|friend| friend.avatar.hp == shown);
            self.0.note(|seen| seen.friend_in_a_gauge |= is_a_friends);
        }
        result
    }
}
