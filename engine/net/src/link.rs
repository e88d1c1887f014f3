//! The bounded queues between the game thread and the network thread.

use std::collections::VecDeque;
use std::sync::{Arc, Mutex, MutexGuard, PoisonError};
use std::time::Instant;

use coop_core::{Packet, Time};
use tokio::sync::mpsc;

/// A peer, or a game, that lets this many messages pile up has stopped for good.
const MAX_MESSAGES: usize = 8192;
/// The parts of the largest snapshot, or eight seconds of ordinary ones.
const MAX_DATAGRAMS: usize = 256;

/// The one steady clock of a process, shared by its threads.
#[derive(Clone, Copy, Debug)]
pub struct Clock(Instant);

impl Clock {
    pub fn start() -> Self {
        Self(Instant::now())
    }

    pub fn now(self) -> Time {
        Time(self.0.elapsed())
    }

    pub(crate) fn instant(self, time: Time) -> Instant {
        self.0 + time.0
    }
}

#[derive(Debug, PartialEq)]
pub enum Arrival {
    /// A packet, and when it reached this process.
    Packet(Time, Packet),
    /// Nothing more will come, for this reason.
    Closed(String),
}

/// A member's end of its connection to a hub. Dropping it closes the connection, after what was sent.
pub struct Link {
    pub(crate) outbox: Outbox,
    pub(crate) mailbox: Mailbox,
}

impl Link {
    pub fn send(&self, packet: Packet) {
        if !self.outbox.push(packet) {
            self.mailbox.close("The host stopped taking messages. Join again.".into());
        }
    }

    pub fn receive(&self) -> Option<Arrival> {
        let mut mail = self.mailbox.lock();
        let packet = mail.messages.pop_front().or_else(|| mail.datagrams.pop_front());
        packet.map(|(at, packet)| Arrival::Packet(at, packet)).or_else(|| mail.closed.take().map(Arrival::Closed))
    }
}

/// Packets on their way to a connection.
pub(crate) struct Outbox {
    messages: mpsc::Sender<Vec<u8>>,
    datagrams: mpsc::Sender<Vec<u8>>,
}

/// The other end of an [`Outbox`].
pub(crate) struct Outgoing {
    pub(crate) messages: mpsc::Receiver<Vec<u8>>,
    pub(crate) datagrams: mpsc::Receiver<Vec<u8>>,
}

pub(crate) fn outbox() -> (Outbox, Outgoing) {
    let (messages, datagrams) = (mpsc::channel(MAX_MESSAGES), mpsc::channel(MAX_DATAGRAMS));
    (Outbox { messages: messages.0, datagrams: datagrams.0 }, Outgoing { messages: messages.1, datagrams: datagrams.1 })
}

impl Outbox {
    /// False if a message did not fit. A datagram that does not is just lost.
    pub(crate) fn push(&self, packet: Packet) -> bool {
        match packet {
            Packet::Message(bytes) => !matches!(self.messages.try_send(bytes), Err(mpsc::error::TrySendError::Full(_))),
            Packet::Datagram(bytes) => {
                self.datagrams.try_send(bytes).ok();
                true
            }
        }
    }
}

impl Outgoing {
    /// `None` once the outbox is dropped and its messages are taken.
    pub(crate) async fn next(&mut self) -> Option<Packet> {
        tokio::select! {
            biased;
            message = self.messages.recv() => message.map(Packet::Message),
            Some(datagram) = self.datagrams.recv() => Some(Packet::Datagram(datagram)),
        }
    }
}

#[derive(Default)]
struct Mail {
    messages: VecDeque<(Time, Packet)>,
    datagrams: VecDeque<(Time, Packet)>,
    closed: Option<String>,
}

/// Packets that wait for the next frame. Through a long load, new state pushes out the old.
#[derive(Clone, Default)]
pub(crate) struct Mailbox(Arc<Mutex<Mail>>);

impl Mailbox {
    pub(crate) fn deliver(&self, at: Time, packet: Packet) {
        let mut mail = self.lock();
        match packet {
            _ if mail.closed.is_some() => {}
            Packet::Message(_) if mail.messages.len() == MAX_MESSAGES => {
                mail.closed = Some("The game stood still for too long to catch up with the party. Join again.".into());
            }
            Packet::Message(_) => mail.messages.push_back((at, packet)),
            Packet::Datagram(_) => {
                if mail.datagrams.len() == MAX_DATAGRAMS {
                    mail.datagrams.pop_front();
                }
                mail.datagrams.push_back((at, packet));
            }
        }
    }

    pub(crate) fn close(&self, reason: String) {
        self.lock().closed.get_or_insert(reason);
    }

    fn lock(&self) -> MutexGuard<'_, Mail> {
        self.0.lock().unwrap_or_else(PoisonError::into_inner)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_game_that_stands_still_keeps_every_message_and_only_the_newest_state() {
        let link = Link { outbox: outbox().0, mailbox: Mailbox::default() };
        for index in 0..1000_u16 {
            link.mailbox.deliver(Time::default(), Packet::Message(index.to_le_bytes().into()));
            link.mailbox.deliver(Time::default(), Packet::Datagram(index.to_le_bytes().into()));
        }
        let arrivals: Vec<_> = std::iter::from_fn(|| link.receive()).collect();
        assert_eq!(arrivals.len(), 1000 + MAX_DATAGRAMS);
        assert_eq!(
            arrivals.last(),
            Some(&Arrival::Packet(Time::default(), Packet::Datagram(999_u16.to_le_bytes().into())))
        );
    }
}
