//! Signals that belong to one fight. One that is late for a room, or for an earlier try at it, is dropped.

use coop_client::{Audience, InstanceId, Orders, Report, Seat, Signal, SignalKind};
use serde::{Deserialize, Serialize};

use crate::context::Context;
use crate::part::Part;

/// For a game that goes on while its frame callback does not.
const MAX_UNSENT: usize = 256;

#[derive(Serialize, Deserialize)]
struct Letter<T> {
    instance: InstanceId,
    news: T,
}

impl<T: Signal> Signal for Letter<T> {
    const NAME: &'static str = T::NAME;
    const KIND: SignalKind = T::KIND;
}

pub(crate) struct Mailbox<T>(Part<Vec<(Audience, Letter<T>)>>);

impl<T> Default for Mailbox<T> {
    fn default() -> Self {
        Self(Part::default())
    }
}

impl<T: Signal> Mailbox<T> {
    /// It goes with the next report.
    pub(crate) fn post(&self, cx: Context, audience: Audience, news: T) {
        let mut unsent = self.0.edit();
        if let Some(instance) = cx.fight.get().instance.filter(|_| unsent.len() < MAX_UNSENT) {
            unsent.push((audience, Letter { instance, news }));
        }
    }

    pub(crate) fn send(&self, report: &mut Report) {
        for (audience, letter) in self.0.edit().drain(..) {
            report.send(audience, &letter);
        }
    }

    /// What friends have sent about this fight.
    pub(crate) fn received(&self, cx: Context, orders: &Orders) -> impl Iterator<Item = (Seat, T)> {
        let instance = cx.fight.get().instance;
        let letters = orders.signals::<Letter<T>>();
        let current = letters.filter(move |(seat, letter)| *seat != orders.seat && Some(letter.instance) == instance);
        current.map(|(seat, letter)| (seat, letter.news))
    }

    /// The same, from the friend whose game runs it.
    pub(crate) fn received_from_host(&self, cx: Context, orders: &Orders) -> impl Iterator<Item = T> {
        let host = cx.fight.get().host();
        self.received(cx, orders).filter(move |&(seat, _)| Some(seat) == host).map(|(_, news)| news)
    }
}
