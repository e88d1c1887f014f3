//! What the owner's scripts have done: all that still stands, and the changes that have yet to be sent.
//!
//! A boss makes thousands of calls a second, and nearly all repeat the last frame's.

use std::collections::BTreeMap;
use std::time::Duration;

use super::sent::{Sent, Value};
use crate::game::script_calls::{Manner, ScriptCall};

const BYTES_PER_SECOND: f32 = 8000.0;
/// What may be saved up, and how far events may overdraw that.
const BURST_BYTES: f32 = 2000.0;
/// It keeps a batch within one signal.
const BATCH_BYTES: usize = 3000;
const MAX_STANDING: usize = 1024;
/// The same call after a longer gap is sent again, as the game itself may have undone it meanwhile.
const REPEAT_GAP: Duration = Duration::from_millis(250);

/// What a call sets or has made.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
struct Key(ScriptCall, [u32; 4]);

impl Key {
    fn of(sent: &Sent) -> Option<Self> {
        let mut subject = [0; 4];
        if let Some(Manner::Sets(family, keys)) = sent.call.manner() {
            for (slot, value) in subject.iter_mut().zip(&sent.values()[..keys]) {
                *slot = bits_of(value);
            }
            return Some(Self(family, subject));
        }
        subject[0] = sent.made?.0;
        Some(Self(sent.call, subject))
    }
}

fn bits_of(value: &Value) -> u32 {
    match *value {
        Value::Int(number) => number as u32,
        Value::Float(number) => number.to_bits(),
        Value::Enemy(id) => id.0,
        Value::Made(id) => id.0,
        Value::Vector(_) | Value::Name(_) | Value::Player(_) => 0,
    }
}

struct Standing {
    sent: Sent,
    /// Later changes have higher ones.
    order: u64,
    last_made: Duration,
}

#[derive(Default)]
pub(super) struct Journal {
    standing: BTreeMap<Key, Standing>,
    changes: u64,
    /// In order. One with a key can wait, and a newer value takes its place.
    unsent: Vec<(Option<Key>, Sent)>,
    /// In bytes, beyond the budget so far.
    spent: f32,
}

impl Journal {
    /// While it has not, new events are left out. Ends never are.
    pub(super) fn has_room(&self) -> bool {
        self.spent < 2.0 * BURST_BYTES && self.standing.len() < MAX_STANDING
    }

    pub(super) fn note(&mut self, now: Duration, sent: Sent) {
        let key = Key::of(&sent);
        match (sent.call.manner(), key) {
            (Some(Manner::Sets(..)), Some(key)) => self.note_setting(now, key, sent),
            _ => {
                if let Some(key) = key {
                    self.stand(now, key, sent.clone());
                }
                self.spent += sent.size() as f32;
                self.unsent.push((None, sent));
            }
        }
    }

    /// Drops all that stands about `subject`, an enemy or something made.
    pub(super) fn forget(&mut self, subject: Value) {
        self.forget_where(|value| value == subject);
    }

    pub(super) fn forget_where(&mut self, is_gone: impl Fn(Value) -> bool) {
        let subject = |sent: &Sent| sent.made.map(Value::Made).or(sent.values().first().copied());
        self.standing.retain(|_, standing| !subject(&standing.sent).is_some_and(&is_gone));
    }

    pub(super) fn is_empty(&self) -> bool {
        self.standing.is_empty() && self.changes == 0
    }

    /// What to send now, `elapsed` after the last time. Settings that the budget has no room for go first in the next.
    pub(super) fn take_batch(&mut self, elapsed: Duration) -> Vec<Sent> {
        self.spent = (self.spent - BYTES_PER_SECOND * elapsed.as_secs_f32()).max(0.0);
        let mut bytes = 0;
        let goes_now = |(key, sent): &mut (Option<Key>, Sent)| {
            if bytes >= BATCH_BYTES || (key.is_some() && self.spent >= BURST_BYTES) {
                return false;
            }
            bytes += sent.size();
            if key.is_some() {
                self.spent += sent.size() as f32;
            }
            true
        };
        self.unsent.extract_if(.., goes_now).map(|(_, sent)| sent).collect()
    }

