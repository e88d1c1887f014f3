//! Signals: from a game's report, through the sender's queue and the receiver's, into the orders.
//!
//! A sender numbers its signals, and keeps the reliable ones until the host has acknowledged them. On a new link it sends
//! those again, and a receiver drops any number that it has had.

use std::collections::VecDeque;
use std::time::Duration;

use coop_wire::{BootId, ParticipantId, PerParticipant, Stamp, Time};
use serde::{Deserialize, Serialize};

use super::pace::{Pace, SIGNALS};
use super::{ShareError, Tag, Value};
use crate::seam::{Audience, Signal, SignalKind};

/// At either end. It is 17 seconds' worth from one sender.
const MAX_WAITING: usize = 1024;
/// A signal waits no longer for its sender's puppet, which may have stopped.
const LONGEST_POSE_WAIT: Duration = Duration::from_millis(500);

/// One signal between a participant and the host.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct SignalMessage {
    pub audience: Audience,
    pub kind: SignalKind,
    /// Counts up from 1 for each `BootId` of the sender.
    pub number: u32,
    /// On its sender's clock.
    sent: Stamp,
    tag: Tag,
    value: Value,
}

impl SignalMessage {
    pub(super) fn bytes(&self) -> usize {
        self.value.len()
    }

    /// Whether its sender waits for an acknowledgement.
    pub fn is_reliable(&self) -> bool {
        self.kind != SignalKind::BestEffort
    }
}

/// The signals of one frame: those that a game sends, or those that it gets.
#[derive(Clone, Debug, Default)]
pub struct Signals {
    sent: Vec<(&'static str, Result<SignalMessage, ShareError>)>,
    received: Vec<(ParticipantId, SignalMessage)>,
}

impl Signals {
    pub fn send<T: Signal>(&mut self, audience: Audience, signal: &T) {
        let message = Value::encode(T::NAME, signal).map(|value| SignalMessage {
            audience,
            kind: T::KIND,
            number: 0,
            sent: Stamp::default(),
            tag: Tag::of(T::NAME),
            value,
        });
        self.sent.push((T::NAME, message));
    }

    /// Sends those of `other` that go with a pose, such as a spell.
    pub fn send_gestures_of(&mut self, other: Self) {
        let is_gesture = |message: &SignalMessage| message.kind != SignalKind::Reliable;
        self.sent.extend(other.sent.into_iter().filter(|(_, message)| message.as_ref().is_ok_and(is_gesture)));
    }

    /// Those of one type, each with its sender. One whose bytes are no `T` is left out.
    pub fn received<T: Signal>(&self) -> impl Iterator<Item = (ParticipantId, T)> {
        let of_this_type = self.received.iter().filter(|(_, message)| message.tag == Tag::of(T::NAME));
        of_this_type.filter_map(|(from, message)| Some((*from, message.value.decode()?)))
    }
}

#[derive(Default)]
pub struct SignalSender {
    last_number: u32,
    unsent: VecDeque<SignalMessage>,
    unacknowledged: VecDeque<SignalMessage>,
    pace: Pace,
}

impl SignalSender {
    /// Takes what the game has sent in this frame, and tells `refuse` of each signal that will not go.
    pub fn take(&mut self, now: Time, signals: &mut Signals, mut refuse: impl FnMut(ShareError)) {
        for (name, message) in signals.sent.drain(..) {
            match message {
                Err(error) => refuse(error),
                Ok(_) if self.unsent.len() + self.unacknowledged.len() >= MAX_WAITING => {
                    refuse(ShareError::NoRoom(name))
                }
                Ok(message) => {
                    self.last_number += 1;
                    self.unsent.push_back(SignalMessage { number: self.last_number, sent: now.into(), ..message });
                }
            }
        }
    }

    /// The next to send, if there is one and the pace allows it.
    pub fn poll_message(&mut self, now: Time) -> Option<SignalMessage> {
        let message = self.unsent.pop_front_if(|message| self.pace.try_send(now, SIGNALS, message.bytes()))?;
        if message.is_reliable() {
            self.unacknowledged.push_back(message.clone());
        }
        Some(message)
    }

    /// Call it once all that can be sent in this frame has been.
    pub fn drop_best_effort(&mut self) {
        self.unsent.retain(SignalMessage::is_reliable);
    }

    pub fn handle_acknowledgement(&mut self, number: u32) {
        self.unacknowledged.retain(|message| message.number > number);
    }

