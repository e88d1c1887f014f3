//! The bounded queues between the game thread and the network thread.

use std::collections::VecDeque;
use std::sync::{Arc, Mutex, MutexGuard, PoisonError};
use std::time::Instant;

use coop_party::{Delivery, Ending, MAX_DATAGRAM_BYTES, Member, Packet, PortId, Route, Time};
use tokio::sync::mpsc;

use crate::driver::Wish;
use crate::error::OpenError;

/// A peer, or a game, that lets this many messages pile up has stopped for good.
pub(crate) const MAX_MESSAGES: usize = 8192;
/// The parts of the largest snapshot, or eight seconds of ordinary ones.
pub(crate) const MAX_DATAGRAMS: usize = 256;
const BLANKS: usize = 4;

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

/// A member's end of its way to the peer.
pub struct Link {
    pub(crate) port: PortId,
    pub(crate) wishes: mpsc::Sender<Wish>,
    pub(crate) mailbox: Mailbox,
}

impl Link {
    /// Hands `member` all that has arrived, and sends all that it has to say.
    pub fn exchange(&self, member: &mut Member) {
        while let Some((arrived, delivery)) = self.mailbox.take() {
            member.handle_delivery(arrived, delivery);
        }
        member.stock(std::iter::from_fn(|| self.mailbox.lock().blanks.pop()));
        while let Some(packet) = member.poll_transmit() {
            self.send(member.route(), packet);
        }
    }

    /// While the network thread is behind, state is dropped to leave room for messages.
    pub fn send(&self, route: Route, packet: Packet) {
        let is_state = matches!(packet, Packet::Datagram(_));
        if !(is_state && self.wishes.capacity() < MAX_MESSAGES - MAX_DATAGRAMS)
            && self.wishes.try_send(Wish::Packet(self.port, route, packet)).is_err()
        {
            self.mailbox.close(OpenError::ThreadStopped.into());
        }
    }

    /// Whether it closed because the game left too much unread. The seat is still there, for a new member.
    pub fn overflowed(&self) -> bool {
        self.mailbox.lock().overflowed
    }
}

#[derive(Default)]
struct Mail {
    messages: VecDeque<(Time, Delivery)>,
    datagrams: VecDeque<(Time, Delivery)>,
    /// For the member to make datagrams in, so that the game's thread need not allocate.
    blanks: Vec<Vec<u8>>,
    closed: Option<Ending>,
    overflowed: bool,
}

/// What waits for the next frame. Through a long load, new state pushes out the old.
#[derive(Clone, Default)]
pub(crate) struct Mailbox(Arc<Mutex<Mail>>);

impl Mailbox {
    pub(crate) fn deliver(&self, at: Time, delivery: Delivery) {
        let mut mail = self.lock();
        match delivery {
            _ if mail.closed.is_some() || mail.overflowed => {}
            Delivery::Packet(_, Packet::Datagram(_)) => {
                if mail.datagrams.len() == MAX_DATAGRAMS {
                    mail.datagrams.pop_front();
                }
                mail.datagrams.push_back((at, delivery));
            }
            _ if mail.messages.len() == MAX_MESSAGES => {
                mail.closed = Some(Ending::FellBehind);
                mail.overflowed = true;
            }
            _ => mail.messages.push_back((at, delivery)),
        }
    }

    /// Replaces the buffer of a datagram that the member has sent, with one to spare.
    pub(crate) fn restock(&self) {
        let blanks = [(); 2].map(|()| Vec::with_capacity(MAX_DATAGRAM_BYTES));
        let mut mail = self.lock();
        let wanted = BLANKS - mail.blanks.len();
        mail.blanks.extend(blanks.into_iter().take(wanted));
    }

    pub(crate) fn close(&self, reason: Ending) {
        self.lock().closed.get_or_insert(reason);
    }

    pub(crate) fn has_reader(&self) -> bool {
        Arc::strong_count(&self.0) > 1
    }

    pub(crate) fn take(&self) -> Option<(Time, Delivery)> {
        let mut mail = self.lock();
        let delivery = mail.messages.pop_front().or_else(|| mail.datagrams.pop_front());
        delivery.or_else(|| mail.closed.take().map(|reason| (Time::default(), Delivery::Closed(reason))))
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
        let mailbox = Mailbox::default();
        let sent = |packet| Delivery::Packet(Route(0), packet);
        for index in 0..1000_u16 {
            mailbox.deliver(Time::default(), sent(Packet::Message(index.to_le_bytes().into())));
            mailbox.deliver(Time::default(), sent(Packet::Datagram(index.to_le_bytes().into())));
        }
        let mut arrivals: Vec<_> = std::iter::from_fn(|| mailbox.take()).collect();
        assert_eq!(arrivals.len(), 1000 + MAX_DATAGRAMS);
        assert_eq!(arrivals.pop().unwrap().1, sent(Packet::Datagram(999_u16.to_le_bytes().into())));
    }
}
