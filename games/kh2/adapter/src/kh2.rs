//! The adapter's state, which the frame callback and the hooks share.

use std::panic::{AssertUnwindSafe, catch_unwind};
use std::sync::atomic::{AtomicBool, Ordering};
use std::sync::{Mutex, OnceLock, PoisonError};
use std::time::Duration;

use coop_client::{Companion, GameEvent, LoadId, Mod, Seat, Travel, ZoneEvent};
use glam::Vec3;
use serde::Deserialize;

use crate::game::layout::object;
use crate::game::memory::{Memory, OWN_BYTES, Ptr};
use crate::hooks::{Downed, Enemies, Owed, Pad, Puppets, Room, Saves, Scenes, Stories};
use crate::manifest::Kit;
use crate::{Call, Capabilities, Capability, Function, Machine, Seam, Verified};

/// How the other players appear on this PC.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum Roster {
    /// As Donald and Goofy.
    #[default]
    Party,
    /// As Sora or Roxas in the Garden of Assemblage, and elsewhere as in `Party`.
    Trio,
}

/// A player's body where there are clones.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum Body {
    #[default]
    Sora,
    Roxas,
}

impl Body {
    pub(crate) fn object(self) -> u16 {
        if self == Self::Roxas { object::ROXAS } else { object::SORA }
    }

    pub(crate) fn of(companion: &Companion) -> Self {
        Kit::read(companion.loadout).body
    }
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Choices {
    pub roster: Roster,
    pub body: Body,
}

/// What the player's mods come to.
#[derive(Clone, Debug, Default)]
pub struct Content {
    /// Those of our encounters that the game will find.
    pub tiers: Vec<u8>,
    pub mods: Vec<Mod>,
}

/// The last orders, and what has come of them.
#[derive(Default)]
pub(crate) struct State {
    pub(crate) capabilities: Capabilities,
    pub(crate) hooked: bool,
    /// The player is in a party. Otherwise only clones that are left over are touched.
    pub(crate) active: bool,
    /// The player has left, and orders that were already on their way count for nothing.
    pub(crate) halted: bool,
    pub(crate) leads: bool,
    pub(crate) founder: bool,
    pub(crate) mode: Travel,
    /// The player waits for a friend's menu or cutscene, with no controls, and cannot be hurt.
    pub(crate) held: bool,
    /// Where to put the player.
    pub(crate) recall: Option<Vec3>,
    pub(crate) seat: Seat,
    pub(crate) now: Duration,
    pub(crate) room: Room,
    /// What this player brings, and the load at which that was read.
    pub(crate) kit: Option<(Option<LoadId>, Kit)>,
    pub(crate) puppets: Puppets,
    pub(crate) enemies: Enemies,
    pub(crate) downed: Downed,
    pub(crate) pad: Pad,
    pub(crate) stories: Stories,
    pub(crate) saves: Saves,
    pub(crate) owed: Owed,
    pub(crate) scenes: Scenes,
    pub(crate) pings: coop_pings::Pings,
    /// Steam hears of no achievement until the game exits.
    pub(crate) achievements_blocked: bool,
    /// The motion controller that our own call is changing.
    pub(crate) own_motion: Option<u64>,
    /// For the next report.
    pub(crate) events: Vec<ZoneEvent>,
    pub(crate) news: Vec<GameEvent>,
    pub(crate) notices: Vec<String>,
}

impl State {
    pub(crate) fn can(&self, capability: Capability) -> bool {
        self.active && self.capabilities.has(capability)
    }

    /// Hands everything back to the game, each thing at its next safe moment.
    pub(crate) fn deactivate(&mut self) {
        self.active = false;
        self.held = false;
        self.recall = None;
        self.mode = Travel::Together;
        self.room.release();
        self.puppets.follow(&[], &[]);
        self.enemies.release();
        self.downed.rise();
        self.stories.release();
        self.owed.release();
        self.events.clear();
        self.news.clear();
    }
}

pub struct Kh2 {
    pub(crate) choices: Choices,
    pub(crate) content: Content,
    unverified: Vec<Function>,
    state: Mutex<State>,
    own: OnceLock<Ptr>,
    panicked: AtomicBool,
}

impl Kh2 {
    pub fn new(capabilities: Capabilities, choices: Choices, content: Content) -> Self {
        let unverified = capabilities.unverified.clone();
        let state = Mutex::new(State { capabilities, ..State::default() });
        Self { choices, content, unverified, state, own: OnceLock::new(), panicked: AtomicBool::new(false) }
    }

    pub fn capabilities(&self) -> Capabilities {
        self.with(|state| state.capabilities.clone())
    }

    pub fn turn_off(&self, capability: Capability, reason: &str) {
        self.with(|state| state.capabilities.turn_off(capability, reason));
    }