    pub fn handle_new_link(&mut self) {
        while let Some(message) = self.unacknowledged.pop_back() {
            self.unsent.push_front(message);
        }
    }
}

#[derive(Default)]
pub struct SignalReceiver {
    /// By sender, the last that has arrived.
    last: PerParticipant<(BootId, u32)>,
    /// Each with when it arrived, and from whom.
    waiting: VecDeque<(Time, ParticipantId, SignalMessage)>,
}

impl SignalReceiver {
    pub fn handle_signal(&mut self, arrived: Time, from: ParticipantId, boot: BootId, message: SignalMessage) {
        let (last_boot, last_number) = self.last.get(from);
        if boot == last_boot && message.number <= last_number {
            return;
        }
        self.last.set(from, (boot, message.number));
        // The queue fills only if this game has stalled for many seconds. The limit is per sender, so that one cannot
        // crowd out another.
        let from_this_sender = self.waiting.iter().filter(|(_, sender, _)| *sender == from).count();
        if from_this_sender < MAX_WAITING {
            self.waiting.push_back((arrived, from, message));
        }
    }

    /// Replaces the last frame's signals with those that are due. `shown` tells how far a sender's puppet has played.
    pub fn deliver(&mut self, now: Time, shown: impl Fn(ParticipantId) -> Option<Stamp>, signals: &mut Signals) {
        signals.received.clear();
        // Those whose earlier signal still waits, so that none overtakes it.
        let mut held_up = coop_wire::ParticipantSet::default();
        for _ in 0..self.waiting.len() {
            let (arrived, from, message) = self.waiting.pop_front().expect("it is as long as the loop");
            let is_ahead_of_puppet = shown(from).is_some_and(|shown| message.sent.milliseconds_since(shown) > 0);
            let waits = message.kind != SignalKind::Reliable && is_ahead_of_puppet && now - arrived < LONGEST_POSE_WAIT;
            if waits || held_up.contains(from) {
                held_up.insert(from);
                self.waiting.push_back((arrived, from, message));
            } else {
                signals.received.push((from, message));
            }
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[derive(Serialize, Deserialize)]
    struct Spell(u32);

    impl Signal for Spell {
        const NAME: &'static str = "spell";
        const KIND: SignalKind = SignalKind::WithPose;
    }

    #[derive(Serialize, Deserialize)]
    struct NoSpell;

    impl Signal for NoSpell {
        const NAME: &'static str = "spell";
    }

    fn at(milliseconds: u64) -> Time {
        Time(Duration::from_millis(milliseconds))
    }

    fn cast(sender: &mut SignalSender, now: Time, spells: std::ops::Range<u32>) {
        let mut signals = Signals::default();
        for spell in spells {
            signals.send(Audience::Zone, &Spell(spell));
        }
        sender.take(now, &mut signals, |error| panic!("{error}"));
    }

    fn carry(sender: &mut SignalSender, receiver: &mut SignalReceiver, now: Time) {
        while let Some(message) = sender.poll_message(now) {
            receiver.handle_signal(now, ParticipantId::default(), BootId(1), message);
        }
    }

    fn shown_spells(receiver: &mut SignalReceiver, now: Time, puppet: Option<Time>) -> Vec<u32> {
        let mut signals = Signals::default();
        receiver.deliver(now, |_| puppet.map(Stamp::from), &mut signals);
        signals.received().map(|(_, Spell(spell))| spell).collect()
    }

    #[test]
    fn what_is_over_the_rate_or_sent_again_arrives_once_and_in_order() {
        let mut sender = SignalSender::default();
        let mut receiver = SignalReceiver::default();
        cast(&mut sender, at(0), 0..200);
        carry(&mut sender, &mut receiver, at(0));
        assert_eq!(shown_spells(&mut receiver, at(0), None), Vec::from_iter(0..120));

        sender.handle_acknowledgement(100);
        sender.handle_new_link();
        carry(&mut sender, &mut receiver, at(2000));
        assert_eq!(shown_spells(&mut receiver, at(2000), None), Vec::from_iter(120..200));
    }

    #[test]
    fn a_signal_waits_for_its_senders_pose_but_not_for_ever() {
        let mut sender = SignalSender::default();
        let mut receiver = SignalReceiver::default();
        for (sent, spell) in [(100, 1), (200, 2)] {
            cast(&mut sender, at(sent), spell..spell + 1);
        }
        carry(&mut sender, &mut receiver, at(200));
        assert_eq!(shown_spells(&mut receiver, at(200), Some(at(99))), []);
        assert_eq!(shown_spells(&mut receiver, at(210), Some(at(100))), [1]);
        assert_eq!(shown_spells(&mut receiver, at(700), Some(at(100))), [2]);
    }

    #[test]
    fn bytes_that_are_not_of_their_type_are_left_out() {
        let mut sender = SignalSender::default();
        let mut receiver = SignalReceiver::default();
        let mut signals = Signals::default();
        signals.send(Audience::Zone, &NoSpell);
        signals.send(Audience::Zone, &Spell(5));
        sender.take(at(0), &mut signals, |error| panic!("{error}"));
        carry(&mut sender, &mut receiver, at(0));
        assert_eq!(shown_spells(&mut receiver, at(0), None), [5]);
    }
}
