//! A member's end: its own lines until they are answered, and the lines that it has shown.

use std::collections::VecDeque;
use std::time::Duration;

use coop_wire::{ChatLine, Name, PlayerKey, Time};

use crate::context::MemberContext;
use crate::event::Event;
use crate::ids::Seats;
use crate::message::{LineId, ToHub};
use crate::reasons::{Notice, Rejection};
use crate::record::PartyRecord;

/// For lines that wait for an answer, and for lines that are remembered as shown.
const MAX_LINES: usize = 256;
/// An answer may still be on its way for this long.
const ANSWER_TIME: Duration = Duration::from_secs(2);

struct Line {
    count: u32,
    text: ChatLine,
    said: Time,
    /// Its sender is among them, until the line has come back.
    awaited: Vec<Hearer>,
}

struct Hearer {
    key: PlayerKey,
    name: Name,
    /// Which of their links it was last sent to. `None` if it may not have reached the hub.
    link: Option<u32>,
}

#[derive(Default)]
pub(crate) struct Chat {
    count: u32,
    unanswered: VecDeque<Line>,
    shown: VecDeque<LineId>,
}

impl Chat {
    /// It is for everyone who has a seat now, held seats too.
    pub(crate) fn say(&mut self, cx: &mut MemberContext, record: Option<&PartyRecord>, text: ChatLine) {
        self.count += 1;
        let members = record.into_iter().flat_map(|record| &record.members);
        let awaited =
            members.map(|member| Hearer { key: member.key, name: member.name.clone(), link: Some(member.link_count) });
        if self.unanswered.len() == MAX_LINES {
            self.unanswered.pop_front();
        }
        self.unanswered.push_back(Line {
            count: self.count,
            text: text.clone(),
            said: cx.now,
            awaited: awaited.collect(),
        });
        cx.send(&ToHub::Chat { count: self.count, text, only: None });
    }

    pub(crate) fn handle_line(&mut self, cx: &mut MemberContext, id: LineId, name: &Name, text: &ChatLine) {
        if !self.shown.contains(&id) {
            if self.shown.len() == MAX_LINES {
                self.shown.pop_front();
            }
            self.shown.push_back(id);
            cx.emit(Event::Chat { name: name.to_string(), text: text.to_string(), channel: None });
        }
        cx.send(&ToHub::Heard(id));
    }

    pub(crate) fn handle_answer(&mut self, by: PlayerKey, count: u32) {
        if let Some(line) = self.unanswered.iter_mut().find(|line| line.count == count) {
            line.awaited.retain(|hearer| hearer.key != by);
        }
        self.unanswered.retain(|line| !line.awaited.is_empty());
    }

    /// The hub has turned a line down.
    pub(crate) fn handle_refusal(&mut self, cx: &mut MemberContext, count: u32) {
        let place = self.unanswered.iter().position(|line| line.count == count);
        if let Some(line) = place.and_then(|place| self.unanswered.remove(place)) {
            cx.reject(Rejection::LineTooFast(line.text));
        }
    }

    /// All that was sent on the last link may be lost.
    pub(crate) fn handle_new_link(&mut self) {
        for hearer in self.unanswered.iter_mut().flat_map(|line| &mut line.awaited) {
            hearer.link = None;
        }
    }

    /// Says each line again for those whose link is new since it was sent.
    pub(crate) fn repeat_missed(&mut self, cx: &mut MemberContext, record: &PartyRecord) {
        for line in &mut self.unanswered {
            let mut missed_by = Seats::default();
            for hearer in &mut line.awaited {
                if let Some(member) = record.connected().find(|member| member.key == hearer.key)
                    && hearer.link != Some(member.link_count)
                {
                    hearer.link = Some(member.link_count);
                    missed_by.insert(member.seat);
                }
            }
            if !missed_by.is_empty() {
                cx.send(&ToHub::Chat { count: line.count, text: line.text.clone(), only: Some(missed_by) });
            }
        }
    }

    /// Stops waiting for those who have lost their seats, and tells the player.
    pub(crate) fn give_up_on_absent(&mut self, cx: &mut MemberContext, record: &PartyRecord) {
        for line in &mut self.unanswered {
            let gone = line.awaited.extract_if(.., |hearer| record.member_with(hearer.key).is_none());
            tell_undelivered(cx, &line.text, gone.map(|hearer| hearer.name).collect());
        }
        self.unanswered.retain(|line| !line.awaited.is_empty());
    }

    /// This member's part in the party is over, so no answer can come any more.
    pub(crate) fn give_up(&mut self, cx: &mut MemberContext) {
        let me = cx.config.key;
        for line in self.unanswered.drain(..) {
            let others = line.awaited.into_iter().filter(|hearer| hearer.key != me);
            let names = Vec::from_iter(others.map(|hearer| hearer.name));
            if cx.now - line.said >= ANSWER_TIME {
                tell_undelivered(cx, &line.text, names);
            } else if !names.is_empty() {
                // A goodbye just before leaving nearly always arrives, so this is no error.
                cx.notify(Notice::LineUnconfirmed { by: names, text: line.text });
            }
        }
    }
}

fn tell_undelivered(cx: &mut MemberContext, text: &ChatLine, to: Vec<Name>) {
    if !to.is_empty() {
        cx.reject(Rejection::LineUndelivered { to, text: text.clone() });
    }
}