    /// Hooks what the capabilities need, once. One whose hook fails is turned off. Until this, nothing is written.
    pub fn install(&self, machine: &dyn Machine) {
        if self.with(|state| std::mem::replace(&mut state.hooked, true)) {
            return;
        }
        self.own.get_or_init(|| Ptr::new(machine.allocate(OWN_BYTES)));
        let mut hooked = Vec::new();
        for capability in Capability::ALL {
            for &function in capability.hooks() {
                if self.with(|state| state.capabilities.has(capability)) && !hooked.contains(&function) {
                    let verified = self.verified(function).ok_or_else(|| "it is not as published".to_owned());
                    match verified.and_then(|it| machine.hook(it)) {
                        Ok(()) => hooked.push(function),
                        Err(error) => self.turn_off(capability, &format!("{function:?} could not be hooked: {error}.")),
                    }
                }
            }
        }
        tracing::info!("{} functions are hooked", hooked.len());
    }

    /// Call it before each of the game's frames, with the time since any fixed moment, and then trade with the [`Seam`].
    pub fn begin_frame(&self, machine: &dyn Machine, now: Duration) {
        self.guarded(|| {
            if self.with(|state| state.hooked && state.capabilities.has(Capability::Base)) {
                self.context(machine).begin_frame(now);
            }
        });
    }

    pub fn seam<'a>(&'a self, machine: &'a dyn Machine) -> Seam<'a> {
        Seam(self.context(machine))
    }

    /// Runs in place of a hooked function, and never unwinds into the game.
    pub fn on_hook(&self, machine: &dyn Machine, function: Function, call: Call) -> u64 {
        // Such a function is never hooked.
        let Some(function) = self.verified(function) else {
            return 0;
        };
        let hook = crate::hooks::Hook::new(self.context(machine), function, call);
        self.guarded(|| hook.run()).unwrap_or_else(|| hook.recover())
    }

    /// Stops acting for the party at once. Clones stay guarded until the next load.
    pub fn halt(&self) {
        self.with(|state| {
            state.deactivate();
            state.halted = true;
            state.own_motion = None;
        });
    }

    /// Runs `work`. A panic in it acts as the panic key.
    pub fn guarded<T>(&self, work: impl FnOnce() -> T) -> Option<T> {
        let result = catch_unwind(AssertUnwindSafe(work)).ok();
        if result.is_none() {
            self.panicked.store(true, Ordering::Relaxed);
            self.halt();
        }
        result
    }

    /// Whether our code has panicked since this was last asked. The caller must then leave the party.
    pub fn take_panic(&self) -> bool {
        self.panicked.swap(false, Ordering::Relaxed)
    }

    fn verified(&self, function: Function) -> Option<Verified> {
        (!self.unverified.contains(&function)).then_some(Verified(function))
    }

    /// The game's tasks are fibers and its functions call our hooks, so `work` must not call the game.
    pub(crate) fn with<T>(&self, work: impl FnOnce(&mut State) -> T) -> T {
        work(&mut self.state.lock().unwrap_or_else(PoisonError::into_inner))
    }

    pub(crate) fn context<'a>(&'a self, machine: &'a dyn Machine) -> Context<'a> {
        Context { kh2: self, memory: Memory::new(machine, self.own.get().copied().unwrap_or_default()) }
    }
}

/// The adapter and the game, for the length of one callback.
#[derive(Clone, Copy)]
pub(crate) struct Context<'a> {
    pub(crate) kh2: &'a Kh2,
    pub(crate) memory: Memory<'a>,
}

impl Context<'_> {
    pub(crate) fn with<T>(self, work: impl FnOnce(&mut State) -> T) -> T {
        self.kh2.with(work)
    }

    pub(crate) fn call<const N: usize>(self, function: Function, arguments: [u64; N]) -> u64 {
        self.call_with(function, Call::of(arguments))
    }

    pub(crate) fn call_with(self, function: Function, call: Call) -> u64 {
        let verified = self.kh2.verified(function).expect("a capability is off unless all that it calls has verified");
        self.memory.machine.call(verified, call)
    }

    /// For a function that answers in AL alone.
    pub(crate) fn ask<const N: usize>(self, function: Function, arguments: [u64; N]) -> bool {
        self.call(function, arguments) as u8 != 0
    }

    fn begin_frame(self, now: Duration) {
        let playing = self.with(|state| {
            state.owed.note_frame(now.saturating_sub(state.now));
            state.now = now;
            state.watch_room(self.memory);
            state.watch_saves(self.memory);
            state.watch_scene(self.memory);
            if state.room.is_playing() && self.memory.has_actor_list() {
                state.puppets.take_census(self.memory);
            }
            state.room.is_safe()
        });
        self.skip_scene_if_ordered();
        if playing {
            self.give_clones_their_own_status();
        }
    }
}
