//! What leaves a participant's end of a zone, and the memory of it that a new link needs.

use std::collections::VecDeque;
use std::time::Duration;

use coop_ledger::Bounty;
use coop_wire::{ActorId, ParticipantSet, Time};

use crate::message::MAX_OFFERED_EVENTS;
use crate::seam::Scaling;
use crate::{Desync, OwnerEvent, ShareError, Source, ToHost};

/// Longer than it takes to find a link dead, or to copy a debt to every disk.
const EVENT_MEMORY: Duration = Duration::from_secs(10);

#[derive(Debug, PartialEq)]
pub enum ViewOutput {
    Send(ToHost),
    /// It has died in this participant's game.
    EnemyDied(ActorId),
    /// This participant has been shown something that pays, whether or not any host hears of that.
    Earned {
        source: Source,
        bounty: Bounty,
        scaling: Scaling,
    },
    Desync(ActorId, Desync),
    /// An attribute that the game has set is not shared.
    Refused(ShareError),
}

#[derive(Default)]
pub(crate) struct Outbox {
    outputs: VecDeque<ViewOutput>,
    /// The latest that were told or heard, each with when, and who was there.
    events: VecDeque<(Time, OwnerEvent, ParticipantSet)>,
}

impl Outbox {
    pub(crate) fn push(&mut self, output: ViewOutput) {
        self.outputs.push_back(output);
    }

    pub(crate) fn send(&mut self, message: ToHost) {
        self.push(ViewOutput::Send(message));
    }

    pub(crate) fn pop(&mut self) -> Option<ViewOutput> {
        self.outputs.pop_front()
    }

    pub(crate) fn remember(&mut self, now: Time, event: OwnerEvent, witnesses: ParticipantSet) {
        if self.events.len() == MAX_OFFERED_EVENTS {
            self.events.pop_front();
        }
        self.events.push_back((now, event, witnesses));
    }

    /// The events that the old host may not have handled: all since `EVENT_MEMORY` before `last_heard`.
    pub(crate) fn events_in_doubt(&self, last_heard: Time) -> Vec<(OwnerEvent, ParticipantSet)> {
        let recent = self.events.iter().filter(|&&(at, ..)| last_heard - at < EVENT_MEMORY);
        recent.map(|&(_, event, witnesses)| (event, witnesses)).collect()
    }
}
