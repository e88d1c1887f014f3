//! What every feature may reach: the game's memory, the party, the room, the bodies, and the way to the next report.

use std::sync::OnceLock;
use std::time::Duration;

use coop_client::{GameEvent, Seat, Travel, ZoneEvent};

use crate::bodies::{Bodies, Enemies, Holds, LocalPlayer};
use crate::capability::Switches;
use crate::features::Subscriptions;
use crate::fight::Fight;
use crate::game::actor::Actor;
use crate::game::memory::Memory;
use crate::game::script::{Scripts, Word};
use crate::game::script_calls::ScriptCall;
use crate::part::Part;
use crate::room::{Room, RoomEvent};
use crate::trail::Trail;
use crate::{Capabilities, Capability, Choices, Content};

/// This player's place in the party, by the last orders.
#[derive(Clone, Copy, Default)]
pub(crate) struct Party {
    /// The player is in one. Otherwise only the clones that are left over are touched.
    pub(crate) is_active: bool,
    pub(crate) seat: Seat,
    pub(crate) leads: bool,
    pub(crate) is_founder: bool,
    pub(crate) travel: Travel,
    /// The player waits for a friend's menu or cutscene, with no controls, and cannot be hurt.
    pub(crate) is_held: bool,
}

#[derive(Clone, Copy, Default)]
pub(crate) struct Clock {
    pub(crate) now: Duration,
    pub(crate) last_frame_length: Duration,
}

/// For the next report.
#[derive(Default)]
pub(crate) struct Outbox {
    /// They are told in solo play too.
    pub(crate) notices: Vec<String>,
    pub(crate) events: Vec<GameEvent>,
    pub(crate) zone_events: Vec<ZoneEvent>,
}

/// The parts that no one feature owns.
#[derive(Default)]
pub(crate) struct Shared {
    pub(crate) choices: Choices,
    pub(crate) content: Content,
    pub(crate) capabilities: Part<Capabilities>,
    pub(crate) switches: Switches,
    /// They are read when the hooks go in.
    pub(crate) scripts: OnceLock<Scripts>,
    pub(crate) party: Part<Party>,
    pub(crate) clock: Part<Clock>,
    pub(crate) room: Part<Room>,
    pub(crate) bodies: Part<Bodies>,
    pub(crate) enemies: Part<Enemies>,
    pub(crate) holds: Part<Holds>,
    pub(crate) fight: Part<Fight>,
    pub(crate) player: Part<LocalPlayer>,
    pub(crate) outbox: Part<Outbox>,
    pub(crate) trail: Trail,
}

impl Shared {
    pub(crate) fn party(&self) -> Party {
        *self.party.get()
    }

    pub(crate) fn now(&self) -> Duration {
        self.clock.get().now
    }

    /// It is on. A guard asks this, since it must hold after the party too.
    pub(crate) fn has(&self, capability: Capability) -> bool {
        self.switches.has(capability)
    }

    /// It is on, and the player is in a party.
    pub(crate) fn can(&self, capability: Capability) -> bool {
        self.has(capability) && self.party().is_active
    }

    pub(crate) fn turn_off(&self, capability: Capability, reason: &str) {
        let mut capabilities = self.capabilities.edit();
        capabilities.turn_off(capability, reason);
        self.switches.follow(&capabilities);
    }

    /// For one that rests on a fact which the game has just contradicted. `seen` says how.
    pub(crate) fn give_up(&self, capability: Capability, seen: &str) {
        if self.has(capability) {
            tracing::warn!("capability {}: {seen}", capability.name());
            self.turn_off(capability, &format!("The game is not as we had inferred. {seen}"));
            let title = capability.title();
            self.tell(format!(
                "This part of co-op does not suit your game, and is now off: {title}. Please send us a report."
            ));
        }
    }

    /// 100, and `step` more for each friend who is in the room.
    pub(crate) fn grown(&self, step: u8) -> u32 {
        let bodies = self.bodies.get();
        100 + u32::from(step) * bodies.friends().iter().filter(|friend| friend.avatar.is_some()).count() as u32
    }

    pub(crate) fn tell(&self, notice: impl Into<String>) {
        self.outbox.edit().notices.push(notice.into());
    }

    pub(crate) fn report(&self, event: GameEvent) {
        self.outbox.edit().events.push(event);
    }

    pub(crate) fn report_in_zone(&self, event: ZoneEvent) {
        self.outbox.edit().zone_events.push(event);
    }
}

/// The adapter and the game, for the length of one callback.
#[derive(Clone, Copy)]
pub(crate) struct Context<'a> {
    pub(crate) memory: Memory<'a>,
    pub(crate) shared: &'a Shared,
    pub(crate) subscriptions: &'a Subscriptions,
}

impl std::ops::Deref for Context<'_> {
    type Target = Shared;

    fn deref(&self) -> &Shared {
        self.shared
    }
}

impl Context<'_> {
    pub(crate) fn announce(self, event: RoomEvent) {
        self.subscriptions.room.notify(self, event);
    }

    /// Makes a call as a script would, and returns its answer. `None` if the game's entry is not as published.
    pub(crate) fn run_script(self, call: ScriptCall, words: &[Word]) -> Option<Word> {
        self.scripts.get()?.run(self.memory, call, words)
    }

    /// The local player, or the body that shows a friend.
    pub(crate) fn actor_of(self, seat: Seat) -> Option<Actor> {
        if seat == self.party().seat { self.memory.player() } else { Some(self.bodies.get().body_of(seat)?.actor) }
    }

    /// The local player or the clone that a script has hold of.
    pub(crate) fn held_player(self) -> Option<Actor> {
        let mut players = self.memory.player().into_iter().chain(self.bodies.get().clones().map(|clone| clone.actor));
        players.find(|&player| self.holds.get().has(self.memory, player))
    }

    pub(crate) fn is_at_title(self) -> bool {
        self.memory.is_in_no_world() || (self.has(Capability::TitleScreen) && self.memory.shows_title_menu())
    }
}
