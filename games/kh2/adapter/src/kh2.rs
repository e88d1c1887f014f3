//! The adapter as the process around it sees it. It routes the game's frames and calls to the features.

use std::panic::{AssertUnwindSafe, catch_unwind};
use std::sync::OnceLock;
use std::sync::atomic::{AtomicBool, Ordering};
use std::time::Duration;

use kh2_files::SceneGift;

use crate::context::{Clock, Context, Party, Shared};
use crate::features::{self, Features, HookedCall};
use crate::game::build::Addresses;
use crate::game::memory::{Memory, Ptr, own};
use crate::game::script::Scripts;
use crate::game::script_calls::ScriptCall;
use crate::part::Part;
use crate::{Call, Capabilities, Capability, Choices, Content, Function, Machine, Seam, TrailWords, Verified, room};

pub struct Kh2 {
    pub(crate) shared: Shared,
    pub(crate) features: Features,
    addresses: &'static Addresses,
    /// By function.
    verified: Vec<Option<Verified>>,
    /// Our block of memory. It is allocated when the hooks go in.
    own: OnceLock<Ptr>,
    /// The player has left, and orders that were already on their way count for nothing.
    pub(crate) is_halted: AtomicBool,
    has_panicked: AtomicBool,
}

impl Kh2 {
    pub fn new(mut capabilities: Capabilities, choices: Choices, content: Content) -> Self {
        let features = features::build(&mut capabilities);
        let addresses = capabilities.code.addresses;
        let verified = Function::ALL.iter().map(|&function| capabilities.code.verified(function).ok()).collect();
        let shared = Shared { choices, content, capabilities: Part::new(capabilities), ..Shared::default() };
        shared.switches.follow(&shared.capabilities.get());
        Self {
            shared,
            features,
            addresses,
            verified,
            own: OnceLock::new(),
            is_halted: false.into(),
            has_panicked: false.into(),
        }
    }

    pub fn capabilities(&self) -> Capabilities {
        self.shared.capabilities.get().clone()
    }

    pub fn turn_off(&self, capability: Capability, reason: &str) {
        self.shared.turn_off(capability, reason);
    }

    /// From now on `words` say which feature is running, and what the game last did.
    pub fn keep_trail(&self, words: &'static TrailWords) {
        self.shared.trail.begin(words);
    }

    /// Hooks what the capabilities need, once. One whose hook fails is turned off. Until this, nothing is written.
    pub fn install(&self, machine: &dyn Machine) {
        if self.own.get().is_some() {
            return;
        }
        self.own.get_or_init(|| Ptr::new(machine.allocate(own::BYTES)));
        let mut hooked = Vec::new();
        for &(capability, function, verified) in self.features.hooks() {
            if !self.shared.has(capability) || hooked.contains(&function) {
                continue;
            }
            match machine.hook(verified) {
                Ok(()) => hooked.push(function),
                Err(error) => self.turn_off(capability, &format!("{function:?} could not be hooked: {error}.")),
            }
        }
        tracing::info!("{} functions are hooked", hooked.len());
        self.install_script_calls(self.context(machine).memory);
    }

    /// A capability's entries are all checked before any is taken.
    fn install_script_calls(&self, memory: Memory) {
        let scripts = self.shared.scripts.get_or_init(|| Scripts::read(memory));
        let needs = || self.features.script_needs().iter().filter(|need| self.shared.has(need.capability));
        for need in needs().filter(|need| scripts.original(need.call).is_none()) {
            let (bank, index) = need.call.number();
            let reason =
                format!("The scripts' call {bank}/{index} is not as published. Another mod may have taken it.");
            self.turn_off(need.capability, &reason);
        }
        for need in needs().filter(|need| need.is_hooked) {
            match memory.machine.script_callback(need.call as u16) {
                Ok(address) => scripts.redirect(memory, need.call, address),
                Err(error) => self.turn_off(need.capability, &format!("{:?} could not be hooked: {error}.", need.call)),
            }
        }
    }

