//! Messages on the game's own information bar, for when there is no overlay.

use std::collections::VecDeque;
use std::sync::Arc;
use std::time::Duration;

use super::warps::Warps;
use super::{Feature, Handles, On};
use crate::Capability;
use crate::context::Context;
use crate::game::functions::InfoBar;
use crate::game::info_bar;
use crate::part::Part;
use crate::verify::Unverified;

const TIME_TO_READ: Duration = Duration::from_secs(3);
const MAX_WAITING: usize = 8;

#[derive(Default)]
struct Queue {
    waiting: VecDeque<String>,
    free_at: Duration,
}

pub(crate) struct Messages {
    info_bar: InfoBar,
    warps: Option<Arc<Warps>>,
    queue: Part<Queue>,
}

impl Feature for Messages {
    fn subscribe(_: &mut On<Self>) {}
}

impl Messages {
    pub(super) fn new(handles: &Handles, warps: Option<Arc<Warps>>) -> Result<Self, Unverified> {
        Ok(Self { info_bar: handles.get()?, warps, queue: Part::default() })
    }

    pub(crate) fn queue(&self, text: String) {
        let waiting = &mut self.queue.edit().waiting;
        waiting.push_back(text);
        waiting.drain(..waiting.len().saturating_sub(MAX_WAITING));
    }

    /// Shows it ahead of the rest, without waiting for the last to be read.
    pub(crate) fn interrupt(&self, text: String) {
        let mut queue = self.queue.edit();
        queue.waiting.push_front(text);
        queue.free_at = Duration::ZERO;
    }

    /// From the frame callback, after the orders. The bar must not be used as a load starts or a menu closes.
    pub(crate) fn show_next(&self, cx: Context) {
        let _inside = cx.trail.enter(Capability::InfoBar);
        let is_leaving = self.warps.as_ref().is_some_and(|warps| warps.is_imminent(cx));
        let is_calm = cx.room.get().is_safe() && !is_leaving && info_bar::exists(cx.memory);
        if !cx.has(Capability::InfoBar) || !is_calm || cx.now() < self.queue.get().free_at {
            return;
        }
        let Some(text) = self.queue.edit().waiting.pop_front() else {
            return;
        };
        self.info_bar.show(cx.memory, &text);
        self.queue.edit().free_at = cx.now() + TIME_TO_READ;
    }
}
