//! Parties on their way to another node, and from one. A party is on one node at a time, with all its members.
//!
//! 1. The old node stores that the party is on the new one, and writes to that one what it is coming for.
//! 2. Once that is committed, it ends the members' links and tells them where to call.
//! 3. The first login there seats them all. When all have come, or after a wait, they do what they came for.

use std::collections::BTreeMap;
use std::time::Duration;

use coop_wire::Time;

use super::roster::Roster;
use crate::mail::{NodeId, Purpose};
use crate::message::{Errand, ToVisitor};
use crate::node::context::Context;
use crate::node::links::Asker;
use crate::query::{Entry, PartyId, Query};
use crate::reasons::{Refusal, Rejection};

const ARRIVAL_WAIT: Duration = Duration::from_secs(10);
/// For so long after a party has failed to arrive, no other is sent to this node.
const SHUNNING: Duration = Duration::from_mins(5);
/// After a move that could not be stored.
const RETRY_PAUSE: Duration = Duration::from_secs(2);

#[derive(Default)]
pub(super) struct Moves {
    /// Each with whether it is for a run.
    leaving: BTreeMap<PartyId, (NodeId, bool)>,
    /// Each until when it is waited for.
    expected: BTreeMap<PartyId, (Purpose, Time)>,
    next_try: Time,
    shunned_until: Time,
}

impl Moves {
    /// It starts nothing meanwhile.
    pub(super) fn has(&self, party: PartyId) -> bool {
        self.leaving.contains_key(&party) || self.expected.contains_key(&party)
    }

    pub(super) fn has_just_failed(&self, now: Time) -> bool {
        now < self.next_try
    }

    pub(super) fn begin(&mut self, cx: &mut Context, roster: &Roster, party: PartyId, to: NodeId, purpose: Purpose) {
        let members = Vec::from_iter(roster.members(party).iter().map(|member| member.account));
        cx.peers.note_sent_to(to, members.len());
        self.leaving.insert(party, (to, matches!(purpose, Purpose::Run(_))));
        cx.links.ask(Asker::Move(party), Query::MoveParty { party, members, to, purpose });
    }

    /// True if the party has gone.
    pub(super) fn finish(&mut self, cx: &mut Context, roster: &mut Roster, party: PartyId, is_stored: bool) -> bool {
        let (to, is_for_a_run) = self.leaving.remove(&party).expect("a move waits for each query");
        let Some(contact) = cx.peers.contact_of(to).filter(|_| is_stored) else {
            self.next_try = cx.now + RETRY_PAUSE;
            cx.payroll.push(Entry::PartyStays(party));
            for member in roster.members(party).iter().filter(|_| is_for_a_run) {
                cx.tell(member.account, &ToVisitor::Rejected(Rejection::DatabaseAway));
            }
            return false;
        };
        for account in roster.take_party(party) {
            cx.sent_away.push((account, Refusal::Elsewhere(contact.clone(), Errand::Stay)));
        }
        true
    }

    pub(super) fn expect(&mut self, now: Time, party: PartyId, purpose: Purpose) {
        self.expected.insert(party, (purpose, now + ARRIVAL_WAIT));
    }

    pub(super) fn has_waited_in_vain(&self, now: Time) -> bool {
        now < self.shunned_until
    }

    /// One of which nobody has come may be unable to reach this node. It is let go, for any other to take.
    pub(super) fn take_arrived(&mut self, cx: &mut Context, roster: &Roster) -> Vec<(PartyId, Purpose)> {
        let now = cx.now;
        let is_done = |&party: &PartyId, (_, deadline): &mut (Purpose, Time)| {
            let members = roster.members(party);
            now >= *deadline || (!members.is_empty() && members.iter().all(|member| member.is_online()))
        };
        let mut arrived = Vec::new();
        for (party, (purpose, _)) in self.expected.extract_if(.., is_done) {
            if roster.members(party).is_empty() {
                self.shunned_until = now + SHUNNING;
                cx.payroll.push(Entry::PartyNeverCame(party));
            } else {
                arrived.push((party, purpose));
            }
        }
        arrived
    }
}