    /// All that stands, in the order in which it came about, in batches. There is at least one.
    pub(super) fn restatement(&self) -> Vec<Vec<Sent>> {
        let mut standing = Vec::from_iter(self.standing.values());
        standing.sort_unstable_by_key(|standing| standing.order);
        let mut batches = vec![Vec::new()];
        let mut bytes = 0;
        for Standing { sent, .. } in standing {
            bytes += sent.size();
            if bytes > BATCH_BYTES {
                batches.push(Vec::new());
                bytes = sent.size();
            }
            batches.last_mut().expect("it starts with one").push(sent.clone());
        }
        batches
    }

    fn note_setting(&mut self, now: Duration, key: Key, sent: Sent) {
        let has_room = self.standing.len() < MAX_STANDING;
        match self.standing.get_mut(&key) {
            Some(standing) if standing.sent == sent && now - standing.last_made < REPEAT_GAP => {
                standing.last_made = now;
                return;
            }
            None if !has_room => return,
            _ => self.stand(now, key, sent.clone()),
        }
        match self.unsent.iter_mut().find(|(unsent, _)| *unsent == Some(key)) {
            Some((_, older)) => *older = sent,
            None => self.unsent.push((Some(key), sent)),
        }
    }

    fn stand(&mut self, now: Duration, key: Key, sent: Sent) {
        self.changes += 1;
        self.standing.insert(key, Standing { sent, order: self.changes, last_made: now });
    }
}

#[cfg(test)]
mod tests {
    use std::collections::BTreeSet;

    use coop_client::ActorId;

    use super::super::made::MadeId;
    use super::*;

    const BOSS: Value = Value::Enemy(ActorId(1));
    const FRAME: Duration = Duration::from_micros(16_667);

    fn moved(effect: u32, x: f32) -> Sent {
        Sent::new(ScriptCall::EffectPosition, [Value::Made(MadeId(effect)), Value::Vector([x, 0.0, 0.0, 1.0])])
    }

    #[test]
    fn a_call_that_repeats_in_every_frame_is_sent_once_and_again_after_a_gap() {
        let mut journal = Journal::default();
        let hide = Sent::new(ScriptCall::Hide, [BOSS]);
        let mut sent = 0;
        for frame in (0..120).chain([180]) {
            journal.note(FRAME * frame, hide.clone());
            sent += journal.take_batch(FRAME).len();
        }
        assert_eq!(sent, 2);
    }

    #[test]
    fn a_latecomer_is_told_only_what_still_stands() {
        let mut journal = Journal::default();
        let start = |id| {
            let mut sent = Sent::new(ScriptCall::StartEffect, [BOSS, Value::Int(3), Value::Int(0), Value::Int(0)]);
            sent.made = Some(MadeId(id));
            sent
        };
        let show = Sent::new(ScriptCall::Show, [BOSS]);
        let hide = Sent::new(ScriptCall::Hide, [BOSS]);
        for sent in [hide, start(1), start(2), moved(1, 5.0), moved(2, 5.0), moved(2, 6.0), show.clone()] {
            journal.note(Duration::ZERO, sent);
        }
        journal.forget(Value::Made(MadeId(1)));
        assert_eq!(journal.restatement(), [[start(2), moved(2, 6.0), show]]);
    }

    #[test]
    fn more_movement_than_the_budget_holds_is_thinned_out_evenly_and_an_end_never_waits() {
        let mut journal = Journal::default();
        let mut bytes = 0;
        let mut moved_in_the_last_second = BTreeSet::new();
        for frame in 0..600 {
            for effect in 0..200 {
                journal.note(FRAME * frame, moved(effect, frame as f32));
            }
            for sent in journal.take_batch(FRAME) {
                bytes += sent.size();
                moved_in_the_last_second.extend((frame >= 540).then(|| bits_of(&sent.values()[0])));
            }
        }
        assert!(bytes < 83_000, "{bytes} bytes in 10 s");
        assert_eq!(moved_in_the_last_second.len(), 200);
        let end = Sent::new(ScriptCall::KillEffect, [Value::Made(MadeId(7))]);
        journal.note(FRAME * 600, end.clone());
        assert_eq!(journal.take_batch(Duration::ZERO), [end]);
    }
}
