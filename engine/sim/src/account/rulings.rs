//! A leader's request, from the asking to its confirmation.

use std::time::Duration;

use coop_party::{Event, PartyRecord, PartySecret, PlayerKey, Route, Time};

use super::knowledge::Fact;
use super::{Account, Decision};
use crate::party::key;
use crate::{PlayerId, Sim, SimGame};

/// By then a request has reached its hub, or its link has ended.
const LONGEST_DELAY: Duration = Duration::from_secs(8);

pub(super) struct Pending {
    number: usize,
    decision: Decision,
    leader: PlayerId,
    route: Route,
    hub: PlayerKey,
    /// The hub's count of restored backups at the time.
    restores: u32,
    asked: Time,
    /// How many of the leader's events have been read.
    read: usize,
    /// Those who had a seat.
    seated: Vec<PlayerKey>,
    old_code: PartySecret,
    confirmed: bool,
}

impl Decision {
    /// Words of the notice that confirms it.
    fn confirmation(self) -> &'static str {
        match self {
            Self::Ban(_) => " is banned",
            Self::Unban(_) => " is no longer banned",
            Self::Lock => "party is locked",
            Self::Unlock => "party is unlocked",
            Self::NewCode => "has a new code",
        }
    }
}

impl Account {
    /// Whether a hub has a request before it. Its answer could be taken for that to a second one.
    pub(crate) fn awaits_answer(&self, hub: PlayerKey) -> bool {
        self.pending.iter().any(|it| it.hub == hub)
    }

    pub(crate) fn awaits_any_answer(&self) -> bool {
        !self.pending.is_empty()
    }

    /// `leader` is about to ask for this.
    pub(crate) fn note_request<G: SimGame>(&mut self, sim: &Sim<G>, leader: PlayerId, decision: Decision) {
        let process = &sim.players[leader.0];
        let record = process.member.record().expect("a leader has a record");
        let number = self.door.ask(decision, self.knowledge.of(record.host));
        self.knowledge.of(key(process.setup.key)).possible.insert(Fact::Decision(number));
        if let Decision::Ban(victim) = decision {
            self.note_removal(victim);
        }
        self.pending.push(Pending {
            number,
            decision,
            leader,
            route: process.member.route(),
            hub: record.host,
            restores: self.knowledge.of(record.host).restores,
            asked: sim.time(),
            read: process.events.len(),
            seated: seated(record),
            old_code: record.code,
            confirmed: false,
        });
    }

    pub(super) fn follow_requests<G: SimGame>(&mut self, sim: &Sim<G>) {
        for mut pending in std::mem::take(&mut self.pending) {
            if self.follow(sim, &mut pending) {
                continue;
            }
            if sim.time() - pending.asked < LONGEST_DELAY {
                self.pending.push(pending);
            } else if pending.decision == Decision::NewCode {
                self.doubt_everyone();
            }
        }
    }

    /// A player may be turned away for a code that is not confirmed yet.
    pub(super) fn awaits_code(&self) -> bool {
        self.pending.iter().any(|it| it.decision == Decision::NewCode)
    }

    /// True once there is no more to learn of it.
    fn follow<G: SimGame>(&mut self, sim: &Sim<G>, pending: &mut Pending) -> bool {
        let leader = &sim.players[pending.leader.0];
        let hub = self.knowledge.of(pending.hub);
        if !pending.confirmed {
            self.door.note_delay(pending.number, hub);
        }
        let Some(record) = leader.member.record().filter(|_| leader.member.route() == pending.route) else {
            return false;
        };
        let words = pending.decision.confirmation();
        let confirms = |event: &Event| matches!(event, Event::Notice { message, .. } if message.contains(words));
        if !pending.confirmed && leader.events[pending.read..].iter().any(confirms) {
            pending.confirmed = true;
            self.confirmed += 1;
            if hub.restores == pending.restores {
                hub.learn_and_store(Fact::Decision(pending.number));
            }
        }
        pending.read = leader.events.len();
        if pending.decision != Decision::NewCode || !pending.confirmed {
            return pending.confirmed;
        }
        if record.code == pending.old_code || self.door.has_code(record.code) {
            return false;
        }
        self.door.note_code(pending.number, record.code);
        let seated_now = seated(record);
        let had_no_seat = |key: &&PlayerKey| !pending.seated.contains(key) || !seated_now.contains(key);
        self.doubted.extend(self.purses.keys().filter(had_no_seat));
        true
    }
}

fn seated(record: &PartyRecord) -> Vec<PlayerKey> {
    record.members.iter().map(|member| member.key).collect()
}
