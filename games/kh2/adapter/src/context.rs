//! What every feature may reach: the game's memory, the party, the room, the bodies, and the way to the next report.

use std::time::Duration;

use coop_client::{GameEvent, Seat, Travel, ZoneEvent};

use crate::bodies::{Bodies, Enemies, LocalPlayer};
use crate::capability::Switches;
use crate::features::Subscriptions;
use crate::game::memory::Memory;
use crate::part::Part;
use crate::room::{Room, RoomEvent};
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
    pub(crate) party: Part<Party>,
    pub(crate) clock: Part<Clock>,
    pub(crate) room: Part<Room>,
    pub(crate) bodies: Part<Bodies>,
    pub(crate) enemies: Part<Enemies>,
    pub(crate) player: Part<LocalPlayer>,
    pub(crate) outbox: Part<Outbox>,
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

    pub(crate) fn is_at_title(self) -> bool {
        self.memory.is_in_no_world() || (self.has(Capability::TitleScreen) && self.memory.shows_title_menu())
    }
}
