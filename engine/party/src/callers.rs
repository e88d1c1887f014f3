//! Links that others have opened, and have not spoken on yet.

use std::collections::BTreeMap;

use coop_wire::{PlayerKey, Time};

use crate::ids::LinkId;
use crate::message::GREETING_WAIT;

/// Each with its key, and when it was opened.
#[derive(Default)]
pub(crate) struct Callers(BTreeMap<LinkId, (PlayerKey, Time)>);

impl Callers {
    pub(crate) fn len(&self) -> usize {
        self.0.len()
    }

    pub(crate) fn contains(&self, link: LinkId) -> bool {
        self.0.contains_key(&link)
    }

    pub(crate) fn add(&mut self, now: Time, link: LinkId, key: PlayerKey) {
        self.0.insert(link, (key, now));
    }

    pub(crate) fn remove(&mut self, link: LinkId) -> Option<PlayerKey> {
        self.0.remove(&link).map(|(key, _)| key)
    }

    /// Removes and returns those that have been silent for too long.
    pub(crate) fn take_silent(&mut self, now: Time) -> impl Iterator<Item = LinkId> {
        self.0.extract_if(.., move |_, (_, since)| now - *since >= GREETING_WAIT).map(|(link, _)| link)
    }
}
