//! Chat that arrives once, or whose sender is told.
//!
//! A link can be dead for seconds before anyone knows. So each hearer answers each line, and its sender keeps it until
//! they all have, and says it again to whoever has a new link.

use std::collections::VecDeque;
use std::time::Duration;

use super::resume::remember;
use crate::wire::{LineId, ToHub};
use crate::{ChatLine, Event, Name, PartyRecord, PlayerKey, Time};

/// Lines that wait for an answer, and lines that are remembered as shown.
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

pub(super) struct Chat {
    me: PlayerKey,
    count: u32,
    unheard: VecDeque<Line>,
    shown: VecDeque<LineId>,
}

impl Chat {
    pub(super) fn new(me: PlayerKey) -> Self {
        Self { me, count: 0, unheard: VecDeque::new(), shown: VecDeque::new() }
    }

    /// It is for everyone who has a seat now, held seats too.
    pub(super) fn say(&mut self, now: Time, record: Option<&PartyRecord>, text: ChatLine) -> ToHub {
        self.count += 1;
        let members = record.into_iter().flat_map(|record| &record.members);
        let awaited = members.map(|it| Hearer { key: it.key, name: it.name.clone(), link: Some(it.links) }).collect();
        remember(&mut self.unheard, MAX_LINES, Line { count: self.count, text: text.clone(), said: now, awaited });
        ToHub::Chat { count: self.count, text, only: None }
    }

    /// False if this line has been shown before.
    pub(super) fn hear(&mut self, id: LineId) -> bool {
        let is_new = !self.shown.contains(&id);
        if is_new {
            remember(&mut self.shown, MAX_LINES, id);
        }
        is_new
    }

    pub(super) fn note_heard(&mut self, by: PlayerKey, count: u32) {
        if let Some(line) = self.unheard.iter_mut().find(|line| line.count == count) {
            line.awaited.retain(|hearer| hearer.key != by);
        }
        self.unheard.retain(|line| !line.awaited.is_empty());
    }

    /// The hub has turned a line down.
    pub(super) fn note_refused(&mut self, count: u32) -> Option<Event> {
        let place = self.unheard.iter().position(|line| line.count == count)?;
        let line = self.unheard.remove(place)?;
        Some(Event::error(format!("That was too much at once. Say it again in a moment: {}", line.text)))
    }

    /// This member has a new link, and all that it sent on the last may be lost.
    pub(super) fn start_over(&mut self) {
        for hearer in self.unheard.iter_mut().flat_map(|line| &mut line.awaited) {
            hearer.link = None;
        }
    }

    /// The lines for those whose link is new since they were sent.
    pub(super) fn repeats(&mut self, record: &PartyRecord) -> Vec<ToHub> {
        let mut repeats = Vec::new();
        for line in &mut self.unheard {
            let mut seats = Vec::new();
            for hearer in &mut line.awaited {
                if let Some(member) = record.connected().find(|member| member.key == hearer.key)
                    && hearer.link.replace(member.links) != Some(member.links)
                {
                    seats.push(member.seat);
                }
            }
            if !seats.is_empty() {
                let only = Some(seats.into_iter().collect());
                repeats.push(ToHub::Chat { count: line.count, text: line.text.clone(), only });
            }
        }
        repeats
    }

    /// Stops waiting for those who have lost their seats, and tells the player.
    pub(super) fn give_up_on_absent(&mut self, record: &PartyRecord, events: &mut VecDeque<Event>) {
        for line in &mut self.unheard {
            let has_no_seat = |hearer: &mut Hearer| record.members.iter().all(|member| member.key != hearer.key);
            let gone = Vec::from_iter(line.awaited.extract_if(.., has_no_seat));
            events.extend(undelivered(&line.text, &gone));
        }
        self.unheard.retain(|line| !line.awaited.is_empty());
    }

    /// This member's part in the party is over.
    pub(super) fn give_up(&mut self, now: Time, events: &mut VecDeque<Event>) {
        for mut line in self.unheard.drain(..).filter(|line| now - line.said >= ANSWER_TIME) {
            line.awaited.retain(|hearer| hearer.key != self.me);
            events.extend(undelivered(&line.text, &line.awaited));
        }
    }
}

fn undelivered(text: &ChatLine, hearers: &[Hearer]) -> Option<Event> {
    if hearers.is_empty() {
        return None;
    }
    let names = Vec::from_iter(hearers.iter().map(|hearer| hearer.name.as_str())).join(" and ");
    Some(Event::error(format!("{names} may not have got your message: {text}")))
}