    /// Call it before each of the game's frames, with the time since any fixed moment, and then trade with the [`Seam`].
    pub fn begin_frame(&self, machine: &dyn Machine, now: Duration) {
        if !self.is_running() {
            return;
        }
        self.guarded(|| {
            let cx = self.context(machine);
            let last_frame_length = now.saturating_sub(cx.now());
            cx.clock.set(Clock { now, last_frame_length });
            room::watch(cx);
            if cx.room.get().is_playing() && cx.memory.first_actor().is_some() {
                cx.bodies.edit().take_census(cx.memory);
                let players = cx.memory.player().into_iter().chain(cx.bodies.get().clones().map(|clone| clone.actor));
                let played = if cx.room.get().is_safe() { last_frame_length } else { Duration::ZERO };
                cx.holds.edit().update(cx.memory, players, played);
            }
            cx.subscriptions.frame.notify(cx, ());
        });
    }

    pub fn seam<'a>(&'a self, machine: &'a dyn Machine) -> Seam<'a> {
        Seam::new(self, machine)
    }

    /// Runs in place of a hooked function, and never unwinds into the game.
    pub fn on_hook(&self, machine: &dyn Machine, function: Function, call: Call) -> u64 {
        // Such a function is never hooked.
        let Some(verified) = self.verified[function as usize] else {
            return 0;
        };
        let hooked = HookedCall::new(self.context(machine), function, verified);
        self.guarded(|| hooked.run(call)).unwrap_or_else(|| hooked.recover(call))
    }

    /// The same in place of a script's call. `key` is what [`Machine::script_callback`] was given.
    pub fn on_script_call(&self, machine: &dyn Machine, key: u16, call: Call) -> u64 {
        let script_call = ScriptCall::ALL[usize::from(key)];
        // Such an entry is never taken.
        let Some(verified) = self.shared.scripts.get().and_then(|scripts| scripts.original(script_call)) else {
            return 0;
        };
        let hooked = HookedCall::of_script(self.context(machine), script_call, verified);
        self.guarded(|| hooked.run(call)).unwrap_or_else(|| hooked.recover(call))
    }

    /// Stops acting for the party at once. Clones stay guarded until the next load.
    pub fn halt(&self) {
        self.is_halted.store(true, Ordering::Relaxed);
        self.shared.bodies.edit().abandon_calls();
        self.leave_party();
    }

    /// Runs `work`. A panic in it acts as the panic key.
    pub fn guarded<T>(&self, work: impl FnOnce() -> T) -> Option<T> {
        let result = catch_unwind(AssertUnwindSafe(work)).ok();
        if result.is_none() {
            self.has_panicked.store(true, Ordering::Relaxed);
            self.halt();
        }
        result
    }

    /// Whether our code has panicked since this was last asked. The caller must then leave the party.
    pub fn take_panic(&self) -> bool {
        self.has_panicked.swap(false, Ordering::Relaxed)
    }

    /// The save block that the game has tried to write since this was last asked.
    pub fn take_written_save(&self) -> Option<std::sync::Arc<[u8]>> {
        self.features.saves.take_written()
    }

    /// Counts `block` as stored if `file`, which is on disk, is whole and has it. False if not.
    pub fn confirm_save(&self, block: &[u8], file: &[u8]) -> bool {
        self.features.saves.confirm(block, file)
    }

    /// What a save that is made now has had from scenes. Keep it beside that save.
    pub fn scene_gifts(&self) -> Vec<SceneGift> {
        self.features.received.all()
    }

    /// The same, for the save that has just been loaded.
    pub fn set_scene_gifts(&self, gifts: &[SceneGift]) {
        self.features.received.set_all(gifts);
    }

    /// Whether the hooks are in, and the game is one in which they may act.
    pub(crate) fn is_running(&self) -> bool {
        self.own.get().is_some() && self.shared.has(Capability::Base)
    }

    /// Hands everything back to the game, each thing at its next safe moment.
    pub(crate) fn leave_party(&self) {
        let shared = &self.shared;
        shared.party.set(Party::default());
        shared.room.edit().leave_party();
        shared.bodies.edit().forget_friends();
        shared.enemies.edit().release();
        shared.fight.take();
        shared.player.edit().lose_company();
        shared.outbox.edit().events.clear();
        shared.outbox.edit().zone_events.clear();
        self.features.subscriptions.notify_leaving();
    }

    pub(crate) fn context<'a>(&'a self, machine: &'a dyn Machine) -> Context<'a> {
        let memory = Memory::new(machine, self.addresses, self.own.get().copied().unwrap_or_default());
        Context { memory, shared: &self.shared, subscriptions: &self.features.subscriptions }
    }
}
